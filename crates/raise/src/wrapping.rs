//! Does signed arithmetic on unsigned integers. The IR's wraps round, and C++ may assume that it never needs to.
//!
//! ```text
//! a * b + 1      =>      int(uint(a) * uint(b) + 1u)
//! ```

use base::{Result, SideTable};
use ir::{Builder, Inst, Module, Op, Rewrite, Scalar, Type, Value};

use super::loops::counting_step;

pub fn wrap_overflows(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if !function.insts.values().any(|data| carrier(data.op, data.ty).is_some()) {
            continue;
        }
        let mut cannot_overflow = SideTable::<Inst, bool>::default();
        for step in function.walk().filter_map(|inst| counting_step(module, function, inst)) {
            cannot_overflow[step] = true;
        }
        module.edit(id, |b| {
            b.rewrite_only(may_overflow, |b, inst| {
                let (op, ty) = (b.function[inst].op, b.function[inst].ty);
                match carrier(op, ty) {
                    Some(carrier) if !cannot_overflow[inst] => Ok(Rewrite::Replace(wrap(b, inst, carrier))),
                    _ => Ok(Rewrite::Keep),
                }
            })
        })?;
    }
    Ok(())
}

fn may_overflow(op: Op) -> bool {
    matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Negate | Op::Abs | Op::ShiftLeft)
}

/// The unsigned type to compute in, if C++ might overflow in doing `op` on a `ty`.
fn carrier(op: Op, ty: Type) -> Option<Type> {
    if !may_overflow(op) {
        return None;
    }
    let scalar = ty.scalar()?;
    if ty.is_scalar() && scalar.bits() < 32 {
        // These are widened to `int` first, which holds all but the product of two unsigned shorts.
        let overflows = op == Op::Mul && scalar == Scalar::U16 || op == Op::ShiftLeft && scalar.is_signed();
        return overflows.then_some(Type::U32);
    }
    scalar.is_signed().then(|| ty.with_scalar(scalar.to_unsigned()))
}

fn wrap(b: &mut Builder<'_>, inst: Inst, carrier: Type) -> Value {
    let (op, ty) = (b.function[inst].op, b.function[inst].ty);
    let original = b.function.copy_operands(inst);
    let mut operands = original.clone();
    // The distance of a shift keeps its type.
    let carried = if op == Op::ShiftLeft { 1 } else { operands.len() };
    for operand in &mut operands[..carried] {
        *operand = carry(b, *operand, carrier.with_lanes(b.type_of(*operand).lanes()));
    }
    let result = b.push(if op == Op::Abs { Op::Negate } else { op }, carrier, &operands).into();
    let result = b.push(Op::Convert, ty, &[result]).into();
    if op == Op::Abs { b.op(Op::Max, &[original[0], result]) } else { result }
}

/// `value` as a `carrier`. A chain of operations stays unsigned until a result has a name.
fn carry(b: &mut Builder<'_>, value: Value, carrier: Type) -> Value {
    if let Some(inst) = value.as_inst()
        && let Some((Op::Convert | Op::Bitcast, &[inner])) = b.function.definition(value)
        && b.type_of(inner) == carrier
        && !b.function.names.contains_key(&inst)
    {
        return inner;
    }
    // An offset such as (-1, -2) reads better than the large numbers that it would fold to.
    let is_negative = |&lane: &ir::Const| b.module.as_number(lane).is_some_and(|it| it.to_integer() < 0);
    if value
        .as_const()
        .is_some_and(|it| b.module.constant_operands(it).iter().any(is_negative))
    {
        return b.push(Op::Convert, carrier, &[value]).into();
    }
    b.emit(Op::Convert, carrier, &[value])
}
