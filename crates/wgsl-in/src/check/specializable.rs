//! Turns an expression on overrides into a constant, which lengths and workgroup sizes must be.
//!
//! SPIR-V works out only a few operations at specialization, so the built-in functions of integers are spelt in those.
//!
//! ```text
//! max(lanes, 4u)      =>      select(lanes < 4u, 4u, lanes)
//! ```

use base::{Diagnostic, HashMap, Span};
use ir::{Builder, Const, Inst, Op, Operands, Scalar, Value};

/// `value` as a constant, unless it is made with floats, or with a function that has no such spelling.
pub fn as_constant(b: &mut Builder<'_>, value: Value) -> Option<Const> {
    let Value::Inst(last) = value else { return value.as_const() };
    let mut constants = HashMap::<Inst, Value>::default();
    // What cannot become a constant is emitted into a block that nothing runs.
    b.begin_block();
    for inst in b.function.insts.handles().take_while(|&inst| inst <= last) {
        let known = |operand: &Value| match *operand {
            Value::Inst(earlier) => constants.get(&earlier).copied(),
            other => other.as_const().map(Value::Const),
        };
        if let Some(operands) = b.function.operands(inst).iter().map(known).collect::<Option<Operands>>()
            && let Some(constant @ Value::Const(_)) = respell(b, inst, &operands)
        {
            constants.insert(inst, constant);
        }
    }
    b.end_block();
    constants.get(&last)?.as_const()
}

/// The error for `what`, which [`as_constant`] made nothing of.
pub fn refusal(span: Span, what: &str) -> Diagnostic {
    Diagnostic::unsupported(span, format_args!("{what} that applies floats, or this function, to overrides"))
        .hint("work the number out in the application, and set an override to it")
}

/// Emits `inst` again on constant `operands`, in operations that the builder can keep as constants.
fn respell(b: &mut Builder<'_>, inst: Inst, operands: &[Value]) -> Option<Value> {
    let op = b.function[inst].op;
    let ty = b.function[inst].ty;
    Some(match (op, operands) {
        _ if !ty.is_integer() && !ty.is_bool() || op.listed_effect() != ir::Effect::Pure => return None,
        (Op::Min, &[x, y]) => lesser_and_greater(b, x, y).0,
        (Op::Max, &[x, y]) => lesser_and_greater(b, x, y).1,
        (Op::Clamp, &[x, low, high]) => {
            let raised = lesser_and_greater(b, x, low).1;
            lesser_and_greater(b, raised, high).0
        }
        (Op::Abs, &[x]) if ty.is_signed() => {
            let negated = b.op(Op::Negate, &[x]);
            lesser_and_greater(b, x, negated).1
        }
        (Op::BitCount | Op::FindLsb | Op::FindMsb, &[x]) if ty.scalar().map(Scalar::bits) == Some(32) => {
            let bits = b.bitcast(x, ty.with_scalar(Scalar::U32));
            let result = match op {
                Op::BitCount => count_ones(b, bits),
                Op::FindLsb => lowest_one(b, bits),
                _ if ty.is_signed() => {
                    let sign = with_number(b, Op::ShiftRight, x, 31);
                    let magnitude = b.op(Op::Xor, &[x, sign]);
                    let magnitude = b.bitcast(magnitude, b.type_of(bits));
                    highest_one(b, magnitude)
                }
                _ => highest_one(b, bits),
            };
            b.bitcast(result, ty)
        }
        _ => b.emit(op, ty, operands),
    })
}

fn lesser_and_greater(b: &mut Builder<'_>, x: Value, y: Value) -> (Value, Value) {
    let is_less = b.op(Op::Less, &[x, y]);
    (b.select(is_less, x, y), b.select(is_less, y, x))
}

fn with_number(b: &mut Builder<'_>, op: Op, value: Value, number: u32) -> Value {
    let number = b.constant(b.type_of(value), number);
    b.op(op, &[value, number])
}

/// Adds neighbouring fields of 1, 2, 4, 8 and 16 bits.
fn count_ones(b: &mut Builder<'_>, mut bits: Value) -> Value {
    for (width, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0xffff)] {
        let upper = with_number(b, Op::ShiftRight, bits, width);
        let fields = [with_number(b, Op::And, bits, mask), with_number(b, Op::And, upper, mask)];
        bits = b.op(Op::Add, &fields);
    }
    bits
}

/// Sets every bit below the highest one, and counts. Zero gives all ones.
fn highest_one(b: &mut Builder<'_>, mut bits: Value) -> Value {
    for distance in [1, 2, 4, 8, 16] {
        let lower = with_number(b, Op::ShiftRight, bits, distance);
        bits = b.op(Op::Or, &[bits, lower]);
    }
    let count = count_ones(b, bits);
    with_number(b, Op::Sub, count, 1)
}

fn lowest_one(b: &mut Builder<'_>, bits: Value) -> Value {
    let negated = b.op(Op::Negate, &[bits]);
    let alone = b.op(Op::And, &[bits, negated]);
    highest_one(b, alone)
}
