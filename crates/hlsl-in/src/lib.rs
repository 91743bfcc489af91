//! The HLSL front end, in the dialects of DXC and of glslang.
//!
//! Tokens are parsed into an untyped syntax tree, which is checked into `sema`'s typed tree. An entry point is one more
//! function of that tree. The lowering is naive about resources, and [`passes::legalize`] makes it legal afterwards.

mod atomic_views;
mod attributes;
mod bindings;
mod check;
mod declared;
mod dialect;
mod entry;
mod error;
mod header;
mod intrinsics;
mod macros;
mod objects;
mod options;
mod parse;
mod portable;
mod program;
mod registers;
mod scalars;
mod syntax;
mod vocabulary;

use base::{Diagnostics, Span};
pub use dialect::Dialect;
pub use ir::Platform;
use ir::Stage;
pub use options::{BufferLayout, Options, ResourceClass, Slot};
pub use portable::with_direct3d_registers;
use preprocess::{Input, Language, Preprocessed};
pub use vocabulary::signatures;

use crate::check::Checker;
use crate::declared::Declarations;
use crate::header::{Header, Progress};
use crate::program::Program;

/// The entry point to compile. Either part may be left out where the source settles it.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub name: Option<&'a str>,
    pub stage: Option<Stage>,
    /// Whether to take all the functions that look like entry points, if nothing else settles the choice.
    pub takes_all: bool,
}

/// The text of the input after preprocessing, unless there is an error.
pub fn preprocess(mut input: Input<'_>, options: &Options, stage: Option<Stage>) -> Option<String> {
    input.expands_before_pasting = options.legacy_macro_expansion;
    input.text(Language::Hlsl, &|name| macros::predefined(name, options, stage))
}

/// Compiles the input, unless there is an error. A `tree` is filled with the typed tree in glslang's notation.
pub fn compile(
    mut input: Input<'_>,
    options: &Options,
    selection: Selection<'_>,
    tree: Option<&mut String>,
) -> Option<ir::Module> {
    let options = &*options.settled();
    if let Some(built_ins) = input.diagnostics.built_ins() {
        *built_ins = vocabulary::built_ins(options);
    }
    let predefined = |name: &str| macros::predefined(name, options, selection.stage);
    let wanted = if options.is_for_direct3d() {
        options.root_signature_macro.as_deref()
    } else {
        None
    };
    input.expands_before_pasting = options.legacy_macro_expansion;
    let Preprocessed { start, unit, mut interner, expansion } =
        input.tokens_after_headers::<Header>(Language::Hlsl, &predefined, options, wanted)?;
    let root_signature = input
        .diagnostics
        .report(macros::string_of(wanted.unwrap_or(""), &expansion, &interner))?;
    if interner.find("operator").is_some() {
        parse::intern_operators(&mut interner);
    }
    // The syntax is freed before lowering, which can then reuse its memory.
    let program = {
        let arena = header::arena_for(&unit);
        let mut progress = Progress::after(start.as_deref(), &interner, options);
        progress.add(unit, &arena, selection.stage, input.diagnostics);
        finish(progress.file, selection, input.diagnostics)?
    };
    if program.is_empty() && !input.diagnostics.is_indexing() {
        let message = "a library needs a function that has a `[shader]` attribute or is exported";
        return input.diagnostics.report(error::error(Span::NONE, message));
    }
    if let Some(tree) = tree {
        *tree = program.dump(input.sources);
    }
    let mut module = input.diagnostics.report(program.lower(options))?;
    for entry in &mut module.entry_points {
        entry.direct3d.root_signature = root_signature.clone().or(entry.direct3d.root_signature.take());
    }
    module.origin.has_portable_resources = portable::has_portable_resources(&interner);
    Some(module)
}

/// Checks what had to wait for the end of a file and wraps its entry points, unless there is an error.
fn finish(mut file: Declarations<'_>, selection: Selection<'_>, diagnostics: &mut Diagnostics) -> Option<Program> {
    let mut checker = Checker::new(&mut file, diagnostics);
    checker.finish(selection.name.unwrap_or("main"));
    if checker.diagnostics.has_errors() {
        return None;
    }
    let entries = entry::wrap_selected(&mut checker, selection);
    let entries = checker.report(entries)?;
    if diagnostics.has_errors() {
        return None;
    }
    // Direct3D's registers are DXC's, which numbers each entry point by itself.
    if !file.options.is_for_direct3d() {
        entry::hold_resources(&mut file);
    }
    Some(Program::new(file, entries))
}
