//! Bits: reinterpreting, counting, packing and unpacking.

use base::Result;
use ir::{Builder, Lanes, Op, Scalar, Type, Value};

use super::Action::{self, Formula, Pure};
use super::math::scale;
use super::{Call, Group, table};

pub(super) const GROUPS: &[Group] = &[Group {
    receiver: None,
    rows: table! {
        "asfloat" "float* (T*) word" => Action::Op(Op::Bitcast);
        "asint" "int* (T*) word" => Action::Op(Op::Bitcast);
        "asuint" "uint* (T*) word" => Action::Op(Op::Bitcast);
        "asuint" "void (double*, out uint*, out uint*)" => Pure(split_double);
        "asdouble" "double* (uint*, uint*)" => Formula(|b, x| each_lane(b, Scalar::F64, x, join_double));
        "asfloat16" "half* (T*) halfword" => Action::Op(Op::Bitcast);
        "asint16" "short* (T*) halfword" => Action::Op(Op::Bitcast);
        "asuint16" "ushort* (T*) halfword" => Action::Op(Op::Bitcast);
        "f16tof32" "float* (uint*)" => Formula(|b, x| each_lane(b, Scalar::F32, x, |b, x| { let pair = b.op(Op::UnpackHalf2x16, x); b.extract(pair, 0) }));
        "f32tof16" "uint* (float*)" => Formula(|b, x| each_lane(b, Scalar::U32, x, |b, x| { let pair = b.resize(x[0], 2); b.op(Op::PackHalf2x16, &[pair]) }));
        "countbits" "uint* (T*) integer" => Formula(count_bits);
        "reversebits" "T* (T*) integer" => Formula(reverse_bits);
        "firstbitlow" "uint* (T*) integer" => Formula(|b, x| find_bit(b, x[0], Op::FindLsb));
        "firstbithigh" "uint* (T*) integer" => Formula(|b, x| find_bit(b, x[0], Op::FindMsb));
        "D3DCOLORtoUBYTE4" "int4 (float4)" => Formula(color_to_bytes);
        "AddUint64" "uint# (uint#, uint#)" => Pure(add_pairs);
        "msad4" "uint4 (uint, uint2, uint4)" => Formula(masked_differences);
        "dot4add_u8packed" "uint (uint, uint, uint)" => Formula(|b, x| dot_bytes(b, x, Scalar::U32));
        "dot4add_i8packed" "int (uint, uint, int)" => Formula(|b, x| dot_bytes(b, x, Scalar::I32));
        "pack_u8" "@u (T4) integer" => Formula(|b, x| pack_bytes(b, x[0]));
        "pack_s8" "@i (T4) integer" => Formula(|b, x| pack_bytes(b, x[0]));
        "pack_clamp_u8" "@u (T4) integer" => Formula(|b, x| pack_clamped(b, x[0], 0));
        "pack_clamp_s8" "@i (T4) integer" => Formula(|b, x| pack_clamped(b, x[0], -128));
        "unpack_u8u32" "uint4 (uint)" => Formula(|b, x| bytes(b, x[0], Scalar::U32));
        "unpack_s8s32" "int4 (uint)" => Formula(|b, x| bytes(b, x[0], Scalar::I32));
        "unpack_u8u16" "ushort4 (uint)" => Formula(|b, x| bytes(b, x[0], Scalar::U16));
        "unpack_s8s16" "short4 (uint)" => Formula(|b, x| bytes(b, x[0], Scalar::I16));
    },
}];

/// A vector of `scalar`, from what `formula` gives for each lane of `values`.
pub fn each_lane(
    b: &mut Builder<'_>,
    scalar: Scalar,
    values: &[Value],
    formula: impl Fn(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    b.construct_with(b.type_of(values[0]).with_scalar(scalar), |b, lane| {
        let lanes: ir::Operands = values.iter().map(|&value| b.extract(value, lane)).collect();
        formula(b, &lanes)
    })
}

/// `op` on `value` and a constant of its type.
pub fn with_number(b: &mut Builder<'_>, op: Op, value: Value, number: u32) -> Value {
    let number = b.constant(b.type_of(value), number);
    b.op(op, &[value, number])
}

/// A `double` from its two words, the low one first.
fn join_double(b: &mut Builder<'_>, words: &[Value]) -> Value {
    let pair = b.construct(Type::vector(Scalar::U32, 2), words);
    b.bitcast(pair, Type::of(Scalar::F64))
}

/// The reverse of [`join_double`], lane by lane, into two `out` arguments.
fn split_double(call: &mut Call<'_, '_>) -> Result<Value> {
    let value = call.value(0)?;
    let words = call.type_of(0).with_base(Scalar::U32);
    let halves = [0, 1].map(|half| {
        let word = |b: &mut Builder<'_>, x: &[Value]| {
            let pair = b.bitcast(x[0], Type::vector(Scalar::U32, 2));
            b.extract(pair, half)
        };
        call.l.map(words, &[value], |b, x| each_lane(b, Scalar::U32, x, word))
    });
    call.l.assign_all(&call.arguments[1..], &halves, words)?;
    Ok(call.l.nothing())
}

/// The 32-bit halves of integers of any width, the low one first. Vulkan counts and reverses no other width.
fn words(b: &mut Builder<'_>, value: Value) -> Vec<Value> {
    let scalar = b.type_of(value).scalar().unwrap_or(Scalar::U32);
    let unsigned = b.convert(value, scalar.to_unsigned());
    let high = (scalar.bits() == 64).then(|| with_number(b, Op::ShiftRight, unsigned, 32));
    [unsigned]
        .into_iter()
        .chain(high)
        .map(|half| b.convert(half, Scalar::U32))
        .collect()
}

fn count_bits(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let counts: Vec<_> = words(b, x[0]).into_iter().map(|word| b.op(Op::BitCount, &[word])).collect();
    if let [only] = counts[..] { only } else { b.op(Op::Add, &counts) }
}

/// An integer of fewer than 32 bits ends up at the top of its word, and is shifted down.
fn reverse_bits(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let scalar = b.type_of(x[0]).scalar().unwrap_or(Scalar::U32);
    let reversed: Vec<_> = words(b, x[0]).into_iter().map(|word| b.op(Op::BitReverse, &[word])).collect();
    let whole = match reversed[..] {
        [low, high] => {
            // The halves change places too.
            let low = b.convert(low, Scalar::U64);
            let high = b.convert(high, Scalar::U64);
            let raised = with_number(b, Op::ShiftLeft, low, 32);
            b.op(Op::Or, &[raised, high])
        }
        _ if scalar.bits() < 32 => with_number(b, Op::ShiftRight, reversed[0], 32 - scalar.bits()),
        _ => reversed[0],
    };
    b.convert(whole, scalar)
}

/// Direct3D 9 kept a colour as BGRA. The factor is a little over 255, so that truncating gives each byte back.
fn color_to_bytes(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let swapped = b.swizzle(x[0], [2, 1, 0, 3].into_iter().collect());
    let scaled = scale(b, swapped, 255.002);
    b.convert(scaled, Scalar::I32)
}

/// Adds 64-bit integers that are pairs of words, the low one first.
fn add_pairs(call: &mut Call<'_, '_>) -> Result<Value> {
    if !call.ty.shape().count().is_multiple_of(2) {
        return call.error("`AddUint64` takes `uint2` or `uint4`");
    }
    call.map(|b, x| {
        let sum = b.op(Op::Add, x);
        // A sum that is less than its operand has carried.
        let wrapped = b.op(Op::Less, &[sum, x[0]]);
        let carries = b.construct_with(b.type_of(sum), |b, lane| {
            let carry = if lane % 2 == 1 { b.extract(wrapped, lane - 1) } else { b.number(false) };
            b.convert(carry, Scalar::U32)
        });
        b.op(Op::Add, &[sum, carries])
    })
}

fn byte_shifts(b: &mut Builder<'_>, shifts: [u32; 4]) -> Value {
    b.construct_with(Type::vector(Scalar::U32, 4), |b, lane| b.number(shifts[lane as usize]))
}

/// The four bytes of `word`, each extended to a `scalar`.
fn bytes(b: &mut Builder<'_>, word: Value, scalar: Scalar) -> Value {
    let word = b.convert(word, if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 });
    let operands = [b.splat(word, 4), byte_shifts(b, [24, 16, 8, 0])];
    let raised = b.op(Op::ShiftLeft, &operands);
    let lowered = with_number(b, Op::ShiftRight, raised, 24);
    b.convert(lowered, scalar)
}

/// The IR has no sum of lanes, but it has a dot product.
fn sum_lanes(b: &mut Builder<'_>, vector: Value) -> Value {
    let ones = b.constant(b.type_of(vector), 1);
    b.op(Op::Dot, &[vector, ones])
}

/// The low bytes of four lanes, as one word.
fn pack_bytes(b: &mut Builder<'_>, lanes: Value) -> Value {
    let words = b.convert(lanes, Scalar::U32);
    let operands = [with_number(b, Op::And, words, 0xff), byte_shifts(b, [0, 8, 16, 24])];
    let placed = b.op(Op::ShiftLeft, &operands);
    sum_lanes(b, placed)
}

/// Clamps each lane to the 256 values from `least` on.
fn pack_clamped(b: &mut Builder<'_>, lanes: Value, least: i32) -> Value {
    let signed = b.convert(lanes, Scalar::I32);
    let [least, greatest] = [least, least + 255].map(|bound| b.constant(b.type_of(signed), bound));
    let clamped = b.op(Op::Clamp, &[signed, least, greatest]);
    pack_bytes(b, clamped)
}

/// The dot product of the bytes of two words, added to a third.
fn dot_bytes(b: &mut Builder<'_>, x: &[Value], scalar: Scalar) -> Value {
    let unpacked = [x[0], x[1]].map(|word| bytes(b, word, scalar));
    let dot = b.op(Op::Dot, &unpacked);
    b.op(Op::Add, &[dot, x[2]])
}

/// For each of four alignments, the distance between the bytes of a reference that are not 0 and those of a source.
fn masked_differences(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let unsigned = bytes(b, x[0], Scalar::U32);
    let reference = b.convert(unsigned, Scalar::I32);
    let mask = b.convert(unsigned, Scalar::Bool);
    let halves = [0, 1].map(|half| {
        let word = b.extract(x[1], half);
        let unpacked = bytes(b, word, Scalar::U32);
        b.convert(unpacked, Scalar::I32)
    });
    let sums = b.construct_with(b.type_of(reference), |b, start| {
        let window = b.construct_with(b.type_of(reference), |b, lane| {
            b.swizzle(halves[(start + lane) as usize / 4], Lanes::range((start + lane) % 4, 1))
        });
        let difference = b.op(Op::Sub, &[reference, window]);
        let distance = b.op(Op::Abs, &[difference]);
        let zero = b.zero(b.type_of(reference));
        let masked = b.select(mask, distance, zero);
        sum_lanes(b, masked)
    });
    let sums = b.convert(sums, Scalar::U32);
    b.op(Op::Add, &[x[2], sums])
}

/// The position of the lowest or highest bit in integers of any width. Vulkan searches only 32 bits.
fn find_bit(b: &mut Builder<'_>, mut value: Value, op: Op) -> Value {
    let scalar = b.type_of(value).scalar().unwrap_or(Scalar::U32);
    if scalar.bits() == 32 {
        let found = b.op(op, &[value]);
        return b.convert(found, Scalar::U32);
    }
    // In a negative number, it is the highest 0 that is sought.
    if op == Op::FindMsb && scalar.is_signed() {
        let sign = with_number(b, Op::ShiftRight, value, scalar.bits() - 1);
        value = b.op(Op::Xor, &[value, sign]);
    }
    let found: Vec<_> = words(b, value).into_iter().map(|word| b.op(op, &[word])).collect();
    let [low, high] = found[..] else { return found[0] };
    // A half without such a bit gives all ones, which is the greatest unsigned number and the least signed one here.
    let (order, pick) = if op == Op::FindLsb { (Scalar::U32, Op::Min) } else { (Scalar::I32, Op::Max) };
    let high = with_number(b, Op::Or, high, 32);
    let halves = [low, high].map(|half| b.convert(half, order));
    let found = b.op(pick, &halves);
    b.convert(found, Scalar::U32)
}
