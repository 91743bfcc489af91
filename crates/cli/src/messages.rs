//! Tells the user, or the user's editor, what went wrong.

use std::io::Write;

use hachure::Diagnostic;
use serde_json::{Value, json};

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
            if self == Self::Json { format!("{}\n", to_json(diagnostic)) } else { format!("{diagnostic:#}\n") }
        };
        write(&diagnostics.iter().map(line).collect::<String>());
    }

    pub fn failure(self, failure: &Failure) {
        match (failure, self) {
            (Failure::Shader(error), _) => self.diagnostics(&error.diagnostics),
            (Failure::Other(message), Self::Text) => write(&format!("hachure: error: {message}\n")),
            (Failure::Other(message), Self::Json) => {
                write(&format!("{}\n", json!({ "severity": "error", "message": message })))
            }
            (Failure::Reported, _) => {}
        }
    }
}

/// Writes to standard error in one piece, so that parallel builds do not mix their messages.
pub fn write(text: &str) {
    if !text.is_empty() {
        // If standard error is closed there is nobody left to tell.
        let _ = anstream::stderr().lock().write_all(text.as_bytes());
    }
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let location = diagnostic.location.as_ref();
    json!({
        "severity": diagnostic.severity.to_string(),
        "message": diagnostic.message,
        "file": diagnostic.file,
        "line": location.map(|it| it.line),
        "column": location.map(|it| it.column),
        "length": location.map(|it| it.length),
        "hint": diagnostic.hint,
        "notes": diagnostic.notes.iter().map(to_json).collect::<Value>(),
    })
}
