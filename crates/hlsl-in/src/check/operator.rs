//! Unary, binary and conditional operators, and assignments.

use base::{Diagnostic, Result, Span};
use ir::{Op, Scalar};
use preprocess::Punctuation;
use preprocess::Punctuation::*;
use sema::{Base, Expr, ExprKind, Flavor, Shape, Type, UpdateForm};
use smallvec::SmallVec;

use super::Checker;
use super::call::call_operator;
use super::convert::{coerce, concrete_type, convert, make_concrete, settle_literal};
use super::cost::conversion_cost;
use super::expression::check_expression;
use super::initializer::check_initializer;
use super::intrinsic::call_intrinsic;
use super::member::fold_literal;
use super::writable::require_writable;
use crate::declared::Declarations;
use crate::error::error;
use crate::objects::Kind;
use crate::{scalars, syntax};

fn operation(operator: Punctuation) -> Option<Op> {
    Some(match operator {
        Plus | PlusEqual | PlusPlus => Op::Add,
        Minus | MinusEqual | MinusMinus => Op::Sub,
        Star | StarEqual => Op::Mul,
        Slash | SlashEqual => Op::Div,
        Percent | PercentEqual => Op::Rem,
        Amp | AmpEqual | AmpAmp => Op::And,
        Pipe | PipeEqual | PipePipe => Op::Or,
        Caret | CaretEqual => Op::Xor,
        ShiftLeft | ShiftLeftEqual => Op::ShiftLeft,
        ShiftRight | ShiftRightEqual => Op::ShiftRight,
        EqualEqual => Op::Equal,
        BangEqual => Op::NotEqual,
        Less => Op::Less,
        LessEqual => Op::LessEqual,
        Greater => Op::Greater,
        GreaterEqual => Op::GreaterEqual,
        _ => return None,
    })
}

pub fn apply_operation(file: &mut Declarations<'_>, op: Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
    let expr = file.tree.add(ExprKind::Operation(op, operands.into()), ty, span)?;
    if ty.flavor() != Flavor::Literal {
        return Ok(expr);
    }
    fold_literal(file, expr).map(Ok).unwrap_or_else(|| {
        // What cannot be worked out, such as a division by zero, is left to the target at its usual width.
        let ty = ty.base().map_or(ty, |base| ty.with_base(scalars::concrete(base)));
        let operands = operands.iter().map(|&operand| coerce(file, operand, ty)).collect::<Result<_>>()?;
        file.tree.add(ExprKind::Operation(op, operands), ty, span)
    })
}

fn misapplied(file: &Declarations<'_>, operator: Punctuation, operands: &[Expr], span: Span) -> Diagnostic {
    let types: Vec<_> = operands.iter().map(|&operand| format!("`{}`", file.spell(file.type_of(operand)))).collect();
    Diagnostic::error(span, format!("`{}` cannot be applied to {}", operator.text(), types.join(" and ")))
}

pub fn check_unary(c: &mut Checker<'_, '_>, operator: Punctuation, operand: Expr, span: Span) -> Result<Expr> {
    if matches!(operator, PlusPlus | MinusMinus) {
        return check_step(c, operator, operand, UpdateForm::Prefix, span);
    }
    let operand = settle_literal(c.file, operand)?;
    let Some(base) = c.type_of(operand).base().filter(|base| operator != Tilde || !base.scalar.is_float()) else {
        return call_operator(c, operator.text(), &[operand], span)?
            .ok_or_else(|| misapplied(c.file, operator, &[operand], span));
    };
    let ty = c.type_of(operand).with_base(if operator == Bang { Scalar::Bool.into() } else { scalars::promoted(base) });
    let operand = coerce(c.file, operand, ty)?;
    match operator {
        Plus => Ok(operand),
        _ => apply_operation(c.file, if operator == Minus { Op::Negate } else { Op::Not }, &[operand], ty, span),
    }
}

/// `++` or `--`.
pub fn check_step(
    c: &mut Checker<'_, '_>,
    operator: Punctuation,
    target: Expr,
    form: UpdateForm,
    span: Span,
) -> Result<Expr> {
    let ty = c.type_of(target);
    let is_countable = |base: &Base| base.scalar != Scalar::Bool && !matches!(base.flavor, Flavor::Named(_));
    let base = ty
        .base()
        .filter(|base| is_countable(base) || c.rules.steps_any_number)
        .ok_or_else(|| misapplied(c.file, operator, &[target], span))?;
    let one = c.file.tree.number(1, span);
    let one = coerce(c.file, one, Type::Numeric(base, Shape::Scalar))?;
    check_update(c, operator, target, one, form, span)
}

fn check_update(
    c: &mut Checker<'_, '_>,
    operator: Punctuation,
    target: Expr,
    operand: Expr,
    form: UpdateForm,
    span: Span,
) -> Result<Expr> {
    require_writable(c.file, target)?;
    let ty = c.type_of(target);
    let previous = c.file.tree.add(ExprKind::Previous, ty, c.file.tree[target].span)?;
    let value = check_arithmetic(c, operator, previous, operand, span)?;
    let value =
        if matches!(ty.flavor(), Flavor::Named(_)) { coerce(c.file, value, ty)? } else { convert(c, value, ty)? };
    c.file.tree.add(ExprKind::Update { target, value, form }, ty, span)
}

/// A chain such as `a + b - c`, which generated code makes far longer than the stack is deep.
pub fn check_chain(c: &mut Checker<'_, '_>, last: &syntax::Expr) -> Result<Expr> {
    let mut links = SmallVec::<[&syntax::Expr; 4]>::new();
    let mut first = last;
    while let syntax::ExprKind::Binary(_, left, _) = first.kind {
        links.push(first);
        first = left;
    }
    let mut value = check_expression(c, first)?;
    while let Some(&syntax::Expr { kind: syntax::ExprKind::Binary(operator, _, right), span, .. }) = links.pop() {
        value = check_binary(c, operator, value, right, span)?;
    }
    Ok(value)
}

fn check_binary(
    c: &mut Checker<'_, '_>,
    operator: Punctuation,
    left: Expr,
    right: &syntax::Expr,
    span: Span,
) -> Result<Expr> {
    if operator == Equal {
        require_writable(c.file, left)?;
        let ty = c.type_of(left);
        let value = if c.rules.assigns_lists {
            check_initializer(c, right, ty)?
        } else {
            check_expression(c, right).and_then(|it| convert(c, it, ty))?
        };
        return c.file.tree.add(ExprKind::Assign(left, value), ty, span);
    }
    let right = check_expression(c, right)?;
    match operator {
        Comma => {
            let right = make_concrete(c.file, right)?;
            c.file.tree.add(ExprKind::Comma(left, right), c.type_of(right), span)
        }
        PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual | AmpEqual | PipeEqual | CaretEqual
        | ShiftLeftEqual | ShiftRightEqual => check_update(c, operator, left, right, UpdateForm::Compound, span),
        EqualEqual | BangEqual
            if c.rules.compares_aggregates
                && c.type_of(left).base().is_none()
                && c.type_of(left) == c.type_of(right) =>
        {
            let equal = call_intrinsic(c, "equal aggregates", None, &[], &[left, right], span)?
                .map_or_else(crate::error::follow_up, Ok)?;
            if operator == EqualEqual { Ok(equal) } else { check_unary(c, Bang, equal, span) }
        }
        _ if c.type_of(left).base().and(c.type_of(right).base()).is_none()
            && let Some(call) = call_operator(c, operator.text(), &[left, right], span)? =>
        {
            Ok(call)
        }
        _ => check_arithmetic(c, operator, left, right, span),
    }
}

fn check_arithmetic(
    c: &mut Checker<'_, '_>,
    operator: Punctuation,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Expr> {
    let (a, b) = (c.type_of(left), c.type_of(right));
    let (Some(op), Some((first, second)), Some(shape)) =
        (operation(operator), a.base().zip(b.base()), scalars::common_shape(a.shape(), b.shape()))
    else {
        return Err(misapplied(c.file, operator, &[left, right], span));
    };
    let is_logical = matches!(operator, AmpAmp | PipePipe);
    let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight);
    let is_test = matches!(op.signature(), ir::Signature::Test(..));
    let mut base = match op {
        _ if is_logical => Scalar::Bool.into(),
        _ if is_shift && (first.flavor != Flavor::Literal || second.flavor != Flavor::Literal) => {
            shifted_base(c.file, left, second)
        }
        Op::Equal | Op::NotEqual | Op::And | Op::Or if first == second && first.scalar == Scalar::Bool => first,
        _ => scalars::promoted(scalars::common_base(first, second, c.rules)),
    };
    if (is_shift || matches!(op, Op::And | Op::Or | Op::Xor))
        && !is_logical
        && (first.scalar.is_float() || second.scalar.is_float())
    {
        return Err(misapplied(c.file, operator, &[left, right], span).hint("it needs integers"));
    }
    if op == Op::Rem && base == Scalar::F64.into() && !c.rules.has_double_remainder {
        return Err(misapplied(c.file, operator, &[left, right], span).hint("convert to `float` first"));
    }
    if [left, right].iter().any(|&operand| !matches!(c.file.tree[operand].kind, ExprKind::Constant(_))) {
        base = scalars::concrete(base);
    }
    let ty = Type::Numeric(base, shape);
    let [left, right] = [left, right].map(|operand| convert_operand(c, operand, ty, is_test && first == second));
    let (left, mut right) = (left?, right?);
    if is_logical && c.file.is_modern() {
        if shape.count() > 1 {
            let error = Diagnostic::error(span, format!("`{}` needs scalars from HLSL 2021 on", operator.text()));
            return Err(error.hint(format!("use `{}(a, b)`", op.name())));
        }
        return c.file.tree.add(ExprKind::ShortCircuit(op, left, right), ty, span);
    }
    if is_shift {
        // HLSL takes the count modulo the width.
        let mask = c.file.tree.number(base.scalar.bits() - 1, span);
        let mask = coerce(c.file, mask, ty)?;
        right = apply_operation(c.file, Op::And, &[right, mask], ty, span)?;
    }
    let result =
        apply_operation(c.file, op, &[left, right], if is_test { ty.with_base(Scalar::Bool) } else { ty }, span)?;
    // As in DXC, the values of one enumeration combine into another of them.
    let is_enumerated = a == b && matches!(first.flavor, Flavor::Named(_)) && !is_test && !is_logical;
    if is_enumerated { coerce(c.file, result, a) } else { Ok(result) }
}

/// The type in which `value` is shifted by a `count`. DXC makes a literal an `int`, or a `uint` beside a `uint`.
fn shifted_base(file: &Declarations<'_>, value: Expr, count: Base) -> Base {
    let own = scalars::promoted(concrete_type(&file.tree, value).base().unwrap_or(count));
    let is_literal = file.type_of(value).flavor() == Flavor::Literal;
    if !is_literal || file.rules.shifts_literals_as_they_are || own.scalar.bits() == 64 {
        return own;
    }
    let is_unsigned = count.scalar == Scalar::U32 && scalars::precision(count) == 32;
    if is_unsigned { Scalar::U32.into() } else { Scalar::I32.into() }
}

/// The values of one scoped enumeration can be compared, though they convert to nothing.
fn convert_operand(c: &mut Checker<'_, '_>, operand: Expr, ty: Type, is_compared_to_its_like: bool) -> Result<Expr> {
    if is_compared_to_its_like && c.type_of(operand).shape() == ty.shape() {
        coerce(c.file, operand, ty)
    } else {
        convert(c, operand, ty)
    }
}

pub fn check_conditional(c: &mut Checker<'_, '_>, [condition, accept, reject]: [Expr; 3], span: Span) -> Result<Expr> {
    let (test, a, b) = (c.type_of(condition), c.type_of(accept), c.type_of(reject));
    let mismatch =
        || Diagnostic::error(span, format!("`?:` cannot choose between `{}` and `{}`", c.spell(a), c.spell(b)));
    let mut ty = match a.base().zip(b.base()) {
        Some((first, second)) => {
            let shape =
                scalars::common_shape(a.shape(), b.shape()).and_then(|it| scalars::common_shape(it, test.shape()));
            Type::Numeric(scalars::common_base(first, second, c.rules), shape.ok_or_else(mismatch)?)
        }
        None if c.kind_of(a) == Some(Kind::HeapElement) && a == b => {
            return error(
                span,
                "`?:` cannot choose between elements of a descriptor heap; choose between their indices",
            );
        }
        None if conversion_cost(c.file, b, a).is_some() => a,
        None => conversion_cost(c.file, a, b).map(|_| b).ok_or_else(mismatch)?,
    };
    let is_lanewise = test.shape().count() > 1;
    if is_lanewise && (c.file.is_modern() || ty.base().is_none()) {
        let error = Diagnostic::error(c.file.tree[condition].span, "the condition of `?:` must be a scalar");
        return Err(error.hint("use `select(condition, a, b)`"));
    }
    let is_harmless = c.file.tree[accept].purity.max(c.file.tree[reject].purity) < sema::Purity::Writing;
    if is_lanewise || !c.file.is_modern() && ty.base().is_some() && !is_harmless {
        ty = ty.base().map_or(ty, |base| ty.with_base(scalars::concrete(base)));
        let operands =
            [convert(c, condition, ty.with_base(Scalar::Bool))?, convert(c, accept, ty)?, convert(c, reject, ty)?];
        return apply_operation(c.file, Op::Select, &operands, ty, span);
    }
    let kind =
        ExprKind::Conditional(convert(c, condition, Type::BOOL)?, convert(c, accept, ty)?, convert(c, reject, ty)?);
    let expr = c.file.tree.add(kind, ty, span)?;
    Ok(fold_literal(c.file, expr).unwrap_or(expr))
}
