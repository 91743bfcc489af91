//! Numeric literals.

use ir::{Number, Scalar};

use super::tree::ExprKind;

/// Those that begin with `l` are wgpu's, and come before the suffixes that they end with.
const SUFFIXES: [(&str, Scalar); 7] = [
    ("li", Scalar::I64),
    ("lu", Scalar::U64),
    ("lf", Scalar::F64),
    ("i", Scalar::I32),
    ("u", Scalar::U32),
    ("f", Scalar::F32),
    ("h", Scalar::F16),
];

/// The length of the literal at the start of `bytes`.
pub fn length(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let digits = |from: usize, radix| {
        from + bytes[from..]
            .iter()
            .take_while(|&&byte| char::from(byte).is_digit(radix))
            .count()
    };
    let (start, radix, marker) = if is_hex { (2, 16, b'p') } else { (0, 10, b'e') };
    let mut at = digits(start, radix);
    if bytes.get(at) == Some(&b'.') {
        at = digits(at + 1, radix);
    }
    if bytes.get(at).map(u8::to_ascii_lowercase) == Some(marker) {
        let first = at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-')));
        let end = digits(first, 10);
        // Without digits, the letter is no exponent.
        if end > first {
            at = end;
        }
    }
    match bytes[at..] {
        [b'l', b'i' | b'u' | b'f', ..] => at + 2,
        [b'i' | b'u' | b'f' | b'h', ..] => at + 1,
        _ => at,
    }
}

/// A literal, or what is wrong with it.
pub fn parse(text: &str) -> Result<ExprKind, &'static str> {
    const MALFORMED: &str = "is not a well-formed number";
    const TOO_LARGE: &str = "is too large for its type";
    let hex = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    let body = hex.unwrap_or(text);
    let has_exponent = body.contains(if hex.is_some() { ['p', 'P'] } else { ['e', 'E'] });
    let is_float = has_exponent || body.contains('.');
    // In a hexadecimal number, `f` is a digit unless it follows an exponent.
    let may_be_float = hex.is_none() || has_exponent;
    let suffix = SUFFIXES
        .iter()
        .find(|(suffix, scalar)| body.ends_with(suffix) && (may_be_float || !scalar.is_float()));
    let (body, scalar, literal): (_, _, fn(Number) -> ExprKind) = match suffix {
        Some(&(suffix, scalar)) => (&body[..body.len() - suffix.len()], scalar, ExprKind::Literal),
        None => (body, if is_float { Scalar::F64 } else { Scalar::I64 }, ExprKind::Abstract),
    };
    let has_leading_zero = hex.is_none() && !is_float && body.len() > 1 && body.starts_with('0');
    if has_leading_zero || body.is_empty() || body.contains(['l', 'h']) || is_float && !scalar.is_float() {
        return Err(MALFORMED);
    }
    if scalar.is_float() {
        let value = if hex.is_some() { hexadecimal_float(body) } else { body.parse().ok() };
        let number = Number::from_float(scalar, value.ok_or(MALFORMED)?);
        return match number.to_float() {
            rounded if !rounded.is_finite() => Err(TOO_LARGE),
            rounded if hex.is_some() && Some(rounded) != value => Err("cannot be held exactly by its type"),
            _ => Ok(literal(number)),
        };
    }
    let value = i128::from_str_radix(body, if hex.is_some() { 16 } else { 10 }).map_err(|_| TOO_LARGE)?;
    if value <= Number::integer_range(scalar).1 {
        Ok(literal(Number::from_integer(scalar, value)))
    } else {
        Err(TOO_LARGE)
    }
}

/// The value of a literal such as `1.8p-3`, without its prefix and its suffix.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if significand >> 60 == 0 {
            significand = significand << 4 | digit;
        } else {
            // Digits that do not fit still break a tie in rounding.
            significand |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    if digits.is_empty() || digits == "." {
        return None;
    }
    // In two steps, since the whole power may be out of range where the product is not.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    let half = exponent / 2;
    Some(significand as f64 * 2f64.powi(half) * 2f64.powi(exponent - half))
}
