//! Goes on after a wrong statement or declaration, so that one run reports many errors.

use base::{Diagnostic, Result, Span};
use preprocess::{Punctuation as P, TokenKind};

use crate::parser::{Identifier, Parser};

impl Parser<'_> {
    /// Parses one statement or declaration. If it is wrong, this reports it and skips the rest of it.
    pub fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) {
        let (start, body) = (self.position, self.body);
        if let Err(error) = parse(self) {
            self.body = body;
            self.recover(start, error);
        }
    }

    #[cold]
    fn recover(&mut self, start: usize, error: Diagnostic) {
        if !error.message.is_empty() {
            self.diagnostics.push(error);
        }
        let last = self.tokens.len() - 1;
        self.position = if self.diagnostics.is_full() { last } else { self.end_of_statement(start).min(last) };
        let words = self.tokens[start..self.position].iter();
        self.excused.extend(words.filter_map(|it| if let TokenKind::Word(word) = it.kind { Some(word) } else { None }));
    }

    /// The position after the statement or declaration that begins at `start`.
    fn end_of_statement(&self, start: usize) -> usize {
        let is_word =
            |at: usize, text| matches!(self.tokens[at].kind, TokenKind::Word(it) if &self.interner[it] == text);
        let (mut braces, mut is_body, mut separators) = (0usize, false, 0);
        for at in start..self.tokens.len() - 1 {
            match self.tokens[at].kind {
                TokenKind::Punctuation(P::LeftBrace) => {
                    // The braces of a struct, a block or a list do not end their declaration.
                    let follows_head =
                        || self.tokens[at - 1].kind == TokenKind::Punctuation(P::RightParen) || is_word(at - 1, "else");
                    is_body |= braces == 0 && (at == start || follows_head());
                    (braces, separators) = (braces + 1, 0);
                    continue;
                }
                TokenKind::Punctuation(P::RightBrace) if braces == 0 => return at.max(start + 1),
                TokenKind::Punctuation(P::RightBrace) if braces > 1 || !is_body => {
                    braces -= 1;
                    continue;
                }
                TokenKind::Punctuation(P::RightBrace) => braces = 0,
                TokenKind::Punctuation(P::Semicolon) if braces == 0 && separators == 0 => {}
                TokenKind::Punctuation(P::Semicolon) if braces == 0 => {
                    separators -= 1;
                    continue;
                }
                _ => {
                    separators += if braces == 0 && is_word(at, "for") { 2 } else { 0 };
                    continue;
                }
            }
            if !is_word(at + 1, "else") {
                return at + 1;
            }
        }
        self.tokens.len()
    }

    /// The error for a name that means nothing here, with a suggestion if one is near.
    pub fn unknown(&self, name: Identifier<'_>, complaint: &str) -> Diagnostic {
        if crate::unsupported::has(name.text) {
            return Diagnostic::unsupported(name.span, format_args!("`{}`", name.text));
        }
        if self.excused.contains(&name.symbol) {
            // It follows from an error that has been reported.
            return Diagnostic::error(Span::NONE, "");
        }
        let error = Diagnostic::error(name.span, format!("`{}` is not {complaint}", name.text));
        match base::closest(name.text, self.scopes.visible(self.scope).map(|symbol| &self.interner[symbol])) {
            Some(near) => error.hint(format!("did you mean `{near}`?")),
            None => error,
        }
    }
}
