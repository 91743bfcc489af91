//! Tells which loops count to an end, and gives the others one.
//!
//! C++ may assume that every loop ends, and so drop a check that only an endless loop could fail. A guard makes the
//! assumption true, after 2^64 rounds.
//!
//! ```text
//! while (i >= 4) { .. }      =>      uint2 rounds = 0;
//!                                    while (true) { if (rounds.y == ~0u) break; count(rounds); if (i < 4) break; .. }
//! ```

use base::Result;
use ir::{Block, Builder, Function, Inst, Module, Number, Op, Rewrite, Scalar, Type, Value};

use crate::counters::{Step, without_negations};

pub fn bound_loops(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| matches!(op, Op::Loop { .. }),
        |b, inst| {
            if let Op::Loop { body, .. } = b.function[inst].op
                && counting_step(b.module, b.function, inst).is_none()
            {
                guard(b, inst, body);
            }
            Ok(Rewrite::Keep)
        },
    )
}

/// The count is two words, because 64-bit integers came late to MSL.
fn guard(b: &mut Builder<'_>, target: Inst, body: Block) {
    let pair = Type::vector(Scalar::U32, 2);
    let (rounds, none) = (b.local("rounds", pair).into(), b.zero(pair));
    b.store(rounds, none);
    let guard = b.block(|b| {
        let (zero, one, most) = (b.number(0u32), b.number(1u32), b.number(u32::MAX));
        let count = b.load(rounds);
        let (low, high) = (b.extract(count, 0), b.extract(count, 1));
        let is_spent = b.op(Op::Equal, &[high, most]);
        b.if_then(is_spent, |b| b.exit(Op::Break(target)));
        let low = b.op(Op::Add, &[low, one]);
        let has_wrapped = b.op(Op::Equal, &[low, zero]);
        let carry = b.convert(has_wrapped, Scalar::U32);
        let high = b.op(Op::Add, &[high, carry]);
        let count = b.construct(pair, &[low, high]);
        b.store(rounds, count);
    });
    let guard = b.take_block(guard);
    b.function.blocks[body].splice(0..0, guard);
}

/// The addition or subtraction that moves the loop's counter towards its bound, if the loop's test keeps that from
/// overflowing. Such a loop ends.
pub fn counting_step(module: &Module, function: &Function, target: Inst) -> Option<Inst> {
    let Op::Loop { body, .. } = function[target].op else { return None };
    let (stays_while, tested, bound) = opening_test(module, function, target, body)?;
    let Step { inst, amount, .. } = Step::of(module, function, target, tested)?;
    if !amount.scalar().is_integer() {
        return None;
    }
    let change = if function[inst].op == Op::Add {
        amount.to_integer()
    } else {
        -amount.to_integer()
    };
    let (least, most) = Number::integer_range(amount.scalar());
    let bound = module.as_number(bound).map(Number::to_integer);
    let is_safe = match stays_while {
        Op::Less => change > 0 && bound.unwrap_or(most) - 1 + change <= most,
        Op::LessEqual => change > 0 && bound.unwrap_or(most) + change <= most,
        Op::Greater => change < 0 && bound.unwrap_or(least) + 1 + change >= least,
        Op::GreaterEqual => change < 0 && bound.unwrap_or(least) + change >= least,
        _ => false,
    };
    is_safe.then_some(inst)
}

/// The comparison that must hold for the loop to go past its first branch, and its two sides.
fn opening_test(module: &Module, function: &Function, target: Inst, body: Block) -> Option<(Op, Value, Value)> {
    let branch = function[body].iter().copied().find(|&inst| function.nests(inst))?;
    let Op::If { then, otherwise } = function[branch].op else { return None };
    let leaves = |arm: Block| matches!(function[arm], [only] if function[only].op == Op::Break(target));
    if !leaves(then) && !leaves(otherwise) {
        return None;
    }
    let (condition, is_opposite) = without_negations(function, function.operands(branch)[0]);
    let leaves_if_true = leaves(then) != is_opposite;
    let (op, &[left, right]) = function.definition(condition)? else { return None };
    let op = if leaves_if_true { op.opposite(module.type_of(function, left))? } else { op };
    Some((op, left, right))
}
