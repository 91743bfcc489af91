//! The passes that every text target starts with.

use base::{Diagnostic, Result, Span};
use ir::Module;

use crate::{
    Options, ResourceClass, adjust_position, apply, compute_operations, constants, dimensions, drop_outputs,
    flatten_chains, hoist_tables, lower_signed_atomics, nans, outside, polish, qualify_resources, refusals, run, stage,
    store_initializers, strip, stripping, zero_variables, zeroing,
};

/// What a target's variables hold before anything is stored to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    Undefined,
    Zeroed,
}

/// What every text target does first.
pub fn prepare(module: &mut Module, options: &Options, fallthrough: passes::Fallthrough, memory: Memory) -> Result<()> {
    prepare_interface(module, options)?;
    run(module, lower_signed_atomics)?;
    apply(module, qualify_resources)?;
    // An exit from a chain has one more construct to cross once the chain is flat.
    apply(module, flatten_chains)?;
    run(module, |module| passes::limit_exits(module, fallthrough))?;
    polish::recover_source(module)?;
    initialize_variables(module, options, memory)?;
    if options.flatten_arrays {
        run(module, dimensions::flatten_arrays)?;
        // It may have inlined.
        run(module, |module| passes::limit_exits(module, fallthrough))?;
    }
    run(module, |module| adjust_position(module, options))?;
    run(module, |module| drop_outputs(module, &options.dropped_outputs, None))
}

/// The start of [`prepare`]. Afterwards, every access names the global that it is to.
pub fn prepare_interface(module: &mut Module, options: &Options) -> Result<()> {
    if module.entry_points.len() != 1 {
        return Err(Diagnostic::error(Span::NONE, "a text target takes exactly one entry point"));
    }
    refusals::refuse_workgroup_views(module)?;
    stage::check_vertex_counts(module)?;
    constants::check_twins(module)?;
    if options.strip_unmentioned {
        stripping::strip_unmentioned(module);
    }
    if options.strip_unlisted {
        stripping::strip_unlisted(module);
    }
    if options.name_by_ids {
        outside::name_by_ids(module);
    }
    outside::rename_varyings(module, options);
    if options.ignore_nans {
        run(module, nans::ignore_nans)?;
    }
    run(module, passes::bind_parameters)?;
    if !module.raws.is_empty() {
        run(module, |module| passes::resolve_variable_pointers(module, passes::Comparisons::Resolved))?;
    }
    Ok(())
}

/// The part of [`prepare`] that drops what is dead, and gives variables their first values.
pub fn prepare_variables(module: &mut Module, options: &Options) -> Result<()> {
    initialize_variables(module, options, Memory::Undefined)
}

fn initialize_variables(module: &mut Module, options: &Options, memory: Memory) -> Result<()> {
    run(module, passes::remove_dead_code)?;
    if options.pack_in_declaration_order {
        strip(module, |module, global| ResourceClass::of(module, global).is_some());
    }
    run(module, passes::lower_extended)?;
    // A table holds its constant from the start, so zeroing must come first.
    if options.zero_variables {
        apply(module, zero_variables)?;
    }
    run(module, hoist_tables)?;
    // No earlier, since a pass takes a variable without an initializer to be undefined.
    if memory == Memory::Zeroed {
        apply(module, zeroing::drop_zero_initializers)?;
    }
    run(module, store_initializers)?;
    // The stores of initializers may use operations on constants too.
    run(module, compute_operations)
}
