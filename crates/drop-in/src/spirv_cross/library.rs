//! The options of SPIRV-Cross's C library, as the flags of its command that they stand for.

use hachure::text::StageOutput;
use hachure::{Options, ReadOptions, Target};

use self::Meaning::{Off, On, Only, Set, Unneeded};
use super::Flags;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Backend {
    /// It only reflects.
    #[default]
    None,
    Glsl,
    Hlsl,
    Msl,
    Json,
}

/// What the command has no flag for.
#[derive(Clone, Default)]
pub(super) struct Extras {
    backend: Backend,
    keeps_entry_name: bool,
    drops_point_size: bool,
}

enum Meaning {
    On(fn(&mut Flags) -> &mut bool),
    /// The flag says the opposite.
    Off(fn(&mut Flags) -> &mut bool),
    Set(fn(&mut Flags, u32)),
    /// The option with this name must keep its default.
    Only(u32, &'static str),
    /// It permits what hachure always does, or picks between spellings that mean the same.
    Unneeded,
}

const COMMON: u32 = 1 << 24;
const GLSL: u32 = 1 << 25;
const HLSL: u32 = 1 << 26;
const MSL: u32 = 1 << 27;

/// `spvc_compiler_option`.
#[rustfmt::skip]
const OPTIONS: &[(u32, Meaning)] = &[
    (COMMON | 1, Only(0, "FORCE_TEMPORARY")),
    (COMMON | 2, On(|it| &mut it.flatten_multidimensional_arrays)),
    (COMMON | 3, On(|it| &mut it.fixup_clipspace)),
    (COMMON | 4, On(|it| &mut it.flip_vert_y)),
    (GLSL | 5, Off(|it| &mut it.for_glsl.no_support_nonzero_baseinstance)),
    (GLSL | 6, On(|it| &mut it.for_glsl.separate_shader_objects)),
    (GLSL | 7, Off(|it| &mut it.for_glsl.no_420pack_extension)),
    (GLSL | 8, Set(|it, value| it.for_glsl.version = Some(value))),
    (GLSL | 9, Set(|it, value| (it.for_glsl.es, it.for_glsl.no_es) = (value != 0, value == 0))),
    (GLSL | 10, On(|it| &mut it.for_glsl.vulkan_semantics)),
    (GLSL | 11, Unneeded), // GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP
    (GLSL | 12, Unneeded), // GLSL_ES_DEFAULT_INT_PRECISION_HIGHP
    (HLSL | 13, Set(|it, value| it.for_hlsl.shader_model = value)),
    (HLSL | 14, Unneeded), // HLSL_POINT_SIZE_COMPAT
    (HLSL | 15, On(|it| &mut it.for_hlsl.hlsl_enable_compat)),
    (HLSL | 16, On(|it| &mut it.for_hlsl.hlsl_support_nonzero_basevertex_baseinstance)),
    (MSL | 17, Set(|it, value| it.for_msl.msl_version = value)),
    (MSL | 18, Set(|it, value| it.for_msl.textures.texel_buffer_width = Some(value))),
    (MSL | 19, Only(30, "MSL_SWIZZLE_BUFFER_INDEX")),
    (MSL | 20, Only(29, "MSL_INDIRECT_PARAMS_BUFFER_INDEX")),
    (MSL | 21, Only(28, "MSL_SHADER_OUTPUT_BUFFER_INDEX")),
    (MSL | 22, Only(27, "MSL_SHADER_PATCH_OUTPUT_BUFFER_INDEX")),
    (MSL | 23, Only(26, "MSL_SHADER_TESS_FACTOR_OUTPUT_BUFFER_INDEX")),
    (MSL | 24, Only(0, "MSL_SHADER_INPUT_WORKGROUP_INDEX")),
    (MSL | 25, Off(|it| &mut it.library.drops_point_size)),
    (MSL | 26, On(|it| &mut it.for_msl.vertices.msl_disable_rasterization)),
    (MSL | 27, On(|it| &mut it.for_msl.vertices.msl_capture_output)),
    (MSL | 28, On(|it| &mut it.for_msl.textures.msl_swizzle_texture_samples)),
    (MSL | 29, On(|it| &mut it.for_msl.fragments.msl_pad_fragment_output)),
    (MSL | 30, On(|it| &mut it.for_msl.vertices.msl_domain_lower_left)),
    (MSL | 31, Off(|it| &mut it.for_msl.msl_ios)),
    (MSL | 32, On(|it| &mut it.for_msl.resources.msl_argument_buffers)),
    (GLSL | 33, On(|it| &mut it.for_glsl.glsl_emit_push_constant_as_ubo)),
    (MSL | 34, On(|it| &mut it.for_msl.textures.msl_texture_buffer_native)),
    (GLSL | 35, On(|it| &mut it.for_glsl.glsl_emit_ubo_as_plain_uniforms)),
    (MSL | 36, Only(25, "MSL_BUFFER_SIZE_BUFFER_INDEX")),
    (COMMON | 37, On(|it| &mut it.emit_line_directives)),
    (MSL | 38, On(|it| &mut it.for_msl.vertices.msl_multiview)),
    (MSL | 39, Only(24, "MSL_VIEW_MASK_BUFFER_INDEX")),
    (MSL | 40, Only(0, "MSL_DEVICE_INDEX")),
    (MSL | 41, On(|it| &mut it.for_msl.vertices.msl_view_index_from_device_index)),
    (MSL | 42, On(|it| &mut it.for_msl.threads.msl_dispatch_base)),
    (MSL | 43, Only(23, "MSL_DYNAMIC_OFFSETS_BUFFER_INDEX")),
    (MSL | 44, On(|it| &mut it.for_msl.textures.msl_texture_1d_as_2d)),
    (MSL | 45, Only(0, "MSL_ENABLE_BASE_INDEX_ZERO")),
    (MSL | 46, On(|it| &mut it.for_msl.textures.msl_framebuffer_fetch)),
    (MSL | 47, On(|it| &mut it.for_msl.msl_invariant_float_math)),
    (MSL | 48, On(|it| &mut it.for_msl.textures.msl_emulate_cube_array)),
    (MSL | 49, On(|it| &mut it.for_msl.msl_decoration_binding)),
    (MSL | 50, On(|it| &mut it.for_msl.resources.msl_force_active_argument_buffer_resources)),
    (MSL | 51, On(|it| &mut it.for_msl.msl_force_native_arrays)),
    (COMMON | 52, Off(|it| &mut it.for_glsl.disable_storage_image_qualifier_deduction)),
    (HLSL | 53, On(|it| &mut it.for_hlsl.hlsl_force_storage_buffer_as_uav)),
    (COMMON | 54, On(|it| &mut it.force_zero_initialized_variables)),
    (HLSL | 55, On(|it| &mut it.for_hlsl.hlsl_nonwritable_uav_texture_as_srv)),
    (MSL | 56, Set(|it, value| it.for_msl.fragments.msl_enable_frag_output_mask = Some(value))),
    (MSL | 57, Off(|it| &mut it.for_msl.fragments.msl_disable_frag_depth_builtin)),
    (MSL | 58, Off(|it| &mut it.for_msl.fragments.msl_disable_frag_stencil_ref_builtin)),
    (MSL | 59, Off(|it| &mut it.for_msl.vertices.msl_no_clip_distance_user_varying)),
    (HLSL | 60, On(|it| &mut it.for_hlsl.hlsl_enable_16bit_types)),
    (MSL | 61, On(|it| &mut it.for_msl.vertices.msl_multi_patch_workgroup)),
    (MSL | 62, Only(22, "MSL_SHADER_INPUT_BUFFER_INDEX")),
    (MSL | 63, Only(21, "MSL_SHADER_INDEX_BUFFER_INDEX")),
    (MSL | 64, On(|it| &mut it.for_msl.vertices.msl_vertex_for_tessellation)),
    (MSL | 65, Only(0, "MSL_VERTEX_INDEX_TYPE")),
    (GLSL | 66, On(|it| &mut it.for_glsl.glsl_force_flattened_io_blocks)),
    (MSL | 67, Off(|it| &mut it.for_msl.vertices.msl_multiview_no_layered_rendering)),
    (MSL | 68, On(|it| &mut it.for_msl.textures.msl_arrayed_subpass_input)),
    (MSL | 69, Set(|it, value| it.for_msl.textures.msl_r32ui_linear_texture_align = Some(value))),
    (MSL | 70, Set(|it, value| it.for_msl.textures.msl_r32ui_linear_texture_align_constant_id = Some(value))),
    (HLSL | 71, On(|it| &mut it.for_hlsl.hlsl_flatten_matrix_vertex_input_semantics)),
    (MSL | 72, On(|it| &mut it.for_msl.threads.msl_ios_use_simdgroup_functions)),
    (MSL | 73, On(|it| &mut it.for_msl.threads.msl_emulate_subgroups)),
    (MSL | 74, Set(|it, value| it.for_msl.threads.msl_fixed_subgroup_size = value)),
    (MSL | 75, On(|it| &mut it.for_msl.fragments.msl_force_sample_rate_shading)),
    (MSL | 76, Unneeded), // MSL_IOS_SUPPORT_BASE_VERTEX_INSTANCE
    (GLSL | 77, Set(|it, value| it.for_glsl.glsl_ovr_multiview_view_count = Some(value))),
    (COMMON | 78, On(|it| &mut it.relax_nan_checks)),
    (MSL | 79, On(|it| &mut it.for_msl.vertices.msl_raw_buffer_tese_input)),
    (MSL | 80, Only(20, "MSL_SHADER_PATCH_INPUT_BUFFER_INDEX")),
    (MSL | 81, Off(|it| &mut it.for_msl.fragments.msl_no_manual_helper_invocation_updates)),
    (MSL | 82, On(|it| &mut it.for_msl.fragments.msl_check_discarded_frag_stores)),
    (GLSL | 83, Unneeded), // GLSL_ENABLE_ROW_MAJOR_LOAD_WORKAROUND
    (MSL | 84, Set(|it, value| it.for_msl.resources.msl_argument_buffer_tier = value)),
    (MSL | 85, On(|it| &mut it.for_msl.textures.msl_sample_dref_lod_array_as_grad)),
    (MSL | 86, Off(|it| &mut it.for_msl.textures.msl_no_readwrite_texture_fences)),
    (MSL | 87, On(|it| &mut it.for_msl.resources.msl_replace_recursive_inputs)),
    (MSL | 88, On(|it| &mut it.for_msl.textures.msl_agx_manual_cube_grad_fixup)),
    (MSL | 89, On(|it| &mut it.for_msl.fragments.msl_force_frag_with_side_effects_execution)),
    (HLSL | 90, On(|it| &mut it.library.keeps_entry_name)),
    (HLSL | 91, On(|it| &mut it.for_hlsl.hlsl_preserve_structured_buffers)),
    (MSL | 92, On(|it| &mut it.for_msl.vertices.msl_auto_disable_rasterization)),
    (MSL | 93, Set(|it, value| it.for_msl.vertices.msl_default_point_size = (value != 0).then_some(1.0))),
    (HLSL | 94, On(|it| &mut it.for_hlsl.hlsl_user_semantic)),
];

impl Flags {
    /// The defaults, which are the command's.
    pub fn of_library(backend: Backend) -> Self {
        let mut flags = Self { hlsl: backend == Backend::Hlsl, msl: backend == Backend::Msl, ..Self::default() };
        flags.reflect = (backend == Backend::Json).then(|| "json".into());
        flags.for_hlsl.shader_model = super::hlsl::SHADER_MODEL;
        flags.for_msl.msl_version = super::msl::VERSION;
        flags.for_msl.resources.msl_combined_sampler_suffix = super::SAMPLER_SUFFIX.into();
        flags.library.backend = backend;
        flags
    }

    pub fn backend(&self) -> Backend {
        self.library.backend
    }

    pub fn set(&mut self, option: u32, value: u32) -> Result<(), String> {
        // The original's other back ends are built on that of GLSL, and take its options too.
        let taken = match self.library.backend {
            Backend::None | Backend::Json => COMMON,
            Backend::Glsl => COMMON | GLSL,
            Backend::Hlsl => COMMON | GLSL | HLSL,
            Backend::Msl => COMMON | GLSL | MSL,
        };
        let row = OPTIONS.iter().find(|row| row.0 == option && option & taken != 0);
        match row.ok_or(format!("this back end has no option {option:#x}"))?.1 {
            On(flag) => *flag(self) = value != 0,
            Off(flag) => *flag(self) = value == 0,
            Set(set) => set(self, value),
            Only(default, name) if value != default => {
                return Err(format!("a value other than {default} for SPVC_COMPILER_OPTION_{name} is not supported"));
            }
            Only(..) | Unneeded => {}
        }
        Ok(())
    }

    /// Like [`Self::apply`], for a module whose one entry point is called `entry`.
    pub fn apply_for_library(
        &self,
        entry: &str,
        read: &mut ReadOptions,
        options: &mut Options,
    ) -> Result<Target, String> {
        if self.library.keeps_entry_name {
            options.rename_entry = Some(entry.into());
        }
        if self.library.drops_point_size {
            options.text.dropped_outputs.push(StageOutput::PointSize);
        }
        self.apply(read, options)
    }
}
