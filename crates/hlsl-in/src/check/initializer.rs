//! Initialisers and constructors, which HLSL fills scalar by scalar whatever their braces say.

use base::{Result, Span};
use sema::{Arguments, Expr, ExprKind, Shape, Tree, Type};

use super::Checker;
use super::convert::{cast, coerce, convert, settle_literal};
use super::cost::conversion_cost;
use super::expression::check_expression;
use super::member::buffer_contents;
use crate::declared::Declarations;
use crate::declared::types::leaf_type;
use crate::error::error;
use crate::objects::Kind;
use crate::syntax;

/// The value of a new `ty`. An array without a length takes the one that fits.
pub fn check_initializer(c: &mut Checker<'_, '_>, initializer: &syntax::Expr, mut ty: Type) -> Result<Expr> {
    let syntax::ExprKind::List(items) = &initializer.kind else {
        let value = check_expression(c, initializer)?;
        let is_sized_by_it = c.file.is_unsized(ty) && c.file.tree.types.as_array(c.type_of(value)).is_some();
        if is_sized_by_it && c.file.tree.types.part(ty, 0) == c.file.tree.types.part(c.type_of(value), 0) {
            return Ok(value);
        }
        return convert(c, value, ty);
    };
    let mut values = Arguments::new();
    check_list(c, items, &mut values)?;
    if c.file.is_unsized(ty) {
        let element = c.file.tree.types.part(ty, 0);
        let count = count_leaves(&c.file.tree, &values).div_ceil(c.file.tree.types.summary(element).leaves.max(1));
        ty = c.file.tree.array(element, count.clamp(1, i32::MAX as usize) as u32)?;
    }
    c.file.require_sized(ty, initializer.span)?;
    fill(c, ty, values, initializer.span)
}

/// Adds the items of a list to `values`, whatever braces they stand in.
fn check_list(c: &mut Checker<'_, '_>, items: syntax::Exprs, values: &mut Arguments) -> Result<()> {
    for item in items {
        match &item.kind {
            syntax::ExprKind::List(inner) => check_list(c, inner, values)?,
            _ => values.push(check_expression(c, item)?),
        }
    }
    Ok(())
}

/// How many scalars and objects `values` hold.
fn count_leaves(tree: &Tree, values: &[Expr]) -> usize {
    values
        .iter()
        .fold(0, |sum, &value| sum.saturating_add(tree.types.summary(tree[value].ty).leaves))
}

/// A `ty` from the scalars and objects of `values`, which are used up in order.
fn fill(c: &mut Checker<'_, '_>, ty: Type, mut values: Arguments, span: Span) -> Result<Expr> {
    let types = &c.file.tree.types;
    let wanted = types.summary(ty).leaves;
    // Then a field is found at once, where a search for each would make a long struct quadratic.
    let is_flat = types.fields(ty).iter().all(|field| types.summary(field.ty).leaves == 1);
    let mut position = 0usize;
    for value in &mut values {
        let tree = &c.file.tree;
        let leaf = match tree.types.fields(ty).get(position) {
            Some(field) if is_flat => leaf_type(tree, field.ty, 0),
            _ => leaf_type(tree, ty, position),
        };
        if leaf.base().is_some() {
            *value = buffer_contents(c.file, *value)?;
        }
        let given = c.file.tree.types.summary(c.type_of(*value)).leaves;
        if position < wanted {
            *value = fit_item(c, *value, leaf, ty)?;
        }
        position = position.saturating_add(given);
    }
    let is_forgiven = c.rules.allows_loose_initializers && (position < wanted || ty.base().is_some());
    if position != wanted && !is_forgiven {
        let verdict = if position < wanted { "few" } else { "many" };
        return error(
            span,
            format!("too {verdict} elements for `{}`: expected {wanted}, found {position}", c.spell(ty)),
        );
    }
    // Values that are just the parts need not be taken apart.
    let types = &c.file.tree.types;
    let is_part = |(&value, index)| c.type_of(value) == types.part(ty, index);
    let are_parts = types.part_count(ty) == Some(values.len() as u32) && values.iter().zip(0..).all(is_part);
    let values = c.file.tree.list(&values);
    let kind = if are_parts || ty.base().is_some() {
        ExprKind::Construct(values)
    } else {
        ExprKind::Flatten(values)
    };
    c.file.tree.add(kind, ty, span)
}

/// Converts one item of a list for a `whole`, in which it starts at a scalar or object of type `leaf`.
fn fit_item(c: &mut Checker<'_, '_>, value: Expr, leaf: Type, whole: Type) -> Result<Expr> {
    let from = c.type_of(value);
    let given = c.file.tree.types.summary(from);
    match (from, leaf.base()) {
        (Type::Numeric(..), Some(base)) if whole.base().is_some() || given.leaves == 1 => {
            coerce(c.file, value, from.with_base(base))
        }
        // Its lanes may go to fields of several types, so the lowering converts each.
        (Type::Numeric(..), base) if base.is_some() || c.rules.allows_loose_initializers => {
            settle_literal(c.file, value)
        }
        (Type::Struct(_) | Type::Array(_), _) if !given.holds_objects || leaf_type(&c.file.tree, from, 0) == leaf => {
            Ok(value)
        }
        _ => convert(c, value, leaf),
    }
}

/// A type called as a function.
pub fn construct(c: &mut Checker<'_, '_>, ty: Type, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
    let mut values = Arguments::new();
    check_list(c, arguments, &mut values)?;
    if let [only] = values[..]
        && is_cast(c.file, c.type_of(only), ty)
    {
        return cast(c.file, only, ty, span);
    }
    if values.is_empty() && c.kind_of(ty) == Some(Kind::RayQuery) {
        return c.file.tree.construct(&[], ty, span);
    }
    if is_vector_or_matrix(ty) || c.rules.constructs_any_type {
        return fill(c, ty, values, span);
    }
    error(span, format!("`{}` has no constructor with {} arguments", c.spell(ty), values.len()))
}

/// Whether the constructor of a `to` with one argument is a cast, and does not count scalars.
fn is_cast(file: &Declarations<'_>, from: Type, to: Type) -> bool {
    if file.rules.constructs_any_type {
        from.shape().count() == 1 || to.base().is_some() || conversion_cost(file, from, to).is_some()
    } else {
        !is_vector_or_matrix(to) || from.shape() == to.shape()
    }
}

fn is_vector_or_matrix(ty: Type) -> bool {
    matches!(ty, Type::Numeric(_, Shape::Vector(_) | Shape::Matrix { .. }))
}
