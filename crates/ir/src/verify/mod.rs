//! Checks the invariants that passes and back ends rely on.

mod typing;

use base::{Diagnostic, Result, SideTable, limits};
pub use typing::is_well_typed;

use crate::{Block, Function, Inst, Module, Op, Space, Type, Value};

/// How far a module is on its way, which settles the forms that it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Any back end can take it.
    Portable,
    /// It may have a target's own operations, and buffers whose types say all about their layout.
    Raised,
}

/// Checks scoping, exits, types and the absence of recursion. The message says what is wrong, but not whose fault it
/// is: a caller that made the module itself reports it as an internal error.
pub fn verify(module: &Module) -> Result<()> {
    check(module, Phase::Portable)
}

/// Like [`verify`], for a module that is being raised to one target.
pub fn verify_raised(module: &Module) -> Result<()> {
    check(module, Phase::Raised)
}

fn check(module: &Module, phase: Phase) -> Result<()> {
    let points_to_varying = |ty| {
        let pointer = module.types.as_pointer(ty);
        pointer.is_some_and(|it| matches!(it.space, Space::Input | Space::Output))
    };
    for function in module.functions.values() {
        let mut kept = function.locals.values().map(|local| module.types.pointee(local.ty));
        if phase == Phase::Portable && (points_to_varying(function.result) || kept.any(points_to_varying)) {
            let message = format!("`{}` keeps or returns a pointer to an input or an output", function.name);
            return Err(Diagnostic::error(function.span, message));
        }
        let visible = SideTable::with_len(function.insts.len());
        Verifier { module, phase, function, visible, enclosing: Vec::new() }.block(function.body)?;
    }
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        let is_buffer = matches!(pointer.space, Space::Uniform | Space::StorageBuffer | Space::PushConstant);
        let is_block =
            pointer.layout.is_some() && module.types.as_struct(module.types.innermost(pointer.pointee)).is_some();
        let lacks_block = phase == Phase::Portable && is_buffer && !is_block;
        if lacks_block || data.initializer.is_some_and(|value| module[value].ty != pointer.pointee) {
            return Err(Diagnostic::error(data.span, format!("the global `{}` has the wrong type", data.name)));
        }
    }
    for entry in &module.entry_points {
        let function = &module.functions[entry.function];
        if !function.parameters.is_empty() || function.result != Type::VOID {
            return Err(Diagnostic::error(
                function.span,
                format!("the entry point `{}` takes or returns a value", entry.name),
            ));
        }
    }
    module.callees_first(module.functions.handles()).map(drop)
}

struct Verifier<'a> {
    module: &'a Module,
    phase: Phase,
    function: &'a Function,
    visible: SideTable<Inst, bool>,
    /// The constructs around the current block, each with its block that is being checked.
    enclosing: Vec<(Inst, Block)>,
}

impl Verifier<'_> {
    fn block(&mut self, block: Block) -> Result<()> {
        let function = self.function;
        for (index, &inst) in function[block].iter().enumerate() {
            if let Some(fault) = self.fault(inst, index + 1 == function[block].len()) {
                return Err(self.error(inst, fault));
            }
            if function.nests(inst) {
                self.construct(inst)?;
            }
            self.visible[inst] = true;
        }
        for &inst in &function[block] {
            self.visible[inst] = false;
        }
        Ok(())
    }

    fn construct(&mut self, inst: Inst) -> Result<()> {
        for &child in &self.function.children(inst) {
            self.enclosing.push((inst, child));
            // Inlining and the flags for long exits may add to what the source had.
            limits::BLOCK_DEPTH.check(self.enclosing.len() / 2, self.function.spans[inst])?;
            self.block(child)?;
            self.enclosing.pop();
        }
        Ok(())
    }

    fn fault(&self, inst: Inst, is_last: bool) -> Option<&'static str> {
        let (module, function) = (self.module, self.function);
        let (op, operands) = (function[inst].op, function.operands(inst));
        let exists = |&operand: &Value| match operand {
            Value::Inst(used) => self.visible[used],
            Value::Parameter(index) => (index as usize) < function.parameters.len(),
            Value::Global(global) => module.globals.contains(global),
            Value::Local(local) => function.locals.get(local).is_some(),
            Value::Const(_) => true,
        };
        let is_raised = matches!(op, Op::Native(_) | Op::StoreLanes(_) | Op::Dereference);
        if !operands.iter().all(exists) {
            Some("uses a value that is not in scope")
        } else if op.is_exit() && !is_last {
            Some("is not the last of its block")
        } else if op.is_exit() && !self.can_take(op) {
            Some("cannot reach its target")
        } else if is_raised && self.phase == Phase::Portable {
            Some("belongs to one target")
        } else if !is_well_typed(module, function, op, function[inst].ty, operands)
            && !self.widens_a_scalar(inst)
            && !self.repacks(inst)
        {
            Some("has the wrong types")
        } else {
            None
        }
    }

    /// Whether `exit` can reach its target from the current block.
    fn can_take(&self, exit: Op) -> bool {
        let function = self.function;
        let is_continuing = |&(owner, block): &(Inst, Block)| matches!(function[owner].op, Op::Loop { continuing, .. } if continuing == block);
        let reaches = |target: Inst| {
            self.enclosing
                .iter()
                .rev()
                .take_while(|it| !is_continuing(it))
                .any(|it| it.0 == target)
        };
        match exit {
            Op::Break(target) => reaches(target) && !matches!(function[target].op, Op::If { .. }),
            Op::Continue(target) => reaches(target) && matches!(function[target].op, Op::Loop { .. }),
            Op::BreakIf => self.enclosing.last().is_some_and(is_continuing),
            Op::Return => !self.enclosing.iter().any(is_continuing),
            _ => true,
        }
    }

    /// Whether `inst` is arithmetic between a vector and its scalar, which every target language has.
    fn widens_a_scalar(&self, inst: Inst) -> bool {
        let data = &self.function[inst];
        let &[left, right] = self.function.operands(inst) else { return false };
        let types = [left, right].map(|operand| self.module.type_of(self.function, operand));
        self.phase == Phase::Raised
            && matches!(data.op, Op::Add | Op::Sub | Op::Mul | Op::Div)
            && data.ty.is_vector()
            && types.contains(&data.ty)
            && types.contains(&data.ty.with_lanes(1))
    }

    /// Whether `inst` converts a packed vector, which only a target's own layout has, or stores a vector to one.
    fn repacks(&self, inst: Inst) -> bool {
        let types = &self.module.types;
        let data = &self.function[inst];
        let type_of = |operand| self.module.type_of(self.function, operand);
        let (packed, vector) = match (data.op, self.function.operands(inst)) {
            (Op::Convert, &[from]) => (type_of(from), data.ty),
            (Op::Store, &[place, value]) => (types.pointee(type_of(place)), type_of(value)),
            _ => return false,
        };
        let is_packed =
            matches!(types.get(packed), crate::TypeData::Opaque(it) if types[it].op == spirv::Op::TypeVector);
        self.phase == Phase::Raised && is_packed && vector.is_vector()
    }

    fn error(&self, inst: Inst, fault: &str) -> Diagnostic {
        let function = self.function;
        let type_of = |&value: &Value| self.module.type_name(self.module.type_of(function, value));
        let operands: Vec<String> = function.operands(inst).iter().map(type_of).collect();
        let (op, result) = (function[inst].op.name(), self.module.type_name(function[inst].ty));
        let message = format!("in `{}`, `{op}({}) -> {result}` {fault}", function.name, operands.join(", "));
        Diagnostic::error(function.spans[inst], message)
    }
}

impl Module {
    /// A short spelling of a type, for messages.
    pub fn type_name(&self, ty: Type) -> String {
        match self.types.get(ty) {
            crate::TypeData::Array { element, .. } => {
                let length = self.part_count(ty).map_or(String::new(), |length| length.to_string());
                format!("{}[{length}]", self.type_name(element))
            }
            crate::TypeData::Struct(handle) => format!("struct {}", self.types.structs[handle].name),
            crate::TypeData::Pointer(pointer) => {
                format!("{} pointer to {}", pointer.space, self.type_name(pointer.pointee))
            }
            crate::TypeData::Image(image) => format!("{} image of {}", image.dim, image.scalar.name()),
            crate::TypeData::Combined(image) => format!("{} combined image of {}", image.dim, image.scalar.name()),
            crate::TypeData::Sampler => "sampler".into(),
            crate::TypeData::AccelerationStructure => "acceleration structure".into(),
            crate::TypeData::RayQuery => "ray query".into(),
            crate::TypeData::Opaque(handle) => self.types[handle].op.to_string(),
            _ => ty.to_string(),
        }
    }
}
