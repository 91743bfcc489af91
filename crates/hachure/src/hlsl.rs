//! Reading HLSL.

use crate::read::Reading;

/// How to read HLSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {}

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    reading.diagnostics.push(base::Diagnostic::unsupported(base::Span::NONE, "reading HLSL"));
    None
}
