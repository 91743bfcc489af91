//! Checks statements.

use base::{Diagnostic, HashSet, Result, Span};
use ir::{Access, Case, Inst, Op, Space, Stage, Type, Value};

use super::expression::{self, value, value_of_type};
use super::{Checker, Operand, Phase, attribute, call, convert, entry, fail, index, operator, type_name};
use crate::syntax::tree::{Arm, Binary, Block, Clause, Expr, ExprKind, Keyword, Statement, StatementKind, Variable};
use crate::types::{Pointer, Ty};

/// A construct that encloses the current statement.
#[derive(Clone, Copy, PartialEq)]
pub enum Enclosing {
    Loop(Inst),
    Switch(Inst),
    Continuing,
}

/// Emits the statements of `block` into the open block of the IR.
pub fn statements(c: &mut Checker, block: Block) -> Result<()> {
    attribute::filtered(c, block.attributes, |c| {
        for next in &c.tree[block.statements] {
            recovering(c, |c| attribute::filtered(c, next.attributes, |c| statement(c, next)));
        }
        Ok(())
    })
}

/// Runs `check`. After an error, this reports it and closes what it has left open, so that checking can go on.
#[inline]
fn recovering<T>(c: &mut Checker, check: impl FnOnce(&mut Checker) -> Result<T>) -> Option<T> {
    let (depth, enclosing) = (c.b.depth(), c.body.enclosing.len());
    let result = if c.diagnostics.is_full() { Err(Diagnostic::follow_up()) } else { check(c) };
    if result.is_err() {
        while c.b.depth() > depth {
            c.b.end_block();
        }
        c.body.enclosing.truncate(enclosing);
        c.body.is_incomplete = true;
        c.is_skipped = false;
    }
    c.diagnostics.report(result)
}

/// That of a branch or a loop. For one that is wrong another stands in, so that the body is still checked.
fn test(c: &mut Checker, condition: Expr) -> Value {
    match recovering(c, |c| value_of_type(c, condition, Ty::BOOL)) {
        Some(condition) => condition.value,
        None => c.b.number(true),
    }
}

/// Emits `block` as a block of its own.
fn nested(c: &mut Checker, block: Block) -> Result<ir::Block> {
    c.b.begin_block();
    statements(c, block)?;
    Ok(c.b.end_block())
}

fn statement(c: &mut Checker, statement: &Statement) -> Result<()> {
    let span = statement.span;
    c.b.span = span;
    match statement.kind {
        StatementKind::Block(block) => statements(c, block)?,
        StatementKind::Declare(local, ref variable) => {
            let operand = declare(c, variable)?;
            index::local(c, variable, operand);
            c.locals[local] = Some(operand);
        }
        StatementKind::Assign(target, op, source) => assign(c, target, op, Some(source))?,
        StatementKind::Step(target, op) => assign(c, target, Some(op), None)?,
        StatementKind::Ignore(source) => _ = value(c, source)?,
        StatementKind::Call(expr) => {
            if let ExprKind::Call(callee, arguments) = c.tree[expr].kind {
                let call = call::check(c, callee, arguments, c.tree[expr].span)?;
                if call.must_use && call.result.ty != Ty::Void {
                    return fail(call.result.span, "the result of this call must be used");
                }
            }
        }
        StatementKind::Assert(condition) => assert(c, condition)?,
        StatementKind::If(arms, otherwise) => choose(c, &c.tree[arms], otherwise)?,
        StatementKind::Switch(selector, attributes, clauses) => {
            let selector = value(c, selector)?;
            attribute::filtered(c, attributes, |c| switch(c, selector, &c.tree[clauses]))?;
        }
        StatementKind::Loop { condition, body, continuing, break_if } => {
            repeat(c, condition, body, continuing, break_if)?
        }
        StatementKind::Break => match c.body.enclosing.last() {
            Some(&(Enclosing::Loop(target) | Enclosing::Switch(target))) => c.b.exit(Op::Break(target)),
            Some(Enclosing::Continuing) => return fail(span, "only `break if` can leave a `continuing` block"),
            None => return fail(span, "`break` must be in a loop or a `switch`"),
        },
        StatementKind::Continue => {
            let mut constructs = c.body.enclosing.iter();
            match constructs.rfind(|construct| !matches!(construct, Enclosing::Switch(_))) {
                Some(&Enclosing::Loop(target)) => c.b.exit(Op::Continue(target)),
                _ => return fail(span, "`continue` must be in the body of a loop"),
            }
        }
        // In WGSL the invocation goes on as a helper, so that its neighbours keep their derivatives.
        StatementKind::Discard => {
            c.restrict(&[Stage::Fragment], "discard", span);
            c.b.op(Op::Demote, &[]);
        }
        StatementKind::Return(result) => leave(c, result, span)?,
    }
    Ok(())
}

/// Each `else if` of a chain is nested in the one before, up to this depth. Passes recurse into nested blocks.
const DEEPEST_CHAIN: usize = 64;

/// Emits an `if`, with its `else if`s and its `else`.
fn choose(c: &mut Checker, arms: &[Arm], otherwise: Block) -> Result<()> {
    let Some((first, later)) = arms.split_first() else { return statements(c, otherwise) };
    if later.len() > 1 && c.b.depth() + arms.len() > DEEPEST_CHAIN {
        return choose_side_by_side(c, arms, otherwise);
    }
    let condition = test(c, first.condition);
    let then = nested(c, first.body)?;
    c.b.begin_block();
    choose(c, later, otherwise)?;
    let rest = c.b.end_block();
    c.b.span = first.span;
    c.b.branch(condition, then, rest);
    Ok(())
}

/// Emits the arms one after another, in a scope that each leaves when it has run.
fn choose_side_by_side(c: &mut Checker, arms: &[Arm], otherwise: Block) -> Result<()> {
    let scope = c.b.reserve();
    c.b.begin_block();
    for arm in arms {
        let condition = test(c, arm.condition);
        c.b.begin_block();
        statements(c, arm.body)?;
        c.b.span = arm.span;
        c.b.exit(Op::Break(scope));
        let then = c.b.end_block();
        let empty = c.b.block(|_| {});
        c.b.branch(condition, then, empty);
    }
    statements(c, otherwise)?;
    let body = c.b.end_block();
    c.b.finish(scope, Op::Scope(body), &[]);
    Ok(())
}

pub fn assert(c: &mut Checker, condition: Expr) -> Result<()> {
    let condition = value_of_type(c, condition, Ty::BOOL)?;
    convert::no_later_than(&condition, Phase::Const)?;
    let holds = c.b.module.as_number(condition.value).is_some_and(ir::Number::to_bool);
    if holds { Ok(()) } else { fail(condition.span, "this assertion is false") }
}

/// The type of a declaration, and its initializer as that type. Only a `const` stays abstract.
pub fn typed_initializer(c: &mut Checker, variable: &Variable) -> Result<(Ty, Option<Operand>)> {
    let declared = variable.ty.map(|ty| type_name::resolve(c, ty)).transpose()?;
    let Some(initializer) = variable.initializer else { return Ok((declared.unwrap_or(Ty::Void), None)) };
    let operand = value(c, initializer)?;
    let operand = match declared {
        Some(ty) => convert::to_type(c, operand, ty)?,
        None if variable.keyword == Keyword::Const => operand,
        None => convert::to_concrete(c, operand)?,
    };
    Ok((operand.ty, Some(operand)))
}

/// A `const`, a `let`, or a `var` of a function.
pub fn declare(c: &mut Checker, variable: &Variable) -> Result<Operand> {
    let (ty, initializer) = typed_initializer(c, variable)?;
    let name = c.tree.names.name(variable.name.symbol);
    let span = variable.name.span;
    c.b.span = span;
    match (variable.keyword, initializer) {
        (Keyword::Const, Some(operand)) => {
            // An array may be written out as a table of its own, which then has this name.
            if let (Value::Const(constant), Ty::Array(_)) = (operand.value, ty) {
                c.b.module.constant_names.entry(constant).or_insert(name);
            }
            convert::no_later_than(&operand, Phase::Const)?;
            Ok(operand)
        }
        (Keyword::Let, Some(operand)) => {
            c.b.name(operand.value, name);
            Ok(Operand { phase: Phase::Runtime, ..operand })
        }
        _ => declare_variable(c, variable, name, ty, initializer),
    }
}

/// A `var` is stored to even without an initializer, since in a loop it must start from zero each time.
fn declare_variable(
    c: &mut Checker,
    variable: &Variable,
    name: base::Name,
    ty: Ty,
    initializer: Option<Operand>,
) -> Result<Operand> {
    let span = variable.name.span;
    let space = Space::Function;
    let access = Access::empty();
    match c.tree[variable.template] {
        [] => {}
        [written] if type_name::memory(c, written, None)?.0 == space => {}
        _ => return fail(span, "a variable in a function is in the `function` address space"),
    }
    type_name::check_storable(c, Pointer { pointee: ty, space, access }, span)?;
    let lowered = c.types.lower(c.b.module, ty)?;
    let pointer = c.b.local(name, lowered).into();
    // A query has no value: `rayQueryInitialize` starts it.
    if !matches!(ty, Ty::RayQuery(_)) {
        let first = initializer.map_or_else(|| c.b.zero(lowered), |operand| operand.value);
        c.b.store(pointer, first);
    }
    Ok(Operand::reference(pointer, ty, space, access, span))
}

/// Without a `source`, this is `++` or `--`.
fn assign(c: &mut Checker, target: Expr, op: Option<Binary>, source: Option<Expr>) -> Result<()> {
    let target = expression::check(c, target)?;
    // The old value is read before the right side runs, which may change it.
    let old = if op.is_some() { Some(expression::load(c, target)?) } else { None };
    let mut new = match (source, target.ty.numeric()) {
        (Some(source), _) => value(c, source)?,
        (None, ty) if ty.is_scalar() && ty.is_integer() => {
            Operand::new(c.b.constant(ty, 1), target.ty, Phase::Const, target.span)
        }
        (None, _) => return Err(c.mismatch("an integer", &target)),
    };
    if let (Some(op), Some(old)) = (op, old) {
        new = operator::binary(c, op, old, new, target.span.to(new.span))?;
    }
    // What is no reference has a better error waiting in `store`.
    if target.view.is_some() {
        new = convert::to_type(c, new, target.ty)?;
    }
    c.b.span = target.span;
    expression::store(c, target, new.value)
}

fn switch(c: &mut Checker, selector: Operand, clauses: &[Clause]) -> Result<()> {
    let tree = c.tree;
    // The selector and the cases decide their type together, so all are checked before any is converted.
    let mut labels = vec![selector];
    for &label in clauses.iter().flat_map(|clause| &tree[clause.selectors]) {
        labels.push(value(c, label)?);
    }
    let ty = convert::common_integer(&labels);
    let selector = convert::to_type(c, selector, ty)?.value;
    let mut labels = labels.into_iter().skip(1);
    let mut seen = HashSet::default();
    let target = c.b.reserve();
    let mut cases = Vec::with_capacity(clauses.len());
    c.body.enclosing.push(Enclosing::Switch(target));
    for clause in clauses {
        let mut values = smallvec::SmallVec::new();
        for label in labels.by_ref().take(tree[clause.selectors].len()) {
            let label = convert::to_type(c, label, ty)?;
            let known = convert::constant_integer(c, &label)?;
            if !seen.insert(known) {
                return fail(label.span, format!("there are two cases for {known}"));
            }
            values.push(u64::from(known as u32));
        }
        cases.push(Case { values, is_default: clause.is_default, body: nested(c, clause.body)?, falls_through: false });
    }
    c.body.enclosing.pop();
    c.b.finish_switch(target, selector, cases);
    Ok(())
}

/// Emits a `loop`, or a `for` or a `while`, which have a `condition`.
fn repeat(
    c: &mut Checker,
    condition: Option<Expr>,
    body: Block,
    continuing: Block,
    break_if: Option<Expr>,
) -> Result<()> {
    let target = c.b.reserve();
    c.b.begin_block();
    if let Some(condition) = condition {
        let condition = test(c, condition);
        let is_done = c.b.op(Op::Not, &[condition]);
        c.b.if_then(is_done, |b| b.exit(Op::Break(target)));
    } else {
        c.body.may_share_values |= !continuing.statements.is_empty() || break_if.is_some();
    }
    c.body.enclosing.push(Enclosing::Loop(target));
    statements(c, body)?;
    let lowered_body = c.b.end_block();
    c.body.enclosing.push(Enclosing::Continuing);
    c.b.begin_block();
    // The body's filters reach into `continuing`, which the source writes inside it.
    attribute::filtered(c, body.attributes, |c| {
        statements(c, continuing)?;
        let Some(condition) = break_if else { return Ok(()) };
        let condition = attribute::filtered(c, continuing.attributes, |c| value_of_type(c, condition, Ty::BOOL))?;
        c.b.push(Op::BreakIf, Type::VOID, &[condition.value]);
        Ok(())
    })?;
    let continuing = c.b.end_block();
    c.body.enclosing.truncate(c.body.enclosing.len() - 2);
    c.b.finish(target, Op::Loop { body: lowered_body, continuing }, &[]);
    Ok(())
}

/// Emits a `return`.
fn leave(c: &mut Checker, result: Option<Expr>, span: Span) -> Result<()> {
    if c.body.enclosing.contains(&Enclosing::Continuing) {
        return fail(span, "a `continuing` block cannot return");
    }
    let result = match (result, c.body.result) {
        (None, None) => None,
        (Some(result), Some(ty)) => Some(value_of_type(c, result, ty)?.value),
        (None, Some(ty)) => return fail(span, format!("this function must return `{}`", c.types.spell(ty))),
        (Some(_), None) => return fail(span, "this function returns no value"),
    };
    c.b.span = span;
    match result {
        _ if let Some(ending) = &c.body.ending => ending.leave(&mut c.b, result),
        Some(value) if !c.body.outputs.is_empty() => {
            entry::store_outputs(c, value);
            c.b.exit(Op::Return);
        }
        _ => _ = c.b.push(Op::Return, Type::VOID, result.as_slice()),
    }
    Ok(())
}
