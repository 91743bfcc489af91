//! Statements.

use base::{HashSet, Result, Span, limits};
use ir::Flags;
use preprocess::{Punctuation as P, TokenKind};
use sema::{Branch, Expr, ExprKind, LoopTest, Stmt, StmtKind, SwitchCase, Type};
use spirv::ExecutionMode;

use crate::builtins::Action;
use crate::conversion::convert;
use crate::declare::qualifier::parse_qualifiers;
use crate::declare::{declare_local, parse_declaration};
use crate::dialect::{ALWAYS, only, since, stages, with};
use crate::error::{ensure, error};
use crate::expression::{parse_arguments, parse_assignment, parse_expression};
use crate::parser::Parser;
use crate::types::{at_type, parse_type};

/// The statements up to and with a `}`.
pub fn parse_statements(p: &mut Parser<'_, '_>) -> Result<Vec<Stmt>> {
    let mut statements = Vec::new();
    while !p.tokens.eat(P::RightBrace) {
        if p.tokens.peek() == TokenKind::End {
            return p.tokens.expected("`}`");
        }
        p.recovering(|p| parse_statement(p, &mut statements));
    }
    Ok(statements)
}

fn parse_statement(p: &mut Parser<'_, '_>, out: &mut Vec<Stmt>) -> Result<()> {
    p.follow_directives()?;
    let hint = parse_attributes(p)?;
    let span = p.tokens.span();
    let kind = match p.tokens.peek_word().map_or("", |word| word.text) {
        keyword @ ("if" | "for" | "while" | "do" | "switch") => {
            p.tokens.advance();
            p.cx.body.constructs += 1;
            let kind = p.nested(&limits::BLOCK_DEPTH, |p| match keyword {
                "if" => parse_if(p, hint, span),
                "switch" => parse_switch(p, hint, span),
                _ => p.scoped(|p| parse_loop(p, keyword, hint, span)),
            })?;
            p.cx.body.constructs -= 1;
            kind
        }
        "case" | "default" => return error(span, "a label must stand directly in a `switch`"),
        keyword if let Some(kind) = parse_jump(p, keyword, span)? => {
            p.end_statement()?;
            kind
        }
        _ if p.tokens.eat(P::LeftBrace) => {
            StmtKind::Block(p.nested(&limits::BLOCK_DEPTH, |p| p.scoped(parse_statements))?)
        }
        _ => return parse_simple_statement(p, out),
    };
    out.push(Stmt { kind, span });
    Ok(())
}

/// A declaration, an expression or nothing, with its `;`.
fn parse_simple_statement(p: &mut Parser<'_, '_>, out: &mut Vec<Stmt>) -> Result<()> {
    if at_declaration(p)? {
        return parse_declaration(p, out);
    }
    if !p.tokens.at(P::Semicolon) {
        let span = p.tokens.span();
        let first = p.cx.program.tree.exprs.count();
        let expr = parse_expression(p)?;
        if p.cx.program.tree[expr].purity != sema::Purity::Writing {
            p.cx.interface.note_idle_mentions(&p.cx.program, first);
        }
        out.push(Stmt { kind: StmtKind::Expr(expr), span });
    }
    p.end_statement()
}

/// Tells a declaration from an expression, which may start with a constructor.
fn at_declaration(p: &mut Parser<'_, '_>) -> Result<bool> {
    let Some(word) = p.tokens.peek_word() else { return Ok(false) };
    match p.tokens.peek_at(1) {
        TokenKind::Word(_) => Ok(true),
        TokenKind::Punctuation(P::LeftBracket | P::Less) if at_type(p) => {
            let start = p.tokens.mark();
            parse_type(p)?;
            let is_constructor = p.tokens.at(P::LeftParen);
            p.tokens.rewind(start);
            Ok(!is_constructor)
        }
        TokenKind::Punctuation(P::LeftParen) => Ok(word.text == "layout" || word.text.starts_with("spirv_")),
        _ => Ok(at_type(p)),
    }
}

/// Any number of `[[...]]`.
pub fn parse_attributes(p: &mut Parser<'_, '_>) -> Result<Flags> {
    let mut hint = Flags::empty();
    while p.tokens.at(P::LeftBracket) && p.tokens.second_is(P::LeftBracket) {
        let gate = with(
            "EXT_control_flow_attributes EXT_control_flow_attributes2 EXT_subgroup_uniform_control_flow \
                EXT_maximal_reconvergence EXT_function_control_attributes",
        );
        p.cx.dialect.require(gate, "[[", p.tokens.span())?;
        p.tokens.advance();
        p.tokens.advance();
        p.list(P::RightBracket, |p| {
            let name = p.tokens.word()?;
            match name.text {
                "unroll" | "flatten" | "inline" => hint = Flags::EXPAND,
                "dont_unroll" | "loop" | "dont_flatten" | "branch" | "noinline" => hint = Flags::DONT_EXPAND,
                "subgroup_uniform_control_flow" => {
                    p.cx.interface.modes.add(ExecutionMode::SubgroupUniformControlFlowKHR)
                }
                "maximally_reconverges" => p.cx.interface.modes.add(ExecutionMode::MaximallyReconvergesKHR),
                _ => p.cx.ignore_hint(name),
            }
            if p.tokens.eat(P::LeftParen) {
                parse_arguments(p)?;
            }
            Ok(())
        })?;
        p.tokens.expect(P::RightBracket)?;
    }
    Ok(hint)
}

/// A statement that leaves, without its `;`, or `None` if `keyword` starts no such thing.
fn parse_jump(p: &mut Parser<'_, '_>, keyword: &str, span: Span) -> Result<Option<StmtKind>> {
    let ray = with("EXT_ray_tracing").only(stages::ANY_HIT);
    let (gate, op) = match keyword {
        "break" | "continue" | "return" => (ALWAYS, None),
        "discard" => (only(stages::FRAGMENT), None),
        "demote" if p.cx.dialect.has("EXT_demote_to_helper_invocation") => (only(stages::FRAGMENT), None),
        "terminateInvocation" => (with("EXT_terminate_invocation").only(stages::FRAGMENT), None),
        "terminateRayEXT" => (ray, Some(spirv::Op::TerminateRayKHR)),
        "ignoreIntersectionEXT" => (ray, Some(spirv::Op::IgnoreIntersectionKHR)),
        _ => return Ok(None),
    };
    p.cx.dialect.require(gate, keyword, span)?;
    p.tokens.advance();
    Ok(Some(match keyword {
        _ if let Some(op) = op => {
            StmtKind::Expr(p.cx.program.intrinsic(Action::Terminate(op), &[], Type::Void, span)?)
        }
        "break" if p.cx.body.may_break() => StmtKind::Break,
        "break" => return error(span, "`break` must be in a loop or a `switch`"),
        "continue" if p.cx.body.may_continue() => StmtKind::Continue,
        "continue" => return error(span, "`continue` must be in a loop"),
        "return" => StmtKind::Return(parse_returned(p, span)?),
        "demote" => StmtKind::Demote,
        "discard" if p.cx.options.glslang.demotes => StmtKind::Demote,
        _ => StmtKind::Discard,
    }))
}

fn parse_returned(p: &mut Parser<'_, '_>, span: Span) -> Result<Option<Expr>> {
    let result =
        p.cx.body
            .function
            .map_or(Type::Void, |function| p.cx.program.tree.functions[function].result);
    p.cx.body.has_returned = true;
    if p.tokens.at(P::Semicolon) {
        ensure!(
            result == Type::Void,
            span,
            "this function must return a `{}`",
            p.cx.program.describe(result)
        );
        return Ok(None);
    }
    ensure!(result != Type::Void, span, "a `void` function cannot return a value");
    let value = parse_expression(p)?;
    convert(&p.cx.dialect, &mut p.cx.program, value, result).map(Some)
}

/// The statement that a construct governs.
fn parse_governed(p: &mut Parser<'_, '_>) -> Result<Vec<Stmt>> {
    if p.tokens.eat(P::LeftBrace) {
        return parse_statements(p);
    }
    let mut statements = Vec::new();
    parse_statement(p, &mut statements)?;
    Ok(statements)
}

fn parse_parenthesized(p: &mut Parser<'_, '_>, parse: fn(&mut Parser<'_, '_>) -> Result<Expr>) -> Result<Expr> {
    p.tokens.expect(P::LeftParen)?;
    let expr = parse(p)?;
    p.tokens.expect(P::RightParen)?;
    Ok(expr)
}

/// The parentheses of a branch or a loop. After an error in them this gives `None`, so that the body is still checked.
fn parse_head<T>(p: &mut Parser<'_, '_>, parse: impl FnOnce(&mut Parser<'_, '_>) -> Result<T>) -> Result<Option<T>> {
    let start = p.tokens.mark();
    match parse(p) {
        Err(error) if p.tokens.skip_parentheses(start) => {
            p.cx.diagnostics.push(error);
            p.cx.names.excuse(p.tokens.words_since(start));
            Ok(None)
        }
        head => head.map(Some),
    }
}

fn parse_boolean(p: &mut Parser<'_, '_>) -> Result<Expr> {
    let condition = parse_expression(p)?;
    convert(&p.cx.dialect, &mut p.cx.program, condition, Type::BOOL)
}

/// That of a loop, which may declare a variable.
fn parse_condition(p: &mut Parser<'_, '_>) -> Result<Expr> {
    if !at_declaration(p)? {
        return parse_boolean(p);
    }
    let qualifiers = parse_qualifiers(p)?;
    let ty = parse_type(p)?;
    let name = p.identifier()?;
    p.tokens.expect(P::Equal)?;
    let value = parse_assignment(p)?;
    let value = convert(&p.cx.dialect, &mut p.cx.program, value, Type::BOOL)?;
    ensure!(ty == Type::BOOL, name.span, "a condition must be a `bool`");
    let variable = declare_local(p.cx, name, ty, &qualifiers)?;
    let target = p.cx.program.tree.add(ExprKind::Variable(variable), ty, name.span)?;
    p.cx.program.tree.add(ExprKind::Assign(target, value), ty, name.span)
}

/// From after an `if` to the end of its chain of `else if`s.
fn parse_if(p: &mut Parser<'_, '_>, mut hint: Flags, mut span: Span) -> Result<StmtKind> {
    let mut branches = Vec::new();
    loop {
        let condition = match parse_head(p, |p| parse_parenthesized(p, parse_boolean))? {
            Some(condition) => condition,
            None => p.cx.program.tree.number(true, span),
        };
        let body = p.scoped(parse_governed)?;
        branches.push(Branch { condition, body, hint, span });
        if !p.tokens.eat_word("else") {
            return Ok(StmtKind::chain(branches, Vec::new()));
        }
        p.follow_directives()?;
        let start = p.tokens.mark();
        hint = parse_attributes(p)?;
        span = p.tokens.span();
        if !p.tokens.eat_word("if") {
            p.tokens.rewind(start);
            return Ok(StmtKind::chain(branches, p.scoped(parse_governed)?));
        }
    }
}

/// From after the `keyword` of a loop to its end.
fn parse_loop(p: &mut Parser<'_, '_>, keyword: &str, hint: Flags, span: Span) -> Result<StmtKind> {
    let mut statements = Vec::new();
    let mut test = LoopTest::Never;
    let mut step = None;
    if keyword == "while" {
        test = parse_head(p, |p| parse_parenthesized(p, parse_condition))?.map_or(test, LoopTest::Before);
    } else if keyword == "for" {
        (test, step) = parse_head(p, |p| parse_clauses(p, &mut statements))?.unwrap_or((test, step));
    }
    p.cx.body.loops += 1;
    let body = if keyword == "do" { p.scoped(parse_governed)? } else { parse_governed(p)? };
    p.cx.body.loops -= 1;
    if keyword == "do" {
        if !p.tokens.eat_word("while") {
            return p.tokens.expected("`while`");
        }
        test = LoopTest::After(parse_parenthesized(p, parse_boolean)?);
        p.tokens.expect(P::Semicolon)?;
    }
    statements.push(Stmt { kind: StmtKind::Loop { test, step, body, hint }, span });
    Ok(StmtKind::Block(statements))
}

/// The parentheses of a `for`: its test and its step. What comes before those goes to `start`.
fn parse_clauses(p: &mut Parser<'_, '_>, start: &mut Vec<Stmt>) -> Result<(LoopTest, Option<Expr>)> {
    p.tokens.expect(P::LeftParen)?;
    parse_simple_statement(p, start)?;
    let test = if p.tokens.at(P::Semicolon) {
        LoopTest::Never
    } else {
        LoopTest::Before(parse_condition(p)?)
    };
    p.tokens.expect(P::Semicolon)?;
    let step = if p.tokens.at(P::RightParen) { None } else { Some(parse_expression(p)?) };
    p.tokens.expect(P::RightParen)?;
    Ok((test, step))
}

fn parse_switch(p: &mut Parser<'_, '_>, hint: Flags, span: Span) -> Result<StmtKind> {
    p.cx.dialect.require(since(130, 300), "switch", span)?;
    let selector = parse_parenthesized(p, parse_expression)?;
    p.cx.program.require_integer(selector)?;
    p.tokens.expect(P::LeftBrace)?;
    p.cx.body.switches += 1;
    let mut cases = Vec::<SwitchCase>::new();
    let mut labels = HashSet::default();
    p.scoped(|p| {
        while !p.tokens.eat(P::RightBrace) {
            let span = p.tokens.span();
            let label = match cases.last_mut() {
                _ if p.tokens.eat_word("case") => Some(parse_label(p, p.cx.program.type_of(selector))?),
                _ if p.tokens.eat_word("default") => None,
                Some(case) if p.tokens.peek() != TokenKind::End => {
                    p.recovering(|p| parse_statement(p, &mut case.body));
                    continue;
                }
                _ => return p.tokens.expected("`case` or `default`"),
            };
            p.tokens.expect(P::Colon)?;
            ensure!(labels.insert(label), span, "this `switch` already has such a label");
            cases.push(SwitchCase { label, body: Vec::new(), span });
        }
        Ok(())
    })?;
    p.cx.body.switches -= 1;
    Ok(StmtKind::Switch { selector, cases, hint })
}

fn parse_label(p: &mut Parser<'_, '_>, selector: Type) -> Result<ir::Number> {
    let span = p.tokens.span();
    let label = parse_expression(p)?;
    p.cx.program.require_integer(label)?;
    let label = if p.cx.dialect.is_es {
        convert(&p.cx.dialect, &mut p.cx.program, label, selector)?
    } else {
        p.cx.program.cast(label, selector)?
    };
    match p.cx.program.known(label) {
        Some(number) => Ok(number),
        None => error(span, "a label must be a constant expression"),
    }
}
