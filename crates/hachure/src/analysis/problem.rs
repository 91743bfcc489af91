//! Diagnostics with their exact places, and the edits that mend them.

use base::Span;

use super::{Analysis, Place};
use crate::Diagnostic;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// As the compiler tells it.
    pub diagnostic: Diagnostic,
    /// Absent if it is about the whole file.
    pub place: Option<Place>,
    /// One for each of the diagnostic's notes.
    pub note_places: Vec<Option<Place>>,
    /// What an editor may offer.
    pub fix: Option<Fix>,
}

/// An edit that may mend a [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// For a menu.
    pub title: String,
    /// What is replaced, which may be nothing.
    pub place: Place,
    /// What takes its place.
    pub text: String,
}

impl Analysis {
    pub(super) fn problem(&self, diagnostic: &base::Diagnostic, input: &str) -> Problem {
        Problem {
            diagnostic: Diagnostic::resolve(diagnostic, &self.sources, input),
            place: self.place(diagnostic.span),
            note_places: diagnostic.notes.iter().map(|note| self.place(note.span)).collect(),
            fix: diagnostic.fix.as_ref().and_then(|fix| self.fix(fix, diagnostic.span)),
        }
    }

    fn fix(&self, fix: &base::Fix, span: Span) -> Option<Fix> {
        let (title, span, text) = match fix {
            // The word may have come from a macro.
            base::Fix::Respell { wrong, .. } if self.sources.text(span) != wrong => return None,
            base::Fix::Respell { right, .. } => (format!("Change to `{right}`"), span, right.to_string()),
            base::Fix::Terminate(token) => ("Insert `;`".into(), Span::new(token.end, token.end), ";".into()),
            base::Fix::Enable(line) => {
                let file = &self.sources[self.sources.file_of(span)?];
                let version = file.text.find("#version");
                let after_version = version.and_then(|start| Some(start + file.text[start..].find('\n')? + 1));
                let head = file.start + after_version.unwrap_or(0) as u32;
                let ending = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
                (format!("Add `{line}`"), Span::new(head, head), format!("{line}{ending}"))
            }
        };
        Some(Fix { title, place: self.place(span)?, text })
    }
}
