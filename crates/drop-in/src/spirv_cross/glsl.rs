//! SPIRV-Cross's flags and defaults for GLSL.

use clap::Args;
use hachure::text::{BaseInstance, Binding, FollowSource, GlslOptions, GlslVersion, PixelFormat, Substitute};

use super::number;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "GLSL")]
pub struct GlslFlags {
    /// The version of GLSL, such as 330, if not that of the module's source
    #[arg(long)]
    pub(super) version: Option<u32>,
    /// Write ESSL
    #[arg(long, overrides_with = "no_es")]
    pub(super) es: bool,
    /// Write desktop GLSL
    #[arg(long, overrides_with = "es")]
    pub(super) no_es: bool,
    /// Write Vulkan's GLSL
    #[arg(short = 'V', long)]
    pub(super) vulkan_semantics: bool,
    /// Require one more extension
    #[arg(long)]
    extension: Vec<String>,
    /// Declare gl_PerVertex and the locations of varyings
    #[arg(long)]
    pub(super) separate_shader_objects: bool,
    /// Declare the push constants as a uniform buffer
    #[arg(long)]
    pub(super) glsl_emit_push_constant_as_ubo: bool,
    /// Declare each uniform buffer as a uniform struct
    #[arg(long)]
    pub(super) glsl_emit_ubo_as_plain_uniforms: bool,
    /// Read a subpass input from a colour output
    #[arg(long, num_args = 2, value_names = ["INDEX", "LOCATION"])]
    glsl_remap_ext_framebuffer_fetch: Vec<u32>,
    /// Fetch colours without coherence
    #[arg(long)]
    glsl_ext_framebuffer_fetch_noncoherent: bool,
    /// Add a sampler for the functions that need none
    #[arg(long)]
    vulkan_glsl_disable_ext_samplerless_texture_functions: bool,
    /// Give a texture that is joined with a sampler its own binding
    #[arg(long)]
    combined_samplers_inherit_bindings: bool,
    /// Take the first instance to be zero
    #[arg(long)]
    pub(super) no_support_nonzero_baseinstance: bool,
    /// Read an input from the pixel's local storage
    #[arg(long, num_args = 2, value_names = ["FORMAT", "NAME"])]
    pls_in: Vec<String>,
    /// Write an output to the pixel's local storage
    #[arg(long, num_args = 2, value_names = ["FORMAT", "NAME"])]
    pls_out: Vec<String>,
    /// Put something that the driver declares in the place of a variable
    #[arg(long, num_args = 3, value_names = ["VARIABLE", "NAME", "COMPONENTS"])]
    remap: Vec<String>,
    /// Before GLSL 4.20, write no bindings
    #[arg(long)]
    pub(super) no_420pack_extension: bool,
    /// Declare a uniform with another type
    #[arg(long, num_args = 2, value_names = ["VARIABLE", "TYPE"])]
    remap_variable_type: Vec<String>,
    /// Make each member of a block or a struct a varying of its own
    #[arg(long)]
    pub(super) glsl_force_flattened_io_blocks: bool,
    /// How many views GL_OVR_multiview2 draws
    #[arg(long, value_name = "COUNT")]
    pub(super) glsl_ovr_multiview_view_count: Option<u32>,
    /// Declare the descriptor heaps as arrays with this binding
    #[arg(long, num_args = 2, value_names = ["SET", "BINDING"])]
    glsl_descriptor_heap_set_binding: Vec<u32>,
    /// Add no readonly or writeonly to a storage image
    #[arg(long)]
    pub(super) disable_storage_image_qualifier_deduction: bool,
}

impl GlslFlags {
    pub fn options(&self) -> Result<GlslOptions, String> {
        let mut options = GlslOptions::default();
        options.version = self.glsl_version()?;
        options.follow_source = match (self.version, self.es || self.no_es) {
            (Some(_), _) => FollowSource::Nothing,
            (None, true) => FollowSource::Number,
            (None, false) => FollowSource::Dialect,
        };
        options.spirv_cross_names = true;
        options.beyond_webgl = true;
        options.declared_bindings = true;
        options.keep_varying_names = true;

        options.extensions = self.extension.clone();
        options.separable = self.separate_shader_objects;
        options.push_constants_as_uniform_buffer = self.glsl_emit_push_constant_as_ubo;
        options.plain_uniforms = self.glsl_emit_ubo_as_plain_uniforms;
        options.fetched_colors = self
            .glsl_remap_ext_framebuffer_fetch
            .as_chunks()
            .0
            .iter()
            .map(|&[index, location]| (index, location))
            .collect();
        options.noncoherent_fetch = self.glsl_ext_framebuffer_fetch_noncoherent;
        options.no_samplerless_functions = self.vulkan_glsl_disable_ext_samplerless_texture_functions;
        options.joined_textures_keep_bindings = self.combined_samplers_inherit_bindings;
        options.base_instance = if self.no_support_nonzero_baseinstance {
            BaseInstance::Zero
        } else {
            BaseInstance::DriverOrUniform
        };
        options.pixel_storage_inputs = pixel_storage(&self.pls_in)?;
        options.pixel_storage_outputs = pixel_storage(&self.pls_out)?;
        for [variable, name, lanes] in self.remap.as_chunks().0 {
            options.substitutes.push(Substitute::new(variable, name, number(lanes)?));
        }
        options.no_420pack = self.no_420pack_extension;
        for [variable, ty] in self.remap_variable_type.as_chunks().0 {
            options.uniform_types.push((variable.clone(), ty.clone()));
        }
        options.flatten_varyings = self.glsl_force_flattened_io_blocks;
        options.view_count = self.glsl_ovr_multiview_view_count.filter(|&count| count > 0);
        if let [.., set, binding] = self.glsl_descriptor_heap_set_binding[..] {
            options.heap_binding = Some(Binding { set, binding });
        }
        options.keep_image_access = self.disable_storage_image_qualifier_deduction;
        Ok(options)
    }

    fn glsl_version(&self) -> Result<GlslVersion, String> {
        let number = self.version.unwrap_or(if self.es { 310 } else { 450 });
        let version = match (self.es, self.no_es) {
            (true, _) => GlslVersion::es(number),
            (_, true) => GlslVersion::desktop(number),
            _ => GlslVersion::desktop(number).or(GlslVersion::es(number)),
        };
        let version =
            version.ok_or(format!("{} version {number} is not supported", if self.es { "ESSL" } else { "GLSL" }))?;
        if self.vulkan_semantics {
            version.for_vulkan().ok_or(format!("{version} has no dialect for Vulkan"))
        } else {
            Ok(version)
        }
    }
}

fn pixel_storage(words: &[String]) -> Result<Vec<(PixelFormat, String)>, String> {
    words
        .as_chunks()
        .0
        .iter()
        .map(|[format, name]| Ok((format.parse()?, name.clone())))
        .collect()
}
