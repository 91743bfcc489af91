//! Tells a debugger, within a function, where each instruction came from and what the variables hold.

use base::{HashMap, SideTable, Span};
use ir::{Block, Function, FunctionId, Inst, Local, Op, Prototype, Type, Value};
use spirv::{DebugInfo as I, Op as S};

use super::Id;
use super::debug::Scope;
use super::flow::Emitter;
use crate::DebugInfo;

/// What has been said of the code being written.
#[derive(Default)]
pub struct Place {
    /// The file and line of the last `OpLine` in the open block.
    line: Option<(Id, u32)>,
    /// The last scope that the open block has named.
    named_scope: Option<Scope>,
    /// The function, or the lexical block, that holds the code.
    scope: Id,
    function: Id,
    /// Whether every use of each local lies within the block of its first.
    is_confined: SideTable<Local, bool>,
    declared: SideTable<Local, bool>,
}

impl Place {
    /// Lines and scopes end with their block.
    pub fn forget(&mut self) {
        self.line = None;
        self.named_scope = None;
    }
}

/// Finds [`Place::is_confined`]. `open` holds the blocks around `block`, and `homes` the block of each local's first
/// use.
fn confine(
    function: &Function,
    block: Block,
    open: &mut Vec<Block>,
    homes: &mut HashMap<Local, Block>,
    is_confined: &mut SideTable<Local, bool>,
) {
    open.push(block);
    for &inst in &function[block] {
        for local in function.operands(inst).iter().filter_map(|operand| operand.as_local()) {
            is_confined[local] = homes.get(&local).is_none_or(|home| is_confined[local] && open.contains(home));
            homes.entry(local).or_insert(block);
        }
        for child in function.children(inst) {
            confine(function, child, open, homes, is_confined);
        }
    }
    open.pop();
}

impl Emitter<'_, '_> {
    /// Writes a debug instruction in the open block.
    fn note(&mut self, instruction: I, operands: &[Id]) {
        let set = self.w.import(I::SET);
        self.emit(S::ExtInst, Type::VOID, &[&[set, instruction.0], operands].concat());
    }

    /// Whether the code has been optimised. Its blocks are then no longer the source's, and its locals say which
    /// variables they stand for.
    fn is_optimized(&self) -> bool {
        self.w.module.provenance.is_some()
    }

    /// Describes the function being written, and its parameters, at the start of its first block.
    pub fn describe_function(&mut self, handle: FunctionId) {
        if !self.w.describes() {
            return;
        }
        let function = self.function;
        let id = self.w.debug_function(&Prototype::of(function));
        self.place.function = id;
        self.place.scope = id;
        self.note_scope(function.span);
        self.note(I::DebugFunctionDefinition, &[id, self.w.functions[handle]]);
        if self.is_optimized() {
            return;
        }
        confine(
            function,
            function.body,
            &mut Vec::new(),
            &mut HashMap::default(),
            &mut self.place.is_confined,
        );
        for (index, parameter) in function.parameters.iter().enumerate() {
            let argument = Some(index as u32 + 1);
            let variable = self
                .w
                .debug_variable(&parameter.name, parameter.ty, function.span, id, argument);
            let is_place = self.w.module.types.is_logical_pointer(parameter.ty);
            let instruction = if is_place { I::DebugDeclare } else { I::DebugValue };
            self.note(instruction, &[variable, self.parameters[index], self.w.debug.expression]);
        }
    }

    /// Writes `insts`, which a construct holds, as a lexical block of their own.
    pub fn scoped(&mut self, insts: &[Inst]) {
        let outer = self.place.scope;
        if self.w.describes()
            && !self.is_optimized()
            && let Some(&first) = insts.first()
        {
            let place = self.w.debug_place(self.function.spans[first]);
            self.place.scope = self.w.describe(I::DebugLexicalBlock, &[&place[..], &[outer]].concat());
        }
        self.insts(insts);
        self.place.scope = outer;
    }

    /// Says where `inst` came from, and declares the locals that it is the first to touch.
    #[inline]
    pub fn locate(&mut self, inst: Inst) {
        if self.w.options.debug == DebugInfo::None || self.w.options.debug_without_lines {
            return;
        }
        if self.w.describes() {
            self.note_scope(self.function.spans[inst]);
        }
        self.note_line(self.function.spans[inst]);
        if self.w.describes() && self.function[inst].op != Op::Load {
            for &operand in self.function.operands(inst) {
                if let Value::Local(local) = self.function.root(operand) {
                    self.declare_local(local);
                }
            }
        }
    }

    /// Names the scope of the code at `span`, unless the open block is in that scope already.
    fn note_scope(&mut self, span: Span) {
        let scope = self.w.debug_scope(span, self.place.scope);
        if self.place.named_scope.replace(scope) != Some(scope) {
            self.note(I::DebugScope, &[&[scope.id], scope.inlined_at.as_slice()].concat());
        }
    }

    /// Writes the line of `span`, unless the open block is on that line already.
    fn note_line(&mut self, span: Span) {
        let Some(location) = self.w.sources.locate(span) else { return };
        let file = self.w.string(location.file);
        if self.place.line == Some((file, location.line)) {
            return;
        }
        self.place.line = Some((file, location.line));
        self.code.push(S::Line, &[file, location.line, location.column], &[]);
        if self.w.describes() {
            let [source, line, column] = self.w.debug_place(span);
            self.note(I::DebugLine, &[source, line, line, column, column]);
        }
    }

    /// Tells the debugger of a local, once, if it has both a name and a variable.
    fn declare_local(&mut self, local: Local) {
        let data = &self.function.locals[local];
        if data.name.is_empty() || self.phis.promoted[local] || self.place.declared[local] {
            return;
        }
        self.place.declared[local] = true;
        let place = self.variable(local);
        if self.is_optimized() {
            return self.note_variable(I::DebugDeclare, local, place);
        }
        let scope = if self.place.is_confined[local] {
            self.place.scope
        } else {
            self.place.function
        };
        let variable = self.w.debug_variable(&data.name, data.ty, data.span, scope, None);
        self.note(I::DebugDeclare, &[variable, place, self.w.debug.expression]);
    }

    /// Says that a promoted `local` now holds `value`.
    pub fn note_value(&mut self, local: Local, value: Id) {
        let data = &self.function.locals[local];
        if data.variable.is_some() && self.w.describes() {
            self.w.computes_with(self.w.module.types.pointee(data.ty));
            self.note_variable(I::DebugValue, local, value);
        }
    }

    /// Says that `local` holds `phi`, where the ways through `construct` join. If the phi goes, so does the note.
    pub fn note_phi(&mut self, construct: Inst, local: Local, phi: Id) {
        if self.function.locals[local].variable.is_some() && self.w.describes() {
            self.note_scope(self.function.spans[construct]);
            let start = self.code.0.len();
            self.note_value(local, phi);
            self.phis.annotate(phi, start..self.code.0.len());
        }
    }

    /// Ties the variable that `local` stands for, or that part of it, to a value or to memory.
    fn note_variable(&mut self, instruction: I, local: Local, id: Id) {
        let data = &self.function.locals[local];
        let Some((provenance, variable)) = self.w.module.provenance.as_ref().zip(data.variable) else { return };
        let ir::VariableData { name, ty, argument, path } = provenance.variables[variable].clone();
        let scope = self.w.debug_scope(data.span, self.place.function).id;
        let variable = self.w.debug_variable(&name, ty, data.span, scope, argument);
        let mut operands = vec![variable, id, self.w.debug.expression];
        operands.extend(path.into_iter().map(|index| self.w.u32(index)));
        self.note(instruction, &operands);
    }
}
