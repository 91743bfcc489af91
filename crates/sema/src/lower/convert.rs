//! Takes values apart, puts them together, and converts them.

use base::{Result, limits};
use ir::{Builder, Op, Operands, Value};

use super::Lowerer;
use crate::{Expr, Field, Shape, Type};

impl Lowerer<'_> {
    /// See [`ExprKind::Convert`](crate::ExprKind::Convert).
    pub fn convert(&mut self, value: Value, from: Type, to: Type) -> Result<Value> {
        match (from, to) {
            _ if from == to => return Ok(value),
            (_, Type::Void) | (Type::Object(_), Type::Object(_)) => return Ok(value),
            (Type::Numeric(_, old), Type::Numeric(base, new)) if !old.is_grid() && !new.is_grid() => {
                let value = if old.count() == 1 { value } else { self.b.resize(value, new.count()) };
                let value = self.b.convert(value, base.scalar);
                return Ok(self.b.splat(value, new.count()));
            }
            (Type::Numeric(_, Shape::Matrix { vectors, .. }), Type::Numeric(_, new @ Shape::Matrix { .. }))
                if u32::from(vectors) >= new.extent().0 && from.shape().extent().1 >= new.extent().1 =>
            {
                let vector = |index| {
                    let vector = self.part(value, from, index);
                    self.convert(vector, self.types.part(from, 0), self.types.part(to, 0))
                };
                let vectors = (0..new.extent().0).map(vector).collect::<Result<Operands>>()?;
                return Ok(self.assemble(to, &vectors));
            }
            _ => {}
        }
        let is_splat = from.base().is_some() && from.shape().count() == 1;
        let is_zero = self.b.module.as_number(value).is_some_and(|number| number.bits() == 0);
        if is_zero && !self.types.summary(to).holds_objects {
            let lowered = self.lower_type(to);
            return Ok(self.b.zero(lowered));
        }
        limits::EXPANDED_PARTS
            .check(self.types.summary(from).weight.max(self.types.summary(to).weight), self.b.span)?;
        let lowered = self.lower_type(to);
        let mut stored = Vec::new();
        // A single scalar stands for all that the target has.
        let rest = is_splat.then_some(value).into_iter().cycle();
        if self.types.summary(from).holds_transposed || self.types.summary(to).holds_transposed {
            self.leaves(value, from, &mut stored)?;
            return self.fill(to, &mut stored.into_iter().chain(rest));
        }
        take_apart(&mut self.b, value, &mut stored);
        Ok(put_together(&mut self.b, lowered, &mut stored.into_iter().chain(rest)))
    }

    /// A lane, vector, element or field of `value`, which is a `ty`.
    pub fn part(&mut self, value: Value, ty: Type, index: u32) -> Value {
        match ty {
            Type::Numeric(_, Shape::Matrix { vectors: 1, .. }) => value,
            Type::Struct(_) => {
                let field = &self.types.fields(ty)[index as usize];
                let member = self.b.extract(value, field.member);
                if field.is_transposed {
                    return self.transpose(member);
                }
                if field.bits.is_some() { self.extract_bits(member, field) } else { member }
            }
            _ => self.b.extract(value, index),
        }
    }

    /// A `ty` from its lanes, vectors, elements or fields.
    pub fn assemble(&mut self, ty: Type, parts: &[Value]) -> Value {
        let lowered = self.lower_type(ty);
        let fields = self.types.fields(ty);
        if parts.is_empty() {
            return self.b.zero(lowered);
        }
        if fields.iter().all(|field| field.bits.is_none() && !field.is_transposed) {
            return self.b.construct(lowered, parts);
        }
        let mut members = Operands::new();
        for (field, &part) in fields.iter().zip(parts) {
            let member = match field.bits {
                None if field.is_transposed => self.transpose(part),
                None => part,
                Some(_) => {
                    let started = if members.len() > field.member as usize { members.pop() } else { None };
                    let unit = started.unwrap_or_else(|| self.b.zero(self.b.type_of(part)));
                    self.insert_bits(unit, field, part)
                }
            };
            members.push(member);
        }
        self.b.construct(lowered, &members)
    }

    /// Turns what is [kept transposed](Field::is_transposed) into what is seen, or back.
    pub fn transpose(&mut self, value: Value) -> Value {
        transpose(&mut self.b, value)
    }

    /// Shifts serve every width, which Vulkan's bit-field instructions do not.
    pub(super) fn extract_bits(&mut self, unit: Value, field: &Field) -> Value {
        let ty = self.lower_type(field.ty);
        let bits = u32::from(field.bits.unwrap_or(0));
        let spare = ty.scalar().map_or(32, ir::Scalar::bits) - bits;
        let up = self.b.constant(ty, spare - u32::from(field.first_bit));
        let down = self.b.constant(ty, spare);
        let unit = self.b.bitcast(unit, ty);
        let raised = self.b.op(Op::ShiftLeft, &[unit, up]);
        self.b.op(Op::ShiftRight, &[raised, down])
    }

    pub(super) fn insert_bits(&mut self, unit: Value, field: &Field, value: Value) -> Value {
        let ty = self.b.type_of(unit);
        let mask = (((1u128 << field.bits.unwrap_or(0)) - 1) << field.first_bit) as u64;
        let [inside, outside, shift] = [mask, !mask, field.first_bit.into()]
            .map(|bits| self.b.constant(ty, ir::Number::from_bits(ir::Scalar::U64, bits)));
        let value = self.b.bitcast(value, ty);
        let moved = self.b.op(Op::ShiftLeft, &[value, shift]);
        let new = self.b.op(Op::And, &[moved, inside]);
        let kept = self.b.op(Op::And, &[unit, outside]);
        self.b.op(Op::Or, &[kept, new])
    }

    /// Appends the scalars and objects of `value`.
    pub fn leaves(&mut self, value: Value, ty: Type, leaves: &mut Vec<Value>) -> Result<()> {
        limits::EXPANDED_PARTS.check(leaves.len().saturating_add(self.types.summary(ty).weight), self.b.span)?;
        let Some(count) = self.types.part_count(ty) else {
            leaves.push(value);
            return Ok(());
        };
        for index in 0..count {
            let part = self.part(value, ty, index);
            self.leaves(part, self.types.part(ty, index), leaves)?;
        }
        Ok(())
    }

    /// A `ty` from scalars, which are converted, and objects. Zeros follow the last.
    pub fn fill(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Result<Value> {
        limits::EXPANDED_PARTS.check(self.types.summary(ty).weight, self.b.span)?;
        let Some(count) = self.types.part_count(ty) else {
            let lowered = self.lower_type(ty);
            return Ok(leaf(&mut self.b, lowered, leaves.next()));
        };
        let parts = (0..count).map(|index| self.fill(self.types.part(ty, index), leaves));
        let parts = parts.collect::<Result<Operands>>()?;
        Ok(self.assemble(ty, &parts))
    }

    pub(super) fn flatten_into(&mut self, ty: Type, parts: &[Expr]) -> Result<Value> {
        let mut values = self.values(parts)?;
        let exprs = self.exprs;
        let shapes = || parts.iter().map(|&part| exprs[part].ty.base().map(|_| exprs[part].ty.shape()));
        if let Type::Numeric(base, shape) = ty {
            let lanes: Option<u32> = shapes().map(|it| it.filter(|it| !it.is_grid()).map(Shape::count)).sum();
            let are_vectors = shapes().all(|it| it.is_some_and(|it| it.count() == shape.extent().1));
            if lanes == Some(shape.count()) && (are_vectors || !shape.is_grid()) {
                for value in values.iter_mut() {
                    *value = self.b.convert(*value, base.scalar);
                }
                return Ok(self.assemble(ty, &values));
            }
        }
        let mut leaves = Vec::new();
        for (&part, value) in parts.iter().zip(values) {
            self.leaves(value, exprs[part].ty, &mut leaves)?;
        }
        self.fill(ty, &mut leaves.into_iter())
    }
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

fn transpose(b: &mut Builder<'_>, value: Value) -> Value {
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
        let (from, to) = (b.element(old, index), b.element(new, index));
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
