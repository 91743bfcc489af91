//! The spellings of numbers.

use ir::{Number, Scalar};

use crate::syntax::Suffix;

/// What a preprocessing number stands for.
#[derive(Clone, Copy)]
pub struct Literal {
    pub value: Number,
    pub suffix: Suffix,
    pub has_swizzles: bool,
}

/// Splits the swizzles off a preprocessing number, as in `1.xxx` and `0.5f.rr.g`.
pub fn split_swizzles(text: &str) -> (&str, Option<&str>) {
    let dot = text
        .as_bytes()
        .windows(2)
        .position(|pair| matches!(pair, [b'.', b'w'..=b'z' | b'r' | b'g' | b'b' | b'a']));
    dot.map_or((text, None), |dot| (&text[..dot], Some(&text[dot + 1..])))
}

/// From HLSL 202x on, a number has a type as in C, with or without a suffix.
pub fn parse_as_in_c(text: &str) -> Option<(Number, Suffix)> {
    let (number, suffix) = parse(text)?;
    if number.scalar().is_float() {
        return Some(if suffix == Suffix::None {
            (number.convert(Scalar::F32), Suffix::Typed)
        } else {
            (number, suffix)
        });
    }
    let is_long = text.contains(['l', 'L']);
    let is_unsigned = text.contains(['u', 'U']);
    // As in C, only a decimal number stays signed when it outgrows its type.
    let may_be_unsigned = is_unsigned || text.starts_with('0');
    let value = number.bits();
    let scalar = if !is_long && !is_unsigned && i32::try_from(value).is_ok() {
        Scalar::I32
    } else if !is_long && may_be_unsigned && u32::try_from(value).is_ok() {
        Scalar::U32
    } else if !is_unsigned && i64::try_from(value).is_ok() {
        Scalar::I64
    } else {
        Scalar::U64
    };
    Some((Number::from_bits(scalar, value), Suffix::Typed))
}

/// The value of a literal. One without a suffix is as wide as can be, until its use gives it a type.
pub fn parse(text: &str) -> Option<(Number, Suffix)> {
    // Microsoft's C library prints infinity so, and generated shaders have it.
    if text == "1.#INF" {
        return Some((Number::from_float(Scalar::F64, f64::INFINITY), Suffix::None));
    }
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    if !is_hexadecimal && text.bytes().any(|byte| b".eEfFhH".contains(&byte)) {
        float(text)
    } else {
        integer(text)
    }
}

fn float(text: &str) -> Option<(Number, Suffix)> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let (scalar, suffix) = match &text[digits.len()..] {
        "" => (Scalar::F64, Suffix::None),
        // Going by way of a double would round twice.
        "f" | "F" => return Some((digits.parse::<f32>().ok()?.into(), Suffix::Typed)),
        "h" | "H" => (Scalar::F64, Suffix::Half),
        "l" | "L" | "lf" | "LF" => (Scalar::F64, Suffix::Typed),
        _ => return None,
    };
    Some((Number::from_float(scalar, digits.parse().ok()?), suffix))
}

fn integer(text: &str) -> Option<(Number, Suffix)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => u64::from_str_radix(&digits[2..], 2),
        [b'0', _, ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    }
    .ok()?;
    let (scalar, suffix) = match text[digits.len()..].to_ascii_lowercase().as_str() {
        "" if i64::try_from(value).is_ok() => (Scalar::I64, Suffix::None),
        "l" if i32::try_from(value).is_ok() => (Scalar::I32, Suffix::Typed),
        "u" | "l" | "ul" | "lu" if u32::try_from(value).is_ok() => (Scalar::U32, Suffix::Typed),
        "l" | "ll" => (Scalar::I64, Suffix::Typed),
        "" | "u" | "ul" | "lu" | "ull" | "llu" => (Scalar::U64, Suffix::Typed),
        _ => return None,
    };
    Some((Number::from_bits(scalar, value), suffix))
}
