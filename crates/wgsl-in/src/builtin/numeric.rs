//! Matches a call against the rows of the [`table`](super::table), and emits it.

use base::{Result, Span};
use ir::{Number, Op, Scalar, Stage, Type, Value};

use super::table::{Check, Lowering, Parameter, Row};
use crate::analysis::uniformity::Rule;
use crate::check::{Checker, Operand, Phase, WITH_WRITES, convert, latest};
use crate::syntax::tree::Extension;
use crate::types::{ABSTRACT_INT, Leaf, Record, Ty};

/// Takes the first of `rows` that fits, and converts the operands to what it wants.
pub fn call(c: &mut Checker, rows: &'static [Row], operands: &mut [Operand], span: Span) -> Result<Operand> {
    let Some((row, mut leaf)) = rows.iter().find_map(|row| Some((row, matches(row, operands)?))) else {
        return Err(c.no_overload(rows[0].name, operands, span));
    };
    let phase = latest(operands);
    if phase != Phase::Const {
        leaf = leaf.concrete();
    }
    for (operand, parameter) in operands.iter_mut().zip(row.parameters) {
        *operand = match *parameter {
            Parameter::Lanes(scalar) => convert::to_scalar(c, *operand, scalar),
            Parameter::Exactly(ty) => convert::to_scalar(c, *operand, ty.scalar().unwrap_or(leaf.scalar)),
            Parameter::Index => convert::to_concrete(c, *operand),
            _ => convert::to_scalar(c, *operand, leaf),
        }?;
    }
    if let Some(check) = row.check {
        check_constants(c, check, leaf.scalar, operands, span)?;
    }
    let mut values: ir::Operands = operands.iter().map(|operand| operand.value).collect();
    let value = match row.lowering {
        Lowering::Plain(op) => c.b.op(op, &values),
        Lowering::Lanewise(op) => c.b.lanewise(op, &values),
        Lowering::Code(emit) => emit(&mut c.b, &values),
        Lowering::Split(record) => return Ok(split(c, record(operands[0].ty), operands[0], span)),
        Lowering::Derivative(op) => return collective(c, row, Rule::Derivative, op, &mut values, span),
        Lowering::Subgroup(op) => return collective(c, row, Rule::Subgroup, op, &mut values, span),
        Lowering::QuadSwap(direction) => {
            values.push(c.b.number(direction));
            return collective(c, row, Rule::Subgroup, Op::QuadSwap, &mut values, span);
        }
    };
    convert::result(c, value, leaf, phase, span)
}

/// The scalar of the row's generic parameters, if the row takes `operands`.
fn matches(row: &Row, operands: &[Operand]) -> Option<Leaf> {
    if row.parameters.len() != operands.len() {
        return None;
    }
    // The scalar, and the shape, that the generic parameters have had so far.
    let mut generic = None;
    let mut shared = None;
    for (parameter, operand) in row.parameters.iter().zip(operands) {
        let ty = operand.ty.numeric();
        let leaf = operand.ty.leaf()?;
        let shape = ty.with_scalar(Scalar::F32);
        let mut shares = || *shared.get_or_insert(shape) == shape;
        let fits = match *parameter {
            Parameter::T => !ty.is_matrix() && shares(),
            Parameter::S => ty.is_scalar(),
            Parameter::V => ty.is_vector() && shares(),
            Parameter::V2 => ty.is_vector() && ty.lanes() == 2,
            Parameter::V3 => ty.is_vector() && ty.lanes() == 3,
            Parameter::V4 => ty.is_vector() && ty.lanes() == 4,
            Parameter::Matrix => ty.is_matrix(),
            Parameter::Square => ty.is_matrix() && ty.columns() == ty.lanes(),
            Parameter::Lanes(wanted) => shares() && leaf.converts(wanted),
            Parameter::Exactly(wanted) => ty.is_scalar() && leaf.converts(wanted.scalar()?),
            Parameter::Index => operand.ty.is_index(),
        };
        if !fits {
            return None;
        }
        if !matches!(parameter, Parameter::Lanes(_) | Parameter::Exactly(_) | Parameter::Index) {
            generic = Some(leaf.common(generic.unwrap_or(leaf))?);
        }
    }
    row.domain
        .iter()
        .copied()
        .find(|&to| generic.unwrap_or(ABSTRACT_INT).converts(to))
}

/// Refuses constant arguments for which the result is not defined. One that is not constant has no lanes to check.
fn check_constants(c: &Checker, check: Check, scalar: Scalar, operands: &[Operand], span: Span) -> Result<()> {
    let lanes = |index: usize| convert::constant_lanes(c, &operands[index]).unwrap_or_default().into_iter();
    let pairs = |first: usize| lanes(first).zip(lanes(first + 1));
    let is_outside = |end| lanes(1).any(|lane| !(0..end).contains(&lane.to_integer()));
    let (is_wrong, message) = match check {
        Check::Base => (pairs(0).any(|(base, _)| base.to_float() < 0.0), "the base is negative"),
        Check::Bounds => (
            pairs(1).any(|(low, high)| low.to_float() > high.to_float()),
            "the low bound is above the high one",
        ),
        Check::Edges => (pairs(0).any(|(low, high)| low.to_float() == high.to_float()), "the two edges are equal"),
        Check::Exponent => {
            let greatest = match scalar {
                Scalar::F16 => 16,
                Scalar::F32 => 128,
                _ => 1024,
            };
            (lanes(1).any(|lane| lane.to_integer() > greatest), "the exponent is too large")
        }
        Check::Field => {
            let overruns =
                |(offset, count): (Number, Number)| offset.to_integer() + count.to_integer() > scalar.bits().into();
            (
                pairs(operands.len() - 2).any(overruns),
                "the offset and the count add up to more bits than there are",
            )
        }
        Check::Halves => (lanes(0).any(|lane| lane.to_float().abs() > 65504.0), "this does not fit in `f16`"),
        Check::Lane => (is_outside(128), "the invocation is out of range"),
        Check::ConstantLane(end) => {
            convert::no_later_than(&operands[1], Phase::Const)?;
            (is_outside(end), "the invocation is out of range")
        }
    };
    if is_wrong { c.arithmetic_fault(span, message) } else { Ok(()) }
}

/// `frexp` or `modf`, which return a struct.
fn split(c: &mut Checker, record: Record, operand: Operand, span: Span) -> Operand {
    let b = &mut c.b;
    let value = operand.value;
    let ty = c.types.record(b.module, record);
    let parts = if let (Record::Frexp(_), Some(second)) = (record, c.types.part(ty, 1)) {
        let significand = b.op(Op::Significand, &[value]);
        let exponent = b.op(Op::Exponent, &[value]);
        [significand, b.emit(Op::Convert, second.numeric(), &[exponent])]
    } else {
        let whole = b.op(Op::Trunc, &[value]);
        [b.op(Op::Sub, &[value, whole]), whole]
    };
    Operand::new(b.construct(c.types.facts(ty).ir, &parts), ty, operand.phase, span)
}

/// An operation that involves other invocations.
fn collective(c: &mut Checker, row: &Row, rule: Rule, op: Op, values: &mut [Value], span: Span) -> Result<Operand> {
    if rule == Rule::Subgroup {
        c.require(Extension::Subgroups, span)?;
    }
    let stages: &[Stage] = if rule == Rule::Subgroup { WITH_WRITES } else { &[Stage::Fragment] };
    c.restrict(stages, row.name, span);
    if let [_, invocation] = values {
        *invocation = c.b.bitcast(*invocation, Type::U32);
    }
    let ty = c.b.result_type(op, values);
    let inst = c.b.push(op, ty, values);
    // All invocations must agree on the distance of a relative shuffle.
    let uniform_operand = matches!(op, Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown).then_some(1);
    c.require_uniformity(inst, rule, uniform_operand);
    Ok(Operand::new(inst.into(), Ty::Numeric(ty), Phase::Runtime, span))
}
