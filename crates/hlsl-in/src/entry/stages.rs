//! What hull, domain, geometry and mesh shaders have beyond plain inputs and outputs.

use base::Result;
use ir::{BuiltIn, ExecutionMode as Mode, Op, Stage};
use sema::{Expr, ExprKind, Function, Stmt, StmtKind, Storage, Type, Variable};

use super::interface::Side;
use super::modes::{PRIMITIVES, missing_attribute};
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
        fill(self)?;
        Ok(std::mem::replace(&mut self.body, outer))
    }

    /// Runs what `fill` adds only if `value` equals `number`.
    fn when(&mut self, value: Expr, number: u32, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let number = self.c.file.tree.number(number, self.span);
        let condition = apply_operation(self.c.file, Op::Equal, &[value, number], Type::BOOL, self.span)?;
        let then = self.capture(fill)?;
        let kind = StmtKind::If { condition, then, otherwise: Vec::new(), hint: ir::Flags::empty() };
        self.body.push(Stmt { kind, span: self.span });
        Ok(())
    }

    /// Calls an intrinsic that no source can name.
    fn run_hidden(&mut self, name: &str) -> Result<()> {
        for (row, _) in intrinsics::rows(name, None) {
            self.run(ExprKind::Intrinsic(row, sema::List::EMPTY), Type::Void)?;
        }
        Ok(())
    }

    /// Each invocation writes its control point. Then the first runs the patch constant function.
    pub(super) fn hull(&mut self, function: Function, attributes: &[Attribute]) -> Result<()> {
        let Some(count) = attribute_number(self.c, attributes, "outputcontrolpoints")? else {
            return missing_attribute(self.stage, "outputcontrolpoints", self.span);
        };
        self.modes.set(Mode::OutputVertices, &[count]);
        // In Direct3D each of the two functions starts from the statics' first values, so DXIL must tell where those end.
        if self.c.options.is_for_direct3d() {
            self.run_hidden("start of the control point")?;
        }
        let id = self.built_in("InvocationId", Type::U32, BuiltIn::InvocationId, &Port::default(), Side::INPUT);
        let id = self.variable("InvocationId", Type::U32, Storage::Global(id), self.span);
        let id = self.c.file.read(id, self.span)?;
        self.call(function, super::RESULT_NAME, Side { count: Some(count.max(1)), ..Side::OUTPUT }, Some(id))?;

        let attribute = match attributes::find(self.c.interner, attributes, "patchconstantfunc") {
            Some(attribute) => attribute,
            None if self.c.rules.has_optional_attributes => return Ok(()),
            None => return missing_attribute(self.stage, "patchconstantfunc", self.span),
        };
        let name = attributes::text_argument(self.c.interner, attribute, 0)?;
        let file = &self.c.file;
        let namesakes = file
            .functions
            .defined()
            .filter(|&(function, _)| file.tree.functions[function].name == name);
        let Some((constants, _)) = namesakes.last() else {
            return error(attribute.name.span, format!("there is no patch constant function `{name}`"));
        };
        // It may read the points that the other invocations write.
        self.run_hidden("patch barrier")?;
        let outputs = Side { is_patch: true, ..Side::OUTPUT };
        self.when(id, 0, |this| this.call(constants, "@patchConstantOutput", outputs, None))
    }

    /// The argument for an `InputPatch` or an `OutputPatch`. Both functions of a hull shader see the same globals.
    pub(super) fn patch(&mut self, parameter: &Parameter, kind: Kind) -> Result<Variable> {
        let Parameter { ref name, ty, ref port, .. } = *parameter;
        let is_own_output = kind == Kind::OutputPatch && self.stage == Stage::TessellationControl;
        if !is_own_output && self.input_patch.is_none() {
            let count = self.c.file.tree.types.as_object(ty).map(|patch| patch.count);
            self.input_patch = Some(self.view(name, ty, port.clone(), Side { count, ..Side::INPUT })?);
        }
        let shared = if is_own_output { self.output_points } else { self.input_patch };
        let tree = &mut self.c.file.tree;
        let lowered = tree.lower_type(ty);
        match shared {
            Some(view) if tree.lower_type(tree.variables[view].ty) == lowered => {
                Ok(self.variable(name, ty, Storage::Converted(view), port.span))
            }
            _ => error(port.span, "this patch does not match the hull shader's control points"),
        }
    }

    /// The vertices that a geometry shader reads, if `parameter` is those.
    pub(super) fn primitive(&mut self, parameter: &Parameter) -> Result<Option<Variable>> {
        let Parameter { ref name, ty, ref port, modifiers, .. } = *parameter;
        let Some(&(_, mode, vertices)) = PRIMITIVES.iter().find(|&&(modifier, ..)| modifiers.contains(modifier)) else {
            return Ok(None);
        };
        // An array of empty structs only names the primitive, so its length does not matter.
        let types = &self.c.file.tree.types;
        let count = match types.as_array(ty) {
            Some(array) if array.count == vertices || types.summary(ty).leaves == 0 => array.count,
            _ => return error(port.span, format!("this primitive is an array of {vertices} vertices")),
        };
        self.modes.set(mode, &[]);
        self.view(name, ty, port.clone(), Side { count: Some(count), ..Side::INPUT })
            .map(Some)
    }

    /// The value of a stream is its number.
    pub(super) fn stream(&mut self, parameter: &Parameter, mode: Mode) -> Result<Variable> {
        let side = Side { stream: self.streams.len() as u32, ..Side::OUTPUT };
        let view = self.view(&parameter.name, self.c.file.argument_of(parameter.ty), parameter.port.clone(), side)?;
        self.streams.push((parameter.ty, view));
        self.modes.set(mode, &[]);
        let number = self.c.file.tree.module.number(side.stream);
        Ok(self.variable(&parameter.name, parameter.ty, Storage::Constant(number), parameter.port.span))
    }

    /// Gives `Append` and `RestartStrip` their bodies, now that it is known which outputs they write.
    pub(super) fn define_streams(&mut self) -> Result<()> {
        if !PRIMITIVES.iter().any(|&(_, mode, _)| self.modes.has(mode)) {
            return error(self.span, "a geometry shader needs an input that is a `point`, a `line` or a `triangle`");
        }
        // Vulkan wants a topology even if nothing is emitted.
        if self.streams.is_empty() {
            self.modes.set(Mode::OutputPoints, &[]);
        }
        for ((ty, view), number) in self.streams.clone().into_iter().zip(0..) {
            let [append, restart] = self.c.file.functions.stream_methods(&mut self.c.file.tree, ty);
            self.extend_method(append, view, number, [spirv::Op::EmitVertex, spirv::Op::EmitStreamVertex])?;
            self.extend_method(restart, view, number, [spirv::Op::EndPrimitive, spirv::Op::EndStreamPrimitive])?;
        }
        Ok(())
    }

    /// Adds to a method what it does for one stream: it writes its vertex, if it takes one, and runs one of `ops`.
    fn extend_method(&mut self, method: Function, view: Variable, number: u32, ops: [spirv::Op; 2]) -> Result<()> {
        let [for_only_stream, for_numbered_stream] = ops;
        let is_alone = self.streams.len() == 1;
        let mut arguments = Vec::new();
        for parameter in self.c.file.tree.functions[method].parameters.clone() {
            arguments.push(self.c.file.read(parameter, self.span)?);
        }
        let emit = |this: &mut Self| {
            if let [_, vertex] = arguments[..] {
                this.write(view, None, vertex)?;
            }
            let number = this.c.file.tree.number(number, this.span);
            if is_alone {
                this.instruct(for_only_stream, &[])
            } else {
                this.instruct(for_numbered_stream, &[number])
            }
        };
        // Streams of one type share their methods, which tell them apart by their values.
        let body = self.capture(|this| if is_alone { emit(this) } else { this.when(arguments[0], number, emit) })?;
        self.c.file.tree.functions[method].body.get_or_insert_default().extend(body);
        Ok(())
    }

    /// The argument for `vertices`, `primitives` or `indices`, which the function writes in place.
    pub(super) fn mesh_output(&mut self, parameter: &Parameter) -> Result<Variable> {
        let Parameter { ref name, ty, ref port, .. } = *parameter;
        let Some(array) = self.c.file.tree.types.as_array(ty) else {
            return error(port.span, "the output of a mesh shader must be an array");
        };
        let is_vertices = parameter.modifiers.contains(Modifiers::VERTICES);
        self.modes
            .set(if is_vertices { Mode::OutputVertices } else { Mode::OutputPrimitivesEXT }, &[array.count]);
        if !parameter.modifiers.contains(Modifiers::INDICES) {
            let side = Side { count: Some(array.count), is_per_primitive: !is_vertices, ..Side::OUTPUT };
            return self.view(name, ty, port.clone(), side);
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
            if !self.modes.has(mode) {
                self.modes.set(mode, &[1]);
            }
        }
    }
}
