//! The formats of storage images: their channels, and what the bits of those mean.

use Encoding::{Float, Signed, Snorm, Unorm, Unsigned};

use crate::ImageFormat as F;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Float,
    /// A fraction from 0 to 1.
    Unorm,
    /// A fraction from -1 to 1.
    Snorm,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatData {
    pub format: F,
    /// GLSL's layout qualifier.
    pub name: &'static str,
    /// The width of each channel.
    pub bits: &'static [u8],
    pub encoding: Encoding,
}

impl FormatData {
    /// `None` for the unknown format.
    pub fn of(format: F) -> Option<&'static Self> {
        FORMATS.iter().find(|data| data.format == format)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|data| data.name == name)
    }

    /// The format that has so many `channels`, each of so many `bits`.
    pub fn with_channels(channels: usize, bits: u32, encoding: Encoding) -> Option<&'static Self> {
        let fits = |data: &Self| data.bits.len() == channels && data.bits.iter().all(|&it| u32::from(it) == bits);
        FORMATS.iter().find(|data| data.encoding == encoding && fits(data))
    }

    pub fn channels(&self) -> u32 {
        self.bits.len() as u32
    }
}

const fn format(format: F, name: &'static str, bits: &'static [u8], encoding: Encoding) -> FormatData {
    FormatData { format, name, bits, encoding }
}

static FORMATS: [FormatData; 41] = [
    format(F::R32f, "r32f", &[32; 1], Float),
    format(F::Rg32f, "rg32f", &[32; 2], Float),
    format(F::Rgba32f, "rgba32f", &[32; 4], Float),
    format(F::R16f, "r16f", &[16; 1], Float),
    format(F::Rg16f, "rg16f", &[16; 2], Float),
    format(F::Rgba16f, "rgba16f", &[16; 4], Float),
    format(F::R11fG11fB10f, "r11f_g11f_b10f", &[11, 11, 10], Float),
    format(F::R16, "r16", &[16; 1], Unorm),
    format(F::Rg16, "rg16", &[16; 2], Unorm),
    format(F::Rgba16, "rgba16", &[16; 4], Unorm),
    format(F::R8, "r8", &[8; 1], Unorm),
    format(F::Rg8, "rg8", &[8; 2], Unorm),
    format(F::Rgba8, "rgba8", &[8; 4], Unorm),
    format(F::Rgb10A2, "rgb10_a2", &[10, 10, 10, 2], Unorm),
    format(F::R16Snorm, "r16_snorm", &[16; 1], Snorm),
    format(F::Rg16Snorm, "rg16_snorm", &[16; 2], Snorm),
    format(F::Rgba16Snorm, "rgba16_snorm", &[16; 4], Snorm),
    format(F::R8Snorm, "r8_snorm", &[8; 1], Snorm),
    format(F::Rg8Snorm, "rg8_snorm", &[8; 2], Snorm),
    format(F::Rgba8Snorm, "rgba8_snorm", &[8; 4], Snorm),
    format(F::R32i, "r32i", &[32; 1], Signed),
    format(F::Rg32i, "rg32i", &[32; 2], Signed),
    format(F::Rgba32i, "rgba32i", &[32; 4], Signed),
    format(F::R16i, "r16i", &[16; 1], Signed),
    format(F::Rg16i, "rg16i", &[16; 2], Signed),
    format(F::Rgba16i, "rgba16i", &[16; 4], Signed),
    format(F::R8i, "r8i", &[8; 1], Signed),
    format(F::Rg8i, "rg8i", &[8; 2], Signed),
    format(F::Rgba8i, "rgba8i", &[8; 4], Signed),
    format(F::R64i, "r64i", &[64; 1], Signed),
    format(F::R32ui, "r32ui", &[32; 1], Unsigned),
    format(F::Rg32ui, "rg32ui", &[32; 2], Unsigned),
    format(F::Rgba32ui, "rgba32ui", &[32; 4], Unsigned),
    format(F::R16ui, "r16ui", &[16; 1], Unsigned),
    format(F::Rg16ui, "rg16ui", &[16; 2], Unsigned),
    format(F::Rgba16ui, "rgba16ui", &[16; 4], Unsigned),
    format(F::R8ui, "r8ui", &[8; 1], Unsigned),
    format(F::Rg8ui, "rg8ui", &[8; 2], Unsigned),
    format(F::Rgba8ui, "rgba8ui", &[8; 4], Unsigned),
    format(F::R64ui, "r64ui", &[64; 1], Unsigned),
    format(F::Rgb10a2ui, "rgb10_a2ui", &[10, 10, 10, 2], Unsigned),
];

#[cfg(test)]
mod tests {
    use super::{F, FormatData};

    #[test]
    fn every_format_of_spirv_has_the_row_of_its_name() {
        for entry in &spirv::Kind::ImageFormat.table().enumerants[1..] {
            let data = FormatData::of(F(entry.number)).unwrap();
            assert_eq!(data.name.replace('_', ""), entry.name().to_ascii_lowercase());
        }
    }
}
