//! A cursor over one file's tokens. It knows nothing of what they mean.

use base::{Interner, Result, Span, Symbol};
use preprocess::{Directive, DirectiveKind, Punctuation as P, Token, TokenKind, Unit};
use smallvec::SmallVec;

use crate::error::error;

/// A word, and where it stands.
#[derive(Clone, Copy)]
pub struct Identifier<'a> {
    pub symbol: Symbol,
    pub text: &'a str,
    pub span: Span,
}

/// A place in the file that the cursor can go back to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mark(usize);

/// The last token is always [`TokenKind::End`], and the cursor never passes it.
pub struct Tokens<'a> {
    interner: &'a Interner,
    tokens: Vec<Token>,
    position: usize,
    /// The lines not yet acted on, last first.
    directives: Vec<Directive>,
}

impl<'a> Tokens<'a> {
    pub fn new(interner: &'a Interner, unit: Unit) -> Self {
        let Unit { tokens, mut directives } = unit;
        directives.reverse();
        Self { interner, tokens, position: 0, directives }
    }

    pub fn count(&self) -> usize {
        self.tokens.len()
    }

    /// The `#version` line, if it is the next directive.
    pub fn version_line(&self) -> Option<&Directive> {
        self.directives.last().filter(|line| line.kind == DirectiveKind::Version)
    }

    /// Takes the first directive that stands before the next token.
    pub fn take_directive(&mut self) -> Option<Directive> {
        self.directives.pop_if(|line| line.position <= self.position)
    }

    /// The spellings of what follows a directive's name.
    pub fn words_of(&self, directive: &Directive) -> SmallVec<[&'a str; 4]> {
        directive.tokens.iter().map(|token| self.spelling(token.kind)).collect()
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        &self.interner[symbol]
    }

    fn spelling(&self, kind: TokenKind) -> &'a str {
        match kind {
            TokenKind::Word(symbol)
            | TokenKind::Number(symbol)
            | TokenKind::String(symbol)
            | TokenKind::Character(symbol) => self.text(symbol),
            TokenKind::Punctuation(punctuation) => punctuation.text(),
            _ => "",
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.position)
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.position = mark.0;
    }

    pub fn peek_at(&self, ahead: usize) -> TokenKind {
        self.tokens
            .get(self.position + ahead)
            .map_or(TokenKind::End, |token| token.kind)
    }

    pub fn peek(&self) -> TokenKind {
        self.peek_at(0)
    }

    /// The span of the next token.
    pub fn span(&self) -> Span {
        self.tokens[self.position].span
    }

    /// The span of the token that was passed last.
    pub fn previous(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// Passes one token, and gives its span.
    pub fn advance(&mut self) -> Span {
        let span = self.span();
        if self.position + 1 < self.tokens.len() {
            self.position += 1;
        }
        span
    }

    pub fn at(&self, punctuation: P) -> bool {
        self.peek() == TokenKind::Punctuation(punctuation)
    }

    /// Whether the token after the next one is `punctuation`.
    pub fn second_is(&self, punctuation: P) -> bool {
        self.peek_at(1) == TokenKind::Punctuation(punctuation)
    }

    pub fn eat(&mut self, punctuation: P) -> bool {
        let is_there = self.at(punctuation);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn expect(&mut self, punctuation: P) -> Result<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            self.expected(&format!("`{}`", punctuation.text()))
        }
    }

    /// The error for a next token that is not `what`.
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        match self.peek() {
            TokenKind::End => {
                let span = self.span().or(self.tokens[0].span);
                error(span, format!("expected {what} before the end of the file"))
            }
            found => error(self.span(), format!("expected {what}, but found `{}`", self.spelling(found))),
        }
    }

    /// The next token, if it is an identifier or a keyword.
    pub fn peek_word(&self) -> Option<Identifier<'a>> {
        let TokenKind::Word(symbol) = self.peek() else { return None };
        Some(Identifier { symbol, text: self.text(symbol), span: self.span() })
    }

    pub fn eat_word(&mut self, text: &str) -> bool {
        let is_there = self.peek_word().is_some_and(|word| word.text == text);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn word(&mut self) -> Result<Identifier<'a>> {
        let Some(word) = self.peek_word() else { return self.expected("a name") };
        self.advance();
        Ok(word)
    }

    /// The words between `start` and the cursor.
    pub fn words_since(&self, start: Mark) -> impl Iterator<Item = Symbol> {
        self.tokens[start.0..self.position].iter().filter_map(|token| match token.kind {
            TokenKind::Word(word) => Some(word),
            _ => None,
        })
    }

    pub fn skip_to_end(&mut self) {
        self.position = self.tokens.len() - 1;
    }

    /// Moves past the parentheses that open at `start`, if they close before any brace.
    pub fn skip_parentheses(&mut self, start: Mark) -> bool {
        let mut depth = 0;
        for at in start.0..self.tokens.len() {
            match self.tokens[at].kind {
                TokenKind::Punctuation(P::LeftParen) => depth += 1,
                TokenKind::Punctuation(P::LeftBrace | P::RightBrace) => break,
                _ if depth == 0 => break,
                TokenKind::Punctuation(P::RightParen) if depth == 1 => {
                    self.position = at + 1;
                    return true;
                }
                TokenKind::Punctuation(P::RightParen) => depth -= 1,
                _ => {}
            }
        }
        false
    }

    /// Moves past the statement or declaration that begins at `start`, judging by its punctuation alone.
    pub fn skip_statement(&mut self, start: Mark) {
        self.position = self.end_of_statement(start.0);
    }

    fn end_of_statement(&self, start: usize) -> usize {
        let is_word =
            |at: usize, text| matches!(self.tokens[at].kind, TokenKind::Word(word) if self.text(word) == text);
        let last = self.tokens.len() - 1;
        let mut braces = 0usize;
        // The braces of a struct, a block or a list do not end their declaration, as those of a body do.
        let mut is_body = false;
        // The semicolons still to come in the head of a `for`.
        let mut separators = 0;
        for at in start..last {
            let mut may_end = false;
            match self.tokens[at].kind {
                TokenKind::Punctuation(P::LeftBrace) => {
                    if braces == 0 {
                        is_body |= at == start
                            || self.tokens[at - 1].kind == TokenKind::Punctuation(P::RightParen)
                            || is_word(at - 1, "else");
                    }
                    braces += 1;
                    separators = 0;
                }
                TokenKind::Punctuation(P::RightBrace) if braces == 0 => return at.max(start + 1),
                TokenKind::Punctuation(P::RightBrace) => {
                    braces -= 1;
                    may_end = braces == 0 && is_body;
                }
                _ if braces > 0 => {}
                TokenKind::Punctuation(P::Semicolon) if separators == 0 => may_end = true,
                TokenKind::Punctuation(P::Semicolon) => separators -= 1,
                _ if is_word(at, "for") => separators += 2,
                _ => {}
            }
            if may_end && !is_word(at + 1, "else") {
                return at + 1;
            }
        }
        last
    }
}
