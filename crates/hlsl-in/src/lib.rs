//! The HLSL front end, in the dialects of DXC and of glslang.
//!
//! Tokens are parsed into an untyped syntax tree, which is checked into `sema`'s typed tree. An entry point is one more
//! function of that tree. The lowering is naive about resources, and [`passes::legalize`] makes it legal afterwards.

mod atomic_views;
mod bindings;
mod check;
mod dialect;
mod entry;
mod intrinsics;
mod macros;
mod objects;
mod options;
mod parse;
mod program;
mod registers;
mod scalars;
mod syntax;

use base::{Diagnostics, Interner};
use bumpalo::Bump;
pub use dialect::Dialect;
pub use ir::Platform;
use ir::Stage;
pub use options::{BufferLayout, Options, ResourceClass, Slot};
use preprocess::{Input, Language};

use crate::check::Checker;
use crate::program::Program;
use crate::syntax::Declaration;

/// The entry point to compile. Either part may be left out where the source settles it.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub name: Option<&'a str>,
    pub stage: Option<Stage>,
}

/// The text of the input after preprocessing, unless there is an error.
pub fn preprocess(mut input: Input<'_>, options: &Options, stage: Option<Stage>) -> Option<String> {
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
    let mut interner = input.interner();
    let unit =
        input.tokens(Language::Hlsl, &|name| macros::predefined(name, options, selection.stage), &mut interner)?;
    parse::intern_operators(&mut interner);
    // Each form of the program is freed as soon as the next is made, whose successor can then reuse the memory.
    let program = {
        let (size, arena) = (unit.tokens.len(), Bump::with_capacity(48 * unit.tokens.len().min(1 << 20)));
        let declarations = parse::parse(unit, &arena, &interner, options, input.diagnostics)?;
        check(declarations, size, &interner, options, selection, input.diagnostics)?
    };
    if let Some(tree) = tree {
        *tree = program.dump(input.sources);
    }
    input.diagnostics.report(program.lower(options))
}

/// `size` is the number of tokens.
fn check(
    declarations: &[Declaration<'_>],
    size: usize,
    interner: &Interner,
    options: &Options,
    selection: Selection<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<Program> {
    let mut checker = Checker::new(interner, options, diagnostics);
    checker.tree.reserve_for(size);
    checker.check(declarations, selection.name.unwrap_or("main"));
    if checker.diagnostics.has_errors() {
        return None;
    }
    let entries = entry::select(&checker, selection.name, selection.stage).and_then(|selected| {
        selected.into_iter().map(|(function, stage)| entry::wrap(&mut checker, function, stage)).collect()
    });
    let entries = checker.report(entries).filter(|_| !checker.diagnostics.has_errors())?;
    Some(Program::new(checker, entries))
}
