//! Statements.

use base::Result;
use preprocess::Punctuation::*;
use smallvec::SmallVec;

use super::Parser;
use super::annotation::parse_attributes;
use super::declaration::{parse_condition_variable, parse_declaration_with};
use super::expression::{parse_conditional, parse_enclosed, parse_expression, parse_initializer};
use crate::syntax::{Branch, Condition, ExprKind, Stmt, StmtKind, Suffix};

/// Attributes before a declaration are that declaration's, and any others are the statement's.
fn parse_statement<'a>(p: &mut Parser<'a>) -> Result<Stmt<'a>> {
    let mut attributes = Vec::new();
    parse_attributes(p, &mut attributes)?;
    let span = p.tokens.token().span;
    let kind = match p.tokens.word() {
        "" if p.tokens.is(LeftBrace) => StmtKind::Block(p.braced(parse_listed_statement)?),
        "" if p.tokens.eat(Semicolon) => StmtKind::Block(&[]),
        "if" | "for" | "while" | "do" | "switch" => p.scoped(parse_control)?,
        "case" | "default" | "break" | "continue" | "discard" | "return" => parse_jump(p)?,
        _ if p.tokens.is_declaration() => {
            StmtKind::Declaration(p.arena.alloc(parse_declaration_with(p, std::mem::take(&mut attributes))?))
        }
        _ => {
            let expr = parse_expression(p)?;
            p.end_statement()?;
            StmtKind::Expr(expr)
        }
    };
    Ok(Stmt { kind, attributes: p.keep(&attributes), span })
}

/// A statement of a block. A run of empty ones counts as one, since each takes far more memory than its token.
pub fn parse_listed_statement<'a>(p: &mut Parser<'a>) -> Result<Stmt<'a>> {
    while p.tokens.is(Semicolon) && p.tokens.is_at(p.tokens.at + 1, Semicolon) {
        p.tokens.advance();
    }
    parse_statement(p)
}

/// The one statement that a branch or a loop governs.
fn parse_child<'a>(p: &mut Parser<'a>) -> Result<&'a Stmt<'a>> {
    Ok(p.arena.alloc(parse_statement(p)?))
}

fn parse_condition<'a>(p: &mut Parser<'a>) -> Result<Condition<'a>> {
    if p.tokens.is_declaration() {
        parse_condition_variable(p).map(Condition::Declaration)
    } else {
        parse_expression(p).map(Condition::Expr)
    }
}

fn parse_parenthesized_condition<'a>(p: &mut Parser<'a>) -> Result<Condition<'a>> {
    let start = p.tokens.at;
    let span = p.tokens.expect(LeftParen)?;
    let condition = parse_condition(p).and_then(|condition| {
        p.tokens.expect(RightParen)?;
        Ok(condition)
    });
    // What a wrong condition governs is still read, under one that stands in for it.
    condition.or_else(|error| {
        p.skip_parentheses(start, error)?;
        Ok(Condition::Expr(p.node(ExprKind::Number(1.into(), Suffix::Typed), span)?))
    })
}

/// From after an `if` to the end of its chain of `else if`s.
fn parse_branches<'a>(p: &mut Parser<'a>) -> Result<StmtKind<'a>> {
    let mut branches = SmallVec::<[Branch<'a>; 1]>::new();
    let mut attributes = Vec::new();
    let otherwise = loop {
        let span = p.tokens.previous();
        let condition = parse_parenthesized_condition(p)?;
        let body = parse_child(p)?;
        branches.push(Branch { attributes: p.keep(&attributes), condition, body, span });
        if !p.tokens.eat_word("else") {
            break None;
        }
        let start = p.tokens.at;
        attributes.clear();
        parse_attributes(p, &mut attributes)?;
        // A condition that declares a variable opens a scope, and so starts a chain of its own.
        if !p.tokens.eat_word("if") || p.tokens.opens_declaration() {
            p.tokens.at = start;
            break Some(parse_child(p)?);
        }
    };
    Ok(StmtKind::If(p.arena.alloc_slice_fill_iter(branches), otherwise))
}

/// A branch or a loop, from its keyword.
fn parse_control<'a>(p: &mut Parser<'a>) -> Result<StmtKind<'a>> {
    let word = p.tokens.word();
    p.tokens.advance();
    Ok(match word {
        "if" => parse_branches(p)?,
        "switch" => StmtKind::Switch(parse_parenthesized_condition(p)?, parse_child(p)?),
        "while" => {
            let condition = Some(parse_parenthesized_condition(p)?);
            StmtKind::For { start: None, condition, step: None, body: parse_child(p)? }
        }
        "do" => {
            let body = parse_child(p)?;
            if !p.tokens.eat_word("while") {
                return Err(p.tokens.expected("`while`"));
            }
            p.tokens.expect(LeftParen)?;
            let condition = parse_enclosed(p, RightParen)?;
            p.end_statement()?;
            StmtKind::DoWhile(body, condition)
        }
        _ => {
            p.tokens.expect(LeftParen)?;
            let start = Some(parse_child(p)?);
            let condition = if p.tokens.is(Semicolon) { None } else { Some(parse_condition(p)?) };
            p.tokens.expect(Semicolon)?;
            let step = if p.tokens.eat(RightParen) {
                None
            } else {
                Some(parse_enclosed(p, RightParen)?)
            };
            StmtKind::For { start, condition, step, body: parse_child(p)? }
        }
    })
}

/// A label or a jump, from its keyword. A label is a statement of its own.
fn parse_jump<'a>(p: &mut Parser<'a>) -> Result<StmtKind<'a>> {
    let word = p.tokens.word();
    p.tokens.advance();
    let (kind, end) = match word {
        "case" => (StmtKind::Case(Some(parse_conditional(p)?)), Colon),
        "default" => (StmtKind::Case(None), Colon),
        "break" => (StmtKind::Break, Semicolon),
        "continue" => (StmtKind::Continue, Semicolon),
        "discard" => (StmtKind::Discard, Semicolon),
        _ if p.tokens.is(Semicolon) => (StmtKind::Return(None), Semicolon),
        _ if p.tokens.is(LeftBrace) => (StmtKind::Return(Some(parse_initializer(p)?)), Semicolon),
        _ => (StmtKind::Return(Some(parse_expression(p)?)), Semicolon),
    };
    if end == Semicolon {
        p.end_statement()?;
    } else {
        p.tokens.expect(end)?;
    }
    Ok(kind)
}
