//! The arithmetic that mixes lanes: geometry, matrices, packing and bit casts.

use smallvec::SmallVec;

use super::Numbers;
use crate::{Number, Op, Scalar, Type};

type Floats = SmallVec<[f64; 16]>;

pub(super) fn evaluate(op: Op, ty: Type, types: &[Type], operands: &[Numbers]) -> Option<Numbers> {
    let (scalar, first) = (ty.scalar()?, operands.first()?);
    let one = |number: Number| Some(Numbers::from_slice(&[number]));
    match op {
        Op::Any => one(first.iter().any(|lane| lane.to_bool()).into()),
        Op::All => one(first.iter().all(|lane| lane.to_bool()).into()),
        Op::Bitcast if scalar.bits().min(first[0].scalar().bits()) < 8 => None,
        Op::Bitcast => {
            let bytes = first
                .iter()
                .flat_map(|it| it.bits().to_le_bytes().into_iter().take(it.scalar().bytes() as usize));
            let bytes: SmallVec<[u8; 32]> = bytes.collect();
            let join = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            Some(
                bytes
                    .chunks(scalar.bytes() as usize)
                    .map(|bytes| Number::from_bits(scalar, join(bytes)))
                    .collect(),
            )
        }
        Op::Dot if scalar.is_integer() => {
            let products = first
                .iter()
                .zip(operands.get(1)?)
                .map(|(a, b)| a.to_integer().wrapping_mul(b.to_integer()));
            one(Number::from_integer(scalar, products.fold(0, i128::wrapping_add)))
        }
        Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::PackUnorm4x8 | Op::PackUnorm2x16 | Op::PackHalf2x16 => {
            let field = packed_field(op);
            let bits = first
                .iter()
                .rev()
                .fold(0, |bits, lane| bits << field.bits() | encode(field, lane.to_float()).bits());
            one(Number::from_bits(scalar, bits))
        }
        Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16 | Op::UnpackUnorm4x8 | Op::UnpackUnorm2x16 | Op::UnpackHalf2x16 => {
            let field = packed_field(op);
            let fields = (0..32)
                .step_by(field.bits() as usize)
                .map(|at| Number::from_bits(field, first[0].bits() >> at));
            Some(fields.map(|field| Number::from_float(scalar, decode(field))).collect())
        }
        Op::Dot | Op::Length | Op::Distance | Op::Normalize | Op::Cross | Op::Reflect | Op::Refract => {
            floats(scalar, operands, |a, b, c| geometry(op, a, b, c))
        }
        Op::FaceForward => floats(scalar, operands, |a, b, c| geometry(op, a, b, c)),
        Op::MatrixMul | Op::OuterProduct | Op::Transpose | Op::Determinant | Op::Inverse => {
            floats(scalar, operands, |a, b, _| matrix(op, types[0], a, b))
        }
        _ => None,
    }
}

fn floats(
    scalar: Scalar,
    operands: &[Numbers],
    compute: impl FnOnce(&[f64], &[f64], &[f64]) -> Option<Floats>,
) -> Option<Numbers> {
    let lanes = |index: usize| {
        operands
            .get(index)
            .into_iter()
            .flatten()
            .map(|lane| lane.to_float())
            .collect::<Floats>()
    };
    let result = compute(&lanes(0), &lanes(1), &lanes(2)).filter(|result| !result.iter().any(|it| it.is_nan()))?;
    Some(result.into_iter().map(|lane| Number::from_float(scalar, lane)).collect())
}

fn packed_field(op: Op) -> Scalar {
    match op {
        Op::PackSnorm4x8 | Op::UnpackSnorm4x8 => Scalar::I8,
        Op::PackUnorm4x8 | Op::UnpackUnorm4x8 => Scalar::U8,
        Op::PackSnorm2x16 | Op::UnpackSnorm2x16 => Scalar::I16,
        Op::PackUnorm2x16 | Op::UnpackUnorm2x16 => Scalar::U16,
        _ => Scalar::F16,
    }
}

fn encode(field: Scalar, value: f64) -> Number {
    let scaled = || (value.clamp(-1.0, 1.0) * Number::integer_range(field).1 as f64 + 0.5).floor();
    Number::from_float(field, if field.is_float() { value } else { scaled() })
}

fn decode(field: Number) -> f64 {
    let scaled = || (field.to_float() / Number::integer_range(field.scalar()).1 as f64).max(-1.0);
    if field.scalar().is_float() { field.to_float() } else { scaled() }
}

/// The sum that dot products, lengths and matrix products are made of. They round it once.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// `s * a + t * b`.
fn blend(s: f64, a: &[f64], t: f64, b: &[f64]) -> Floats {
    a.iter().zip(b).map(|(a, b)| s * a + t * b).collect()
}

fn geometry(op: Op, a: &[f64], b: &[f64], c: &[f64]) -> Option<Floats> {
    let length = |v: &[f64]| dot(v, v).sqrt();
    Some(match op {
        Op::Dot => Floats::from_slice(&[dot(a, b)]),
        Op::Length => Floats::from_slice(&[length(a)]),
        Op::Distance => Floats::from_slice(&[length(&blend(1.0, a, -1.0, b))]),
        Op::Normalize => a.iter().map(|lane| lane / length(a)).collect(),
        Op::Cross if a.len() == 3 && b.len() == 3 => [(1, 2), (2, 0), (0, 1)]
            .into_iter()
            .map(|(i, j)| a[i] * b[j] - a[j] * b[i])
            .collect(),
        Op::FaceForward => a.iter().map(|&lane| if dot(c, b) < 0.0 { lane } else { -lane }).collect(),
        Op::Reflect => blend(1.0, a, -2.0 * dot(b, a), b),
        Op::Refract => {
            let (eta, cosine) = (*c.first()?, dot(b, a));
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 {
                Floats::from_elem(0.0, a.len())
            } else {
                blend(eta, a, -(eta * cosine + k.sqrt()), b)
            }
        }
        _ => return None,
    })
}

/// `ty` is the type of `a`.
fn matrix(op: Op, ty: Type, a: &[f64], b: &[f64]) -> Option<Floats> {
    let rows = if ty.is_matrix() { ty.lanes() as usize } else { 1 };
    let row = |index: usize| a.iter().copied().skip(index).step_by(rows).collect::<Floats>();
    let is_square = rows * rows == a.len();
    Some(match op {
        Op::Transpose => (0..rows).flat_map(row).collect(),
        Op::OuterProduct => b.iter().flat_map(|scale| a.iter().map(move |lane| lane * scale)).collect(),
        Op::MatrixMul => b
            .chunks(a.len() / rows)
            .flat_map(|column| (0..rows).map(|at| dot(&row(at), column)))
            .collect(),
        Op::Determinant if is_square => Floats::from_slice(&[determinant(a, rows)]),
        Op::Inverse if is_square => {
            let whole = Some(determinant(a, rows)).filter(|&it| it != 0.0)?;
            (0..a.len()).map(|at| cofactor(a, rows, at % rows, at / rows) / whole).collect()
        }
        _ => return None,
    })
}

fn determinant(lanes: &[f64], size: usize) -> f64 {
    if size == 0 {
        1.0
    } else {
        (0..size).map(|row| lanes[row] * cofactor(lanes, size, 0, row)).sum()
    }
}

fn cofactor(lanes: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let minor: Floats = (0..lanes.len())
        .filter(|at| at / size != column && at % size != row)
        .map(|at| lanes[at])
        .collect();
    determinant(&minor, size - 1) * if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 }
}
