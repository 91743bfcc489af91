//! Assignments, plain and compound, and the order in which their sides are evaluated.

use base::{Diagnostic, Result};
use ir::Value;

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

impl Lowerer<'_> {
    pub(super) fn assignment(&mut self, target: Expr, value: Expr) -> Result<Assigned> {
        let value = self.value(value)?;
        let place = self.target(target)?;
        self.store(&place, value)?;
        let result = self.as_kept(&place, value);
        Ok(Assigned { place, result })
    }

    pub(super) fn update(&mut self, target: Expr, value: Expr, form: UpdateForm) -> Result<Assigned> {
        let writes = |expr: Expr| self.exprs[expr].purity == Purity::Writing;
        // The order only shows where a side writes. In `x += f()`, `x` is read after the call, which may change it.
        let early = self.operand_of_update(value).filter(|&operand| writes(operand) || writes(target));
        let mut operand = None;
        let place = match early {
            None => self.target(target)?,
            Some(right) if self.conventions.evaluates_operand_first => {
                operand = Some((right, self.value(right)?));
                self.target(target)?
            }
            Some(right) => {
                let place = self.target(target)?;
                operand = Some((right, self.value(right)?));
                place
            }
        };
        let outer = self.update.replace(Update { place: place.clone(), previous: None, operand });
        let value = self.value(value)?;
        let finished = std::mem::replace(&mut self.update, outer);
        self.store(&place, value)?;
        let result = match finished {
            Some(Update { previous: Some(previous), .. }) if form == UpdateForm::Postfix => previous,
            _ => self.as_kept(&place, value),
        };
        Ok(Assigned { place, result })
    }

    /// The `y` of `x += y`, given the new value of `x`.
    fn operand_of_update(&self, value: Expr) -> Option<Expr> {
        let ExprKind::Operation(_, operands) = self.unconverted(value) else { return None };
        match operands[..] {
            [left, right] if matches!(self.unconverted(left), ExprKind::Previous) => Some(right),
            _ => None,
        }
    }

    fn unconverted(&self, mut expr: Expr) -> &ExprKind {
        while let ExprKind::Convert(operand) = self.exprs[expr].kind {
            expr = operand;
        }
        &self.exprs[expr].kind
    }

    /// The value of the right side of an operator, which an update may have evaluated already.
    pub(super) fn right_operand(&mut self, expr: Expr) -> Result<Value> {
        match self.update {
            Some(Update { operand: Some((evaluated, value)), .. }) if evaluated == expr => Ok(value),
            _ => self.value(expr),
        }
    }

    /// The value of [`ExprKind::Previous`].
    pub(super) fn previous(&mut self) -> Result<Value> {
        let mut update = self.update.take().ok_or_else(|| Diagnostic::internal(self.b.span, "no update"))?;
        let value = self.load(&update.place)?;
        update.previous = Some(value);
        self.update = Some(update);
        Ok(value)
    }

    /// What `place` holds once `value` is stored to it: a bit-field keeps only its own bits.
    fn as_kept(&mut self, place: &Place, value: Value) -> Value {
        let Place::Bits(_, ty, index) = *place else { return value };
        let field = &self.types.fields(ty)[index as usize];
        self.extract_bits(value, &crate::Field { first_bit: 0, ..field.clone() })
    }
}
