//! Errors and warnings as data.

use crate::index::{Facts, Index};
use crate::{Name, Span, Warning, limits};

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

/// An edit that an editor may offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Replaces the word at the diagnostic.
    Respell { wrong: Name, right: Name },
    /// Puts a `;` after this token.
    Terminate(Span),
    /// Adds this line to the head of the file.
    Enable(String),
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
    pub fix: Option<Fix>,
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
            fix: None,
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

    /// An error that follows from one that has been reported. It has no message, and is never shown.
    #[cold]
    pub fn follow_up() -> Self {
        Self::error(Span::NONE, "")
    }

    /// Adds a hint if `name` looks like a misspelling of one of the `candidates`.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let Some(near) = crate::closest(name, candidates) else { return self };
        self.hint(format!("did you mean `{near}`?"))
            .fix(Fix::Respell { wrong: name.into(), right: near.into() })
    }

    pub fn fix(mut self, fix: Fix) -> Self {
        self.fix = Some(fix);
        self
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
    /// It travels with the messages since, like them, it is told again to each shader that shares a header.
    index: Option<Box<Index>>,
}

impl Diagnostics {
    /// For a run that serves an editor. It fills in the `index`, and needs no entry point.
    pub fn with_index(index: Index) -> Self {
        Self { index: Some(Box::new(index)), ..Self::default() }
    }

    /// An empty list, which is indexing or not.
    pub fn new(is_indexing: bool) -> Self {
        if is_indexing { Self::with_index(Index::default()) } else { Self::default() }
    }

    #[inline]
    pub fn is_indexing(&self) -> bool {
        self.index.is_some()
    }

    /// Where to record, if anybody wants to know.
    #[inline]
    pub fn facts(&mut self) -> Option<&mut Facts> {
        self.index.as_deref_mut().map(Index::own)
    }

    /// Where to list the built-in names, if anybody wants to know.
    pub fn built_ins(&mut self) -> Option<&mut Vec<(Name, crate::index::Kind)>> {
        self.index.as_mut()?.built_ins.as_mut()
    }

    pub fn take_index(&mut self) -> Index {
        *self.index.take().unwrap_or_default()
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.message.is_empty() && self.has_errors() {
            return;
        }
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
        if let (Some(own), Some(other)) = (&mut self.index, &others.index) {
            own.share(other);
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
