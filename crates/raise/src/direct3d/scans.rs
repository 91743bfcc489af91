//! The scans across a wave that HLSL has no function for: running minima and maxima, and all within a partition but the
//! exclusive sums, products and bitwise ones. Each lane reads every other, and keeps what belongs to its scan.
//!
//! ```text
//! subgroupInclusiveMin(x)      =>      for (i < lanes) { y = WaveReadLaneAt(x, i); if (i is active && i <= own) r = min(r, y); }
//! ```

use base::Result;
use ir::{Builder, BuiltIn, Combiner, Inst, Module, Op, RawOperand, Rewrite, Scalar, Scan, Type, Value};
use spirv::GroupOperation;

use crate::combiners::{combiner_of, combining, identity};
use crate::load_built_in;

pub fn lower(module: &mut Module) -> Result<()> {
    let is_extremum = |op| matches!(op, Op::Subgroup(Combiner::Min | Combiner::Max, Scan::Inclusive | Scan::Exclusive));
    module.rewrite_only(
        |op| is_extremum(op) || matches!(op, Op::Raw(_)),
        |b, inst| {
            if let op @ Op::Subgroup(combiner, scan) = b.function[inst].op
                && is_extremum(op)
            {
                let yes = b.number(true);
                let active = b.op(Op::Ballot, &[yes]);
                return Ok(Rewrite::Replace(gather(b, combiner, scan, b.function.operands(inst)[0], active)));
            }
            Ok(within_partition(b, inst).into())
        },
    )
}

fn within_partition(b: &mut Builder<'_>, inst: Inst) -> Option<Value> {
    let (Op::Raw(raw), &[_, value, partition]) = (b.function[inst].op, b.function.operands(inst)) else { return None };
    let (combiner, is_signed) = combiner_of(b.module.raws[raw].core()?)?;
    let &RawOperand::Literal(kind) = b.module.raws[raw].operands.get(1)? else { return None };
    let ty = b.function[inst].ty;
    let has_function = !ty.is_bool() && !matches!(combiner, Combiner::Min | Combiner::Max);
    let scan = match GroupOperation(kind) {
        GroupOperation::PartitionedReduceNV => Scan::Reduce,
        GroupOperation::PartitionedInclusiveScanNV => Scan::Inclusive,
        GroupOperation::PartitionedExclusiveScanNV if !has_function => Scan::Exclusive,
        _ => return None,
    };
    let scalar = match (ty.scalar()?, is_signed) {
        (Scalar::Bool, _) => Scalar::U32,
        (scalar, Some(is_signed)) => Scalar::integer(scalar.bits(), is_signed)?,
        (scalar, None) => scalar,
    };
    let yes = b.number(true);
    let active = b.op(Op::Ballot, &[yes]);
    let (value, members) = (b.convert(value, scalar), b.op(Op::And, &[partition, active]));
    let result = gather(b, combiner, scan, value, members);
    Some(b.emit(Op::Convert, ty, &[result]))
}

/// Combines `value` over the lanes of the ballot `members` that `scan` takes.
fn gather(b: &mut Builder<'_>, combiner: Combiner, scan: Scan, value: Value, members: Value) -> Value {
    let ty = b.type_of(value);
    let op = match combiner {
        // A subgroup's minimum and maximum pass over NaNs.
        Combiner::Min if ty.is_float() => Op::MinNumber,
        Combiner::Max if ty.is_float() => Op::MaxNumber,
        _ => combining(combiner),
    };
    let result = b.local("scanned", ty).into();
    let identity = b.constant(ty, identity(combiner, ty.scalar().unwrap_or(Scalar::U32)));
    b.store(result, identity);
    let [size, own] =
        [BuiltIn::SubgroupSize, BuiltIn::SubgroupLocalInvocationId].map(|it| load_built_in(b, it, Type::U32));
    b.counted_loop(size, |b, lane| {
        let other = b.op(Op::Shuffle, &[value, lane]);
        let mut counts = b.op(Op::BallotBit, &[members, lane]);
        if scan != Scan::Reduce {
            let is_before = b.op(if scan == Scan::Inclusive { Op::LessEqual } else { Op::Less }, &[lane, own]);
            counts = b.op(Op::And, &[counts, is_before]);
        }
        b.if_then(counts, |b| {
            let so_far = b.load(result);
            let combined = b.op(op, &[so_far, other]);
            b.store(result, combined);
        });
    });
    b.load(result)
}
