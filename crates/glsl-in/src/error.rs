//! The two ways to refuse a shader.

use base::{Diagnostic, Result, Span};

#[cold]
pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

/// Refuses with the message, which is formatted, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $span:expr, $($message:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            return $crate::error::error($span, format!($($message)*));
        }
    }};
}
pub(crate) use ensure;
