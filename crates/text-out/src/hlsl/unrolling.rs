//! Keeps `[unroll]` only on the loops that DXC can count. In the IR it is a hint; to DXC, a loop that it cannot unroll is
//! an error.

use base::Result;
use ir::{Block, Builder, Effect, Flags, Inst, Local, Module, Op, Rewrite, Value};
use raise::counters::may_write;

/// How deep an expression, and how far before its loop the start of a counter, is looked for.
const DEEPEST: u32 = 4;
const FARTHEST: usize = 64;

pub fn drop_doubtful_hints(module: &mut Module) -> Result<()> {
    let is_hinted = |data: &ir::InstData| data.attributes.flags.contains(Flags::EXPAND);
    if !module.functions.values().any(|function| function.insts.values().any(is_hinted)) {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if let Op::Loop { body, continuing } = b.function[inst].op
            && is_hinted(&b.function[inst])
            && !can_count(b, inst, [body, continuing])
        {
            b.function[inst].attributes.flags.remove(Flags::EXPAND);
        }
        Ok(Rewrite::Keep)
    })
}

/// Whether each round makes a test for the end that depends on nothing but constants and counters.
fn can_count(b: &Builder<'_>, target: Inst, parts: [Block; 2]) -> bool {
    let function = &*b.function;
    let breaks = |arm: Block| function[arm].last().is_some_and(|&last| function[last].op == Op::Break(target));
    let is_test = |inst: Inst| match function[inst].op {
        Op::If { then, otherwise } => breaks(then) || breaks(otherwise),
        op => op == Op::BreakIf,
    };
    let is_counter = |local| starts_known(b, local) && steps_alone(b, local, parts);
    let mut statements = parts.iter().flat_map(|&part| &function[part]);
    statements.any(|&inst| is_test(inst) && follows_from(b, function.operands(inst)[0], &is_counter, DEEPEST))
}

/// Whether `value` is computed from constants and the locals that `is_known` accepts.
fn follows_from(b: &Builder<'_>, value: Value, is_known: &dyn Fn(Local) -> bool, depth: u32) -> bool {
    match (value, b.function.definition(value)) {
        (Value::Const(constant), _) => b.module.is_known(constant),
        (_, Some((Op::Load, &[Value::Local(local)]))) => is_known(local),
        (_, Some((op, operands))) if depth > 0 && op.listed_effect() == Effect::Pure => {
            operands.iter().all(|&operand| follows_from(b, operand, is_known, depth - 1))
        }
        _ => false,
    }
}

/// Whether `local` holds a constant at the end of the open block, where the loop is about to go.
fn starts_known(b: &Builder<'_>, local: Local) -> bool {
    let function = &*b.function;
    let mut earlier = function[b.open_block()].iter().rev().take(FARTHEST);
    let Some(&last) = earlier.find(|&&inst| function.nests(inst) || may_write(function, inst, local)) else {
        return false;
    };
    function[last].op == Op::Store && follows_from(b, function.operands(last)[1], &|_| false, DEEPEST)
}

/// Whether the loop changes `local` only outside its branches, and only by constants.
fn steps_alone(b: &Builder<'_>, local: Local, parts: [Block; 2]) -> bool {
    let function = &*b.function;
    parts.into_iter().all(|part| {
        let mut writes = function.walk_block(part).filter(|&inst| may_write(function, inst, local));
        writes.all(|inst| {
            function[inst].op == Op::Store
                && function[part].contains(&inst)
                && follows_from(b, function.operands(inst)[1], &|other| other == local, DEEPEST)
        })
    })
}
