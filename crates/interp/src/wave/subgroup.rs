//! What invocations do with their neighbours: derivatives within quads, and the operations of subgroups.

use ir::fold::evaluate_lane;
use ir::{Combiner, Number, Op, Scalar, Scan};

use super::Wave;
use super::registers::{Doubt, Registers};
use crate::code::{Instruction, Mask, Operand, Register, each, first};

/// One scalar of a result, and the invocations whose first operand it is made from; `None` if it is undefined.
type Drawn = Option<(u64, Mask)>;

/// One subgroup, as its member `own` sees it.
#[derive(Clone, Copy)]
struct Subgroup<'a> {
    registers: &'a Registers,
    /// The first of them, in the wave.
    base: usize,
    size: usize,
    /// Counted from `base`, as is the next.
    active: Mask,
    own: usize,
}

impl Wave<'_> {
    /// How much a float changes from one invocation to the next along `axis`, which is 1 across and 2 down. Also gives
    /// the two invocations, unless one is not active.
    fn slope(&self, of: Register, scalar: Scalar, invocation: usize, axis: usize) -> Option<(f64, Mask)> {
        let low = invocation & !axis;
        let high = invocation | axis;
        let pair = 1 << low | 1 << high;
        let at = |neighbour| self.registers.number(of, neighbour, scalar).to_float();
        (self.active & pair == pair).then(|| (at(high) - at(low), pair))
    }

    /// A coarse derivative is taken at the first invocation of the quad, and a fine one in the invocation's own row or
    /// column.
    pub(super) fn derivative(&mut self, instruction: &Instruction) {
        let op = instruction.op;
        let operand = &instruction.operands[0];
        self.draw(instruction, &|wave, lane, invocation| {
            let is_coarse = matches!(op, Op::DdxCoarse | Op::DdyCoarse | Op::FwidthCoarse);
            let from = if is_coarse { invocation & !3 } else { invocation };
            let slope = |axis| wave.slope(operand.registers[lane], operand.scalar, from, axis);
            let (value, sources) = match op {
                Op::Ddx | Op::DdxFine | Op::DdxCoarse => slope(1)?,
                Op::Ddy | Op::DdyFine | Op::DdyCoarse => slope(2)?,
                _ => {
                    let (across, beside) = slope(1)?;
                    let (down, below) = slope(2)?;
                    (across.abs() + down.abs(), beside | below)
                }
            };
            Some((Number::from_float(operand.scalar, value).bits(), sources))
        });
    }

    pub(super) fn subgroup(&mut self, instruction: &Instruction) {
        let size = self.world.settings.subgroup_size as usize;
        self.draw(instruction, &|wave, lane, invocation| {
            let base = invocation / size * size;
            let group = Subgroup {
                registers: &wave.registers,
                base,
                size,
                active: wave.active >> base & first(size),
                own: invocation - base,
            };
            let (bits, sources) = group.across(instruction, lane)?;
            Some((bits, sources << base))
        });
    }

    /// Fills in a result from what `scalar` gives for each lane and invocation.
    fn draw(&mut self, instruction: &Instruction, scalar: &dyn Fn(&Self, usize, usize) -> Drawn) {
        let Instruction { operands, result, .. } = instruction;
        let (values, others) = match operands.split_first() {
            Some((first, rest)) => (&first.registers[..], rest),
            None => (&[][..], &[][..]),
        };
        for (lane, &to) in result.registers.iter().enumerate() {
            let inputs = if values.len() == result.registers.len() {
                &values[lane..=lane]
            } else {
                values
            };
            let input = self.registers.doubt_of(inputs, self.active);
            // The invocations whose result is made from a doubtful value, and those that have none.
            let mut spoilt = 0;
            let mut failed = 0;
            for invocation in each(self.active) {
                let drawn = scalar(self, lane, invocation);
                // What is undefined is left as it was, so a value that all invocations share stays right.
                let own = || (inputs.first().map_or(0, |&input| self.registers.get(input, invocation)), 0);
                let (bits, sources) = drawn.unwrap_or_else(own);
                failed |= Mask::from(drawn.is_none()) << invocation;
                spoilt |= Mask::from(sources & input.mask != 0) << invocation;
                self.registers.set(to, invocation, bits);
            }
            let others = self.registers.doubt_of_all(others, self.active);
            self.registers.doubts[to] = Doubt { mask: spoilt, ..input }.or(others).or(self.undefined(failed));
        }
    }
}

impl Subgroup<'_> {
    /// One lane of an operation's result.
    fn across(&self, Instruction { op, operands, .. }: &Instruction, lane: usize) -> Drawn {
        let Self { size, active, own, .. } = *self;
        let get = |operand: usize, lane: usize, member: usize| self.get(operands[operand].registers[lane], member);
        let from =
            |member: usize| (member < size && active >> member & 1 == 1).then(|| (get(0, lane, member), 1 << member));
        let votes = || self.votes(operands[0].registers[0]);
        let ballot = || (get(0, 0, own) & 0xffff_ffff | get(0, 1, own) << 32) & first(size);
        let argument = || get(1, 0, own) as usize;
        let leader = active.trailing_zeros() as usize;
        let alone = |bits: u32| Some((bits.into(), 1 << own));
        match *op {
            Op::Elect => Some(((own == leader).into(), 0)),
            Op::VoteAll => Some(((votes() == active).into(), active)),
            Op::VoteAny => Some(((votes() != 0).into(), active)),
            Op::VoteEqual => Some((self.are_equal(&operands[0]).into(), active)),
            Op::Ballot => Some((votes().unbounded_shr(32 * lane as u32) & 0xffff_ffff, active)),
            Op::InverseBallot => alone((ballot() >> own & 1) as u32),
            Op::BallotBit => alone((ballot().checked_shr(argument() as u32)? & 1) as u32),
            Op::BallotCount(scan) => alone((ballot() & scanned(scan, own, size)).count_ones()),
            Op::BallotLsb => alone(each(ballot()).next()? as u32),
            Op::BallotMsb => alone(ballot().checked_ilog2()?),
            Op::BroadcastFirst => from(leader),
            Op::Broadcast | Op::Shuffle => from(argument()),
            Op::ShuffleXor => from(own ^ argument()),
            Op::ShuffleUp => from(own.checked_sub(argument())?),
            Op::ShuffleDown => from(own.checked_add(argument())?),
            Op::QuadBroadcast if argument() < 4 => from(own & !3 | argument()),
            Op::QuadSwap => from(own ^ (argument() % 3 + 1)),
            Op::Subgroup(combiner, scan) => {
                let cluster = if scan == Scan::Clustered { argument() } else { size };
                if !(1..=size).contains(&cluster) {
                    return None;
                }
                let members = active & scanned(scan, own, cluster);
                Some((self.combine(combiner, &operands[0], lane, members)?.bits(), members))
            }
            _ => None,
        }
    }

    fn get(&self, register: Register, member: usize) -> u64 {
        self.registers.get(register, self.base + member)
    }

    /// The active members for which `condition` holds.
    fn votes(&self, condition: Register) -> Mask {
        let mut mask = 0;
        for member in each(self.active) {
            mask |= Mask::from(self.get(condition, member) != 0) << member;
        }
        mask
    }

    /// One lane of `operand`, combined over `members` in their order.
    fn combine(&self, combiner: Combiner, operand: &Operand, lane: usize, members: Mask) -> Option<Number> {
        let scalar = operand.scalar;
        let (op, mut all) = combination(combiner, scalar);
        for member in each(members) {
            let value = Number::from_bits(scalar, self.get(operand.registers[lane], member));
            all = evaluate_lane(op, scalar, &[all, value])?;
        }
        Some(all)
    }

    fn are_equal(&self, operand: &Operand) -> bool {
        let of = |member| self.registers.numbers(operand, self.base + member);
        let is_equal = |(a, b)| evaluate_lane(Op::Equal, Scalar::Bool, &[a, b]).is_some_and(Number::to_bool);
        each(self.active).all(|member| of(member).into_iter().zip(of(self.own)).all(is_equal))
    }
}

/// The members that a scan takes in, for the member `own`.
fn scanned(scan: Scan, own: usize, cluster: usize) -> Mask {
    match scan {
        Scan::Reduce | Scan::Clustered => first(cluster) << (own / cluster * cluster),
        Scan::Inclusive => first(own + 1),
        Scan::Exclusive => first(own),
    }
}

/// The operation that combines two values, and its identity.
fn combination(combiner: Combiner, scalar: Scalar) -> (Op, Number) {
    let integer = |value| Number::from_integer(scalar, value);
    match combiner {
        Combiner::Add => (Op::Add, integer(0)),
        Combiner::Mul => (Op::Mul, integer(1)),
        Combiner::Min => (Op::Min, Number::from_float(scalar, f64::INFINITY)),
        Combiner::Max => (Op::Max, Number::from_float(scalar, f64::NEG_INFINITY)),
        Combiner::And => (Op::And, integer(-1)),
        Combiner::Or => (Op::Or, integer(0)),
        Combiner::Xor => (if scalar == Scalar::Bool { Op::NotEqual } else { Op::Xor }, integer(0)),
    }
}
