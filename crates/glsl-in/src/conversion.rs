//! Implicit conversions.

use base::Result;
use ir::Scalar;
use sema::{Expr, Type};

use crate::dialect::{Dialect, NEVER, since};
use crate::error::ensure;
use crate::program::Program;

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
    /// `None` if there is no implicit conversion.
    pub fn scalar_rank(&self, from: Scalar, to: Scalar) -> Option<Rank> {
        if from == to {
            return Some(Rank::Exact);
        }
        if from.is_small_float() || to.is_small_float() {
            return small_float_rank(from, to);
        }
        let is_explicit = || {
            self.enabled
                .iter()
                .any(|it| it.contains("explicit_arithmetic") || it.contains("implicit_conv"))
        };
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
        let is_common = |to: &Scalar| self.scalar_rank(a, *to).is_some() && self.scalar_rank(b, *to).is_some();
        let candidates: &[Scalar] = if a.is_float() || b.is_float() {
            &[a, b, Scalar::F32, Scalar::F64]
        } else {
            &[a, b]
        };
        candidates.iter().copied().find(is_common)
    }
}

/// A small float is widened only to a type that has all of its values.
fn small_float_rank(from: Scalar, to: Scalar) -> Option<Rank> {
    use Scalar::{BF16, E2M1, E4M3, E5M2, F16, F32, F64, UE8M0};
    match (from, to) {
        _ if !from.is_small_float() => None,
        (UE8M0, _) | (BF16, F16) => None,
        (BF16, F32) | (_, F16) => Some(Rank::Promotion),
        (_, BF16 | F32 | F64) | (E2M1, E5M2 | E4M3) => Some(Rank::Conversion),
        _ => None,
    }
}

pub fn conversion_rank(dialect: &Dialect, program: &Program, from: Type, to: Type) -> Option<Rank> {
    match (from, to) {
        _ if from == to => Some(Rank::Exact),
        (Type::Numeric(a, shape), Type::Numeric(b, other)) if shape == other => dialect.scalar_rank(a.scalar, b.scalar),
        _ if program.is_long_vector(from) && program.has_same_shape(from, to) => {
            dialect.scalar_rank(program.component_of(from)?, program.component_of(to)?)
        }
        _ => program.is_alike(from, to).then_some(Rank::Exact),
    }
}

/// Converts implicitly.
pub fn convert(dialect: &Dialect, program: &mut Program, expr: Expr, to: Type) -> Result<Expr> {
    let from = program.type_of(expr);
    let span = program.tree[expr].span;
    ensure!(
        conversion_rank(dialect, program, from, to).is_some(),
        span,
        "expected `{}`, but this is `{}`",
        program.describe(to),
        program.describe(from)
    );
    program.cast(expr, to)
}
