//! The budgets that keep any input from exhausting the stack, the memory or the user's patience.
//!
//! The depths are set so that an optimised build stays within a 1 MiB stack.

use crate::{Diagnostic, Result, Span};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub max: usize,
    what: &'static str,
}

impl Limit {
    /// Refuses an `amount` above the limit.
    #[inline]
    pub fn check(&self, amount: usize, span: Span) -> Result<()> {
        if amount <= self.max { Ok(()) } else { Err(self.exceeded(span)) }
    }

    #[cold]
    pub fn exceeded(&self, span: Span) -> Diagnostic {
        Diagnostic::error(span, format!("{} exceeds the limit of {}", self.what, self.max))
    }
}

pub const INPUT_BYTES: Limit = Limit { max: 256 << 20, what: "the size of the input in bytes" };
pub const INCLUDE_DEPTH: Limit = Limit { max: 200, what: "the depth of includes" };
pub const INCLUDE_COUNT: Limit = Limit { max: 100_000, what: "the number of includes" };
pub const MACRO_DEPTH: Limit = Limit { max: 256, what: "the depth of macro expansion" };
pub const MACRO_TOKENS: Limit = Limit { max: 4_000_000, what: "the number of tokens made by macros" };
/// Of HLSL or GLSL, after preprocessing. It keeps the syntax and the typed tree within a gigabyte.
pub const TOKENS: Limit = Limit { max: 4_000_000, what: "the number of tokens in the program" };
/// Counts the depth of the tree, in which a chain such as `a + b - c` is one level.
pub const EXPRESSION_DEPTH: Limit = Limit { max: 512, what: "the depth of this expression" };
pub const BLOCK_DEPTH: Limit = Limit { max: 256, what: "the nesting of control flow" };
pub const TYPE_DEPTH: Limit = Limit { max: 64, what: "the nesting of this type" };
pub const TEMPLATE_DEPTH: Limit = Limit { max: 64, what: "the depth of template instantiation" };
pub const TEMPLATE_INSTANCES: Limit = Limit { max: 20_000, what: "the number of instances of templates" };
/// Each instantiation is checked inside the expression or type that asks for it, so their depths add up.
pub const CHECKING_DEPTH: Limit = Limit { max: 640, what: "the nesting of expressions and types through templates" };
pub const EXPANDED_CALLS: Limit = Limit { max: 64, what: "the depth of calls that must be inlined" };
/// In HLSL or GLSL, with conversions and the instances of templates.
pub const EXPRESSION_COUNT: Limit = Limit { max: 3_000_000, what: "the number of expressions in the program" };
/// Bounds whatever is spelt out part by part: initialisers, flattened interfaces, copies between layouts.
pub const EXPANDED_PARTS: Limit = Limit { max: 1 << 20, what: "the number of parts in this value" };
pub const VARYING_PARTS: Limit = Limit { max: 1 << 14, what: "the number of parts in a stage's inputs or outputs" };
pub const PIPELINE_RESOURCES: Limit = Limit { max: 1 << 11, what: "the number of resources in this pipeline" };
pub const TYPE_BYTES: Limit = Limit { max: i32::MAX as usize, what: "the size of this type in bytes" };
pub const FUNCTION_SIZE: Limit =
    Limit { max: 500_000, what: "the number of instructions in a function after inlining and unrolling" };
pub const INLINED_INSTRUCTIONS: Limit = Limit { max: 2_000_000, what: "the number of instructions made by inlining" };
pub const UNROLL_ITERATIONS: Limit = Limit { max: 1024, what: "the number of iterations to unroll" };
/// This and the next six are SPIR-V's universal limits.
pub const ID_BOUND: Limit = Limit { max: 4_194_303, what: "the id bound" };
pub const SPIRV_PARAMETERS: Limit = Limit { max: 255, what: "in SPIR-V, the number of a function's parameters" };
pub const SPIRV_MEMBERS: Limit = Limit { max: 16_383, what: "in SPIR-V, the number of a struct's members" };
pub const SPIRV_CASES: Limit = Limit { max: 16_383, what: "in SPIR-V, the number of a switch's cases" };
pub const SPIRV_GLOBALS: Limit = Limit { max: 65_535, what: "in SPIR-V, the number of global variables" };
pub const SPIRV_LOCALS: Limit = Limit { max: 524_287, what: "in SPIR-V, the number of a function's variables" };
pub const SPIRV_NESTING: Limit = Limit { max: 1023, what: "in SPIR-V, the nesting of control flow" };
/// Chrome's compiler takes no more.
pub const WGSL_NESTING: Limit = Limit { max: 127, what: "in WGSL, the nesting of statements" };
/// The interpreter keeps every value and variable of every invocation of a workgroup.
pub const RUN_SCALARS: Limit = Limit { max: 1 << 25, what: "the number of scalars that running this shader keeps" };
pub const RUN_BYTES: Limit = Limit { max: 1 << 29, what: "the size in bytes of a buffer, an image or the outputs" };
pub const RUN_RESOURCES: Limit = Limit { max: 1 << 16, what: "the number of resources" };
pub const RUN_WORKGROUP: Limit = Limit { max: 4096, what: "the number of invocations in a workgroup" };

/// How many errors, and how many warnings, one run reports.
pub const DIAGNOSTICS: usize = 50;
