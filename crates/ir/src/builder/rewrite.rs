//! How a pass changes a function: it is shown each instruction, with a builder that stands just before it.

use std::hint::select_unpredictable;
use std::ops::Range;

use base::{Handle, Result};

use crate::{Attributes, Block, Builder, Flags, Function, Inst, InstData, Module, Op, Value};

/// What becomes of the instruction that a pass was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// It stays, after whatever the pass emitted. The pass may have changed it in place. Its blocks are visited next.
    Keep,
    /// It goes, with its blocks. Nothing may use its value, unless the pass has put it back with [`Builder::place`].
    Remove,
    /// It goes, and its uses get this value instead.
    Replace(Value),
}

impl From<Option<Value>> for Rewrite {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Rewrite::Keep, Rewrite::Replace)
    }
}

/// A pass, as the rewriter sees it.
struct Pass<'p, 'b> {
    /// How many of these instructions, from the first on, the pass has no interest in.
    skip: &'p dyn Fn(&Function, &[Inst]) -> usize,
    visit: &'p mut dyn FnMut(&mut Builder<'b>, Inst) -> Result<Rewrite>,
}

impl<'b> Builder<'b> {
    /// Shows `visit` every instruction in the order of the text, its operands already replaced. What `visit` emits is
    /// not shown to it, and takes the instruction's span and precision.
    pub fn rewrite(&mut self, visit: impl FnMut(&mut Self, Inst) -> Result<Rewrite>) -> Result<()> {
        self.rewrite_only(|_| true, visit)
    }

    /// A faster [`Self::rewrite`], for a `visit` that keeps every operation which `wanted` rejects. It may still be
    /// shown some of those.
    pub fn rewrite_only(
        &mut self,
        wanted: impl Fn(Op) -> bool,
        mut visit: impl FnMut(&mut Self, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        if !self.function.may_hold(&wanted) {
            return Ok(());
        }
        let skip = |function: &Function, insts: &[Inst]| {
            insts
                .iter()
                .take_while(|&&inst| !wanted(function[inst].op) && !function.nests(inst))
                .count()
        };
        self.waiting.reserve(self.function.insts.len());
        let mut pass = Pass { skip: &skip, visit: &mut visit };
        let done = self.rewrite_block(self.function.body, &mut pass);
        self.replacements.clear();
        (self.attributes, self.access) = Default::default();
        done
    }

    /// Rewrites instructions that were taken from their block into the open one.
    pub fn rewrite_here(
        &mut self,
        insts: &[Inst],
        visit: &mut dyn FnMut(&mut Self, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        let mut pass = Pass { skip: &|_, _| 0, visit };
        for &inst in insts {
            self.rewrite_one(inst, &mut pass)?;
        }
        Ok(())
    }

    fn rewrite_block(&mut self, block: Block, pass: &mut Pass<'_, 'b>) -> Result<()> {
        let positions = self.begin_refill(block);
        let (mut next, end, mut done) = (positions.start, positions.end, Ok(()));
        while next < end && done.is_ok() {
            let skipped = next..next + (pass.skip)(self.function, &self.waiting[next..end]);
            next = skipped.end;
            if !skipped.is_empty() {
                self.keep_waiting(skipped);
            }
            if next < end {
                done = self.rewrite_one(self.waiting[next], pass);
                next += 1;
            }
        }
        self.end_refill(positions);
        done
    }

    #[inline]
    fn keep_waiting(&mut self, range: Range<usize>) {
        if !self.replacements.is_empty() {
            for at in range.clone() {
                self.replace_operands(self.waiting[at]);
            }
        }
        if self.is_reachable() {
            self.function.blocks[self.current].extend_from_slice(&self.waiting[range]);
        }
    }

    #[inline]
    fn rewrite_one(&mut self, inst: Inst, pass: &mut Pass<'_, 'b>) -> Result<()> {
        self.enter(inst);
        match (pass.visit)(self, inst).map_err(|error| error.or_at(self.function.spans[inst]))? {
            Rewrite::Keep => {
                self.place(inst);
                if self.function.nests(inst) {
                    for &child in &self.function.children(inst) {
                        self.rewrite_block(child, pass)?;
                    }
                }
            }
            Rewrite::Remove => {}
            Rewrite::Replace(value) => self.replace(inst, value),
        }
        Ok(())
    }

    /// Empties `block`, to be filled again, and returns what it held.
    pub fn take_block(&mut self, block: Block) -> Vec<Inst> {
        let room = Vec::with_capacity(self.function[block].len());
        std::mem::replace(&mut self.function.blocks[block], room)
    }

    /// Empties `block` onto a stack that all blocks share, so that nothing is allocated for each, and opens it to be
    /// filled again. Gives the positions of its instructions for [`Self::waiting`], until [`Self::end_refill`].
    #[inline]
    pub fn begin_refill(&mut self, block: Block) -> Range<usize> {
        let start = self.waiting.len();
        self.waiting.append(&mut self.function.blocks[block]);
        self.resume_block(block);
        start..self.waiting.len()
    }

    #[inline]
    pub fn waiting(&self, position: usize) -> Inst {
        self.waiting[position]
    }

    pub fn end_refill(&mut self, positions: Range<usize>) {
        self.end_block();
        self.waiting.truncate(positions.start);
    }

    /// Gets ready to look at `inst`: replaces its operands, and takes on its span and precision.
    #[inline(always)]
    pub fn enter(&mut self, inst: Inst) {
        if !self.replacements.is_empty() {
            self.replace_operands(inst);
        }
        self.span = self.function.spans[inst];
        let InstData { op, attributes, .. } = self.function[inst];
        let flags = attributes.flags & (Flags::PRECISE | Flags::RELAXED);
        self.attributes = Attributes { flags, ..Attributes::default() };
        self.access = if matches!(op, Op::Load | Op::Store) {
            attributes
        } else {
            Attributes::default()
        };
    }

    /// Every pass spends its time here, so, like [`ValueTable`](crate::ValueTable), it branches on no operand.
    #[inline]
    fn replace_operands(&mut self, inst: Inst) {
        let current = |value: Value| {
            let beyond = Inst::from_index(u32::MAX as usize);
            let replacement = self.replacements[value.as_inst().unwrap_or(beyond)];
            select_unpredictable(replacement.is_some(), replacement.unwrap_or(value), value)
        };
        let operands = self.function.operands_mut(inst);
        let Some(last) = operands.len().checked_sub(1) else { return };
        (operands[0], operands[last]) = (current(operands[0]), current(operands[last]));
        for operand in operands.iter_mut().take(last).skip(1) {
            *operand = current(*operand);
        }
    }

    /// Forgets the instructions that have been removed, if the function is long enough to gain by that. It renumbers
    /// the rest, so no [`Inst`] may be held across it.
    pub fn compact(&mut self) {
        const SHORTEST: usize = 1000;
        if self.function.insts.len() >= SHORTEST {
            self.function.compact();
            self.replacements.clear();
        }
    }

    /// What has replaced `value`, or else itself.
    pub fn current_value(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.replacements[inst]).unwrap_or(value)
    }

    /// From now on, [`Self::enter`] gives the users of `inst` this value instead.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        if value != Value::Inst(inst) {
            // What is emitted from here on is seldom replaced in its turn.
            if self.replacements.is_empty() {
                self.replacements.make_room(self.function.insts.len());
            }
            self.replacements[inst] = Some(value);
            if !self.function.names.is_empty()
                && let Some(name) = self.function.names.remove(&inst)
            {
                self.name(value, name);
            }
        }
    }
}

impl Module {
    /// [`Builder::rewrite`] for every function. Functions that `visit` adds are not visited.
    pub fn rewrite(&mut self, visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>) -> Result<()> {
        self.rewrite_only(|_| true, visit)
    }

    /// [`Builder::rewrite_only`] for every function.
    pub fn rewrite_only(
        &mut self,
        wanted: impl Fn(Op) -> bool,
        mut visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>,
    ) -> Result<()> {
        for id in self.functions.handles() {
            if self.functions[id].may_hold(&wanted) {
                self.edit(id, |b| b.rewrite_only(&wanted, &mut visit))?;
            }
        }
        Ok(())
    }
}
