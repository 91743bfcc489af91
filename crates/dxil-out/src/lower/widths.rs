//! Makes each access to a buffer as wide as it should be: neighbouring words go in one, and unused lanes are not read.
//!
//! ```text
//! %a = load(h, %at).x;  %b = load(h, %at + 4).x      =>      %both = load(h, %at);  %a = %both.x;  %b = %both.y
//! ```
//!
//! HLSL's `Load4` and `Store4` reach the IR word by word, and this puts them together again.

use base::{HashMap, SideTable};
use ir::{Block, Effect, Function, Inst, Module, Op, ResourceKind, Value};

use super::handles::global_of;
use crate::operation::{Operation, is_absent};

/// The positions of operands.
const ADDRESS: usize = 1;
const LOAD_MASK: usize = 3;
const FIRST_VALUE: usize = 3;
const STORE_MASK: usize = 7;

/// Says whether the shader has any such access. Leaves what it has made needless for the sweep.
pub fn fit_accesses(module: &mut Module) -> bool {
    let id = module.entry_points[0].function;
    if !module.functions[id].may_hold(|op| is_load(op) || is_store(op)) {
        return false;
    }
    let mut function = module.functions[id].take();
    let mut moved = HashMap::default();
    let mut lanes = used_lanes(&function);
    let nested = function.walk().flat_map(|inst| function.children(inst));
    for block in nested.chain([function.body]).collect::<Vec<_>>() {
        join_loads(module, &function, block, &mut lanes, &mut moved);
        join_stores(module, &mut function, block);
    }
    for inst in function.walk().collect::<Vec<_>>() {
        let op = function[inst].op;
        if let (Op::Extract(lane), &[Value::Inst(load)]) = (op, function.operands(inst))
            && let Some(&(first, distance)) = moved.get(&load)
        {
            function[inst].op = Op::Extract(lane + distance);
            function.operands_mut(inst)[0] = Value::Inst(first);
        } else if is_load(op) && function.operands(inst).len() > LOAD_MASK && lanes[inst] > 0 {
            function.operands_mut(inst)[LOAD_MASK] = module.number((1u32 << lanes[inst]) - 1).into();
        }
    }
    module.functions[id] = function;
    true
}

fn is_load(op: Op) -> bool {
    use Operation::{BufferFetch, BufferLoad, RawBufferFetch, RawBufferLoad};
    matches!(Operation::of(op), Some(BufferFetch | BufferLoad | RawBufferFetch | RawBufferLoad))
}

fn is_store(op: Op) -> bool {
    matches!(Operation::of(op), Some(Operation::BufferStore | Operation::RawBufferStore))
}

/// For each instruction, how many lanes reach up to the last that is taken from it.
fn used_lanes(function: &Function) -> SideTable<Inst, u32> {
    let mut lanes = SideTable::<Inst, u32>::with_len(function.insts.len());
    for inst in function.walk() {
        if let (Op::Extract(lane), &[Value::Inst(whole)]) = (function[inst].op, function.operands(inst)) {
            lanes[whole] = lanes[whole].max(lane + 1);
        }
    }
    lanes
}

/// Where in a buffer with byte addresses an access is: the handle, what varies of the address, and the rest of that.
type Place = (Value, Option<Value>, u32);

fn place_of(module: &Module, function: &Function, access: Inst) -> Option<Place> {
    let operands = function.operands(access);
    let resource = module.globals[global_of(function, operands[0])?].resource?;
    if resource.kind != ResourceKind::ByteAddress {
        return None;
    }
    let address = operands[ADDRESS];
    Some(match (module.as_u32(address), function.definition(address)) {
        (Some(bytes), _) => (operands[0], None, bytes),
        (_, Some((Op::Add, &[start, bytes]))) if let Some(bytes) = module.as_u32(bytes) => {
            (operands[0], Some(start), bytes)
        }
        _ => (operands[0], Some(address), 0),
    })
}

/// Notes for each load that follows on from an earlier one that other, and how many lanes further on it is.
fn join_loads(
    module: &Module,
    function: &Function,
    block: Block,
    lanes: &mut SideTable<Inst, u32>,
    moved: &mut HashMap<Inst, (Inst, u32)>,
) {
    // The loads that have room for more, by the place just after each.
    let mut open = HashMap::<Place, Inst>::default();
    for &inst in &function[block] {
        if module.effect(function, inst) >= Effect::Write {
            open.clear();
            continue;
        }
        let ty = function[inst].ty;
        if !is_load(function[inst].op) || module.types.innermost(ty).scalar().map(ir::Scalar::bits) != Some(32) {
            continue;
        }
        let Some(place @ (handle, start, bytes)) = place_of(module, function, inst) else { continue };
        let own = lanes[inst];
        let mut first = inst;
        if let Some(earlier) = open.remove(&place)
            && function[earlier].ty == ty
            && lanes[earlier] + own <= 4
        {
            moved.insert(inst, (earlier, lanes[earlier]));
            lanes[earlier] += own;
            first = earlier;
        }
        open.insert((handle, start, bytes.wrapping_add(4 * own)), first);
    }
}

/// Moves the values of a store into the next, if that follows on from it and no memory is touched in between.
fn join_stores(module: &mut Module, function: &mut Function, block: Block) {
    let mut last: Option<(Inst, Place)> = None;
    let mut gone = base::HashSet::default();
    for inst in function.blocks[block].clone() {
        if module.effect(function, inst) == Effect::Pure {
            continue;
        }
        let earlier = last.take();
        let is_word = || module.type_of(function, function.operands(inst)[FIRST_VALUE]) == ir::Type::U32;
        if !is_store(function[inst].op) || !is_word() {
            continue;
        }
        let Some((handle, start, bytes)) = place_of(module, function, inst) else { continue };
        let values_of = |store: Inst| {
            let all = function.operands(store)[FIRST_VALUE..STORE_MASK].iter().copied();
            all.filter(|&value| !is_absent(module, value)).collect::<ir::Operands>()
        };
        let own = values_of(inst);
        last = Some((inst, (handle, start, bytes.wrapping_add(4 * own.len() as u32))));
        let Some((earlier, end)) = earlier else { continue };
        let mut values = values_of(earlier);
        values.extend(own);
        if end != (handle, start, bytes) || values.len() > 4 {
            continue;
        }
        let address = function.operands(earlier)[ADDRESS];
        let operands = function.operands_mut(inst);
        operands[ADDRESS] = address;
        operands[FIRST_VALUE..][..values.len()].copy_from_slice(&values);
        operands[STORE_MASK] = module.number((1u32 << values.len()) - 1).into();
        gone.insert(earlier);
    }
    function.blocks[block].retain(|inst| !gone.contains(inst));
}
