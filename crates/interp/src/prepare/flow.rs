//! Functions and regions become labels and jumps.

use std::ops::Range;

use base::{HashSet, Result};
use ir::{Block, Cases, Function, FunctionId, Inst, Op, Scope, Value};

use super::{Callee, Preparer};
use crate::code::{Label, List, Register, Step};

impl Preparer<'_> {
    /// There is no recursion, so each function has registers of its own for its parameters, its result and its locals.
    pub(super) fn function(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.module.functions[id];
        self.function = function;
        self.span = function.span;
        self.values.clear();
        let start = self.here();
        let parameters = self.program.code.registers;
        for (index, parameter) in (0..).zip(&function.parameters) {
            let (_, list) = self.fresh(parameter.ty)?;
            self.values.insert(Value::Parameter(index), list);
        }
        let (result, result_list) = self.fresh(function.result)?;
        let first_local = self.program.code.registers;
        let mut addresses = Vec::new();
        for (local, data) in function.locals.iter() {
            let (first, _) = self
                .fresh(self.module.types.pointee(data.ty))
                .map_err(|error| error.or_at(data.span))?;
            addresses.push((local, first));
        }
        let locals = first_local..self.program.code.registers;
        // Each call starts with its result and its locals unwritten.
        self.emit(Step::Forget { first: result, count: self.program.code.registers - result });
        for (local, address) in addresses {
            let pointer = self.bits(address as u64)?;
            self.values.insert(local.into(), [pointer].into());
        }
        self.end = self.label();
        self.result = result;
        let sole_return = sole_return(function);
        let returned = match sole_return {
            Some((before, value)) => {
                self.insts(before)?;
                self.list(value)?
            }
            None => {
                self.block(function.body)?;
                result_list
            }
        };
        self.emit(Step::Label(self.end));
        self.emit(Step::Leave);
        if !lets_pointers_out(function) {
            self.drop_unread_stores(start, locals, sole_return.is_some());
        }
        self.callees.insert(id, Callee { start, parameters, result: returned });
        Ok(())
    }

    /// Most loads are answered from the registers that were stored, and then nothing need be written to the variable.
    fn drop_unread_stores(&mut self, start: usize, locals: Range<Register>, has_idle_result: bool) {
        let steps = &mut self.program.code.steps[start..];
        if steps.iter().any(|step| matches!(step, Step::Gather { .. })) {
            return;
        }
        let mut read = HashSet::default();
        for step in steps.iter() {
            if let Step::Read { from, count, .. } = *step {
                read.extend((from..from + count).filter(|register| locals.contains(register)));
            }
        }
        for step in steps {
            match step {
                Step::Assign { from, to }
                    if locals.contains(to) && !(*to..*to + from.len()).any(|it| read.contains(&it)) =>
                {
                    *from = List::default();
                }
                Step::Forget { count, .. } if has_idle_result && read.is_empty() => *count = 0,
                _ => {}
            }
        }
    }

    fn label(&mut self) -> Label {
        self.program.code.labels += 1;
        self.program.code.labels - 1
    }

    fn block(&mut self, block: Block) -> Result<()> {
        self.insts(&self.function[block])
    }

    fn insts(&mut self, insts: &[Inst]) -> Result<()> {
        let function = self.function;
        for &inst in insts {
            self.span = function.spans[inst];
            let done = if function.nests(inst) { self.construct(inst) } else { self.statement(inst) };
            done.map_err(|error| error.or_at(function.spans[inst]))?;
        }
        Ok(())
    }

    /// Those that skip a part of a construct wait at its end, where all meet again.
    fn construct(&mut self, inst: Inst) -> Result<()> {
        let function = self.function;
        let end = self.label();
        // Where an `else` starts, or a loop's continuing block.
        let middle = self.label();
        self.exits.insert(inst, (end, middle));
        match function[inst].op {
            Op::If { then, otherwise } => {
                let on = self.register(function.operands(inst)[0])?;
                let has_else = !function[otherwise].is_empty();
                self.emit(Step::Branch { on, bits: 0, to: if has_else { middle } else { end } });
                self.block(then)?;
                if has_else {
                    self.emit(Step::Jump(end));
                    self.emit(Step::Label(middle));
                    self.block(otherwise)?;
                }
            }
            Op::Loop { body, continuing } => {
                self.forget_held();
                let start = self.here();
                self.block(body)?;
                self.emit(Step::Label(middle));
                self.block(continuing)?;
                if let Some(&last) = function[continuing].last().filter(|&&last| function[last].op == Op::BreakIf) {
                    let on = self.register(function.operands(last)[0])?;
                    self.emit(Step::Branch { on, bits: 1, to: end });
                }
                self.span = function.spans[inst];
                self.emit(Step::Repeat(start));
            }
            Op::Switch(cases) => self.switch(function.operands(inst)[0], cases, end)?,
            _ => self.block(function.children(inst)[0])?,
        }
        self.emit(Step::Label(end));
        Ok(())
    }

    fn switch(&mut self, selector: Value, cases: Cases, end: Label) -> Result<()> {
        let cases = &self.function.cases[cases];
        let on = self.register(selector)?;
        let labels: Vec<Label> = cases.iter().map(|_| self.label()).collect();
        for (case, &to) in cases.iter().zip(&labels) {
            for &bits in &case.values {
                self.emit(Step::Branch { on, bits, to });
            }
        }
        let default = cases.iter().position(|case| case.is_default);
        self.emit(Step::Jump(default.map_or(end, |index| labels[index])));
        for (case, label) in cases.iter().zip(labels) {
            self.emit(Step::Label(label));
            self.block(case.body)?;
            if !case.falls_through {
                self.emit(Step::Jump(end));
            }
        }
        Ok(())
    }

    /// An instruction that holds no blocks.
    fn statement(&mut self, inst: Inst) -> Result<()> {
        let data = self.function[inst];
        let operands = self.function.operands(inst);
        let step = match data.op {
            Op::Break(target) => Step::Jump(self.exits[&target].0),
            Op::Continue(target) => Step::Jump(self.exits[&target].1),
            Op::Return => {
                if let [value] = *operands {
                    let from = self.list(value)?;
                    self.emit(Step::Assign { from, to: self.result });
                }
                Step::Jump(self.end)
            }
            Op::Discard => Step::Discard,
            Op::Demote => Step::Demote,
            Op::Unreachable => Step::Unreachable,
            Op::Barrier { execution: Some(scope), .. } if scope != Scope::Subgroup => Step::Barrier,
            // A subgroup runs in lock step and memory is always coherent, so these need no step.
            Op::Barrier { execution, .. } => {
                self.program.code.is_convergent |= execution.is_some();
                return Ok(());
            }
            // Its loop has seen to it.
            Op::BreakIf => return Ok(()),
            op => {
                let list = match op {
                    Op::Call(callee) => self.call(callee, operands),
                    _ => self.operation(op, data.ty, operands),
                };
                self.values.insert(inst.into(), list?);
                return Ok(());
            }
        };
        self.emit(step);
        Ok(())
    }

    /// The result is copied out of the callee's registers, which the next call overwrites.
    fn call(&mut self, id: FunctionId, arguments: &[Value]) -> Result<List> {
        let callee = self.callees[&id].clone();
        let from = self.joined(&mut arguments.iter().copied())?;
        self.emit(Step::Copy { from, to: callee.parameters });
        self.emit(Step::Call(callee.start));
        let (to, list) = self.fresh(self.module.functions[id].result)?;
        self.emit(Step::Copy { from: callee.result, to });
        Ok(list)
    }
}

/// If the only `return` is the last instruction and has a value: those before it, and that value, which can then stay in
/// the registers where it is.
fn sole_return(function: &Function) -> Option<(&[Inst], Value)> {
    let (&last, before) = function[function.body].split_last()?;
    let (Op::Return, &[value]) = function.definition(last.into())? else { return None };
    let returns_early = ir::Walk::new(function, before).any(|inst| function[inst].op == Op::Return);
    (!returns_early).then_some((before, value))
}

/// Whether a pointer into some local goes anywhere but into loads and stores, so that another function may read it.
fn lets_pointers_out(function: &Function) -> bool {
    function.walk().any(|inst| {
        let is_access = matches!(function[inst].op, Op::Load | Op::Store | Op::Member(_) | Op::Element);
        let others = &function.operands(inst)[usize::from(is_access)..];
        others.iter().any(|&operand| function.root(operand).as_local().is_some())
    })
}
