//! A whole program, and the questions that span its functions.

use base::{Arena, HashMap, Name, Result, SideTable, Span};
use smallvec::SmallVec;
use spirv::{Capability, SourceLanguage};

use crate::constant::Constants;
use crate::{
    Builder, Const, Effect, EntryPoint, Flags, Function, Functions, Global, GlobalData, Globals, ImageMask, ImageOp,
    Inst, Layouts, Op, Pointer, Space, Spec, Specialization, Type, Types, Value,
};

base::handle! {
    pub struct FunctionId;
    pub struct Raw;
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub types: Types,
    pub layouts: Layouts,
    pub(crate) constants: Constants,
    pub constant_names: HashMap<Const, Name>,
    pub specializations: Arena<Spec, Specialization>,
    pub globals: Globals,
    /// In any order; [`Self::callees_first`] sorts them.
    pub functions: Functions,
    pub entry_points: Vec<EntryPoint>,
    pub subobjects: Vec<crate::Subobject>,
    pub raws: Arena<Raw, RawData>,
    /// The operations of the one target that the module is being raised to. Empty until then.
    pub natives: &'static [NativeData],
    /// Declared whether or not the exporter sees a need. It picks from these first where several would do.
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Name>,
    pub vulkan_memory_model: bool,
    /// The first feature of the source that no target but SPIR-V has, and where it is used.
    pub spirv_only: Option<(&'static str, Span)>,
    pub origin: Origin,
    /// How many instructions inlining has made, which has a limit.
    pub inlined: usize,
    pub provenance: Option<crate::Provenance>,
}

/// What the module was made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub language: SourceLanguage,
    pub version: u32,
    pub platform: Platform,
    /// Whether the source is GLSL for OpenGL, where each kind of resource has bindings of its own.
    pub is_opengl: bool,
    /// Whether the source is known to declare and use the same resources whichever platform it is read for.
    pub has_portable_resources: bool,
    /// Whether some conversion of a SPIR-V module does not round to the nearest, as all the IR's do. Such a module can
    /// be reflected, but not written.
    pub has_directed_rounding: bool,
    /// The source language's extensions that were turned on.
    pub extensions: Vec<Name>,
    /// The options used, for debug information.
    pub processes: Vec<String>,
    /// The variables of a SPIR-V module that have no name, in order, each with its id.
    pub unnamed: Vec<(Global, u32)>,
    /// The variables that no entry point lists, if the module is of a version that lists all that is used.
    pub unlisted: Vec<Global>,
}

/// A row of [`Module::natives`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Native(pub u16);

/// What passes know of an operation that only one target has. Its spelling is that target's own business.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NativeData {
    pub name: &'static str,
    pub effect: Effect,
}

/// The API whose rules settle what a source leaves open: macros, layouts, bindings and the meaning of system values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// As DXC reads HLSL for SPIR-V.
    #[default]
    Vulkan,
    /// As DXC reads HLSL for DXIL. Such a module is only fit for Direct3D: the `w` of a pixel's position is not a
    /// reciprocal, and vertices and instances count from the start of the draw.
    Direct3D,
}

/// A SPIR-V instruction that has no [`Op`] of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct RawData {
    /// The extended instruction set; empty for a core instruction.
    pub set: Name,
    pub opcode: u32,
    /// All but the result and its type.
    pub operands: Vec<RawOperand>,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RawOperand {
    /// The instruction's next operand.
    Value,
    Literal(u32),
    Type(Type),
    Function(FunctionId),
    /// The id of an `OpString`.
    String(Name),
}

impl RawData {
    /// The core instruction that this is, if it is one.
    pub fn core(&self) -> Option<spirv::Op> {
        self.set.is_empty().then_some(spirv::Op(self.opcode))
    }

    /// What messages call it.
    pub fn name(&self) -> &'static str {
        let extended = || spirv::grammar::ExtendedSet::named(&self.set)?.instruction(self.opcode);
        self.core()
            .map_or_else(extended, spirv::Op::entry)
            .map_or("an unknown instruction", |entry| entry.name())
    }
}

impl Module {
    /// Most values are instructions, which are spared a call.
    #[inline(always)]
    pub fn type_of(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(inst) => function[inst].ty,
            _ => self.type_of_any(function, value),
        }
    }

    fn type_of_any(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(inst) => function[inst].ty,
            Value::Const(constant) => self[constant].ty,
            Value::Global(global) => self.globals[global].ty,
            Value::Local(local) => function.locals[local].ty,
            Value::Parameter(index) => function.parameters[index as usize].ty,
        }
    }

    /// See [`Self::spirv_only`].
    pub fn note_spirv_only(&mut self, feature: &'static str, span: Span) {
        self.spirv_only.get_or_insert((feature, span));
    }

    /// The type, space and layout of a global.
    pub fn pointer_of(&self, global: Global) -> Pointer {
        self.types
            .as_pointer(self.globals[global].ty)
            .expect("a global's type is a pointer")
    }

    /// Adds a global that has no layout.
    pub fn add_global(&mut self, name: impl Into<Name>, pointee: Type, space: Space) -> Global {
        let ty = self.types.pointer(pointee, space, None);
        self.globals.push(GlobalData { name: name.into(), ty, ..GlobalData::default() })
    }

    #[inline(always)]
    pub fn effect(&self, function: &Function, inst: Inst) -> Effect {
        let data = &function[inst];
        match data.op {
            Op::Load if !data.attributes.flags.contains(Flags::VOLATILE) => Effect::Read,
            Op::Load | Op::Raw(_) | Op::Image(..) | Op::Native(_) => self.particular_effect(function, inst),
            op => op.listed_effect(),
        }
    }

    /// The effect of an instruction whose operation alone does not tell it.
    fn particular_effect(&self, function: &Function, inst: Inst) -> Effect {
        let data = &function[inst];
        match data.op {
            Op::Raw(raw) => self.raws[raw].effect,
            Op::Load | Op::Image(..) | Op::Native(_) if data.attributes.flags.contains(Flags::VOLATILE) => {
                Effect::Write
            }
            Op::Native(row) => self.natives[usize::from(row.0)].effect,
            Op::Image(ImageOp::Write, _) => Effect::Write,
            Op::Image(ImageOp::Lod, _) => Effect::Convergent,
            Op::Image(ImageOp::Sample, mask) if !mask.intersects(ImageMask::LOD | ImageMask::DDX) => Effect::Convergent,
            Op::Image(ImageOp::Gather, mask) if mask.contains(ImageMask::BIAS) => Effect::Convergent,
            Op::Image(ImageOp::Read, _) => {
                let image = self.types.as_image(self.type_of(function, function.operands(inst)[0]));
                if image.is_some_and(|image| image.storage) {
                    Effect::Read
                } else {
                    Effect::Pure
                }
            }
            Op::Image(..) => Effect::Pure,
            op => op.listed_effect(),
        }
    }

    /// Lends `edit` a builder at the end of a function's body. Meanwhile `self.functions[id]` is an empty stand-in.
    pub fn edit<T>(&mut self, id: FunctionId, edit: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        let mut function = self.functions[id].take();
        let result = edit(&mut Builder::new(self, &mut function));
        self.functions[id] = function;
        result
    }

    /// The functions that `id` calls, once for each call.
    pub fn callees(&self, id: FunctionId) -> impl Iterator<Item = FunctionId> + use<> {
        let mut callees = SmallVec::<[FunctionId; 8]>::new();
        if self.functions.is_leaf(id) {
            return callees.into_iter();
        }
        for &op in &self.functions.mentions(id).calls {
            match op {
                Op::Call(callee) => callees.push(callee),
                Op::Raw(raw) => {
                    for operand in &self.raws[raw].operands {
                        if let &RawOperand::Function(callee) = operand {
                            callees.push(callee);
                        }
                    }
                }
                _ => {}
            }
        }
        callees.into_iter()
    }

    /// The functions that `roots` reach, each after those that it calls. Recursion is an error.
    pub fn callees_first(&self, roots: impl IntoIterator<Item = FunctionId>) -> Result<Vec<FunctionId>> {
        #[derive(Clone, Copy, Default, PartialEq)]
        enum Visit {
            #[default]
            Never,
            Open,
            Done,
        }
        let mut visits = SideTable::<FunctionId, Visit>::with_len(self.functions.len());
        let mut order = Vec::with_capacity(self.functions.len());
        let mut stack: SmallVec<[(FunctionId, Visit); 16]> =
            roots.into_iter().map(|root| (root, Visit::Open)).collect();
        stack.reverse();
        while let Some((id, step)) = stack.pop() {
            let function = &self.functions[id];
            match (step, visits[id]) {
                (Visit::Done, _) => order.push(id),
                (_, Visit::Done) => continue,
                (_, Visit::Open) => {
                    let message = format!("`{}` calls itself, and a shader cannot recurse", function.name);
                    return Err(base::Diagnostic::error(function.span, message));
                }
                (_, Visit::Never) => {
                    stack.push((id, Visit::Done));
                    let first = stack.len();
                    stack.extend(self.callees(id).map(|callee| (callee, Visit::Open)));
                    stack[first..].reverse();
                }
            }
            visits[id] = step;
        }
        Ok(order)
    }

    /// The functions that must stay: those of entry points, those with a linkage, and those that the user keeps.
    pub fn roots(&self) -> impl Iterator<Item = FunctionId> {
        let linked = |function: &Function| {
            function
                .decorations
                .iter()
                .any(|it| it.kind == spirv::Decoration::LinkageAttributes)
        };
        let exported = self
            .functions
            .iter()
            .filter(move |(_, function)| linked(function) || function.flags.contains(crate::Flags::KEPT))
            .map(|(id, _)| id);
        self.entry_points.iter().map(|entry| entry.function).chain(exported)
    }

    /// The inputs that a geometry shader hands on, in whole or in part, without any code that says so.
    pub fn passed_through(&self) -> impl Iterator<Item = Global> {
        let says_so = |all: &[crate::Annotation<_>]| all.iter().any(|it| it.kind == spirv::Decoration::PassthroughNV);
        let geometry = self.entry_points.iter().filter(|entry| entry.stage == crate::Stage::Geometry);
        geometry
            .flat_map(|entry| entry.interface.iter().copied())
            .filter(move |&global| {
                let members = self.types.members(self.types.innermost(self.pointer_of(global).pointee));
                says_so(&self.globals[global].decorations) || members.iter().any(|member| says_so(&member.decorations))
            })
    }

    /// The globals that the code of the function `id` mentions, some more than once.
    pub fn globals_mentioned(&self, id: FunctionId) -> &[Global] {
        &self.functions.mentions(id).globals
    }

    /// The globals that the code of `functions` mentions, and those that are [passed through](Self::passed_through).
    pub fn globals_used(&self, functions: impl IntoIterator<Item = FunctionId>) -> SideTable<Global, bool> {
        let mut used = SideTable::with_len(self.globals.bound());
        for id in functions {
            for &global in self.globals_mentioned(id) {
                used[global] = true;
            }
        }
        for global in self.passed_through() {
            used[global] = true;
        }
        used
    }

    /// Drops the functions that no root reaches. This renumbers those that stay.
    pub fn remove_unused_functions(&mut self) -> Result<()> {
        let reached = self.callees_first(self.roots())?;
        if reached.len() == self.functions.len() {
            return Ok(());
        }
        let mut live = SideTable::<FunctionId, bool>::default();
        for id in reached {
            live[id] = true;
        }
        let moved = self.functions.compact(|id| live[id]);
        let renumber = |id: &mut FunctionId| *id = moved[*id].unwrap_or(*id);
        for entry in &mut self.entry_points {
            renumber(&mut entry.function);
        }
        for id in self.functions.handles() {
            if self.functions[id].may_hold(|op| matches!(op, Op::Call(_))) {
                for data in self.functions[id].insts.values_mut() {
                    if let Op::Call(callee) = &mut data.op {
                        renumber(callee);
                    }
                }
            }
        }
        for operand in self.raws.values_mut().flat_map(|raw| &mut raw.operands) {
            if let RawOperand::Function(id) = operand {
                renumber(id);
            }
        }
        Ok(())
    }

    /// Drops the globals that `keep` rejects, which no code may mention. The others keep their handles.
    pub fn retain_globals(&mut self, mut keep: impl FnMut(Global, &GlobalData) -> bool) {
        for global in self.globals.handles() {
            // In Direct3D a counter is a part of its buffer, which code may use for nothing else.
            let counter = self.globals[global].counter;
            let counts =
                self.origin.platform == Platform::Direct3D && counter.is_some_and(|it| keep(it, &self.globals[it]));
            if !counts && !keep(global, &self.globals[global]) {
                self.globals.mark_dropped(global);
            }
        }
        for global in self.globals.handles() {
            let counter = self.globals[global].counter;
            self.globals[global].counter = counter.filter(|&counter| self.globals.contains(counter));
        }
        for entry in &mut self.entry_points {
            entry.interface.retain(|&global| self.globals.contains(global));
        }
    }

    /// Removes all code, and keeps every declaration.
    pub fn empty_functions(&mut self) {
        for function in self.functions.values_mut() {
            *function = Function::new(std::mem::take(&mut function.name), Vec::new(), Type::VOID);
        }
    }
}
