//! Functions, and their nested regions as basic blocks.

use base::{HashMap, SideTable};
use ir::{Block, Case, Flags, Function, FunctionId, Inst, Layout, Local, Op, Space, Type, Value};
use spirv::{Decoration as D, FunctionControl, Op as S, Version};

use super::phis::{Join, Phis};
use super::{Id, Locals, Section, Writer, liveness};

/// Writes one function.
pub struct Emitter<'a, 'w> {
    pub w: &'a mut Writer<'w>,
    pub function: &'a Function,
    pub code: Section,
    pub variables: Section,
    pub ids: SideTable<Inst, Id>,
    /// The values that were loaded from a buffer, and still have the type that they have there.
    pub layouts: HashMap<Inst, Layout>,
    pub non_uniform: SideTable<Inst, bool>,
    pub locals: SideTable<Local, Id>,
    pub parameters: Vec<Id>,
    pub phis: Phis,
    /// The open basic block; `None` where nothing can be reached.
    pub label: Option<Id>,
    /// The lowest id that the open block may have defined.
    pub first_id: Id,
    pub place: super::debug::Place,
    needed: SideTable<Inst, bool>,
    /// How many continuing blocks are open. Every path in one must lead to its back edge, even one never taken.
    continuing: u32,
    /// Where each exit of the enclosing constructs leads.
    exits: Vec<(Op, Join)>,
}

pub fn write_function(w: &mut Writer<'_>, handle: FunctionId, function: &Function) {
    let id = w.functions[handle];
    let types: Vec<Id> =
        std::iter::once(function.result).chain(function.parameters.iter().map(|it| it.ty)).map(|ty| w.ty(ty)).collect();
    let control = match function.flags {
        flags if flags.contains(Flags::DONT_EXPAND) => FunctionControl::DontInline,
        flags if flags.contains(Flags::EXPAND) => FunctionControl::Inline,
        _ => FunctionControl::None,
    };
    let signature = w.signature(types.clone());
    w.sections.functions.push(S::Function, &[types[0], id, control.0, signature], &[]);
    w.name(id, &function.name);
    w.annotate(&[id], &function.decorations);
    let mut parameters = Vec::new();
    for (parameter, &ty) in function.parameters.iter().zip(&types[1..]) {
        let id = w.fresh();
        w.sections.functions.push(S::FunctionParameter, &[ty, id], &[]);
        w.name(id, &parameter.name);
        w.computes_with(parameter.ty);
        w.address_aliasing(id, parameter.ty, [D::Aliased, D::Restrict], &[]);
        if w.module.types.as_pointer(parameter.ty).is_some_and(|it| it.space != Space::PhysicalStorageBuffer) {
            w.address_aliasing(id, w.module.types.pointee(parameter.ty), [D::AliasedPointer, D::RestrictPointer], &[]);
        }
        parameters.push(id);
    }
    let first = w.fresh();
    let mut emitter = Emitter {
        needed: liveness::needed(w.module, function),
        phis: if w.locals == Locals::Phis { Phis::promoting(w.module, function) } else { Phis::default() },
        code: Section::with_capacity(5 * function.insts.len()),
        ids: SideTable::with_len(function.insts.len()),
        variables: Section::default(),
        layouts: HashMap::default(),
        non_uniform: SideTable::default(),
        locals: SideTable::default(),
        label: Some(first),
        first_id: first,
        place: Default::default(),
        exits: Vec::new(),
        continuing: 0,
        parameters,
        function,
        w,
    };
    emitter.describe_function(handle);
    emitter.insts(&function[function.body]);
    match (emitter.label, function.result) {
        (None, _) => {}
        (_, Type::VOID) => emitter.terminate(S::Return, &[]),
        (_, ty) => {
            let value = emitter.w.undefined(ty);
            emitter.terminate(S::ReturnValue, &[value]);
        }
    }
    let Emitter { code, variables, phis, .. } = emitter;
    let out = &mut w.sections.functions;
    out.push(S::Label, &[first], &[]);
    out.0.extend(variables.0);
    phis.splice(&code.0, out);
    out.push(S::FunctionEnd, &[], &[]);
}

impl Emitter<'_, '_> {
    pub fn insts(&mut self, insts: &[Inst]) {
        for &inst in insts {
            if self.label.is_some() && self.needed[inst] {
                self.locate(inst);
                self.inst(inst);
            }
        }
    }

    fn inst(&mut self, inst: Inst) {
        let function = self.function;
        match function[inst].op {
            Op::If { then, otherwise } => self.select(inst, then, otherwise),
            Op::Switch(cases) => self.switch(inst, function.operands(inst)[0], &function.cases[cases]),
            Op::Scope(body) => {
                let only = Case { values: Default::default(), is_default: true, body, falls_through: false };
                let selector = self.w.module.number(0u32);
                self.switch(inst, selector.into(), &[only]);
            }
            Op::Loop { body, continuing } => self.repeat(inst, body, continuing),
            exit @ (Op::Break(_) | Op::Continue(_)) => self.close_by(exit),
            // The loop writes this, as its back edge.
            Op::BreakIf => {}
            Op::Return => match function.operands(inst).first().map(|&value| self.value(value)) {
                Some(value) => self.terminate(S::ReturnValue, &[value]),
                None => self.terminate(S::Return, &[]),
            },
            Op::Discard => {
                self.terminate(if self.w.version >= Version::V1_6 { S::TerminateInvocation } else { S::Kill }, &[])
            }
            Op::Unreachable if self.continuing > 0 => {}
            Op::Unreachable => self.terminate(S::Unreachable, &[]),
            _ => self.instruction(inst),
        }
    }

    pub fn terminate(&mut self, op: S, operands: &[u32]) {
        self.code.push(op, operands, &[]);
        self.label = None;
    }

    fn open(&mut self, label: Id) {
        self.code.push(S::Label, &[label], &[]);
        self.label = Some(label);
        self.first_id = self.w.bound;
        self.place.forget();
    }

    /// Notes that the open block branches to `join`.
    fn edge(&self, join: &mut Join) -> Id {
        join.edges.extend(self.label.map(|label| (label, self.phis.snapshot(&join.locals))));
        join.label
    }

    fn take(&mut self, exit: Op) -> Id {
        let (_, join) = self.exits.iter_mut().rfind(|it| it.0 == exit).expect("an exit names an enclosing construct");
        join.edges.extend(self.label.map(|label| (label, self.phis.snapshot(&join.locals))));
        join.label
    }

    fn close_into(&mut self, join: &mut Join) {
        if self.label.is_some() {
            let label = self.edge(join);
            self.terminate(S::Branch, &[label]);
        }
    }

    fn close_by(&mut self, exit: Op) {
        if self.label.is_some() {
            let label = self.take(exit);
            self.terminate(S::Branch, &[label]);
        }
    }

    fn enter(&mut self, join: &Join) {
        self.open(join.label);
        for (index, &local) in join.locals.iter().enumerate() {
            let first = join.edges.first().map_or(0, |edge| edge.1[index]);
            self.phis.values[local] = match join.edges.iter().all(|edge| edge.1[index] == first) {
                true => first,
                false => self.phi(local, join.edges.iter().map(|(label, values)| (values[index], *label))),
            };
        }
    }

    fn phi(&mut self, local: Local, edges: impl Iterator<Item = (Id, Id)>) -> Id {
        let incoming = edges.flat_map(|(value, label)| [self.or_undefined(value, local), label]).collect();
        let ty = self.w.ty(self.w.module.types.pointee(self.function.locals[local].ty));
        let id = self.w.fresh();
        self.phis.add(self.code.0.len(), ty, id, incoming);
        id
    }

    pub fn or_undefined(&mut self, value: Id, local: Local) -> Id {
        if value == 0 { self.w.undefined(self.w.module.types.pointee(self.function.locals[local].ty)) } else { value }
    }

    fn merge(&mut self, join: &Join) {
        self.enter(join);
        if join.edges.is_empty() && self.continuing == 0 {
            self.terminate(S::Unreachable, &[]);
        }
    }

    fn new_join(&mut self, construct: Inst) -> Join {
        let label = self.w.fresh();
        self.phis.join(label, construct)
    }

    fn control(&self, inst: Inst) -> u32 {
        let flags = self.function[inst].attributes.flags;
        if flags.contains(Flags::EXPAND) { 1 } else { 2 * u32::from(flags.contains(Flags::DONT_EXPAND)) }
    }

    /// The operands of a conditional branch on `inst`'s condition.
    fn test(&mut self, inst: Inst, taken: Id, otherwise: Id) -> [u32; 3] {
        let (condition, is_direct) = liveness::condition(self.function, inst);
        let condition = self.value(condition);
        if is_direct { [condition, taken, otherwise] } else { [condition, otherwise, taken] }
    }

    /// The exit, if `inst` is `if (..) break;` or `if (..) continue;` of a loop, which needs no construct of its own.
    fn lone_exit(&self, inst: Inst) -> Option<Op> {
        let function = self.function;
        let Op::If { then, otherwise } = function[inst].op else { return None };
        let (&[only], []) = (&function[then], &function[otherwise]) else { return None };
        matches!(function[only].op, Op::Break(target) | Op::Continue(target) if matches!(function[target].op, Op::Loop { .. })).then_some(function[only].op)
    }

    fn select(&mut self, inst: Inst, then: Block, otherwise: Block) {
        if let Some(exit) = self.lone_exit(inst) {
            let (taken, next) = (self.take(exit), self.w.fresh());
            let operands = self.test(inst, taken, next);
            self.terminate(S::BranchConditional, &operands);
            return self.open(next);
        }
        let arms = [then, otherwise]
            .map(|arm| &self.function[arm])
            .map(|arm| arm.iter().any(|&it| self.needed[it]).then_some(arm));
        if arms == [None, None] {
            return;
        }
        let labels = arms.map(|arm| arm.map(|_| self.w.fresh()));
        let mut merge = self.new_join(inst);
        let [yes, no] = labels.map(|label| label.unwrap_or_else(|| self.edge(&mut merge)));
        let (operands, before) = (self.test(inst, yes, no), self.phis.snapshot(&merge.locals));
        self.code.push(S::SelectionMerge, &[merge.label, self.control(inst)], &[]);
        self.terminate(S::BranchConditional, &operands);
        for (arm, label) in arms.into_iter().flatten().zip(labels.into_iter().flatten()) {
            self.phis.restore(&merge.locals, &before);
            self.open(label);
            self.scoped(arm);
            self.close_into(&mut merge);
        }
        self.merge(&merge);
    }

    fn switch(&mut self, inst: Inst, selector: Value, cases: &[Case]) {
        let scalar = self.type_of(selector).scalar().unwrap_or(ir::Scalar::U32);
        let mut starts: Vec<Join> = cases.iter().map(|_| self.new_join(inst)).collect();
        let mut merge = self.new_join(inst);
        let mut operands = vec![self.value(selector), merge.label];
        for (case, start) in cases.iter().zip(&mut starts) {
            let label = self.edge(start);
            operands[1] = if case.is_default { label } else { operands[1] };
            for value in case.values.iter().map(|&bits| ir::Number::from_bits(scalar, bits).to_integer() as u64) {
                operands.extend(
                    [value as u32, (value >> 32) as u32]
                        .into_iter()
                        .take(scalar.bits().div_ceil(32) as usize)
                        .chain([label]),
                );
            }
        }
        if operands[1] == merge.label {
            self.edge(&mut merge);
        }
        self.code.push(S::SelectionMerge, &[merge.label, self.control(inst)], &[]);
        self.terminate(S::Switch, &operands);
        self.exits.push((Op::Break(inst), merge));
        for (index, case) in cases.iter().enumerate() {
            self.enter(&starts[index]);
            self.scoped(&self.function[case.body]);
            match starts.get_mut(index + 1) {
                Some(next) if case.falls_through => self.close_into(next),
                _ => self.close_by(Op::Break(inst)),
            }
        }
        if let Some((_, merge)) = self.exits.pop() {
            self.merge(&merge);
        }
    }

    fn repeat(&mut self, inst: Inst, body: Block, continuing: Block) {
        let function = self.function;
        let (header, start, latch, merge) = (self.w.fresh(), self.w.fresh(), self.new_join(inst), self.new_join(inst));
        let (before, locals, control) =
            (self.label.unwrap_or(0), merge.locals.clone(), [merge.label, latch.label, self.control(inst)]);
        self.terminate(S::Branch, &[header]);
        self.open(header);
        for &local in locals.iter() {
            self.phis.values[local] = self.phi(local, [(self.phis.values[local], before)].into_iter());
        }
        let header_phis = self.phis.snapshot(&locals);
        self.exits.extend([(Op::Break(inst), merge), (Op::Continue(inst), latch)]);

        // A test at the start of the body goes in the header.
        let first_construct =
            function[body].iter().position(|&it| self.w.module.effect(function, it) >= ir::Effect::Nest);
        let test = first_construct.filter(|&at| self.lone_exit(function[body][at]) == Some(Op::Break(inst)));
        self.insts(&function[body][..test.unwrap_or(0)]);
        let operands = test.map(|at| {
            let taken = self.take(Op::Break(inst));
            self.test(function[body][at], taken, start)
        });
        self.code.push(S::LoopMerge, &control, &[]);
        match operands {
            Some(operands) => self.terminate(S::BranchConditional, &operands),
            None => self.terminate(S::Branch, &[start]),
        }
        self.open(start);
        self.scoped(&function[body][test.map_or(0, |at| at + 1)..]);
        self.close_by(Op::Continue(inst));

        let Some((_, latch)) = self.exits.pop() else { return };
        self.enter(&latch);
        let is_reached = !latch.edges.is_empty();
        self.continuing += 1;
        self.insts(if is_reached { &function[continuing] } else { &[] });
        self.continuing -= 1;
        for (&local, &phi) in locals.iter().zip(&header_phis) {
            let value = self.or_undefined(self.phis.values[local], local);
            self.phis.complete(phi, value, self.label.unwrap_or(0));
        }
        match function[continuing].last().filter(|&&last| is_reached && function[last].op == Op::BreakIf) {
            Some(&last) => {
                let taken = self.take(Op::Break(inst));
                let operands = self.test(last, taken, header);
                self.terminate(S::BranchConditional, &operands);
            }
            None => self.terminate(S::Branch, &[header]),
        }
        if let Some((_, merge)) = self.exits.pop() {
            self.merge(&merge);
        }
    }
}
