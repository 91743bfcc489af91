//! Turns nested constructs into basic blocks, and keeps the scalar locals in phis.
//!
//! Wherever branches meet, each local that might differ gets a phi. Those that nothing needs are removed at the end.

use std::rc::Rc;

use base::{Diagnostic, Result, SideTable};
use ir::{Flags, Local, Op};
use smallvec::SmallVec;

use super::FunctionWriter;
use crate::Branches;
use crate::llvm::{self, Block, Value};

/// The values of `dx.controlflow.hints`.
const KEEP_BRANCH: u32 = 1;
const FLATTEN: u32 = 2;

/// A block that several branches may lead to.
struct Join {
    block: Block,
    /// The locals that may have changed on the way.
    locals: Rc<[Local]>,
    /// Each branch, with what those locals hold there.
    edges: Vec<(Block, Vec<Option<Value>>)>,
}

pub struct Construct {
    inst: ir::Inst,
    /// What comes after it.
    end: Join,
    /// The continuing block of a loop.
    next: Option<Join>,
    /// Whether anything inside leads out of it.
    is_left: bool,
}

impl FunctionWriter<'_, '_> {
    pub(super) fn write_flow(&mut self) -> Result<()> {
        let first = self.body.blocks.push(Vec::new());
        self.start(first);
        self.block(self.function.body)?;
        if self.current.is_some() {
            self.terminate(llvm::Op::Return, &[], &[]);
        }
        Ok(())
    }

    fn block(&mut self, block: ir::Block) -> Result<()> {
        let function = self.function;
        let mut ends_shader = false;
        for &inst in &function[block] {
            if self.current.is_none() {
                break;
            }
            self.trace(inst);
            let op = function[inst].op;
            match op {
                Op::If { .. } | Op::Switch(_) | Op::Loop { .. } | Op::Scope(_) => self.construct(inst)?,
                Op::Break(_) | Op::Continue(_) => {
                    let target = self.exit(op);
                    self.terminate(llvm::Op::Branch, &[], &[target]);
                }
                Op::Return | Op::Unreachable => {
                    for construct in &mut self.constructs {
                        construct.is_left = true;
                    }
                    // DXIL allows `unreachable` only after a call that does not return.
                    self.terminate(if ends_shader { llvm::Op::Unreachable } else { llvm::Op::Return }, &[], &[]);
                }
                // The loop sees to it.
                Op::BreakIf => {}
                _ => self.instruction(inst).map_err(|error| error.or_at(function.spans[inst]))?,
            }
            ends_shader =
                crate::operation::Operation::of(op).is_some_and(|it| it.row().promise == llvm::Promise::NoReturn);
        }
        Ok(())
    }

    fn construct(&mut self, inst: ir::Inst) -> Result<()> {
        let mut locals = self.writes.within(self.function, inst);
        locals.retain(|&mut local| self.local_type(local).is_scalar());
        locals.sort_unstable();
        let locals: Rc<[Local]> = locals[..].into();
        let end = self.join(&locals);
        self.constructs.push(Construct { inst, end, next: None, is_left: false });
        match self.function[inst].op {
            Op::If { then, otherwise } => self.branch(inst, [then, otherwise], &locals)?,
            Op::Switch(cases) => self.switch(inst, &self.function.cases[cases], &locals)?,
            Op::Loop { body, continuing } => self.repeat(inst, body, continuing, &locals)?,
            Op::Scope(body) => self.arm(inst, body)?,
            _ => {}
        }
        if let Some(construct) = self.constructs.pop() {
            self.trace(inst);
            self.enter(construct.end);
        }
        Ok(())
    }

    /// Writes a `block` whose end leaves `construct`.
    fn arm(&mut self, construct: ir::Inst, block: ir::Block) -> Result<()> {
        self.block(block)?;
        if self.current.is_some() {
            let end = self.exit(Op::Break(construct));
            self.terminate(llvm::Op::Branch, &[], &[end]);
        }
        Ok(())
    }

    fn branch(&mut self, inst: ir::Inst, arms: [ir::Block; 2], locals: &Rc<[Local]>) -> Result<()> {
        let function = self.function;
        let condition = self.value(function.operands(inst)[0])?;
        let mut pending = Vec::new();
        let targets = arms.map(|arm| match function[arm] {
            // An arm that only jumps needs no block.
            [] => self.exit(Op::Break(inst)),
            [only] if matches!(function[only].op, Op::Break(_) | Op::Continue(_)) => self.exit(function[only].op),
            _ => {
                let mut join = self.join(locals);
                let target = self.add_edge(&mut join);
                pending.push((arm, join));
                target
            }
        });
        self.terminate_as_hinted(inst, llvm::Op::Branch, &[condition], &targets);
        for (arm, join) in pending {
            self.enter(join);
            self.arm(inst, arm)?;
        }
        Ok(())
    }

    fn switch(&mut self, inst: ir::Inst, cases: &[ir::Case], locals: &Rc<[Local]>) -> Result<()> {
        let selector = self.value(self.function.operands(inst)[0])?;
        let ty = self.writer.llvm.type_of(&self.body, selector);
        let mut joins: Vec<Join> = cases.iter().map(|_| self.join(locals)).collect();
        let default = match cases.iter().position(|case| case.is_default) {
            Some(position) => self.add_edge(&mut joins[position]),
            None => self.exit(Op::Break(inst)),
        };
        let mut operands = vec![selector];
        let mut targets = vec![default];
        for (case, join) in cases.iter().zip(&mut joins) {
            for &bits in &case.values {
                operands.push(self.writer.llvm.number(ty, bits));
                targets.push(self.add_edge(join));
            }
        }
        self.terminate_as_hinted(inst, llvm::Op::Switch, &operands, &targets);
        joins.reverse();
        for case in cases {
            let Some(join) = joins.pop() else { break };
            self.enter(join);
            match joins.last_mut() {
                Some(next) if case.falls_through => {
                    self.block(case.body)?;
                    if self.current.is_some() {
                        let target = self.add_edge(next);
                        self.terminate(llvm::Op::Branch, &[], &[target]);
                    }
                }
                _ => self.arm(inst, case.body)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, inst: ir::Inst, body: ir::Block, continuing: ir::Block, locals: &Rc<[Local]>) -> Result<()> {
        let depth = self.constructs.len() - 1;
        self.constructs[depth].next = Some(self.join(locals));
        let mut entrance = self.join(locals);
        let header = self.add_edge(&mut entrance);
        self.terminate(llvm::Op::Branch, &[], &[header]);
        self.start(header);
        let phis: Vec<llvm::Inst> = (0..locals.len()).map(|position| self.phi(&entrance, position)).collect();

        self.block(body)?;
        if self.current.is_some() {
            let next = self.exit(Op::Continue(inst));
            self.terminate(llvm::Op::Branch, &[], &[next]);
        }
        if let Some(next) = self.constructs[depth].next.take() {
            self.enter(next);
        }
        self.block(continuing)?;
        let Some(latch) = self.current else { return Ok(()) };
        self.trace(inst);
        for (&phi, &local) in phis.iter().zip(&**locals) {
            let value = self.local_value(local, self.locals[local]);
            self.body.insts[phi].operands.push(value);
            self.body.insts[phi].blocks.push(latch);
        }
        let last = self.function[continuing].last();
        match last.and_then(|&last| self.function.definition(last.into())) {
            Some((Op::BreakIf, &[condition])) => {
                let condition = self.value(condition)?;
                let end = self.exit(Op::Break(inst));
                self.terminate(llvm::Op::Branch, &[condition], &[end, header]);
            }
            _ => self.terminate(llvm::Op::Branch, &[], &[header]),
        }
        if !self.constructs[depth].is_left {
            return Err(Diagnostic::error(self.function.spans[inst], "Direct3D allows no loop without a way out"));
        }
        Ok(())
    }

    fn join(&mut self, locals: &Rc<[Local]>) -> Join {
        Join { block: self.body.blocks.push(Vec::new()), locals: locals.clone(), edges: Vec::new() }
    }

    /// Notes that the current block is about to branch to `join`.
    fn add_edge(&self, join: &mut Join) -> Block {
        add_edge(join, self.current, &self.locals)
    }

    /// The same for where a `break` or a `continue` leads.
    fn exit(&mut self, op: Op) -> Block {
        let is_target = |it: &Construct| matches!(op, Op::Break(target) | Op::Continue(target) if target == it.inst);
        let depth = self.constructs.iter().rposition(is_target).unwrap_or(0);
        let is_break = matches!(op, Op::Break(_));
        for construct in &mut self.constructs[depth + usize::from(!is_break)..] {
            construct.is_left = true;
        }
        let Construct { end, next, .. } = &mut self.constructs[depth];
        let join = match next {
            Some(next) if !is_break => next,
            _ => end,
        };
        add_edge(join, self.current, &self.locals)
    }

    fn start(&mut self, block: Block) {
        self.body.order.push(block);
        self.current = Some(block);
    }

    fn terminate(&mut self, op: llvm::Op, operands: &[Value], targets: &[Block]) {
        let void = self.writer.llvm.void();
        let inst = self.place(op, void, operands);
        self.body.insts[inst].blocks = targets.into();
        self.current = None;
    }

    /// Passes on to the driver that `construct` is to be a `[branch]`, or is to be flattened.
    fn terminate_as_hinted(&mut self, construct: ir::Inst, op: llvm::Op, operands: &[Value], targets: &[Block]) {
        self.terminate(op, operands, targets);
        let flags = self.function[construct].attributes.flags;
        let hint = match self.writer.program.options.branches {
            _ if flags.contains(Flags::DONT_EXPAND) => KEEP_BRANCH,
            _ if flags.contains(Flags::EXPAND) => FLATTEN,
            Branches::Keep => KEEP_BRANCH,
            Branches::Flatten => FLATTEN,
            Branches::Any => return,
        };
        if let Some(last) = self.body.insts.values_mut().next_back() {
            last.attachment = self.writer.llvm.attachment(llvm::Mark::FlowHint, hint);
        }
    }

    /// Goes on at `join`, if anything leads there.
    fn enter(&mut self, join: Join) {
        let Some((from, first)) = join.edges.first() else { return };
        let is_jump = |&last: &llvm::Inst| {
            self.body.insts[last].op == llvm::Op::Branch && self.body.insts[last].operands.is_empty()
        };
        if join.edges.len() == 1 && self.body.blocks[*from].last().is_some_and(is_jump) {
            self.body.blocks[*from].pop();
            self.current = Some(*from);
        } else {
            self.start(join.block);
        }
        for (position, &local) in join.locals.iter().enumerate() {
            if join.edges.iter().all(|(_, values)| values[position] == first[position]) {
                self.locals[local] = first[position];
            } else {
                self.phi(&join, position);
            }
        }
    }

    /// Makes the local at `position` hold a phi of what it does on the edges so far.
    fn phi(&mut self, join: &Join, position: usize) -> llvm::Inst {
        let local = join.locals[position];
        let values: SmallVec<[Value; 4]> = join
            .edges
            .iter()
            .map(|(_, values)| self.local_value(local, values[position]))
            .collect();
        let ty = self.ty(self.local_type(local));
        let phi = self.place(llvm::Op::Phi, ty, &values);
        self.body.insts[phi].blocks = join.edges.iter().map(|&(from, _)| from).collect();
        self.locals[local] = Some(Value::Inst(phi));
        if let Some(trace) = &mut self.trace {
            trace.phis[phi] = Some(local);
        }
        phi
    }
}

fn add_edge(join: &mut Join, from: Option<Block>, locals: &SideTable<Local, Option<Value>>) -> Block {
    if let Some(from) = from {
        join.edges
            .push((from, join.locals.iter().map(|&local| locals[local]).collect()));
    }
    join.block
}
