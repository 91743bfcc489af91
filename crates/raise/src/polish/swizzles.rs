//! Writes stores to some lanes of a vector as one store to a swizzle.
//!
//! ```text
//! v = vec4(a.xy, v.zw);      =>      v.xy = a.xy;
//! v.z = t.x; v.x = t.y;      =>      v.zx = t;
//! ```

use base::Result;
use ir::{Builder, Effect, Function, Inst, Lanes, Module, Op, Operands, Rewrite, Space, Stage, Value};

pub fn store_to_swizzles(module: &mut Module) -> Result<()> {
    let mut has_changed = false;
    for id in module.functions.handles() {
        if may_store(&module.functions[id], |place, value| {
            matches!((place, value), (Some(Op::Element), Op::Extract(_)))
        }) {
            module.edit(id, join_lanes)?;
        }
        if may_store(&module.functions[id], |_, value| matches!(value, Op::Construct)) {
            has_changed |= module.edit(id, skip_kept_lanes)?;
        }
    }
    // The printer leaves out the values that are now unused, but not a store that only they have read.
    if has_changed { passes::remove_dead_code(module) } else { Ok(()) }
}

/// Whether `test` accepts the operations that give the place and the value of some store.
fn may_store(function: &Function, test: impl Fn(Option<Op>, Op) -> bool) -> bool {
    let op_of = |value: Value| value.as_inst().map(|inst| function[inst].op);
    let mut stores = function.insts.iter().filter(|(_, data)| matches!(data.op, Op::Store));
    stores.any(|(inst, _)| match *function.operands(inst) {
        [place, value] => op_of(value).is_some_and(|value| test(op_of(place), value)),
        _ => false,
    })
}

/// Says whether it found any.
fn skip_kept_lanes(b: &mut Builder<'_>) -> Result<bool> {
    let mut found = false;
    b.rewrite_only(
        |op| op == Op::Store,
        |b, inst| {
            let (Op::Store, &[place, value]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let done = store(b, place, value).is_some();
            found |= done;
            Ok(if done { Rewrite::Remove } else { Rewrite::Keep })
        },
    )?;
    Ok(found)
}

/// Whether nothing has been written since `load`.
fn is_fresh(b: &Builder<'_>, load: Inst) -> bool {
    let recent = b.function[b.open_block()].iter().rev().take(256);
    recent
        .take_while(|&&inst| b.module.effect(b.function, inst) < Effect::Write)
        .any(|&inst| inst == load)
}

fn store(b: &mut Builder<'_>, place: Value, value: Value) -> Option<()> {
    let ty = b.type_of(value);
    let is_built = ty.is_vector() && matches!(b.function.definition(value), Some((Op::Construct, _)));
    if !is_built || !is_unshared(b, place) {
        return None;
    }
    let is_old_lanes = |&part: &Value| match b.function.definition(part) {
        Some((Op::Extract(_) | Op::Swizzle(_), &[whole])) => loads_from(b.function, whole, place),
        _ => false,
    };
    let (_, pieces) = b.function.definition(value)?;
    if !pieces.iter().any(is_old_lanes) {
        return None;
    }
    let all: Operands = (0..ty.lanes()).map(|lane| b.extract(value, lane)).collect();
    let is_kept = |lane: u32| match b.function.definition(all[lane as usize]) {
        Some((Op::Extract(index), &[Value::Inst(load)])) => {
            index == lane && loads_from(b.function, load.into(), place) && is_fresh(b, load)
        }
        _ => false,
    };
    let changed: Lanes = (0..ty.lanes()).filter(|&lane| !is_kept(lane)).collect();
    let parts: Operands = changed.iter().map(|lane| all[lane as usize]).collect();
    (changed.count() < ty.lanes()).then(|| store_lanes(b, place, changed, &parts))
}

fn store_lanes(b: &mut Builder<'_>, place: Value, lanes: Lanes, values: &[Value]) {
    match *values {
        [] => {}
        [value] => {
            let lane = b.access(place, lanes.get(0));
            b.store(lane, value);
        }
        [first, ..] => {
            let value = b.construct(b.type_of(first).with_lanes(lanes.count()), values);
            b.push(Op::StoreLanes(lanes), ir::Type::VOID, &[place, value]);
        }
    }
}

/// A store of a lane of one vector to a lane of a variable.
#[derive(Clone, Copy)]
struct LaneStore {
    inst: Inst,
    place: Value,
    lane: u32,
    source: Value,
}

impl LaneStore {
    fn of(b: &Builder<'_>, inst: Inst) -> Option<Self> {
        let (Op::Store, &[pointer, value]) = (b.function[inst].op, b.function.operands(inst)) else { return None };
        let ((Op::Element, &[place, index]), (Op::Extract(_), &[source])) =
            (b.function.definition(pointer)?, b.function.definition(value)?)
        else {
            return None;
        };
        let applies = b.pointee(place).is_vector() && b.type_of(source).is_vector() && is_unshared(b, place);
        applies.then_some(Self { inst, place, lane: b.module.as_u32(index)?, source })
    }
}

fn join_lanes(b: &mut Builder<'_>) -> Result<()> {
    let mut runs: Vec<Vec<LaneStore>> = Vec::new();
    for block in b.function.blocks.handles() {
        let mut is_open = false;
        for &inst in b.function[block]
            .iter()
            .filter(|&&inst| b.module.effect(b.function, inst) != Effect::Pure)
        {
            let store = LaneStore::of(b, inst);
            let continues = |it: &LaneStore, next: LaneStore| {
                it.source == next.source && it.lane != next.lane && is_same_place(b.function, it.place, next.place)
            };
            match (store, runs.last_mut()) {
                (Some(next), Some(run)) if is_open && run.iter().all(|it| continues(it, next)) => run.push(next),
                (Some(first), _) => runs.push(vec![first]),
                (None, _) => {}
            }
            is_open = store.is_some();
        }
    }
    let long_runs = runs.iter().filter(|run| run.len() > 1);
    let run_of: base::HashMap<Inst, &[LaneStore]> =
        long_runs.flat_map(|run| run.iter().map(|it| (it.inst, &run[..]))).collect();
    if run_of.is_empty() {
        return Ok(());
    }
    b.rewrite_only(
        |op| op == Op::Store,
        |b, inst| {
            let Some(run @ &[.., last]) = run_of.get(&inst).copied() else { return Ok(Rewrite::Keep) };
            if last.inst == inst {
                let values: Operands = run.iter().map(|it| b.function.operands(it.inst)[1]).collect();
                store_lanes(b, last.place, run.iter().map(|it| it.lane).collect(), &values);
            }
            Ok(Rewrite::Remove)
        },
    )
}

/// Whether no other invocation writes `place`. A store to a swizzle may rewrite the whole vector.
fn is_unshared(b: &Builder<'_>, place: Value) -> bool {
    let space = b.module.types.as_pointer(b.type_of(place)).map(|pointer| pointer.space);
    let has_own_outputs = !matches!(b.module.entry_points[0].stage, Stage::TessellationControl | Stage::Mesh);
    matches!(space, Some(Space::Function | Space::Private)) || space == Some(Space::Output) && has_own_outputs
}

fn loads_from(function: &Function, value: Value, place: Value) -> bool {
    matches!(function.definition(value), Some((Op::Load, &[from])) if is_same_place(function, from, place))
}

fn is_same_place(function: &Function, left: Value, right: Value) -> bool {
    if left == right {
        return true;
    }
    let (Some((op, left)), Some((other, right))) = (function.definition(left), function.definition(right)) else {
        return false;
    };
    matches!(op, Op::Member(_) | Op::Element)
        && op == other
        && left[1..] == right[1..]
        && is_same_place(function, left[0], right[0])
}
