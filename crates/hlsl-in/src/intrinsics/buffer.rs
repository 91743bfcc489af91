//! The methods of structured and byte address buffers, and atomic operations.

use base::{Diagnostic, Result, limits};
use ir::{Atomic, Effect, LayoutData, Op, Operands, Scalar, Scope, Semantics, Space, Value};
use sema::{Shape, Type};

use super::Action::{Reads, Writes};
use super::packing::with_number;
use super::{Call, Group, table};
use crate::objects::Buffer::{Append, Consume, Ordered, ReadOnly, Writable};
use crate::objects::Kind;

macro_rules! atomics {
    ($lower:ident $plain:literal $exchange:literal $compare:literal $compare_store:literal $($rest:tt)*) => { table! {
        "InterlockedAdd" $plain => Writes(|call| $lower(call, Atomic::Add));
        "InterlockedMin" $plain => Writes(|call| $lower(call, Atomic::Min));
        "InterlockedMax" $plain => Writes(|call| $lower(call, Atomic::Max));
        "InterlockedAnd" $plain => Writes(|call| $lower(call, Atomic::And));
        "InterlockedOr" $plain => Writes(|call| $lower(call, Atomic::Or));
        "InterlockedXor" $plain => Writes(|call| $lower(call, Atomic::Xor));
        "InterlockedExchange" $exchange => Writes(|call| $lower(call, Atomic::Exchange));
        "InterlockedCompareExchange" $compare => Writes(|call| $lower(call, Atomic::CompareExchange));
        "InterlockedCompareStore" $compare_store => Writes(|call| $lower(call, Atomic::CompareExchange));
        $($rest)*
    } };
}

pub(super) const GROUPS: &[Group] = &[
    Group {
        receiver: None,
        rows: atomics! {
            atomic "void (ref T, T, ? out T) atomic" "void (ref T, T, out T) number" "void (ref T, T, T, out T) atomic" "void (ref T, T, T) atomic"
            "InterlockedAdd" "void (ref T, T, ? out T) floating" => Writes(|call| atomic(call, Atomic::Add));
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::ByteAddress(Writable | Ordered))),
        rows: atomics! {
            word_atomic "void (uint, T, ? out T) word" "void (uint, uint, out uint)" "void (uint, uint, uint, out uint)" "void (uint, uint, uint)"
            "InterlockedExchangeFloat" "void (uint, float, out float)" => Writes(|call| word_atomic(call, Atomic::Exchange));
            "InterlockedCompareExchangeFloatBitwise" "void (uint, float, float, out float)" => Writes(|call| word_atomic(call, Atomic::CompareExchange));
            "InterlockedCompareStoreFloatBitwise" "void (uint, float, float)" => Writes(|call| word_atomic(call, Atomic::CompareExchange));
            "Store" "void (uint, @g)" => Writes(store_bytes);
            "Store2" "void (uint, uint2)" => Writes(store_bytes);
            "Store3" "void (uint, uint3)" => Writes(store_bytes);
            "Store4" "void (uint, uint4)" => Writes(store_bytes);
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::ByteAddress(_))),
        rows: table! {
            "Load" "@g (uint)" => Reads(load_bytes);
            "Load2" "uint2 (uint)" => Reads(load_bytes);
            "Load3" "uint3 (uint)" => Reads(load_bytes);
            "Load4" "uint4 (uint)" => Reads(load_bytes);
            "GetDimensions" "void (out uint)" => Reads(|call| {
                let (words, _) = length(call)?;
                let bytes = with_number(&mut call.l.b, Op::Mul, words, 4);
                call.give(1, bytes, Type::U32)
            });
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::Structured(_))),
        rows: table! {
            "GetDimensions" "void (out uint, out uint)" => Reads(|call| {
                let (count, stride) = length(call)?;
                call.give(1, count, Type::U32).and_then(|_| call.give(2, stride, Type::U32))
            });
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::Structured(ReadOnly | Writable | Ordered))),
        rows: table! {
            "Load" "@e (int)" => Reads(|call| call.values().map(|x| { let at = element(call, x[0], x[1]); call.l.b.load(at) }));
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::Structured(Writable | Ordered))),
        rows: table! {
            "IncrementCounter" "uint ()" => Writes(|call| call.value(0).map(|buffer| count(call, buffer, 1)));
            "DecrementCounter" "uint ()" => Writes(|call| call.value(0).map(|buffer| count(call, buffer, -1)));
        },
    },
    Group {
        receiver: Some(|kind| kind == Kind::Structured(Append)),
        rows: table! {
            "Append" "void (@e)" => Writes(|call| call.values().map(|x| { let at = claim(call, x[0], 1); call.l.b.store(at, x[1]); at }));
        },
    },
    Group {
        receiver: Some(|kind| kind == Kind::Structured(Consume)),
        rows: table! {
            "Consume" "@e ()" => Writes(|call| call.value(0).map(|buffer| { let at = claim(call, buffer, -1); call.l.b.load(at) }));
        },
    },
];

fn element(call: &mut Call<'_, '_>, buffer: Value, index: Value) -> Value {
    let elements = call.l.b.op(Op::Member(0), &[buffer]);
    call.l.b.element(elements, index)
}

/// How many elements the buffer has, and their stride.
fn length(call: &mut Call<'_, '_>) -> Result<(Value, Value)> {
    let buffer = call.value(0)?;
    let b = &mut call.l.b;
    let elements = b.op(Op::Member(0), &[buffer]);
    let layout = b.module.types.as_pointer(b.type_of(elements)).and_then(|pointer| pointer.layout);
    let stride =
        if let Some(&LayoutData::Array { stride, .. }) = layout.map(|it| &b.module.layouts[it]) { stride } else { 0 };
    Ok((b.op(Op::ArrayLength, &[elements]), b.number(stride)))
}

/// The type of a pointer to the counter of a structured buffer.
pub fn counter_type(module: &mut ir::Module) -> ir::Type {
    let data = ir::StructData {
        name: "type.ACSBuffer.counter".into(),
        members: vec![ir::Member::new("counter", ir::Type::I32)],
        ..Default::default()
    };
    let known = module.types.handles().find(|&ty| module.types.as_struct(ty) == Some(&data));
    let block = known.unwrap_or_else(|| module.types.add_struct(data));
    let layout = module.layouts.intern(LayoutData::Struct { members: [(0, ir::Layout::PLAIN)].into(), block: true });
    module.types.pointer(block, Space::StorageBuffer, Some(layout))
}

/// Steps the counter, and gives the lesser of its old and new values.
fn count(call: &mut Call<'_, '_>, buffer: Value, step: i32) -> Value {
    let b = &mut call.l.b;
    let ty = counter_type(b.module);
    let block = b.push(Op::CounterOf, ty, &[buffer]).into();
    let (counter, amount) = (b.op(Op::Member(0), &[block]), b.number(step));
    let old = b.op(Op::Atomic(Atomic::Add, Scope::Device, Semantics::empty()), &[counter, amount]);
    let lesser = if step < 0 { b.op(Op::Add, &[old, amount]) } else { old };
    b.convert(lesser, Scalar::U32)
}

fn claim(call: &mut Call<'_, '_>, buffer: Value, step: i32) -> Value {
    let index = count(call, buffer, step);
    element(call, buffer, index)
}

/// The operands that start at the argument `first`, in the IR's order.
fn atomic_operands(call: &mut Call<'_, '_>, op: Atomic, first: usize) -> Result<Operands> {
    let count = 1 + usize::from(op == Atomic::CompareExchange);
    call.l.values(&call.arguments[first..first + count]).map(|values| values.into_iter().rev().collect())
}

fn atomic(call: &mut Call<'_, '_>, op: Atomic) -> Result<Value> {
    let place = call.l.target(call.arguments[0])?;
    let pointer = call.l.pointer(&place)?;
    let space =
        pointer.and_then(|pointer| call.l.b.module.types.as_pointer(call.l.b.type_of(pointer))).map(|it| it.space);
    let (pointer, scope) = match pointer.zip(space) {
        Some((pointer, Space::Workgroup | Space::TaskPayloadWorkgroupEXT)) => (pointer, Scope::Workgroup),
        Some((pointer, Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Image)) => (pointer, Scope::Device),
        _ => return call.error("an atomic operation needs `groupshared` memory or a writable resource"),
    };
    let mut operands = atomic_operands(call, op, 1)?;
    operands.insert(0, pointer);
    let old = call.l.b.op(Op::Atomic(op, scope, Semantics::empty()), &operands);
    call.give(operands.len(), old, call.type_of(1))
}

fn word_atomic(call: &mut Call<'_, '_>, op: Atomic) -> Result<Value> {
    let (buffer, address, ty) = (call.value(0)?, call.value(1)?, call.type_of(2));
    let pointer = word(call, buffer, address, 0);
    let values = atomic_operands(call, op, 2)?;
    let (b, is_bitwise) = (&mut call.l.b, matches!(op, Atomic::Exchange | Atomic::CompareExchange));
    let as_word = |value| if is_bitwise { b.bitcast(value, ir::Type::U32) } else { b.convert(value, Scalar::U32) };
    let operands: Operands = [pointer].into_iter().chain(values.into_iter().map(as_word)).collect();
    let old = match (op, ty == Type::I32) {
        // The buffer's words are unsigned, and the IR takes the signedness of an atomic operation from its type.
        (Atomic::Min | Atomic::Max, true) => {
            let (scope, semantics) = (b.number(Scope::Device as u32), b.number(0u32));
            let op = if op == Atomic::Min { spirv::Op::AtomicSMin } else { spirv::Op::AtomicSMax };
            b.raw(op, Effect::Write, ir::Type::U32, &[pointer, scope, semantics, operands[1]])
        }
        _ => b.op(Op::Atomic(op, Scope::Device, Semantics::empty()), &operands),
    };
    let ty = if is_bitwise || ty == Type::I32 { ty } else { Type::U32 };
    let lowered = call.l.lower_type(ty);
    let old = call.l.b.bitcast(old, lowered);
    call.give(operands.len() + 1, old, ty)
}

/// The pointer to the word that is `offset` bytes after an `address`, both being multiples of 4.
fn word(call: &mut Call<'_, '_>, buffer: Value, address: Value, offset: u32) -> Value {
    let first = with_number(&mut call.l.b, Op::ShiftRight, address, 2);
    let index = if offset == 0 { first } else { with_number(&mut call.l.b, Op::Add, first, offset / 4) };
    element(call, buffer, index)
}

/// The word that holds the 16 bits at `offset` bytes after `address`, and how far up in it they lie.
fn half_word(call: &mut Call<'_, '_>, buffer: Value, address: Value, offset: u32) -> (Value, Value) {
    let address = with_number(&mut call.l.b, Op::Add, address, offset);
    let byte = with_number(&mut call.l.b, Op::And, address, 2);
    (word(call, buffer, address, 0), with_number(&mut call.l.b, Op::Mul, byte, 8))
}

/// Something in a byte address buffer, `offset` bytes after the address.
#[derive(Clone, Copy)]
struct Part {
    ty: Type,
    offset: u32,
    order: Option<ir::MatrixOrder>,
}

impl From<Type> for Part {
    fn from(ty: Type) -> Self {
        Self { ty, offset: 0, order: None }
    }
}

/// The scalars, elements or fields of something. Bit-fields count by the members that hold them.
fn parts(call: &mut Call<'_, '_>, Part { ty, offset, order }: Part) -> Result<Vec<Part>> {
    let part = |ty, at: u32| Part { ty, offset: offset + at, order };
    limits::EXPANDED_PARTS.check(call.l.types.summary(ty).weight, call.l.b.span)?;
    let (types, lowered) = (call.l.types, call.l.lower_type(ty));
    if let Type::Numeric(base, shape) = ty {
        let (rows, columns) = shape.extent();
        let options = &call.intrinsics.options;
        let is_by_rows = options.legacy_buffer_matrix_order
            || order.map_or(options.row_major, |it| it == ir::MatrixOrder::ColumnMajor);
        let position = |index: u32| if is_by_rows { index } else { index % columns * rows + index / columns };
        return Ok((0..shape.count())
            .map(|index| part(ty.with_shape(Shape::Scalar), position(index) * base.scalar.bytes()))
            .collect());
    }
    let layout = call.l.b.module.lay_out(lowered, ir::Packing::Natural, ir::MatrixOrder::RowMajor)?.layout;
    match &call.l.b.module.layouts[layout] {
        &LayoutData::Array { stride, .. } => {
            Ok((0..types.part_count(ty).unwrap_or(0)).map(|index| part(types.part(ty, 0), index * stride)).collect())
        }
        LayoutData::Struct { members, .. } => {
            let firsts = types.fields(ty).iter().filter(|field| field.first_bit == 0);
            Ok(firsts
                .zip(members)
                .map(|(field, &(at, _))| Part { order: field.placement.order, ..part(field.ty, at) })
                .collect())
        }
        _ => Err(Diagnostic::error(call.l.b.span, "a byte address buffer can only hold numbers")),
    }
}

fn load_bytes(call: &mut Call<'_, '_>) -> Result<Value> {
    let (buffer, address) = (call.value(0)?, call.value(1)?);
    load_at(call, (buffer, address), call.ty.into())
}

fn load_at(call: &mut Call<'_, '_>, (buffer, address): (Value, Value), whole: Part) -> Result<Value> {
    let Part { ty, offset, .. } = whole;
    let lowered = call.l.lower_type(ty);
    let Type::Numeric(base, Shape::Scalar) = ty else {
        let parts = parts(call, whole)?.into_iter().map(|part| load_at(call, (buffer, address), part));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        return if ty.base().is_some() {
            call.l.fill(ty, &mut parts.into_iter())
        } else {
            Ok(call.l.b.construct(lowered, &parts))
        };
    };
    let bits = if base.scalar.bits() == 16 {
        let (pointer, shift) = half_word(call, buffer, address, offset);
        let word = call.l.b.load(pointer);
        let lowered = call.l.b.op(Op::ShiftRight, &[word, shift]);
        call.l.b.convert(lowered, Scalar::U16)
    } else {
        let pointers: Operands =
            (0..base.scalar.bits() / 32).map(|index| word(call, buffer, address, offset + 4 * index)).collect();
        call.l.b.construct_with(ir::Type::vector(Scalar::U32, pointers.len() as u32), |b, index| {
            b.load(pointers[index as usize])
        })
    };
    Ok(if lowered.is_bool() { call.l.b.convert(bits, Scalar::Bool) } else { call.l.b.bitcast(bits, lowered) })
}

fn store_bytes(call: &mut Call<'_, '_>) -> Result<Value> {
    let values = call.values()?;
    store_at(call, (values[0], values[1]), call.type_of(2).into(), values[2]).map(|()| values[2])
}

fn store_at(call: &mut Call<'_, '_>, (buffer, address): (Value, Value), whole: Part, value: Value) -> Result<()> {
    let Part { ty, offset, .. } = whole;
    let Type::Numeric(base, Shape::Scalar) = ty else {
        let (parts, mut values) = (parts(call, whole)?, Vec::new());
        match ty {
            Type::Numeric(..) => call.l.leaves(value, ty, &mut values)?,
            _ => values.extend((0..parts.len() as u32).map(|index| call.l.b.extract(value, index))),
        }
        return parts
            .into_iter()
            .zip(values)
            .try_for_each(|(part, value)| store_at(call, (buffer, address), part, value));
    };
    if base.scalar.bits() == 16 {
        // Another invocation may be writing the other half of the word.
        let (pointer, shift) = half_word(call, buffer, address, offset);
        let b = &mut call.l.b;
        let bits = b.bitcast(value, ir::Type::of(Scalar::U16));
        let [bits, mask] =
            [b.convert(bits, Scalar::U32), b.number(0xffffu32)].map(|low| b.op(Op::ShiftLeft, &[low, shift]));
        for (op, operand) in [(Atomic::And, b.op(Op::Not, &[mask])), (Atomic::Or, bits)] {
            b.op(Op::Atomic(op, Scope::Device, Semantics::empty()), &[pointer, operand]);
        }
        return Ok(());
    }
    let words = ir::Type::vector(Scalar::U32, base.scalar.bits() / 32);
    let bits =
        if base.scalar == Scalar::Bool { call.l.b.convert(value, Scalar::U32) } else { call.l.b.bitcast(value, words) };
    for index in 0..words.lanes() {
        let (pointer, word) = (word(call, buffer, address, offset + 4 * index), call.l.b.extract(bits, index));
        call.l.b.store(pointer, word);
    }
    Ok(())
}
