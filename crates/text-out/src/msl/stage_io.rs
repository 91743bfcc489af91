//! Gathers a stage's inputs and outputs in the structs and parameters that Metal wants.

use base::{Diagnostic, Name, Result, Span};
use ir::{BuiltIn, ExecutionMode, Global, Interpolation, Sampling, Space, Stage};
use passes::resources::Usage;

use super::arguments::Binder;
use super::pipeline::Added;
use super::tessellation::is_in_record;
use super::{built_ins, spell};
use crate::common::put;
use raise::find_built_in;

impl Binder<'_> {
    pub fn bind_stage_io(&mut self) -> Result<()> {
        let (module, options) = (self.types.program.module, self.types.options);
        let [inputs, outputs] = [Space::Input, Space::Output].map(|space| {
            let mut globals: Vec<Global> =
                module.globals.handles().filter(|&it| module.pointer_of(it).space == space).collect();
            globals.sort_by_key(|&global| {
                let io = &module.globals[global].io;
                (io.built_in.is_none(), io.built_in, io.location, io.component, io.index)
            });
            globals.into_iter().partition::<Vec<Global>, _>(|&global| is_in_record(module, global, options))
        });
        let is_parameter = |&global: &Global| {
            module.globals[global].io.built_in.is_some() && module.globals[global].io.location.is_none()
        };
        let (parameters, varyings): (Vec<Global>, Vec<Global>) = inputs.1.into_iter().partition(is_parameter);
        if !varyings.is_empty() {
            let ty = self.signature_struct("in", &varyings)?;
            self.arguments.parameters.push(format!("{ty} in [[stage_in]]"));
            self.hold("in".into(), format!("thread const {ty}&"), &varyings);
        }
        for global in parameters {
            let attribute = self.attribute(global).map_err(|error| error.or_at(module.globals[global].span))?;
            let is_scalar = attribute == "threadgroup_position_in_grid"
                && module.entry_points[0].stage == Stage::TessellationControl;
            self.parameter(
                global,
                self.types.name(if is_scalar { ir::Type::U32 } else { module.pointer_of(global).pointee })?,
                &attribute,
            );
        }
        self.bind_records(&inputs.0, Space::Input)?;
        self.bind_records(&outputs.0, Space::Output)?;
        if module.entry_points[0].stage == Stage::Mesh {
            return self.bind_mesh(outputs.1);
        }
        if !outputs.1.is_empty() {
            let ty = self.signature_struct("out", &outputs.1)?;
            self.arguments.prologue.push(format!("{ty} out = {{}}"));
            self.hold("out".into(), format!("thread {ty}&"), &outputs.1);
            (self.arguments.result, self.arguments.returns_outputs) = (ty.into(), true);
        }
        Ok(())
    }

    /// Declares the struct of the variable `holder`, with a member for each of the `globals`.
    fn signature_struct(&mut self, holder: &str, globals: &[Global]) -> Result<Name> {
        let module = self.types.program.module;
        let ty = self.struct_name(holder);
        let mut text = format!("struct {ty} {{\n");
        let has_position = find_built_in(module, BuiltIn::Position, Space::Output).is_some();
        if holder == "out" && module.entry_points[0].stage != Stage::Fragment && !has_position {
            put!(text, "    float4 {} [[position]];\n", self.names.scope.name("position", ""));
        }
        for &global in globals {
            let (member, spelling) = self.member(global).map_err(|error| error.or_at(module.globals[global].span))?;
            put!(text, "    {member};\n");
            self.names.globals[global] = format!("{holder}.{spelling}").into();
        }
        put!(self.arguments.structs, "{text}}};\n\n");
        Ok(ty)
    }

    /// The declaration of a member, and how it is read.
    fn member(&self, global: Global) -> Result<(String, String)> {
        let module = self.types.program.module;
        let (pointer, io, name) = (module.pointer_of(global), &module.globals[global].io, &self.names.globals[global]);
        let (ty, mut attribute) = (self.types.name(module.types.innermost(pointer.pointee))?, self.attribute(global)?);
        if io.interpolation == Interpolation::PerVertex {
            return Err(Diagnostic::unsupported(Span::NONE, "reading an input at each vertex in MSL"));
        }
        if pointer.pointee.scalar().is_some_and(|it| it.bits() == 64) {
            return Err(Diagnostic::error(Span::NONE, "Metal has no inputs or outputs of 64 bits"));
        }
        let is_fragment_input = module.entry_points[0].stage == Stage::Fragment && pointer.space == Space::Input;
        let perspective = if io.interpolation == Interpolation::Linear { "no_perspective" } else { "perspective" };
        match (io.interpolation, io.sampling) {
            _ if !is_fragment_input || !pointer.pointee.is_float() => {}
            (Interpolation::Flat, _) => attribute.push_str(", flat"),
            _ if io.per_primitive => attribute.push_str(", flat"),
            (_, sampling) if self.types.raised.usage[global].contains(Usage::INTERPOLATED) => {
                self.types.options.require("interpolating at a sample or an offset", [(2, 3); 2])?;
                let declaration = format!("interpolant<{ty}, interpolation::{perspective}> {name} [[{attribute}]]");
                return Ok((declaration, format!("{name}.interpolate_at_{}", spell::sampling_call(sampling))));
            }
            (Interpolation::Perspective, Sampling::Center) => {}
            (_, Sampling::Center) => put!(attribute, ", center_{perspective}"),
            (_, Sampling::Centroid) => put!(attribute, ", centroid_{perspective}"),
            (_, Sampling::Sample) => put!(attribute, ", sample_{perspective}"),
        }
        let dimensions = self.types.program.dimensions(pointer.pointee);
        Ok((
            format!("{ty} {name} [[{attribute}]]{}{dimensions}", if dimensions.is_empty() { "" } else { " " }),
            name.to_string(),
        ))
    }

    fn attribute(&self, global: Global) -> Result<String> {
        let (module, options) = (self.types.program.module, self.types.options);
        let (io, space) = (&module.globals[global].io, module.pointer_of(global).space);
        let (location, component) = (io.location.unwrap_or(0), io.component.unwrap_or(0));
        let past =
            |what| Err(Diagnostic::error(Span::NONE, format!("Metal has {what}, and this is number {location}")));
        Ok(match (io.built_in, module.entry_points[0].stage, space) {
            (Some(BuiltIn::ClipDistance), ..) if io.location.is_some() => {
                format!("user(clip{})", 4 * location + component)
            }
            (Some(BuiltIn::CullDistance), ..) => format!("user(cull{})", 4 * location + component),
            (Some(BuiltIn::Position), ..) if io.invariant => {
                options.require("an invariant position", [(2, 1); 2]).map(|()| "position, invariant")?.into()
            }
            (Some(kind), ..) => built_ins::attribute(module, global, kind, options)?.into(),
            (None, Stage::Vertex, Space::Input) if location > 30 => return past("vertex attributes 0 to 30"),
            (None, Stage::Fragment, Space::Output) if location > 7 => return past("colour outputs 0 to 7"),
            (None, Stage::Vertex, Space::Input) => format!("attribute({location})"),
            (None, Stage::Fragment, Space::Output) => match io.index {
                Some(index) => format!("color({location}), index({index})"),
                None => format!("color({location})"),
            },
            _ if component > 0 => format!("user(locn{location}_{component})"),
            _ => format!("user(locn{location})"),
        })
    }

    fn bind_mesh(&mut self, outputs: Vec<Global>) -> Result<()> {
        let module = self.types.program.module;
        let entry = &module.entry_points[0];
        let (primitive, vertex): (Vec<Global>, Vec<Global>) =
            outputs.into_iter().partition(|&it| module.globals[it].io.per_primitive);
        let mut structs = Vec::new();
        for (holder, globals) in [("out", vertex), ("primitive_out", primitive)] {
            let ty = if globals.is_empty() { "void".into() } else { self.signature_struct(holder, &globals)? };
            if !globals.is_empty() {
                self.arguments.prologue.push(format!("{ty} {holder} = {{}}"));
                self.hold(holder.into(), format!("thread {ty}&"), &globals);
            }
            structs.push(ty);
        }
        let most = |mode| entry.mode(mode).and_then(|words| words.first().copied()).unwrap_or(1);
        let shapes = [(ExecutionMode::OutputPoints, "point"), (ExecutionMode::OutputLinesEXT, "line")];
        let shape = shapes.into_iter().find(|it| entry.mode(it.0).is_some()).map_or("triangle", |it| it.1);
        let (vertices, primitives) = (most(ExecutionMode::OutputVertices), most(ExecutionMode::OutputPrimitivesEXT));
        for (&mesh, _) in self.types.raised.added.iter().filter(|it| *it.1 == Added::Mesh) {
            self.parameter(
                mesh,
                format!("mesh<{}, {vertices}, {primitives}, topology::{shape}>", structs.join(", ")),
                "",
            );
        }
        Ok(())
    }
}
