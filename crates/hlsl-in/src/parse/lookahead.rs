//! Looks ahead to tell a type from an expression and a declaration from a statement, so that no rule backtracks.

use base::Handle;
use preprocess::Punctuation::*;
use preprocess::{Token, TokenKind};

use super::NameKind;
use super::tokens::Tokens;
use crate::syntax::{Ident, Modifiers};

impl Tokens<'_> {
    /// Many modifiers are also plain names, so one counts only before another word.
    #[inline]
    pub fn modifier_at(&self, at: usize) -> Option<Modifiers> {
        let word = self.class_at(at);
        let modifier = word.modifier?;
        let is_followed = !self.word_at(at + 1).is_empty() || self.is_at(at + 1, ColonColon);
        (word.kind == NameKind::Value && is_followed).then_some(modifier)
    }

    /// The next token as a name of that kind, if it is an ordinary word that qualifies no other.
    #[inline(always)]
    pub fn lone_name(&self, kind: NameKind) -> Option<Ident> {
        let &Token { kind: TokenKind::Word(symbol), span } = self.list.get(self.at)? else { return None };
        let word = &self.words[symbol.index()];
        let is_lone = word.is_ordinary && word.kind == kind && !self.is_at(self.at + 1, ColonColon);
        is_lone.then_some(Ident { symbol, span })
    }

    /// Where the path that starts at `at` ends, and what its last name is.
    fn path_ahead(&self, mut at: usize) -> Option<(usize, NameKind)> {
        at += usize::from(self.is_at(at, ColonColon));
        loop {
            at += usize::from(self.word_at(at) == "template");
            let TokenKind::Word(symbol) = self.token_at(at).kind else { return None };
            let kind = self.kind(symbol);
            at += 1;
            if matches!(kind, NameKind::TypeTemplate | NameKind::ValueTemplate) && self.is_at(at, Less) {
                at = self.angles_ahead(at)?;
            }
            if !self.is_at(at, ColonColon) {
                return Some((at, kind));
            }
            at += 1;
        }
    }

    /// Where the template arguments that start at `at` end; at a `>>` that also closes an outer list, before it.
    pub fn angles_ahead(&self, start: usize) -> Option<usize> {
        // Without a bound, a long run of `<` would take quadratic time.
        const MOST_TOKENS: usize = 4096;
        let mut angles = 0;
        let mut parentheses = 0;
        for at in start..start + MOST_TOKENS {
            match self.token_at(at).kind {
                TokenKind::Punctuation(LeftParen) => parentheses += 1,
                TokenKind::Punctuation(RightParen) if parentheses > 0 => parentheses -= 1,
                TokenKind::Punctuation(RightParen | Semicolon | LeftBrace) | TokenKind::End => return None,
                _ if parentheses > 0 => {}
                TokenKind::Punctuation(Less) => angles += 1,
                TokenKind::Punctuation(Greater) => angles -= 1,
                TokenKind::Punctuation(ShiftRight) => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(at + usize::from(angles == 0));
            }
        }
        None
    }

    /// Where the type that starts at `at` ends, if one does.
    pub fn type_ahead(&self, mut at: usize) -> Option<usize> {
        while self.modifier_at(at).is_some() {
            at += 1;
        }
        let mut end = match self.word_at(at) {
            "typename" | "struct" | "enum" => self.path_ahead(at + 1)?.0,
            "unsigned" => self.type_ahead_of_name(at + 1).unwrap_or(at + 1),
            "decltype" | "__decltype" => return Some(at + 2),
            _ => self.type_ahead_of_name(at)?,
        };
        end += usize::from(self.word_at(end) == "const");
        while self.is_at(end, LeftBracket) {
            end += (end..self.list.len()).take(256).position(|at| self.is_at(at, RightBracket))? + 1;
        }
        Some(end)
    }

    /// Where the path that starts at `at` ends, if it names a type.
    pub fn type_ahead_of_name(&self, at: usize) -> Option<usize> {
        let (end, kind) = self.path_ahead(at)?;
        matches!(kind, NameKind::Type | NameKind::TypeTemplate).then_some(end)
    }

    /// Whether the next `(` opens a cast, or the type of a `sizeof`.
    pub fn is_parenthesized_type(&self) -> bool {
        let is_deduced = self.word_at(self.at + 1).ends_with("decltype");
        self.type_ahead(self.at + 1)
            .is_some_and(|end| is_deduced || self.is_at(end, RightParen))
    }

    /// Whether a type and a `(` come next.
    pub fn is_constructor(&self) -> bool {
        self.type_ahead(self.at).is_some_and(|end| self.is_at(end, LeftParen))
    }

    /// Two names in a row can only be a declaration, even if the first is no known type.
    pub fn is_declaration(&self) -> bool {
        match self.word() {
            "struct" | "class" | "enum" | "typedef" | "using" | "typename" | "unsigned" | "decltype" | "__decltype"
            | "static_assert" | "_Static_assert" => true,
            "sizeof" => false,
            _ if self.modifier_at(self.at).is_some() => !self.is_constructor(),
            _ => self.path_ahead(self.at).is_some_and(|(end, _)| !self.word_at(end).is_empty()),
        }
    }

    /// Whether a declaration follows the next token.
    pub fn opens_declaration(&mut self) -> bool {
        self.at += 1;
        let is_declaration = self.is_declaration();
        self.at -= 1;
        is_declaration
    }

    /// Marks the name that the next declaration declares, so that its own body can give it arguments.
    pub fn declare_template(&mut self) {
        let is_type = matches!(self.word(), "struct" | "class" | "using");
        // The name of a function or a variable is the last word before any of these.
        let ends_name = |&at: &usize| [LeftParen, Equal, Semicolon, LeftBrace].iter().any(|&it| self.is_at(at, it));
        let end = if is_type {
            Some(self.at + 2)
        } else {
            (self.at + 1..self.list.len()).find(ends_name)
        };
        let Some(end) = end else { return };
        let at = end - 1;
        // A qualified name has been declared before.
        if let TokenKind::Word(name) = self.token_at(at).kind
            && !self.is_at(at - 1, ColonColon)
            && self.word_at(at) != "operator"
        {
            self.set_kind(name, if is_type { NameKind::TypeTemplate } else { NameKind::ValueTemplate });
        }
    }
}
