//! Gives constant buffers the declarations that Direct3D lays out as the IR says.

use base::Result;
use ir::{Global, Module, Placement, Pointer, Type};

use super::bindings::{buffer_rules, is_open_block};
use super::{Options, was_read_for_direct3d};

/// Pads and retypes the buffers of a module that was laid out by other rules.
pub fn realize(module: &mut Module, options: &Options) -> Result<()> {
    // What the source asked for is in the layouts by now. From here on, a placement is what the output says.
    for member in module.types.structs.values_mut().flat_map(|data| &mut data.members) {
        member.placement = Placement::default();
    }
    raise::realize_layouts(module, |module, pointer| buffer_rules(module, pointer, options))?;
    Ok(())
}

/// The types of a module that was read for Direct3D stay. This only gives the members of its blocks their offsets.
pub fn keep(module: &mut Module) {
    for global in module.globals.handles() {
        if is_open_block(module, global) {
            state_offsets(module, global);
        }
    }
}

/// Whether the declaration of `ty` is what lays out a part of some buffer as it was in the source.
pub fn is_kept_in_buffer(module: &Module, ty: Type) -> bool {
    let mut buffers = module
        .globals
        .handles()
        .filter(|&global| module.globals[global].resource.is_some());
    was_read_for_direct3d(module)
        && buffers.any(|buffer| module.types.contains(module.pointer_of(buffer).pointee, |part| part == ty))
}

fn state_offsets(module: &mut Module, global: Global) {
    let Pointer { pointee, layout: Some(layout), .. } = module.pointer_of(global) else { return };
    let members = module.types.members(pointee);
    // FXC and DXC differ on minimum precision, so there each must see what it saw in the source.
    let is_doubtful = members.iter().any(|member| member.relaxed || defies_offsets(module, member.ty));
    if is_doubtful && members.iter().all(|member| member.placement.offset.is_none()) {
        return;
    }
    let offsets: Vec<u32> = module.layouts.members(layout).iter().map(|&(offset, _)| offset).collect();
    let Some(block) = module.types.as_struct_mut(pointee) else { return };
    for (member, offset) in block.members.iter_mut().zip(offsets) {
        member.placement.offset = offset.is_multiple_of(4).then_some(offset);
    }
}

/// Whether a `ty` holds something that is smaller than the four bytes which `packoffset` counts in.
fn defies_offsets(module: &Module, ty: Type) -> bool {
    let is_empty = |part| module.types.as_struct(part).is_some_and(|data| data.members.is_empty());
    module
        .types
        .contains(ty, |part| is_empty(part) || part.scalar().is_some_and(|scalar| scalar.bytes() < 4))
}
