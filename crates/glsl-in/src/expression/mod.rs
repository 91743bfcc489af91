//! Expressions: the grammar, and the meaning of names.

pub mod access;
pub mod call;
pub mod construct;
pub mod literal;
pub mod operator;

use base::{Result, Span, limits};
use preprocess::{Punctuation as P, TokenKind};
use sema::{Arguments, Expr, ExprKind, Type, UpdateForm};

use crate::builtins::variables::parse_built_in_value;
use crate::conversion::convert;
use crate::dialect::PACK_420;
use crate::error::{ensure, error};
use crate::expression::access::{apply_index, parse_member};
use crate::expression::call::{function_argument, resolve_call};
use crate::expression::construct::{construct, construct_aggregate};
use crate::expression::literal::number_literal;
use crate::expression::operator::{apply_binary, apply_conditional, apply_step, apply_unary, apply_update, assign};
use crate::hints::undeclared;
use crate::names::Entity;
use crate::parser::Parser;
use crate::types::{at_type, parse_type};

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

pub fn parse_expression(p: &mut Parser<'_, '_>) -> Result<Expr> {
    let mut left = parse_assignment(p)?;
    while p.tokens.at(P::Comma) {
        let span = p.tokens.advance();
        let right = parse_assignment(p)?;
        let ty = p.cx.program.type_of(right);
        // A sequence is never a constant expression.
        left =
            p.cx.program
                .tree
                .add_with(ExprKind::Comma(left, right), ty, span, sema::Purity::Harmless)?;
    }
    Ok(left)
}

pub fn parse_assignment(p: &mut Parser<'_, '_>) -> Result<Expr> {
    let target = parse_conditional(p)?;
    let TokenKind::Punctuation(operator) = p.tokens.peek() else { return Ok(target) };
    if operator != P::Equal && compounded(operator).is_none() {
        return Ok(target);
    }
    let span = p.tokens.advance();
    let value = p.nested(&limits::EXPRESSION_DEPTH, parse_assignment)?;
    match compounded(operator) {
        Some(operator) => apply_update(p.cx, operator, target, value, UpdateForm::Compound, span),
        None => assign(p.cx, target, value, span),
    }
}

pub fn parse_conditional(p: &mut Parser<'_, '_>) -> Result<Expr> {
    let condition = parse_binary(p, 0)?;
    if !p.tokens.at(P::Question) {
        return Ok(condition);
    }
    p.nested(&limits::EXPRESSION_DEPTH, |p| {
        let span = p.tokens.advance();
        let accept = parse_expression(p)?;
        p.tokens.expect(P::Colon)?;
        let reject = parse_assignment(p)?;
        apply_conditional(&p.cx.dialect, &mut p.cx.program, condition, accept, reject, span)
    })
}

/// What `parse` reads, which must be an integer that is known before specialization.
pub fn parse_known_integer(
    p: &mut Parser<'_, '_>,
    parse: impl FnOnce(&mut Parser<'_, '_>) -> Result<Expr>,
) -> Result<u32> {
    let expr = parse(p)?;
    p.cx.program.known_u32(expr)
}

/// An expression in angle brackets, which a `>` ends.
pub fn parse_type_argument(p: &mut Parser<'_, '_>) -> Result<Expr> {
    parse_binary(p, SHIFT_PRECEDENCE)
}

/// A chain of the operators whose precedence is `least` or higher.
fn parse_binary(p: &mut Parser<'_, '_>, least: u8) -> Result<Expr> {
    let mut left = p.nested(&limits::EXPRESSION_DEPTH, parse_unary)?;
    while let TokenKind::Punctuation(operator) = p.tokens.peek()
        && let Some(level) = precedence(operator).filter(|&level| level >= least)
    {
        let span = p.tokens.advance();
        let right = p.nested(&limits::EXPRESSION_DEPTH, |p| parse_binary(p, level + 1))?;
        left = apply_binary(&p.cx.dialect, &mut p.cx.program, operator, left, right, span)?;
    }
    Ok(left)
}

fn parse_unary(p: &mut Parser<'_, '_>) -> Result<Expr> {
    match p.tokens.peek() {
        TokenKind::Punctuation(operator @ (P::Plus | P::Minus | P::Bang | P::Tilde | P::PlusPlus | P::MinusMinus)) => {
            let span = p.tokens.advance();
            let operand = p.nested(&limits::EXPRESSION_DEPTH, parse_unary)?;
            apply_unary(p.cx, operator, operand, span)
        }
        TokenKind::Punctuation(P::LeftParen) if let Some(cast) = parse_cast(p)? => Ok(cast),
        _ => {
            let primary = parse_primary(p)?;
            parse_postfix(p, primary)
        }
    }
}

/// `(type) operand`, if that is what follows and the shader may write it.
fn parse_cast(p: &mut Parser<'_, '_>) -> Result<Option<Expr>> {
    if !p.cx.dialect.has("NV_explicit_typecast") {
        return Ok(None);
    }
    let start = p.tokens.mark();
    let span = p.tokens.advance();
    let ty = if at_type(p) { Some(parse_type(p)?) } else { None };
    let Some(ty) = ty.filter(|_| p.tokens.at(P::RightParen)) else {
        p.tokens.rewind(start);
        return Ok(None);
    };
    p.tokens.advance();
    ensure!(
        !matches!(ty, Type::Array(_) | Type::Struct(_)),
        span,
        "nothing can be cast to an array or a struct"
    );
    let operand = p.nested(&limits::EXPRESSION_DEPTH, parse_unary)?;
    construct(&p.cx.dialect, &mut p.cx.program, ty, Arguments::from_slice(&[operand]), span).map(Some)
}

fn parse_postfix(p: &mut Parser<'_, '_>, mut expr: Expr) -> Result<Expr> {
    loop {
        expr = match p.tokens.peek() {
            TokenKind::Punctuation(P::LeftBracket) => {
                let index = parse_subscript(p)?;
                apply_index(&p.cx.dialect, &mut p.cx.program, &mut p.cx.interface, expr, index)?
            }
            TokenKind::Punctuation(P::Dot) => {
                p.tokens.advance();
                parse_member(p, expr)?
            }
            TokenKind::Punctuation(operator @ (P::PlusPlus | P::MinusMinus)) => {
                let span = p.tokens.advance();
                apply_step(p.cx, operator, expr, UpdateForm::Postfix, span)?
            }
            _ => return Ok(expr),
        };
    }
}

pub fn parse_subscript(p: &mut Parser<'_, '_>) -> Result<Expr> {
    p.tokens.expect(P::LeftBracket)?;
    let index = parse_expression(p)?;
    p.tokens.expect(P::RightBracket)?;
    Ok(index)
}

/// What follows the `(` of a call.
pub fn parse_arguments(p: &mut Parser<'_, '_>) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    if p.tokens.second_is(P::RightParen) {
        p.tokens.eat_word("void");
    }
    p.list(P::RightParen, |p| {
        arguments.push(parse_assignment(p)?);
        Ok(())
    })?;
    Ok(arguments)
}

/// Likewise, where an argument may be the name of a function.
fn parse_arguments_with_functions(p: &mut Parser<'_, '_>) -> Result<Arguments> {
    let mut arguments = Arguments::new();
    p.list(P::RightParen, |p| {
        let is_alone = p.tokens.second_is(P::Comma) || p.tokens.second_is(P::RightParen);
        arguments.push(match p.tokens.peek_word() {
            Some(name) if is_alone && p.cx.names.find(name.symbol) == Some(Entity::Functions) => {
                p.tokens.advance();
                function_argument(p.cx, name)?
            }
            _ => parse_assignment(p)?,
        });
        Ok(())
    })?;
    Ok(arguments)
}

fn parse_primary(p: &mut Parser<'_, '_>) -> Result<Expr> {
    match p.tokens.peek() {
        TokenKind::Word(_) => parse_named(p),
        TokenKind::Number(symbol) => {
            let span = p.tokens.advance();
            number_literal(&p.cx.dialect, &mut p.cx.program, p.tokens.text(symbol), span)
        }
        TokenKind::String(symbol) => {
            let span = p.tokens.advance();
            let text = preprocess::string_value(p.tokens.text(symbol));
            p.cx.program.tree.string(text.into(), span)
        }
        _ if p.tokens.eat(P::LeftParen) => {
            let inner = parse_expression(p)?;
            p.tokens.expect(P::RightParen)?;
            Ok(inner)
        }
        _ => p.tokens.expected("an expression"),
    }
}

/// What starts with a word: a constructor, a call, a variable or a `bool`.
fn parse_named(p: &mut Parser<'_, '_>) -> Result<Expr> {
    let span = p.tokens.span();
    if at_type(p) {
        let ty = parse_type(p)?;
        p.tokens.expect(P::LeftParen)?;
        let arguments = parse_arguments(p)?;
        return construct(&p.cx.dialect, &mut p.cx.program, ty, arguments, span);
    }
    let name = p.tokens.word()?;
    match p.cx.names.find(name.symbol) {
        None | Some(Entity::Functions) if p.tokens.eat(P::LeftParen) => {
            let arguments = match name.text {
                "coopMatLoadTensorNV" | "coopMatReduceNV" | "coopMatPerElementNV" => parse_arguments_with_functions(p)?,
                _ => parse_arguments(p)?,
            };
            resolve_call(p.cx, name, arguments)
        }
        Some(Entity::Variable(variable)) if !p.tokens.at(P::LeftParen) => {
            p.cx.index_use(name, p.cx.program.tree.variables[variable].span);
            p.cx.program.mention(variable, span)
        }
        Some(Entity::Variable(_)) => error(span, format!("`{}` is not a function", name.text)),
        Some(_) => error(span, format!("`{}` is not a variable", name.text)),
        None if matches!(name.text, "true" | "false") => Ok(p.cx.program.tree.number(name.text == "true", span)),
        None => parse_built_in_value(p, name)?.ok_or_else(|| undeclared(&p.cx.dialect, &p.cx.names, name)),
    }
}

/// An expression or a list in braces, as a `ty` whose missing lengths it settles.
pub fn parse_initializer(p: &mut Parser<'_, '_>, ty: Type) -> Result<Expr> {
    let span = p.tokens.span();
    if !p.tokens.eat(P::LeftBrace) {
        let value = parse_assignment(p)?;
        p.cx.program.check_readable(value)?;
        let sized = p.cx.program.sized_like(ty, p.cx.program.type_of(value));
        return convert(&p.cx.dialect, &mut p.cx.program, value, sized);
    }
    if p.cx.dialect.has("EXT_null_initializer") && !p.cx.program.lacks_length(ty) && p.tokens.eat(P::RightBrace) {
        ensure!(!p.cx.program.is_opaque(ty), span, "`{}` has no null value", p.cx.program.describe(ty));
        return Ok(p.cx.program.zero(ty, span));
    }
    p.cx.dialect.require(PACK_420, "{ ... }", span)?;
    parse_list(p, ty, span)
}

/// What follows the `{` at `span` in an initializer.
fn parse_list(p: &mut Parser<'_, '_>, ty: Type, span: Span) -> Result<Expr> {
    let is_long = p.cx.program.is_long_vector(ty);
    let count = if is_long {
        p.cx.program.scalar_count(ty)
    } else {
        p.cx.program.tree.types.part_count(ty)
    };
    let Some(count) = count else {
        return error(span, format!("`{}` cannot be initialised from a list", p.cx.program.describe(ty)));
    };
    let mut parts = Arguments::new();
    while parts.is_empty() || p.tokens.eat(P::Comma) && !p.tokens.at(P::RightBrace) {
        let index = parts.len() as u32;
        ensure!(
            index < count || p.cx.program.is_unsized(ty),
            p.tokens.span(),
            "too many values for `{}`",
            p.cx.program.describe(ty)
        );
        let part = match p.cx.program.component_of(ty) {
            Some(component) => Type::of(component),
            None => p.cx.program.tree.types.part(ty, index),
        };
        parts.push(p.nested(&limits::EXPRESSION_DEPTH, |p| parse_initializer(p, part))?);
    }
    p.tokens.expect(P::RightBrace)?;
    if is_long {
        ensure!(
            parts.len() == count as usize,
            span,
            "`{}` needs {count} values",
            p.cx.program.describe(ty)
        );
        return construct(&p.cx.dialect, &mut p.cx.program, ty, parts, span);
    }
    construct_aggregate(&p.cx.dialect, &mut p.cx.program, ty, parts, span)
}
