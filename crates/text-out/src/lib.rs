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
#[cfg(feature = "hlsl")]
pub mod hlsl;
#[cfg(feature = "msl")]
pub mod msl;
#[cfg(feature = "wgsl")]
pub mod wgsl;

/// A shader in a text target.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub text: String,
    /// Where the application binds each resource that the text declares.
    pub slots: Vec<raise::Slot>,
    /// What the text cannot say for itself, and the user must see to.
    pub warnings: Vec<base::Diagnostic>,
    /// Empty unless the slots were pinned, as those of a pipeline are.
    pub outside: raise::Outside,
}
