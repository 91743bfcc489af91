//! Assignments, plain and compound, and the order in which their sides are evaluated.

use base::{Diagnostic, Result};
use ir::Value;

use super::convert::extract_bits;
use super::{Lowerer, Place};
use crate::{Expr, ExprKind, Purity, UpdateForm};

/// An [`ExprKind::Update`] whose new value is being worked out.
pub(super) struct Update {
    place: Place,
    /// What the place held, once that has been read.
    previous: Option<Value>,
    /// The right side, if it was evaluated ahead of its turn.
    operand: Option<(Expr, Value)>,
}

/// What an assignment wrote to, and its value as an expression.
pub(super) struct Assigned {
    pub place: Place,
    pub result: Value,
}

pub fn lower_assignment(l: &mut Lowerer<'_>, target: Expr, value: Expr) -> Result<Assigned> {
    let value = l.value(value)?;
    let place = l.target(target)?;
    l.store(&place, value)?;
    let result = as_kept(l, &place, value);
    Ok(Assigned { place, result })
}

pub fn lower_update(l: &mut Lowerer<'_>, target: Expr, value: Expr, form: UpdateForm) -> Result<Assigned> {
    let writes = |expr: Expr| l.exprs[expr].purity == Purity::Writing;
    // The order only shows where a side writes. In `x += f()`, `x` is read after the call, which may change it.
    let early = operand_of_update(l, value).filter(|&operand| writes(operand) || writes(target));
    let mut operand = None;
    let place = match early {
        None => l.target(target)?,
        Some(right) if l.conventions.evaluates_operand_first => {
            operand = Some((right, l.value(right)?));
            l.target(target)?
        }
        Some(right) => {
            let place = l.target(target)?;
            operand = Some((right, l.value(right)?));
            place
        }
    };
    let outer = l.update.replace(Update { place: place.clone(), previous: None, operand });
    let value = l.value(value)?;
    let finished = std::mem::replace(&mut l.update, outer);
    l.store(&place, value)?;
    let result = match finished {
        Some(Update { previous: Some(previous), .. }) if form == UpdateForm::Postfix => previous,
        _ => as_kept(l, &place, value),
    };
    Ok(Assigned { place, result })
}

/// The `y` of `x += y`, given the new value of `x`.
fn operand_of_update(l: &Lowerer<'_>, value: Expr) -> Option<Expr> {
    let ExprKind::Operation(_, operands) = unconverted(l, value) else { return None };
    match l.exprs[*operands] {
        [left, right] if matches!(unconverted(l, left), ExprKind::Previous) => Some(right),
        _ => None,
    }
}

fn unconverted<'a>(l: &Lowerer<'a>, mut expr: Expr) -> &'a ExprKind {
    while let ExprKind::Convert(operand) = l.exprs[expr].kind {
        expr = operand;
    }
    &l.exprs[expr].kind
}

/// The value of the right side of an operator, which an update may have evaluated already.
pub fn right_operand(l: &mut Lowerer<'_>, expr: Expr) -> Result<Value> {
    match l.update {
        Some(Update { operand: Some((evaluated, value)), .. }) if evaluated == expr => Ok(value),
        _ => l.value(expr),
    }
}

/// The value of [`ExprKind::Previous`].
pub fn previous_value(l: &mut Lowerer<'_>) -> Result<Value> {
    let mut update = l.update.take().ok_or_else(|| Diagnostic::internal(l.b.span, "no update"))?;
    let value = l.load(&update.place)?;
    update.previous = Some(value);
    l.update = Some(update);
    Ok(value)
}

/// What `place` holds once `value` is stored to it: a bit-field keeps only its own bits.
fn as_kept(l: &mut Lowerer<'_>, place: &Place, value: Value) -> Value {
    let Place::Bits(_, ty, index) = *place else { return value };
    let field = &l.types.fields(ty)[index as usize];
    extract_bits(&mut l.b, l.types, value, &crate::Field { first_bit: 0, ..field.clone() })
}
