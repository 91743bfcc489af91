//! Tells the user, or the user's editor, what went wrong.

use std::collections::HashSet;
use std::io::Write;

use hachure::{Diagnostic, Severity};
use serde_json::json;

use crate::failure::Failure;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source line, and in colour on a terminal unless NO_COLOR is set
    #[default]
    Text,
    /// One object a line
    Json,
}

impl Format {
    pub fn diagnostics(self, diagnostics: &[Diagnostic]) {
        let line = |diagnostic| {
            if self == Self::Json {
                format!("{}\n", json!(diagnostic))
            } else {
                format!("{diagnostic:#}\n")
            }
        };
        write(&diagnostics.iter().map(line).collect::<String>());
    }

    pub fn failure(self, failure: &Failure) {
        match failure {
            Failure::Shader(error) => self.diagnostics(&error.diagnostics),
            Failure::Other(message) => self.diagnostics(&[Diagnostic::error("hachure", message)]),
            Failure::Reported => {}
        }
    }

    /// Tells of a failure now, since `main` knows only the text format.
    pub fn report(self, failure: &Failure) -> Failure {
        self.failure(failure);
        Failure::Reported
    }
}

/// What has been said. Targets, permutations and the shaders that share a header all tend to say the same.
#[derive(Default)]
pub struct Told {
    diagnostics: HashSet<Diagnostic>,
    has_advised: bool,
}

impl Told {
    /// Those of `diagnostics` that have not been told, and now count as told. Advice is given once in all.
    pub fn news(&mut self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut news = Vec::new();
        for diagnostic in diagnostics {
            let is_advice = diagnostic.severity == Severity::Note;
            if !(is_advice && self.has_advised || self.diagnostics.contains(diagnostic)) {
                self.has_advised |= is_advice;
                self.diagnostics.insert(diagnostic.clone());
                news.push(diagnostic.clone());
            }
        }
        news
    }
}

/// Writes to standard error in one piece, so that parallel builds do not mix their messages.
pub fn write(text: &str) {
    if !text.is_empty() {
        // If standard error is closed there is nobody left to tell.
        let _ = anstream::stderr().lock().write_all(text.as_bytes());
    }
}
