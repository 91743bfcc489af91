//! Writes a store that keeps some lanes of a vector as a store to the others.
//!
//! ```text
//! v = vec4(a.xy, v.zw);      =>      v.xy = a.xy;
//! ```

use base::Result;
use ir::{Builder, Effect, Function, Inst, Lanes, Module, Op, Operands, Rewrite, Space, Value};

use crate::common::spelt;

pub fn store_to_swizzles(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        // The loads that nothing has outdated.
        let mut fresh: Vec<Inst> = Vec::new();
        module.edit(id, |b| {
            let mut block = None;
            b.rewrite(|b, inst| {
                if block.replace(b.depth()) != Some(b.depth()) {
                    fresh.clear();
                }
                let done = match (b.function[inst].op, b.function.operands(inst)) {
                    (Op::Store, &[place, value]) => store(b, place, value, &fresh),
                    _ => None,
                };
                match b.module.effect(b.function, inst) {
                    Effect::Read if b.function[inst].op == Op::Load && b.function[inst].ty.is_vector() => {
                        fresh.push(inst)
                    }
                    Effect::Pure | Effect::Read | Effect::Convergent => {}
                    _ => fresh.clear(),
                }
                Ok(done.map_or(Rewrite::Keep, |()| Rewrite::Remove))
            })
        })?;
    }
    Ok(())
}

fn store(b: &mut Builder<'_>, place: Value, value: Value, fresh: &[Inst]) -> Option<()> {
    let ty = b.type_of(value);
    let space = b.module.types.as_pointer(b.type_of(place))?.space;
    let is_built = ty.is_vector() && matches!(b.function.definition(value), Some((Op::Construct, _)));
    if !is_built || !matches!(space, Space::Function | Space::Private | Space::Output) {
        return None;
    }
    let all: Operands = (0..ty.lanes()).map(|lane| b.extract(value, lane)).collect();
    let is_kept = |lane: u32| match b.function.definition(all[lane as usize]) {
        Some((Op::Extract(index), &[Value::Inst(load)])) => {
            index == lane
                && fresh.iter().rev().take(16).any(|&it| it == load)
                && is_same_place(b.function, b.function.operands(load)[0], place)
        }
        _ => false,
    };
    let changed: Lanes = (0..ty.lanes()).filter(|&lane| !is_kept(lane)).collect();
    let parts: Operands = changed.iter().map(|lane| all[lane as usize]).collect();
    match changed.count() {
        count if count == ty.lanes() => return None,
        0 => {}
        1 => {
            let lane = b.access(place, changed.get(0));
            b.store(lane, parts[0]);
        }
        count => {
            let value = b.construct(ty.with_lanes(count), &parts);
            spelt(b, format!("$0.{changed} = $1;"), Effect::Write, ir::Type::VOID, &[place, value]);
        }
    }
    Some(())
}

fn is_same_place(function: &Function, left: Value, right: Value) -> bool {
    left == right
        || function.definition(left).zip(function.definition(right)).is_some_and(|((op, left), (other, right))| {
            matches!(op, Op::Member(_) | Op::Element)
                && op == other
                && left[1..] == right[1..]
                && is_same_place(function, left[0], right[0])
        })
}
