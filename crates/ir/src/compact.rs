//! Numbers a function's instructions anew in the order of the text, and forgets those that are in no block.
//!
//! Passes only ever add instructions, so after a few most are garbage. That makes every table of them large and sparse,
//! and [`Function::may_hold`] slow and pessimistic.

use base::SideTable;

use crate::{Block, Function, Inst, Op, Value};

impl Function {
    pub(crate) fn compact(&mut self) {
        let old = self.take_instructions();
        let count = self.blocks.values().map(Vec::len).sum::<usize>().min(old.insts.len());
        self.reserve(count + count / 4);
        let mut compactor = Compactor {
            moved: SideTable::with_len(old.insts.len()),
            is_reached: SideTable::with_len(self.blocks.len()),
            old: &old,
            new: self,
        };
        compactor.block(compactor.new.body);
        let Compactor { moved, is_reached, .. } = compactor;
        for (block, insts) in self.blocks.iter_mut() {
            if !is_reached[block] {
                *insts = Vec::new();
            }
        }
        self.names = old
            .names
            .into_iter()
            .filter_map(|(inst, name)| Some((moved[inst]?, name)))
            .collect();
    }
}

struct Compactor<'a> {
    old: &'a Function,
    /// It has the blocks.
    new: &'a mut Function,
    moved: SideTable<Inst, Option<Inst>>,
    is_reached: SideTable<Block, bool>,
}

impl Compactor<'_> {
    fn block(&mut self, block: Block) {
        self.is_reached[block] = true;
        let mut insts = std::mem::take(&mut self.new.blocks[block]);
        for inst in &mut insts {
            *inst = self.inst(*inst);
        }
        self.new.blocks[block] = insts;
    }

    /// What `inst` uses or leaves stands before it in the text, and so has been moved.
    fn inst(&mut self, inst: Inst) -> Inst {
        let mut data = self.old[inst];
        let renumber = |used: &mut Inst| *used = self.moved[*used].expect("only what came before is in sight");
        if let Op::Break(target) | Op::Continue(target) = &mut data.op {
            renumber(target);
        }
        let new = self
            .new
            .create(data.op, data.ty, self.old.operands(inst), data.attributes, self.old.spans[inst]);
        for operand in self.new.operands_mut(new) {
            if let Value::Inst(used) = operand {
                renumber(used);
            }
        }
        self.moved[inst] = Some(new);
        if self.new.nests(new) {
            for child in self.new.children(new) {
                self.block(child);
            }
        }
        new
    }
}
