//! Expansions of operations across a subgroup.

use ir::{Builder, BuiltIn, Combiner, Op, Operands, Scalar, Scan, Type, Value};

use super::Expander;
use crate::combiners::combining;
use crate::load_built_in;

const BALLOT: Type = Type::vector(Scalar::U32, 4);

impl Expander<'_, '_> {
    pub(super) fn subgroup(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let &x = operands.first()?;
        let moves_lanes =
            matches!(op, Op::BroadcastFirst | Op::Broadcast | Op::Shuffle | Op::QuadBroadcast | Op::QuadSwap);
        let is_relative = matches!(op, Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown);
        Some(match op {
            _ if ty.is_bool() && (moves_lanes || is_relative || matches!(op, Op::Subgroup(..))) => {
                let mut operands = Operands::from_slice(operands);
                operands[0] = self.convert(x, Scalar::U32);
                let result = self.op(op, &operands);
                self.convert(result, Scalar::Bool)
            }
            _ if moves_lanes && ty.is_vector() => self.per_lane(op, ty, operands),
            _ if moves_lanes => {
                let mut operands = Operands::from_slice(operands);
                operands[0] = self.emit(Op::Bitcast, Type::vector(Scalar::U32, 2), &[x]);
                let halves = self.op(op, &operands);
                self.emit(Op::Bitcast, ty, &[halves])
            }
            _ if is_relative => {
                let step = match op {
                    Op::ShuffleXor => Op::Xor,
                    Op::ShuffleUp => Op::Sub,
                    _ => Op::Add,
                };
                let own = lane_index(self.b);
                let lane = self.op(step, &[own, operands[1]]);
                self.op(Op::Shuffle, &[x, lane])
            }
            Op::VoteEqual => {
                let first = self.op(Op::BroadcastFirst, operands);
                let equal = self.op(Op::Equal, &[x, first]);
                let equal = self.op(Op::All, &[equal]);
                self.op(Op::VoteAll, &[equal])
            }
            Op::InverseBallot => {
                let own = lane_index(self.b);
                self.op(Op::BallotBit, &[x, own])
            }
            Op::BallotBit => {
                let (word, bit) = (self.by(Op::Div, operands[1], 32), self.by(Op::Rem, operands[1], 32));
                let word = self.b.extract_at(x, word);
                let shifted = self.op(Op::ShiftRight, &[word, bit]);
                self.chain(shifted, &[(Op::And, 1), (Op::NotEqual, 0)])
            }
            Op::BallotCount(scan) => {
                let mask = match scan {
                    Scan::Inclusive => load_built_in(self.b, BuiltIn::SubgroupLeMask, BALLOT),
                    Scan::Exclusive => load_built_in(self.b, BuiltIn::SubgroupLtMask, BALLOT),
                    _ => whole_subgroup(self.b),
                };
                let kept = self.op(Op::And, &[x, mask]);
                let (counts, ones) = (self.op(Op::BitCount, &[kept]), self.like(kept, 1));
                self.op(Op::Dot, &[counts, ones])
            }
            Op::BallotLsb | Op::BallotMsb => {
                let mask = whole_subgroup(self.b);
                let kept = self.op(Op::And, &[x, mask]);
                self.helper(op, ty, &[kept], &|e, it| e.find_lane(op, it[0]))
            }
            Op::Subgroup(combiner, Scan::Inclusive) if !matches!(combiner, Combiner::Min | Combiner::Max) => {
                let before = self.op(Op::Subgroup(combiner, Scan::Exclusive), operands);
                self.op(combining(combiner), &[before, x])
            }
            Op::Subgroup(combiner, Scan::Clustered) => match self.b.module.as_u32(*operands.get(1)?)? {
                0 | 1 => x,
                size @ ..128 => self.reduce_cluster(combiner, x, size),
                // No subgroup is larger.
                _ => self.op(Op::Subgroup(combiner, Scan::Reduce), &[x]),
            },
            _ => return None,
        })
    }

    /// Joins groups of lanes in pairs, until they are as large as the cluster. Every active lane of a group holds that
    /// group's result, so it is taken from the first of them; a group that has none adds nothing.
    fn reduce_cluster(&mut self, combiner: Combiner, mut result: Value, size: u32) -> Value {
        let (own, yes) = (lane_index(self.b), self.b.number(true));
        let active = self.op(Op::Ballot, &[yes]);
        for width in (0..size.ilog2()).map(|power| 1u32 << power) {
            let start = self.chain(own, &[(Op::Xor, width), (Op::And, !(width - 1))]);
            let (word, bit) = (self.by(Op::ShiftRight, start, 5), self.by(Op::And, start, 31));
            let word = self.b.extract_at(active, word);
            let from_start = self.op(Op::ShiftRight, &[word, bit]);
            let members = self.by(Op::And, from_start, u32::MAX >> (32 - width));
            let (exists, offset) = (self.by(Op::NotEqual, members, 0), self.op(Op::FindLsb, &[members]));
            let first = self.op(Op::Add, &[start, offset]);
            let source = self.select(exists, first, own);
            let other = self.op(Op::Shuffle, &[result, source]);
            let joined = self.op(combining(combiner), &[result, other]);
            result = self.select(exists, joined, result);
        }
        result
    }

    fn find_lane(&mut self, op: Op, ballot: Value) -> Value {
        let (search, words) = if op == Op::BallotLsb {
            (Op::FindLsb, [3, 2, 1, 0])
        } else {
            (Op::FindMsb, [0, 1, 2, 3])
        };
        let (found, none) = (self.op(search, &[ballot]), self.b.number(u32::MAX));
        words.into_iter().fold(none, |best, index| {
            let (word, bit) = (self.b.extract(ballot, index), self.b.extract(found, index));
            let (has_bits, lane) = (self.by(Op::NotEqual, word, 0), self.by(Op::Add, bit, 32 * index));
            self.select(has_bits, lane, best)
        })
    }
}

fn lane_index(b: &mut Builder<'_>) -> Value {
    load_built_in(b, BuiltIn::SubgroupLocalInvocationId, Type::U32)
}

fn whole_subgroup(b: &mut Builder<'_>) -> Value {
    let size = load_built_in(b, BuiltIn::SubgroupSize, Type::U32);
    lanes_below(b, size)
}

/// The ballot of the first `count` lanes.
fn lanes_below(b: &mut Builder<'_>, count: Value) -> Value {
    let starts = b.construct_with(BALLOT, |b, word| b.number(32 * word));
    let ends = b.construct_with(BALLOT, |b, word| b.number(32 * word + 32));
    let bounded = b.lanewise(Op::Clamp, &[count, starts, ends]);
    let (bits, one) = (b.op(Op::Sub, &[bounded, starts]), b.constant(BALLOT, 1));
    // Two shifts, because one by all 32 bits is undefined.
    let half = b.op(Op::ShiftRight, &[bits, one]);
    let rest = b.op(Op::Sub, &[bits, half]);
    let power = [half, rest]
        .into_iter()
        .fold(one, |power, shift| b.op(Op::ShiftLeft, &[power, shift]));
    b.op(Op::Sub, &[power, one])
}

/// The value of `kind`, if it is one of the masks that compare lanes with this one.
pub fn subgroup_mask(b: &mut Builder<'_>, kind: BuiltIn) -> Option<Value> {
    let (from, to) = match kind {
        BuiltIn::SubgroupLtMask => (None, Some(0u32)),
        BuiltIn::SubgroupLeMask => (None, Some(1)),
        BuiltIn::SubgroupEqMask => (Some(0u32), Some(1)),
        BuiltIn::SubgroupGeMask => (Some(0), None),
        BuiltIn::SubgroupGtMask => (Some(1), None),
        _ => return None,
    };
    let below = |b: &mut Builder<'_>, step: u32| {
        let (own, one) = (lane_index(b), b.number(1u32));
        let count = if step == 0 { own } else { b.op(Op::Add, &[own, one]) };
        lanes_below(b, count)
    };
    let upper = if let Some(step) = to { below(b, step) } else { whole_subgroup(b) };
    Some(from.map_or(upper, |step| {
        let lower = below(b, step);
        b.op(Op::Xor, &[upper, lower])
    }))
}
