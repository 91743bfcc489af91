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
use super::{Ids, Meaning, malformed, split};

pub fn import_body(
    index: &Index<'_>,
    ids: &mut Ids,
    module: &mut Module,
    sources: &mut SourceMap,
    text: &FunctionText<'_>,
) -> Result<()> {
    let function = ids.function(text.header.operands[1])?;
    let body = || text.rest.clone().take_while(|it| it.op != S::FunctionEnd);
    let outside = ids.defined.len();
    let is_wide = |ty: Option<Type>| ty.and_then(Type::scalar).is_some_and(|scalar| scalar.bits() == 64);
    let wide = LazyCell::new(|| -> base::HashSet<u32> {
        let typed = body().filter(|it| it.op.entry().is_some_and(|it| it.has_result_type()));
        let results = typed.filter_map(|it| it.operands.first_chunk());
        results.filter(|[ty, _]| is_wide(ids.ty(*ty).ok())).map(|[_, id]| *id).collect()
    });
    let literal_words =
        |id| 1 + usize::from(wide.contains(&id) || is_wide(ids.constant(id).ok().map(|it| module[it].ty)));
    let graph = Graph::new(text.rest.clone(), literal_words)?;
    let Some(entry) = graph.blocks.handles().next() else {
        return Err(base::Diagnostic::unsupported(Span::NONE, "a function that another module defines"));
    };
    for (number, parameter) in
        (0..).zip(body().take_while(|it| it.op != S::Label).filter(|it| it.op == S::FunctionParameter))
    {
        ids.set(parameter.operands[1], Meaning::Value(Value::Parameter(number)))?;
    }
    module.edit(function, |b| {
        b.function.reserve(graph.instruction_count * 3 / 2);
        let reader = Reader { index, ids, b };
        let (phis, copies) = Default::default();
        let (exits, written) = (SideTable::with_len(graph.blocks.len()), SideTable::with_len(graph.blocks.len()));
        let mut structurizer = Structurizer { graph: &graph, reader, sources, exits, written, phis, copies };
        structurizer.declare_phis()?;
        structurizer.sequence(entry, None)?;
        let body = &mut b.function.blocks[b.function.body];
        body.pop_if(|last| b.function.insts[*last].op == Op::Return && b.function.result == Type::VOID);
        ir::repair_scopes(b)
    })?;
    // No other function may use these.
    ids.forget_after(outside);
    Ok(())
}

/// How to get to a block from inside the construct that it follows or continues.
#[derive(Clone, Copy)]
struct Exit {
    op: Op,
    /// Whether the scope that it leaves is only made if needed, and whether it has been.
    is_optional: bool,
    is_used: bool,
}

struct Structurizer<'a, 'b, 'c> {
    graph: &'a Graph<'a>,
    reader: Reader<'a, 'b, 'c>,
    sources: &'a mut SourceMap,
    exits: SideTable<Label, Option<Exit>>,
    written: SideTable<Label, bool>,
    phis: HashMap<u32, Local>,
    /// What each block stores for the phis of its successors. A phi's local is read only where the phi stands, so the
    /// stores may all come before the branch.
    copies: SideTable<Label, Vec<(Local, u32)>>,
}

impl<'c> Structurizer<'_, '_, 'c> {
    fn b(&mut self) -> &mut Builder<'c> {
        self.reader.b
    }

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

    fn followers(&self, label: Label) -> SmallVec<[Label; 2]> {
        let block = &self.graph.blocks[label];
        let follows = |&next: &Label| match Some(next) {
            it if it == block.merge => block.continuing.is_none(),
            it if it == block.continuing => false,
            _ => {
                self.graph.blocks[next].predecessors.len() > 1
                    && !(block.terminator.op == S::Switch && block.successors.contains(&next))
            }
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
            this.with_followers(label, earlier, Some(last))?.map_or(Ok(()), |next| this.sequence(next, Some(last)))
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
        match self.exits[follower].take().is_some_and(|exit| exit.is_used) {
            true => b.finish(scope, Op::Scope(body), &[]),
            false => {
                for inst in std::mem::take(&mut b.function.blocks[body]) {
                    b.place(inst);
                }
            }
        }
        Ok(())
    }

    fn repeat(&mut self, header: Label, merge: Label, continue_target: Label) -> Result<()> {
        let target = self.hinted(header);
        let exit = |op| Some(Exit { op, is_optional: false, is_used: false });
        (self.exits[merge], self.exits[continue_target]) = (exit(Op::Break(target)), exit(Op::Continue(target)));
        self.b().begin_block();
        if let Some(next) = self.with_followers(header, &self.followers(header), Some(continue_target))? {
            self.sequence(next, Some(continue_target))?;
        }
        let body = self.b().end_block();
        self.b().begin_block();
        self.exits[continue_target] = None;
        if !self.graph.blocks[continue_target].predecessors.is_empty() && continue_target != header {
            self.exits[header] = exit(Op::BreakIf);
            self.sequence(continue_target, Some(header))?;
        }
        let continuing = self.b().end_block();
        (self.exits[merge], self.exits[header]) = (None, None);
        self.b().finish(target, Op::Loop { body, continuing }, &[]);
        Ok(())
    }

    /// Reserves the construct that `header` starts.
    fn hinted(&mut self, header: Label) -> Inst {
        let inst = self.b().reserve();
        self.b().function[inst].attributes = ir::Attributes { flags: self.hint(header), ..Default::default() };
        inst
    }

    fn hint(&self, header: Label) -> Flags {
        let merge = self.graph.blocks[header].merge_instruction;
        match merge
            .and_then(|it| it.operands.get(1 + usize::from(it.op == S::LoopMerge)))
            .map_or(0, |control| control & 3)
        {
            1 => Flags::EXPAND,
            2 => Flags::DONT_EXPAND,
            _ => Flags::empty(),
        }
    }

    fn instructions(&mut self, label: Label) -> Result<()> {
        for instruction in self.graph.blocks[label].instructions.clone().take_while(|it| !is_terminator(it.op)) {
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
                _ => self.reader.instruction(instruction).map_err(|error| error.or_at(self.reader.b.span))?,
            }
        }
        self.b().attributes = ir::Attributes::default();
        for (local, id) in std::mem::take(&mut self.copies[label]) {
            let value = self.reader.ids.value(id)?;
            if !value.as_const().is_some_and(|it| self.reader.b.module[it].kind == ir::ConstKind::Undefined) {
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

    fn arm(&mut self, target: Label, end: Option<Label>) -> Result<ir::Block> {
        self.b().begin_block();
        self.branch(target, end).map_or(Ok(()), |next| self.sequence(next, end))?;
        Ok(self.b().end_block())
    }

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

    fn conditional(&mut self, label: Label, yes: Label, no: Label, end: Option<Label>) -> Result<Option<Label>> {
        let condition = self.reader.ids.value(self.graph.blocks[label].terminator.operands[0])?;
        let is_back_edge = |target| self.exits[target].is_some_and(|exit| exit.op == Op::BreakIf);
        // An arm that only leaves goes in an `if` of its own, so that the other need not nest.
        let leaves = |target| {
            self.exits[target].filter(|exit| !exit.is_optional || Some(target) != end).map(|_| Some(target) != end)
        };
        let (is_latch, is_flat) = (is_back_edge(yes) || is_back_edge(no), leaves(yes).or(leaves(no)).is_some());
        let is_swapped =
            if is_latch { is_back_edge(yes) } else { leaves(no) > leaves(yes) || !is_flat && Some(yes) == end };
        let (yes, no) = if is_swapped { (no, yes) } else { (yes, no) };
        let condition = if is_swapped { self.reader.checked(Op::Not, Type::BOOL, &[condition])? } else { condition };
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

    fn switch(&mut self, header: Label, end: Option<Label>) -> Result<()> {
        let block = &self.graph.blocks[header];
        let ([selector, _], literals) = split(block.terminator.operands)?;
        let selector = self.reader.ids.value(selector)?;
        let scalar = self.b().type_of(selector).scalar().unwrap_or(ir::Scalar::U32);
        let (default, targets) = (block.successors[0], &block.successors[1..]);
        let mut values = HashMap::<Label, SmallVec<[u64; 2]>>::default();
        for (case, &target) in literals.chunks_exact(2 + usize::from(scalar.bits() == 64)).zip(targets) {
            let bits = case[..case.len() - 1].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
            values.entry(target).or_default().push(ir::Number::from_bits(scalar, bits).bits());
        }
        let inst = self.hinted(header);
        let outer = end
            .and_then(|end| self.exits[end].replace(Exit { op: Op::Break(inst), is_optional: false, is_used: false }));
        let mut cases = Vec::new();
        for (target, next) in self.case_order(header).into_iter().filter(|&(it, _)| it != default || Some(it) != end) {
            self.b().begin_block();
            let fill = |this: &mut Self| {
                this.branch(target, next.or(end)).map_or(Ok(()), |start| this.sequence(start, next.or(end)))
            };
            match next {
                Some(next) => self.before(next, fill)?,
                None => fill(self)?,
            }
            let (body, values) = (self.b().end_block(), values.remove(&target).unwrap_or_default());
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
        let targets: Vec<Label> =
            successors[1..].iter().chain(&successors[..1]).copied().filter(|&it| seen.insert(it)).collect();
        let case_of = |start| {
            std::iter::successors(Some(start), |&it| blocks[it].dominator)
                .find(|&it| blocks[it].dominator == Some(header))
        };
        let source =
            |target: Label| blocks[target].predecessors.iter().filter(|&&it| it != header).find_map(|&it| case_of(it));
        let own = targets.iter().filter(|&&target| self.exits[target].is_none());
        let falls_into: HashMap<Label, Label> = own.filter_map(|&target| Some((source(target)?, target))).collect();
        let is_fallen_into: base::HashSet<Label> = falls_into.values().copied().collect();
        let chain = |&first: &Label| std::iter::successors(Some(first), |it| falls_into.get(it).copied());
        targets
            .iter()
            .filter(|it| !is_fallen_into.contains(it))
            .flat_map(chain)
            .map(|it| (it, falls_into.get(&it).copied()))
            .collect()
    }
}
