//! Statements.

use base::Result;
use preprocess::Punctuation::*;
use smallvec::SmallVec;

use super::Parser;
use crate::syntax::{Branch, Condition, Stmt, StmtKind};

impl<'a> Parser<'a> {
    fn statement(&mut self) -> Result<Stmt<'a>> {
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        let span = self.token().span;
        let kind = match self.word() {
            "" if self.is(LeftBrace) => StmtKind::Block(self.braced(Self::listed_statement)?),
            "" if self.eat(Semicolon) => StmtKind::Block(&[]),
            "if" | "for" | "while" | "do" | "switch" => self.scoped(Self::control)?,
            "case" | "default" | "break" | "continue" | "discard" | "return" => self.jump()?,
            _ if self.is_declaration() => {
                StmtKind::Declaration(self.arena.alloc(self.declaration_with(std::mem::take(&mut attributes))?))
            }
            _ => {
                let expr = self.expression()?;
                self.expect(Semicolon).map(|_| StmtKind::Expr(expr))?
            }
        };
        Ok(Stmt { kind, attributes: self.arena.alloc_slice_copy(&attributes), span })
    }

    /// A statement of a block. A run of empty ones counts as one, since each takes far more memory than its token.
    pub(super) fn listed_statement(&mut self) -> Result<Stmt<'a>> {
        while self.is(Semicolon) && self.is_at(self.at + 1, Semicolon) {
            self.advance();
        }
        self.statement()
    }

    fn child(&mut self) -> Result<&'a Stmt<'a>> {
        Ok(self.arena.alloc(self.statement()?))
    }

    fn condition(&mut self) -> Result<Condition<'a>> {
        if self.is_declaration() {
            self.condition_variable().map(Condition::Declaration)
        } else {
            self.expression().map(Condition::Expr)
        }
    }

    fn parenthesized_condition(&mut self) -> Result<Condition<'a>> {
        self.expect(LeftParen)?;
        let condition = self.condition()?;
        self.expect(RightParen).map(|_| condition)
    }

    /// From after an `if` to the end of its chain of `else if`s.
    fn branches(&mut self) -> Result<StmtKind<'a>> {
        let mut branches = SmallVec::<[Branch<'a>; 1]>::new();
        let mut attributes = Vec::new();
        let otherwise = loop {
            let span = self.previous();
            let condition = self.parenthesized_condition()?;
            let body = self.child()?;
            branches.push(Branch { attributes: self.arena.alloc_slice_copy(&attributes), condition, body, span });
            if !self.eat_word("else") {
                break None;
            }
            let start = self.at;
            attributes.clear();
            self.attributes(&mut attributes)?;
            // A condition that declares a variable opens a scope, and so starts a chain of its own.
            if !self.eat_word("if") || self.opens_declaration() {
                self.at = start;
                break Some(self.child()?);
            }
        };
        Ok(StmtKind::If(self.arena.alloc_slice_fill_iter(branches), otherwise))
    }

    /// Whether a declaration follows the next token.
    fn opens_declaration(&mut self) -> bool {
        self.at += 1;
        let is_declaration = self.is_declaration();
        self.at -= 1;
        is_declaration
    }

    fn control(&mut self) -> Result<StmtKind<'a>> {
        let word = self.word();
        self.advance();
        Ok(match word {
            "if" => self.branches()?,
            "switch" => StmtKind::Switch(self.parenthesized_condition()?, self.child()?),
            "while" => {
                let condition = Some(self.parenthesized_condition()?);
                StmtKind::For { start: None, condition, step: None, body: self.child()? }
            }
            "do" => {
                let body = self.child()?;
                if !self.eat_word("while") {
                    return Err(self.expected("`while`"));
                }
                self.expect(LeftParen)?;
                let condition = self.enclosed(RightParen)?;
                self.expect(Semicolon).map(|_| StmtKind::DoWhile(body, condition))?
            }
            _ => {
                self.expect(LeftParen)?;
                let start = Some(self.child()?);
                let condition = (!self.is(Semicolon)).then(|| self.condition()).transpose()?;
                self.expect(Semicolon)?;
                let step = (!self.eat(RightParen)).then(|| self.enclosed(RightParen)).transpose()?;
                StmtKind::For { start, condition, step, body: self.child()? }
            }
        })
    }

    fn jump(&mut self) -> Result<StmtKind<'a>> {
        let word = self.word();
        self.advance();
        let (kind, end) = match word {
            "case" => (StmtKind::Case(Some(self.conditional()?)), Colon),
            "default" => (StmtKind::Case(None), Colon),
            "break" => (StmtKind::Break, Semicolon),
            "continue" => (StmtKind::Continue, Semicolon),
            "discard" => (StmtKind::Discard, Semicolon),
            _ if self.is(Semicolon) => (StmtKind::Return(None), Semicolon),
            _ if self.is(LeftBrace) => (StmtKind::Return(Some(self.initializer()?)), Semicolon),
            _ => (StmtKind::Return(Some(self.expression()?)), Semicolon),
        };
        self.expect(end).map(|_| kind)
    }
}
