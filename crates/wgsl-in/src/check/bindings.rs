//! wgpu's `binding_array`: an array of textures, samplers, acceleration structures or buffers at one binding.

use base::{Result, Span};
use ir::{Builder, Effect, Op, Space, Value};

use super::{Checker, fail};
use crate::types::{Array, Ty};

/// How far back an index is followed before it is taken to vary.
const DEEPEST_INDEX: u32 = 6;

pub fn declare(c: &mut Checker, array: Array, span: Span) -> Result<Ty> {
    if !array.element.is_handle() && !c.types.facts(array.element).is_plain {
        return fail(span, format!("a binding array cannot hold `{}`", c.types.spell(array.element)));
    }
    Ok(c.types.binding_array(array))
}

/// The pointer to one resource. WGSL has no mark for an index that varies, so each gets one that is not plainly uniform.
pub fn element(b: &mut Builder, array: Value, mut index: Value) -> Value {
    if !is_uniform(b, index, DEEPEST_INDEX) {
        index = b.op(Op::NonUniform, &[index]);
    }
    b.element(array, index)
}

/// Whether `value` is made of nothing but constants, uniforms and immediates.
fn is_uniform(b: &Builder, value: Value, depth: u32) -> bool {
    match value {
        Value::Const(_) => true,
        Value::Global(global) => matches!(b.module.pointer_of(global).space, Space::Uniform | Space::PushConstant),
        Value::Inst(inst) if depth > 0 => {
            (b.function[inst].op == Op::Load || b.module.effect(b.function, inst) == Effect::Pure)
                && b.function
                    .operands(inst)
                    .iter()
                    .all(|&operand| is_uniform(b, operand, depth - 1))
        }
        _ => false,
    }
}
