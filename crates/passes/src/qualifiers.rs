//! Copies `volatile` and `coherent` from where they are declared to each access, which is where other passes look.
//!
//! ```text
//! volatile buffer @flags;  %a = load member(@flags, 0)      =>      %a = load member(@flags, 0) [volatile]
//! ```

use base::{Result, SideTable};
use ir::{Access, Flags, Function, FunctionId, ImageOp, Inst, Member, Module, Op, Scope, Space, Type, Value};
use spirv::Decoration;

const SHARED: Access = Access::COHERENT.union(Access::VOLATILE);

/// Must come before any pass that may drop a load or a loop. Does nothing where nothing is so declared.
pub fn mark_shared_accesses(module: &mut Module) -> Result<()> {
    let mut members = module.types.structs.values().flat_map(|data| &data.members);
    let is_needed = module.globals.values().any(|data| data.access.intersects(SHARED))
        || members.any(|member| !member_sharing(member).is_empty());
    if !is_needed {
        return Ok(());
    }
    let held = held_sharing(module);
    // A parameter is as shared as any argument that it is given, so callers go first.
    let mut arguments = SideTable::<FunctionId, Vec<Access>>::default();
    for id in module.callees_first(module.roots())?.into_iter().rev() {
        let function = &module.functions[id];
        let parameters = std::mem::take(&mut arguments[id]);
        let sharing_of = |value| sharing_on_path(module, function, &parameters, value);
        let mut marks: Vec<(Inst, Access)> = Vec::new();
        for inst in function.walk() {
            let operands = function.operands(inst);
            match function[inst].op {
                Op::Call(callee) => {
                    arguments[callee].resize(operands.len(), Access::empty());
                    for (known, &argument) in arguments[callee].iter_mut().zip(operands) {
                        *known |= sharing_of(argument);
                    }
                }
                Op::Image(ImageOp::Read | ImageOp::Write, _) => marks.push((inst, sharing_of(operands[0]))),
                Op::Load | Op::Store => {
                    let pointer = module.types.as_pointer(module.type_of(function, operands[0]));
                    if let Some(pointer) = pointer.filter(|pointer| is_shareable(pointer.space)) {
                        marks.push((inst, sharing_of(operands[0]) | held[pointer.pointee]));
                    }
                }
                _ => {}
            }
        }
        for (inst, sharing) in marks {
            let attributes = &mut module.functions[id][inst].attributes;
            if sharing.contains(Access::VOLATILE) {
                attributes.flags |= Flags::VOLATILE;
            }
            if !sharing.is_empty() && !module.vulkan_memory_model {
                attributes.coherence = Some(Scope::Device);
            }
        }
    }
    Ok(())
}

fn is_shareable(space: Space) -> bool {
    matches!(space, Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Workgroup)
}

/// Whether `member` is declared coherent, and whether volatile.
fn member_sharing(member: &Member) -> Access {
    let has = |kind| member.decorations.iter().any(|decoration| decoration.kind == kind);
    let mut sharing = Access::empty();
    sharing.set(Access::COHERENT, has(Decoration::Coherent));
    sharing.set(Access::VOLATILE, has(Decoration::Volatile));
    sharing
}

/// For each array and struct, what any member inside it is declared as.
fn held_sharing(module: &Module) -> SideTable<Type, Access> {
    let mut held = SideTable::default();
    for ty in module.types.handles() {
        for flag in SHARED {
            let has_member = |part| {
                module
                    .types
                    .members(part)
                    .iter()
                    .any(|member| member_sharing(member).contains(flag))
            };
            if module.types.contains(ty, has_member) {
                held[ty] |= flag;
            }
        }
    }
    held
}

/// What the variable behind a pointer or an image is declared as, and the members on the way from there.
fn sharing_on_path(module: &Module, function: &Function, parameters: &[Access], mut value: Value) -> Access {
    let mut sharing = Access::empty();
    while let Some((op, operands)) = function.definition(value) {
        match op {
            Op::Member(index) => {
                let whole = module.types.pointee(module.type_of(function, operands[0]));
                sharing |= member_sharing(&module.types.members(whole)[index as usize]);
            }
            Op::Element | Op::NonUniform => {}
            Op::Load if module.types.is_handle(module.type_of(function, value)) => {}
            _ => break,
        }
        value = operands[0];
    }
    let declared = match value {
        Value::Global(global) => module.globals[global].access,
        Value::Parameter(index) => parameters.get(index as usize).copied().unwrap_or_default(),
        _ => Access::empty(),
    };
    sharing | declared & SHARED
}
