//! Declares a stage's execution modes, and the size of its workgroups.

use base::{Diagnostic, Result, Span, Warning};
use ir::{BuiltIn, Const, ConstKind, ExecutionMode as M, Module, Op, Space, Stage};

use super::dialect::Glsl;
use super::features::{self as f, Feature};
use super::resources::layout;
use super::{Options, rays};
use crate::common::{put, specialization_macro};

/// The layout qualifier for an execution mode.
pub struct Qualifier {
    /// Whether it is written on `in` or on `out`.
    space: Space,
    pub text: String,
    feature: Option<Feature>,
}

impl Glsl<'_> {
    pub fn write_modes(&mut self, out: &mut String) -> Result<()> {
        self.require_stage()?;
        let module = self.program.module;
        let entry = &module.entry_points[0];
        let mut inputs = self.workgroup_size()?;
        let mut outputs = Vec::new();
        if let (Some(count), Stage::Vertex) = (self.options.view_count, entry.stage)
            && !self.features.version.vulkan
        {
            self.features.require(f::OPENGL_MULTIVIEW)?;
            inputs.push(format!("num_views = {count}"));
        }
        for mode in &entry.modes {
            let count = mode.words.first().copied().unwrap_or(1);
            let Some(qualifier) = qualifier_of(mode.kind, entry.stage, count) else { continue };
            let groups_derivatives = matches!(mode.kind, M::DerivativeGroupQuadsKHR | M::DerivativeGroupLinearKHR);
            if groups_derivatives && entry.stage != Stage::Compute {
                return Err(Diagnostic::unsupported(Span::NONE, "a derivative in a mesh or task shader in GLSL"));
            }
            if let Some(feature) = qualifier.feature {
                self.features.require(feature)?;
            }
            if qualifier.space == Space::Input {
                inputs.push(qualifier.text);
            } else {
                outputs.push(qualifier.text);
            }
        }
        if !inputs.is_empty() {
            put!(out, "{}in;\n", layout(&inputs));
        }
        // A shader that passes its primitive through may not say what it puts out.
        if !outputs.is_empty() && module.passed_through().next().is_none() {
            put!(out, "{}out;\n", layout(&outputs));
        }
        Ok(())
    }

    fn require_stage(&mut self) -> Result<()> {
        let module = self.program.module;
        match module.entry_points[0].stage {
            Stage::Vertex | Stage::Fragment => Ok(()),
            Stage::Geometry => self.features.require(f::GEOMETRY),
            Stage::TessellationControl | Stage::TessellationEvaluation => self.features.require(f::TESSELLATION),
            Stage::Compute => self.features.require(f::COMPUTE),
            Stage::Task | Stage::Mesh => self.features.vulkan_extension("GL_EXT_mesh_shader"),
            Stage::TaskNv | Stage::MeshNv => Err(Diagnostic::unsupported(Span::NONE, "an NV mesh shader in GLSL")),
            _ if rays::is_nv(module) => self.features.vulkan_extension("GL_NV_ray_tracing"),
            _ => self.features.vulkan_extension("GL_EXT_ray_tracing"),
        }
    }

    fn workgroup_size(&self) -> Result<Vec<String>> {
        let module = self.program.module;
        let mut items = Vec::new();
        for (size, axis) in sizes(module) {
            let source = size_source(module, size);
            if source.is_none() && !module.is_known(size) {
                let what = "a workgroup size that is computed from specialization constants";
                return Err(Diagnostic::unsupported(Span::NONE, what).hint("freeze the specialization constants"));
            }
            let default = module.as_u32(module.default_of(size)).unwrap_or(1);
            let id = source.and_then(|source| self.program.specialization_id(source));
            items.push(match source.zip(id) {
                Some((_, id)) if self.features.version.vulkan => {
                    format!("local_size_{axis} = {default}, local_size_{axis}_id = {id}")
                }
                Some((source, id)) => format!("local_size_{axis} = {}", specialization_macro(self.program, source, id)),
                None => format!("local_size_{axis} = {default}"),
            });
        }
        Ok(items)
    }
}

/// Vulkan's render pass says how many views there are. In OpenGL the vertex shader must.
pub fn unknown_view_count(module: &Module, options: &Options) -> Option<Diagnostic> {
    if options.version.vulkan || options.view_count.is_some() || module.entry_points[0].stage != Stage::Vertex {
        return None;
    }
    let index = raise::find_built_in(module, BuiltIn::ViewIndex, Space::Input)?;
    let warning = Diagnostic::warning(
        Warning::TargetLacks,
        module.globals[index].span,
        "OpenGL draws one view unless the shader counts them",
    );
    Some(warning.hint("give their number, as with `--view-count 2`"))
}

/// Each dimension of the workgroup, with the letter of its axis.
fn sizes(module: &Module) -> impl Iterator<Item = (Const, char)> {
    module.entry_points[0].workgroup_size.into_iter().flatten().zip(['x', 'y', 'z'])
}

/// The specialization constant that one dimension of a workgroup is, as it is or with another sign.
fn size_source(module: &Module, size: Const) -> Option<Const> {
    match &module[size].kind {
        ConstKind::Specialization(_) => Some(size),
        ConstKind::Operation(Op::Bitcast, operands) => size_source(module, operands[0]),
        _ => None,
    }
}

/// The axis of the workgroup whose size is `constant`.
pub fn axis_sized_by(module: &Module, constant: Const) -> Option<char> {
    sizes(module)
        .find(|&(size, _)| size_source(module, size) == Some(constant))
        .map(|(_, axis)| axis)
}

pub fn qualifier_of(mode: M, stage: Stage, count: u32) -> Option<Qualifier> {
    const INTERLOCK: Option<Feature> = Some(f::INTERLOCK);
    const DERIVATIVES: Option<Feature> = Some(f::COMPUTE_DERIVATIVES);
    const QUADS: Option<Feature> = Some(Feature::extension("GL_EXT_shader_quad_control"));
    let input = |text: &str, feature| Some(Qualifier { space: Space::Input, text: text.to_owned(), feature });
    let output = |text: &str| Some(Qualifier { space: Space::Output, text: text.to_owned(), feature: None });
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
