//! HLSL, in the subset that FXC, DXC and glslang share, with newer features only where a shader needs them.
//!
//! A column of the IR's matrices is a row of HLSL's, so that indexing means the same; products swap their factors.
//!
//! A module that was read for Direct3D keeps its declarations, which then mean what they meant in the source. For any
//! other, the passes find declarations that give Vulkan's layouts and bindings.

mod attributes;
mod buffers;
mod built_ins;
mod declarations;
mod dialect;
mod entry_point;
mod fxc;
mod hull;
mod images;
mod layouts;
mod literals;
mod meshes;
mod model_4;
mod names;
mod native;
mod ordering;
mod pipeline;
mod pixels;
mod precision;
mod ray_queries;
mod rays;
mod resources;
mod signature;
mod spell;
mod stand_ins;
mod structured;
mod unrolling;
mod waves;

use base::{Result, SourceMap};
use ir::Module;
use raise::direct3d::spirv_cross_names;
pub use raise::direct3d::{Attribute, Options, RegisterKind, Version};
use raise::direct3d::{
    atomics, bindings, heaps, limits, mesh, registers, scans, semantics, tessellation, was_read_for_direct3d,
};
use raise::{Slot, Survey};

use crate::Output;
use crate::common::{Inventory, LineDirectives, Pointee, Program};

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    if let Some(subobject) = module.subobjects.first() {
        return Err(base::Diagnostic::unsupported(subobject.span, "writing a subobject as HLSL"));
    }
    let options = &*options.for_module(&module);
    let raised = pipeline::raise(&mut module, common, options)?;
    let module = &module;
    let signature = &raised.signature;
    let is_declared_apart = |global| signature.is_record(global) || bindings::has_no_type_name(module, global);
    let inventory = Inventory::new(module, is_declared_apart, Pointee::Block)?;
    let (mut names, own_names) = names::name_all(module, &inventory, signature);
    for global in module
        .globals
        .handles()
        .filter(|&global| bindings::is_flattened(module, global, options))
    {
        // The array of vectors takes the name of the block, which is what applications look up.
        names
            .members
            .insert(module.pointer_of(global).pointee, vec![own_names.resources[global].clone()]);
    }

    let mut hlsl = dialect::Hlsl {
        program: Program { module, inventory: &inventory, names: &names },
        options,
        signature,
        rays: &raised.rays,
        own_names: &own_names,
        lines: LineDirectives::new(sources, common),
        unassigned: Default::default(),
    };
    let text = hlsl.write_module()?;
    let slots = signature
        .interface
        .slots
        .report(module, |global| own_names.resources[global].clone());
    let mut outside = hlsl.program.outside(common);
    if let Some((main, _)) = &own_names.hull {
        outside.entry = main.clone();
    }
    Ok(Output { text, slots, warnings: raised.warnings, outside })
}

/// The slots that [`write()`] would give.
pub fn slots(survey: &Survey, common: &raise::Options, options: &Options) -> Result<Vec<Slot>> {
    let options = &*options.for_module(&survey.declarations);
    pipeline::check_support(&survey.declarations, options)?;
    let mut module = survey.declarations.clone();
    heaps::prepare(&mut module, options)?;
    rays::declare_shader_record(&mut module);
    let bindings = bindings::declare(&mut module, &survey.resources.usage, common, options)?;
    if common.strip_unused {
        module.retain_globals(|global, _| bindings.used[global]);
    }
    if options.spirv_cross_names {
        spirv_cross_names::rename_blocks(&mut module);
    }
    let (_, names) = names::name_resources(&module);
    Ok(bindings.registers.slots.report(&module, |global| names[global].clone()))
}

/// The names that [`write()`] cannot keep.
pub fn renamed(module: &Module) -> crate::common::Renamed {
    let names = names::new_names();
    crate::common::renamed(module, &names, names.spelling(&module.entry_points[0].name))
}
