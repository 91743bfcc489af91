//! Prints tokens as text that reads back as the same tokens.

use std::fmt::Write;
use std::ops::Range;

use base::{Interner, SourceMap, Span};

use crate::escape::escape;
use crate::{Directive, DirectiveKind, Punctuation as P, Token, TokenKind, Unit};

/// A longer gap between lines is bridged by `#line`.
const MOST_BLANK_LINES: u32 = 8;

/// The preprocessed text, on the lines and with the indentation of the source.
pub fn print(unit: &Unit, sources: &SourceMap, interner: &Interner) -> String {
    let first_file = unit.tokens.last().and_then(|end| sources.file_of(end.span));
    let file = first_file.map_or("", |id| &sources[id].name);
    let mut printer =
        Printer { sources, interner, text: String::new(), file, line: 1, covered: 0..0, previous: None, glsl: false };
    let mut directives = unit.directives.iter().peekable();
    for (position, &token) in unit.tokens.iter().enumerate() {
        while let Some(directive) = directives.next_if(|it| it.position == position) {
            printer.directive(directive);
        }
        if token.kind != TokenKind::End {
            printer.move_to(token.span);
            printer.token(token);
        }
    }
    printer.end_line();
    printer.text
}

struct Printer<'a> {
    sources: &'a SourceMap,
    interner: &'a Interner,
    text: String,
    /// Where a reader of the text takes its last line to be.
    file: &'a str,
    line: u32,
    /// The positions whose tokens stay on that line.
    covered: Range<u32>,
    previous: Option<Token>,
    glsl: bool,
}

impl Printer<'_> {
    fn token(&mut self, token: Token) {
        let previous = self.previous.replace(token);
        if !self.text.ends_with(['\n', ' ', '\t']) && previous.is_some_and(|previous| wants_space(previous, token)) {
            self.text.push(' ');
        }
        token.kind.spell(self.interner, &mut self.text);
    }

    fn directive(&mut self, directive: &Directive) {
        // Not even `#line` may come before `#version`.
        if directive.kind == DirectiveKind::Version {
            self.glsl = true;
        } else {
            self.end_line();
            self.move_to(directive.span);
        }
        self.text.push_str(match directive.kind {
            DirectiveKind::Pragma => "#pragma ",
            DirectiveKind::Version => "#version ",
            DirectiveKind::Extension => "#extension ",
        });
        for &token in directive.tokens.iter() {
            self.token(token);
        }
        self.end_line();
    }

    fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
        self.covered = 0..0;
    }

    /// Starts a new line if `span` lies on a later one, or in another file.
    fn move_to(&mut self, span: Span) {
        if self.covered.contains(&span.start) {
            return;
        }
        let (Some(id), Some(location)) = (self.sources.file_of(span), self.sources.locate(span)) else { return };
        self.end_line();
        let gap = location.line.checked_sub(self.line).filter(|&gap| gap <= MOST_BLANK_LINES);
        match gap {
            Some(gap) if location.file == self.file => self.text.extend(std::iter::repeat_n('\n', gap as usize)),
            // Plain GLSL has numbers for files, not names.
            _ if self.glsl && location.file.parse::<u32>().is_ok() => {
                _ = writeln!(self.text, "#line {} {}", location.line, location.file);
            }
            _ if location.file == self.file => _ = writeln!(self.text, "#line {}", location.line),
            _ => _ = writeln!(self.text, "#line {} \"{}\"", location.line, escape(location.file)),
        }
        self.file = location.file;
        self.line = location.line;
        self.text
            .extend(location.text.chars().take_while(|&blank| blank == ' ' || blank == '\t'));
        // Earlier positions count too: a macro's body resumes after arguments that lie on later lines.
        let file = &self.sources[id];
        let rest = file.text.get((span.start - file.start) as usize..).unwrap_or_default();
        self.covered = file.start..span.start + rest.find('\n').unwrap_or(rest.len()) as u32;
    }
}

fn wants_space(left: Token, right: Token) -> bool {
    use TokenKind::{Number, Punctuation};
    let could_join = match (left.kind, right.kind) {
        (Punctuation(P::LeftParen | P::LeftBracket), _) => return false,
        (_, Punctuation(P::RightParen | P::RightBracket | P::Comma | P::Semicolon)) => return false,
        (Punctuation(P::RightParen | P::RightBracket | P::Comma), _) => false,
        (_, Punctuation(P::LeftParen | P::LeftBracket)) => false,
        (Number(_), Punctuation(P::Dot | P::Ellipsis | P::Plus | P::Minus | P::PlusPlus | P::MinusMinus)) => true,
        (Number(_), Punctuation(P::PlusEqual | P::MinusEqual | P::Arrow | P::Hash)) => true,
        (Punctuation(P::Dot), Number(_)) | (Punctuation(_), Punctuation(_)) => true,
        (Punctuation(_), _) | (_, Punctuation(_)) => false,
        _ => true,
    };
    could_join || left.span.end != right.span.start
}
