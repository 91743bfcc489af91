//! Goes through nested blocks in the order of the text.

use std::slice;

use smallvec::SmallVec;

use crate::{Function, Inst};

/// See [`Function::walk`].
pub struct Walk<'a> {
    function: &'a Function,
    current: slice::Iter<'a, Inst>,
    /// What comes after `current`, last first.
    pending: SmallVec<[slice::Iter<'a, Inst>; 12]>,
}

impl<'a> Walk<'a> {
    /// Goes through `insts`, and the blocks nested in them.
    #[inline]
    pub fn new(function: &'a Function, insts: &'a [Inst]) -> Self {
        Self { function, current: insts.iter(), pending: SmallVec::new() }
    }

    // Most steps need neither of these, and what is left of `next` is small enough to inline.

    #[inline(never)]
    fn descend(&mut self, construct: Inst) {
        self.pending.push(std::mem::take(&mut self.current));
        for &child in self.function.children(construct).iter().rev() {
            self.pending.push(self.function[child].iter());
        }
    }

    #[inline(never)]
    fn resume(&mut self) -> Option<&'a Inst> {
        loop {
            self.current = self.pending.pop()?;
            if let Some(inst) = self.current.next() {
                return Some(inst);
            }
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Inst;

    #[inline(always)]
    fn next(&mut self) -> Option<Inst> {
        let &inst = self.current.next().or_else(|| self.resume())?;
        if self.function.nests(inst) {
            self.descend(inst);
        }
        Some(inst)
    }
}
