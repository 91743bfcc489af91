//! The methods of structured and byte address buffers.

use base::{Result, limits};
use ir::{Atomic, LayoutData, Op, Operands, Scalar, Scope, Semantics, Space, Value};
use sema::{ObjectType, Place, Shape, Type};

use super::Action::{Reads, Writes};
use super::packing::with_number;
use super::{Call, Group, shared_struct, table};
use crate::objects::Buffer::{Append, Consume, Ordered, ReadOnly, Writable};
use crate::objects::{Kind, element_order};

/// A structured or a byte address buffer is a pointer to a struct of one array, of elements or of words.
pub(super) const GROUPS: &[Group] = &[
    Group {
        receiver: Some(|kind| matches!(kind, Kind::ByteAddress(Writable | Ordered))),
        rows: table! {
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
                call.give(1, count, Type::U32)?;
                call.give(2, stride, Type::U32)
            });
        },
    },
    Group {
        receiver: Some(|kind| matches!(kind, Kind::Structured(ReadOnly | Writable | Ordered))),
        rows: table! {
            "Load" "@e (int)" => Reads(|call| {
                let values = call.values()?;
                let pointer = element(call, values[0], values[1]);
                read_element(call, pointer)
            });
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
            "Append" "void (@e)" => Writes(|call| {
                let values = call.values()?;
                let pointer = claim(call, values[0], 1);
                call.l.store(&element_place(call, pointer), values[1])?;
                Ok(call.l.nothing())
            });
        },
    },
    Group {
        receiver: Some(|kind| kind == Kind::Structured(Consume)),
        rows: table! {
            "Consume" "@e ()" => Writes(|call| {
                let buffer = call.value(0)?;
                let pointer = claim(call, buffer, -1);
                read_element(call, pointer)
            });
        },
    },
];

/// The pointer to an element of a buffer, which is a struct of one array.
fn element(call: &mut Call<'_, '_>, buffer: Value, index: Value) -> Value {
    let elements = call.l.b.op(Op::Member(0), &[buffer]);
    call.l.b.element(elements, index)
}

/// The element of the call's structured buffer at `pointer`.
fn element_place(call: &Call<'_, '_>, pointer: Value) -> Place {
    let place = Place::Pointer(pointer);
    let Some(ObjectType { argument: Some(element), count, .. }) = call.l.types.as_object(call.type_of(0)) else {
        return place;
    };
    let is_transposed = call
        .l
        .types
        .needs_transposing(element, element_order(&call.intrinsics.options, count));
    if is_transposed { Place::Transposed(Box::new(place)) } else { place }
}

fn read_element(call: &mut Call<'_, '_>, pointer: Value) -> Result<Value> {
    call.l.load(&element_place(call, pointer))
}

/// How many elements the buffer has, and their stride.
fn length(call: &mut Call<'_, '_>) -> Result<(Value, Value)> {
    let buffer = call.value(0)?;
    let b = &mut call.l.b;
    let elements = b.op(Op::Member(0), &[buffer]);
    let layout = b
        .module
        .types
        .as_pointer(b.type_of(elements))
        .and_then(|pointer| pointer.layout);
    let stride = if let Some(&LayoutData::Array { stride, .. }) = layout.map(|it| &b.module.layouts[it]) {
        stride
    } else {
        0
    };
    Ok((b.op(Op::ArrayLength, &[elements]), b.number(stride)))
}

/// The type of a pointer to the counter of a structured buffer.
pub fn counter_type(module: &mut ir::Module) -> ir::Type {
    let block = shared_struct(module, "type.ACSBuffer.counter", vec![ir::Member::new("counter", ir::Type::I32)]);
    let layout = module
        .layouts
        .intern(LayoutData::Struct { members: [(0, ir::Layout::PLAIN)].into(), block: true });
    module.types.pointer(block, Space::StorageBuffer, Some(layout))
}

/// Steps the counter, and gives the lesser of its old and new values.
fn count(call: &mut Call<'_, '_>, buffer: Value, step: i32) -> Value {
    let b = &mut call.l.b;
    let ty = counter_type(b.module);
    let block = b.push(Op::CounterOf, ty, &[buffer]).into();
    let counter = b.op(Op::Member(0), &[block]);
    let amount = b.number(step);
    let old = b.op(Op::Atomic(Atomic::Add, Scope::Device, Semantics::empty()), &[counter, amount]);
    let lesser = if step < 0 { b.op(Op::Add, &[old, amount]) } else { old };
    b.convert(lesser, Scalar::U32)
}

/// The pointer to the element that is appended (1) or consumed (-1).
fn claim(call: &mut Call<'_, '_>, buffer: Value, step: i32) -> Value {
    let index = count(call, buffer, step);
    element(call, buffer, index)
}

/// The pointer to the word that is `offset` bytes after an `address`, both being multiples of 4.
pub(super) fn word(call: &mut Call<'_, '_>, buffer: Value, address: Value, offset: u32) -> Value {
    let first = with_number(&mut call.l.b, Op::ShiftRight, address, 2);
    let index = if offset == 0 {
        first
    } else {
        with_number(&mut call.l.b, Op::Add, first, offset / 4)
    };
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
    /// Whether it is a field that its struct keeps transposed.
    is_transposed: bool,
}

impl From<Type> for Part {
    fn from(ty: Type) -> Self {
        Self { ty, offset: 0, order: None, is_transposed: false }
    }
}

/// The scalars, elements or fields of something. Bit-fields count by the members that hold them.
fn parts(call: &mut Call<'_, '_>, Part { ty, offset, order, .. }: Part) -> Result<Vec<Part>> {
    let types = call.l.types;
    limits::EXPANDED_PARTS.check(types.summary(ty).weight, call.l.b.span)?;
    let lowered = call.l.lower_type(ty);
    let part = |ty, at: u32| Part { ty, offset: offset + at, order, is_transposed: false };
    let mut parts = Vec::new();
    if let Type::Numeric(base, shape) = ty {
        // The scalars of a matrix are listed row by row, wherever they lie.
        let (rows, columns) = shape.extent();
        let options = &call.intrinsics.options;
        let is_by_rows = options.legacy_buffer_matrix_order
            || order.map_or(options.row_major, |it| it == ir::MatrixOrder::ColumnMajor);
        for index in 0..shape.count() {
            let position = if is_by_rows { index } else { index % columns * rows + index / columns };
            parts.push(part(ty.with_shape(Shape::Scalar), position * base.scalar.bytes()));
        }
        return Ok(parts);
    }
    let layout = call
        .l
        .b
        .module
        .lay_out(lowered, ir::Packing::Natural, ir::MatrixOrder::RowMajor)?
        .layout;
    match &call.l.b.module.layouts[layout] {
        LayoutData::Array { stride, .. } => {
            for index in 0..types.part_count(ty).unwrap_or(0) {
                parts.push(part(types.part(ty, 0), index * stride));
            }
        }
        LayoutData::Struct { members, .. } => {
            let firsts = types.fields(ty).iter().filter(|field| field.first_bit == 0);
            for (field, &(at, _)) in firsts.zip(members) {
                let order = field.placement.order;
                parts.push(Part { order, is_transposed: field.is_transposed, ..part(field.ty, at) });
            }
        }
        _ => return call.error("a byte address buffer can only hold numbers"),
    }
    Ok(parts)
}

fn load_bytes(call: &mut Call<'_, '_>) -> Result<Value> {
    let buffer = call.value(0)?;
    let address = call.value(1)?;
    load_at(call, buffer, address, call.ty.into())
}

/// Reads something scalar by scalar, since the buffer is only an array of words.
fn load_at(call: &mut Call<'_, '_>, buffer: Value, address: Value, whole: Part) -> Result<Value> {
    let Part { ty, offset, .. } = whole;
    let lowered = call.l.lower_type(ty);
    if let Type::Numeric(base, Shape::Scalar) = ty {
        let bits = load_bits(call, buffer, address, offset, base.scalar.bits());
        return Ok(if lowered.is_bool() {
            call.l.b.convert(bits, Scalar::Bool)
        } else {
            call.l.b.bitcast(bits, lowered)
        });
    }
    let mut values = Vec::new();
    for part in parts(call, whole)? {
        values.push(load_at(call, buffer, address, part)?);
    }
    let value = match ty {
        Type::Numeric(..) => call.l.fill(ty, &mut values.into_iter())?,
        _ => call.l.b.construct(lowered, &values),
    };
    Ok(if whole.is_transposed { call.l.transpose(value) } else { value })
}

/// So many bits, as a `uint16_t` or as one or two words.
fn load_bits(call: &mut Call<'_, '_>, buffer: Value, address: Value, offset: u32, bits: u32) -> Value {
    if bits == 16 {
        let (pointer, shift) = half_word(call, buffer, address, offset);
        let word = call.l.b.load(pointer);
        let shifted = call.l.b.op(Op::ShiftRight, &[word, shift]);
        return call.l.b.convert(shifted, Scalar::U16);
    }
    let count = bits / 32;
    let pointers: Operands = (0..count)
        .map(|index| word(call, buffer, address, offset + 4 * index))
        .collect();
    call.l
        .b
        .construct_with(ir::Type::vector(Scalar::U32, count), |b, index| b.load(pointers[index as usize]))
}

fn store_bytes(call: &mut Call<'_, '_>) -> Result<Value> {
    let buffer = call.value(0)?;
    let address = call.value(1)?;
    let value = call.value(2)?;
    store_at(call, buffer, address, call.type_of(2).into(), value)?;
    Ok(value)
}

/// The reverse of [`load_at`].
fn store_at(call: &mut Call<'_, '_>, buffer: Value, address: Value, whole: Part, value: Value) -> Result<()> {
    let Part { ty, offset, .. } = whole;
    if let Type::Numeric(base, Shape::Scalar) = ty {
        store_scalar(call, buffer, address, offset, base.scalar, value);
        return Ok(());
    }
    let parts = parts(call, whole)?;
    let value = if whole.is_transposed { call.l.transpose(value) } else { value };
    let mut values = Vec::new();
    match ty {
        Type::Numeric(..) => call.l.leaves(value, ty, &mut values)?,
        _ => values.extend((0..parts.len() as u32).map(|index| call.l.b.extract(value, index))),
    }
    for (part, value) in parts.into_iter().zip(values) {
        store_at(call, buffer, address, part, value)?;
    }
    Ok(())
}

/// A boolean takes a word, and a 64-bit scalar takes two.
fn store_scalar(call: &mut Call<'_, '_>, buffer: Value, address: Value, offset: u32, scalar: Scalar, value: Value) {
    if scalar.bits() == 16 {
        // Another invocation may be writing the other half of the word, so this half is cleared and set atomically.
        let (pointer, shift) = half_word(call, buffer, address, offset);
        let b = &mut call.l.b;
        let bits = b.bitcast(value, ir::Type::of(Scalar::U16));
        let bits = b.convert(bits, Scalar::U32);
        let mask = b.number(0xffffu32);
        let bits = b.op(Op::ShiftLeft, &[bits, shift]);
        let mask = b.op(Op::ShiftLeft, &[mask, shift]);
        let others = b.op(Op::Not, &[mask]);
        b.op(Op::Atomic(Atomic::And, Scope::Device, Semantics::empty()), &[pointer, others]);
        b.op(Op::Atomic(Atomic::Or, Scope::Device, Semantics::empty()), &[pointer, bits]);
        return;
    }
    let words = ir::Type::vector(Scalar::U32, scalar.bits() / 32);
    let bits = if scalar == Scalar::Bool {
        call.l.b.convert(value, Scalar::U32)
    } else {
        call.l.b.bitcast(value, words)
    };
    for index in 0..words.lanes() {
        let pointer = word(call, buffer, address, offset + 4 * index);
        let word = call.l.b.extract(bits, index);
        call.l.b.store(pointer, word);
    }
}
