//! Functions, and their nested regions as basic blocks.

use base::{HashMap, SideTable};
use ir::{Block, Case, Flags, Function, FunctionId, Inst, Layout, Local, Op, Type, Value};
use spirv::{Decoration as D, FunctionControl, Op as S, Version};

use super::phis::{Join, Phis};
use super::{Id, Locals, Section, Writer, liveness};

/// Writes one function.
pub struct Emitter<'a, 'w> {
    pub w: &'a mut Writer<'w>,
    pub function: &'a Function,
    pub code: Section,
    /// Kept apart from `code`, because they must all stand at the start of the first block.
    pub variables: Section,
    pub ids: SideTable<Inst, Id>,
    /// The values that were loaded from a buffer, and still have the type that they have there.
    pub layouts: HashMap<Inst, Layout>,
    /// The values that have been decorated `NonUniform`.
    pub non_uniform: SideTable<Inst, bool>,
    pub locals: SideTable<Local, Id>,
    pub parameters: Vec<Id>,
    pub phis: Phis,
    /// The open basic block; `None` where nothing can be reached.
    pub label: Option<Id>,
    /// The lowest id that the open block may have defined.
    pub first_id: Id,
    pub place: super::stepping::Place,
    needed: SideTable<Inst, bool>,
    /// How many continuing blocks are open. Every path in one must lead to its back edge, even one never taken.
    continuing: u32,
    /// Where each exit of the enclosing constructs leads.
    exits: Vec<(Op, Join)>,
}

/// Writes `OpFunction` and its parameters, and returns their ids.
fn write_head(w: &mut Writer<'_>, id: Id, function: &Function) -> Vec<Id> {
    let types: Vec<Id> = std::iter::once(function.result)
        .chain(function.parameters.iter().map(|parameter| parameter.ty))
        .map(|ty| w.ty(ty))
        .collect();
    let control = match function.flags {
        flags if flags.contains(Flags::DONT_EXPAND) => FunctionControl::DontInline,
        flags if flags.contains(Flags::EXPAND) => FunctionControl::Inline,
        _ => FunctionControl::None,
    };
    let signature = w.signature(types.clone());
    w.sections
        .functions
        .push(S::Function, &[types[0], id, control.0, signature], &[]);
    w.name(id, &function.name);
    w.annotate(&[id], &function.decorations);
    let mut parameters = Vec::new();
    for (parameter, &ty) in function.parameters.iter().zip(&types[1..]) {
        let id = w.fresh();
        w.sections.functions.push(S::FunctionParameter, &[ty, id], &[]);
        w.name(id, &parameter.name);
        w.computes_with(parameter.ty);
        w.address_aliasing(id, parameter.ty, [D::Aliased, D::Restrict], &[]);
        if w.module.types.is_logical_pointer(parameter.ty) {
            w.address_aliasing(id, w.module.types.pointee(parameter.ty), [D::AliasedPointer, D::RestrictPointer], &[]);
        }
        parameters.push(id);
    }
    parameters
}

/// Appends `function` to the module. Its code is written aside first, since its variables and phis are known only at
/// the end.
pub fn write_function(w: &mut Writer<'_>, handle: FunctionId, function: &Function) {
    let parameters = write_head(w, w.functions[handle], function);
    let first = w.fresh();
    let mut emitter = Emitter {
        needed: liveness::needed(w.module, function),
        phis: if w.locals == Locals::Phis {
            Phis::promoting(w.module, function)
        } else {
            Phis::default()
        },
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
    // The last block needs a terminator, even if only a path that is never taken runs off its end.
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
    let joined = phis.splice(&code.0, out);
    out.push(S::FunctionEnd, &[], &[]);
    // The capabilities for storage alone allow no phi of a narrow type.
    for local in joined {
        w.computes_with(w.module.types.pointee(function.locals[local].ty));
    }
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

    /// Writes control flow, and hands every other instruction on.
    fn inst(&mut self, inst: Inst) {
        let function = self.function;
        match function[inst].op {
            Op::If { then, otherwise } => self.select(inst, then, otherwise),
            Op::Switch(cases) => self.switch(inst, function.operands(inst)[0], &function.cases[cases]),
            // SPIR-V has no plain block to break from, so this is a switch with one case.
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

    /// Ends the open block. Nothing is written until another is opened.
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
        join.add_edge(self.label, &self.phis)
    }

    /// Notes that the open block takes `exit`, and returns the label that it leads to.
    fn take(&mut self, exit: Op) -> Id {
        let found = self.exits.iter_mut().rfind(|(op, _)| *op == exit);
        let (_, join) = found.expect("an exit names an enclosing construct");
        join.add_edge(self.label, &self.phis)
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

    /// Opens the block of `join`, with a phi for each local on which its edges disagree.
    fn enter(&mut self, join: &Join) {
        self.open(join.label);
        let first_phi = self.w.bound;
        for (index, &local) in join.locals.iter().enumerate() {
            let first = join.edges.first().map_or(0, |edge| edge.1[index]);
            self.phis.values[local] = if join.edges.iter().all(|edge| edge.1[index] == first) {
                first
            } else {
                self.phi(local, join.edges.iter().map(|(label, values)| (values[index], *label)))
            };
        }
        self.note_phis(join.construct, &join.locals, first_phi);
    }

    /// Tells a debugger of those `locals` that have just been given a phi, whose ids start at `first`.
    fn note_phis(&mut self, construct: Inst, locals: &[Local], first: Id) {
        for &local in locals {
            if self.phis.values[local] >= first {
                self.note_phi(construct, local, self.phis.values[local]);
            }
        }
    }

    /// `edges` are pairs of a value and the label that it comes from.
    fn phi(&mut self, local: Local, edges: impl Iterator<Item = (Id, Id)>) -> Id {
        let incoming = edges
            .flat_map(|(value, label)| [self.or_undefined(value, local), label])
            .collect();
        let ty = self.w.ty(self.w.module.types.pointee(self.function.locals[local].ty));
        let id = self.w.fresh();
        self.phis.add(self.code.0.len(), local, ty, id, incoming);
        id
    }

    /// What `local` holds, where 0 means that nothing has been stored.
    pub fn or_undefined(&mut self, value: Id, local: Local) -> Id {
        if value == 0 {
            self.w.undefined(self.w.module.types.pointee(self.function.locals[local].ty))
        } else {
            value
        }
    }

    /// Opens the block after a construct, which must be there even if nothing leads to it.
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

    /// The mask of a merge instruction. Loops and selections use the same bits to ask for expansion, or against it.
    fn control(&self, inst: Inst) -> u32 {
        let flags = self.function[inst].attributes.flags;
        if flags.contains(Flags::EXPAND) {
            spirv::LoopControl::Unroll.0
        } else if flags.contains(Flags::DONT_EXPAND) {
            spirv::LoopControl::DontUnroll.0
        } else {
            spirv::LoopControl::None.0
        }
    }

    /// The operands of a conditional branch on `inst`'s condition.
    fn test(&mut self, inst: Inst, taken: Id, otherwise: Id) -> [u32; 3] {
        let (condition, is_direct) = liveness::condition(self.function, inst);
        let condition = self.value(condition);
        if is_direct {
            [condition, taken, otherwise]
        } else {
            [condition, otherwise, taken]
        }
    }

    /// The exit, if `inst` is `if (..) break;` or `if (..) continue;` of a loop, which needs no construct of its own.
    fn lone_exit(&self, inst: Inst) -> Option<Op> {
        let function = self.function;
        let Op::If { then, otherwise } = function[inst].op else { return None };
        let (&[only], []) = (&function[then], &function[otherwise]) else { return None };
        let exit = function[only].op;
        let (Op::Break(target) | Op::Continue(target)) = exit else { return None };
        matches!(function[target].op, Op::Loop { .. }).then_some(exit)
    }

    /// Writes an `if`. Both arms start from what the locals held before it.
    fn select(&mut self, inst: Inst, then: Block, otherwise: Block) {
        if let Some(exit) = self.lone_exit(inst) {
            let taken = self.take(exit);
            let next = self.w.fresh();
            let operands = self.test(inst, taken, next);
            self.terminate(S::BranchConditional, &operands);
            return self.open(next);
        }
        // An arm with nothing to write gets no block, and branches straight to the merge block.
        let arms = [then, otherwise]
            .map(|arm| &self.function[arm])
            .map(|arm| arm.iter().any(|&inst| self.needed[inst]).then_some(arm));
        if arms == [None, None] {
            return;
        }
        let labels = arms.map(|arm| arm.map(|_| self.w.fresh()));
        let mut merge = self.new_join(inst);
        let [yes, no] = labels.map(|label| label.unwrap_or_else(|| self.edge(&mut merge)));
        let operands = self.test(inst, yes, no);
        let before = self.phis.snapshot(&merge.locals);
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

    /// Each case starts at a join, since both the selector and the case before it may lead there.
    fn switch(&mut self, inst: Inst, selector: Value, cases: &[Case]) {
        let scalar = self.type_of(selector).scalar().unwrap_or(ir::Scalar::U32);
        let mut starts: Vec<Join> = cases.iter().map(|_| self.new_join(inst)).collect();
        let mut merge = self.new_join(inst);
        let mut operands = vec![self.value(selector), merge.label];
        for (case, start) in cases.iter().zip(&mut starts) {
            let label = self.edge(start);
            if case.is_default {
                operands[1] = label;
            }
            for &bits in &case.values {
                let value = ir::Number::from_bits(scalar, bits).to_integer() as u64;
                operands.push(value as u32);
                if scalar.bits() == 64 {
                    operands.push((value >> 32) as u32);
                }
                operands.push(label);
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

    /// Writes a loop. Each local that it stores to gets a phi in the header, which the back edge completes.
    fn repeat(&mut self, inst: Inst, body: Block, continuing: Block) {
        let function = self.function;
        let header = self.w.fresh();
        let start = self.w.fresh();
        let latch = self.new_join(inst);
        let merge = self.new_join(inst);
        let before = self.label.unwrap_or(0);
        let locals = merge.locals.clone();
        let control = [merge.label, latch.label, self.control(inst)];
        self.terminate(S::Branch, &[header]);
        self.open(header);
        for &local in locals.iter() {
            self.phis.values[local] = self.phi(local, [(self.phis.values[local], before)].into_iter());
        }
        let header_phis = self.phis.snapshot(&locals);
        self.note_phis(inst, &locals, header);
        self.exits.extend([(Op::Break(inst), merge), (Op::Continue(inst), latch)]);

        // A test at the start of the body goes in the header.
        let first_construct = function[body]
            .iter()
            .position(|&inst| self.w.module.effect(function, inst) >= ir::Effect::Nest);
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

        self.close_loop(inst, continuing, header, &locals, &header_phis);
    }

    /// Writes a loop's continuing block and its back edge, and opens the block after it.
    fn close_loop(&mut self, inst: Inst, continuing: Block, header: Id, locals: &[Local], header_phis: &[Id]) {
        let function = self.function;
        let Some((_, latch)) = self.exits.pop() else { return };
        self.enter(&latch);
        let is_reached = !latch.edges.is_empty();
        self.continuing += 1;
        self.insts(if is_reached { &function[continuing] } else { &[] });
        self.continuing -= 1;
        for (&local, &phi) in locals.iter().zip(header_phis) {
            let value = self.or_undefined(self.phis.values[local], local);
            self.phis.complete(phi, value, self.label.unwrap_or(0));
        }
        match function[continuing].last() {
            Some(&last) if is_reached && function[last].op == Op::BreakIf => {
                let taken = self.take(Op::Break(inst));
                let operands = self.test(last, taken, header);
                self.terminate(S::BranchConditional, &operands);
            }
            _ => self.terminate(S::Branch, &[header]),
        }
        if let Some((_, merge)) = self.exits.pop() {
            self.merge(&merge);
        }
    }
}
