//! Declares the constant buffers through which the application tells a shader what Direct3D does not.

use base::SideTable;
use ir::{BuiltIn, Global, GlobalData, Layout, LayoutData, Member, Module, Scalar, Space, StructData, Type};
use passes::resources::Usage;

use super::Options;

/// Gives the buffer for the size of the dispatch, and that for the bases of the draw.
pub fn declare(
    module: &mut Module,
    usage: &mut SideTable<Global, Usage>,
    options: &Options,
) -> (Option<Global>, Option<Global>) {
    let is_read = |kind| crate::find_built_in(module, kind, Space::Input).is_some_and(|it| !usage[it].is_empty());
    let needs_counts = is_read(BuiltIn::NumWorkgroups);
    let based = [BuiltIn::VertexIndex, BuiltIn::InstanceIndex, BuiltIn::BaseVertex, BuiltIn::BaseInstance];
    let needs_bases = options.draw_bases && based.into_iter().any(is_read);

    let (mut group_counts, mut draw_bases) = (None, None);
    if needs_counts {
        let (block, member) = if options.spirv_cross_names {
            ("SPIRV_Cross_NumWorkgroups", "SPIRV_Cross_NumWorkgroups_1_count")
        } else {
            ("NumWorkgroups", "workgroup_count")
        };
        group_counts = Some(add_buffer(module, block, &[member], Type::vector(Scalar::U32, 3)));
    }
    if needs_bases {
        let (block, members) = if options.spirv_cross_names {
            ("SPIRV_Cross_VertexInfo", ["SPIRV_Cross_BaseVertex", "SPIRV_Cross_BaseInstance"])
        } else {
            ("DrawBases", ["base_vertex", "base_instance"])
        };
        let buffer = add_buffer(module, block, &members, Type::I32);
        module.globals[buffer].binding = options.draw_bases_binding;
        draw_bases = Some(buffer);
    }
    for buffer in [group_counts, draw_bases].into_iter().flatten() {
        usage[buffer] = Usage::READ;
    }
    (group_counts, draw_bases)
}

/// A buffer whose `members` have the type `ty`, and touch.
fn add_buffer(module: &mut Module, block: &str, members: &[&str], ty: Type) -> Global {
    let offsets = (0..members.len() as u32)
        .map(|index| (4 * ty.lanes() * index, Layout::PLAIN))
        .collect();
    let layout = module.layouts.intern(LayoutData::Struct { members: offsets, block: true });
    let members = members.iter().map(|&name| Member::new(name, ty)).collect();
    let block = module
        .types
        .add_struct(StructData { name: block.into(), members, ..StructData::default() });
    let ty = module.types.pointer(block, Space::Uniform, Some(layout));
    module.globals.push(GlobalData { ty, ..GlobalData::default() })
}
