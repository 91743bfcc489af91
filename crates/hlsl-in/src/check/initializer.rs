//! Initialisers and constructors, which HLSL fills scalar by scalar whatever their braces say.

use base::{Result, Span};
use sema::{Arguments, Expr, ExprKind, Shape, Tree, Type};

use super::Checker;
use super::convert::{cast, coerce, convert, settle_literal};
use super::cost::conversion_cost;
use super::expression::check_expression;
use super::member::buffer_contents;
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

fn check_list(c: &mut Checker<'_, '_>, items: syntax::Exprs, values: &mut Arguments) -> Result<()> {
    for item in items {
        match &item.kind {
            syntax::ExprKind::List(inner) => check_list(c, inner, values)?,
            _ => values.push(check_expression(c, item)?),
        }
    }
    Ok(())
}

fn count_leaves(tree: &Tree, values: &[Expr]) -> usize {
    values.iter().fold(0, |sum, &value| sum.saturating_add(tree.types.summary(tree[value].ty).leaves))
}

fn fill(c: &mut Checker<'_, '_>, ty: Type, mut values: Arguments, span: Span) -> Result<Expr> {
    let wanted = c.file.tree.types.summary(ty);
    let (types, mut position) = (&c.file.tree.types, 0usize);
    let is_flat = types.fields(ty).iter().all(|field| types.summary(field.ty).leaves == 1);
    for value in &mut values {
        let field = c.file.tree.types.fields(ty).get(position).filter(|_| is_flat);
        let leaf =
            field.map_or_else(|| leaf_type(&c.file.tree, ty, position), |field| leaf_type(&c.file.tree, field.ty, 0));
        if leaf.base().is_some() {
            *value = buffer_contents(c.file, *value)?;
        }
        let from = c.type_of(*value);
        let given = c.file.tree.types.summary(from);
        *value = match from {
            _ if position >= wanted.leaves => *value,
            Type::Numeric(..) if leaf.base().is_some() && (ty.base().is_some() || given.leaves == 1) => {
                coerce(c.file, *value, from.with_base(leaf.base().unwrap_or(ir::Scalar::F32.into())))?
            }
            Type::Numeric(..) if leaf.base().is_some() || c.rules.allows_loose_initializers => {
                settle_literal(c.file, *value)?
            }
            Type::Struct(_) | Type::Array(_) if !given.holds_objects || leaf_type(&c.file.tree, from, 0) == leaf => {
                *value
            }
            _ => convert(c, *value, leaf)?,
        };
        position = position.saturating_add(given.leaves);
    }
    if position != wanted.leaves
        && !(c.rules.allows_loose_initializers && (position < wanted.leaves || ty.base().is_some()))
    {
        let verdict = if position < wanted.leaves { "few" } else { "many" };
        return error(
            span,
            format!("too {verdict} elements for `{}`: expected {}, found {position}", c.spell(ty), wanted.leaves),
        );
    }
    let is_part = |(&value, index)| c.type_of(value) == c.file.tree.types.part(ty, index);
    let are_parts =
        c.file.tree.types.part_count(ty) == Some(values.len() as u32) && values.iter().zip(0..).all(is_part);
    c.file.tree.add(
        if are_parts || ty.base().is_some() { ExprKind::Construct(values) } else { ExprKind::Flatten(values) },
        ty,
        span,
    )
}

/// A type called as a function.
pub fn construct(c: &mut Checker<'_, '_>, ty: Type, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
    let mut values = Arguments::new();
    check_list(c, arguments, &mut values)?;
    let is_composite = matches!(ty, Type::Numeric(_, Shape::Vector(_) | Shape::Matrix { .. }));
    match values[..] {
        [only] if !is_composite && conversion_cost(c.file, c.type_of(only), ty).is_some() => {
            cast(c.file, only, ty, span)
        }
        [only] if !is_composite && !c.rules.constructs_any_type => cast(c.file, only, ty, span),
        [only] if c.rules.constructs_any_type && (c.type_of(only).shape().count() == 1 || ty.base().is_some()) => {
            cast(c.file, only, ty, span)
        }
        [only] if c.type_of(only).shape() == ty.shape() && is_composite => cast(c.file, only, ty, span),
        [] if c.kind_of(ty) == Some(Kind::RayQuery) => c.file.tree.add(ExprKind::Construct(values), ty, span),
        _ if is_composite || c.rules.constructs_any_type => fill(c, ty, values, span),
        _ => error(span, format!("`{}` has no constructor with {} arguments", c.spell(ty), values.len())),
    }
}
