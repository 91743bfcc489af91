//! The header of a `for`, and the loops that are written with one already.

use ir::{Effect, Function, Inst, Local, Module, Number, Op, Value};
use raise::counters::{Step, without_negations};

/// `for (counter = start; counter <comparison> bound; counter += step)`.
#[derive(Clone, Copy)]
pub struct Header {
    pub start: Number,
    pub comparison: Op,
    pub bound: Number,
    pub step: Number,
    /// The loop's own variable that has the counter's value when each round begins.
    pub variable: Option<Local>,
    /// The branch that says no more than the header does.
    pub test: Option<Inst>,
}

impl Header {
    /// The header of a loop that begins by comparing a variable with a constant, and changes it only by a constant step
    /// after each round. `start_of` gives what a variable holds before the loop.
    pub fn as_written(
        module: &Module,
        function: &Function,
        target: Inst,
        start_of: impl Fn(Local) -> Option<Number>,
    ) -> Option<Self> {
        let Op::Loop { body, .. } = function[target].op else { return None };
        let test = function[body]
            .iter()
            .copied()
            .find(|&inst| module.effect(function, inst) >= Effect::Write)?;
        let Op::If { then, otherwise } = function[test].op else { return None };
        let only_breaks = matches!(function[then], [only] if function[only].op == Op::Break(target));
        if !only_breaks || !function[otherwise].is_empty() {
            return None;
        }
        let (comparison, tested, bound) = staying_comparison(function, function.operands(test)[0])?;
        let Step { counter: variable, inst, amount } = Step::of(module, function, target, tested)?;
        let step = if function[inst].op == Op::Add { amount } else { negated(amount) };
        let (start, bound) = (start_of(variable)?, module.as_number(bound)?);
        Some(Self { start, comparison, bound, step, variable: Some(variable), test: Some(test) })
    }
}

pub fn negated(number: Number) -> Number {
    if number.scalar().is_float() {
        Number::from_float(number.scalar(), -number.to_float())
    } else {
        Number::from_integer(number.scalar(), -number.to_integer())
    }
}

/// The comparison that holds unless `leaves` does, and its sides, of which any constant is the second.
fn staying_comparison(function: &Function, leaves: Value) -> Option<(Op, Value, Value)> {
    let (condition, is_opposite) = without_negations(function, leaves);
    let (op, &[left, right]) = function.definition(condition)? else { return None };
    // A counter is never NaN, so it compares as integers do.
    let opposite = op.opposite(ir::Type::I32)?;
    let op = if is_opposite { op } else { opposite };
    if left.as_const().is_none() {
        return Some((op, left, right));
    }
    let mirrored = match op {
        Op::Less => Op::Greater,
        Op::LessEqual => Op::GreaterEqual,
        Op::Greater => Op::Less,
        Op::GreaterEqual => Op::LessEqual,
        _ => op,
    };
    Some((mirrored, right, left))
}
