//! The passes that raise the IR to what a source language can say, where more than one target needs them.
//!
//! A target is a list of these and of its own, each under [`run`] or [`apply`], which verify the module in a debug
//! build. After the first native operation or change of storage, a module is only fit for that target.

mod address;
mod chains;
mod constant_indices;
mod constants;
mod dimensions;
pub mod direct3d;
mod discards;
mod entry;
mod expand;
mod fences;
mod flatten;
mod gather;
pub mod guarantees;
mod handles;
mod image_uses;
mod initializers;
mod inlining;
mod interface;
mod loops;
mod members;
mod nans;
mod options;
mod outside;
mod parts;
mod physical;
pub mod pins;
mod placement;
pub mod polish;
mod ports;
mod position;
mod relocate;
mod sampling;
pub mod settings;
mod sharing;
mod signed_atomics;
pub mod slots;
mod steps;
mod survey;
mod switches;
mod tables;
mod unassigned;
mod varyings;
mod words;
mod wrapping;
mod zeroing;

pub use address::{Address, Offset};
use base::{Diagnostic, Result, SideTable, Span};
pub use chains::flatten_chains;
pub use constant_indices::{make_indices_constant, picked_divergently};
pub use constants::compute_operations;
pub use discards::end_loops_after_discards;
pub use entry::{
    at_the_end, before_exits, before_outputs, drop_untested_depth, has_interlock, is_arrayed, is_patch, prepend,
    replace_built_ins,
};
pub use expand::{Operation, expand, subgroup_mask};
pub use fences::fence_atomics;
pub use flatten::{
    Leaf, flatten, follow_spaces, interpolates, merge_components, move_all_to, move_to, path_of, split_per_vertex,
};
pub use gather::{Record, gather};
pub use handles::{Handle, SplitSamplers, retype_images, split_combined, split_combined_if};
pub use image_uses::{ImageUse, image_uses};
pub use initializers::store_initializers;
pub use inlining::{bring_into_entry, bring_uses_into_entry, core_op};
pub use interface::Interface;
use ir::{Global, Module, Op, Signature, Space};
pub use loops::bound_loops;
pub use members::{split_members, type_for_one_vertex};
pub use options::{ClipDepth, Options, Remap, ResourceClass, Slot, StageOutput};
pub use outside::{drop_outputs, name_members_by_index};
pub use parts::{build_parts, each_part, is_whole_arrayed, part_pointer, share_out, split_whole_accesses};
pub use passes::built_ins::{built_in, find_built_in, load_built_in};
pub use physical::{Blocks, BufferRules, Outermost, SampleMask, realize_layouts, retype_built_ins};
pub use placement::Rules;
pub use polish::{store_to_swizzles, tidy};
pub use ports::{Outside, Port};
pub use position::adjust_position;
pub use relocate::{Field, Shape, Stored, relocate};
pub use sampling::{complete_texel, divide_projective, gather_each_offset, lanes, lift_1d, uses_image, with_residency};
pub use sharing::qualify_resources;
pub use signed_atomics::lower_signed_atomics;
pub use steps::{apply, run};
pub use survey::Survey;
pub use switches::switches_to_branches;
pub use tables::hoist_tables;
pub use unassigned::{Unassigned, find_unassigned};
pub use varyings::{VaryingPart, varying_parts, vertex_count};
pub use words::{Storage, WordArray, lower_to_words};
pub use wrapping::wrap_overflows;
pub use zeroing::zero_variables;

/// What every text target does first.
pub fn prepare(module: &mut Module, options: &Options, fallthrough: passes::Fallthrough) -> Result<()> {
    prepare_interface(module, options)?;
    run(module, lower_signed_atomics)?;
    apply(module, qualify_resources)?;
    // An exit from a chain has one more construct to cross once the chain is flat.
    apply(module, flatten_chains)?;
    run(module, |module| passes::limit_exits(module, fallthrough))?;
    polish::recover_source(module)?;
    prepare_variables(module, options)?;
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
    let is_view = |pointer: ir::Pointer| pointer.space == Space::Workgroup && pointer.layout.is_some();
    if let Some(second) = module
        .globals
        .handles()
        .filter(|&global| is_view(module.pointer_of(global)))
        .nth(1)
    {
        return Err(Diagnostic::unsupported(
            module.globals[second].span,
            "more than one block over the workgroup's memory",
        ));
    }
    entry::check_vertex_counts(module)?;
    constants::check_twins(module)?;
    if options.strip_unmentioned {
        outside::strip_unmentioned(module);
    }
    if options.strip_unlisted {
        outside::strip_unlisted(module);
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
    run(module, store_initializers)?;
    // The stores of initializers may use operations on constants too.
    run(module, compute_operations)
}

/// Refuses each raw instruction that has an operand which a pass is about to take away, since no pass rewrites those.
/// The message says `how` it is used.
pub fn refuse_raws(module: &Module, how: &str, is_lost: impl Fn(&ir::Function, ir::Value) -> bool) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    for function in module.functions.values() {
        for inst in function.walk() {
            if let Op::Raw(raw) = function[inst].op
                && function.operands(inst).iter().any(|&operand| is_lost(function, operand))
            {
                let what = format!("`{}` {how}", module.raws[raw].name());
                return Err(Diagnostic::unsupported(function.spans[inst], what));
            }
        }
    }
    Ok(())
}

/// For a `language` that keeps images apart from their samplers.
pub fn refuse_raw_sampling(module: &Module, language: &str) -> Result<()> {
    refuse_raws(module, &format!("in {language}"), |function, operand| {
        matches!(module.types.get(module.type_of(function, operand)), ir::TypeData::Combined(_))
            || matches!(function.definition(operand), Some((Op::ImageOf, _)))
    })
}

/// Only Vulkan's GLSL has descriptor heaps.
pub fn refuse_heaps(module: &Module, language: &str) -> Result<()> {
    let view = module.globals.values().find(|data| data.heap.is_some());
    view.map_or(Ok(()), |view| {
        Err(Diagnostic::unsupported(view.span, format_args!("a descriptor heap in {language}")))
    })
}

/// Drops the resources and inputs that no code mentions.
pub fn strip_unused(module: &mut Module) {
    strip(module, is_strippable);
}

pub fn is_strippable(module: &Module, global: Global) -> bool {
    ResourceClass::of(module, global).is_some() || module.pointer_of(global).space == Space::Input
}

/// Whether nothing outside the shader would notice if `global`, being unused, were gone.
pub fn is_invisible(module: &Module, global: Global) -> bool {
    match (module.pointer_of(global).space, module.globals[global].io.built_in) {
        (Space::Input, Some(kind)) => kind != ir::BuiltIn::SampleId,
        (space, _) => matches!(space, Space::Private | Space::Workgroup),
    }
}

/// Drops the globals that no code mentions, if `may_go` agrees.
pub fn strip(module: &mut Module, may_go: impl Fn(&Module, Global) -> bool) {
    let mut goes = SideTable::<Global, bool>::default();
    for global in module.globals.handles().filter(|&global| may_go(module, global)) {
        goes[global] = true;
    }
    if !goes.is_empty() {
        let used = module.globals_used(module.functions.handles());
        module.retain_globals(|global, _| used[global] || !goes[global]);
    }
}

/// Makes `global` point to `pointee`, in `space` and without a layout.
pub fn retype(module: &mut Module, global: Global, pointee: ir::Type, space: Space) {
    module.globals[global].ty = module.types.pointer(pointee, space, None);
}

/// Whether an operand of `op` may be a pointer.
fn may_take_pointer(op: Op) -> bool {
    let is_numeric = matches!(op, Op::Extract(_) | Op::Swizzle(_) | Op::Splat | Op::Convert | Op::MatrixMul);
    op == Op::NonUniform || !is_numeric && matches!(op.signature(), Signature::Own(_) | Signature::Variadic)
}

/// Whether the module has a type of device address.
pub fn has_addresses(module: &Module) -> bool {
    module
        .types
        .handles()
        .filter_map(|ty| module.types.as_pointer(ty))
        .any(|it| it.space == Space::PhysicalStorageBuffer)
}
