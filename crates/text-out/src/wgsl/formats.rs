//! The formats of storage textures and texel buffers.

use ir::{Dim, ImageFormat as F, ImageType, Type, WEBGPU_FORMATS};

/// One of WebGPU's storage formats, parsed from its name in WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(&'static str, F);

impl std::str::FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = WEBGPU_FORMATS
            .iter()
            .find(|it| it.0 == text && name(it.1) == Some(text))
            .map(|&(name, format)| Self(name, format));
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
    WEBGPU_FORMATS.iter().find(|it| it.1 == format).map(|it| it.0)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(['r', 'b']) && WEBGPU_FORMATS.iter().any(|it| it.0 == word)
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
