//! Zeroes workgroup variables at the start of a shader, and shares work between a group's invocations.

use ir::{Atomic, Builder, BuiltIn, EntryPoint, Global, Op, Scope, Semantics, Type, TypeData, Value};

use super::entry::load_built_in;
use crate::builtin::barrier;
use crate::types::{Ty, Types};

/// Which of the workgroup's invocations this one is, and how many there are.
#[derive(Clone, Copy)]
pub struct Share {
    index: Value,
    invocations: Value,
}

impl Share {
    pub fn load(b: &mut Builder, entry: &mut EntryPoint) -> Self {
        let index = load_built_in(b, entry, BuiltIn::LocalInvocationIndex, "local_index", Type::U32);
        let mut invocations = b.number(1u32);
        for extent in entry.workgroup_size.into_iter().flatten() {
            invocations = b.op(Op::Mul, &[invocations, extent.into()]);
        }
        Self { index, invocations }
    }

    /// For work that one invocation does alone.
    fn all(b: &mut Builder) -> Self {
        Self { index: b.number(0u32), invocations: b.number(1u32) }
    }

    pub fn if_first(self, b: &mut Builder, fill: impl FnOnce(&mut Builder)) {
        let zero = b.number(0u32);
        let is_first = b.op(Op::Equal, &[self.index, zero]);
        b.if_then(is_first, |b| fill(b));
    }

    /// Emits `for (var i = index; i < count; i += invocations)`, with what `fill` emits for `i` as its body.
    pub fn each(self, b: &mut Builder, count: Value, fill: &dyn Fn(&mut Builder, Value)) {
        let counter = b.local("i", Type::U32).into();
        b.store(counter, self.index);
        let target = b.reserve();
        let body = b.block(|b| {
            let index = b.load(counter);
            let is_done = b.op(Op::GreaterEqual, &[index, count]);
            b.if_then(is_done, |b| b.exit(Op::Break(target)));
            let index = b.load(counter);
            fill(b, index);
        });
        let continuing = b.block(|b| {
            let index = b.load(counter);
            let next = b.op(Op::Add, &[index, self.invocations]);
            b.store(counter, next);
        });
        b.finish(target, Op::Loop { body, continuing }, &[]);
    }
}

/// All invocations share the elements of arrays, the first one does the rest, and then they wait for each other.
pub fn clear(b: &mut Builder, types: &Types, entry: &mut EntryPoint, variables: &[(Global, Ty)]) {
    if variables.is_empty() {
        return;
    }
    let share = Share::load(b, entry);
    let is_array = |&(_, ty): &(Global, Ty)| matches!(ty, Ty::Array(_));
    let (arrays, others): (Vec<_>, Vec<_>) = variables.iter().copied().partition(is_array);
    if !others.is_empty() {
        share.if_first(b, |b| {
            for &(global, ty) in &others {
                clear_value(b, types, global.into(), ty);
            }
        });
    }
    for (global, ty) in arrays {
        clear_elements(b, types, global.into(), ty, share);
    }
    barrier(b, Semantics::WORKGROUP);
}

/// Clears what `pointer` points to. An atomic needs a store of its own, and an array a loop, to keep the code short.
fn clear_value(b: &mut Builder, types: &Types, pointer: Value, ty: Ty) {
    let facts = types.facts(ty);
    match ty {
        Ty::Array(_) => {
            let share = Share::all(b);
            clear_elements(b, types, pointer, ty, share);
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

fn clear_elements(b: &mut Builder, types: &Types, array: Value, ty: Ty, share: Share) {
    let TypeData::Array { length: Some(length), .. } = b.module.types.get(types.facts(ty).ir) else { return };
    let length = b.bitcast(length.into(), Type::U32);
    share.each(b, length, &|b, index| {
        let element = b.element(array, index);
        clear_value(b, types, element, types.part(ty, 0).unwrap_or(Ty::Void));
    });
}
