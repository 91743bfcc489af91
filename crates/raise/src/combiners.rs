//! The ways in which an operation across a subgroup combines the values of its lanes.

use ir::{Combiner, Number, Op, Scalar};

/// How the instruction `op` combines, and whether it takes its operands as signed, if that matters.
pub fn combiner_of(op: spirv::Op) -> Option<(Combiner, Option<bool>)> {
    use spirv::Op as Spirv;
    Some(match op {
        Spirv::GroupNonUniformIAdd | Spirv::GroupNonUniformFAdd => (Combiner::Add, None),
        Spirv::GroupNonUniformIMul | Spirv::GroupNonUniformFMul => (Combiner::Mul, None),
        Spirv::GroupNonUniformSMin => (Combiner::Min, Some(true)),
        Spirv::GroupNonUniformUMin => (Combiner::Min, Some(false)),
        Spirv::GroupNonUniformFMin => (Combiner::Min, None),
        Spirv::GroupNonUniformSMax => (Combiner::Max, Some(true)),
        Spirv::GroupNonUniformUMax => (Combiner::Max, Some(false)),
        Spirv::GroupNonUniformFMax => (Combiner::Max, None),
        Spirv::GroupNonUniformBitwiseAnd | Spirv::GroupNonUniformLogicalAnd => (Combiner::And, None),
        Spirv::GroupNonUniformBitwiseOr | Spirv::GroupNonUniformLogicalOr => (Combiner::Or, None),
        Spirv::GroupNonUniformBitwiseXor | Spirv::GroupNonUniformLogicalXor => (Combiner::Xor, None),
        _ => return None,
    })
}

/// The operation that combines two values.
pub fn combining(combiner: Combiner) -> Op {
    match combiner {
        Combiner::Add => Op::Add,
        Combiner::Mul => Op::Mul,
        Combiner::Min => Op::Min,
        Combiner::Max => Op::Max,
        Combiner::And => Op::And,
        Combiner::Or => Op::Or,
        Combiner::Xor => Op::Xor,
    }
}

/// What combining no values of the type `scalar` gives.
pub fn identity(combiner: Combiner, scalar: Scalar) -> Number {
    match combiner {
        Combiner::Add | Combiner::Or | Combiner::Xor => 0u32.into(),
        Combiner::Mul => 1u32.into(),
        Combiner::And => Number::from_bits(scalar, u64::MAX),
        Combiner::Min if scalar.is_float() => f32::INFINITY.into(),
        Combiner::Max if scalar.is_float() => f32::NEG_INFINITY.into(),
        Combiner::Min => Number::from_integer(scalar, Number::integer_range(scalar).1),
        Combiner::Max => Number::from_integer(scalar, Number::integer_range(scalar).0),
    }
}
