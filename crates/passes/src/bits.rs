//! The bit operations on integers of 8, 16 or 64 bits, in terms of those on 32, which are all that most targets have.

use ir::{Builder, Op, Scalar, Type, Value};

/// Emits a bit count, reversal, search or field operation, whose first operand is not 32 bits wide.
pub fn in_words(b: &mut Builder<'_>, op: Op, operands: &[Value]) -> Value {
    let ty = b.type_of(operands[0]);
    let scalar = ty.scalar().unwrap_or(Scalar::U64);
    let result = match op {
        _ if scalar.bits() < 32 => narrow(b, op, operands, scalar),
        Op::BitFieldExtract | Op::BitFieldInsert => wide_field(b, op, operands, ty),
        _ => wide(b, op, operands[0], ty),
    };
    b.convert(result, scalar)
}

/// `op` of a value and a number in all its lanes.
fn with(b: &mut Builder<'_>, op: Op, value: Value, number: u32) -> Value {
    let number = b.constant(b.type_of(value), number);
    b.op(op, &[value, number])
}

/// Widens to 32 bits: with zeros, unless the operation looks at the sign.
fn narrow(b: &mut Builder<'_>, op: Op, operands: &[Value], scalar: Scalar) -> Value {
    let keeps_sign = scalar.is_signed() && matches!(op, Op::FindMsb | Op::BitFieldExtract);
    let mut widened = ir::Operands::from_slice(operands);
    for operand in widened.iter_mut().take(1 + usize::from(op == Op::BitFieldInsert)) {
        let unsigned = if keeps_sign { *operand } else { b.convert(*operand, scalar.to_unsigned()) };
        *operand = b.convert(unsigned, if keeps_sign { Scalar::I32 } else { Scalar::U32 });
    }
    let result = b.op(op, &widened);
    if op == Op::BitReverse {
        with(b, Op::ShiftRight, result, 32 - scalar.bits())
    } else {
        result
    }
}

/// Works on each half of 64 bits, and joins the results.
fn wide(b: &mut Builder<'_>, op: Op, mut value: Value, ty: Type) -> Value {
    // In a negative number, the bit to find is the highest zero.
    if op == Op::FindMsb && ty.is_signed() {
        let sign = with(b, Op::ShiftRight, value, 63);
        value = b.op(Op::Xor, &[value, sign]);
    }
    let halves = [value, with(b, Op::ShiftRight, value, 32)].map(|half| b.convert(half, Scalar::U32));
    let [low, high] = halves.map(|half| b.op(op, &[half]));
    let result = match op {
        Op::BitCount => b.op(Op::Add, &[low, high]),
        Op::BitReverse => {
            let [low, high] = [low, high].map(|half| b.convert(half, Scalar::U64));
            let shifted = with(b, Op::ShiftLeft, low, 32);
            return b.op(Op::Or, &[shifted, high]);
        }
        // "None" is all ones, which setting a bit leaves as it is.
        _ => {
            let high = with(b, Op::Or, high, 32);
            let scalar = if op == Op::FindLsb { Scalar::U32 } else { Scalar::I32 };
            let both = [low, high].map(|half| b.convert(half, scalar));
            b.op(if op == Op::FindLsb { Op::Min } else { Op::Max }, &both)
        }
    };
    b.convert(result, Scalar::I32)
}

/// A field is shifts and masks. An empty one would shift by 64, which has no result, so it is a case of its own.
fn wide_field(b: &mut Builder<'_>, op: Op, operands: &[Value], ty: Type) -> Value {
    let [offset, count] = [2, 1].map(|from_end| b.convert(operands[operands.len() - from_end], Scalar::U32));
    let width = b.number(64u32);
    let is_empty = with(b, Op::Equal, count, 0);
    let spare = b.op(Op::Sub, &[width, count]);
    if op == Op::BitFieldExtract {
        let above = b.op(Op::Sub, &[spare, offset]);
        let raised = b.lanewise(Op::ShiftLeft, &[operands[0], above]);
        let field = b.lanewise(Op::ShiftRight, &[raised, spare]);
        let zero = b.zero(ty);
        let is_empty = b.splat(is_empty, ty.lanes());
        return b.select(is_empty, zero, field);
    }
    let ones = b.constant(Type::of(Scalar::U64), -1);
    let ones = b.op(Op::ShiftRight, &[ones, spare]);
    let mask = b.op(Op::ShiftLeft, &[ones, offset]);
    let zero = b.zero(Type::of(Scalar::U64));
    let mask = b.select(is_empty, zero, mask);
    let mask = b.convert(mask, ty.scalar().unwrap_or(Scalar::U64));
    let moved = b.lanewise(Op::ShiftLeft, &[operands[1], offset]);
    let difference = b.op(Op::Xor, &[operands[0], moved]);
    let flipped = b.lanewise(Op::And, &[difference, mask]);
    b.op(Op::Xor, &[operands[0], flipped])
}
