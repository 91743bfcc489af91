//! The scalars of a wave, and why those that are undefined are so.

use ir::fold::Numbers;
use ir::{Number, Scalar};

use crate::State;
use crate::code::{Mask, Operand, Register, each, first};
use crate::program::Code;

/// Where an undefined value comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A variable that has been neither written nor read.
    #[default]
    Fresh,
    /// That step read what was never written.
    Unwritten(u32),
    /// That step has no defined result.
    Undefined(u32),
    /// An access out of bounds, which has been reported.
    Reported,
    /// The same, beyond the end of a buffer.
    Beyond,
}

/// Why a register is undefined. One serves all invocations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cause {
    pub origin: Origin,
    /// Whether arithmetic has been done on it, as opposed to copying.
    pub is_computed: bool,
}

/// The invocations for which something is undefined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubt {
    pub mask: Mask,
    pub cause: Cause,
}

impl Doubt {
    pub fn new(mask: Mask, origin: Origin) -> Self {
        Self { mask, cause: Cause { origin, is_computed: !matches!(origin, Origin::Fresh | Origin::Unwritten(_)) } }
    }

    #[inline]
    pub fn within(self, mask: Mask) -> Self {
        Self { mask: self.mask & mask, ..self }
    }

    /// Both, with the cause of the first that has one.
    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self { mask: self.mask | other.mask, cause: if self.mask != 0 { self.cause } else { other.cause } }
    }

    #[inline]
    pub fn computed(self) -> Self {
        Self { cause: Cause { is_computed: true, ..self.cause }, ..self }
    }

    /// As the step `at` reads it from a variable.
    #[inline]
    pub fn read_at(self, at: usize) -> Self {
        if self.cause.origin == Origin::Fresh {
            Self::new(self.mask, Origin::Unwritten(at as u32))
        } else {
            self
        }
    }
}

/// The values of all registers, for every invocation of a wave.
pub struct Registers {
    width: usize,
    /// A row for each register, with a cell for each invocation.
    cells: Vec<u64>,
    pub doubts: Vec<Doubt>,
}

impl Registers {
    pub fn new(code: &Code, width: usize) -> Self {
        let mut cells = vec![0; code.registers * width];
        for &(register, bits) in &code.constants {
            cells[register * width..][..width].fill(bits);
        }
        Self { width, cells, doubts: vec![Doubt::default(); code.registers] }
    }

    #[inline]
    pub fn get(&self, register: Register, invocation: usize) -> u64 {
        self.cells[register * self.width + invocation]
    }

    #[inline]
    pub fn set(&mut self, register: Register, invocation: usize, bits: u64) {
        self.cells[register * self.width + invocation] = bits;
    }

    pub fn fill(&mut self, register: Register, bits: u64) {
        self.cells[register * self.width..][..self.width].fill(bits);
    }

    #[inline]
    pub fn row(&self, register: Register) -> &[u64] {
        &self.cells[register * self.width..][..self.width]
    }

    /// The row of `to`, and those of `operands`, which are below it.
    #[inline]
    pub fn rows<const N: usize>(&mut self, to: Register, operands: [Register; N]) -> (&mut [u64], [&[u64]; N]) {
        let width = self.width;
        let (below, above) = self.cells.split_at_mut(to * width);
        let below = &*below;
        (&mut above[..width], operands.map(|register| &below[register * width..][..width]))
    }

    #[inline]
    pub fn undefined(&self, register: Register) -> Mask {
        self.doubts[register].mask
    }

    /// The doubt of what `active` computes from `registers`.
    #[inline]
    pub fn doubt_of(&self, registers: &[Register], active: Mask) -> Doubt {
        let mut doubt = Doubt::default();
        for &register in registers {
            doubt = doubt.or(self.doubts[register].within(active));
        }
        doubt.computed()
    }

    pub fn doubt_of_all(&self, operands: &[Operand], active: Mask) -> Doubt {
        let mut doubt = Doubt::default();
        for operand in operands {
            doubt = doubt.or(self.doubt_of(&operand.registers, active));
        }
        doubt
    }

    /// The invocations for which the register holds `bits`.
    #[inline]
    pub fn holding(&self, register: Register, bits: u64) -> Mask {
        let mut mask = 0;
        for &cell in self.row(register).iter().rev() {
            mask = mask << 1 | Mask::from(cell == bits);
        }
        mask
    }

    pub fn number(&self, register: Register, invocation: usize, scalar: Scalar) -> Number {
        Number::from_bits(scalar, self.get(register, invocation))
    }

    pub fn numbers(&self, operand: &Operand, invocation: usize) -> Numbers {
        operand
            .registers
            .iter()
            .map(|&register| self.number(register, invocation, operand.scalar))
            .collect()
    }

    /// A scalar as memory keeps it.
    pub fn stated(&self, register: Register, invocation: usize, scalar: Scalar) -> (Number, State) {
        let doubt = self.doubts[register];
        let state = match doubt.cause.origin {
            _ if doubt.mask >> invocation & 1 == 0 => State::Defined,
            Origin::Fresh | Origin::Unwritten(_) => State::Unwritten,
            Origin::Undefined(_) | Origin::Reported | Origin::Beyond => State::Undefined,
        };
        (self.number(register, invocation, scalar), state)
    }

    /// Makes registers unwritten again.
    pub fn forget(&mut self, first: Register, count: usize, filler: u32) {
        self.cells[first * self.width..][..count * self.width].fill(filler.into());
        self.doubts[first..][..count].fill(Doubt::new(Mask::MAX, Origin::Fresh));
    }

    /// For all invocations.
    #[inline]
    pub fn copy(&mut self, from: Register, to: Register) {
        self.cells
            .copy_within(from * self.width..(from + 1) * self.width, to * self.width);
        self.doubts[to] = self.doubts[from];
    }

    /// For the invocations of `mask` only.
    #[inline]
    pub fn assign(&mut self, from: Register, to: Register, mask: Mask) {
        if mask == first(self.width) {
            return self.copy(from, to);
        }
        for invocation in each(mask) {
            self.set(to, invocation, self.get(from, invocation));
        }
        self.doubts[to] = self.doubts[from].within(mask).or(self.doubts[to].within(!mask));
    }
}
