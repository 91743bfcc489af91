//! Unary, binary and conditional operators, and assignments.

use base::{Diagnostic, Result, Span};
use ir::{Op, Scalar};
use preprocess::Punctuation::{self, *};
use sema::{Base, Expr, ExprKind, Flavor, Shape, Type, UpdateForm};
use smallvec::SmallVec;

use super::{Checker, error};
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

impl Checker<'_> {
    pub fn operation(&mut self, op: Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        let expr = self.tree.add(ExprKind::Operation(op, operands.into()), ty, span)?;
        if ty.flavor() != Flavor::Literal {
            return Ok(expr);
        }
        self.folded(expr).map(Ok).unwrap_or_else(|| {
            // What cannot be worked out, such as a division by zero, is left to the target at its usual width.
            let ty = ty.base().map_or(ty, |base| ty.with_base(scalars::concrete(base)));
            let operands = operands.iter().map(|&operand| self.coerce(operand, ty)).collect::<Result<_>>()?;
            self.tree.add(ExprKind::Operation(op, operands), ty, span)
        })
    }

    fn misapplied(&self, operator: Punctuation, operands: &[Expr], span: Span) -> Diagnostic {
        let types: Vec<_> =
            operands.iter().map(|&operand| format!("`{}`", self.spell(self.type_of(operand)))).collect();
        Diagnostic::error(span, format!("`{}` cannot be applied to {}", operator.text(), types.join(" and ")))
    }

    pub(super) fn unary(&mut self, operator: Punctuation, operand: Expr, span: Span) -> Result<Expr> {
        if matches!(operator, PlusPlus | MinusMinus) {
            return self.step(operator, operand, UpdateForm::Prefix, span);
        }
        let operand = self.settled(operand)?;
        let Some(base) = self.type_of(operand).base().filter(|base| operator != Tilde || !base.scalar.is_float())
        else {
            return self
                .overloaded(operator.text(), &[operand], span)?
                .ok_or_else(|| self.misapplied(operator, &[operand], span));
        };
        let ty = self.type_of(operand).with_base(if operator == Bang {
            Scalar::Bool.into()
        } else {
            scalars::promoted(base)
        });
        let operand = self.coerce(operand, ty)?;
        match operator {
            Plus => Ok(operand),
            _ => self.operation(if operator == Minus { Op::Negate } else { Op::Not }, &[operand], ty, span),
        }
    }

    /// `++` or `--`.
    pub(super) fn step(&mut self, operator: Punctuation, target: Expr, form: UpdateForm, span: Span) -> Result<Expr> {
        let ty = self.type_of(target);
        let is_countable = |base: &Base| base.scalar != Scalar::Bool && !matches!(base.flavor, Flavor::Named(_));
        let base = ty
            .base()
            .filter(|base| is_countable(base) || self.rules.steps_any_number)
            .ok_or_else(|| self.misapplied(operator, &[target], span))?;
        let one = self.tree.number(1, span);
        let one = self.coerce(one, Type::Numeric(base, Shape::Scalar))?;
        self.update(operator, target, one, form, span)
    }

    fn update(
        &mut self,
        operator: Punctuation,
        target: Expr,
        operand: Expr,
        form: UpdateForm,
        span: Span,
    ) -> Result<Expr> {
        self.require_writable(target)?;
        let ty = self.type_of(target);
        let previous = self.tree.add(ExprKind::Previous, ty, self.tree[target].span)?;
        let value = self.arithmetic(operator, previous, operand, span)?;
        let value =
            if matches!(ty.flavor(), Flavor::Named(_)) { self.coerce(value, ty)? } else { self.convert(value, ty)? };
        self.tree.add(ExprKind::Update { target, value, form }, ty, span)
    }

    /// A chain such as `a + b - c`, which generated code makes far longer than the stack is deep.
    pub(super) fn operator_chain(&mut self, last: &syntax::Expr) -> Result<Expr> {
        let mut links = SmallVec::<[&syntax::Expr; 4]>::new();
        let mut first = last;
        while let syntax::ExprKind::Binary(_, left, _) = first.kind {
            links.push(first);
            first = left;
        }
        let mut value = self.expression(first)?;
        while let Some(&syntax::Expr { kind: syntax::ExprKind::Binary(operator, _, right), span, .. }) = links.pop() {
            value = self.binary(operator, value, right, span)?;
        }
        Ok(value)
    }

    fn binary(&mut self, operator: Punctuation, left: Expr, right: &syntax::Expr, span: Span) -> Result<Expr> {
        if operator == Equal {
            self.require_writable(left)?;
            let ty = self.type_of(left);
            let value = if self.rules.assigns_lists {
                self.initializer(right, ty)?
            } else {
                self.expression(right).and_then(|it| self.convert(it, ty))?
            };
            return self.tree.add(ExprKind::Assign(left, value), ty, span);
        }
        let right = self.expression(right)?;
        match operator {
            Comma => {
                let right = self.concrete(right)?;
                self.tree.add(ExprKind::Comma(left, right), self.type_of(right), span)
            }
            PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual | AmpEqual | PipeEqual | CaretEqual
            | ShiftLeftEqual | ShiftRightEqual => self.update(operator, left, right, UpdateForm::Compound, span),
            EqualEqual | BangEqual
                if self.rules.compares_aggregates
                    && self.type_of(left).base().is_none()
                    && self.type_of(left) == self.type_of(right) =>
            {
                let equal = self
                    .intrinsic("equal aggregates", None, &[], &[left, right], span)?
                    .map_or_else(super::follow_up, Ok)?;
                if operator == EqualEqual { Ok(equal) } else { self.unary(Bang, equal, span) }
            }
            _ if self.type_of(left).base().and(self.type_of(right).base()).is_none()
                && let Some(call) = self.overloaded(operator.text(), &[left, right], span)? =>
            {
                Ok(call)
            }
            _ => self.arithmetic(operator, left, right, span),
        }
    }

    fn arithmetic(&mut self, operator: Punctuation, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let (a, b) = (self.type_of(left), self.type_of(right));
        let (Some(op), Some((first, second)), Some(shape)) =
            (operation(operator), a.base().zip(b.base()), scalars::common_shape(a.shape(), b.shape()))
        else {
            return Err(self.misapplied(operator, &[left, right], span));
        };
        let is_logical = matches!(operator, AmpAmp | PipePipe);
        let is_shift = matches!(op, Op::ShiftLeft | Op::ShiftRight);
        let is_test = matches!(op.signature(), ir::Signature::Test(..));
        let mut base = match op {
            _ if is_logical => Scalar::Bool.into(),
            _ if is_shift && (first.flavor != Flavor::Literal || second.flavor != Flavor::Literal) => {
                self.shifted_base(left, second)
            }
            Op::Equal | Op::NotEqual | Op::And | Op::Or if first == second && first.scalar == Scalar::Bool => first,
            _ => scalars::promoted(scalars::common_base(first, second, self.rules)),
        };
        if (is_shift || matches!(op, Op::And | Op::Or | Op::Xor))
            && !is_logical
            && (first.scalar.is_float() || second.scalar.is_float())
        {
            return Err(self.misapplied(operator, &[left, right], span).hint("it needs integers"));
        }
        if op == Op::Rem && base == Scalar::F64.into() && !self.rules.has_double_remainder {
            return Err(self.misapplied(operator, &[left, right], span).hint("convert to `float` first"));
        }
        if [left, right].iter().any(|&operand| !matches!(self.tree[operand].kind, ExprKind::Constant(_))) {
            base = scalars::concrete(base);
        }
        let ty = Type::Numeric(base, shape);
        let [left, right] = [left, right].map(|operand| self.operand(operand, ty, is_test && first == second));
        let (left, mut right) = (left?, right?);
        if is_logical && self.is_modern() {
            if shape.count() > 1 {
                let error = Diagnostic::error(span, format!("`{}` needs scalars from HLSL 2021 on", operator.text()));
                return Err(error.hint(format!("use `{}(a, b)`", op.name())));
            }
            return self.tree.add(ExprKind::ShortCircuit(op, left, right), ty, span);
        }
        if is_shift {
            // HLSL takes the count modulo the width.
            let mask = self.tree.number(base.scalar.bits() - 1, span);
            let mask = self.coerce(mask, ty)?;
            right = self.operation(Op::And, &[right, mask], ty, span)?;
        }
        let result = self.operation(op, &[left, right], if is_test { ty.with_base(Scalar::Bool) } else { ty }, span)?;
        // As in DXC, the values of one enumeration combine into another of them.
        let is_enumerated = a == b && matches!(first.flavor, Flavor::Named(_)) && !is_test && !is_logical;
        if is_enumerated { self.coerce(result, a) } else { Ok(result) }
    }

    /// The type in which `value` is shifted by a `count`. DXC makes a literal an `int`, or a `uint` beside a `uint`.
    fn shifted_base(&self, value: Expr, count: Base) -> Base {
        let own = scalars::promoted(self.concrete_type(value).base().unwrap_or(count));
        let is_literal = self.type_of(value).flavor() == Flavor::Literal;
        if !is_literal || self.rules.shifts_literals_as_they_are || own.scalar.bits() == 64 {
            return own;
        }
        let is_unsigned = count.scalar == Scalar::U32 && scalars::precision(count) == 32;
        if is_unsigned { Scalar::U32.into() } else { Scalar::I32.into() }
    }

    /// The values of one scoped enumeration can be compared, though they convert to nothing.
    fn operand(&mut self, operand: Expr, ty: Type, is_compared_to_its_like: bool) -> Result<Expr> {
        if is_compared_to_its_like && self.type_of(operand).shape() == ty.shape() {
            self.coerce(operand, ty)
        } else {
            self.convert(operand, ty)
        }
    }

    pub(super) fn conditional(&mut self, [condition, accept, reject]: [Expr; 3], span: Span) -> Result<Expr> {
        let (test, a, b) = (self.type_of(condition), self.type_of(accept), self.type_of(reject));
        let mismatch = || {
            Diagnostic::error(span, format!("`?:` cannot choose between `{}` and `{}`", self.spell(a), self.spell(b)))
        };
        let mut ty = match a.base().zip(b.base()) {
            Some((first, second)) => {
                let shape =
                    scalars::common_shape(a.shape(), b.shape()).and_then(|it| scalars::common_shape(it, test.shape()));
                Type::Numeric(scalars::common_base(first, second, self.rules), shape.ok_or_else(mismatch)?)
            }
            None if self.kind_of(a) == Some(Kind::HeapElement) && a == b => {
                return error(
                    span,
                    "`?:` cannot choose between elements of a descriptor heap; choose between their indices",
                );
            }
            None if self.cost(b, a).is_some() => a,
            None => self.cost(a, b).map(|_| b).ok_or_else(mismatch)?,
        };
        let is_lanewise = test.shape().count() > 1;
        if is_lanewise && (self.is_modern() || ty.base().is_none()) {
            let error = Diagnostic::error(self.tree[condition].span, "the condition of `?:` must be a scalar");
            return Err(error.hint("use `select(condition, a, b)`"));
        }
        let is_harmless = self.tree[accept].purity.max(self.tree[reject].purity) < sema::Purity::Writing;
        if is_lanewise || !self.is_modern() && ty.base().is_some() && !is_harmless {
            ty = ty.base().map_or(ty, |base| ty.with_base(scalars::concrete(base)));
            let operands = [
                self.convert(condition, ty.with_base(Scalar::Bool))?,
                self.convert(accept, ty)?,
                self.convert(reject, ty)?,
            ];
            return self.operation(Op::Select, &operands, ty, span);
        }
        let kind = ExprKind::Conditional(
            self.convert(condition, Type::BOOL)?,
            self.convert(accept, ty)?,
            self.convert(reject, ty)?,
        );
        let expr = self.tree.add(kind, ty, span)?;
        Ok(self.folded(expr).unwrap_or(expr))
    }
}
