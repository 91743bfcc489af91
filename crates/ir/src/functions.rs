//! The functions of a module, and what each mentions, which is remembered for as long as the function stays untouched.

use std::ops::{Deref, Index, IndexMut};
use std::sync::OnceLock;

use base::{Arena, SideTable};
use smallvec::SmallVec;

use crate::{Block, Function, FunctionId, Global, Op};

/// It reads as an arena. Every way to change a function forgets what it mentions, so that cannot go stale.
#[derive(Clone, Debug, Default)]
pub struct Functions {
    all: Arena<FunctionId, Function>,
    mentions: Arena<FunctionId, OnceLock<Mentions>>,
}

/// In the order of the text, and as often as it has them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mentions {
    /// The calls and the raw instructions, which may name functions too.
    pub calls: SmallVec<[Op; 4]>,
    pub globals: SmallVec<[Global; 8]>,
}

impl Mentions {
    fn add(&mut self, function: &Function, block: Block) {
        for &inst in &function[block] {
            // Few have any, and this way of telling takes no branch.
            let mut has_global = false;
            function.visit_operands(inst, |operand, _| has_global |= operand.as_global().is_some());
            if has_global {
                for global in function.operands(inst).iter().filter_map(|operand| operand.as_global()) {
                    if self.globals.last() != Some(&global) {
                        self.globals.push(global);
                    }
                }
            }
            match function[inst].op {
                op @ (Op::Call(_) | Op::Raw(_)) => self.calls.push(op),
                _ if function.nests(inst) => {
                    for child in function.children(inst) {
                        self.add(function, child);
                    }
                }
                _ => {}
            }
        }
    }
}

impl Functions {
    pub fn push(&mut self, function: Function) -> FunctionId {
        self.mentions.push(OnceLock::new());
        self.all.push(function)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (FunctionId, &mut Function)> {
        for mentions in self.mentions.values_mut() {
            mentions.take();
        }
        self.all.iter_mut()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.iter_mut().map(|(_, function)| function)
    }

    /// Drops the functions that `keep` rejects, and returns the new handle of each that stays.
    pub(crate) fn compact(&mut self, keep: impl Fn(FunctionId) -> bool) -> SideTable<FunctionId, Option<FunctionId>> {
        self.mentions.compact(|id, _| keep(id));
        self.all.compact(|id, _| keep(id))
    }

    /// Whether the function is sure to name no other. That is quicker to tell than all that it mentions.
    pub(crate) fn is_leaf(&self, id: FunctionId) -> bool {
        match self.mentions[id].get() {
            Some(mentions) => mentions.calls.is_empty(),
            None => !self.all[id].may_hold(|op| matches!(op, Op::Call(_) | Op::Raw(_))),
        }
    }

    pub(crate) fn mentions(&self, id: FunctionId) -> &Mentions {
        self.mentions[id].get_or_init(|| {
            let mut mentions = Mentions::default();
            // The stand-in of a function that is being edited has no body.
            if !self.all[id].blocks.is_empty() {
                mentions.add(&self.all[id], self.all[id].body);
            }
            mentions
        })
    }
}

impl Deref for Functions {
    type Target = Arena<FunctionId, Function>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl Index<FunctionId> for Functions {
    type Output = Function;

    #[inline]
    fn index(&self, id: FunctionId) -> &Function {
        &self.all[id]
    }
}

impl IndexMut<FunctionId> for Functions {
    #[inline]
    fn index_mut(&mut self, id: FunctionId) -> &mut Function {
        self.mentions[id].take();
        &mut self.all[id]
    }
}
