//! The built-in functions on scalars, vectors and matrices. Rows of one name stand together.

use ir::{Builder, Combiner, Op, Scalar, Scan, Type, Value};

use self::Lowering::{Code, Derivative, Lanewise, Plain, QuadSwap, Split, Subgroup};
use self::Parameter::{Exactly, Index, Lanes, Matrix, S, Square, T, V, V2, V3, V4};
use super::expand;
use crate::types::{ABSTRACT_FLOAT, ABSTRACT_INT, Leaf, Record, Ty};

/// One overload.
pub struct Row {
    pub name: &'static str,
    /// What the generic parameters may be made of, with the best target for an abstract argument first.
    pub domain: &'static [Leaf],
    pub parameters: &'static [Parameter],
    pub lowering: Lowering,
    pub check: Option<Check>,
}

/// The generic parameters of a row share their scalar, and all but [`S`] share their shape.
#[derive(Clone, Copy)]
pub enum Parameter {
    /// A scalar or a vector.
    T,
    /// A scalar.
    S,
    /// A vector.
    V,
    V2,
    V3,
    V4,
    Matrix,
    Square,
    /// The shared shape, made of this scalar.
    Lanes(Scalar),
    Exactly(Type),
    /// An `i32` or a `u32`.
    Index,
}

/// How a call becomes IR.
#[derive(Clone, Copy)]
pub enum Lowering {
    Plain(Op),
    /// Scalars are widened first.
    Lanewise(Op),
    Code(fn(&mut Builder, &[Value]) -> Value),
    /// Gives a struct of two parts.
    Split(fn(Ty) -> Record),
    /// Like `Plain`, but only for fragment shaders, and in uniform control flow.
    Derivative(Op),
    Subgroup(Op),
    /// With its direction.
    QuadSwap(u32),
}

/// What is asked of those arguments that are constant.
#[derive(Clone, Copy)]
pub enum Check {
    /// The base is not negative, where the exponent is constant too.
    Base,
    /// The low bound is not above the high one.
    Bounds,
    /// The edges differ.
    Edges,
    /// The exponent is within the float's range.
    Exponent,
    /// The offset and count lie within the integer.
    Field,
    /// The values fit in `f16`.
    Halves,
    /// The invocation lies within the largest subgroup.
    Lane,
    /// The invocation must be constant, and below this.
    ConstantLane(i128),
}

const U32: Parameter = Exactly(Type::U32);
const INT: Leaf = Leaf::of(Scalar::I32);
const UINT: Leaf = Leaf::of(Scalar::U32);
const LONG: Leaf = Leaf::of(Scalar::I64);
const ULONG: Leaf = Leaf::of(Scalar::U64);
const HALF: Leaf = Leaf::of(Scalar::F16);
const SINGLE: Leaf = Leaf::of(Scalar::F32);
const DOUBLE: Leaf = Leaf::of(Scalar::F64);
const BOOL: &[Leaf] = &[Leaf::of(Scalar::Bool)];
const F32: &[Leaf] = &[SINGLE];
const FLOAT: &[Leaf] = &[ABSTRACT_FLOAT, SINGLE, HALF, DOUBLE];
/// No device has the transcendental functions of `f64`.
const NARROW: &[Leaf] = &[ABSTRACT_FLOAT, SINGLE, HALF];
const INTEGER: &[Leaf] = &[INT, UINT, LONG, ULONG];
const CONCRETE: &[Leaf] = &[INT, UINT, SINGLE, HALF, LONG, ULONG, DOUBLE];
const SIGNED: &[Leaf] = &[ABSTRACT_INT, INT, ABSTRACT_FLOAT, SINGLE, HALF, LONG, DOUBLE];
const NUMBER: &[Leaf] = &[ABSTRACT_INT, INT, UINT, ABSTRACT_FLOAT, SINGLE, HALF, LONG, ULONG, DOUBLE];
const ANY: &[Leaf] = &[ABSTRACT_INT, INT, UINT, ABSTRACT_FLOAT, SINGLE, HALF, LONG, ULONG, DOUBLE, BOOL[0]];

const fn row(name: &'static str, domain: &'static [Leaf], parameters: &'static [Parameter], lowering: Lowering) -> Row {
    Row { name, domain, parameters, lowering, check: None }
}

impl Row {
    pub fn describe_parameters(&self) -> Vec<String> {
        let describe = |parameter: &Parameter| match *parameter {
            T => "T".into(),
            S => "scalar".into(),
            V => "vecN<T>".into(),
            V2 => "vec2<T>".into(),
            V3 => "vec3<T>".into(),
            V4 => "vec4<T>".into(),
            Matrix => "matCxR<T>".into(),
            Square => "matNxN<T>".into(),
            Lanes(scalar) => format!("vecN<{}>", scalar.name()),
            Exactly(ty) => ty.to_string(),
            Index => "u32".into(),
        };
        self.parameters.iter().map(describe).collect()
    }

    const fn checks(self, check: Check) -> Row {
        Row { check: Some(check), ..self }
    }
}

pub static ROWS: &[Row] = &[
    row("abs", NUMBER, &[T], Code(expand::abs)),
    row("acos", NARROW, &[T], Plain(Op::Acos)),
    row("acosh", NARROW, &[T], Plain(Op::Acosh)),
    row("all", BOOL, &[V], Plain(Op::All)),
    row("all", BOOL, &[S], Code(|_, values| values[0])),
    row("any", BOOL, &[V], Plain(Op::Any)),
    row("any", BOOL, &[S], Code(|_, values| values[0])),
    row("asin", NARROW, &[T], Plain(Op::Asin)),
    row("asinh", NARROW, &[T], Plain(Op::Asinh)),
    row("atan", NARROW, &[T], Plain(Op::Atan)),
    row("atan2", NARROW, &[T, T], Plain(Op::Atan2)),
    row("atanh", NARROW, &[T], Plain(Op::Atanh)),
    row("ceil", FLOAT, &[T], Plain(Op::Ceil)),
    row("clamp", NUMBER, &[T, T, T], Code(expand::clamp)).checks(Check::Bounds),
    row("cos", NARROW, &[T], Plain(Op::Cos)),
    row("cosh", NARROW, &[T], Plain(Op::Cosh)),
    row("countLeadingZeros", INTEGER, &[T], Code(expand::leading_zeros)),
    row("countOneBits", INTEGER, &[T], Plain(Op::BitCount)),
    row("countTrailingZeros", INTEGER, &[T], Code(expand::trailing_zeros)),
    row("cross", FLOAT, &[V3, V3], Plain(Op::Cross)),
    row("degrees", NARROW, &[T], Plain(Op::Degrees)),
    row("determinant", FLOAT, &[Square], Plain(Op::Determinant)),
    row("distance", FLOAT, &[T, T], Plain(Op::Distance)),
    row("dot", NUMBER, &[V, V], Plain(Op::Dot)),
    row(
        "dot4I8Packed",
        ANY,
        &[U32, U32],
        Code(|b, values| expand::dot_bytes(b, values, Scalar::I32)),
    ),
    row(
        "dot4U8Packed",
        ANY,
        &[U32, U32],
        Code(|b, values| expand::dot_bytes(b, values, Scalar::U32)),
    ),
    row("dpdx", F32, &[T], Derivative(Op::Ddx)),
    row("dpdxCoarse", F32, &[T], Derivative(Op::DdxCoarse)),
    row("dpdxFine", F32, &[T], Derivative(Op::DdxFine)),
    row("dpdy", F32, &[T], Derivative(Op::Ddy)),
    row("dpdyCoarse", F32, &[T], Derivative(Op::DdyCoarse)),
    row("dpdyFine", F32, &[T], Derivative(Op::DdyFine)),
    row("exp", NARROW, &[T], Plain(Op::Exp)),
    row("exp2", NARROW, &[T], Plain(Op::Exp2)),
    row("extractBits", INTEGER, &[T, U32, U32], Code(expand::bit_field)).checks(Check::Field),
    row("faceForward", FLOAT, &[V, V, V], Plain(Op::FaceForward)),
    row("firstLeadingBit", INTEGER, &[T], Plain(Op::FindMsb)),
    row("firstTrailingBit", INTEGER, &[T], Plain(Op::FindLsb)),
    row("floor", FLOAT, &[T], Plain(Op::Floor)),
    row("fma", FLOAT, &[T, T, T], Plain(Op::Fma)),
    row("fract", FLOAT, &[T], Plain(Op::Fract)),
    row("frexp", FLOAT, &[T], Split(Record::Frexp)),
    row("fwidth", F32, &[T], Derivative(Op::Fwidth)),
    row("fwidthCoarse", F32, &[T], Derivative(Op::FwidthCoarse)),
    row("fwidthFine", F32, &[T], Derivative(Op::FwidthFine)),
    row("insertBits", INTEGER, &[T, T, U32, U32], Code(expand::bit_field)).checks(Check::Field),
    row("inverseSqrt", FLOAT, &[T], Plain(Op::InverseSqrt)),
    row("ldexp", FLOAT, &[T, Lanes(Scalar::I32)], Plain(Op::Ldexp)).checks(Check::Exponent),
    row("length", FLOAT, &[T], Plain(Op::Length)),
    row("log", NARROW, &[T], Plain(Op::Log)),
    row("log2", NARROW, &[T], Plain(Op::Log2)),
    row("max", NUMBER, &[T, T], Plain(Op::Max)),
    row("min", NUMBER, &[T, T], Plain(Op::Min)),
    row("mix", FLOAT, &[T, T, T], Plain(Op::Mix)),
    row("mix", FLOAT, &[V, V, S], Lanewise(Op::Mix)),
    row("modf", FLOAT, &[T], Split(Record::Modf)),
    row("normalize", FLOAT, &[V], Plain(Op::Normalize)),
    row("pack2x16float", F32, &[V2], Plain(Op::PackHalf2x16)).checks(Check::Halves),
    row("pack2x16snorm", F32, &[V2], Plain(Op::PackSnorm2x16)),
    row("pack2x16unorm", F32, &[V2], Plain(Op::PackUnorm2x16)),
    row("pack4x8snorm", F32, &[V4], Plain(Op::PackSnorm4x8)),
    row("pack4x8unorm", F32, &[V4], Plain(Op::PackUnorm4x8)),
    row("pack4xI8", &[INT], &[V4], Code(expand::pack_bytes)),
    row("pack4xI8Clamp", &[INT], &[V4], Code(expand::pack_clamped_bytes)),
    row("pack4xU8", &[UINT], &[V4], Code(expand::pack_bytes)),
    row("pack4xU8Clamp", &[UINT], &[V4], Code(expand::pack_clamped_bytes)),
    row("pow", NARROW, &[T, T], Plain(Op::Pow)).checks(Check::Base),
    row("quadBroadcast", CONCRETE, &[T, Index], Subgroup(Op::QuadBroadcast)).checks(Check::ConstantLane(4)),
    row("quadSwapDiagonal", CONCRETE, &[T], QuadSwap(2)),
    row("quadSwapX", CONCRETE, &[T], QuadSwap(0)),
    row("quadSwapY", CONCRETE, &[T], QuadSwap(1)),
    row("quantizeToF16", F32, &[T], Plain(Op::QuantizeToF16)),
    row("radians", NARROW, &[T], Plain(Op::Radians)),
    row("reflect", FLOAT, &[V, V], Plain(Op::Reflect)),
    row("refract", FLOAT, &[V, V, S], Plain(Op::Refract)),
    row("reverseBits", INTEGER, &[T], Plain(Op::BitReverse)),
    row("round", FLOAT, &[T], Plain(Op::RoundEven)),
    row("saturate", FLOAT, &[T], Code(expand::saturate)),
    row("select", ANY, &[T, T, Exactly(Type::BOOL)], Code(expand::select)),
    row("select", ANY, &[V, V, Lanes(Scalar::Bool)], Code(expand::select)),
    row("sign", SIGNED, &[T], Plain(Op::Sign)),
    row("sin", NARROW, &[T], Plain(Op::Sin)),
    row("sinh", NARROW, &[T], Plain(Op::Sinh)),
    row("smoothstep", FLOAT, &[T, T, T], Plain(Op::SmoothStep)).checks(Check::Edges),
    row("sqrt", FLOAT, &[T], Plain(Op::Sqrt)),
    row("step", FLOAT, &[T, T], Plain(Op::Step)),
    row("subgroupAdd", CONCRETE, &[T], Subgroup(Op::Subgroup(Combiner::Add, Scan::Reduce))),
    row("subgroupAll", BOOL, &[S], Subgroup(Op::VoteAll)),
    row("subgroupAnd", INTEGER, &[T], Subgroup(Op::Subgroup(Combiner::And, Scan::Reduce))),
    row("subgroupAny", BOOL, &[S], Subgroup(Op::VoteAny)),
    row("subgroupBallot", BOOL, &[S], Subgroup(Op::Ballot)),
    row("subgroupBroadcast", CONCRETE, &[T, Index], Subgroup(Op::Broadcast)).checks(Check::ConstantLane(128)),
    row("subgroupBroadcastFirst", CONCRETE, &[T], Subgroup(Op::BroadcastFirst)),
    row("subgroupElect", ANY, &[], Subgroup(Op::Elect)),
    row(
        "subgroupExclusiveAdd",
        CONCRETE,
        &[T],
        Subgroup(Op::Subgroup(Combiner::Add, Scan::Exclusive)),
    ),
    row(
        "subgroupExclusiveMul",
        CONCRETE,
        &[T],
        Subgroup(Op::Subgroup(Combiner::Mul, Scan::Exclusive)),
    ),
    row(
        "subgroupInclusiveAdd",
        CONCRETE,
        &[T],
        Subgroup(Op::Subgroup(Combiner::Add, Scan::Inclusive)),
    ),
    row(
        "subgroupInclusiveMul",
        CONCRETE,
        &[T],
        Subgroup(Op::Subgroup(Combiner::Mul, Scan::Inclusive)),
    ),
    row("subgroupMax", CONCRETE, &[T], Subgroup(Op::Subgroup(Combiner::Max, Scan::Reduce))),
    row("subgroupMin", CONCRETE, &[T], Subgroup(Op::Subgroup(Combiner::Min, Scan::Reduce))),
    row("subgroupMul", CONCRETE, &[T], Subgroup(Op::Subgroup(Combiner::Mul, Scan::Reduce))),
    row("subgroupOr", INTEGER, &[T], Subgroup(Op::Subgroup(Combiner::Or, Scan::Reduce))),
    row("subgroupShuffle", CONCRETE, &[T, Index], Subgroup(Op::Shuffle)).checks(Check::Lane),
    row("subgroupShuffleDown", CONCRETE, &[T, U32], Subgroup(Op::ShuffleDown)).checks(Check::Lane),
    row("subgroupShuffleUp", CONCRETE, &[T, U32], Subgroup(Op::ShuffleUp)).checks(Check::Lane),
    row("subgroupShuffleXor", CONCRETE, &[T, U32], Subgroup(Op::ShuffleXor)).checks(Check::Lane),
    row("subgroupXor", INTEGER, &[T], Subgroup(Op::Subgroup(Combiner::Xor, Scan::Reduce))),
    row("tan", NARROW, &[T], Plain(Op::Tan)),
    row("tanh", NARROW, &[T], Plain(Op::Tanh)),
    row("transpose", FLOAT, &[Matrix], Plain(Op::Transpose)),
    row("trunc", FLOAT, &[T], Plain(Op::Trunc)),
    row("unpack2x16float", ANY, &[U32], Plain(Op::UnpackHalf2x16)),
    row("unpack2x16snorm", ANY, &[U32], Plain(Op::UnpackSnorm2x16)),
    row("unpack2x16unorm", ANY, &[U32], Plain(Op::UnpackUnorm2x16)),
    row("unpack4x8snorm", ANY, &[U32], Plain(Op::UnpackSnorm4x8)),
    row("unpack4x8unorm", ANY, &[U32], Plain(Op::UnpackUnorm4x8)),
    row(
        "unpack4xI8",
        ANY,
        &[U32],
        Code(|b, values| expand::unpack_bytes(b, values[0], Scalar::I32)),
    ),
    row(
        "unpack4xU8",
        ANY,
        &[U32],
        Code(|b, values| expand::unpack_bytes(b, values[0], Scalar::U32)),
    ),
];
