//! Turns basic blocks into nested regions, and phis into locals.
//!
//! This follows Ramsey's "Beyond Relooper" (ICFP 2022), guided by the merge instructions. A block with one predecessor
//! is written where it is branched to. Any other *follows* the block that dominates it, whose code gets a scope around
//! it if some branch cannot reach the follower by running off the end.

use std::cell::LazyCell;

use base::{HashMap, Result, SideTable, SourceMap, Span, limits};
use ir::{Builder, Case, Flags, Inst, Local, Module, Op, Type, Value};
use smallvec::SmallVec;
use spirv::Op as S;

use super::blocks::{Graph, Label, is_terminator};
use super::index::{FunctionText, Index, WHOLE};
use super::instruction::Reader;
use super::{Ids, Meaning, literal_bits, malformed, split};

/// Fills in the function that `text` defines, whose signature has been declared.
pub fn import_body(
    index: &Index<'_>,
    ids: &mut Ids,
    module: &mut Module,
    sources: &mut SourceMap,
    text: &FunctionText<'_>,
) -> Result<()> {
    let function = ids.function(text.header.operands[1])?;
    let outside = ids.defined.len();
    let graph = read_graph(ids, module, text)?;
    let Some(entry) = graph.blocks.handles().next() else {
        return Err(base::Diagnostic::unsupported(Span::NONE, "a function that another module defines"));
    };
    for (number, parameter) in (0..).zip(text.parameters()) {
        ids.set(parameter.operands[1], Meaning::Value(Value::Parameter(number)))?;
    }
    module.edit(function, |b| {
        b.function.reserve(graph.instruction_count * 3 / 2);
        let mut structurizer = Structurizer {
            graph: &graph,
            reader: Reader { index, ids, b },
            sources,
            exits: SideTable::with_len(graph.blocks.len()),
            written: SideTable::with_len(graph.blocks.len()),
            phis: HashMap::default(),
            copies: SideTable::default(),
        };
        structurizer.declare_phis()?;
        structurizer.reader.place_variables();
        structurizer.sequence(entry, None)?;
        let body = &mut b.function.blocks[b.function.body];
        body.pop_if(|last| b.function.insts[*last].op == Op::Return && b.function.result == Type::VOID);
        ir::repair_scopes(b)
    })?;
    // No other function may use these.
    ids.forget_after(outside);
    Ok(())
}

fn read_graph<'a>(ids: &Ids, module: &Module, text: &FunctionText<'a>) -> Result<Graph<'a>> {
    let is_wide = |ty: Type| ty.scalar().is_some_and(|scalar| scalar.bits() == 64);
    // The cases of a switch on 64 bits take two words each. Few functions switch, so this walk waits until one does.
    let wide = LazyCell::new(|| {
        let mut wide = base::HashSet::default();
        for instruction in text.body() {
            if instruction.op.entry().is_some_and(|entry| entry.has_result_type())
                && let &[ty, id, ..] = instruction.operands
                && ids.ty(ty).is_ok_and(is_wide)
            {
                wide.insert(id);
            }
        }
        wide
    });
    let literal_words = |id| {
        let is_wide_constant = || ids.constant(id).is_ok_and(|constant| is_wide(module[constant].ty));
        if wide.contains(&id) || is_wide_constant() { 2 } else { 1 }
    };
    Graph::new(text.rest.clone(), literal_words)
}

/// How to get to a block from inside the construct that it follows or continues.
#[derive(Clone, Copy)]
struct Exit {
    op: Op,
    /// Whether the scope that it leaves is only made if needed, and whether it has been.
    is_optional: bool,
    is_used: bool,
}

impl Exit {
    /// An exit from a loop or a switch, which is there whether or not anything takes it.
    fn fixed(op: Op) -> Self {
        Self { op, is_optional: false, is_used: false }
    }
}

/// How an arm of a conditional branch ends. The later kinds gain more from being the `if`'s only arm.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Arm {
    /// It has code of its own, or goes on to what follows the `if`.
    Stays,
    /// It leaves a loop or a switch, as running off the end would.
    RunsOff,
    Jumps,
}

/// Writes the blocks of one function.
struct Structurizer<'a, 'b, 'c> {
    graph: &'a Graph<'a>,
    reader: Reader<'a, 'b, 'c>,
    sources: &'a mut SourceMap,
    /// Set for a block while the construct that it follows or continues is open.
    exits: SideTable<Label, Option<Exit>>,
    /// In structured code, no block is written twice.
    written: SideTable<Label, bool>,
    /// The local for each phi's id.
    phis: HashMap<u32, Local>,
    /// What each block stores for the phis of its successors. A phi's local is read only where the phi stands, so the
    /// stores may all come before the branch.
    copies: SideTable<Label, Vec<(Local, u32)>>,
}

impl<'c> Structurizer<'_, '_, 'c> {
    fn b(&mut self) -> &mut Builder<'c> {
        self.reader.b
    }

    /// Makes a local for each phi, and notes what each predecessor must store to it.
    fn declare_phis(&mut self) -> Result<()> {
        let graph = self.graph;
        for phi in &graph.phis {
            let ([ty, id], incoming) = split(phi.operands)?;
            let local = self.reader.b.local(self.reader.index.name(id, WHOLE), self.reader.ids.ty(ty)?);
            self.phis.insert(id, local);
            for &[value, from] in incoming.as_chunks().0 {
                self.copies[graph.label(from)?].push((local, value));
            }
        }
        Ok(())
    }

    /// Writes `label` and all that it dominates. Running off the end of the open block leads to `end`.
    fn sequence(&mut self, label: Label, end: Option<Label>) -> Result<()> {
        limits::BLOCK_DEPTH.check(self.b().depth() / 2, Span::NONE)?;
        let mut next = Some(label);
        while let Some(label) = next {
            if std::mem::replace(&mut self.written[label], true) {
                return Err(malformed(format!("the branches to %{} are not structured", self.graph.blocks[label].id)));
            }
            let block = &self.graph.blocks[label];
            next = match block.merge.zip(block.continuing) {
                // Only a merge instruction leads here.
                _ if block.predecessors.is_empty() && block.dominator.is_some() => {
                    self.b().exit(Op::Unreachable);
                    None
                }
                Some((merge, continuing)) => {
                    self.repeat(label, merge, continuing)?;
                    Some(merge)
                }
                None => self.with_followers(label, &self.followers(label), end)?,
            };
        }
        Ok(())
    }

    /// The blocks that must be written after `label`'s code, in order. A loop places its own merge block and continue
    /// target, and a switch its cases.
    fn followers(&self, label: Label) -> SmallVec<[Label; 2]> {
        let block = &self.graph.blocks[label];
        let follows = |&next: &Label| {
            if Some(next) == block.merge {
                return block.continuing.is_none();
            }
            if Some(next) == block.continuing {
                return false;
            }
            let is_case = || block.terminator.op == S::Switch && block.successors.contains(&next);
            self.graph.blocks[next].predecessors.len() > 1 && !is_case()
        };
        block.dominated.iter().copied().filter(follows).collect()
    }

    /// Writes `label` and all its `followers` but the last. Returns what to write next.
    fn with_followers(&mut self, label: Label, followers: &[Label], end: Option<Label>) -> Result<Option<Label>> {
        let Some((&last, earlier)) = followers.split_last() else {
            self.instructions(label)?;
            return self.terminator(label, end);
        };
        limits::BLOCK_DEPTH.check(earlier.len(), Span::NONE)?;
        self.before(last, |this| {
            if let Some(next) = this.with_followers(label, earlier, Some(last))? {
                this.sequence(next, Some(last))?;
            }
            Ok(())
        })?;
        Ok(Some(last))
    }

    /// Writes what `fill` does, in a scope if it needs one to reach `follower`.
    fn before(&mut self, follower: Label, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let scope = self.b().reserve();
        self.exits[follower] = Some(Exit { op: Op::Break(scope), is_optional: true, is_used: false });
        self.b().begin_block();
        fill(self)?;
        let body = self.b().end_block();
        let b = &mut *self.reader.b;
        if self.exits[follower].take().is_some_and(|exit| exit.is_used) {
            b.finish(scope, Op::Scope(body), &[])
        } else {
            for inst in std::mem::take(&mut b.function.blocks[body]) {
                b.place(inst);
            }
        }
        Ok(())
    }

    /// Writes a loop. A branch to its header from the continuing block is the back edge.
    fn repeat(&mut self, header: Label, merge: Label, continue_target: Label) -> Result<()> {
        let target = self.hinted(header);
        self.exits[merge] = Some(Exit::fixed(Op::Break(target)));
        self.exits[continue_target] = Some(Exit::fixed(Op::Continue(target)));
        self.b().begin_block();
        if let Some(next) = self.with_followers(header, &self.followers(header), Some(continue_target))? {
            self.sequence(next, Some(continue_target))?;
        }
        let body = self.b().end_block();
        self.b().begin_block();
        self.exits[continue_target] = None;
        if !self.graph.blocks[continue_target].predecessors.is_empty() && continue_target != header {
            self.exits[header] = Some(Exit::fixed(Op::BreakIf));
            self.sequence(continue_target, Some(header))?;
        }
        let continuing = self.b().end_block();
        self.exits[merge] = None;
        self.exits[header] = None;
        self.b().finish(target, Op::Loop { body, continuing }, &[]);
        Ok(())
    }

    /// Reserves the construct that `header` starts.
    fn hinted(&mut self, header: Label) -> Inst {
        let inst = self.b().reserve();
        self.b().function[inst].attributes = ir::Attributes { flags: self.hint(header), ..Default::default() };
        inst
    }

    /// Whether to unroll or flatten. Loops and selections use the same two bits for that.
    fn hint(&self, header: Label) -> Flags {
        let Some(merge) = self.graph.blocks[header].merge_instruction else { return Flags::empty() };
        let position = if merge.op == S::LoopMerge { 2 } else { 1 };
        match merge.operands.get(position).map_or(0, |control| control & 3) {
            1 => Flags::EXPAND,
            2 => Flags::DONT_EXPAND,
            _ => Flags::empty(),
        }
    }

    /// Writes a block up to its terminator, and then its stores for phis.
    fn instructions(&mut self, label: Label) -> Result<()> {
        let instructions = self.graph.blocks[label].instructions.clone();
        for instruction in instructions.take_while(|next| !is_terminator(next.op)) {
            match (instruction.op, instruction.operands) {
                (S::SelectionMerge | S::LoopMerge | S::Nop, _) => {}
                (S::NoLine, _) => self.b().span = Span::NONE,
                (S::Line, &[file, line, column]) => {
                    let file = self.reader.index.strings.get(&file).cloned().unwrap_or_default();
                    self.b().span = self.sources.add_place(file, line, column);
                }
                (S::Phi, &[_, id, ..]) => {
                    let value = self.reader.b.load(self.phis[&id].into());
                    self.reader.ids.set(id, Meaning::Value(value))?;
                }
                _ => self
                    .reader
                    .instruction(instruction)
                    .map_err(|error| error.or_at(self.reader.b.span))?,
            }
        }
        self.b().attributes = ir::Attributes::default();
        for (local, id) in std::mem::take(&mut self.copies[label]) {
            let value = self.reader.ids.value(id)?;
            let is_undefined = |constant| self.reader.b.module[constant].kind == ir::ConstKind::Undefined;
            if !value.as_const().is_some_and(is_undefined) {
                self.b().store(local.into(), value);
            }
        }
        Ok(())
    }

    /// Takes the exit to `target`, or returns it if it is to be written here.
    fn branch(&mut self, target: Label, end: Option<Label>) -> Option<Label> {
        match &mut self.exits[target] {
            None => return Some(target),
            Some(_) if Some(target) == end => {}
            Some(exit) => {
                exit.is_used = true;
                self.reader.b.exit(exit.op);
            }
        }
        None
    }

    /// Goes to `target`: by its exit if it has one, or else by writing it here.
    fn follow(&mut self, target: Label, end: Option<Label>) -> Result<()> {
        match self.branch(target, end) {
            Some(next) => self.sequence(next, end),
            None => Ok(()),
        }
    }

    fn arm(&mut self, target: Label, end: Option<Label>) -> Result<ir::Block> {
        self.b().begin_block();
        self.follow(target, end)?;
        Ok(self.b().end_block())
    }

    /// Writes the end of a block. Returns what to write next.
    fn terminator(&mut self, label: Label, end: Option<Label>) -> Result<Option<Label>> {
        let block = &self.graph.blocks[label];
        match (block.terminator.op, &block.successors[..]) {
            (S::Branch, &[target]) => return Ok(self.branch(target, end)),
            (S::BranchConditional, &[yes, no]) if yes == no => return Ok(self.branch(yes, end)),
            (S::BranchConditional, &[yes, no]) => return self.conditional(label, yes, no, end),
            (S::Switch, _) => self.switch(label, end)?,
            (S::Return | S::ReturnValue, _) => {
                let values = self.reader.ids.values(block.terminator.operands)?;
                self.b().push(Op::Return, Type::VOID, &values);
            }
            (S::Kill | S::TerminateInvocation, _) => self.b().exit(Op::Discard),
            (S::Unreachable, _) => self.b().exit(Op::Unreachable),
            _ => {
                self.reader.instruction(block.terminator)?;
                self.b().exit(Op::Unreachable);
            }
        }
        Ok(None)
    }

    fn kind_of_arm(&self, target: Label, end: Option<Label>) -> Arm {
        match self.exits[target] {
            Some(_) if Some(target) != end => Arm::Jumps,
            Some(exit) if !exit.is_optional => Arm::RunsOff,
            _ => Arm::Stays,
        }
    }

    /// Writes an `if`, or a loop's `break if`. Returns what to write next.
    fn conditional(&mut self, label: Label, yes: Label, no: Label, end: Option<Label>) -> Result<Option<Label>> {
        let condition = self.reader.ids.value(self.graph.blocks[label].terminator.operands[0])?;
        let is_back_edge = |target| self.exits[target].is_some_and(|exit| exit.op == Op::BreakIf);
        let is_latch = is_back_edge(yes) || is_back_edge(no);
        let [yes_arm, no_arm] = [yes, no].map(|target| self.kind_of_arm(target, end));
        // An arm that only leaves goes in an `if` of its own, so that the other need not nest.
        let is_flat = yes_arm != Arm::Stays || no_arm != Arm::Stays;
        let is_swapped = if is_latch {
            is_back_edge(yes)
        } else if is_flat {
            no_arm > yes_arm
        } else {
            Some(yes) == end
        };
        let (yes, no) = if is_swapped { (no, yes) } else { (yes, no) };
        let condition = if is_swapped {
            self.reader.checked(Op::Not, Type::BOOL, &[condition])?
        } else {
            condition
        };
        if is_latch {
            self.b().push(Op::BreakIf, Type::VOID, &[condition]);
            return Ok(None);
        }
        let then = self.arm(yes, if is_flat { None } else { end })?;
        let otherwise = if is_flat { self.b().block(|_| {}) } else { self.arm(no, end)? };
        let inst = self.b().branch(condition, then, otherwise);
        if self.graph.blocks[label].continuing.is_none() {
            self.b().function[inst].attributes.flags = self.hint(label);
        }
        Ok(if is_flat { self.branch(no, end) } else { None })
    }

    /// Writes a switch, whose cases come in an order in which each falls only into the next.
    fn switch(&mut self, header: Label, end: Option<Label>) -> Result<()> {
        let block = &self.graph.blocks[header];
        let ([selector, _], literals) = split(block.terminator.operands)?;
        let selector = self.reader.ids.value(selector)?;
        let scalar = self.b().type_of(selector).scalar().unwrap_or(ir::Scalar::U32);
        let default = block.successors[0];
        let targets = &block.successors[1..];
        let mut values = HashMap::<Label, SmallVec<[u64; 2]>>::default();
        let literal_words = if scalar.bits() == 64 { 2 } else { 1 };
        for (case, &target) in literals.chunks_exact(literal_words + 1).zip(targets) {
            let bits = literal_bits(&case[..literal_words]);
            values
                .entry(target)
                .or_default()
                .push(ir::Number::from_bits(scalar, bits).bits());
        }
        let inst = self.hinted(header);
        // Inside the switch, the way to what follows it is to break.
        let mut outer = None;
        if let Some(end) = end {
            outer = self.exits[end].replace(Exit::fixed(Op::Break(inst)));
        }
        let mut cases = Vec::new();
        for (target, next) in self.case_order(header) {
            if target == default && Some(target) == end {
                continue;
            }
            self.b().begin_block();
            let fill = |this: &mut Self| this.follow(target, next.or(end));
            match next {
                Some(next) => self.before(next, fill)?,
                None => fill(self)?,
            }
            let body = self.b().end_block();
            let values = values.remove(&target).unwrap_or_default();
            cases.push(Case { values, is_default: target == default, body, falls_through: next.is_some() });
        }
        if let Some(end) = end {
            self.exits[end] = outer;
        }
        self.b().finish_switch(inst, selector, cases);
        Ok(())
    }

    /// The targets of a switch, each with the one that it falls into, which comes next.
    fn case_order(&self, header: Label) -> Vec<(Label, Option<Label>)> {
        let blocks = &self.graph.blocks;
        let successors = &blocks[header].successors;
        let mut seen = base::HashSet::default();
        // The default is the first successor, and the last case unless it shares a target.
        let mut targets = Vec::new();
        for &target in successors[1..].iter().chain(&successors[..1]) {
            if seen.insert(target) {
                targets.push(target);
            }
        }

        // The case that a block lies in is its dominator just below the header.
        let case_of = |start: Label| {
            let mut dominators = std::iter::successors(Some(start), |&block| blocks[block].dominator);
            dominators.find(|&block| blocks[block].dominator == Some(header))
        };
        let mut falls_into = HashMap::<Label, Label>::default();
        for &target in targets.iter().filter(|&&target| self.exits[target].is_none()) {
            let mut others = blocks[target].predecessors.iter().copied().filter(|&block| block != header);
            if let Some(source) = others.find_map(case_of) {
                falls_into.insert(source, target);
            }
        }

        let is_fallen_into: base::HashSet<Label> = falls_into.values().copied().collect();
        let mut order = Vec::new();
        for &first in targets.iter().filter(|target| !is_fallen_into.contains(target)) {
            let mut next = Some(first);
            while let Some(target) = next {
                next = falls_into.get(&target).copied();
                order.push((target, next));
            }
        }
        order
    }
}
