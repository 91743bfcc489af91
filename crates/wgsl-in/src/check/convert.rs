//! Automatic conversions of abstract values, and the checks on results of constant arithmetic.

use base::{Result, Span};
use ir::{Const, Number, Value, fold};
use smallvec::SmallVec;

use super::{Checker, Operand, Phase, fail};
use crate::types::{Leaf, Ty};

/// Converts `operand` to `ty`, if WGSL does so by itself.
pub fn to_type(c: &mut Checker, operand: Operand, ty: Ty) -> Result<Operand> {
    if operand.ty == ty {
        return Ok(operand);
    }
    if let (Some(from), Some(to)) = (c.types.leaf(operand.ty), c.types.leaf(ty))
        && from.converts(to)
        && c.types.with_leaf(c.b.module, operand.ty, to) == ty
        && let Value::Const(constant) = operand.value
    {
        return Ok(Operand { value: materialize(c, constant, ty, operand.span)?.into(), ty, ..operand });
    }
    Err(c.mismatch(&format!("`{}`", c.types.spell(ty)), &operand))
}

/// Like [`to_type`], for the same shape made of `leaf`.
pub fn to_scalar(c: &mut Checker, operand: Operand, leaf: impl Into<Leaf>) -> Result<Operand> {
    let ty = c.types.with_leaf(c.b.module, operand.ty, leaf.into());
    to_type(c, operand, ty)
}

/// Gives an abstract value the type that it has where nothing asks for another: `i32` or `f32`.
pub fn to_concrete(c: &mut Checker, operand: Operand) -> Result<Operand> {
    match c.types.leaf(operand.ty) {
        Some(leaf) if leaf.is_abstract => to_scalar(c, operand, leaf.concrete()),
        _ => Ok(operand),
    }
}

/// Converts an abstract constant to `ty`, number by number. One that does not fit is an error.
fn materialize(c: &mut Checker, constant: Const, ty: Ty, span: Span) -> Result<Const> {
    let target = c.types.facts(ty).ir;
    if let (Some(number), Some(scalar)) = (c.b.module.as_number(constant), target.scalar()) {
        let converted = number.convert(scalar);
        let fits = if scalar.is_float() {
            converted.to_float().is_finite()
        } else {
            converted.to_integer() == number.to_integer()
        };
        if !fits {
            let text = if number.scalar().is_float() {
                format!("{:e}", number.to_float())
            } else {
                number.to_integer().to_string()
            };
            c.arithmetic_fault(span, format!("{text} does not fit in `{}`", c.types.spell(ty)))?;
        }
        return Ok(c.b.module.number(converted));
    }
    let mut parts = SmallVec::<[Const; 4]>::from_slice(c.b.module.constant_operands(constant));
    for (part, index) in parts.iter_mut().zip(0..) {
        *part = materialize(c, *part, c.types.part(ty, index).unwrap_or(ty), span)?;
    }
    Ok(if parts.is_empty() {
        c.b.module.zero(target)
    } else {
        c.b.module.composite(target, &parts)
    })
}

/// The lanes of a value that is known, whatever its phase.
pub fn known_lanes(c: &Checker, value: Value) -> Option<fold::Numbers> {
    fold::numbers(c.b.module, value.as_const()?)
}

/// The lanes of a constant expression.
pub fn constant_lanes(c: &Checker, operand: &Operand) -> Option<fold::Numbers> {
    if operand.phase == Phase::Const { known_lanes(c, operand.value) } else { None }
}

/// The value of a constant expression of an integer type.
pub fn constant_integer(c: &Checker, operand: &Operand) -> Result<i128> {
    if !operand.ty.is_index() {
        return Err(c.mismatch("an integer of 32 bits", operand));
    }
    no_later_than(operand, Phase::Const)?;
    Ok(c.b.module.as_number(operand.value).map_or(0, Number::to_integer))
}

/// Refuses a value that is not known by `phase`.
pub fn no_later_than(operand: &Operand, phase: Phase) -> Result<()> {
    match phase {
        _ if operand.phase <= phase => Ok(()),
        Phase::Const => fail(operand.span, "this must be a constant expression"),
        _ => fail(operand.span, "this must be made of constants and overrides only"),
    }
}

/// The type that a switch's selector and cases, or a workgroup's extents, must all have. Where they have no integer
/// type in common, converting one of them to the result reports it.
pub fn common_integer(operands: &[Operand]) -> Ty {
    let leaves = operands.iter().filter_map(|operand| operand.ty.leaf());
    match leaves.reduce(|first, second| first.common(second).unwrap_or(first)) {
        Some(leaf) if leaf.is_word() => leaf.concrete().shaped(ir::Type::I32),
        _ => Ty::Numeric(ir::Type::I32),
    }
}

/// The numeric result of an operation that works in `leaf`. A constant one must have been folded, and be finite.
pub fn result(c: &mut Checker, mut value: Value, leaf: Leaf, phase: Phase, span: Span) -> Result<Operand> {
    let ty = c.b.type_of(value);
    let is_finite = |lanes: fold::Numbers| lanes.iter().all(|lane| lane.to_float().is_finite());
    if phase == Phase::Const && !known_lanes(c, value).is_some_and(is_finite) {
        c.arithmetic_fault(span, "this constant expression has no finite value")?;
        value = c.b.zero(ty);
    }
    let ty = match ty.scalar() {
        Some(scalar) if scalar == leaf.scalar => leaf.shaped(ty),
        Some(_) => Ty::Numeric(ty),
        None => Ty::Void,
    };
    Ok(Operand::new(value, ty, phase, span))
}
