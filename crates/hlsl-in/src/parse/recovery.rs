//! Goes on after a syntax error, so that it hides no other.

use std::ops::Range;

use base::{Diagnostic, Result};
use preprocess::{Punctuation, TokenKind};

use super::Parser;

impl Parser<'_> {
    /// Takes the `;` that ends a statement or a declaration. If it seems only to be forgotten, this reports it and goes on.
    #[inline]
    pub fn end_statement(&mut self) -> Result<()> {
        let Err(error) = self.tokens.expect(Punctuation::Semicolon) else { return Ok(()) };
        let next = self.tokens.token().kind;
        if !matches!(
            next,
            TokenKind::Word(_) | TokenKind::End | TokenKind::Punctuation(Punctuation::RightBrace)
        ) {
            return Err(error);
        }
        // The statement may be cut short, as in `a.`, and have taken the type of the next for its last word.
        self.excuse(self.tokens.at..self.tokens.at + 1);
        self.diagnostics.push(error);
        Ok(())
    }

    /// Reports an `error` in the parentheses that open at `start` and moves past them, if the statement closes them.
    pub fn skip_parentheses(&mut self, start: usize, error: Diagnostic) -> Result<()> {
        let mut depth = 0;
        for at in start..self.tokens.list.len() {
            match self.tokens.list[at].kind {
                TokenKind::Punctuation(Punctuation::LeftParen) => depth += 1,
                _ if depth == 0 => break,
                TokenKind::Punctuation(Punctuation::RightParen) if depth == 1 => {
                    self.diagnostics.push(error);
                    self.excuse(start..at);
                    self.tokens.at = at + 1;
                    self.in_angles = false;
                    return Ok(());
                }
                TokenKind::Punctuation(Punctuation::RightParen) => depth -= 1,
                TokenKind::Punctuation(Punctuation::Semicolon | Punctuation::LeftBrace | Punctuation::RightBrace) => {
                    break;
                }
                _ => {}
            }
        }
        Err(error)
    }

    /// Skips the rest of the statement or declaration that began at `start`.
    pub fn skip_statement(&mut self, start: usize) {
        self.in_angles = false;
        let tokens = &mut self.tokens;
        let failed = tokens.at;
        // It goes back to the start, so that it knows how many braces are open.
        tokens.at = if self.diagnostics.is_full() { tokens.list.len() } else { start };
        let mut open = 0usize;
        while tokens.token().kind != TokenKind::End {
            let is_closing = tokens.is(Punctuation::RightBrace);
            // This one closes the list itself.
            if is_closing && open == 0 && tokens.at > start {
                return;
            }
            if is_closing {
                open = open.saturating_sub(1);
            } else if tokens.is(Punctuation::LeftBrace) {
                open += 1;
            }
            let is_last = open == 0 && (is_closing || tokens.is(Punctuation::Semicolon));
            tokens.at += 1;
            if is_last && tokens.at > failed {
                return;
            }
        }
    }

    pub fn excuse(&mut self, tokens: Range<usize>) {
        for at in tokens {
            if let TokenKind::Word(word) = self.tokens.token_at(at).kind {
                self.excused.insert(word);
            }
        }
    }
}
