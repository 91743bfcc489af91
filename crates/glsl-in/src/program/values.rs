//! Makes expressions, evaluates constants, and follows an access to its variable.

use base::{Result, Span};
use ir::{Access, ConstKind, Op, Scalar};
use sema::{Expr, ExprKind, Shape, Stmt, StmtKind, Type, Variable};

use crate::builtins::Action;
use crate::declare::block::MEMORY_DECORATIONS;
use crate::error::{ensure, error};
use crate::program::Program;

impl Program {
    pub fn type_of(&self, expr: Expr) -> Type {
        self.tree[expr].ty
    }

    pub fn mention(&mut self, variable: Variable, span: Span) -> Result<Expr> {
        self.tree
            .add(ExprKind::Variable(variable), self.tree.variables[variable].ty, span)
    }

    pub fn operation(&mut self, op: Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        self.tree.operation(op, operands, ty, span)
    }

    pub fn intrinsic(&mut self, action: Action, arguments: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        let row = self.intrinsics.add(action);
        let arguments = self.tree.list(arguments);
        self.tree
            .add_with(ExprKind::Intrinsic(row, arguments), ty, span, action.purity())
    }

    /// The value of `ty` in which every scalar is zero.
    pub fn zero(&mut self, ty: Type, span: Span) -> Expr {
        let lowered = self.tree.lower_type(ty);
        let zero = self.tree.module.zero(lowered);
        self.tree.constant(zero, ty, span)
    }

    /// A statement that stores `value` in `variable`, whether or not the shader itself may.
    pub fn assignment(&mut self, variable: Variable, value: Expr, span: Span) -> Result<Stmt> {
        let target = self.mention(variable, span)?;
        let assignment = self.tree.add(ExprKind::Assign(target, value), self.type_of(value), span)?;
        Ok(Stmt { kind: StmtKind::Expr(assignment), span })
    }

    /// Converts as a constructor does.
    pub fn cast(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let data = &self.tree[expr];
        if data.ty == to || to.base().is_none() && self.vector_length(to).is_none() {
            return Ok(expr);
        }
        self.tree.add(ExprKind::Convert(expr), to, data.span)
    }

    pub fn cast_scalars(&mut self, expr: Expr, scalar: Scalar) -> Result<Expr> {
        let ty = self.with_scalar(self.type_of(expr), scalar);
        self.cast(expr, ty)
    }

    pub fn evaluate(&mut self, expr: Expr) -> Option<ir::Const> {
        self.tree.evaluate(expr, &self.intrinsics)
    }

    /// The value of a constant expression, which may be specializable.
    pub fn constant(&mut self, expr: Expr) -> Result<ir::Const> {
        match self.evaluate(expr) {
            Some(constant) => Ok(constant),
            None => error(self.tree[expr].span, "this must be a constant expression"),
        }
    }

    pub fn require_integer(&self, expr: Expr) -> Result<()> {
        let ty = self.type_of(expr);
        let is_integer = matches!(ty, Type::Numeric(base, Shape::Scalar) if base.scalar.is_integer());
        ensure!(
            is_integer,
            self.tree[expr].span,
            "expected an integer, but this is `{}`",
            self.describe(ty)
        );
        Ok(())
    }

    pub fn integer_constant(&mut self, expr: Expr) -> Result<ir::Const> {
        self.require_integer(expr)?;
        self.constant(expr)
    }

    /// The value of a scalar, if it is known before specialization.
    pub fn known(&mut self, expr: Expr) -> Option<ir::Number> {
        let constant = self.evaluate(expr)?;
        self.tree.module.as_number(constant)
    }

    /// Whether `expr` is a constant of which every scalar is zero.
    pub fn is_zero(&mut self, expr: Expr) -> bool {
        let Some(constant) = self.evaluate(expr) else { return false };
        let mut pending = vec![constant];
        let mut seen = base::HashSet::default();
        while let Some(next) = pending.pop() {
            match &self.tree.module[next].kind {
                ConstKind::Zero => {}
                ConstKind::Number(number) if number.bits() == 0 => {}
                ConstKind::Composite(parts) => pending.extend(parts.iter().filter(|&&part| seen.insert(part))),
                _ => return false,
            }
        }
        true
    }

    pub fn known_u32(&mut self, expr: Expr) -> Result<u32> {
        let constant = self.integer_constant(expr)?;
        match self.tree.module.as_u32(constant) {
            Some(value) => Ok(value),
            None => error(self.tree[expr].span, "this must not be negative, nor depend on a specialization constant"),
        }
    }

    /// `expr`, then what it is a part of, and so on.
    pub fn path(&self, expr: Expr) -> impl Iterator<Item = Expr> {
        std::iter::successors(Some(expr), |&expr| match self.tree[expr].kind {
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => Some(whole),
            _ => None,
        })
    }

    /// The variable that `expr` is a part of.
    pub fn root(&self, expr: Expr) -> Option<Variable> {
        if let ExprKind::Variable(variable) = self.tree[self.path(expr).last()?].kind {
            Some(variable)
        } else {
            None
        }
    }

    /// The memory qualifiers of `expr`.
    pub fn access_of(&self, expr: Expr) -> Access {
        let mut access = Access::empty();
        for part in self.path(expr) {
            match self.tree[part].kind {
                ExprKind::Variable(variable) => access |= self.traits[variable].words.access(),
                ExprKind::Field(whole, index) => {
                    let field = &self.tree.types.fields(self.type_of(whole))[index as usize];
                    for (flag, decoration) in MEMORY_DECORATIONS {
                        if field.decorations.iter().any(|it| it.kind == decoration) {
                            access |= flag;
                        }
                    }
                }
                _ => {}
            }
        }
        access
    }

    pub fn check_readable(&self, expr: Expr) -> Result<()> {
        let is_hidden = self.access_of(expr).contains(Access::WRITE_ONLY) && !self.is_opaque(self.type_of(expr));
        ensure!(!is_hidden, self.tree[expr].span, "this is `writeonly`, and cannot be read");
        Ok(())
    }
}
