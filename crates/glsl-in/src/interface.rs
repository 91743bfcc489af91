//! What the stage shows to the pipeline: its globals and its execution modes, and the defaults for their layouts.

use base::Span;
use ir::{Annotation, GlobalData, MatrixOrder, Packing, Space, Stage};
use sema::{Expr, ExprKind, Field, Storage, Type, Variable};
use spirv::Decoration;

use crate::declare::{Modes, Words};
use crate::dialect::Dialect;
use crate::program::Program;

/// What an input or output has an element for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrayed {
    Inputs,
    Vertices,
    Primitives,
    /// The vertices of all primitives.
    Indices,
}

/// Whether an output of one of NVIDIA's mesh shaders has an element for each view.
pub fn is_per_view(decorations: &[Annotation<Decoration>]) -> bool {
    decorations.iter().any(|it| it.kind == Decoration::PerViewNV)
}

/// A global whose type in the IR waits for the end, since later code may settle the lengths of its arrays.
#[derive(Clone)]
pub struct Global {
    pub handle: ir::Global,
    /// Absent for a block without an instance name.
    pub variable: Option<Variable>,
    pub ty: Type,
    pub space: Space,
    pub packing: Option<(Packing, MatrixOrder)>,
    pub arrayed: Option<Arrayed>,
    pub set: u32,
    pub binding: Option<u32>,
    /// For itself or a member, the length that the constant indices into it call for.
    pub extents: Vec<(Option<u32>, u32)>,
    pub is_runtime_sized: bool,
    /// Whether a statement without effect names it. That leaves no code, and is still a use when bindings are assigned.
    pub is_named_idly: bool,
    /// The members of the block of loose uniforms, which is never closed.
    pub loose: Vec<Field>,
}

impl Global {
    pub fn note_index(&mut self, member: Option<u32>, index: u32) {
        match self.extents.iter_mut().find(|it| it.0 == member) {
            Some((_, extent)) => *extent = index.saturating_add(1).max(*extent),
            None => self.extents.push((member, index.saturating_add(1))),
        }
    }

    pub fn extent(&self, member: Option<u32>) -> u32 {
        self.extents.iter().find(|it| it.0 == member).map_or(1, |it| it.1)
    }
}

/// What declarations without a name, such as `layout(std430) buffer;`, have set.
#[derive(Clone, Default)]
pub struct Defaults {
    pub is_invariant: bool,
    /// Whether a `uint` that indexes a buffer is widened, so that its highest bit is no sign.
    pub promotes_indices: bool,
    /// For uniform blocks, storage blocks and shared blocks.
    pub packings: [Option<Packing>; 3],
    pub orders: [MatrixOrder; 3],
    pub stream: u32,
    pub xfb_buffer: u32,
    /// Those in scope, innermost last. `float` and `int` stand for their vectors and matrices.
    pub precisions: Vec<(Type, Words)>,
}

impl Defaults {
    /// The place of a space in [`Self::packings`] and [`Self::orders`].
    pub fn kind(space: Option<Space>) -> usize {
        match space {
            Some(Space::StorageBuffer) => 1,
            Some(Space::Workgroup) => 2,
            _ => 0,
        }
    }

    /// Forgets what an earlier file has set.
    pub fn begin_unit(&mut self, dialect: &Dialect) {
        let is_fragment = dialect.stage == Stage::Fragment;
        let integers = (Type::I32, if is_fragment && dialect.is_es { Words::MEDIUMP } else { Words::HIGHP });
        let floats = (!is_fragment).then_some((Type::F32, Words::HIGHP));
        *self = Self { precisions: floats.into_iter().chain([integers]).collect(), ..Self::default() };
    }
}

/// Globals are only added, so that a place in the list names one for good.
#[derive(Clone)]
pub struct Interface {
    stage: Stage,
    pub globals: Vec<Global>,
    pub modes: Modes,
    pub defaults: Defaults,
    /// The widest scope that any `coherent` qualifier asks for.
    pub coherence: ir::Scope,
    /// Whether `gl_FragCoord` is redeclared with `origin_upper_left`.
    pub has_upper_origin: bool,
}

impl Interface {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            globals: Vec::new(),
            modes: Modes::default(),
            defaults: Defaults::default(),
            coherence: ir::Scope::QueueFamily,
            has_upper_origin: false,
        }
    }

    /// Adds a global that has no variable yet, and gives its place in [`Self::globals`].
    pub fn add_global(&mut self, program: &mut Program, data: GlobalData, ty: Type, space: Space) -> usize {
        let handle = program.tree.module.globals.push(data);
        self.globals.push(Global {
            handle,
            variable: None,
            ty,
            space,
            packing: None,
            arrayed: None,
            set: 0,
            binding: None,
            extents: Vec::new(),
            is_runtime_sized: false,
            is_named_idly: false,
            loose: Vec::new(),
        });
        self.globals.len() - 1
    }

    /// A variable for a global, or for one of its members.
    pub fn view(
        &mut self,
        program: &mut Program,
        index: usize,
        member: Option<(u32, Type)>,
        name: &str,
        words: Words,
        span: Span,
    ) -> Variable {
        let Global { handle, ty, space, .. } = self.globals[index];
        let is_read_only = matches!(
            space,
            Space::Input | Space::Uniform | Space::UniformConstant | Space::PushConstant | Space::ShaderRecordBufferKHR
        ) || space == Space::HitAttributeKHR && self.stage != Stage::Intersection
            || space == Space::TaskPayloadWorkgroupEXT && self.stage == Stage::Mesh;
        let words = if is_read_only { words | Words::CONST } else { words };
        let (storage, ty) =
            member.map_or((Storage::Global(handle), ty), |(member, ty)| (Storage::Member(handle, member), ty));
        let variable = program.add_variable(name, ty, storage, words, span);
        program.traits[variable].global = Some(index);
        self.globals[index].variable = member.is_none().then_some(variable);
        variable
    }

    /// The variable for the whole of a global. One that the shader has not named gets one now.
    pub fn variable_of(&mut self, program: &mut Program, index: usize, span: Span) -> Variable {
        match self.globals[index].variable {
            Some(variable) => variable,
            None => self.view(program, index, None, "", Words::empty(), span),
        }
    }

    /// Notes the globals among the expressions from the `first` on, which make a statement without effect.
    pub fn note_idle_mentions(&mut self, program: &Program, first: usize) {
        for expr in (first..program.tree.exprs.count()).rev() {
            let data = &program.tree[<Expr as base::Handle>::from_index(expr)];
            if let ExprKind::Variable(variable) = data.kind
                && let Some(index) = program.traits[variable].global
            {
                self.globals[index].is_named_idly = true;
            }
        }
    }

    pub fn retype(&mut self, program: &mut Program, index: usize, ty: Type) {
        self.globals[index].ty = ty;
        if let Some(variable) = self.globals[index].variable {
            program.tree.variables[variable].ty = ty;
        }
    }

    /// Where `expr` lives, unless it is local or has no place.
    pub fn space_of(&self, program: &Program, expr: Expr) -> Option<Space> {
        match program.tree[program.path(expr).last()?].kind {
            ExprKind::Variable(variable) => program.traits[variable].global.map(|index| self.globals[index].space),
            ExprKind::Dereference(_) => Some(Space::PhysicalStorageBuffer),
            _ => None,
        }
    }

    /// Whether neighbouring invocations give derivatives.
    pub fn has_derivatives(&self) -> bool {
        let modes = [ir::ExecutionMode::DerivativeGroupQuadsKHR, ir::ExecutionMode::DerivativeGroupLinearKHR];
        self.stage == Stage::Fragment || modes.into_iter().any(|mode| self.modes.has(mode))
    }
}
