//! Turns an entry point into flat code.
//!
//! A value is a list of registers, one for each scalar. An operation that only moves scalars about makes a new list and
//! no step.

mod access;
mod flow;
mod interface;
mod operation;

use std::sync::Arc;

use base::{Diagnostic, HashMap, Result, Span, limits};
use ir::{Const, ConstKind, EntryPoint, Function, FunctionId, Global, Inst, Module, Stage, Type, Value};

use crate::code::{Label, List, Register, Step};
use crate::shape::{Placing, Shapes};
use crate::{Program, Shape};

impl Program {
    /// Specialization constants take their defaults.
    pub fn new(module: &Module, entry: &EntryPoint) -> Result<Self> {
        if !matches!(entry.stage, Stage::Compute | Stage::Vertex | Stage::Fragment) {
            return Err(Diagnostic::unsupported(
                Span::NONE,
                format_args!("running a {} shader", entry.stage.name()),
            ));
        }
        let size = |size| module.as_u32(module.default_of(size)).unwrap_or(0);
        let workgroup_size = entry.workgroup_size.map_or([1; 3], |sizes| sizes.map(size));
        let invocations = workgroup_size.iter().fold(1, |all, &size| (size as usize).saturating_mul(all));
        limits::RUN_WORKGROUP.check(invocations, Span::NONE)?;
        if invocations == 0 {
            return Err(Diagnostic::error(Span::NONE, "the workgroup has no invocations"));
        }
        let functions = module.callees_first([entry.function])?;
        let mut preparer = Preparer::new(module, entry, workgroup_size);
        preparer.width = if entry.stage == Stage::Compute { invocations } else { u64::BITS as usize };
        preparer.interface(entry, &functions)?;
        for &id in &functions {
            preparer.function(id)?;
        }
        Ok(preparer.finish(entry.function))
    }
}

/// What a call needs to know of a function.
#[derive(Clone)]
struct Callee {
    /// Its first step.
    start: usize,
    /// The first register of its parameters.
    parameters: Register,
    result: List,
}

/// Makes the [`Program`], function by function, callees first.
struct Preparer<'a> {
    module: &'a Module,
    shapes: Shapes<'a>,
    program: Program,
    /// How many invocations are alive at once.
    width: usize,
    /// The total length of the lists made so far.
    listed: usize,
    /// What sets up the globals before each invocation.
    prologue: Vec<Step>,
    /// The registers that hold constants, both ways round.
    registers_by_bits: HashMap<u64, Register>,
    bits_by_register: HashMap<Register, u64>,
    constants: HashMap<Const, List>,
    /// The pointer to each global.
    addresses: HashMap<Global, u64>,
    callees: HashMap<FunctionId, Callee>,

    /// The function being prepared, which the fields below are about.
    function: &'a Function,
    values: HashMap<Value, List>,
    /// For the scalars of variables, the registers that are known to hold the same, since the last step that others join.
    held: HashMap<Register, Register>,
    /// Where a `break` and a `continue` of each construct go.
    exits: HashMap<Inst, (Label, Label)>,
    /// Where a `return` goes.
    end: Label,
    /// Where it leaves its value.
    result: Register,
    span: Span,
}

impl<'a> Preparer<'a> {
    fn new(module: &'a Module, entry: &EntryPoint, workgroup_size: [u32; 3]) -> Self {
        let program = Program {
            stage: entry.stage,
            workgroup_size,
            slots: Vec::new(),
            resource_count: 0,
            inputs: Default::default(),
            outputs: Default::default(),
            code: Default::default(),
        };
        Self {
            module,
            shapes: Shapes::new(module),
            program,
            width: 1,
            listed: 0,
            prologue: Vec::new(),
            registers_by_bits: HashMap::default(),
            bits_by_register: HashMap::default(),
            constants: HashMap::default(),
            addresses: HashMap::default(),
            callees: HashMap::default(),
            function: &module.functions[entry.function],
            values: HashMap::default(),
            held: HashMap::default(),
            exits: HashMap::default(),
            end: 0,
            result: 0,
            span: Span::NONE,
        }
    }

    /// Adds the code that an invocation starts with: the prologue, and a call of the entry point.
    fn finish(mut self, entry: FunctionId) -> Program {
        self.span = Span::NONE;
        self.program.code.start = self.here();
        for step in std::mem::take(&mut self.prologue) {
            self.emit(step);
        }
        self.emit(Step::Call(self.callees[&entry].start));
        self.emit(Step::Leave);
        let code = &mut self.program.code;
        // While nobody is active, a wave skips to the next step at which somebody may join in.
        code.stops = vec![0; code.steps.len()];
        for (at, step) in code.steps.iter().enumerate().rev() {
            code.stops[at] = if matches!(step, Step::Label(_) | Step::Leave) {
                at
            } else {
                code.stops[at + 1]
            };
        }
        self.program
    }

    fn here(&self) -> usize {
        self.program.code.steps.len()
    }

    fn emit(&mut self, step: Step) {
        if matches!(step, Step::Label(_) | Step::Call(_) | Step::Scatter { .. } | Step::Leave) {
            self.forget_held();
        }
        self.program.code.steps.push(step);
        self.program.code.spans.push(self.span);
    }

    /// The first of `count` new registers.
    fn allocate(&mut self, count: u64) -> Result<Register> {
        let first = self.program.code.registers;
        let end = first.saturating_add(usize::try_from(count).unwrap_or(usize::MAX));
        limits::RUN_SCALARS.check(end.saturating_mul(self.width), self.span)?;
        self.program.code.registers = end;
        Ok(first)
    }

    /// New registers for a value, and the first of them.
    fn fresh(&mut self, ty: Type) -> Result<(Register, List)> {
        let count = self.shape(ty)?.size;
        let first = self.allocate(count)?;
        Ok((first, (first..first + count as usize).collect()))
    }

    fn shape(&mut self, ty: Type) -> Result<Arc<Shape>> {
        self.shapes.get(ty, Placing::Registers)
    }

    /// A register that always holds `bits`.
    fn bits(&mut self, bits: u64) -> Result<Register> {
        if let Some(&register) = self.registers_by_bits.get(&bits) {
            return Ok(register);
        }
        let register = self.allocate(1)?;
        self.program.code.constants.push((register, bits));
        self.registers_by_bits.insert(bits, register);
        self.bits_by_register.insert(register, bits);
        Ok(register)
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    /// The registers that hold `value`.
    fn list(&mut self, value: Value) -> Result<List> {
        match value {
            Value::Const(constant) => self.constant(self.module.default_of(constant)),
            Value::Global(global) => Ok([self.bits(self.addresses[&global])?].into()),
            _ => Ok(self.values[&value].clone()),
        }
    }

    /// The lists of `values`, end to end.
    fn joined(&mut self, values: &mut dyn Iterator<Item = Value>) -> Result<List> {
        let mut all = Vec::new();
        for value in values {
            let list = self.list(value)?;
            self.spend(list.len() as u64)?;
            all.extend_from_slice(&list);
        }
        Ok(all.into())
    }

    /// Counts the scalars of a value that needs no registers of its own.
    fn spend(&mut self, scalars: u64) -> Result<()> {
        self.listed = self.listed.saturating_add(usize::try_from(scalars).unwrap_or(usize::MAX));
        limits::RUN_SCALARS.check(self.listed, self.span)
    }

    /// The register of a scalar or a pointer.
    fn register(&mut self, value: Value) -> Result<Register> {
        Ok(self.list(value)?[0])
    }

    fn constant(&mut self, constant: Const) -> Result<List> {
        if let Some(list) = self.constants.get(&constant) {
            return Ok(list.clone());
        }
        let data = &self.module[constant];
        let size = self.shape(data.ty)?.size;
        self.spend(size)?;
        let list: List = match &data.kind {
            ConstKind::Number(number) => [self.bits(number.bits())?].into(),
            ConstKind::Composite(parts) => self.joined(&mut parts.iter().map(|&part| part.into()))?,
            ConstKind::Zero => vec![self.bits(0)?; size as usize].into(),
            // What is undefined is one register that is never written.
            _ => {
                let first = self.allocate(1)?;
                self.prologue.push(Step::Forget { first, count: 1 });
                vec![first; size as usize].into()
            }
        };
        self.constants.insert(constant, list.clone());
        Ok(list)
    }

    fn unsupported(&self, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::unsupported(self.span, format_args!("running {what}"))
    }
}
