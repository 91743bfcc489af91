//! Value constructors, explicit conversions and `bitcast`.

use base::{Result, Span};
use ir::{Number, Op, Scalar, Type, Value, fold};

use super::predeclared::Generator;
use super::{Checker, Operand, convert, fail, latest, type_name};
use crate::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Array, Length, Ty, common, concrete, converts};

/// A constructor without template arguments, such as `vec3(1, 2, 3)`.
pub fn infer(c: &mut Checker, generator: Generator, operands: &mut [Operand], span: Span) -> Result<Operand> {
    let leaf = common_leaf(c, operands);
    let ty = match (generator, leaf, operands.first()) {
        (Generator::Shape(shape), Some(leaf), _) if shape.is_vector() => Ty::Numeric(shape.with_scalar(leaf)),
        (Generator::Shape(shape), Some(leaf), Some(_)) if let Some(leaf) = common(leaf, ABSTRACT_FLOAT) => {
            Ty::Numeric(shape.with_scalar(leaf))
        }
        (Generator::Array, _, Some(first)) => {
            let element = leaf.map_or(first.ty, |leaf| c.types.with_leaf(c.b.module, first.ty, leaf));
            type_name::array(c, Array { element, length: Length::Fixed(operands.len() as u32) }, span)?
        }
        _ => return fail(span, "the type to construct cannot be told from these arguments"),
    };
    typed(c, ty, operands, span)
}

/// The scalar that all of `operands` can be made of. With no operands it is the one that converts to the most others.
fn common_leaf(c: &Checker, operands: &[Operand]) -> Option<Scalar> {
    let Some((first, rest)) = operands.split_first() else { return Some(ABSTRACT_INT) };
    let mut leaf = c.types.leaf(first.ty)?;
    for operand in rest {
        leaf = common(leaf, c.types.leaf(operand.ty)?)?;
    }
    Some(leaf)
}

/// A constructor of `ty`: its zero value, or one made of `operands`.
pub fn typed(c: &mut Checker, ty: Ty, operands: &mut [Operand], span: Span) -> Result<Operand> {
    let facts = c.types.facts(ty);
    let phase = latest(operands);
    if !facts.is_constructible() {
        return fail(span, format!("`{}` has no constructor", c.types.spell(ty)));
    }
    if operands.is_empty() {
        return Ok(Operand::new(c.b.zero(facts.ir), ty, phase, span));
    }
    if let Some(scalar) = facts.ir.scalar() {
        return numeric(c, facts.ir, scalar, operands, span);
    }
    let count = c.b.module.part_count(facts.ir).unwrap_or(0);
    if operands.len() != count as usize {
        return fail(span, format!("`{}` is made of {count} values, not {}", c.types.spell(ty), operands.len()));
    }
    let mut parts = ir::Operands::new();
    for (&operand, index) in operands.iter().zip(0..) {
        let part_type = c.types.part(ty, index).unwrap_or(ty);
        parts.push(convert::to_type(c, operand, part_type)?.value);
    }
    Ok(Operand::new(c.b.construct(facts.ir, &parts), ty, phase, span))
}

/// Constructs a scalar, a vector or a matrix. Only a lone operand of the same shape may be of any scalar.
fn numeric(c: &mut Checker, ty: Type, scalar: Scalar, operands: &[Operand], span: Span) -> Result<Operand> {
    let shapes = || operands.iter().map(|operand| operand.ty.numeric());
    if let [operand] = *operands
        && shapes().all(|from| from.scalar().is_some() && from.with_scalar(scalar) == ty)
    {
        let value = cast(c, operand, scalar)?;
        return convert::result(c, value, operand.phase, span);
    }
    let columns = ty.columns() as usize;
    let rows = ty.lanes() as usize;
    let all_scalars = shapes().all(Type::is_scalar);
    let fits = if ty.is_matrix() {
        let is_column = |shape: Type| shape.is_vector() && shape.lanes() == ty.lanes();
        let by_scalars = all_scalars && operands.len() == columns * rows;
        by_scalars || (operands.len() == columns && shapes().all(is_column))
    } else {
        let lanes: u32 = shapes().map(Type::lanes).sum();
        !shapes().any(Type::is_matrix) && (lanes == ty.lanes() || lanes == 1)
    };
    if !fits || !shapes().all(|shape| shape.scalar().is_some_and(|from| converts(from, scalar))) {
        return Err(c.no_overload(&c.types.spell(Ty::Numeric(ty)), operands, span));
    }
    let mut parts = ir::Operands::new();
    for &operand in operands {
        parts.push(convert::to_scalar(c, operand, scalar)?.value);
    }
    if ty.is_matrix() && all_scalars {
        parts = parts
            .chunks(rows)
            .map(|column| c.b.construct(ty.with_lanes(ty.lanes()), column))
            .collect();
    }
    let value = if let [lane] = *parts {
        c.b.splat(lane, ty.lanes())
    } else {
        c.b.construct(ty, &parts)
    };
    Ok(Operand::new(value, Ty::Numeric(ty), latest(operands), span))
}

/// Converts by value. A float that is out of an integer's range becomes the nearest value that both types have.
fn cast(c: &mut Checker, operand: Operand, to: Scalar) -> Result<Value> {
    let ty = operand.ty.numeric();
    let from = ty.scalar().unwrap_or(to);
    if converts(from, to) {
        return Ok(convert::to_scalar(c, operand, to)?.value);
    }
    if !from.is_float() || !to.is_integer() {
        return Ok(c.b.convert(operand.value, to));
    }
    if from == ABSTRACT_FLOAT
        && let Some(lanes) = convert::known_lanes(c, operand.value)
    {
        let lanes: fold::Numbers = lanes.iter().map(|lane| lane.convert(to)).collect();
        return Ok(fold::from_numbers(c.b.module, ty.with_scalar(to), &lanes).into());
    }
    // The greatest `f32`s below 2^31 and 2^32, since the integers' own limits would round up.
    let bounds = match (from, to) {
        (Scalar::F16, Scalar::I32) => [-65504.0, 65504.0],
        (Scalar::F16, _) => [0.0, 65504.0],
        (_, Scalar::I32) => [-2147483648.0, 2147483520.0],
        _ => [0.0, 4294967040.0],
    };
    let [least, greatest] = bounds.map(|bound| c.b.constant(ty, Number::from_float(from, bound)));
    let clamped = c.b.op(Op::Clamp, &[operand.value, least, greatest]);
    Ok(c.b.convert(clamped, to))
}

/// `bitcast<to>(..)`. An abstract integer counts as an `i32`, unless only a `u32` can hold it.
pub fn bitcast(c: &mut Checker, to: Ty, operands: &[Operand], span: Span) -> Result<Operand> {
    let bits = |ty: Type| {
        let scalar = ty.scalar().filter(|&scalar| scalar != Scalar::Bool && !ty.is_matrix())?;
        Some(concrete(scalar).bits() * ty.lanes())
    };
    let target = to.numeric();
    let operand = match *operands {
        [operand] if bits(target).is_some() && bits(target) == bits(operand.ty.numeric()) => operand,
        _ => return Err(c.no_overload(&format!("bitcast<{}>", c.types.spell(to)), operands, span)),
    };
    let is_too_large = |lanes: fold::Numbers| lanes.iter().any(|lane| lane.to_integer() > i32::MAX.into());
    let is_unsigned = c.types.leaf(operand.ty) == Some(ABSTRACT_INT)
        && convert::constant_lanes(c, &operand).is_some_and(is_too_large);
    let operand = if is_unsigned {
        convert::to_scalar(c, operand, Scalar::U32)
    } else {
        convert::to_concrete(c, operand)
    }?;
    let value = c.b.bitcast(operand.value, target);
    convert::result(c, value, operand.phase, span)
}
