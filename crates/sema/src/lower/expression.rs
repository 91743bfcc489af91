//! Expressions, as values.

use base::{Diagnostic, Result, limits};
use ir::{Builder, Flags, Op, Operands, Value};
use smallvec::SmallVec;

use super::assignment::{lower_assignment, lower_update, previous_value, right_operand};
use super::call::lower_call;
use crate::{Expr, ExprKind, Lowerer, Purity, Shape, Type};

impl Lowerer<'_> {
    pub(super) fn flatten_into(&mut self, ty: Type, parts: &[Expr]) -> Result<Value> {
        let mut values = self.values(parts)?;
        let exprs = self.exprs;
        let shapes = || parts.iter().map(|&part| exprs[part].ty.base().map(|_| exprs[part].ty.shape()));
        if let Type::Numeric(base, shape) = ty {
            let lanes: Option<u32> = shapes().map(|it| it.filter(|it| !it.is_grid()).map(Shape::count)).sum();
            let are_vectors = shapes().all(|it| it.is_some_and(|it| it.count() == shape.extent().1));
            if lanes == Some(shape.count()) && (are_vectors || !shape.is_grid()) {
                for value in values.iter_mut() {
                    *value = self.b.convert(*value, base.scalar);
                }
                return Ok(self.assemble(ty, &values));
            }
        }
        let mut leaves = Vec::new();
        for (&part, value) in parts.iter().zip(values) {
            self.leaves(value, exprs[part].ty, &mut leaves)?;
        }
        self.fill(ty, &mut leaves.into_iter())
    }

    pub fn value(&mut self, expr: Expr) -> Result<Value> {
        let outer = std::mem::take(&mut self.is_assigned);
        let value = match self.leading_value(expr) {
            Some(_) => self.chain(expr),
            None => self.within(expr, |this| this.compute(expr)),
        };
        self.is_assigned = outer;
        value
    }

    /// The [leading operand](crate::Exprs::leading_operand) of `expr`, unless it need not be evaluated.
    fn leading_value(&self, expr: Expr) -> Option<Expr> {
        match self.exprs[expr].kind {
            ExprKind::Comma(first, _) if self.exprs[first].purity != Purity::Writing => None,
            kind => self.exprs.leading_operand(kind),
        }
    }

    /// A chain such as `a + b - c`, which generated code makes far longer than the stack is deep.
    fn chain(&mut self, last: Expr) -> Result<Value> {
        let mut links = SmallVec::<[Expr; 4]>::new();
        let mut first = last;
        while let Some(earlier) = self.leading_value(first) {
            links.push(first);
            first = earlier;
        }
        let mut value = self.within(first, |this| this.compute(first))?;
        while let Some(link) = links.pop() {
            value = self.within(link, |this| this.link(link, value))?;
        }
        Ok(value)
    }

    /// The value of a link of a chain, given that of its leading operand.
    fn link(&mut self, expr: Expr, leading: Value) -> Result<Value> {
        let exprs = self.exprs;
        let ty = self.exprs[expr].ty;
        match exprs[expr].kind {
            ExprKind::Convert(operand) => {
                if ty.flavor().is_relaxed() {
                    relax_unpacked(self.b.function, leading);
                }
                self.convert(leading, exprs[operand].ty, ty)
            }
            ExprKind::ShortCircuit(op, _, right) => self.short_circuit(op, leading, right),
            ExprKind::Comma(_, second) => self.value(second),
            ExprKind::Operation(op, operands) => {
                let right = right_operand(self, exprs[operands][1])?;
                Ok(self.operation(op, &[leading, right], ty))
            }
            _ => Err(Diagnostic::internal(self.b.span, "this is no link of a chain")),
        }
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Result<Operands> {
        let mut values = Operands::new();
        for &expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    /// Like [`Self::values`], for the arguments of a call.
    pub fn arguments(&mut self, arguments: &[Expr]) -> Result<Operands> {
        if !self.goes_backwards(arguments) {
            return self.values(arguments);
        }
        let mut values: Operands = arguments
            .iter()
            .rev()
            .map(|&argument| self.value(argument))
            .collect::<Result<_>>()?;
        values.reverse();
        Ok(values)
    }

    /// The order of the `arguments` of a call only shows if one of them writes.
    pub(super) fn goes_backwards(&self, arguments: &[Expr]) -> bool {
        self.conventions.evaluates_arguments_backwards
            && arguments.iter().any(|&argument| self.exprs[argument].purity == Purity::Writing)
    }

    /// Evaluates `expr` for what it does.
    pub fn effect(&mut self, expr: Expr) -> Result<()> {
        if self.exprs[expr].purity == Purity::Writing {
            self.value(expr)?;
        }
        Ok(())
    }

    /// Runs `lower` with the span and the precision of `expr`.
    pub(super) fn within<T>(&mut self, expr: Expr, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let data = &self.exprs[expr];
        let outer = (self.b.span, self.b.attributes);
        self.b.span = data.span.or(self.b.span);
        self.b.attributes.flags.set(Flags::RELAXED, data.ty.flavor().is_relaxed());
        self.b
            .attributes
            .flags
            .set(Flags::PRECISE, self.is_precise || self.program.precise[expr]);
        self.depth += 1;
        if !self.expanding.is_empty() {
            self.program.expanded += 1;
        }
        if self.depth > 2 * limits::EXPRESSION_DEPTH.max + 2 {
            return Err(limits::EXPRESSION_DEPTH.exceeded(self.b.span));
        }
        let result = lower(self).map_err(|error| error.or_at(data.span));
        self.depth -= 1;
        (self.b.span, self.b.attributes) = outer;
        result
    }

    fn compute(&mut self, expr: Expr) -> Result<Value> {
        let exprs = self.exprs;
        let ty = self.exprs[expr].ty;
        match exprs[expr].kind {
            ExprKind::Constant(constant) => Ok(constant.into()),
            ExprKind::String(_) => Ok(self.nothing()),
            ExprKind::Construct(parts) if ty.base().is_none() => {
                let parts = self.values(&exprs[parts])?;
                Ok(self.assemble(ty, &parts))
            }
            ExprKind::Construct(parts) | ExprKind::Flatten(parts) => self.flatten_into(ty, &exprs[parts]),
            ExprKind::Operation(op, operands) => {
                let values = self.values(&exprs[operands])?;
                Ok(self.operation(op, &values, ty))
            }
            ExprKind::Conditional(condition, accept, reject) => self.conditional(condition, accept, reject, ty),
            ExprKind::Assign(target, value) => Ok(lower_assignment(self, target, value)?.result),
            ExprKind::Update { target, value, form } => Ok(lower_update(self, target, value, form)?.result),
            ExprKind::Previous => previous_value(self),
            ExprKind::Comma(_, second) => self.value(second),
            ExprKind::Call(function, arguments) => lower_call(self, function, &exprs[arguments]),
            ExprKind::Intrinsic(row, arguments) => {
                let language = self.language;
                language.lower_intrinsic(self, row, &exprs[arguments], ty)
            }
            _ => {
                let place = self.place(expr)?;
                self.load(&place)
            }
        }
    }

    fn operation(&mut self, op: Op, values: &[Value], ty: Type) -> Value {
        use Op::*;
        let lowered = self.lower_type(ty);
        match op {
            Bitcast | Convert => self.map(ty, values, |b, parts| {
                let part = if ty.shape().is_grid() { b.module.types.part(lowered, 0) } else { None };
                b.emit(op, part.unwrap_or(lowered), parts)
            }),
            Select if ty.base().is_none() => self.b.emit(op, lowered, values),
            Scale | MatrixMul | OuterProduct | Transpose | Determinant | Inverse | Refract => self.b.op(op, values),
            BitFieldExtract | BitFieldInsert => self.b.op(op, values),
            _ if matches!(op.signature(), ir::Signature::Fixed(..)) => self.b.op(op, values),
            _ => self.map(ty, values, |b, parts| b.lanewise(op, parts)),
        }
    }

    /// Gives a `ty` by running `apply` on `values`, or on each of their vectors in turn if `ty` is a matrix.
    pub fn map(
        &mut self,
        ty: Type,
        values: &[Value],
        mut apply: impl FnMut(&mut Builder<'_>, &[Value]) -> Value,
    ) -> Value {
        if !ty.shape().is_grid() {
            return apply(&mut self.b, values);
        }
        let lowered = self.lower_type(ty);
        self.b.construct_with(lowered, |b, index| {
            let vectors: Operands = values.iter().map(|&value| b.extract(value, index)).collect();
            apply(b, &vectors)
        })
    }

    /// `&&` or `||`, which branches only if evaluating the right side could be noticed.
    fn short_circuit(&mut self, op: Op, left: Value, right: Expr) -> Result<Value> {
        if let Some(known) = self.b.module.as_number(left) {
            return if known.to_bool() == (op == Op::And) { self.value(right) } else { Ok(left) };
        }
        if self.exprs[right].purity <= Purity::Harmless {
            let right = self.value(right)?;
            return Ok(self.b.op(op, &[left, right]));
        }
        let result = self.b.spill(left);
        let is_open = if op == Op::And { left } else { self.b.op(Op::Not, &[left]) };
        let then = self.block(|this| {
            let right = this.value(right)?;
            this.b.store(result, right);
            Ok(())
        })?;
        let otherwise = self.b.block(|_| {});
        self.b.branch(is_open, then, otherwise);
        Ok(self.b.load(result))
    }

    /// `?:`, which is a selection if both sides are harmless scalars or vectors, and otherwise a branch.
    fn conditional(&mut self, condition: Expr, accept: Expr, reject: Expr, ty: Type) -> Result<Value> {
        let condition = self.value(condition)?;
        if let Some(known) = self.b.module.as_number(condition) {
            return self.value(if known.to_bool() { accept } else { reject });
        }
        let is_harmless = self.exprs[accept].purity.max(self.exprs[reject].purity) <= Purity::Harmless;
        if is_harmless && matches!(ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(_))) {
            let accept = self.value(accept)?;
            let reject = self.value(reject)?;
            return Ok(self.b.lanewise(Op::Select, &[condition, accept, reject]));
        }
        let lowered = self.lower_type(ty);
        let result = (ty != Type::Void).then(|| Value::from(self.b.local("", lowered)));
        let mut arm = |expr| {
            self.block(|this| {
                let value = this.value(expr)?;
                if let Some(result) = result {
                    this.store_pointer(result, value)?;
                }
                Ok(())
            })
        };
        let then = arm(accept)?;
        let otherwise = arm(reject)?;
        self.b.branch(condition, then, otherwise);
        Ok(result.map_or(condition, |result| self.b.load(result)))
    }
}

/// A conversion to less precision is no instruction. Where its `value` was unpacked from 16 bits, the unpacking can say it.
fn relax_unpacked(function: &mut ir::Function, value: Value) {
    let lanes = match function.definition(value) {
        Some((Op::Construct, lanes)) => Operands::from_slice(lanes),
        _ => Operands::from_slice(&[value]),
    };
    for lane in lanes {
        if let Some((Op::Extract(_), &[Value::Inst(pair)])) = function.definition(lane)
            && function[pair].op == Op::UnpackHalf2x16
        {
            function[pair].attributes.flags |= Flags::RELAXED;
        }
    }
}
