//! Declares a stage's modes, inputs and outputs.

use base::{Diagnostic, Name, Result, Span};
use ir::{Annotation, BuiltIn, ExecutionMode as M, Global, Interpolation, Io, Module, Sampling, Space, Stage};
use spirv::Decoration;

use super::built_ins::ray_suffix;
use super::declarations::size_source;
use super::dialect::Glsl;
use super::features::{self as f, Feature, Features};
use super::resources::layout;
use crate::common::{Dialect, end_paragraph, put, specialization_macro};
use raise::is_arrayed;

/// Whether `space` holds what one stage hands to another, rather than vertex attributes or colours.
fn is_varying(stage: Stage, space: Space) -> bool {
    !matches!((stage, space), (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output))
}

/// The name that an input or output must have, where the dialect has no locations to link it by.
pub fn linked_name(module: &Module, global: Global, features: &Features) -> Option<Name> {
    let (stage, pointer, io) = (module.entry_points[0].stage, module.pointer_of(global), &module.globals[global].io);
    let location = io.location.filter(|_| matches!(pointer.space, Space::Input | Space::Output))?;
    if is_varying(stage, pointer.space) {
        return (!features.offers(f::VARYING_LOCATIONS)).then(|| format!("varying_{location}").into());
    }
    let lanes = ["", ".x", ".xy", ".xyz", ""][pointer.pointee.lanes() as usize];
    (stage == Stage::Fragment && features.version.is_legacy()).then(|| format!("gl_FragData[{location}]{lanes}").into())
}

impl Glsl<'_> {
    pub fn write_modes(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let entry = &module.entry_points[0];
        match entry.stage {
            Stage::Vertex | Stage::Fragment => {}
            Stage::Geometry => self.features.require(f::GEOMETRY)?,
            Stage::TessellationControl | Stage::TessellationEvaluation => self.features.require(f::TESSELLATION)?,
            Stage::Compute => self.features.require(f::COMPUTE)?,
            Stage::Task | Stage::Mesh => self.features.vulkan_extension("GL_EXT_mesh_shader")?,
            Stage::TaskNv | Stage::MeshNv => {
                return Err(Diagnostic::unsupported(Span::NONE, "an NV mesh shader in GLSL"));
            }
            _ if ray_suffix(module) == "NV" => self.features.vulkan_extension("GL_NV_ray_tracing")?,
            _ => self.features.vulkan_extension("GL_EXT_ray_tracing")?,
        }
        let (mut inputs, mut outputs) = (self.workgroup_size()?, Vec::new());
        for mode in &entry.modes {
            let count = mode.words.first().copied().unwrap_or(1);
            let Some((space, text, feature)) = qualifier_of(mode.kind, entry.stage, count) else { continue };
            if text.starts_with("derivative_group") && entry.stage != Stage::Compute {
                return Err(Diagnostic::unsupported(Span::NONE, "a derivative in a mesh or task shader in GLSL"));
            }
            // A shader that passes its primitive through may not say what it puts out.
            if space == Space::Output && module.passed_through().next().is_some() {
                continue;
            }
            feature.map_or(Ok(()), |feature| self.features.require(feature))?;
            if space == Space::Input { &mut inputs } else { &mut outputs }.push(text);
        }
        for (items, direction) in [(inputs, "in"), (outputs, "out")].into_iter().filter(|it| !it.0.is_empty()) {
            put!(out, "{}{direction};\n", layout(&items));
        }
        Ok(())
    }

    fn workgroup_size(&mut self) -> Result<Vec<String>> {
        let (module, mut items) = (self.program.module, Vec::new());
        for (size, axis) in module.entry_points[0].workgroup_size.into_iter().flatten().zip(['x', 'y', 'z']) {
            let source = size_source(module, size);
            if source.is_none() && !module.is_known(size) {
                let what = "a workgroup size that is computed from specialization constants";
                return Err(Diagnostic::unsupported(Span::NONE, what).hint("freeze the specialization constants"));
            }
            let default = module.as_u32(module.default_of(size)).unwrap_or(1);
            items.push(match source.and_then(|source| Some((source, self.program.specialization_id(source)?))) {
                Some((_, id)) if self.features.version.vulkan => {
                    format!("local_size_{axis} = {default}, local_size_{axis}_id = {id}")
                }
                Some((source, id)) => format!("local_size_{axis} = {}", specialization_macro(self.program, source, id)),
                None => format!("local_size_{axis} = {default}"),
            });
        }
        Ok(items)
    }

    pub fn write_interface(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        for space in [Space::Input, Space::Output] {
            let of_space = module.globals.handles().filter(|&global| module.pointer_of(global).space == space);
            let (built_ins, mut others): (Vec<Global>, Vec<Global>) =
                of_space.partition(|&it| module.globals[it].io.built_in.is_some());
            self.write_built_ins(&built_ins, space, out)?;
            others.sort_by_key(|&global| module.globals[global].io.location);
            for global in others {
                self.write_varying(global, space, out).map_err(|error| error.or_at(module.globals[global].span))?;
            }
        }
        end_paragraph(out);
        Ok(())
    }

    /// Declares again the built-ins that need a size or a qualifier.
    fn write_built_ins(&mut self, globals: &[Global], space: Space, out: &mut String) -> Result<()> {
        let (module, names) = (self.program.module, self.program.names);
        let (entry, direction) = (&module.entry_points[0], if space == Space::Input { "in" } else { "out" });
        let is_distance = |global: Global| {
            matches!(module.globals[global].io.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance))
        };
        let in_vertex = |&global: &Global| {
            is_distance(global)
                || matches!(module.globals[global].io.built_in, Some(BuiltIn::Position | BuiltIn::PointSize))
        };
        let members: Vec<Global> = globals.iter().copied().filter(in_vertex).collect();
        let is_captured =
            |global: Global| module.globals[global].decorations.iter().any(|it| it.kind == Decoration::Offset);
        let needs_block = members.iter().any(|&it| {
            is_captured(it)
                || module.passed_through().any(|other| other == it)
                || names.records.contains_key(&it) && (is_distance(it) || module.globals[it].io.invariant)
        });
        if needs_block {
            // Declaring the block again came with separate programs.
            self.features.require(f::VARYING_LOCATIONS)?;
            self.write_per_vertex(&members, direction, out)?;
        }
        for &global in globals.iter().filter(|&it| !needs_block || !members.contains(it)) {
            let (data, name) = (&module.globals[global], &names.globals[global]);
            let promise = [(M::DepthGreater, "greater"), (M::DepthLess, "less"), (M::DepthUnchanged, "unchanged")];
            let promise = promise
                .into_iter()
                .find(|it| entry.mode(it.0).is_some())
                .filter(|_| self.features.offers(f::CONSERVATIVE_DEPTH));
            match (data.io.built_in, promise) {
                _ if is_distance(global) => {
                    put!(out, "{direction} {};\n", self.declaration(module.pointer_of(global).pointee, name, false)?)
                }
                (Some(BuiltIn::FragDepth), Some((_, promise))) => {
                    self.features.require(f::CONSERVATIVE_DEPTH)?;
                    put!(out, "layout(depth_{promise}) out float {name};\n");
                }
                (Some(BuiltIn::FragCoord), _) if entry.mode(M::PixelCenterInteger).is_some() => {
                    self.features.require(f::FRAGMENT_ORIGIN)?;
                    put!(out, "layout(pixel_center_integer) in vec4 {name};\n");
                }
                _ if data.io.invariant && space == Space::Output => put!(out, "invariant {name};\n"),
                _ => {}
            }
        }
        Ok(())
    }

    fn write_per_vertex(&mut self, members: &[Global], direction: &str, out: &mut String) -> Result<()> {
        let (module, names) = (self.program.module, self.program.names);
        let is_mesh = module.entry_points[0].stage == Stage::Mesh;
        let mut whole = self.capture(&module.globals[members[0]].decorations)?;
        whole.retain(|item| !item.starts_with("xfb_offset"));
        put!(
            out,
            "{}{direction} {} {{\n",
            layout(&whole),
            if is_mesh { "gl_MeshPerVertexEXT" } else { "gl_PerVertex" }
        );
        for &global in members {
            let (data, ty) = (&module.globals[global], module.pointer_of(global).pointee);
            let ty = if is_arrayed(module, global) { module.types.part(ty, 0).unwrap_or(ty) } else { ty };
            let mut own = self.capture(&data.decorations)?;
            own.retain(|item| item.starts_with("xfb_offset"));
            let invariant = if data.io.invariant { "invariant " } else { "" };
            put!(out, "    {}{invariant}{};\n", layout(&own), self.declaration(ty, &names.globals[global], false)?);
        }
        put!(out, "}}{};\n", names.records.get(&members[0]).map(|records| format!(" {records}[]")).unwrap_or_default());
        Ok(())
    }

    /// The layout qualifiers of passing through, streams and transform feedback.
    fn capture(&mut self, decorations: &[Annotation<Decoration>]) -> Result<Vec<String>> {
        let mut items = Vec::new();
        if decorations.iter().any(|it| it.kind == Decoration::PassthroughNV) {
            self.features.extension("GL_NV_geometry_shader_passthrough")?;
            items.push("passthrough".to_owned());
        }
        for (kind, number) in decorations.iter().filter_map(|it| Some((it.kind, it.words.first()?))) {
            let (name, feature) = match kind {
                Decoration::Stream if *number > 0 => ("stream", f::STREAMS),
                _ if self.program.module.entry_points[0].mode(M::Xfb).is_none() => continue,
                Decoration::XfbBuffer => ("xfb_buffer", f::ENHANCED_LAYOUTS),
                Decoration::XfbStride => ("xfb_stride", f::ENHANCED_LAYOUTS),
                Decoration::Offset => ("xfb_offset", f::ENHANCED_LAYOUTS),
                _ => continue,
            };
            self.features.require(feature)?;
            items.push(format!("{name} = {number}"));
        }
        Ok(items)
    }

    /// All that stands before `in` or `out`.
    fn qualifiers(&mut self, io: &Io, decorations: &[Annotation<Decoration>], space: Space) -> Result<String> {
        let (stage, version) = (self.program.module.entry_points[0].stage, self.features.version);
        let is_varying = is_varying(stage, space);
        let locations = if is_varying { f::VARYING_LOCATIONS } else { f::ATTRIBUTE_LOCATIONS };
        let location = io.location.filter(|_| self.features.offers(locations));
        let (component, index) = (io.component.filter(|&it| it > 0), io.index.filter(|&it| it > 0));
        let mut items = Vec::new();
        for (name, number, feature) in [
            ("location", location, locations),
            ("component", component, f::ENHANCED_LAYOUTS),
            ("index", index, f::DUAL_SOURCE),
        ] {
            if let Some(number) = number {
                self.features.require(feature).map(|()| items.push(format!("{name} = {number}")))?;
            }
        }
        items.extend(self.capture(decorations)?);
        if io.per_primitive {
            self.features.vulkan_extension("GL_EXT_mesh_shader")?;
        }
        let words = [
            (io.invariant && (space == Space::Output || version.is_legacy()), "invariant ", None),
            (io.patch, "patch ", None),
            (io.per_primitive, "perprimitiveEXT ", None),
            (io.interpolation == Interpolation::Flat, "flat ", Some(f::INTEGERS)),
            (io.interpolation == Interpolation::Linear, "noperspective ", Some(f::NO_PERSPECTIVE)),
            (
                io.interpolation == Interpolation::PerVertex,
                "pervertexEXT ",
                Some(Feature::extension("GL_EXT_fragment_shader_barycentric")),
            ),
            (io.sampling == Sampling::Centroid && version.at_least(120, 300), "centroid ", None),
            (io.sampling == Sampling::Sample, "sample ", Some(f::INTERPOLATION)),
        ];
        let mut text = layout(&items);
        for (_, word, feature) in words.into_iter().filter(|it| it.0 && is_varying) {
            feature.map_or(Ok(()), |feature| self.features.require(feature))?;
            text.push_str(word);
        }
        Ok(text)
    }

    fn write_varying(&mut self, global: Global, space: Space, out: &mut String) -> Result<()> {
        let (module, name) = (self.program.module, &self.program.names.globals[global]);
        let (data, stage, version) = (&module.globals[global], module.entry_points[0].stage, self.features.version);
        if module.types.innermost(module.pointer_of(global).pointee).is_integer() {
            self.features.require(f::INTEGERS)?;
        }
        let keyword = match (version.is_legacy(), stage, space) {
            (true, Stage::Fragment, Space::Output) if data.io.location == Some(0) => return Ok(()),
            (true, Stage::Fragment, Space::Output) => return self.features.require(f::DRAW_BUFFERS),
            (true, Stage::Vertex, Space::Input) => "attribute",
            (true, ..) => "varying",
            (_, _, Space::Input) => "in",
            _ => "out",
        };
        let whole = module.pointer_of(global).pointee;
        let element = module.types.innermost(whole);
        if (stage, space) == (Stage::Fragment, Space::Output) && element.scalar().is_some_and(|it| it.bits() == 64) {
            return Err(Diagnostic::error(data.span, "GLSL has no colour outputs of 64 bits"));
        }

        let mut io = data.io.clone();
        // OpenGL wants integers and doubles flat on both sides, where Vulkan minds only the fragment's.
        if (element.is_integer() || element.scalar() == Some(ir::Scalar::F64))
            && io.interpolation != Interpolation::PerVertex
            && (stage == Stage::Fragment || stage == Stage::Vertex && !version.vulkan)
        {
            io.interpolation = Interpolation::Flat;
        }
        let block = self.block_names.get(&element).cloned();
        io.patch |= module.types.members(element).iter().any(|member| member.io.patch);
        put!(out, "{}{keyword} ", self.qualifiers(&io, &data.decorations, space)?);
        match block {
            Some(block) => {
                self.features.require(f::IO_BLOCKS)?;
                put!(
                    out,
                    "{block}{} ",
                    if space == Space::Output && self.is_also_input(element) { "_out" } else { "" }
                );
                self.write_members(element, out, |glsl, member| {
                    glsl.qualifiers(&Io { patch: false, ..member.io.clone() }, &member.decorations, space)
                })?;
            }
            None => put!(out, "{}{}", self.precision(element, data.relaxed), self.type_name(element)?),
        }
        let vertices = if stage == Stage::Fragment { "[3]" } else { "[]" };
        let (outer, ty) = if is_arrayed(module, global) {
            (vertices, module.types.part(whole, 0).unwrap_or(whole))
        } else {
            ("", whole)
        };
        put!(out, " {name}{outer}{};\n", self.dimensions(ty)?);
        Ok(())
    }

    fn is_also_input(&self, block: ir::Type) -> bool {
        let module = self.program.module;
        let mut pointers = module.globals.handles().map(|global| module.pointer_of(global));
        pointers.any(|it| it.space == Space::Input && module.types.innermost(it.pointee) == block)
    }
}

/// The layout qualifier for an execution mode, and whether it is written on `in` or on `out`.
pub fn qualifier_of(mode: M, stage: Stage, count: u32) -> Option<(Space, String, Option<Feature>)> {
    const INTERLOCK: Option<Feature> = Some(f::INTERLOCK);
    const DERIVATIVES: Option<Feature> = Some(f::COMPUTE_DERIVATIVES);
    const QUADS: Option<Feature> = Some(Feature::extension("GL_EXT_shader_quad_control"));
    let input = |text: &str, feature| Some((Space::Input, text.to_owned(), feature));
    let output = |text: &str| Some((Space::Output, text.to_owned(), None));
    match (mode, stage) {
        (M::OutputVertices, Stage::TessellationControl) => output(&format!("vertices = {count}")),
        (M::OutputVertices, Stage::Geometry | Stage::Mesh) => output(&format!("max_vertices = {count}")),
        // Either tessellation stage may carry the other's modes, and GLSL has a place for each.
        (_, Stage::TessellationControl) => None,
        (M::OutputPrimitivesEXT, _) => output(&format!("max_primitives = {count}")),
        (M::OutputPoints, _) => output("points"),
        (M::OutputLineStrip, _) => output("line_strip"),
        (M::OutputTriangleStrip, _) => output("triangle_strip"),
        (M::OutputLinesEXT, _) => output("lines"),
        (M::OutputTrianglesEXT, _) => output("triangles"),
        (M::Invocations, _) if count > 1 => input(&format!("invocations = {count}"), Some(f::SHADER5)),
        (M::InputPoints, _) => input("points", None),
        (M::InputLines, _) => input("lines", None),
        (M::InputLinesAdjacency, _) => input("lines_adjacency", None),
        (M::Triangles, _) => input("triangles", None),
        (M::InputTrianglesAdjacency, _) => input("triangles_adjacency", None),
        (M::Quads, _) => input("quads", None),
        (M::Isolines, _) => input("isolines", None),
        (M::SpacingEqual, _) => input("equal_spacing", None),
        (M::SpacingFractionalEven, _) => input("fractional_even_spacing", None),
        (M::SpacingFractionalOdd, _) => input("fractional_odd_spacing", None),
        (M::VertexOrderCw, _) => input("cw", None),
        (M::VertexOrderCcw, _) => input("ccw", None),
        (M::PointMode, _) => input("point_mode", None),
        (M::EarlyFragmentTests, _) => input("early_fragment_tests", Some(f::STORAGE_IMAGES)),
        (M::PostDepthCoverage, _) => input("post_depth_coverage", Some(f::POST_DEPTH_COVERAGE)),
        (M::PixelInterlockOrderedEXT, _) => input("pixel_interlock_ordered", INTERLOCK),
        (M::PixelInterlockUnorderedEXT, _) => input("pixel_interlock_unordered", INTERLOCK),
        (M::SampleInterlockOrderedEXT, _) => input("sample_interlock_ordered", INTERLOCK),
        (M::SampleInterlockUnorderedEXT, _) => input("sample_interlock_unordered", INTERLOCK),
        (M::DerivativeGroupQuadsKHR, _) => input("derivative_group_quadsNV", DERIVATIVES),
        (M::DerivativeGroupLinearKHR, _) => input("derivative_group_linearNV", DERIVATIVES),
        (M::QuadDerivativesKHR, _) => input("quad_derivatives", QUADS),
        (M::RequireFullQuadsKHR, _) => input("full_quads", QUADS),
        _ => None,
    }
}
