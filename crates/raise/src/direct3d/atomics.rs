//! Atomic operations. HLSL has them all for integers; of floats it can only exchange the bits.
//!
//! ```text
//! old = atomicAdd(sum, x);      =>      old = load(sum);
//!                                       do { expected = old; old = compare_exchange(sum, expected, expected + x); }
//!                                       while (asuint(old) != asuint(expected));
//! ```

use base::{Diagnostic, Result};
use ir::{Atomic, Builder, Inst, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};

use super::bindings::kind_of;
use super::{Options, Version, was_read_for_direct3d};

/// Refuses the types that HLSL has no atomics on, and leaves no arithmetic on floats.
pub fn lower(module: &mut Module, options: &Options) -> Result<()> {
    module.rewrite_only(
        |op| matches!(op, Op::Atomic(..)),
        |b, inst| lower_one(b, inst, options).map_err(|error| error.or_at(b.span)),
    )
}

fn lower_one(b: &mut Builder<'_>, inst: Inst, options: &Options) -> Result<Rewrite> {
    let Op::Atomic(atomic, scope, semantics) = b.function[inst].op else { return Ok(Rewrite::Keep) };
    let operands = b.function.copy_operands(inst);
    let Some(place) = b.module.types.as_pointer(b.type_of(operands[0])) else { return Ok(Rewrite::Keep) };
    // A byte-address buffer has no types, so there a float's bits are an integer.
    let is_raw = place.space == Space::StorageBuffer && !is_in_structured_buffer(b, operands[0]);
    if place.pointee == Type::of(Scalar::F64) && !is_raw {
        return Err(Diagnostic::unsupported(
            b.span,
            "an atomic operation on a double outside a buffer in HLSL",
        ));
    }
    check_type(b, place.pointee, options)?;
    if !place.pointee.is_float() || matches!(atomic, Atomic::Store | Atomic::Exchange) {
        return Ok(Rewrite::Keep);
    }
    if !is_raw {
        options.require("this atomic operation on a float outside a buffer", Version(6, 0))?;
    }
    let compare_exchange = Op::Atomic(Atomic::CompareExchange, scope, semantics);
    let arithmetic = match atomic {
        Atomic::Add => Op::Add,
        Atomic::Sub => Op::Sub,
        Atomic::Min => Op::MinNumber,
        Atomic::Max => Op::MaxNumber,
        Atomic::Load if !is_raw => {
            let zero = b.zero(place.pointee);
            return Ok(Rewrite::Replace(b.op(compare_exchange, &[operands[0], zero, zero])));
        }
        _ => return Ok(Rewrite::Keep),
    };
    if b.module.entry_points[0].stage == Stage::Fragment {
        options.require("atomic arithmetic on floats in a pixel shader", Version(6, 6))?;
    }
    Ok(Rewrite::Replace(retry(b, compare_exchange, operands[0], arithmetic, operands[1])))
}

fn is_in_structured_buffer(b: &Builder<'_>, place: Value) -> bool {
    let kind = b.function.root(place).as_global().and_then(|global| kind_of(b.module, global));
    was_read_for_direct3d(b.module) && kind.is_some_and(ir::ResourceKind::is_structured)
}

fn check_type(b: &Builder<'_>, ty: Type, options: &Options) -> Result<()> {
    let what = match ty.scalar() {
        _ if !ty.is_scalar() => "an atomic operation on a vector in HLSL",
        Some(Scalar::I32 | Scalar::U32 | Scalar::F32) => return Ok(()),
        Some(Scalar::I64 | Scalar::U64 | Scalar::F64) => {
            return options.require_for_direct3d("a 64-bit atomic operation", Version(6, 6));
        }
        _ => "an atomic operation on fewer than 32 bits in HLSL",
    };
    Err(Diagnostic::unsupported(b.span, what))
}

/// Applies `arithmetic` to `place` and `operand`, again and again until no other invocation has come between, and gives
/// the old value. The first guess is zero: if that is wrong, the failed exchange reads the true one.
fn retry(b: &mut Builder<'_>, compare_exchange: Op, place: Value, arithmetic: Op, operand: Value) -> Value {
    let ty = b.type_of(operand);
    let bits = if ty == Type::F32 { Type::U32 } else { Type::of(Scalar::U64) };
    let old = b.local("old", ty).into();
    let zero = b.zero(ty);
    b.store(old, zero);
    let target = b.reserve();
    let body = b.block(|b| {
        let expected = b.load(old);
        let new = b.op(arithmetic, &[expected, operand]);
        let found = b.op(compare_exchange, &[place, new, expected]);
        b.store(old, found);
        // As floats, a NaN would never equal itself.
        let both = [found, expected].map(|value| b.bitcast(value, bits));
        let mut is_done = b.op(Op::Equal, &both);
        if b.module.entry_points[0].stage == Stage::Fragment {
            // A helper's exchange does nothing and gives anything, so it might never succeed.
            let is_helper = b.op(Op::IsHelper, &[]);
            is_done = b.op(Op::Or, &[is_done, is_helper]);
        }
        b.if_then(is_done, |b| b.exit(Op::Break(target)));
    });
    let continuing = b.block(|_| {});
    b.finish(target, Op::Loop { body, continuing }, &[]);
    b.load(old)
}
