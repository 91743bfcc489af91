//! Errors and warnings as the user sees them, with their places worked out.

use std::fmt;

use base::{SourceMap, Span};
use serde::Serialize;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Explains the diagnostic that holds it.
    Note,
    /// The shader compiles, but may not mean what it seems to.
    Warning,
    /// The shader is wrong, or the target cannot express it.
    Error,
}

/// A place in a source file, after `#line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// How many characters of the line are meant.
    pub length: u32,
    /// The whole line; empty if the source is not at hand.
    pub text: String,
}

/// One error or warning. It displays as C compilers' do, with the source line and a caret; `{:#}` adds a
/// terminal's colours.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// For a warning, the name by which it is turned off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// The file that it is about.
    pub file: String,
    /// Where in the file, if that is known.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// What might mend it.
    pub hint: Option<String>,
    /// Other places that explain it.
    pub notes: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error about a whole file.
    pub fn error(file: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            name: None,
            message: message.into(),
            file: file.into(),
            location: None,
            hint: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn resolve(diagnostic: &base::Diagnostic, sources: &SourceMap, input: &str) -> Self {
        let at = |severity, span: Span, message: &str| {
            let found = sources.locate(span);
            let length = sources.text(span).lines().next().map_or(1, |text| text.chars().count() as u32);
            Self {
                severity,
                name: None,
                message: message.into(),
                file: found.map_or(input, |it| it.file).into(),
                location: found.map(|it| Location { line: it.line, column: it.column, length, text: it.text.into() }),
                hint: None,
                notes: Vec::new(),
            }
        };
        let severity = if diagnostic.severity == base::Severity::Error {
            Severity::Error
        } else {
            Severity::Warning
        };
        Self {
            name: diagnostic.warning.map(base::Warning::name),
            hint: diagnostic.hint.clone(),
            notes: diagnostic
                .notes
                .iter()
                .map(|note| at(Severity::Note, note.span, &note.message))
                .collect(),
            ..at(severity, diagnostic.span, &diagnostic.message)
        }
    }
}

/// `text` with a space for each character that could steer a terminal, but for tabs and those that are `kept`.
fn visible(text: &str, kept: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t' && !kept.contains(c), " ")
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, color) = match self {
            Self::Note => ("note", 36),
            Self::Warning => ("warning", 33),
            Self::Error => ("error", 31),
        };
        if f.alternate() {
            write!(f, "\x1b[1;{color}m{name}\x1b[0m")
        } else {
            f.write_str(name)
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, None)
    }
}

impl Diagnostic {
    /// A note that has no line does not repeat the file of the diagnostic that it `explains`.
    fn write(&self, f: &mut fmt::Formatter<'_>, explains: Option<&Self>) -> fmt::Result {
        let (mut message, file) = (visible(&self.message, "\n"), visible(&self.file, ""));
        if let Some(name) = self.name {
            message += &format!(" [-W{name}]");
        }
        let severity = if f.alternate() {
            format!("{:#}", self.severity)
        } else {
            self.severity.to_string()
        };
        match &self.location {
            Some(location) => {
                write!(f, "{file}:{}:{}: {severity}: {message}{location}", location.line, location.column)?
            }
            None if explains.is_some_and(|it| it.file == self.file) => write!(f, "  {severity}: {message}")?,
            None => write!(f, "{file}: {severity}: {message}")?,
        }
        if let Some(hint) = &self.hint {
            write!(f, "\n  hint: {}", visible(hint, ""))?;
        }
        for note in &self.notes {
            f.write_str("\n")?;
            note.write(f, Some(self))?;
        }
        Ok(())
    }
}

/// The source line and a caret under it, each after a newline. Of a very long line, only what is near is shown.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.text.is_empty() {
            return Ok(());
        }
        let before = self.column.saturating_sub(1) as usize;
        let skipped = before.saturating_sub(120);
        let shown = visible(&self.text.chars().skip(skipped).take(200).collect::<String>(), "");
        let indent: String = shown
            .chars()
            .take(before - skipped)
            .map(|c| if c == '\t' { c } else { ' ' })
            .collect();
        let underline = "~".repeat(self.length.clamp(1, 80) as usize - 1);
        write!(f, "\n{:>5} | {shown}\n      | {indent}^{underline}", self.line)
    }
}

/// Why a shader could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// One or more errors, and the warnings among them, in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            if index > 0 {
                f.write_str("\n")?;
            }
            write!(f, "{diagnostic}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic].into()
    }
}
