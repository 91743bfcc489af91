//! Keeps the minimum precision of a module that was read for Direct3D.
//!
//! In the IR it is a mark on values of 32 bits, and nothing converts between the two. In HLSL it is a type, which an
//! operation takes from its operands. So an operation that needs full precision must widen those that lack it.
//!
//! ```text
//! min16float x;  float y = (float)x * 100000.0;      =>      y = float(x) * 100000.0;
//! ```
//!
//! Afterwards an instruction is marked as relaxed only if HLSL may give it such a type.

use base::Result;
use ir::{Builder, Flags, Function, Inst, Module, Op, Pointer, Rewrite, Signature, Space, Type, Value};

use super::native::Native;

/// HLSL converts no whole array to another precision. Only those in signatures have a minimum one, since that is a part
/// of how stages link, so those are copied element by element.
pub fn split_arrays(module: &mut Module) -> Result<()> {
    let is_varying_array = |module: &Module, pointer: Pointer| {
        matches!(pointer.space, Space::Input | Space::Output) && module.types.is_array(pointer.pointee)
    };
    if !module
        .globals
        .iter()
        .any(|(global, data)| data.relaxed && is_varying_array(module, module.pointer_of(global)))
    {
        return Ok(());
    }
    raise::split_whole_accesses(module, |module, _, pointer| is_varying_array(module, pointer))
}

pub fn settle(module: &mut Module) -> Result<()> {
    if !has_minimum_precision(module) {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let is_narrow = gives_narrow(b, inst);
        b.function[inst].attributes.flags.set(Flags::RELAXED, is_narrow);
        if !is_narrow && !converts_by_itself(b.function[inst].op) {
            widen_operands(b, inst);
        }
        Ok(Rewrite::Keep)
    })
}

fn has_minimum_precision(module: &Module) -> bool {
    let in_function = |function: &Function| {
        function.parameters.iter().any(|parameter| parameter.relaxed)
            || function.locals.values().any(|local| local.relaxed)
            || function
                .insts
                .values()
                .any(|data| data.attributes.flags.contains(Flags::RELAXED))
    };
    module.globals.values().any(|data| data.relaxed)
        || module
            .types
            .structs
            .values()
            .flat_map(|data| &data.members)
            .any(|member| member.relaxed)
        || module.functions.values().any(in_function)
}

/// Whether HLSL may give the result of `inst` minimum precision, and the source lets it.
fn gives_narrow(b: &Builder<'_>, inst: Inst) -> bool {
    let data = &b.function[inst];
    let operands = b.function.operands(inst);
    if !may_be_narrow(data.ty) {
        return false;
    }
    match data.op {
        Op::Load => holds_narrow(b, operands[0]),
        Op::Extract(index) if b.module.types.as_struct(b.type_of(operands[0])).is_some() => {
            b.module.types.members(b.type_of(operands[0]))[index as usize].relaxed
        }
        Op::Extract(_) | Op::Swizzle(_) | Op::ExtractLane => is_narrow(b, operands[0]),
        // These name an input, and have its type.
        Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => holds_narrow(b, operands[0]),
        Op::Native(row) => Native::of(row) == Native::GetAttributeAtVertex && holds_narrow(b, operands[0]),
        op => {
            let is_arithmetic = matches!(op, Op::Scale | Op::MatrixMul | Op::Select)
                || matches!(op.signature(), Signature::Same(..) | Signature::First(..) | Signature::Reduce(..));
            let may_lose_bits = data.attributes.flags.contains(Flags::RELAXED);
            is_arithmetic && may_lose_bits && operands.iter().any(|&operand| is_narrow(b, operand))
        }
    }
}

/// Whether `ty` is a number, a vector or a matrix that has a form with minimum precision.
pub fn may_be_narrow(ty: Type) -> bool {
    !ty.is_bool() && ty.scalar().is_some_and(|scalar| scalar.bits() == 32)
}

/// Only for a value that has been settled.
fn is_narrow(b: &Builder<'_>, value: Value) -> bool {
    match value {
        Value::Inst(inst) => b.function[inst].attributes.flags.contains(Flags::RELAXED),
        Value::Parameter(index) => b.function.parameters[index as usize].relaxed,
        _ => false,
    }
}

/// Whether the variable or the member that `place` lies in is declared with minimum precision.
fn holds_narrow(b: &Builder<'_>, place: Value) -> bool {
    match (place, b.function.definition(place)) {
        (Value::Global(global), _) => b.module.globals[global].relaxed,
        (Value::Local(local), _) => b.function.locals[local].relaxed,
        (Value::Parameter(index), _) => b.function.parameters[index as usize].relaxed,
        (_, Some((Op::Member(index), &[whole]))) => b.module.types.members(b.pointee(whole))[index as usize].relaxed,
        (_, Some((Op::Element | Op::NonUniform, &[whole, ..]))) => holds_narrow(b, whole),
        _ => false,
    }
}

/// Whether `op` is spelt so that its operands take a type that is declared or named.
fn converts_by_itself(op: Op) -> bool {
    matches!(
        op,
        Op::Store | Op::Call(_) | Op::Return | Op::Construct | Op::Splat | Op::Convert | Op::Insert(_)
    )
}

fn widen_operands(b: &mut Builder<'_>, inst: Inst) {
    b.attributes.flags.remove(Flags::RELAXED);
    for index in 0..b.function.operands(inst).len() {
        let operand = b.function.operands(inst)[index];
        let ty = b.type_of(operand);
        if is_narrow(b, operand) && may_be_narrow(ty) {
            b.function.operands_mut(inst)[index] = Native::Typed.emit(b, ty, &[operand]);
        }
    }
}
