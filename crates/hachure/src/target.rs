//! What a shader can be written as.

use std::path::Path;
use std::str::FromStr;

use crate::{Environment, Stage, text};

const NAMES: &str = "spirv, spvasm, listing, dxil, dxilasm, glsl, msl, hlsl, wgsl, reflect, rust, c, tree and ir";

/// An output format. It parses from what `--to` takes, such as `spirv:vulkan1.2` or `glsl:es300`.
///
/// Without an [`Environment`], SPIR-V that came from SPIR-V keeps its version, and any other gets the oldest that has
/// what it uses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Target {
    /// Binary SPIR-V.
    Spirv(Option<Environment>),
    /// SPIR-V as `spirv-dis` prints it.
    SpirvAssembly(Option<Environment>),
    /// SPIR-V as glslang lists it.
    Listing(Option<Environment>),
    /// DXIL, in the signed container that Direct3D 12 loads.
    #[cfg(feature = "dxil-out")]
    Dxil(crate::dxil::Options),
    /// DXIL in LLVM's assembly language.
    #[cfg(feature = "dxil-out")]
    DxilAssembly(crate::dxil::Options),
    /// GLSL or ESSL.
    #[cfg(feature = "glsl-out")]
    Glsl(text::GlslOptions),
    /// The Metal Shading Language.
    #[cfg(feature = "msl-out")]
    Msl(text::MslOptions),
    /// HLSL.
    #[cfg(feature = "hlsl-out")]
    Hlsl(text::HlslOptions),
    /// WGSL.
    #[cfg(feature = "wgsl-out")]
    Wgsl(text::WgslOptions),
    /// The shader's interface, as JSON.
    Reflection,
    /// Rust structs with the exact layouts of the shader's buffers.
    RustStructs,
    /// The same for C and C++.
    CStructs,
    /// The typed tree of HLSL or GLSL, in glslang's notation. It needs [`ReadOptions::keep_tree`](crate::ReadOptions).
    Tree,
    /// hachure's own representation, for those who work on the compiler. Its form may change.
    Ir,
}

impl Target {
    /// The usual extension of its files.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Spirv(_) => "spv",
            Self::SpirvAssembly(_) => "spvasm",
            Self::Listing(_) => "listing",
            #[cfg(feature = "dxil-out")]
            Self::Dxil(_) => "dxil",
            #[cfg(feature = "dxil-out")]
            Self::DxilAssembly(_) => "ll",
            #[cfg(feature = "glsl-out")]
            Self::Glsl(_) => "glsl",
            #[cfg(feature = "msl-out")]
            Self::Msl(_) => "metal",
            #[cfg(feature = "hlsl-out")]
            Self::Hlsl(_) => "hlsl",
            #[cfg(feature = "wgsl-out")]
            Self::Wgsl(_) => "wgsl",
            Self::Reflection => "json",
            Self::RustStructs => "rs",
            Self::CStructs => "h",
            Self::Tree => "tree",
            Self::Ir => "ir",
        }
    }

    pub(crate) fn is_spirv(&self) -> bool {
        matches!(self, Self::Spirv(_) | Self::SpirvAssembly(_) | Self::Listing(_))
    }

    pub(crate) fn is_dxil(&self) -> bool {
        match self {
            #[cfg(feature = "dxil-out")]
            Self::Dxil(_) | Self::DxilAssembly(_) => true,
            _ => false,
        }
    }

    /// Whether it is GLSL or ESSL without Vulkan's rules.
    pub(crate) fn is_opengl(&self) -> bool {
        match self {
            #[cfg(feature = "glsl-out")]
            Self::Glsl(options) => options.version.for_vulkan() != Some(options.version),
            _ => false,
        }
    }

    /// The environment that a form of SPIR-V is for, if it names one.
    pub fn environment(&self) -> Option<Environment> {
        match self {
            Self::Spirv(environment) | Self::SpirvAssembly(environment) | Self::Listing(environment) => *environment,
            _ => None,
        }
    }

    /// The target that the extension of a file's name calls for.
    pub fn from_file_name(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let name = match extension.as_str() {
            "spv" => "spirv",
            "cso" => "dxil",
            "ll" => "dxilasm",
            "json" => "reflect",
            "rs" => "rust",
            "h" => "c",
            stage if Stage::from_extension(stage).is_some() => "glsl",
            name => name,
        };
        name.parse().ok()
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(spelling: &str) -> Result<Self, String> {
        let (name, version) = spelling
            .split_once(':')
            .map_or((spelling, None), |(name, version)| (name, Some(version)));
        let environment = || version.map(str::parse).transpose();
        Ok(match (name, version) {
            ("spirv", _) => Self::Spirv(environment()?),
            ("spvasm", _) => Self::SpirvAssembly(environment()?),
            ("listing", _) => Self::Listing(environment()?),
            #[cfg(feature = "dxil-out")]
            ("dxil", _) => Self::Dxil(crate::dxil::options_for(version)?),
            #[cfg(feature = "dxil-out")]
            ("dxilasm", _) => Self::DxilAssembly(crate::dxil::options_for(version)?),
            #[cfg(not(feature = "dxil-out"))]
            ("dxil" | "dxilasm", _) => return Err("hachure was built without the feature `dxil-out`".into()),
            ("metal", _) => return spelling.replacen("metal", "msl", 1).parse(),
            ("reflect", None) => Self::Reflection,
            ("rust", None) => Self::RustStructs,
            ("c", None) => Self::CStructs,
            ("tree", None) => Self::Tree,
            ("ir", None) => Self::Ir,
            _ => text::target(name, version)?.ok_or_else(|| format!("`{spelling}` is not one of {NAMES}"))?,
        })
    }
}
