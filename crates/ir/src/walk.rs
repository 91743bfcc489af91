//! Goes through nested blocks in the order of the text.

use std::slice;

use smallvec::SmallVec;

use crate::{Function, Inst, Op};

/// See [`Function::walk`].
pub struct Walk<'a> {
    function: &'a Function,
    current: slice::Iter<'a, Inst>,
    /// What comes after `current`, last first. None is empty.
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
        let function = self.function;
        match function[construct].op {
            Op::If { then: first, otherwise: second } | Op::Loop { body: first, continuing: second } => {
                self.interpose(&function[second]);
                self.interpose(&function[first]);
            }
            _ => {
                for &child in function.children(construct).iter().rev() {
                    self.interpose(&function[child]);
                }
            }
        }
    }

    /// Makes `insts` come before what is left.
    #[inline(always)]
    fn interpose(&mut self, insts: &'a [Inst]) {
        if !insts.is_empty() {
            let rest = std::mem::replace(&mut self.current, insts.iter());
            if rest.len() > 0 {
                self.pending.push(rest);
            }
        }
    }

    #[inline(never)]
    fn resume(&mut self) -> Option<&'a Inst> {
        self.current = self.pending.pop()?;
        self.current.next()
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
