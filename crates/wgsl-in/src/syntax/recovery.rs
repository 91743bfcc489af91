//! Goes on after a syntax error, so that it hides no other.

use base::{Fix, Result};

use super::parser::Parser;
use super::token::Kind;

impl Parser<'_> {
    /// Takes the `;` that ends a statement or a declaration. If it seems only to be forgotten, this reports it and goes on.
    pub fn end_statement(&mut self) -> Result<()> {
        let Err(error) = self.expect(Kind::Semicolon, "`;`") else { return Ok(()) };
        let starts_statement = matches!(
            self.peek(),
            Kind::Identifier(_)
                | Kind::Let
                | Kind::If
                | Kind::For
                | Kind::While
                | Kind::Loop
                | Kind::Switch
                | Kind::Return
        );
        if !(starts_statement || self.starts_declaration() || matches!(self.peek(), Kind::CloseBrace | Kind::End)) {
            return Err(error);
        }
        self.diagnostics.push(error.fix(Fix::Terminate(self.tokens[self.at - 1].span)));
        Ok(())
    }

    fn starts_declaration(&self) -> bool {
        matches!(self.peek(), Kind::Var | Kind::Const | Kind::ConstAssert) || self.is_at_module_scope()
    }

    /// Whether what comes next cannot stand in a function, which has then lost its `}`.
    pub fn is_at_module_scope(&self) -> bool {
        match self.peek() {
            Kind::Fn | Kind::Struct | Kind::Alias | Kind::Override => true,
            Kind::At => matches!(self.peek_second(), Kind::Identifier(_)),
            _ => false,
        }
    }

    /// Parses one statement or declaration. If it is wrong, this reports it, and skips the rest of it.
    pub fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) {
        let start = self.at;
        self.attempt(parse, |p| p.skip_statement(start));
    }

    /// Parses the condition of a branch or a loop. If it is wrong, this reports it, and skips to the body.
    pub fn recovering_condition<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.attempt(parse, |p| {
            while !matches!(p.peek(), Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::End) {
                p.advance();
            }
        })
    }

    #[inline]
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>, skip: impl FnOnce(&mut Self)) -> Option<T> {
        let (start, lists) = (self.at, self.tree.open_lists());
        let depths = (self.expression_depth, self.block_depth);
        let error = match parse(self) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        self.diagnostics.push(error);
        self.tree.abandon_lists(lists);
        (self.expression_depth, self.block_depth) = depths;
        if self.diagnostics.is_full() {
            self.at = self.tokens.len() - 1;
            return None;
        }
        skip(self);
        for token in &self.tokens[start..self.at] {
            if let Kind::Identifier(symbol) = token.kind {
                self.tree.excused.insert(symbol);
            }
        }
        None
    }

    /// Moves past what began at `start`, judging by its punctuation alone.
    fn skip_statement(&mut self, start: usize) {
        // It goes back to the start, so that it knows how many braces are open.
        let failed = std::mem::replace(&mut self.at, start);
        let is_loop = self.peek() == Kind::For;
        let mut open = 0usize;
        loop {
            let is_past_start = self.at > start;
            match self.peek() {
                Kind::End => return,
                Kind::Fn | Kind::Struct if self.at >= failed && is_past_start && self.block_depth > 0 => return,
                // This one closes the block around it.
                Kind::CloseBrace if open == 0 && is_past_start && self.block_depth > 0 => return,
                Kind::CloseBrace => open = open.saturating_sub(1),
                Kind::OpenBrace => open += 1,
                _ => {}
            }
            let last = self.advance();
            let may_end = last == Kind::CloseBrace || last == Kind::Semicolon && !is_loop;
            if may_end && open == 0 && self.at > failed && self.peek() != Kind::Else {
                return;
            }
        }
    }
}
