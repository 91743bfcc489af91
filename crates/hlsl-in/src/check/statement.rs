//! Statements.

use base::{HashSet, Result, Span};
use sema::{Branch, Expr, LoopTest, Shape, Stmt, StmtKind, SwitchCase, Type};

use super::convert::{coerce, convert, make_concrete};
use super::declaration::check_declaration;
use super::expression::{check_constant, check_expression, check_integer};
use super::initializer::check_initializer;
use super::variable::declare_variables;
use super::{Body, Checker};
use crate::declared::Entity;
use crate::error::{error, follow_up};
use crate::syntax::Condition;
use crate::{attributes, scalars, syntax};

pub fn check_statements<'a>(c: &mut Checker<'_, 'a>, statements: &'a [syntax::Stmt<'a>]) -> Vec<Stmt> {
    let mut checked = Vec::with_capacity(statements.len());
    for statement in statements {
        if c.diagnostics.is_full() {
            break;
        }
        let result = check_statement(c, statement, &mut checked);
        c.report(result);
    }
    checked
}

/// The body of a branch or a loop, in a scope of its own.
fn check_child<'a>(c: &mut Checker<'_, 'a>, statement: &'a syntax::Stmt<'a>) -> Vec<Stmt> {
    c.nested(|c| match &statement.kind {
        syntax::StmtKind::Block(statements) => check_statements(c, statements),
        _ => check_statements(c, std::slice::from_ref(statement)),
    })
}

fn check_loop_body<'a>(c: &mut Checker<'_, 'a>, statement: &'a syntax::Stmt<'a>) -> Vec<Stmt> {
    let outer = c.body;
    c.body = Body { can_break: true, can_continue: true, ..outer };
    let body = check_child(c, statement);
    c.body = outer;
    body
}

fn check_statement<'a>(c: &mut Checker<'_, 'a>, statement: &'a syntax::Stmt<'a>, into: &mut Vec<Stmt>) -> Result<()> {
    use syntax::StmtKind as Syntax;
    let (span, hint) = (statement.span, attributes::hint(c.interner, statement.attributes));
    if let Some(count) =
        attributes::find(c.interner, statement.attributes, "unroll").and_then(|it| it.arguments.first())
    {
        check_constant(c, count, None)?;
    }
    let kind = match &statement.kind {
        Syntax::Expr(expr) => StmtKind::Expr(check_expression(c, expr)?),
        Syntax::Declaration(declaration) => return check_declaration(c, declaration, into),
        Syntax::Block(_) => StmtKind::Block(check_child(c, statement)),
        Syntax::If(branches, otherwise) => c.nested(|c| check_branches(c, branches, *otherwise, hint, into))?,
        Syntax::For { start, condition, step, body } => {
            let scope = c.file.scopes.add(Some(c.scope));
            let mut sequence = Vec::new();
            let kind = c.within(scope, |c| {
                start.as_ref().map_or(Ok(()), |start| check_statement(c, start, &mut sequence))?;
                c.nested(|c| check_loop(c, condition.as_ref(), *step, body, hint))
            })?;
            if let Some(start) = start.as_ref().filter(|_| !c.file.is_modern() && !c.rules.always_scopes_loop_variables)
            {
                leak_variables(c, start, scope);
            }
            if sequence.is_empty() {
                kind
            } else {
                StmtKind::Block(sequence.into_iter().chain([Stmt { kind, span }]).collect())
            }
        }
        Syntax::DoWhile(body, condition) => {
            let body = check_loop_body(c, body);
            let test = LoopTest::After(check_expression(c, condition).and_then(|it| as_truth(c, it))?);
            StmtKind::Loop { test, step: None, body, hint }
        }
        Syntax::Switch(selector, body) => c.nested(|c| check_switch(c, selector, body, hint, into))?,
        Syntax::Case(_) => {
            return error(span, "a label must stand in a `switch`, outside any branch or loop there");
        }
        Syntax::Break if c.body.can_break => StmtKind::Break,
        Syntax::Break => return error(span, "`break` must be in a loop or a `switch`"),
        Syntax::Continue if c.body.can_continue => StmtKind::Continue,
        Syntax::Continue => return error(span, "`continue` must be in a loop"),
        Syntax::Discard if c.file.intrinsics.demotes() => StmtKind::Demote,
        Syntax::Discard => StmtKind::Discard,
        Syntax::Return(value) => check_return(c, *value, span, into)?,
    };
    into.push(Stmt { kind, span });
    Ok(())
}

/// `hint` is that of the first branch.
fn check_branches<'a>(
    c: &mut Checker<'_, 'a>,
    branches: &'a [syntax::Branch<'a>],
    otherwise: Option<&'a syntax::Stmt<'a>>,
    hint: ir::Flags,
    into: &mut Vec<Stmt>,
) -> Result<StmtKind> {
    let mut checked = Vec::with_capacity(branches.len());
    for (index, branch) in branches.iter().enumerate() {
        let hint = if index == 0 { hint } else { attributes::hint(c.interner, branch.attributes) };
        let condition = check_condition(c, &branch.condition, into).and_then(|it| as_truth(c, it));
        let condition = c.report(condition);
        let body = check_child(c, branch.body);
        if let Some(condition) = condition {
            checked.push(Branch { condition, body, hint, span: branch.span });
        }
    }
    let otherwise = otherwise.map(|it| check_child(c, it)).unwrap_or_default();
    if checked.len() < branches.len() {
        return follow_up();
    }
    Ok(StmtKind::chain(checked, otherwise))
}

/// Before HLSL 2021, what the `start` of a loop declares in `scope` outlives it, until it is declared again.
fn leak_variables(c: &mut Checker<'_, '_>, start: &syntax::Stmt, scope: sema::Scope) {
    let syntax::StmtKind::Declaration(declaration) = &start.kind else { return };
    let syntax::Declaration::Variables(variables) = declaration else { return };
    let leaked = *c.file.leaked.entry(c.scope).or_insert_with(|| c.file.scopes.add(None));
    c.file.scopes.import(c.scope, leaked);
    for name in variables.declarators.iter().filter_map(syntax::Declarator::ident) {
        c.file.scopes.own(scope, name.symbol).map(|entity| c.file.scopes.define(leaked, name.symbol, entity));
    }
}

fn check_condition<'a>(c: &mut Checker<'_, 'a>, condition: &'a Condition<'a>, into: &mut Vec<Stmt>) -> Result<Expr> {
    let variables = match condition {
        Condition::Expr(expr) => return check_expression(c, expr),
        Condition::Declaration(variables) => variables,
    };
    declare_variables(c, variables, into)?;
    let name = variables.declarators.first().and_then(syntax::Declarator::ident);
    match name.and_then(|name| c.file.scopes.own(c.scope, name.symbol)) {
        Some(Entity::Variable(variable)) => c.file.read(variable, variables.ty.span),
        _ => follow_up(),
    }
}

fn as_truth(c: &mut Checker<'_, '_>, condition: Expr) -> Result<Expr> {
    let ty = c.type_of(condition);
    if ty.shape().count() > 1 && !c.rules.takes_first_lane {
        let error = base::Diagnostic::error(
            c.file.tree[condition].span,
            format!("a condition must be a scalar, not `{}`", c.spell(ty)),
        );
        return Err(error.hint("use `any` or `all`"));
    }
    convert(c, condition, Type::BOOL)
}

fn check_loop<'a>(
    c: &mut Checker<'_, 'a>,
    condition: Option<&'a Condition<'a>>,
    step: Option<&syntax::Expr>,
    body: &'a syntax::Stmt<'a>,
    hint: ir::Flags,
) -> Result<StmtKind> {
    let mut before = Vec::new();
    let condition =
        condition.map(|it| check_condition(c, it, &mut before).and_then(|it| as_truth(c, it))).transpose()?;
    let step = step.map(|step| check_expression(c, step)).transpose()?;
    let mut body = check_loop_body(c, body);
    let Some(condition) = condition.filter(|_| !before.is_empty()) else {
        return Ok(StmtKind::Loop { test: condition.map_or(LoopTest::Never, LoopTest::Before), step, body, hint });
    };
    let span = c.file.tree[condition].span;
    let otherwise = vec![Stmt { kind: StmtKind::Break, span }];
    before.push(Stmt { kind: StmtKind::If { condition, then: Vec::new(), otherwise, hint: ir::Flags::empty() }, span });
    before.append(&mut body);
    Ok(StmtKind::Loop { test: LoopTest::Never, step, body: before, hint })
}

fn check_switch<'a>(
    c: &mut Checker<'_, 'a>,
    selector: &'a Condition<'a>,
    body: &'a syntax::Stmt<'a>,
    hint: ir::Flags,
    into: &mut Vec<Stmt>,
) -> Result<StmtKind> {
    let selector = check_condition(c, selector, into).and_then(|it| make_concrete(c.file, it))?;
    let ty = c.type_of(selector);
    let Some(base) = ty.base().filter(|_| ty.shape().count() == 1) else {
        return error(c.file.tree[selector].span, format!("a `switch` needs an integer, not `{}`", c.spell(ty)));
    };
    let scalar = if base.scalar.is_float() { ir::Scalar::I32 } else { scalars::promoted(base).scalar };
    let selector = coerce(c.file, selector, Type::Numeric(scalar.into(), Shape::Scalar))?;
    let (outer, mut cases) = (c.body, Vec::new());
    c.body.can_break = true;
    check_cases(c, std::slice::from_ref(body), scalar, &mut cases, &mut HashSet::default());
    c.body = outer;
    Ok(StmtKind::Switch { selector, cases, hint })
}

/// Adds `statements` to the last of `cases`, starting a new one at each label. What precedes the first never runs.
fn check_cases<'a>(
    c: &mut Checker<'_, 'a>,
    statements: &'a [syntax::Stmt<'a>],
    scalar: ir::Scalar,
    cases: &mut Vec<SwitchCase>,
    seen: &mut HashSet<Option<ir::Number>>,
) {
    for statement in statements {
        let result = match &statement.kind {
            syntax::StmtKind::Case(label) => {
                label.as_ref().map(|label| check_integer(c, label)).transpose().and_then(|value| {
                    let label = value.map(|value| ir::Number::from_integer(scalar, value));
                    cases.push(SwitchCase { label, body: Vec::new(), span: statement.span });
                    if seen.insert(label) {
                        Ok(())
                    } else {
                        error(statement.span, "this label is already in the `switch`")
                    }
                })
            }
            syntax::StmtKind::Block(inner) => {
                c.nested(|c| check_cases(c, inner, scalar, cases, seen));
                Ok(())
            }
            _ => check_statement(c, statement, cases.last_mut().map_or(&mut Vec::new(), |case| &mut case.body)),
        };
        c.report(result);
    }
}

fn check_return(
    c: &mut Checker<'_, '_>,
    value: Option<&syntax::Expr>,
    span: Span,
    into: &mut Vec<Stmt>,
) -> Result<StmtKind> {
    let result = c.body.function.map_or(Type::Void, |function| c.file.tree.functions[function].result);
    match (value, result) {
        (None, Type::Void) => Ok(StmtKind::Return(None)),
        (None, _) => error(span, format!("this function must return a `{}`", c.spell(result))),
        (Some(value), Type::Void) => {
            let checked = check_expression(c, value)?;
            if c.type_of(checked) != Type::Void {
                return error(value.span, "a `void` function cannot return a value");
            }
            into.push(Stmt { kind: StmtKind::Expr(checked), span });
            Ok(StmtKind::Return(None))
        }
        (Some(value), _) => Ok(StmtKind::Return(Some(check_initializer(c, value, result)?))),
    }
}
