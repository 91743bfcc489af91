//! Gathers a stage's inputs and outputs in the structs and parameters of the entry point, with their semantics.

use base::{Diagnostic, HashSet, Name, Result, Span};
use ir::{BuiltIn as B, ExecutionMode as M, Global, Interpolation, Module, Sampling, Scalar, Space, Stage};

use super::Version;
use super::dialect::Hlsl;
use crate::common::{Inventory, Names, describe_built_in, parameter_list, put, zero_to_cast};
use raise::{find_built_in, is_arrayed};

/// A struct of inputs or outputs.
#[derive(Default)]
pub struct Group {
    pub ty: Name,
    pub variable: Name,
    /// How many vertices the variable has an element for; 0 if it is no array.
    pub length: u32,
    members: Vec<(Global, Name)>,
    /// If other functions than the entry point use it, the variable is static. This is then the parameter's name.
    argument: Option<Name>,
}

#[derive(Default)]
pub struct Signature {
    input: Group,
    /// The inputs that a stage has for each vertex.
    pub vertices: Group,
    /// What a hull shader gives a domain shader for the whole patch.
    pub patch: Group,
    pub output: Group,
    /// The parameter that a geometry shader appends to.
    pub stream: Option<Name>,
    /// The names of a hull shader's entry point and of its function for the patch.
    pub hull: Option<(Name, Name)>,
}

impl Signature {
    pub fn new(module: &Module, inventory: &Inventory, names: &mut Names) -> Self {
        let (mut signature, entry) = (Self::default(), &module.entry_points[0]);
        let (is_hull, is_geometry) = (entry.stage == Stage::TessellationControl, entry.stage == Stage::Geometry);
        for global in module.globals.handles() {
            let group = match (module.pointer_of(global).space, is_arrayed(module, global)) {
                (Space::Input | Space::Output, false) if module.globals[global].io.patch => &mut signature.patch,
                (Space::Input, true) => &mut signature.vertices,
                (Space::Input, false) => &mut signature.input,
                (Space::Output, _) => &mut signature.output,
                _ => continue,
            };
            group.members.push((global, Name::default()));
        }
        let points = entry.mode(M::OutputVertices).and_then(|words| words.first().copied());
        let declared =
            signature.vertices.members.first().and_then(|it| module.part_count(module.pointer_of(it.0).pointee));
        signature.vertices.length = match entry.stage {
            Stage::Geometry => input_primitive(module).1,
            Stage::TessellationEvaluation => declared.map_or(0, |declared| points.unwrap_or(declared)),
            _ => declared.unwrap_or(is_hull.into()),
        };
        if is_hull {
            signature.output.length = points.unwrap_or(1);
            ["stage_points", "patch_index", "point_call", "point_index"]
                .into_iter()
                .for_each(|name| names.scope.reserve(name));
            let main = std::mem::replace(&mut names.functions[entry.function], names.scope.name("shade", ""));
            signature.hull = Some((main, names.scope.name("patch_constants", "")));
        }
        signature.stream = is_geometry.then(|| names.scope.name("stream", ""));
        let shared = module.globals_used(inventory.functions.iter().copied().rev().skip(1));
        let Self { input, vertices, patch, output, .. } = &mut signature;
        let groups = [
            (input, ["Input", "input"]),
            (vertices, ["Vertex", "corners"]),
            (patch, ["Patch", "patch"]),
            (output, ["Output", "output"]),
        ];
        for (group, wanted) in groups {
            if !group.members.is_empty() || group.length > 0 || is_geometry && wanted[0] == "Output" {
                group.name(module, names, wanted, is_hull || group.members.iter().any(|it| shared[it.0]));
            }
        }
        signature
    }

    pub fn returns_output(&self) -> bool {
        self.stream.is_none() && self.hull.is_none() && !self.output.members.is_empty()
    }
}

impl Group {
    fn name(&mut self, module: &Module, names: &mut Names, wanted: [&str; 2], is_static: bool) {
        [self.ty, self.variable] = wanted.map(|name| names.scope.name(name, ""));
        self.argument = is_static.then(|| names.scope.name(&format!("stage_{}", self.variable), ""));
        let place = |io: &ir::Io| (rank(io.built_in), io.built_in, io.location, io.index);
        self.members.sort_by_key(|it| place(&module.globals[it.0].io));
        let mut inside = names.scope.fresh();
        for (global, name) in &mut self.members {
            let data = &module.globals[*global];
            *name =
                inside.name(&data.io.built_in.map_or(data.name.clone(), |kind| format!("{kind:?}").into()), "value");
            names.records.extend((self.length > 0).then(|| (*global, self.variable.clone())));
            names.globals[*global] =
                if self.length > 0 { name.clone() } else { format!("{}.{name}", self.variable).into() };
        }
    }

    fn dimension(&self) -> String {
        if self.length > 0 { format!("[{}]", self.length) } else { String::new() }
    }
}

/// Where a member stands in its struct. Direct3D links stages by the order of their members, and a stage may leave out
/// the last ones, so the less likely a pixel shader is to read something, the later it goes.
fn rank(built_in: Option<B>) -> u32 {
    match built_in {
        None => 0,
        Some(B::Position | B::FragCoord) => 1,
        Some(B::Layer | B::ViewportIndex) => 2,
        Some(B::ClipDistance | B::CullDistance) => 3,
        Some(B::PrimitiveShadingRateKHR | B::ShadingRateKHR) => 4,
        // FXC wants what the hardware may generate after all that is passed on (error X4576).
        Some(_) => 5,
    }
}

/// Every integer is unsigned.
pub fn scalar(kind: B) -> Option<Scalar> {
    let is_other =
        matches!(kind, B::Position | B::FragCoord | B::PointSize | B::ClipDistance | B::CullDistance | B::FragDepth)
            || matches!(
                kind,
                B::FrontFacing | B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::PointCoord | B::SamplePosition
            )
            || matches!(kind, B::TessCoord | B::TessLevelOuter | B::TessLevelInner);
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
        for group in [&signature.vertices, &signature.input, &signature.patch, &signature.output]
            .into_iter()
            .filter(|it| !it.ty.is_empty())
        {
            // Semantics that came with the source are kept, unless that would leave a member without one of its own.
            let mut seen = HashSet::default();
            let mut varyings =
                group.members.iter().map(|it| &module.globals[it.0].io).filter(|io| io.built_in.is_none());
            let keeps =
                varyings.all(|io| is_user_semantic(&io.semantic) && seen.insert(io.semantic.to_ascii_uppercase()));
            put!(out, "struct {} {{\n", group.ty);
            for (global, name) in &group.members {
                let member = self
                    .signature_member(*global, name, keeps)
                    .map_err(|error| error.or_at(module.globals[*global].span))?;
                put!(out, "    {member};\n");
            }
            out.push_str("};\n\n");
            if group.argument.is_some() {
                put!(out, "static {} {}{};\n\n", group.ty, group.variable, group.dimension());
            }
        }
        Ok(())
    }

    fn signature_member(&mut self, global: Global, name: &str, keeps_semantic: bool) -> Result<String> {
        let module = self.program.module;
        let (io, pointer, stage) =
            (&module.globals[global].io, module.pointer_of(global), module.entry_points[0].stage);
        let (location, ty, mut text) =
            (io.location.unwrap_or(0), module.types.innermost(pointer.pointee), String::new());
        if self.options.vulkan_attributes && io.built_in.is_none() {
            put!(text, "[[vk::location({location})]] ");
            if let Some(index @ 1..) = io.index {
                put!(text, "[[vk::index({index})]] ");
            }
        }
        let is_interpolated = io.built_in.is_none()
            && !matches!((stage, pointer.space), (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output));
        if io.invariant {
            text.push_str("precise ");
        }
        if is_interpolated || io.built_in == Some(B::FragCoord) && io.sampling != Sampling::Center {
            write_interpolation(io, ty, &mut text);
        } else if io.built_in == Some(B::BaryCoordNoPerspKHR) {
            text.push_str("noperspective ");
        }
        let semantic = match io.built_in {
            Some(B::ClipDistance | B::CullDistance) if io.component > Some(0) => {
                return Err(Diagnostic::unsupported(
                    Span::NONE,
                    "more than one clip or cull distance as a geometry shader's input in HLSL",
                ));
            }
            Some(B::ClipDistance | B::CullDistance) if location > 1 => {
                return Err(Diagnostic::error(Span::NONE, "HLSL has no more than 8 clip or cull distances"));
            }
            Some(kind @ (B::ClipDistance | B::CullDistance)) => format!("SV_{kind:?}{location}"),
            Some(kind) => self.system_value(global, kind, &mut text)?.to_owned(),
            None if (stage, pointer.space) == (Stage::Fragment, Space::Output) => {
                format!("SV_Target{}", location + io.index.unwrap_or(0))
            }
            None if keeps_semantic => io.semantic.to_string(),
            None => format!("TEXCOORD{location}"),
        };
        let whole = if super::tessellation::is_level(module, global) { pointer.pointee } else { ty };
        Ok(format!("{text}{} : {semantic}", self.declaration(whole, name)?))
    }

    /// The semantic of a built-in. One that only Vulkan has adds its attribute to `attributes`.
    fn system_value(&self, global: Global, kind: B, attributes: &mut String) -> Result<&'static str> {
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
            B::TessLevelOuter => ("SV_TessFactor", (5, 0)),
            B::TessLevelInner => ("SV_InsideTessFactor", (5, 0)),
            B::TessCoord => ("SV_DomainLocation", (5, 0)),
            B::InvocationId if self.signature.hull.is_some() => ("SV_OutputControlPointID", (5, 0)),
            B::InvocationId => ("SV_GSInstanceID", (5, 0)),
            B::Layer => ("SV_RenderTargetArrayIndex", (5, 0)),
            B::ViewportIndex => ("SV_ViewportArrayIndex", (5, 0)),
            B::FrontFacing => ("SV_IsFrontFace", (5, 0)),
            B::SampleId => ("SV_SampleIndex", (5, 0)),
            B::FullyCoveredEXT => ("SV_InnerCoverage", (5, 0)),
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
            B::BaryCoordNoPerspKHR if find_built_in(self.program.module, B::BaryCoordKHR, Space::Input).is_some() => {
                ("SV_Barycentrics1", (6, 1))
            }
            B::BaryCoordKHR | B::BaryCoordNoPerspKHR => ("SV_Barycentrics", (6, 1)),
            B::ShadingRateKHR | B::PrimitiveShadingRateKHR => ("SV_ShadingRate", (6, 4)),
            B::BaseVertex => ("SV_StartVertexLocation", (6, 8)),
            B::BaseInstance => ("SV_StartInstanceLocation", (6, 8)),
            _ => {
                let what = describe_built_in(self.program.module, global);
                return Err(Diagnostic::error(Span::NONE, format!("HLSL has no system value for {what}")));
            }
        };
        let first = Version(first.0, first.1);
        if self.options.version < first {
            self.options.require(&format!("the system value `{semantic}`"), first)?;
        }
        Ok(semantic)
    }

    /// Writes the entry point from its attributes to where its own statements start.
    pub fn write_entry_head(&self, out: &mut String) -> Result<()> {
        let (module, signature) = (self.program.module, self.signature);
        let entry = &module.entry_points[0];
        match entry.stage {
            Stage::TessellationControl => {
                put!(out, "void {}() {{\n", self.program.names.functions[entry.function]);
                return Ok(());
            }
            Stage::TessellationEvaluation => put!(out, "[domain(\"{}\")]\n", super::tessellation::domain(module)?.0),
            _ => {}
        }
        if let Some(size) = entry.workgroup_size {
            put!(out, "[numthreads({})]\n", size.map(|it| self.program.length(it)).join(", "));
        }
        if entry.stage == Stage::Geometry {
            if let Some(&[most, ..]) = entry.mode(M::OutputVertices) {
                put!(out, "[maxvertexcount({most})]\n");
            }
            if let Some(&[count @ 2..=u32::MAX, ..]) = entry.mode(M::Invocations) {
                put!(out, "[instance({count})]\n");
            }
        }
        if entry.mode(M::PostDepthCoverage).is_some() && self.options.vulkan_attributes {
            out.push_str("[[vk::post_depth_coverage]]\n");
        }
        // DXC cannot parse an attribute in double brackets after one in single ones.
        if entry.mode(M::EarlyFragmentTests).is_some() {
            out.push_str("[earlydepthstencil]\n");
        }
        let (mut parameters, mut prologue) = (Vec::new(), String::new());
        for group in
            [&signature.vertices, &signature.input, &signature.patch].into_iter().filter(|it| !it.ty.is_empty())
        {
            let (Group { ty, variable, length, .. }, name) =
                (group, group.argument.as_ref().unwrap_or(&group.variable));
            parameters.push(match (length, entry.stage) {
                (0, _) => format!("{ty} {name}"),
                (_, Stage::Geometry) => format!("{} {ty} {name}[{length}]", input_primitive(module).0),
                _ => format!("const OutputPatch<{ty}, {length}> {name}"),
            });
            match length {
                _ if group.argument.is_none() => {}
                0 => put!(prologue, "    {variable} = {name};\n"),
                _ => (0..*length).for_each(|index| put!(prologue, "    {variable}[{index}] = {name}[{index}];\n")),
            }
        }
        let Group { ty, variable, argument, .. } = &signature.output;
        if let Some(stream) = &signature.stream {
            let shapes = [(M::OutputPoints, "Point"), (M::OutputLineStrip, "Line")];
            let shape = shapes.into_iter().find(|it| entry.mode(it.0).is_some()).map_or("Triangle", |it| it.1);
            parameters.push(format!("inout {shape}Stream<{ty}> {stream}"));
        }
        if !ty.is_empty() && argument.is_none() {
            let module = self.program.module;
            let outputs =
                module.globals.handles().map(|it| module.pointer_of(it)).filter(|it| it.space == Space::Output);
            let zero = zero_to_cast(module, outputs.map(|it| it.pointee));
            put!(prologue, "    {ty} {variable} = ({ty}){zero};\n");
        }
        let result = if signature.returns_output() { ty } else { "void" };
        put!(
            out,
            "{result} {}({}) {{\n{prologue}",
            self.program.names.functions[entry.function],
            parameter_list(&parameters)
        );
        Ok(())
    }
}

fn write_interpolation(io: &ir::Io, ty: ir::Type, out: &mut String) {
    // HLSL takes no other word beside this one.
    if io.interpolation == Interpolation::Flat || !ty.is_float() {
        out.push_str("nointerpolation ");
        return;
    }
    if io.interpolation == Interpolation::Linear || io.built_in == Some(B::FragCoord) {
        out.push_str("noperspective ");
    }
    out.push_str(match io.sampling {
        Sampling::Center => "",
        Sampling::Centroid => "centroid ",
        Sampling::Sample => "sample ",
    });
}

/// Whether `text` is an identifier, and not that of a system value.
fn is_user_semantic(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
}
