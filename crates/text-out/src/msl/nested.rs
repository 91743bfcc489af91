//! Makes each array of arrays of resources one array, since Metal has no others.
//!
//! ```text
//! uniform sampler2D maps[2][3];   maps[i][j]      =>      uniform sampler2D maps[6];   maps[i * 3 + j]
//! ```

use base::{Diagnostic, Result, SideTable};
use ir::{Builder, Global, LayoutData, Module, Op, Rewrite, Scalar, Type, Value};
use raise::ResourceClass;
use raise::slots::slot_count;

use super::bindings::is_bindless;

pub fn flatten(module: &mut Module) -> Result<()> {
    let mut old_types = SideTable::<Global, Option<Type>>::default();
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let holds_rows = module.types.is_array(pointer.pointee)
            && module
                .types
                .part(pointer.pointee, 0)
                .is_some_and(|row| module.types.is_array(row));
        if !holds_rows || ResourceClass::of(module, global).is_none() {
            continue;
        }
        old_types[global] = Some(pointer.pointee);
        let length = (!is_bindless(module, global)).then(|| module.number(slot_count(module, global)));
        let flat = module.array_of(module.types.innermost(pointer.pointee), length);
        let one_buffer = pointer.layout.map(|layout| module.layouts.one_buffer(layout));
        let layout = one_buffer.map(|layout| module.layouts.intern(LayoutData::Buffers(layout)));
        module.globals[global].ty = module.types.pointer(flat, pointer.space, layout);
    }
    if old_types.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let Some(&first) = b.function.operands(inst).first() else { return Ok(Rewrite::Keep) };
        let Some((global, indices)) = path(b, first).filter(|&(global, _)| old_types[global].is_some()) else {
            return Ok(Rewrite::Keep);
        };
        let whole = old_types[global].unwrap_or_default();
        let is_last_step = !b.module.types.is_array(b.pointee(inst.into()));
        match (b.function[inst].op, b.function.operands(inst)) {
            // One that has been through here, and points to a single resource.
            _ if !indices.is_empty() && !b.module.types.is_array(b.pointee(first)) => Ok(Rewrite::Keep),
            (Op::Element, &[_, last]) if is_last_step => {
                let index = joined(b, whole, &[&indices[..], &[last]].concat());
                Ok(Rewrite::Replace(b.element(global.into(), index)))
            }
            (Op::Element | Op::NonUniform, _) => Ok(Rewrite::Keep),
            _ => Err(Diagnostic::unsupported(b.span, "using a whole row of an array of resources in MSL")),
        }
    })?;
    passes::remove_dead_code(module)
}

/// The global that `pointer` leads into by elements alone, and their indices.
fn path(b: &Builder<'_>, mut pointer: Value) -> Option<(Global, Vec<Value>)> {
    let mut indices = Vec::new();
    loop {
        pointer = match b.function.definition(pointer) {
            Some((Op::Element, &[array, index])) => {
                indices.insert(0, index);
                array
            }
            Some((Op::NonUniform, &[inner])) => inner,
            _ => return Some((pointer.as_global()?, indices)),
        };
    }
}

/// The one index that stands for the `indices` into a `ty`.
fn joined(b: &mut Builder<'_>, mut ty: Type, indices: &[Value]) -> Value {
    let mut sum = b.convert(indices[0], Scalar::U32);
    for &index in &indices[1..] {
        ty = b.module.types.part(ty, 0).unwrap_or_default();
        let length = b.number(b.module.part_count(ty).unwrap_or(1));
        let start = b.op(Op::Mul, &[sum, length]);
        let index = b.convert(index, Scalar::U32);
        sum = b.op(Op::Add, &[start, index]);
    }
    sum
}
