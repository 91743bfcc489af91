//! Scalar types, and single numbers of them.

use half::f16;

use crate::small_float;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    /// bfloat16. It and the rest are the [small floats](Self::is_small_float).
    BF16,
    E5M2,
    E4M3,
    E3M2,
    E2M3,
    E2M1,
    /// A power of two, which scales a block of other small floats.
    UE8M0,
    /// A signed byte that counts sixty-fourths.
    MxI8,
}

impl Scalar {
    pub const ALL: [Scalar; 20] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, BF16, E5M2, E4M3, E3M2, E2M3, E2M1, UE8M0, MxI8]
    };

    pub fn integer(bits: u32, signed: bool) -> Option<Scalar> {
        Self::ALL
            .into_iter()
            .find(|it| it.is_integer() && it.bits() == bits && it.is_signed() == signed)
    }

    /// IEEE 754's float of that width.
    pub fn float(bits: u32) -> Option<Scalar> {
        [Self::F16, Self::F32, Self::F64].into_iter().find(|it| it.bits() == bits)
    }

    /// The width in a buffer, where a boolean is kept as a `u32`.
    pub const fn bits(self) -> u32 {
        match self {
            Self::E2M1 => 4,
            Self::E3M2 | Self::E2M3 => 6,
            Self::I8 | Self::U8 | Self::E5M2 | Self::E4M3 | Self::UE8M0 | Self::MxI8 => 8,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= Self::F16 as u8
    }

    /// Whether it is one of machine learning's floats, which are stored and converted but have no arithmetic.
    pub const fn is_small_float(self) -> bool {
        self as u8 >= Self::BF16 as u8
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The signed integer of this width.
    pub const fn to_signed(self) -> Scalar {
        [Self::I8, Self::I16, Self::I32, Self::I64][self.bytes().ilog2() as usize]
    }

    /// The unsigned integer of this width.
    pub const fn to_unsigned(self) -> Scalar {
        [Self::U8, Self::U16, Self::U32, Self::U64][self.bytes().ilog2() as usize]
    }

    pub const fn name(self) -> &'static str {
        [
            "bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "bf16", "fe5m2",
            "fe4m3", "fe3m2", "fe2m3", "fe2m1", "fue8m0", "fmxint8",
        ][self as usize]
    }

    /// Reflection and the dump of the typed tree use GLSL's names, whatever the source language.
    pub const fn glsl_name(self) -> &'static str {
        const NAMES: [&str; Scalar::ALL.len()] = [
            "bool",
            "int8_t",
            "uint8_t",
            "int16_t",
            "uint16_t",
            "int",
            "uint",
            "int64_t",
            "uint64_t",
            "float16_t",
            "float",
            "double",
            "bfloat16_t",
            "floate5m2_t",
            "floate4m3_t",
            "floate3m2_t",
            "floate2m3_t",
            "floate2m1_t",
            "floatue8m0_t",
            "floatmxint8_t",
        ];
        NAMES[self as usize]
    }

    /// What GLSL puts before `vec` or `sampler`.
    pub const fn glsl_prefix(self) -> &'static str {
        match self {
            Self::Bool => "b",
            Self::I32 => "i",
            Self::U32 => "u",
            Self::F32 => "",
            Self::F64 => "d",
            sized => sized.name(),
        }
    }
}

/// A known scalar: its type, and its bits in that type's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    scalar: Scalar,
    bits: u64,
}

/// Round doubles differ only in their highest bits, which a multiplying hash would leave all in one bucket.
impl std::hash::Hash for Number {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.bits ^ self.bits >> 32 ^ (self.scalar as u64) << 16);
    }
}

impl Number {
    /// Bits beyond the type's width are dropped.
    #[inline]
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        let bits = if scalar == Scalar::Bool {
            u64::from(bits != 0)
        } else {
            bits & u64::MAX >> (64 - scalar.bits())
        };
        Self { scalar, bits }
    }

    /// `value` as a `scalar`: wrapped to an integer, rounded to a float.
    #[inline]
    pub fn from_integer(scalar: Scalar, value: i128) -> Self {
        match scalar {
            Scalar::Bool => (value != 0).into(),
            Scalar::F32 => (value as f32).into(),
            _ if scalar.is_float() => Self::from_float(scalar, value as f64),
            _ => Self::from_bits(scalar, value as u64),
        }
    }

    /// `value` as a `scalar`: rounded to a float, truncated and saturated to an integer.
    #[inline]
    pub fn from_float(scalar: Scalar, value: f64) -> Self {
        match scalar {
            Scalar::Bool => (value != 0.0).into(),
            Scalar::F16 => Self::from_bits(scalar, f16::from_f64(value).to_bits().into()),
            Scalar::F32 => (value as f32).into(),
            Scalar::F64 => Self::from_bits(scalar, value.to_bits()),
            _ if scalar.is_small_float() => Self::from_bits(scalar, small_float::encode(scalar, value)),
            _ => {
                let (least, greatest) = Self::integer_range(scalar);
                Self::from_integer(scalar, (value as i128).clamp(least, greatest))
            }
        }
    }

    /// The least and greatest values of an integer type.
    pub fn integer_range(scalar: Scalar) -> (i128, i128) {
        let count = 1i128 << scalar.bits();
        if scalar.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The value as an integer; a float is truncated.
    #[inline]
    pub fn to_integer(self) -> i128 {
        let spare = 64 - self.scalar.bits();
        match self.scalar {
            scalar if scalar.is_float() => self.to_float() as i128,
            scalar if scalar.is_signed() => ((self.bits << spare) as i64 >> spare).into(),
            _ => self.bits.into(),
        }
    }

    /// The value, if it is an integer that fits.
    #[inline]
    pub fn as_u32(self) -> Option<u32> {
        match self.scalar {
            Scalar::U32 => Some(self.bits as u32),
            Scalar::I32 => (self.bits as i32).try_into().ok(),
            scalar if scalar.is_integer() => self.to_integer().try_into().ok(),
            _ => None,
        }
    }

    #[inline]
    pub fn to_float(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            scalar if scalar.is_small_float() => small_float::decode(scalar, self.bits),
            _ => self.to_integer() as f64,
        }
    }

    /// Whether the value is not zero.
    #[inline]
    pub fn to_bool(self) -> bool {
        if self.scalar.is_float() { self.to_float() != 0.0 } else { self.bits != 0 }
    }

    /// What [`Op::ConvertSaturated`](crate::Op::ConvertSaturated) makes of it.
    pub fn convert_saturated(self, to: Scalar) -> Number {
        let greatest = small_float::greatest(to);
        Self::from_float(to, self.to_float().clamp(-greatest, greatest))
    }

    /// What [`Op::Convert`](crate::Op::Convert) makes of it.
    #[inline]
    pub fn convert(self, to: Scalar) -> Number {
        if self.scalar.is_float() {
            Self::from_float(to, self.to_float())
        } else {
            Self::from_integer(to, self.to_integer())
        }
    }
}

macro_rules! number_from {
    ($($rust:ty => $scalar:ident, $bits:expr;)*) => {$(
        impl From<$rust> for Number {
            fn from(value: $rust) -> Self {
                Self { scalar: Scalar::$scalar, bits: $bits(value).into() }
            }
        }
    )*};
}

number_from! {
    bool => Bool, u8::from;
    i32 => I32, i32::cast_unsigned;
    u32 => U32, u32::from;
    f32 => F32, f32::to_bits;
}
