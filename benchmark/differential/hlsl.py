"""The probes of HLSL."""

import itertools
from collections.abc import Iterator, Sequence

import operators
from calls import calls, each
from operators import BOOL
from probe import Operand, Probe, Scalar
from shader import Suite

INT, UINT, FLOAT = Scalar("int", "int", 32), Scalar("uint", "uint", 32), Scalar("float", "float", 32)
WIDE = [Scalar("int64_t", "int", 64), Scalar("uint64_t", "uint", 64), Scalar("double", "float", 64)]
MINIMAL = [Scalar("min16int", "int", 8), Scalar("min16uint", "uint", 7), Scalar("min16float", "float", 16)]
NARROW = [Scalar("int16_t", "int", 16), Scalar("uint16_t", "uint", 16), Scalar("half", "float", 16)]
PLAIN = [BOOL, INT, UINT, FLOAT, *WIDE]

LITERALS = """3 -7 ~0 2147483647 2147483648 4294967295 4294967296 -2147483648 0x7fffffff 0x80000000 0xffffffffffffffff
    017 'a' 3u 4294967296u 3l 0x80000000l 3ul 3ll 3ull 0.1 -2.5 1e10 0.1f 0.1h 0.1l"""

#: Literals among themselves, where nothing says how wide they are.
CONSTANTS = """7 / 2; -7 / 2; -7 % 3; 7 % -3; 1 << 31; 1 << 32; 1 << 40; 1 << 65; -1 >> 1; ~0 >> 4; 1u << 33; -1 < 1u;
    2147483647 + 1; 4294967295 + 1; 65536 * 65536; 0xffffffff > 0; -0x80000000; 1 / 2.0; 0.1 + 0.2; 0.1f + 0.2; 7.5 % 2;
    16777217.0; 16777216.0 + 1; 1e39; 1.#INF; true + true; -true; ~true; true << 4; !3; !0.5; (uint)-1; (int)3.9;
    (int)-3.9; (bool)0.5; (int)4294967295; (float)16777217; '\\x41'; '\\101'; '\\n'; '\\0'; '\\377'; 1.5e+2; .5; 5.; 0XaB;
    abs(-3); min(-1, 2); max(1, 2.5); min(-1, 2u); pow(2, 3); sign(-3); countbits(-1); firstbithigh(-8); firstbithigh(8);
    reversebits(1); asuint(1); asuint(1.0); asint(-1.5); asfloat(0x3f800000); clamp(5, 0, 2.5); lerp(1, 2, 0.5);
    dot(2, 3); mul(2, 3); mad(2, 3, -7); round(2.5); fmod(-7, 3); step(1, 2); rcp(4); sqrt(2); frac(-0.25)"""

#: Expressions that have a literal's type and are no constants, or whose order of evaluation shows.
MIXED = """($c ? -1 : 2) + $b; ($c ? -1 : 2) < $b; ($c ? -1 : 2) >> 1; ($c ? 1 : 2) / 2; ($c ? 1 : 2.5) * $a; -($c ? 1 : 2);
    ($c ? 3000000000 : 1) > 0; (1 << $b) > $a; (1 << $a) > $b; (1 << $b) / -2; -(1 << $b); ~(1 << $b); (-8 >> $b) * 0.5;
    $c + 1; $c - 2; $c * 0.5; $c << 31; (1 << $c) - 3; min($a, 1u); max($b, -1); clamp($b, -1, 5); abs($b); sign($b)"""
ORDER = [
    "int v = $a; v += (v = 5)",
    "int v = $a; int t[2] = { 1, 2 }; int i = 0; t[i++] += i; t[0] * 10 + t[1]",
    "int t[3] = { 0, 0, 0 }; int i = 0; t[i++] = i++ + 5; t[0] * 100 + t[1] * 10 + t[2]",
    "int t[3] = { 0, 0, 0 }; int i = 0; t[next(i)] += next(i); t[0] * 100 + t[1] * 10 + t[2]",
    "int v = $a; v *= next(v); v",
    "int v = $a; v + next(v)",
    "int v = $a; (v += 2) *= 3; v",
    "int t[2] = { 1, 2 }; int i = 0; (t[i++] += 2) *= 3; t[0] * 100 + t[1] * 10 + i",
    "int v = 1; $c && next(v) > 0; v",
    "int v = 1; $c ? next(v) : 0; v",
    "int2 v = int2($a, 3); v.yx += v; v.x * 3 + v.y",
    "Bits s = (Bits)0; s.low = $b",
    "Bits s = (Bits)0; s.low = $b; ++s.low",
    "Bits s = (Bits)0; s.low = $b; s.low--",
    "Bits s = (Bits)0; s.low = 9; s.low += $b",
    "Bits s = (Bits)0; s.sign = $a",
    "Bits s = (Bits)0; s.sign = $a; s.sign *= 3",
    "Bits s = (Bits)0; s.low = $b; s.low - 20 < 0",
    "Bits s = (Bits)0; s.low = $b; -s.low",
    "Bits s = (Bits)0; s.low = $b; s.low > $a",
    "Bits s = (Bits)0; s.low = $b; s.low /= -2; s.low",
    "Bits s = { $b, $a, 3 }; s.low * 100 + s.sign",
]
DECLARATIONS = "struct Bits { uint low : 4; int sign : 5; uint high : 23; }; int next(inout int i) { return ++i; }"

FLOATING = [
    *each("sin cos tan atan sinh cosh tanh exp2 radians degrees frac round floor ceil trunc", "(T2:unit)"),
    *each("frac round floor ceil trunc saturate sign abs", "(T3)"),
    *each("saturate isnan isinf isfinite isnormal abs", "(T2:any)"),
    *each("asin acos exp", "(T:unit)"),
    *each("sqrt rsqrt log log2 log10 rcp normalize", "(T2:positive)"),
    *each("min max step", "(T:any, T:any)"),
    *each("atan2 fmod", "(T2, T2:divisor)"),
    *each("pow ldexp", "(T2:positive, T2:unit)"),
    *each("lerp mad fma faceforward", "(T3, T3, T3)"),
    *each("cross reflect", "(T3, T3)"),
    *each("clamp", "(T:any, T:unit, T:large)"),
    *["smoothstep(T:unit, T:large, T:natural)", "refract(T3:unit, T3:unit, T:positive)", "length(T3) ->"],
    *["length(T)", "normalize(T:divisor)", "distance(T3, T3) ->", "lit(T, T:divisor, T:large) -> 4", "dst(T4, T4)"],
    *["determinant(T2x2) ->", "determinant(T3x3:unit) ->", "determinant(T4x4:unit) ->", "sin(T2x3:unit)"],
    *["T w; modf(T, w)", "T w; modf(T, w); w", "T w; modf(T:any, w)", "T e; frexp(T, e)", "T e; frexp(T, e); e"],
    *["T s, c; sincos(T:unit, s, c); s + 4 * c"],
]
NUMERIC = [
    *each("abs sign", "(T2:any)"),
    *each("min max", "(T2:any, T2:any)"),
    *each("any all", "(T2:any) ->"),
    *each("any all", "(T2x2) ->"),
    *["clamp(T, T:count, T:large)", "mad(T, T, T)", "dot(T3, T3) ->", "dot(T, T)", "transpose(T2x3) -> 3x2"],
    *["mul(T, T)", "mul(T, T3) -> 3", "mul(T2x3, T)", "mul(T3, T3) ->", "mul(T2, T2x3) -> 3", "mul(T2x3, T3) -> 2"],
    *["mul(T2x3, T3x2) -> 2x2", "mul(T1x3, T3x1) -> 1x1", "mul(T4, T3x2) -> 2", "mul(T2x3, T4) -> 2"],
    *[
        "select(bool2, T2, T2)",
        "and(T2, T2)",
        "or(T2, T2)",
        "min(T:any, int:any)",
        "max(uint:any, T)",
        "sqrt(T:positive)",
    ],
    *["mul(T2x2, float2) -> 2", "lerp(T, T, float)", "dot(T2, int2) ->", "pow(T:positive, int)", "fmod(T, T:positive)"],
    *each("WaveActiveSum WaveActiveMin WaveActiveMax WavePrefixSum WaveReadLaneFirst WaveActiveAllEqual", "(T2)"),
    *each("WaveActiveProduct WavePrefixProduct", "(T:unit)"),
    *each("QuadReadAcrossX QuadReadAcrossY QuadReadAcrossDiagonal", "(T)"),
    *[
        "WaveMatch(T) -> 4",
        "WaveMultiPrefixSum(T, uint4(0xffff, 0, 0, 0))",
        "WaveMultiPrefixProduct(T:unit, uint4(0xffff, 0, 0, 0))",
    ],
    *["WaveReadLaneAt(T2, 3)", "QuadReadLaneAt(T, 2)"],
]
INTEGRAL = [
    *each("countbits reversebits firstbitlow firstbithigh", "(T2:any)"),
    *each("WaveMultiPrefixBitAnd WaveMultiPrefixBitOr WaveMultiPrefixBitXor", "(T:any, uint4(0xffff, 0, 0, 0))"),
    *each("WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor", "(T:any)"),
]
ATOMICS = ["InterlockedAdd", "InterlockedMin", "InterlockedMax", "InterlockedAnd", "InterlockedOr", "InterlockedXor"]
FIXED = [
    *each("asfloat asint asuint", "(int2:natural)"),
    *each("asint asuint f32tof16", "(float2)"),
    *["f16tof32(uint2:any)", "asdouble(uint:any, uint:natural)", "uint l, h; asuint(double, l, h); l ^ h"],
    *["D3DCOLORtoUBYTE4(float4:unit)", "AddUint64(uint4:any, uint4:any)", "msad4(uint:any, uint2:any, uint4) -> 4"],
    *["dot4add_u8packed(uint:any, uint:any, uint)", "dot4add_i8packed(uint:any, uint:any, int)"],
    *[f"(uint){name}(int4:any) ->" for name in ("pack_s8", "pack_clamp_s8", "pack_clamp_u8")],
    *["(uint)pack_u8(uint4:any) ->", "unpack_u8u32(uint:any) -> 4", "unpack_s8s32(uint:any) -> 4"],
    *each("WaveActiveAnyTrue WaveActiveAllTrue WaveActiveCountBits WavePrefixCountBits QuadAny QuadAll", "(bool)"),
    *each("WaveGetLaneIndex WaveGetLaneCount WaveIsFirstLane", "()"),
    *["WaveActiveBallot(bool) -> 4", "NonUniformResourceIndex(uint)"],
    *[
        f"{place} = ({kind}:any); {kind} old; {name}({place}, {other}:any, old); {place} * 3 + old"
        for name in [*ATOMICS, "InterlockedExchange"]
        for kind, other in itertools.product(["int", "uint"], repeat=2)
        for place in [f"shared_{kind}[row]"]
    ],
    *[
        f"bytes.Store(4 * row, uint:any); uint old; bytes.{name}(4 * row, {operand}, old); bytes.Load(4 * row) * 3 + old"
        for name in [*ATOMICS, "InterlockedExchange"]
        for operand in ["int:any", "uint:any", "5", "-5", "float:natural", "bool"]
    ],
    "shared_int[row] = (int); int old; InterlockedCompareExchange(shared_int[row], int, 9, old); shared_int[row] + old",
    "shared_int[row] = (int); InterlockedCompareStore(shared_int[row], int, 9); shared_int[row]",
    "bytes.Store(4 * row, uint); bytes.InterlockedCompareStore(4 * row, uint, 9); bytes.Load(4 * row)",
    *[
        f"bytes.Store(8 * row, u64:any); uint64_t old; bytes.{name}64(8 * row, {operand}, old); "
        "bytes.Load<uint64_t>(8 * row) * 3 + old"
        for name in [*ATOMICS, "InterlockedExchange"]
        for operand in ["u64:any", "int64_t(int:any)", "int", "uint:any", "5", "-5"]
    ],
    "bytes.Store(8 * row, u64); uint64_t old; bytes.InterlockedCompareExchange64(8 * row, u64, 9, old); bytes.Load(8 * row) + old",
    "bytes.Store(8 * row, u64); bytes.InterlockedCompareStore64(8 * row, u64, 9); bytes.Load(8 * row)",
    "bytes.Store(4 * row, float); float old; bytes.InterlockedExchangeFloat(4 * row, float, old); bytes.Load<float>(4 * row) - old",
    "bytes.Store(4 * row, float); bytes.InterlockedCompareStoreFloatBitwise(4 * row, float, 9); bytes.Load<float>(4 * row)",
    (
        "shared_float[row] = (float); float old; InterlockedCompareExchangeFloatBitwise(shared_float[row], float, 9, old); "
        "shared_float[row] + old"
    ),
    "WaveMultiPrefixCountBits(bool, uint4(0xffff, 0, 0, 0))",
    "bytes.Store3(16 * row, uint3); bytes.Store2(16 * row, uint2); bytes.Load3(16 * row) -> 3",
    "bytes.Store4(16 * row, uint4); bytes.Load3(16 * row + 4) -> 3",
    "bytes.Store(32 * row, float2x3); bytes.Load4(32 * row) -> 4",
    "bytes.Store(32 * row, int2x3); bytes.Load<int3x2>(32 * row) -> 3x2",
    "bytes.Store(8 * row, double); bytes.Load2(8 * row) -> 2",
]
FIXED_NARROW = [
    *each("asuint16 asint16 asfloat16", "(T2)"),
    *["unpack_u8u16(uint:any) -> 4", "unpack_s8s16(uint:any) -> 4", "dot2add(T2, T2, float) ->"],
]

#: Patterns of probes that may differ, and why.
EXCUSES = {
    r"0xffffffffffffffff|4294967296u|4294967296 (<<|>>)": "DXC cuts a literal that needs 64 bits to 32",
    r"^(?=.*<min16(uint|float)>)(?=.*(-7|~0|\d{10}|0x\w{8}))": "DXC cuts the literal to 16 bits, and 32 will do too",
    r"^(and|or)\(": "DXC's DXIL combines the bits of integers, and its SPIR-V is invalid",
    r"^(lit|modf|min16float w; modf)\(<min16": "only DXC's SPIR-V runs it, which disagrees with its DXIL on floats",
    r"(half|double) e; frexp": "only DXC's DXIL runs it, which drops the sign that its SPIR-V keeps on floats",
    r"^reversebits\((1|<min16uint2>)\)": "DXC gives the result a sign or a width that the operand has not",
    r"^fmod\(<double>": "DXC takes the remainder of floats",
    r"^fmod\(|float\w*> % |%= <float>|% <float": "a folded remainder is exact, and lavapipe's is not",
    r"<bool> \* <\w*(float|double|half)>|(float|double|half)> \* <bool>": "lavapipe makes it a choice, so 0 * inf is 0",
    r"^(float|half)(\(| v = )<(u?int|double|float)": "lavapipe skips the rounding before the result is widened",
    r"^pow\(<min16uint>": "a folded power is rounded correctly, and lavapipe's is not",
    r"^<bool> \? -2147483648 : <uint>": "in 202x, DXC keeps this choice signed, unlike one between an int64_t and a uint",
    r"^asfloat\(<int": "lavapipe flushes denormals",
    r"^(double|fmod)\(<int64_t>.* as bits": "a negative float has no unsigned value",
}


def shapes() -> Iterator[Probe]:
    """Scalars are widened, and the larger of two vectors or matrices is truncated."""
    meetings: list[tuple[tuple[int, ...], ...]] = [
        ((3,), (), (3,)),
        ((), (2, 2), (2, 2)),
        ((4,), (2,), (2,)),
        ((3, 3), (2, 3), (2, 3)),
        ((1, 3), (3,), (3,)),
        ((2, 2), (4,), (2, 2)),
    ]
    pairs = [(INT, UINT), (FLOAT, INT), (BOOL, INT), (FLOAT, FLOAT)]
    for (first, second, result), (left, right) in itertools.product(meetings, pairs):
        operands = Operand(left, "finite", first), Operand(right, "positive", second)
        for operator in ["-", "*", "/", "%", "<", ">>"]:
            yield Probe(f"$a {operator} $b", operands, result, tolerance=1e-5)
        if first:
            spelt = left.name + "x".join(map(str, first))
            yield Probe(f"{spelt} v = $a; v *= $b; v", operands, first, tolerance=1e-5)
    casts = [("3x3", "2x2"), ("2x2", "4"), ("4", "2x2"), ("3x1", "2"), ("2x3", ""), ("", "2x3"), ("3", "1x3")]
    for old, new in casts:
        yield from calls([f"(int{new})(T{old}) -> {new}"], [FLOAT, BOOL], PLAIN)


def functions(scalars: Sequence[Scalar]) -> Iterator[Probe]:
    yield from calls(FLOATING, [it for it in scalars if it.is_float], PLAIN)
    yield from calls(NUMERIC, scalars, PLAIN)
    yield from calls(INTEGRAL, [it for it in scalars if not it.is_float], PLAIN)


def expressions() -> Iterator[Probe]:
    for code in CONSTANTS.split(";"):
        yield Probe(code.strip(), tolerance=1e-6 if "(" in code else 0)
    for code in [*MIXED.split(";"), *ORDER]:
        yield Probe(code.strip(), (Operand(INT, "finite"), Operand(UINT), Operand(BOOL)))


def suites() -> Iterator[Suite]:
    def suite(name: str, flags: tuple[str, ...], *groups: Iterator[Probe]) -> Suite:
        return Suite(f"hlsl-{name}", "hlsl", flags, DECLARATIONS, list(itertools.chain(*groups)))

    def meetings(own: Sequence[Scalar], others: Sequence[Scalar]) -> list[Iterator[Probe]]:
        pairs = [(left, right) for left in [*own, *others] for right in [*own, *others] if left in own or right in own]
        probes = [operators.binary("hlsl", pairs), operators.compound("hlsl", pairs), operators.conversions(pairs)]
        return [*probes, operators.unary(own)]

    sixteen = ("-enable-16bit-types",)
    yield suite("expressions", (), expressions(), shapes())
    yield suite("functions", (), functions([*PLAIN, *MINIMAL]), calls(FIXED, [UINT], PLAIN))
    yield suite("operators", (), *meetings([*PLAIN, *MINIMAL], []))
    yield suite("literals", (), operators.literals("hlsl", LITERALS.split(), [*PLAIN, MINIMAL[1]]))
    yield suite("16-bit-functions", sixteen, functions(NARROW), calls(FIXED_NARROW, NARROW, PLAIN))
    yield suite(
        "16-bit-operators", sixteen, *meetings(NARROW, PLAIN), operators.literals("hlsl", LITERALS.split(), NARROW)
    )
    yield suite(
        "202x", ("-HV", "202x"), expressions(), operators.literals("hlsl", LITERALS.split(), [UINT, MINIMAL[2]])
    )
