//! Reads the arguments of attributes.

use base::{Diagnostic, Result, Warning};

use super::{Checker, convert, expression, fail};
use crate::analysis::uniformity::Rule;
use crate::syntax::tree::{Attribute, AttributeKind, Expr, ExprKind, List};

/// Refuses the attributes that `place` does not take.
pub fn allow(c: &Checker, list: List<Attribute>, place: &str, allowed: impl Fn(AttributeKind) -> bool) -> Result<()> {
    match c.tree[list].iter().find(|attribute| !allowed(attribute.kind)) {
        Some(attribute) => fail(attribute.span, format!("this attribute does not apply to {place}")),
        None => Ok(()),
    }
}

/// The argument of the attribute of this kind, if there is one.
pub fn integer(c: &mut Checker, list: List<Attribute>, kind: AttributeKind) -> Result<Option<u32>> {
    let Some(attribute) = c.tree.attribute(list, kind) else { return Ok(None) };
    let argument = expression::value(c, c.tree[attribute.arguments][0])?;
    let argument = convert::to_concrete(c, argument)?;
    let number = convert::constant_integer(c, &argument)?;
    match u32::try_from(number) {
        Ok(number) => Ok(Some(number)),
        Err(_) => fail(argument.span, "this must not be negative"),
    }
}

/// The row of `table` that `expr` names.
pub fn word<T: Copy>(c: &Checker, expr: Expr, table: &[(&'static str, T)], what: &str) -> Result<(&'static str, T)> {
    let name = match c.tree[expr].kind {
        ExprKind::Name(symbol, arguments) if arguments.is_empty() => &c.tree.names[symbol],
        _ => "",
    };
    if let Some(&row) = table.iter().find(|(word, _)| *word == name) {
        return Ok(row);
    }
    let error = Diagnostic::error(c.tree[expr].span, format!("expected {what}"));
    Err(error.suggest(name, table.iter().map(|&(word, _)| word)))
}

/// Puts the diagnostic filters of `list` in force.
pub fn push_filters(c: &mut Checker, list: List<Attribute>) {
    for attribute in &c.tree[list] {
        let AttributeKind::Diagnostic(rule, severity) = attribute.kind else { continue };
        let name = &c.tree.names[rule];
        // A name with a dot is a rule of some other compiler, which gets no warning.
        if !name.contains('.') && ![Rule::Derivative.name(), Rule::Subgroup.name()].contains(&Some(name)) {
            c.diagnostics.push(Diagnostic::warning(
                Warning::IgnoredAttributes,
                attribute.span,
                format!("unknown diagnostic rule `{name}`"),
            ));
        }
        c.filters.push((rule, severity));
    }
}

/// Runs `check` under the attributes of a statement or a block.
pub fn filtered<'a, T>(
    c: &mut Checker<'a>,
    list: List<Attribute>,
    check: impl FnOnce(&mut Checker<'a>) -> Result<T>,
) -> Result<T> {
    allow(c, list, "a statement", |kind| matches!(kind, AttributeKind::Diagnostic(..)))?;
    let outer = c.filters.len();
    push_filters(c, list);
    let result = check(c);
    c.filters.truncate(outer);
    result
}
