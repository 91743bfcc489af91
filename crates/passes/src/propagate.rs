//! Follows values through locals, folds what becomes constant, and drops the branches that are then never taken.
//!
//! ```text
//! store $n, 2; %a = load $n; %c = less %a, 3; if %c { X } else { Y }   =>   store $n, 2; X
//! ```
//!
//! The stores stay; [`dead`](crate::dead) removes those that no load needs any more.

use base::{Result, SideTable};
use ir::{Block, Builder, Flags, Inst, Local, Module, Op, Operands, Type, Value};
use smallvec::SmallVec;

use crate::locals::{is_immutable, written_by, written_in};
use crate::unroll::{self, Unrolling};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    /// Nothing has been stored yet.
    #[default]
    Undefined,
    Known(Value),
    Unknown,
}

/// Follows the locals whose types `wanted` accepts.
pub fn propagate(b: &mut Builder<'_>, wanted: &dyn Fn(&Module, Type) -> bool, unrolling: Unrolling) -> Result<bool> {
    let mut contents = SideTable::with_len(b.function.locals.len());
    let mut is_followed = SideTable::with_len(b.function.locals.len());
    for local in b.function.locals.handles() {
        is_followed[local] = wanted(b.module, b.pointee(local.into()));
    }
    for inst in b.function.walk() {
        let data = &b.function[inst];
        let harmless = match data.op {
            Op::Load | Op::Store | Op::Member(_) | Op::Element => {
                usize::from(!data.attributes.flags.contains(Flags::VOLATILE))
            }
            Op::Call(_) | Op::Raw(_) | Op::Native(_) if b.module.types.as_pointer(data.ty).is_none() => continue,
            _ => 0,
        };
        let escaping = b.function.operands(inst)[harmless..].iter().filter_map(|&it| b.function.root(it).as_local());
        for local in escaping {
            is_followed[local] = false;
        }
    }
    for local in b.function.locals.handles().filter(|&local| !is_followed[local]) {
        contents[local] = Content::Unknown;
    }
    let (body, depths, log, joins) =
        (b.function.body, SideTable::with_len(b.function.insts.len()), Vec::new(), Vec::new());
    let mut propagator = Propagator { b, contents, is_followed, depths, log, joins, unrolling, changed: false };
    propagator.block(body)?;
    Ok(propagator.changed)
}

/// What the locals that a construct writes hold on all the ways out of it that have been seen.
struct Join {
    construct: Inst,
    depth: usize,
    locals: Vec<Local>,
    contents: Option<Vec<Content>>,
}

struct Propagator<'a, 'b> {
    b: &'a mut Builder<'b>,
    contents: SideTable<Local, Content>,
    is_followed: SideTable<Local, bool>,
    /// How many blocks enclose each instruction that has been placed, plus one.
    depths: SideTable<Inst, u32>,
    /// Earlier contents, to go back to.
    log: Vec<(Local, Content)>,
    joins: Vec<Join>,
    unrolling: Unrolling,
    changed: bool,
}

impl Propagator<'_, '_> {
    fn set(&mut self, local: Local, content: Content) {
        if self.is_followed[local] {
            self.log.push((local, std::mem::replace(&mut self.contents[local], content)));
        }
    }

    fn undo(&mut self, mark: usize) {
        for (local, content) in self.log.drain(mark..).rev() {
            self.contents[local] = content;
        }
    }

    /// Rewrites `block`, and says whether its end can be reached.
    fn block(&mut self, block: Block) -> Result<bool> {
        let insts = self.b.take_block(block);
        self.b.resume_block(block);
        self.insts(&insts)?;
        let is_open = self.b.is_reachable();
        self.b.end_block();
        Ok(is_open)
    }

    fn insts(&mut self, insts: &[Inst]) -> Result<()> {
        for &inst in insts {
            if !self.b.is_reachable() {
                break;
            }
            self.b.enter(inst);
            if self.b.function.nests(inst) {
                self.construct(inst)?;
            } else if let Some(value) = self.instruction(inst) {
                self.b.replace(inst, value);
                self.changed = true;
            } else {
                self.depths[inst] = self.b.depth() as u32 + 1;
                self.b.place(inst);
            }
        }
        Ok(())
    }

    fn instruction(&mut self, inst: Inst) -> Option<Value> {
        let (op, ty, operands) =
            (self.b.function[inst].op, self.b.function[inst].ty, Operands::from_slice(self.b.function.operands(inst)));
        match (op, &operands[..]) {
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
            (Op::Extract(index), &[whole])
                if self.b.module.types.is_handle(self.b.module.types.innermost(ty))
                    && self.source_of(whole).is_some() =>
            {
                let pointer = self.source_of(whole).map(|pointer| self.b.access(pointer, index))?;
                return Some(self.b.load(pointer));
            }
            _ => return self.b.simplify(op, ty, &operands),
        }
        None
    }

    /// Where `value` was loaded from, if loading it again would give the same.
    fn source_of(&self, value: Value) -> Option<Value> {
        let Some((Op::Load, &[pointer])) = self.b.function.definition(value) else { return None };
        is_immutable(self.b.module, self.b.function, pointer).then_some(pointer)
    }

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
            (Content::Known(whole), _) => self.part(whole, root, pointer),
            (_, Value::Local(local)) => {
                self.set(local, Content::Known(inst.into()));
                None
            }
            _ => None,
        }
    }

    /// What `pointer` leads to, given that its `root` holds `whole`.
    fn part(&mut self, whole: Value, root: Value, pointer: Value) -> Option<Value> {
        let function = &*self.b.function;
        if pointer == root {
            return Some(whole);
        }
        let mut steps = SmallVec::<[(Op, Option<Value>); 4]>::new();
        let mut at = pointer;
        while at != root
            && let Some((op, operands)) = function.definition(at)
        {
            steps.push((op, operands.get(1).copied()));
            at = operands[0];
        }
        let (mut ty, module) = (self.b.type_of(whole), &*self.b.module);
        let known_index = |&(op, index): &(Op, Option<Value>)| {
            let index = if let Op::Member(index) = op {
                index
            } else {
                module.as_u32(index?).filter(|&it| Some(it) < module.fixed_part_count(ty))?
            };
            ty = module.types.part(ty, index)?;
            Some(index)
        };
        if let Some(path) = steps.iter().rev().map(known_index).collect::<Option<SmallVec<[u32; 4]>>>()
            && self.source_of(whole).is_none()
        {
            return Some(path.into_iter().fold(whole, |value, index| self.b.extract(value, index)));
        }
        let start = match whole {
            Value::Const(constant) if root.as_local().is_some() => self.b.table(constant),
            _ => self.source_of(whole)?,
        };
        let pointer = steps
            .into_iter()
            .rev()
            .fold(start, |base, (op, index)| self.b.op(op, &std::iter::once(base).chain(index).collect::<Operands>()));
        Some(self.b.load(pointer))
    }

    /// Notes a way out of `construct` from here.
    fn leave(&mut self, construct: Inst) {
        let Some(join) = self.joins.iter_mut().rfind(|join| join.construct == construct) else { return };
        let is_visible =
            |value: Value| value.as_inst().is_none_or(|inst| (1..=join.depth as u32 + 1).contains(&self.depths[inst]));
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

    fn construct(&mut self, inst: Inst) -> Result<()> {
        if let Some(insts) = self.resolved(inst)? {
            self.changed = true;
            return self.insts(&insts);
        }
        let (op, mark, locals) = (self.b.function[inst].op, self.log.len(), written_in(self.b.function, inst));
        let forget = |this: &mut Self| {
            for &local in &locals {
                this.set(local, Content::Unknown);
            }
        };
        self.joins.push(Join { construct: inst, depth: self.b.depth(), locals: locals.clone(), contents: None });
        let cases = if let Op::Switch(cases) = op { self.b.function.cases[cases].clone() } else { Vec::new() };
        if matches!(op, Op::Switch(_)) && !cases.iter().any(|case| case.is_default) {
            self.leave(inst);
        }
        let mut is_fallen_into = false;
        for (index, child) in self.b.function.children(inst).into_iter().enumerate() {
            if is_fallen_into || matches!(op, Op::Loop { .. }) {
                forget(self);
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
                let chosen = cases
                    .iter()
                    .position(|case| case.values.contains(&selector.bits()))
                    .or(cases.iter().position(|it| it.is_default));
                let run = cases[chosen.unwrap_or(cases.len())..]
                    .split_inclusive(|case| !case.falls_through)
                    .next()
                    .unwrap_or_default();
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
