//! Finds the variable that a loop counts with.

use ir::{Block, Function, Inst, Local, Module, Number, Op, Value};

/// The one change that a loop makes to a variable: `counter += amount` or `counter -= amount`, after each round.
pub struct Step {
    pub counter: Local,
    /// The addition or the subtraction.
    pub inst: Inst,
    pub amount: Number,
}

impl Step {
    /// That of the variable which the body of the loop `target` reads as `tested`.
    pub fn of(module: &Module, function: &Function, target: Inst, tested: Value) -> Option<Self> {
        let Op::Loop { body, continuing } = function[target].op else { return None };
        let counter = loaded_in(function, body, tested)?;
        let round = function.walk_block(body).chain(function.walk_block(continuing));
        let mut writes = round.filter(|&inst| may_write(function, inst, counter));
        let store = writes.next()?;
        if writes.next().is_some() || !function[continuing].contains(&store) {
            return None;
        }
        let (Op::Store, &[_, next]) = function.definition(store.into())? else { return None };
        let (Op::Add | Op::Sub, &[old, amount]) = function.definition(next)? else { return None };
        if loaded_in(function, continuing, old)? != counter {
            return None;
        }
        Some(Self { counter, inst: next.as_inst()?, amount: module.as_number(amount)? })
    }
}

/// Whether `inst` does anything with `local` but load it.
pub fn may_write(function: &Function, inst: Inst, local: Local) -> bool {
    function[inst].op != Op::Load && function.operands(inst).contains(&local.into())
}

/// What `condition` is without the `!`s before it, and whether those make it the opposite.
pub fn without_negations(function: &Function, mut condition: Value) -> (Value, bool) {
    let mut is_opposite = false;
    while let Some((Op::Not, &[inner])) = function.definition(condition) {
        (condition, is_opposite) = (inner, !is_opposite);
    }
    (condition, is_opposite)
}

/// The local that `value` is read from, if that happens in `block` itself.
fn loaded_in(function: &Function, block: Block, value: Value) -> Option<Local> {
    let (Op::Load, &[Value::Local(local)]) = function.definition(value)? else { return None };
    function[block].contains(&value.as_inst()?).then_some(local)
}
