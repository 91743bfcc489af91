//! Statements, as the IR's nested regions.

use base::{Result, limits};
use ir::{Block, Case, Flags, Inst, Op, Value};

use super::call::{bind_place, keeps_place};
use super::{Lowerer, Place};
use crate::{Branch, Expr, LoopTest, Stmt, StmtKind, SwitchCase, Type, Variable};

/// Where the jumps go from the code that is being lowered.
#[derive(Default)]
pub struct Exits {
    /// The innermost constructs that `break` and `continue` leave.
    break_target: Option<Inst>,
    continue_target: Option<Inst>,
    /// For a call that is being expanded in place, the scope that `return` leaves and the variable for its result.
    pub return_target: Option<(Inst, Option<Value>)>,
    /// The innermost block whose variables are in scope where its values are not: in the next case, or in a loop's step.
    exposed: Option<Block>,
}

pub fn lower_statements(l: &mut Lowerer<'_>, statements: &[Stmt]) -> Result<()> {
    // A `for` loop is two levels.
    if l.nesting > 2 * limits::BLOCK_DEPTH.max + limits::EXPANDED_CALLS.max {
        return Err(limits::BLOCK_DEPTH.exceeded(l.b.span));
    }
    l.nesting += 1;
    if !l.expanding.is_empty() {
        l.program.expanded += statements.len();
    }
    // An error ends the lowering, so the count need not be restored then.
    for statement in statements {
        lower_statement(l, statement)?;
    }
    l.nesting -= 1;
    Ok(())
}

fn lower_statement(l: &mut Lowerer<'_>, statement: &Stmt) -> Result<()> {
    l.b.span = statement.span;
    match statement.kind {
        StmtKind::Expr(expr) => l.effect(expr)?,
        StmtKind::Declare(variable, Some(initializer)) if keeps_place(l, variable) => {
            let place = l.place(initializer)?;
            bind_place(l, variable, place)?;
        }
        StmtKind::Declare(variable, initializer) => {
            let ty = l.lower_type(l.variables[variable].ty);
            let pointer = l.allocate(variable, ty);
            if let Some(initializer) = initializer {
                let value = l.value(initializer)?;
                let is_forwarded = is_forwarded(l, variable) && l.b.type_of(value) == ty;
                if is_forwarded {
                    l.bind(variable, Place::Value(value));
                }
                // The store is only for a debugger then, which shows no resources.
                if !is_forwarded || !l.types.summary(l.variables[variable].ty).holds_objects {
                    l.store_pointer(pointer, value)?;
                }
            }
        }
        StmtKind::Block(ref statements) => lower_statements(l, statements)?,
        StmtKind::If { condition, ref then, ref otherwise, hint } => lower_if(l, condition, then, otherwise, hint)?,
        StmtKind::Chain(ref branches, ref otherwise) => lower_chain(l, branches, otherwise)?,
        StmtKind::Loop { test, step, ref body, hint } => lower_loop(l, test, step, body, hint)?,
        StmtKind::Switch { selector, ref cases, hint } => lower_switch(l, selector, cases, hint)?,
        StmtKind::Break => l.b.exit(l.exits.break_target.map_or(Op::Unreachable, Op::Break)),
        StmtKind::Continue => l.b.exit(l.exits.continue_target.map_or(Op::Unreachable, Op::Continue)),
        StmtKind::Return(expr) => {
            let value = expr.map(|expr| l.value(expr)).transpose()?;
            lower_return(l, value)?;
        }
        StmtKind::Discard => l.b.exit(Op::Discard),
        StmtKind::Demote => {
            l.b.op(Op::Demote, &[]);
        }
    }
    Ok(())
}

/// Whether the uses of a local that is being declared take its first value, and load nothing.
fn is_forwarded(l: &Lowerer<'_>, variable: Variable) -> bool {
    let data = &l.variables[variable];
    let summary = l.types.summary(data.ty);
    // A method may change a struct of resources even if it is `const`, and only memory can be indexed.
    let needs_memory = summary.holds_arrays || summary.holds_objects && !matches!(data.ty, Type::Object(_));
    l.conventions.forwards_locals && !data.is_written && !needs_memory && l.exits.exposed != Some(l.b.open_block())
}

fn lower_return(l: &mut Lowerer<'_>, value: Option<Value>) -> Result<()> {
    let Some((scope, result)) = l.exits.return_target else {
        l.b.push(Op::Return, ir::Type::VOID, value.as_slice());
        return Ok(());
    };
    if let Some((result, value)) = result.zip(value) {
        l.store_pointer(result, value)?;
    }
    l.b.exit(Op::Break(scope));
    Ok(())
}

fn lower_if(l: &mut Lowerer<'_>, condition: Expr, then: &[Stmt], otherwise: &[Stmt], hint: Flags) -> Result<()> {
    let condition = l.value(condition)?;
    if let Some(known) = l.b.module.as_number(condition) {
        return lower_statements(l, if known.to_bool() { then } else { otherwise });
    }
    let then = l.block(|l| lower_statements(l, then))?;
    let otherwise = l.block(|l| lower_statements(l, otherwise))?;
    let inst = l.b.branch(condition, then, otherwise);
    l.b.function[inst].attributes.flags = hint;
    Ok(())
}

/// The branches stand one after another in a scope, which each of them leaves.
fn lower_chain(l: &mut Lowerer<'_>, branches: &[Branch], otherwise: &[Stmt]) -> Result<()> {
    let scope = l.b.reserve();
    let body = l.block(|l| {
        for branch in branches {
            l.b.span = branch.span;
            let condition = l.value(branch.condition)?;
            match l.b.module.as_number(condition).map(ir::Number::to_bool) {
                Some(true) => return lower_statements(l, &branch.body),
                Some(false) => continue,
                None => {}
            }
            let then = l.block(|l| {
                lower_statements(l, &branch.body)?;
                l.b.exit(Op::Break(scope));
                Ok(())
            })?;
            let nothing = l.b.block(|_| {});
            let inst = l.b.branch(condition, then, nothing);
            l.b.function[inst].attributes.flags = branch.hint;
        }
        lower_statements(l, otherwise)
    })?;
    l.b.finish(scope, Op::Scope(body), &[]);
    Ok(())
}

fn reserve(l: &mut Lowerer<'_>, hint: Flags) -> Inst {
    let inst = l.b.reserve();
    l.b.function[inst].attributes.flags = hint;
    inst
}

/// Whether a loop is done, unless it never is.
fn is_done(l: &mut Lowerer<'_>, condition: Expr) -> Result<Option<Value>> {
    let condition = l.value(condition)?;
    let is_endless = l.b.module.as_number(condition).is_some_and(ir::Number::to_bool);
    Ok((!is_endless).then(|| l.b.op(Op::Not, &[condition])))
}

fn lower_loop(l: &mut Lowerer<'_>, test: LoopTest, step: Option<Expr>, body: &[Stmt], hint: Flags) -> Result<()> {
    let target = reserve(l, hint);
    let outer = (
        l.exits.break_target.replace(target),
        l.exits.continue_target.replace(target),
        l.exits.exposed,
    );
    let body = l.block(|l| {
        // A condition that declares a variable has become a part of the body.
        l.exits.exposed = matches!(test, LoopTest::Never).then(|| l.b.open_block());
        if let LoopTest::Before(condition) = test
            && let Some(done) = is_done(l, condition)?
        {
            l.b.if_then(done, |b| b.exit(Op::Break(target)));
        }
        lower_statements(l, body)
    })?;
    let continuing = l.block(|l| {
        if let Some(step) = step {
            l.effect(step)?;
        }
        if let LoopTest::After(condition) = test
            && let Some(done) = is_done(l, condition)?
        {
            l.b.push(Op::BreakIf, ir::Type::VOID, &[done]);
        }
        Ok(())
    })?;
    (l.exits.break_target, l.exits.continue_target, l.exits.exposed) = outer;
    l.b.finish(target, Op::Loop { body, continuing }, &[]);
    Ok(())
}

fn lower_switch(l: &mut Lowerer<'_>, selector: Expr, cases: &[SwitchCase], hint: Flags) -> Result<()> {
    let selector = l.value(selector)?;
    let target = reserve(l, hint);
    let outer = (l.exits.break_target.replace(target), l.exits.exposed);
    let mut lowered = Vec::new();
    // Labels without statements share the body that follows them.
    for group in cases.split_inclusive(|case| !case.body.is_empty()) {
        let body = l.block(|l| {
            l.exits.exposed = Some(l.b.open_block());
            for case in group {
                lower_statements(l, &case.body)?;
            }
            Ok(())
        })?;
        lowered.push(Case {
            values: group.iter().filter_map(|case| case.label).map(ir::Number::bits).collect(),
            is_default: group.iter().any(|case| case.label.is_none()),
            falls_through: !l.b.function.ends_in_exit(body),
            body,
        });
    }
    if let Some(last) = lowered.last_mut() {
        last.falls_through = false;
    }
    (l.exits.break_target, l.exits.exposed) = outer;
    l.b.finish_switch(target, selector, lowered);
    Ok(())
}
