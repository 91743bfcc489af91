//! Floating-point literals. Infinities and NaNs are written in hexadecimal, with the exponent after the largest.

use super::buffer::Buffer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    exponent_bits: u8,
    fraction_bits: u8,
}

impl FloatFormat {
    pub const E2M1: Self = Self { exponent_bits: 2, fraction_bits: 1 };
    pub const E2M3: Self = Self { exponent_bits: 2, fraction_bits: 3 };
    pub const E3M2: Self = Self { exponent_bits: 3, fraction_bits: 2 };
    pub const E4M3: Self = Self { exponent_bits: 4, fraction_bits: 3 };
    pub const E5M2: Self = Self { exponent_bits: 5, fraction_bits: 2 };
    pub const BFLOAT16: Self = Self { exponent_bits: 8, fraction_bits: 7 };
    pub const HALF: Self = Self { exponent_bits: 5, fraction_bits: 10 };
    pub const SINGLE: Self = Self { exponent_bits: 8, fraction_bits: 23 };
    pub const DOUBLE: Self = Self { exponent_bits: 11, fraction_bits: 52 };

    pub fn width(self) -> u32 {
        (1 + self.exponent_bits + self.fraction_bits).into()
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The bits that follow those of the largest finite number. E4M3 has only a NaN, and the narrower have nothing.
    fn first_special(self) -> u64 {
        if self == Self::E4M3 {
            0x7f
        } else if self.width() < 8 {
            1 << (self.width() - 1)
        } else {
            ((1 << self.exponent_bits) - 1) << self.fraction_bits
        }
    }

    /// The bits of `significand` times two to the `exponent`, rounded towards zero.
    fn encode(self, significand: u64, exponent: i64) -> u64 {
        let Some(top) = significand.checked_ilog2() else { return 0 };
        let biased = exponent + i64::from(top) + self.bias();
        if biased >= 1 << self.exponent_bits {
            return self.first_special();
        }
        let shift = 63 - u32::from(self.fraction_bits) + (1 - biased).clamp(0, 64) as u32;
        let fraction = (significand << (63 - top)).checked_shr(shift).unwrap_or(0);
        // The leading one of a normal number carries into the exponent.
        (((biased - 1).max(0) as u64) << self.fraction_bits) + fraction
    }

    /// The inverse of [`Self::encode`].
    fn decode(self, magnitude: u64) -> (u64, i64) {
        let biased = (magnitude >> self.fraction_bits).max(1);
        let exponent = biased as i64 - self.bias() - i64::from(self.fraction_bits);
        (magnitude - ((biased - 1) << self.fraction_bits), exponent)
    }

    /// Reads a finite number without a sign. As in spirv-as, narrow formats truncate the nearest single.
    pub fn parse_decimal(self, text: &str) -> Option<u64> {
        let bits = if self == Self::DOUBLE {
            text.parse::<f64>().ok()?.to_bits()
        } else {
            let (significand, exponent) = Self::SINGLE.decode(text.parse::<f32>().ok()?.to_bits().into());
            self.encode(significand, exponent)
        };
        (bits < self.first_special()).then_some(bits)
    }

    /// Reads what follows `0x`.
    pub fn parse_hex(self, text: &str) -> Option<u64> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        let mut significand = 0u64;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            match significand.checked_mul(16) {
                Some(shifted) => significand = shifted | digit,
                None => exponent += 4,
            }
        }
        Some(self.encode(significand, exponent)).filter(|bits| bits >> (self.width() - 1) == 0)
    }

    pub fn print(self, bits: u64, out: &mut Buffer) {
        let sign = 1 << (self.width() - 1);
        let magnitude = bits & (sign - 1);
        if bits & sign != 0 {
            out.push("-");
        }
        let ordinary = magnitude == 0 || (1 << self.fraction_bits..self.first_special()).contains(&magnitude);
        match self {
            Self::SINGLE if ordinary => print_decimal(f32::from_bits(magnitude as u32).into(), 9, out),
            Self::DOUBLE if ordinary => print_decimal(f64::from_bits(magnitude), 17, out),
            _ => self.print_hex(magnitude, out),
        }
    }

    fn print_hex(self, magnitude: u64, out: &mut Buffer) {
        let (significand, exponent) = self.decode(magnitude);
        let Some(top) = significand.checked_ilog2() else { return write!(out, "0x0p+0") };
        write!(out, "0x1.{:016x}", significand << (63 - top) << 1);
        trim_fraction(out);
        write!(out, "p{:+}", exponent + i64::from(top));
    }
}

pub fn print_as_hex(value: f64, out: &mut Buffer) {
    if value < 0.0 {
        out.push("-");
    }
    FloatFormat::DOUBLE.print_hex(value.abs().to_bits(), out);
}

/// Prints a number that is not negative as C's `%g` does, to `precision` significant digits.
fn print_decimal(value: f64, precision: i32, out: &mut Buffer) {
    if value < 1e9 && value == f64::from(value as u32) {
        out.decimal(value as u32);
        return;
    }
    let start = out.len();
    write!(out, "{value:.*e}", precision as usize - 1);
    let mark = start + precision as usize + 1;
    let exponent: i32 = str::from_utf8(&out.0[mark + 1..])
        .ok()
        .and_then(|text| text.parse().ok())
        .unwrap_or(0);
    out.0.truncate(mark);
    let scientific = !(-4..precision).contains(&exponent);
    if !scientific && exponent >= 0 {
        out.0[start + 1..][..=exponent as usize].rotate_left(1);
    } else if !scientific {
        out.0.remove(start + 1);
        out.0.splice(start..start, b"0.000"[..(1 - exponent) as usize].iter().copied());
    }
    trim_fraction(out);
    if scientific {
        write!(out, "e{exponent:+03}");
    }
}

/// Drops the zeros at the end of a fraction, and its point if nothing is left.
fn trim_fraction(out: &mut Buffer) {
    while out.0.pop_if(|last| *last == b'0').is_some() {}
    out.0.pop_if(|last| *last == b'.');
}
