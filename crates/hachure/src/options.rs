//! What the user may ask of every target.

use crate::{DisassembleOptions, SpirvOptions, Target, text};

/// How hard to work on the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// Only as much as makes it legal.
    #[default]
    None,
    /// `-O`.
    Speed,
    /// `-Os`: no unrolling, and no inlining that makes the code longer.
    Size,
}

impl Optimization {
    pub(crate) fn apply(self, module: &mut ir::Module) -> base::Result<()> {
        match self {
            Self::None => Ok(()),
            Self::Speed => passes::optimize(module, passes::Goal::Speed),
            Self::Size => passes::optimize(module, passes::Goal::Size),
        }
    }
}

/// How to write a shader.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How hard to work on the code.
    pub optimization: Optimization,
    /// Whether to clamp every index, texel coordinate and level.
    pub robust: bool,
    /// Whether a variable that may be read before it is written starts as zero.
    pub zero_variables: bool,
    /// Whether to keep only the first of several entry points that fit, as a source-text target needs.
    pub first_entry: bool,
    /// A new name for the entry point.
    pub rename_entry: Option<String>,
    /// New default values for specialization constants, each of which is given by its id or its name.
    pub specialize: Vec<(String, String)>,
    /// Whether specialization constants become ordinary ones.
    pub freeze_specializations: bool,
    /// For SPIR-V.
    pub spirv: SpirvOptions,
    /// For SPIR-V assembly.
    pub disassembly: DisassembleOptions,
    /// For GLSL, MSL, HLSL and WGSL.
    pub text: text::Options,
    /// Reflection lists the slots of the first of these in each language, or else of the
    /// [default one](crate::reflection::default_targets).
    pub reflected_targets: Vec<Target>,
    /// What only the stand-ins for other tools ask for.
    #[doc(hidden)]
    pub edits: crate::Edits,
}
