//! Reads and writes variables and memory.

use std::sync::PoisonError;

use ir::fold::evaluate_lane;
use ir::{Atomic, Number, Op, Scalar};
use smallvec::SmallVec;

use super::Wave;
use super::registers::{Doubt, Origin};
use crate::code::{Element, Instruction, Mask, Register, SHARED, each};
use crate::shape::RESOURCE_STRIDE;
use crate::{Fault, FaultKind, Memory, State};

impl<'a> Wave<'a> {
    /// Copies a variable's registers. If they were never written, this step takes the blame.
    pub(super) fn read(&mut self, from: Register, count: usize, to: Register) {
        for index in 0..count {
            self.registers.copy(from + index, to + index, self.active);
            self.registers.doubts[to + index] = self.registers.doubts[to + index].read_at(self.at);
        }
    }

    /// Writes a variable's registers, for the active invocations only.
    pub(super) fn assign(&mut self, from: &[Register], to: Register) {
        for (to, &from) in (to..).zip(from) {
            self.registers.assign(from, to, self.active);
        }
    }

    /// The active invocations whose `pointer` leads somewhere.
    fn aimed(&self, pointer: Register) -> Mask {
        self.active & !self.registers.undefined(pointer)
    }

    /// What `pointer` holds, if that is the same for all active invocations.
    fn uniform(&self, pointer: Register) -> Option<Register> {
        let address = self.registers.get(pointer, self.active.trailing_zeros() as usize);
        (self.registers.holding(pointer, address, self.aimed(pointer)) == self.active).then_some(address as Register)
    }

    /// Like [`Self::read`], where each invocation has its own pointer.
    pub(super) fn gather(&mut self, pointer: Register, count: usize, to: Register) {
        if let Some(from) = self.uniform(pointer) {
            return self.read(from, count, to);
        }
        self.registers.forget(to, count, self.world.settings.filler);
        for index in 0..count {
            let mut doubt = self.registers.doubts[pointer].within(self.active);
            for invocation in each(self.aimed(pointer)) {
                let from = self.registers.get(pointer, invocation) as Register + index;
                self.registers.set(to + index, invocation, self.registers.get(from, invocation));
                doubt = doubt.or(self.registers.doubts[from].within(1 << invocation));
            }
            self.registers.doubts[to + index] = doubt.read_at(self.at);
        }
    }

    /// Like [`Self::assign`], where each invocation has its own pointer.
    pub(super) fn scatter(&mut self, pointer: Register, from: &[Register]) {
        if let Some(to) = self.uniform(pointer) {
            return self.assign(from, to);
        }
        self.log.strayed |= self.live() & !self.aimed(pointer) != 0;
        for invocation in each(self.aimed(pointer)) {
            let to = self.registers.get(pointer, invocation) as Register;
            for (to, &from) in (to..).zip(from) {
                self.registers.assign(from, to, 1 << invocation);
            }
        }
    }

    /// The memory that `address` is in, and the offset there.
    fn locate(&self, address: u64) -> Option<(&'a Memory, u64)> {
        let memory = match address / RESOURCE_STRIDE {
            SHARED => self.world.shared,
            resource => self.world.resources.get(resource as usize)?.memory()?,
        };
        Some((memory, address % RESOURCE_STRIDE))
    }

    /// How many elements fit between `address` and the end of its memory.
    fn length(&self, address: u64, stride: u64) -> u64 {
        let room = self
            .locate(address)
            .map_or(0, |(memory, offset)| memory.size().saturating_sub(offset));
        room.checked_div(stride).unwrap_or(0)
    }

    pub(super) fn array_length(&mut self, pointer: Register, stride: u64, to: Register) {
        for invocation in each(self.active) {
            self.registers
                .set(to, invocation, self.length(self.registers.get(pointer, invocation), stride));
        }
        self.registers.doubts[to] = self.registers.doubts[pointer];
    }

    /// Indexes a pointer. Where the index is out of bounds, the result is undefined, so nothing goes through it.
    pub(super) fn element(
        &mut self,
        &Element { pointer, index, scalar, count, stride, to }: &Element,
    ) -> Result<(), Fault> {
        self.check(index, self.live(), "it is used as an index")?;
        let doubt = self.registers.doubt_of(&[pointer, index], self.active);
        let mut outside = 0;
        for invocation in each(self.active & !doubt.mask) {
            let address = self.registers.get(pointer, invocation);
            let index = self.registers.number(index, invocation, scalar);
            let index = index.to_integer();
            let length = count.map_or_else(|| self.length(address, stride), u64::from);
            if (0..length.into()).contains(&index) {
                self.registers
                    .set(to, invocation, address.wrapping_add(stride.wrapping_mul(index as u64)));
            } else {
                outside |= 1 << invocation;
                let message = || format!("index {index} is out of bounds for a length of {length}");
                self.fault(FaultKind::OutOfBounds, self.live() & 1 << invocation, message)?;
            }
        }
        // Beyond the end of a buffer there is nothing that a write could hit.
        let origin = if count.is_some() { Origin::Reported } else { Origin::Beyond };
        self.registers.doubts[to] = doubt.or(Doubt::new(outside, origin));
        Ok(())
    }

    /// Reports the invocations that went `outside` their buffer, and returns the doubt of what they read.
    fn beyond(&mut self, outside: Mask) -> Result<Doubt, Fault> {
        if outside != 0 {
            self.fault(FaultKind::OutOfBounds, outside & !self.helpers, || {
                "this is beyond the end of its buffer".into()
            })?;
        }
        Ok(Doubt::new(outside, Origin::Beyond))
    }

    /// The doubt of what the current step has read from memory for one invocation.
    pub(super) fn doubt_in(&self, state: State, invocation: usize) -> Doubt {
        match state {
            State::Defined => Doubt::default(),
            State::Undefined => Doubt::new(1 << invocation, Origin::Reported),
            State::Unwritten => Doubt::new(1 << invocation, Origin::Unwritten(self.at as u32)),
        }
    }

    /// Reads memory. Where all invocations have the same pointer, one reads for all.
    pub(super) fn load(&mut self, pointer: Register, parts: &[(u64, Scalar)], to: Register) -> Result<(), Fault> {
        let is_uniform = self.uniform(pointer).is_some();
        let readers = if is_uniform { 1 << self.active.trailing_zeros() } else { self.aimed(pointer) };
        for (to, &(offset, scalar)) in (to..).zip(parts) {
            let mut doubt = self.registers.doubts[pointer].within(self.active);
            let mut outside = 0;
            self.registers.fill(to, 0);
            for invocation in each(readers) {
                let place = self.locate(self.registers.get(pointer, invocation));
                match place.and_then(|(memory, start)| memory.read(start + offset, scalar)) {
                    Some((number, state)) => {
                        self.registers.set(to, invocation, number.bits());
                        doubt = doubt.or(self.doubt_in(state, invocation));
                    }
                    None => outside |= 1 << invocation,
                }
            }
            doubt = doubt.or(self.beyond(outside)?);
            if is_uniform {
                self.registers
                    .fill(to, self.registers.get(to, readers.trailing_zeros() as usize));
                doubt.mask = if doubt.mask == 0 { 0 } else { self.active };
            }
            self.registers.doubts[to] = doubt;
        }
        Ok(())
    }

    /// The invocations that write through `pointer`, in their order.
    fn writers(&mut self, pointer: Register) -> impl Iterator<Item = usize> + use<> {
        let doubt = self.registers.doubts[pointer].within(self.live());
        self.log.strayed |= doubt.mask != 0 && doubt.cause.origin != Origin::Beyond;
        self.in_order(self.live() & !doubt.mask)
    }

    /// The invocations of `mask`: from the first, or in a contrary run from the last.
    pub(super) fn in_order(&self, mask: Mask) -> impl Iterator<Item = usize> + use<> {
        let backwards = self.world.settings.contrary;
        each(if backwards { mask.reverse_bits() } else { mask }).map(move |bit| if backwards { 63 - bit } else { bit })
    }

    /// A value that the host will see may have unwritten parts, but not only such.
    pub(super) fn check_stored(&mut self, from: &[Register], writers: Mask) -> Result<(), Fault> {
        const WHY: &str = "it is stored here";
        let mut wholly = writers;
        for &register in from {
            wholly &= self.registers.undefined(register);
        }
        for &register in from {
            self.check_computed(register, writers, WHY)?;
            self.check(register, wholly, WHY)?;
        }
        Ok(())
    }

    /// Writes memory. What is undefined is stored as such, and so stays undefined for whoever reads it.
    pub(super) fn store(&mut self, pointer: Register, parts: &[(u64, Scalar)], from: &[Register]) -> Result<(), Fault> {
        let mut outside = 0;
        // Those that write where the host will see it.
        let mut seen = 0;
        // Of those that write to one place any may win. On GPUs it is commonly the first, so that one goes last.
        let mut writers: SmallVec<[usize; 64]> = self.writers(pointer).collect();
        if self.uniform(pointer).is_some() {
            writers.reverse();
        }
        for invocation in writers {
            let address = self.registers.get(pointer, invocation);
            seen |= Mask::from(address / RESOURCE_STRIDE != SHARED) << invocation;
            let place = self.locate(address);
            for (&(offset, scalar), &from) in parts.iter().zip(from) {
                let (number, state) = self.registers.stated(from, invocation, scalar);
                let fits = place.is_some_and(|(memory, start)| memory.write(start + offset, number, state));
                outside |= Mask::from(!fits) << invocation;
            }
        }
        self.beyond(outside)?;
        self.check_stored(from, seen)
    }

    /// Runs the operation for one invocation after another, under a lock that all threads share.
    pub(super) fn atomic(&mut self, Instruction { op, operands, result }: &Instruction) -> Result<(), Fault> {
        let (&Op::Atomic(atomic, ..), [pointer, values @ ..]) = (op, &operands[..]) else { return Ok(()) };
        let pointer = pointer.registers[0];
        let shape = values.first().unwrap_or(result);
        let scalar = shape.scalar;
        let _guard = self.world.atomics.lock().unwrap_or_else(PoisonError::into_inner);
        for (lane, offset) in (0..shape.registers.len()).zip((0..).step_by(scalar.bytes() as usize)) {
            let mut doubt = self.registers.doubts[pointer].or(Doubt::new(self.helpers, Origin::Reported));
            let to = result.registers.get(lane).copied();
            let mut outside = 0;
            for invocation in self.writers(pointer) {
                let place = self.locate(self.registers.get(pointer, invocation) + offset);
                let old = place.and_then(|(memory, offset)| memory.read(offset, scalar));
                let (Some((memory, offset)), Some(old)) = (place, old) else {
                    outside |= 1 << invocation;
                    continue;
                };
                let [value, expected] = [0, 1].map(|index| {
                    values
                        .get(index)
                        .map_or(old, |operand| self.registers.stated(operand.registers[lane], invocation, scalar))
                });
                if let Some((new, state)) = update(atomic, old, value, expected) {
                    memory.write(offset, new, state);
                }
                if let Some(to) = to {
                    self.registers.set(to, invocation, old.0.bits());
                }
                doubt = doubt.within(!(1 << invocation)).or(self.doubt_in(old.1, invocation));
            }
            doubt = doubt.or(self.beyond(outside)?);
            if let Some(to) = to {
                self.registers.doubts[to] = doubt;
            }
        }
        Ok(())
    }
}

/// A scalar as memory keeps it.
type Stated = (Number, State);

/// What an atomic operation leaves in memory, if it writes.
fn update(atomic: Atomic, old: Stated, value: Stated, expected: Stated) -> Option<Stated> {
    let op = match atomic {
        Atomic::Load => return None,
        Atomic::Store | Atomic::Exchange => return Some(value),
        Atomic::CompareExchange => {
            let (number, state) = if old.0 == expected.0 { value } else { old };
            return Some((number, state.max(old.1).max(expected.1)));
        }
        Atomic::Add => Op::Add,
        Atomic::Sub => Op::Sub,
        Atomic::Min => Op::Min,
        Atomic::Max => Op::Max,
        Atomic::And => Op::And,
        Atomic::Or => Op::Or,
        Atomic::Xor => Op::Xor,
    };
    Some((evaluate_lane(op, old.0.scalar(), &[old.0, value.0])?, old.1.max(value.1)))
}
