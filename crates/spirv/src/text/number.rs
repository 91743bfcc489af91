//! Literal numbers, whose spelling and size depend on their type.

use super::buffer::Buffer;
use super::float::{FloatFormat, print_as_hex};
use crate::FPEncoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Integer {
        width: u8,
        signed: bool,
    },
    Float(FloatFormat),
    /// A byte that is a biased exponent alone.
    PowerOfTwo,
    /// A signed byte that counts sixty-fourths.
    Fixed,
}

impl NumberType {
    pub const WORD: Self = Self::Integer { width: 32, signed: false };
    pub const SINGLE: Self = Self::Float(FloatFormat::SINGLE);

    pub fn integer(width: u32, signed: bool) -> Option<Self> {
        (1..=64)
            .contains(&width)
            .then_some(Self::Integer { width: width as u8, signed })
    }

    pub fn float(width: u32, encoding: &[u32]) -> Option<Self> {
        Some(Self::Float(match (width, encoding.first().copied().map(FPEncoding)) {
            (16, None) => FloatFormat::HALF,
            (32, None) => FloatFormat::SINGLE,
            (64, None) => FloatFormat::DOUBLE,
            (16, Some(FPEncoding::BFloat16KHR)) => FloatFormat::BFLOAT16,
            (8, Some(FPEncoding::Float8E4M3EXT)) => FloatFormat::E4M3,
            (8, Some(FPEncoding::Float8E5M2EXT)) => FloatFormat::E5M2,
            (6, Some(FPEncoding::Float6E2M3EXT)) => FloatFormat::E2M3,
            (6, Some(FPEncoding::Float6E3M2EXT)) => FloatFormat::E3M2,
            (4, Some(FPEncoding::Float4E2M1EXT)) => FloatFormat::E2M1,
            (8, Some(FPEncoding::Float8UnsignedE8M0EXT)) => return Some(Self::PowerOfTwo),
            (8, Some(FPEncoding::MXInt8EXT)) => return Some(Self::Fixed),
            _ => return None,
        }))
    }

    fn width(self) -> u32 {
        match self {
            Self::Integer { width, .. } => width.into(),
            Self::Float(format) => format.width(),
            Self::PowerOfTwo | Self::Fixed => 8,
        }
    }

    pub fn words(self) -> usize {
        self.width().div_ceil(32) as usize
    }

    /// The bits of the number that `text` spells, if it is one of this type. Signed integers are sign-extended.
    pub fn parse(self, text: &str) -> Option<u64> {
        let negative = text.starts_with('-');
        let magnitude = text.strip_prefix(['-', '+']).unwrap_or(text);
        if !magnitude.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }
        let hex = magnitude.strip_prefix("0x").or_else(|| magnitude.strip_prefix("0X"));
        let signed = match self {
            Self::Integer { signed, .. } => signed,
            Self::Float(format) => {
                let bits = hex.map_or_else(|| format.parse_decimal(magnitude), |digits| format.parse_hex(digits))?;
                return Some(u64::from(negative) << (format.width() - 1) | bits);
            }
            Self::PowerOfTwo => {
                let biased = Self::Float(FloatFormat::DOUBLE).parse(text)? >> 52;
                return u8::try_from(biased as i64 - 1023 + 127).ok().map(u64::from);
            }
            Self::Fixed => {
                let value = f64::from_bits(Self::Float(FloatFormat::DOUBLE).parse(text)?);
                return i8::try_from((value * 64.0) as i64).ok().map(|count| u64::from(count as u8));
            }
        };
        let radix = if magnitude.starts_with('0') { 8 } else { 10 };
        let value = u64::from_str_radix(hex.unwrap_or(magnitude), hex.map_or(radix, |_| 16)).ok()?;
        let unused = 64 - self.width();
        let largest = u64::MAX >> unused;
        match (signed, negative) {
            (false, _) => (value <= largest && !negative).then_some(value),
            (true, true) => (value <= largest / 2 + 1).then_some(value.wrapping_neg()),
            // Hexadecimal digits give the bits, the sign among them.
            (true, false) if hex.is_some() => (value <= largest).then_some(((value << unused) as i64 >> unused) as u64),
            (true, false) => (value <= largest / 2).then_some(value),
        }
    }

    pub fn print(self, words: &[u32], out: &mut Buffer) {
        let bits = words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
        match self {
            Self::Float(format) => format.print(bits, out),
            Self::PowerOfTwo => print_as_hex(2f64.powi(i32::from(bits as u8) - 127), out),
            Self::Fixed => print_as_hex(f64::from(bits as i8) / 64.0, out),
            Self::Integer { signed, .. } => {
                let value = if words.len() == 1 { i64::from(bits as i32) } else { bits as i64 };
                if signed && value < 0 {
                    out.push("-").decimal(value.unsigned_abs())
                } else {
                    out.decimal(bits)
                };
            }
        }
    }
}

impl std::fmt::Display for NumberType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer { width, signed: true } => write!(f, "a signed integer of {width} bits"),
            Self::Integer { width, signed: false } => write!(f, "an unsigned integer of {width} bits"),
            _ => write!(f, "a float of {} bits", self.width()),
        }
    }
}
