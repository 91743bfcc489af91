//! Takes values apart, puts them together, and converts them.

use base::{Result, limits};
use ir::{Builder, Op, Operands, Value};

use crate::{Field, Shape, Type, Types};

/// See [`ExprKind::Convert`](crate::ExprKind::Convert).
pub fn convert(b: &mut Builder<'_>, types: &Types, value: Value, from: Type, to: Type) -> Result<Value> {
    match (from, to) {
        _ if from == to => return Ok(value),
        (_, Type::Object(_))
            if let lowered = types.lower(b.module, to)
                && let Some((scalar, _)) = b.module.types.as_long_vector(lowered) =>
        {
            let value = b.convert(value, scalar);
            return Ok(b.construct(lowered, &[value]));
        }
        (_, Type::Void) | (Type::Object(_), Type::Object(_)) => return Ok(value),
        (Type::Numeric(_, old), Type::Numeric(base, new)) if !old.is_grid() && !new.is_grid() => {
            let value = if old.count() == 1 { value } else { b.resize(value, new.count()) };
            let value = b.convert(value, base.scalar);
            return Ok(b.splat(value, new.count()));
        }
        (Type::Numeric(_, Shape::Matrix { vectors, .. }), Type::Numeric(_, new @ Shape::Matrix { .. }))
            if u32::from(vectors) >= new.extent().0 && from.shape().extent().1 >= new.extent().1 =>
        {
            let vector = |index| {
                let vector = take_part(b, types, value, from, index);
                convert(b, types, vector, types.part(from, 0), types.part(to, 0))
            };
            let vectors = (0..new.extent().0).map(vector).collect::<Result<Operands>>()?;
            return Ok(assemble(b, types, to, &vectors));
        }
        _ => {}
    }
    let is_splat = from.base().is_some() && from.shape().count() == 1;
    let is_zero = b.module.as_number(value).is_some_and(|number| number.bits() == 0);
    if is_zero && !types.summary(to).holds_objects {
        let lowered = types.lower(b.module, to);
        return Ok(b.zero(lowered));
    }
    limits::EXPANDED_PARTS.check(types.summary(from).weight.max(types.summary(to).weight), b.span)?;
    let lowered = types.lower(b.module, to);
    let mut stored = Vec::new();
    // A single scalar stands for all that the target has.
    let rest = is_splat.then_some(value).into_iter().cycle();
    if types.summary(from).holds_transposed || types.summary(to).holds_transposed {
        append_leaves(b, types, value, from, &mut stored)?;
        return fill(b, types, to, &mut stored.into_iter().chain(rest));
    }
    take_apart(b, value, &mut stored);
    Ok(put_together(b, lowered, &mut stored.into_iter().chain(rest)))
}

/// A lane, vector, element or field of `value`, which is a `ty`.
pub fn take_part(b: &mut Builder<'_>, types: &Types, value: Value, ty: Type, index: u32) -> Value {
    match ty {
        Type::Numeric(_, Shape::Matrix { vectors: 1, .. }) => value,
        Type::Struct(_) => {
            let field = &types.fields(ty)[index as usize];
            let member = b.extract(value, field.member);
            if field.is_transposed {
                return transpose(b, member);
            }
            if field.bits.is_some() {
                extract_bits(b, types, member, field)
            } else {
                member
            }
        }
        _ => b.extract(value, index),
    }
}

/// A `ty` from its lanes, vectors, elements or fields.
pub fn assemble(b: &mut Builder<'_>, types: &Types, ty: Type, parts: &[Value]) -> Value {
    let lowered = types.lower(b.module, ty);
    let fields = types.fields(ty);
    if parts.is_empty() {
        return b.zero(lowered);
    }
    if fields.iter().all(|field| field.bits.is_none() && !field.is_transposed) {
        return b.construct(lowered, parts);
    }
    let mut members = Operands::new();
    for (field, &part) in fields.iter().zip(parts) {
        let member = match field.bits {
            None if field.is_transposed => transpose(b, part),
            None => part,
            Some(_) => {
                let started = if members.len() > field.member as usize { members.pop() } else { None };
                let unit = started.unwrap_or_else(|| b.zero(b.type_of(part)));
                insert_bits(b, unit, field, part)
            }
        };
        members.push(member);
    }
    b.construct(lowered, &members)
}

/// Shifts serve every width, which Vulkan's bit-field instructions do not.
pub fn extract_bits(b: &mut Builder<'_>, types: &Types, unit: Value, field: &Field) -> Value {
    let ty = types.lower(b.module, field.ty);
    let bits = u32::from(field.bits.unwrap_or(0));
    let spare = ty.scalar().map_or(32, ir::Scalar::bits) - bits;
    let up = b.constant(ty, spare - u32::from(field.first_bit));
    let down = b.constant(ty, spare);
    let unit = b.bitcast(unit, ty);
    let raised = b.op(Op::ShiftLeft, &[unit, up]);
    b.op(Op::ShiftRight, &[raised, down])
}

pub fn insert_bits(b: &mut Builder<'_>, unit: Value, field: &Field, value: Value) -> Value {
    let ty = b.type_of(unit);
    let mask = (((1u128 << field.bits.unwrap_or(0)) - 1) << field.first_bit) as u64;
    let [inside, outside, shift] =
        [mask, !mask, field.first_bit.into()].map(|bits| b.constant(ty, ir::Number::from_bits(ir::Scalar::U64, bits)));
    let value = b.bitcast(value, ty);
    let moved = b.op(Op::ShiftLeft, &[value, shift]);
    let new = b.op(Op::And, &[moved, inside]);
    let kept = b.op(Op::And, &[unit, outside]);
    b.op(Op::Or, &[kept, new])
}

/// Appends the scalars and objects of `value`.
pub fn append_leaves(
    b: &mut Builder<'_>,
    types: &Types,
    value: Value,
    ty: Type,
    leaves: &mut Vec<Value>,
) -> Result<()> {
    limits::EXPANDED_PARTS.check(leaves.len().saturating_add(types.summary(ty).weight), b.span)?;
    let Some(count) = types.part_count(ty) else {
        leaves.push(value);
        return Ok(());
    };
    for index in 0..count {
        let part = take_part(b, types, value, ty, index);
        append_leaves(b, types, part, types.part(ty, index), leaves)?;
    }
    Ok(())
}

/// A `ty` from scalars, which are converted, and objects. Zeros follow the last.
pub fn fill(b: &mut Builder<'_>, types: &Types, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Result<Value> {
    limits::EXPANDED_PARTS.check(types.summary(ty).weight, b.span)?;
    let Some(count) = types.part_count(ty) else {
        let lowered = types.lower(b.module, ty);
        return Ok(leaf(b, lowered, leaves.next()));
    };
    let parts = (0..count).map(|index| fill(b, types, types.part(ty, index), leaves));
    let parts = parts.collect::<Result<Operands>>()?;
    Ok(assemble(b, types, ty, &parts))
}

/// `ty`, which is an array of vectors or arrays of those, with the innermost length and the lanes swapped.
fn transposed_type(module: &mut ir::Module, ty: ir::Type) -> ir::Type {
    let ir::TypeData::Array { element, length } = module.types.get(ty) else { return ty };
    if element.is_vector() {
        let vectors = module.part_count(ty).unwrap_or(0);
        return module.array(element.with_lanes(vectors), element.lanes());
    }
    let element = transposed_type(module, element);
    module.array_of(element, length)
}

/// Turns what is [kept transposed](Field::is_transposed) into what is seen, or back.
pub fn transpose(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.type_of(value);
    let transposed = transposed_type(b.module, ty);
    let ir::TypeData::Array { element, length: Some(length) } = b.module.types.get(ty) else { return value };
    if element.is_vector() {
        let vector = b.module.types.part(transposed, 0).unwrap_or_default();
        return b.construct_with(transposed, |b, lane| {
            b.construct_with(vector, |b, index| {
                let old = b.extract(value, index);
                b.extract(old, lane)
            })
        });
    }
    // A short array is spelt out, so that a constant stays one.
    let holds_matrices = b.module.types.part(element, 0).is_some_and(ir::Type::is_vector);
    if holds_matrices && b.module.as_u32(length).is_some_and(|count| count <= 64) {
        return b.construct_with(transposed, |b, index| {
            let matrix = b.extract(value, index);
            transpose(b, matrix)
        });
    }
    let old = b.spill(value);
    let new = Value::from(b.local("", transposed));
    let count = b.convert(length.into(), ir::Scalar::U32);
    b.counted_loop(count, |b, index| {
        let from = b.element(old, index);
        let to = b.element(new, index);
        let part = b.load(from);
        let part = transpose(b, part);
        b.store(to, part);
    });
    b.load(new)
}

/// Appends the scalars and handles of `value` as they are stored, so bit-fields come as the members that hold them.
fn take_apart(b: &mut Builder<'_>, value: Value, stored: &mut Vec<Value>) {
    let Some(count) = b.module.part_count(b.type_of(value)) else { return stored.push(value) };
    for index in 0..count {
        let part = b.extract(value, index);
        take_apart(b, part, stored);
    }
}

fn put_together(b: &mut Builder<'_>, ty: ir::Type, stored: &mut dyn Iterator<Item = Value>) -> Value {
    match b.module.part_count(ty) {
        None => leaf(b, ty, stored.next()),
        Some(0) => b.zero(ty),
        Some(_) => {
            b.construct_with(ty, |b, index| put_together(b, b.module.types.part(ty, index).unwrap_or_default(), stored))
        }
    }
}

/// A scalar or a handle of type `ty`, from `given` if that can be one.
fn leaf(b: &mut Builder<'_>, ty: ir::Type, given: Option<Value>) -> Value {
    match (given, ty.scalar()) {
        (Some(given), Some(scalar)) => b.convert(given, scalar),
        (None, Some(_)) => b.zero(ty),
        (Some(given), None) if b.type_of(given).scalar().is_none() => given,
        _ => b.module.undefined(ty).into(),
    }
}
