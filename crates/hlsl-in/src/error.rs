//! The ways in which a check fails.

use base::{Diagnostic, Result, Span};

pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

/// An error that follows from one that has been reported. It has no message, and so is never shown.
pub fn follow_up<T>() -> Result<T> {
    error(Span::NONE, "")
}

/// Adds a hint to `error` if `name` looks like a misspelling of one of the `candidates`.
pub fn suggest<'n>(error: Diagnostic, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Diagnostic {
    match base::closest(name, candidates) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None => error,
    }
}
