//! What random programs are made of.
//!
//! In a form's GLSL, `U`, `I`, `F`, `B` and `V` are expressions of each kind, `N` is a small number, and `#2` and `#3`
//! are indices below those bounds. The other languages name them by their order, from `$0` on. `@` is the record of
//! the invocation in the buffer.

use super::text::{Form, LIKEWISE, all, but_hlsl, but_wgsl};

pub struct Kind {
    pub places: &'static [Form],
    pub literals: &'static [Form],
    pub operations: &'static [Form],
    /// Of `$1` to the place `$0`.
    pub assignments: &'static [Form],
}

const INTEGER_ASSIGNMENTS: &[Form] =
    &[all("$0 = $1;"), all("$0 = $1;"), all("$0 += $1;"), all("$0 ^= $1;"), all("$0 -= $1;")];

#[rustfmt::skip]
pub const UINT: Kind = Kind {
    places: &[
        all("x"), all("y"), all("x"), all("y"), all("g"), all("v.y"), all("v[#3]"), all("a[#3]"), all("t.p"),
        all("t.w.z"), all("@.p"), all("@.w[#3]"), all("@.t.p"),
    ],
    literals: &[all("Nu"), all("Nu"), all("inputs[N]"), all("429496728Nu"), all("214748364Nu")],
    operations: &[
        all("(U + U)"), all("(U + U)"), all("(U - U)"), all("(U * U)"), all("(U ^ U)"), all("(U & U)"), all("(U | U)"),
        all("(~U)"), all("(U / (U | 1u))"), all("(U % (U | 2u))"), all("(U << ((U ^ id) & 31u))"), all("(U >> N)"),
        all("min(U, U)"), all("max(U, U)"), but_wgsl("(B ? U : U)", "select($2, $1, $0)"), all("uint(B)"),
        all("uint(I)"), all("V.y"), all("V[#3]"), all("uint(abs(F))"), all("bitfieldExtract(U, N, N)"),
        all("bitfieldInsert(U, U, N, N)"), all("uint(bitCount(U))"), all("bitfieldReverse(U)"),
    ],
    assignments: INTEGER_ASSIGNMENTS,
};

#[rustfmt::skip]
pub const INT: Kind = Kind {
    places: &[all("s"), all("s"), all("t.q.x"), all("t.q[#2]"), all("@.i[#2]"), all("@.q[#2].y")],
    literals: &[but_wgsl("N", "$0i"), but_wgsl("(-N)", "(-$0i)")],
    operations: &[
        all("(I + I)"), all("(I - I)"), all("(I * I)"), all("(-I)"), all("(I / ((I & 7) | 1))"),
        all("((I & 255) % ((I & 7) | 1))"), all("(I >> N)"), all("int(U)"), all("int(F)"), all("clamp(I, -N, N)"),
        all("sign(I)"), but_wgsl("(B ? I : I)", "select($2, $1, $0)"), all("min(I, I)"),
        ["findMSB(I)", "int(firstbithigh(int($0)))", "firstLeadingBit($0)"],
        ["findLSB(U)", "int(firstbitlow($0))", "int(firstTrailingBit($0))"],
        but_hlsl("bitfieldExtract(I, N, N)", "signedExtract($0, $1, $2)"),
    ],
    assignments: INTEGER_ASSIGNMENTS,
};

#[rustfmt::skip]
pub const FLOAT: Kind = Kind {
    places: &[
        all("f"), all("f"), all("t.r[#2]"), all("m[#2][#3]"), all("@.f"), all("@.m[#2][#3]"), all("@.t.r[#2]"),
    ],
    literals: &[but_wgsl("N.0", "$0.0f"), but_wgsl("(-N.0)", "(-$0.0f)")],
    operations: &[
        all("(F + F)"), all("(F - F)"), all("clamp(F * F, -64.0, 64.0)"), all("float(U % 16u)"), all("float(I >> 28)"),
        all("floor(F * 0.25)"), all("max(F, F)"), all("step(F, F)"), all("float(B)"), all("transpose(m)[#3].y"),
        but_wgsl("(B ? F : F)", "select($2, $1, $0)"),
        ["mod(F, 4.0)", "($0 - 4.0 * floor($0 * 0.25))", "($0 - 4.0 * floor($0 * 0.25))"],
        but_hlsl("clamp((m * vec2(F, 1.0)).y, -64.0, 64.0)", "clamp(mul(vec2($0, 1.0), m).y, -64.0, 64.0)"),
        [
            "clamp((vec3(V & 3u) * @.m)[#2], -64.0, 64.0)",
            "clamp(mul($1.m, vec3($0 & 3u))[$2], -64.0, 64.0)",
            "clamp((vec3($0 & uvec3(3u)) * $1.m)[$2], -64.0, 64.0)",
        ],
    ],
    // Going through an integer leaves no negative zero, whose sign a GPU need not keep.
    assignments: &[all("$0 = float((int($1) >> 1) & 63) - 16.0;")],
};

#[rustfmt::skip]
pub const BOOL: Kind = Kind {
    places: &[all("b")],
    literals: &[all("b"), all("(!b)")],
    operations: &[
        all("(U % 4u < Nu)"), all("(U % 3u == 1u)"), all("(U > U)"), all("(I < I)"), all("(F >= F)"), all("(B && B)"),
        all("(B || B)"), all("(!B)"),
        ["(B ^^ B)", "($0 != $1)", "($0 != $1)"],
        ["any(lessThan(V, V))", "any($0 < $1)", "any($0 < $1)"],
        ["(V == V)", "all($0 == $1)", "all($0 == $1)"],
        ["(t.q != @.q[#2])", "any(t.q != $0.q[$1])", "any(t.q != $0.q[$1])"],
    ],
    assignments: &[all("$0 = $1;")],
};

#[rustfmt::skip]
pub const VECTOR: Kind = Kind {
    places: &[all("v"), all("v.zxy"), all("t.w"), all("@.w"), all("@.t.w.yzx")],
    literals: &[all("uvec3(Nu, Nu, Nu)")],
    operations: &[
        all("(V + V)"), all("(V * U)"), all("uvec3(U, V.zx)"), all("V.yzx"),
        but_wgsl("(B ? V : V)", "select($2, $1, $0)"), but_wgsl("(V >> N)", "($0 >> uvec3($1))"),
        ["mix(V, V, lessThan(V, V))", "select($2 < $3, $1, $0)", "select($0, $1, $2 < $3)"],
    ],
    assignments: INTEGER_ASSIGNMENTS,
};

/// Statements that move whole values.
#[rustfmt::skip]
pub const COPIES: &[Form] = &[
    all("@.t = t;"), all("t = @.t;"), all("@.m = m;"), all("m = @.m;"), all("t.r = @.t.r;"),
    all("@.m[#2] = m[#2].zxy;"), all("v.zx = v.xy;"), all("@.q[#2] = t.q.yx;"),
    ["a = uint[](a[2], U, a[0]);", "{ uint c[3] = { a[2], $0, a[0] }; a = c; }", "a = array(a[2], $0, a[0]);"],
    but_wgsl("{ uint w = x; x = y; y = w; }", "{ let w = x; x = y; y = w; }"),
    but_wgsl(
        "{ record u = @; @.p++; y += u.p; u.i[#2] = I; @.i = u.i; }",
        "{ var u = $0; $0.p++; y += u.p; u.i[$2] = $3; $0.i = u.i; }",
    ),
    ["t = B ? t : @.t;", "if (!$0) t = $1.t;", "if (!$0) { t = $1.t; }"],
    but_wgsl("s += int(a[#3]++);", "{ s += int(a[$0]); a[$0]++; }"),
];

/// Calls the function `$0` with `$1`, lets it change `$2`, and mixes the result into `$3`.
pub const CALL: Form = but_wgsl(
    "{ uint r = f$0($1, $2); $3 ^= r; }\n",
    "{ var w = $2; let r = f$0($1, &w); $2 = w; $3 ^= r; }\n",
);

pub const RETURN: Form = but_wgsl("return $0;", "*changed = y; return $0;");

pub const UNROLL: Form = ["[[unroll]] ", "[unroll] ", ""];

/// With the counter `$0`, the count `$1`, the body `$2` and the hint `$3`.
pub const LOOPS: &[Form] = &[
    but_wgsl(
        "{ uint $0 = 0u; $3while ($0++ < $1) $2 }\n",
        "{ var $0 = 0u; loop { $0++; if ($0 > $1) { break; } $2 } }\n",
    ),
    but_wgsl(
        "{ uint $0 = 0u; $3do $2 while (++$0 < $1); }\n",
        "{ var $0 = 0u; loop { $2 continuing { $0++; break if $0 >= $1; } } }\n",
    ),
    but_wgsl(
        "for (uint $0 = 0u; $0 < $1; $0++, y += x, x ^= y > 3u ? g++ : 1u) $2",
        "{ var $0 = 0u; loop { if ($0 >= $1) { break; } $2
            continuing { $0++; y += x; if (y > 3u) { x ^= g; g++; } else { x ^= 1u; } } } }\n",
    ),
    but_wgsl("$3for (uint $0 = 0u; $0 < $1; $0++) $2", "for (var $0 = 0u; $0 < $1; $0++) $2"),
    but_wgsl("$3for (uint $0 = 0u; $0 < $1; $0++) $2", "for (var $0 = 0u; $0 < $1; $0++) $2"),
];

pub const DEFAULT: Form = all("default:");

pub const LABELS: [Form; 4] =
    [all("case 0u:"), all("case 1u:"), but_wgsl("case 2u: case 3u:", "case 2u, 3u:"), DEFAULT];

/// The members of the record. `$0` is the order of a matrix.
pub const MEMBERS: [Form; 7] = [
    but_wgsl("uint p; ", "p: uint, "),
    but_wgsl("int i[2]; ", "i: array<int, 2>, "),
    but_wgsl("uvec3 w; ", "w: uvec3, "),
    but_wgsl("float f; ", "f: float, "),
    ["mat2x3 m; ", "$0 mat2x3 m; ", "m: mat2x3, "],
    but_wgsl("inner t; ", "t: inner, "),
    but_wgsl("ivec2 q[2]; ", "q: array<ivec2, 2>, "),
];

/// With the record's members `$0`, the packing `$1`, the order of matrices `$2` and the number of invocations `$3`.
pub const DECLARATIONS: Form = [
    "#version 450
#extension GL_EXT_control_flow_attributes : enable
struct inner { uint p; ivec2 q; float r[2]; uvec3 w; };
struct record { $0};
layout(binding = 0, $1, $2) buffer Memory { uvec3 digests; uint zero; record o[$3]; } memory;
uint id, slot, g, inputs[8];
",
    "struct inner { uint p; ivec2 q; float r[2]; uvec3 w; };
struct record { $0};
struct Memory { uvec3 digests; uint zero; record o[$3]; };
[[vk::binding(0)]] RWStructuredBuffer<Memory> buffers;
static uint id, slot, g, inputs[8];
uint bitfieldExtract(uint x, uint at, uint count) { return (x >> at) & ((1u << count) - 1u); }
int signedExtract(int x, uint at, uint count) { return count == 0u ? 0 : (x << (32u - at - count)) >> (32u - count); }
uint bitfieldInsert(uint x, uint y, uint at, uint count) { return x ^ bitfieldExtract(y ^ (x >> at), 0u, count) << at; }
",
    "struct inner { p: uint, q: ivec2, r: array<float, 2>, w: uvec3 }
struct record { $0}
struct Memory { digests: uvec3, zero: uint, o: array<record, $3> }
@group(0) @binding(0) var<storage, read_write> memory: Memory;
var<private> id: uint;
var<private> slot: uint;
var<private> g: uint;
var<private> inputs: array<uint, 8>;
",
];

/// The function numbered `$0`, with the statements `$1`.
pub const FUNCTION: Form = [
    "uint f$0(uint x, inout uint y) {
int s = int(x) - 4; float f = float(y % 8u); bool b = x > y; uvec3 v = uvec3(1u, x, 3u); uint a[3] = { y, 2u, 4u };
inner t = { x, ivec2(5, -6), { 1.0, 2.0 }, uvec3(y, y, y) }; mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6);
$1}
",
    LIKEWISE,
    "fn f$0(given: uint, changed: ptr<function, uint>) -> uint {
var x = given; var y = *changed;
var s = int(x) - 4; var f = float(y % 8u); var b = x > y; var v = uvec3(1u, x, 3u); var a = array(y, 2u, 4u);
var t = inner(x, ivec2(5, -6), array(1.0, 2.0), uvec3(y)); var m = mat2x3(1, 2, 3, 4, 5, 6);
$1}
",
];

/// Mixes all the variables, and the record `$0`, into one number.
pub const DIGEST: Form = all(
    "x + 3u * y + 5u * uint(s) + 7u * uint(int(f)) + uint(b) + v.x + 11u * v.y + 13u * v.z + a[0]
    + 17u * a[1] + 19u * a[2] + t.p + 29u * t.w.y + 31u * g + 37u * $0.p + 41u * $0.w.z + 43u * $0.t.w.x + $0.t.p
    + uint(23 * t.q.x + t.q.y + 47 * $0.i[1] + 53 * $0.q[0].y)
    + uint(int(t.r[0] + 3.0 * t.r[1] + m[0].z + 5.0 * m[1].x + 7.0 * $0.f + $0.m[1].y + 9.0 * $0.t.r[1]))",
);

/// Calls the function `$0` for three values of `id`, with inputs made from `$1`, in `$2` invocations.
pub const MAIN: Form = [
    "layout(local_size_x = $2) in;
void main() {
    slot = gl_LocalInvocationIndex;
    for (id = slot; id < 3u; id += $2u) {
        for (uint k = 0u; k < 8u; k++) inputs[k] = (memory.zero + $1u + k * (3u + id) + k / 3u) % 9u;
        g = 1u;
        uint y = inputs[id + 3u], digest = f$0(inputs[id], y);
        memory.digests[id] = digest + y;
    }
}
",
    "[numthreads($2, 1, 1)]
void main(uint index : SV_GroupIndex) {
    slot = index;
    for (id = slot; id < 3u; id += $2u) {
        for (uint k = 0u; k < 8u; k++) inputs[k] = (memory.zero + $1u + k * (3u + id) + k / 3u) % 9u;
        g = 1u;
        uint y = inputs[id + 3u], digest = f$0(inputs[id], y);
        memory.digests[id] = digest + y;
    }
}
",
    "@compute @workgroup_size($2)
fn main(@builtin(local_invocation_index) index: uint) {
    slot = index;
    for (id = slot; id < 3u; id += $2u) {
        for (var k = 0u; k < 8u; k++) { inputs[k] = (memory.zero + $1u + k * (3u + id) + k / 3u) % 9u; }
        g = 1u;
        var y = inputs[id + 3u];
        let digest = f$0(inputs[id], &y);
        memory.digests[id] = digest + y;
    }
}
",
];
