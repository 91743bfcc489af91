//! The encodings of the [small floats](Scalar::is_small_float), after the Open Compute Project's specifications.

use crate::Scalar;

/// A sign, an exponent and a mantissa, with subnormals as in IEEE 754.
struct Format {
    mantissa_bits: i32,
    bias: i32,
    /// The bits of the greatest finite number.
    greatest: u64,
    has_infinity: bool,
}

impl Format {
    fn of(scalar: Scalar) -> Self {
        let (mantissa_bits, bias, greatest) = match scalar {
            Scalar::BF16 => (7, 127, 0x7f7f),
            Scalar::E5M2 => (2, 15, 0x7b),
            Scalar::E4M3 => (3, 7, 0x7e),
            Scalar::E3M2 => (2, 3, 0x1f),
            Scalar::E2M3 => (3, 1, 0x1f),
            _ => (1, 1, 0x7),
        };
        Self { mantissa_bits, bias, greatest, has_infinity: matches!(scalar, Scalar::BF16 | Scalar::E5M2) }
    }

    /// The value of bits that have no sign.
    fn decode(&self, bits: u64) -> f64 {
        if bits > self.greatest {
            return if self.has_infinity && bits == self.greatest + 1 {
                f64::INFINITY
            } else {
                f64::NAN
            };
        }
        // The subnormals are as far apart as the first normal numbers.
        let exponent = (bits >> self.mantissa_bits).max(1);
        let steps = bits - ((exponent - 1) << self.mantissa_bits);
        libm::ldexp(steps as f64, exponent as i32 - self.bias - self.mantissa_bits)
    }

    /// The nearest bits to a finite `size`, as if there were no greatest number.
    fn encode(&self, size: f64) -> u64 {
        let least = 1 - self.bias;
        let exponent = if size == 0.0 { least } else { libm::ilogb(size).max(least) };
        let steps = libm::ldexp(size, self.mantissa_bits - exponent).round_ties_even();
        (((exponent - least) as u64) << self.mantissa_bits) + steps as u64
    }
}

pub fn decode(scalar: Scalar, bits: u64) -> f64 {
    let sign = 1 << (scalar.bits() - 1);
    match scalar {
        Scalar::MxI8 => f64::from(bits as i8) / 64.0,
        Scalar::UE8M0 if bits == 0xff => f64::NAN,
        Scalar::UE8M0 => libm::ldexp(1.0, bits as i32 - 127),
        _ if bits & sign == 0 => Format::of(scalar).decode(bits),
        _ => -Format::of(scalar).decode(bits - sign),
    }
}

/// Rounds to the nearest, and ties to even. Too great a value is an infinity, else a NaN, else the greatest number.
pub fn encode(scalar: Scalar, value: f64) -> u64 {
    let sign = 1 << (scalar.bits() - 1);
    match scalar {
        Scalar::MxI8 => (value * 64.0).round_ties_even() as i8 as u64,
        Scalar::UE8M0 if value.is_nan() => 0xff,
        // From one and a half times a power of two, the next is the nearer.
        Scalar::UE8M0 => (libm::ilogb(value.abs() / 0.75).clamp(-127, 127) + 127) as u64,
        _ if value.is_nan() => sign - 1,
        _ => {
            let format = Format::of(scalar);
            let size = format.encode(value.abs().min(f64::MAX)).min(format.greatest + 1).min(sign - 1);
            if value.is_sign_negative() { sign | size } else { size }
        }
    }
}

/// The greatest finite number of a format that has a sign.
pub fn greatest(scalar: Scalar) -> f64 {
    let format = Format::of(scalar);
    format.decode(format.greatest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_survives_a_round_trip() {
        for scalar in Scalar::ALL.into_iter().filter(|scalar| scalar.is_small_float()) {
            for bits in (0..1 << scalar.bits()).filter(|&bits| !decode(scalar, bits).is_nan()) {
                assert_eq!(crate::Number::from_float(scalar, decode(scalar, bits)).bits(), bits, "{scalar:?}");
            }
        }
    }

    #[test]
    fn the_ranges_are_the_published_ones() {
        let formats = [Scalar::E5M2, Scalar::E4M3, Scalar::E3M2, Scalar::E2M3, Scalar::E2M1];
        assert_eq!(formats.map(greatest), [57344.0, 448.0, 28.0, 7.5, 6.0]);
        assert_eq!(formats.map(|scalar| 1.0 / decode(scalar, 1)), [65536.0, 512.0, 16.0, 8.0, 2.0]);
        assert_eq!(formats.map(|scalar| encode(scalar, 1e9)), [0x7c, 0x7f, 0x1f, 0x1f, 0x7]);
        assert_eq!(decode(Scalar::BF16, 0xc049), f64::from(f32::from_bits(0xc049_0000)));
        assert_eq!([decode(Scalar::UE8M0, 130), decode(Scalar::MxI8, 0xe0)], [8.0, -0.5]);
    }

    #[test]
    fn ties_go_to_even() {
        let rounded = [0.25, 0.75, 2.5, 3.5, 5.0].map(|value| decode(Scalar::E2M1, encode(Scalar::E2M1, value)));
        assert_eq!(rounded, [0.0, 1.0, 2.0, 4.0, 4.0]);
    }
}
