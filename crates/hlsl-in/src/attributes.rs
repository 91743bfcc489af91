//! Finds attributes by name, and reads what needs no evaluation.

use base::{Interner, Name, Result, Symbol};

use crate::error::error;
use crate::syntax::{Attribute, AttributeOrigin, Expr, ExprKind};

/// `name` may start with `vk::`. An item of `layout(…)` counts as one of those.
fn is_named(interner: &Interner, attribute: &Attribute, name: &str) -> bool {
    let written = &interner[attribute.name.symbol];
    match (attribute.origin, name.strip_prefix("vk::")) {
        // Direct3D's own attributes ignore case, and Vulkan's do not.
        (AttributeOrigin::Plain, None) => written.eq_ignore_ascii_case(name),
        (AttributeOrigin::Vulkan | AttributeOrigin::Layout, Some(name)) => written == name,
        _ => false,
    }
}

pub fn all_named<'t>(
    interner: &Interner,
    attributes: &'t [Attribute<'t>],
    name: &str,
) -> impl Iterator<Item = &'t Attribute<'t>> {
    attributes.iter().filter(move |attribute| is_named(interner, attribute, name))
}

/// The attribute called `name`. Of several, the last counts.
pub fn find<'t>(interner: &Interner, attributes: &'t [Attribute<'t>], name: &str) -> Option<&'t Attribute<'t>> {
    attributes.iter().rfind(|attribute| is_named(interner, attribute, name))
}

pub fn has(interner: &Interner, attributes: &[Attribute], name: &str) -> bool {
    find(interner, attributes, name).is_some()
}

pub fn argument<'t>(interner: &Interner, attribute: &'t Attribute<'t>, index: usize) -> Result<&'t Expr<'t>> {
    match attribute.arguments.get(index) {
        Some(argument) => Ok(argument),
        None => error(
            attribute.name.span,
            format!("`{}` needs more arguments", &interner[attribute.name.symbol]),
        ),
    }
}

pub fn text_argument(interner: &Interner, attribute: &Attribute, index: usize) -> Result<Name> {
    let argument = argument(interner, attribute, index)?;
    match &argument.kind {
        ExprKind::String(pieces) => Ok(string(interner, pieces)),
        _ => error(argument.span, format!("`{}` takes a string", &interner[attribute.name.symbol])),
    }
}

/// The text of string literals that stand side by side.
pub fn string(interner: &Interner, pieces: &[Symbol]) -> Name {
    pieces.iter().map(|&piece| preprocess::string_value(&interner[piece])).collect()
}

/// Whether the user asks to unroll, flatten or inline, or not to.
pub fn hint(interner: &Interner, attributes: &[Attribute]) -> ir::Flags {
    // This is asked of every statement, and nearly none has an attribute.
    if attributes.is_empty() {
        return ir::Flags::empty();
    }
    let has_any = |names: &[&str]| names.iter().any(|name| has(interner, attributes, name));
    if has_any(&["unroll", "flatten"]) {
        ir::Flags::EXPAND
    } else if has_any(&["loop", "fastopt", "branch", "noinline"]) {
        ir::Flags::DONT_EXPAND
    } else {
        ir::Flags::empty()
    }
}
