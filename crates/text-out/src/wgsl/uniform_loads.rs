//! Says that all invocations read one value from the workgroup's memory, so that a barrier may depend on that value.
//!
//! ```text
//! barrier
//! n = load count   =>   n = workgroupUniformLoad(&count)
//! barrier
//! ```

use base::{Result, SideTable};
use ir::{Atomic, Effect, Function, Inst, Module, Op, Rewrite, Scope, Semantics, Space, Value};

use crate::common::spelt;

pub fn recover(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let (function, mut is_part) = (&module.functions[id], SideTable::<Inst, bool>::default());
        if !function.may_hold(is_barrier) {
            continue;
        }
        for block in function.walk().flat_map(|inst| function.children(inst)).chain([function.body]) {
            let is_path = |&inst: &Inst| matches!(function[inst].op, Op::Member(_) | Op::Element);
            let steps: Vec<Inst> = function[block].iter().copied().filter(|inst| !is_path(inst)).collect();
            for &[before, load, after] in steps.array_windows() {
                if is_barrier(function[before].op)
                    && is_barrier(function[after].op)
                    && matches!(function[load].op, Op::Load | Op::Atomic(Atomic::Load, ..))
                    && is_one_place(module, function, function.operands(load)[0])
                {
                    [before, load, after].into_iter().for_each(|inst| is_part[inst] = true);
                }
            }
        }
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                Ok(match *b.function.operands(inst) {
                    _ if !is_part[inst] => Rewrite::Keep,
                    [place] => {
                        let ty = b.function[inst].ty;
                        Rewrite::Replace(spelt(b, "workgroupUniformLoad(&$0)", Effect::Write, ty, &[place]))
                    }
                    _ => Rewrite::Remove,
                })
            })
        })?;
    }
    Ok(())
}

/// Whether `op` is `workgroupBarrier` and no more.
fn is_barrier(op: Op) -> bool {
    matches!(op, Op::Barrier { execution: Some(Scope::Workgroup), semantics, .. }
        if semantics.contains(Semantics::WORKGROUP) && !semantics.intersects(Semantics::BUFFER | Semantics::IMAGE))
}

/// Whether `pointer` is the same place in the workgroup's memory for every invocation.
fn is_one_place(module: &Module, function: &Function, mut pointer: Value) -> bool {
    while let Some((Op::Member(_) | Op::Element, &[base] | &[base, Value::Const(_)])) = function.definition(pointer) {
        pointer = base;
    }
    pointer.as_global().is_some_and(|global| module.pointer_of(global).space == Space::Workgroup)
}
