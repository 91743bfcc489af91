//! Value constructors, explicit conversions and `bitcast`.

use base::{Result, Span};
use ir::{Number, Op, Scalar, Type, Value, fold};

use super::predeclared::Generator;
use super::{Checker, Operand, convert, fail, latest, type_name};
use crate::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Array, Leaf, Length, Ty};

/// A constructor without template arguments, such as `vec3(1, 2, 3)`.
pub fn infer(c: &mut Checker, generator: Generator, operands: &mut [Operand], span: Span) -> Result<Operand> {
    let leaf = common_leaf(c, operands);
    let ty = match (generator, leaf, operands.first()) {
        (Generator::Shape(shape), Some(leaf), _) if shape.is_vector() => leaf.shaped(shape),
        (Generator::Shape(shape), Some(leaf), Some(_)) if let Some(leaf) = leaf.common(ABSTRACT_FLOAT) => {
            leaf.shaped(shape)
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
fn common_leaf(c: &Checker, operands: &[Operand]) -> Option<Leaf> {
    let Some((first, rest)) = operands.split_first() else { return Some(ABSTRACT_INT) };
    let mut leaf = c.types.leaf(first.ty)?;
    for operand in rest {
        leaf = leaf.common(c.types.leaf(operand.ty)?)?;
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
    if let Some(leaf) = ty.leaf() {
        return numeric(c, facts.ir, leaf, operands, span);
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
fn numeric(c: &mut Checker, ty: Type, leaf: Leaf, operands: &[Operand], span: Span) -> Result<Operand> {
    let shapes = || operands.iter().map(|operand| operand.ty.numeric());
    if let [operand] = *operands
        && shapes().all(|from| from.scalar().is_some() && from.with_scalar(leaf.scalar) == ty)
    {
        let value = cast(c, operand, leaf)?;
        return convert::result(c, value, leaf, operand.phase, span);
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
    let converts = |operand: &Operand| operand.ty.leaf().is_some_and(|from| from.converts(leaf));
    if !fits || !operands.iter().all(converts) {
        return Err(c.no_overload(&c.types.spell(leaf.shaped(ty)), operands, span));
    }
    let mut parts = ir::Operands::new();
    for &operand in operands {
        parts.push(convert::to_scalar(c, operand, leaf)?.value);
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
    Ok(Operand::new(value, leaf.shaped(ty), latest(operands), span))
}

/// Converts by value. A float that is out of an integer's range becomes the nearest value that both types have.
fn cast(c: &mut Checker, operand: Operand, target: Leaf) -> Result<Value> {
    let ty = operand.ty.numeric();
    let source = operand.ty.leaf().unwrap_or(target);
    if source.converts(target) {
        return Ok(convert::to_scalar(c, operand, target)?.value);
    }
    let (from, to) = (source.scalar, target.scalar);
    if !from.is_float() || !to.is_integer() {
        return Ok(c.b.convert(operand.value, to));
    }
    if source == ABSTRACT_FLOAT
        && let Some(lanes) = convert::known_lanes(c, operand.value)
    {
        let lanes: fold::Numbers = lanes.iter().map(|lane| lane.convert(to)).collect();
        return Ok(fold::from_numbers(c.b.module, ty.with_scalar(to), &lanes).into());
    }
    let [least, greatest] = shared_range(from, to).map(|bound| c.b.constant(ty, Number::from_float(from, bound)));
    let clamped = c.b.op(Op::Clamp, &[operand.value, least, greatest]);
    Ok(c.b.convert(clamped, to))
}

/// The least and the greatest number that both types hold. The integer's own limit may round up as a float.
fn shared_range(float: Scalar, integer: Scalar) -> [f64; 2] {
    let (least, greatest) = Number::integer_range(integer);
    let digits = match float {
        Scalar::F16 => return [(least as f64).max(-65504.0), 65504.0],
        Scalar::F32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    [least as f64, (greatest - (greatest >> digits)) as f64]
}

/// `bitcast<to>(..)`. An abstract integer counts as an `i32`, unless only a `u32` can hold it.
pub fn bitcast(c: &mut Checker, to: Ty, operands: &[Operand], span: Span) -> Result<Operand> {
    let bits = |ty: Ty| {
        let leaf = ty
            .leaf()
            .filter(|leaf| leaf.scalar != Scalar::Bool && !ty.numeric().is_matrix())?;
        Some(leaf.concrete().scalar.bits() * ty.numeric().lanes())
    };
    let target = to.numeric();
    let operand = match *operands {
        [operand] if bits(to).is_some() && bits(to) == bits(operand.ty) => operand,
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
    convert::result(c, value, Scalar::U32.into(), operand.phase, span)
}
