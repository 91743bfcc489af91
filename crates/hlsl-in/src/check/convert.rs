//! Makes the expressions that convert and cast.

use base::{Result, Span};
use ir::Scalar;
use sema::{Expr, ExprKind, Flavor, Shape, Tree, Type};

use super::Checker;
use super::cost::{conversion_cost, shape_cost};
use super::member::{buffer_contents, field_of};
use crate::declared::Declarations;
use crate::declared::resources::heap_element;
use crate::declared::types::leaf_type;
use crate::error::error;
use crate::objects::Kind;
use crate::scalars;

/// Converts implicitly.
pub fn convert(c: &mut Checker<'_, '_>, expr: Expr, to: Type) -> Result<Expr> {
    let (from, span) = (c.type_of(expr), c.file.tree[expr].span);
    if from == to {
        return Ok(expr);
    }
    if conversion_cost(c.file, from, to).is_none() {
        return error(span, format!("`{}` cannot be converted to `{}`", c.spell(from), c.spell(to)));
    }
    if from.shape().count() > to.shape().count() && c.options.warn_of_truncation {
        c.warn(span, format!("implicit truncation from `{}` to `{}`", c.spell(from), c.spell(to)));
    }
    coerce(c.file, expr, to)
}

/// Converts explicitly.
pub fn cast(file: &mut Declarations<'_>, expr: Expr, to: Type, span: Span) -> Result<Expr> {
    let expr = if file.kind_of(to).is_none() { buffer_contents(file, expr)? } else { expr };
    let (from, types) = (file.type_of(expr), &file.tree.types);
    let (old, new) = (types.summary(from), types.summary(to));
    let is_address = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer) && ty.shape() == Shape::Scalar;
    let is_allowed = match (from, to) {
        (_, Type::Void) => true,
        (Type::Numeric(_, old), Type::Numeric(_, new)) => {
            shape_cost(old, new).is_some() || file.rules.casts_to_any_smaller_shape && old.count() >= new.count()
        }
        _ if conversion_cost(file, from, to).is_some() => true,
        _ if file.kind_of(from) == Some(Kind::BufferPointer) && to.base().is_some() => {
            let address =
                file.tree.add(ExprKind::Operation(ir::Op::Bitcast, [expr][..].into()), Type::of(Scalar::U64), span)?;
            return coerce(file, address, to);
        }
        _ if file.kind_of(to) == Some(Kind::BufferPointer) && is_address(from) => {
            let address = coerce(file, expr, Type::of(Scalar::U64))?;
            return file.tree.add(ExprKind::Operation(ir::Op::Bitcast, [address][..].into()), to, span);
        }
        (Type::Void | Type::String, _) | (_, Type::String | Type::Object(_)) => false,
        _ if file.require_sized(to, span).is_err() => false,
        (Type::Numeric(..), _) if old.leaves == 1 => true,
        _ => {
            old.leaves >= new.leaves
                && (!old.holds_objects && !new.holds_objects || objects_line_up(&file.tree, from, to))
        }
    };
    if !is_allowed {
        return error(span, format!("`{}` cannot be cast to `{}`", file.spell(from), file.spell(to)));
    }
    // A shorter view of a vector can still be written to.
    if let (Type::Numeric(old, Shape::Vector(lanes)), Type::Numeric(new, Shape::Vector(_) | Shape::Scalar)) = (from, to)
        && old == new
        && to.shape().count() < lanes.into()
    {
        return file.tree.add(ExprKind::Swizzle(expr, ir::Lanes::range(0, to.shape().count())), to, span);
    }
    coerce(file, expr, to)
}

fn objects_line_up(tree: &Tree, from: Type, to: Type) -> bool {
    let count = tree.types.summary(to).leaves.min(base::limits::EXPANDED_PARTS.max);
    (0..count)
        .map(|index| (leaf_type(tree, from, index), leaf_type(tree, to, index)))
        .all(|(a, b)| a == b || a.base().and(b.base()).is_some())
}

/// Makes a conversion that is known to be allowed.
pub fn coerce(file: &mut Declarations<'_>, expr: Expr, to: Type) -> Result<Expr> {
    let (from, span) = (file.type_of(expr), file.tree[expr].span);
    match (&file.tree[expr].kind, file.kind_of(from)) {
        _ if from == to => return Ok(expr),
        (_, _) if to == Type::Void => {}
        (&ExprKind::Convert(index), Some(Kind::HeapElement)) => return heap_element(file, index, to, span),
        (_, Some(Kind::ConstantBuffer | Kind::TextureBuffer)) if file.kind_of(to).is_none() => {
            return buffer_contents(file, expr).and_then(|contents| coerce(file, contents, to));
        }
        // A resource keeps its own type, and so its format.
        (_, Some(Kind::Texture(_))) => return Ok(expr),
        _ if matches!((from, to), (Type::Array(_), Type::Array(_)))
            && file.kind_of(file.tree.types.innermost(to)).is_some()
            && conversion_cost(file, from, to).is_some() =>
        {
            return Ok(expr);
        }
        (&ExprKind::Conditional(condition, accept, reject), _) if from.flavor() == Flavor::Literal => {
            let kind = ExprKind::Conditional(condition, coerce(file, accept, to)?, coerce(file, reject, to)?);
            return file.tree.add(kind, to, span);
        }
        _ if let Some(path) = file.path_to_base(from, to) => {
            return path.into_iter().rev().try_fold(expr, |derived, index| field_of(file, derived, index, span));
        }
        _ => {}
    }
    if let (&ExprKind::Constant(constant), Type::Numeric(base, shape)) = (&file.tree[expr].kind, to)
        && let Some(number) = file.tree.module.as_number(constant).filter(|_| !shape.is_grid())
    {
        let constant = file.tree.module.splat(ir::Type::vector(base.scalar, shape.count()), number);
        return Ok(file.tree.constant(constant, to, span));
    }
    file.tree.add(ExprKind::Convert(expr), to, span)
}

/// The type that `expr` has where nothing asks for one.
pub fn concrete_type(tree: &Tree, expr: Expr) -> Type {
    let ty = tree[expr].ty;
    let Some(base) = ty.base().filter(|base| base.flavor == Flavor::Literal) else { return ty };
    let value = match tree[expr].kind {
        ExprKind::Constant(constant) if !base.scalar.is_float() => {
            tree.module.as_splat(constant).map_or(0, ir::Number::to_integer)
        }
        _ => 0,
    };
    match value {
        -0x8000_0000..=0x7fff_ffff => ty.with_base(scalars::concrete(base)),
        0x8000_0000..=0xffff_ffff => ty.with_base(Scalar::U32),
        _ => ty.with_base(Scalar::I64),
    }
}

pub fn make_concrete(file: &mut Declarations<'_>, expr: Expr) -> Result<Expr> {
    coerce(file, expr, concrete_type(&file.tree, expr))
}

/// `expr`, unless it has a literal's type without being one, as `c ? 1 : 2` has.
pub fn settle_literal(file: &mut Declarations<'_>, expr: Expr) -> Result<Expr> {
    if matches!(file.tree[expr].kind, ExprKind::Constant(_)) { Ok(expr) } else { make_concrete(file, expr) }
}
