//! The formats of storage textures and texel buffers.

use ir::{ImageFormat as F, ImageType, Type};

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

impl Format {
    /// `image` with this format, if it needs one and this fits its texels.
    pub(super) fn supply(self, image: ImageType) -> ImageType {
        let kind = if image.scalar.is_signed() { "sint" } else { "uint" };
        let fits = if image.scalar.is_float() { !self.0.ends_with("int") } else { self.0.ends_with(kind) };
        let is_needed = image.format == F::Unknown && (image.storage || image.dim == ir::Dim::Buffer);
        if fits && is_needed { ImageType { format: self.1, ..image } } else { image }
    }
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
