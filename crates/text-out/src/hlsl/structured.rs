//! Keeps the structured buffers of a module that was read for Direct3D, with their counters.
//!
//! In the IR a counter is a buffer of its own, which atomic operations step.
//!
//! ```text
//! i = atomicAdd(counter, 1);                 =>      i = buffer.IncrementCounter();
//! buffer[atomicAdd(counter, 1)] = x;         =>      buffer.Append(x);
//! ```

use std::rc::Rc;

use base::{HashMap, Result, SideTable};
use ir::{
    Builder, Function, Global, Inst, Member, Module, Op, ResourceKind, Rewrite, Scalar, StructData, Type, TypeData,
    Value,
};
use raise::{Field, Shape, Stored};

use super::bindings::kind_of;
use super::native::Native;

pub fn lower(module: &mut Module) -> Result<()> {
    wrap_elements(module)?;
    let mut owners = HashMap::default();
    for (global, data) in module.globals.iter() {
        if let Some(counter) = data.counter {
            owners.insert(counter, global);
        }
    }
    if owners.is_empty() {
        return Ok(());
    }
    settle_kinds(module, &owners);
    module.rewrite(|b, inst| Ok(lower_one(b, inst, &owners)))?;
    passes::remove_dead_code(module)?;
    module.retain_globals(|global, _| !owners.contains_key(&global));
    Ok(())
}

/// The member that stands for all the elements of the structured buffer `global`.
pub fn elements(module: &Module, global: Global) -> &Member {
    &module.types.members(raise::element_of(module, global))[0]
}

/// Whether `pointer` leads to the whole of one structured buffer, which HLSL does not tell from its elements.
pub fn is_whole_buffer(module: &Module, function: &Function, pointer: Value) -> bool {
    let Some(global) = function.root(pointer).as_global() else { return false };
    kind_of(module, global).is_some_and(ResourceKind::is_structured)
        && module.types.pointee(module.type_of(function, pointer)) == raise::element_of(module, global)
}

/// Puts an element that is a matrix or an array in a struct: DXC ignores the order of a matrix in angle brackets.
pub fn wrap_elements(module: &mut Module) -> Result<()> {
    let mut wrapped = SideTable::default();
    for global in module.globals.handles() {
        if !kind_of(module, global).is_some_and(ResourceKind::is_structured) {
            continue;
        }
        let all = elements(module, global).clone();
        let element = module.types.part(all.ty, 0).unwrap_or_default();
        if !element.is_matrix() && !module.types.is_array(element) {
            continue;
        }
        let name = format!("{}_element", module.globals[global].name).into();
        let members = vec![Member { name: "value".into(), ty: element, ..all.clone() }];
        let wrapper = module.types.add_struct(StructData { name, members, ..StructData::default() });
        let wrapper = Stored::new(element, wrapper, Shape::Wrapped(Stored::same(element)));
        let list = Stored::new(all.ty, module.array_of(wrapper.ty, None), Shape::Elements(wrapper));

        let members = vec![Member::new(all.name, list.ty)];
        let block = module.types.add_struct(StructData { members, ..StructData::default() });
        let whole = module.pointer_of(global).pointee;
        let block = Stored::new(module.types.innermost(whole), block, Shape::Members(vec![Field::At(0, list)]));
        wrapped[global] = Some(in_array(module, whole, block));
    }
    raise::relocate(module, &wrapped)
}

/// One `buffer`, or as many as `whole` is an array of.
fn in_array(module: &mut Module, whole: Type, buffer: Rc<Stored>) -> Rc<Stored> {
    let TypeData::Array { length, .. } = module.types.get(whole) else { return buffer };
    Stored::new(whole, module.array_of(buffer.ty, length), Shape::Elements(buffer))
}

/// How code uses a buffer that has a counter.
#[derive(Clone, Copy, Default)]
struct Tally {
    steps: u32,
    whole_elements: u32,
    has_other_accesses: bool,
}

/// `Append` and `Consume` need one access to a whole element for each step of the counter, as the source had. Where
/// passes have changed that, the buffer becomes a `RWStructuredBuffer`, which is the same to Direct3D.
fn settle_kinds(module: &mut Module, owners: &HashMap<Global, Global>) {
    let mut tallies = SideTable::<Global, Tally>::default();
    for function in module.functions.values() {
        for inst in function
            .walk()
            .filter(|&inst| matches!(function[inst].op, Op::Load | Op::Store | Op::Atomic(..)))
        {
            let place = function.operands(inst)[0];
            let Some(global) = function.root(place).as_global() else { continue };
            if let Some(&owner) = owners.get(&global) {
                tallies[owner].steps += 1;
            } else if buffer_around(module, function, place).is_some() {
                tallies[global].whole_elements += 1;
            } else {
                tallies[global].has_other_accesses = true;
            }
        }
    }
    for &owner in owners.values() {
        let tally = tallies[owner];
        if let Some(resource) = &mut module.globals[owner].resource
            && (tally.has_other_accesses || tally.steps != tally.whole_elements)
        {
            resource.kind = ResourceKind::Structured;
        }
    }
}

/// The structured buffer that `place` is one whole element of.
fn buffer_around(module: &Module, function: &Function, place: Value) -> Option<Value> {
    let (Op::Element, &[list, _]) = function.definition(place)? else { return None };
    let (Op::Member(_), &[buffer]) = function.definition(list)? else { return None };
    is_whole_buffer(module, function, buffer).then_some(buffer)
}

fn is_stack(module: &Module, global: Global) -> bool {
    matches!(kind_of(module, global), Some(ResourceKind::Append | ResourceKind::Consume))
}

fn lower_one(b: &mut Builder<'_>, inst: Inst, owners: &HashMap<Global, Global>) -> Rewrite {
    let op = b.function[inst].op;
    let operands = b.function.copy_operands(inst);
    if op == Op::Add {
        return decremented_counter(b, &operands).into();
    }
    if !matches!(op, Op::Load | Op::Store | Op::Atomic(..)) {
        return Rewrite::Keep;
    }
    let Some(global) = b.function.root(operands[0]).as_global() else { return Rewrite::Keep };
    if let Some(&owner) = owners.get(&global) {
        // The access that follows takes the step.
        if is_stack(b.module, owner) {
            return Rewrite::Replace(b.number(0));
        }
        return Rewrite::Replace(step(b, owner, operands[0], operands[1]));
    }
    if !is_stack(b.module, global) {
        return Rewrite::Keep;
    }
    let Some(buffer) = buffer_around(b.module, b.function, operands[0]) else { return Rewrite::Keep };
    if op == Op::Load {
        return Rewrite::Replace(Native::Consume.emit(b, b.function[inst].ty, &[buffer]));
    }
    Native::Append.emit(b, Type::VOID, &[buffer, operands[1]]);
    Rewrite::Remove
}

/// Steps the `counter` of `owner` by an `amount` of 1 or -1, and gives its old value.
fn step(b: &mut Builder<'_>, owner: Global, counter: Value, amount: Value) -> Value {
    let buffer = same_way_into(b, owner, counter);
    if b.module.as_u32(amount) == Some(1) {
        let old = Native::IncrementCounter.emit(b, Type::U32, &[buffer]);
        return b.convert(old, Scalar::I32);
    }
    let new = Native::DecrementCounter.emit(b, Type::U32, &[buffer]);
    let new = b.convert(new, Scalar::I32);
    let one = b.number(1);
    b.op(Op::Add, &[new, one])
}

/// What `DecrementCounter` gave, if the `terms` of a sum only take back the 1 that [`step`] added to it.
fn decremented_counter(b: &Builder<'_>, terms: &[Value]) -> Option<Value> {
    let (Op::Add, &[new, one]) = b.function.definition(terms[0])? else { return None };
    let (Op::Convert | Op::Bitcast, &[call]) = b.function.definition(new)? else { return None };
    let (Op::Native(row), _) = b.function.definition(call)? else { return None };
    let cancels = b.module.as_u32(one) == Some(1) && b.module.as_number(terms[1]) == Some((-1).into());
    (cancels && Native::of(row) == Native::DecrementCounter).then_some(new)
}

/// The buffer in `owner` that has the indices by which `counter` lies in an array of counters.
fn same_way_into(b: &mut Builder<'_>, owner: Global, counter: Value) -> Value {
    match b.function.definition(counter) {
        Some((Op::Element, &[counters, index])) => {
            let buffers = same_way_into(b, owner, counters);
            b.element(buffers, index)
        }
        Some((_, &[outer])) => same_way_into(b, owner, outer),
        _ => owner.into(),
    }
}
