//! The table of operations: what each is called, how it is typed, and what it does besides giving a value.
//!
//! Meanings are SPIR-V's. Arithmetic takes scalars and vectors (long ones and cooperative matrices too), never plain matrices.

use crate::{Block, Cases, FunctionId, ImageMask, ImageOp, Inst, Lanes, Native, Raw, Scalar, Type};

/// The scalars that an operation accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Any,
    Bool,
    Integer,
    Float,
    /// Integers and floats.
    Number,
    /// Integers and booleans.
    Bits,
}

impl Domain {
    pub fn contains(self, scalar: Scalar) -> bool {
        match self {
            Self::Any => true,
            Self::Bool => scalar == Scalar::Bool,
            Self::Integer => scalar.is_integer(),
            Self::Float => scalar.is_float(),
            Self::Number => scalar != Scalar::Bool,
            Self::Bits => !scalar.is_float(),
        }
    }
}

/// How an operation is typed. The first field counts the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// The operands and the result have one type.
    Same(usize, Domain),
    /// The result has the type of the first operand; the others have types of their own.
    First(usize, Domain),
    /// The operands have one type, and the result has a boolean for each lane.
    Test(usize, Domain),
    /// The operands have one type, and the result is its scalar.
    Reduce(usize, Domain),
    Fixed(&'static [Type], Type),
    /// So many operands, typed by a rule of the operation's own.
    Own(usize),
    /// Any number of operands, typed by a rule of the operation's own.
    Variadic,
}

/// What an operation does besides giving a value, from the most movable to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Pure,
    /// Reads memory.
    Read,
    /// Depends on which other invocations run it, so it must stay where it is in the control flow.
    Convergent,
    /// Writes memory, or has any other effect that is seen from outside.
    Write,
    /// Holds blocks.
    Nest,
    /// Leaves its block, of which it is the last instruction.
    Exit,
}

macro_rules! operations {
    ($($(#[$meta:meta])* $op:ident $(($($tuple:ty),*))? $({$($field:ident: $ty:ty),*})? = $name:literal, $signature:expr, $effect:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$meta])* $op $(($($tuple),*))? $({$($field: $ty),*})?,)*
        }

        impl Op {
            pub fn name(self) -> &'static str {
                match self {
                    $(Op::$op { .. } => $name,)*
                }
            }

            #[inline(always)]
            pub fn signature(self) -> Signature {
                use {Domain::*, Signature::*};
                match self {
                    $(Op::$op { .. } => $signature,)*
                }
            }

            /// The effect as far as the name tells. [`Module::effect`](crate::Module::effect) knows the rest.
            #[inline(always)]
            pub fn listed_effect(self) -> Effect {
                match self {
                    $(Op::$op { .. } => Effect::$effect,)*
                }
            }

            /// The operation called `name`, if it has no fields.
            pub fn plain(name: &str) -> Option<Op> {
                match name {
                    $($name => operations!(@plain $op $(($($tuple),*))? $({$($field),*})?),)*
                    _ => None,
                }
            }
        }
    };
    (@plain $op:ident) => { Some(Op::$op) };
    (@plain $op:ident $fields:tt) => { None };
}

const F32X2: Type = Type::vector(Scalar::F32, 2);
const F32X4: Type = Type::vector(Scalar::F32, 4);
const U32X4: Type = Type::vector(Scalar::U32, 4);

operations! {
    /// On a boolean.
    If { then: Block, otherwise: Block } = "if", Own(1), Nest;
    /// On an integer. Reaching the end of a case leaves the switch, unless the case falls through.
    Switch(Cases) = "switch", Own(1), Nest;
    /// Runs `body`, then `continuing`, for ever. Neither sees the other's values. The only exit in `continuing` is a
    /// [`Op::BreakIf`] at its end, but for those of constructs nested there.
    Loop { body: Block, continuing: Block } = "loop", Own(0), Nest;
    /// Runs its block once; something to break out of.
    Scope(Block) = "scope", Own(0), Nest;
    /// Leaves an enclosing loop, switch or scope.
    Break(Inst) = "break", Own(0), Exit;
    /// Goes to the continuing block of an enclosing loop.
    Continue(Inst) = "continue", Own(0), Exit;
    /// Ends a continuing block: leaves the loop if the operand is true.
    BreakIf = "break_if", Own(1), Exit;
    Return = "return", Variadic, Exit;
    /// Ends the invocation at once.
    Discard = "discard", Own(0), Exit;
    Unreachable = "unreachable", Own(0), Exit;
    /// Makes the invocation a helper, which goes on for the sake of derivatives.
    Demote = "demote", Fixed(&[], Type::VOID), Write;
    IsHelper = "is_helper", Fixed(&[], Type::BOOL), Convergent;
    Call(FunctionId) = "call", Variadic, Write;
    /// Any other SPIR-V instruction. One that ends a block is followed by [`Op::Unreachable`].
    Raw(Raw) = "raw", Variadic, Write;

    /// An operation of one target's. This and the next two are only in a module that is being raised to a target.
    Native(Native) = "native", Variadic, Write;
    /// A pointer to a vector, then a value for these of its lanes.
    StoreLanes(Lanes) = "store_lanes", Own(2), Write;
    /// From a device address, a pointer to that memory as the target declares it.
    Dereference = "dereference", Own(1), Pure;

    Load = "load", Own(1), Read;
    /// A pointer, then a value.
    Store = "store", Own(2), Write;
    /// From a pointer to a struct, a pointer to a member.
    Member(u32) = "member", Own(1), Pure;
    /// From a pointer to an array, matrix or vector, and an integer, a pointer to that part.
    Element = "element", Own(2), Pure;
    /// From a pointer to an array that is sized at run time, its length as a `u32`, or if it is told so as a `u64`.
    ArrayLength = "array_length", Own(1), Pure;
    /// From a pointer to a buffer, a pointer to its [`counter`](crate::GlobalData::counter). Legalising removes it.
    CounterOf = "counter_of", Own(1), Pure;
    /// From a pointer to an image, a coordinate and a sample, a pointer for an atomic operation.
    TexelPointer = "texel_pointer", Own(3), Pure;
    /// A pointer, then the value if there is one, then the value to compare with. All but a store give the old value.
    Atomic(Atomic, Scope, Semantics) = "atomic", Variadic, Write;
    /// Waits for the `execution` scope if there is one, and orders memory.
    Barrier { execution: Option<Scope>, memory: Scope, semantics: Semantics } = "barrier", Own(0), Write;
    /// The operand itself, marked as an index that differs between invocations.
    NonUniform = "non_uniform", Same(1, Any), Pure;

    /// From an image and a sampler.
    Combine = "combine", Own(2), Pure;
    /// The image of a combined image.
    ImageOf = "image_of", Own(1), Pure;
    /// See [`ImageOperands`](crate::ImageOperands).
    Image(ImageOp, ImageMask) = "image", Variadic, Read;

    /// One operand for each part; a vector may also be made of smaller vectors.
    Construct = "construct", Variadic, Pure;
    /// A vector with the operand in every lane.
    Splat = "splat", Own(1), Pure;
    Extract(u32) = "extract", Own(1), Pure;
    /// The first operand, with that part replaced by the second.
    Insert(u32) = "insert", Own(2), Pure;
    /// A vector, then an index.
    ExtractLane = "extract_lane", Own(2), Pure;
    /// A vector, the new lane, then an index.
    InsertLane = "insert_lane", Own(3), Pure;
    /// Two or more lanes of a vector.
    Swizzle(Lanes) = "swizzle", Own(1), Pure;
    /// A condition, then the values for true and for false, of any type. A vector condition picks by lane.
    Select = "select", Own(3), Pure;
    /// By value and lane by lane, as C does: between any two scalar types, booleans too.
    Convert = "convert", Own(1), Pure;
    /// To a float of 8 bits, whose greatest finite number stands for all that are greater.
    ConvertSaturated = "convert_saturated", Own(1), Pure;
    /// Between types of one size, device addresses too.
    Bitcast = "bitcast", Own(1), Pure;

    Add = "add", Same(2, Number), Pure;
    Sub = "sub", Same(2, Number), Pure;
    Mul = "mul", Same(2, Number), Pure;
    Div = "div", Same(2, Number), Pure;
    /// The remainder with the sign of the dividend, as C's `%` and `fmod`.
    Rem = "rem", Same(2, Number), Pure;
    /// The remainder with the sign of the divisor, as GLSL's `mod`. Not for unsigned integers.
    Mod = "mod", Same(2, Number), Pure;
    Negate = "negate", Same(1, Number), Pure;
    /// The upper half of the double-width product.
    MulHigh = "mul_high", Same(2, Integer), Pure;
    And = "and", Same(2, Bits), Pure;
    Or = "or", Same(2, Bits), Pure;
    Xor = "xor", Same(2, Integer), Pure;
    Not = "not", Same(1, Bits), Pure;
    /// By any integers with as many lanes. Shifting by the width or more is undefined.
    ShiftLeft = "shift_left", First(2, Integer), Pure;
    /// Arithmetic for signed integers.
    ShiftRight = "shift_right", First(2, Integer), Pure;
    Equal = "equal", Test(2, Any), Pure;
    /// True for NaN; every other comparison is false for it.
    NotEqual = "not_equal", Test(2, Any), Pure;
    OrderedNotEqual = "ordered_not_equal", Test(2, Float), Pure;
    Less = "less", Test(2, Number), Pure;
    LessEqual = "less_equal", Test(2, Number), Pure;
    Greater = "greater", Test(2, Number), Pure;
    GreaterEqual = "greater_equal", Test(2, Number), Pure;
    IsNan = "is_nan", Test(1, Float), Pure;
    IsInfinite = "is_infinite", Test(1, Float), Pure;
    Any = "any", Reduce(1, Bool), Pure;
    All = "all", Reduce(1, Bool), Pure;

    /// A float vector or matrix, or any cooperative matrix, times a scalar.
    Scale = "scale", First(2, Number), Pure;
    /// The product of two matrices, or of a matrix and a vector in either order.
    MatrixMul = "matrix_mul", Own(2), Pure;
    /// A column, then a row.
    OuterProduct = "outer_product", Own(2), Pure;
    Transpose = "transpose", Own(1), Pure;
    Determinant = "determinant", Own(1), Pure;
    Inverse = "inverse", Own(1), Pure;
    Dot = "dot", Reduce(2, Number), Pure;
    Length = "length", Reduce(1, Float), Pure;
    Distance = "distance", Reduce(2, Float), Pure;
    Cross = "cross", Same(2, Float), Pure;
    Normalize = "normalize", Same(1, Float), Pure;
    FaceForward = "face_forward", Same(3, Float), Pure;
    Reflect = "reflect", Same(2, Float), Pure;
    /// The last operand is a scalar.
    Refract = "refract", First(3, Float), Pure;

    Abs = "abs", Same(1, Number), Pure;
    Sign = "sign", Same(1, Number), Pure;
    /// Undefined for NaN; likewise the next two.
    Min = "min", Same(2, Number), Pure;
    Max = "max", Same(2, Number), Pure;
    Clamp = "clamp", Same(3, Number), Pure;
    /// Gives the other operand for NaN; likewise the next two.
    MinNumber = "min_number", Same(2, Float), Pure;
    MaxNumber = "max_number", Same(2, Float), Pure;
    ClampNumber = "clamp_number", Same(3, Float), Pure;
    Mix = "mix", Same(3, Float), Pure;
    Step = "step", Same(2, Float), Pure;
    SmoothStep = "smooth_step", Same(3, Float), Pure;
    Fma = "fma", Same(3, Float), Pure;
    Floor = "floor", Same(1, Float), Pure;
    Ceil = "ceil", Same(1, Float), Pure;
    Trunc = "trunc", Same(1, Float), Pure;
    /// Halves go either way.
    Round = "round", Same(1, Float), Pure;
    RoundEven = "round_even", Same(1, Float), Pure;
    Fract = "fract", Same(1, Float), Pure;
    Radians = "radians", Same(1, Float), Pure;
    Degrees = "degrees", Same(1, Float), Pure;
    Sin = "sin", Same(1, Float), Pure;
    Cos = "cos", Same(1, Float), Pure;
    Tan = "tan", Same(1, Float), Pure;
    Asin = "asin", Same(1, Float), Pure;
    Acos = "acos", Same(1, Float), Pure;
    Atan = "atan", Same(1, Float), Pure;
    Atan2 = "atan2", Same(2, Float), Pure;
    Sinh = "sinh", Same(1, Float), Pure;
    Cosh = "cosh", Same(1, Float), Pure;
    Tanh = "tanh", Same(1, Float), Pure;
    Asinh = "asinh", Same(1, Float), Pure;
    Acosh = "acosh", Same(1, Float), Pure;
    Atanh = "atanh", Same(1, Float), Pure;
    Pow = "pow", Same(2, Float), Pure;
    Exp = "exp", Same(1, Float), Pure;
    Exp2 = "exp2", Same(1, Float), Pure;
    Log = "log", Same(1, Float), Pure;
    Log2 = "log2", Same(1, Float), Pure;
    Sqrt = "sqrt", Same(1, Float), Pure;
    InverseSqrt = "inverse_sqrt", Same(1, Float), Pure;
    /// The exponent is signed integers with as many lanes.
    Ldexp = "ldexp", First(2, Float), Pure;
    /// The significand that C's `frexp` returns.
    Significand = "significand", Same(1, Float), Pure;
    /// The exponent that C's `frexp` stores, as `i32`s.
    Exponent = "exponent", Own(1), Pure;
    QuantizeToF16 = "quantize_to_f16", Same(1, Float), Pure;

    BitCount = "bit_count", Same(1, Integer), Pure;
    BitReverse = "bit_reverse", Same(1, Integer), Pure;
    /// All ones if no bit is set.
    FindLsb = "find_lsb", Same(1, Integer), Pure;
    /// For a negative number, the highest clear bit. All ones if there is none.
    FindMsb = "find_msb", Same(1, Integer), Pure;
    /// A base, then an offset and a count, which are scalars of any integer type. Extends the sign of a signed base.
    BitFieldExtract = "bit_field_extract", First(3, Integer), Pure;
    /// A base, the bits to insert, an offset and a count.
    BitFieldInsert = "bit_field_insert", First(4, Integer), Pure;
    PackSnorm4x8 = "pack_snorm4x8", Fixed(&[F32X4], Type::U32), Pure;
    PackUnorm4x8 = "pack_unorm4x8", Fixed(&[F32X4], Type::U32), Pure;
    PackSnorm2x16 = "pack_snorm2x16", Fixed(&[F32X2], Type::U32), Pure;
    PackUnorm2x16 = "pack_unorm2x16", Fixed(&[F32X2], Type::U32), Pure;
    PackHalf2x16 = "pack_half2x16", Fixed(&[F32X2], Type::U32), Pure;
    UnpackSnorm4x8 = "unpack_snorm4x8", Fixed(&[Type::U32], F32X4), Pure;
    UnpackUnorm4x8 = "unpack_unorm4x8", Fixed(&[Type::U32], F32X4), Pure;
    UnpackSnorm2x16 = "unpack_snorm2x16", Fixed(&[Type::U32], F32X2), Pure;
    UnpackUnorm2x16 = "unpack_unorm2x16", Fixed(&[Type::U32], F32X2), Pure;
    UnpackHalf2x16 = "unpack_half2x16", Fixed(&[Type::U32], F32X2), Pure;

    Ddx = "ddx", Same(1, Float), Convergent;
    Ddy = "ddy", Same(1, Float), Convergent;
    Fwidth = "fwidth", Same(1, Float), Convergent;
    DdxFine = "ddx_fine", Same(1, Float), Convergent;
    DdyFine = "ddy_fine", Same(1, Float), Convergent;
    FwidthFine = "fwidth_fine", Same(1, Float), Convergent;
    DdxCoarse = "ddx_coarse", Same(1, Float), Convergent;
    DdyCoarse = "ddy_coarse", Same(1, Float), Convergent;
    FwidthCoarse = "fwidth_coarse", Same(1, Float), Convergent;
    /// Takes a pointer to an input; the next two also take a sample, or an offset.
    InterpolateAtCentroid = "interpolate_at_centroid", Own(1), Convergent;
    InterpolateAtSample = "interpolate_at_sample", Own(2), Convergent;
    InterpolateAtOffset = "interpolate_at_offset", Own(2), Convergent;

    Elect = "elect", Fixed(&[], Type::BOOL), Convergent;
    VoteAll = "vote_all", Fixed(&[Type::BOOL], Type::BOOL), Convergent;
    VoteAny = "vote_any", Fixed(&[Type::BOOL], Type::BOOL), Convergent;
    /// Gives one boolean.
    VoteEqual = "vote_equal", Own(1), Convergent;
    Ballot = "ballot", Fixed(&[Type::BOOL], U32X4), Convergent;
    InverseBallot = "inverse_ballot", Fixed(&[U32X4], Type::BOOL), Convergent;
    BallotBit = "ballot_bit", Fixed(&[U32X4, Type::U32], Type::BOOL), Convergent;
    BallotCount(Scan) = "ballot_count", Fixed(&[U32X4], Type::U32), Convergent;
    BallotLsb = "ballot_lsb", Fixed(&[U32X4], Type::U32), Convergent;
    BallotMsb = "ballot_msb", Fixed(&[U32X4], Type::U32), Convergent;
    BroadcastFirst = "broadcast_first", Same(1, Any), Convergent;
    /// A value, then a `u32`; likewise the next six.
    Broadcast = "broadcast", First(2, Any), Convergent;
    Shuffle = "shuffle", First(2, Any), Convergent;
    ShuffleXor = "shuffle_xor", First(2, Any), Convergent;
    ShuffleUp = "shuffle_up", First(2, Any), Convergent;
    ShuffleDown = "shuffle_down", First(2, Any), Convergent;
    QuadBroadcast = "quad_broadcast", First(2, Any), Convergent;
    /// The direction is a constant: 0 is horizontal, 1 vertical, 2 diagonal.
    QuadSwap = "quad_swap", First(2, Any), Convergent;
    /// Combines a value across the subgroup. A second operand is the size of a cluster.
    Subgroup(Combiner, Scan) = "subgroup", Variadic, Convergent;
}

impl Op {
    /// Whether an operand may be a pointer.
    #[inline(always)]
    pub fn may_take_pointer(self) -> bool {
        match self {
            Op::NonUniform => true,
            Op::Extract(_) | Op::Swizzle(_) | Op::Splat | Op::Convert | Op::MatrixMul => false,
            _ => matches!(self.signature(), Signature::Own(_) | Signature::Variadic),
        }
    }

    #[inline(always)]
    pub fn is_exit(self) -> bool {
        matches!(
            self,
            Op::Break(_) | Op::Continue(_) | Op::BreakIf | Op::Return | Op::Discard | Op::Unreachable
        )
    }

    pub fn is_derivative(self) -> bool {
        use Op::{Ddx, DdxCoarse, DdxFine, Ddy, DdyCoarse, DdyFine, Fwidth, FwidthCoarse, FwidthFine};
        matches!(
            self,
            Ddx | Ddy | Fwidth | DdxFine | DdyFine | FwidthFine | DdxCoarse | DdyCoarse | FwidthCoarse
        )
    }

    /// The comparison of such `operands` that holds just where this one does not. A NaN fails both orders.
    pub fn opposite(self, operands: Type) -> Option<Op> {
        const PAIRS: [[Op; 2]; 3] =
            [[Op::Equal, Op::NotEqual], [Op::Less, Op::GreaterEqual], [Op::Greater, Op::LessEqual]];
        let pair = PAIRS[..if operands.is_float() { 1 } else { 3 }]
            .iter()
            .find(|pair| pair.contains(&self))?;
        Some(pair[usize::from(pair[0] == self)])
    }
}

macro_rules! listed_enums {
    ($($(#[$meta:meta])* pub enum $name:ident { $($variant:ident),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];
        }
    )*};
}

listed_enums! {
    /// Whether `Add`, `Min` and `Max` are signed, unsigned or on floats follows from the type.
    pub enum Atomic { Load, Store, Exchange, CompareExchange, Add, Sub, Min, Max, And, Or, Xor }

    /// A set of invocations, numbered as in SPIR-V.
    pub enum Scope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }

    pub enum Combiner { Add, Mul, Min, Max, And, Or, Xor }

    /// Which invocations' values are combined, numbered as SPIR-V's group operations.
    pub enum Scan { Reduce, Inclusive, Exclusive, Clustered }
}

bitflags::bitflags! {
    /// SPIR-V's memory semantics.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Semantics: u16 {
        const ACQUIRE = 0x2;
        const RELEASE = 0x4;
        const ACQUIRE_RELEASE = 0x8;
        const SEQUENTIALLY_CONSISTENT = 0x10;
        const BUFFER = 0x40;
        const SUBGROUP = 0x80;
        const WORKGROUP = 0x100;
        const CROSS_WORKGROUP = 0x200;
        const ATOMIC_COUNTER = 0x400;
        const IMAGE = 0x800;
        const OUTPUT = 0x1000;
        const MAKE_AVAILABLE = 0x2000;
        const MAKE_VISIBLE = 0x4000;
        const VOLATILE = 0x8000;
    }
}
