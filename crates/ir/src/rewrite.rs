//! How a pass changes a function: it is shown each instruction, with a builder that stands just before it.

use base::Result;

use crate::{Attributes, Block, Builder, Flags, Inst, Module, Value};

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

impl Builder<'_> {
    /// Shows `visit` every instruction in the order of the text, its operands already replaced. What `visit` emits is
    /// not shown to it, and takes the instruction's span and precision.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Self, Inst) -> Result<Rewrite>) -> Result<()> {
        let done = self.rewrite_block(self.function.body, &mut visit);
        self.replacements.clear();
        self.attributes = Attributes::default();
        done
    }

    /// Rewrites one block and those nested in it.
    pub fn rewrite_block<F>(&mut self, block: Block, visit: &mut F) -> Result<()>
    where
        F: FnMut(&mut Self, Inst) -> Result<Rewrite>,
    {
        // The instructions wait on a stack that all blocks share, so that nothing is allocated for each.
        let start = self.waiting.len();
        self.waiting.append(&mut self.function.blocks[block]);
        self.resume_block(block);
        let done = (start..self.waiting.len()).try_for_each(|at| self.rewrite_one(self.waiting[at], visit));
        self.end_block();
        self.waiting.truncate(start);
        done
    }

    /// Rewrites instructions that were taken from their block into the open one.
    pub fn rewrite_here<F>(&mut self, insts: &[Inst], visit: &mut F) -> Result<()>
    where
        F: FnMut(&mut Self, Inst) -> Result<Rewrite>,
    {
        insts.iter().try_for_each(|&inst| self.rewrite_one(inst, visit))
    }

    #[inline]
    fn rewrite_one<F>(&mut self, inst: Inst, visit: &mut F) -> Result<()>
    where
        F: FnMut(&mut Self, Inst) -> Result<Rewrite>,
    {
        self.enter(inst);
        match visit(self, inst).map_err(|error| error.or_at(self.function.spans[inst]))? {
            Rewrite::Keep => {
                self.place(inst);
                if self.function.nests(inst) {
                    self.function.children(inst).into_iter().try_for_each(|child| self.rewrite_block(child, visit))?;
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

    /// Gets ready to look at `inst`: replaces its operands, and takes on its span and precision.
    #[inline]
    pub fn enter(&mut self, inst: Inst) {
        let operands = if self.replacements.is_empty() { &mut [] } else { self.function.operands_mut(inst) };
        for operand in operands {
            if let Value::Inst(used) = *operand
                && let Some(replacement) = self.replacements[used]
            {
                *operand = replacement;
            }
        }
        self.span = self.function.spans[inst];
        let flags = self.function[inst].attributes.flags & (Flags::PRECISE | Flags::RELAXED);
        self.attributes = Attributes { flags, ..Attributes::default() };
    }

    /// From now on, [`Self::enter`] gives the users of `inst` this value instead.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        if value != Value::Inst(inst) {
            self.replacements[inst] = Some(value);
            if let Some(name) = self.function.names.remove(&inst) {
                self.name(value, name);
            }
        }
    }
}

impl Module {
    /// [`Builder::rewrite`] for every function. Functions that `visit` adds are not visited.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Builder<'_>, Inst) -> Result<Rewrite>) -> Result<()> {
        self.functions.handles().try_for_each(|id| self.edit(id, |b| b.rewrite(&mut visit)))
    }
}
