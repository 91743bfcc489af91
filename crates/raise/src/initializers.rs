//! Turns the initializers that a declaration cannot carry into stores at the start of the entry point.

use base::Result;
use ir::{BuiltIn, ConstKind, Module, Op, Scope, Semantics, Space, Stage, Type};

use super::{is_arrayed, load_built_in, prepend};

/// Only a uniform keeps its initializer, and a private variable a known one. Memory that invocations share is filled by
/// the first of them, before a barrier.
pub fn store_initializers(module: &mut Module) -> Result<()> {
    let stage = module.entry_points[0].stage;
    let (mut own, mut shared) = (Vec::new(), Vec::new());
    for global in module.globals.handles() {
        let Some(constant) = module.globals[global].initializer else { continue };
        let space = module.pointer_of(global).space;
        // A zero of any size is one constant in the IR. Spelt out it may be long, so a loop may have to store it.
        let can_be_spelt = module.is_known(constant) && module[constant].kind != ConstKind::Zero;
        if space == Space::UniformConstant || space == Space::Private && can_be_spelt {
            continue;
        }
        module.globals[global].initializer = None;
        module.globals[global].access.remove(ir::Access::READ_ONLY);
        let is_shared = match stage {
            Stage::TessellationControl => space == Space::Output && !is_arrayed(module, global),
            _ => stage.has_workgroups() && space != Space::Private,
        };
        if is_shared { &mut shared } else { &mut own }.push((global, constant));
    }
    if own.is_empty() && shared.is_empty() {
        return Ok(());
    }
    prepend(module, |b| {
        for (global, constant) in own {
            if stage == Stage::TessellationControl && is_arrayed(b.module, global) {
                let vertex = load_built_in(b, BuiltIn::InvocationId, Type::I32);
                let (place, value) = (b.element(global.into(), vertex), b.extract_at(constant.into(), vertex));
                b.store(place, value);
            } else {
                b.store(global.into(), constant.into());
            }
        }
        if !shared.is_empty() {
            let (index, semantics) = match stage {
                Stage::TessellationControl => (BuiltIn::InvocationId, Semantics::empty()),
                _ => (BuiltIn::LocalInvocationIndex, Semantics::ACQUIRE_RELEASE | Semantics::WORKGROUP),
            };
            let (index, zero) = (load_built_in(b, index, Type::U32), b.number(0u32));
            let is_first = b.op(Op::Equal, &[index, zero]);
            b.if_then(is_first, |b| {
                for &(global, value) in &shared {
                    b.store(global.into(), value.into());
                }
            });
            b.op(
                Op::Barrier { execution: Some(Scope::Workgroup), memory: Scope::Workgroup, semantics },
                &[],
            );
        }
        Ok(())
    })
}
