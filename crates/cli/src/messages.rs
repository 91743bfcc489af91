//! Tells the user, or the user's editor, what went wrong.

use std::io::Write;

use hachure::Diagnostic;
use serde_json::json;

use crate::job::Failure;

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

/// Writes to standard error in one piece, so that parallel builds do not mix their messages.
pub fn write(text: &str) {
    if !text.is_empty() {
        // If standard error is closed there is nobody left to tell.
        let _ = anstream::stderr().lock().write_all(text.as_bytes());
    }
}
