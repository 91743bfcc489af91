//! A pointer as its root and the indices from there, and the scalars that it leads to.

use base::{Result, limits};
use ir::{Builder, Module, Number, Op, Operands, Scalar, Type, Value};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct Path {
    pub root: Value,
    /// That of a member is a constant.
    pub indices: SmallVec<[Value; 6]>,
    /// Whether the pointer itself is marked as differing between invocations.
    pub is_non_uniform: bool,
}

impl Path {
    pub fn of(b: &mut Builder<'_>, pointer: Value) -> Self {
        let mut path = Self { root: pointer, indices: SmallVec::new(), is_non_uniform: false };
        loop {
            match b.function.definition(path.root) {
                Some((Op::Member(index), &[outer])) => {
                    path.indices.push(b.number(index));
                    path.root = outer;
                }
                Some((Op::Element, &[outer, index])) => {
                    path.indices.push(index);
                    path.root = outer;
                }
                Some((Op::NonUniform, &[outer])) => {
                    path.is_non_uniform = true;
                    path.root = outer;
                }
                _ => break,
            }
        }
        path.indices.reverse();
        path
    }

    /// The `ty` that lies here, from what `load` gives for the path and the type of each of its scalars.
    pub fn load(
        &mut self,
        b: &mut Builder<'_>,
        ty: Type,
        load: &mut impl FnMut(&mut Builder<'_>, &Self, Type) -> Result<Value>,
    ) -> Result<Value> {
        let Some(count) = b.module.part_count(ty) else { return load(b, self, ty) };
        let mut parts = Operands::new();
        for index in 0..count {
            check_size(b)?;
            self.indices.push(b.number(index));
            parts.push(self.load(b, part_type(b.module, ty, index), load)?);
            self.indices.pop();
        }
        Ok(assemble(b, ty, &parts))
    }

    /// Shows `store` each scalar of `value`, with the path to it.
    pub fn store(
        &mut self,
        b: &mut Builder<'_>,
        value: Value,
        store: &mut impl FnMut(&mut Builder<'_>, &Self, Value) -> Result<()>,
    ) -> Result<()> {
        let Some(count) = b.module.part_count(b.type_of(value)) else { return store(b, self, value) };
        for index in 0..count {
            check_size(b)?;
            self.indices.push(b.number(index));
            let part = b.extract(value, index);
            self.store(b, part, store)?;
            self.indices.pop();
        }
        Ok(())
    }
}

/// Also counts a step that emits nothing, so that no walk through a huge constant goes on for long.
pub fn check_size(b: &mut Builder<'_>) -> Result<()> {
    b.module.inlined += 1;
    limits::INLINED_INSTRUCTIONS.check(b.module.inlined / super::EXPANSION, b.span)
}

pub fn part_type(module: &Module, ty: Type, index: u32) -> Type {
    module.types.part(ty, index).unwrap_or_default()
}

/// A construction that stays one. The builder's own would turn some back into swizzles.
pub fn assemble(b: &mut Builder<'_>, ty: Type, parts: &[Value]) -> Value {
    match parts {
        [] => b.zero(ty),
        &[only] if ty.is_scalar() => only,
        _ => b.push(Op::Construct, ty, parts).into(),
    }
}

/// The lanes of a scalar or a vector.
pub fn lanes_of(b: &mut Builder<'_>, value: Value) -> Operands {
    (0..b.type_of(value).lanes()).map(|lane| b.extract(value, lane)).collect()
}

/// `value op number`, for a number of the value's type.
pub fn by(b: &mut Builder<'_>, op: Op, value: Value, number: impl Into<Number>) -> Value {
    let number = b.constant(b.type_of(value), number);
    b.op(op, &[value, number])
}

/// Where an element lies once arrays of arrays are laid end to end, from each index and the length that it goes into.
pub fn flat_index(b: &mut Builder<'_>, steps: &[(Value, u32)]) -> Value {
    let mut known = 0u32;
    let mut stride = 1u32;
    let mut sum = None;
    for &(index, length) in steps.iter().rev() {
        if let Some(index) = b.module.as_number(index) {
            known = known.wrapping_add((index.bits() as u32).wrapping_mul(stride));
        } else {
            let index = b.convert(index, Scalar::U32);
            let term = if stride == 1 { index } else { by(b, Op::Mul, index, stride) };
            sum = Some(sum.map_or(term, |sum| b.op(Op::Add, &[term, sum])));
        }
        stride = stride.saturating_mul(length);
    }
    match sum {
        Some(sum) if known == 0 => sum,
        Some(sum) => by(b, Op::Add, sum, known),
        None => b.number(known),
    }
}

/// What `choice` gives for `index`, which is below `count`. If the index is not known, it selects among all.
pub fn pick(
    b: &mut Builder<'_>,
    index: Value,
    count: u32,
    mut choice: impl FnMut(&mut Builder<'_>, u32) -> Value,
) -> Value {
    if let Some(known) = b.module.as_number(index) {
        return choice(b, known.bits().min(u64::from(count) - 1) as u32);
    }
    let mut picked = choice(b, 0);
    for candidate in 1..count {
        let value = choice(b, candidate);
        let is_meant = by(b, Op::Equal, index, candidate);
        picked = b.select(is_meant, value, picked);
    }
    picked
}
