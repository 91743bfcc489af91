//! The built-in functions that take more than one operation, or that define what the operation leaves open.

use ir::{Builder, Op, Scalar, Type, Value};

/// `op` of a value and a number in all its lanes.
fn with(b: &mut Builder, op: Op, value: Value, number: i32) -> Value {
    let constant = b.constant(b.type_of(value), number);
    b.op(op, &[value, constant])
}

pub fn abs(b: &mut Builder, values: &[Value]) -> Value {
    if b.type_of(values[0]).scalar().is_some_and(Scalar::is_unsigned) {
        values[0]
    } else {
        b.op(Op::Abs, values)
    }
}

/// For integers, WGSL defines the result of crossed bounds.
pub fn clamp(b: &mut Builder, values: &[Value]) -> Value {
    let bounds = b.module.as_splat(values[1]).zip(b.module.as_splat(values[2]));
    if b.type_of(values[0]).is_float() || bounds.is_some_and(|(low, high)| low.to_integer() <= high.to_integer()) {
        return b.op(Op::Clamp, values);
    }
    let raised = b.op(Op::Max, &values[..2]);
    b.op(Op::Min, &[raised, values[2]])
}

pub fn saturate(b: &mut Builder, values: &[Value]) -> Value {
    let [zero, one] = [0, 1].map(|bound| b.constant(b.type_of(values[0]), bound));
    b.op(Op::Clamp, &[values[0], zero, one])
}

/// WGSL lists the false value first and the condition last.
pub fn select(b: &mut Builder, values: &[Value]) -> Value {
    b.select(values[2], values[1], values[0])
}

fn unsigned(b: &mut Builder, value: Value) -> Value {
    let ty = b.type_of(value);
    b.bitcast(value, ty.with_scalar(ty.scalar().map_or(Scalar::U32, Scalar::to_unsigned)))
}

fn width(b: &Builder, integer: Value) -> i32 {
    b.type_of(integer).scalar().map_or(32, Scalar::bits) as i32
}

/// `FindMsb` gives -1 for zero, which makes the count the width.
pub fn leading_zeros(b: &mut Builder, values: &[Value]) -> Value {
    let bits = unsigned(b, values[0]);
    let operands = [b.constant(b.type_of(bits), width(b, bits) - 1), b.op(Op::FindMsb, &[bits])];
    let count = b.op(Op::Sub, &operands);
    b.bitcast(count, b.type_of(values[0]))
}

/// `FindLsb` gives all ones for zero, which the minimum makes the width.
pub fn trailing_zeros(b: &mut Builder, values: &[Value]) -> Value {
    let bits = unsigned(b, values[0]);
    let lowest = b.op(Op::FindLsb, &[bits]);
    let count = with(b, Op::Min, lowest, width(b, bits));
    b.bitcast(count, b.type_of(values[0]))
}

/// `extractBits` or `insertBits`, whose field is cut off at the integer's end.
pub fn bit_field(b: &mut Builder, values: &[Value]) -> Value {
    let mut values = ir::Operands::from_slice(values);
    // The offset and the count are the last two arguments of both.
    let offset = values.len() - 2;
    let count = values.len() - 1;
    values[offset] = with(b, Op::Min, values[offset], width(b, values[0]));
    let end = b.constant(Type::U32, width(b, values[0]));
    let room = b.op(Op::Sub, &[end, values[offset]]);
    values[count] = b.op(Op::Min, &[values[count], room]);
    let op = if values.len() == 3 { Op::BitFieldExtract } else { Op::BitFieldInsert };
    b.op(op, &values)
}

fn shifts(b: &mut Builder, amounts: [u32; 4]) -> Value {
    b.construct_with(Type::vector(Scalar::U32, 4), |b, lane| b.number(amounts[lane as usize]))
}

/// The low byte of each lane, with the first lane lowest.
pub fn pack_bytes(b: &mut Builder, values: &[Value]) -> Value {
    let bits = unsigned(b, values[0]);
    let operands = [with(b, Op::And, bits, 0xff), shifts(b, [0, 8, 16, 24])];
    let placed = b.op(Op::ShiftLeft, &operands);
    let [mut word, rest @ ..] = [0, 1, 2, 3].map(|lane| b.extract(placed, lane));
    for byte in rest {
        word = b.op(Op::Or, &[word, byte]);
    }
    word
}

pub fn pack_clamped_bytes(b: &mut Builder, values: &[Value]) -> Value {
    let ty = b.type_of(values[0]);
    let [low, high] = if ty.is_signed() { [-128, 127] } else { [0, 255] }.map(|bound| b.constant(ty, bound));
    let clamped = b.op(Op::Clamp, &[values[0], low, high]);
    pack_bytes(b, &[clamped])
}

/// Moves each byte to the top of a lane and back down, which extends its sign if `scalar` has one.
pub fn unpack_bytes(b: &mut Builder, word: Value, scalar: Scalar) -> Value {
    let word = b.bitcast(word, Type::of(scalar));
    let operands = [b.splat(word, 4), shifts(b, [24, 16, 8, 0])];
    let operands = [b.op(Op::ShiftLeft, &operands), shifts(b, [24; 4])];
    b.op(Op::ShiftRight, &operands)
}

pub fn dot_bytes(b: &mut Builder, words: &[Value], scalar: Scalar) -> Value {
    let operands = [0, 1].map(|index| unpack_bytes(b, words[index], scalar));
    b.op(Op::Dot, &operands)
}
