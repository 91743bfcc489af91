//! What [`Options::spirv_cross_interface`] changes before any slot is given.

use base::{Result, SideTable};
use ir::{BuiltIn, ExecutionMode, Global, Module, Scalar, Space, Stage, Type};
use passes::resources::Usage;
use raise::ResourceClass;

use super::{Options, Rasterization, Version, placement, stage_io, tessellation};

/// Drops the resources, inputs and outputs that are not `mentioned`. What only dead code mentions keeps its slot.
pub fn strip_unmentioned(module: &mut Module, mentioned: &SideTable<Global, bool>, options: &Options) {
    let stage = module.entry_points[0].stage;
    raise::strip(module, |module, global| {
        let data = &module.globals[global];
        !mentioned[global]
            && match (ResourceClass::of(module, global), module.pointer_of(global).space) {
                (Some(class), _) => {
                    let set = data.binding.unwrap_or_default().set;
                    !(options.whole_sets && placement::is_in_argument_buffer(class, set, options))
                }
                (None, Space::Input) => data.io.built_in != Some(BuiltIn::SampleId),
                // The next stage may declare a varying that nothing writes.
                (None, Space::Output) => {
                    data.initializer.is_none() && (data.io.built_in.is_some() || stage == Stage::Fragment)
                }
                _ => false,
            }
    });
}

/// A record has the members of a block as its own, so that stages agree on its layout however they group them.
pub fn split_blocks(module: &mut Module, options: &Options) -> Result<()> {
    raise::split_members(module, |module, global| {
        let block = module.types.as_struct(raise::type_for_one_vertex(module, global));
        block.is_some_and(|block| block.io_block) && tessellation::is_in_record(module, global, options)
    })?;
    Ok(())
}

/// Whether a control shader hands on anything for the whole patch, besides its levels.
pub fn has_patch_outputs(module: &Module) -> bool {
    let is_patch_data = |global| module.globals[global].io.built_in.is_none() && !raise::is_arrayed(module, global);
    module.entry_points[0].stage == Stage::TessellationControl
        && stage_io::sorted(module, Space::Output).into_iter().any(is_patch_data)
}

/// The buffer of patches stays a parameter when all of its members have been dropped.
pub fn keep_patch_buffer(module: &mut Module) {
    if !has_patch_outputs(module) {
        // As large as an empty struct.
        let member = module.add_global("unused", Type::of(Scalar::U8), Space::Output);
        module.globals[member].io.patch = true;
    }
}

/// Metal has a use for the size of a point only in a mesh of points.
pub fn drop_idle_point_size(module: &mut Module) {
    let entry = &module.entry_points[0];
    if entry.stage == Stage::Mesh
        && entry.mode(ExecutionMode::OutputPoints).is_none()
        && let Some(sizes) = raise::find_built_in(module, BuiltIn::PointSize, Space::Output)
    {
        raise::move_to(module, sizes, Space::Workgroup);
    }
}

/// Before MSL 2.1, only a vertex function that returns nothing may write to a buffer; before 2.2, to a texture.
pub fn rasterization(module: &Module, usage: &SideTable<Global, Usage>, options: &Options) -> Rasterization {
    let forbids_results = |global| {
        let since = match ResourceClass::of(module, global) {
            Some(ResourceClass::StorageBuffer) => Version(2, 1),
            Some(ResourceClass::StorageTexture) => Version(2, 2),
            _ => return false,
        };
        usage[global].contains(Usage::WRITTEN) && options.version < since
    };
    if options.spirv_cross_interface && module.globals.handles().any(forbids_results) {
        Rasterization::Off
    } else {
        options.rasterization
    }
}
