//! Implicit conversions, and the evaluation of constants.

use base::Result;
use ir::{ImageFormat, ImageType, Scalar};
use sema::{Expr, ExprKind, Shape, Type};

use crate::dialect::{Dialect, NEVER, since};
use crate::parser::{Parser, ensure, error};

/// How far an implicit conversion strays, as overloads are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    Promotion,
    Conversion,
    IntegerToFloat,
    IntegerToDouble,
}

impl Dialect {
    pub fn scalar_rank(&self, from: Scalar, to: Scalar) -> Option<Rank> {
        if from == to {
            return Some(Rank::Exact);
        }
        let is_explicit =
            || self.enabled.iter().any(|it| it.contains("explicit_arithmetic") || it.contains("implicit_conv"));
        let gate = if (from, to) == (Scalar::I32, Scalar::U32) {
            since(400, NEVER).or("ARB_gpu_shader5")
        } else {
            since(110, NEVER)
        };
        if from == Scalar::Bool
            || to == Scalar::Bool
            || from.bits() > to.bits()
            || !(self.allows(gate) || is_explicit())
        {
            return None;
        }
        match (from.is_float(), to.is_float()) {
            (true, true) if from.bits() * 2 == to.bits() => Some(Rank::Promotion),
            (true, true) => Some(Rank::Conversion),
            (true, false) => None,
            (false, true) => Some(if to == Scalar::F64 { Rank::IntegerToDouble } else { Rank::IntegerToFloat }),
            _ if from.bits() == to.bits() && to.is_signed() => None,
            _ => Some(if to == Scalar::I32 { Rank::Promotion } else { Rank::Conversion }),
        }
    }

    /// What two operands are both converted to.
    pub fn common_scalar(&self, a: Scalar, b: Scalar) -> Option<Scalar> {
        let wider = [Scalar::F32, Scalar::F64].into_iter().filter(|_| a.is_float() || b.is_float());
        [a, b].into_iter().chain(wider).find(|&to| self.scalar_rank(a, to).and(self.scalar_rank(b, to)).is_some())
    }
}

impl Parser<'_> {
    pub fn rank(&self, from: Type, to: Type) -> Option<Rank> {
        match (from, to) {
            _ if from == to => Some(Rank::Exact),
            (Type::Numeric(a, shape), Type::Numeric(b, other)) if shape == other => {
                self.dialect.scalar_rank(a.scalar, b.scalar)
            }
            _ => self.is_alike(from, to).then_some(Rank::Exact),
        }
    }

    /// Whether two types differ at most in the formats of their images.
    fn is_alike(&self, a: Type, b: Type) -> bool {
        let plain =
            |ty| self.image_of(ty).filter(|it| it.storage).map(|it| ImageType { format: ImageFormat::Unknown, ..it });
        match self.tree.types.as_array(a).zip(self.tree.types.as_array(b)) {
            Some((a, b)) => a.length == b.length && self.is_alike(a.element, b.element),
            None => plain(a).is_some() && plain(a) == plain(b),
        }
    }

    /// Converts as a constructor does.
    pub fn cast(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let data = &self.tree[expr];
        if data.ty == to || to.base().is_none() {
            return Ok(expr);
        }
        self.tree.add(ExprKind::Convert(expr), to, data.span)
    }

    pub fn cast_scalars(&mut self, expr: Expr, scalar: Scalar) -> Result<Expr> {
        self.cast(expr, self.type_of(expr).with_base(scalar))
    }

    /// Converts implicitly.
    pub fn convert(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let (from, span) = (self.type_of(expr), self.tree[expr].span);
        ensure!(
            self.rank(from, to).is_some(),
            span,
            "expected `{}`, but this is `{}`",
            self.describe(to),
            self.describe(from)
        );
        self.cast(expr, to)
    }

    pub fn evaluate(&mut self, expr: Expr) -> Option<ir::Const> {
        self.tree.evaluate(expr, &self.intrinsics)
    }

    /// The value of a constant expression, which may be specializable.
    pub fn constant(&mut self, expr: Expr) -> Result<ir::Const> {
        self.evaluate(expr).map_or_else(|| error(self.tree[expr].span, "this must be a constant expression"), Ok)
    }

    pub fn require_integer(&self, expr: Expr) -> Result<()> {
        let ty = self.type_of(expr);
        let is_integer = matches!(ty, Type::Numeric(base, Shape::Scalar) if base.scalar.is_integer());
        ensure!(is_integer, self.tree[expr].span, "expected an integer, but this is `{}`", self.describe(ty));
        Ok(())
    }

    pub fn integer_constant(&mut self, expr: Expr) -> Result<ir::Const> {
        self.require_integer(expr)?;
        self.constant(expr)
    }

    /// The value of a scalar, if it is known before specialization.
    pub fn known(&mut self, expr: Expr) -> Option<ir::Number> {
        self.evaluate(expr).and_then(|constant| self.tree.module.as_number(constant))
    }

    pub fn known_u32(&mut self, expr: Expr) -> Result<u32> {
        let constant = self.integer_constant(expr)?;
        let message = "this must not be negative, nor depend on a specialization constant";
        self.tree.module.as_u32(constant).map_or_else(|| error(self.tree[expr].span, message), Ok)
    }

    pub fn known_integer(&mut self, parse: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<u32> {
        parse(self).and_then(|expr| self.known_u32(expr))
    }
}
