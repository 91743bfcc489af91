//! The Metal Shading Language.
//!
//! MSL has no mutable globals: each is a parameter or a variable of the entry point, and is handed to the functions
//! that need it. `signature` decides how.

mod added;
mod arguments;
mod bindings;
mod built_ins;
mod conventions;
mod declarations;
mod descriptions;
mod dialect;
mod emulate;
mod entry_point;
mod fragments;
mod images;
mod interpolants;
mod matrices;
mod memory;
mod mesh;
mod names;
mod native;
mod nested;
mod options;
mod patch_attributes;
mod pipeline;
mod placement;
mod plain_arrays;
mod precise;
mod rays;
mod records;
mod resources;
mod settings;
mod signature;
mod spell;
mod stage_io;
mod synchronization;
mod tessellation;
mod texel_atomics;
mod textures;
mod types;
mod variables;
mod version;

use base::{Result, SourceMap};
use ir::Module;
pub use options::{Lane, Options, Platform, Rasterization, Subgroups, Varying, Views};
use raise::{Slot, Survey};
use signature::{Role, Signature};
pub use version::Version;

use crate::Output;
use crate::common::{Inventory, LineDirectives, Pointee, Program};

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    let raised = pipeline::raise(&mut module, common, options)?;
    let module = &module;
    let signature = &raised.signature;
    let has_own_struct = |global| {
        matches!(
            signature.roles[global],
            Role::Varyings | Role::Record { .. } | Role::SharedRecord | Role::ControlPoints { .. }
        )
    };
    let inventory = Inventory::new(module, has_own_struct, |ty| Pointee::Type(raised.blocks.pointee(ty)))?;

    let mut names = names::name_resources(module, signature);
    let struct_names = names::name_rest(module, &inventory, signature, &mut names);
    if options.plain_arrays {
        plain_arrays::name(module, &inventory, &mut names);
    }
    let program = Program { module, inventory: &inventory, names: &names };
    let mut msl = dialect::Msl {
        types: types::Types { program, options, raised: &raised, struct_names: &struct_names },
        arguments: &arguments::find(module, &inventory, signature),
        lines: LineDirectives::new(sources, common),
    };
    Ok(Output {
        text: msl.write_module()?,
        slots: signature.report(module, &names),
        warnings: raised.warnings.clone(),
        outside: program.outside(common),
    })
}

/// The slots that [`write()`] would give.
pub fn slots(survey: &Survey, common: &raise::Options, options: &Options) -> Result<Vec<Slot>> {
    pipeline::check_support(&survey.declarations, options)?;
    let mut module = survey.declarations.clone();
    if options.spirv_cross_interface {
        conventions::strip_unmentioned(&mut module, &survey.mentioned, options);
    }
    pipeline::shape_declarations(&mut module, common, options)?;
    let mut atomics = Vec::new();
    if texel_atomics::need_buffers(options) {
        atomics = texel_atomics::declare_buffers(&mut module, &survey.image_uses);
    }
    let mut bindings = bindings::declare(&mut module, &survey.resources.usage, &atomics, common, options)?;
    let is_unused = bindings::unused(survey, &bindings);
    raise::strip(&mut module, |module, global| {
        is_unused[global] && pipeline::may_drop(module, global, common, options)
    });

    let mut signature = Signature::new(std::mem::take(&mut bindings.slots));
    records::report_capture(&mut module, &mut signature, &bindings.added);
    records::add(&mut module, &mut signature, &bindings.added, options)?;
    resources::add(&mut module, &mut signature, &bindings, options)?;
    Ok(signature.report(&module, &names::name_resources(&module, &signature)))
}

/// The names that [`write()`] cannot keep.
pub fn renamed(module: &Module) -> crate::common::Renamed {
    let names = names::new_names();
    crate::common::renamed(module, &names, names.spelling(names::entry_name(module)))
}
