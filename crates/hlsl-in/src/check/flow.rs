//! Finds whether control can reach the end of a function.

use sema::{Expr, ExprKind, LoopTest, Stmt, StmtKind, Tree};

/// Whether the end of `statements` may be reached.
pub fn can_finish(tree: &Tree, statements: &[Stmt]) -> bool {
    statements.iter().all(|statement| can_pass(tree, statement))
}

/// Whether control may go on to the statement after this one.
///
/// What the checker cannot settle by itself, such as a condition that is constant but not folded, counts as the user
/// wants.
fn can_pass(tree: &Tree, statement: &Stmt) -> bool {
    let is_constant = |expr: Expr| tree[expr].purity == sema::Purity::Constant;
    match &statement.kind {
        StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue => false,
        StmtKind::Block(body) => can_finish(tree, body),
        StmtKind::If { condition, then, otherwise, .. } => match known_truth(tree, *condition) {
            Some(holds) => can_finish(tree, if holds { then } else { otherwise }),
            None if is_constant(*condition) => can_finish(tree, then) && can_finish(tree, otherwise),
            None => can_finish(tree, then) || can_finish(tree, otherwise),
        },
        StmtKind::Chain(..) => statement.kind.bodies().into_iter().any(|body| can_finish(tree, body)),
        StmtKind::Loop { body, .. } if breaks(body) => true,
        StmtKind::Loop { test, body, .. } => match *test {
            LoopTest::Never => false,
            LoopTest::Before(condition) => known_truth(tree, condition) != Some(true),
            LoopTest::After(condition) => {
                known_truth(tree, condition) != Some(true) && (can_finish(tree, body) || continues(body))
            }
        },
        StmtKind::Switch { selector, cases, .. } => {
            let has_default = cases.iter().any(|case| case.label.is_none());
            let is_total = has_default || is_constant(*selector) || names_a_type(tree, *selector);
            !is_total
                || cases.iter().any(|case| can_reach_break(tree, &case.body))
                || cases.last().is_none_or(|last| can_finish(tree, &last.body))
        }
        _ => true,
    }
}

fn known_truth(tree: &Tree, condition: Expr) -> Option<bool> {
    let ExprKind::Constant(constant) = tree[condition].kind else { return None };
    tree.module.as_number(constant).map(ir::Number::to_bool)
}

/// A switch on an enumeration is taken to list all of its values.
fn names_a_type(tree: &Tree, selector: Expr) -> bool {
    matches!(tree[selector].kind, ExprKind::Convert(inner) if matches!(tree[inner].ty.flavor(), sema::Flavor::Named(_)))
}

/// Whether the statements before the first `break` can finish.
fn can_reach_break(tree: &Tree, body: &[Stmt]) -> bool {
    let first = body.iter().position(|statement| breaks(std::slice::from_ref(statement)));
    first.is_some_and(|first| can_finish(tree, &body[..first]))
}

/// Whether there is a `break` that leaves the construct around `statements`.
fn breaks(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StmtKind::Break => true,
        StmtKind::Loop { .. } | StmtKind::Switch { .. } => false,
        kind => kind.bodies().into_iter().any(breaks),
    })
}

/// Whether there is a `continue` of the loop around `statements`.
fn continues(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StmtKind::Continue => true,
        StmtKind::Loop { .. } => false,
        kind => kind.bodies().into_iter().any(continues),
    })
}
