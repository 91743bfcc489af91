//! A function's basic blocks, their order, and who dominates whom.

use base::{Arena, HashMap, Result, SideTable};
use smallvec::SmallVec;
use spirv::{Instruction, Instructions, Op};

use super::{malformed, split};

base::handle! {
    /// A basic block of one function.
    pub struct Label;
}

pub struct BasicBlock<'a> {
    pub id: u32,
    /// From the instruction after the label on.
    pub instructions: Instructions<'a>,
    pub merge_instruction: Option<Instruction<'a>>,
    pub terminator: Instruction<'a>,
    pub successors: SmallVec<[Label; 2]>,
    /// The merge block, if this is the header of a construct.
    pub merge: Option<Label>,
    /// The continue target, if this is the header of a loop.
    pub continuing: Option<Label>,
    /// The reachable blocks that branch forward to this one.
    pub predecessors: SmallVec<[Label; 2]>,
    pub dominator: Option<Label>,
    /// The blocks that it dominates immediately, in reverse postorder.
    pub dominated: SmallVec<[Label; 3]>,
    /// Its place in reverse postorder, from 1; 0 if nothing leads to it.
    order: u32,
}

/// A header counts as branching to its merge block and its continue target too, as in SPIR-V's structural dominance.
pub struct Graph<'a> {
    pub blocks: Arena<Label, BasicBlock<'a>>,
    pub phis: Vec<Instruction<'a>>,
    pub instruction_count: usize,
    labels: HashMap<u32, Label>,
}

pub fn is_terminator(op: Op) -> bool {
    matches!(op, Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue)
        || matches!(op, Op::Kill | Op::TerminateInvocation | Op::Unreachable)
        || crate::opcodes::is_raw_terminator(op)
}

impl<'a> Graph<'a> {
    /// `literal_words` tells how many words the cases of a switch on an id take.
    pub fn new(mut text: Instructions<'a>, literal_words: impl Fn(u32) -> usize) -> Result<Self> {
        let mut graph =
            Graph { blocks: Arena::default(), phis: Vec::new(), instruction_count: 0, labels: HashMap::default() };
        while let Some(label) = text.find(|next| matches!(next.op, Op::Label | Op::FunctionEnd))
            && label.op == Op::Label
        {
            graph.read_block(label, &mut text)?;
        }
        graph.labels = graph.blocks.iter().map(|(label, block)| (block.id, label)).collect();
        for label in graph.blocks.handles() {
            graph.link(label, &literal_words)?;
        }
        if let Some(entry) = graph.blocks.handles().next() {
            let order = graph.reverse_postorder(entry);
            graph.find_dominators(&order);
        }
        Ok(graph)
    }

    /// Adds the block that starts with `label`, as yet without edges, and moves `text` past its terminator.
    fn read_block(&mut self, label: Instruction<'a>, text: &mut Instructions<'a>) -> Result<()> {
        let instructions = text.clone();
        let mut merge_instruction = None;
        let terminator = loop {
            let Some(next) = text.next().filter(|next| !matches!(next.op, Op::Label | Op::FunctionEnd)) else {
                return Err(malformed("a block does not end in a branch"));
            };
            match next.op {
                op if is_terminator(op) => break next,
                Op::SelectionMerge | Op::LoopMerge => merge_instruction = Some(next),
                Op::Phi => self.phis.push(next),
                _ => self.instruction_count += 1,
            }
        };
        let [id] = split(label.operands)?.0;
        self.blocks.push(BasicBlock {
            id,
            instructions,
            merge_instruction,
            terminator,
            successors: SmallVec::new(),
            merge: None,
            continuing: None,
            predecessors: SmallVec::new(),
            dominator: None,
            dominated: SmallVec::new(),
            order: 0,
        });
        Ok(())
    }

    pub fn label(&self, id: u32) -> Result<Label> {
        self.labels
            .get(&id)
            .copied()
            .ok_or_else(|| malformed(format!("%{id} is not a label of this function")))
    }

    /// Resolves the ids that a block branches and merges to, once every block has its label.
    fn link(&mut self, label: Label, literal_words: impl Fn(u32) -> usize) -> Result<()> {
        let BasicBlock { terminator, merge_instruction, .. } = self.blocks[label];
        let targets: SmallVec<[u32; 2]> = match terminator.op {
            Op::Branch => split::<1>(terminator.operands)?.0[..].into(),
            Op::BranchConditional => split::<3>(terminator.operands)?.0[1..].into(),
            Op::Switch => {
                let ([selector, default], cases) = split(terminator.operands)?;
                let width = literal_words(selector) + 1;
                std::iter::once(default)
                    .chain(cases.chunks_exact(width).map(|case| case[width - 1]))
                    .collect()
            }
            _ => SmallVec::new(),
        };
        self.blocks[label].successors = targets.into_iter().map(|id| self.label(id)).collect::<Result<_>>()?;
        if let Some(instruction) = merge_instruction {
            let [merge, second] = split(instruction.operands)?.0;
            self.blocks[label].merge = Some(self.label(merge)?);
            if instruction.op == Op::LoopMerge {
                self.blocks[label].continuing = Some(self.label(second)?);
            }
        }
        Ok(())
    }

    /// The merge block comes first, so that the search finishes it first and it is ordered after the construct.
    fn edges(&self, label: Label) -> impl Iterator<Item = Label> {
        let block = &self.blocks[label];
        block
            .merge
            .into_iter()
            .chain(block.continuing)
            .chain(block.successors.iter().rev().copied())
    }

    /// Orders and numbers the blocks. The search keeps its own stack, since a function may have any number of them.
    fn reverse_postorder(&mut self, entry: Label) -> Vec<Label> {
        let mut seen = SideTable::with_len(self.blocks.len());
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut stack = vec![(entry, self.edges(entry))];
        seen[entry] = true;
        while let Some((label, edges)) = stack.last_mut() {
            match edges.find(|&next| !std::mem::replace(&mut seen[next], true)) {
                Some(next) => stack.push((next, self.edges(next))),
                None => {
                    order.push(*label);
                    stack.pop();
                }
            }
        }
        drop(stack);
        order.reverse();
        for (place, &label) in (1..).zip(&order) {
            self.blocks[label].order = place;
        }
        order
    }

    /// Structured control flow is reducible, so one sweep over the forward edges is enough.
    fn find_dominators(&mut self, order: &[Label]) {
        for &label in order {
            let block = &self.blocks[label];
            let place = block.order;
            let is_reachable = label == order[0] || !block.predecessors.is_empty();
            let successors = block.successors.clone();
            if let Some(dominator) = block.dominator {
                self.blocks[dominator].dominated.push(label);
            }
            let forward: SmallVec<[Label; 4]> =
                self.edges(label).filter(|&next| self.blocks[next].order > place).collect();
            for next in forward {
                let dominator = match self.blocks[next].dominator {
                    Some(other) => self.common_dominator(label, other),
                    None => label,
                };
                self.blocks[next].dominator = Some(dominator);
            }
            if !is_reachable {
                continue;
            }
            for next in successors {
                let next = &mut self.blocks[next];
                if next.order > place && next.predecessors.last() != Some(&label) {
                    next.predecessors.push(label);
                }
            }
        }
    }

    fn common_dominator(&self, mut a: Label, mut b: Label) -> Label {
        while a != b {
            let later = if self.blocks[a].order > self.blocks[b].order { &mut a } else { &mut b };
            *later = self.blocks[*later].dominator.expect("only the first block has no dominator");
        }
        a
    }
}
