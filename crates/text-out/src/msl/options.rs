//! The choices that only MSL has. Each picks or configures a pass.

use std::num::NonZeroU32;

use ir::Binding;

use super::Version;

/// The options of the MSL target.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The oldest version that must accept the output.
    pub version: Version,
    /// Where the output will run.
    pub platform: Platform,
    /// Gathers each descriptor set in an argument buffer, whose slot is the set's number.
    pub argument_buffers: bool,
    /// Reads a subpass input from the colour attachment of its index, instead of from a texture.
    pub framebuffer_fetch: bool,
    /// Makes a vertex shader a kernel that writes its outputs to a buffer, for a tessellation control kernel to read.
    pub vertex_for_tessellation: bool,
    /// Says that patches are triangles, for a control shader that leaves that to the evaluation shader. Else, quads.
    pub triangle_patches: bool,
    /// Meets the application as SPIRV-Cross's output does: in the order of slots, in the names and places of the added
    /// buffers, in leaving out what no code mentions, and in the layout of vertices in buffers.
    pub spirv_cross_interface: bool,

    /// These sets get no argument buffer. Their resources have slots of their own.
    pub separate_sets: Vec<u32>,
    /// The argument buffers of these sets are in device memory, where they may be larger than in constant memory.
    pub device_sets: Vec<u32>,
    /// These buffers in argument buffers start at an offset in bytes. That of the n-th is word n of buffer 23, and the
    /// other elements of an array take the words that follow.
    pub dynamic_buffers: Vec<Binding>,
    /// The contents of these uniform buffers lie in their argument buffers, instead of a pointer to them.
    pub inline_buffers: Vec<Binding>,
    /// Writes for argument buffers of tier 1, which on iOS cannot hold storage textures.
    pub first_tier: bool,
    /// Each entry of an array of storage buffers without a length, or of the heap of resources, has 16 bytes: the
    /// resource, and a buffer's size as a `uint`.
    pub sized_tables: bool,
    /// With [`Self::spirv_cross_interface`], an argument buffer also has the resources that no code mentions.
    pub whole_sets: bool,
    /// Takes each buffer that holds device addresses as `void*`. MSL 3.1 crashes on a parameter's recursive type.
    pub untyped_buffers: bool,
    /// What follows the name of a combined image in that of its sampler, if not `_sampler`.
    pub sampler_suffix: Option<String>,

    /// Makes each texel buffer a 2D texture with rows of this many texels.
    pub texel_buffer_width: Option<NonZeroU32>,
    /// Makes each 1D texture a 2D texture that is one texel high, which can have levels.
    pub textures_1d_as_2d: bool,
    /// Makes each array of cubes an array of 2D textures, with six layers for a cube.
    pub cube_arrays_as_2d: bool,
    /// Makes each subpass input an array, and reads the layer that is being drawn.
    pub layered_subpass_inputs: bool,
    /// Rearranges the channels of what is read from each sampled texture as its word in buffer 30 says.
    pub swizzle_textures: bool,
    /// Picks the level of an array of depth textures by gradients. Some GPUs add a bias to a level that is given.
    pub compare_by_gradients: bool,
    /// Projects the gradients for a cube onto its face, as Apple's GPUs expect.
    pub project_cube_gradients: bool,
    /// Reads a texture that is also written without a fence, so that a thread need not see its own writes.
    pub no_texture_fences: bool,
    /// The alignment in bytes of the rows behind a texture with atomic operations, if not 4.
    pub row_alignment: Option<u32>,
    /// The function constant that overrides that alignment, if not 65535.
    pub row_alignment_id: Option<u32>,

    /// What the application or the stage before supplies, where that may be more than the shader declares.
    pub input_formats: Vec<Varying>,
    /// What the next stage expects, where that may be more than the shader declares.
    pub output_formats: Vec<Varying>,
    /// Hands clip distances only to the clipper, and not to the fragment shader.
    pub no_clip_varyings: bool,
    /// The size of points, unless the shader writes one.
    pub point_size: Option<f32>,
    /// Whether a vertex function returns its outputs.
    pub rasterization: Rasterization,
    /// Has a vertex function write its outputs to buffer 28. The first word of buffer 29 is the number of vertices.
    pub capture_vertices: bool,
    /// Reverses the depth for each viewport whose bit is set in the first word of buffer 18.
    pub reversed_viewports: bool,
    /// Maps the position's depth to its viewport's range, and clamps a fragment's depth to that, as buffer 17 says.
    pub depth_ranges: bool,
    /// How several views are drawn.
    pub views: Views,

    /// Leaves out each colour output whose bit is set.
    pub dropped_colors: u32,
    /// Leaves out the depth output.
    pub drop_depth: bool,
    /// Leaves out the stencil output.
    pub drop_stencil: bool,
    /// Gives each colour output four lanes.
    pub pad_colors: bool,
    /// Covers only these samples. Metal's pipelines have no such mask.
    pub sample_mask: Option<u32>,
    /// Runs a fragment shader for each sample.
    pub shade_samples: bool,
    /// Makes a shader with a subpass input write its depth, so that the attachment changes only after it is read.
    pub pass_depth_through: bool,
    /// Skips the stores of a discarded fragment. Some GPUs carry them out.
    pub guard_discarded_stores: bool,
    /// Keeps Metal from seeing that a shader always discards, and from then skipping its stores too.
    pub hide_discards: bool,
    /// Trusts Metal to know that a demoted invocation is a helper.
    pub no_helper_tracking: bool,

    /// A control shader takes its vertices as attributes, one for each thread, and shares them in threadgroup buffer 0.
    pub control_attributes: bool,
    /// An evaluation shader takes its vertices, its patch and its levels as attributes.
    pub evaluation_attributes: bool,
    /// A threadgroup of a control shader holds several patches, which come from a buffer. The second word of buffer
    /// 29 is the number of patches.
    pub multi_patch: bool,
    /// The origin of a quad's coordinates is its lower left corner.
    pub lower_left_domain: bool,

    /// What stands for a subgroup.
    pub subgroups: Subgroups,
    /// What the shader is told the size of a subgroup is, instead of Metal's answer.
    pub subgroup_size: Option<NonZeroU32>,
    /// Counts workgroups from the origin of the stage-in region; in MSL 1.1, from the three words of buffer 29.
    pub dispatch_base: bool,
    /// Treats all sums and products of floats as `precise`.
    pub precise_arithmetic: bool,
    /// Declares arrays as C's, each in a struct, instead of by a template.
    pub plain_arrays: bool,
}

// No size of a point is a NaN: writing refuses one.
impl Eq for Options {}

/// Whether what a vertex function makes is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rasterization {
    /// It returns its outputs.
    #[default]
    On,
    /// It returns nothing.
    Off,
    /// It returns nothing unless it writes a position.
    IfPositioned,
}

/// Where the index of the view comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Views {
    /// From vertex amplification.
    #[default]
    Amplified,
    /// Each instance is drawn once for each view, to that view's layer. Buffer 24 holds the first view and their number.
    Instanced,
    /// Each view has a pass of its own, and is the first word of buffer 24.
    Passes,
    /// It is the index of the device, which is zero.
    Device,
}

/// The threads that make a subgroup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subgroups {
    /// Those of a SIMD group.
    #[default]
    Simd,
    /// The four of a quad, which is all that older GPUs of iOS have.
    Quad,
    /// Each thread by itself.
    Single,
}

/// The format of an input or an output outside the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// Where it is.
    pub location: u32,
    /// What each lane is.
    pub lane: Lane,
    /// From 1 to 4.
    pub lanes: u32,
    /// Whether a patch has one, rather than each vertex.
    pub per_patch: bool,
}

impl Varying {
    /// One that each vertex has.
    pub fn new(location: u32, lane: Lane, lanes: u32) -> Self {
        Self { location, lane, lanes, per_patch: false }
    }
}

/// One lane of a [`Varying`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lane {
    /// An unsigned integer of 8 bits.
    U8,
    /// An unsigned integer of 16 bits.
    U16,
    /// Any other of 16 bits.
    Any16,
    /// Any of 32 bits.
    Any32,
}

/// A family of Apple's systems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// macOS.
    #[default]
    MacOs,
    /// iOS and its relatives.
    Ios,
}
