//! What a storage format keeps of a value.

use ir::{Encoding, FormatData, ImageFormat, Number, Scalar};

/// How the channels of an image are encoded.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub channels: u32,
    encoding: Encoding,
    /// The width of each channel.
    bits: &'static [u8],
}

impl Format {
    /// An unknown format keeps everything.
    pub fn of(format: ImageFormat) -> Self {
        match FormatData::of(format) {
            Some(data) => Self { channels: data.channels(), encoding: data.encoding, bits: data.bits },
            None => Self { channels: 4, encoding: Encoding::Float, bits: &[] },
        }
    }

    /// What reading a channel gives after `value` has been written to it.
    pub fn round(&self, channel: u32, value: f64) -> f64 {
        let bits = self.bits.get(channel as usize).map_or(32, |&bits| i32::from(bits));
        let unsigned = libm::ldexp(1.0, bits) - 1.0;
        let signed = libm::ldexp(1.0, bits - 1) - 1.0;
        let normalized = |least: f64, steps: f64| {
            if value.is_nan() {
                0.0
            } else {
                (value.clamp(least, 1.0) * steps).round_ties_even() / steps
            }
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
