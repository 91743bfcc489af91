//! Entry points. Each is a wrapper that reads the inputs, calls the user's function, and writes the outputs.

mod built_ins;
mod interface;
mod locations;
mod modes;
mod requirements;
mod semantics;
mod stages;
pub use modes::check_attributes;
pub use requirements::finish;

use base::{Diagnostic, Name, Result, Span};
use ir::{Annotation, ExecutionMode, Space, Stage};
use sema::{Arguments, Direction, Expr, ExprKind, Function, FunctionData, Stmt, StmtKind, Storage, Type, Variable};

use self::built_ins::Distance;
use self::interface::Side;
use crate::check::Checker;
use crate::check::record::read_port;
use crate::check::types::declared_order;
use crate::declared::types::Port;
use crate::error::error;
use crate::intrinsics::{Instruction, Operand};
use crate::objects::Kind;
use crate::syntax;
use crate::syntax::Modifiers;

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
    for (function, stage) in select(c, selection.name, selection.stage)? {
        entries.push(wrap(c, function, stage)?);
    }
    Ok(entries)
}

/// The functions to compile as entry points, and their stages.
pub fn select(c: &Checker<'_, '_>, name: Option<&str>, stage: Option<Stage>) -> Result<Vec<(Function, Stage)>> {
    let defined = || {
        c.file
            .functions
            .free
            .iter()
            .filter_map(|&it| Some((it, c.file.functions.syntax_of(it).filter(|it| it.body.is_some())?)))
    };
    let mut marked = Vec::new();
    for (function, syntax) in defined() {
        let is_wanted = c.options.library || name.is_none_or(|name| c.file.tree.functions[function].name == name);
        marked.extend(
            modes::declared_stage(c, syntax)
                .or_else(|error| if is_wanted { Err(error) } else { Ok(None) })?
                .map(|stage| (function, stage)),
        );
    }
    let is_open = name.is_none() && stage.is_none();
    if c.options.library || is_open && !marked.is_empty() {
        return Ok(marked);
    }
    let name_of = |function: Function| c.file.tree.functions[function].name.as_str();
    let stage_of = |function| {
        marked.iter().find(|it| it.0 == function).map(|it| it.1).or_else(|| modes::evident_stage(c, function))
    };
    let likely: Vec<_> = defined()
        .map(|it| it.0)
        .filter(|&it| stage_of(it).is_some_and(|it| stage.is_none_or(|wanted| wanted == it)))
        .collect();
    let namesakes = || defined().map(|it| it.0).filter(|&function| name_of(function) == name.unwrap_or("main"));
    let named = namesakes().max_by_key(|&function| c.file.is_outermost(function));
    let twin = namesakes().find(|&it| Some(it) != named && c.file.is_outermost(it));
    if let Some(twin) = twin.filter(|_| !c.rules.allows_overloaded_entry) {
        return error(c.file.tree.functions[twin].span, format!("the entry point `{}` is overloaded", name_of(twin)));
    }
    let Some(function) = named.or(likely.first().copied().filter(|_| name.is_none() && likely.len() == 1)) else {
        let listed = if likely.is_empty() { defined().map(|it| it.0).collect() } else { likely };
        let names: Vec<_> = listed.iter().take(20).map(|&function| format!("`{}`", name_of(function))).collect();
        let span = listed.last().map_or(Span::NONE, |&function| c.file.tree.functions[function].span);
        let error = Diagnostic::error(span, format!("there is no entry point called `{}`", name.unwrap_or("main")));
        return Err(if names.is_empty() { error } else { error.hint(format!("the file has {}", names.join(", "))) });
    };
    let unsettled = || {
        Diagnostic::error(
            c.file.tree.functions[function].span,
            format!("the stage of `{}` is not evident", name_of(function)),
        )
    };
    Ok(vec![(
        function,
        stage.or_else(|| stage_of(function)).ok_or_else(|| unsettled().hint("name it with `--stage`"))?,
    )])
}

struct Wrapper<'w, 'c, 'a> {
    c: &'w mut Checker<'c, 'a>,
    stage: Stage,
    span: Span,
    body: Vec<Stmt>,
    interface: Vec<ir::Global>,
    workgroup_size: Option<[ir::Const; 3]>,
    modes: Vec<Annotation<ExecutionMode>>,
    distances: Vec<Distance>,
    /// The place, the stream, the name and the index of each semantic so far.
    semantics: Vec<(String, u32, String, u32)>,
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

pub fn wrap(c: &mut Checker<'_, '_>, function: Function, stage: Stage) -> Result<Entry> {
    let FunctionData { name, span, .. } = c.file.tree.functions[function].clone();
    let (wrapper, interface, workgroup_size, modes) = c.beside(function, |c| {
        let (body, interface, modes, distances, semantics, streams) = Default::default();
        let (workgroup_size, input_patch, output_points) = (None, None, None);
        let mut wrapper = Wrapper {
            c,
            stage,
            span,
            body,
            interface,
            workgroup_size,
            modes,
            distances,
            semantics,
            input_patch,
            output_points,
            streams,
        };
        wrapper.build(function).map(|()| (wrapper.body, wrapper.interface, wrapper.workgroup_size, wrapper.modes))
    })?;
    locations::assign(&mut c.file.tree.module, stage, &interface, c.options)?;
    let direct3d = c.beside(function, |c| modes::direct3d_attributes(c, function))?;
    c.file.tree.functions[function].name = format!("{}{name}", c.rules.entry_function_prefix).into();
    let wrapper = c
        .file
        .tree
        .functions
        .push(FunctionData { body: Some(wrapper), ..FunctionData::new(name.clone(), Vec::new(), Type::Void, span) });
    Ok(Entry { name, stage, wrapper, interface, workgroup_size, modes, direct3d })
}

impl<'a> Wrapper<'_, '_, 'a> {
    fn syntax(&self, function: Function) -> Result<&'a syntax::Function<'a>> {
        self.c
            .file
            .functions
            .syntax_of(function)
            .ok_or_else(|| Diagnostic::internal(self.span, "an entry function has no source"))
    }

    fn build(&mut self, function: Function) -> Result<()> {
        let attributes = self.syntax(function)?.attributes;
        self.read_attributes(attributes)?;
        // A debugger shows the wrapper as the step into the function.
        self.span = self.syntax(function)?.opening;
        let mut resources = self.c.file.tree.module.globals.values().filter_map(|data| data.resource.as_ref());
        let is_ordered = self.stage == Stage::Fragment && resources.any(|resource| resource.is_ordered);
        drop(resources);
        if is_ordered {
            self.instruct(spirv::Op::BeginInvocationInterlockEXT, &[])?;
        }
        match self.stage {
            Stage::TessellationControl => self.hull(function, attributes)?,
            _ => self.call(function, "@entryPointOutput", Side::OUTPUT, None)?,
        }
        if is_ordered {
            self.instruct(spirv::Op::EndInvocationInterlockEXT, &[])?;
        }
        match self.stage {
            Stage::Geometry => self.define_streams()?,
            Stage::Mesh => self.complete_mesh(),
            _ => {}
        }
        self.place_distances()
    }

    fn run(&mut self, expr: Expr) {
        self.body.push(Stmt { kind: StmtKind::Expr(expr), span: self.span });
    }

    fn instruct(&mut self, op: spirv::Op, arguments: &[Expr]) -> Result<()> {
        let instruction =
            Instruction { set: Name::default(), opcode: op.0, operands: vec![Operand::Value; arguments.len()] };
        let kind = ExprKind::Intrinsic(self.c.file.intrinsics.add_instruction(instruction), arguments.into());
        self.c.file.tree.add(kind, Type::Void, self.span).map(|expr| self.run(expr))
    }

    /// Stores `value` to a view, or to its element at `index`.
    fn write(&mut self, view: Variable, index: Option<Expr>, value: Expr) -> Result<()> {
        let (mut target, ty) = (self.c.file.read(view, self.span)?, self.c.type_of(value));
        if let Some(index) = index {
            target = self.c.file.tree.add(ExprKind::Index(target, index), ty, self.span)?;
        }
        self.c.file.tree.add(ExprKind::Assign(target, value), ty, self.span).map(|assign| self.run(assign))
    }

    /// Calls `function` with the inputs, and writes what it gives to `outputs`: to their element at `index`, if any.
    fn call(&mut self, function: Function, result_name: &str, outputs: Side, index: Option<Expr>) -> Result<()> {
        let (syntax, result) = (self.syntax(function)?, self.c.file.tree.functions[function].result);
        let port =
            read_port(self.c, syntax.attributes, syntax.result.modifiers, syntax.annotations, syntax.name.span())?;
        let port = Port { decorations: Vec::new(), order: declared_order(self.c, &syntax.result, result), ..port };
        let result_view =
            (result != Type::Void).then(|| self.output(result_name, result, port, outputs)).transpose()?;
        self.output_points = self.output_points.or(result_view.filter(|_| index.is_some()));
        let (mut arguments, mut results) = (Arguments::new(), Vec::new());
        for (source, variable) in syntax.parameters.iter().zip(self.c.file.tree.functions[function].parameters.clone())
        {
            let port = read_port(
                self.c,
                source.attributes,
                source.ty.modifiers,
                source.declarator.annotations,
                source.declarator.span,
            )?;
            let port =
                Port { order: declared_order(self.c, &source.ty, self.c.file.tree.variables[variable].ty), ..port };
            let data = &self.c.file.tree.variables[variable];
            let parameter = Parameter {
                name: data.name.clone(),
                ty: data.ty,
                direction: data.direction(),
                modifiers: source.ty.modifiers,
                port,
            };
            let argument = match self.special_parameter(function, &parameter)?.or(self
                .c
                .file
                .resources
                .entry_uniforms
                .get(&variable)
                .copied())
            {
                Some(argument) => argument,
                None => self.plain_parameter(parameter, outputs, &mut results)?,
            };
            arguments.push(self.c.file.read(argument, self.span)?);
        }
        let call = self.c.file.tree.add(ExprKind::Call(function, arguments), result, self.span)?;
        match result_view {
            Some(view) => self.write(view, index, call)?,
            None => self.run(call),
        }
        results.into_iter().try_for_each(|(view, local)| {
            self.c.file.read(local, self.span).and_then(|value| self.write(view, index, value))
        })
    }

    fn output(&mut self, name: &str, ty: Type, port: Port, side: Side) -> Result<Variable> {
        if (self.stage.is_ray_tracing() || self.stage.has_workgroups()) && !self.c.rules.allows_any_result {
            return error(port.span, format!("a {} shader cannot return a value", self.stage.name()));
        }
        let ty = side.count.map_or(Ok(ty), |count| self.c.file.tree.array(ty, count))?;
        self.view(name, ty, port, side)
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
        let inputs = Side { is_patch: outputs.is_patch || self.stage == Stage::TessellationEvaluation, ..Side::INPUT };
        let input = (direction != Direction::Out).then(|| self.view(&name, ty, port.clone(), inputs)).transpose()?;
        if let Some(input) = input.filter(|_| direction == Direction::In) {
            return Ok(input);
        }
        let (local, value) = (
            self.variable(&name, ty, Storage::Local, port.span),
            input.map(|it| self.c.file.read(it, port.span)).transpose()?,
        );
        self.body.push(Stmt { kind: StmtKind::Declare(local, value), span: self.span });
        results.push((self.output(&name, ty, port, outputs)?, local));
        self.output_points = self.output_points.or(results.last().filter(|_| outputs.count.is_some()).map(|it| it.0));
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
            self.c.file.tree.functions[function].needs_places = true;
            let lowered = self.c.file.tree.lower_type(parameter.ty);
            let global = self.c.file.tree.module.add_global(parameter.name.clone(), lowered, space);
            self.interface.push(global);
            return Ok(Some(self.variable(
                &parameter.name,
                parameter.ty,
                Storage::Global(global),
                parameter.port.span,
            )));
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
