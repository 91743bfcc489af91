//! `#line` directives, which lead a debugger from the output back to the source.

use base::{SourceMap, Span};

use super::put;

pub struct LineDirectives<'a> {
    /// Absent if the user wants no directives.
    sources: Option<&'a SourceMap>,
    /// Whether the language takes a file's name after the number.
    names_files: bool,
}

impl<'a> LineDirectives<'a> {
    pub fn new(sources: &'a SourceMap, options: &raise::Options) -> Self {
        Self { sources: options.line_directives.then_some(sources), names_files: true }
    }

    pub fn without_files(self) -> Self {
        Self { names_files: false, ..self }
    }

    /// Writes the directive for `span` if it has a place, and says whether it did.
    pub fn write(&self, span: Span, out: &mut String) -> bool {
        let Some(location) = self.sources.and_then(|sources| sources.locate(span)) else { return false };
        put!(out, "#line {}", location.line.clamp(1, i32::MAX as u32));
        if self.names_files {
            // The preprocessors disagree about escapes, so what would need one is replaced.
            let plain = |c: char| match c {
                '\\' => '/',
                _ if c == '"' || c.is_control() => '_',
                _ => c,
            };
            put!(out, " \"{}\"", location.file.chars().map(plain).collect::<String>());
        }
        out.push('\n');
        true
    }
}
