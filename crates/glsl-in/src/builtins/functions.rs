//! The table of built-in functions that a signature describes.

use ir::Combiner as C;
use ir::Op::*;
use ir::Scan::{Clustered, Exclusive, Inclusive, Reduce};
use ir::{Scope, Semantics, Space};
use sema::Signature;
use spirv::Op as S;

use super::Action::{self, *};
use super::atomic::{ALL_MEMORY, fence};
use crate::dialect::{ALWAYS, Gate, NEVER, only, since, stages::*, with};

macro_rules! functions {
    ($($gate:expr => { $($($name:literal)|+ => $($signature:expr => $action:expr),+;)* })*) => {
        pub fn function_named(name: &str) -> Option<(Gate, &'static [(Signature, Action)])> {
            match name {
                $($($($name)|+ => {
                    const OVERLOADS: &[(Signature, Action)] = &[$((Signature::parse($signature), $action)),+];
                    Some(($gate, OVERLOADS))
                })*)*
                _ => None,
            }
        }

        pub const FUNCTION_NAMES: &[&str] = &[$($($($name,)+)*)*];

        /// The names of each row, and the notation of its overloads.
        #[cfg(test)]
        pub const ROWS: &[(&[&str], &[&str])] = &[$($((&[$($name),+], &[$($signature),+]),)*)*];
    };
}

const REAL: &str = "T# (T#) real";
const FLOAT: &str = "T# (T#) floating";
const FLOAT2: &str = "T# (T#, T#) floating";
const FLOAT3: &str = "T# (T#, T#, T#) floating";
const NUMBER: &str = "T# (T#) number";
const NUMBER2: &str = "T# (T#, T#) number";
const NUMBER3: &str = "T# (T#, T#, T#) number";
const ORDER: &str = "bool<a> (T<a>, T<a>) number";
const SAME: &str = "T# (T#)";
const INDEXED: &str = "T# (T#, uint)";
const INTEGER: &str = "T# (T#) integer";
const BOOL: &str = "bool# (bool#)";
const CLUSTER: &str = "T# (T#, uint) number";
const CLUSTER_INTEGER: &str = "T# (T#, uint) integer";
const CLUSTER_BOOL: &str = "bool# (bool#, uint)";
const VOID: &str = "void ()";
const TRACE: &str = "void (@a, uint, uint, uint, uint, uint, float3, float, float3, float, int)";
const TRACE_MOTION: &str = "void (@a, uint, uint, uint, uint, uint, float3, float, float3, float, float, int)";
const MATCH: &str = "float4 (@i, uint2, @i, uint2, uint2)";
const PAYLOAD: Space = Space::RayPayloadKHR;
const ATTRIBUTES: Space = Space::HitObjectAttributeNV;
const GPU5: Gate = since(400, 310).or("ARB_gpu_shader5");
const DERIVATIVES: u16 = FRAGMENT | WORKGROUPS;
const SIZED: &str = "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_explicit_arithmetic_types_int16 \
    EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64 \
    EXT_shader_explicit_arithmetic_types_float16 ARB_gpu_shader_int64 AMD_gpu_shader_int16 AMD_gpu_shader_half_float \
    NV_gpu_shader5 ARB_shader_ballot EXT_shader_16bit_storage EXT_shader_8bit_storage";

const fn scan(combiner: C, scan: ir::Scan) -> Action {
    Ordered(Subgroup(combiner, scan))
}

functions! {
    ALWAYS => {
        "radians" => REAL => Lanewise(Radians);
        "degrees" => REAL => Lanewise(Degrees);
        "sin" => REAL => Lanewise(Sin);
        "cos" => REAL => Lanewise(Cos);
        "tan" => REAL => Lanewise(Tan);
        "asin" => REAL => Lanewise(Asin);
        "acos" => REAL => Lanewise(Acos);
        "atan" => REAL => Lanewise(Atan), "T# (T#, T#) real" => Lanewise(Atan2);
        "pow" => "T# (T#, T#) real" => Lanewise(Pow);
        "exp" => REAL => Lanewise(Exp);
        "log" => REAL => Lanewise(Log);
        "exp2" => REAL => Lanewise(Exp2);
        "log2" => REAL => Lanewise(Log2);
        "sqrt" => FLOAT => Lanewise(Sqrt);
        "inversesqrt" => FLOAT => Lanewise(InverseSqrt);
        "abs" => "T# (T#) signed" => Lanewise(Abs);
        "sign" => "T# (T#) signed" => Lanewise(Sign);
        "floor" => FLOAT => Lanewise(Floor);
        "ceil" => FLOAT => Lanewise(Ceil);
        "fract" => FLOAT => Lanewise(Fract);
        "mod" => FLOAT2 => Lanewise(Mod), "T# (T#, T) floating" => Lanewise(Mod);
        "min" => NUMBER2 => Lanewise(Min), "T# (T#, T) number" => Lanewise(Min);
        "max" => NUMBER2 => Lanewise(Max), "T# (T#, T) number" => Lanewise(Max);
        "clamp" => NUMBER3 => Lanewise(Clamp), "T# (T#, T, T) number" => Lanewise(Clamp);
        "mix" => FLOAT3 => Lanewise(Mix), "T# (T#, T#, T) floating" => Lanewise(Mix), "T# (T#, T#, bool#)" => Pick;
        "step" => FLOAT2 => Lanewise(Step), "T# (T, T#) floating" => Lanewise(Step);
        "smoothstep" => FLOAT3 => Lanewise(SmoothStep), "T# (T, T, T#) floating" => Lanewise(SmoothStep);
        "length" => "T (T#) floating" => Lanewise(Length);
        "distance" => "T (T#, T#) floating" => Lanewise(Distance);
        "dot" => "T (T#, T#) floating" => Lanewise(Dot);
        "cross" => "T3 (T3, T3) floating" => Lanewise(Cross);
        "normalize" => FLOAT => Lanewise(Normalize);
        "faceforward" => FLOAT3 => Lanewise(FaceForward);
        "reflect" => FLOAT2 => Lanewise(Reflect);
        "refract" => "T# (T#, T#, T) floating" => Lanewise(Refract);
        "matrixCompMult" => "T<ab> (T<ab>, T<ab>) floating" => Lanewise(Mul);
        "lessThan" => ORDER => Lanewise(Less);
        "lessThanEqual" => ORDER => Lanewise(LessEqual);
        "greaterThan" => ORDER => Lanewise(Greater);
        "greaterThanEqual" => ORDER => Lanewise(GreaterEqual);
        "equal" => "bool<a> (T<a>, T<a>)" => Lanewise(Equal);
        "notEqual" => "bool<a> (T<a>, T<a>)" => Lanewise(NotEqual);
        "any" => "bool (bool<a>)" => Lanewise(Any);
        "all" => "bool (bool<a>)" => Lanewise(All);
        "not" => "bool<a> (bool<a>)" => Lanewise(Not);
    }
    since(120, 300) => {
        "outerProduct" => "T<ba> (T<a>, T<b>) floating" => Lanewise(OuterProduct);
        "transpose" => "T<ba> (T<ab>) floating" => Lanewise(Transpose);
        "determinant" => "T (T<aa>) floating" => Lanewise(Determinant);
        "inverse" => "T<aa> (T<aa>) floating" => Lanewise(Inverse);
    }
    since(130, 300) => {
        "sinh" => REAL => Lanewise(Sinh);
        "cosh" => REAL => Lanewise(Cosh);
        "tanh" => REAL => Lanewise(Tanh);
        "asinh" => REAL => Lanewise(Asinh);
        "acosh" => REAL => Lanewise(Acosh);
        "atanh" => REAL => Lanewise(Atanh);
        "trunc" => FLOAT => Lanewise(Trunc);
        "round" => FLOAT => Lanewise(Round);
        "roundEven" => FLOAT => Lanewise(RoundEven);
        "modf" => "T# (T#, out T#) floating" => Split(Trunc);
        "isnan" => "bool# (T#) floating" => Lanewise(IsNan);
        "isinf" => "bool# (T#) floating" => Lanewise(IsInfinite);
    }
    since(330, 300).or("ARB_shader_bit_encoding ARB_gpu_shader5") => {
        "floatBitsToInt" => "int# (float#)" => Emit(Bitcast);
        "floatBitsToUint" => "uint# (float#)" => Emit(Bitcast);
        "intBitsToFloat" => "float# (int#)" => Emit(Bitcast);
        "uintBitsToFloat" => "float# (uint#)" => Emit(Bitcast);
    }
    since(400, 300).or("ARB_shading_language_packing") => {
        "packUnorm2x16" => "uint (float2)" => Apply(PackUnorm2x16);
        "packSnorm2x16" => "uint (float2)" => Apply(PackSnorm2x16);
        "packHalf2x16" => "uint (float2)" => Apply(PackHalf2x16);
        "unpackUnorm2x16" => "float2 (uint)" => Apply(UnpackUnorm2x16);
        "unpackSnorm2x16" => "float2 (uint)" => Apply(UnpackSnorm2x16);
        "unpackHalf2x16" => "float2 (uint)" => Apply(UnpackHalf2x16);
    }
    GPU5.or("ARB_gpu_shader5 ARB_shading_language_packing") => {
        "packUnorm4x8" => "uint (float4)" => Apply(PackUnorm4x8);
        "packSnorm4x8" => "uint (float4)" => Apply(PackSnorm4x8);
        "unpackUnorm4x8" => "float4 (uint)" => Apply(UnpackUnorm4x8);
        "unpackSnorm4x8" => "float4 (uint)" => Apply(UnpackSnorm4x8);
    }
    GPU5 => {
        "frexp" => "T# (T#, out int#) floating" => Split(Exponent), "half# (half#, out short#)" => Split(Exponent);
        "ldexp" => "T# (T#, int#) floating" => Apply(Ldexp);
        "uaddCarry" => "uint# (uint#, uint#, out uint#)" => Carry(Add);
        "usubBorrow" => "uint# (uint#, uint#, out uint#)" => Carry(Sub);
        "umulExtended" => "void (uint#, uint#, out uint#, out uint#)" => Carry(Mul);
        "imulExtended" => "void (int#, int#, out int#, out int#)" => Carry(Mul);
        // As in glslang, a narrow integer keeps its type only if the offset and the count are as narrow. Otherwise it is
        // promoted to `int`, and the field of even an unsigned one has a sign.
        "bitfieldExtract" => "T# (T#, int, int) wide" => Apply(BitFieldExtract),
            "T# (T#, short, short) shorts" => Apply(BitFieldExtract),
            "T# (T#, char, char) bytes" => Apply(BitFieldExtract);
        "bitfieldInsert" => "T# (T#, T#, int, int) wide" => Apply(BitFieldInsert),
            "T# (T#, T#, short, short) shorts" => Apply(BitFieldInsert),
            "T# (T#, T#, char, char) bytes" => Apply(BitFieldInsert);
        "bitfieldReverse" => "T# (T#) integer" => Apply(BitReverse);
        "bitCount" => "int# (T#) integer" => Apply(BitCount);
        "findLSB" => "int# (T#) integer" => Apply(FindLsb);
        "findMSB" => "int# (T#) integer" => Apply(FindMsb);
    }
    since(400, 320).or("ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5 ARB_gpu_shader_fp64") => {
        "fma" => FLOAT3 => Lanewise(Fma);
    }
    crate::keywords::DOUBLE => {
        "packDouble2x32" => "double (uint2)" => Emit(Bitcast);
        "unpackDouble2x32" => "uint2 (double)" => Emit(Bitcast);
    }
    with(SIZED) => {
        "doubleBitsToInt64" => "long# (double#)" => Emit(Bitcast);
        "doubleBitsToUint64" => "ulong# (double#)" => Emit(Bitcast);
        "int64BitsToDouble" => "double# (long#)" => Emit(Bitcast);
        "uint64BitsToDouble" => "double# (ulong#)" => Emit(Bitcast);
        "float16BitsToInt16" | "halfBitsToInt16" => "short# (half#)" => Emit(Bitcast);
        "float16BitsToUint16" | "halfBitsToUint16" => "ushort# (half#)" => Emit(Bitcast);
        "int16BitsToFloat16" | "int16BitsToHalf" => "half# (short#)" => Emit(Bitcast);
        "uint16BitsToFloat16" | "uint16BitsToHalf" => "half# (ushort#)" => Emit(Bitcast);
        "packFloat2x16" => "uint (half2)" => Emit(Bitcast);
        "unpackFloat2x16" => "half2 (uint)" => Emit(Bitcast);
        "packInt2x16" => "int (short2)" => Emit(Bitcast);
        "packUint2x16" => "uint (ushort2)" => Emit(Bitcast);
        "packInt4x16" => "long (short4)" => Emit(Bitcast);
        "packUint4x16" => "ulong (ushort4)" => Emit(Bitcast);
        "packInt2x32" => "long (int2)" => Emit(Bitcast);
        "packUint2x32" => "ulong (uint2)" => Emit(Bitcast);
        "unpackInt2x16" => "short2 (int)" => Emit(Bitcast);
        "unpackUint2x16" => "ushort2 (uint)" => Emit(Bitcast);
        "unpackInt4x16" => "short4 (long)" => Emit(Bitcast);
        "unpackUint4x16" => "ushort4 (ulong)" => Emit(Bitcast);
        "unpackInt2x32" => "int2 (long)" => Emit(Bitcast);
        "unpackUint2x32" => "uint2 (ulong)" => Emit(Bitcast);
    }
    since(110, 300).or("OES_standard_derivatives").only(DERIVATIVES) => {
        "dFdx" => FLOAT => Derivative(Ddx);
        "dFdy" => FLOAT => Derivative(Ddy);
        "fwidth" => FLOAT => Derivative(Fwidth);
    }
    since(450, NEVER).or("ARB_derivative_control NV_compute_shader_derivatives").only(DERIVATIVES) => {
        "dFdxFine" => FLOAT => Derivative(DdxFine);
        "dFdyFine" => FLOAT => Derivative(DdyFine);
        "fwidthFine" => FLOAT => Derivative(FwidthFine);
        "dFdxCoarse" => FLOAT => Derivative(DdxCoarse);
        "dFdyCoarse" => FLOAT => Derivative(DdyCoarse);
        "fwidthCoarse" => FLOAT => Derivative(FwidthCoarse);
    }
    since(400, 320).or("OES_shader_multisample_interpolation ARB_gpu_shader5").only(FRAGMENT) => {
        "interpolateAtCentroid" => REAL => Interpolate(InterpolateAtCentroid);
        "interpolateAtSample" => "T# (T#, int) real" => Interpolate(InterpolateAtSample);
        "interpolateAtOffset" => "T# (T#, float2) real" => Interpolate(InterpolateAtOffset);
    }
    only(GEOMETRY) => {
        "EmitVertex" => VOID => Spirv(S::EmitVertex);
        "EndPrimitive" => VOID => Spirv(S::EndPrimitive);
    }
    since(400, NEVER).or("ARB_gpu_shader5").only(GEOMETRY) => {
        "EmitStreamVertex" => "void (int)" => Spirv(S::EmitStreamVertex);
        "EndStreamPrimitive" => "void (int)" => Spirv(S::EndStreamPrimitive);
    }
    since(130, 310) => {
        "memoryBarrier" => VOID => fence(Scope::Device, ALL_MEMORY), "void (int, int, int)" => ScopedBarrier;
        "memoryBarrierBuffer" | "memoryBarrierAtomicCounter" => VOID => fence(Scope::Device, Semantics::BUFFER);
        "memoryBarrierImage" => VOID => fence(Scope::Device, Semantics::IMAGE);
    }
    only(WORKGROUPS) => {
        "memoryBarrierShared" => VOID => fence(Scope::Device, Semantics::WORKGROUP);
        "groupMemoryBarrier" => VOID => fence(Scope::Workgroup, ALL_MEMORY);
    }
    with("KHR_memory_scope_semantics") => { "controlBarrier" => "void (int, int, int, int)" => ScopedBarrier; }
    with("EXT_demote_to_helper_invocation").only(FRAGMENT) => {
        "helperInvocationEXT" => "bool ()" => Ordered(IsHelper);
    }
    with("ARB_fragment_shader_interlock").only(FRAGMENT) => {
        "beginInvocationInterlockARB" => VOID => Spirv(S::BeginInvocationInterlockEXT);
        "endInvocationInterlockARB" => VOID => Spirv(S::EndInvocationInterlockEXT);
    }
    with("ARB_sparse_texture2") => { "sparseTexelsResidentARB" => "bool (int)" => Spirv(S::ImageSparseTexelsResident); }
    with("ARB_shader_clock") => {
        "clock2x32ARB" => "uint2 ()" => Scoped(S::ReadClockKHR, Scope::Subgroup);
        "clockARB" => "ulong ()" => Scoped(S::ReadClockKHR, Scope::Subgroup);
    }
    with("EXT_shader_realtime_clock") => {
        "clockRealtime2x32EXT" => "uint2 ()" => Scoped(S::ReadClockKHR, Scope::Device);
        "clockRealtimeEXT" => "ulong ()" => Scoped(S::ReadClockKHR, Scope::Device);
    }
    with("EXT_expect_assume") => {
        "assumeEXT" => "void (bool)" => Spirv(S::AssumeTrueKHR);
        "expectEXT" => "T# (T#, T#) integer" => Spirv(S::ExpectKHR), "bool# (bool#, bool#)" => Spirv(S::ExpectKHR);
    }

    with("KHR_shader_subgroup_basic") => {
        "subgroupBarrier" => VOID => Ordered(Barrier {
            execution: Some(Scope::Subgroup),
            memory: Scope::Subgroup,
            semantics: ALL_MEMORY.union(Semantics::ACQUIRE_RELEASE),
        });
        "subgroupMemoryBarrier" => VOID => fence(Scope::Subgroup, ALL_MEMORY);
        "subgroupMemoryBarrierBuffer" => VOID => fence(Scope::Subgroup, Semantics::BUFFER);
        "subgroupMemoryBarrierImage" => VOID => fence(Scope::Subgroup, Semantics::IMAGE);
        "subgroupMemoryBarrierShared" => VOID => fence(Scope::Subgroup, Semantics::WORKGROUP);
        "subgroupElect" => "bool ()" => Ordered(Elect);
    }
    with("KHR_shader_subgroup_vote") => {
        "subgroupAll" => "bool (bool)" => Ordered(VoteAll);
        "subgroupAny" => "bool (bool)" => Ordered(VoteAny);
        "subgroupAllEqual" => "bool (T#)" => Ordered(VoteEqual);
    }
    since(460, NEVER).or("ARB_shader_group_vote NV_gpu_shader5") => {
        "allInvocations" | "allInvocationsARB" | "allThreadsNV" => "bool (bool)" => Spirv(S::SubgroupAllKHR);
        "anyInvocation" | "anyInvocationARB" | "anyThreadNV" => "bool (bool)" => Spirv(S::SubgroupAnyKHR);
        "allInvocationsEqual" | "allInvocationsEqualARB" | "allThreadsEqualNV" =>
            "bool (bool)" => Spirv(S::SubgroupAllEqualKHR);
    }
    with("KHR_shader_subgroup_ballot") => {
        "subgroupBroadcast" => INDEXED => Ordered(Broadcast);
        "subgroupBroadcastFirst" => SAME => Ordered(BroadcastFirst);
        "subgroupBallot" => "uint4 (bool)" => Ordered(Ballot);
        "subgroupInverseBallot" => "bool (uint4)" => Ordered(InverseBallot);
        "subgroupBallotBitExtract" => "bool (uint4, uint)" => Ordered(BallotBit);
        "subgroupBallotBitCount" => "uint (uint4)" => Ordered(BallotCount(Reduce));
        "subgroupBallotInclusiveBitCount" => "uint (uint4)" => Ordered(BallotCount(Inclusive));
        "subgroupBallotExclusiveBitCount" => "uint (uint4)" => Ordered(BallotCount(Exclusive));
        "subgroupBallotFindLSB" => "uint (uint4)" => Ordered(BallotLsb);
        "subgroupBallotFindMSB" => "uint (uint4)" => Ordered(BallotMsb);
    }
    with("ARB_shader_ballot") => {
        "ballotARB" => "ulong (bool)" => WideBallot;
        "readInvocationARB" => INDEXED => EachLane(S::SubgroupReadInvocationKHR);
        "readFirstInvocationARB" => SAME => EachLane(S::SubgroupFirstInvocationKHR);
    }
    with("KHR_shader_subgroup_shuffle") => {
        "subgroupShuffle" => INDEXED => Ordered(Shuffle);
        "subgroupShuffleXor" => INDEXED => Ordered(ShuffleXor);
    }
    with("KHR_shader_subgroup_shuffle_relative") => {
        "subgroupShuffleUp" => INDEXED => Ordered(ShuffleUp);
        "subgroupShuffleDown" => INDEXED => Ordered(ShuffleDown);
    }
    with("KHR_shader_subgroup_rotate") => {
        "subgroupRotate" => INDEXED => Scoped(S::GroupNonUniformRotateKHR, Scope::Subgroup);
        "subgroupClusteredRotate" => "T# (T#, uint, uint)" => Scoped(S::GroupNonUniformRotateKHR, Scope::Subgroup);
    }
    with("KHR_shader_subgroup_quad") => {
        "subgroupQuadBroadcast" => INDEXED => Ordered(QuadBroadcast);
        "subgroupQuadSwapHorizontal" => SAME => Swap(0);
        "subgroupQuadSwapVertical" => SAME => Swap(1);
        "subgroupQuadSwapDiagonal" => SAME => Swap(2);
    }
    with("EXT_shader_quad_control") => {
        "subgroupQuadAll" => "bool (bool)" => Spirv(S::GroupNonUniformQuadAllKHR);
        "subgroupQuadAny" => "bool (bool)" => Spirv(S::GroupNonUniformQuadAnyKHR);
    }
    with("NV_shader_subgroup_partitioned") => { "subgroupPartitionNV" => "uint4 (T#)" => Spirv(S::GroupNonUniformPartitionEXT); }
    with("KHR_shader_subgroup_arithmetic") => {
        "subgroupAdd" => NUMBER => scan(C::Add, Reduce);
        "subgroupMul" => NUMBER => scan(C::Mul, Reduce);
        "subgroupMin" => NUMBER => scan(C::Min, Reduce);
        "subgroupMax" => NUMBER => scan(C::Max, Reduce);
        "subgroupAnd" => INTEGER => scan(C::And, Reduce), BOOL => scan(C::And, Reduce);
        "subgroupOr" => INTEGER => scan(C::Or, Reduce), BOOL => scan(C::Or, Reduce);
        "subgroupXor" => INTEGER => scan(C::Xor, Reduce), BOOL => scan(C::Xor, Reduce);
        "subgroupInclusiveAdd" => NUMBER => scan(C::Add, Inclusive);
        "subgroupInclusiveMul" => NUMBER => scan(C::Mul, Inclusive);
        "subgroupInclusiveMin" => NUMBER => scan(C::Min, Inclusive);
        "subgroupInclusiveMax" => NUMBER => scan(C::Max, Inclusive);
        "subgroupInclusiveAnd" => INTEGER => scan(C::And, Inclusive), BOOL => scan(C::And, Inclusive);
        "subgroupInclusiveOr" => INTEGER => scan(C::Or, Inclusive), BOOL => scan(C::Or, Inclusive);
        "subgroupInclusiveXor" => INTEGER => scan(C::Xor, Inclusive), BOOL => scan(C::Xor, Inclusive);
        "subgroupExclusiveAdd" => NUMBER => scan(C::Add, Exclusive);
        "subgroupExclusiveMul" => NUMBER => scan(C::Mul, Exclusive);
        "subgroupExclusiveMin" => NUMBER => scan(C::Min, Exclusive);
        "subgroupExclusiveMax" => NUMBER => scan(C::Max, Exclusive);
        "subgroupExclusiveAnd" => INTEGER => scan(C::And, Exclusive), BOOL => scan(C::And, Exclusive);
        "subgroupExclusiveOr" => INTEGER => scan(C::Or, Exclusive), BOOL => scan(C::Or, Exclusive);
        "subgroupExclusiveXor" => INTEGER => scan(C::Xor, Exclusive), BOOL => scan(C::Xor, Exclusive);
    }
    with("KHR_shader_subgroup_clustered") => {
        "subgroupClusteredAdd" => CLUSTER => scan(C::Add, Clustered);
        "subgroupClusteredMul" => CLUSTER => scan(C::Mul, Clustered);
        "subgroupClusteredMin" => CLUSTER => scan(C::Min, Clustered);
        "subgroupClusteredMax" => CLUSTER => scan(C::Max, Clustered);
        "subgroupClusteredAnd" => CLUSTER_INTEGER => scan(C::And, Clustered), CLUSTER_BOOL => scan(C::And, Clustered);
        "subgroupClusteredOr" => CLUSTER_INTEGER => scan(C::Or, Clustered), CLUSTER_BOOL => scan(C::Or, Clustered);
        "subgroupClusteredXor" => CLUSTER_INTEGER => scan(C::Xor, Clustered), CLUSTER_BOOL => scan(C::Xor, Clustered);
    }

    with("EXT_mesh_shader").only(MESH) => { "SetMeshOutputsEXT" => "void (uint, uint)" => Spirv(S::SetMeshOutputsEXT); }
    with("EXT_mesh_shader").only(TASK) => {
        "EmitMeshTasksEXT" => "void (uint, uint, uint)" => Terminate(S::EmitMeshTasksEXT);
    }
    with("NV_mesh_shader").only(MESH) => {
        "writePackedPrimitiveIndices4x8NV" => "void (uint, uint)" => Spirv(S::WritePackedPrimitiveIndices4x8NV);
    }
    with("EXT_ray_tracing").only(TRACING) => { "traceRayEXT" => TRACE => Located(S::TraceRayKHR, PAYLOAD); }
    with("NV_ray_tracing").only(TRACING) => { "traceNV" => TRACE => Located(S::TraceNV, PAYLOAD); }
    with("NV_ray_tracing_motion_blur").only(TRACING) => {
        "traceRayMotionNV" => TRACE_MOTION => Located(S::TraceRayMotionNV, PAYLOAD);
    }
    with("EXT_ray_tracing NV_ray_tracing").only(TRACING | CALLABLE) => {
        "executeCallableEXT" => "void (uint, int)" => Located(S::ExecuteCallableKHR, Space::CallableDataKHR);
        "executeCallableNV" => "void (uint, int)" => Located(S::ExecuteCallableNV, Space::CallableDataKHR);
    }
    with("EXT_ray_tracing NV_ray_tracing").only(INTERSECTION) => {
        "reportIntersectionEXT" | "reportIntersectionNV" => "bool (float, uint)" => Spirv(S::ReportIntersectionKHR);
    }
    with("NV_ray_tracing").only(ANY_HIT) => {
        "ignoreIntersectionNV" => VOID => Spirv(S::IgnoreIntersectionNV);
        "terminateRayNV" => VOID => Spirv(S::TerminateRayNV);
    }
    with("EXT_ray_query") => {
        "rayQueryInitializeEXT" =>
            "void (ref @q, @a, uint, uint, float3, float, float3, float)" => Spirv(S::RayQueryInitializeKHR);
        "rayQueryProceedEXT" => "bool (ref @q)" => Spirv(S::RayQueryProceedKHR);
        "rayQueryTerminateEXT" => "void (ref @q)" => Spirv(S::RayQueryTerminateKHR);
        "rayQueryGenerateIntersectionEXT" => "void (ref @q, float)" => Spirv(S::RayQueryGenerateIntersectionKHR);
        "rayQueryConfirmIntersectionEXT" => "void (ref @q)" => Spirv(S::RayQueryConfirmIntersectionKHR);
        "rayQueryGetRayTMinEXT" => "float (ref @q)" => Spirv(S::RayQueryGetRayTMinKHR);
        "rayQueryGetRayFlagsEXT" => "uint (ref @q)" => Spirv(S::RayQueryGetRayFlagsKHR);
        "rayQueryGetWorldRayOriginEXT" => "float3 (ref @q)" => Spirv(S::RayQueryGetWorldRayOriginKHR);
        "rayQueryGetWorldRayDirectionEXT" => "float3 (ref @q)" => Spirv(S::RayQueryGetWorldRayDirectionKHR);
        "rayQueryGetIntersectionCandidateAABBOpaqueEXT" =>
            "bool (ref @q)" => Spirv(S::RayQueryGetIntersectionCandidateAABBOpaqueKHR);
        "rayQueryGetIntersectionTypeEXT" => "uint (ref @q, bool)" => Query(S::RayQueryGetIntersectionTypeKHR);
        "rayQueryGetIntersectionTEXT" => "float (ref @q, bool)" => Query(S::RayQueryGetIntersectionTKHR);
        "rayQueryGetIntersectionInstanceCustomIndexEXT" =>
            "int (ref @q, bool)" => Query(S::RayQueryGetIntersectionInstanceCustomIndexKHR);
        "rayQueryGetIntersectionInstanceIdEXT" =>
            "int (ref @q, bool)" => Query(S::RayQueryGetIntersectionInstanceIdKHR);
        "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT" =>
            "uint (ref @q, bool)" => Query(S::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR);
        "rayQueryGetIntersectionGeometryIndexEXT" =>
            "int (ref @q, bool)" => Query(S::RayQueryGetIntersectionGeometryIndexKHR);
        "rayQueryGetIntersectionPrimitiveIndexEXT" =>
            "int (ref @q, bool)" => Query(S::RayQueryGetIntersectionPrimitiveIndexKHR);
        "rayQueryGetIntersectionBarycentricsEXT" =>
            "float2 (ref @q, bool)" => Query(S::RayQueryGetIntersectionBarycentricsKHR);
        "rayQueryGetIntersectionFrontFaceEXT" => "bool (ref @q, bool)" => Query(S::RayQueryGetIntersectionFrontFaceKHR);
        "rayQueryGetIntersectionObjectRayDirectionEXT" =>
            "float3 (ref @q, bool)" => Query(S::RayQueryGetIntersectionObjectRayDirectionKHR);
        "rayQueryGetIntersectionObjectRayOriginEXT" =>
            "float3 (ref @q, bool)" => Query(S::RayQueryGetIntersectionObjectRayOriginKHR);
        "rayQueryGetIntersectionObjectToWorldEXT" =>
            "float<43> (ref @q, bool)" => Query(S::RayQueryGetIntersectionObjectToWorldKHR);
        "rayQueryGetIntersectionWorldToObjectEXT" =>
            "float<43> (ref @q, bool)" => Query(S::RayQueryGetIntersectionWorldToObjectKHR);
        "rayQueryGetIntersectionTriangleVertexPositionsEXT" =>
            "void (ref @q, bool, out @r)" => Query(S::RayQueryGetIntersectionTriangleVertexPositionsKHR);
    }
    with("NV_linear_swept_spheres NV_cluster_acceleration_structure") => {
        "rayQueryGetIntersectionSpherePositionNV" =>
            "float3 (ref @q, bool)" => Query(S::RayQueryGetIntersectionSpherePositionNV);
        "rayQueryGetIntersectionSphereRadiusNV" =>
            "float (ref @q, bool)" => Query(S::RayQueryGetIntersectionSphereRadiusNV);
        "rayQueryGetIntersectionLSSHitValueNV" =>
            "float (ref @q, bool)" => Query(S::RayQueryGetIntersectionLSSHitValueNV);
        "rayQueryGetIntersectionLSSPositionsNV" =>
            "void (ref @q, bool, out @r)" => Query(S::RayQueryGetIntersectionLSSPositionsNV);
        "rayQueryGetIntersectionLSSRadiiNV" =>
            "void (ref @q, bool, out @r)" => Query(S::RayQueryGetIntersectionLSSRadiiNV);
        "rayQueryIsSphereHitNV" => "bool (ref @q, bool)" => Query(S::RayQueryIsSphereHitNV);
        "rayQueryIsLSSHitNV" => "bool (ref @q, bool)" => Query(S::RayQueryIsLSSHitNV);
        "rayQueryGetIntersectionClusterIdNV" => "int (ref @q, bool)" => Query(S::RayQueryGetIntersectionClusterIdNV);
    }
    with("NV_shader_invocation_reorder").only(TRACING) => {
        "hitObjectTraceRayNV" => "void (ref @h, @a, uint, uint, uint, uint, uint, float3, float, float3, float, int)"
            => Located(S::HitObjectTraceRayNV, PAYLOAD);
        "hitObjectTraceRayMotionNV" =>
            "void (ref @h, @a, uint, uint, uint, uint, uint, float3, float, float3, float, float, int)"
            => Located(S::HitObjectTraceRayMotionNV, PAYLOAD);
        "hitObjectRecordHitNV" =>
            "void (ref @h, @a, int, int, int, uint, uint, uint, float3, float, float3, float, int)"
            => Located(S::HitObjectRecordHitNV, ATTRIBUTES);
        "hitObjectRecordHitMotionNV" =>
            "void (ref @h, @a, int, int, int, uint, uint, uint, float3, float, float3, float, float, int)"
            => Located(S::HitObjectRecordHitMotionNV, ATTRIBUTES);
        "hitObjectRecordHitWithIndexNV" =>
            "void (ref @h, @a, int, int, int, uint, uint, float3, float, float3, float, int)"
            => Located(S::HitObjectRecordHitWithIndexNV, ATTRIBUTES);
        "hitObjectRecordHitWithIndexMotionNV" =>
            "void (ref @h, @a, int, int, int, uint, uint, float3, float, float3, float, float, int)"
            => Located(S::HitObjectRecordHitWithIndexMotionNV, ATTRIBUTES);
        "hitObjectRecordMissNV" =>
            "void (ref @h, uint, float3, float, float3, float)" => Spirv(S::HitObjectRecordMissNV);
        "hitObjectRecordMissMotionNV" =>
            "void (ref @h, uint, float3, float, float3, float, float)" => Spirv(S::HitObjectRecordMissMotionNV);
        "hitObjectExecuteShaderNV" => "void (ref @h, int)" => Located(S::HitObjectExecuteShaderNV, PAYLOAD);
        "hitObjectGetAttributesNV" => "void (ref @h, int)" => Located(S::HitObjectGetAttributesNV, ATTRIBUTES);
        "reorderThreadNV" => "void (uint, uint)" => Spirv(S::ReorderThreadWithHintNV),
            "void (ref @h)" => Spirv(S::ReorderThreadWithHitObjectNV),
            "void (ref @h, uint, uint)" => Spirv(S::ReorderThreadWithHitObjectNV);
        "hitObjectRecordEmptyNV" => "void (ref @h)" => Spirv(S::HitObjectRecordEmptyNV);
        "hitObjectIsEmptyNV" => "bool (ref @h)" => Spirv(S::HitObjectIsEmptyNV);
        "hitObjectIsMissNV" => "bool (ref @h)" => Spirv(S::HitObjectIsMissNV);
        "hitObjectIsHitNV" => "bool (ref @h)" => Spirv(S::HitObjectIsHitNV);
        "hitObjectIsSphereHitNV" => "bool (ref @h)" => Spirv(S::HitObjectIsSphereHitNV);
        "hitObjectIsLSSHitNV" => "bool (ref @h)" => Spirv(S::HitObjectIsLSSHitNV);
        "hitObjectGetRayTMinNV" => "float (ref @h)" => Spirv(S::HitObjectGetRayTMinNV);
        "hitObjectGetRayTMaxNV" => "float (ref @h)" => Spirv(S::HitObjectGetRayTMaxNV);
        "hitObjectGetCurrentTimeNV" => "float (ref @h)" => Spirv(S::HitObjectGetCurrentTimeNV);
        "hitObjectGetObjectRayOriginNV" => "float3 (ref @h)" => Spirv(S::HitObjectGetObjectRayOriginNV);
        "hitObjectGetObjectRayDirectionNV" => "float3 (ref @h)" => Spirv(S::HitObjectGetObjectRayDirectionNV);
        "hitObjectGetWorldRayOriginNV" => "float3 (ref @h)" => Spirv(S::HitObjectGetWorldRayOriginNV);
        "hitObjectGetWorldRayDirectionNV" => "float3 (ref @h)" => Spirv(S::HitObjectGetWorldRayDirectionNV);
        "hitObjectGetObjectToWorldNV" => "float<43> (ref @h)" => Spirv(S::HitObjectGetObjectToWorldNV);
        "hitObjectGetWorldToObjectNV" => "float<43> (ref @h)" => Spirv(S::HitObjectGetWorldToObjectNV);
        "hitObjectGetInstanceCustomIndexNV" => "int (ref @h)" => Spirv(S::HitObjectGetInstanceCustomIndexNV);
        "hitObjectGetInstanceIdNV" => "int (ref @h)" => Spirv(S::HitObjectGetInstanceIdNV);
        "hitObjectGetGeometryIndexNV" => "int (ref @h)" => Spirv(S::HitObjectGetGeometryIndexNV);
        "hitObjectGetPrimitiveIndexNV" => "int (ref @h)" => Spirv(S::HitObjectGetPrimitiveIndexNV);
        "hitObjectGetClusterIdNV" => "int (ref @h)" => Spirv(S::HitObjectGetClusterIdNV);
        "hitObjectGetHitKindNV" => "uint (ref @h)" => Spirv(S::HitObjectGetHitKindNV);
        "hitObjectGetShaderBindingTableRecordIndexNV" =>
            "uint (ref @h)" => Spirv(S::HitObjectGetShaderBindingTableRecordIndexNV);
        "hitObjectGetShaderRecordBufferHandleNV" =>
            "uint2 (ref @h)" => Spirv(S::HitObjectGetShaderRecordBufferHandleNV);
        "hitObjectGetSpherePositionNV" => "float3 (ref @h)" => Spirv(S::HitObjectGetSpherePositionNV);
        "hitObjectGetSphereRadiusNV" => "float (ref @h)" => Spirv(S::HitObjectGetSphereRadiusNV);
        "hitObjectGetLSSPositionsNV" => "void (ref @h, out @r)" => Written(S::HitObjectGetLSSPositionsNV, 0);
        "hitObjectGetLSSRadiiNV" => "void (ref @h, out @r)" => Written(S::HitObjectGetLSSRadiiNV, 0);
    }
    with("EXT_shader_invocation_reorder").only(TRACING) => {
        "hitObjectTraceRayEXT" => "void (ref @e, @a, uint, uint, uint, uint, uint, float3, float, float3, float, int)"
            => Located(S::HitObjectTraceRayEXT, PAYLOAD);
        "hitObjectTraceRayMotionEXT" => "void (ref @e, @a, uint, uint, uint, uint, uint, float3, float, float3, float, float, int)"
            => Located(S::HitObjectTraceRayMotionEXT, PAYLOAD);
        "hitObjectRecordFromQueryEXT" => "void (ref @e, ref @q, uint, int, ? uint)"
            => Located(S::HitObjectRecordFromQueryEXT, Space::HitObjectAttributeEXT);
        "hitObjectRecordMissEXT" =>
            "void (ref @e, uint, uint, float3, float, float3, float)" => Spirv(S::HitObjectRecordMissEXT);
        "hitObjectRecordMissMotionEXT" =>
            "void (ref @e, uint, uint, float3, float, float3, float, float)" => Spirv(S::HitObjectRecordMissMotionEXT);
        "hitObjectRecordEmptyEXT" => "void (ref @e)" => Spirv(S::HitObjectRecordEmptyEXT);
        "hitObjectExecuteShaderEXT" => "void (ref @e, int)" => Located(S::HitObjectExecuteShaderEXT, PAYLOAD);
        "hitObjectGetAttributesEXT" =>
            "void (ref @e, int)" => Located(S::HitObjectGetAttributesEXT, Space::HitObjectAttributeEXT);
        "hitObjectSetShaderBindingTableRecordIndexEXT" =>
            "void (ref @e, uint)" => Spirv(S::HitObjectSetShaderBindingTableRecordIndexEXT);
        "hitObjectGetIntersectionTriangleVertexPositionsEXT" =>
            "void (ref @e, out @r)" => Written(S::HitObjectGetIntersectionTriangleVertexPositionsEXT, 0);
        "hitObjectIsEmptyEXT" => "bool (ref @e)" => Spirv(S::HitObjectIsEmptyEXT);
        "hitObjectIsMissEXT" => "bool (ref @e)" => Spirv(S::HitObjectIsMissEXT);
        "hitObjectIsHitEXT" => "bool (ref @e)" => Spirv(S::HitObjectIsHitEXT);
        "hitObjectGetRayTMinEXT" => "float (ref @e)" => Spirv(S::HitObjectGetRayTMinEXT);
        "hitObjectGetRayTMaxEXT" => "float (ref @e)" => Spirv(S::HitObjectGetRayTMaxEXT);
        "hitObjectGetCurrentTimeEXT" => "float (ref @e)" => Spirv(S::HitObjectGetCurrentTimeEXT);
        "hitObjectGetObjectRayOriginEXT" => "float3 (ref @e)" => Spirv(S::HitObjectGetObjectRayOriginEXT);
        "hitObjectGetObjectRayDirectionEXT" => "float3 (ref @e)" => Spirv(S::HitObjectGetObjectRayDirectionEXT);
        "hitObjectGetWorldRayOriginEXT" => "float3 (ref @e)" => Spirv(S::HitObjectGetWorldRayOriginEXT);
        "hitObjectGetWorldRayDirectionEXT" => "float3 (ref @e)" => Spirv(S::HitObjectGetWorldRayDirectionEXT);
        "hitObjectGetObjectToWorldEXT" => "float<43> (ref @e)" => Spirv(S::HitObjectGetObjectToWorldEXT);
        "hitObjectGetWorldToObjectEXT" => "float<43> (ref @e)" => Spirv(S::HitObjectGetWorldToObjectEXT);
        "hitObjectGetInstanceCustomIndexEXT" => "int (ref @e)" => Spirv(S::HitObjectGetInstanceCustomIndexEXT);
        "hitObjectGetInstanceIdEXT" => "int (ref @e)" => Spirv(S::HitObjectGetInstanceIdEXT);
        "hitObjectGetGeometryIndexEXT" => "int (ref @e)" => Spirv(S::HitObjectGetGeometryIndexEXT);
        "hitObjectGetPrimitiveIndexEXT" => "int (ref @e)" => Spirv(S::HitObjectGetPrimitiveIndexEXT);
        "hitObjectGetRayFlagsEXT" => "uint (ref @e)" => Spirv(S::HitObjectGetRayFlagsEXT);
        "hitObjectGetHitKindEXT" => "uint (ref @e)" => Spirv(S::HitObjectGetHitKindEXT);
        "hitObjectGetShaderBindingTableRecordIndexEXT" =>
            "uint (ref @e)" => Spirv(S::HitObjectGetShaderBindingTableRecordIndexEXT);
        "hitObjectGetShaderRecordBufferHandleEXT" =>
            "uint2 (ref @e)" => Spirv(S::HitObjectGetShaderRecordBufferHandleEXT);
    }
    with("EXT_shader_invocation_reorder").only(GENERATION) => {
        "reorderThreadEXT" => "void (uint, uint)" => Spirv(S::ReorderThreadWithHintEXT),
            "void (ref @e)" => Spirv(S::ReorderThreadWithHitObjectEXT),
            "void (ref @e, uint, uint)" => Spirv(S::ReorderThreadWithHitObjectEXT);
        "hitObjectReorderExecuteEXT" => "void (ref @e, int)" => Located(S::HitObjectReorderExecuteShaderEXT, PAYLOAD),
            "void (ref @e, uint, uint, int)" => Located(S::HitObjectReorderExecuteShaderEXT, PAYLOAD);
        "hitObjectTraceReorderExecuteEXT" =>
            "void (ref @e, @a, uint, uint, uint, uint, uint, float3, float, float3, float, int)"
            => Located(S::HitObjectTraceReorderExecuteEXT, PAYLOAD),
            "void (ref @e, @a, uint, uint, uint, uint, uint, float3, float, float3, float, uint, uint, int)"
            => Located(S::HitObjectTraceReorderExecuteEXT, PAYLOAD);
        "hitObjectTraceMotionReorderExecuteEXT" =>
            "void (ref @e, @a, uint, uint, uint, uint, uint, float3, float, float3, float, float, int)"
            => Located(S::HitObjectTraceMotionReorderExecuteEXT, PAYLOAD),
            "void (ref @e, @a, uint, uint, uint, uint, uint, float3, float, float3, float, float, uint, uint, int)"
            => Located(S::HitObjectTraceMotionReorderExecuteEXT, PAYLOAD);
    }
    crate::keywords::TILE_IMAGES => {
        "depthAttachmentReadEXT" => "float (? int)" => Spirv(S::DepthAttachmentReadEXT);
        "stencilAttachmentReadEXT" => "uint (? int)" => Spirv(S::StencilAttachmentReadEXT);
    }
    with("NV_displacement_micromap") => {
        "fetchMicroTriangleVertexPositionNV" =>
            "float3 (@a, int, int, int, int2)" => Spirv(S::FetchMicroTriangleVertexPositionNV);
        "fetchMicroTriangleVertexBarycentricNV" =>
            "float2 (@a, int, int, int, int2)" => Spirv(S::FetchMicroTriangleVertexBarycentricNV);
    }

    with("QCOM_image_processing QCOM_image_processing2") => {
        "textureWeightedQCOM" => "float4 (@i, float2, @i)" => Filter(S::ImageSampleWeightedQCOM);
        "textureBoxFilterQCOM" => "float4 (@i, float2, float2)" => Spirv(S::ImageBoxFilterQCOM);
        "textureBlockMatchSADQCOM" => MATCH => Filter(S::ImageBlockMatchSADQCOM);
        "textureBlockMatchSSDQCOM" => MATCH => Filter(S::ImageBlockMatchSSDQCOM);
        "textureBlockMatchWindowSADQCOM" => MATCH => Filter(S::ImageBlockMatchWindowSADQCOM);
        "textureBlockMatchWindowSSDQCOM" => MATCH => Filter(S::ImageBlockMatchWindowSSDQCOM);
        "textureBlockMatchGatherSADQCOM" => MATCH => Filter(S::ImageBlockMatchGatherSADQCOM);
        "textureBlockMatchGatherSSDQCOM" => MATCH => Filter(S::ImageBlockMatchGatherSSDQCOM);
    }
    with("AMD_shader_trinary_minmax") => {
        "min3" => NUMBER3 => OfThree(Min);
        "max3" => NUMBER3 => OfThree(Max);
        "mid3" => NUMBER3 => OfThree(Clamp);
    }
    with("AMD_gcn_shader") => {
        "cubeFaceIndexAMD" => "float (float3)" => Extended("SPV_AMD_gcn_shader", 1);
        "cubeFaceCoordAMD" => "float2 (float3)" => Extended("SPV_AMD_gcn_shader", 2);
        "timeAMD" => "ulong ()" => Extended("SPV_AMD_gcn_shader", 3);
    }
    with("AMD_shader_ballot") => {
        "swizzleInvocationsAMD" => "T# (T#, uint4)" => Extended("SPV_AMD_shader_ballot", 1);
        "swizzleInvocationsMaskedAMD" => "T# (T#, uint3)" => Extended("SPV_AMD_shader_ballot", 2);
        "writeInvocationAMD" => "T# (T#, T#, uint)" => Extended("SPV_AMD_shader_ballot", 3);
        "mbcntAMD" => "uint (ulong)" => Extended("SPV_AMD_shader_ballot", 4);
        "minInvocationsAMD" | "minInvocationsNonUniformAMD" => NUMBER => scan(C::Min, Reduce);
        "minInvocationsInclusiveScanAMD" | "minInvocationsInclusiveScanNonUniformAMD" =>
            NUMBER => scan(C::Min, Inclusive);
        "minInvocationsExclusiveScanAMD" | "minInvocationsExclusiveScanNonUniformAMD" =>
            NUMBER => scan(C::Min, Exclusive);
        "maxInvocationsAMD" | "maxInvocationsNonUniformAMD" => NUMBER => scan(C::Max, Reduce);
        "maxInvocationsInclusiveScanAMD" | "maxInvocationsInclusiveScanNonUniformAMD" =>
            NUMBER => scan(C::Max, Inclusive);
        "maxInvocationsExclusiveScanAMD" | "maxInvocationsExclusiveScanNonUniformAMD" =>
            NUMBER => scan(C::Max, Exclusive);
        "addInvocationsAMD" | "addInvocationsNonUniformAMD" => NUMBER => scan(C::Add, Reduce);
        "addInvocationsInclusiveScanAMD" | "addInvocationsInclusiveScanNonUniformAMD" =>
            NUMBER => scan(C::Add, Inclusive);
        "addInvocationsExclusiveScanAMD" | "addInvocationsExclusiveScanNonUniformAMD" =>
            NUMBER => scan(C::Add, Exclusive);
    }
    with("AMD_shader_explicit_vertex_parameter") => {
        "interpolateAtVertexAMD" => "T# (ref T#, uint)" => Extended("SPV_AMD_shader_explicit_vertex_parameter", 1);
    }
}
