//! Errors and warnings as data.

use crate::{Span, Warning, limits};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// A second place that explains a diagnostic, such as an earlier declaration. Its span may be [`Span::NONE`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

/// One message. It is boxed, so a `Result` that holds one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    /// Every warning has one.
    pub warning: Option<Warning>,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    pub notes: Vec<Note>,
}

impl Diagnostic {
    /// The input is wrong.
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            severity: Severity::Error,
            warning: None,
            span,
            message,
            hint: None,
            notes: Vec::new(),
        }))
    }

    #[cold]
    pub fn warning(kind: Warning, span: Span, message: impl Into<String>) -> Self {
        Self::error(span, message).into_warning(kind)
    }

    /// Makes an error a mere warning.
    pub fn into_warning(mut self, kind: Warning) -> Self {
        self.severity = Severity::Warning;
        self.warning = Some(kind);
        self
    }

    /// The input may be right, and the shortcoming is ours. Only these messages say "not supported".
    #[cold]
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Self {
        Self::error(span, format!("{what} is not supported"))
    }

    /// One of our own invariants is broken.
    #[cold]
    pub fn internal(span: Span, what: impl std::fmt::Display) -> Self {
        Self::error(span, format!("internal error: {what}"))
    }

    /// Says what the user might do about it.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    /// Gives the diagnostic a place, unless it has one.
    pub fn or_at(mut self, span: Span) -> Self {
        self.span = self.span.or(span);
        self
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// The messages of one run. Past [`limits::DIAGNOSTICS`] errors, or warnings of one name, more are dropped. So a warning
/// that the user has turned off crowds out no other.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    warnings: [usize; Warning::ALL.len()],
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_repeated = self.list.last() == Some(&diagnostic);
        let count = match diagnostic.warning {
            None => &mut self.errors,
            Some(_) if is_repeated => return,
            Some(kind) => &mut self.warnings[kind as usize],
        };
        *count += 1;
        if *count <= limits::DIAGNOSTICS && !is_repeated {
            self.list.push(diagnostic);
        }
    }

    /// Says again what `others` said.
    pub fn repeat(&mut self, others: &Self) {
        for diagnostic in others.iter() {
            self.push(diagnostic.clone());
        }
    }

    /// Records the error of `result`, if it has one.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether there are so many errors that looking for more helps nobody.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::DIAGNOSTICS
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }
}
