//! Ends the loops that a discarded invocation might never leave.
//!
//! The IR's discard ends the invocation. That of HLSL, MSL and WGSL lets it go on as a helper, with values that the
//! shader's author meant to have thrown away.
//!
//! ```text
//! if (step <= 0) discard;               if (step <= 0) { discarded = true; discard; }
//! while (t < 1) { t += step; }      =>  while (t < 1) { if (discarded) break; t += step; }
//! ```
//!
//! Returning at once would end them too, but shaders count on the helper for their neighbours' derivatives.

use base::{Result, SideTable};
use ir::{Block, Function, FunctionId, Inst, Local, Module, Op, Rewrite, Space, Type, Value};

use crate::counters::may_write;

pub fn end_loops_after_discards(module: &mut Module) -> Result<()> {
    let holds = |test: fn(Op) -> bool| module.functions.values().any(|function| function.may_hold(test));
    if !holds(|op| op == Op::Discard) || !holds(|op| matches!(op, Op::Loop { .. })) {
        return Ok(());
    }
    let loops = endangered_loops(module)?;
    if loops.is_empty() {
        return Ok(());
    }
    let flag = module.add_global("discarded", Type::BOOL, Space::Private);
    module.globals[flag].initializer = Some(module.number(false));
    for (id, target) in loops {
        module.edit(id, |b| {
            let Op::Loop { body, .. } = b.function[target].op else { return };
            let test = b.block(|b| {
                let is_discarded = b.load(flag.into());
                b.if_then(is_discarded, |b| b.exit(Op::Break(target)));
            });
            // The loop's own test stays first where it can, so that it is still printed in the header.
            let first_branch = b.function[body].iter().position(|&inst| b.function.nests(inst));
            let after_test = first_branch.filter(|&at| is_test(b.function, target, b.function[body][at]));
            let (at, test) = (after_test.map_or(0, |at| at + 1), b.take_block(test));
            b.function.blocks[body].splice(at..at, test);
        });
    }
    module.rewrite_only(
        |op| op == Op::Discard,
        |b, inst| {
            if b.function[inst].op == Op::Discard {
                let yes = b.number(true);
                b.store(flag.into(), yes);
            }
            Ok(Rewrite::Keep)
        },
    )
}

/// The loops that may run after a discard, but for those that count to an end whatever happens.
fn endangered_loops(module: &Module) -> Result<Vec<(FunctionId, Inst)>> {
    let order = module.callees_first(module.roots())?;
    let mut discards = SideTable::<FunctionId, bool>::default();
    let may_discard = |discards: &SideTable<FunctionId, bool>, op| match op {
        Op::Call(callee) => discards[callee],
        _ => op == Op::Discard,
    };
    for &id in &order {
        let function = &module.functions[id];
        discards[id] = function.walk().any(|inst| may_discard(&discards, function[inst].op));
    }
    let (mut loops, mut starts_discarded) = (Vec::new(), SideTable::<FunctionId, bool>::default());
    for id in order.into_iter().rev() {
        let (function, mut is_after) = (&module.functions[id], starts_discarded[id]);
        for inst in function.walk() {
            match function[inst].op {
                Op::Call(callee) => starts_discarded[callee] |= is_after,
                Op::Loop { body, continuing } => {
                    // The second round comes after all of the first.
                    is_after =
                        is_after || ir::Walk::new(function, &[inst]).any(|it| may_discard(&discards, function[it].op));
                    if is_after && !is_counted(module, function, inst, body, continuing) {
                        loops.push((id, inst));
                    }
                }
                _ => {}
            }
            is_after |= may_discard(&discards, function[inst].op);
        }
    }
    Ok(loops)
}

/// Whether `inst` does nothing but leave the loop `target` on some condition.
fn is_test(function: &Function, target: Inst, inst: Inst) -> bool {
    let Op::If { then, otherwise } = function[inst].op else { return false };
    match (&function[then], &function[otherwise]) {
        (&[only], []) | ([], &[only]) => function[only].op == Op::Break(target),
        _ => false,
    }
}

/// Whether the loop starts by comparing an integer for order, which only its continuing part changes, by a known step.
fn is_counted(module: &Module, function: &Function, target: Inst, body: Block, continuing: Block) -> bool {
    let first_branch = function[body].iter().copied().find(|&inst| function.nests(inst));
    let Some(test) = first_branch.filter(|&inst| is_test(function, target, inst)) else { return false };
    let condition = match function.definition(function.operands(test)[0]) {
        Some((Op::Not, &[inner])) => function.definition(inner),
        other => other,
    };
    let Some((Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual, &[left, _])) = condition else { return false };
    let Some(counter) = loaded_local(function, left) else { return false };
    let is_step = |inst: Inst| {
        let Some((Op::Store, &[place, value])) = function.definition(inst.into()) else { return false };
        let Some((Op::Add | Op::Sub, &[old, step])) = function.definition(value) else { return false };
        place == counter.into()
            && loaded_local(function, old) == Some(counter)
            && module
                .as_number(step)
                .is_some_and(|it| it.scalar().is_integer() && it.to_bool())
    };

    function[continuing].iter().copied().any(is_step)
        && !function.walk_block(body).any(|inst| may_write(function, inst, counter))
}

fn loaded_local(function: &Function, value: Value) -> Option<Local> {
    let (Op::Load, &[pointer]) = function.definition(value)? else { return None };
    pointer.as_local()
}
