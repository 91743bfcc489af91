//! Gathers a stage's inputs and outputs in the structs and parameters of the entry point, with their semantics.

use base::{Diagnostic, HashSet, Name, Result, Span};
use ir::{BuiltIn as B, ExecutionMode as M, Global, Interpolation, Module, Sampling, Scalar, Space, Stage};

use super::Version;
use super::dialect::Hlsl;
use crate::common::{Dialect, Inventory, Names, parameter_list, put};
use crate::raise::is_arrayed;

/// A struct of inputs or outputs.
#[derive(Default)]
pub struct Group {
    ty: Name,
    pub variable: Name,
    members: Vec<(Global, Name)>,
    /// If other functions than the entry point use it, the variable is static. This is then the parameter's name.
    argument: Option<Name>,
}

pub struct Signature {
    input: Group,
    /// A geometry shader's inputs for each vertex.
    vertices: Group,
    pub output: Group,
    /// The parameter that a geometry shader appends to.
    pub stream: Option<Name>,
}

impl Signature {
    pub fn new(module: &Module, inventory: &Inventory, names: &mut Names) -> Result<Self> {
        let entry = &module.entry_points[0];
        let shared = module.globals_used(&inventory.functions[..inventory.functions.len() - 1]);
        let mut group = |space, arrayed, [ty, variable]: [&str; 2]| {
            let belongs =
                |&global: &Global| module.pointer_of(global).space == space && is_arrayed(module, global) == arrayed;
            let mut globals: Vec<Global> = module.globals.handles().filter(belongs).collect();
            // Direct3D links stages by the order of their members, so what only one of them has goes last.
            globals.sort_by_key(|&it| {
                (module.globals[it].io.built_in, module.globals[it].io.location, module.globals[it].io.index)
            });
            if globals.is_empty()
                && (space, entry.stage) != (Space::Output, Stage::Geometry)
                && !(arrayed && entry.stage == Stage::Geometry)
            {
                return Group::default();
            }
            let [ty, variable] = [ty, variable].map(|name| names.scope.name(name, ""));
            let argument =
                globals.iter().any(|&it| shared[it]).then(|| names.scope.name(&format!("stage_{variable}"), ""));
            let mut inside = names.scope.fresh();
            let member = |global: Global| {
                let data = &module.globals[global];
                let name = inside
                    .name(&data.io.built_in.map_or(data.name.clone(), |kind| format!("{kind:?}").into()), "value");
                names.records.extend(arrayed.then(|| (global, variable.clone())));
                names.globals[global] = if arrayed { name.clone() } else { format!("{variable}.{name}").into() };
                (global, name)
            };
            Group { members: globals.into_iter().map(member).collect(), ty, variable, argument }
        };
        let (input, vertices) =
            (group(Space::Input, false, ["Input", "input"]), group(Space::Input, true, ["Vertex", "corners"]));
        let output = group(Space::Output, false, ["Output", "output"]);
        if entry.stage == Stage::Fragment && !vertices.members.is_empty() {
            return Err(Diagnostic::unsupported(Span::NONE, "reading an input at each vertex in HLSL"));
        }
        Ok(Self {
            input,
            vertices,
            output,
            stream: (entry.stage == Stage::Geometry).then(|| names.scope.name("stream", "")),
        })
    }

    pub fn returns_output(&self) -> bool {
        self.stream.is_none() && !self.output.members.is_empty()
    }
}

/// Every integer is unsigned.
pub fn scalar(kind: B) -> Option<Scalar> {
    let is_other =
        matches!(kind, B::Position | B::FragCoord | B::PointSize | B::ClipDistance | B::CullDistance | B::FragDepth)
            || matches!(
                kind,
                B::FrontFacing | B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::PointCoord | B::SamplePosition
            );
    (!is_other).then_some(Scalar::U32)
}

/// The primitive that a geometry shader takes, and how many vertices that has.
fn input_primitive(module: &Module) -> (&'static str, u32) {
    let kinds = [
        (M::InputPoints, "point", 1),
        (M::InputLines, "line", 2),
        (M::InputLinesAdjacency, "lineadj", 4),
        (M::InputTrianglesAdjacency, "triangleadj", 6),
    ];
    kinds.into_iter().find(|it| module.entry_points[0].mode(it.0).is_some()).map_or(("triangle", 3), |it| (it.1, it.2))
}

impl Hlsl<'_> {
    pub fn write_signature_structs(&mut self, out: &mut String) -> Result<()> {
        let (module, signature) = (self.program.module, self.signature);
        for group in
            [&signature.vertices, &signature.input, &signature.output].into_iter().filter(|it| !it.ty.is_empty())
        {
            // Semantics that came with the source are kept, unless that would leave a member without one of its own.
            let mut seen = HashSet::default();
            let mut varyings =
                group.members.iter().map(|it| &module.globals[it.0].io).filter(|io| io.built_in.is_none());
            let keeps = varyings.all(|io| is_identifier(&io.semantic) && seen.insert(io.semantic.to_ascii_uppercase()));
            put!(out, "struct {} {{\n", group.ty);
            for (global, name) in &group.members {
                let member = self
                    .signature_member(*global, name, keeps)
                    .map_err(|error| error.or_at(module.globals[*global].span))?;
                put!(out, "    {member};\n");
            }
            out.push_str("};\n\n");
            if group.argument.is_some() {
                put!(out, "static {} {}{};\n\n", group.ty, group.variable, self.length_of(group));
            }
        }
        Ok(())
    }

    fn length_of(&self, group: &Group) -> String {
        if std::ptr::eq(group, &self.signature.vertices) {
            format!("[{}]", input_primitive(self.program.module).1)
        } else {
            String::new()
        }
    }

    fn signature_member(&mut self, global: Global, name: &str, keeps_semantic: bool) -> Result<String> {
        let module = self.program.module;
        let (io, pointer, stage) =
            (&module.globals[global].io, module.pointer_of(global), module.entry_points[0].stage);
        let (location, ty, mut text) =
            (io.location.unwrap_or(0), module.types.innermost(pointer.pointee), String::new());
        if self.options.vulkan_attributes && io.built_in.is_none() {
            put!(text, "[[vk::location({location})]] ");
            io.index.into_iter().filter(|&it| it > 0).for_each(|index| put!(text, "[[vk::index({index})]] "));
        }
        let is_interpolated = io.built_in.is_none()
            && !matches!((stage, pointer.space), (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output));
        let words = [
            (io.invariant, "precise "),
            (is_interpolated && (io.interpolation == Interpolation::Flat || !ty.is_float()), "nointerpolation "),
            (
                is_interpolated && io.interpolation == Interpolation::Linear
                    || io.built_in == Some(B::BaryCoordNoPerspKHR),
                "noperspective ",
            ),
            (is_interpolated && io.sampling == Sampling::Centroid, "centroid "),
            (is_interpolated && io.sampling == Sampling::Sample, "sample "),
        ];
        let semantic = match io.built_in {
            Some(B::ClipDistance | B::CullDistance) if io.component > Some(0) => {
                return Err(Diagnostic::unsupported(
                    Span::NONE,
                    "more than one clip or cull distance as a geometry shader's input in HLSL",
                ));
            }
            Some(kind @ (B::ClipDistance | B::CullDistance)) => format!("SV_{kind:?}{location}"),
            Some(kind) => self.system_value(kind, &mut text)?.to_owned(),
            None if (stage, pointer.space) == (Stage::Fragment, Space::Output) => {
                format!("SV_Target{}", location + io.index.unwrap_or(0))
            }
            None if keeps_semantic => io.semantic.to_string(),
            None => format!("TEXCOORD{location}"),
        };
        text.extend(words.into_iter().filter_map(|(applies, word)| applies.then_some(word)));
        Ok(format!("{text}{} {name} : {semantic}", self.type_name(ty)?))
    }

    /// The semantic of a built-in. One that only Vulkan has adds its attribute to `attributes`.
    fn system_value(&self, kind: B, attributes: &mut String) -> Result<&'static str> {
        let has = |mode| self.program.module.entry_points[0].mode(mode).is_some();
        let (semantic, first) = match kind {
            B::PointSize | B::BaseVertex | B::BaseInstance | B::DrawIndex | B::DeviceIndex
                if self.options.vulkan_attributes =>
            {
                put!(attributes, "[[vk::builtin(\"{kind:?}\")]] ");
                let names = [
                    (B::PointSize, "PSIZE"),
                    (B::BaseVertex, "BASE_VERTEX"),
                    (B::BaseInstance, "BASE_INSTANCE"),
                    (B::DrawIndex, "DRAW_INDEX"),
                ];
                return Ok(names.into_iter().find(|it| it.0 == kind).map_or("DEVICE_INDEX", |it| it.1));
            }
            B::Position | B::FragCoord => ("SV_Position", (5, 0)),
            B::VertexIndex | B::VertexId => ("SV_VertexID", (5, 0)),
            B::InstanceIndex | B::InstanceId => ("SV_InstanceID", (5, 0)),
            B::PrimitiveId => ("SV_PrimitiveID", (5, 0)),
            B::InvocationId => ("SV_GSInstanceID", (5, 0)),
            B::Layer => ("SV_RenderTargetArrayIndex", (5, 0)),
            B::ViewportIndex => ("SV_ViewportArrayIndex", (5, 0)),
            B::FrontFacing => ("SV_IsFrontFace", (5, 0)),
            B::SampleId => ("SV_SampleIndex", (5, 0)),
            B::SampleMask => ("SV_Coverage", (5, 0)),
            B::FragDepth if has(M::DepthGreater) => ("SV_DepthGreaterEqual", (5, 0)),
            B::FragDepth if has(M::DepthLess) => ("SV_DepthLessEqual", (5, 0)),
            B::FragDepth => ("SV_Depth", (5, 0)),
            B::FragStencilRefEXT => ("SV_StencilRef", (5, 0)),
            B::WorkgroupId => ("SV_GroupID", (5, 0)),
            B::LocalInvocationId => ("SV_GroupThreadID", (5, 0)),
            B::GlobalInvocationId => ("SV_DispatchThreadID", (5, 0)),
            B::LocalInvocationIndex => ("SV_GroupIndex", (5, 0)),
            B::ViewIndex => ("SV_ViewID", (6, 1)),
            B::BaryCoordKHR | B::BaryCoordNoPerspKHR => ("SV_Barycentrics", (6, 1)),
            B::ShadingRateKHR | B::PrimitiveShadingRateKHR => ("SV_ShadingRate", (6, 4)),
            B::BaseVertex => ("SV_StartVertexLocation", (6, 8)),
            B::BaseInstance => ("SV_StartInstanceLocation", (6, 8)),
            _ => return Err(Diagnostic::error(Span::NONE, format!("HLSL has no system value like `{kind:?}`"))),
        };
        self.options.require(&format!("the built-in `{kind:?}`"), Version(first.0, first.1)).map(|()| semantic)
    }

    /// Writes the entry point from its attributes to where its own statements start.
    pub fn write_entry_head(&self, out: &mut String) {
        let (module, signature) = (self.program.module, self.signature);
        let entry = &module.entry_points[0];
        let count = |mode| entry.mode(mode).and_then(|words| words.first().copied());
        entry
            .workgroup_size
            .into_iter()
            .for_each(|size| put!(out, "[numthreads({})]\n", size.map(|it| self.program.length(it)).join(", ")));
        count(M::OutputVertices).into_iter().for_each(|most| put!(out, "[maxvertexcount({most})]\n"));
        count(M::Invocations).into_iter().filter(|&it| it > 1).for_each(|count| put!(out, "[instance({count})]\n"));
        if entry.mode(M::EarlyFragmentTests).is_some() {
            out.push_str("[earlydepthstencil]\n");
        }
        if entry.mode(M::PostDepthCoverage).is_some() && self.options.vulkan_attributes {
            out.push_str("[[vk::post_depth_coverage]]\n");
        }
        let (mut parameters, mut prologue) = (Vec::new(), String::new());
        let primitive = format!("{} ", input_primitive(module).0);
        for (group, prefix) in [(&signature.vertices, primitive.as_str()), (&signature.input, "")]
            .into_iter()
            .filter(|it| !it.0.ty.is_empty())
        {
            parameters.push(format!(
                "{prefix}{} {}{}",
                group.ty,
                group.argument.as_ref().unwrap_or(&group.variable),
                self.length_of(group)
            ));
            group.argument.iter().for_each(|argument| put!(prologue, "    {} = {argument};\n", group.variable));
        }
        let Group { ty, variable, argument, .. } = &signature.output;
        if let Some(stream) = &signature.stream {
            let shapes = [(M::OutputPoints, "Point"), (M::OutputLineStrip, "Line")];
            let shape = shapes.into_iter().find(|it| entry.mode(it.0).is_some()).map_or("Triangle", |it| it.1);
            parameters.push(format!("inout {shape}Stream<{ty}> {stream}"));
        }
        if !ty.is_empty() && argument.is_none() {
            put!(prologue, "    {ty} {variable} = ({ty})0;\n");
        }
        let result = if signature.returns_output() { ty } else { "void" };
        put!(
            out,
            "{result} {}({}) {{\n{prologue}",
            self.program.names.functions[entry.function],
            parameter_list(&parameters)
        );
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
