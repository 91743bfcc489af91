//! Expressions, by precedence climbing.

use base::{Diagnostic, Result, Span, Symbol, limits};
use preprocess::Punctuation::{self, *};
use preprocess::TokenKind;

use super::{NameKind, Parser, number};
use crate::syntax::{Expr, ExprKind, Exprs, Ident, Suffix, TemplateArgument};

const ASSIGNMENT: u8 = 2;
const CONDITIONAL: u8 = 3;

fn precedence(operator: Punctuation) -> Option<u8> {
    Some(match operator {
        Comma => 1,
        Equal | PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual => ASSIGNMENT,
        AmpEqual | PipeEqual | CaretEqual | ShiftLeftEqual | ShiftRightEqual => ASSIGNMENT,
        Question => CONDITIONAL,
        PipePipe => 4,
        AmpAmp => 5,
        Pipe => 6,
        Caret => 7,
        Amp => 8,
        EqualEqual | BangEqual => 9,
        Less | Greater | LessEqual | GreaterEqual => 10,
        ShiftLeft | ShiftRight => 11,
        Plus | Minus => 12,
        Star | Slash | Percent => 13,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    fn node(&self, kind: ExprKind<'a>, span: Span) -> Result<&'a Expr<'a>> {
        let deepest = |all: Exprs| all.iter().map(|it| it.depth).max().unwrap_or(0);
        let depth = 1 + match kind {
            ExprKind::Member(a, _) | ExprKind::Cast(_, a) | ExprKind::Prefix(_, a) | ExprKind::Postfix(_, a) => a.depth,
            // The checker walks a chain such as `a + b - c` with a loop.
            ExprKind::Binary(_, a, b) if matches!(a.kind, ExprKind::Binary(..)) => (a.depth - 1).max(b.depth),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => a.depth.max(b.depth),
            ExprKind::Conditional(a, b, c) => a.depth.max(b.depth).max(c.depth),
            ExprKind::Call(callee, all) => callee.depth.max(deepest(all)),
            ExprKind::Construct(_, all) | ExprKind::List(all) => deepest(all),
            _ => 0,
        };
        limits::EXPRESSION_DEPTH.check(depth as usize, span)?;
        Ok(self.arena.alloc(Expr { kind, span, depth }))
    }

    pub(super) fn expression(&mut self) -> Result<&'a Expr<'a>> {
        self.binary(0)
    }

    /// An expression without a comma.
    pub(super) fn assignment(&mut self) -> Result<&'a Expr<'a>> {
        self.binary(ASSIGNMENT)
    }

    pub(super) fn conditional(&mut self) -> Result<&'a Expr<'a>> {
        self.binary(CONDITIONAL)
    }

    pub(super) fn initializer(&mut self) -> Result<&'a Expr<'a>> {
        let start = self.token().span;
        if !self.eat(LeftBrace) {
            return self.assignment();
        }
        let items = self.nested(limits::EXPRESSION_DEPTH, |parser| parser.separated(RightBrace, Self::initializer))?;
        self.node(ExprKind::List(items), start.to(self.previous()))
    }

    /// An expression and the bracket that closes it.
    pub(super) fn enclosed(&mut self, close: Punctuation) -> Result<&'a Expr<'a>> {
        let outer = std::mem::take(&mut self.in_angles);
        let expr = self.expression()?;
        self.in_angles = outer;
        self.expect(close).map(|_| expr)
    }

    fn binary(&mut self, least: u8) -> Result<&'a Expr<'a>> {
        self.nested(limits::EXPRESSION_DEPTH, |parser| {
            let mut left = parser.unary()?;
            while let TokenKind::Punctuation(operator) = parser.token().kind
                && let Some(level) = precedence(operator).filter(|&level| level >= least)
                && !(parser.in_angles && matches!(operator, Greater | ShiftRight))
            {
                parser.advance();
                let start = left.span;
                let kind = match level {
                    CONDITIONAL => ExprKind::Conditional(left, parser.enclosed(Colon)?, parser.assignment()?),
                    ASSIGNMENT => ExprKind::Binary(operator, left, parser.initializer()?),
                    _ => ExprKind::Binary(operator, left, parser.binary(level + 1)?),
                };
                left = parser.node(kind, start.to(parser.previous()))?;
            }
            Ok(left)
        })
    }

    fn operand(&mut self) -> Result<&'a Expr<'a>> {
        self.nested(limits::EXPRESSION_DEPTH, Self::unary)
    }

    fn unary(&mut self) -> Result<&'a Expr<'a>> {
        let start = self.token().span;
        if let Some(name) = self.lone_name(NameKind::Value) {
            self.at += 1;
            return self.postfix(self.arena.alloc(Expr { kind: ExprKind::Word(name), span: start, depth: 1 }));
        }
        let kind = match self.token().kind {
            TokenKind::Punctuation(operator @ (Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus)) => {
                self.advance();
                ExprKind::Prefix(operator, self.operand()?)
            }
            TokenKind::Punctuation(LeftParen) if self.is_parenthesized_type() => {
                self.advance();
                let ty = self.arena.alloc(self.abstract_type()?);
                self.expect(RightParen)?;
                ExprKind::Cast(ty, if self.is(LeftBrace) { self.initializer()? } else { self.operand()? })
            }
            TokenKind::Word(_) if self.eat_word("sizeof") => ExprKind::SizeOf(self.arena.alloc(self.measured()?)),
            _ => return self.primary().and_then(|primary| self.postfix(primary)),
        };
        self.node(kind, start.to(self.previous()))
    }

    fn measured(&mut self) -> Result<TemplateArgument<'a>> {
        if !(self.is(LeftParen) && self.is_parenthesized_type()) {
            return self.operand().map(TemplateArgument::Value);
        }
        self.advance();
        let ty = self.abstract_type()?;
        self.expect(RightParen).map(|_| TemplateArgument::Type(ty))
    }

    fn postfix(&mut self, mut expr: &'a Expr<'a>) -> Result<&'a Expr<'a>> {
        while let TokenKind::Punctuation(operator @ (Dot | LeftBracket | LeftParen | PlusPlus | MinusMinus)) =
            self.token().kind
        {
            self.advance();
            let start = expr.span;
            let kind = match operator {
                Dot => ExprKind::Member(expr, self.member_path()?),
                LeftBracket => ExprKind::Index(expr, self.enclosed(RightBracket)?),
                LeftParen => ExprKind::Call(expr, self.arguments()?),
                _ => ExprKind::Postfix(operator, expr),
            };
            expr = self.node(kind, start.to(self.previous()))?;
        }
        Ok(expr)
    }

    /// Parentheses count as a level of their own, since they take the most stack.
    fn arguments(&mut self) -> Result<Exprs<'a>> {
        self.nested(limits::EXPRESSION_DEPTH, |parser| parser.separated(RightParen, Self::initializer))
    }

    fn primary(&mut self) -> Result<&'a Expr<'a>> {
        let start = self.token().span;
        let kind = match self.token().kind {
            TokenKind::Number(text) => return self.number(text),
            TokenKind::Character(text) => {
                let Some(code) = preprocess::character_value(&self.interner[text]) else {
                    return Err(base::Diagnostic::error(start, "a character must be a single byte"));
                };
                self.advance();
                ExprKind::Number(ir::Number::from_integer(ir::Scalar::U32, code.into()), Suffix::Typed)
            }
            TokenKind::String(_) => {
                let pieces: Vec<_> = std::iter::from_fn(|| self.string()).collect();
                ExprKind::String(self.arena.alloc_slice_copy(&pieces))
            }
            TokenKind::Punctuation(LeftParen) => {
                self.advance();
                return self.nested(limits::EXPRESSION_DEPTH, |parser| parser.enclosed(RightParen));
            }
            TokenKind::Word(_) if self.eat_word("true") => ExprKind::Number(true.into(), Suffix::Typed),
            TokenKind::Word(_) if self.eat_word("false") => ExprKind::Number(false.into(), Suffix::Typed),
            TokenKind::Word(_) if self.eat_word("this") => ExprKind::This,
            TokenKind::Word(_) | TokenKind::Punctuation(ColonColon) if self.is_constructor() => {
                let ty = self.arena.alloc(self.abstract_type()?);
                self.expect(LeftParen)?;
                ExprKind::Construct(ty, self.arguments()?)
            }
            TokenKind::Word(_) if self.word() != "operator" && self.class().is_reserved => {
                return Err(self.expected("an expression"));
            }
            TokenKind::Word(_) | TokenKind::Punctuation(ColonColon) => ExprKind::Path(self.arena.alloc(self.path()?)),
            _ => return Err(self.expected("an expression")),
        };
        self.node(kind, start.to(self.previous()))
    }

    pub(super) fn string(&mut self) -> Option<Symbol> {
        let TokenKind::String(text) = self.token().kind else { return None };
        self.advance();
        Some(text)
    }

    fn number(&mut self, text: Symbol) -> Result<&'a Expr<'a>> {
        let (span, spelling) = (self.advance(), &self.interner[text]);
        let (digits, lanes) = number::split_swizzles(spelling);
        let invalid = || Diagnostic::error(span, format!("`{spelling}` is not a valid number"));
        let parse = if self.options.version > 2021 { number::parse_as_in_c } else { number::parse };
        let (value, suffix) = parse(digits).ok_or_else(invalid)?;
        let literal = self.node(ExprKind::Number(value, suffix), span)?;
        match lanes {
            Some(_) => {
                self.node(ExprKind::Member(literal, self.arena.alloc(Ident { symbol: text, span }.into())), span)
            }
            None => Ok(literal),
        }
    }
}
