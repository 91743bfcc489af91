//! Statements.

use base::{Diagnostic, HashSet, Result, Span};
use sema::{Branch, Expr, LoopTest, Stmt, StmtKind, SwitchCase, Type};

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

/// Reports the error of each statement, and goes on without it.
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

/// In it, `break` and `continue` are allowed.
fn check_loop_body<'a>(c: &mut Checker<'_, 'a>, statement: &'a syntax::Stmt<'a>) -> Vec<Stmt> {
    let outer = c.body;
    c.body = Body { can_break: true, can_continue: true, ..outer };
    let body = check_child(c, statement);
    c.body = outer;
    body
}

/// Adds to `into` what a statement comes to, which may be nothing or several statements.
fn check_statement<'a>(c: &mut Checker<'_, 'a>, statement: &'a syntax::Stmt<'a>, into: &mut Vec<Stmt>) -> Result<()> {
    use syntax::StmtKind as Syntax;
    let span = statement.span;
    let hint = attributes::hint(c.interner, statement.attributes);
    // No target can say how often to unroll, but the count must still be valid.
    if let Some(unroll) = attributes::find(c.interner, statement.attributes, "unroll")
        && let Some(count) = unroll.arguments.first()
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
                if let Some(start) = start {
                    check_statement(c, start, &mut sequence)?;
                }
                c.nested(|c| check_loop(c, condition.as_ref(), *step, body, hint))
            })?;
            if let Some(start) = start
                && !c.file.is_modern()
                && !c.rules.always_scopes_loop_variables
            {
                leak_variables(c, start, scope);
            }
            if sequence.is_empty() {
                kind
            } else {
                sequence.push(Stmt { kind, span });
                StmtKind::Block(sequence)
            }
        }
        Syntax::DoWhile(body, condition) => {
            let body = check_loop_body(c, body);
            let condition = check_expression(c, condition)?;
            StmtKind::Loop { test: LoopTest::After(as_truth(c, condition)?), step: None, body, hint }
        }
        Syntax::Switch(selector, body) => c.nested(|c| check_switch(c, selector, body, hint, into))?,
        Syntax::Case(_) => return error(span, "a label must stand in a `switch`, outside any branch or loop there"),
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
        // The body is checked even if the condition is wrong, since it has errors of its own to show.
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
    let syntax::StmtKind::Declaration(syntax::Declaration::Variables(variables)) = start.kind else { return };
    // They go to a scope that the outer one only imports, so that no later declaration clashes with them.
    let scopes = &mut c.file.scopes;
    let leaked = *c.file.leaked.entry(c.scope).or_insert_with(|| scopes.add(None));
    scopes.import(c.scope, leaked);
    for name in variables.declarators.iter().filter_map(syntax::Declarator::ident) {
        if let Some(entity) = scopes.own(scope, name.symbol) {
            scopes.define(leaked, name.symbol, entity);
            if c.diagnostics.is_indexing() {
                scopes.set_place(leaked, name.symbol, name.span);
            }
        }
    }
}

/// The value of a condition. If it declares a variable, that is added to `into`.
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

/// Any scalar is true unless it is zero.
fn as_truth(c: &mut Checker<'_, '_>, condition: Expr) -> Result<Expr> {
    let ty = c.type_of(condition);
    if ty.shape().count() > 1 && !c.rules.takes_first_lane {
        let message = format!("a condition must be a scalar, not `{}`", c.spell(ty));
        return Err(Diagnostic::error(c.file.tree[condition].span, message).hint("use `any` or `all`"));
    }
    convert(c, condition, Type::BOOL)
}

/// A `while`, or a `for` after its start.
fn check_loop<'a>(
    c: &mut Checker<'_, 'a>,
    condition: Option<&'a Condition<'a>>,
    step: Option<&syntax::Expr>,
    body: &'a syntax::Stmt<'a>,
    hint: ir::Flags,
) -> Result<StmtKind> {
    let mut opening = Vec::new();
    let mut test = LoopTest::Never;
    if let Some(condition) = condition {
        // The body is checked even if the head is wrong, since it has errors of its own to show.
        let value = check_condition(c, condition, &mut opening).and_then(|it| as_truth(c, it));
        test = c.report(value).map_or(test, LoopTest::Before);
    }
    let step = step.map(|step| check_expression(c, step)).transpose();
    let step = c.report(step).flatten();
    let mut body = check_loop_body(c, body);
    // A condition that declares a variable does so in each round, so it moves into the body with an `if` to leave.
    if let LoopTest::Before(condition) = test
        && !opening.is_empty()
    {
        let span = c.file.tree[condition].span;
        let otherwise = vec![Stmt { kind: StmtKind::Break, span }];
        let kind = StmtKind::If { condition, then: Vec::new(), otherwise, hint: ir::Flags::empty() };
        opening.push(Stmt { kind, span });
        opening.append(&mut body);
        return Ok(StmtKind::Loop { test: LoopTest::Never, step, body: opening, hint });
    }
    Ok(StmtKind::Loop { test, step, body, hint })
}

/// A selector that is no integer is converted to one. A case may fall through into the next.
fn check_switch<'a>(
    c: &mut Checker<'_, 'a>,
    selector: &'a Condition<'a>,
    body: &'a syntax::Stmt<'a>,
    hint: ir::Flags,
    into: &mut Vec<Stmt>,
) -> Result<StmtKind> {
    let selector = check_condition(c, selector, into)?;
    let selector = make_concrete(c.file, selector)?;
    let ty = c.type_of(selector);
    let base = match ty {
        Type::Numeric(base, shape) if shape.count() == 1 => base,
        _ => return error(c.file.tree[selector].span, format!("a `switch` needs an integer, not `{}`", c.spell(ty))),
    };
    let scalar = if base.scalar.is_float() {
        ir::Scalar::I32
    } else {
        scalars::promoted(base).scalar
    };
    let selector = coerce(c.file, selector, Type::of(scalar))?;
    let outer = c.body;
    c.body.can_break = true;
    let mut cases = Cases { scalar, list: Vec::new(), labels: HashSet::default() };
    check_cases(c, std::slice::from_ref(body), &mut cases);
    c.body = outer;
    Ok(StmtKind::Switch { selector, cases: cases.list, hint })
}

/// The cases of a `switch` so far.
struct Cases {
    /// That of the selector, which the labels take.
    scalar: ir::Scalar,
    list: Vec<SwitchCase>,
    /// `None` is `default`.
    labels: HashSet<Option<ir::Number>>,
}

/// Adds `statements` to the last of `cases`, starting a new one at each label. What precedes the first never runs.
fn check_cases<'a>(c: &mut Checker<'_, 'a>, statements: &'a [syntax::Stmt<'a>], cases: &mut Cases) {
    for statement in statements {
        let result = match statement.kind {
            syntax::StmtKind::Case(label) => start_case(c, label, statement.span, cases),
            // A label may stand inside a block.
            syntax::StmtKind::Block(inner) => {
                c.nested(|c| check_cases(c, inner, cases));
                Ok(())
            }
            _ => match cases.list.last_mut() {
                Some(case) => check_statement(c, statement, &mut case.body),
                None => check_statement(c, statement, &mut Vec::new()),
            },
        };
        c.report(result);
    }
}

/// A repeated label still starts its case, so that the statements after it are checked.
fn start_case(c: &mut Checker<'_, '_>, value: Option<&syntax::Expr>, span: Span, cases: &mut Cases) -> Result<()> {
    let mut label = None;
    if let Some(value) = value {
        label = Some(ir::Number::from_integer(cases.scalar, check_integer(c, value)?));
    }
    cases.list.push(SwitchCase { label, body: Vec::new(), span });
    if !cases.labels.insert(label) {
        return error(span, "this label is already in the `switch`");
    }
    Ok(())
}

/// The value is treated as an initialiser, so it may be a list in braces.
fn check_return(
    c: &mut Checker<'_, '_>,
    value: Option<&syntax::Expr>,
    span: Span,
    into: &mut Vec<Stmt>,
) -> Result<StmtKind> {
    let result = c
        .body
        .function
        .map_or(Type::Void, |function| c.file.tree.functions[function].result);
    match (value, result) {
        (None, Type::Void) => Ok(StmtKind::Return(None)),
        (None, _) => error(span, format!("this function must return a `{}`", c.spell(result))),
        // `return f();` is allowed where both functions are `void`.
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
