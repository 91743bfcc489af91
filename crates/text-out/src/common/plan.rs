//! Decides which values are written where they are used and which get a temporary, and where locals are declared.
//!
//! One walk from the last instruction to the first sees every use before its definition. A value that reads memory is
//! moved to its use only if nothing that might write that memory stands between the two.

use base::{Result, SideTable};
use ir::{Access, Block, Effect, Inst, Local, Op, Space, Value};

use super::{Context, Dialect, Form};

/// An expression this deep is cut by a temporary, for readers and for the parsers of drivers.
const DEEPEST: u8 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Unused, and without effect.
    #[default]
    Dead,
    Inline,
    Temporary,
    Statement,
}

#[derive(Default)]
pub(super) struct Plan {
    pub roles: SideTable<Inst, Role>,
    pub forms: SideTable<Inst, Option<Form>>,
    /// Each local that is used, and the statement before which it is declared, sorted by statement.
    pub declarations: Vec<(Inst, Local)>,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    /// The latest time at which it is evaluated if it is inline. Time counts down from the end of the function.
    latest: u32,
    /// Where it is used, and whether in any other block too.
    block: Option<Block>,
    scattered: bool,
    /// Whether it is an operand that might not be evaluated.
    conditional: bool,
    depth: u8,
    /// The statement that holds its first use.
    statement: Option<Inst>,
}

struct Planner<'a, D> {
    context: Context<'a>,
    dialect: &'a mut D,
    plan: Plan,
    uses: SideTable<Inst, Uses>,
    time: u32,
    /// The time at which each enclosing loop ends, outermost first.
    loop_ends: Vec<u32>,
    /// The times of the next write to each local, to any other memory, and of the next change in control flow.
    local_writes: SideTable<Local, u32>,
    memory_write: u32,
    divergence: u32,
    /// For each inline value of a loop, the times at which the loops around its deepest use end.
    ends_at_use: SideTable<Inst, smallvec::SmallVec<[u32; 2]>>,
}

pub(super) fn plan<D: Dialect>(context: Context<'_>, dialect: &mut D) -> Result<Plan> {
    let count = context.function.insts.len();
    let mut planner = Planner {
        context,
        dialect,
        plan: Plan { roles: SideTable::with_len(count), forms: SideTable::with_len(count), declarations: Vec::new() },
        uses: SideTable::with_len(count),
        time: 0,
        loop_ends: Vec::new(),
        local_writes: SideTable::default(),
        memory_write: 0,
        divergence: 0,
        ends_at_use: SideTable::default(),
    };
    planner.block(context.function.body)?;
    let mut plan = planner.plan;
    plan.declarations = declarations(context, &plan.roles);
    Ok(plan)
}

impl<D: Dialect> Planner<'_, D> {
    fn block(&mut self, block: Block) -> Result<()> {
        let function = self.context.function;
        let mut next_statement = None;
        for &inst in function[block].iter().rev() {
            self.time += 1;
            let effect = self.context.module.effect(function, inst);
            let is_loop = matches!(function[inst].op, Op::Loop { .. });
            self.loop_ends.extend(is_loop.then_some(self.time));
            function.children(inst).into_iter().rev().try_for_each(|child| self.block(child))?;
            self.loop_ends.truncate(self.loop_ends.len() - usize::from(is_loop));
            self.time += 1;
            if effect < Effect::Write && self.uses[inst].count == 0 {
                continue;
            }
            let is_control =
                effect == Effect::Nest || matches!(function[inst].op, Op::Break(_) | Op::Continue(_) | Op::BreakIf);
            let form = match is_control {
                true => Form::Transparent,
                false => self.dialect.spell(self.context, inst).map_err(|error| error.or_at(function.spans[inst]))?,
            };
            let role = self.role(inst, effect, &form, block, next_statement);
            self.record_uses(inst, effect, &form, role, block);
            if role != Role::Inline || effect == Effect::Write {
                next_statement = Some(inst);
            }
            self.record_writes(inst, effect);
            self.plan.roles[inst] = role;
            self.plan.forms[inst] = Some(form);
        }
        Ok(())
    }

    fn role(&self, inst: Inst, effect: Effect, form: &Form, block: Block, next_statement: Option<Inst>) -> Role {
        let Context { module, function, .. } = self.context;
        let (op, ty, uses) = (function[inst].op, function[inst].ty, self.uses[inst]);
        let is_path = matches!(op, Op::Member(_) | Op::Element | Op::NonUniform);
        if is_path || module.types.is_logical_pointer(ty) || module.types.is_handle(module.types.innermost(ty)) {
            return Role::Inline;
        }
        if matches!(form, Form::Statements(_)) || uses.count == 0 {
            return Role::Statement;
        }
        let is_near = uses.count == 1 && uses.block == Some(block) && !uses.scattered && uses.depth < DEEPEST;
        let latest = self.ends_at_use[inst].get(self.loop_ends.len()).map_or(uses.latest, |&end| end.min(uses.latest));
        let is_inline = match effect {
            _ if function.names.contains_key(&inst)
                || function[inst].attributes.flags.contains(ir::Flags::PRECISE) && op != Op::Load =>
            {
                false
            }
            Effect::Pure => is_near || self.is_cheap(inst),
            Effect::Read => (is_near || self.is_cheap(inst)) && self.next_write(inst) <= latest,
            Effect::Convergent => is_near && !uses.conditional && self.divergence.max(self.memory_write) <= latest,
            _ => {
                is_near
                    && uses.depth == 0
                    && uses.statement == next_statement
                    && self.is_whole_right_side(inst, next_statement)
            }
        };
        if is_inline { Role::Inline } else { Role::Temporary }
    }

    /// Whether writing `inst` again is shorter than naming it: a lane of a variable, or a load by a fixed path.
    fn is_cheap(&self, inst: Inst) -> bool {
        let function = self.context.function;
        let (mut value, mut steps) = (Value::Inst(inst), 0);
        while let Some((op, operands)) = function.definition(value) {
            steps += 1;
            match op {
                Op::Load | Op::Member(_) | Op::Extract(_) | Op::Swizzle(_) if steps <= 4 => {}
                Op::Element if steps <= 4 && operands[1].as_const().is_some() => {}
                _ => return steps == 2 && matches!(function[inst].op, Op::Extract(_)),
            }
            value = operands[0];
        }
        // Memory that other invocations write is read once.
        let space = self.context.module.types.as_pointer(self.context.type_of(value)).map(|pointer| pointer.space);
        !matches!(space, Some(Space::StorageBuffer | Space::Workgroup | Space::PhysicalStorageBuffer))
    }

    /// Whether `statement` only returns `inst`, or stores it to a whole variable, so nothing can be misordered.
    fn is_whole_right_side(&self, inst: Inst, statement: Option<Inst>) -> bool {
        match statement.and_then(|statement| self.context.function.definition(statement.into())) {
            Some((Op::Store, &[Value::Local(_) | Value::Global(_), value]) | (Op::Return, &[value])) => {
                value == inst.into()
            }
            _ => false,
        }
    }

    /// The time of the next write to what `inst` reads.
    fn next_write(&self, inst: Inst) -> u32 {
        let Context { module, function, .. } = self.context;
        let pointers = function.operands(inst).iter().map(|&operand| function.root(operand));
        let write_to = |root: Value| match root {
            Value::Local(local) => self.local_writes[local],
            Value::Global(global) => {
                use Space as S;
                let is_constant = matches!(
                    module.pointer_of(global).space,
                    S::Input | S::Uniform | S::UniformConstant | S::PushConstant
                );
                let is_table =
                    module.pointer_of(global).space == S::Private && module.globals[global].access == Access::READ_ONLY;
                if is_constant || is_table { 0 } else { self.memory_write }
            }
            _ => self.memory_write,
        };
        pointers.map(write_to).max().unwrap_or(self.memory_write)
    }

    fn record_uses(&mut self, inst: Inst, effect: Effect, form: &Form, role: Role, block: Block) {
        let (conditional, after_write) = form.hazards();
        let writes = effect == Effect::Write;
        let mut here = match role {
            Role::Inline if !writes => Uses { depth: self.uses[inst].depth.saturating_add(1), ..self.uses[inst] },
            // An operand that must not follow the statement's first write counts as evaluated after it.
            _ => Uses {
                count: 1,
                latest: self.time - u32::from(after_write && writes),
                block: Some(block),
                statement: Some(inst),
                ..Uses::default()
            },
        };
        here.conditional |= conditional;
        let ends = if role == Role::Inline && !writes {
            self.ends_at_use[inst].clone()
        } else {
            self.loop_ends.as_slice().into()
        };
        for (index, operand) in self.context.function.operands(inst).iter().enumerate() {
            let (Value::Inst(used), times @ 1..) = (*operand, form.uses(index)) else { continue };
            let uses = &mut self.uses[used];
            if uses.count == 0 {
                (uses.latest, uses.block) = (here.latest, here.block);
            }
            uses.count = uses.count.saturating_add(times.saturating_mul(here.count));
            uses.latest = uses.latest.min(here.latest);
            uses.scattered |= here.scattered || uses.block != here.block;
            uses.conditional |= here.conditional;
            uses.depth = uses.depth.max(here.depth);
            uses.statement = here.statement;
            if !ends.is_empty() {
                let known = &mut self.ends_at_use[used];
                known.iter_mut().zip(&ends).for_each(|(known, &end)| *known = end.min(*known));
                known.extend_from_slice(ends.get(known.len()..).unwrap_or_default());
            }
        }
    }

    fn record_writes(&mut self, inst: Inst, effect: Effect) {
        let function = self.context.function;
        let op = function[inst].op;
        if effect > Effect::Write || effect == Effect::Write && op != Op::Store {
            self.divergence = self.time;
        }
        if effect == Effect::Write {
            let targets = &function.operands(inst)[..if op == Op::Store { 1 } else { function.operands(inst).len() }];
            let locals = targets.iter().filter_map(|&target| function.root(target).as_local());
            let written = locals.map(|local| self.local_writes[local] = self.time).count();
            if op != Op::Store || written == 0 {
                self.memory_write = self.time;
            }
        }
    }
}

/// Declares each local just before the first statement that touches it, in the innermost block that holds them all. If
/// that is in a loop and the local might carry a value round it, it goes before the outermost loop instead.
fn declarations(context: Context<'_>, roles: &SideTable<Inst, Role>) -> Vec<(Inst, Local)> {
    /// The statements that enclose the first use, outermost first, and how many of their blocks hold every use.
    type Path = (Vec<(Block, Inst)>, usize);

    fn visit(
        context: Context<'_>,
        roles: &SideTable<Inst, Role>,
        block: Block,
        stack: &mut Vec<(Block, Inst)>,
        paths: &mut SideTable<Local, Path>,
    ) {
        let function = context.function;
        for &inst in function[block].iter().filter(|&&inst| roles[inst] != Role::Dead) {
            stack.push((block, inst));
            for local in function.operands(inst).iter().filter_map(|operand| operand.as_local()) {
                let (path, shared) = &mut paths[local];
                if path.is_empty() {
                    (*path, *shared) = (stack.clone(), stack.len());
                }
                *shared = path[..*shared].iter().zip(&*stack).take_while(|(first, now)| first.0 == now.0).count();
            }
            function.children(inst).into_iter().for_each(|child| visit(context, roles, child, stack, paths));
            stack.pop();
        }
    }

    let function = context.function;
    let mut paths = SideTable::with_len(function.locals.len());
    visit(context, roles, function.body, &mut Vec::new(), &mut paths);
    let place = |(local, (path, shared)): (Local, &Path)| {
        let (enclosing, (_, first)) = (&path[..shared.checked_sub(1)?], path[shared - 1]);
        let starts_afresh = function[first].op == Op::Store && function.operands(first)[0] == local.into();
        let outermost_loop = enclosing.iter().find(|&&(_, inst)| matches!(function[inst].op, Op::Loop { .. }));
        Some((outermost_loop.filter(|_| !starts_afresh).map_or(first, |&(_, inst)| inst), local))
    };
    let mut declarations: Vec<_> = paths.iter().filter_map(place).collect();
    declarations.sort_unstable();
    declarations
}
