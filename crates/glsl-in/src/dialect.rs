//! Versions, extensions and stages: which features a shader may use.

use base::{Diagnostic, Interner, Result, Span};
use ir::Stage;
use preprocess::{Directive, Token, TokenKind};

use crate::parser::error;

/// A set of stages.
pub mod stages {
    use ir::Stage;

    pub const fn of(stage: Stage) -> u16 {
        1 << stage as u16
    }

    pub const VERTEX: u16 = of(Stage::Vertex);
    pub const CONTROL: u16 = of(Stage::TessellationControl);
    pub const EVALUATION: u16 = of(Stage::TessellationEvaluation);
    pub const GEOMETRY: u16 = of(Stage::Geometry);
    pub const FRAGMENT: u16 = of(Stage::Fragment);
    pub const COMPUTE: u16 = of(Stage::Compute);
    pub const TASK: u16 = of(Stage::Task);
    pub const MESH: u16 = of(Stage::Mesh);
    pub const GENERATION: u16 = of(Stage::RayGeneration);
    pub const INTERSECTION: u16 = of(Stage::Intersection);
    pub const ANY_HIT: u16 = of(Stage::AnyHit);
    pub const CLOSEST_HIT: u16 = of(Stage::ClosestHit);
    pub const MISS: u16 = of(Stage::Miss);
    pub const CALLABLE: u16 = of(Stage::Callable);

    pub const TESSELLATION: u16 = CONTROL | EVALUATION;
    /// The stages that give vertices.
    pub const VERTICES: u16 = VERTEX | TESSELLATION | GEOMETRY;
    pub const GRAPHICS: u16 = VERTICES | FRAGMENT;
    pub const WORKGROUPS: u16 = COMPUTE | TASK | MESH;
    pub const HIT: u16 = ANY_HIT | CLOSEST_HIT;
    /// The stages that know an object, then those that know a ray.
    pub const OBJECT: u16 = HIT | INTERSECTION;
    pub const RAY: u16 = OBJECT | MISS;
    pub const TRACING: u16 = GENERATION | CLOSEST_HIT | MISS;
    pub const RAY_PIPELINE: u16 = RAY | GENERATION | CALLABLE;
}

/// What a feature needs: a version, or else one of some extensions; and one of some stages.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    desktop: u16,
    es: u16,
    /// Without `GL_`, with spaces between.
    extensions: &'static str,
    stages: u16,
}

pub const NEVER: u16 = u16::MAX;
pub const ALWAYS: Gate = since(0, 0);

pub const fn since(desktop: u16, es: u16) -> Gate {
    Gate { desktop, es, extensions: "", stages: u16::MAX }
}

pub const fn with(extensions: &'static str) -> Gate {
    since(NEVER, NEVER).or(extensions)
}

pub const fn only(stages: u16) -> Gate {
    ALWAYS.only(stages)
}

impl Gate {
    pub const fn or(self, extensions: &'static str) -> Gate {
        Gate { extensions, ..self }
    }

    pub const fn only(self, stages: u16) -> Gate {
        Gate { stages, ..self }
    }
}

pub struct Dialect {
    pub version: u16,
    pub is_es: bool,
    pub stage: Stage,
    /// Whether the shader was written for OpenGL.
    pub is_opengl: bool,
    /// Without `GL_`.
    pub enabled: Vec<&'static str>,
}

impl Dialect {
    pub fn has(&self, extension: &str) -> bool {
        self.enabled.contains(&extension)
    }

    pub fn is_in(&self, set: u16) -> bool {
        set & stages::of(self.stage) != 0
    }

    fn provides(&self, gate: Gate) -> bool {
        self.version >= if self.is_es { gate.es } else { gate.desktop }
            || !self.enabled.is_empty() && gate.extensions.split(' ').any(|extension| self.has(extension))
    }

    pub fn allows(&self, gate: Gate) -> bool {
        self.is_in(gate.stages) && self.provides(gate)
    }

    /// Refuses `what` unless the gate is open, and names the line that would open it.
    pub fn require(&self, gate: Gate, what: &str, span: Span) -> Result<()> {
        if !self.is_in(gate.stages) {
            return error(span, format!("`{what}` cannot be used in the {} stage", self.stage.name()));
        }
        if self.provides(gate) {
            return Ok(());
        }
        let (version, profile) = if self.is_es { (gate.es, " es") } else { (gate.desktop, "") };
        let extension = gate.extensions.split(' ').next().filter(|it| !it.is_empty());
        let lines = [
            (version != NEVER).then(|| format!("`#version {version}{profile}`")),
            extension.map(|it| format!("`#extension GL_{it} : require`")),
        ];
        match lines.into_iter().flatten().collect::<Vec<_>>().join(" or ") {
            lines if lines.is_empty() => error(span, format!("`#version {}{profile}` has no `{what}`", self.version)),
            lines => error(span, format!("`{what}` needs {lines}")),
        }
    }

    /// Acts on what follows `#version`.
    pub fn set_version(&mut self, text: &str, span: Span) -> Result<()> {
        let (number, profile) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
        self.version = number.parse().unwrap_or(0);
        self.is_es = match (self.version, profile.trim()) {
            (100, "") | (300 | 310 | 320, "es") => true,
            (110 | 120 | 130 | 140, "") => false,
            (150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460, "" | "core" | "compatibility") => false,
            _ => return error(span, format!("GLSL has no version `{text}`")),
        };
        self.is_opengl |= !self.provides(since(140, 310)) || profile.trim() == "compatibility";
        Ok(())
    }

    /// Acts on `#extension name : behavior`, and may give a warning.
    pub fn set_extension(&mut self, name: &str, behavior: &str, span: Span) -> Result<Option<Diagnostic>> {
        match (extension(name), behavior) {
            (_, "disable") if name == "all" => self.enabled.clear(),
            (_, "warn") if name == "all" => self.enabled = EXTENSIONS.split_ascii_whitespace().collect(),
            (Some(known), "disable") => self.enabled.retain(|&it| it != known),
            (Some(known), "require" | "enable" | "warn") => self.enable(known),
            (None, "require" | "enable") if name == "all" => return error(span, "not all extensions can be enabled"),
            (None, "require") => return Err(Diagnostic::unsupported(span, format!("the extension `{name}`"))),
            (None, "enable" | "warn" | "disable") => {
                return Ok(Some(Diagnostic::warning(
                    span,
                    format!("the extension `{name}` is unknown, and stays off"),
                )));
            }
            _ => return error(span, "expected `require`, `enable`, `warn` or `disable`"),
        }
        Ok(None)
    }

    fn enable(&mut self, extension: &'static str) {
        if !self.has(extension) {
            self.enabled.push(extension);
            implied(extension).split_ascii_whitespace().for_each(|it| self.enable(it));
        }
    }
}

/// The stage of `#pragma shader_stage(...)`.
pub fn declared_stage(tokens: &[Token], interner: &Interner) -> Option<Stage> {
    const NAMES: [&str; 16] = [
        "vertex",
        "tesscontrol",
        "tesseval",
        "geometry",
        "fragment",
        "compute",
        "task",
        "mesh",
        "",
        "",
        "raygen",
        "intersect",
        "anyhit",
        "closest",
        "miss",
        "callable",
    ];
    tokens.windows(4).find_map(|line| match [line[0].kind, line[1].kind, line[3].kind] {
        [TokenKind::Directive(Directive::Pragma), TokenKind::Word(pragma), TokenKind::Word(stage)]
            if &interner[pragma] == "shader_stage" =>
        {
            NAMES.iter().position(|&name| name == &interner[stage]).map(|index| Stage::ALL[index])
        }
        _ => None,
    })
}

/// The extension called `name`, without its `GL_`, if we have it.
pub fn extension(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("GL_")?;
    let start = EXTENSIONS.match_indices(name).map(|(start, _)| start).find(|&start| {
        let is_edge = |index: usize| EXTENSIONS.as_bytes().get(index).is_some_and(u8::is_ascii_whitespace);
        start > 0 && is_edge(start - 1) && is_edge(start + name.len())
    })?;
    Some(&EXTENSIONS[start..start + name.len()])
}

fn implied(extension: &str) -> &'static str {
    match extension {
        "EXT_geometry_shader" | "EXT_tessellation_shader" => "EXT_shader_io_blocks",
        "OES_geometry_shader" | "OES_tessellation_shader" => "OES_shader_io_blocks",
        "EXT_buffer_reference2" | "EXT_buffer_reference_uvec2" => "EXT_buffer_reference",
        "NV_integer_cooperative_matrix" => "NV_cooperative_matrix",
        "NV_cooperative_matrix2" => "KHR_cooperative_matrix",
        "ANDROID_extension_pack_es31a" => {
            "KHR_blend_equation_advanced OES_sample_variables OES_shader_image_atomic EXT_geometry_shader
            OES_shader_multisample_interpolation OES_texture_storage_multisample_2d_array EXT_gpu_shader5
            EXT_primitive_bounding_box EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array"
        }
        "EXT_shader_explicit_arithmetic_types" => {
            "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_explicit_arithmetic_types_int16
            EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
            EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
            EXT_shader_explicit_arithmetic_types_float64"
        }
        _ => match extension.strip_prefix("EXT_shader_subgroup_extended_types_") {
            Some("int8") => "EXT_shader_explicit_arithmetic_types_int8",
            Some("int16") => "EXT_shader_explicit_arithmetic_types_int16",
            Some("int64") => "EXT_shader_explicit_arithmetic_types_int64",
            Some(_) => "EXT_shader_explicit_arithmetic_types_float16",
            None if extension.contains("_shader_subgroup_") => "KHR_shader_subgroup_basic",
            None => "",
        },
    }
}

const EXTENSIONS: &str = "
AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_int16 AMD_shader_ballot AMD_shader_early_and_late_fragment_tests
AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask AMD_shader_image_load_store_lod AMD_shader_trinary_minmax
AMD_texture_gather_bias_lod ANDROID_extension_pack_es31a ARB_arrays_of_arrays ARB_compute_shader ARB_conservative_depth
ARB_cull_distance ARB_derivative_control ARB_draw_instanced ARB_enhanced_layouts ARB_explicit_attrib_location
ARB_explicit_uniform_location ARB_fragment_coord_conventions ARB_fragment_shader_interlock ARB_gpu_shader5
ARB_gpu_shader_fp64 ARB_gpu_shader_int64 ARB_post_depth_coverage ARB_sample_shading ARB_separate_shader_objects
ARB_shader_atomic_counters ARB_shader_ballot ARB_shader_bit_encoding ARB_shader_clock ARB_shader_draw_parameters
ARB_shader_group_vote ARB_shader_image_load_store ARB_shader_image_size ARB_shader_stencil_export
ARB_shader_storage_buffer_object ARB_shader_texture_image_samples ARB_shader_texture_lod ARB_shader_viewport_layer_array
ARB_shading_language_420pack ARB_shading_language_include ARB_shading_language_packing ARB_sparse_texture2
ARB_sparse_texture_clamp ARB_tessellation_shader ARB_texture_cube_map_array ARB_texture_gather ARB_texture_multisample
ARB_texture_query_levels ARB_texture_query_lod ARB_texture_rectangle ARB_uniform_buffer_object ARB_vertex_attrib_64bit
ARB_viewport_array ARM_shader_core_builtins ARM_tensors EXT_blend_func_extended EXT_buffer_reference
EXT_buffer_reference2 EXT_buffer_reference_uvec2 EXT_clip_cull_distance EXT_conservative_depth
EXT_control_flow_attributes EXT_control_flow_attributes2 EXT_debug_printf EXT_demote_to_helper_invocation
EXT_device_group EXT_draw_buffers EXT_expect_assume EXT_frag_depth EXT_fragment_invocation_density
EXT_fragment_shader_barycentric EXT_fragment_shading_rate EXT_geometry_point_size EXT_geometry_shader EXT_gpu_shader5
EXT_integer_dot_product EXT_maximal_reconvergence EXT_mesh_shader EXT_multiview EXT_nontemporal_keyword
EXT_nonuniform_qualifier EXT_null_initializer EXT_opacity_micromap
EXT_optional_input_attachment_index EXT_function_control_attributes 
 EXT_post_depth_coverage EXT_primitive_bounding_box
EXT_ray_cull_mask EXT_ray_flags_primitive_culling EXT_ray_query EXT_ray_tracing EXT_ray_tracing_position_fetch
EXT_samplerless_texture_functions EXT_scalar_block_layout EXT_shader_16bit_storage EXT_shader_8bit_storage
EXT_shader_atomic_float EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_explicit_arithmetic_types
EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
EXT_shader_explicit_arithmetic_types_float64 EXT_shader_explicit_arithmetic_types_int16
EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
EXT_shader_explicit_arithmetic_types_int8 EXT_shader_image_int64 EXT_shader_image_load_formatted
EXT_shader_implicit_conversions EXT_shader_integer_mix EXT_shader_invocation_reorder EXT_shader_io_blocks
EXT_shader_non_constant_global_initializers EXT_shader_quad_control EXT_shader_realtime_clock
EXT_shader_subgroup_extended_types_float16 EXT_shader_subgroup_extended_types_int16
EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_int8 EXT_shader_texture_lod
EXT_shadow_samplers EXT_shared_memory_block EXT_spec_constant_composites EXT_spirv_intrinsics
EXT_subgroup_uniform_control_flow EXT_terminate_invocation EXT_tessellation_point_size EXT_tessellation_shader
EXT_texture_buffer EXT_texture_cube_map_array EXT_texture_offset_non_const EXT_texture_query_lod EXT_texture_shadow_lod
GOOGLE_cpp_style_line_directive GOOGLE_include_directive KHR_blend_equation_advanced KHR_compute_shader_derivatives
KHR_cooperative_matrix KHR_memory_scope_semantics KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
KHR_shader_subgroup_basic KHR_shader_subgroup_clustered KHR_shader_subgroup_quad KHR_shader_subgroup_rotate
KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_vote KHR_vulkan_glsl
NVX_multiview_per_view_attributes NV_cluster_acceleration_structure NV_compute_shader_derivatives
NV_conservative_raster_underestimation NV_cooperative_matrix NV_cooperative_vector NV_displacement_micromap
NV_fragment_shader_barycentric NV_geometry_shader_passthrough NV_gpu_shader5 NV_integer_cooperative_matrix
NV_linear_swept_spheres NV_mesh_shader NV_ray_tracing NV_ray_tracing_motion_blur NV_sample_mask_override_coverage
NV_shader_atomic_int64 NV_shader_invocation_reorder NV_shader_noperspective_interpolation NV_shader_sm_builtins
NV_shader_subgroup_partitioned NV_shading_rate_image NV_stereo_view_rendering NV_viewport_array2 OES_geometry_point_size
OES_geometry_shader OES_gpu_shader5 OES_sample_variables OES_shader_image_atomic OES_shader_io_blocks
OES_shader_multisample_interpolation OES_standard_derivatives OES_tessellation_point_size OES_tessellation_shader
OES_texture_3D OES_texture_buffer OES_texture_cube_map_array OES_texture_storage_multisample_2d_array OVR_multiview
OVR_multiview2 QCOM_image_processing QCOM_image_processing2 QCOM_tile_shading
";
