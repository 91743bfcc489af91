//! What HLSL and GLSL share: scopes, overload matching, the typed tree that their checkers build, and its lowering.
//!
//! In the tree every conversion is explicit and every name is resolved, so lowering makes no decision of a language's.
//! What only one language has is an [`ExprKind::Intrinsic`], which that language lowers through [`Language`].

mod dump;
pub mod examples;
mod expression;
mod index;
mod lower;
mod overload;
mod precise;
mod reach;
mod scopes;
mod signature;
mod tree;
mod types;

pub use expression::*;
pub use index::declarator;
pub use lower::{Language, Lowerer, Place};
pub use overload::{Choice, Instance, Rules, choose};
pub use scopes::{Scope, Scopes};
pub use signature::{Domain, Signature};
pub use tree::*;
pub use types::*;
