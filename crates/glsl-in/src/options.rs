//! What the user may choose about the reading of GLSL.

/// How to read GLSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whether the shader was written for OpenGL: loose uniforms are gathered into a block, and bindings and locations
    /// are assigned. A `#version` that is too old for Vulkan implies it.
    pub opengl: bool,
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
    shifts: Vec<(ResourceClass, Option<u32>, u32)>,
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
}

impl Options {
    /// Adds `amount` to the bindings of a class, in one set or in all.
    pub fn shift(&mut self, class: ResourceClass, set: Option<u32>, amount: u32) {
        self.shifts.push((class, set, amount));
    }

    pub(crate) fn shift_of(&self, class: ResourceClass, set: u32) -> u32 {
        let find = |set| self.shifts.iter().rfind(|shift| (shift.0, shift.1) == (class, set));
        find(Some(set)).or_else(|| find(None)).map_or(0, |shift| shift.2)
    }
}
