//! Entry points. Each is a wrapper that reads the inputs, calls the user's function, and writes the outputs.

mod built_ins;
mod interface;
mod locations;
mod modes;
mod requirements;
mod select;
mod semantics;
mod stages;
pub use modes::check_attributes;
pub use requirements::finish;

use base::{Diagnostic, Name, Result, Span};
use ir::{Annotation, ExecutionMode, Space, Stage};
use sema::{Arguments, Direction, Expr, ExprKind, Function, FunctionData, Stmt, StmtKind, Storage, Type, Variable};

use self::built_ins::Distance;
use self::interface::{SemanticUse, Side};
use self::modes::Modes;
pub use self::select::hold_resources;
use crate::check::Checker;
use crate::check::record::read_port;
use crate::check::types::declared_order;
use crate::declared::Declarations;
use crate::declared::types::Port;
use crate::error::error;
use crate::intrinsics::{Instruction, Operand};
use crate::objects::Kind;
use crate::syntax;
use crate::syntax::{Attribute, Modifiers};

/// What glslang calls the output that is the result of the entry function.
const RESULT_NAME: &str = "@entryPointOutput";

/// An entry point whose function is not lowered yet.
pub struct Entry {
    pub name: Name,
    pub stage: Stage,
    pub wrapper: Function,
    pub interface: Vec<ir::Global>,
    pub workgroup_size: Option<[ir::Const; 3]>,
    pub modes: Vec<Annotation<ExecutionMode>>,
    pub direct3d: ir::Direct3dAttributes,
}

/// Makes an entry point of each function that is selected.
pub fn wrap_selected(c: &mut Checker<'_, '_>, selection: crate::Selection<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let select = if c.diagnostics.is_indexing() { select::select_if_any } else { select::select };
    for (function, stage) in select(c.file, selection)? {
        // The names in its attributes are looked up where the function is declared.
        entries.push(c.beside(function, |c| wrap(c, function, stage))?);
    }
    Ok(entries)
}

/// Builds the body of one entry point.
struct Wrapper<'w, 'c, 'a> {
    c: &'w mut Checker<'c, 'a>,
    stage: Stage,
    /// That of the statements that it makes.
    span: Span,
    body: Vec<Stmt>,
    /// The inputs and outputs, in the order in which they are numbered.
    interface: Vec<ir::Global>,
    modes: Modes,
    distances: Vec<Distance>,
    /// Those so far, none of which may come again.
    semantics: Vec<SemanticUse>,
    /// The views of a hull shader's patches, which its patch constant function shares.
    input_patch: Option<Variable>,
    output_points: Option<Variable>,
    /// A geometry shader's streams, and the view of each.
    streams: Vec<(Type, Variable)>,
}

/// A parameter of an entry function.
struct Parameter {
    name: Name,
    ty: Type,
    direction: Direction,
    modifiers: Modifiers,
    port: Port,
}

impl Parameter {
    fn read(c: &mut Checker<'_, '_>, source: &syntax::Parameter, variable: Variable) -> Result<Self> {
        let modifiers = source.ty.modifiers;
        let ty = c.file.tree.variables[variable].ty;
        let mut port =
            read_port(c, source.attributes, modifiers, source.declarator.annotations, source.declarator.span)?;
        port.order = declared_order(c, &source.ty, ty);
        let data = &c.file.tree.variables[variable];
        Ok(Self { name: data.name.clone(), ty, direction: data.direction(), modifiers, port })
    }
}

/// Makes the function that is the entry point for the user's `function`.
fn wrap(c: &mut Checker<'_, '_>, function: Function, stage: Stage) -> Result<Entry> {
    let name = c.file.tree.functions[function].name.clone();
    let span = c.file.tree.functions[function].span;
    let syntax = source_of(c.file, function)?;
    let modes = Modes::read(c, syntax.attributes, stage, span)?;
    let mut wrapper = Wrapper {
        c,
        stage,
        // A debugger shows the wrapper as the step into the function.
        span: syntax.opening,
        body: Vec::new(),
        interface: Vec::new(),
        modes,
        distances: Vec::new(),
        semantics: Vec::new(),
        input_patch: None,
        output_points: None,
        streams: Vec::new(),
    };
    wrapper.build(function, syntax.attributes)?;
    let Wrapper { body, interface, modes, .. } = wrapper;
    locations::assign(&mut c.file.tree.module, stage, &interface, c.options)?;
    let direct3d = modes::direct3d_attributes(c, syntax.attributes)?;

    // The wrapper takes over the function's name.
    c.file.tree.functions[function].name = format!("{}{name}", c.rules.entry_function_prefix).into();
    let mut data = FunctionData::new(name.clone(), Vec::new(), Type::Void, span);
    data.body = Some(body);
    let wrapper = c.file.tree.functions.push(data);
    let Modes { list: modes, workgroup_size } = modes;
    Ok(Entry { name, stage, wrapper, interface, workgroup_size, modes, direct3d })
}

fn source_of<'a>(file: &Declarations<'a>, function: Function) -> Result<&'a syntax::Function<'a>> {
    let missing = || Diagnostic::internal(file.tree.functions[function].span, "an entry function has no source");
    file.functions.syntax_of(function).ok_or_else(missing)
}

impl Wrapper<'_, '_, '_> {
    /// Fills the body: the call, and around it what the stage needs.
    fn build(&mut self, function: Function, attributes: &[Attribute]) -> Result<()> {
        // A pixel shader with a rasterizer-ordered view is one critical section.
        let is_ordered = |data: &ir::GlobalData| data.resource.is_some_and(|resource| resource.is_ordered);
        let is_interlocked = self.stage == Stage::Fragment && self.c.file.tree.module.globals.values().any(is_ordered);
        if is_interlocked {
            self.instruct(spirv::Op::BeginInvocationInterlockEXT, &[])?;
        }
        match self.stage {
            Stage::TessellationControl => self.hull(function, attributes)?,
            _ => self.call(function, RESULT_NAME, Side::OUTPUT, None)?,
        }
        if is_interlocked {
            self.instruct(spirv::Op::EndInvocationInterlockEXT, &[])?;
        }
        match self.stage {
            Stage::Geometry => self.define_streams()?,
            Stage::Mesh => self.complete_mesh(),
            _ => {}
        }
        self.place_distances()
    }

    /// Adds a statement that evaluates an expression of this `kind`.
    fn run(&mut self, kind: ExprKind, ty: Type) -> Result<()> {
        let expr = self.c.file.tree.add(kind, ty, self.span)?;
        self.body.push(Stmt { kind: StmtKind::Expr(expr), span: self.span });
        Ok(())
    }

    /// Adds a SPIR-V instruction for which HLSL has no intrinsic.
    fn instruct(&mut self, op: spirv::Op, arguments: &[Expr]) -> Result<()> {
        let operands = vec![Operand::Value; arguments.len()];
        let row = self
            .c
            .file
            .intrinsics
            .add_instruction(Instruction { set: Name::default(), opcode: op.0, operands });
        let arguments = self.c.file.tree.list(arguments);
        self.run(ExprKind::Intrinsic(row, arguments), Type::Void)
    }

    /// Stores `value` to a view, or to its element at `index`.
    fn write(&mut self, view: Variable, index: Option<Expr>, value: Expr) -> Result<()> {
        let ty = self.c.type_of(value);
        let mut target = self.c.file.read(view, self.span)?;
        if let Some(index) = index {
            target = self.c.file.tree.add(ExprKind::Index(target, index), ty, self.span)?;
        }
        self.run(ExprKind::Assign(target, value), ty)
    }

    /// Calls `function` with the inputs, and writes what it gives to `outputs`: to their element at `index`, if any.
    fn call(&mut self, function: Function, result_name: &str, outputs: Side, index: Option<Expr>) -> Result<()> {
        let syntax = source_of(self.c.file, function)?;
        let result = self.c.file.tree.functions[function].result;
        let mut port =
            read_port(self.c, syntax.attributes, syntax.result.modifiers, syntax.annotations, syntax.path.span())?;
        // These are the function's, and not its result's.
        port.decorations.clear();
        port.order = declared_order(self.c, &syntax.result, result);
        let mut result_view = None;
        if result != Type::Void {
            result_view = Some(self.output(result_name, result, port, outputs)?);
        }

        let mut arguments = Arguments::new();
        let mut results = Vec::new();
        let variables = self.c.file.tree.functions[function].parameters.clone();
        for (source, variable) in syntax.parameters.iter().zip(variables) {
            let parameter = Parameter::read(self.c, source, variable)?;
            let special = self.special_parameter(function, &parameter)?;
            let uniform = self.c.file.resources.entry_uniforms.get(&variable).copied();
            let argument = match special.or(uniform) {
                Some(argument) => argument,
                None => self.plain_parameter(parameter, outputs, &mut results)?,
            };
            arguments.push(self.c.file.read(argument, self.span)?);
        }

        let call = ExprKind::Call(function, self.c.file.tree.list(&arguments));
        match result_view {
            Some(view) => {
                let value = self.c.file.tree.add(call, result, self.span)?;
                self.write(view, index, value)?;
            }
            None => self.run(call, result)?,
        }
        for (view, local) in results {
            let value = self.c.file.read(local, self.span)?;
            self.write(view, index, value)?;
        }
        Ok(())
    }

    /// The view to which a result or an `out` parameter of type `ty` is written.
    fn output(&mut self, name: &str, ty: Type, port: Port, side: Side) -> Result<Variable> {
        if (self.stage.is_ray_tracing() || self.stage.has_workgroups()) && !self.c.rules.allows_any_result {
            return error(port.span, format!("a {} shader cannot return a value", self.stage.name()));
        }
        let Some(count) = side.count else { return self.view(name, ty, port, side) };
        // A hull shader gives one control point of many. Its first output is what an `OutputPatch` then reads.
        let points = self.c.file.tree.array(ty, count)?;
        let view = self.view(name, points, port, side)?;
        self.output_points.get_or_insert(view);
        Ok(view)
    }

    /// The argument for a parameter that is a plain input, a plain output, or both. An output is added to `results`.
    fn plain_parameter(
        &mut self,
        parameter: Parameter,
        outputs: Side,
        results: &mut Vec<(Variable, Variable)>,
    ) -> Result<Variable> {
        let Parameter { name, ty, direction, port, modifiers } = parameter;
        let is_interpolated = self.stage == Stage::Fragment
            && modifiers.intersects(Modifiers::INTERPOLATION - Modifiers::NO_INTERPOLATION);
        if is_interpolated
            && ty.scalar().is_some_and(|scalar| !scalar.is_float())
            && !semantics::is_system(&port.io.semantic)
            && !self.c.rules.ignores_misplaced_modifiers
        {
            return error(port.span, "only floating-point values can be interpolated");
        }
        let mut input = None;
        if direction != Direction::Out {
            let is_patch = outputs.is_patch || self.stage == Stage::TessellationEvaluation;
            let view = self.view(&name, ty, port.clone(), Side { is_patch, ..Side::INPUT })?;
            if direction == Direction::In {
                return Ok(view);
            }
            input = Some(self.c.file.read(view, port.span)?);
        }
        // The function works on a local, which is copied to the output when it returns.
        let local = self.variable(&name, ty, Storage::Local, port.span);
        self.body.push(Stmt { kind: StmtKind::Declare(local, input), span: self.span });
        results.push((self.output(&name, ty, port, outputs)?, local));
        Ok(local)
    }

    /// The argument for a parameter that only some stage has.
    fn special_parameter(&mut self, function: Function, parameter: &Parameter) -> Result<Option<Variable>> {
        let has = |modifiers| parameter.modifiers.intersects(modifiers);
        let space = match self.stage {
            Stage::Callable => Some(Space::IncomingCallableDataKHR),
            Stage::AnyHit | Stage::ClosestHit | Stage::Miss if parameter.direction != Direction::In => {
                Some(Space::IncomingRayPayloadKHR)
            }
            Stage::AnyHit | Stage::ClosestHit => Some(Space::HitAttributeKHR),
            stage if stage.is_ray_tracing() => {
                return error(parameter.port.span, format!("a {} shader cannot have this parameter", stage.name()));
            }
            Stage::Mesh if has(Modifiers::PAYLOAD) => Some(Space::TaskPayloadWorkgroupEXT),
            _ => None,
        };
        if let Some(space) = space {
            // A payload is shared with another stage, which may look before the function returns.
            self.c.file.tree.functions[function].needs_places = true;
            let lowered = self.c.file.tree.lower_type(parameter.ty);
            let global = self.c.file.tree.module.add_global(parameter.name.clone(), lowered, space);
            self.interface.push(global);
            let variable = self.variable(&parameter.name, parameter.ty, Storage::Global(global), parameter.port.span);
            return Ok(Some(variable));
        }
        Ok(match (self.stage, self.c.kind_of(parameter.ty)) {
            (Stage::Geometry, Some(Kind::Stream(mode))) => Some(self.stream(parameter, mode)?),
            (
                Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry,
                Some(kind @ (Kind::InputPatch | Kind::OutputPatch)),
            ) => Some(self.patch(parameter, kind)?),
            (Stage::Geometry, _) => self.primitive(parameter)?,
            (Stage::Mesh, _) if has(Modifiers::VERTICES | Modifiers::INDICES | Modifiers::PRIMITIVES) => {
                Some(self.mesh_output(parameter)?)
            }
            _ => None,
        })
    }
}
