//! Finds whether control can reach the end of a function.

use sema::{Expr, ExprKind, LoopTest, Stmt, StmtKind, SwitchCase, Tree};

/// Whether the end of `statements` may be reached.
pub fn can_finish(tree: &Tree, statements: &[Stmt]) -> bool {
    let known = |expr: Expr| match tree[expr].kind {
        ExprKind::Constant(constant) => tree.module.as_number(constant).map(ir::Number::to_bool),
        _ => None,
    };
    // Whatever the checker cannot settle by itself, such as a condition that is only constant, counts as the user wants.
    let is_constant = |expr: Expr| tree[expr].purity == sema::Purity::Constant;
    statements.iter().all(|statement| match &statement.kind {
        StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue => false,
        StmtKind::Block(body) => can_finish(tree, body),
        StmtKind::If { condition, then, otherwise, .. } => match known(*condition) {
            Some(holds) => can_finish(tree, if holds { then } else { otherwise }),
            None if is_constant(*condition) => can_finish(tree, then) && can_finish(tree, otherwise),
            None => can_finish(tree, then) || can_finish(tree, otherwise),
        },
        StmtKind::Chain(..) => statement.kind.bodies().into_iter().any(|body| can_finish(tree, body)),
        StmtKind::Loop { test, body, .. } => match *test {
            _ if breaks(body) => true,
            LoopTest::Never => false,
            LoopTest::Before(condition) => known(condition) != Some(true),
            LoopTest::After(condition) => known(condition) != Some(true) && can_finish(tree, body),
        },
        StmtKind::Switch { selector, cases, .. } => {
            let is_total =
                cases.iter().any(|it| it.label.is_none()) || is_constant(*selector) || names_a_type(tree, *selector);
            let leaves = |case: &SwitchCase| breaks(&case.body) && can_reach_break(tree, &case.body);
            !is_total || cases.iter().any(leaves) || cases.last().is_none_or(|last| can_finish(tree, &last.body))
        }
        _ => true,
    })
}

/// A switch on an enumeration is taken to list all of its values.
fn names_a_type(tree: &Tree, selector: Expr) -> bool {
    matches!(tree[selector].kind, ExprKind::Convert(inner) if matches!(tree[inner].ty.flavor(), sema::Flavor::Named(_)))
}

fn can_reach_break(tree: &Tree, body: &[Stmt]) -> bool {
    let first = body.iter().position(|statement| breaks(std::slice::from_ref(statement)));
    first.is_some_and(|first| can_finish(tree, &body[..first]))
}

fn breaks(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StmtKind::Break => true,
        StmtKind::Loop { .. } | StmtKind::Switch { .. } => false,
        kind => kind.bodies().into_iter().any(breaks),
    })
}
