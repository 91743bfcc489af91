//! Operations across the lanes of a wave or a quad.

use base::Result;
use ir::Combiner::{Add, And, Max, Min, Mul, Or, Xor};
use ir::Scan::{Exclusive, Reduce};
use ir::{BuiltIn, Effect, Op, RawData, RawOperand, Scalar, Scope, Value};
use spirv::Op as Spirv;

use super::Action::{self, Convergent, Reads};
use super::packing::each_lane;
use super::{Call, Group, table};

pub(super) const GROUPS: &[Group] = &[Group {
    receiver: None,
    rows: table! {
        "NonUniformResourceIndex" "uint* (uint*)" => Action::Op(Op::NonUniform);
        "NonUniformResourceIndex" "int* (int*)" => Action::Op(Op::NonUniform);
        "WaveGetLaneIndex" "uint ()" => Reads(|call| call.built_in(BuiltIn::SubgroupLocalInvocationId));
        "WaveGetLaneCount" "uint ()" => Reads(|call| call.built_in(BuiltIn::SubgroupSize));
        "GetGroupWaveIndex" "uint ()" => Reads(|call| call.built_in(BuiltIn::SubgroupId));
        "GetGroupWaveCount" "uint ()" => Reads(|call| call.built_in(BuiltIn::NumSubgroups));
        "WaveIsFirstLane" "bool ()" => Convergent(Op::Elect);
        "WaveActiveAnyTrue" "bool (bool)" => Convergent(Op::VoteAny);
        "WaveActiveAllTrue" "bool (bool)" => Convergent(Op::VoteAll);
        "WaveActiveBallot" "uint4 (bool)" => Convergent(Op::Ballot);
        "WaveActiveAllEqual" "bool* (T*)" => Reads(|call| call.map(|b, x| each_lane(b, Scalar::Bool, x, |b, lane| b.op(Op::VoteEqual, lane))));
        "WaveActiveAllEqualBool" "bool (bool)" => Convergent(Op::VoteEqual);
        "WaveActiveCountBits" "uint (bool)" => Reads(|call| count_bits(call, Reduce));
        "WavePrefixCountBits" "uint (bool)" => Reads(|call| count_bits(call, Exclusive));
        "WaveReadLaneFirst" "T* (T*)" => Convergent(Op::BroadcastFirst);
        "WaveReadLaneAt" "T* (T*, uint)" => Reads(|call| call.map(|b, x| b.op(Op::Shuffle, x)));
        "WaveActiveSum" "T* (T*) number" => Convergent(Op::Subgroup(Add, Reduce));
        "WaveActiveProduct" "T* (T*) number" => Convergent(Op::Subgroup(Mul, Reduce));
        "WaveActiveMin" "T* (T*) number" => Convergent(Op::Subgroup(Min, Reduce));
        "WaveActiveMax" "T* (T*) number" => Convergent(Op::Subgroup(Max, Reduce));
        "WaveActiveBitAnd" "T* (T*) integer" => Convergent(Op::Subgroup(And, Reduce));
        "WaveActiveBitOr" "T* (T*) integer" => Convergent(Op::Subgroup(Or, Reduce));
        "WaveActiveBitXor" "T* (T*) integer" => Convergent(Op::Subgroup(Xor, Reduce));
        "WavePrefixSum" "T* (T*) number" => Convergent(Op::Subgroup(Add, Exclusive));
        "WavePrefixProduct" "T* (T*) number" => Convergent(Op::Subgroup(Mul, Exclusive));
        "WaveMatch" "uint4 (T#) number" => Reads(|call| call.raw_on_arguments(Spirv::GroupNonUniformPartitionNV, Effect::Convergent));
        "WaveMultiPrefixSum" "T# (T#, uint4) number" => Reads(|call| partitioned(call, Spirv::GroupNonUniformIAdd, Spirv::GroupNonUniformFAdd));
        "WaveMultiPrefixProduct" "T# (T#, uint4) number" => Reads(|call| partitioned(call, Spirv::GroupNonUniformIMul, Spirv::GroupNonUniformFMul));
        "WaveMultiPrefixBitAnd" "T# (T#, uint4) integer" => Reads(|call| partitioned(call, Spirv::GroupNonUniformBitwiseAnd, Spirv::Nop));
        "WaveMultiPrefixBitOr" "T# (T#, uint4) integer" => Reads(|call| partitioned(call, Spirv::GroupNonUniformBitwiseOr, Spirv::Nop));
        "WaveMultiPrefixBitXor" "T# (T#, uint4) integer" => Reads(|call| partitioned(call, Spirv::GroupNonUniformBitwiseXor, Spirv::Nop));
        "WaveMultiPrefixCountBits" "uint (bool, uint4)" => Reads(|call| call.map(|b, x| {
            let ballot = b.op(Op::Ballot, &x[..1]);
            let masked = b.op(Op::And, &[ballot, x[1]]);
            b.op(Op::BallotCount(Exclusive), &[masked])
        }));
        "QuadReadLaneAt" "T* (T*, uint)" => Reads(|call| call.map(|b, x| b.op(Op::QuadBroadcast, x)));
        "QuadReadAcrossX" "T* (T*)" => Reads(|call| call.map(|b, x| swap(b, x[0], 0)));
        "QuadReadAcrossY" "T* (T*)" => Reads(|call| call.map(|b, x| swap(b, x[0], 1)));
        "QuadReadAcrossDiagonal" "T* (T*)" => Reads(|call| call.map(|b, x| swap(b, x[0], 2)));
        "QuadAny" "bool (bool)" => Reads(|call| vote_in_quad(call, Op::Or));
        "QuadAll" "bool (bool)" => Reads(|call| vote_in_quad(call, Op::And));
    },
}];

/// How many lanes pass `true`: of all that are active, or of those before this one.
fn count_bits(call: &mut Call<'_, '_>, scan: ir::Scan) -> Result<Value> {
    call.map(|b, x| {
        let ballot = b.op(Op::Ballot, x);
        b.op(Op::BallotCount(scan), &[ballot])
    })
}

/// The value in the lane of the quad that is across (0), above or below (1), or diagonal (2).
fn swap(b: &mut ir::Builder<'_>, value: Value, direction: u32) -> Value {
    let direction = b.number(direction);
    b.op(Op::QuadSwap, &[value, direction])
}

/// Merging with the lane across, and then with the one above or below, reaches all four.
fn vote_in_quad(call: &mut Call<'_, '_>, op: Op) -> Result<Value> {
    call.map(|b, x| {
        let mut vote = x[0];
        for direction in [0, 1] {
            let other = swap(b, vote, direction);
            vote = b.op(op, &[vote, other]);
        }
        vote
    })
}

/// `WaveMultiPrefix…`, which scans within each set of lanes that have the same mask.
fn partitioned(call: &mut Call<'_, '_>, for_integers: Spirv, for_floats: Spirv) -> Result<Value> {
    let x = call.values()?;
    let ty = call.result_type();
    let scan = RawOperand::Literal(spirv::GroupOperation::PartitionedExclusiveScanNV.0);
    let opcode = if ty.is_float() { for_floats.0 } else { for_integers.0 };
    let b = &mut call.l.b;
    let operands = vec![RawOperand::Value, scan, RawOperand::Value, RawOperand::Value];
    let raw = b
        .module
        .raws
        .push(RawData { set: Default::default(), opcode, operands, effect: Effect::Convergent });
    let scope = b.number(Scope::Subgroup as u32);
    Ok(b.push(Op::Raw(raw), ty, &[scope, x[0], x[1]]).into())
}
