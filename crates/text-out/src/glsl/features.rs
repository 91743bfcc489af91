//! Which version brought each feature, and which extension offers it earlier.

use base::{Diagnostic, Result, Span};

use super::{Options, Version};

/// Stands for the version of what none has.
pub const NEVER: u32 = u32::MAX;

/// How one family of dialects, GLSL or ESSL, comes by a feature: the version that has it, then the first version that
/// takes the extension, and the extension.
type Source = (u32, u32, &'static str);

#[derive(Clone, Copy)]
pub struct Feature {
    what: &'static str,
    desktop: Source,
    es: Source,
}

impl Feature {
    /// What is only ever had through one extension. Those of the ARB and of AMD are not for ESSL.
    pub const fn extension(name: &'static str) -> Self {
        // The vendor follows `GL_`.
        let is_for_desktop =
            matches!(name.as_bytes(), [_, _, _, b'A', b'R', b'B', ..] | [_, _, _, b'A', b'M', b'D', ..]);
        Self { what: name, desktop: only(140, name), es: if is_for_desktop { NONE } else { only(310, name) } }
    }
}

const fn core(version: u32) -> Source {
    (version, NEVER, "")
}

const fn only(since: u32, extension: &'static str) -> Source {
    (NEVER, since, extension)
}

pub const FLOAT16_TYPES: &str = "GL_EXT_shader_explicit_arithmetic_types_float16";
const NONE: Source = core(NEVER);

macro_rules! features {
    ($($name:ident $what:literal $desktop:expr, $es:expr;)*) => {
        $(pub const $name: Feature = Feature { what: $what, desktop: $desktop, es: $es };)*
    };
}

features! {
    INTEGERS "a bitwise operation, or an integer or flat input or output" core(130), core(300);
    ARRAY_VALUES "an array as a value" core(120), core(300);
    NON_SQUARE "a matrix that is not square" core(120), core(300);
    ARRAYS_OF_ARRAYS "an array of arrays" (430, 120, "GL_ARB_arrays_of_arrays"), core(310);
    DOUBLES "a 64-bit float" (400, 150, "GL_ARB_gpu_shader_fp64"), NONE;
    INT64 "a 64-bit integer" only(400, "GL_ARB_gpu_shader_int64"), NONE;
    FLOAT16 "a 16-bit float" only(450, FLOAT16_TYPES), only(310, FLOAT16_TYPES);
    SHADOW_VARIANTS "comparing depths in a cube or at a chosen level" core(130), core(300);
    BIT_CASTS "reading the bits of a float" (330, 130, "GL_ARB_shader_bit_encoding"), core(300);
    HALF_PACKING "packing 16-bit floats" (420, 130, "GL_ARB_shading_language_packing"), core(300);
    SHADER5 "gathering with options, or indexing resources" (400, 150, "GL_ARB_gpu_shader5"), (320, 310, "GL_EXT_gpu_shader5");
    DERIVATIVES "a derivative" core(120), (300, 100, "GL_OES_standard_derivatives");
    DERIVATIVE_CONTROL "a fine or coarse derivative" (450, 400, "GL_ARB_derivative_control"), NONE;
    INTERPOLATION "interpolating at a sample or an offset" (400, 150, "GL_ARB_gpu_shader5"), (320, 300, "GL_OES_shader_multisample_interpolation");
    NO_PERSPECTIVE "interpolating without perspective" core(130), only(300, "GL_NV_shader_noperspective_interpolation");
    GEOMETRY "a geometry shader, or a layer or primitive index" core(150), (320, 310, "GL_EXT_geometry_shader");
    STREAMS "more than one vertex stream" (400, 150, "GL_ARB_gpu_shader5"), NONE;
    TESSELLATION "a tessellation shader" (400, 150, "GL_ARB_tessellation_shader"), (320, 310, "GL_EXT_tessellation_shader");
    COMPUTE "a compute shader" (430, 420, "GL_ARB_compute_shader"), core(310);
    STORAGE_BUFFERS "a storage buffer" (430, 330, "GL_ARB_shader_storage_buffer_object"), core(310);
    BUFFER_ATOMICS "an atomic operation on a buffer" (430, 400, "GL_ARB_shader_storage_buffer_object"), core(310);
    COMPUTE_DERIVATIVES "a derivative in a compute shader" only(450, "GL_NV_compute_shader_derivatives"), only(320, "GL_NV_compute_shader_derivatives");
    SHADING_RATE "a shading rate" only(450, "GL_EXT_fragment_shading_rate"), only(310, "GL_EXT_fragment_shading_rate");
    DENSITY "a fragment's size" only(450, "GL_EXT_fragment_invocation_density"), only(310, "GL_EXT_fragment_invocation_density");
    BARYCENTRICS "barycentric coordinates" only(450, "GL_EXT_fragment_shader_barycentric"), only(320, "GL_EXT_fragment_shader_barycentric");
    DEVICE_CLOCK "the device's clock" only(450, "GL_EXT_shader_realtime_clock"), NONE;
    STORAGE_IMAGES "a storage image" (420, 130, "GL_ARB_shader_image_load_store"), core(310);
    IMAGE_SIZE "the size of a storage image" (430, 420, "GL_ARB_shader_image_size"), core(310);
    IMAGE_ATOMICS "an atomic operation on an image" (420, 130, "GL_ARB_shader_image_load_store"), (320, 310, "GL_OES_shader_image_atomic");
    FORMATLESS_READS "reading an image of unknown format" only(130, "GL_EXT_shader_image_load_formatted"), NONE;
    MORE_FORMATS "a storage image of this format" (420, 130, "GL_ARB_shader_image_load_store"), NONE;
    READ_WRITE_IMAGES "reading and writing an image of more than one channel" (420, 130, "GL_ARB_shader_image_load_store"), NONE;
    BUFFER_INDEXING "picking a storage buffer at run time" (430, 330, "GL_ARB_shader_storage_buffer_object"), NONE;
    FLOAT_ATOMICS "an atomic operation on a float" only(140, "GL_EXT_shader_atomic_float"), NONE;
    ATOMIC_COUNTERS "an atomic counter" (420, 140, "GL_ARB_shader_atomic_counters"), core(310);
    BINDINGS "a binding" (420, 130, "GL_ARB_shading_language_420pack"), core(310);
    ATTRIBUTE_LOCATIONS "a location" (330, 130, "GL_ARB_explicit_attrib_location"), core(300);
    VARYING_LOCATIONS "a location" (410, 150, "GL_ARB_separate_shader_objects"), core(310);
    ENHANCED_LAYOUTS "a component, an offset or transform feedback" (440, 140, "GL_ARB_enhanced_layouts"), NONE;
    IO_BLOCKS "a block of inputs or outputs" core(150), (320, 310, "GL_EXT_shader_io_blocks");
    DUAL_SOURCE "dual-source blending" core(330), only(300, "GL_EXT_blend_func_extended");
    DRAW_BUFFERS "more than one colour output" core(120), (300, 100, "GL_EXT_draw_buffers");
    FRAGMENT_DEPTH "writing depth" core(120), (300, 100, "GL_EXT_frag_depth");
    CONSERVATIVE_DEPTH "a promise about depth" core(420), only(300, "GL_EXT_conservative_depth");
    STENCIL_EXPORT "writing the stencil reference" only(140, "GL_ARB_shader_stencil_export"), NONE;
    FULL_COVERAGE "asking whether a fragment is fully covered" only(430, "GL_NV_conservative_raster_underestimation"), NONE;
    INTERLOCK "a fragment interlock" only(420, "GL_ARB_fragment_shader_interlock"), NONE;
    POST_DEPTH_COVERAGE "coverage after the depth test" only(140, "GL_ARB_post_depth_coverage"), only(310, "GL_EXT_post_depth_coverage");
    FRAGMENT_ORIGIN "a choice of pixel centre" (150, 120, "GL_ARB_fragment_coord_conventions"), NONE;
    CLIP_DISTANCES "a clip distance" core(130), only(300, "GL_EXT_clip_cull_distance");
    CULL_DISTANCES "a cull distance" (450, 130, "GL_ARB_cull_distance"), only(300, "GL_EXT_clip_cull_distance");
    GEOMETRY_POINT_SIZE "a point size in a geometry shader" core(150), only(310, "GL_EXT_geometry_point_size");
    TESSELLATION_POINT_SIZE "a point size in a tessellation shader" core(150), only(310, "GL_EXT_tessellation_point_size");
    SAMPLE_VARIABLES "shading by sample" (400, 130, "GL_ARB_sample_shading"), (320, 300, "GL_OES_sample_variables");
    VIEWPORTS "a viewport index" (410, 150, "GL_ARB_viewport_array"), only(320, "GL_OES_viewport_array");
    FRAGMENT_LAYER "a layer or viewport in a fragment shader" (430, 150, "GL_ARB_fragment_layer_viewport"), (320, 310, "GL_EXT_geometry_shader");
    VERTEX_LAYER "a layer or viewport before the geometry stage" only(410, "GL_ARB_shader_viewport_layer_array"), NONE;
    VERTEX_INDEX "a vertex index" core(130), core(300);
    INSTANCE_INDEX "an instance index" core(140), core(300);
    DRAW_PARAMETERS "a base vertex, base instance or draw index" only(140, "GL_ARB_shader_draw_parameters"), NONE;
    HELPER_INVOCATION "asking for helper invocations" core(450), core(310);
    OPENGL_MULTIVIEW "a view index" only(330, "GL_OVR_multiview2"), only(300, "GL_OVR_multiview2");
    FETCH "reading a colour attachment" only(130, "GL_EXT_shader_framebuffer_fetch"), only(100, "GL_EXT_shader_framebuffer_fetch");
    NONCOHERENT_FETCH "reading a colour attachment" only(130, "GL_EXT_shader_framebuffer_fetch_non_coherent"), only(100, "GL_EXT_shader_framebuffer_fetch_non_coherent");
    TEXTURES_3D "a 3D texture" core(120), (300, 100, "GL_OES_texture_3D");
    SHADOW_SAMPLERS "comparing depths" core(120), (300, 100, "GL_EXT_shadow_samplers");
    TEXTURE_LOD "sampling at a chosen level or gradient" (130, 120, "GL_ARB_shader_texture_lod"), (300, 100, "GL_EXT_shader_texture_lod");
    TEXEL_ACCESS "a texture array, or an offset, fetch or size" core(130), core(300);
    RECTANGLES "a rectangle texture" (140, 120, "GL_ARB_texture_rectangle"), NONE;
    TEXEL_BUFFERS "a texel buffer" core(140), (320, 310, "GL_EXT_texture_buffer");
    CUBE_ARRAYS "an array of cube textures" (400, 130, "GL_ARB_texture_cube_map_array"), (320, 310, "GL_EXT_texture_cube_map_array");
    MULTISAMPLING "a multisampled texture" (150, 140, "GL_ARB_texture_multisample"), core(310);
    MULTISAMPLED_ARRAYS "a multisampled texture array" core(150), (320, 310, "GL_OES_texture_storage_multisample_2d_array");
    MULTISAMPLED_IMAGES "a multisampled storage image" (420, 150, "GL_ARB_shader_image_load_store"), NONE;
    GATHER "gathering texels" (400, 150, "GL_ARB_gpu_shader5"), core(310);
    QUERY_LOD "asking for the level of detail" (400, 130, "GL_ARB_texture_query_lod"), only(300, "GL_EXT_texture_query_lod");
    QUERY_LEVELS "asking for the number of levels" (430, 130, "GL_ARB_texture_query_levels"), NONE;
    QUERY_SAMPLES "asking for the number of samples" (450, 150, "GL_ARB_shader_texture_image_samples"), NONE;
    SHADOW_LOD "comparing depths at a chosen level" only(130, "GL_EXT_texture_shadow_lod"), only(300, "GL_EXT_texture_shadow_lod");
    SPARSE "a sparse texture" only(450, "GL_ARB_sparse_texture2"), NONE;
    LOD_CLAMP "a least level of detail" only(450, "GL_ARB_sparse_texture_clamp"), NONE;
}

/// Collects the extensions that a shader needs.
pub struct Features {
    pub version: Version,
    pub extensions: Vec<&'static str>,
    /// Those that the options ask to do without.
    withheld: Vec<&'static str>,
}

impl Features {
    pub fn new(options: &Options) -> Self {
        let mut withheld = Vec::new();
        if options.no_420pack {
            withheld.push(BINDINGS.desktop.2);
        }
        if options.keep_varying_names && !options.version.vulkan && !options.separable {
            withheld.extend([VARYING_LOCATIONS.desktop.2, ATTRIBUTE_LOCATIONS.desktop.2]);
        }
        Self { version: options.version, extensions: Vec::new(), withheld }
    }

    fn source(&self, feature: Feature) -> Source {
        if self.version.es { feature.es } else { feature.desktop }
    }

    /// Whether the version has `feature` by itself, or through an extension that is not withheld.
    pub fn offers(&self, feature: Feature) -> bool {
        let (core, extended, extension) = self.source(feature);
        self.version.number >= core || self.version.number >= extended && !self.withheld.contains(&extension)
    }

    pub fn require(&mut self, feature: Feature) -> Result<()> {
        let (core, extended, extension) = self.source(feature);
        if self.version.number < core.min(extended) {
            let error = Diagnostic::error(Span::NONE, format!("{} cannot express {}", self.version, feature.what));
            let first = match core.min(extended) {
                NEVER => {
                    let (core, extended, _) = feature.desktop;
                    Version { number: core.min(extended), es: false, vulkan: false }
                }
                number => Version { number, ..self.version },
            };
            return Err(error.hint(format!("{first} can")));
        }
        if self.version.number < core && !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
        Ok(())
    }

    pub fn extension(&mut self, name: &'static str) -> Result<()> {
        self.require(Feature::extension(name))
    }

    /// Requires an extension that only Vulkan's dialect has.
    pub fn vulkan_extension(&mut self, name: &'static str) -> Result<()> {
        if !self.version.vulkan {
            let message = format!("{} cannot express what `{name}` does", self.version);
            return Err(Diagnostic::error(Span::NONE, message).hint("Vulkan GLSL can"));
        }
        self.extension(name)
    }
}
