//! The pipeline of `-O` and `-Os`.

use base::{Result, SideTable, limits};
use ir::{Builder, Flags, Function, FunctionId, Module, Op, Space};

use crate::copy::ROOMIEST_FUNCTION;
use crate::propagate::propagate;
use crate::unroll::Unrolling;
use crate::{Change, dead, flow, inline, localize, locals, simplify, split};

/// What to optimise for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Speed,
    /// Nothing is unrolled, and only a small function, or one that is called once, is inlined.
    Size,
}

/// Each round of cleaning finds less than the last.
const MOST_ROUNDS: usize = 8;

/// A call stays if it is nested more deeply, or if the code of its function is.
const DEEPEST_INLINED: usize = limits::BLOCK_DEPTH.max / 4;

/// Inlines, cleans each function that remains, and drops what is then unused.
pub fn optimize(module: &mut Module, goal: Goal) -> Result<()> {
    let unrolling = match goal {
        // DXC obeys every request, which can decide what resources a shader uses.
        Goal::Speed if module.origin.language == spirv::SourceLanguage::HLSL => Unrolling::Requested,
        Goal::Speed => Unrolling::Innermost,
        Goal::Size => Unrolling::Never,
    };
    // How many instructions the extra copies of one function may add.
    let budget = if goal == Goal::Speed { 20_000 } else { 8 };
    module.remove_unused_functions()?;
    locals::mark_second_views(module);
    let order = module.callees_first(module.roots())?;
    let mut facts = survey(module, &order);

    // A function is cleaned before it is copied into several callers.
    for id in order {
        if facts[id].calls > 1 {
            inline_into(module, id, &facts)?;
            module.edit(id, |b| clean(b, unrolling))?;
            facts[id].is_clean = true;
            facts[id].is_inlined &= module.functions[id].walk().count() * (facts[id].calls - 1) <= budget;
        }
    }
    // The others are inlined from the top down, so that each is copied once.
    let mut pending: Vec<FunctionId> = module.roots().collect();
    let mut dirty = Vec::new();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut facts[id].is_seen, true) {
            if !facts[id].is_clean {
                inline_into(module, id, &facts)?;
                dirty.push(id);
            }
            pending.extend(module.callees(id));
        }
    }
    // What has been inlined everywhere must not count as a user of a global.
    for (id, function) in module.functions.iter_mut() {
        if !facts[id].is_seen {
            *function = Function::default();
        }
    }
    localize::localize(module, |_, _| true)?;
    for id in dirty {
        module.edit(id, |b| clean(b, unrolling))?;
    }
    module.remove_unused_functions()?;
    remove_unused_globals(module);
    // A target that has put in its own operations verifies the module itself.
    if cfg!(debug_assertions) && module.natives.is_empty() {
        crate::check(module, "optimising")
    } else {
        Ok(())
    }
}

/// What decides whether a function is inlined.
#[derive(Clone, Copy, Default)]
struct Facts {
    calls: usize,
    /// It, or something that it calls.
    discards: bool,
    is_inlined: bool,
    is_clean: bool,
    /// Whether a root still reaches it after inlining.
    is_seen: bool,
}

/// `order` has callees first.
fn survey(module: &Module, order: &[FunctionId]) -> SideTable<FunctionId, Facts> {
    let mut facts = SideTable::<FunctionId, Facts>::with_len(module.functions.len());
    for &id in order {
        let function = &module.functions[id];
        facts[id].is_inlined = !function.flags.contains(Flags::DONT_EXPAND);
        facts[id].discards = function.may_hold(|op| matches!(op, Op::Discard | Op::Unreachable));
        for callee in module.callees(id) {
            facts[callee].calls += 1;
            facts[id].discards |= facts[callee].discards;
        }
    }
    facts
}

fn inline_into(module: &mut Module, id: FunctionId, facts: &SideTable<FunctionId, Facts>) -> Result<()> {
    inline::inline_in(module, id, |b, site| {
        let callee = facts[site.callee];
        // SPIR-V allows no discard in a continuing block.
        let is_allowed = callee.is_inlined && !(site.is_in_continuing && callee.discards);
        is_allowed && has_room(b, &b.module.functions[site.callee])
    })
}

/// Whether a copy of `callee` stays within every limit. What compiles without `-O` must compile with it.
fn has_room(b: &Builder<'_>, callee: &Function) -> bool {
    let is_shallow = callee.blocks.len() <= DEEPEST_INLINED || callee.depth() <= DEEPEST_INLINED;
    is_shallow
        && b.depth() < DEEPEST_INLINED
        && b.function.insts.len() + callee.insts.len() <= ROOMIEST_FUNCTION
        && b.module.inlined <= limits::INLINED_INSTRUCTIONS.max / 2
}

/// Cleans each function by itself, and leaves the calls and the globals as they are.
pub fn clean_functions(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        module.edit(id, |b| clean(b, Unrolling::Requested))?;
    }
    Ok(())
}

/// Like [`clean_functions`], for functions that were clean until their composites were taken apart. That leaves much that
/// is dead or repeated, but seldom settles a branch, so one pass of each kind mostly does. A little is left
/// for the sweep.
pub fn clean_scalars(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        module.edit(id, |b| {
            dead::sweep(b.module, b.function);
            simplify::simplify(b);
            b.compact();
            if propagate(b, &|_, _| true, Unrolling::Requested)? >= Change::Simplified {
                clean(b, Unrolling::Requested)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Runs the passes on one function until they find nothing more.
pub(crate) fn clean(b: &mut Builder<'_>, unrolling: Unrolling) -> Result<()> {
    let mut change = Change::Reshaped;
    let mut may_have_dead = true;
    for round in 0..MOST_ROUNDS {
        // A forwarded value may be the index that lets a local be split.
        let is_reshaped = flow::tidy(b.function) | split::split(b, &|_, _| true)?;
        if !is_reshaped && change < Change::Reshaped {
            break;
        }
        // The first round removes about half of what inlining has left.
        if round == 1 {
            b.compact();
        }
        change = propagate(b, &|_, _| true, unrolling)?;
        dead::sweep(b.module, b.function);
        let simplified = simplify::simplify(b);
        may_have_dead = simplified >= Change::Simplified;
        change = change.max(simplified);
        if !is_reshaped && change == Change::None {
            break;
        }
    }
    if may_have_dead {
        dead::sweep(b.module, b.function);
    }
    Ok(())
}

/// Inputs and outputs stay, since other stages link against them.
fn remove_unused_globals(module: &mut Module) {
    let mut keep = module.globals_used(module.functions.handles());
    for &global in module.entry_points.iter().flat_map(|entry| &entry.interface) {
        keep[global] = true;
    }
    for global in module.globals.handles() {
        keep[global] |= module.pointer_of(global).space == Space::Output;
    }
    module.retain_globals(|global, _| keep[global]);
}
