//! Picks from an array of resources by a switch, where a target takes only constants as indices of those.
//!
//! ```text
//! c = texture(layers[i], uv);      =>      switch (i) {
//!                                              case 0: c = texture(layers[0], uv); break;
//!                                              default: c = texture(layers[1], uv); break;
//!                                          }
//! ```

use base::{Diagnostic, Result, SideTable, limits};
use ir::{Builder, Case, Effect, Global, Inst, Module, Op, Operands, Rewrite, Scalar, Type, Value};

use crate::ResourceClass;
use crate::slots::describe;

/// Leaves only constant indices on the arrays of resources that `needs_constants` picks.
///
/// Comes after [`passes::bind_parameters`], so that every access names its global, and while images and buffers are
/// still used by the IR's own operations.
pub fn make_indices_constant(module: &mut Module, needs_constants: impl Fn(&Module, Global) -> bool) -> Result<()> {
    let mut chosen = SideTable::<Global, bool>::default();
    let mut is_needed = false;
    for global in module.globals.handles() {
        let is_array = module.types.is_array(module.pointer_of(global).pointee);
        if is_array && ResourceClass::of(module, global).is_some() && needs_constants(module, global) {
            chosen[global] = true;
            is_needed = true;
        }
    }
    if !is_needed {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let operands = b.function.copy_operands(inst);
        if is_path(b, inst.into()) || find_pick(b, &chosen, &operands).is_none() {
            return Ok(Rewrite::Keep);
        }
        let ty = b.function[inst].ty;
        if ty == Type::VOID {
            Access { chosen: &chosen, inst, result: None }.emit(b, &operands)?;
            return Ok(Rewrite::Remove);
        }
        let result = b.local("picked", ty).into();
        Access { chosen: &chosen, inst, result: Some(result) }.emit(b, &operands)?;
        Ok(Rewrite::Replace(b.op(Op::Load, &[result])))
    })?;
    passes::remove_dead_code(module)
}

/// The arrays of resources that have an index which is marked as differing between invocations.
pub fn picked_divergently(module: &Module) -> SideTable<Global, bool> {
    let mut found = SideTable::default();
    for function in module
        .functions
        .values()
        .filter(|function| function.may_hold(|op| op == Op::NonUniform))
    {
        for inst in function.walk() {
            if let (Op::Element, &[array, index]) = (function[inst].op, function.operands(inst))
                && let Some((Op::NonUniform, _)) = function.definition(index)
                && let Value::Global(global) = function.root(array)
            {
                found[global] = true;
            }
        }
    }
    found
}

/// An index of an array of resources that is known only at run time.
#[derive(Clone, Copy)]
struct Pick {
    global: Global,
    array: Value,
    index: Value,
}

/// An instruction that uses resources, and the local that takes what it gives.
struct Access<'a> {
    chosen: &'a SideTable<Global, bool>,
    inst: Inst,
    result: Option<Value>,
}

impl Access<'_> {
    /// Emits the instruction with these `operands`, once for each resource that they may pick.
    fn emit(&self, b: &mut Builder<'_>, operands: &[Value]) -> Result<()> {
        let Some(pick) = find_pick(b, self.chosen, operands) else {
            let value = b.copy_with(self.inst, operands);
            if let Some(result) = self.result {
                b.op(Op::Store, &[result, value]);
            }
            return limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span);
        };
        let Some(count) = b.module.fixed_part_count(b.pointee(pick.array)) else {
            let name = describe(b.module, pick.global);
            let message = format!("this target picks from {name} only by a constant, unless its length is fixed");
            return Err(Diagnostic::error(b.span, message));
        };
        let is_divergent = matches!(b.function.definition(pick.index), Some((Op::NonUniform, _)));
        let takes_derivatives = b.module.effect(b.function, self.inst) == Effect::Convergent;
        match self.result {
            Some(result) if is_divergent && takes_derivatives => self.emit_all(b, operands, pick, count, result),
            _ => self.emit_switch(b, operands, pick, count),
        }
    }

    fn emit_switch(&self, b: &mut Builder<'_>, operands: &[Value], pick: Pick, count: u32) -> Result<()> {
        let (selector, switch) = (selector(b, pick), b.reserve());
        let mut cases = Vec::new();
        for element in 0..count {
            b.begin_block();
            let operands = with_index(b, operands, pick, element);
            self.emit(b, &operands)?;
            let is_default = element + 1 == count;
            let values = if is_default {
                Default::default()
            } else {
                [element.into()].into_iter().collect()
            };
            cases.push(Case { values, is_default, body: b.end_block(), falls_through: false });
        }
        b.finish_switch(switch, selector, cases);
        Ok(())
    }

    /// Derivatives are undefined in a branch that neighbours take differently, so every element is sampled.
    fn emit_all(&self, b: &mut Builder<'_>, operands: &[Value], pick: Pick, count: u32, result: Value) -> Result<()> {
        let selector = selector(b, pick);
        let mut kept = None;
        for element in 0..count {
            let operands = with_index(b, operands, pick, element);
            self.emit(b, &operands)?;
            let sampled = b.load(result);
            let is_picked = b.equals_any(selector, [element.into()]);
            kept = Some(kept.map_or(sampled, |earlier| b.select(is_picked, sampled, earlier)));
        }
        if let Some(kept) = kept {
            b.store(result, kept);
        }
        Ok(())
    }
}

fn selector(b: &mut Builder<'_>, pick: Pick) -> Value {
    let mut index = pick.index;
    while let Some((Op::NonUniform, &[inner])) = b.function.definition(index) {
        index = inner;
    }
    if b.type_of(index) == Type::U32 {
        index
    } else {
        b.convert(index, Scalar::I32)
    }
}

/// Whether `value` only leads to a resource or into one, and so cannot be kept in a variable.
fn is_path(b: &Builder<'_>, value: Value) -> bool {
    let (types, ty) = (&b.module.types, b.type_of(value));
    types.is_logical_pointer(ty) || types.is_handle(types.innermost(ty))
}

fn find_pick(b: &Builder<'_>, chosen: &SideTable<Global, bool>, operands: &[Value]) -> Option<Pick> {
    for &operand in operands {
        let Some((op, inner)) = b.function.definition(operand) else { continue };
        if !is_path(b, operand) {
            continue;
        }
        if let (Op::Element, &[array, index]) = (op, inner)
            && index.as_const().is_none()
            && let Some(global) = resource_array(b, array)
            && chosen[global]
        {
            return Some(Pick { global, array, index });
        }
        if let Some(pick) = find_pick(b, chosen, inner) {
            return Some(pick);
        }
    }
    None
}

/// The global that `pointer` is, or is a row of. An array inside a buffer lies behind a member.
fn resource_array(b: &Builder<'_>, mut pointer: Value) -> Option<Global> {
    while let Some((Op::Element | Op::NonUniform, operands)) = b.function.definition(pointer) {
        pointer = operands[0];
    }
    pointer.as_global()
}

/// `operands`, with the ways to resources walked again and `element` in place of the index.
fn with_index(b: &mut Builder<'_>, operands: &[Value], pick: Pick, element: u32) -> Operands {
    let mut changed = Operands::from_slice(operands);
    for operand in &mut changed {
        let Some(step) = operand.as_inst() else { continue };
        if !is_path(b, *operand) {
            continue;
        }
        let old = b.function.copy_operands(step);
        let mut new = with_index(b, &old, pick, element);
        // An array of samplers that goes by the same index is settled here too.
        if b.function[step].op == Op::Element
            && old[1] == pick.index
            && resource_array(b, old[0]).is_some()
            && b.module.fixed_part_count(b.pointee(old[0])) > Some(element)
        {
            new[1] = b.number(element);
        }
        *operand = b.copy_with(step, &new);
    }
    changed
}
