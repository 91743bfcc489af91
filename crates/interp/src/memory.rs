//! Bytes that threads share, each of which knows whether it is defined.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use base::{Result, Span, limits};
use ir::{Number, Scalar};

/// What is known of a scalar, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Defined,
    /// The result of an operation that has none, such as a division by zero.
    Undefined,
    /// Never written, or made from what was never written.
    Unwritten,
}

/// Any thread may read and write it. The words are atomic only so that a shader's races are none in Rust.
#[derive(Debug, Default)]
pub struct Memory {
    /// Four bytes in the low half, and the state of each in the high half.
    words: Vec<AtomicU64>,
    size: u64,
}

/// An element of [`Memory::words`] whose four bytes all have `state`.
const fn word(bits: u64, state: State) -> u64 {
    bits & 0xffff_ffff | (state as u64 * 0x0101_0101) << 32
}

impl Memory {
    pub fn zeroed(size: u64) -> Result<Self> {
        let mut memory = Self::default();
        memory.resize(size)?;
        Ok(memory)
    }

    /// New bytes are zero.
    pub fn resize(&mut self, size: u64) -> Result<()> {
        limits::RUN_BYTES.check(usize::try_from(size).unwrap_or(usize::MAX), Span::NONE)?;
        self.words.resize_with(size.div_ceil(4) as usize, AtomicU64::default);
        self.size = size;
        Ok(())
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn fill(&self, bits: u64, state: State) {
        for target in &self.words {
            target.store(word(bits, state), Relaxed);
        }
    }

    /// `None` beyond the end.
    #[inline]
    pub fn read(&self, offset: u64, scalar: Scalar) -> Option<(Number, State)> {
        if !self.holds(offset, scalar) {
            return None;
        }
        let (bits, states) = self.read_bits(offset, scalar.bytes().into());
        // A scalar is as bad as its worst byte.
        let state = match states {
            0 => State::Defined,
            _ if states & 0x0202_0202 == 0 => State::Undefined,
            _ => State::Unwritten,
        };
        Some((Number::from_bits(scalar, bits), state))
    }

    /// Says whether it fitted.
    #[inline]
    pub fn write(&self, offset: u64, number: Number, state: State) -> bool {
        let fits = self.holds(offset, number.scalar());
        if fits {
            self.write_bits(offset, number.scalar().bytes().into(), number.bits(), state);
        }
        fits
    }

    fn holds(&self, offset: u64, scalar: Scalar) -> bool {
        offset.saturating_add(scalar.bytes().into()) <= self.size
    }

    /// The bytes, and their states. A scalar that spans words is read in halves, whose states are laid over each other.
    fn read_bits(&self, offset: u64, bytes: u64) -> (u64, u64) {
        if offset % 4 + bytes > 4 {
            let half = bytes / 2;
            let (low, low_states) = self.read_bits(offset, half);
            let (high, high_states) = self.read_bits(offset + half, half);
            return (low | high << (8 * half), low_states | high_states);
        }
        let word = self.words[offset as usize / 4].load(Relaxed) >> (offset % 4 * 8);
        let mask = (1 << (8 * bytes)) - 1;
        (word & mask, word >> 32 & mask)
    }

    fn write_bits(&self, offset: u64, bytes: u64, bits: u64, state: State) {
        if offset % 4 + bytes > 4 {
            let half = bytes / 2;
            self.write_bits(offset, half, bits, state);
            return self.write_bits(offset + half, half, bits >> (8 * half), state);
        }
        let target = &self.words[offset as usize / 4];
        let shift = offset % 4 * 8;
        if bytes == 4 {
            return target.store(word(bits, state), Relaxed);
        }
        // Another thread may be writing the other bytes of the word.
        let mask = (((1 << (8 * bytes)) - 1) * 0x1_0000_0001) << shift;
        target.fetch_and(!mask, Relaxed);
        target.fetch_or(word(bits << shift, state) & mask, Relaxed);
    }
}

impl Clone for Memory {
    fn clone(&self) -> Self {
        Self { words: self.words.iter().map(|word| word.load(Relaxed).into()).collect(), size: self.size }
    }
}
