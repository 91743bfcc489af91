//! Expressions, by precedence climbing.

use base::{Diagnostic, Result, Span, Symbol, limits};
use preprocess::Punctuation::*;
use preprocess::{Punctuation, TokenKind};

use super::number::Literal;
use super::types::{parse_abstract_type, parse_member_path, parse_path};
use super::{NameKind, Parser, number};
use crate::syntax::{Expr, ExprKind, Exprs, Ident, Suffix, TemplateArgument};

const ASSIGNMENT: u8 = 2;

const CONDITIONAL: u8 = 3;

/// How tightly a binary operator binds, as in C.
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

pub fn parse_expression<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    parse_binary(p, 0)
}

/// An expression without a comma.
pub fn parse_assignment<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    parse_binary(p, ASSIGNMENT)
}

/// An expression without a comma or an assignment.
pub fn parse_conditional<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    parse_binary(p, CONDITIONAL)
}

/// An expression without a comma, or a list in braces.
#[inline]
pub fn parse_initializer<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    if p.tokens.is(LeftBrace) { parse_list(p) } else { parse_assignment(p) }
}

#[inline(never)]
fn parse_list<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    let start = p.tokens.advance();
    let items = p.nested(limits::EXPRESSION_DEPTH, |p| p.separated(RightBrace, parse_initializer))?;
    p.node(ExprKind::List(items), start.to(p.tokens.previous()))
}

/// An expression and the bracket that closes it.
pub fn parse_enclosed<'a>(p: &mut Parser<'a>, close: Punctuation) -> Result<&'a Expr<'a>> {
    // Inside brackets, `>` is an operator again.
    let outer = std::mem::take(&mut p.in_angles);
    let expr = parse_expression(p)?;
    p.in_angles = outer;
    p.tokens.expect(close)?;
    Ok(expr)
}

/// An expression whose operators bind at `least` so tightly.
fn parse_binary<'a>(p: &mut Parser<'a>, least: u8) -> Result<&'a Expr<'a>> {
    p.nested(limits::EXPRESSION_DEPTH, |p| {
        let mut left = parse_unary(p)?;
        while let TokenKind::Punctuation(operator) = p.tokens.token().kind
            && let Some(level) = precedence(operator).filter(|&level| level >= least)
            && !(p.in_angles && matches!(operator, Greater | ShiftRight))
        {
            p.tokens.advance();
            let start = left.span;
            let kind = match level {
                // These two group to the right, and the rest to the left.
                CONDITIONAL => ExprKind::Conditional(left, parse_enclosed(p, Colon)?, parse_assignment(p)?),
                ASSIGNMENT => ExprKind::Binary(operator, left, parse_initializer(p)?),
                _ => ExprKind::Binary(operator, left, parse_binary(p, level + 1)?),
            };
            left = p.node(kind, start.to(p.tokens.previous()))?;
        }
        Ok(left)
    })
}

/// That of a prefix operator or a cast, which counts as a level.
fn parse_operand<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    p.nested(limits::EXPRESSION_DEPTH, parse_unary)
}

/// A prefix operator, a cast or a `sizeof`, or else a primary expression with what follows it.
#[inline(always)]
fn parse_unary<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    // Most operands are plain names or numbers, which need none of the other tests.
    let primary = if let Some(name) = p.tokens.lone_name(NameKind::Value) {
        p.tokens.at += 1;
        p.arena.alloc(Expr { kind: ExprKind::Word(name), span: name.span, depth: 1 })
    } else if let TokenKind::Number(text) = p.tokens.token().kind {
        parse_number(p, text)?
    } else {
        return parse_rare_unary(p);
    };
    parse_postfix(p, primary)
}

#[inline(never)]
fn parse_rare_unary<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    let start = p.tokens.token().span;
    let kind = match p.tokens.token().kind {
        TokenKind::Punctuation(operator @ (Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus)) => {
            p.tokens.advance();
            ExprKind::Prefix(operator, parse_operand(p)?)
        }
        TokenKind::Punctuation(LeftParen) if p.tokens.is_parenthesized_type() => {
            p.tokens.advance();
            let ty = p.arena.alloc(parse_abstract_type(p)?);
            p.tokens.expect(RightParen)?;
            ExprKind::Cast(ty, if p.tokens.is(LeftBrace) { parse_initializer(p)? } else { parse_operand(p)? })
        }
        TokenKind::Word(_) if p.tokens.eat_word("sizeof") => ExprKind::SizeOf(p.arena.alloc(parse_sizeof_operand(p)?)),
        _ => {
            let primary = parse_primary(p)?;
            return parse_postfix(p, primary);
        }
    };
    p.node(kind, start.to(p.tokens.previous()))
}

/// A type in parentheses, or an expression.
fn parse_sizeof_operand<'a>(p: &mut Parser<'a>) -> Result<TemplateArgument<'a>> {
    if !(p.tokens.is(LeftParen) && p.tokens.is_parenthesized_type()) {
        return parse_operand(p).map(TemplateArgument::Value);
    }
    p.tokens.advance();
    let ty = parse_abstract_type(p)?;
    p.tokens.expect(RightParen)?;
    Ok(TemplateArgument::Type(ty))
}

/// Members, indices, calls and steps, in a loop, so that a long run of them takes no stack.
#[inline(always)]
fn parse_postfix<'a>(p: &mut Parser<'a>, mut expr: &'a Expr<'a>) -> Result<&'a Expr<'a>> {
    while let TokenKind::Punctuation(operator @ (Dot | LeftBracket | LeftParen | PlusPlus | MinusMinus)) =
        p.tokens.token().kind
    {
        expr = parse_suffix(p, operator, expr)?;
    }
    Ok(expr)
}

/// One of those, from its `operator`.
#[inline(never)]
fn parse_suffix<'a>(p: &mut Parser<'a>, operator: Punctuation, expr: &'a Expr<'a>) -> Result<&'a Expr<'a>> {
    p.tokens.at += 1;
    let kind = match operator {
        Dot => ExprKind::Member(expr, parse_member_path(p)?),
        LeftBracket => ExprKind::Index(expr, parse_enclosed(p, RightBracket)?),
        LeftParen => ExprKind::Call(expr, parse_arguments(p)?),
        _ => ExprKind::Postfix(operator, expr),
    };
    p.node(kind, expr.span.to(p.tokens.previous()))
}

/// Parentheses count as a level of their own, since they take the most stack.
fn parse_arguments<'a>(p: &mut Parser<'a>) -> Result<Exprs<'a>> {
    p.nested(limits::EXPRESSION_DEPTH, |p| p.separated(RightParen, parse_initializer))
}

/// A literal other than a number, a name, a constructor, or an expression in parentheses.
fn parse_primary<'a>(p: &mut Parser<'a>) -> Result<&'a Expr<'a>> {
    let start = p.tokens.token().span;
    let kind = match p.tokens.token().kind {
        TokenKind::Character(text) => {
            let Some(code) = preprocess::character_value(&p.interner[text]) else {
                return Err(Diagnostic::error(start, "a character must be a single byte"));
            };
            p.tokens.advance();
            ExprKind::Number(ir::Number::from_integer(ir::Scalar::U32, code.into()), Suffix::Typed)
        }
        TokenKind::String(_) => {
            let pieces: Vec<_> = std::iter::from_fn(|| p.tokens.string()).collect();
            ExprKind::String(p.arena.alloc_slice_copy(&pieces))
        }
        TokenKind::Punctuation(LeftParen) => {
            p.tokens.advance();
            return p.nested(limits::EXPRESSION_DEPTH, |p| parse_enclosed(p, RightParen));
        }
        TokenKind::Word(_) if p.tokens.eat_word("true") => ExprKind::Number(true.into(), Suffix::Typed),
        TokenKind::Word(_) if p.tokens.eat_word("false") => ExprKind::Number(false.into(), Suffix::Typed),
        TokenKind::Word(_) if p.tokens.eat_word("this") => ExprKind::This,
        TokenKind::Word(_) | TokenKind::Punctuation(ColonColon) if p.tokens.is_constructor() => {
            let ty = p.arena.alloc(parse_abstract_type(p)?);
            p.tokens.expect(LeftParen)?;
            ExprKind::Construct(ty, parse_arguments(p)?)
        }
        TokenKind::Word(_) if p.tokens.word() != "operator" && p.tokens.class().is_reserved => {
            return Err(p.tokens.expected("an expression"));
        }
        TokenKind::Word(_) | TokenKind::Punctuation(ColonColon) => ExprKind::Path(p.arena.alloc(parse_path(p)?)),
        _ => return Err(p.tokens.expected("an expression")),
    };
    p.node(kind, start.to(p.tokens.previous()))
}

/// A number, with the swizzles that the lexer took to be part of it.
#[inline(never)]
fn parse_number<'a>(p: &mut Parser<'a>, text: Symbol) -> Result<&'a Expr<'a>> {
    let span = p.tokens.advance();
    let literal = match p.literals[text] {
        Some(literal) => literal,
        None => {
            let literal = p.arena.alloc(read_literal(p, text, span)?);
            *p.literals[text].insert(literal)
        }
    };
    let number = p
        .arena
        .alloc(Expr { kind: ExprKind::Number(literal.value, literal.suffix), span, depth: 1 });
    if !literal.has_swizzles {
        return Ok(number);
    }
    p.node(ExprKind::Member(number, p.arena.alloc(Ident { symbol: text, span }.into())), span)
}

fn read_literal(p: &Parser<'_>, text: Symbol, span: Span) -> Result<Literal> {
    let spelling = &p.interner[text];
    let (digits, lanes) = number::split_swizzles(spelling);
    let invalid = || Diagnostic::error(span, format!("`{spelling}` is not a valid number"));
    let parse = if p.options.version > 2021 { number::parse_as_in_c } else { number::parse };
    let (value, suffix) = parse(digits).ok_or_else(invalid)?;
    Ok(Literal { value, suffix, has_swizzles: lanes.is_some() })
}
