//! Conversions: which are allowed, what they cost an overload, and the expressions that make them.

use base::{Result, Span};
use ir::Scalar;
use sema::{Base, Expr, ExprKind, Flavor, Shape, Type};

use super::{Checker, error};
use crate::objects::Kind;
use crate::scalars;

/// The costs of an implicit conversion's steps. Each outweighs a call's worth of those before it.
const RENAMING: u64 = 1;
const LITERAL: u64 = 1 << 6;
const SPLAT: u64 = 1 << 14;
const PROMOTION: u64 = 1 << 20;
const CONVERSION: u64 = 1 << 28;
const TRUNCATION: u64 = 1 << 38;

fn shape_cost(from: Shape, to: Shape) -> Option<u64> {
    let ((rows, columns), (new_rows, new_columns)) = (from.extent(), to.extent());
    match (from.count(), to.count()) {
        _ if from == to => Some(0),
        (1, 1) => Some(RENAMING),
        (1, _) => Some(SPLAT),
        (_, 1) => Some(TRUNCATION * 8),
        _ if from.is_matrix() && to.is_matrix() => (new_rows <= rows && new_columns <= columns).then_some(TRUNCATION),
        (old, new) if old == new => Some(RENAMING),
        (old, new) => (new < old && !from.is_grid() && !to.is_grid()).then(|| TRUNCATION * u64::from(old - new)),
    }
}

fn base_cost(from: Base, to: Base) -> u64 {
    let (old, new) = (scalars::precision(from), scalars::precision(to));
    let (was_float, is_float) = (from.scalar.is_float(), to.scalar.is_float());
    let is_sign_kept = from.scalar.is_unsigned() == to.scalar.is_unsigned();
    let distance = u64::from(old.abs_diff(new).div_ceil(8));
    match from.flavor {
        _ if scalars::concrete(from) == to => 0,
        _ if to.scalar == Scalar::Bool => 5 * CONVERSION,
        Flavor::Literal if was_float == is_float => LITERAL * (2 * distance + u64::from(!is_sign_kept)),
        Flavor::Named(_) if from.scalar == to.scalar => LITERAL,
        _ if was_float && !is_float => 4 * CONVERSION + PROMOTION * (2 * distance + u64::from(to.scalar.is_unsigned())),
        _ if is_float && !was_float => 2 * CONVERSION + PROMOTION * u64::from(new.abs_diff(32).div_ceil(8)),
        _ if new < old => 3 * CONVERSION + PROMOTION * (2 * distance + u64::from(!is_sign_kept)),
        _ if is_sign_kept => PROMOTION * (1 + distance),
        _ => CONVERSION + PROMOTION * distance,
    }
}

impl Checker<'_> {
    /// What an implicit conversion costs, if there is one.
    pub(super) fn cost(&self, from: Type, to: Type) -> Option<u64> {
        let types = &self.tree.types;
        match (from, to) {
            _ if from == to => Some(0),
            (Type::Numeric(old, old_shape), Type::Numeric(new, new_shape)) => {
                let is_scoped =
                    matches!(old.flavor, Flavor::Named(number) if self.enumerations[usize::from(number)].is_scoped);
                let is_allowed = old == new || !is_scoped && !matches!(new.flavor, Flavor::Named(_));
                Some(shape_cost(old_shape, new_shape).filter(|_| is_allowed)? + base_cost(old, new))
            }
            (Type::Object(_), _) => match (self.kind_of(from)?, self.kind_of(to)) {
                (Kind::HeapElement, kind) => kind?.resource_class().map(|_| CONVERSION),
                (Kind::ConstantBuffer | Kind::TextureBuffer, None) => {
                    Some(self.cost(self.argument_of(from), to)? + RENAMING)
                }
                (Kind::Sampler, Some(Kind::ComparisonSampler)) | (Kind::ComparisonSampler, Some(Kind::Sampler)) => {
                    self.rules.mixes_samplers.then_some(CONVERSION)
                }
                (Kind::InputPatch | Kind::OutputPatch | Kind::RayQuery, _) => None,
                (old, new) => {
                    (Some(old) == new && old != Kind::Spirv && self.argument_of(from) == self.argument_of(to))
                        .then_some(RENAMING)
                }
            },
            (Type::Array(_), Type::Array(_)) if matches!(types.innermost(to), Type::Object(_)) => {
                let (old, new) = types.as_array(from).zip(types.as_array(to))?;
                self.cost(old.element, new.element).filter(|_| new.length.is_none() || old.count == new.count)
            }
            (Type::Struct(_), Type::Struct(_)) if let Some(path) = self.path_to_base(from, to) => {
                Some(CONVERSION * path.len() as u64)
            }
            (Type::Struct(old), Type::Struct(new))
                if self.is_modern() && ![old, new].iter().any(|&it| types.structs[it].name.is_empty()) =>
            {
                None
            }
            (Type::Struct(_) | Type::Array(_), Type::Struct(_) | Type::Array(_)) => {
                self.is_laid_out_alike(from, to).then_some(TRUNCATION)
            }
            (Type::Numeric(_, Shape::Scalar), Type::Struct(_) | Type::Array(_)) if self.rules.splats_to_aggregates => {
                Some(TRUNCATION)
            }
            _ => None,
        }
    }

    /// Whether two aggregates are made of the same scalars and objects in the same order.
    fn is_laid_out_alike(&self, a: Type, b: Type) -> bool {
        let count = self.tree.types.summary(a).leaves;
        let are_alike = |(a, b): (Type, Type)| {
            a == b || a.scalar().zip(b.scalar()).is_some_and(|(a, b)| a == b || self.rules.converts_unlike_aggregates)
        };
        count == self.tree.types.summary(b).leaves
            && count <= base::limits::EXPANDED_PARTS.max
            && (0..count).map(|index| (self.leaf_type(a, index), self.leaf_type(b, index))).all(are_alike)
    }

    /// Converts implicitly.
    pub fn convert(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let (from, span) = (self.type_of(expr), self.tree[expr].span);
        if from == to {
            return Ok(expr);
        }
        if self.cost(from, to).is_none() {
            return error(span, format!("`{}` cannot be converted to `{}`", self.spell(from), self.spell(to)));
        }
        if from.shape().count() > to.shape().count() && self.options.warn_of_truncation {
            self.warn(span, format!("implicit truncation from `{}` to `{}`", self.spell(from), self.spell(to)));
        }
        self.coerce(expr, to)
    }

    /// Converts explicitly.
    pub(super) fn cast(&mut self, expr: Expr, to: Type, span: Span) -> Result<Expr> {
        let expr = if self.kind_of(to).is_none() { self.contents(expr)? } else { expr };
        let (from, types) = (self.type_of(expr), &self.tree.types);
        let (old, new) = (types.summary(from), types.summary(to));
        let is_address = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer) && ty.shape() == Shape::Scalar;
        let is_allowed = match (from, to) {
            (_, Type::Void) => true,
            (Type::Numeric(_, old), Type::Numeric(_, new)) => {
                shape_cost(old, new).is_some() || self.rules.casts_to_any_smaller_shape && old.count() >= new.count()
            }
            _ if self.cost(from, to).is_some() => true,
            _ if self.kind_of(from) == Some(Kind::BufferPointer) && to.base().is_some() => {
                let address = self.tree.add(
                    ExprKind::Operation(ir::Op::Bitcast, [expr][..].into()),
                    Type::of(Scalar::U64),
                    span,
                )?;
                return self.coerce(address, to);
            }
            _ if self.kind_of(to) == Some(Kind::BufferPointer) && is_address(from) => {
                let address = self.coerce(expr, Type::of(Scalar::U64))?;
                return self.tree.add(ExprKind::Operation(ir::Op::Bitcast, [address][..].into()), to, span);
            }
            (Type::Void | Type::String, _) | (_, Type::String | Type::Object(_)) => false,
            _ if self.require_sized(to, span).is_err() => false,
            (Type::Numeric(..), _) if old.leaves == 1 => true,
            _ => {
                old.leaves >= new.leaves && (!old.holds_objects && !new.holds_objects || self.objects_line_up(from, to))
            }
        };
        if !is_allowed {
            return error(span, format!("`{}` cannot be cast to `{}`", self.spell(from), self.spell(to)));
        }
        // A shorter view of a vector can still be written to.
        if let (Type::Numeric(old, Shape::Vector(lanes)), Type::Numeric(new, Shape::Vector(_) | Shape::Scalar)) =
            (from, to)
            && old == new
            && to.shape().count() < lanes.into()
        {
            return self.tree.add(ExprKind::Swizzle(expr, ir::Lanes::range(0, to.shape().count())), to, span);
        }
        self.coerce(expr, to)
    }

    fn objects_line_up(&self, from: Type, to: Type) -> bool {
        let count = self.tree.types.summary(to).leaves.min(base::limits::EXPANDED_PARTS.max);
        (0..count)
            .map(|index| (self.leaf_type(from, index), self.leaf_type(to, index)))
            .all(|(a, b)| a == b || a.base().and(b.base()).is_some())
    }

    /// The type of the scalar or object that comes after `index` others in a `ty`.
    pub(super) fn leaf_type(&self, mut ty: Type, mut index: usize) -> Type {
        let types = &self.tree.types;
        loop {
            ty = match ty {
                Type::Array(_) => {
                    index %= types.summary(types.part(ty, 0)).leaves.max(1);
                    types.part(ty, 0)
                }
                Type::Struct(_) => {
                    let holds = |field: &&sema::Field| {
                        index.checked_sub(types.summary(field.ty).leaves).map(|rest| index = rest).is_none()
                    };
                    types.fields(ty).iter().find(holds).map_or(Type::Void, |field| field.ty)
                }
                _ => return ty.with_shape(Shape::Scalar),
            };
        }
    }

    /// Makes a conversion that is known to be allowed.
    pub fn coerce(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let (from, span) = (self.type_of(expr), self.tree[expr].span);
        match (&self.tree[expr].kind, self.kind_of(from)) {
            _ if from == to => return Ok(expr),
            (_, _) if to == Type::Void => {}
            (&ExprKind::Convert(index), Some(Kind::HeapElement)) => return self.heap_element(index, to, span),
            (_, Some(Kind::ConstantBuffer | Kind::TextureBuffer)) if self.kind_of(to).is_none() => {
                return self.contents(expr).and_then(|contents| self.coerce(contents, to));
            }
            // A resource keeps its own type, and so its format.
            (_, Some(Kind::Texture(_))) => return Ok(expr),
            _ if matches!((from, to), (Type::Array(_), Type::Array(_)))
                && self.kind_of(self.tree.types.innermost(to)).is_some()
                && self.cost(from, to).is_some() =>
            {
                return Ok(expr);
            }
            (&ExprKind::Conditional(condition, accept, reject), _) if from.flavor() == Flavor::Literal => {
                let kind = ExprKind::Conditional(condition, self.coerce(accept, to)?, self.coerce(reject, to)?);
                return self.tree.add(kind, to, span);
            }
            _ if let Some(path) = self.path_to_base(from, to) => {
                return path.into_iter().rev().try_fold(expr, |derived, index| self.field_of(derived, index, span));
            }
            _ => {}
        }
        if let (&ExprKind::Constant(constant), Type::Numeric(base, shape)) = (&self.tree[expr].kind, to)
            && let Some(number) = self.tree.module.as_number(constant).filter(|_| !shape.is_grid())
        {
            let constant = self.tree.module.splat(ir::Type::vector(base.scalar, shape.count()), number);
            return Ok(self.tree.constant(constant, to, span));
        }
        self.tree.add(ExprKind::Convert(expr), to, span)
    }

    /// The type that `expr` has where nothing asks for one.
    pub(super) fn concrete_type(&self, expr: Expr) -> Type {
        let ty = self.type_of(expr);
        let Some(base) = ty.base().filter(|base| base.flavor == Flavor::Literal) else { return ty };
        let value = match self.tree[expr].kind {
            ExprKind::Constant(constant) if !base.scalar.is_float() => {
                self.tree.module.as_splat(constant).map_or(0, ir::Number::to_integer)
            }
            _ => 0,
        };
        match value {
            -0x8000_0000..=0x7fff_ffff => ty.with_base(scalars::concrete(base)),
            0x8000_0000..=0xffff_ffff => ty.with_base(Scalar::U32),
            _ => ty.with_base(Scalar::I64),
        }
    }

    pub(super) fn concrete(&mut self, expr: Expr) -> Result<Expr> {
        self.coerce(expr, self.concrete_type(expr))
    }

    /// `expr`, unless it has a literal's type without being one, as `c ? 1 : 2` has.
    pub(super) fn settled(&mut self, expr: Expr) -> Result<Expr> {
        if matches!(self.tree[expr].kind, ExprKind::Constant(_)) { Ok(expr) } else { self.concrete(expr) }
    }
}
