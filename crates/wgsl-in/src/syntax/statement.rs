//! Parses statements.

use base::{Diagnostic, Result, Span, limits};

use super::declaration::{attributes, variable};
use super::expression::{expression, unary};
use super::parser::Parser;
use super::token::Kind;
use super::tree::{Arm, Attribute, Binary, Block, Clause, Expr, ExprKind, Expression, List, Statement, StatementKind};

/// A block that shares the current scope, as a function's body does with the parameters.
pub fn unscoped_block(p: &mut Parser) -> Result<Block> {
    let (block, ()) = braced(p, |_| Ok(()))?;
    Ok(block)
}

fn block(p: &mut Parser) -> Result<Block> {
    p.scoped(unscoped_block)
}

/// Statements in braces, of which `ending` parses those that only some blocks may end with.
fn braced<T>(p: &mut Parser, ending: impl FnOnce(&mut Parser) -> Result<T>) -> Result<(Block, T)> {
    let attributes = attributes(p)?;
    p.expect(Kind::OpenBrace, "`{`")?;
    nested(p, |p| {
        let mark = p.tree.statements.begin();
        while !ends_statements(p) {
            if !p.eat(Kind::Semicolon) {
                p.recovering(statement);
            }
        }
        let statements = p.tree.statements.end(mark);
        let ending = ending(p)?;
        let closed = p.expect(Kind::CloseBrace, "`}`");
        if p.peek() == Kind::End || p.is_at_module_scope() {
            // What came before is worth checking.
            p.diagnostics.report(closed);
        } else {
            closed?;
        }
        Ok((Block { attributes, statements }, ending))
    })
}

/// Whether what comes next can only end a block.
fn ends_statements(p: &Parser) -> bool {
    match p.peek() {
        Kind::CloseBrace | Kind::Continuing | Kind::End => true,
        Kind::Break => p.peek_second() == Kind::If,
        _ => p.is_at_module_scope(),
    }
}

/// Runs `parse` one level deeper, within the limit.
fn nested<T>(p: &mut Parser, parse: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    p.block_depth += 1;
    limits::BLOCK_DEPTH.check(p.block_depth, p.span())?;
    let result = parse(p);
    p.block_depth -= 1;
    result
}

/// A block without braces, of the statements that `parse` adds.
fn implicit_block(p: &mut Parser, parse: impl FnOnce(&mut Parser) -> Result<()>) -> Result<Block> {
    let mark = p.tree.statements.begin();
    parse(p)?;
    Ok(Block { attributes: List::default(), statements: p.tree.statements.end(mark) })
}

/// Stands for an `else` or a `continuing` that is left out.
fn empty_block() -> Block {
    Block { attributes: List::default(), statements: List::default() }
}

fn add(p: &mut Parser, kind: StatementKind, attributes: List<Attribute>, span: Span) {
    p.tree.statements.push(Statement { kind, attributes, span });
}

fn statement(p: &mut Parser) -> Result<()> {
    let attributes = attributes(p)?;
    let start = p.span();
    let kind = match p.peek() {
        Kind::OpenBrace => StatementKind::Block(block(p)?),
        Kind::If => if_statement(p)?,
        Kind::Switch => switch(p)?,
        Kind::Loop | Kind::While | Kind::For => {
            let outer = p.scopes.first_continue.take();
            let kind = p.scoped(|p| match p.advance() {
                Kind::Loop => loop_statement(p),
                Kind::While => while_statement(p),
                _ => for_statement(p, start),
            });
            p.scopes.first_continue = outer;
            kind?
        }
        _ if !attributes.is_empty() => return Err(p.unexpected("a block, a branch or a loop after the attribute")),
        _ => {
            let kind = simple(p)?;
            p.end_statement()?;
            kind
        }
    };
    add(p, kind, attributes, start);
    Ok(())
}

/// A statement that ends in a semicolon, without that.
fn simple(p: &mut Parser) -> Result<StatementKind> {
    if !matches!(p.peek(), Kind::Break | Kind::Continue | Kind::Discard | Kind::Return | Kind::ConstAssert) {
        return declaration_or_update(p);
    }
    Ok(match p.advance() {
        Kind::Break => StatementKind::Break,
        Kind::Continue => {
            p.scopes.first_continue.get_or_insert(p.scopes.spans.len());
            StatementKind::Continue
        }
        Kind::Discard => StatementKind::Discard,
        Kind::Return => StatementKind::Return(expression_before(p, Kind::Semicolon)?),
        _ => StatementKind::Assert(expression(p)?),
    })
}

/// An expression that may be left out, in which case `end` comes at once.
fn expression_before(p: &mut Parser, end: Kind) -> Result<Option<Expr>> {
    if p.peek() == end { Ok(None) } else { expression(p).map(Some) }
}

fn declaration_or_update(p: &mut Parser) -> Result<StatementKind> {
    if !matches!(p.peek(), Kind::Var | Kind::Let | Kind::Const) {
        return update(p);
    }
    let variable = variable(p)?;
    Ok(StatementKind::Declare(p.declare(variable.name)?, variable))
}

/// An assignment or a call.
fn update(p: &mut Parser) -> Result<StatementKind> {
    if p.eat(Kind::Underscore) {
        p.expect(Kind::Equals, "`=`")?;
        return expression(p).map(StatementKind::Ignore);
    }
    let starts_with_name = matches!(p.peek(), Kind::Identifier(_));
    if !starts_with_name && !matches!(p.peek(), Kind::OpenParen | Kind::Operator(Binary::Mul | Binary::And)) {
        return Err(p.unexpected("a statement"));
    }
    let target = unary(p)?;
    let op = match p.peek() {
        Kind::Equals => None,
        Kind::Compound(op) => Some(op),
        Kind::Increment | Kind::Decrement => {
            let op = if p.advance() == Kind::Increment { Binary::Add } else { Binary::Sub };
            return Ok(StatementKind::Step(target, op));
        }
        _ if starts_with_name && matches!(p.tree[target].kind, ExprKind::Call(..)) => {
            return Ok(StatementKind::Call(target));
        }
        _ => return Err(p.unexpected("`=`")),
    };
    p.advance();
    Ok(StatementKind::Assign(target, op, expression(p)?))
}

/// That of an `if` or a `while`. For one that is wrong another stands in, so that the body is still read.
fn condition(p: &mut Parser) -> Result<Expr> {
    let span = p.span();
    match p.recovering_condition(expression) {
        Some(condition) => Ok(condition),
        None if p.peek() == Kind::OpenBrace => {
            Ok(p.tree
                .expressions
                .push(Expression { kind: ExprKind::Literal(true.into()), span, depth: 1 }))
        }
        None => Err(Diagnostic::follow_up()),
    }
}

/// A chain of `else if`s becomes a list, so that its length is not limited as nesting is.
fn if_statement(p: &mut Parser) -> Result<StatementKind> {
    let mark = p.tree.arms.begin();
    let otherwise = loop {
        let span = p.span();
        p.advance();
        let arm = Arm { condition: condition(p)?, body: block(p)?, span };
        p.tree.arms.push(arm);
        if !p.eat(Kind::Else) {
            break empty_block();
        }
        if p.peek() != Kind::If {
            break block(p)?;
        }
    };
    Ok(StatementKind::If(p.tree.arms.end(mark), otherwise))
}

fn switch(p: &mut Parser) -> Result<StatementKind> {
    let start = p.span();
    p.advance();
    let selector = expression(p)?;
    let attributes = attributes(p)?;
    p.expect(Kind::OpenBrace, "`{`")?;
    let mark = p.tree.clauses.begin();
    let mut defaults = 0;
    while !p.eat(Kind::CloseBrace) {
        clause(p, &mut defaults)?;
    }
    if defaults != 1 {
        return Err(Diagnostic::error(start, "a `switch` needs exactly one `default`"));
    }
    Ok(StatementKind::Switch(selector, attributes, p.tree.clauses.end(mark)))
}

/// Adds one clause of a switch, and counts its `default`s.
fn clause(p: &mut Parser, defaults: &mut u32) -> Result<()> {
    let mark = p.tree.arguments.begin();
    let earlier_defaults = *defaults;
    if p.eat(Kind::Default) {
        *defaults += 1;
    } else {
        p.expect(Kind::Case, "`case` or `default`")?;
        loop {
            if p.eat(Kind::Default) {
                *defaults += 1;
            } else {
                let selector = expression(p)?;
                p.tree.arguments.push(selector);
            }
            if !p.eat(Kind::Comma) || matches!(p.peek(), Kind::Colon | Kind::OpenBrace | Kind::At) {
                break;
            }
        }
    }
    p.eat(Kind::Colon);
    let selectors = p.tree.arguments.end(mark);
    let body = block(p)?;
    p.tree
        .clauses
        .push(Clause { selectors, is_default: *defaults > earlier_defaults, body });
    Ok(())
}

/// `continuing` is parsed inside the body's braces, since it sees the body's locals.
fn loop_statement(p: &mut Parser) -> Result<StatementKind> {
    let (body, (continuing, break_if)) = braced(p, |p| {
        if !p.eat(Kind::Continuing) {
            return Ok((empty_block(), None));
        }
        let declared = p.scopes.spans.len();
        p.scopes.bypassed.push(p.scopes.first_continue.unwrap_or(declared)..declared);
        let continuing = p.scoped(|p| braced(p, break_if));
        p.scopes.bypassed.pop();
        continuing
    })?;
    Ok(StatementKind::Loop { condition: None, body, continuing, break_if })
}

fn break_if(p: &mut Parser) -> Result<Option<Expr>> {
    if !(p.eat(Kind::Break) && p.eat(Kind::If)) {
        return Ok(None);
    }
    let condition = expression(p)?;
    p.expect(Kind::Semicolon, "`;`")?;
    Ok(Some(condition))
}

fn while_statement(p: &mut Parser) -> Result<StatementKind> {
    let condition = Some(condition(p)?);
    let body = block(p)?;
    Ok(StatementKind::Loop { condition, body, continuing: empty_block(), break_if: None })
}

/// A block of the initializer and a loop, whose `continuing` is the update.
fn for_statement(p: &mut Parser, start: Span) -> Result<StatementKind> {
    let clause = |p: &mut Parser, parse: fn(&mut Parser) -> Result<StatementKind>, end, what| {
        let span = p.span();
        if p.peek() != end {
            let kind = parse(p)?;
            add(p, kind, List::default(), span);
        }
        p.expect(end, what)
    };
    p.expect(Kind::OpenParen, "`(`")?;
    let whole = implicit_block(p, |p| {
        clause(p, declaration_or_update, Kind::Semicolon, "`;`")?;
        let condition = expression_before(p, Kind::Semicolon)?;
        p.expect(Kind::Semicolon, "`;`")?;
        let continuing = implicit_block(p, |p| clause(p, update, Kind::CloseParen, "`)`"))?;
        let body = block(p)?;
        add(
            p,
            StatementKind::Loop { condition, body, continuing, break_if: None },
            List::default(),
            start,
        );
        Ok(())
    });
    whole.map(StatementKind::Block)
}
