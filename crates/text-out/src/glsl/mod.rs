//! The back end.

mod options;

use base::{Diagnostic, Result, SourceMap, Span};
pub use options::*;

/// Writes a module that has one entry point.
pub fn write(_: ir::Module, _: &SourceMap, _: &crate::Options, _: &Options) -> Result<crate::Output> {
    Err(Diagnostic::unsupported(Span::NONE, "this target"))
}
