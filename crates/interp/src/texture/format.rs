//! What a storage format keeps of a value.

use ir::{ImageFormat, Number, Scalar};

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Float,
    Unorm,
    Snorm,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub channels: u32,
    encoding: Encoding,
    bits: [i32; 4],
}

impl Format {
    /// An unknown format keeps everything.
    pub fn of(format: ImageFormat) -> Self {
        let (channels, encoding, bits) = match format {
            ImageFormat::Unknown => (4, Encoding::Float, [32; 4]),
            ImageFormat::R11fG11fB10f => (3, Encoding::Float, [11, 11, 10, 32]),
            ImageFormat::Rgb10A2 => (4, Encoding::Unorm, [10, 10, 10, 2]),
            ImageFormat::Rgb10a2ui => (4, Encoding::Unsigned, [10, 10, 10, 2]),
            // The other names are regular: the channels, their width, and their encoding.
            _ => {
                let name = format!("{format:?}");
                let (channels, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
                let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                let encoding = match suffix {
                    "" => Encoding::Unorm,
                    "Snorm" => Encoding::Snorm,
                    "ui" => Encoding::Unsigned,
                    "i" => Encoding::Signed,
                    _ => Encoding::Float,
                };
                (
                    channels.len().clamp(1, 4) as u32,
                    encoding,
                    [rest[..rest.len() - suffix.len()].parse().unwrap_or(32); 4],
                )
            }
        };
        Self { channels, encoding, bits }
    }

    /// What reading a channel gives after `value` has been written to it.
    pub fn round(&self, channel: u32, value: f64) -> f64 {
        let bits = self.bits[channel as usize];
        let (unsigned, signed) = (libm::ldexp(1.0, bits) - 1.0, libm::ldexp(1.0, bits - 1) - 1.0);
        let normalized = |least: f64, steps: f64| {
            if value.is_nan() { 0.0 } else { (value.clamp(least, 1.0) * steps).round_ties_even() / steps }
        };
        match self.encoding {
            Encoding::Float if bits >= 32 => value,
            Encoding::Float if bits == 16 => Number::from_float(Scalar::F16, value).to_float(),
            // The small floats are halves without a sign, and with a shorter fraction.
            Encoding::Float => {
                let half = Number::from_float(Scalar::F16, value.max(0.0)).bits();
                Number::from_bits(Scalar::F16, half >> (15 - bits) << (15 - bits)).to_float()
            }
            Encoding::Unorm => normalized(0.0, unsigned),
            Encoding::Snorm => normalized(-1.0, signed),
            Encoding::Unsigned => value.clamp(0.0, unsigned),
            Encoding::Signed => value.clamp(-signed - 1.0, signed),
        }
    }
}
