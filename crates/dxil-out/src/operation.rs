//! The table of DXIL's own operations, which are calls of the functions `dx.op.*`.
//!
//! A pass emits a row as an [`Op::Native`], without the opcode. Each row spells its result and its parameters:
//!
//! | Letter | Type | Letter | Type |
//! |---|---|---|---|
//! | `v` | `void` | `H` | a handle |
//! | `b`, `c`, `i` | `i1`, `i8`, `i32` | `R`, `C` | what a resource gives, and a row of a constant buffer |
//! | `f` | `float` | `D`, `S`, `F`, `P` | dimensions, a split double, four words, and a position |
//! | `o` | the type that the function is overloaded on | `B`, `A` | a binding, and the properties of a resource |
//!
//! In the IR, a result that has several parts is an array, and a constant for an `i8` may be any integer.

use ir::{Builder, ConstKind, Module, Op, Scalar, Type, TypeData, Value};

use crate::llvm::Promise;

pub struct Row {
    pub opcode: u32,
    /// The name of the function, without its overload.
    pub class: &'static str,
    pub letters: &'static [u8],
    pub promise: Promise,
    /// The minor number of the shader model that brought it.
    pub since: u32,
}

macro_rules! operations {
    ($($(#[$meta:meta])* $name:ident = $opcode:literal $class:literal $letters:literal $effect:ident $promise:ident $since:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operation { $($(#[$meta])* $name,)* }

        const OPERATIONS: &[Operation] = &[$(Operation::$name,)*];
        const NATIVES: &[ir::NativeData] = &[$(ir::NativeData { name: stringify!($name), effect: ir::Effect::$effect },)*];
        const ROWS: &[Row] = &[$(Row {
            opcode: $opcode,
            class: $class,
            letters: $letters.as_bytes(),
            promise: Promise::$promise,
            since: $since,
        },)*];
    };
}

operations! {
    /// A resource's global, an index into it, and whether that differs between invocations. The writer picks the calls.
    Handle = 0 "" "" Pure Nothing 0,
    /// The residency code in what a resource gave.
    Status = 0 "" "" Pure Nothing 0,

    LoadInput = 4 "loadInput" "oiici" Pure ReadNone 0,
    StoreOutput = 5 "storeOutput" "viico" Write Nothing 0,
    FAbs = 6 "unary" "oo" Pure ReadNone 0,
    Saturate = 7 "unary" "oo" Pure ReadNone 0,
    IsNan = 8 "isSpecialFloat" "bo" Pure ReadNone 0,
    IsInf = 9 "isSpecialFloat" "bo" Pure ReadNone 0,
    Cos = 12 "unary" "oo" Pure ReadNone 0,
    Sin = 13 "unary" "oo" Pure ReadNone 0,
    Tan = 14 "unary" "oo" Pure ReadNone 0,
    Acos = 15 "unary" "oo" Pure ReadNone 0,
    Asin = 16 "unary" "oo" Pure ReadNone 0,
    Atan = 17 "unary" "oo" Pure ReadNone 0,
    Hcos = 18 "unary" "oo" Pure ReadNone 0,
    Hsin = 19 "unary" "oo" Pure ReadNone 0,
    Htan = 20 "unary" "oo" Pure ReadNone 0,
    Exp = 21 "unary" "oo" Pure ReadNone 0,
    Frc = 22 "unary" "oo" Pure ReadNone 0,
    Log = 23 "unary" "oo" Pure ReadNone 0,
    Sqrt = 24 "unary" "oo" Pure ReadNone 0,
    Rsqrt = 25 "unary" "oo" Pure ReadNone 0,
    RoundNearest = 26 "unary" "oo" Pure ReadNone 0,
    RoundDown = 27 "unary" "oo" Pure ReadNone 0,
    RoundUp = 28 "unary" "oo" Pure ReadNone 0,
    RoundToZero = 29 "unary" "oo" Pure ReadNone 0,
    Bfrev = 30 "unary" "oo" Pure ReadNone 0,
    Countbits = 31 "unaryBits" "io" Pure ReadNone 0,
    FirstbitLo = 32 "unaryBits" "io" Pure ReadNone 0,
    /// Counts from the top, as does the next.
    FirstbitHi = 33 "unaryBits" "io" Pure ReadNone 0,
    FirstbitSHi = 34 "unaryBits" "io" Pure ReadNone 0,
    FMax = 35 "binary" "ooo" Pure ReadNone 0,
    FMin = 36 "binary" "ooo" Pure ReadNone 0,
    IMax = 37 "binary" "ooo" Pure ReadNone 0,
    IMin = 38 "binary" "ooo" Pure ReadNone 0,
    UMax = 39 "binary" "ooo" Pure ReadNone 0,
    UMin = 40 "binary" "ooo" Pure ReadNone 0,
    FMad = 46 "tertiary" "oooo" Pure ReadNone 0,
    Fma = 47 "tertiary" "oooo" Pure ReadNone 0,
    Dot2 = 54 "dot2" "ooooo" Pure ReadNone 0,
    Dot3 = 55 "dot3" "ooooooo" Pure ReadNone 0,
    Dot4 = 56 "dot4" "ooooooooo" Pure ReadNone 0,
    MakeDouble = 101 "makeDouble" "oii" Pure ReadNone 0,
    SplitDouble = 102 "splitDouble" "So" Pure ReadNone 0,
    F32ToF16 = 130 "legacyF32ToF16" "if" Pure ReadNone 0,
    F16ToF32 = 131 "legacyF16ToF32" "fi" Pure ReadNone 0,

    CreateHandle = 57 "createHandle" "Hciib" Pure ReadOnly 0,
    CreateHandleForLib = 160 "createHandleForLib" "Ho" Pure ReadOnly 3,
    AnnotateHandle = 216 "annotateHandle" "HHA" Pure ReadNone 6,
    CreateHandleFromBinding = 217 "createHandleFromBinding" "HBib" Pure ReadNone 6,
    CreateHandleFromHeap = 218 "createHandleFromHeap" "Hibb" Pure ReadNone 6,
    CBufferLoad = 59 "cbufferLoadLegacy" "CHi" Pure ReadOnly 0,
    BufferLoad = 68 "bufferLoad" "RHii" Read ReadOnly 0,
    /// Each fetch is the load before it, from what cannot change.
    BufferFetch = 68 "bufferLoad" "RHii" Pure ReadOnly 0,
    RawBufferLoad = 139 "rawBufferLoad" "RHiici" Read ReadOnly 2,
    RawBufferFetch = 139 "rawBufferLoad" "RHiici" Pure ReadOnly 2,
    TextureLoad = 66 "textureLoad" "RHiiiiiii" Read ReadOnly 0,
    TextureFetch = 66 "textureLoad" "RHiiiiiii" Pure ReadOnly 0,
    BufferStore = 69 "bufferStore" "vHiiooooc" Write Nothing 0,
    RawBufferStore = 140 "rawBufferStore" "vHiiooooci" Write Nothing 2,
    TextureStore = 67 "textureStore" "vHiiiooooc" Write Nothing 0,
    TextureStoreSample = 225 "textureStoreSample" "vHiiiooooci" Write Nothing 7,
    UpdateCounter = 70 "bufferUpdateCounter" "iHc" Write Nothing 0,
    AtomicBinOp = 78 "atomicBinOp" "oHiiiio" Write Nothing 0,
    AtomicCompareExchange = 79 "atomicCompareExchange" "oHiiioo" Write Nothing 0,
    GetDimensions = 72 "getDimensions" "DHi" Pure ReadOnly 0,
    CheckAccessFullyMapped = 71 "checkAccessFullyMapped" "bo" Pure ReadOnly 0,
    Sample = 60 "sample" "RHHffffiiif" Convergent ReadOnly 0,
    SampleBias = 61 "sampleBias" "RHHffffiiiff" Convergent ReadOnly 0,
    SampleLevel = 62 "sampleLevel" "RHHffffiiif" Pure ReadOnly 0,
    SampleGrad = 63 "sampleGrad" "RHHffffiiifffffff" Pure ReadOnly 0,
    SampleCmp = 64 "sampleCmp" "RHHffffiiiff" Convergent ReadOnly 0,
    SampleCmpLevelZero = 65 "sampleCmpLevelZero" "RHHffffiiif" Pure ReadOnly 0,
    SampleCmpLevel = 224 "sampleCmpLevel" "RHHffffiiiff" Pure ReadOnly 7,
    SampleCmpGrad = 254 "sampleCmpGrad" "RHHffffiiiffffffff" Pure ReadOnly 8,
    SampleCmpBias = 255 "sampleCmpBias" "RHHffffiiifff" Convergent ReadOnly 8,
    Gather = 73 "textureGather" "RHHffffiii" Pure ReadOnly 0,
    GatherCmp = 74 "textureGatherCmp" "RHHffffiiif" Pure ReadOnly 0,
    CalculateLod = 81 "calculateLOD" "oHHfffb" Convergent ReadOnly 0,

    Barrier = 80 "barrier" "vi" Write NoDuplicate 0,
    Discard = 82 "discard" "vb" Write Nothing 0,
    DerivCoarseX = 83 "unary" "oo" Convergent ReadNone 0,
    DerivCoarseY = 84 "unary" "oo" Convergent ReadNone 0,
    DerivFineX = 85 "unary" "oo" Convergent ReadNone 0,
    DerivFineY = 86 "unary" "oo" Convergent ReadNone 0,
    EvalSnapped = 87 "evalSnapped" "oiicii" Pure ReadNone 0,
    EvalSampleIndex = 88 "evalSampleIndex" "oiici" Pure ReadNone 0,
    EvalCentroid = 89 "evalCentroid" "oiic" Pure ReadNone 0,
    AttributeAtVertex = 137 "attributeAtVertex" "oiicc" Pure ReadNone 1,
    SampleIndex = 90 "sampleIndex" "o" Pure ReadNone 0,
    SamplePosition = 76 "renderTargetGetSamplePosition" "Pi" Pure ReadOnly 0,
    Coverage = 91 "coverage" "o" Pure ReadNone 0,
    InnerCoverage = 92 "innerCoverage" "o" Pure ReadNone 0,
    IsHelperLane = 221 "isHelperLane" "o" Convergent ReadOnly 6,
    ThreadId = 93 "threadId" "oi" Pure ReadNone 0,
    GroupId = 94 "groupId" "oi" Pure ReadNone 0,
    ThreadIdInGroup = 95 "threadIdInGroup" "oi" Pure ReadNone 0,
    FlattenedThreadIdInGroup = 96 "flattenedThreadIdInGroup" "o" Pure ReadNone 0,
    ViewId = 138 "viewID" "o" Pure ReadNone 1,
    StartVertexLocation = 256 "startVertexLocation" "o" Pure ReadNone 8,
    StartInstanceLocation = 257 "startInstanceLocation" "o" Pure ReadNone 8,

    EmitStream = 97 "emitStream" "vc" Write Nothing 0,
    CutStream = 98 "cutStream" "vc" Write Nothing 0,
    GsInstanceId = 100 "gsInstanceID" "o" Pure ReadNone 0,
    LoadOutputControlPoint = 103 "loadOutputControlPoint" "oiici" Pure ReadNone 0,
    LoadPatchConstant = 104 "loadPatchConstant" "oiic" Pure ReadNone 0,
    DomainLocation = 105 "domainLocation" "oc" Pure ReadNone 0,
    StorePatchConstant = 106 "storePatchConstant" "viico" Write Nothing 0,
    OutputControlPointId = 107 "outputControlPointID" "o" Pure ReadNone 0,
    PrimitiveId = 108 "primitiveID" "o" Pure ReadNone 0,
    SetMeshOutputCounts = 168 "setMeshOutputCounts" "vii" Write Nothing 5,
    EmitIndices = 169 "emitIndices" "viiii" Write Nothing 5,
    GetMeshPayload = 170 "getMeshPayload" "o" Pure ReadOnly 5,
    StoreVertexOutput = 171 "storeVertexOutput" "viicoi" Write Nothing 5,
    StorePrimitiveOutput = 172 "storePrimitiveOutput" "viicoi" Write Nothing 5,
    DispatchMesh = 173 "dispatchMesh" "viiio" Write Nothing 5,

    WaveIsFirstLane = 110 "waveIsFirstLane" "b" Convergent Nothing 0,
    WaveGetLaneIndex = 111 "waveGetLaneIndex" "i" Convergent ReadOnly 0,
    WaveGetLaneCount = 112 "waveGetLaneCount" "i" Pure ReadNone 0,
    WaveAnyTrue = 113 "waveAnyTrue" "bb" Convergent Nothing 0,
    WaveAllTrue = 114 "waveAllTrue" "bb" Convergent Nothing 0,
    WaveActiveAllEqual = 115 "waveActiveAllEqual" "bo" Convergent Nothing 0,
    WaveActiveBallot = 116 "waveActiveBallot" "Fb" Convergent Nothing 0,
    WaveReadLaneAt = 117 "waveReadLaneAt" "ooi" Convergent Nothing 0,
    WaveReadLaneFirst = 118 "waveReadLaneFirst" "oo" Convergent Nothing 0,
    WaveActiveOp = 119 "waveActiveOp" "oocc" Convergent Nothing 0,
    WaveActiveBit = 120 "waveActiveBit" "ooc" Convergent Nothing 0,
    WavePrefixOp = 121 "wavePrefixOp" "oocc" Convergent Nothing 0,
    QuadReadLaneAt = 122 "quadReadLaneAt" "ooi" Convergent Nothing 0,
    QuadOp = 123 "quadOp" "ooc" Convergent Nothing 0,
    WaveAllBitCount = 135 "waveAllOp" "ib" Convergent Nothing 0,
    WavePrefixBitCount = 136 "wavePrefixOp" "ib" Convergent Nothing 0,
    WaveMatch = 165 "waveMatch" "Fo" Convergent Nothing 5,
    WaveMultiPrefixOp = 166 "waveMultiPrefixOp" "ooiiiicc" Convergent Nothing 5,

    InstanceId = 141 "instanceID" "o" Pure ReadNone 3,
    InstanceIndex = 142 "instanceIndex" "o" Pure ReadNone 3,
    HitKind = 143 "hitKind" "o" Pure ReadNone 3,
    RayFlags = 144 "rayFlags" "o" Pure ReadNone 3,
    DispatchRaysIndex = 145 "dispatchRaysIndex" "oc" Pure ReadNone 3,
    DispatchRaysDimensions = 146 "dispatchRaysDimensions" "oc" Pure ReadNone 3,
    WorldRayOrigin = 147 "worldRayOrigin" "oc" Pure ReadNone 3,
    WorldRayDirection = 148 "worldRayDirection" "oc" Pure ReadNone 3,
    ObjectRayOrigin = 149 "objectRayOrigin" "oc" Pure ReadNone 3,
    ObjectRayDirection = 150 "objectRayDirection" "oc" Pure ReadNone 3,
    ObjectToWorld = 151 "objectToWorld" "oic" Pure ReadNone 3,
    WorldToObject = 152 "worldToObject" "oic" Pure ReadNone 3,
    RayTMin = 153 "rayTMin" "o" Pure ReadNone 3,
    RayTCurrent = 154 "rayTCurrent" "o" Read ReadOnly 3,
    IgnoreHit = 155 "ignoreHit" "v" Write NoReturn 3,
    AcceptHitAndEndSearch = 156 "acceptHitAndEndSearch" "v" Write NoReturn 3,
    TraceRay = 157 "traceRay" "vHiiiiiffffffffo" Write Nothing 3,
    ReportHit = 158 "reportHit" "bfio" Write Nothing 3,
    CallShader = 159 "callShader" "vio" Write Nothing 3,
    PrimitiveIndex = 161 "primitiveIndex" "o" Pure ReadNone 3,
    GeometryIndex = 213 "geometryIndex" "o" Pure ReadNone 5,

    AllocateRayQuery = 178 "allocateRayQuery" "ii" Read Nothing 5,
    TraceRayInline = 179 "rayQuery_TraceRayInline" "viHiiffffffff" Write Nothing 5,
    Proceed = 180 "rayQuery_Proceed" "oi" Write Nothing 5,
    Abort = 181 "rayQuery_Abort" "vi" Write Nothing 5,
    CommitTriangle = 182 "rayQuery_CommitNonOpaqueTriangleHit" "vi" Write Nothing 5,
    CommitProcedural = 183 "rayQuery_CommitProceduralPrimitiveHit" "vif" Write Nothing 5,
    /// This and the next two take the opcode of what they ask for as their first operand.
    QueryScalar = 0 "rayQuery_StateScalar" "oi" Read ReadOnly 5,
    QueryVector = 0 "rayQuery_StateVector" "oic" Read ReadOnly 5,
    QueryMatrix = 0 "rayQuery_StateMatrix" "oiic" Read ReadOnly 5,
}

impl Operation {
    pub fn of(op: Op) -> Option<Self> {
        if let Op::Native(row) = op {
            Some(OPERATIONS[usize::from(row.0)])
        } else {
            None
        }
    }

    pub fn op(self) -> Op {
        Op::Native(ir::Native(self as u16))
    }

    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn name(self) -> &'static str {
        NATIVES[self as usize].name
    }

    pub fn emit(self, b: &mut Builder<'_>, ty: Type, operands: &[Value]) -> Value {
        b.module.natives = NATIVES;
        b.push(self.op(), ty, operands).into()
    }

    /// For an operation that gives a struct, of whose parts `count` are such a `scalar`.
    pub fn emit_parts(self, b: &mut Builder<'_>, scalar: Scalar, count: u32, operands: &[Value]) -> Value {
        let ty = b.module.array(Type::of(scalar), count);
        self.emit(b, ty, operands)
    }

    pub fn is_across_wave(self) -> bool {
        (Self::WaveIsFirstLane as u16..=Self::WaveMultiPrefixOp as u16).contains(&(self as u16))
    }

    /// Whether it compares the invocations of a quad.
    pub fn takes_derivatives(self) -> bool {
        use Operation::*;
        matches!(self, Sample | SampleBias | SampleCmp | SampleCmpBias | CalculateLod)
            || matches!(self, DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY)
    }

    /// The operation that does just what the IR's `op` does to a `scalar`. Such an `op` stays, so that it can fold.
    pub fn for_arithmetic(op: Op, scalar: Scalar) -> Option<Self> {
        Some(match op {
            Op::Abs => Self::FAbs,
            // Only a clamp from 0 to 1 is left.
            Op::Clamp => Self::Saturate,
            Op::IsNan => Self::IsNan,
            Op::IsInfinite => Self::IsInf,
            Op::Cos => Self::Cos,
            Op::Sin => Self::Sin,
            Op::Tan => Self::Tan,
            Op::Acos => Self::Acos,
            Op::Asin => Self::Asin,
            Op::Atan => Self::Atan,
            Op::Cosh => Self::Hcos,
            Op::Sinh => Self::Hsin,
            Op::Tanh => Self::Htan,
            Op::Exp2 => Self::Exp,
            Op::Fract => Self::Frc,
            Op::Log2 => Self::Log,
            Op::Sqrt => Self::Sqrt,
            Op::InverseSqrt => Self::Rsqrt,
            Op::Round | Op::RoundEven => Self::RoundNearest,
            Op::Floor => Self::RoundDown,
            Op::Ceil => Self::RoundUp,
            Op::Trunc => Self::RoundToZero,
            Op::BitReverse => Self::Bfrev,
            Op::BitCount => Self::Countbits,
            Op::FindLsb => Self::FirstbitLo,
            Op::Max | Op::MaxNumber => by_kind(scalar, [Self::FMax, Self::IMax, Self::UMax]),
            Op::Min | Op::MinNumber => by_kind(scalar, [Self::FMin, Self::IMin, Self::UMin]),
            Op::Fma if scalar == Scalar::F64 => Self::Fma,
            Op::Fma => Self::FMad,
            Op::Ddx | Op::DdxCoarse => Self::DerivCoarseX,
            Op::Ddy | Op::DdyCoarse => Self::DerivCoarseY,
            Op::DdxFine => Self::DerivFineX,
            Op::DdyFine => Self::DerivFineY,
            _ => return None,
        })
    }
}

/// What to choose for floats, for signed integers, and for unsigned ones and booleans.
pub fn by_kind<T>(scalar: Scalar, [float, signed, unsigned]: [T; 3]) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// The type that handles have in the IR.
pub fn handle_type(module: &mut Module) -> Type {
    module.types.intern(TypeData::Sampler)
}

/// Stands for an operand that a call must leave undefined. Any other undefined value is written as zero, since the
/// validator refuses most uses of one.
pub fn absent(b: &mut Builder<'_>) -> Value {
    b.module.undefined(ABSENT).into()
}

pub fn is_absent(module: &Module, value: Value) -> bool {
    value
        .as_const()
        .is_some_and(|it| module[it].ty == ABSENT && module[it].kind == ConstKind::Undefined)
}

/// No value in DXIL has this type.
const ABSENT: Type = Type::of(Scalar::U8);
