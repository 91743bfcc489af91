//! What an input is, and how to read it.

use std::path::Path;
use std::str::FromStr;

use base::{Diagnostics, FileId, SourceMap};

use crate::{AssembleOptions, Compiler, Diagnostic, Error, Includer, Target};

/// A language that hachure reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// HLSL.
    Hlsl,
    /// GLSL or ESSL.
    Glsl,
    /// WGSL.
    Wgsl,
    /// Binary SPIR-V, in either byte order.
    Spirv,
    /// SPIR-V assembly.
    SpirvAssembly,
}

impl Language {
    /// Tells SPIR-V by its magic number or its header comment, and the rest by the extension of `name`.
    pub fn detect(name: &str, bytes: &[u8]) -> Option<Self> {
        if spirv::is_binary(bytes) {
            return Some(Self::Spirv);
        }
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        if text.trim_ascii_start().starts_with(b"; SPIR-V") {
            return Some(Self::SpirvAssembly);
        }
        match Path::new(name).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "hlsli" | "fx" | "fxh" => Some(Self::Hlsl),
            "spv" => Some(Self::Spirv),
            stage if Stage::from_extension(stage).is_some() => Some(Self::Glsl),
            language => language.parse().ok(),
        }
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text {
            "hlsl" => Self::Hlsl,
            "glsl" => Self::Glsl,
            "wgsl" => Self::Wgsl,
            "spirv" => Self::Spirv,
            "spvasm" => Self::SpirvAssembly,
            _ => return Err(format!("`{text}` is not one of hlsl, glsl, wgsl, spirv and spvasm")),
        })
    }
}

macro_rules! stages {
    ($($stage:ident $short:literal $long:literal,)*) => {
        /// A stage of a pipeline. It parses from its long name, or from the short one that glslang uses.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Stage {
            $(#[doc = concat!("`", $long, "` or `", $short, "`.")] $stage,)*
        }

        impl Stage {
            #[cfg(any(feature = "hlsl-in", feature = "glsl-in", feature = "wgsl-in"))]
            pub(crate) fn to_ir(self) -> ir::Stage {
                match self {
                    $(Self::$stage => ir::Stage::$stage,)*
                }
            }

            pub(crate) fn from_ir(stage: ir::Stage) -> Self {
                match stage {
                    $(ir::Stage::$stage => Self::$stage,)*
                    ir::Stage::TaskNv => Self::Task,
                    ir::Stage::MeshNv => Self::Mesh,
                }
            }

            /// The long name.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$stage => $long,)*
                }
            }

            /// The short name, which is also the extension of its GLSL files.
            pub fn short_name(self) -> &'static str {
                match self {
                    $(Self::$stage => $short,)*
                }
            }
        }

        impl FromStr for Stage {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                #[expect(unreachable_patterns, reason = "some stages have one name for both")]
                match text {
                    $($short | $long => Ok(Self::$stage),)*
                    "pixel" => Ok(Self::Fragment),
                    _ => Err(format!("`{text}` is not one of {}", [$($long),*].join(", "))),
                }
            }
        }
    };
}

stages! {
    Vertex "vert" "vertex",
    TessellationControl "tesc" "tesscontrol",
    TessellationEvaluation "tese" "tesseval",
    Geometry "geom" "geometry",
    Fragment "frag" "fragment",
    Compute "comp" "compute",
    Task "task" "task",
    Mesh "mesh" "mesh",
    RayGeneration "rgen" "raygen",
    Intersection "rint" "intersection",
    AnyHit "rahit" "anyhit",
    ClosestHit "rchit" "closesthit",
    Miss "rmiss" "miss",
    Callable "rcall" "callable",
}

impl Stage {
    /// The stage that a name such as `sky.frag`, `sky.fs` or `sky.frag.glsl` tells.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let name = Path::new(name).file_name()?.to_str()?.to_ascii_lowercase();
        // From the last. One such as `.vs` counts only there or before `.glsl`.
        let mut extensions = name.split_once('.')?.1.rsplit('.');
        match (extensions.next()?, extensions.next()) {
            ("glsl", Some(inner)) => Self::from_extension(inner),
            (last, inner) => Self::from_extension(last).or_else(|| inner?.parse().ok()),
        }
    }

    /// The stage of the GLSL files that have an `extension`, which is in lower case.
    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "vs" | "vsh" => Some(Self::Vertex),
            "gs" | "gsh" => Some(Self::Geometry),
            "fs" | "fsh" => Some(Self::Fragment),
            name => name.parse().ok(),
        }
    }
}

/// How to read a shader. The default suits any input that says for itself what it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// If absent, [`Language::detect`] tells.
    pub language: Option<Language>,
    /// Needed only where the input has several entry points, or does not mark its one.
    pub entry: Option<String>,
    /// Needed only where the input does not settle it.
    pub stage: Option<Stage>,
    /// Whether HLSL that neither marks its entry points nor has a `main` gives each function that looks like one, for a
    /// [`Pipeline`](crate::Pipeline).
    pub takes_all_entries: bool,
    /// Macros and their bodies.
    pub defines: Vec<(String, String)>,
    /// Whether to keep the typed tree, for [`Target::Tree`].
    pub keep_tree: bool,
    /// For HLSL.
    #[cfg(feature = "hlsl-in")]
    pub hlsl: crate::hlsl::ReadOptions,
    /// For GLSL.
    #[cfg(feature = "glsl-in")]
    pub glsl: crate::glsl::ReadOptions,
    /// For WGSL.
    #[cfg(feature = "wgsl-in")]
    pub wgsl: crate::wgsl::ReadOptions,
    /// For SPIR-V assembly.
    pub assembly: AssembleOptions,
    /// Whose rules HLSL is read by. If absent, they are Direct3D's for HLSL and DXIL unless some option asks for
    /// Vulkan's, and Vulkan's for every other target.
    #[cfg(feature = "hlsl-in")]
    pub platform: Option<crate::hlsl::Platform>,
    /// Those that [`Self::prepare_for`] was given.
    pub(crate) targets: Vec<Target>,
}

impl ReadOptions {
    pub(crate) fn language_of(&self, name: &str, bytes: &[u8]) -> Option<Language> {
        self.language.or_else(|| Language::detect(name, bytes))
    }

    /// Tells reading of the targets. HLSL then sees each one's version of SPIR-V in its macros, is not read for a
    /// platform that none of them is for, and may include other files for one platform than for another.
    pub fn prepare_for<'a>(&mut self, targets: impl IntoIterator<Item = &'a Target> + Clone) {
        self.targets = targets.into_iter().cloned().collect();
        self.keep_tree |= self.targets.iter().any(|target| matches!(target, Target::Tree));
        #[cfg(feature = "hlsl-in")]
        {
            self.hlsl.spirv_version = self.targets.first().map_or((1, 0), crate::readings::spirv_version);
        }
    }
}

/// The text of HLSL or GLSL with its includes read and its macros expanded. HLSL sees the macros of the first target that
/// `options` were [prepared for](ReadOptions::prepare_for).
pub fn preprocess(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    includer: &mut dyn Includer,
) -> Result<String, Error> {
    match options.language_of(name, bytes) {
        #[cfg(feature = "hlsl-in")]
        Some(Language::Hlsl) => {
            crate::hlsl::preprocess(name, bytes, &crate::readings::Conditions::first(options).apply(options), includer)
        }
        #[cfg(feature = "glsl-in")]
        Some(Language::Glsl) => crate::glsl::preprocess(name, bytes, options, includer),
        _ => Err(Error::from(Diagnostic::error(name, "only HLSL and GLSL have a preprocessor"))),
    }
}

/// What a front end works with. If it returns no module, it has reported an error.
pub(crate) struct Reading<'a> {
    pub sources: &'a mut SourceMap,
    pub file: FileId,
    pub options: &'a ReadOptions,
    pub includer: &'a mut dyn Includer,
    pub compiler: Option<&'a Compiler>,
    pub diagnostics: &'a mut Diagnostics,
    /// Where the dump of the typed tree goes, if [`ReadOptions::keep_tree`] asks for it.
    #[cfg(any(feature = "hlsl-in", feature = "glsl-in"))]
    pub tree: &'a mut Option<String>,
}
