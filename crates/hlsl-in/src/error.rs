//! The ways in which a check fails.

use base::{Diagnostic, Result, Span};

pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

/// An error that follows from one that has been reported.
pub fn follow_up<T>() -> Result<T> {
    Err(Diagnostic::follow_up())
}
