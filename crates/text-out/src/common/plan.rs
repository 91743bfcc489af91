//! Decides which values are written where they are used and which get a temporary.
//!
//! One walk from the last instruction to the first sees every use before its definition. A value that reads memory is
//! moved to its use only if nothing that might write that memory stands between the two.

use base::{Result, SideTable};
use ir::{Block, Effect, Inst, Local, Op, Space, Value};

use super::locals::declarations;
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
    /// Spares most statements the search.
    declares: SideTable<Inst, bool>,
    /// For a loop, the store that its header declares its counter with.
    pub initializers: SideTable<Inst, Option<Inst>>,
}

impl Plan {
    #[inline]
    pub fn declared_at(&self, inst: Inst) -> &[(Inst, Local)] {
        let all = &self.declarations;
        if !self.declares[inst] {
            return &[];
        }
        &all[all.partition_point(|it| it.0 < inst)..all.partition_point(|it| it.0 <= inst)]
    }

    /// The instructions of `insts` that print something by themselves.
    pub fn statements(&self, insts: &[Inst]) -> impl DoubleEndedIterator<Item = Inst> {
        insts
            .iter()
            .copied()
            .filter(|&inst| self.roles[inst] > Role::Inline || !self.declared_at(inst).is_empty())
    }

    pub fn is_plain_store(&self, inst: Inst) -> bool {
        matches!(&self.forms[inst], Some(Form::Statements(text)) if text == Form::STORE_TEMPLATE)
    }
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

struct Planner<'a> {
    context: Context<'a>,
    dialect: &'a mut dyn Dialect,
    plan: Plan,
    uses: SideTable<Inst, Uses>,
    time: u32,
    /// The times at which the loops that the walk has left end and start, but for those inside others.
    passed_loops: Vec<(u32, u32)>,
    /// The times of the next write to each local, to any other memory, and of the next change in control flow.
    local_writes: SideTable<Local, u32>,
    memory_write: u32,
    divergence: u32,
}

pub(super) fn plan(context: Context<'_>, dialect: &mut dyn Dialect) -> Result<Plan> {
    let count = context.function.insts.len();
    let mut planner = Planner {
        context,
        dialect,
        plan: Plan { roles: SideTable::with_len(count), forms: SideTable::with_len(count), ..Plan::default() },
        uses: SideTable::with_len(count),
        time: 0,
        passed_loops: Vec::new(),
        local_writes: SideTable::with_len(context.function.locals.len()),
        memory_write: 0,
        divergence: 0,
    };
    planner.block(context.function.body)?;
    let mut plan = planner.plan;
    if !context.function.locals.is_empty() {
        plan.declarations = declarations(context, &plan.roles);
        plan.declares = SideTable::with_len(count);
        for &(statement, _) in &plan.declarations {
            plan.declares[statement] = true;
        }
        plan.move_counters(context, dialect.syntax());
    }
    Ok(plan)
}

impl Planner<'_> {
    fn block(&mut self, block: Block) -> Result<()> {
        let function = self.context.function;
        let mut next_statement = None;
        for &inst in function[block].iter().rev() {
            self.time += 1;
            let effect = self.context.inventory.effect(self.context.module, function, inst);
            if effect == Effect::Nest {
                self.construct(inst)?;
            }
            self.time += 1;
            if effect < Effect::Write && self.uses[inst].count == 0 {
                continue;
            }
            let is_control =
                effect == Effect::Nest || matches!(function[inst].op, Op::Break(_) | Op::Continue(_) | Op::BreakIf);
            let form = if is_control {
                Form::Transparent
            } else {
                self.dialect
                    .spell(self.context, inst)
                    .map_err(|error| error.or_at(function.spans[inst]))?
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

    fn construct(&mut self, inst: Inst) -> Result<()> {
        let (function, end, outside) = (self.context.function, self.time, self.passed_loops.len());
        for &child in function.children(inst).iter().rev() {
            self.block(child)?;
        }
        if matches!(function[inst].op, Op::Loop { .. }) {
            self.passed_loops.truncate(outside);
            self.passed_loops.push((end, self.time));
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
        if matches!(form, Form::Initializer(_)) {
            return Role::Temporary;
        }
        let is_near = uses.count == 1 && uses.block == Some(block) && !uses.scattered && uses.depth < DEEPEST;
        let latest = || uses.latest.min(self.end_of_loop_around(uses.latest));
        let is_inline = match effect {
            _ if !function.names.is_empty() && function.names.contains_key(&inst)
                || self.context.is_precise(inst.into()) =>
            {
                false
            }
            Effect::Pure => is_near || self.is_cheap(inst),
            Effect::Read => (is_near || self.is_cheap(inst)) && self.next_write(inst) <= latest(),
            Effect::Convergent => is_near && !uses.conditional && self.divergence.max(self.memory_write) <= latest(),
            _ => {
                is_near
                    && uses.depth == 0
                    && uses.statement == next_statement
                    && self.is_whole_right_side(inst, next_statement)
            }
        };
        if is_inline { Role::Inline } else { Role::Temporary }
    }

    /// If the use at `time` is in a loop that the current instruction is not in, when the outermost such ends.
    fn end_of_loop_around(&self, time: u32) -> u32 {
        let after = self.passed_loops.partition_point(|&(_, start)| start < time);
        self.passed_loops.get(after).map_or(time, |&(end, _)| end)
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
        let space = self
            .context
            .module
            .types
            .as_pointer(self.context.type_of(value))
            .map(|pointer| pointer.space);
        !matches!(space, Some(Space::StorageBuffer | Space::Workgroup | Space::PhysicalStorageBuffer))
    }

    /// Whether `statement` only returns `inst`, or stores it to a whole variable, so nothing can be misordered.
    fn is_whole_right_side(&self, inst: Inst, statement: Option<Inst>) -> bool {
        let function = self.context.function;
        let is_variable = |place: Value| match function.definition(place) {
            Some((Op::Member(_), &[Value::Global(record)])) => {
                self.context.module.pointer_of(record).space == Space::Output
            }
            _ => matches!(place, Value::Local(_) | Value::Global(_)),
        };
        match statement.and_then(|statement| function.definition(statement.into())) {
            Some((Op::Store, &[place, value])) => value == inst.into() && is_variable(place),
            Some((Op::Return, &[value])) => value == inst.into(),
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
                // Raising may have joined a read-only buffer with a view of it that is written.
                let is_buffer = module.pointer_of(global).space == Space::StorageBuffer;
                if !is_buffer && passes::is_immutable(module, function, root) {
                    0
                } else {
                    self.memory_write
                }
            }
            _ => self.memory_write,
        };
        // A call may read any global, whatever its operands are.
        let unseen = if function[inst].op == Op::Load { 0 } else { self.memory_write };
        pointers.map(write_to).fold(unseen, u32::max)
    }

    fn record_uses(&mut self, inst: Inst, effect: Effect, form: &Form, role: Role, block: Block) {
        let usage = form.usage();
        let writes = effect == Effect::Write;
        let mut here = match role {
            Role::Inline if !writes => Uses { depth: self.uses[inst].depth.saturating_add(1), ..self.uses[inst] },
            // An operand that must not follow the statement's first write counts as evaluated after it.
            _ => Uses {
                count: 1,
                latest: self.time - u32::from(usage.follows_write && writes),
                block: Some(block),
                statement: Some(inst),
                ..Uses::default()
            },
        };
        here.conditional |= usage.is_conditional;
        for (index, operand) in self.context.function.operands(inst).iter().enumerate() {
            let (Value::Inst(used), times @ 1..) = (*operand, usage.times(index)) else { continue };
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
        }
    }

    fn record_writes(&mut self, inst: Inst, effect: Effect) {
        let function = self.context.function;
        let op = function[inst].op;
        if effect > Effect::Write || effect == Effect::Write && op != Op::Store {
            self.divergence = self.time;
        }
        if effect == Effect::Write {
            let operands = function.operands(inst);
            let targets = if op == Op::Store { &operands[..1] } else { operands };
            let mut writes_only_local = false;
            for local in targets.iter().filter_map(|&target| function.root(target).as_local()) {
                self.local_writes[local] = self.time;
                writes_only_local = op == Op::Store;
            }
            if !writes_only_local {
                self.memory_write = self.time;
            }
        }
    }
}
