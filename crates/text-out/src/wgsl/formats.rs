//! The formats of storage textures and texel buffers.

use ir::{Dim, ImageFormat as F, ImageType, Type};

#[rustfmt::skip]
const FORMATS: &[(&str, F)] = &[
    ("r8unorm", F::R8), ("r8snorm", F::R8Snorm), ("r8uint", F::R8ui), ("r8sint", F::R8i),
    ("rg8unorm", F::Rg8), ("rg8snorm", F::Rg8Snorm), ("rg8uint", F::Rg8ui), ("rg8sint", F::Rg8i),
    ("rgba8unorm", F::Rgba8), ("rgba8snorm", F::Rgba8Snorm), ("rgba8uint", F::Rgba8ui), ("rgba8sint", F::Rgba8i),
    ("r16unorm", F::R16), ("r16snorm", F::R16Snorm), ("r16uint", F::R16ui), ("r16sint", F::R16i),
    ("rg16unorm", F::Rg16), ("rg16snorm", F::Rg16Snorm), ("rg16uint", F::Rg16ui), ("rg16sint", F::Rg16i),
    ("rgba16unorm", F::Rgba16), ("rgba16snorm", F::Rgba16Snorm),
    ("rgba16uint", F::Rgba16ui), ("rgba16sint", F::Rgba16i),
    ("r16float", F::R16f), ("rg16float", F::Rg16f), ("rgba16float", F::Rgba16f),
    ("r32uint", F::R32ui), ("r32sint", F::R32i), ("r32float", F::R32f),
    ("rg32uint", F::Rg32ui), ("rg32sint", F::Rg32i), ("rg32float", F::Rg32f),
    ("rgba32uint", F::Rgba32ui), ("rgba32sint", F::Rgba32i), ("rgba32float", F::Rgba32f),
    ("rgb10a2uint", F::Rgb10a2ui), ("rgb10a2unorm", F::Rgb10A2),
    ("rg11b10ufloat", F::R11fG11fB10f),
];

/// One of WebGPU's storage formats, parsed from its name in WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(&'static str, F);

impl std::str::FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = FORMATS.iter().find(|it| it.0 == text).map(|&(name, format)| Self(name, format));
        found.ok_or_else(|| format!("`{text}` is no storage format of WGSL, such as rgba16float"))
    }
}

/// `image` with a format, if it needs one: the `chosen` one if that fits its texels. Otherwise a texture gets the one
/// that can hold any texel, which WebGPU checks against what is bound. Nothing would check that of a texel buffer.
pub fn supply(image: ImageType, chosen: Option<Format>) -> ImageType {
    let (kind, widest) = match image.scalar {
        scalar if scalar.is_float() => (None, F::Rgba32f),
        scalar if scalar.is_signed() => (Some("sint"), F::Rgba32i),
        _ => (Some("uint"), F::Rgba32ui),
    };
    let fits = |format: &Format| kind.map_or(!format.0.ends_with("int"), |kind| format.0.ends_with(kind));
    let format = match (image.format, chosen.filter(fits)) {
        (F::Unknown, Some(chosen)) if image.storage || image.dim == Dim::Buffer => chosen.1,
        (F::Unknown, None) if image.storage && image.dim != Dim::Buffer => widest,
        (format, _) => format,
    };
    ImageType { format, ..image }
}

pub fn name(format: F) -> Option<&'static str> {
    FORMATS.iter().find(|it| it.1 == format).map(|it| it.0)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with('r') && FORMATS.iter().any(|it| it.0 == word)
}

/// The type that has the bytes of one texel, if the format needs no conversion.
pub fn plain_texel(image: ImageType) -> Option<Type> {
    let lanes = match image.format {
        F::R32f | F::R32i | F::R32ui => 1,
        F::Rg32f | F::Rg32i | F::Rg32ui => 2,
        F::Rgba32f | F::Rgba32i | F::Rgba32ui => 4,
        _ => return None,
    };
    Some(Type::vector(image.scalar, lanes))
}
