"""The probes of GLSL."""

import itertools
from collections.abc import Iterator

import operators
from calls import calls, each
from operators import BOOL
from probe import Operand, Probe, Scalar
from shader import Suite

INT, UINT, FLOAT = Scalar("int", "int", 32), Scalar("uint", "uint", 32), Scalar("float", "float", 32)
SIZED = [Scalar(f"{kind}{bits}_t", kind, bits) for bits in (8, 16, 64) for kind in ("int", "uint")]
FLOATS = [Scalar("float16_t", "float", 16), FLOAT, Scalar("double", "float", 64)]
INTEGERS = [INT, UINT, *SIZED]
ALL = [BOOL, *INTEGERS, *FLOATS]

EXTENSIONS = """EXT_shader_explicit_arithmetic_types EXT_control_flow_attributes KHR_shader_subgroup_arithmetic
    KHR_shader_subgroup_ballot KHR_shader_subgroup_vote KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative
    KHR_shader_subgroup_clustered KHR_shader_subgroup_quad KHR_shader_subgroup_rotate AMD_shader_trinary_minmax
    EXT_shader_subgroup_extended_types_int8 EXT_shader_subgroup_extended_types_int16 ARB_shader_ballot
    EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16 EXT_expect_assume"""
DECLARATIONS = "".join(f"#extension GL_{name} : require\n" for name in EXTENSIONS.split()) + (
    "int next(inout int i) { return ++i; } void both(out int a, out int b) { b = 2; a = 1; }"
)

LITERALS = """3 -7 2147483647 4294967295 0x80000000 017 3u 0xffffffffu 3l 4294967296l 3ul 3s 65535us 0.1 1e10 0.1f 0.1lf
    0.1hf"""
CONSTANTS = """7 / 2; -7 / 2; 7 % 3; 1 << 31; -1 >> 1; ~0 >> 4; -1 < 1u; 2147483647 + 1; 65536 * 65536; 0xffffffff > 0;
    1 / 2.0; 16777217.0; 1e39; uint(-1); int(3.9); int(-3.9); bool(0.5); float(16777217); 1.5e+2; .5; 5.; 0XaB; true ^^ true;
    1.00000005960464477539062500000000001"""
ORDER = [
    "int v = $a; v += (v = 5)",
    "int t[3] = int[](0, 0, 0); int i = 0; t[i++] = i++ + 5; t[0] * 100 + t[1] * 10 + t[2]",
    "int t[3] = int[](0, 0, 0); int i = 0; t[next(i)] += next(i); t[0] * 100 + t[1] * 10 + t[2]",
    "int t[2] = int[](0, 0); int i = 0; t[i] = next(i); t[0] * 10 + t[1]",
    "int v = $a; v *= next(v); v",
    "int v = $a; v + next(v)",
    "int v = 1; $b && next(v) > 0; v",
    "int v = 1; $b ? next(v) : 0; v",
    "ivec2 v = ivec2($a, 3); v.yx += v; v.x * 3 + v.y",
    "int t[3] = int[](0, 0, 0); int i = 0; both(t[i++], t[i++]); t[0] * 100 + t[1] * 10 + t[2]",
    "int t[3] = int[](0, 0, 0); int i = 0; both(i, t[i]); t[0] * 100 + t[1] * 10 + t[2]",
    "uint t[3] = uint[](7, 7, 7); uint i = 2; umulExtended(3u, 5u, i, t[i]); t[0] * 100 + t[2]",
]

FLOATING = [
    *each("sin cos tan asin acos atan sinh cosh tanh asinh atanh exp exp2 radians degrees", "(T2:unit)"),
    *each("fract roundEven floor ceil trunc sign abs", "(T3)"),
    *each("isnan isinf abs", "(T2:any)"),
    *each("sqrt inversesqrt log log2 normalize", "(T2:positive)"),
    *each("atan mod", "(T2, T2:divisor)"),
    *each("mix fma faceforward", "(T3, T3, T3)"),
    *each("cross reflect step", "(T3, T3)"),
    *["round(T:large)", "acosh(T:large)", "pow(T2:positive, T2:unit)", "mod(T2, T:divisor)", "mix(T2, T2, T)"],
    *["step(T, T2) -> 2", "smoothstep(T2:unit, T2:large, T2:natural)", "smoothstep(T:unit, T:large, T2:natural) -> 2"],
    *["refract(T3:unit, T3:unit, T:positive)", "length(T3) ->", "length(T)", "distance(T3, T3) ->", "dot(T3, T3) ->"],
    *["determinant(T2x2) ->", "determinant(T3x3:unit) ->", "determinant(T4x4:unit) ->", "transpose(T2x3) -> 3x2"],
    *["inverse(mat2(8) + (T2x2:unit))", "inverse(mat3(8) + (T3x3:unit))", "inverse(mat4(8) + (T4x4:unit))"],
    *["matrixCompMult(T2x3, T2x3)", "outerProduct(T2, T3) -> 3x2", "ldexp(T2:unit, int2)"],
    *["T w; modf(T, w)", "T w; modf(T, w); w", "T w; modf(T:any, w)", "int e; frexp(T, e)", "int e; frexp(T, e); e"],
    *["+ (T2x3) * (T2) -> 3", "+ (T3) * (T2x3) -> 2", "+ (T2x3) * (T3x2) -> 3x3", "+ (T) / (T2x2:divisor) -> 2x2"],
    *["+ (T2x2) - (T)", "+ (int) * (T2x2) -> 2x2", "+ (T2x2) == (T2x2) ->", "+ (T2:any) != (T2:any) ->", "- (T2x2)"],
    *["mat3(T2x2) -> 3x3", "mat2x3(T4x4) -> 2x3", "mat3x2(T) -> 3x2", "vec3(T2x2) -> 3", "mat2(T3, int) -> 2x2"],
    *["dvec2 v = (T2); v *= (T2x2); v", "dmat2 m = (T2x2); m *= (T2x2); m", "dmat2 m = (T2x2); ++m"],
]
NUMERIC = [
    *each("abs sign", "(T2)"),
    *each("min max lessThan lessThanEqual greaterThan greaterThanEqual", "(T2, T2)"),
    *each("equal notEqual", "(T2:any, T2:any)"),
    *each("min3 max3 mid3", "(T, T, T)"),
    *["min(T2, T)", "max(T2, int)", "min(uint, T)", "clamp(T2, T2:count, T2:large)", "clamp(T2, T:count, T:large)"],
    *["mix(T2:any, T2:any, bool2)", "sqrt(T:positive)", "pow(T:positive, int)"],
    *[
        f"subgroup{scan}{name}(T:unit)"
        for scan in ("", "Inclusive", "Exclusive")
        for name in ("Add", "Mul", "Min", "Max")
    ],
    *each("subgroupClusteredAdd subgroupClusteredMul subgroupClusteredMin subgroupClusteredMax", "(T:unit, 4)"),
    *each("subgroupBroadcast subgroupShuffle subgroupShuffleXor subgroupQuadBroadcast subgroupRotate", "(T, 3)"),
    *each("subgroupQuadSwapHorizontal subgroupQuadSwapVertical subgroupQuadSwapDiagonal subgroupBroadcastFirst", "(T)"),
    *["subgroupAllEqual(T)", "subgroupClusteredRotate(T, 1, 4)"],
]
INTEGRAL = [
    *each("bitCount bitfieldReverse findLSB findMSB", "(T2:any)"),
    *["bitfieldExtract(T2:any, int:count, 1)", "bitfieldInsert(T2:any, T2:any, 1, int:count)", "expectEXT(T, T)"],
    *["+ (T2:any) >> (uint:count)", "+ (T2:any) << (int2:count)", "+ (T) - (T3) -> 3"],
    *[f"subgroup{scan}{name}(T:any)" for scan in ("", "Inclusive", "Exclusive") for name in ("And", "Or", "Xor")],
    *each("subgroupClusteredAnd subgroupClusteredOr subgroupClusteredXor", "(T:any, 2)"),
]
FIXED = [
    *each("floatBitsToInt floatBitsToUint", "(float2)"),
    *each("doubleBitsToInt64 doubleBitsToUint64", "(double2)"),
    *each("packUnorm2x16 packSnorm2x16 packHalf2x16", "(float2) ->"),
    *each("packUnorm4x8 packSnorm4x8", "(float4) ->"),
    *each("unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16 unpackFloat2x16 unpackUint2x16 unpack16", "(uint:any) -> 2"),
    *each("unpackUnorm4x8 unpackSnorm4x8 unpack8", "(uint:any) -> 4"),
    *["intBitsToFloat(int:any)", "uintBitsToFloat(uint:any)", "uint64BitsToDouble(u64:large)"],
    *["int64BitsToDouble(int64_t(int:any))", "packDouble2x32(uint2:any) ->", "unpackDouble2x32(double) -> 2"],
    *[
        "float16BitsToInt16(float16_t(float))",
        "float16BitsToUint16(float16_t(float))",
        "packFloat2x16(f16vec2(float2)) ->",
    ],
    *["int16BitsToFloat16(int16_t(int:any))", "uint16BitsToFloat16(uint16_t(uint:any))", "unpackInt2x16(int:any) -> 2"],
    *["packInt2x16(i16vec2(int2)) ->", "packUint2x16(u16vec2(int2)) ->", "packInt4x16(i16vec4(int4)) ->"],
    *["packUint4x16(u16vec4(int4)) ->", "packInt2x32(int2:any) ->", "packUint2x32(uint2:any) ->"],
    *["unpackInt4x16(int64_t(u64:any)) -> 4", "unpackUint4x16(u64:any) -> 4", "unpackInt2x32(int64_t(u64:any)) -> 2"],
    *["unpackUint2x32(u64:any) -> 2", "unpack32(u64:any) -> 2", "pack64(int2:any) ->", "pack32(u8vec4(uint4)) ->"],
    *["pack16(i8vec2(int2)) ->", "pack32(i16vec2(int2)) ->", "any(bool3) ->", "all(bool2) ->", "not(bool2)"],
    *[f"uint c; uint r = {name}(uint:any, uint:any, c); uvec2(r, c) -> 2" for name in ("uaddCarry", "usubBorrow")],
    *[
        "uvec2 r; umulExtended(uint:any, uint:any, r.x, r.y); r -> 2",
        "ivec2 r; imulExtended(int:any, int:any, r.x, r.y); r -> 2",
    ],
    *each("subgroupAll subgroupAny subgroupAnd subgroupOr subgroupXor subgroupExclusiveXor", "(bool)"),
    *each("allInvocations anyInvocation allInvocationsEqual ballotARB", "(bool)"),
    *["readInvocationARB(int2, 3)", "readFirstInvocationARB(float)"],
    *["subgroupElect()", "subgroupBallot(bool) -> 4", "subgroupInverseBallot(uvec4(0x35))"],
    *["subgroupBallotBitExtract(uvec4(0x35), uint:count)", "subgroupElect() ? 0 : 1"],
    *[f"subgroupBallot{name}(uvec4(0x34, 0, 0, 0))" for name in ("BitCount", "InclusiveBitCount", "ExclusiveBitCount")],
    *[f"subgroupBallot{name}(uvec4(0x34, 0, 0, 0))" for name in ("FindLSB", "FindMSB")],
    "int v = subgroupShuffleUp(int, 1); gl_SubgroupInvocationID > 0 ? v : 0",
    "int v = subgroupShuffleDown(int, 1); gl_SubgroupInvocationID < 3 ? v : 0",
    *[
        f"shared_{kind}[row] = ({kind}:any); {kind} old = atomic{name}(shared_{kind}[row], {operands}); "
        f"shared_{kind}[row] * 3 + old"
        for kind in ("int", "uint")
        for name in ("Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap")
        for operands in [f"{kind}:any, 9" if name == "CompSwap" else f"{kind}:any"]
    ],
]

#: Patterns of probes that may differ, and why.
EXCUSES = {
    r"^(16777217.0|1e39|float\(16777217\)|1.0000000596\d+|0.1f?|0.1hf)$|<double> < 0.1f?$": "glslang folds floats as doubles",
    r"<float16_t>.*65535us|65535us.*<float16_t>": "glslang saturates a constant that overflows 16 bits",
    r"^(find[LM]SB|bitfieldExtract|bitfieldInsert)\(<u?int(8|16)": "glslang gives the result the wrong sign",
    r"^float(16_t)?(\(| v = )<(u?int|double|float)": "lavapipe skips the rounding before the result is widened",
    r"^double\(<int64_t>\) as bits": "a negative float has no unsigned value",
    r"^u?intBitsToFloat": "lavapipe flushes denormals",
    r"^\+<bool>": "GLSL has no unary plus on booleans",
}


def suites() -> Iterator[Suite]:
    def suite(name: str, *groups: Iterator[Probe]) -> Suite:
        return Suite(f"glsl-{name}", "glsl", (), DECLARATIONS, list(itertools.chain(*groups)))

    constants = (Probe(code.strip()) for code in CONSTANTS.split(";"))
    order = (Probe(code, (Operand(INT, "finite"), Operand(BOOL))) for code in ORDER)
    yield suite("expressions", constants, order, operators.literals("glsl", LITERALS.split(), [*INTEGERS, *FLOATS]))
    numeric = calls(NUMERIC, [*INTEGERS, *FLOATS], ALL)
    yield suite(
        "functions", calls(FLOATING, FLOATS, ALL), numeric, calls(INTEGRAL, INTEGERS, ALL), calls(FIXED, [UINT], ALL)
    )
    pairs = list(itertools.product(ALL, ALL))
    assignable = [(left, right) for left, right in pairs if BOOL not in (left, right) and left.bits >= right.bits]
    meetings = operators.binary("glsl", pairs), operators.compound("glsl", assignable), operators.conversions(pairs)
    yield suite("operators", *meetings, operators.unary(ALL))
