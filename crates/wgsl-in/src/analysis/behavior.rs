//! The specification's behavior analysis: the ways in which control can leave each statement.

use base::{Diagnostic, Result};

use crate::syntax::tree::{Block, Statement, StatementKind, Tree};

/// A set of the four ways below.
type Behavior = u8;
const NEXT: Behavior = 1;
const BREAK: Behavior = 2;
const CONTINUE: Behavior = 4;
const RETURN: Behavior = 8;

/// Whether control can reach the end of a function's body. Refuses a loop that nothing leaves.
pub fn reaches_end(tree: &Tree, body: Block) -> Result<bool> {
    block(tree, body).map(|behavior| behavior & NEXT != 0)
}

fn block(tree: &Tree, block: Block) -> Result<Behavior> {
    tree[block.statements].iter().try_fold(NEXT, |before, next| {
        let next = statement(tree, next)?;
        Ok(if before & NEXT == 0 { before } else { before & !NEXT | next })
    })
}

fn statement(tree: &Tree, statement: &Statement) -> Result<Behavior> {
    let after_break = |inner: Behavior| if inner & BREAK == 0 { inner } else { inner & !BREAK | NEXT };
    Ok(match statement.kind {
        StatementKind::Break => BREAK,
        StatementKind::Continue => CONTINUE,
        StatementKind::Return(_) => RETURN,
        StatementKind::Block(inner) => block(tree, inner)?,
        StatementKind::If(arms, otherwise) => {
            let mut behavior = 0;
            for arm in &tree[arms] {
                behavior |= block(tree, arm.body)?;
            }
            behavior | block(tree, otherwise)?
        }
        StatementKind::Switch(_, _, clauses) => {
            after_break(tree[clauses].iter().try_fold(0, |all, clause| block(tree, clause.body).map(|it| all | it))?)
        }
        StatementKind::Loop { condition, body, continuing, break_if } => {
            let body = block(tree, body)?;
            block(tree, continuing)?;
            let is_tested = condition.is_some() || break_if.is_some() && body & (NEXT | CONTINUE) != 0;
            match body & (BREAK | RETURN) | if is_tested { BREAK } else { 0 } {
                0 => return Err(Diagnostic::error(statement.span, "nothing leaves this loop")),
                exits => after_break(exits),
            }
        }
        _ => NEXT,
    })
}
