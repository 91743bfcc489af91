//! Expressions: the grammar, and the meaning of names.

mod access;
mod call;
mod construct;
mod literal;
mod operator;

use base::{Diagnostic, Result, limits};
use preprocess::{Punctuation as P, TokenKind};
use sema::{Arguments, Expr, ExprKind, Type, UpdateForm, Variable};

use crate::dialect::{NEVER, since};
use crate::parser::{Entity, Identifier, Parser, ensure, error};

const SHIFT_PRECEDENCE: u8 = 9;

fn precedence(operator: P) -> Option<u8> {
    Some(match operator {
        P::PipePipe => 1,
        P::CaretCaret => 2,
        P::AmpAmp => 3,
        P::Pipe => 4,
        P::Caret => 5,
        P::Amp => 6,
        P::EqualEqual | P::BangEqual => 7,
        P::Less | P::Greater | P::LessEqual | P::GreaterEqual => 8,
        P::ShiftLeft | P::ShiftRight => SHIFT_PRECEDENCE,
        P::Plus | P::Minus => 10,
        P::Star | P::Slash | P::Percent => 11,
        _ => return None,
    })
}

/// The operator in a compound assignment.
fn compounded(assignment: P) -> Option<P> {
    Some(match assignment {
        P::PlusEqual => P::Plus,
        P::MinusEqual => P::Minus,
        P::StarEqual => P::Star,
        P::SlashEqual => P::Slash,
        P::PercentEqual => P::Percent,
        P::AmpEqual => P::Amp,
        P::PipeEqual => P::Pipe,
        P::CaretEqual => P::Caret,
        P::ShiftLeftEqual => P::ShiftLeft,
        P::ShiftRightEqual => P::ShiftRight,
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<Expr> {
        let mut left = self.assignment()?;
        while self.at(P::Comma) {
            let (span, right) = (self.advance(), self.assignment()?);
            left =
                self.tree.add_with(ExprKind::Comma(left, right), self.type_of(right), span, sema::Purity::Harmless)?;
        }
        Ok(left)
    }

    pub fn assignment(&mut self) -> Result<Expr> {
        let target = self.conditional()?;
        let TokenKind::Punctuation(operator) = self.peek() else { return Ok(target) };
        if operator != P::Equal && compounded(operator).is_none() {
            return Ok(target);
        }
        let (span, value) = (self.advance(), self.nested(&limits::EXPRESSION_DEPTH, Self::assignment)?);
        match compounded(operator) {
            Some(operator) => self.update(operator, target, value, UpdateForm::Compound, span),
            None => self.assign(target, value, span),
        }
    }

    pub fn conditional(&mut self) -> Result<Expr> {
        let condition = self.binary(0)?;
        if !self.at(P::Question) {
            return Ok(condition);
        }
        self.nested(&limits::EXPRESSION_DEPTH, |this| {
            let (span, accept) = (this.advance(), this.expression()?);
            this.expect(P::Colon)?;
            let reject = this.assignment()?;
            this.choose(condition, accept, reject, span)
        })
    }

    /// An expression in angle brackets, which a `>` ends.
    pub fn type_argument(&mut self) -> Result<Expr> {
        self.binary(SHIFT_PRECEDENCE)
    }

    fn binary(&mut self, least: u8) -> Result<Expr> {
        let mut left = self.nested(&limits::EXPRESSION_DEPTH, Self::unary)?;
        while let TokenKind::Punctuation(operator) = self.peek()
            && let Some(level) = precedence(operator).filter(|&level| level >= least)
        {
            let (span, right) = (self.advance(), self.nested(&limits::EXPRESSION_DEPTH, |it| it.binary(level + 1))?);
            left = self.apply_binary(operator, left, right, span)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        match self.peek() {
            TokenKind::Punctuation(
                operator @ (P::Plus | P::Minus | P::Bang | P::Tilde | P::PlusPlus | P::MinusMinus),
            ) => {
                let (span, operand) = (self.advance(), self.nested(&limits::EXPRESSION_DEPTH, Self::unary)?);
                self.apply_unary(operator, operand, span)
            }
            _ => self.primary().and_then(|primary| self.postfix(primary)),
        }
    }

    fn postfix(&mut self, mut expr: Expr) -> Result<Expr> {
        loop {
            expr = match self.peek() {
                TokenKind::Punctuation(P::LeftBracket) => self.subscript().and_then(|index| self.index(expr, index))?,
                TokenKind::Punctuation(P::Dot) => {
                    self.advance();
                    self.selection_from(expr)?
                }
                TokenKind::Punctuation(operator @ (P::PlusPlus | P::MinusMinus)) => {
                    let span = self.advance();
                    self.step(operator, expr, UpdateForm::Postfix, span)?
                }
                _ => return Ok(expr),
            };
        }
    }

    pub fn subscript(&mut self) -> Result<Expr> {
        self.expect(P::LeftBracket)?;
        let index = self.expression()?;
        self.expect(P::RightBracket).map(|()| index)
    }

    /// What follows the `(` of a call.
    pub fn arguments(&mut self) -> Result<Arguments> {
        let mut arguments = Arguments::new();
        if self.peek_at(1) == TokenKind::Punctuation(P::RightParen) {
            self.eat_word("void");
        }
        self.list(P::RightParen, |this| this.assignment().map(|argument| arguments.push(argument)))?;
        Ok(arguments)
    }

    fn primary(&mut self) -> Result<Expr> {
        match self.peek() {
            TokenKind::Word(_) => self.named(),
            TokenKind::Number(symbol) => {
                let span = self.advance();
                self.literal(&self.interner[symbol], span)
            }
            TokenKind::String(symbol) => {
                let span = self.advance();
                let text = preprocess::string_value(&self.interner[symbol]);
                self.tree.add(ExprKind::String(text.into()), Type::String, span)
            }
            _ if self.eat(P::LeftParen) => {
                self.expression().and_then(|inner| self.expect(P::RightParen).map(|()| inner))
            }
            _ => self.expected("an expression"),
        }
    }

    fn named(&mut self) -> Result<Expr> {
        let span = self.span();
        if self.at_type() {
            let ty = self.parse_type()?;
            self.expect(P::LeftParen)?;
            return self.arguments().and_then(|arguments| self.construct(ty, arguments, span));
        }
        let name = self.word()?;
        match self.find(name.symbol) {
            None | Some(Entity::Functions) if self.eat(P::LeftParen) => {
                self.arguments().and_then(|arguments| self.call(name, arguments))
            }
            Some(Entity::Variable(variable)) if !self.at(P::LeftParen) => self.mention(variable, span),
            Some(Entity::Variable(_)) => error(span, format!("`{}` is not a function", name.text)),
            Some(_) => error(span, format!("`{}` is not a variable", name.text)),
            None if matches!(name.text, "true" | "false") => Ok(self.tree.number(name.text == "true", span)),
            None => self.built_in_value(name)?.ok_or_else(|| self.undeclared(name)),
        }
    }

    pub fn mention(&mut self, variable: Variable, span: base::Span) -> Result<Expr> {
        self.tree.add(ExprKind::Variable(variable), self.tree.variables[variable].ty, span)
    }

    pub fn undeclared(&self, name: Identifier<'_>) -> Diagnostic {
        self.unknown(name, "declared")
    }

    /// An expression or a list in braces, as a `ty` whose missing lengths it settles.
    pub fn initializer(&mut self, ty: Type) -> Result<Expr> {
        let span = self.span();
        if !self.eat(P::LeftBrace) {
            let value = self.assignment()?;
            self.check_readable(value)?;
            return self.convert(value, self.sized_like(ty, self.type_of(value)));
        }
        if self.dialect.has("EXT_null_initializer") && !self.lacks_length(ty) && self.eat(P::RightBrace) {
            ensure!(!self.is_opaque(ty), span, "`{}` has no null value", self.describe(ty));
            let lowered = self.tree.lower_type(ty);
            let zero = self.tree.module.zero(lowered);
            return Ok(self.tree.constant(zero, ty, span));
        }
        self.require(since(420, NEVER).or("ARB_shading_language_420pack"), "{ ... }", span)?;
        let Some(count) = self.tree.types.part_count(ty) else {
            return error(span, format!("`{}` cannot be initialised from a list", self.describe(ty)));
        };
        let mut parts = Arguments::new();
        while parts.is_empty() || self.eat(P::Comma) && !self.at(P::RightBrace) {
            let index = parts.len() as u32;
            ensure!(index < count || self.is_unsized(ty), self.span(), "too many values for `{}`", self.describe(ty));
            parts.push(self.nested(&limits::EXPRESSION_DEPTH, |it| it.initializer(it.tree.types.part(ty, index)))?);
        }
        self.expect(P::RightBrace)?;
        self.aggregate(ty, parts, span)
    }

    /// `given`, if it is `ty` with the missing lengths filled in; otherwise `ty`.
    pub fn sized_like(&self, ty: Type, given: Type) -> Type {
        let types = &self.tree.types;
        let fits = types.as_array(ty).zip(types.as_array(given)).is_some_and(|(wanted, found)| {
            found.length.is_some()
                && wanted.length.is_none_or(|_| wanted.length == found.length)
                && self.sized_like(wanted.element, found.element) == found.element
        });
        if fits { given } else { ty }
    }
}
