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
    let mut behavior = NEXT;
    for next in &tree[block.statements] {
        // A statement that cannot be reached adds nothing, but must still be valid.
        let next = statement(tree, next)?;
        if behavior & NEXT != 0 {
            behavior = (behavior & !NEXT) | next;
        }
    }
    Ok(behavior)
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
            let mut behavior = 0;
            for clause in &tree[clauses] {
                behavior |= block(tree, clause.body)?;
            }
            after_break(behavior)
        }
        StatementKind::Loop { condition, body, continuing, break_if } => {
            let body = block(tree, body)?;
            block(tree, continuing)?;
            let reaches_continuing = body & (NEXT | CONTINUE) != 0;
            let mut exits = body & (BREAK | RETURN);
            if condition.is_some() || (break_if.is_some() && reaches_continuing) {
                exits |= BREAK;
            }
            if exits == 0 {
                return Err(Diagnostic::error(statement.span, "nothing leaves this loop"));
            }
            after_break(exits)
        }
        _ => NEXT,
    })
}
