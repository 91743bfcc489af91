//! The back ends that write source text.
//!
//! Each target is an ordered list of passes that raise the IR to what the language can say, then a thin printer. The
//! printer declares the module's globals itself, and leaves function bodies to `common`, for which it only spells
//! single instructions.

mod common;
pub mod glsl;
pub mod hlsl;
pub mod msl;
mod options;
mod raise;
mod slots;
pub mod wgsl;

pub use options::{ClipDepth, Options, Output, Remap, ResourceClass, Slot};
