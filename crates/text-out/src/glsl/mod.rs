//! GLSL for Vulkan and OpenGL, and ESSL.

mod attachments;
mod bindings;
mod built_ins;
mod declarations;
mod dialect;
mod draw_parameters;
mod features;
mod heaps;
mod images;
mod instructions;
mod interface;
mod legacy;
mod modes;
mod names;
mod native;
mod options;
mod pipeline;
mod precision;
mod rays;
mod resources;
mod restrictions;
mod settings;
mod specialized_arrays;
mod spell;
mod synchronization;
mod tessellation;
mod textures;
mod varyings;
mod version;
mod views;
mod webgl;

use base::{Result, SourceMap};
use features::Features;
use ir::Module;
use names::Naming;
pub use options::{BaseInstance, FollowSource, Joined, Options, PixelFormat, Substitute};
use raise::guarantees::Languages;
use raise::{Slot, Survey};
pub use version::Version;

use crate::Output;
use crate::common::{Inventory, LineDirectives, Pointee, Program};

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    let options = &*options.for_source(&module.origin)?;
    let mut features = Features::new(options);
    let raised = pipeline::raise(&mut module, common, options, &mut features)?;
    let module = &module;
    let is_block = |global| bindings::is_block(module, &raised.blocks, global) || raised.predeclared.contains(global);
    let inventory = Inventory::new(module, is_block, |ty| Pointee::Block(raised.blocks.pointee(ty)))?;

    let mut naming = Naming::of_resources(module, &raised.blocks, options);
    naming.name_rest(module, &inventory, &raised, options, &mut features)?;
    let mut lines = LineDirectives::new(sources, common);
    if !options.version.vulkan {
        lines = lines.without_files();
    }
    let program = Program { module, inventory: &inventory, names: &naming.names };
    let mut glsl = dialect::Glsl { program, options, features, raised: &raised, block_names: &naming.blocks, lines };
    let text = glsl.write_module()?;

    let outside = program.outside(common);
    let slots = bindings::report(module, &raised.interface.slots, &raised.joined, &naming);
    Ok(Output { text, slots, warnings: raised.warnings, outside })
}

/// The slots that [`write()`] would give.
pub fn slots(survey: &Survey, common: &raise::Options, options: &Options) -> Result<Vec<Slot>> {
    let options = &*options.for_source(&survey.declarations.origin)?;
    pipeline::check_support(&survey.declarations, options)?;
    let mut module = survey.declarations.clone();
    if let Some(binding) = options.heap_binding {
        heaps::bind(&mut module, binding)?;
    }
    attachments::drop_replaced(&mut module, options);
    let blocks = bindings::realize_layouts(&mut module, options)?;
    let mut views = views::Views::new(&survey.resources, options);
    for &image_use in &survey.image_uses {
        if module.globals.contains(image_use.image) {
            views.find(&mut module, image_use);
        }
    }
    raise::strip(&mut module, |module, global| views.is_replaced(module, global));
    let slots = bindings::assign_slots(&module, &views.joined, common, options)?;
    if common.strip_unused {
        // A view is only made for a use.
        let is_unused =
            |global| survey.declarations.globals.contains(global) && survey.resources.usage[global].is_empty();
        raise::strip(&mut module, |_, global| is_unused(global));
    }
    Ok(bindings::report(
        &module,
        &slots,
        &views.joined,
        &Naming::of_resources(&module, &blocks, options),
    ))
}

/// Which of the languages that give guarantees the `options` choose.
pub fn language(options: &Options) -> Languages {
    if options.version.vulkan { Languages::VULKAN_GLSL } else { Languages::OPENGL }
}

/// The names that [`write()`] cannot keep.
pub fn renamed(module: &Module, options: &Options) -> crate::common::Renamed {
    let names = names::new_names();
    let mut pairs = crate::common::renamed(module, &names, "main".into());
    for global in module.globals.handles() {
        if module.globals[global].name.is_empty() && bindings::is_plain_uniform(module, global, options) {
            let block = raise::slots::outside_name(module, global);
            pairs.push((block.clone(), slotless_name(module, global, options)));
        }
    }
    pairs
}

/// What the application calls a block of constants that has no slot.
pub fn slotless_name(module: &Module, global: ir::Global, options: &Options) -> base::Name {
    let block = module.types.as_struct(raise::element_of(module, global));
    let name = match block {
        Some(block) if !bindings::is_plain_uniform(module, global, options) => block.name.clone(),
        _ => names::variable_name(module, global),
    };
    names::new_names().spelling(&name)
}
