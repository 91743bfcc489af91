//! Vulkan's memory model has no `Coherent` or `Volatile` variables: each access says so itself.

use ir::{Flags, ImageOp, Module, Op, Scope, Semantics, Space, Value};
use spirv::Decoration;

/// Moves the marks from variables and members to their accesses. Buffers and images become coherent in `scope`.
pub fn mark_accesses(module: &mut Module, scope: Scope) {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        let mut accesses = Vec::new();
        for inst in function.walk() {
            let is_access = matches!(
                function[inst].op,
                Op::Load | Op::Store | Op::Atomic(..) | Op::Image(ImageOp::Read | ImageOp::Write, _)
            );
            if is_access {
                accesses.push((inst, coherence(module, function, inst, scope)));
            }
        }
        for (inst, (scope, is_volatile)) in accesses {
            let data = &mut module.functions[id][inst];
            if let Op::Atomic(_, _, semantics) = &mut data.op {
                // It has a scope of its own.
                if is_volatile {
                    *semantics |= Semantics::VOLATILE;
                }
            } else {
                data.attributes.coherence = scope;
                data.attributes.flags.set(Flags::VOLATILE, is_volatile);
            }
        }
    }
    let marks = [Decoration::Coherent, Decoration::Volatile];
    for global in module.globals.values_mut() {
        global.access -= ir::Access::COHERENT | ir::Access::VOLATILE;
    }
    let members = module.types.structs.values_mut().flat_map(|it| &mut it.members);
    for member in members {
        member.decorations.retain(|it| !marks.contains(&it.kind));
    }
}

/// The scope in which an access is coherent, and whether it is volatile.
fn coherence(module: &Module, function: &ir::Function, access: ir::Inst, scope: Scope) -> (Option<Scope>, bool) {
    let mut source = function.operands(access)[0];
    let mut is_coherent = false;
    let mut is_volatile = false;
    let is_image = matches!(function[access].op, Op::Image(..));
    match module.types.as_pointer(module.type_of(function, source)).map(|it| it.space) {
        Some(Space::Workgroup) => return (Some(Scope::Workgroup), false),
        Some(Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Image) | None => {}
        _ => return (None, false),
    }
    while let Value::Inst(inst) = source {
        match function[inst].op {
            Op::Member(index) => {
                let block = module.types.pointee(module.type_of(function, function.operands(inst)[0]));
                for decoration in &module.types.members(block)[index as usize].decorations {
                    is_coherent |= decoration.kind == Decoration::Coherent;
                    is_volatile |= decoration.kind == Decoration::Volatile;
                }
            }
            Op::Element | Op::NonUniform | Op::TexelPointer => {}
            Op::Load if is_image => {}
            _ => break,
        }
        source = function.operands(inst)[0];
    }
    let own = source
        .as_global()
        .map(|global| module.globals[global].access)
        .unwrap_or_default();
    is_volatile |= own.contains(ir::Access::VOLATILE);
    is_coherent |= is_volatile || own.contains(ir::Access::COHERENT);
    (is_coherent.then_some(scope), is_volatile)
}
