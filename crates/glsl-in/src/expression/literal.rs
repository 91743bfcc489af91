//! Numbers and strings as they are spelt.

use base::{Result, Span};
use ir::{Number, Scalar};
use sema::Expr;

use crate::dialect::{ALWAYS, Dialect, since};
use crate::error::error;
use crate::expression::access::apply_swizzle;
use crate::keywords::{DOUBLE, sized_gate};
use crate::program::Program;

pub fn number_literal(dialect: &Dialect, program: &mut Program, text: &str, span: Span) -> Result<Expr> {
    // `1.0.xxx` is one token to the preprocessor.
    if let Some((number, lanes)) = text.rsplit_once('.').filter(|it| it.0.contains('.')) {
        let number = number_literal(dialect, program, number, span)?;
        return apply_swizzle(dialect, program, number, lanes, span);
    }
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let is_float = !is_hexadecimal && text.contains(['.', 'e', 'E']);
    let Some(number) = (if is_float { float(text) } else { integer(text, is_hexadecimal) }) else {
        return error(span, format!("`{text}` is not a number, or is too big for its type"));
    };
    let gate = match number.scalar() {
        Scalar::I32 | Scalar::F32 => ALWAYS,
        Scalar::U32 => since(130, 300),
        Scalar::F64 => DOUBLE,
        sized => sized_gate(sized),
    };
    dialect.require(gate, text, span)?;
    program.note_numeric(sema::Type::of(number.scalar()), span);
    Ok(program.tree.number(number, span))
}

fn float(text: &str) -> Option<Number> {
    for scalar in [Scalar::E2M1, Scalar::E3M2, Scalar::E2M3, Scalar::UE8M0, Scalar::MxI8] {
        if let Some(digits) = text.strip_suffix(scalar.name()) {
            return Some(Number::from_float(scalar, digits.parse().ok()?));
        }
    }
    let digits = text.trim_end_matches(|it: char| it.is_ascii_alphabetic());
    let scalar = match &text[digits.len()..] {
        "" | "f" | "F" => Scalar::F32,
        "lf" | "LF" => Scalar::F64,
        "hf" | "HF" => Scalar::F16,
        _ => return None,
    };
    Some(Number::from_float(scalar, digits.parse().ok()?))
}

fn integer(text: &str, is_hexadecimal: bool) -> Option<Number> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L', 's', 'S']);
    let scalar = match text.as_bytes()[digits.len()..] {
        [] => Scalar::I32,
        [b'u' | b'U'] => Scalar::U32,
        [b'l' | b'L'] => Scalar::I64,
        [b'u' | b'U', b'l' | b'L'] => Scalar::U64,
        [b's' | b'S'] => Scalar::I16,
        [b'u' | b'U', b's' | b'S'] => Scalar::U16,
        _ => return None,
    };
    let (digits, radix) = if is_hexadecimal {
        (&digits[2..], 16)
    } else {
        (digits, if digits.starts_with('0') { 8 } else { 10 })
    };
    let bits = u64::from_str_radix(digits, radix).ok()?;
    // As in glslang, a pattern of up to 32 bits is cut down to 16, but a decimal number must fit.
    let width = if radix == 10 { scalar.bits() } else { scalar.bits().max(32) };
    (bits.unbounded_shr(width) == 0).then(|| Number::from_bits(scalar, bits))
}
