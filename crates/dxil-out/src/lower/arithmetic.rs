//! Writes the arithmetic on scalars that DXIL lacks in terms of what it has, by the formulas that Direct3D is used to.
//!
//! ```text
//! pow %x, %y      =>      exp2(mul(log2(%x), %y))
//! ```

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use base::{Diagnostic, Result};
use ir::{Builder, Flags, Module, Number, Op, Operands, Rewrite, Scalar, Scan, Type, Value};
use raise::direct3d::was_read_for_direct3d;

use super::path::by;
use super::{Instruction, rewrite};
use crate::operation::Operation;

/// What [`raise::expand`] is to deal with, while values are still whole.
pub fn needs_expanding(_: &Module, raise::Operation { op, ty, from }: raise::Operation) -> bool {
    let bits = from.scalar().map_or(0, Scalar::bits);
    match op {
        Op::Rem => ty.is_float() && bits == 64,
        Op::IsInfinite => bits == 64,
        Op::Mod | Op::MulHigh | Op::Inverse | Op::Determinant | Op::OuterProduct | Op::QuantizeToF16 => true,
        Op::Asinh | Op::Acosh | Op::Atanh | Op::Ldexp | Op::Significand | Op::Exponent => true,
        Op::Radians | Op::Degrees | Op::FwidthFine | Op::FwidthCoarse => true,
        Op::BitFieldExtract | Op::BitFieldInsert | Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::PackSnorm2x16 => true,
        Op::PackUnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 | Op::UnpackSnorm2x16 | Op::UnpackUnorm2x16 => true,
        Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown | Op::InverseBallot => true,
        Op::BallotBit | Op::BallotCount(_) | Op::BallotLsb | Op::BallotMsb => true,
        Op::BroadcastFirst | Op::Broadcast | Op::Shuffle | Op::QuadBroadcast | Op::QuadSwap => ty.is_bool(),
        Op::Subgroup(_, scan) => ty.is_bool() || matches!(scan, Scan::Inclusive | Scan::Clustered),
        Op::VoteEqual => from.is_vector(),
        Op::Sign => ty.is_integer(),
        Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb => bits != 32,
        Op::Bitcast => ty.lanes() != from.lanes(),
        _ => false,
    }
}

pub fn lower(module: &mut Module) -> Result<()> {
    let is_plain = |op| {
        matches!(
            op,
            Op::Add | Op::Sub | Op::Mul | Op::Construct | Op::Extract(_) | Op::Native(_) | Op::Load | Op::Store
        )
    };
    rewrite(
        module,
        |op| !is_plain(op),
        |b, &Instruction { op, ty, ref operands, .. }| {
            let is_scalar = operands.first().is_some_and(|&first| b.type_of(first).is_scalar());
            if !is_scalar {
                return Ok(Rewrite::Keep);
            }
            Ok(formula(b, op, ty, operands)?.into())
        },
    )
}

/// Emits `op`, or its formula.
fn apply(b: &mut Builder<'_>, op: Op, operands: &[Value]) -> Result<Value> {
    let ty = b.result_type(op, operands);
    Ok(formula(b, op, ty, operands)?.unwrap_or_else(|| b.emit(op, ty, operands)))
}

fn real(value: f64) -> Number {
    Number::from_float(Scalar::F64, value)
}

fn formula(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Result<Option<Value>> {
    let x = operands[0];
    let y = operands.get(1).copied().unwrap_or(x);
    let from = b.type_of(x);
    if from.scalar() == Some(Scalar::F64) && lacks_doubles(op) {
        return in_single_precision(b, op, operands).map(Some);
    }
    let is = |b: &Builder<'_>, value, number: f64| b.module.as_number(value).is_some_and(|it| it.to_float() == number);
    Ok(Some(match op {
        Op::Convert => return Ok(undone_widening(b, x, ty)),
        Op::ShiftLeft | Op::ShiftRight if b.type_of(y).scalar().map(Scalar::bits) != ty.scalar().map(Scalar::bits) => {
            let amount = b.emit(Op::Convert, ty, &[y]);
            b.op(op, &[x, amount])
        }
        Op::Div | Op::Rem if ty.is_integer() => return Ok(unsigned_by_power_of_two(b, op, x, y)),
        Op::Div if let Some(factor) = reciprocal(b, y) => by(b, Op::Mul, x, factor),
        Op::Abs if ty.is_integer() => {
            let negated = b.op(Op::Negate, &[x]);
            b.op(Op::Max, &[x, negated])
        }
        Op::IsNan if from.scalar() == Some(Scalar::F64) => {
            b.attributes.flags |= Flags::PRECISE;
            b.op(Op::NotEqual, &[x, x])
        }
        Op::Sign => {
            let [above, below] = [Op::Greater, Op::Less].map(|side| {
                let is_there = by(b, side, x, 0);
                b.convert(is_there, Scalar::I32)
            });
            let sign = b.op(Op::Sub, &[above, below]);
            b.emit(Op::Convert, ty, &[sign])
        }
        Op::Clamp | Op::ClampNumber if ty.is_float() && is(b, y, 0.0) && is(b, operands[2], 1.0) => {
            b.op(Op::Clamp, operands)
        }
        Op::Clamp | Op::ClampNumber => {
            let [max, min] = if op == Op::Clamp {
                [Op::Max, Op::Min]
            } else {
                [Op::MaxNumber, Op::MinNumber]
            };
            let raised = b.op(max, &[x, y]);
            b.op(min, &[raised, operands[2]])
        }
        Op::Mix => {
            let span = b.op(Op::Sub, &[y, x]);
            let step = b.op(Op::Mul, &[span, operands[2]]);
            b.op(Op::Add, &[x, step])
        }
        Op::Step => {
            let is_below = b.op(Op::Less, &[y, x]);
            let [zero, one] = [0, 1].map(|number| b.constant(ty, number));
            b.select(is_below, zero, one)
        }
        Op::SmoothStep => smooth_step(b, x, y, operands[2]),
        Op::Atan2 => atan2(b, x, y),
        Op::Pow if is(b, y, 2.0) => b.op(Op::Mul, &[x, x]),
        Op::Pow => {
            let logarithm = b.op(Op::Log2, &[x]);
            let exponent = b.op(Op::Mul, &[logarithm, y]);
            b.op(Op::Exp2, &[exponent])
        }
        Op::Exp => {
            let exponent = by(b, Op::Mul, x, real(LOG2_E));
            b.op(Op::Exp2, &[exponent])
        }
        Op::Log => {
            let logarithm = b.op(Op::Log2, &[x]);
            by(b, Op::Mul, logarithm, real(LN_2))
        }
        Op::Fwidth => {
            let sizes = [Op::Ddx, Op::Ddy].map(|slope| {
                let slope = b.op(slope, &[x]);
                b.op(Op::Abs, &[slope])
            });
            b.op(Op::Add, &sizes)
        }
        Op::FindMsb => {
            let search = if ty.is_signed() { Operation::FirstbitSHi } else { Operation::FirstbitHi };
            let from_top = search.emit(b, ty, &[x]);
            let is_missing = by(b, Op::Equal, from_top, -1);
            let from_bottom = by(b, Op::Xor, from_top, 31);
            b.select(is_missing, from_top, from_bottom)
        }
        _ => return Ok(None),
    }))
}

fn lacks_doubles(op: Op) -> bool {
    use Op::*;
    let has_them = matches!(op, Abs | Clamp | IsNan | Min | Max | MinNumber | MaxNumber | Fma);
    matches!(op, Pow | Exp | Log | Atan2 | Fwidth) || !has_them && Operation::for_arithmetic(op, Scalar::F64).is_some()
}

/// HLSL defines these functions on floats alone, and converts. Another language has been promised more.
fn in_single_precision(b: &mut Builder<'_>, op: Op, operands: &[Value]) -> Result<Value> {
    if !was_read_for_direct3d(b.module) {
        return Err(Diagnostic::error(b.span, format!("Direct3D has no `{}` of doubles", op.name())));
    }
    let narrow: Operands = operands.iter().map(|&operand| b.convert(operand, Scalar::F32)).collect();
    let result = apply(b, op, &narrow)?;
    Ok(if b.type_of(result).is_float() {
        b.convert(result, Scalar::F64)
    } else {
        result
    })
}

/// The `ty` that `value` was widened from, as a narrow texel is on its way through the IR.
fn undone_widening(b: &Builder<'_>, value: Value, ty: Type) -> Option<Value> {
    let (Op::Convert, &[original]) = b.function.definition(value)? else { return None };
    let wide = b.type_of(value);
    let is_exact = wide.is_float() == ty.is_float() && wide.scalar()?.bits() > ty.scalar()?.bits();
    (is_exact && b.type_of(original) == ty).then_some(original)
}

fn unsigned_by_power_of_two(b: &mut Builder<'_>, op: Op, x: Value, y: Value) -> Option<Value> {
    let divisor = b.module.as_u32(y)?;
    if b.type_of(x).is_signed() || !divisor.is_power_of_two() {
        return None;
    }
    Some(if op == Op::Div {
        by(b, Op::ShiftRight, x, divisor.ilog2())
    } else {
        by(b, Op::And, x, divisor - 1)
    })
}

/// What to multiply by in place of dividing by a constant. HLSL is used to one that has been rounded.
fn reciprocal(b: &Builder<'_>, divisor: Value) -> Option<Number> {
    let divisor = b
        .module
        .as_number(divisor)
        .filter(|number| number.scalar() == Scalar::F32)?
        .to_float() as f32;
    let factor = divisor.recip();
    let flags = b.attributes.flags;
    let is_exact = f64::from(factor) * f64::from(divisor) == 1.0;
    let may_round = was_read_for_direct3d(b.module) && !flags.contains(Flags::PRECISE);
    // At minimum precision, it must be a normal half.
    let fits = factor.is_normal() && (!flags.contains(Flags::RELAXED) || (1e-4..6e4).contains(&factor.abs()));
    (fits && (is_exact || may_round)).then(|| real(factor.into()))
}

fn smooth_step(b: &mut Builder<'_>, low: Value, high: Value, x: Value) -> Value {
    let [zero, one, three] = [0, 1, 3].map(|number| b.constant(b.type_of(x), number));
    let spans = [x, high].map(|end| b.op(Op::Sub, &[end, low]));
    let share = match reciprocal(b, spans[1]) {
        Some(factor) => by(b, Op::Mul, spans[0], factor),
        None => b.op(Op::Div, &spans),
    };
    let share = b.op(Op::Clamp, &[share, zero, one]);
    let twice = by(b, Op::Mul, share, 2);
    let factors = [b.op(Op::Mul, &[share, share]), b.op(Op::Sub, &[three, twice])];
    b.op(Op::Mul, &factors)
}

fn atan2(b: &mut Builder<'_>, y: Value, x: Value) -> Value {
    let ty = b.type_of(x);
    let slope = b.op(Op::Div, &[y, x]);
    let angle = b.op(Op::Atan, &[slope]);
    let is_below = by(b, Op::Less, y, 0);
    let signed = |b: &mut Builder<'_>, size: f64| {
        let [down, up] = [-size, size].map(|number| b.constant(ty, real(number)));
        b.select(is_below, down, up)
    };
    let half_turn = signed(b, PI);
    let turned = b.op(Op::Add, &[angle, half_turn]);
    let is_left = by(b, Op::Less, x, 0);
    let angle = b.select(is_left, turned, angle);
    let quarter_turn = signed(b, FRAC_PI_2);
    let is_upright = by(b, Op::Equal, x, 0);
    b.select(is_upright, quarter_turn, angle)
}
