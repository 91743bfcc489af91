//! The arithmetic of one lane.

use std::cmp::Ordering;

use crate::{Number, Op, Scalar};

/// One lane of `op`, as a `result`. `None` if it is undefined, or if `op` does not work lane by lane.
pub fn evaluate_lane(op: Op, result: Scalar, operands: &[Number]) -> Option<Number> {
    evaluate_inline(op, result, operands)
}

/// [`evaluate_lane`] for a caller that names the operation and the types, and is left with only their arithmetic.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn evaluate_inline(op: Op, result: Scalar, operands: &[Number]) -> Option<Number> {
    let first = *operands.first()?;
    let is_float = first.scalar().is_float();
    match (op, operands) {
        (Op::Select, &[condition, accept, reject]) => Some(if condition.to_bool() { accept } else { reject }),
        (Op::Convert, _) if is_float && result.is_integer() => {
            // Out of range it is undefined. Going through a wider integer gives what C programmers expect of -1.0.
            first.to_float().is_finite().then(|| match first.to_integer() {
                negative @ -0x8000_0000..0 if result.is_unsigned() => Number::from_integer(result, negative),
                _ => first.convert(result),
            })
        }
        (Op::Convert, _) => Some(first.convert(result)),
        (Op::ConvertSaturated, _) => Some(first.convert_saturated(result)),
        (Op::Not, _) if result == Scalar::Bool => Some((!first.to_bool()).into()),
        (Op::IsNan, _) => Some(first.to_float().is_nan().into()),
        (Op::IsInfinite, _) => Some(first.to_float().is_infinite().into()),
        (Op::Negate, _) if is_float => Some(Number::from_bits(result, first.bits() ^ 1 << (result.bits() - 1))),
        (_, &[a, b]) if result == Scalar::Bool && !matches!(op, Op::And | Op::Or) => {
            let order = if is_float {
                a.to_float().partial_cmp(&b.to_float())
            } else {
                Some(a.to_integer().cmp(&b.to_integer()))
            };
            compare(op, order).map(Number::from)
        }
        _ if is_float => {
            let [a, b, c, _] = padded(operands, first);
            Some(Number::from_float(result, float(op, a.to_float(), b.to_float(), c.to_float())?))
        }
        _ => {
            let [a, b, c, d] = padded(operands, first);
            let values = [a.to_integer(), b.to_integer(), c.to_integer(), d.to_integer()];
            Some(Number::from_integer(result, integer(op, first.scalar(), values)?))
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn padded(operands: &[Number], first: Number) -> [Number; 4] {
    let at = |index: usize| operands.get(index).copied().unwrap_or(first);
    [first, at(1), at(2), at(3)]
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn compare(op: Op, order: Option<Ordering>) -> Option<bool> {
    Some(match op {
        Op::Equal => order.is_some_and(Ordering::is_eq),
        Op::NotEqual => order.is_none_or(Ordering::is_ne),
        Op::OrderedNotEqual => order.is_some_and(Ordering::is_ne),
        Op::Less => order.is_some_and(Ordering::is_lt),
        Op::LessEqual => order.is_some_and(Ordering::is_le),
        Op::Greater => order.is_some_and(Ordering::is_gt),
        Op::GreaterEqual => order.is_some_and(Ordering::is_ge),
        _ => return None,
    })
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn integer(op: Op, scalar: Scalar, [a, b, c, d]: [i128; 4]) -> Option<i128> {
    let width = i128::from(scalar.bits());
    let bits = a as u64 & u64::MAX >> (64 - width);
    let is_field = |offset, count| offset >= 0 && count >= 0 && offset + count <= width;
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a.wrapping_mul(b),
        Op::MulHigh => a.wrapping_mul(b) >> width,
        Op::Div => a.checked_div(b)?,
        Op::Rem => a.checked_rem(b)?,
        Op::Mod => (a.checked_rem(b)? + b) % b,
        Op::Negate => -a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Not => !a,
        Op::ShiftLeft if (0..width).contains(&b) => a << b,
        Op::ShiftRight if (0..width).contains(&b) => a >> b,
        Op::Abs => a.abs(),
        Op::Sign => a.signum(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
        Op::BitCount => bits.count_ones().into(),
        Op::BitReverse => (bits.reverse_bits() >> (64 - width)).into(),
        Op::FindLsb => {
            if bits == 0 {
                -1
            } else {
                bits.trailing_zeros().into()
            }
        }
        Op::FindMsb => if a < 0 { !a } else { a }.checked_ilog2().map_or(-1, i128::from),
        Op::BitFieldExtract if is_field(b, c) => {
            let field = a >> b & ((1 << c) - 1);
            if scalar.is_signed() && c > 0 && field >> (c - 1) == 1 {
                field - (1 << c)
            } else {
                field
            }
        }
        Op::BitFieldInsert if is_field(c, d) => {
            let mask = ((1 << d) - 1) << c;
            a & !mask | b << c & mask
        }
        _ => return None,
    })
}

/// Uses `libm`, so that the result is the same on every host.
#[cfg_attr(not(debug_assertions), inline(always))]
fn float(op: Op, a: f64, b: f64, c: f64) -> Option<f64> {
    let in_domain = |value: f64| (!value.is_nan()).then_some(value);
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul | Op::Scale => a * b,
        Op::Div => a / b,
        Op::Rem => in_domain(a % b)?,
        Op::Mod => in_domain(a - b * (a / b).floor())?,
        Op::Abs => a.abs(),
        Op::Sign => {
            if a == 0.0 {
                0.0
            } else {
                in_domain(a.signum())?
            }
        }
        Op::Min | Op::MinNumber => a.min(b),
        Op::Max | Op::MaxNumber => a.max(b),
        Op::Clamp | Op::ClampNumber => a.max(b).min(c),
        Op::Mix => a * (1.0 - c) + b * c,
        Op::Step => f64::from(b >= a),
        Op::SmoothStep => {
            let t = in_domain((c - a) / (b - a))?.clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Op::Fma => libm::fma(a, b, c),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Trunc => a.trunc(),
        Op::Round | Op::RoundEven => a.round_ties_even(),
        Op::Fract => a - a.floor(),
        Op::Radians => a.to_radians(),
        Op::Degrees => a.to_degrees(),
        Op::Sin => libm::sin(a),
        Op::Cos => libm::cos(a),
        Op::Tan => libm::tan(a),
        Op::Asin => in_domain(libm::asin(a))?,
        Op::Acos => in_domain(libm::acos(a))?,
        Op::Atan => libm::atan(a),
        Op::Atan2 => libm::atan2(a, b),
        Op::Sinh => libm::sinh(a),
        Op::Cosh => libm::cosh(a),
        Op::Tanh => libm::tanh(a),
        Op::Asinh => libm::asinh(a),
        Op::Acosh => in_domain(libm::acosh(a))?,
        Op::Atanh => in_domain(libm::atanh(a))?,
        Op::Pow => in_domain(libm::pow(a, b))?,
        Op::Exp => libm::exp(a),
        Op::Exp2 => libm::exp2(a),
        Op::Log => in_domain(libm::log(a))?,
        Op::Log2 => in_domain(libm::log2(a))?,
        Op::Sqrt => in_domain(a.sqrt())?,
        Op::InverseSqrt => in_domain(1.0 / a.sqrt())?,
        Op::Ldexp => libm::ldexp(a, b as i32),
        Op::Significand => libm::frexp(a).0,
        Op::Exponent => libm::frexp(a).1.into(),
        Op::QuantizeToF16 => {
            let half = half::f16::from_f64(a);
            if half.is_normal() || !half.is_finite() {
                half.to_f64()
            } else {
                0f64.copysign(a)
            }
        }
        _ => return None,
    })
}
