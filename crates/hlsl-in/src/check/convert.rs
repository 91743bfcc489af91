//! Makes the expressions that convert and cast.

use base::{Result, Span, Warning};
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
#[inline(always)]
pub fn convert(c: &mut Checker<'_, '_>, expr: Expr, to: Type) -> Result<Expr> {
    if c.type_of(expr) == to { Ok(expr) } else { convert_other(c, expr, to) }
}

#[inline(never)]
fn convert_other(c: &mut Checker<'_, '_>, expr: Expr, to: Type) -> Result<Expr> {
    let from = c.type_of(expr);
    let span = c.file.tree[expr].span;
    if conversion_cost(c.file, from, to).is_none() {
        return error(span, format!("`{}` cannot be converted to `{}`", c.spell(from), c.spell(to)));
    }
    if from.shape().count() > to.shape().count() && c.options.warn_of_truncation {
        c.warn(
            Warning::Conversion,
            span,
            format!("implicit truncation from `{}` to `{}`", c.spell(from), c.spell(to)),
        );
    }
    coerce_other(c.file, expr, to)
}

/// Converts explicitly.
pub fn cast(file: &mut Declarations<'_>, mut expr: Expr, to: Type, span: Span) -> Result<Expr> {
    if file.kind_of(to).is_none() {
        expr = buffer_contents(file, expr)?;
    }
    let from = file.type_of(expr);
    // A device pointer and an integer meet in the 64 bits of an address.
    let address = Type::of(Scalar::U64);
    if file.kind_of(from) == Some(Kind::BufferPointer) && to.base().is_some() {
        let bits = file.tree.operation(ir::Op::Bitcast, &[expr], address, span)?;
        return coerce(file, bits, to);
    }
    let is_integer = from.scalar().is_some_and(Scalar::is_integer) && from.shape() == Shape::Scalar;
    if file.kind_of(to) == Some(Kind::BufferPointer) && is_integer {
        let bits = coerce(file, expr, address)?;
        return file.tree.operation(ir::Op::Bitcast, &[bits], to, span);
    }
    if !can_cast(file, from, to) {
        return error(span, format!("`{}` cannot be cast to `{}`", file.spell(from), file.spell(to)));
    }
    // A shorter view of a vector can still be written to.
    if let Type::Numeric(old, Shape::Vector(lanes)) = from
        && let Type::Numeric(new, Shape::Vector(_) | Shape::Scalar) = to
        && old == new
        && to.shape().count() < lanes.into()
    {
        return file
            .tree
            .add(ExprKind::Swizzle(expr, ir::Lanes::range(0, to.shape().count())), to, span);
    }
    coerce(file, expr, to)
}

/// Beyond the implicit conversions, a cast fills any aggregate from one scalar, or from the first scalars of another.
fn can_cast(file: &Declarations<'_>, from: Type, to: Type) -> bool {
    let old = file.tree.types.summary(from);
    let new = file.tree.types.summary(to);
    match (from, to) {
        (_, Type::Void) => true,
        (Type::Numeric(_, old), Type::Numeric(_, new)) => {
            shape_cost(old, new).is_some() || file.rules.casts_to_any_smaller_shape && old.count() >= new.count()
        }
        _ if conversion_cost(file, from, to).is_some() => true,
        (Type::Void | Type::String, _) | (_, Type::String | Type::Object(_)) => false,
        _ if file.require_sized(to, Span::NONE).is_err() => false,
        (Type::Numeric(..), _) if old.leaves == 1 => true,
        _ if old.leaves < new.leaves => false,
        _ if old.holds_objects || new.holds_objects => objects_line_up(&file.tree, from, to),
        _ => true,
    }
}

/// Whether each object of a `to` would come from one of its own type, and each number from a number.
fn objects_line_up(tree: &Tree, from: Type, to: Type) -> bool {
    let count = tree.types.summary(to).leaves.min(base::limits::EXPANDED_PARTS.max);
    (0..count).all(|index| {
        let old = leaf_type(tree, from, index);
        let new = leaf_type(tree, to, index);
        old == new || old.base().is_some() && new.base().is_some()
    })
}

/// Makes a conversion that is known to be allowed.
#[inline(always)]
pub fn coerce(file: &mut Declarations<'_>, expr: Expr, to: Type) -> Result<Expr> {
    if file.type_of(expr) == to { Ok(expr) } else { coerce_other(file, expr, to) }
}

#[inline(never)]
fn coerce_other(file: &mut Declarations<'_>, expr: Expr, to: Type) -> Result<Expr> {
    let from = file.type_of(expr);
    let span = file.tree[expr].span;
    // Most conversions are of a literal, which is cheapest to fold here.
    if let ExprKind::Constant(constant) = file.tree[expr].kind
        && let Type::Numeric(base, shape) = to
        && !shape.is_grid()
        && let Some(number) = file.tree.module.as_number(constant)
    {
        let constant = file.tree.module.splat(ir::Type::vector(base.scalar, shape.count()), number);
        return Ok(file.tree.constant(constant, to, span));
    }
    if to == Type::Void {
        return file.tree.add(ExprKind::Convert(expr), to, span);
    }
    match file.kind_of(from) {
        // Only now is it known which view of the heap is meant.
        Some(Kind::HeapElement) if let ExprKind::Convert(index) = file.tree[expr].kind => {
            return heap_element(file, index, to, span);
        }
        Some(Kind::ConstantBuffer | Kind::TextureBuffer) if file.kind_of(to).is_none() => {
            let contents = buffer_contents(file, expr)?;
            return coerce(file, contents, to);
        }
        // A resource keeps its own type, and so its format.
        Some(Kind::Texture(_)) => return Ok(expr),
        _ => {}
    }
    // So does an array of them.
    if matches!((from, to), (Type::Array(_), Type::Array(_)))
        && file.kind_of(file.tree.types.innermost(to)).is_some()
        && conversion_cost(file, from, to).is_some()
    {
        return Ok(expr);
    }
    // No value of a literal's width may be left for run time, so each arm is converted by itself.
    if let ExprKind::Conditional(condition, accept, reject) = file.tree[expr].kind
        && from.flavor() == Flavor::Literal
    {
        let accept = coerce(file, accept, to)?;
        let reject = coerce(file, reject, to)?;
        return file.tree.add(ExprKind::Conditional(condition, accept, reject), to, span);
    }
    if let Some(path) = file.path_to_base(from, to) {
        let mut base = expr;
        for index in path.into_iter().rev() {
            base = field_of(file, base, index, span)?;
        }
        return Ok(base);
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
    // An integer takes the first of `int`, `uint` and `int64_t` that holds it.
    match value {
        -0x8000_0000..=0x7fff_ffff => ty.with_base(scalars::concrete(base)),
        0x8000_0000..=0xffff_ffff => ty.with_base(Scalar::U32),
        _ => ty.with_base(Scalar::I64),
    }
}

/// Gives a literal its [`concrete_type`]. Anything else stays as it is.
pub fn make_concrete(file: &mut Declarations<'_>, expr: Expr) -> Result<Expr> {
    coerce(file, expr, concrete_type(&file.tree, expr))
}

/// `expr`, unless it has a literal's type without being one, as `c ? 1 : 2` has.
pub fn settle_literal(file: &mut Declarations<'_>, expr: Expr) -> Result<Expr> {
    if matches!(file.tree[expr].kind, ExprKind::Constant(_)) {
        Ok(expr)
    } else {
        make_concrete(file, expr)
    }
}
