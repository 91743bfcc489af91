//! The subgroup operations that work within each part of a partition. A name spells its scan and its operation.

use base::Result;
use ir::{Effect, Scalar, Scope};
use sema::{Expr, Type};
use spirv::{GroupOperation, Op as S};

use super::raw::RawCall;
use crate::context::Context;
use crate::conversion::convert;
use crate::dialect::with;
use crate::expression::call::no_overload;
use crate::tokens::Identifier;

const SCANS: [(&str, GroupOperation); 3] = [
    ("Inclusive", GroupOperation::PartitionedInclusiveScanEXT),
    ("Exclusive", GroupOperation::PartitionedExclusiveScanEXT),
    ("", GroupOperation::PartitionedReduceEXT),
];

fn instruction(operation: &str, scalar: Scalar) -> Option<S> {
    let by_kind = |float, signed, unsigned| match scalar {
        _ if scalar.is_signed() => Some(signed),
        _ if scalar.is_unsigned() => Some(unsigned),
        _ => (scalar.is_float() && !scalar.is_small_float()).then_some(float),
    };
    let on_bits = |bitwise, logical| {
        if scalar == Scalar::Bool {
            Some(logical)
        } else {
            scalar.is_integer().then_some(bitwise)
        }
    };
    match operation {
        "Add" => by_kind(S::GroupNonUniformFAdd, S::GroupNonUniformIAdd, S::GroupNonUniformIAdd),
        "Mul" => by_kind(S::GroupNonUniformFMul, S::GroupNonUniformIMul, S::GroupNonUniformIMul),
        "Min" => by_kind(S::GroupNonUniformFMin, S::GroupNonUniformSMin, S::GroupNonUniformUMin),
        "Max" => by_kind(S::GroupNonUniformFMax, S::GroupNonUniformSMax, S::GroupNonUniformUMax),
        "And" => on_bits(S::GroupNonUniformBitwiseAnd, S::GroupNonUniformLogicalAnd),
        "Or" => on_bits(S::GroupNonUniformBitwiseOr, S::GroupNonUniformLogicalOr),
        "Xor" => on_bits(S::GroupNonUniformBitwiseXor, S::GroupNonUniformLogicalXor),
        _ => None,
    }
}

/// `None` if `name` is none of these functions.
pub fn partitioned_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let stem = name
        .text
        .strip_prefix("subgroupPartitioned")
        .and_then(|rest| rest.strip_suffix("NV"));
    let parts = stem.and_then(|stem| SCANS.iter().find_map(|&(word, scan)| Some((scan, stem.strip_prefix(word)?))));
    let Some((scan, operation)) = parts.filter(|&(_, operation)| instruction(operation, Scalar::I32).is_some()) else {
        return Ok(None);
    };
    cx.dialect
        .require(with("NV_shader_subgroup_partitioned"), name.text, name.span)?;
    if let &[value, ballot] = arguments
        && let ty = cx.program.type_of(value)
        && (cx.program.is_long_vector(ty) || ty.base().is_some() && !ty.shape().is_matrix())
        && let Some(op) = cx.program.scalar_of(ty).and_then(|scalar| instruction(operation, scalar))
    {
        let ballot = convert(&cx.dialect, &mut cx.program, ballot, Type::vector(Scalar::U32, 4))?;
        let scope = cx.program.tree.number(Scope::Subgroup as u32, name.span);
        let call = RawCall::new(op, &[scope]).literal(scan.0).values(&[value, ballot]);
        return call
            .with_effect(Effect::Convergent)
            .giving(&mut cx.program, ty, name.span)
            .map(Some);
    }
    Err(no_overload(&cx.names, &cx.program, name, arguments))
}
