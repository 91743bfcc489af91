//! What every other crate stands on: handles, names, source positions, diagnostics and limits.

mod diagnostic;
mod handle;
pub mod index;
mod interner;
pub mod limits;
mod paged;
mod source;
mod spelling;
mod warning;

pub use diagnostic::{Diagnostic, Diagnostics, Fix, Note, Result, Severity};
pub use handle::{Arena, Handle, SideTable};
pub use interner::{Interner, Symbol};
pub use paged::PagedArena;
pub use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet, FxHasher};
pub use source::{File, FileId, Location, SourceMap, Span};
pub use spelling::{closest, word_hash, word_length};
pub use warning::Warning;

/// The name of something in a shader; empty if it has none. Short names are stored inline, and clones are cheap.
pub type Name = smol_str::SmolStr;
