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

use base::{Diagnostics, File};

/// Checks a whole file, and gives a module with all its entry points, or reports an error.
///
/// Calls that pass textures or pointers are as the source wrote them, so the module needs `passes::legalize`.
///
/// An override whose default is made from others follows them, unless its name or id is among `set_overrides`.
pub fn read(file: &File, set_overrides: &[String], diagnostics: &mut Diagnostics) -> Option<ir::Module> {
    let tree = diagnostics.report(syntax::parse(file))?;
    let order = diagnostics.report(analysis::order::sort(&tree))?;
    check::check(&tree, &order, set_overrides, diagnostics)
}
