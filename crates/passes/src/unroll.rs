//! Unrolls a loop whose trip count can be found by running its counters. [`propagate`](crate::propagate) asks for this,
//! and then folds each copy's test away.

use base::{HashMap, Result, SideTable, limits};
use ir::{Block, Builder, Const, Effect, Flags, Function, Inst, Local, Op, Value, fold};

use crate::copy::{Copier, ROOMIEST_FUNCTION};
use crate::locals::{written_by, written_in};
use crate::propagate::Content;

/// A request to unroll is only a hint, and is passed over if the copies would hold more instructions than this.
const MOST_INSTRUCTIONS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrolling {
    Never,
    Requested,
    /// Whatever the user has not forbidden.
    Always,
}

/// Turns the loop `inst` into a scope, if it can. `contents` is what the locals hold before it.
pub fn unroll(
    b: &mut Builder<'_>,
    inst: Inst,
    contents: &SideTable<Local, Content>,
    unrolling: Unrolling,
) -> Result<bool> {
    let (Op::Loop { body, continuing }, flags) = (b.function[inst].op, b.function[inst].attributes.flags) else {
        return Ok(false);
    };
    let is_wanted = match unrolling {
        Unrolling::Never => false,
        Unrolling::Requested => flags.contains(Flags::EXPAND),
        Unrolling::Always => !flags.contains(Flags::DONT_EXPAND),
    };
    if !is_wanted {
        return Ok(false);
    }
    let (insts, steps) = (b.function[body].to_vec(), b.function[continuing].to_vec());
    let size = b.function.walk_block(body).chain(b.function.walk_block(continuing)).count();
    // Loops inside this one have their turn in each copy, so the function as a whole has a budget too.
    let room = MOST_INSTRUCTIONS.min(ROOMIEST_FUNCTION.saturating_sub(b.function.insts.len()));
    let Some(rounds) = count_rounds(b, inst, [&insts, &steps], contents, room / size.max(1)) else {
        return Ok(false);
    };
    let continues = b.function.walk_block(body).any(|it| b.function[it].op == Op::Continue(inst));
    b.begin_block();
    for _ in 0..rounds {
        let mut copier = Copier::default();
        let round = continues.then(|| b.reserve());
        copier.exits.extend(round.map(|round| (Op::Continue(inst), Op::Break(round))));
        if round.is_some() {
            b.begin_block();
        }
        copier.insts(b, &insts)?;
        if let Some(round) = round {
            let copy = b.end_block();
            b.finish(round, Op::Scope(copy), &[]);
        }
        copier.exits.push((Op::BreakIf, Op::Break(inst)));
        copier.insts(b, &steps)?;
    }
    b.function[inst].op = Op::Scope(b.end_block());
    b.function[inst].attributes = Default::default();
    Ok(true)
}

/// How often the body starts before an exit is certain to be taken, if that is at `most`.
fn count_rounds(
    b: &mut Builder<'_>,
    target: Inst,
    parts: [&[Inst]; 2],
    contents: &SideTable<Local, Content>,
    most: usize,
) -> Option<usize> {
    // What a `continue` might skip cannot be relied on.
    let continues = |b: &Builder<'_>, inst: Inst| {
        let mut nested = b.function.children(inst).into_iter().flat_map(|child| b.function.walk_block(child));
        nested.any(|it| b.function[it].op == Op::Continue(target))
    };
    let first_skippable = parts[0].iter().position(|&inst| continues(b, inst)).map_or(parts[0].len(), |at| at + 1);
    let written: HashMap<Inst, Vec<Local>> = parts
        .concat()
        .into_iter()
        .map(|inst| (inst, [written_in(b.function, inst), written_by(b.function, inst).collect()].concat()))
        .collect();
    let (mut locals, mut values) = (HashMap::<Local, Option<Const>>::default(), HashMap::<Inst, Const>::default());
    for round in 1..=most.min(limits::UNROLL_ITERATIONS.max + 1) {
        values.clear();
        let mut has_known_test = false;
        for (index, &inst) in parts[0].iter().chain(parts[1]).enumerate() {
            b.enter(inst);
            let (function, is_certain) = (&*b.function, !(first_skippable..parts[0].len()).contains(&index));
            let known = |value: &Value| value.as_const().or_else(|| values.get(&value.as_inst()?).copied());
            let operands: Option<Vec<Const>> = function.operands(inst).iter().map(known).collect();
            let stored = if is_certain { function.operands(inst).get(1).and_then(known) } else { None };
            let condition = match operands.as_deref() {
                Some(&[first, ..]) if is_certain => b.module.as_number(first).map(ir::Number::to_bool),
                _ => None,
            };
            for &local in &written[&inst] {
                locals.insert(local, None);
            }
            match (function[inst].op, function.operands(inst), condition) {
                (Op::If { then, otherwise }, _, Some(holds))
                    if is_sure_to_leave(function, if holds { then } else { otherwise }, target) =>
                {
                    return Some(round);
                }
                (Op::BreakIf, _, Some(true)) => return Some(round),
                (Op::If { .. } | Op::BreakIf, _, Some(_)) => has_known_test = true,
                (Op::Store, &[Value::Local(local), _], _) => _ = locals.insert(local, stored),
                (Op::Load, &[Value::Local(local)], _) => {
                    let before = || if let Content::Known(value) = contents[local] { value.as_const() } else { None };
                    values.extend(locals.get(&local).copied().unwrap_or_else(before).map(|value| (inst, value)));
                }
                (op, ..) if b.module.effect(function, inst) == Effect::Pure => {
                    let ty = function[inst].ty;
                    values.extend(
                        operands
                            .and_then(|operands| fold::evaluate(b.module, op, ty, &operands))
                            .map(|value| (inst, value)),
                    );
                }
                _ => {}
            }
        }
        if !has_known_test {
            return None;
        }
    }
    None
}

/// Whether no way through `block` leads to another round of the loop `target`.
fn is_sure_to_leave(function: &Function, block: Block, target: Inst) -> bool {
    function[block].last().is_some_and(|&last| function[last].op == Op::Break(target))
        && function.walk_block(block).all(|inst| function[inst].op != Op::Continue(target))
}
