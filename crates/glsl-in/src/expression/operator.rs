//! The typing of operators.

use base::{Result, Span};
use ir::{Number, Op, Scalar};
use preprocess::Punctuation as P;
use sema::{Expr, ExprKind, Purity, Shape, Type, UpdateForm};

use crate::builtins::Action;
use crate::dialect::{since, with};
use crate::parser::{Parser, ensure, error};
use crate::types::Class;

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
    (scalar != Scalar::Bool).then_some(op)
}

impl Parser<'_> {
    pub fn operation(&mut self, op: Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        self.tree.add(ExprKind::Operation(op, operands.into()), ty, span)
    }

    pub(super) fn apply_unary(&mut self, operator: P, operand: Expr, span: Span) -> Result<Expr> {
        self.check_readable(operand)?;
        let ty = self.type_of(operand);
        let is_number = ty.scalar().is_some_and(|it| it != Scalar::Bool);
        match operator {
            P::PlusPlus | P::MinusMinus => self.step(operator, operand, UpdateForm::Prefix, span),
            P::Plus if is_number => self.tree.add(ExprKind::Convert(operand), ty, span),
            P::Minus if is_number => self.operation(Op::Negate, &[operand], ty, span),
            P::Minus if self.class_of(ty) == Some(Class::Cooperative) => {
                self.intrinsic(Action::Emit(Op::Negate), &[operand], ty, span)
            }
            P::Bang if ty == Type::BOOL => self.operation(Op::Not, &[operand], ty, span),
            P::Tilde if ty.scalar().is_some_and(Scalar::is_integer) => self.operation(Op::Not, &[operand], ty, span),
            P::Tilde
                if self.argument_of(ty, Class::Cooperative).and_then(Type::scalar).is_some_and(Scalar::is_integer) =>
            {
                self.intrinsic(Action::Emit(Op::Not), &[operand], ty, span)
            }
            _ => error(span, format!("`{}` cannot be applied to `{}`", operator.text(), self.describe(ty))),
        }
    }

    pub(super) fn apply_binary(&mut self, operator: P, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        self.check_readable(left).and_then(|()| self.check_readable(right))?;
        let (a, b) = (self.type_of(left), self.type_of(right));
        let result = match operator {
            P::AmpAmp | P::PipePipe | P::CaretCaret if (a, b) != (Type::BOOL, Type::BOOL) => None,
            P::AmpAmp => Some(self.tree.add(ExprKind::ShortCircuit(Op::And, left, right), a, span)?),
            P::PipePipe => Some(self.tree.add(ExprKind::ShortCircuit(Op::Or, left, right), a, span)?),
            P::CaretCaret => Some(self.operation(Op::NotEqual, &[left, right], a, span)?),
            P::EqualEqual => self.equality(Op::Equal, left, right, span)?,
            P::BangEqual => self.equality(Op::NotEqual, left, right, span)?,
            _ if a.base().and(b.base()).is_some() => self.arithmetic(operator, left, right, span)?,
            _ if [a, b].map(|ty| self.class_of(ty)).contains(&Some(Class::Reference)) => {
                self.address_arithmetic(operator, left, right, span)?
            }
            _ => self.cooperative_arithmetic(operator, left, right, span)?,
        };
        let message =
            || format!("`{}` cannot be applied to `{}` and `{}`", operator.text(), self.describe(a), self.describe(b));
        result.map_or_else(|| error(span, message()), Ok)
    }

    /// The one type that both convert to.
    fn common_type(&self, a: Type, b: Type) -> Option<Type> {
        match a.scalar().zip(b.scalar()) {
            Some((x, y)) if a.shape() == b.shape() => self.dialect.common_scalar(x, y).map(|it| a.with_base(it)),
            _ => (a == b).then_some(a),
        }
    }

    fn equality(&mut self, op: Op, left: Expr, right: Expr, span: Span) -> Result<Option<Expr>> {
        let ty = self.common_type(self.type_of(left), self.type_of(right));
        let Some(ty) = ty.filter(|&ty| !self.tree.types.summary(ty).holds_objects && !self.lacks_length(ty)) else {
            return Ok(None);
        };
        let operands = [self.cast(left, ty)?, self.cast(right, ty)?];
        Ok(Some(match ty {
            Type::Numeric(_, Shape::Scalar) => self.operation(op, &operands, Type::BOOL, span)?,
            _ => self.intrinsic(Action::Compare(op), &operands, Type::BOOL, span)?,
        }))
    }

    fn arithmetic(&mut self, operator: P, left: Expr, right: Expr, span: Span) -> Result<Option<Expr>> {
        let (Type::Numeric(a, first), Type::Numeric(b, second)) = (self.type_of(left), self.type_of(right)) else {
            return Ok(None);
        };
        if matches!(operator, P::Percent | P::Amp | P::Pipe | P::Caret | P::ShiftLeft | P::ShiftRight) {
            self.require(since(130, 300), operator.text(), span)?;
        }
        if matches!(operator, P::ShiftLeft | P::ShiftRight) {
            let op = operation_of(operator, a.scalar)
                .filter(|_| b.scalar.is_integer() && [first, Shape::Scalar].contains(&second));
            return op.map(|op| self.operation(op, &[left, right], self.type_of(left), span)).transpose();
        }
        let Some(scalar) = self.dialect.common_scalar(a.scalar, b.scalar) else { return Ok(None) };
        let Some(op) = operation_of(operator, scalar) else { return Ok(None) };
        let (left, right) = (self.cast_scalars(left, scalar)?, self.cast_scalars(right, scalar)?);
        let of = |shape| Type::Numeric(scalar.into(), shape);
        let is_scaling = op == Op::Mul && scalar.is_float() && first != second;
        let (op, operands, ty) = match (first, second) {
            _ if matches!(op.signature(), ir::Signature::Test(..)) => {
                (op, [left, right], (first.count() + second.count() == 2).then_some(Type::BOOL))
            }
            (shape, Shape::Scalar) if is_scaling => (Op::Scale, [left, right], Some(of(shape))),
            (Shape::Scalar, shape)
                if is_scaling && self.tree[left].purity.max(self.tree[right].purity) < Purity::Writing =>
            {
                (Op::Scale, [right, left], Some(of(shape)))
            }
            (shape, Shape::Scalar) | (Shape::Scalar, shape) => (op, [left, right], Some(of(shape))),
            _ if op == Op::Mul && (first.is_matrix() || second.is_matrix()) => {
                (Op::MatrixMul, [left, right], product_shape(first, second).map(of))
            }
            _ => (op, [left, right], (first == second).then_some(of(first))),
        };
        ty.map(|ty| self.operation(op, &operands, ty, span)).transpose()
    }

    fn cooperative_arithmetic(&mut self, operator: P, left: Expr, right: Expr, span: Span) -> Result<Option<Expr>> {
        let (whole, other) = if self.type_of(left).base().is_some() { (right, left) } else { (left, right) };
        let ty = self.type_of(whole);
        let Some(component) = self.argument_of(ty, Class::Cooperative) else { return Ok(None) };
        let op = component.scalar().and_then(|it| operation_of(operator, it));
        let action = match op.filter(|op| !matches!(op.signature(), ir::Signature::Test(..))) {
            Some(op) if self.type_of(other) == ty => Action::Emit(op),
            Some(Op::Mul) if self.rank(self.type_of(other), component).is_some() => Action::ScaleCooperative,
            _ => return Ok(None),
        };
        let other = if self.type_of(other) == ty { other } else { self.cast(other, component)? };
        self.intrinsic(action, &[whole, other], ty, span).map(Some)
    }

    /// Counts in blocks, as C counts in elements.
    pub(super) fn address_arithmetic(
        &mut self,
        operator: P,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Option<Expr>> {
        self.require(with("EXT_buffer_reference2"), operator.text(), span)?;
        let (pointer, other) =
            if operator == P::Plus && self.type_of(left).base().is_some() { (right, left) } else { (left, right) };
        let (ty, long) = (self.type_of(pointer), Type::of(Scalar::I64));
        let Some(stride) = self.stride_of(ty).filter(|_| matches!(operator, P::Plus | P::Minus)) else {
            return Ok(None);
        };
        let stride = self.tree.number(Number::from_integer(Scalar::I64, stride.into()), span);
        let address = self.intrinsic(Action::Emit(Op::Bitcast), &[pointer], long, span)?;
        if operator == P::Minus && self.type_of(other) == ty {
            let other = self.intrinsic(Action::Emit(Op::Bitcast), &[other], long, span)?;
            let distance = self.operation(Op::Sub, &[address, other], long, span)?;
            return self.operation(Op::Div, &[distance, stride], long, span).map(Some);
        }
        let count = self.require_integer(other).and_then(|()| self.cast(other, long))?;
        let distance = self.operation(Op::Mul, &[count, stride], long, span)?;
        let moved =
            self.operation(if operator == P::Plus { Op::Add } else { Op::Sub }, &[address, distance], long, span)?;
        self.intrinsic(Action::Emit(Op::Bitcast), &[moved], ty, span).map(Some)
    }

    pub(super) fn choose(&mut self, condition: Expr, accept: Expr, reject: Expr, span: Span) -> Result<Expr> {
        let (condition, a, b) = (self.convert(condition, Type::BOOL)?, self.type_of(accept), self.type_of(reject));
        let Some(ty) = self.common_type(a, b).filter(|&ty| !self.is_opaque(ty) && !self.lacks_length(ty)) else {
            return error(
                span,
                format!("`?:` cannot choose between `{}` and `{}`", self.describe(a), self.describe(b)),
            );
        };
        let kind = ExprKind::Conditional(condition, self.cast(accept, ty)?, self.cast(reject, ty)?);
        self.tree.add(kind, ty, span)
    }

    pub(super) fn assign(&mut self, target: Expr, value: Expr, span: Span) -> Result<Expr> {
        self.check_writable(target).and_then(|()| self.check_readable(value))?;
        let ty = self.type_of(target);
        ensure!(!self.is_opaque(ty) && !self.lacks_length(ty), span, "`{}` cannot be assigned", self.describe(ty));
        let value = self.convert(value, ty)?;
        // The target is evaluated first, which only an update does.
        let is_ordered = self.tree[target].purity.max(self.tree[value].purity) == Purity::Writing
            && self.tree[target].purity > Purity::Harmless;
        let kind = if is_ordered {
            ExprKind::Update { target, value, form: UpdateForm::Compound }
        } else {
            ExprKind::Assign(target, value)
        };
        self.tree.add(kind, ty, span)
    }

    pub(super) fn update(
        &mut self,
        operator: P,
        target: Expr,
        operand: Expr,
        form: UpdateForm,
        span: Span,
    ) -> Result<Expr> {
        self.check_writable(target)?;
        let ty = self.type_of(target);
        let previous = self.tree.add(ExprKind::Previous, ty, span)?;
        let value = self.apply_binary(operator, previous, operand, span).and_then(|value| self.convert(value, ty))?;
        self.tree.add(ExprKind::Update { target, value, form }, ty, span)
    }

    /// `++` or `--`.
    pub(super) fn step(&mut self, operator: P, target: Expr, form: UpdateForm, span: Span) -> Result<Expr> {
        let one = self.tree.number(Number::from_integer(self.type_of(target).scalar().unwrap_or(Scalar::I32), 1), span);
        self.update(if operator == P::PlusPlus { P::Plus } else { P::Minus }, target, one, form, span)
    }
}
