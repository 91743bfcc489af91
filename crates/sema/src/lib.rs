//! What HLSL and GLSL share: the typed tree that their checkers build, and its lowering to IR.
//!
//! In the tree every conversion is explicit and every name is resolved, so lowering makes no decision of a language's.

mod tree;
mod types;

pub use tree::*;
pub use types::*;
