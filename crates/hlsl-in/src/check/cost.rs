//! Which implicit conversions there are, and what each costs an overload.

use ir::Scalar;
use sema::{Base, Direction, Flavor, Shape, Type};

use crate::declared::Declarations;
use crate::declared::types::leaf_type;
use crate::objects::Kind;
use crate::scalars;

/// The costs of an implicit conversion's steps. Each outweighs a call's worth of those before it.
const RENAMING: u64 = 1;

const LITERAL: u64 = 1 << 6;

const SPLAT: u64 = 1 << 14;

const PROMOTION: u64 = 1 << 20;

const CONVERSION: u64 = 1 << 28;

const TRUNCATION: u64 = 1 << 38;

pub fn shape_cost(from: Shape, to: Shape) -> Option<u64> {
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

/// What an implicit conversion costs, if there is one.
pub fn conversion_cost(file: &Declarations<'_>, from: Type, to: Type) -> Option<u64> {
    let types = &file.tree.types;
    match (from, to) {
        _ if from == to => Some(0),
        (Type::Numeric(old, old_shape), Type::Numeric(new, new_shape)) => {
            let is_scoped =
                matches!(old.flavor, Flavor::Named(number) if file.enumerations[usize::from(number)].is_scoped);
            let is_allowed = old == new || !is_scoped && !matches!(new.flavor, Flavor::Named(_));
            Some(shape_cost(old_shape, new_shape).filter(|_| is_allowed)? + base_cost(old, new))
        }
        (Type::Object(_), _) => match (file.kind_of(from)?, file.kind_of(to)) {
            (Kind::HeapElement, kind) => kind?.resource_class().map(|_| CONVERSION),
            (Kind::ConstantBuffer | Kind::TextureBuffer, None) => {
                Some(conversion_cost(file, file.argument_of(from), to)? + RENAMING)
            }
            (Kind::Sampler, Some(Kind::ComparisonSampler)) | (Kind::ComparisonSampler, Some(Kind::Sampler)) => {
                file.rules.mixes_samplers.then_some(CONVERSION)
            }
            (Kind::InputPatch | Kind::OutputPatch | Kind::RayQuery, _) => None,
            (old, new) => (Some(old) == new && old != Kind::Spirv && file.argument_of(from) == file.argument_of(to))
                .then_some(RENAMING),
        },
        (Type::Array(_), Type::Array(_)) if matches!(types.innermost(to), Type::Object(_)) => {
            let (old, new) = types.as_array(from).zip(types.as_array(to))?;
            conversion_cost(file, old.element, new.element).filter(|_| new.length.is_none() || old.count == new.count)
        }
        (Type::Struct(_), Type::Struct(_)) if let Some(path) = file.path_to_base(from, to) => {
            Some(CONVERSION * path.len() as u64)
        }
        (Type::Struct(old), Type::Struct(new))
            if file.is_modern() && ![old, new].iter().any(|&it| types.structs[it].name.is_empty()) =>
        {
            None
        }
        (Type::Struct(_) | Type::Array(_), Type::Struct(_) | Type::Array(_)) => {
            is_laid_out_alike(file, from, to).then_some(TRUNCATION)
        }
        (Type::Numeric(_, Shape::Scalar), Type::Struct(_) | Type::Array(_)) if file.rules.splats_to_aggregates => {
            Some(TRUNCATION)
        }
        _ => None,
    }
}

/// Whether two aggregates are made of the same scalars and objects in the same order.
fn is_laid_out_alike(file: &Declarations<'_>, a: Type, b: Type) -> bool {
    let count = file.tree.types.summary(a).leaves;
    let are_alike = |(a, b): (Type, Type)| {
        a == b || a.scalar().zip(b.scalar()).is_some_and(|(a, b)| a == b || file.rules.converts_unlike_aggregates)
    };
    count == file.tree.types.summary(b).leaves
        && count <= base::limits::EXPANDED_PARTS.max
        && (0..count).map(|index| (leaf_type(&file.tree, a, index), leaf_type(&file.tree, b, index))).all(are_alike)
}

/// What it costs to pass an argument of type `given` for a parameter.
pub fn passing_cost(file: &Declarations<'_>, given: Type, (wanted, direction): (Type, Direction)) -> Option<u64> {
    let is_widened = wanted.shape().count() > given.shape().count() && !file.rules.widens_out_arguments;
    match direction {
        Direction::In => conversion_cost(file, given, wanted),
        Direction::Reference => (given == wanted
            || given.scalar().is_some()
                && given.scalar() == wanted.scalar()
                && given.shape().count() == wanted.shape().count())
        .then_some(0),
        _ if wanted.base().is_none() => conversion_cost(file, given, wanted),
        _ if is_widened && given.shape().count() > 1 => None,
        Direction::Out => conversion_cost(file, wanted, given).or_else(|| conversion_cost(file, given, wanted)),
        Direction::InOut => {
            Some(conversion_cost(file, given, wanted)? + conversion_cost(file, wanted, given).unwrap_or(0))
        }
    }
}
