//! Reads WGSL.
//!
//! `syntax` makes a tree in which local names are already resolved. `check` visits the declarations, each after those
//! that it names, and emits IR as it types them, so the builder's folding is the constant evaluator. `builtin` holds
//! the tables of built-in functions, and `analysis` the rules that concern more than one statement.

mod analysis;
mod builtin;
mod check;
mod syntax;
mod types;
mod vocabulary;

use base::{Diagnostics, File};
pub use vocabulary::signatures;

/// Checks a whole file, and gives a module with all its entry points, or reports an error.
///
/// Calls that pass textures or pointers are as the source wrote them, so the module needs `passes::legalize`.
///
/// An override whose default is made from others follows them, unless its name or id is among `set_overrides`.
pub fn read(file: &File, set_overrides: &[String], diagnostics: &mut Diagnostics) -> Option<ir::Module> {
    if let Some(built_ins) = diagnostics.built_ins() {
        *built_ins = vocabulary::built_ins();
    }
    let tree = syntax::parse(file, diagnostics);
    let order = analysis::order::sort(&tree, diagnostics);
    let module = check::check(&tree, &order, set_overrides, diagnostics);
    if diagnostics.has_errors() { None } else { Some(module) }
}
