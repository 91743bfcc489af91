//! Which implicit conversions there are, and what each costs an overload.

use ir::Scalar;
use sema::{Base, Direction, Flavor, Shape, Type};

use crate::declared::Declarations;
use crate::declared::types::leaf_type;
use crate::objects::Kind;
use crate::scalars;

/// The costs of an implicit conversion's steps. Each outweighs a call's worth of those before it, so that a sum
/// compares as a list of counts would. This one changes no value, as from `float1` to `float`.
const RENAMING: u64 = 1;
/// A literal takes another type of its kind than its usual one.
const LITERAL: u64 = 1 << 6;
/// A scalar fills a vector or a matrix.
const SPLAT: u64 = 1 << 14;
/// A scalar is widened.
const PROMOTION: u64 = 1 << 20;
/// A scalar's value may change.
const CONVERSION: u64 = 1 << 28;
/// Lanes are dropped.
const TRUNCATION: u64 = 1 << 38;

/// What it costs to change the shape, if that can be done implicitly.
pub fn shape_cost(from: Shape, to: Shape) -> Option<u64> {
    if from == to {
        return Some(0);
    }
    match (from.count(), to.count()) {
        (1, 1) => Some(RENAMING),
        (1, _) => Some(SPLAT),
        // Any overload that keeps more than one lane is better.
        (_, 1) => Some(TRUNCATION * 8),
        _ if from.is_matrix() && to.is_matrix() => {
            let (rows, columns) = from.extent();
            let (new_rows, new_columns) = to.extent();
            (new_rows <= rows && new_columns <= columns).then_some(TRUNCATION)
        }
        (old, new) if old == new => Some(RENAMING),
        (old, new) if new < old && !from.is_grid() && !to.is_grid() => Some(TRUNCATION * u64::from(old - new)),
        _ => None,
    }
}

/// From cheap to dear: typing a literal, widening, changing the sign, integer to float, narrowing, float to integer,
/// and anything to `bool`. Within each, the nearer width wins.
fn base_cost(from: Base, to: Base) -> u64 {
    if scalars::concrete(from) == to {
        return 0;
    }
    let old_bits = scalars::precision(from);
    let new_bits = scalars::precision(to);
    let was_float = from.scalar.is_float();
    let is_float = to.scalar.is_float();
    let changes_sign = from.scalar.is_unsigned() != to.scalar.is_unsigned();
    let distance = u64::from(old_bits.abs_diff(new_bits).div_ceil(8));
    if to.scalar == Scalar::Bool {
        5 * CONVERSION
    } else if matches!(to.flavor, Flavor::Packed { .. }) {
        // Any other type is a better guess than packed bytes.
        6 * CONVERSION
    } else if from.flavor == Flavor::Literal && was_float == is_float {
        LITERAL * (2 * distance + u64::from(changes_sign))
    } else if matches!(from.flavor, Flavor::Named(_) | Flavor::Packed { .. }) && from.scalar == to.scalar {
        LITERAL
    } else if was_float && !is_float {
        4 * CONVERSION + PROMOTION * (2 * distance + u64::from(to.scalar.is_unsigned()))
    } else if is_float && !was_float {
        // An integer of any width prefers `float`.
        2 * CONVERSION + PROMOTION * u64::from(new_bits.abs_diff(32).div_ceil(8))
    } else if new_bits < old_bits {
        3 * CONVERSION + PROMOTION * (2 * distance + u64::from(changes_sign))
    } else if changes_sign {
        CONVERSION + PROMOTION * distance
    } else {
        PROMOTION * (1 + distance)
    }
}

/// What an implicit conversion costs, if there is one.
pub fn conversion_cost(file: &Declarations<'_>, from: Type, to: Type) -> Option<u64> {
    if from == to {
        return Some(0);
    }
    let types = &file.tree.types;
    match (from, to) {
        (Type::Numeric(old, old_shape), Type::Numeric(new, new_shape)) => {
            // Nothing becomes an enumeration, and an `enum class` becomes nothing.
            let is_scoped =
                matches!(old.flavor, Flavor::Named(number) if file.enumerations[usize::from(number)].is_scoped);
            if old != new && (is_scoped || matches!(new.flavor, Flavor::Named(_))) {
                return None;
            }
            Some(shape_cost(old_shape, new_shape)? + base_cost(old, new))
        }
        (Type::Object(_), _) => object_cost(file, from, to),
        (Type::Array(_), Type::Array(_)) if matches!(types.innermost(to), Type::Object(_)) => {
            let old = types.as_array(from)?;
            let new = types.as_array(to)?;
            if new.length.is_some() && old.count != new.count {
                return None;
            }
            conversion_cost(file, old.element, new.element)
        }
        // The nearer base wins.
        (Type::Struct(_), Type::Struct(_)) if let Some(path) = file.path_to_base(from, to) => {
            Some(CONVERSION * path.len() as u64)
        }
        // From HLSL 2021 on, structs that have names are told apart by them.
        (Type::Struct(old), Type::Struct(new))
            if file.is_modern() && !types.structs[old].name.is_empty() && !types.structs[new].name.is_empty() =>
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

fn object_cost(file: &Declarations<'_>, from: Type, to: Type) -> Option<u64> {
    match (file.kind_of(from)?, file.kind_of(to)) {
        (Kind::HeapElement, Some(kind)) if kind.resource_class().is_some() => Some(CONVERSION),
        (Kind::ConstantBuffer | Kind::TextureBuffer, None) => {
            Some(conversion_cost(file, file.argument_of(from), to)? + RENAMING)
        }
        (Kind::Sampler, Some(Kind::ComparisonSampler)) | (Kind::ComparisonSampler, Some(Kind::Sampler)) => {
            file.rules.mixes_samplers.then_some(CONVERSION)
        }
        // Their template arguments are not only a type.
        (Kind::HeapElement | Kind::InputPatch | Kind::OutputPatch | Kind::RayQuery | Kind::Spirv, _) => None,
        // The two differ only in such things as a format.
        (old, Some(new)) if old == new && file.argument_of(from) == file.argument_of(to) => Some(RENAMING),
        _ => None,
    }
}

/// Whether two aggregates are made of the same scalars and objects in the same order.
fn is_laid_out_alike(file: &Declarations<'_>, a: Type, b: Type) -> bool {
    let tree = &file.tree;
    let count = tree.types.summary(a).leaves;
    if count != tree.types.summary(b).leaves || count > base::limits::EXPANDED_PARTS.max {
        return false;
    }
    (0..count).all(|index| {
        let left = leaf_type(tree, a, index);
        let right = leaf_type(tree, b, index);
        match (left.scalar(), right.scalar()) {
            (Some(left), Some(right)) => left == right || file.rules.converts_unlike_aggregates,
            _ => left == right,
        }
    })
}

/// What it costs to pass an argument of type `given` for a parameter.
pub fn passing_cost(file: &Declarations<'_>, given: Type, (wanted, direction): (Type, Direction)) -> Option<u64> {
    let lanes = given.shape().count();
    if direction == Direction::Reference {
        // Nothing is converted, so the two must be stored alike.
        let is_alike = given.scalar().is_some() && given.scalar() == wanted.scalar() && lanes == wanted.shape().count();
        return (given == wanted || is_alike).then_some(0);
    }
    if direction == Direction::In || wanted.base().is_none() {
        return conversion_cost(file, given, wanted);
    }
    if lanes > 1 && wanted.shape().count() > lanes && !file.rules.widens_out_arguments {
        return None;
    }
    let inwards = conversion_cost(file, given, wanted);
    let outwards = conversion_cost(file, wanted, given);
    if direction == Direction::Out {
        outwards.or(inwards)
    } else {
        Some(inwards? + outwards.unwrap_or(0))
    }
}
