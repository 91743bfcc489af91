//! SPIRV-Cross's flags and defaults for MSL.

use std::num::NonZeroU32;

use clap::Args;
use hachure::Target;
use hachure::text::{
    Binding, MslLane, MslOptions, MslPlatform, MslRasterization, MslSubgroups, MslVarying, MslVersion, MslViews,
};

use super::number;

/// The default.
pub const VERSION: u32 = 10200;

/// The width of the texture that keeps a texel buffer.
const TEXEL_BUFFER_WIDTH: u32 = 4096;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "MSL")]
pub struct MslFlags {
    /// The version of MSL, such as 20100
    #[arg(long, default_value_t = VERSION)]
    pub(super) msl_version: u32,
    /// Write MSL for iOS
    #[arg(long)]
    pub(super) msl_ios: bool,
    /// Use each binding number as the slot
    #[arg(long)]
    pub(super) msl_decoration_binding: bool,
    /// Keep sums and products of floats from being fused or reordered
    #[arg(long)]
    pub(super) msl_invariant_float_math: bool,
    /// Declare arrays without a template
    #[arg(long)]
    pub(super) msl_force_native_arrays: bool,
    #[command(flatten)]
    pub(super) resources: ResourceFlags,
    #[command(flatten)]
    pub(super) textures: TextureFlags,
    #[command(flatten)]
    pub(super) vertices: VertexFlags,
    #[command(flatten)]
    pub(super) fragments: FragmentFlags,
    #[command(flatten)]
    pub(super) threads: ThreadFlags,
}

impl MslFlags {
    /// The target that the flags describe. What MSL changes of the `shared` options is set there.
    pub fn target(&self, shared: &mut hachure::Options) -> Result<Target, String> {
        shared.text.keep_bindings = self.msl_decoration_binding;

        let (number, mut options) = (self.msl_version, MslOptions::default());
        options.version = MslVersion::new(number / 10000, number / 100 % 100)
            .ok_or(format!("MSL version {number} is not supported"))?;
        options.platform = if self.msl_ios { MslPlatform::Ios } else { MslPlatform::MacOs };
        options.spirv_cross_interface = true;
        options.precise_arithmetic = self.msl_invariant_float_math;
        options.plain_arrays = self.msl_force_native_arrays;
        self.resources.apply(&mut options);
        self.textures.apply(&mut options);
        self.vertices.apply(&mut options)?;
        self.fragments.apply(&mut options);
        self.threads.apply(&mut options);
        Ok(Target::Msl(options))
    }
}

#[derive(Args, Clone, Default)]
pub struct ResourceFlags {
    /// Gather each descriptor set in an argument buffer
    #[arg(long)]
    pub(super) msl_argument_buffers: bool,
    /// 0 for the first tier, 1 for the second
    #[arg(long, value_name = "TIER", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=1))]
    pub(super) msl_argument_buffer_tier: u32,
    /// Give a set no argument buffer
    #[arg(long, value_name = "SET")]
    msl_discrete_descriptor_set: Vec<u32>,
    /// Keep a set's argument buffer in device memory
    #[arg(long, value_name = "SET")]
    msl_device_argument_buffer: Vec<u32>,
    /// Offset a buffer by a word of buffer 23
    #[arg(long, num_args = 2, value_names = ["SET", "BINDING"])]
    msl_dynamic_buffer: Vec<u32>,
    /// Put a uniform buffer's contents in its argument buffer
    #[arg(long, num_args = 2, value_names = ["SET", "BINDING"])]
    msl_inline_uniform_block: Vec<u32>,
    /// Keep unused resources in argument buffers
    #[arg(long)]
    pub(super) msl_force_active_argument_buffer_resources: bool,
    /// Keep a size beside each buffer of an array without a length
    #[arg(long)]
    msl_runtime_array_rich_descriptor: bool,
    /// Take the buffers that hold addresses without a type
    #[arg(long)]
    pub(super) msl_replace_recursive_inputs: bool,
    /// What follows a combined image's name in that of its sampler
    #[arg(long, value_name = "SUFFIX", default_value = super::SAMPLER_SUFFIX)]
    pub(super) msl_combined_sampler_suffix: String,
}

impl ResourceFlags {
    fn apply(&self, options: &mut MslOptions) {
        let bindings = |numbers: &[u32]| {
            numbers
                .as_chunks()
                .0
                .iter()
                .map(|&[set, binding]| Binding { set, binding })
                .collect()
        };
        options.dynamic_buffers = bindings(&self.msl_dynamic_buffer);
        options.inline_buffers = bindings(&self.msl_inline_uniform_block);
        // Those two imply it.
        options.argument_buffers =
            self.msl_argument_buffers || !options.dynamic_buffers.is_empty() || !options.inline_buffers.is_empty();
        options.first_tier = self.msl_argument_buffer_tier == 0;
        options.separate_sets = self.msl_discrete_descriptor_set.clone();
        options.device_sets = self.msl_device_argument_buffer.clone();
        options.whole_sets = self.msl_force_active_argument_buffer_resources;
        options.sized_tables = self.msl_runtime_array_rich_descriptor;
        options.untyped_buffers = self.msl_replace_recursive_inputs;
        options.sampler_suffix = Some(self.msl_combined_sampler_suffix.clone());
    }
}

#[derive(Args, Clone, Default)]
pub struct TextureFlags {
    /// Make texel buffers texture_buffers, instead of 2D textures
    #[arg(long)]
    pub(super) msl_texture_buffer_native: bool,
    #[arg(skip)]
    pub(super) texel_buffer_width: Option<u32>,
    /// Make 1D textures 2D
    #[arg(long)]
    pub(super) msl_texture_1d_as_2d: bool,
    /// Make arrays of cubes arrays of 2D textures
    #[arg(long)]
    pub(super) msl_emulate_cube_array: bool,
    /// Read subpass inputs from the colour attachments
    #[arg(long)]
    pub(super) msl_framebuffer_fetch: bool,
    /// Read the current layer of each subpass input
    #[arg(long)]
    pub(super) msl_arrayed_subpass_input: bool,
    /// Rearrange the channels of textures as buffer 30 says
    #[arg(long)]
    pub(super) msl_swizzle_texture_samples: bool,
    /// Pick the level of an array of depth textures by gradients
    #[arg(long)]
    pub(super) msl_sample_dref_lod_array_as_grad: bool,
    /// Project a cube's gradients as Apple's GPUs expect
    #[arg(long)]
    pub(super) msl_agx_manual_cube_grad_fixup: bool,
    /// Read a written texture without a fence
    #[arg(long)]
    pub(super) msl_no_readwrite_texture_fences: bool,
    /// The alignment of the rows behind a texture with atomic operations
    #[arg(long, value_name = "BYTES")]
    pub(super) msl_r32ui_linear_texture_align: Option<u32>,
    /// The function constant that overrides that alignment
    #[arg(long, value_name = "ID")]
    pub(super) msl_r32ui_linear_texture_align_constant_id: Option<u32>,
}

impl TextureFlags {
    fn apply(&self, options: &mut MslOptions) {
        if !self.msl_texture_buffer_native {
            options.texel_buffer_width = NonZeroU32::new(self.texel_buffer_width.unwrap_or(TEXEL_BUFFER_WIDTH));
        }
        options.textures_1d_as_2d = self.msl_texture_1d_as_2d;
        options.cube_arrays_as_2d = self.msl_emulate_cube_array;
        options.framebuffer_fetch = self.msl_framebuffer_fetch;
        options.layered_subpass_inputs = self.msl_arrayed_subpass_input;
        options.swizzle_textures = self.msl_swizzle_texture_samples;
        options.compare_by_gradients = self.msl_sample_dref_lod_array_as_grad;
        options.project_cube_gradients = self.msl_agx_manual_cube_grad_fixup;
        options.no_texture_fences = self.msl_no_readwrite_texture_fences;
        options.row_alignment = self.msl_r32ui_linear_texture_align;
        options.row_alignment_id = self.msl_r32ui_linear_texture_align_constant_id;
    }
}

#[derive(Args, Clone, Default)]
pub struct VertexFlags {
    /// The format of an input: any32, any16, u16, u8 or other
    #[arg(long, num_args = 3, value_names = ["LOCATION", "FORMAT", "LANES"])]
    msl_shader_input: Vec<String>,
    /// The format of an output
    #[arg(long, num_args = 3, value_names = ["LOCATION", "FORMAT", "LANES"])]
    msl_shader_output: Vec<String>,
    /// The format of an input, for each vertex, primitive or patch
    #[arg(long, num_args = 4, value_names = ["LOCATION", "FORMAT", "LANES", "RATE"])]
    msl_add_shader_input: Vec<String>,
    /// The format of an output, for each vertex, primitive or patch
    #[arg(long, num_args = 4, value_names = ["LOCATION", "FORMAT", "LANES", "RATE"])]
    msl_add_shader_output: Vec<String>,
    /// Hand no clip distances to the fragment shader
    #[arg(long)]
    pub(super) msl_no_clip_distance_user_varying: bool,
    /// The size of points, unless the shader writes one
    #[arg(long, value_name = "SIZE")]
    pub(super) msl_default_point_size: Option<f32>,
    /// Return nothing from a vertex function
    #[arg(long)]
    pub(super) msl_disable_rasterization: bool,
    /// Return nothing from a vertex function that writes no position
    #[arg(long)]
    pub(super) msl_auto_disable_rasterization: bool,
    /// Write a vertex function's outputs to buffer 28
    #[arg(long)]
    pub(super) msl_capture_output: bool,
    /// Reverse the depth for the viewports that buffer 18 names
    #[arg(long)]
    msl_emulate_reversed_depth_viewport: bool,
    /// Map and clamp depths to the viewports' ranges, as buffer 17 says
    #[arg(long)]
    msl_emulate_depth_clip_enable: bool,
    /// Draw each instance once for each view
    #[arg(long)]
    pub(super) msl_multiview: bool,
    /// With --msl-multiview, draw one view in each pass
    #[arg(long)]
    pub(super) msl_multiview_no_layered_rendering: bool,
    /// Take the device's index for the view's
    #[arg(long)]
    pub(super) msl_view_index_from_device_index: bool,
    /// Write a vertex shader as a kernel that feeds tessellation
    #[arg(long)]
    pub(super) msl_vertex_for_tessellation: bool,
    /// Have a control shader read several patches from a buffer
    #[arg(long)]
    pub(super) msl_multi_patch_workgroup: bool,
    /// Have an evaluation shader read buffers, instead of attributes
    #[arg(long)]
    pub(super) msl_raw_buffer_tese_input: bool,
    /// Put the origin of a quad's coordinates at its lower left
    #[arg(long)]
    pub(super) msl_domain_lower_left: bool,
}

impl VertexFlags {
    fn apply(&self, options: &mut MslOptions) -> Result<(), String> {
        options.input_formats = formats(&self.msl_shader_input, &self.msl_add_shader_input)?;
        options.output_formats = formats(&self.msl_shader_output, &self.msl_add_shader_output)?;
        options.no_clip_varyings = self.msl_no_clip_distance_user_varying;
        options.point_size = self.msl_default_point_size;
        if self.msl_disable_rasterization {
            options.rasterization = MslRasterization::Off;
        } else if self.msl_auto_disable_rasterization {
            options.rasterization = MslRasterization::IfPositioned;
        }
        options.capture_vertices = self.msl_capture_output;
        options.reversed_viewports = self.msl_emulate_reversed_depth_viewport;
        options.depth_ranges = self.msl_emulate_depth_clip_enable;
        if self.msl_view_index_from_device_index {
            options.views = MslViews::Device;
        } else if self.msl_multiview {
            options.views = if self.msl_multiview_no_layered_rendering {
                MslViews::Passes
            } else {
                MslViews::Instanced
            };
        }
        options.vertex_for_tessellation = self.msl_vertex_for_tessellation;
        options.multi_patch = self.msl_multi_patch_workgroup;
        options.control_attributes = !self.msl_multi_patch_workgroup;
        options.evaluation_attributes = !self.msl_raw_buffer_tese_input;
        options.lower_left_domain = self.msl_domain_lower_left;
        Ok(())
    }
}

#[derive(Args, Clone, Default)]
pub struct FragmentFlags {
    /// Keep only the colour outputs whose bits are set
    #[arg(long, value_name = "MASK", value_parser = mask)]
    pub(super) msl_enable_frag_output_mask: Option<u32>,
    /// Leave out the depth output
    #[arg(long)]
    pub(super) msl_disable_frag_depth_builtin: bool,
    /// Leave out the stencil output
    #[arg(long)]
    pub(super) msl_disable_frag_stencil_ref_builtin: bool,
    /// Give each colour output four lanes
    #[arg(long)]
    pub(super) msl_pad_fragment_output: bool,
    /// Cover only these samples
    #[arg(long, value_name = "MASK", value_parser = mask)]
    msl_additional_fixed_sample_mask: Option<u32>,
    /// Run for each sample
    #[arg(long)]
    pub(super) msl_force_sample_rate_shading: bool,
    /// Write the depth of a shader that has a subpass input
    #[arg(long)]
    msl_input_attachment_is_ds_attachment: bool,
    /// Skip the stores of a discarded fragment
    #[arg(long)]
    pub(super) msl_check_discarded_frag_stores: bool,
    /// Keep Metal from skipping a shader that always discards
    #[arg(long, alias = "msl-force-frag-execution")]
    pub(super) msl_force_frag_with_side_effects_execution: bool,
    /// Trust Metal to know that a demoted invocation is a helper
    #[arg(long)]
    pub(super) msl_no_manual_helper_invocation_updates: bool,
}

impl FragmentFlags {
    fn apply(&self, options: &mut MslOptions) {
        options.dropped_colors = self.msl_enable_frag_output_mask.map_or(0, |kept| !kept);
        options.drop_depth = self.msl_disable_frag_depth_builtin;
        options.drop_stencil = self.msl_disable_frag_stencil_ref_builtin;
        options.pad_colors = self.msl_pad_fragment_output;
        options.sample_mask = self.msl_additional_fixed_sample_mask.filter(|&mask| mask != u32::MAX);
        options.shade_samples = self.msl_force_sample_rate_shading;
        options.pass_depth_through = self.msl_input_attachment_is_ds_attachment;
        options.guard_discarded_stores = self.msl_check_discarded_frag_stores;
        options.hide_discards = self.msl_force_frag_with_side_effects_execution;
        options.no_helper_tracking = self.msl_no_manual_helper_invocation_updates;
    }
}

#[derive(Args, Clone, Default)]
pub struct ThreadFlags {
    /// On iOS, make subgroups SIMD groups, instead of quads
    #[arg(long)]
    pub(super) msl_ios_use_simdgroup_functions: bool,
    /// Make each thread a subgroup
    #[arg(long)]
    pub(super) msl_emulate_subgroups: bool,
    /// What the size of a subgroup is said to be; 0 for Metal's answer
    #[arg(long, value_name = "SIZE", default_value_t = 0)]
    pub(super) msl_fixed_subgroup_size: u32,
    /// Count workgroups from the origin of the stage-in region
    #[arg(long)]
    pub(super) msl_dispatch_base: bool,
}

impl ThreadFlags {
    fn apply(&self, options: &mut MslOptions) {
        if self.msl_emulate_subgroups {
            options.subgroups = MslSubgroups::Single;
        } else if options.platform == MslPlatform::Ios && !self.msl_ios_use_simdgroup_functions {
            options.subgroups = MslSubgroups::Quad;
        }
        options.subgroup_size = NonZeroU32::new(self.msl_fixed_subgroup_size);
        options.dispatch_base = self.msl_dispatch_base;
    }
}

/// A mask is hexadecimal, with `0x` or without.
fn mask(word: &str) -> Result<u32, String> {
    u32::from_str_radix(word.trim_start_matches("0x"), 16).map_err(|_| format!("`{word}` is not a hexadecimal mask"))
}

/// The formats that come in `threes` of words, and in `fours` that end in a rate.
fn formats(threes: &[String], fours: &[String]) -> Result<Vec<MslVarying>, String> {
    let mut formats = Vec::new();
    for words in threes.chunks(3).chain(fours.chunks(4)) {
        let lane = match words[1].as_str() {
            "u8" => MslLane::U8,
            "u16" => MslLane::U16,
            "any16" => MslLane::Any16,
            "any32" | "other" => MslLane::Any32,
            word => return Err(format!("`{word}` is not one of any32, any16, u16, u8, other")),
        };
        let mut format = MslVarying::new(number(&words[0])?, lane, number(&words[2])?);
        format.per_patch = match words.get(3).map(String::as_str) {
            None | Some("vertex" | "primitive") => false,
            Some("patch") => true,
            Some(word) => return Err(format!("`{word}` is not one of vertex, primitive, patch")),
        };
        formats.push(format);
    }
    Ok(formats)
}

#[cfg(test)]
mod tests;
