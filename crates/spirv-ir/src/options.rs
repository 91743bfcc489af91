//! What the user may ask of SPIR-V output.

use std::str::FromStr;

use spirv::Version;

/// What will consume a module. It parses from `vulkan1.0` to `vulkan1.4`, `vulkan1.1spv1.4`, and `spv1.0` to `spv1.6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    version: Version,
}

impl Environment {
    /// Any consumer of this version of SPIR-V.
    pub fn universal(version: Version) -> Self {
        Self { version }
    }

    /// The version of SPIR-V that is written for it.
    pub fn version(self) -> Version {
        self.version
    }
}

impl FromStr for Environment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // glslang and DXC have spellings of their own for `spv`.
        let known =
            Version::of_environment(&text.replace("spirv", "spv").replace("universal", "spv")).map(Self::universal);
        known.ok_or_else(|| {
            format!("`{text}` is not one of vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, and spv1.0 to spv1.6")
        })
    }
}

/// How much SPIR-V says about its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Names only.
    #[default]
    None,
    /// The text of every file, `OpLine`, and the options used.
    Lines,
    /// Also NonSemantic.Shader.DebugInfo.100: functions, scopes, lines and local variables.
    NonSemantic,
}

/// How to write SPIR-V.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How much it says about its source. DXIL goes by this too.
    pub debug: DebugInfo,
    /// Whether that leaves out the text of the files.
    pub debug_without_text: bool,
    /// Whether that leaves out the lines of instructions.
    pub debug_without_lines: bool,
    /// Whether the block of a `ConstantBuffer<T>` is `type.ConstantBuffer.T`, as DXC names it, and not `T`.
    #[doc(hidden)]
    pub dxc_block_names: bool,
    /// Whether to leave out every `OpName`.
    pub strip_names: bool,
    /// Whether to record HLSL's semantics and counter buffers, through `SPV_GOOGLE_hlsl_functionality1`.
    pub hlsl_reflection: bool,
    /// If not empty, needing any other extension is an error. `KHR` stands for all of Khronos's. Those that HLSL
    /// names in `[[vk::ext_extension]]` are always allowed.
    pub allowed_extensions: Vec<String>,
}
