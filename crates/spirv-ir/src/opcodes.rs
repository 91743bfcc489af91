//! Which SPIR-V instruction each IR operation is, for each kind of operand. Import and export read the one table.

use ir::{Atomic, Combiner, Op, Scalar};
use spirv::{Glsl, Op as S};

/// A core instruction, or one of GLSL.std.450.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Core(S),
    Glsl(Glsl),
}

/// The scalars of the first operand to which a row applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Every,
    Bool,
    Float,
    /// Of either sign; SPIR-V lets operands differ in it.
    Integer,
    Signed,
    Unsigned,
}

impl Class {
    fn contains(self, scalar: Scalar) -> bool {
        match self {
            Self::Every => true,
            Self::Bool => scalar == Scalar::Bool,
            Self::Float => scalar.is_float(),
            Self::Integer => scalar.is_integer(),
            Self::Signed => scalar.is_signed(),
            Self::Unsigned => scalar.is_unsigned(),
        }
    }
}

/// Declares a function from a key and a scalar type to an opcode, and its inverse.
macro_rules! table {
    ($forward:ident $backward:ident $key:ident { $($name:ident: $($class:ident $set:ident $code:ident),+;)* }) => {
        pub fn $forward(key: $key, scalar: Scalar) -> Option<Opcode> {
            #[allow(unreachable_patterns)]
            match key {
                $($($key::$name if Class::$class.contains(scalar) => Some(table!(@ $set $code)),)+)*
                _ => None,
            }
        }

        pub fn $backward(opcode: Opcode) -> Option<($key, Class)> {
            match opcode {
                $($(table!(@ $set $code) => Some(($key::$name, Class::$class)),)+)*
                _ => None,
            }
        }
    };
    (@ core $code:ident) => { Opcode::Core(S::$code) };
    (@ glsl $code:ident) => { Opcode::Glsl(Glsl::$code) };
}

// Operations whose operands are the instruction's, in the same order.
table! { opcode_of operation_of Op {
    Add: Float core FAdd, Integer core IAdd;
    Sub: Float core FSub, Integer core ISub;
    Mul: Float core FMul, Integer core IMul;
    Div: Float core FDiv, Signed core SDiv, Unsigned core UDiv;
    Rem: Float core FRem, Signed core SRem, Unsigned core UMod;
    Mod: Float core FMod, Signed core SMod;
    Negate: Float core FNegate, Integer core SNegate;
    And: Bool core LogicalAnd, Integer core BitwiseAnd;
    Or: Bool core LogicalOr, Integer core BitwiseOr;
    Xor: Integer core BitwiseXor;
    Not: Bool core LogicalNot, Integer core Not;
    ShiftLeft: Integer core ShiftLeftLogical;
    ShiftRight: Signed core ShiftRightArithmetic, Unsigned core ShiftRightLogical;
    Equal: Bool core LogicalEqual, Float core FOrdEqual, Integer core IEqual;
    NotEqual: Bool core LogicalNotEqual, Float core FUnordNotEqual, Integer core INotEqual;
    OrderedNotEqual: Float core FOrdNotEqual;
    Less: Float core FOrdLessThan, Signed core SLessThan, Unsigned core ULessThan;
    LessEqual: Float core FOrdLessThanEqual, Signed core SLessThanEqual, Unsigned core ULessThanEqual;
    Greater: Float core FOrdGreaterThan, Signed core SGreaterThan, Unsigned core UGreaterThan;
    GreaterEqual: Float core FOrdGreaterThanEqual, Signed core SGreaterThanEqual, Unsigned core UGreaterThanEqual;
    IsNan: Float core IsNan;
    IsInfinite: Float core IsInf;
    Any: Bool core Any;
    All: Bool core All;
    Select: Every core Select;
    ExtractLane: Every core VectorExtractDynamic;
    InsertLane: Every core VectorInsertDynamic;
    OuterProduct: Float core OuterProduct;
    Transpose: Float core Transpose;
    Determinant: Float glsl Determinant;
    Inverse: Float glsl MatrixInverse;
    Dot: Float core Dot;
    Length: Float glsl Length;
    Distance: Float glsl Distance;
    Cross: Float glsl Cross;
    Normalize: Float glsl Normalize;
    FaceForward: Float glsl FaceForward;
    Reflect: Float glsl Reflect;
    Refract: Float glsl Refract;
    Abs: Float glsl FAbs, Signed glsl SAbs;
    Sign: Float glsl FSign, Signed glsl SSign;
    Min: Float glsl FMin, Signed glsl SMin, Unsigned glsl UMin;
    Max: Float glsl FMax, Signed glsl SMax, Unsigned glsl UMax;
    Clamp: Float glsl FClamp, Signed glsl SClamp, Unsigned glsl UClamp;
    MinNumber: Float glsl NMin;
    MaxNumber: Float glsl NMax;
    ClampNumber: Float glsl NClamp;
    Mix: Float glsl FMix;
    Step: Float glsl Step;
    SmoothStep: Float glsl SmoothStep;
    Fma: Float glsl Fma;
    Floor: Float glsl Floor;
    Ceil: Float glsl Ceil;
    Trunc: Float glsl Trunc;
    Round: Float glsl Round;
    RoundEven: Float glsl RoundEven;
    Fract: Float glsl Fract;
    Radians: Float glsl Radians;
    Degrees: Float glsl Degrees;
    Sin: Float glsl Sin;
    Cos: Float glsl Cos;
    Tan: Float glsl Tan;
    Asin: Float glsl Asin;
    Acos: Float glsl Acos;
    Atan: Float glsl Atan;
    Atan2: Float glsl Atan2;
    Sinh: Float glsl Sinh;
    Cosh: Float glsl Cosh;
    Tanh: Float glsl Tanh;
    Asinh: Float glsl Asinh;
    Acosh: Float glsl Acosh;
    Atanh: Float glsl Atanh;
    Pow: Float glsl Pow;
    Exp: Float glsl Exp;
    Exp2: Float glsl Exp2;
    Log: Float glsl Log;
    Log2: Float glsl Log2;
    Sqrt: Float glsl Sqrt;
    InverseSqrt: Float glsl InverseSqrt;
    Ldexp: Float glsl Ldexp;
    QuantizeToF16: Float core QuantizeToF16;
    BitCount: Integer core BitCount;
    BitReverse: Integer core BitReverse;
    FindLsb: Integer glsl FindILsb;
    FindMsb: Signed glsl FindSMsb, Unsigned glsl FindUMsb;
    BitFieldExtract: Signed core BitFieldSExtract, Unsigned core BitFieldUExtract;
    BitFieldInsert: Integer core BitFieldInsert;
    PackSnorm4x8: Float glsl PackSnorm4x8;
    PackUnorm4x8: Float glsl PackUnorm4x8;
    PackSnorm2x16: Float glsl PackSnorm2x16;
    PackUnorm2x16: Float glsl PackUnorm2x16;
    PackHalf2x16: Float glsl PackHalf2x16;
    UnpackSnorm4x8: Unsigned glsl UnpackSnorm4x8;
    UnpackUnorm4x8: Unsigned glsl UnpackUnorm4x8;
    UnpackSnorm2x16: Unsigned glsl UnpackSnorm2x16;
    UnpackUnorm2x16: Unsigned glsl UnpackUnorm2x16;
    UnpackHalf2x16: Unsigned glsl UnpackHalf2x16;
    Ddx: Float core DPdx;
    Ddy: Float core DPdy;
    Fwidth: Float core Fwidth;
    DdxFine: Float core DPdxFine;
    DdyFine: Float core DPdyFine;
    FwidthFine: Float core FwidthFine;
    DdxCoarse: Float core DPdxCoarse;
    DdyCoarse: Float core DPdyCoarse;
    FwidthCoarse: Float core FwidthCoarse;
    InterpolateAtCentroid: Every glsl InterpolateAtCentroid;
    InterpolateAtSample: Every glsl InterpolateAtSample;
    InterpolateAtOffset: Every glsl InterpolateAtOffset;
    Demote: Every core DemoteToHelperInvocation;
    IsHelper: Every core IsHelperInvocationEXT;
}}

// Operations whose instruction takes the subgroup scope before their operands.
table! { subgroup_opcode_of subgroup_operation_of Op {
    Elect: Every core GroupNonUniformElect;
    VoteAll: Every core GroupNonUniformAll;
    VoteAny: Every core GroupNonUniformAny;
    VoteEqual: Every core GroupNonUniformAllEqual;
    Ballot: Every core GroupNonUniformBallot;
    InverseBallot: Every core GroupNonUniformInverseBallot;
    BallotBit: Every core GroupNonUniformBallotBitExtract;
    BallotLsb: Every core GroupNonUniformBallotFindLSB;
    BallotMsb: Every core GroupNonUniformBallotFindMSB;
    BroadcastFirst: Every core GroupNonUniformBroadcastFirst;
    Broadcast: Every core GroupNonUniformBroadcast;
    Shuffle: Every core GroupNonUniformShuffle;
    ShuffleXor: Every core GroupNonUniformShuffleXor;
    ShuffleUp: Every core GroupNonUniformShuffleUp;
    ShuffleDown: Every core GroupNonUniformShuffleDown;
    QuadBroadcast: Every core GroupNonUniformQuadBroadcast;
    QuadSwap: Every core GroupNonUniformQuadSwap;
}}

table! { combiner_opcode_of combiner_of Combiner {
    Add: Float core GroupNonUniformFAdd, Integer core GroupNonUniformIAdd;
    Mul: Float core GroupNonUniformFMul, Integer core GroupNonUniformIMul;
    Min: Float core GroupNonUniformFMin, Signed core GroupNonUniformSMin, Unsigned core GroupNonUniformUMin;
    Max: Float core GroupNonUniformFMax, Signed core GroupNonUniformSMax, Unsigned core GroupNonUniformUMax;
    And: Bool core GroupNonUniformLogicalAnd, Integer core GroupNonUniformBitwiseAnd;
    Or: Bool core GroupNonUniformLogicalOr, Integer core GroupNonUniformBitwiseOr;
    Xor: Bool core GroupNonUniformLogicalXor, Integer core GroupNonUniformBitwiseXor;
}}

table! { atomic_opcode_of atomic_of Atomic {
    Load: Every core AtomicLoad;
    Store: Every core AtomicStore;
    Exchange: Every core AtomicExchange;
    CompareExchange: Integer core AtomicCompareExchange;
    Add: Float core AtomicFAddEXT, Integer core AtomicIAdd;
    Sub: Integer core AtomicISub;
    Min: Float core AtomicFMinEXT, Signed core AtomicSMin, Unsigned core AtomicUMin;
    Max: Float core AtomicFMaxEXT, Signed core AtomicSMax, Unsigned core AtomicUMax;
    And: Integer core AtomicAnd;
    Or: Integer core AtomicOr;
    Xor: Integer core AtomicXor;
}}

/// What an image instruction does, and which of a reference, a projection and a residency code it involves.
pub struct ImageOpcode {
    pub op: ir::ImageOp,
    pub mask: ir::ImageMask,
    /// The instruction with a level from derivatives or, for a read, of a sampled image; then the other.
    pub opcodes: [S; 2],
}

pub const IMAGE_OPCODES: &[ImageOpcode] = {
    use ir::ImageMask as M;
    use ir::ImageOp::{Gather, Levels, Lod, Read, Sample, Samples, Size, Write};
    const fn row(op: ir::ImageOp, mask: M, first: S, second: S) -> ImageOpcode {
        ImageOpcode { op, mask, opcodes: [first, second] }
    }
    &[
        row(Sample, M::empty(), S::ImageSampleImplicitLod, S::ImageSampleExplicitLod),
        row(Sample, M::REFERENCE, S::ImageSampleDrefImplicitLod, S::ImageSampleDrefExplicitLod),
        row(Sample, M::PROJECTIVE, S::ImageSampleProjImplicitLod, S::ImageSampleProjExplicitLod),
        row(
            Sample,
            M::PROJECTIVE.union(M::REFERENCE),
            S::ImageSampleProjDrefImplicitLod,
            S::ImageSampleProjDrefExplicitLod,
        ),
        row(Sample, M::SPARSE, S::ImageSparseSampleImplicitLod, S::ImageSparseSampleExplicitLod),
        row(
            Sample,
            M::SPARSE.union(M::REFERENCE),
            S::ImageSparseSampleDrefImplicitLod,
            S::ImageSparseSampleDrefExplicitLod,
        ),
        row(Gather, M::empty(), S::ImageGather, S::ImageGather),
        row(Gather, M::REFERENCE, S::ImageDrefGather, S::ImageDrefGather),
        row(Gather, M::SPARSE, S::ImageSparseGather, S::ImageSparseGather),
        row(Gather, M::SPARSE.union(M::REFERENCE), S::ImageSparseDrefGather, S::ImageSparseDrefGather),
        row(Read, M::empty(), S::ImageFetch, S::ImageRead),
        row(Read, M::SPARSE, S::ImageSparseFetch, S::ImageSparseRead),
        row(Write, M::empty(), S::ImageWrite, S::ImageWrite),
        row(Size, M::empty(), S::ImageQuerySize, S::ImageQuerySizeLod),
        row(Levels, M::empty(), S::ImageQueryLevels, S::ImageQueryLevels),
        row(Samples, M::empty(), S::ImageQuerySamples, S::ImageQuerySamples),
        row(Lod, M::empty(), S::ImageQueryLod, S::ImageQueryLod),
    ]
};

/// Each small float, with the encoding that `OpTypeFloat` names.
pub const ENCODINGS: [(Scalar, spirv::FPEncoding); 8] = {
    use spirv::FPEncoding as E;
    [
        (Scalar::BF16, E::BFloat16KHR),
        (Scalar::E5M2, E::Float8E5M2EXT),
        (Scalar::E4M3, E::Float8E4M3EXT),
        (Scalar::E3M2, E::Float6E3M2EXT),
        (Scalar::E2M3, E::Float6E2M3EXT),
        (Scalar::E2M1, E::Float4E2M1EXT),
        (Scalar::UE8M0, E::Float8UnsignedE8M0EXT),
        (Scalar::MxI8, E::MXInt8EXT),
    ]
};

/// The memory qualifiers, each with its decoration.
pub const ACCESS_DECORATIONS: [(ir::Access, spirv::Decoration); 6] = {
    use {ir::Access as A, spirv::Decoration as D};
    [
        (A::READ_ONLY, D::NonWritable),
        (A::WRITE_ONLY, D::NonReadable),
        (A::COHERENT, D::Coherent),
        (A::VOLATILE, D::Volatile),
        (A::RESTRICT, D::Restrict),
        (A::ALIASED, D::Aliased),
    ]
};

/// Whether an instruction that travels as [`Op::Raw`] ends its block.
pub fn is_raw_terminator(op: S) -> bool {
    matches!(op, S::IgnoreIntersectionKHR | S::TerminateRayKHR | S::EmitMeshTasksEXT)
}
