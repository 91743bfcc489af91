//! Reading WGSL.

use crate::read::Reading;

/// How to read WGSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {}

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    reading.diagnostics.push(base::Diagnostic::unsupported(base::Span::NONE, "reading WGSL"));
    None
}

/// How to write WGSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {}
