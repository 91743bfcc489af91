//! Turns the operations across a subgroup into DXIL's operations across a wave.

use base::{Diagnostic, Result};
use ir::{Builder, Combiner, Module, Op, Operands, RawOperand, Rewrite, Scalar, Scan, Type, Value};
use raise::combiners::combiner_of;

use super::path::{assemble, lanes_of};
use super::{Instruction, core_op, rewrite};
use crate::operation::Operation;

/// Counts the lanes that vote in one step, where [`raise::expand`] would count the bits of their ballot.
pub fn count_votes(module: &mut Module) -> Result<()> {
    let counts = |op| matches!(op, Op::BallotCount(Scan::Reduce | Scan::Exclusive));
    rewrite(module, counts, |b, &Instruction { op, ty, ref operands, .. }| {
        let Some((Op::Ballot, &[vote])) = b.function.definition(operands[0]) else { return Ok(Rewrite::Keep) };
        let count = if op == Op::BallotCount(Scan::Reduce) {
            Operation::WaveAllBitCount
        } else {
            Operation::WavePrefixBitCount
        };
        Ok(Rewrite::Replace(count.emit(b, ty, &[vote])))
    })
}

/// Takes each lane of a vector by itself.
pub fn lower(module: &mut Module) -> Result<()> {
    let may_be_across = |op: Op| matches!(op, Op::Raw(_)) || op.listed_effect() == ir::Effect::Convergent;
    rewrite(module, may_be_across, |b, instruction| Ok(lower_one(b, instruction)?.into()))
}

fn lower_one(b: &mut Builder<'_>, &Instruction { op, ty, ref operands, .. }: &Instruction) -> Result<Option<Value>> {
    Ok(Some(match op {
        Op::Elect => Operation::WaveIsFirstLane.emit(b, ty, &[]),
        Op::VoteAll => Operation::WaveAllTrue.emit(b, ty, operands),
        Op::VoteAny => Operation::WaveAnyTrue.emit(b, ty, operands),
        Op::VoteEqual => Operation::WaveActiveAllEqual.emit(b, ty, operands),
        Op::Ballot => mask(b, Operation::WaveActiveBallot, operands[0]),
        Op::BroadcastFirst => each_lane(b, Operation::WaveReadLaneFirst, operands[0], &[]),
        Op::Broadcast | Op::Shuffle => each_lane(b, Operation::WaveReadLaneAt, operands[0], &operands[1..]),
        Op::QuadBroadcast => each_lane(b, Operation::QuadReadLaneAt, operands[0], &operands[1..]),
        Op::QuadSwap => each_lane(b, Operation::QuadOp, operands[0], &operands[1..]),
        Op::Subgroup(combiner, scan) => combine(b, combiner, scan, operands[0])?,
        Op::Raw(raw) => {
            let partitioned = RawOperand::Literal(spirv::GroupOperation::PartitionedExclusiveScanNV.0);
            match (core_op(b.module, op), &operands[..]) {
                (Some(spirv::Op::GroupNonUniformPartitionNV), &[value]) => matching_lanes(b, value),
                // DXIL scans no booleans.
                (Some(core), &[_, value, set])
                    if b.module.raws[raw].operands.contains(&partitioned)
                        && !ty.is_bool()
                        && let Some((combiner, _)) = combiner_of(core) =>
                {
                    scan_within(b, combiner, value, set)?
                }
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    }))
}

fn each_lane(b: &mut Builder<'_>, operation: Operation, value: Value, rest: &[Value]) -> Value {
    let ty = b.type_of(value);
    let mut results = Operands::new();
    for lane in lanes_of(b, value) {
        let mut operands = Operands::from_slice(&[lane]);
        operands.extend_from_slice(rest);
        results.push(operation.emit(b, ty.with_lanes(1), &operands));
    }
    assemble(b, ty, &results)
}

/// An `operation` that gives a bit for each invocation.
fn mask(b: &mut Builder<'_>, operation: Operation, value: Value) -> Value {
    let words = operation.emit_parts(b, Scalar::U32, 4, &[value]);
    let lanes = [0, 1, 2, 3].map(|lane| b.extract(words, lane));
    assemble(b, Type::vector(Scalar::U32, 4), &lanes)
}

fn matching_lanes(b: &mut Builder<'_>, value: Value) -> Value {
    let masks: Operands = lanes_of(b, value)
        .into_iter()
        .map(|lane| mask(b, Operation::WaveMatch, lane))
        .collect();
    masks
        .into_iter()
        .reduce(|all, mask| b.op(Op::And, &[all, mask]))
        .unwrap_or(value)
}

fn sign_of(b: &mut Builder<'_>, value: Value) -> Value {
    let is_unsigned = b.type_of(value).scalar().is_some_and(Scalar::is_unsigned);
    b.number(u32::from(is_unsigned))
}

fn combine(b: &mut Builder<'_>, combiner: Combiner, scan: Scan, value: Value) -> Result<Value> {
    let is_bitwise = matches!(combiner, Combiner::And | Combiner::Or | Combiner::Xor);
    // DXIL lists its arithmetic, and then its logic, in the IR's order.
    let code = b.number(combiner as u32 - if is_bitwise { Combiner::And as u32 } else { 0 });
    let sign = sign_of(b, value);
    Ok(match (scan, combiner) {
        (Scan::Reduce, _) if is_bitwise => each_lane(b, Operation::WaveActiveBit, value, &[code]),
        (Scan::Reduce, _) => each_lane(b, Operation::WaveActiveOp, value, &[code, sign]),
        (Scan::Exclusive, Combiner::Add | Combiner::Mul) => each_lane(b, Operation::WavePrefixOp, value, &[code, sign]),
        (Scan::Exclusive, _) if is_bitwise => {
            let yes = b.number(true);
            let active = mask(b, Operation::WaveActiveBallot, yes);
            scan_within(b, combiner, value, active)?
        }
        _ => return Err(Diagnostic::unsupported(b.span, "this scan of a subgroup in DXIL")),
    })
}

/// An exclusive scan of the invocations in `set`.
fn scan_within(b: &mut Builder<'_>, combiner: Combiner, value: Value, set: Value) -> Result<Value> {
    const ORDER: [Combiner; 5] = [Combiner::Add, Combiner::And, Combiner::Or, Combiner::Xor, Combiner::Mul];
    let Some(code) = ORDER.iter().position(|&it| it == combiner) else {
        return Err(Diagnostic::unsupported(b.span, "this scan of a subgroup in DXIL"));
    };
    let mut rest = lanes_of(b, set);
    rest.extend([b.number(code as u32), sign_of(b, value)]);
    Ok(each_lane(b, Operation::WaveMultiPrefixOp, value, &rest))
}

/// Keeps in its loop an operation across the wave that a `break` follows.
///
/// In a graph of blocks it would lie outside the loop, where a driver may let the invocations of all rounds meet first.
/// So the `break` is made to depend on a constant that drivers know, and remove once they have settled the flow.
pub fn keep_in_loops(module: &mut Module) -> Result<()> {
    let is_across = |op| Operation::of(op).is_some_and(Operation::is_across_wave);
    let function = &module.functions[module.entry_points[0].function];
    if !function.may_hold(is_across) {
        return Ok(());
    }
    let mut breaks = base::HashSet::default();
    for block in function.walk().flat_map(|inst| function.children(inst)) {
        if let Some(&last) = function[block].last()
            && matches!(function[last].op, Op::Break(target) if matches!(function[target].op, Op::Loop { .. }))
            && function.walk_block(block).any(|inst| is_across(function[inst].op))
        {
            breaks.insert(last);
        }
    }
    if breaks.is_empty() {
        return Ok(());
    }
    let mut condition = None;
    rewrite(
        module,
        |op| matches!(op, Op::Break(_)),
        |b, &Instruction { inst, op, .. }| {
            if !breaks.contains(&inst) {
                return Ok(Rewrite::Keep);
            }
            let table = *condition.get_or_insert_with(|| {
                let ty = b.module.array(Type::U32, 1);
                let global = b.module.add_global(BREAK_CONDITION, ty, ir::Space::Private);
                b.module.globals[global].initializer = Some(b.module.zero(ty));
                b.module.globals[global].access = ir::Access::READ_ONLY;
                global
            });
            let place = b.access(table.into(), 0);
            let zero = b.load(place);
            let holds = super::path::by(b, Op::Equal, zero, 0);
            b.if_then(holds, |b| b.exit(op));
            Ok(Rewrite::Remove)
        },
    )
}

pub const BREAK_CONDITION: &str = "dx.break.cond";
