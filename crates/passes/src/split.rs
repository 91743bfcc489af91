//! Splits a local whose parts are only reached by known indices into a local for each part. A vector stays whole, and
//! an access to a lane becomes one to the vector.
//!
//! ```text
//! store member($light, 1), %x   =>   store $light_range, %x
//! %all = load $light            =>   %all = construct(load $light_color, load $light_range)
//! ```

use base::{HashMap, Result, SideTable};
use ir::{Builder, Flags, Inst, Local, Module, Op, Rewrite, Type, Value};

/// A longer array stays whole.
const MOST_PARTS: u32 = 128;

/// Splits the locals whose types `wanted` accepts, to any depth.
pub fn split(b: &mut Builder<'_>, wanted: &dyn Fn(&Module, Type) -> bool) -> Result<bool> {
    let mut changed = false;
    while let Some(chosen) = splittable(b, wanted) {
        let mut parts = HashMap::default();
        b.rewrite(|b, inst| Ok(rewrite(b, inst, &chosen, &mut parts)))?;
        changed = true;
    }
    Ok(changed)
}

/// The part that `inst` points to, if it is an access by a known index.
fn known_part(b: &Builder<'_>, inst: Inst) -> Option<(Value, u32)> {
    match (b.function[inst].op, b.function.operands(inst)) {
        (Op::Member(index), &[whole]) => Some((whole, index)),
        (Op::Element, &[whole, index]) => b
            .module
            .as_u32(index)
            .filter(|&it| Some(it) < b.module.fixed_part_count(b.pointee(whole)))
            .map(|it| (whole, it)),
        _ => None,
    }
}

fn splittable(b: &Builder<'_>, wanted: &dyn Fn(&Module, Type) -> bool) -> Option<SideTable<Local, bool>> {
    let function = &*b.function;
    function.locals.values().find(|local| !b.module.types.pointee(local.ty).is_scalar())?;
    let (mut gains, mut is_fixed) = (SideTable::<Local, bool>::default(), SideTable::<Local, bool>::default());
    for inst in function.walk() {
        let data = &function[inst];
        let is_access = matches!(data.op, Op::Load | Op::Store) && !data.attributes.flags.contains(Flags::VOLATILE);
        for (position, &operand) in function.operands(inst).iter().enumerate() {
            let is_through = is_access && position == 0;
            match (operand, operand.as_inst().map(|it| (function[it].op, function.operands(it)))) {
                (Value::Local(local), _) if is_through => {
                    gains[local] |= crate::route::holds_resource(b.module, b.pointee(operand))
                }
                (Value::Local(local), _) if known_part(b, inst).is_some() => gains[local] = true,
                (Value::Local(local), _) => is_fixed[local] = true,
                (_, Some((Op::Element, &[whole @ Value::Local(local), _]))) => {
                    is_fixed[local] |= !is_through && b.pointee(whole).is_vector()
                }
                _ => {}
            }
        }
    }
    let mut any = false;
    for local in function.locals.handles().filter(|&local| gains[local]).collect::<Vec<_>>() {
        let ty = b.pointee(local.into());
        let most = if b.module.types.is_array(ty) { MOST_PARTS } else { u32::MAX };
        gains[local] = !is_fixed[local]
            && b.module.fixed_part_count(ty).is_some_and(|count| count <= most)
            && wanted(b.module, ty);
        any |= gains[local];
    }
    any.then_some(gains)
}

fn rewrite(
    b: &mut Builder<'_>,
    inst: Inst,
    chosen: &SideTable<Local, bool>,
    parts: &mut HashMap<(Local, u32), Value>,
) -> Rewrite {
    let (op, Some(&first)) = (b.function[inst].op, b.function.operands(inst).first()) else { return Rewrite::Keep };
    let stored = (op == Op::Store).then(|| b.function.operands(inst)[1]);
    let lane = first
        .as_inst()
        .and_then(|it| known_part(b, it))
        .filter(|it| it.0.as_local().is_some_and(|local| chosen[local]));
    if let Some((vector, lane)) = lane {
        let whole = b.load(vector);
        let Some(value) = stored else { return Rewrite::Replace(b.extract(whole, lane)) };
        let updated = b.op(Op::Insert(lane), &[whole, value]);
        b.store(vector, updated);
        return Rewrite::Remove;
    }
    let (Some(local), ty) = (first.as_local().filter(|&local| chosen[local]), b.pointee(first)) else {
        return Rewrite::Keep;
    };
    if ty.is_vector() {
        return if op == Op::Element { Rewrite::Remove } else { Rewrite::Keep };
    }
    let mut part = |b: &mut Builder<'_>, index: u32| {
        *parts.entry((local, index)).or_insert_with(|| {
            let (whole, member) = (b.function.locals[local].clone(), b.module.types.members(ty).get(index as usize));
            let name = member
                .filter(|it| !whole.name.is_empty() && !it.name.is_empty())
                .map_or(whole.name.clone(), |it| format!("{}_{}", whole.name, it.name).into());
            let relaxed = whole.relaxed || member.is_some_and(|it| it.relaxed);
            let part = b.local(name, b.module.types.part(ty, index).unwrap_or_default());
            b.function.locals[part].relaxed = relaxed;
            part.into()
        })
    };
    match (known_part(b, inst), stored) {
        (Some((_, index)), _) => Rewrite::Replace(part(b, index)),
        (None, None) => Rewrite::Replace(b.construct_with(ty, |b, index| {
            let pointer = part(b, index);
            b.load(pointer)
        })),
        (None, Some(value)) => {
            for index in 0..b.module.part_count(ty).unwrap_or(0) {
                let (pointer, value) = (part(b, index), b.extract(value, index));
                b.store(pointer, value);
            }
            Rewrite::Remove
        }
    }
}
