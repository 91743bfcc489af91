//! Unary, binary and conditional operators, and assignments.

use base::{Diagnostic, Result, Span};
use ir::{Op, Scalar};
use preprocess::Punctuation;
use preprocess::Punctuation::*;
use sema::{Arguments, Base, Expr, ExprKind, Flavor, Shape, Type, UpdateForm};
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
use crate::error::{error, follow_up};
use crate::objects::Kind;
use crate::{scalars, syntax};

/// What a binary operator, or the assignment that is made of it, does to numbers.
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

/// An operation on operands that have been converted. One on literals is folded, and so stays a literal.
pub fn apply_operation(file: &mut Declarations<'_>, op: Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
    let expr = file.tree.operation(op, operands, ty, span)?;
    if ty.flavor() != Flavor::Literal {
        return Ok(expr);
    }
    if let Some(folded) = fold_literal(file, expr) {
        return Ok(folded);
    }
    // What cannot be worked out, such as a division by zero, is left to the target at its usual width.
    let ty = scalars::made_concrete(ty);
    let mut converted = Arguments::new();
    for &operand in operands {
        converted.push(coerce(file, operand, ty)?);
    }
    file.tree.operation(op, &converted, ty, span)
}

/// The error for operands of types that `operator` does not take.
fn misapplied(file: &Declarations<'_>, operator: Punctuation, operands: &[Expr], span: Span) -> Diagnostic {
    let types: Vec<_> = operands
        .iter()
        .map(|&operand| format!("`{}`", file.spell(file.type_of(operand))))
        .collect();
    Diagnostic::error(span, format!("`{}` cannot be applied to {}", operator.text(), types.join(" and ")))
}

/// A prefix operator. `!` makes booleans of any numbers, and the others promote booleans.
pub fn check_unary(c: &mut Checker<'_, '_>, operator: Punctuation, operand: Expr, span: Span) -> Result<Expr> {
    if matches!(operator, PlusPlus | MinusMinus) {
        return check_step(c, operator, operand, UpdateForm::Prefix, span);
    }
    let operand = settle_literal(c.file, operand)?;
    let base = match c.type_of(operand).base() {
        Some(_) if operator == Bang => Scalar::Bool.into(),
        Some(base) if operator != Tilde || !base.scalar.is_float() => scalars::promoted(base),
        _ => {
            let call = call_operator(c, operator.text(), &[operand], span)?;
            return call.ok_or_else(|| misapplied(c.file, operator, &[operand], span));
        }
    };
    let ty = c.type_of(operand).with_base(base);
    let operand = coerce(c.file, operand, ty)?;
    match operator {
        Plus => Ok(operand),
        Minus => apply_operation(c.file, Op::Negate, &[operand], ty, span),
        _ => apply_operation(c.file, Op::Not, &[operand], ty, span),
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
    let is_countable = |base: Base| base.scalar != Scalar::Bool && !matches!(base.flavor, Flavor::Named(_));
    let base = match c.type_of(target).base() {
        Some(base) if is_countable(base) || c.rules.steps_any_number => base,
        _ => return Err(misapplied(c.file, operator, &[target], span)),
    };
    let one = c.file.tree.number(1, span);
    let one = coerce(c.file, one, Type::Numeric(base, Shape::Scalar))?;
    check_update(c, operator, target, one, form, span)
}

/// `target op= operand`. The target is evaluated once, so the operation reads its [previous](ExprKind::Previous) value.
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
    // The operation is in the type in which the two sides meet, and only its result is converted back.
    let previous = c.file.tree.add(ExprKind::Previous, ty, c.file.tree[target].span)?;
    let value = check_arithmetic(c, operator, previous, operand, span)?;
    let value = if matches!(ty.flavor(), Flavor::Named(_)) {
        coerce(c.file, value, ty)?
    } else {
        convert(c, value, ty)?
    };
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

/// One link of a chain. `right` is still unchecked, since after `=` it may be a list.
fn check_binary(
    c: &mut Checker<'_, '_>,
    operator: Punctuation,
    left: Expr,
    right: &syntax::Expr,
    span: Span,
) -> Result<Expr> {
    if operator == Equal {
        return check_assignment(c, left, right, span);
    }
    let right = check_expression(c, right)?;
    let left_type = c.type_of(left);
    let right_type = c.type_of(right);
    match operator {
        Comma => {
            let right = make_concrete(c.file, right)?;
            return c.file.tree.add(ExprKind::Comma(left, right), c.type_of(right), span);
        }
        PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual | AmpEqual | PipeEqual | CaretEqual
        | ShiftLeftEqual | ShiftRightEqual => {
            return check_update(c, operator, left, right, UpdateForm::Compound, span);
        }
        EqualEqual | BangEqual
            if c.rules.compares_aggregates && left_type.base().is_none() && left_type == right_type =>
        {
            // The row's name has a space, so that no shader can call it.
            let site = super::call::Site {
                name: "equal aggregates",
                object: None,
                explicit: &[],
                arguments: &[left, right],
                span,
            };
            let Some(equal) = call_intrinsic(c, &site)? else { return follow_up() };
            return if operator == EqualEqual {
                Ok(equal)
            } else {
                check_unary(c, Bang, equal, span)
            };
        }
        _ => {}
    }
    let are_numbers = left_type.base().is_some() && right_type.base().is_some();
    if !are_numbers && let Some(call) = call_operator(c, operator.text(), &[left, right], span)? {
        return Ok(call);
    }
    check_arithmetic(c, operator, left, right, span)
}

fn check_assignment(c: &mut Checker<'_, '_>, target: Expr, value: &syntax::Expr, span: Span) -> Result<Expr> {
    require_writable(c.file, target)?;
    let ty = c.type_of(target);
    let value = if c.rules.assigns_lists {
        check_initializer(c, value, ty)?
    } else {
        let value = check_expression(c, value)?;
        convert(c, value, ty)?
    };
    c.file.tree.add(ExprKind::Assign(target, value), ty, span)
}

/// A built-in binary operator, which works lane by lane in the type in which its operands meet.
fn check_arithmetic(
    c: &mut Checker<'_, '_>,
    operator: Punctuation,
    left: Expr,
    right: Expr,
    span: Span,
) -> Result<Expr> {
    let left_type = c.type_of(left);
    let right_type = c.type_of(right);
    // Most arithmetic is on floats of one type, which nothing below would change.
    if let Type::Numeric(Base { scalar: Scalar::F32, flavor: Flavor::Plain | Flavor::Relaxed }, _) = left_type
        && let Some(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div)) = operation(operator)
        && left_type == right_type
    {
        return apply_operation(c.file, op, &[left, right], left_type, span);
    }
    let (op, ty) = operation_and_type(c.file, operator, [left, right], span)?;
    let is_logical = matches!(operator, AmpAmp | PipePipe);
    let is_test = matches!(op.signature(), ir::Signature::Test(..));

    // The values of one scoped enumeration can be compared, though they convert to nothing.
    let compares_likes = is_test && left_type.base() == right_type.base();
    let mut fit = |operand| {
        if compares_likes && c.type_of(operand).shape() == ty.shape() {
            coerce(c.file, operand, ty)
        } else {
            convert(c, operand, ty)
        }
    };
    let (left, right) = (fit(left), fit(right));
    let left = left?;
    let mut right = right?;

    if is_logical && c.file.is_modern() {
        if ty.shape().count() > 1 {
            let error = Diagnostic::error(span, format!("`{}` needs scalars from HLSL 2021 on", operator.text()));
            return Err(error.hint(format!("use `{}(a, b)`", op.name())));
        }
        return c.file.tree.add(ExprKind::ShortCircuit(op, left, right), ty, span);
    }
    // HLSL takes the count of a shift modulo the width.
    if matches!(op, Op::ShiftLeft | Op::ShiftRight)
        && let Some(scalar) = ty.scalar()
    {
        let mask = c.file.tree.number(scalar.bits() - 1, span);
        let mask = coerce(c.file, mask, ty)?;
        right = apply_operation(c.file, Op::And, &[right, mask], ty, span)?;
    }
    let result_type = if is_test { ty.with_base(Scalar::Bool) } else { ty };
    let result = apply_operation(c.file, op, &[left, right], result_type, span)?;
    // As in DXC, the values of one enumeration combine into another of them.
    if left_type == right_type && matches!(left_type.flavor(), Flavor::Named(_)) && !is_test && !is_logical {
        return coerce(c.file, result, left_type);
    }
    Ok(result)
}

/// What a binary operator does, and the type to which both `operands` are converted, if it applies to them.
fn operation_and_type(
    file: &Declarations<'_>,
    operator: Punctuation,
    operands: [Expr; 2],
    span: Span,
) -> Result<(Op, Type)> {
    let refusal = || misapplied(file, operator, &operands, span);
    let [Type::Numeric(first, first_shape), Type::Numeric(second, second_shape)] = operands.map(|it| file.type_of(it))
    else {
        return Err(refusal());
    };
    let op = operation(operator).ok_or_else(refusal)?;
    let shape = scalars::common_shape(first_shape, second_shape).ok_or_else(refusal)?;
    let is_logical = matches!(operator, AmpAmp | PipePipe);
    let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight);
    let is_bitwise = is_shift || matches!(op, Op::And | Op::Or | Op::Xor) && !is_logical;
    if is_bitwise && (first.scalar.is_float() || second.scalar.is_float()) {
        return Err(refusal().hint("it needs integers"));
    }
    let are_booleans = first == second && first.scalar == Scalar::Bool;
    let mut base = if is_logical {
        Scalar::Bool.into()
    } else if is_shift && (first.flavor != Flavor::Literal || second.flavor != Flavor::Literal) {
        shifted_base(file, operands[0], second)
    } else if are_booleans && matches!(op, Op::Equal | Op::NotEqual | Op::And | Op::Or) {
        first
    } else {
        scalars::promoted(scalars::common_base(first, second, file.rules))
    };
    if op == Op::Rem && base == Scalar::F64.into() && !file.rules.has_double_remainder {
        return Err(refusal().hint("convert to `float` first"));
    }
    // Only what will be folded can stay a literal.
    let is_constant = |&operand: &Expr| matches!(file.tree[operand].kind, ExprKind::Constant(_));
    if !operands.iter().all(is_constant) {
        base = scalars::concrete(base);
    }
    Ok((op, Type::Numeric(base, shape)))
}

/// The type in which `value` is shifted by a `count`. DXC makes a literal an `int`, or a `uint` beside a `uint`.
fn shifted_base(file: &Declarations<'_>, value: Expr, count: Base) -> Base {
    let own = scalars::promoted(concrete_type(&file.tree, value).base().unwrap_or(count));
    // Any other value keeps its type, whatever that of the count.
    let is_literal = file.type_of(value).flavor() == Flavor::Literal;
    if !is_literal || file.rules.shifts_literals_as_they_are || own.scalar.bits() == 64 {
        return own;
    }
    let is_unsigned = count.scalar == Scalar::U32 && scalars::precision(count) == 32;
    if is_unsigned { Scalar::U32.into() } else { Scalar::I32.into() }
}

/// `?:`, which before HLSL 2021 evaluates both arms and chooses lane by lane.
pub fn check_conditional(c: &mut Checker<'_, '_>, [condition, accept, reject]: [Expr; 3], span: Span) -> Result<Expr> {
    let test_shape = c.type_of(condition).shape();
    let mut ty = type_of_arms(c.file, test_shape, c.type_of(accept), c.type_of(reject), span)?;
    let is_lanewise = test_shape.count() > 1;
    if is_lanewise && (c.file.is_modern() || ty.base().is_none()) {
        let error = Diagnostic::error(c.file.tree[condition].span, "the condition of `?:` must be a scalar");
        return Err(error.hint("use `select(condition, a, b)`"));
    }
    // Evaluating both arms shows only if one of them writes.
    let writes = c.file.tree[accept].purity.max(c.file.tree[reject].purity) >= sema::Purity::Writing;
    let is_selection = is_lanewise || !c.file.is_modern() && ty.base().is_some() && writes;
    let mut test_type = Type::BOOL;
    if is_selection {
        ty = scalars::made_concrete(ty);
        test_type = ty.with_base(Scalar::Bool);
    }
    let condition = convert(c, condition, test_type)?;
    let accept = convert(c, accept, ty)?;
    let reject = convert(c, reject, ty)?;
    if is_selection {
        return apply_operation(c.file, Op::Select, &[condition, accept, reject], ty, span);
    }
    let expr = c.file.tree.add(ExprKind::Conditional(condition, accept, reject), ty, span)?;
    Ok(fold_literal(c.file, expr).unwrap_or(expr))
}

/// The type in which arms of the types `a` and `b` meet, under a condition that has the shape `test`.
fn type_of_arms(file: &Declarations<'_>, test: Shape, a: Type, b: Type, span: Span) -> Result<Type> {
    if let (Some(first), Some(second)) = (a.base(), b.base()) {
        if let Some(arms) = scalars::common_shape(a.shape(), b.shape())
            && let Some(shape) = scalars::common_shape(arms, test)
        {
            return Ok(Type::Numeric(scalars::common_base(first, second, file.rules), shape));
        }
    } else if a == b && file.kind_of(a) == Some(Kind::HeapElement) {
        return error(
            span,
            "`?:` cannot choose between elements of a descriptor heap; choose between their indices",
        );
    } else if conversion_cost(file, b, a).is_some() {
        return Ok(a);
    } else if conversion_cost(file, a, b).is_some() {
        return Ok(b);
    }
    error(span, format!("`?:` cannot choose between `{}` and `{}`", file.spell(a), file.spell(b)))
}
