//! Expressions: the dispatch on their kinds, names, literals and constants.

use base::{Result, Span};
use ir::Scalar;
use sema::{Base, Expr, Flavor, Shape, Type, UpdateForm};

use super::call::{call_named, check_call};
use super::convert::{cast, concrete_type, convert, make_concrete};
use super::initializer::{check_initializer, construct};
use super::member::{check_index, check_member, field_of};
use super::name::{is_vulkan, look_up};
use super::operator::{check_chain, check_conditional, check_step, check_unary};
use super::types::resolve_type;
use super::{Checker, hints, index};
use crate::declared::objects::object_of;
use crate::declared::{Declarations, Entity};
use crate::error::error;
use crate::objects::Kind;
use crate::syntax::{Path, Suffix, TemplateArgument};
use crate::{attributes, intrinsics, scalars, syntax};

/// Every conversion in the result is explicit. Its own type may still be a literal's.
pub fn check_expression(c: &mut Checker<'_, '_>, expr: &syntax::Expr) -> Result<Expr> {
    // The commonest expression of all is spared the rules of paths.
    match expr.kind {
        syntax::ExprKind::Word(name)
            if let Some(Entity::Variable(variable)) = c.file.scopes.find(c.scope, name.symbol) =>
        {
            index::name_use(c, None, name);
            read_variable(c.file, variable, expr.span)
        }
        _ => c.descend(1, expr.span, |c| dispatch(c, expr)),
    }
}

/// Operands are checked from left to right, so that errors and warnings come in the order of the source.
fn dispatch(c: &mut Checker<'_, '_>, expr: &syntax::Expr) -> Result<Expr> {
    use syntax::ExprKind as Syntax;
    let span = expr.span;
    match &expr.kind {
        &Syntax::Number(number, suffix) => Ok(check_literal(c.file, number, suffix, span)),
        Syntax::String(pieces) => c.file.tree.string(attributes::string(c.interner, pieces), span),
        &Syntax::Word(name) => named_value(c, &name.into(), span),
        Syntax::Path(path) => named_value(c, path, span),
        Syntax::This => read_this(c, span),
        Syntax::Member(object, path) => {
            let object = check_expression(c, object)?;
            check_member(c, object, path, span)
        }
        Syntax::Index(object, index) => {
            let object = check_expression(c, object)?;
            let index = check_expression(c, index)?;
            check_index(c, object, index, span)
        }
        Syntax::Call(callee, arguments) => check_call(c, callee, arguments, span),
        Syntax::Construct(name, arguments) => construct_named(c, name, arguments, span),
        Syntax::Cast(name, operand) => {
            let ty = resolve_type(c, name)?.ty;
            if let Syntax::List(_) = operand.kind {
                return check_initializer(c, operand, ty);
            }
            let operand = check_expression(c, operand)?;
            cast(c.file, operand, ty, span)
        }
        &Syntax::Prefix(operator, operand) => {
            let operand = check_expression(c, operand)?;
            check_unary(c, operator, operand, span)
        }
        &Syntax::Postfix(operator, operand) => {
            let operand = check_expression(c, operand)?;
            check_step(c, operator, operand, UpdateForm::Postfix, span)
        }
        Syntax::Binary(..) => check_chain(c, expr),
        Syntax::Conditional(condition, accept, reject) => {
            let operands =
                [check_expression(c, condition)?, check_expression(c, accept)?, check_expression(c, reject)?];
            check_conditional(c, operands, span)
        }
        Syntax::List(_) => error(span, "a list in braces can only be an initialiser"),
        Syntax::SizeOf(operand) => check_size_of(c, operand, span),
    }
}

/// A number without a suffix has no width yet: it takes that of what it meets.
fn check_literal(file: &mut Declarations<'_>, number: ir::Number, suffix: Suffix, span: Span) -> Expr {
    let scalar = number.scalar();
    let is_narrowed = file.rules.narrows_long_literals && scalar.is_integer() && number.bits() >> 32 == 0;
    let base = match suffix {
        Suffix::None => Base { scalar, flavor: Flavor::Literal },
        Suffix::Half => scalars::half(file.options),
        Suffix::Typed if is_narrowed && scalar.is_signed() => Scalar::I32.into(),
        Suffix::Typed if is_narrowed => Scalar::U32.into(),
        Suffix::Typed => scalar.into(),
    };
    let constant = file.tree.module.number(number.convert(base.scalar));
    file.tree.constant(constant, Type::Numeric(base, Shape::Scalar), span)
}

/// The parser takes a name for a type if any scope has such a type, but here it may be a function.
fn construct_named(
    c: &mut Checker<'_, '_>,
    name: &syntax::TypeName,
    arguments: syntax::Exprs,
    span: Span,
) -> Result<Expr> {
    if let syntax::TypeKind::Named(path) = &name.kind
        && let Some(Entity::Functions(_) | Entity::Variable(_)) = look_up(c, path)?
    {
        return call_named(c, path, arguments, span);
    }
    let mut ty = resolve_type(c, name)?.ty;
    // `float[](1, 2)` has an element for each argument.
    if c.file.is_unsized(ty) {
        ty = c
            .file
            .tree
            .array(c.file.tree.types.part(ty, 0), arguments.len().max(1) as u32)?;
    }
    construct(c, ty, arguments, span)
}

pub fn read_this(c: &mut Checker<'_, '_>, span: Span) -> Result<Expr> {
    match c.body.this {
        Some(this) => c.file.read(this, span),
        None => error(span, "there is no `this` outside a method that is not `static`"),
    }
}

/// A variable, a field of `this`, or else something that is built in, which any of the user's names hides.
pub fn named_value(c: &mut Checker<'_, '_>, path: &Path, span: Span) -> Result<Expr> {
    let name = c.text(path.name);
    match look_up(c, path)? {
        Some(Entity::Variable(variable)) => read_variable(c.file, variable, span),
        // The field may be one of a base, which `this` is then converted to.
        Some(Entity::Field(owner, index)) if c.body.this.is_some() => {
            let this = read_this(c, span)?;
            let this = convert(c, this, Type::Struct(owner))?;
            field_of(c.file, this, index, span)
        }
        Some(Entity::Field(..)) => error(span, format!("the field `{name}` needs an object")),
        Some(Entity::Functions(_)) => error(span, format!("`{name}` is a function, and must be called")),
        Some(_) => error(span, format!("`{name}` is not a value")),
        // A heap has no global until an element of it is given a type, and then one for each type.
        None if matches!(name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap") => {
            let heap = object_of(c.file, Kind::Heap, None, 0)?;
            c.file.tree.construct(&[], heap, span)
        }
        None => {
            let is_in_vk = is_vulkan(c.interner, path);
            let value = if is_in_vk {
                intrinsics::vulkan_constant(name)
            } else {
                intrinsics::constant(name)
            };
            match value {
                Some(value) => Ok(c.file.tree.number(value, span)),
                None => Err(hints::unknown(c, path.name, "name")),
            }
        }
    }
}

#[inline]
fn read_variable(file: &mut Declarations<'_>, variable: sema::Variable, span: Span) -> Result<Expr> {
    match file.strings.get(&variable) {
        // A string has no place at run time, so each use is the literal itself.
        Some(&text) => Ok(text),
        None => file.read(variable, span),
    }
}

/// The size that the type has in a byte address buffer. An operand that is a value is not evaluated.
fn check_size_of(c: &mut Checker<'_, '_>, operand: &TemplateArgument, span: Span) -> Result<Expr> {
    let ty = match operand {
        TemplateArgument::Type(name) => resolve_type(c, name)?.ty,
        TemplateArgument::Value(expr) => {
            let value = check_expression(c, expr)?;
            concrete_type(&c.file.tree, value)
        }
    };
    c.file.require_sized(ty, span)?;
    let lowered = c.file.tree.lower_type(ty);
    let placed = c
        .file
        .tree
        .module
        .lay_out(lowered, ir::Packing::Natural, ir::MatrixOrder::ColumnMajor);
    match placed {
        Ok(placed) => Ok(c.file.tree.number(placed.size, span)),
        Err(_) => error(span, format!("`{}` has no size", c.spell(ty))),
    }
}

/// The value of a constant expression, which may be specializable, as a `ty` if one is given.
pub fn check_constant(c: &mut Checker<'_, '_>, expr: &syntax::Expr, ty: Option<Type>) -> Result<ir::Const> {
    let checked = check_expression(c, expr)?;
    let checked = if let Some(ty) = ty {
        convert(c, checked, ty)?
    } else {
        make_concrete(c.file, checked)?
    };
    match c.file.evaluate(checked) {
        Some(constant) => Ok(constant),
        None => error(expr.span, "this must be a constant"),
    }
}

/// The value of a constant that must be known now, and so cannot be a specialization constant.
pub fn check_integer(c: &mut Checker<'_, '_>, expr: &syntax::Expr) -> Result<i128> {
    let constant = check_constant(c, expr, None)?;
    match c.file.tree.module.as_number(constant) {
        Some(number) if !number.scalar().is_float() => Ok(number.to_integer()),
        _ => error(expr.span, "this must be a constant integer"),
    }
}

pub fn check_unsigned(c: &mut Checker<'_, '_>, expr: &syntax::Expr) -> Result<u32> {
    u32::try_from(check_integer(c, expr)?).or_else(|_| error(expr.span, "this must be from 0 to 4294967295"))
}
