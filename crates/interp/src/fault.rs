//! What a shader did that has no defined meaning.

use base::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// An index or a texel is out of bounds. If the run goes on, a read is undefined and a write is lost.
    OutOfBounds,
    /// What was never written decides something.
    Unwritten,
    /// An operation without a defined result decides something. A GPU gives some value, so the run always goes on.
    Undefined,
    /// A loop is past its budget. This always ends the run.
    Budget,
    /// A resource is missing, or the code reaches what it declares unreachable. This always ends the run.
    Stuck,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub diagnostic: Diagnostic,
}
