//! The scalars of a wave, and why those that are undefined are so.

use std::ops::Range;

use ir::fold::Numbers;
use ir::{Number, Scalar};

use crate::State;
use crate::code::{Mask, Operand, Register};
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
///
/// Nearly all values have 32 bits, so the halves lie apart, and a loop over a row is a few vector instructions.
pub struct Registers {
    width: usize,
    /// A row for each register, with a cell for each invocation.
    low: Vec<u32>,
    high: Vec<u32>,
    /// Whether each register has ever had a high half. Until then that row is zeros, and is not touched.
    is_wide: Vec<bool>,
    pub doubts: Vec<Doubt>,
    /// The last mask that was assigned under, and that mask as a cell of all ones or none for each invocation.
    blend: (Mask, [u32; Mask::BITS as usize]),
}

impl Registers {
    pub fn new(code: &Code, width: usize) -> Self {
        let mut registers = Self {
            width,
            low: vec![0; code.registers * width],
            high: vec![0; code.registers * width],
            is_wide: vec![false; code.registers],
            doubts: vec![Doubt::default(); code.registers],
            blend: (0, [0; _]),
        };
        for &(register, bits) in &code.constants {
            registers.fill(register, bits);
        }
        registers
    }

    #[inline]
    pub fn get(&self, register: Register, invocation: usize) -> u64 {
        let cell = register * self.width + invocation;
        let high = if self.is_wide[register] { self.high[cell] } else { 0 };
        u64::from(high) << 32 | u64::from(self.low[cell])
    }

    #[inline]
    pub fn set(&mut self, register: Register, invocation: usize, bits: u64) {
        let cell = register * self.width + invocation;
        self.low[cell] = bits as u32;
        if self.widen_for(register, bits) {
            self.high[cell] = (bits >> 32) as u32;
        }
    }

    pub fn fill(&mut self, register: Register, bits: u64) {
        let cells = self.cells(register, &(0..self.width));
        self.low[cells.clone()].fill(bits as u32);
        if self.widen_for(register, bits) {
            self.high[cells].fill((bits >> 32) as u32);
        }
    }

    /// Whether the high half of `register` must be written along with `bits`.
    #[inline]
    fn widen_for(&mut self, register: Register, bits: u64) -> bool {
        self.is_wide[register] |= bits >> 32 != 0;
        self.is_wide[register]
    }

    /// The invocations that a loop must cover for `mask`. It is quicker to take a few more than to test each.
    #[inline]
    pub fn span(&self, mask: Mask) -> Range<usize> {
        let end = ((Mask::BITS - mask.leading_zeros()).next_multiple_of(8) as usize).min(self.width);
        (mask.trailing_zeros() as usize & !7).min(end)..end
    }

    #[inline]
    fn cells(&self, register: Register, span: &Range<usize>) -> Range<usize> {
        register * self.width + span.start..register * self.width + span.end
    }

    /// The low halves in `span` of `to`, which never holds more, and of `operands`, which are below it.
    #[inline(always)]
    pub fn rows<const N: usize>(
        &mut self,
        to: Register,
        operands: [Register; N],
        span: Range<usize>,
    ) -> (&mut [u32], [&[u32]; N]) {
        let (width, count) = (self.width, span.len());
        let (below, above) = self.low[span.start..].split_at_mut(to * width);
        let mut rows = [&below[..0]; N];
        for (row, register) in rows.iter_mut().zip(operands) {
            *row = &below[register * width..][..count];
        }
        (&mut above[..count], rows)
    }

    pub fn is_wide(&self, register: Register) -> bool {
        self.is_wide[register]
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

    /// Those of `among` for which the register holds `bits`.
    #[inline]
    pub fn holding(&self, register: Register, bits: u64, among: Mask) -> Mask {
        let span = self.span(among);
        let equal = |half: &[u32], wanted: u32| {
            let mut flags = [0u8; Mask::BITS as usize];
            for (flag, &cell) in flags[span.clone()].iter_mut().zip(&half[self.cells(register, &span)]) {
                *flag = u8::from(cell == wanted);
            }
            // The product gathers the low bits of eight bytes in its top byte.
            let gather = |&bytes: &[u8; 8]| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            flags
                .as_chunks()
                .0
                .iter()
                .rev()
                .fold(0, |mask, bytes| mask << 8 | gather(bytes))
        };
        let mask = among & equal(&self.low, bits as u32);
        if self.is_wide[register] || bits >> 32 != 0 {
            mask & equal(&self.high, (bits >> 32) as u32)
        } else {
            mask
        }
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
        self.low[first * self.width..][..count * self.width].fill(filler);
        for register in first..first + count {
            if self.is_wide[register] {
                self.fill(register, filler.into());
            }
        }
        self.doubts[first..][..count].fill(Doubt::new(Mask::MAX, Origin::Fresh));
    }

    /// For at least the invocations of `mask`.
    #[inline]
    pub fn copy(&mut self, from: Register, to: Register, mask: Mask) {
        self.copy_cells(from, to, &self.span(mask));
        self.doubts[to] = self.doubts[from];
    }

    #[inline]
    fn copy_cells(&mut self, from: Register, to: Register, span: &Range<usize>) {
        let (source, target) = (self.cells(from, span), self.cells(to, span).start);
        self.low.copy_within(source.clone(), target);
        self.is_wide[to] |= self.is_wide[from];
        if self.is_wide[to] {
            self.high.copy_within(source, target);
        }
    }

    /// For the invocations of `mask` only.
    #[inline]
    pub fn assign(&mut self, from: Register, to: Register, mask: Mask) {
        self.doubts[to] = self.doubts[from].within(mask).or(self.doubts[to].within(!mask));
        if mask.is_power_of_two() {
            let invocation = mask.trailing_zeros() as usize;
            return self.set(to, invocation, self.get(from, invocation));
        }
        let span = self.span(mask);
        if mask.count_ones() as usize == span.len() {
            return self.copy_cells(from, to, &span);
        }
        if self.blend.0 != mask {
            self.blend = (mask, std::array::from_fn(|invocation| 0u32.wrapping_sub((mask >> invocation) as u32 & 1)));
        }
        let cells = [self.cells(from, &span), self.cells(to, &span)];
        blend(&mut self.low, cells.clone(), &self.blend.1[span.clone()]);
        self.is_wide[to] |= self.is_wide[from];
        if self.is_wide[to] {
            blend(&mut self.high, cells, &self.blend.1[span]);
        }
    }
}

/// Copies the bits that `masks` have from the first range of `cells` to the second.
#[inline]
fn blend(half: &mut [u32], cells: [Range<usize>; 2], masks: &[u32]) {
    // The two overlap only if they are the same.
    let Ok([source, target]) = half.get_disjoint_mut(cells) else { return };
    for ((target, source), mask) in target.iter_mut().zip(source).zip(masks) {
        *target = *source & mask | *target & !mask;
    }
}
