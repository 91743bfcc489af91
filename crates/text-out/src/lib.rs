//! The back ends that write source text.
//!
//! Each target is an ordered list of passes that raise the IR to what the language can say, then a thin printer. The
//! printer declares the module's globals itself, and leaves function bodies to `common`, for which it only spells
//! single instructions.
//!
//! Each target is a cargo feature, so what they share is public: no one of them uses all of it.

pub mod common;
#[cfg(feature = "glsl")]
pub mod glsl;
pub mod guarantees;
#[cfg(feature = "hlsl")]
pub mod hlsl;
#[cfg(feature = "msl")]
pub mod msl;
mod options;
pub mod raise;
pub mod slots;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use options::{ClipDepth, Options, Output, Remap, ResourceClass, Slot};
