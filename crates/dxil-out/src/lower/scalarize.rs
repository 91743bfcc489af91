//! Does each operation on vectors, matrices and other composites as operations on their scalars.
//!
//! ```text
//! %s = add %a, %b      =>      %s = construct(add(%a.x, %b.x), add(%a.y, %b.y))
//! ```
//!
//! Comes after the passes that lower memory, so that every composite has been put together within sight.

use base::Result;
use ir::{Builder, Module, Op, Operands, Rewrite, Scalar, Signature, Type, Value};

use super::path::{assemble, by, check_size, lanes_of, part_type, pick};
use super::{Instruction, rewrite};
use crate::operation::Operation;

pub fn scalarize(module: &mut Module) -> Result<()> {
    let computes = |op| {
        !matches!(
            op,
            Op::Load | Op::Store | Op::Member(_) | Op::Element | Op::Native(_) | Op::Raw(_) | Op::Atomic(..)
        )
    };
    rewrite(module, computes, |b, instruction| {
        Ok(lower(b, instruction)?.map_or(Rewrite::Keep, Rewrite::Replace))
    })
}

fn lower(b: &mut Builder<'_>, &Instruction { op, ty, ref operands, .. }: &Instruction) -> Result<Option<Value>> {
    let Some(&first) = operands.first() else { return Ok(None) };
    let from = b.type_of(first);
    Ok(Some(match op {
        Op::NonUniform => first,
        Op::Extract(_) => return Ok(b.simplify(op, ty, operands)),
        Op::Construct if ty.is_vector() => {
            let lanes: Operands = operands.iter().flat_map(|&part| lanes_of(b, part)).collect();
            assemble(b, ty, &lanes)
        }
        Op::Splat => each_part(b, ty, |_, _| first),
        Op::Swizzle(lanes) => each_part(b, ty, |b, lane| b.extract(first, lanes.get(lane))),
        Op::Insert(at) => {
            b.module.inlined += b.module.part_count(ty).unwrap_or(0) as usize;
            check_size(b)?;
            each_part(b, ty, |b, index| if index == at { operands[1] } else { b.extract(first, index) })
        }
        Op::ExtractLane => pick(b, operands[1], from.lanes(), |b, lane| b.extract(first, lane)),
        Op::InsertLane => each_part(b, ty, |b, lane| {
            let is_meant = by(b, Op::Equal, operands[2], lane);
            let old = b.extract(first, lane);
            b.select(is_meant, operands[1], old)
        }),
        Op::Select if !ty.is_scalar() => select(b, first, operands[1], operands[2])?,
        Op::Bitcast if from.lanes() != ty.lanes() => regroup(b, first, ty),
        _ if let Some(value) = matrices(b, op, ty, operands) => value,
        _ if let Some(value) = geometry(b, op, ty, operands) => value,
        _ if ty.is_vector() && is_lanewise(op) => each_part(b, ty, |b, lane| {
            let lanes = lane_of_each(b, operands, lane);
            b.emit(op, ty.with_lanes(1), &lanes)
        }),
        _ => return Ok(None),
    }))
}

fn is_lanewise(op: Op) -> bool {
    matches!(op.signature(), Signature::Same(..) | Signature::First(..) | Signature::Test(..))
        || matches!(op, Op::Convert | Op::Bitcast | Op::Subgroup(..))
}

fn each_part(b: &mut Builder<'_>, ty: Type, mut part: impl FnMut(&mut Builder<'_>, u32) -> Value) -> Value {
    let mut parts = Operands::new();
    for index in 0..b.module.part_count(ty).unwrap_or(1) {
        parts.push(part(b, index));
    }
    assemble(b, ty, &parts)
}

/// `op` on each lane of `operands`, of which a scalar serves all lanes.
fn lanewise(b: &mut Builder<'_>, op: Op, operands: &[Value]) -> Value {
    each_part(b, b.type_of(operands[0]), |b, lane| {
        let lanes = lane_of_each(b, operands, lane);
        b.op(op, &lanes)
    })
}

#[inline]
fn lane_of_each(b: &mut Builder<'_>, operands: &[Value], lane: u32) -> Operands {
    let mut lanes = Operands::new();
    for &operand in operands {
        lanes.push(b.extract(operand, lane));
    }
    lanes
}

fn select(b: &mut Builder<'_>, condition: Value, accept: Value, reject: Value) -> Result<Value> {
    let ty = b.type_of(accept);
    let Some(count) = b.module.part_count(ty) else { return Ok(b.select(condition, accept, reject)) };
    let mut parts = Operands::new();
    for index in 0..count {
        check_size(b)?;
        let [condition, accept, reject] = [condition, accept, reject].map(|whole| b.extract(whole, index));
        parts.push(select(b, condition, accept, reject)?);
    }
    Ok(assemble(b, ty, &parts))
}

/// A cast between 64 bits and two words. [`raise::expand`] has brought the others down to that.
fn regroup(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    let from = b.type_of(value);
    if from.is_float() {
        let words = Operation::SplitDouble.emit_parts(b, Scalar::U32, 2, &[value]);
        return each_part(b, ty, |b, lane| b.extract(words, lane));
    }
    if from.is_scalar() {
        let high = by(b, Op::ShiftRight, value, 32);
        return each_part(b, ty, |b, lane| b.convert([value, high][lane as usize], Scalar::U32));
    }
    let words = lanes_of(b, value);
    if ty.is_float() {
        return Operation::MakeDouble.emit(b, ty, &words);
    }
    let [low, high] = [words[0], words[1]].map(|word| b.emit(Op::Convert, ty, &[word]));
    let high = by(b, Op::ShiftLeft, high, 32);
    b.op(Op::Or, &[low, high])
}

fn cell(b: &mut Builder<'_>, matrix: Value, column: u32, row: u32) -> Value {
    let column = b.extract(matrix, column);
    b.extract(column, row)
}

fn each_cell(b: &mut Builder<'_>, ty: Type, mut cell: impl FnMut(&mut Builder<'_>, u32, u32) -> Value) -> Value {
    if !ty.is_matrix() {
        return each_part(b, ty, |b, row| cell(b, 0, row));
    }
    each_part(b, ty, |b, column| each_part(b, part_type(b.module, ty, 0), |b, row| cell(b, column, row)))
}

fn matrices(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    let left = operands[0];
    let right = operands.get(1).copied().unwrap_or(left);
    // A vector is one column.
    let at = |b: &mut Builder<'_>, value, column, row| {
        if b.type_of(value).is_matrix() {
            cell(b, value, column, row)
        } else {
            b.extract(value, row)
        }
    };
    Some(match op {
        Op::Transpose => each_cell(b, ty, |b, column, row| cell(b, left, row, column)),
        Op::Scale => each_cell(b, ty, |b, column, row| {
            let factor = at(b, left, column, row);
            b.op(Op::Mul, &[factor, right])
        }),
        Op::MatrixMul => {
            let is_row_vector = b.type_of(left).is_vector();
            let inner = b.type_of(right).lanes();
            each_cell(b, ty, |b, column, row| {
                sum_of_products(b, inner, |b, index| {
                    if is_row_vector {
                        [b.extract(left, index), cell(b, right, row, index)]
                    } else {
                        [cell(b, left, index, row), at(b, right, column, index)]
                    }
                })
            })
        }
        _ => return None,
    })
}

fn sum_of_products(b: &mut Builder<'_>, count: u32, factors: impl Fn(&mut Builder<'_>, u32) -> [Value; 2]) -> Value {
    let first = factors(b, 0);
    let mut sum = b.op(Op::Mul, &first);
    let ty = b.type_of(sum);
    for index in 1..count {
        let [x, y] = factors(b, index);
        // Taken apart, a product with 0 or 1 folds away.
        let is_trivial = |factor| b.module.as_number(factor).is_some_and(|it| matches!(it.to_float(), 0.0 | 1.0));
        sum = if has_fast_forms(ty) && !is_trivial(x) && !is_trivial(y) {
            b.op(Op::Fma, &[x, y, sum])
        } else {
            let product = b.op(Op::Mul, &[x, y]);
            b.op(Op::Add, &[sum, product])
        };
    }
    sum
}

/// Whether DXIL has dot products and unfused multiply-adds of a `ty`.
fn has_fast_forms(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::F16 | Scalar::F32))
}

fn dot(b: &mut Builder<'_>, x: Value, y: Value) -> Value {
    let ty = b.type_of(x);
    let mut lanes = lanes_of(b, x);
    lanes.extend(lanes_of(b, y));
    if ty.is_scalar() || !has_fast_forms(ty) || lanes.iter().all(|lane| lane.as_const().is_some()) {
        return sum_of_products(b, ty.lanes(), |_, lane| [lanes[lane as usize], lanes[(ty.lanes() + lane) as usize]]);
    }
    [Operation::Dot2, Operation::Dot3, Operation::Dot4][ty.lanes() as usize - 2].emit(b, ty.with_lanes(1), &lanes)
}

fn length(b: &mut Builder<'_>, x: Value) -> Value {
    if b.type_of(x).is_scalar() {
        return b.op(Op::Abs, &[x]);
    }
    let square = dot(b, x, x);
    b.op(Op::Sqrt, &[square])
}

/// The operations that combine the lanes of vectors.
fn geometry(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    let x = operands[0];
    let y = operands.get(1).copied().unwrap_or(x);
    Some(match op {
        Op::Any | Op::All => {
            let join = if op == Op::Any { Op::Or } else { Op::And };
            lanes_of(b, x).into_iter().reduce(|all, lane| b.op(join, &[all, lane]))?
        }
        Op::Dot => dot(b, x, y),
        Op::Length => length(b, x),
        Op::Distance => {
            let difference = lanewise(b, Op::Sub, operands);
            length(b, difference)
        }
        Op::Normalize => {
            let square = dot(b, x, x);
            let factor = b.op(Op::InverseSqrt, &[square]);
            lanewise(b, Op::Mul, &[x, factor])
        }
        Op::Cross => each_part(b, ty, |b, lane| {
            let products = [(1, 2), (2, 1)].map(|(first, second)| {
                let factors = [b.extract(x, (lane + first) % 3), b.extract(y, (lane + second) % 3)];
                b.op(Op::Mul, &factors)
            });
            b.op(Op::Sub, &products)
        }),
        Op::FaceForward => {
            let cosine = dot(b, y, operands[2]);
            let faces = by(b, Op::Less, cosine, 0);
            let flipped = lanewise(b, Op::Negate, &[x]);
            select(b, faces, x, flipped).ok()?
        }
        Op::Reflect => {
            let cosine = dot(b, x, y);
            let twice = by(b, Op::Mul, cosine, 2);
            let step = lanewise(b, Op::Mul, &[y, twice]);
            lanewise(b, Op::Sub, &[x, step])
        }
        Op::Refract => refract(b, x, y, operands[2])?,
        Op::PackHalf2x16 => pack_halves(b, x),
        Op::UnpackHalf2x16 => each_part(b, ty, |b, lane| {
            let bits = if lane == 0 { x } else { by(b, Op::ShiftRight, x, 16) };
            Operation::F16ToF32.emit(b, Type::F32, &[bits])
        }),
        _ => return None,
    })
}

fn refract(b: &mut Builder<'_>, incident: Value, normal: Value, ratio: Value) -> Option<Value> {
    let ty = b.type_of(incident);
    let ratio = b.convert(ratio, ty.scalar()?);
    let one = b.constant(ty.with_lanes(1), 1);
    let cosine = dot(b, incident, normal);
    let [cosine_squared, ratio_squared] = [cosine, ratio].map(|it| b.op(Op::Mul, &[it, it]));
    let sine_squared = b.op(Op::Sub, &[one, cosine_squared]);
    let bent_squared = b.op(Op::Mul, &[ratio_squared, sine_squared]);
    let rest = b.op(Op::Sub, &[one, bent_squared]);
    let terms = [b.op(Op::Mul, &[ratio, cosine]), b.op(Op::Sqrt, &[rest])];
    let along_normal = b.op(Op::Add, &terms);
    let parts = [lanewise(b, Op::Mul, &[incident, ratio]), lanewise(b, Op::Mul, &[normal, along_normal])];
    let refracted = lanewise(b, Op::Sub, &parts);
    let passes = by(b, Op::GreaterEqual, rest, 0);
    let zero = b.zero(ty);
    select(b, passes, refracted, zero).ok()
}

fn pack_halves(b: &mut Builder<'_>, pair: Value) -> Value {
    let lanes = lanes_of(b, pair);
    let low = Operation::F32ToF16.emit(b, Type::U32, &lanes[..1]);
    // This is how HLSL's `f32tof16` comes.
    if b.module.as_number(lanes[1]).is_some_and(|high| high.bits() == 0) {
        return low;
    }
    let high = Operation::F32ToF16.emit(b, Type::U32, &lanes[1..]);
    let high = by(b, Op::ShiftLeft, high, 16);
    b.op(Op::Or, &[low, high])
}
