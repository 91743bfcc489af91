//! The flat code that a wave runs.
//!
//! Control flow is forward jumps. A jump takes invocations out of the active mask and leaves them waiting at a label,
//! where the others pick them up in passing; so they meet again just where the IR's regions end. No function recurses,
//! so each has registers and labels of its own, and there are no frames.
//!
//! A value is a list of registers, so putting values together and taking them apart costs no step. A step that gives a
//! value may write to inactive invocations too, since by the rules of scope none of them can see it.

use std::sync::Arc;

use base::Name;
use ir::{ImageType, Op, Scalar, Type};

use crate::wave::Kernel;

/// One bit for each invocation of a wave.
pub type Mask = u64;

/// A scalar for each invocation. A pointer to a variable of the invocation's own is the number of a register.
pub type Register = usize;

pub type Label = usize;

/// The registers of a value's scalars, in order.
pub type List = Arc<[Register]>;

/// The resource that stands for the workgroup's memory in a pointer.
pub const SHARED: u64 = u32::MAX as u64 / 2;

/// Results go to `to` and the registers after it, which are above those of all operands.
#[derive(Debug)]
pub enum Step {
    Label(Label),
    Jump(Label),
    /// Jumps if the register holds `bits`.
    Branch {
        on: Register,
        bits: u64,
        to: Label,
    },
    /// Goes back to the start of a loop.
    Repeat(usize),
    Call(usize),
    /// Ends a function.
    Leave,
    /// Lets the other waves of the workgroup catch up.
    Barrier,
    Discard,
    Demote,
    Unreachable,

    /// Makes variables hold nothing.
    Forget {
        first: Register,
        count: usize,
    },
    /// Passes arguments or a result.
    Copy {
        from: List,
        to: Register,
    },
    /// Loads a variable whose place is known.
    Read {
        from: Register,
        count: usize,
        to: Register,
    },
    /// Stores to a variable whose place is known.
    Assign {
        from: List,
        to: Register,
    },
    /// Loads a variable through a pointer.
    Gather {
        pointer: Register,
        count: usize,
        to: Register,
    },
    Scatter {
        pointer: Register,
        from: List,
    },
    /// Loads from memory: a scalar from each offset.
    Load {
        pointer: Register,
        parts: Box<[(u64, Scalar)]>,
        to: Register,
    },
    Store {
        pointer: Register,
        parts: Box<[(u64, Scalar)]>,
        from: List,
    },
    Element(Element),
    ArrayLength {
        pointer: Register,
        stride: u64,
        to: Register,
    },
    Atomic(Box<Instruction>),

    Lane(Lane),
    Select {
        condition: Register,
        accept: Register,
        reject: Register,
        to: Register,
    },
    /// Of `f32`s. With `root` the two sides are one vector, and the result is its length.
    Dot {
        left: List,
        right: List,
        root: bool,
        to: Register,
    },
    /// Any other arithmetic that mixes lanes.
    Mixed(Box<Instruction>),
    Derivative(Box<Instruction>),
    Subgroup(Box<Instruction>),
    IsHelper(Register),
    Image(ImageType, Box<Instruction>),
    Print(Name, Box<[Operand]>),
}

/// Arithmetic that gives one scalar.
#[derive(Debug)]
pub struct Lane {
    pub op: Op,
    pub kernel: Kernel,
    /// Padded with the first.
    pub operands: [Register; 4],
    pub scalars: [Scalar; 4],
    pub count: u8,
    /// Whether it sets a bit field of the first operand, which need not have been written before.
    pub sets_field: bool,
    pub result: Scalar,
    pub to: Register,
}

#[derive(Debug)]
pub struct Element {
    pub pointer: Register,
    pub index: Register,
    pub scalar: Scalar,
    /// Without one, the array runs to the end of its buffer.
    pub count: Option<u32>,
    pub stride: u64,
    pub to: Register,
}

/// An instruction that is run as the IR has it.
#[derive(Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: Vec<Operand>,
    pub result: Operand,
}

#[derive(Debug)]
pub struct Operand {
    pub ty: Type,
    /// `u64` for a pointer or a handle.
    pub scalar: Scalar,
    pub registers: List,
}

/// The invocations of a mask, from the lowest.
#[inline]
pub fn each(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The first `count` invocations.
pub fn first(count: usize) -> Mask {
    Mask::MAX.unbounded_shr(Mask::BITS.saturating_sub(count as u32))
}
