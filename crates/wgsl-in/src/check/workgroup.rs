//! Zeroes workgroup variables at the start of a compute shader.

use ir::{Atomic, Builder, BuiltIn, EntryPoint, Global, Op, Scope, Semantics, Type, TypeData, Value};

use super::entry::load_built_in;
use crate::builtin::barrier;
use crate::types::{Ty, Types};

/// All invocations share the elements of arrays, the first one does the rest, and then they wait for each other.
pub fn clear(b: &mut Builder, types: &Types, entry: &mut EntryPoint, variables: &[(Global, Ty)]) {
    let Some([x, y, z]) = entry.workgroup_size else { return };
    if variables.is_empty() {
        return;
    }
    let index = load_built_in(b, entry, BuiltIn::LocalInvocationIndex, "local_index", Type::U32);
    let area = b.op(Op::Mul, &[x.into(), y.into()]);
    let invocations = b.op(Op::Mul, &[area, z.into()]);
    let is_array = |&(_, ty): &(Global, Ty)| matches!(ty, Ty::Array(_));
    let (arrays, others): (Vec<_>, Vec<_>) = variables.iter().copied().partition(is_array);
    if !others.is_empty() {
        let zero = b.number(0u32);
        let is_first = b.op(Op::Equal, &[index, zero]);
        b.if_then(is_first, |b| {
            for &(global, ty) in &others {
                clear_value(b, types, global.into(), ty);
            }
        });
    }
    for (global, ty) in arrays {
        clear_elements(b, types, global.into(), ty, index, invocations);
    }
    barrier(b, Semantics::WORKGROUP);
}

/// Clears what `pointer` points to. An atomic needs a store of its own, and an array a loop, to keep the code short.
fn clear_value(b: &mut Builder, types: &Types, pointer: Value, ty: Ty) {
    let facts = types.facts(ty);
    match ty {
        Ty::Array(_) => {
            let first = b.number(0u32);
            let step = b.number(1u32);
            clear_elements(b, types, pointer, ty, first, step);
        }
        Ty::Struct(id) if facts.has_atomic => {
            for (&member, index) in types.structs[id].members.iter().zip(0..) {
                let part = b.access(pointer, index);
                clear_value(b, types, part, member);
            }
        }
        _ => {
            let op = if facts.has_atomic {
                Op::Atomic(Atomic::Store, Scope::Workgroup, Semantics::empty())
            } else {
                Op::Store
            };
            let zero = b.zero(facts.ir);
            b.push(op, Type::VOID, &[pointer, zero]);
        }
    }
}

/// Emits `for (var i = first; i < length; i += step)`, which clears element `i`.
fn clear_elements(b: &mut Builder, types: &Types, array: Value, ty: Ty, first: Value, step: Value) {
    let TypeData::Array { length: Some(length), .. } = b.module.types.get(types.facts(ty).ir) else { return };
    let length = b.bitcast(length.into(), Type::U32);
    let counter = b.local("i", Type::U32).into();
    b.store(counter, first);
    let target = b.reserve();
    let body = b.block(|b| {
        let index = b.load(counter);
        let is_done = b.op(Op::GreaterEqual, &[index, length]);
        b.if_then(is_done, |b| b.exit(Op::Break(target)));
        let index = b.load(counter);
        let element = b.element(array, index);
        clear_value(b, types, element, types.part(ty, 0).unwrap_or(Ty::Void));
    });
    let continuing = b.block(|b| {
        let index = b.load(counter);
        let next = b.op(Op::Add, &[index, step]);
        b.store(counter, next);
    });
    b.finish(target, Op::Loop { body, continuing }, &[]);
}
