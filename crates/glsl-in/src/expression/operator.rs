//! The typing of operators.

use base::{Result, Span};
use ir::{Number, Op, Scalar};
use preprocess::Punctuation as P;
use sema::{Expr, ExprKind, Purity, Shape, Type, UpdateForm};

use crate::builtins::Action;
use crate::context::Context;
use crate::conversion::{conversion_rank, convert};
use crate::dialect::{Dialect, since, with};
use crate::error::{ensure, error};
use crate::expression::access::check_writable;
use crate::program::{Class, Program};

/// The shape of `left * right` where it is a product of linear algebra.
fn product_shape(left: Shape, right: Shape) -> Option<Shape> {
    match (left, right) {
        (Shape::Matrix { vectors, lanes }, Shape::Vector(count)) => (vectors == count).then_some(Shape::Vector(lanes)),
        (Shape::Vector(count), Shape::Matrix { vectors, lanes }) => (lanes == count).then_some(Shape::Vector(vectors)),
        (Shape::Matrix { vectors: inner, lanes }, Shape::Matrix { vectors, lanes: other }) => {
            (inner == other).then_some(Shape::Matrix { vectors, lanes })
        }
        _ => None,
    }
}

fn operation_of(operator: P, scalar: Scalar) -> Option<Op> {
    let op = match operator {
        P::Plus => Op::Add,
        P::Minus => Op::Sub,
        P::Star => Op::Mul,
        P::Slash => Op::Div,
        P::Less => Op::Less,
        P::Greater => Op::Greater,
        P::LessEqual => Op::LessEqual,
        P::GreaterEqual => Op::GreaterEqual,
        _ if !scalar.is_integer() => return None,
        P::Percent if scalar.is_signed() => Op::Mod,
        P::Percent => Op::Rem,
        P::Amp => Op::And,
        P::Pipe => Op::Or,
        P::Caret => Op::Xor,
        P::ShiftLeft => Op::ShiftLeft,
        P::ShiftRight => Op::ShiftRight,
        _ => return None,
    };
    has_arithmetic(scalar).then_some(op)
}

fn has_arithmetic(scalar: Scalar) -> bool {
    scalar != Scalar::Bool && !scalar.is_small_float()
}

pub fn apply_unary(cx: &mut Context<'_>, operator: P, operand: Expr, span: Span) -> Result<Expr> {
    cx.program.check_readable(operand)?;
    let ty = cx.program.type_of(operand);
    let scalar = cx.program.scalar_of(ty);
    let is_number = scalar.is_some_and(has_arithmetic);
    match operator {
        P::PlusPlus | P::MinusMinus => apply_step(cx, operator, operand, UpdateForm::Prefix, span),
        P::Plus if is_number => cx.program.tree.add(ExprKind::Convert(operand), ty, span),
        P::Minus if is_number => cx.program.operation(Op::Negate, &[operand], ty, span),
        P::Bang if ty == Type::BOOL => cx.program.operation(Op::Not, &[operand], ty, span),
        P::Tilde if scalar.is_some_and(Scalar::is_integer) => cx.program.operation(Op::Not, &[operand], ty, span),
        _ => error(span, format!("`{}` cannot be applied to `{}`", operator.text(), cx.program.describe(ty))),
    }
}

pub fn apply_binary(
    dialect: &Dialect,
    program: &mut Program,
    operator: P,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Expr> {
    program.check_readable(left)?;
    program.check_readable(right)?;
    let (a, b) = (program.type_of(left), program.type_of(right));
    let result = match operator {
        P::AmpAmp | P::PipePipe | P::CaretCaret if (a, b) != (Type::BOOL, Type::BOOL) => None,
        P::AmpAmp => Some(program.tree.add(ExprKind::ShortCircuit(Op::And, left, right), a, span)?),
        P::PipePipe => Some(program.tree.add(ExprKind::ShortCircuit(Op::Or, left, right), a, span)?),
        P::CaretCaret => Some(program.operation(Op::NotEqual, &[left, right], a, span)?),
        P::EqualEqual => apply_equality(dialect, program, Op::Equal, left, right, span)?,
        P::BangEqual => apply_equality(dialect, program, Op::NotEqual, left, right, span)?,
        _ if a.base().and(b.base()).is_some() => apply_arithmetic(dialect, program, operator, left, right, span)?,
        _ if [a, b].map(|ty| program.class_of(ty)).contains(&Some(Class::Reference)) => {
            address_arithmetic(dialect, program, operator, left, right, span)?
        }
        _ if program.is_long_vector(a) || program.is_long_vector(b) => {
            long_arithmetic(dialect, program, operator, left, right, span)?
        }
        _ => cooperative_arithmetic(dialect, program, operator, left, right, span)?,
    };
    match result {
        Some(result) => Ok(result),
        None => {
            let (a, b) = (program.describe(a), program.describe(b));
            error(span, format!("`{}` cannot be applied to `{a}` and `{b}`", operator.text()))
        }
    }
}

/// The one type that both convert to.
fn common_type(dialect: &Dialect, program: &mut Program, a: Type, b: Type) -> Option<Type> {
    if a == b {
        return Some(a);
    }
    if !program.has_same_shape(a, b) || program.class_of(a) == Some(Class::Cooperative) {
        return None;
    }
    let scalar = dialect.common_scalar(program.scalar_of(a)?, program.scalar_of(b)?)?;
    Some(program.with_scalar(a, scalar))
}

fn apply_equality(
    dialect: &Dialect,
    program: &mut Program,
    op: Op,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Option<Expr>> {
    let (a, b) = (program.type_of(left), program.type_of(right));
    let Some(ty) = common_type(dialect, program, a, b) else { return Ok(None) };
    let lacks_equality = |part| match program.scalar_of(part) {
        Some(scalar) => scalar.is_small_float() || program.class_of(part) == Some(Class::Cooperative),
        None => !matches!(part, Type::Array(_) | Type::Struct(_)),
    };
    if program.contains(ty, lacks_equality) || program.lacks_length(ty) {
        return Ok(None);
    }
    let operands = [program.cast(left, ty)?, program.cast(right, ty)?];
    Ok(Some(match ty {
        Type::Numeric(_, Shape::Scalar) => program.operation(op, &operands, Type::BOOL, span)?,
        _ => program.intrinsic(Action::Compare(op), &operands, Type::BOOL, span)?,
    }))
}

/// An operator on two numbers, vectors or matrices, or `None` if it does not take them.
fn apply_arithmetic(
    dialect: &Dialect,
    program: &mut Program,
    operator: P,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Option<Expr>> {
    let (Type::Numeric(a, first), Type::Numeric(b, second)) = (program.type_of(left), program.type_of(right)) else {
        return Ok(None);
    };
    if matches!(operator, P::Percent | P::Amp | P::Pipe | P::Caret | P::ShiftLeft | P::ShiftRight) {
        dialect.require(since(130, 300), operator.text(), span)?;
    }
    if matches!(operator, P::ShiftLeft | P::ShiftRight) {
        if !b.scalar.is_integer() || ![first, Shape::Scalar].contains(&second) {
            return Ok(None);
        }
        let Some(op) = operation_of(operator, a.scalar) else { return Ok(None) };
        return program.operation(op, &[left, right], program.type_of(left), span).map(Some);
    }
    let Some(scalar) = dialect.common_scalar(a.scalar, b.scalar) else { return Ok(None) };
    let Some(op) = operation_of(operator, scalar) else { return Ok(None) };
    let left = program.cast_scalars(left, scalar)?;
    let right = program.cast_scalars(right, scalar)?;
    let of = |shape| Type::Numeric(scalar.into(), shape);
    let is_scaling = op == Op::Mul && scalar.is_float() && first != second;
    let (op, operands, ty) = match (first, second) {
        _ if matches!(op.signature(), ir::Signature::Test(..)) => {
            (op, [left, right], (first.count() + second.count() == 2).then_some(Type::BOOL))
        }
        (shape, Shape::Scalar) if is_scaling => (Op::Scale, [left, right], Some(of(shape))),
        // The operands change places, which only those without effects may.
        (Shape::Scalar, shape)
            if is_scaling && program.tree[left].purity.max(program.tree[right].purity) < Purity::Writing =>
        {
            (Op::Scale, [right, left], Some(of(shape)))
        }
        (shape, Shape::Scalar) | (Shape::Scalar, shape) => (op, [left, right], Some(of(shape))),
        _ if op == Op::Mul && (first.is_matrix() || second.is_matrix()) => {
            (Op::MatrixMul, [left, right], product_shape(first, second).map(of))
        }
        _ => (op, [left, right], (first == second).then_some(of(first))),
    };
    ty.map(|ty| program.operation(op, &operands, ty, span)).transpose()
}

/// An operator on a long vector, and on a scalar or another vector of that length.
fn long_arithmetic(
    dialect: &Dialect,
    program: &mut Program,
    operator: P,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Option<Expr>> {
    let (a, b) = (program.type_of(left), program.type_of(right));
    let (vector, other) = if program.is_long_vector(a) { (a, b) } else { (b, a) };
    let Some((first, second)) = program.scalar_of(a).zip(program.scalar_of(b)) else { return Ok(None) };
    let scalars = match operator {
        _ if !program.is_scalar(other) && !program.has_same_shape(a, b) => None,
        P::Less | P::Greater | P::LessEqual | P::GreaterEqual => None,
        P::ShiftLeft | P::ShiftRight => (vector == a && second.is_integer()).then_some([first, second]),
        _ => dialect.common_scalar(first, second).map(|scalar| [scalar; 2]),
    };
    let Some(scalars) = scalars else { return Ok(None) };
    let Some(op) = operation_of(operator, scalars[0]) else { return Ok(None) };
    let [ty, right_type] = scalars.map(|scalar| program.with_scalar(vector, scalar));
    let operands = [program.cast(left, ty)?, program.cast(right, right_type)?];
    program.operation(op, &operands, ty, span).map(Some)
}

fn cooperative_arithmetic(
    dialect: &Dialect,
    program: &mut Program,
    operator: P,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Option<Expr>> {
    let (whole, other) = if program.type_of(left).base().is_some() {
        (right, left)
    } else {
        (left, right)
    };
    let ty = program.type_of(whole);
    let Some(component) = program.argument_of(ty, Class::Cooperative) else { return Ok(None) };
    let op = component.scalar().and_then(|it| operation_of(operator, it));
    match op.filter(|op| !matches!(op.signature(), ir::Signature::Test(..))) {
        Some(op) if program.type_of(other) == ty => program.operation(op, &[left, right], ty, span).map(Some),
        Some(Op::Mul) if conversion_rank(dialect, program, program.type_of(other), component).is_some() => {
            let (op, factor) = if program.vector_length(ty).is_some() {
                (Op::Mul, ty)
            } else {
                (Op::Scale, component)
            };
            let factor = program.cast(other, factor)?;
            program.operation(op, &[whole, factor], ty, span).map(Some)
        }
        _ => Ok(None),
    }
}

/// Counts in blocks, as C counts in elements.
pub fn address_arithmetic(
    dialect: &Dialect,
    program: &mut Program,
    operator: P,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Option<Expr>> {
    dialect.require(with("EXT_buffer_reference2"), operator.text(), span)?;
    let (pointer, other) = if operator == P::Plus && program.type_of(left).base().is_some() {
        (right, left)
    } else {
        (left, right)
    };
    let ty = program.type_of(pointer);
    let long = Type::of(Scalar::I64);
    let (Some(stride), P::Plus | P::Minus) = (program.stride_of(ty), operator) else {
        return Ok(None);
    };
    let stride = program.tree.number(Number::from_integer(Scalar::I64, stride.into()), span);
    let address = program.intrinsic(Action::Emit(Op::Bitcast), &[pointer], long, span)?;
    if operator == P::Minus && program.type_of(other) == ty {
        let other = program.intrinsic(Action::Emit(Op::Bitcast), &[other], long, span)?;
        let distance = program.operation(Op::Sub, &[address, other], long, span)?;
        return program.operation(Op::Div, &[distance, stride], long, span).map(Some);
    }
    program.require_integer(other)?;
    let count = program.cast(other, long)?;
    let distance = program.operation(Op::Mul, &[count, stride], long, span)?;
    let moved =
        program.operation(if operator == P::Plus { Op::Add } else { Op::Sub }, &[address, distance], long, span)?;
    program.intrinsic(Action::Emit(Op::Bitcast), &[moved], ty, span).map(Some)
}

pub fn apply_conditional(
    dialect: &Dialect,
    program: &mut Program,
    condition: Expr,
    accept: Expr,
    reject: Expr,
    span: Span,
) -> Result<Expr> {
    let condition = convert(dialect, program, condition, Type::BOOL)?;
    let a = program.type_of(accept);
    let b = program.type_of(reject);
    let Some(ty) =
        common_type(dialect, program, a, b).filter(|&ty| !program.is_opaque(ty) && !program.lacks_length(ty))
    else {
        return error(
            span,
            format!("`?:` cannot choose between `{}` and `{}`", program.describe(a), program.describe(b)),
        );
    };
    let kind = ExprKind::Conditional(condition, program.cast(accept, ty)?, program.cast(reject, ty)?);
    program.tree.add(kind, ty, span)
}

pub fn assign(cx: &mut Context<'_>, target: Expr, value: Expr, span: Span) -> Result<Expr> {
    check_writable(cx, target)?;
    cx.program.check_readable(value)?;
    let ty = cx.program.type_of(target);
    ensure!(
        !cx.program.is_opaque(ty) && !cx.program.lacks_length(ty),
        span,
        "`{}` cannot be assigned",
        cx.program.describe(ty)
    );
    let value = convert(&cx.dialect, &mut cx.program, value, ty)?;
    // The target is evaluated first, which only an update does.
    let is_ordered = cx.program.tree[target].purity.max(cx.program.tree[value].purity) == Purity::Writing
        && cx.program.tree[target].purity > Purity::Harmless;
    let kind = if is_ordered {
        ExprKind::Update { target, value, form: UpdateForm::Compound }
    } else {
        ExprKind::Assign(target, value)
    };
    cx.program.tree.add(kind, ty, span)
}

pub fn apply_update(
    cx: &mut Context<'_>,
    operator: P,
    target: Expr,
    operand: Expr,
    form: UpdateForm,
    span: Span,
) -> Result<Expr> {
    check_writable(cx, target)?;
    let ty = cx.program.type_of(target);
    let previous = cx.program.tree.add(ExprKind::Previous, ty, span)?;
    let value = apply_binary(&cx.dialect, &mut cx.program, operator, previous, operand, span)?;
    let value = convert(&cx.dialect, &mut cx.program, value, ty)?;
    cx.program.tree.add(ExprKind::Update { target, value, form }, ty, span)
}

/// `++` or `--`.
pub fn apply_step(cx: &mut Context<'_>, operator: P, target: Expr, form: UpdateForm, span: Span) -> Result<Expr> {
    let scalar = cx.program.scalar_of(cx.program.type_of(target)).unwrap_or(Scalar::I32);
    let one = cx.program.tree.number(Number::from_integer(scalar, 1), span);
    apply_update(cx, if operator == P::PlusPlus { P::Plus } else { P::Minus }, target, one, form, span)
}
