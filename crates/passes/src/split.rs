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
pub const MOST_PARTS: u32 = 128;

/// Splits the locals whose types `wanted` accepts, to any depth.
pub fn split(b: &mut Builder<'_>, wanted: &dyn Fn(&Module, Type) -> bool) -> Result<bool> {
    let mut changed = false;
    while let Some(chosen) = splittable(b, wanted) {
        let mut parts = HashMap::default();
        let is_access = |op| matches!(op, Op::Load | Op::Store | Op::Member(_) | Op::Element);
        b.rewrite_only(is_access, |b, inst| Ok(rewrite(b, inst, &chosen, &mut parts)))?;
        changed = true;
    }
    Ok(changed)
}

/// The part that `inst` points to, if it is an access by a known index.
fn known_part(b: &Builder<'_>, inst: Inst) -> Option<(Value, u32)> {
    match (b.function[inst].op, b.function.operands(inst)) {
        (Op::Member(index), &[whole]) => Some((whole, index)),
        (Op::Element, &[whole, index]) => {
            let index = b.module.as_u32(index)?;
            let count = b.module.fixed_part_count(b.pointee(whole))?;
            (index < count).then_some((whole, index))
        }
        _ => None,
    }
}

/// The locals to split by one level, if there are any.
fn splittable(b: &Builder<'_>, wanted: &dyn Fn(&Module, Type) -> bool) -> Option<SideTable<Local, bool>> {
    let function = &*b.function;
    if function
        .locals
        .values()
        .all(|local| b.module.types.pointee(local.ty).is_scalar())
    {
        return None;
    }
    // A local gains if a part of it is reached, or if it holds a resource. Any other use of its address fixes it.
    let count = function.locals.len();
    let [mut gains, mut is_fixed, mut is_accessed] = [(); 3].map(|()| SideTable::<Local, bool>::with_len(count));
    for inst in function.walk() {
        let data = &function[inst];
        let is_access = matches!(data.op, Op::Load | Op::Store) && !data.attributes.flags.contains(Flags::VOLATILE);
        let mut operands = function.operands(inst);
        if is_access && let Some(&Value::Local(local)) = operands.split_off_first() {
            is_accessed[local] = true;
        }
        for &operand in operands {
            match operand {
                Value::Local(local) if known_part(b, inst).is_some() => gains[local] = true,
                Value::Local(local) => is_fixed[local] = true,
                // A lane has no local of its own, so a pointer to one can only be loaded from and stored to.
                Value::Inst(source) if matches!(function[source].op, Op::Element) => {
                    if let whole @ Value::Local(local) = function.operands(source)[0] {
                        is_fixed[local] |= b.pointee(whole).is_vector();
                    }
                }
                _ => {}
            }
        }
    }
    let mut any = false;
    for local in function.locals.handles() {
        let ty = b.pointee(local.into());
        if !(gains[local] || is_accessed[local] && crate::route::holds_resource(b.module, ty)) {
            continue;
        }
        let most = if b.module.types.is_array(ty) { MOST_PARTS } else { u32::MAX };
        gains[local] = !is_fixed[local]
            && b.module.fixed_part_count(ty).is_some_and(|count| count <= most)
            && wanted(b.module, ty);
        any |= gains[local];
    }
    any.then_some(gains)
}

/// Turns an access to one of the `chosen` locals into accesses to its `parts`, which are made as they are needed.
fn rewrite(
    b: &mut Builder<'_>,
    inst: Inst,
    chosen: &SideTable<Local, bool>,
    parts: &mut HashMap<(Local, u32), Value>,
) -> Rewrite {
    let op = b.function[inst].op;
    let Some(&first) = b.function.operands(inst).first() else { return Rewrite::Keep };
    let stored = (op == Op::Store).then(|| b.function.operands(inst)[1]);
    // A split local has no pointers to its parts left, so this can only be one to a vector's lane.
    if let Value::Inst(access) = first
        && let Some((vector @ Value::Local(local), lane)) = known_part(b, access)
        && chosen[local]
    {
        let whole = b.load(vector);
        let Some(value) = stored else { return Rewrite::Replace(b.extract(whole, lane)) };
        let updated = b.op(Op::Insert(lane), &[whole, value]);
        b.store(vector, updated);
        return Rewrite::Remove;
    }
    let Some(local) = first.as_local().filter(|&local| chosen[local]) else { return Rewrite::Keep };
    let ty = b.pointee(first);
    if ty.is_vector() {
        return if op == Op::Element { Rewrite::Remove } else { Rewrite::Keep };
    }
    let mut part =
        |b: &mut Builder<'_>, index: u32| *parts.entry((local, index)).or_insert_with(|| new_part(b, local, index));
    match (known_part(b, inst), stored) {
        (Some((_, index)), _) => Rewrite::Replace(part(b, index)),
        (None, None) => Rewrite::Replace(b.construct_with(ty, |b, index| {
            let pointer = part(b, index);
            b.load(pointer)
        })),
        (None, Some(value)) => {
            for index in 0..b.module.part_count(ty).unwrap_or(0) {
                let pointer = part(b, index);
                let value = b.extract(value, index);
                b.store(pointer, value);
            }
            Rewrite::Remove
        }
    }
}

/// A local for one part of `local`, named after both where both have names.
fn new_part(b: &mut Builder<'_>, local: Local, index: u32) -> Value {
    let ty = b.pointee(local.into());
    let whole = &b.function.locals[local];
    let member = b.module.types.members(ty).get(index as usize);
    let name = match member {
        Some(member) if !whole.name.is_empty() && !member.name.is_empty() => {
            format!("{}_{}", whole.name, member.name).into()
        }
        _ => whole.name.clone(),
    };
    let relaxed = whole.relaxed || member.is_some_and(|member| member.relaxed);
    let part = b.local(name, b.module.types.part(ty, index).unwrap_or_default());
    b.function.locals[part].relaxed = relaxed;
    b.describe_part(part, local, index);
    part.into()
}
