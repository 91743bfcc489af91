//! Spells the operations across a subgroup, which HLSL calls a wave.

use base::Result;
use ir::{Combiner, Inst, Op, RawData, RawOperand, Scan, Type};
use raise::combiners::combiner_of;
use spirv::GroupOperation;

use super::spell::{converted, lanes};
use super::{Options, Version};
use crate::common::{Context, Form};

/// The spelling of `inst`, if it is such an operation.
pub fn spell_wave(context: Context<'_>, inst: Inst, options: &Options) -> Result<Option<Form>> {
    let ty = context.function[inst].ty;
    let form = match context.function[inst].op {
        Op::Elect => Form::call("WaveIsFirstLane"),
        Op::VoteAll => Form::call("WaveActiveAllTrue"),
        Op::VoteAny => Form::call("WaveActiveAnyTrue"),
        Op::VoteEqual => Form::call("WaveActiveAllEqual"),
        Op::Ballot => Form::call("WaveActiveBallot"),
        Op::BroadcastFirst => Form::call("WaveReadLaneFirst"),
        Op::Broadcast | Op::Shuffle => Form::call("WaveReadLaneAt"),
        Op::QuadBroadcast => Form::call("QuadReadLaneAt"),
        Op::QuadSwap => match context.module.as_u32(context.function.operands(inst)[1]) {
            Some(0) => Form::postfix("QuadReadAcrossX($0)"),
            Some(1) => Form::postfix("QuadReadAcrossY($0)"),
            Some(_) => Form::postfix("QuadReadAcrossDiagonal($0)"),
            None => return Ok(None),
        },
        Op::Subgroup(combiner, Scan::Reduce) => combining("WaveActive", combiner, ty, "$0", ""),
        Op::Subgroup(combiner @ (Combiner::Add | Combiner::Mul), Scan::Exclusive) => {
            combining("WavePrefix", combiner, ty, "$0", "")
        }
        Op::Subgroup(combiner, Scan::Exclusive) if is_bitwise(combiner) => {
            options.require("a bitwise scan across a subgroup", Version(6, 5))?;
            combining("WaveMultiPrefix", combiner, ty, "$0", ", WaveActiveBallot(true)")
        }
        Op::Raw(raw) if let Some(name) = quad_vote(&context.module.raws[raw]) => {
            options.require("a vote within a quad", Version(6, 7))?;
            Form::call(name)
        }
        Op::Raw(raw) => {
            let Some(form) = partitioned(&context.module.raws[raw], ty) else { return Ok(None) };
            options.require("a partition of a subgroup", Version(6, 5))?;
            form
        }
        _ => return Ok(None),
    };
    options.require("a subgroup operation", Version(6, 0))?;
    Ok(Some(form))
}

fn is_bitwise(combiner: Combiner) -> bool {
    matches!(combiner, Combiner::And | Combiner::Or | Combiner::Xor)
}

/// A call of the function of that `family` for `combiner`, with `value` and then the `rest` of its arguments.
fn combining(family: &str, combiner: Combiner, ty: Type, value: &str, rest: &str) -> Form {
    let name = match combiner {
        Combiner::Add => "Sum",
        Combiner::Mul => "Product",
        Combiner::Min => "Min",
        Combiner::Max => "Max",
        Combiner::And => "BitAnd",
        Combiner::Or => "BitOr",
        Combiner::Xor => "BitXor",
    };
    if !is_bitwise(combiner) || !ty.is_signed() {
        return Form::postfix(format!("{family}{name}({value}{rest})"));
    }
    // The bitwise ones take only unsigned integers.
    let unsigned = if ty.scalar() == Some(ir::Scalar::I64) { "uint64_t" } else { "uint" };
    converted(&format!("{family}{name}({unsigned}{}({value}){rest})", lanes(ty)), ty)
}

fn quad_vote(raw: &RawData) -> Option<&'static str> {
    match raw.core()? {
        spirv::Op::GroupNonUniformQuadAllKHR => Some("QuadAll"),
        spirv::Op::GroupNonUniformQuadAnyKHR => Some("QuadAny"),
        _ => None,
    }
}

/// `WaveMatch`, and the scans within the partitions that it finds.
fn partitioned(raw: &RawData, ty: Type) -> Option<Form> {
    let op = raw.core()?;
    if op == spirv::Op::GroupNonUniformPartitionEXT {
        return Some(Form::call("WaveMatch"));
    }
    let (combiner, _) = combiner_of(op)?;
    // The operands are the scope, the kind of scan, the value and the ballot of the partition.
    let is_exclusive = raw.operands.get(1) == Some(&RawOperand::Literal(GroupOperation::PartitionedExclusiveScanNV.0));
    is_exclusive.then(|| combining("WaveMultiPrefix", combiner, ty, "$1", ", $2"))
}
