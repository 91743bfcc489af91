//! The pipeline of `-O` and `-Os`.

use base::{Result, SideTable};
use ir::{Builder, Flags, Function, FunctionId, Module, Op, Space};

use crate::propagate::propagate;
use crate::unroll::Unrolling;
use crate::{dead, flow, inline, localize, simplify, split};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    /// Nothing is unrolled, and only a small function, or one that is called once, is inlined.
    Size,
}

/// Each round of cleaning finds less than the last.
const MOST_ROUNDS: usize = 8;

pub fn optimize(module: &mut Module, goal: Goal) -> Result<()> {
    module.remove_unused_functions()?;
    let mut calls = SideTable::<FunctionId, usize>::default();
    module.functions.values().flat_map(|function| module.callees(function)).for_each(|callee| calls[callee] += 1);
    let unrolling = if goal == Goal::Speed { Unrolling::Requested } else { Unrolling::Never };

    // A function is cleaned before it is copied into its callers.
    let mut is_inlined = SideTable::<FunctionId, bool>::default();
    for id in module.callees_first(module.roots())? {
        let pinned = calls_in_continuing(&module.functions[id]);
        inline::inline_in(module, id, |b, call| match b.function[call].op {
            // SPIR-V allows no discard in a continuing block.
            Op::Call(callee) => {
                is_inlined[callee] && !(pinned.contains(&call) && discards(&b.module.functions[callee]))
            }
            _ => false,
        })?;
        if calls[id] > 0 {
            module.edit(id, |b| clean(b, unrolling))?;
            let (function, budget) = (&module.functions[id], if goal == Goal::Speed { 20_000 } else { 8 });
            is_inlined[id] =
                !function.flags.contains(Flags::DONT_EXPAND) && function.walk().count() * (calls[id] - 1) <= budget;
        }
    }
    module.remove_unused_functions()?;
    localize::localize(module, |_, _| true)?;
    for id in module.roots().collect::<Vec<_>>() {
        module.edit(id, |b| clean(b, unrolling))?;
    }
    module.remove_unused_functions()?;
    remove_unused_globals(module);
    if cfg!(debug_assertions) { crate::check(module, "optimising") } else { Ok(()) }
}

/// Runs the passes on one function until they find nothing more.
pub(crate) fn clean(b: &mut Builder<'_>, unrolling: Unrolling) -> Result<()> {
    for _ in 0..MOST_ROUNDS {
        let mut changed = flow::tidy(b.function);
        changed |= split::split(b, &|_, _| true)?;
        changed |= propagate(b, &|_, _| true, unrolling)?;
        dead::sweep(b.module, b.function);
        changed |= simplify::simplify(b);
        if !changed {
            break;
        }
    }
    dead::sweep(b.module, b.function);
    Ok(())
}

fn calls_in_continuing(function: &Function) -> base::HashSet<ir::Inst> {
    let blocks = function
        .walk()
        .filter_map(|inst| if let Op::Loop { continuing, .. } = function[inst].op { Some(continuing) } else { None });
    blocks
        .flat_map(|block| function.walk_block(block))
        .filter(|&inst| matches!(function[inst].op, Op::Call(_)))
        .collect()
}

fn discards(function: &Function) -> bool {
    function.walk().any(|inst| matches!(function[inst].op, Op::Discard | Op::Unreachable))
}

/// Inputs and outputs stay, since other stages link against them.
fn remove_unused_globals(module: &mut Module) {
    let mut keep = module.globals_used(module.functions.handles());
    module.entry_points.iter().flat_map(|entry| &entry.interface).for_each(|&global| keep[global] = true);
    module.globals.handles().for_each(|global| keep[global] |= module.pointer_of(global).space == Space::Output);
    module.retain_globals(|global, _| keep[global]);
}
