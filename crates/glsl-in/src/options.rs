//! What the user may choose about the reading of GLSL.

/// How to read GLSL.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Whether the shader was written for OpenGL: loose uniforms are gathered into a block, and bindings and locations
    /// are assigned. A shader that is plainly OpenGL's is read so without it.
    pub opengl: bool,
    /// Whether the source is a `mainImage` for Shadertoy, which is given that site's inputs and a `main`.
    pub shadertoy: bool,
    /// Whether variables and `out` parameters start as zero. In the two versions of WebGL they always do.
    pub zero_variables: bool,
    /// Whether resources without a `binding` get the lowest free one.
    pub auto_map_bindings: bool,
    /// Whether inputs and outputs without a `location` get the lowest free one.
    pub auto_map_locations: bool,
    /// The version of a file without `#version`, as it would be spelt there: `450` or `310 es`.
    pub default_version: Option<String>,
    /// Overrides `#version`.
    pub forced_version: Option<String>,
    /// The name of the block of loose uniforms, in place of `gl_DefaultUniformBlock`.
    pub uniform_block_name: Option<String>,
    /// The set of that block.
    pub uniform_block_set: Option<u32>,
    /// The binding of that block.
    pub uniform_block_binding: Option<u32>,
    /// More files of the same stage, as names and contents.
    pub linked_files: Vec<(String, Vec<u8>)>,
    /// What only the stand-ins for glslang ask for.
    #[doc(hidden)]
    pub glslang: Glslang,
    shifts: Vec<(ResourceClass, Option<u32>, u32)>,
}

/// The choices of glslang's that have no option of hachure's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Glslang {
    pub client: Client,
    /// Whether the stage that is given holds even against `#pragma shader_stage`.
    pub forces_stage: bool,
    /// Whether the file is only checked as one part of a stage, which need not have `main` or define what it calls.
    pub is_unlinked: bool,
    /// Whether `discard` only demotes the invocation.
    pub demotes: bool,
    /// Whether a vector in a block is aligned as its scalar, unless it would then straddle 16 bytes.
    pub hlsl_offsets: bool,
    /// Whether each texture has a sampler of its own, and the separate samplers go.
    pub combines_samplers: bool,
    /// Whether the functions that `main` does not reach stay.
    pub keeps_uncalled: bool,
    /// The set of a resource that names none.
    pub default_set: u32,
    /// Names and behaviours, as if they stood in `#extension` lines after `#version`.
    pub extensions: Vec<(String, String)>,
    /// The device's limits, by glslang's names. Each is the value of a built-in constant, and some are checked.
    pub limits: Vec<(&'static str, i32)>,
}

impl Glslang {
    pub(crate) fn limit(&self, name: &str) -> Option<i32> {
        self.limits.iter().rfind(|limit| limit.0 == name).map(|limit| limit.1)
    }
}

/// The API whose rules a shader is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Client {
    /// Vulkan, but a shader whose version is too old for it is converted.
    #[default]
    Unnamed,
    Vulkan,
    /// OpenGL, which is given SPIR-V through `GL_ARB_gl_spirv`.
    OpenGl,
    /// OpenGL, which is given the source.
    OpenGlSource,
}

impl Client {
    pub(crate) fn is_opengl(self) -> bool {
        matches!(self, Self::OpenGl | Self::OpenGlSource)
    }
}

/// The kinds of resources whose bindings can be shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceClass {
    /// `sampler` and `samplerShadow`.
    Sampler,
    /// Textures, with or without a sampler.
    Texture,
    /// Storage images.
    Image,
    /// `uniform` blocks.
    UniformBuffer,
    /// `buffer` blocks.
    StorageBuffer,
    /// Textures with a sampler. Once these have a shift, that of [`Self::Texture`] leaves them alone.
    CombinedSampler,
    /// Acceleration structures, which likewise count as textures until they have a shift.
    AccelerationStructure,
}

impl Options {
    /// Sets [`Self::default_version`], if there is such a version. It may also be spelt as `es300`.
    pub fn set_default_version(&mut self, text: &str) -> Result<(), String> {
        let spelt = match text.strip_prefix("es") {
            Some("100") => "100".into(),
            Some(number) => format!("{number} es"),
            None => text.into(),
        };
        crate::version::is_es(&spelt).ok_or("it takes a version such as 100, 330, 450 or `300 es`")?;
        self.default_version = Some(spelt);
        Ok(())
    }

    /// Adds `amount` to the bindings of a class, in one set or in all.
    pub fn shift(&mut self, class: ResourceClass, set: Option<u32>, amount: u32) {
        self.shifts.push((class, set, amount));
    }

    pub(crate) fn shift_of(&self, class: ResourceClass, set: u32) -> u32 {
        let find = |class, set| self.shifts.iter().rfind(|shift| (shift.0, shift.1) == (class, set));
        match (find(class, Some(set)).or_else(|| find(class, None)), class) {
            (Some(shift), _) => shift.2,
            (None, ResourceClass::CombinedSampler | ResourceClass::AccelerationStructure) => {
                self.shift_of(ResourceClass::Texture, set)
            }
            (None, _) => 0,
        }
    }
}
