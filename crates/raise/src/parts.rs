//! Puts values together and takes them apart: in a loop for a long array, else part after part.

use base::{Result, limits};
use ir::{Builder, ConstKind, Module, Op, Operands, Pointer, Rewrite, Scalar, Type, TypeData, Value};

const LONGEST_UNROLLED: u32 = 4;

/// The length of `ty`, if it is an array that is best gone through by a loop.
fn loop_count(b: &mut Builder<'_>, ty: Type) -> Result<Option<Value>> {
    limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
    Ok(match b.module.types.get(ty) {
        TypeData::Array { length: Some(length), .. }
            if b.module.as_u32(length).is_none_or(|it| it > LONGEST_UNROLLED) =>
        {
            Some(b.convert(length.into(), Scalar::U32))
        }
        _ => None,
    })
}

fn repeat(b: &mut Builder<'_>, count: Value, fill: impl FnOnce(&mut Builder<'_>, Value) -> Result<()>) -> Result<()> {
    let mut done = Ok(());
    b.counted_loop(count, |b, index| done = fill(b, index));
    done
}

/// A value of type `ty`, with what `part` gives for each index. The index of a member is a constant.
pub fn build_parts(
    b: &mut Builder<'_>,
    ty: Type,
    mut part: impl FnMut(&mut Builder<'_>, Value) -> Result<Value>,
) -> Result<Value> {
    if let Some(count) = loop_count(b, ty)? {
        let whole = b.local("copy", ty).into();
        repeat(b, count, |b, index| {
            let (value, place) = (part(b, index)?, b.element(whole, index));
            b.store(place, value);
            Ok(())
        })?;
        return Ok(b.load(whole));
    }
    let mut parts = Operands::new();
    for index in 0..b.module.part_count(ty).unwrap_or(0) {
        let index = b.number(index);
        parts.push(part(b, index)?);
    }
    Ok(if parts.is_empty() { b.zero(ty) } else { b.construct(ty, &parts) })
}

/// Shows `visit` each index of `whole`, and that part of it.
pub fn each_part(
    b: &mut Builder<'_>,
    whole: Value,
    mut visit: impl FnMut(&mut Builder<'_>, Value, Value) -> Result<()>,
) -> Result<()> {
    let ty = b.type_of(whole);
    if let Some(count) = loop_count(b, ty)? {
        let uniform = whole
            .as_const()
            .filter(|&it| matches!(b.module[it].kind, ConstKind::Zero | ConstKind::Undefined));
        if let Some(part) = uniform.and_then(|constant| b.module.constant_part(constant, 0)) {
            return repeat(b, count, |b, index| visit(b, index, part.into()));
        }
        let copy = b.spill(whole);
        return repeat(b, count, |b, index| {
            let place = b.element(copy, index);
            let part = b.load(place);
            visit(b, index, part)
        });
    }
    for index in 0..b.module.part_count(ty).unwrap_or(0) {
        let (index, part) = (b.number(index), b.extract(whole, index));
        visit(b, index, part)?;
    }
    Ok(())
}

/// Runs `fill` for each index below `count`, on one invocation of the workgroup each.
pub fn share_out(b: &mut Builder<'_>, count: Value, fill: impl FnOnce(&mut Builder<'_>, Value)) {
    let one = b.number(1u32);
    let mut threads = one;
    for length in b.module.entry_points[0].workgroup_size.into_iter().flatten() {
        threads = b.op(Op::Mul, &[threads, length.into()]);
    }
    let full_rounds = b.op(Op::Div, &[count, threads]);
    let rounds = b.op(Op::Add, &[full_rounds, one]);
    b.counted_loop(rounds, |b, round| {
        let first = b.op(Op::Mul, &[round, threads]);
        let thread = crate::load_built_in(b, ir::BuiltIn::LocalInvocationIndex, Type::U32);
        let index = b.op(Op::Add, &[first, thread]);
        let is_inside = b.op(Op::Less, &[index, count]);
        b.if_then(is_inside, |b| fill(b, index));
    });
}

/// The pointer to the part that [`build_parts`] or [`each_part`] calls `index`.
pub fn part_pointer(b: &mut Builder<'_>, pointer: Value, index: Value) -> Value {
    match b.module.as_u32(index) {
        Some(index) => b.access(pointer, index),
        None => b.element(pointer, index),
    }
}

/// Loads and stores part by part what the target has no name for as a whole. `is_chosen` is shown each pointer.
pub fn split_whole_accesses(module: &mut Module, is_chosen: impl Fn(&Module, Value, Pointer) -> bool) -> Result<()> {
    let splitter = Splitter(&is_chosen);
    module.rewrite_only(
        |op| matches!(op, Op::Load | Op::Store),
        |b, inst| match (b.function[inst].op, b.function.operands(inst)) {
            (Op::Load, &[place]) if splitter.applies(b, place) => splitter.load(b, place).map(Rewrite::Replace),
            (Op::Store, &[place, value]) if splitter.applies(b, place) => {
                splitter.store(b, place, value)?;
                Ok(Rewrite::Remove)
            }
            _ => Ok(Rewrite::Keep),
        },
    )
}

/// Chooses the whole of each global that has an element for each vertex.
pub fn is_whole_arrayed(module: &Module, pointer: Value, _: Pointer) -> bool {
    pointer.as_global().is_some_and(|global| super::is_arrayed(module, global))
}

struct Splitter<'a>(&'a dyn Fn(&Module, Value, Pointer) -> bool);

impl Splitter<'_> {
    fn applies(&self, b: &Builder<'_>, place: Value) -> bool {
        b.module
            .types
            .as_pointer(b.type_of(place))
            .is_some_and(|pointer| self.0(b.module, place, pointer))
    }

    fn load(&self, b: &mut Builder<'_>, place: Value) -> Result<Value> {
        if !self.applies(b, place) {
            return Ok(b.load(place));
        }
        build_parts(b, b.pointee(place), |b, index| {
            let part = part_pointer(b, place, index);
            self.load(b, part)
        })
    }

    fn store(&self, b: &mut Builder<'_>, place: Value, value: Value) -> Result<()> {
        if !self.applies(b, place) {
            b.store(place, value);
            return Ok(());
        }
        each_part(b, value, |b, index, value| {
            let part = part_pointer(b, place, index);
            self.store(b, part, value)
        })
    }
}
