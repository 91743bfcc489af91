//! What hull, domain, geometry and mesh shaders have beyond plain inputs and outputs.

use base::Result;
use ir::{BuiltIn, ExecutionMode as Mode, Op, Stage};
use sema::{Expr, ExprKind, Function, Stmt, StmtKind, Storage, Type, Variable};

use super::interface::Side;
use super::modes::PRIMITIVES;
use super::{Parameter, Wrapper};
use crate::check::attribute::attribute_number;
use crate::check::operator::apply_operation;
use crate::declared::types::Port;
use crate::error::error;
use crate::objects::Kind;
use crate::syntax::{Attribute, Modifiers};
use crate::{attributes, intrinsics};

impl Wrapper<'_, '_, '_> {
    /// The statements that `fill` adds.
    fn capture(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Stmt>> {
        let outer = std::mem::take(&mut self.body);
        fill(self).map(|()| std::mem::replace(&mut self.body, outer))
    }

    /// Runs what `fill` adds only if `value` equals `number`.
    fn when(&mut self, value: Expr, number: u32, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let number = self.c.file.tree.number(number, self.span);
        let (condition, then) =
            (apply_operation(self.c.file, Op::Equal, &[value, number], Type::BOOL, self.span)?, self.capture(fill)?);
        self.body.push(Stmt {
            kind: StmtKind::If { condition, then, otherwise: Vec::new(), hint: ir::Flags::empty() },
            span: self.span,
        });
        Ok(())
    }

    /// Each invocation writes its control point. Then the first runs the patch constant function.
    pub(super) fn hull(&mut self, function: Function, attributes: &[Attribute]) -> Result<()> {
        let count = attribute_number(self.c, attributes, "outputcontrolpoints")?;
        let count = self.required(count, "outputcontrolpoints")?;
        self.set_mode(Mode::OutputVertices, &[count]);
        let id = self.built_in("InvocationId", Type::U32, BuiltIn::InvocationId, &Port::default(), Side::INPUT);
        let id = self.variable("InvocationId", Type::U32, Storage::Global(id), self.span);
        let id = self.c.file.read(id, self.span)?;
        self.call(function, "@entryPointOutput", Side { count: Some(count.max(1)), ..Side::OUTPUT }, Some(id))?;
        let attribute = attributes::find(self.c.interner, attributes, "patchconstantfunc");
        if attribute.is_none() && self.c.rules.has_optional_attributes {
            return Ok(());
        }
        let attribute = self.required(attribute, "patchconstantfunc")?;
        let name = attributes::text_argument(self.c.interner, attribute, 0)?;
        let is_it = |&it: &Function| {
            self.c.file.tree.functions[it].name == name && self.c.file.tree.functions[it].body.is_some()
        };
        let Some(constants) = self.c.file.functions.free.iter().copied().rfind(is_it) else {
            return error(attribute.name.span, format!("there is no patch constant function `{name}`"));
        };
        for (barrier, _) in intrinsics::rows("patch barrier", None) {
            self.c
                .file
                .tree
                .add(ExprKind::Intrinsic(barrier, Default::default()), Type::Void, self.span)
                .map(|it| self.run(it))?;
        }
        self.when(id, 0, |this| {
            this.call(constants, "@patchConstantOutput", Side { is_patch: true, ..Side::OUTPUT }, None)
        })
    }

    pub(super) fn patch(&mut self, parameter: &Parameter, kind: Kind) -> Result<Variable> {
        let (ty, span) = (parameter.ty, parameter.port.span);
        let count = self.c.file.tree.types.as_object(ty).map(|patch| patch.count);
        let shared = match kind {
            Kind::OutputPatch if self.stage == Stage::TessellationControl => self.output_points,
            _ if self.input_patch.is_none() => {
                let view = self.view(&parameter.name, ty, parameter.port.clone(), Side { count, ..Side::INPUT })?;
                Some(*self.input_patch.insert(view))
            }
            _ => self.input_patch,
        };
        let lowered = self.c.file.tree.lower_type(ty);
        match shared.filter(|&view| self.c.file.tree.lower_type(self.c.file.tree.variables[view].ty) == lowered) {
            Some(view) => Ok(self.variable(&parameter.name, ty, Storage::Converted(view), span)),
            None => error(span, "this patch does not match the hull shader's control points"),
        }
    }

    /// The vertices that a geometry shader reads, if `parameter` is those.
    pub(super) fn primitive(&mut self, parameter: &Parameter) -> Result<Option<Variable>> {
        let Some(&(_, mode, count)) = PRIMITIVES.iter().find(|it| parameter.modifiers.contains(it.0)) else {
            return Ok(None);
        };
        let is_empty = self.c.file.tree.types.summary(parameter.ty).leaves == 0;
        let Some(count) = self
            .c
            .file
            .tree
            .types
            .as_array(parameter.ty)
            .map(|array| array.count)
            .filter(|&it| it == count || is_empty)
        else {
            return error(parameter.port.span, format!("this primitive is an array of {count} vertices"));
        };
        self.set_mode(mode, &[]);
        self.view(&parameter.name, parameter.ty, parameter.port.clone(), Side { count: Some(count), ..Side::INPUT })
            .map(Some)
    }

    /// The value of a stream is its number.
    pub(super) fn stream(&mut self, parameter: &Parameter, mode: Mode) -> Result<Variable> {
        let side = Side { stream: self.streams.len() as u32, ..Side::OUTPUT };
        let view = self.view(&parameter.name, self.c.file.argument_of(parameter.ty), parameter.port.clone(), side)?;
        self.streams.push((parameter.ty, view));
        self.set_mode(mode, &[]);
        let number = self.c.file.tree.module.number(side.stream);
        Ok(self.variable(&parameter.name, parameter.ty, Storage::Constant(number), parameter.port.span))
    }

    pub(super) fn define_streams(&mut self) -> Result<()> {
        if !self.modes.iter().any(|mode| PRIMITIVES.iter().any(|it| it.1 == mode.kind)) {
            return error(self.span, "a geometry shader needs an input that is a `point`, a `line` or a `triangle`");
        }
        if self.streams.is_empty() {
            self.set_mode(Mode::OutputPoints, &[]);
        }
        let ops = [
            [spirv::Op::EmitVertex, spirv::Op::EmitStreamVertex],
            [spirv::Op::EndPrimitive, spirv::Op::EndStreamPrimitive],
        ];
        let is_alone = self.streams.len() == 1;
        for ((ty, view), number) in self.streams.clone().into_iter().zip(0u32..) {
            for (method, [alone, numbered]) in
                self.c.file.functions.stream_methods(&mut self.c.file.tree, ty).into_iter().zip(ops)
            {
                let parameters = self.c.file.tree.functions[method].parameters.clone();
                let values =
                    parameters.iter().map(|&it| self.c.file.read(it, self.span)).collect::<Result<Vec<_>>>()?;
                let emit = |this: &mut Self| {
                    values.get(1).map_or(Ok(()), |&vertex| this.write(view, None, vertex))?;
                    let number = this.c.file.tree.number(number, this.span);
                    if is_alone { this.instruct(alone, &[]) } else { this.instruct(numbered, &[number]) }
                };
                let body =
                    self.capture(|this| if is_alone { emit(this) } else { this.when(values[0], number, emit) })?;
                self.c.file.tree.functions[method].body.get_or_insert_default().extend(body);
            }
        }
        Ok(())
    }

    pub(super) fn mesh_output(&mut self, parameter: &Parameter) -> Result<Variable> {
        let (name, ty, port) = (&parameter.name, parameter.ty, &parameter.port);
        let Some(array) = self.c.file.tree.types.as_array(ty) else {
            return error(port.span, "the output of a mesh shader must be an array");
        };
        let is_vertices = parameter.modifiers.contains(Modifiers::VERTICES);
        self.set_mode(if is_vertices { Mode::OutputVertices } else { Mode::OutputPrimitivesEXT }, &[array.count]);
        if !parameter.modifiers.contains(Modifiers::INDICES) {
            return self.view(
                name,
                ty,
                port.clone(),
                Side { count: Some(array.count), is_per_primitive: !is_vertices, ..Side::OUTPUT },
            );
        }
        let built_in = match (array.element.scalar(), array.element.shape().count()) {
            (Some(ir::Scalar::U32), 1) => BuiltIn::PrimitivePointIndicesEXT,
            (Some(ir::Scalar::U32), 2) => BuiltIn::PrimitiveLineIndicesEXT,
            (Some(ir::Scalar::U32), 3) => BuiltIn::PrimitiveTriangleIndicesEXT,
            _ => return error(port.span, "the indices of a mesh must be `uint2` or `uint3`"),
        };
        let global = self.built_in(name, ty, built_in, port, Side::OUTPUT);
        Ok(self.variable(name, ty, Storage::Global(global), port.span))
    }

    /// Vulkan wants both counts, and neither may be 0.
    pub(super) fn complete_mesh(&mut self) {
        for mode in [Mode::OutputVertices, Mode::OutputPrimitivesEXT] {
            if !self.modes.iter().any(|it| it.kind == mode) {
                self.set_mode(mode, &[1]);
            }
        }
    }
}
