//! The `Interlocked` functions, and the methods of that name of a byte address buffer.

use base::Result;
use ir::Atomic::{Add, And, CompareExchange, Exchange, Max, Min, Or, Xor};
use ir::{Atomic, Effect, Op, Operands, Scope, Semantics, Space, Value};

use super::Action::Writes;
use super::buffer::word;
use super::{Call, Group, table};
use crate::atomic_views::reinterpret;
use crate::objects::Buffer::{Ordered, Writable};
use crate::objects::Kind;

/// Each writes the old value to its last argument, if it has an `out` one.
pub(super) const GROUPS: &[Group] = &[
    Group {
        receiver: None,
        rows: table! {
            "InterlockedAdd" "void (ref T, T, ? out T) atomic" => Writes(|call| on_place(call, Add));
            "InterlockedAdd" "void (ref T, T, ? out T) floating" => Writes(|call| on_place(call, Add));
            "InterlockedMin" "void (ref T, T, ? out T) atomic" => Writes(|call| on_place(call, Min));
            "InterlockedMax" "void (ref T, T, ? out T) atomic" => Writes(|call| on_place(call, Max));
            "InterlockedAnd" "void (ref T, T, ? out T) atomic" => Writes(|call| on_place(call, And));
            "InterlockedOr" "void (ref T, T, ? out T) atomic" => Writes(|call| on_place(call, Or));
            "InterlockedXor" "void (ref T, T, ? out T) atomic" => Writes(|call| on_place(call, Xor));
            "InterlockedExchange" "void (ref T, T, out T) number" => Writes(|call| on_place(call, Exchange));
            "InterlockedCompareExchange" "void (ref T, T, T, out T) atomic" => Writes(|call| on_place(call, CompareExchange));
            "InterlockedCompareStore" "void (ref T, T, T) atomic" => Writes(|call| on_place(call, CompareExchange));
            "InterlockedCompareExchangeFloatBitwise" "void (ref float, float, float, out float)" => Writes(|call| on_place(call, CompareExchange));
            "InterlockedCompareStoreFloatBitwise" "void (ref float, float, float)" => Writes(|call| on_place(call, CompareExchange));
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::ByteAddress(Writable | Ordered))),
        rows: table! {
            "InterlockedAdd" "void (uint, T, ? out T) word" => Writes(|call| on_word(call, Add));
            "InterlockedMin" "void (uint, T, ? out T) word" => Writes(|call| on_word(call, Min));
            "InterlockedMax" "void (uint, T, ? out T) word" => Writes(|call| on_word(call, Max));
            "InterlockedAnd" "void (uint, T, ? out T) word" => Writes(|call| on_word(call, And));
            "InterlockedOr" "void (uint, T, ? out T) word" => Writes(|call| on_word(call, Or));
            "InterlockedXor" "void (uint, T, ? out T) word" => Writes(|call| on_word(call, Xor));
            "InterlockedExchange" "void (uint, uint, out uint)" => Writes(|call| on_word(call, Exchange));
            "InterlockedCompareExchange" "void (uint, uint, uint, out uint)" => Writes(|call| on_word(call, CompareExchange));
            "InterlockedCompareStore" "void (uint, uint, uint)" => Writes(|call| on_word(call, CompareExchange));
            "InterlockedExchangeFloat" "void (uint, float, out float)" => Writes(|call| on_word(call, Exchange));
            "InterlockedCompareExchangeFloatBitwise" "void (uint, float, float, out float)" => Writes(|call| on_word(call, CompareExchange));
            "InterlockedCompareStoreFloatBitwise" "void (uint, float, float)" => Writes(|call| on_word(call, CompareExchange));
            "InterlockedAdd64" "void (uint, ulong, ? out ulong)" => Writes(|call| on_pair(call, Add));
            "InterlockedMin64" "void (uint, T, ? out T) atomic" => Writes(|call| on_pair(call, Min));
            "InterlockedMax64" "void (uint, T, ? out T) atomic" => Writes(|call| on_pair(call, Max));
            "InterlockedAnd64" "void (uint, ulong, ? out ulong)" => Writes(|call| on_pair(call, And));
            "InterlockedOr64" "void (uint, ulong, ? out ulong)" => Writes(|call| on_pair(call, Or));
            "InterlockedXor64" "void (uint, ulong, ? out ulong)" => Writes(|call| on_pair(call, Xor));
            "InterlockedExchange64" "void (uint, ulong, out ulong)" => Writes(|call| on_pair(call, Exchange));
            "InterlockedCompareExchange64" "void (uint, ulong, ulong, out ulong)" => Writes(|call| on_pair(call, CompareExchange));
            "InterlockedCompareStore64" "void (uint, ulong, ulong)" => Writes(|call| on_pair(call, CompareExchange));
        },
    },
];

/// `pointer`, and then the operands that start at the argument `first`, in the IR's order.
fn operands(call: &mut Call<'_, '_>, op: Atomic, pointer: Value, first: usize) -> Result<Operands> {
    let count = 1 + usize::from(op == CompareExchange);
    let mut operands = call.l.values(&call.arguments[first..first + count])?;
    operands.push(pointer);
    operands.reverse();
    Ok(operands)
}

/// An operation on the variable, element or texel that the first argument is.
fn on_place(call: &mut Call<'_, '_>, op: Atomic) -> Result<Value> {
    let place = call.l.target(call.arguments[0])?;
    let pointer = call.l.pointer(&place)?;
    let space = pointer
        .and_then(|it| call.l.b.module.types.as_pointer(call.l.b.type_of(it)))
        .map(|it| it.space);
    let (pointer, scope) = match pointer.zip(space) {
        Some((pointer, Space::Workgroup | Space::TaskPayloadWorkgroupEXT)) => (pointer, Scope::Workgroup),
        Some((pointer, Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Image)) => (pointer, Scope::Device),
        _ => return call.error("an atomic operation needs `groupshared` memory or a writable resource"),
    };
    let mut operands = operands(call, op, pointer, 1)?;
    let b = &mut call.l.b;
    let ty = b.pointee(pointer);
    // SPIR-V compares and swaps only integers.
    if op == CompareExchange && ty.is_float() {
        operands[0] = reinterpret(b, pointer, ir::Type::U32);
        for value in &mut operands[1..] {
            *value = b.bitcast(*value, ir::Type::U32);
        }
    }
    let old = b.op(Op::Atomic(op, scope, Semantics::empty()), &operands);
    let old = b.bitcast(old, ty);
    call.give(operands.len(), old, call.type_of(1))
}

/// An operation on the word at an address in a byte address buffer.
fn on_word(call: &mut Call<'_, '_>, op: Atomic) -> Result<Value> {
    let buffer = call.value(0)?;
    let address = call.value(1)?;
    let ty = call.type_of(2);
    let pointer = word(call, buffer, address, 0);
    let mut operands = operands(call, op, pointer, 2)?;
    let b = &mut call.l.b;
    // An exchange keeps the bits of a float, and arithmetic converts its value.
    let is_bitwise = matches!(op, Exchange | CompareExchange);
    let is_signed = ty.scalar() == Some(ir::Scalar::I32);
    for value in &mut operands[1..] {
        *value = if is_bitwise {
            b.bitcast(*value, ir::Type::U32)
        } else {
            b.convert(*value, ir::Scalar::U32)
        };
    }
    let old = if is_signed && matches!(op, Min | Max) {
        // The buffer's words are unsigned, and the IR takes the signedness of an atomic operation from its type.
        let scope = b.number(Scope::Device as u32);
        let semantics = b.number(0u32);
        let op = if op == Min { spirv::Op::AtomicSMin } else { spirv::Op::AtomicSMax };
        b.raw(op, Effect::Write, ir::Type::U32, &[pointer, scope, semantics, operands[1]])
    } else {
        b.op(Op::Atomic(op, Scope::Device, Semantics::empty()), &operands)
    };
    let ty = if is_bitwise || is_signed { ty } else { sema::Type::U32 };
    let lowered = call.l.lower_type(ty);
    let old = call.l.b.bitcast(old, lowered);
    call.give(operands.len() + 1, old, ty)
}

/// An operation on the 64 bits of two words.
fn on_pair(call: &mut Call<'_, '_>, op: Atomic) -> Result<Value> {
    let buffer = call.value(0)?;
    let address = call.value(1)?;
    let ty = call.type_of(2);
    let first = word(call, buffer, address, 0);
    let lowered = call.l.lower_type(ty);
    let pointer = reinterpret(&mut call.l.b, first, lowered);
    let operands = operands(call, op, pointer, 2)?;
    let old = call.l.b.op(Op::Atomic(op, Scope::Device, Semantics::empty()), &operands);
    call.give(operands.len() + 1, old, ty)
}
