//! The Metal Shading Language.
//!
//! MSL has no mutable globals: each is a parameter or a variable of the entry point, and is handed to the functions
//! that need it. `signature` decides how.

mod arguments;
mod bindings;
mod built_ins;
mod declarations;
mod dialect;
mod entry_point;
mod fragments;
mod images;
mod interpolants;
mod memory;
mod mesh;
mod names;
mod native;
mod options;
mod pipeline;
mod precise;
mod records;
mod resources;
mod signature;
mod spell;
mod stage_io;
mod synchronization;
mod tessellation;
mod texel_atomics;
mod textures;
mod types;

use base::{Result, SourceMap};
use ir::Module;
pub use options::{Options, Platform, Version};
use raise::{Slot, Survey};
use signature::{Role, Signature};

use crate::Output;
use crate::common::{Inventory, LineDirectives, Pointee, Program};

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    let raised = pipeline::raise(&mut module, common, options)?;
    let module = &module;
    let signature = &raised.signature;
    let has_own_struct = |global| matches!(signature.roles[global], Role::Varyings | Role::Record { .. });
    let inventory = Inventory::new(module, has_own_struct, |ty| Pointee::Type(raised.blocks.pointee(ty)))?;

    let mut names = names::name_resources(module, signature);
    let struct_names = names::name_rest(module, &inventory, signature, &mut names);
    let program = Program { module, inventory: &inventory, names: &names };
    let mut msl = dialect::Msl {
        types: types::Types { program, options, raised: &raised, struct_names: &struct_names },
        arguments: &arguments::find(module, &inventory, signature),
        lines: LineDirectives::new(sources, common),
    };
    Ok(Output { text: msl.write_module()?, slots: signature.report(module, &names), warnings: Vec::new() })
}

/// The slots that [`write()`] would give.
pub fn slots(survey: &Survey, common: &raise::Options, options: &Options) -> Result<Vec<Slot>> {
    pipeline::check_support(&survey.declarations, options)?;
    let mut module = survey.declarations.clone();
    if texel_atomics::need_buffers(options) {
        texel_atomics::declare_buffers(&mut module, &survey.image_uses);
    }
    let bindings = bindings::declare(&mut module, &survey.resources.usage, common, options)?;
    let is_unused = bindings::unused(survey, &bindings);
    raise::strip(&mut module, |module, global| {
        is_unused[global] && pipeline::may_drop(module, global, common, options)
    });

    let mut signature = Signature::new(bindings.slots);
    records::add(&mut module, &mut signature, &bindings.added, options)?;
    resources::add(&mut module, &mut signature, &bindings.added, options)?;
    Ok(signature.report(&module, &names::name_resources(&module, &signature)))
}
