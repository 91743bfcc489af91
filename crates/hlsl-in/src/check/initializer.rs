//! Initialisers and constructors, which HLSL fills scalar by scalar whatever their braces say.

use base::{Result, Span};
use sema::{Arguments, Expr, ExprKind, Shape, Type};

use super::{Checker, error};
use crate::objects::Kind;
use crate::syntax;

impl Checker<'_> {
    /// The value of a new `ty`. An array without a length takes the one that fits.
    pub(super) fn initializer(&mut self, initializer: &syntax::Expr, mut ty: Type) -> Result<Expr> {
        let syntax::ExprKind::List(items) = &initializer.kind else {
            let value = self.expression(initializer)?;
            let is_sized_by_it = self.is_unsized(ty) && self.tree.types.as_array(self.type_of(value)).is_some();
            if is_sized_by_it && self.tree.types.part(ty, 0) == self.tree.types.part(self.type_of(value), 0) {
                return Ok(value);
            }
            return self.convert(value, ty);
        };
        let mut values = Arguments::new();
        self.list(items, &mut values)?;
        if self.is_unsized(ty) {
            let element = self.tree.types.part(ty, 0);
            let count = self.count_leaves(&values).div_ceil(self.tree.types.summary(element).leaves.max(1));
            ty = self.tree.array(element, count.clamp(1, i32::MAX as usize) as u32)?;
        }
        self.require_sized(ty, initializer.span)?;
        self.fill(ty, values, initializer.span)
    }

    fn list(&mut self, items: syntax::Exprs, values: &mut Arguments) -> Result<()> {
        for item in items {
            match &item.kind {
                syntax::ExprKind::List(inner) => self.list(inner, values)?,
                _ => values.push(self.expression(item)?),
            }
        }
        Ok(())
    }

    fn count_leaves(&self, values: &[Expr]) -> usize {
        values.iter().fold(0, |sum, &value| sum.saturating_add(self.tree.types.summary(self.type_of(value)).leaves))
    }

    fn fill(&mut self, ty: Type, mut values: Arguments, span: Span) -> Result<Expr> {
        let wanted = self.tree.types.summary(ty);
        let (types, mut position) = (&self.tree.types, 0usize);
        let is_flat = types.fields(ty).iter().all(|field| types.summary(field.ty).leaves == 1);
        for value in &mut values {
            let field = self.tree.types.fields(ty).get(position).filter(|_| is_flat);
            let leaf = field.map_or_else(|| self.leaf_type(ty, position), |field| self.leaf_type(field.ty, 0));
            if leaf.base().is_some() {
                *value = self.contents(*value)?;
            }
            let from = self.type_of(*value);
            let given = self.tree.types.summary(from);
            *value = match from {
                _ if position >= wanted.leaves => *value,
                Type::Numeric(..) if leaf.base().is_some() && (ty.base().is_some() || given.leaves == 1) => {
                    self.coerce(*value, from.with_base(leaf.base().unwrap_or(ir::Scalar::F32.into())))?
                }
                Type::Numeric(..) if leaf.base().is_some() || self.rules.allows_loose_initializers => {
                    self.settled(*value)?
                }
                Type::Struct(_) | Type::Array(_) if !given.holds_objects || self.leaf_type(from, 0) == leaf => *value,
                _ => self.convert(*value, leaf)?,
            };
            position = position.saturating_add(given.leaves);
        }
        if position != wanted.leaves
            && !(self.rules.allows_loose_initializers && (position < wanted.leaves || ty.base().is_some()))
        {
            let verdict = if position < wanted.leaves { "few" } else { "many" };
            return error(
                span,
                format!(
                    "too {verdict} elements for `{}`: expected {}, found {position}",
                    self.spell(ty),
                    wanted.leaves
                ),
            );
        }
        let is_part = |(&value, index)| self.type_of(value) == self.tree.types.part(ty, index);
        let are_parts =
            self.tree.types.part_count(ty) == Some(values.len() as u32) && values.iter().zip(0..).all(is_part);
        self.tree.add(
            if are_parts || ty.base().is_some() { ExprKind::Construct(values) } else { ExprKind::Flatten(values) },
            ty,
            span,
        )
    }

    /// A type called as a function.
    pub(super) fn construct(&mut self, ty: Type, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
        let mut values = Arguments::new();
        self.list(arguments, &mut values)?;
        let is_composite = matches!(ty, Type::Numeric(_, Shape::Vector(_) | Shape::Matrix { .. }));
        match values[..] {
            [only] if !is_composite && self.cost(self.type_of(only), ty).is_some() => self.cast(only, ty, span),
            [only] if !is_composite && !self.rules.constructs_any_type => self.cast(only, ty, span),
            [only]
                if self.rules.constructs_any_type
                    && (self.type_of(only).shape().count() == 1 || ty.base().is_some()) =>
            {
                self.cast(only, ty, span)
            }
            [only] if self.type_of(only).shape() == ty.shape() && is_composite => self.cast(only, ty, span),
            [] if self.kind_of(ty) == Some(Kind::RayQuery) => self.tree.add(ExprKind::Construct(values), ty, span),
            _ if is_composite || self.rules.constructs_any_type => self.fill(ty, values, span),
            _ => error(span, format!("`{}` has no constructor with {} arguments", self.spell(ty), values.len())),
        }
    }
}
