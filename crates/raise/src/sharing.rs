//! Declares a whole resource coherent or volatile if any member of it is, or any access to it. That says more than the
//! source did, and it is all that HLSL and MSL can say.
//!
//! ```text
//! buffer B { coherent uint ready; uint turns; }      =>      coherent buffer B { .. }
//! ```

use ir::{Access, Flags, Function, Global, Module, Op, Scope, Semantics, Space, Value};

/// Comes after [`passes::bind_parameters`], so that every access names its global.
pub fn qualify_resources(module: &mut Module) {
    let mut found: Vec<(Global, Access)> = Vec::new();
    let is_published = module.vulkan_memory_model && module.functions.values().any(|it| it.may_hold(publishes));
    let is_coherent = |data: &ir::InstData| match data.attributes.coherence {
        Some(scope) => scope != Scope::Invocation,
        None => is_published && data.attributes.flags.contains(Flags::NON_PRIVATE),
    };
    for function in module.functions.values() {
        let is_plain = |data: &ir::InstData| !is_coherent(data) && !data.attributes.flags.contains(Flags::VOLATILE);
        if function.insts.values().all(is_plain) {
            continue;
        }
        for inst in function.walk() {
            let data = &function[inst];
            if matches!(data.op, Op::Load | Op::Store | Op::Image(..))
                && let Some(global) = resource_behind(module, function, function.operands(inst)[0])
            {
                let mut sharing = Access::empty();
                sharing.set(Access::COHERENT, is_coherent(data));
                sharing.set(Access::VOLATILE, data.attributes.flags.contains(Flags::VOLATILE));
                found.push((global, sharing));
            }
        }
    }
    for (global, sharing) in found {
        module.globals[global].access |= sharing;
    }
}

/// Whether `op` does for all accesses that are not private what a coherent access does for itself.
fn publishes(op: Op) -> bool {
    let (Op::Barrier { semantics, .. } | Op::Atomic(_, _, semantics)) = op else { return false };
    semantics.intersects(Semantics::MAKE_AVAILABLE | Semantics::MAKE_VISIBLE)
}

/// The storage buffer that `value` points into, or the global of the storage image that it is.
fn resource_behind(module: &Module, function: &Function, value: Value) -> Option<Global> {
    if module
        .types
        .as_image(module.type_of(function, value))
        .is_some_and(|image| image.storage)
    {
        let (Op::Load, &[pointer]) = function.definition(value)? else { return None };
        return function.root(pointer).as_global();
    }
    let global = function.root(value).as_global()?;
    (module.pointer_of(global).space == Space::StorageBuffer).then_some(global)
}
