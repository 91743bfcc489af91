//! Picks at run time among separate resources that an array has gathered, as a flattened array of resources does. Each
//! use is repeated for each resource.
//!
//! ```text
//! sample (load element($maps, %i)), %uv      =>      if %i < 1 { sample @map_0, %uv } else { sample @map_1, %uv }
//! ```

use std::ops::Range;

use base::{Result, limits};
use ir::{Builder, Inst, Op, Operands, Rewrite, Scalar, Type, Value};

use crate::route::holds_resource;

/// A longer array is never split, so its resources could not be followed anyway.
const MOST_RESOURCES: u32 = crate::split::MOST_PARTS;

/// Turns each load from a local array of resources, at an index that is not known, into selections among its elements.
pub fn select_elements(b: &mut Builder<'_>) -> Result<()> {
    b.rewrite(|b, inst| {
        let Some((Op::Load, &[pointer])) = b.function.definition(inst.into()) else { return Ok(Rewrite::Keep) };
        let Some((Op::Element, &[array, index])) = b.function.definition(pointer) else { return Ok(Rewrite::Keep) };
        let is_picked = b.function.root(array).as_local().is_some()
            && index.as_const().is_none()
            && holds_resource(b.module, b.function[inst].ty);
        Ok(match b.module.fixed_part_count(b.pointee(array)) {
            Some(count @ 1..=MOST_RESOURCES) if is_picked => {
                let index = b.convert(index, Scalar::U32);
                Rewrite::Replace(select_among(b, array, index, 0..count))
            }
            _ => Rewrite::Keep,
        })
    })
}

/// Halves the `range` each time, so that the branches will not nest deeply.
fn select_among(b: &mut Builder<'_>, array: Value, index: Value, range: Range<u32>) -> Value {
    let middle = range.start.midpoint(range.end);
    if middle == range.start {
        let element = b.access(array, middle);
        return b.load(element);
    }
    let bound = b.number(middle);
    let is_early = b.op(Op::Less, &[index, bound]);
    let early = select_among(b, array, index, range.start..middle);
    let late = select_among(b, array, index, middle..range.end);
    b.select(is_early, early, late)
}

/// Moves each use of a selected resource into a branch on the selection's condition.
pub fn branch_on_selections(b: &mut Builder<'_>) -> Result<()> {
    b.rewrite(|b, inst| {
        let operands = b.function.copy_operands(inst);
        if b.function[inst].op == Op::Select || selection(b, &operands).is_none() {
            return Ok(Rewrite::Keep);
        }
        repeat(b, inst, operands).map(Rewrite::Replace)
    })
}

/// The position of the first operand that selects a resource, and that selection's own operands.
fn selection(b: &Builder<'_>, operands: &[Value]) -> Option<(usize, [Value; 3])> {
    operands
        .iter()
        .enumerate()
        .find_map(|(at, &operand)| match b.function.definition(operand)? {
            (Op::Select, &[condition, accept, reject]) if holds_resource(b.module, b.type_of(operand)) => {
                Some((at, [condition, accept, reject]))
            }
            _ => None,
        })
}

/// Emits `inst` for each resource that its `operands` may be, and gives its value.
fn repeat(b: &mut Builder<'_>, inst: Inst, mut operands: Operands) -> Result<Value> {
    limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
    limits::BLOCK_DEPTH.check(b.depth(), b.span)?;
    let data = b.function[inst];
    let Some((at, [condition, accept, reject])) = selection(b, &operands) else {
        let copy = b.push(data.op, data.ty, &operands);
        b.function[copy].attributes = data.attributes;
        return Ok(copy.into());
    };
    let mut with = |b: &mut Builder<'_>, resource| {
        operands[at] = resource;
        repeat(b, inst, operands.clone())
    };
    // No local may hold what is still a resource, or a pointer into one, so the selection moves on to its uses.
    if holds_resource(b.module, data.ty) {
        let accept = with(b, accept)?;
        let reject = with(b, reject)?;
        return Ok(b.select(condition, accept, reject));
    }
    let result = (data.ty != Type::VOID).then(|| Value::from(b.local("", data.ty)));
    let mut arm = |b: &mut Builder<'_>, resource| {
        b.begin_block();
        let value = with(b, resource)?;
        if let Some(result) = result {
            b.store(result, value);
        }
        Ok::<_, base::Diagnostic>(b.end_block())
    };
    let then = arm(b, accept)?;
    let otherwise = arm(b, reject)?;
    let branch = b.branch(condition, then, otherwise);
    Ok(result.map_or(branch.into(), |result| b.load(result)))
}
