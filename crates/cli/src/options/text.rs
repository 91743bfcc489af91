//! The command's options for text output.

use hachure::Target;
use hachure::text::{
    BaseInstance, ClipDepth, GlslOptions, HlslOptions, MslOptions, MslPlatform, Options, Remap, ResourceClass,
};

use crate::job::Job;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Text output")]
pub struct Arguments {
    /// Put a resource in a slot: NAME=SLOT or SET.BINDING=SLOT, with :CLASS before and SPACE. after the `=` if need be
    #[arg(long, value_name = "RESOURCE=SLOT", value_parser = remap)]
    remap: Vec<Remap>,
    /// In MSL and OpenGL, use each binding number as the slot, instead of packing
    #[arg(long)]
    keep_bindings: bool,
    /// Leave out unused resources and inputs; the others keep their slots
    #[arg(long)]
    strip_unused: bool,
    /// Negate the Y of the position
    #[arg(long)]
    flip_y: bool,
    /// Convert the depth of the position to this range
    #[arg(long, value_name = "RANGE")]
    clip_depth: Option<Depth>,
    /// Write #line directives that point at the source
    #[arg(long)]
    line_directives: bool,
    /// Start each variable that may be read before it is written as zero
    #[arg(long)]
    zero_variables: bool,
    /// Assume that comparisons, minima and maxima see no NaN
    #[arg(long)]
    ignore_nans: bool,
    /// Declare each array of arrays as one array
    #[arg(long)]
    flatten_arrays: bool,
    /// Apply one of the rarer settings, which the manual's page on text targets lists
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = |text: &str| checked(Options::set, text))]
    text_option: Vec<String>,
    /// In GLSL, declare each uniform buffer as an array of vectors
    #[arg(long)]
    flatten_uniform_buffers: bool,
    /// In GLSL before 4.20, write no bindings, for drivers without GL_ARB_shading_language_420pack, as on macOS
    #[arg(long)]
    no_420pack: bool,
    /// In GLSL, link stages by the varyings' own names wherever the version has no locations
    #[arg(long)]
    keep_varying_names: bool,
    /// In GLSL, declare gl_PerVertex, as a separable program must
    #[arg(long)]
    separable: bool,
    /// In OpenGL, how many views a vertex shader draws
    #[arg(long, value_name = "COUNT")]
    view_count: Option<u32>,
    /// In OpenGL, take the first vertex and instance of a draw from the driver where it tells them
    #[arg(long)]
    driver_draw_bases: bool,
    /// In GLSL, apply one of the rarer settings, which the manual's page on OpenGL lists
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = |text: &str| checked(GlslOptions::set, text))]
    glsl_option: Vec<String>,
    /// In HLSL, count vertices and instances from bases that the application puts in the cbuffer DrawBases
    #[arg(long)]
    draw_bases: bool,
    /// In HLSL, write int16_t and uint16_t, for a compiler that is given -enable-16bit-types
    #[arg(long = "native-16-bit-types")]
    native_16_bit_types: bool,
    /// In HLSL, write the [[vk::…]] attributes that compile back to the same interface
    #[arg(long)]
    vulkan_attributes: bool,
    /// In HLSL, apply one of the rarer settings, which the manual's page on writing HLSL lists
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = |text: &str| checked(HlslOptions::set, text))]
    hlsl_option: Vec<String>,
    /// In MSL, write for iOS instead of macOS
    #[arg(long)]
    ios: bool,
    /// In MSL, gather each descriptor set in an argument buffer
    #[arg(long)]
    argument_buffers: bool,
    /// In MSL, read subpass inputs from the colour attachments
    #[arg(long)]
    framebuffer_fetch: bool,
    /// In MSL, write a vertex shader as a kernel that feeds tessellation
    #[arg(long)]
    vertex_for_tessellation: bool,
    /// In MSL, write the levels of triangles from a control shader that does not name its domain
    #[arg(long)]
    triangle_patches: bool,
    /// In MSL, apply one of the rarer settings, which the manual's page on Metal lists
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = |text: &str| checked(MslOptions::set, text))]
    msl_option: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Depth {
    /// -w to w, as in OpenGL
    NegativeOneToOne,
    /// 0 to w, as in Vulkan, Direct3D and Metal
    ZeroToOne,
}

impl Arguments {
    pub fn apply(self, job: &mut Job) {
        let common = &mut job.options.text;
        common.remap = self.remap;
        common.keep_bindings = self.keep_bindings;
        common.strip_unused = self.strip_unused;
        common.flip_y = self.flip_y;
        common.line_directives = self.line_directives;
        common.zero_variables = self.zero_variables;
        common.ignore_nans = self.ignore_nans;
        common.flatten_arrays = self.flatten_arrays;
        common.clip_depth = match self.clip_depth {
            None => ClipDepth::Unchanged,
            Some(Depth::NegativeOneToOne) => ClipDepth::ToNegativeOneToOne,
            Some(Depth::ZeroToOne) => ClipDepth::ToZeroToOne,
        };
        set_all(common, Options::set, &self.text_option);
        for target in job.targets() {
            match target {
                Target::Glsl(options) => {
                    options.flatten_uniform_buffers = self.flatten_uniform_buffers;
                    options.no_420pack = self.no_420pack;
                    options.keep_varying_names = self.keep_varying_names;
                    options.separable = self.separable;
                    options.view_count = self.view_count;
                    if self.driver_draw_bases {
                        options.base_instance = BaseInstance::DriverOrUniform;
                    }
                    set_all(options, GlslOptions::set, &self.glsl_option);
                }
                Target::Hlsl(options) => {
                    options.vulkan_attributes = self.vulkan_attributes;
                    options.draw_bases = self.draw_bases;
                    options.native_16_bit_types = self.native_16_bit_types;
                    set_all(options, HlslOptions::set, &self.hlsl_option);
                }
                Target::Msl(options) => {
                    options.platform = if self.ios { MslPlatform::Ios } else { MslPlatform::MacOs };
                    options.argument_buffers = self.argument_buffers;
                    options.framebuffer_fetch = self.framebuffer_fetch;
                    options.vertex_for_tessellation = self.vertex_for_tessellation;
                    options.triangle_patches = self.triangle_patches;
                    set_all(options, MslOptions::set, &self.msl_option);
                }
                _ => {}
            }
        }
    }
}

type Set<O> = fn(&mut O, &str) -> Result<(), String>;

/// Tries a `setting` even if no target of the run takes it.
fn checked<O: Default>(set: Set<O>, setting: &str) -> Result<String, String> {
    set(&mut O::default(), setting)?;
    Ok(setting.into())
}

fn set_all<O>(options: &mut O, set: Set<O>, settings: &[String]) {
    for setting in settings {
        // Parsing the arguments has tried it.
        _ = set(options, setting);
    }
}

const CLASSES: [(&str, ResourceClass); 7] = [
    ("uniform", ResourceClass::UniformBuffer),
    ("storage", ResourceClass::StorageBuffer),
    ("push", ResourceClass::PushConstants),
    ("texture", ResourceClass::Texture),
    ("image", ResourceClass::StorageTexture),
    ("sampler", ResourceClass::Sampler),
    ("acceleration", ResourceClass::AccelerationStructure),
];

fn remap(text: &str) -> Result<Remap, String> {
    let pair = |text: &str| {
        text.split_once('.')
            .and_then(|(first, second)| first.parse().ok().zip(second.parse().ok()))
    };
    let (resource, place) = text.rsplit_once('=').ok_or("expected NAME=SLOT or SET.BINDING=SLOT")?;
    let (space, slot) = match pair(place) {
        Some((space, slot)) => (Some(space), slot),
        None => (None, place.parse().map_err(|_| format!("`{place}` is neither SLOT nor SPACE.SLOT"))?),
    };
    let (resource, class) = resource
        .rsplit_once(':')
        .map_or((resource, None), |(resource, class)| (resource, Some(class)));
    let mut remap =
        pair(resource).map_or_else(|| Remap::name(resource, slot), |(set, binding)| Remap::binding(set, binding, slot));
    if let Some(class) = class {
        let unknown = || format!("`{class}` is not one of {}", CLASSES.map(|it| it.0).join(", "));
        remap = remap.of_class(CLASSES.iter().find(|it| it.0 == class).ok_or_else(unknown)?.1);
    }
    Ok(space.into_iter().fold(remap, Remap::in_space))
}
