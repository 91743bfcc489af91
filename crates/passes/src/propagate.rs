//! Follows values through locals, folds what becomes constant, and drops the branches that are then never taken.
//!
//! ```text
//! store $n, 2; %a = load $n; %c = less %a, 3; if %c { X } else { Y }   =>   store $n, 2; X
//! ```
//!
//! The stores stay; [`dead`](crate::dead) removes those that no load needs any more.

use base::{Result, SideTable};
use ir::{Block, Builder, Inst, Local, Module, Op, Type, Value};
use smallvec::SmallVec;

use crate::Change;
use crate::locals::{is_immutable, written_by};
use crate::unroll::{self, Unrolling};
use crate::writes::{Locals, Writes};

/// What a local holds at some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    /// Nothing has been stored yet.
    #[default]
    Undefined,
    Known(Value),
    Unknown,
}

/// Follows the locals whose types `wanted` accepts.
pub(crate) fn propagate(
    b: &mut Builder<'_>,
    wanted: &dyn Fn(&Module, Type) -> bool,
    unrolling: Unrolling,
) -> Result<Change> {
    let mut contents = SideTable::with_len(b.function.locals.len());
    let writes = Writes::of(b.module, b.function, wanted);
    for local in b.function.locals.handles().filter(|&local| !writes.are_seen(local)) {
        contents[local] = Content::Unknown;
    }
    let body = b.function.body;
    let depths = SideTable::with_len(b.function.insts.len());
    let mut propagator =
        Propagator { b, contents, writes, depths, log: Vec::new(), joins: Vec::new(), unrolling, change: Change::None };
    propagator.block(body)?;
    Ok(propagator.change)
}

/// What the locals that a construct writes hold on all the ways out of it that have been seen.
struct Join {
    construct: Inst,
    /// How many blocks enclose the construct. A value from deeper in cannot be used after it.
    depth: usize,
    locals: Locals,
    /// One for each of `locals`; `None` until some way out has been seen.
    contents: Option<SmallVec<[Content; 8]>>,
}

/// Rewrites one function in the order in which it runs.
struct Propagator<'a, 'b> {
    b: &'a mut Builder<'b>,
    contents: SideTable<Local, Content>,
    writes: Writes,
    /// How many blocks enclose each instruction that has been placed, plus one.
    depths: SideTable<Inst, u32>,
    /// Earlier contents, to go back to.
    log: Vec<(Local, Content)>,
    /// One for each enclosing construct, the innermost last.
    joins: Vec<Join>,
    unrolling: Unrolling,
    change: Change,
}

impl Propagator<'_, '_> {
    fn set(&mut self, local: Local, content: Content) {
        if self.writes.are_seen(local) {
            self.log.push((local, std::mem::replace(&mut self.contents[local], content)));
        }
    }

    /// Goes back to the contents from when the log was `mark` long.
    fn undo(&mut self, mark: usize) {
        for (local, content) in self.log.drain(mark..).rev() {
            self.contents[local] = content;
        }
    }

    /// Rewrites `block`, and says whether its end can be reached.
    fn block(&mut self, block: Block) -> Result<bool> {
        let positions = self.b.begin_refill(block);
        for position in positions.clone() {
            self.visit(self.b.waiting(position))?;
        }
        let is_open = self.b.is_reachable();
        self.b.end_refill(positions);
        Ok(is_open)
    }

    #[inline(always)]
    fn visit(&mut self, inst: Inst) -> Result<()> {
        if !self.b.is_reachable() {
            return Ok(());
        }
        self.b.enter(inst);
        if self.b.function.nests(inst) {
            return self.construct(inst);
        }
        if let Some(value) = self.instruction(inst) {
            self.b.replace(inst, value);
            let change = if value.as_const().is_some() { Change::Simplified } else { Change::Forwarded };
            self.change = self.change.max(change);
        } else {
            self.depths[inst] = self.b.depth() as u32 + 1;
            self.b.place(inst);
        }
        Ok(())
    }

    #[inline(never)]
    fn visit_all(&mut self, insts: &[Inst]) -> Result<()> {
        for &inst in insts {
            self.visit(inst)?;
        }
        Ok(())
    }

    /// Notes what `inst` does to the locals. Returns the value that replaces it, if there is one.
    #[inline(always)]
    fn instruction(&mut self, inst: Inst) -> Option<Value> {
        let op = self.b.function[inst].op;
        let ty = self.b.function[inst].ty;
        match (op, self.b.function.operands(inst)) {
            (Op::Member(_) | Op::Element, _) => {}
            // The commonest arithmetic folds only on constants.
            (Op::Add | Op::Sub | Op::Mul | Op::Div, [Value::Inst(_), _] | [_, Value::Inst(_)]) => {}
            (Op::Load, &[pointer]) => return self.load(inst, pointer),
            (Op::Store, &[Value::Local(local), value]) => self.set(local, Content::Known(value)),
            (Op::Break(target), _) => self.leave(target),
            (Op::BreakIf, _) => {
                if let Some(target) = self.joins.last().map(|join| join.construct) {
                    self.leave(target);
                }
            }
            (Op::Store | Op::StoreLanes(_) | Op::Call(_) | Op::Raw(_) | Op::Native(_) | Op::Atomic(..), _) => {
                let written: SmallVec<[Local; 4]> = written_by(self.b.function, inst).collect();
                for local in written {
                    self.set(local, Content::Unknown);
                }
            }
            // A handle in an array that was loaded whole is loaded by itself.
            (Op::Extract(index), &[whole])
                if self.b.module.types.is_handle(self.b.module.types.innermost(ty))
                    && let Some(array) = self.source_of(whole) =>
            {
                let pointer = self.b.access(array, index);
                return Some(self.b.load(pointer));
            }
            _ => {
                let operands = self.b.function.copy_operands(inst);
                return self.b.simplify(op, ty, &operands);
            }
        }
        None
    }

    /// Where `value` was loaded from, if loading it again would give the same.
    fn source_of(&self, value: Value) -> Option<Value> {
        let Some((Op::Load, &[pointer])) = self.b.function.definition(value) else { return None };
        is_immutable(self.b.module, self.b.function, pointer).then_some(pointer)
    }

    /// The value that the load `inst` must give, if that is known.
    fn load(&mut self, inst: Inst, pointer: Value) -> Option<Value> {
        let root = self.b.function.root(pointer);
        let content = match root {
            Value::Local(local) => self.contents[local],
            Value::Global(global) if is_immutable(self.b.module, self.b.function, root) => {
                Content::Known(self.b.module.globals[global].initializer?.into())
            }
            _ => return None,
        };
        match (content, pointer) {
            (Content::Undefined, _) if !crate::route::holds_resource(self.b.module, self.b.function[inst].ty) => {
                Some(self.b.module.undefined(self.b.function[inst].ty).into())
            }
            (Content::Known(whole), _) if pointer == root => Some(whole),
            (Content::Known(whole), _) => self.part(whole, root, pointer),
            // Until the next store, later loads give what this one does.
            (_, Value::Local(local)) => {
                self.set(local, Content::Known(inst.into()));
                None
            }
            _ => None,
        }
    }

    /// What `pointer` leads to, given that its `root`, of which it is a part, holds `whole`.
    #[inline(never)]
    fn part(&mut self, whole: Value, root: Value, pointer: Value) -> Option<Value> {
        let function = &*self.b.function;
        let mut steps = SmallVec::<[(Op, Option<Value>); 4]>::new();
        let mut at = pointer;
        while at != root
            && let Some((op, operands)) = function.definition(at)
        {
            steps.push((op, operands.get(1).copied()));
            at = operands[0];
        }
        if let Some(path) = self.known_path(self.b.type_of(whole), &steps)
            && self.source_of(whole).is_none()
        {
            let mut part = whole;
            for index in path {
                part = self.b.extract(part, index);
            }
            return Some(part);
        }
        // Otherwise the same steps are taken from memory that holds `whole` and never changes.
        let mut pointer = match whole {
            Value::Const(constant) if root.as_local().is_some() => self.b.table(constant),
            _ => self.source_of(whole)?,
        };
        for (op, index) in steps.into_iter().rev() {
            pointer = match index {
                Some(index) => self.b.op(op, &[pointer, index]),
                None => self.b.op(op, &[pointer]),
            };
        }
        Some(self.b.load(pointer))
    }

    /// The indices that lead into a `ty`, if all are known and in bounds. `steps` come last first.
    fn known_path(&self, mut ty: Type, steps: &[(Op, Option<Value>)]) -> Option<SmallVec<[u32; 4]>> {
        let module = &*self.b.module;
        let mut path = SmallVec::new();
        for &(op, index) in steps.iter().rev() {
            let index = match op {
                Op::Member(index) => index,
                _ => module
                    .as_u32(index?)
                    .filter(|&index| Some(index) < module.fixed_part_count(ty))?,
            };
            ty = module.types.part(ty, index)?;
            path.push(index);
        }
        Some(path)
    }

    /// Notes a way out of `construct` from here.
    #[inline(never)]
    fn leave(&mut self, construct: Inst) {
        let Some(join) = self.joins.iter_mut().rfind(|join| join.construct == construct) else { return };
        let is_visible = |value: Value| {
            value
                .as_inst()
                .is_none_or(|inst| (1..=join.depth as u32 + 1).contains(&self.depths[inst]))
        };
        let now = join.locals.iter().map(|&local| match self.contents[local] {
            Content::Known(value) if !is_visible(value) => Content::Unknown,
            content => content,
        });
        match &mut join.contents {
            None => join.contents = Some(now.collect()),
            Some(earlier) => {
                for (earlier, now) in earlier.iter_mut().zip(now) {
                    *earlier = match (*earlier, now) {
                        (Content::Undefined, other) | (other, Content::Undefined) => other,
                        (earlier, now) if earlier == now => now,
                        _ => Content::Unknown,
                    }
                }
            }
        }
    }

    /// Rewrites each block of `inst` from the contents before it, and goes on with what all its ways out agree on.
    #[inline(never)]
    fn construct(&mut self, inst: Inst) -> Result<()> {
        if let Some(insts) = self.resolved(inst)? {
            // What has been dropped may have been all that wrote some local in a loop, which seemed to change.
            let is_in_cycle = self
                .joins
                .iter()
                .any(|join| matches!(self.b.function[join.construct].op, Op::Loop { .. } | Op::Switch(_)));
            self.change = self.change.max(if is_in_cycle { Change::Reshaped } else { Change::Simplified });
            return self.visit_all(&insts);
        }
        let op = self.b.function[inst].op;
        let mark = self.log.len();
        let mut locals = self.writes.within(self.b.function, inst);
        locals.retain(|&mut local| self.writes.are_seen(local));
        self.joins
            .push(Join { construct: inst, depth: self.b.depth(), locals: locals.clone(), contents: None });
        let cases = if let Op::Switch(cases) = op {
            self.b.function.cases[cases].clone()
        } else {
            Vec::new()
        };
        // The selector may choose no case.
        if matches!(op, Op::Switch(_)) && !cases.iter().any(|case| case.is_default) {
            self.leave(inst);
        }
        let mut is_fallen_into = false;
        for (index, child) in self.b.function.children(inst).into_iter().enumerate() {
            // A block that can be entered from inside the construct knows nothing of what that writes.
            if is_fallen_into || matches!(op, Op::Loop { .. }) {
                for &local in &locals {
                    self.set(local, Content::Unknown);
                }
            }
            let is_open = self.block(child)?;
            is_fallen_into = is_open && index + 1 < cases.len() && cases[index].falls_through;
            if is_open && !is_fallen_into && !matches!(op, Op::Loop { .. }) {
                self.leave(inst);
            }
            self.undo(mark);
        }
        self.b.place(inst);
        match self.joins.pop().and_then(|join| join.contents) {
            Some(contents) => {
                for (&local, content) in locals.iter().zip(contents) {
                    self.set(local, content);
                }
            }
            None => self.b.exit(Op::Unreachable),
        }
        Ok(())
    }

    /// What a construct comes down to, if its condition, selector or trip count is known.
    fn resolved(&mut self, inst: Inst) -> Result<Option<Vec<Inst>>> {
        let b = &mut *self.b;
        let known = b.function.operands(inst).first().and_then(|&value| b.module.as_number(value));
        Ok(match (b.function[inst].op, known) {
            (Op::If { then, otherwise }, Some(condition)) => {
                Some(b.take_block(if condition.to_bool() { then } else { otherwise }))
            }
            (Op::Switch(cases), Some(selector)) => {
                let cases = std::mem::take(&mut b.function.cases[cases]);
                let named = cases.iter().position(|case| case.values.contains(&selector.bits()));
                let chosen = named.or_else(|| cases.iter().position(|case| case.is_default));
                let rest = &cases[chosen.unwrap_or(cases.len())..];
                // The chosen case and those that it falls into stay a scope, since they may break.
                let run = rest.split_inclusive(|case| !case.falls_through).next().unwrap_or_default();
                let insts: Vec<Inst> = run.iter().flat_map(|case| b.function[case.body].to_vec()).collect();
                b.function[inst].op = Op::Scope(b.function.blocks.push(insts));
                b.function.set_operands(inst, &[]);
                Some(vec![inst])
            }
            (Op::Loop { .. }, _) => unroll::unroll(b, inst, &self.contents, self.unrolling)?.then(|| vec![inst]),
            _ => None,
        })
    }
}
