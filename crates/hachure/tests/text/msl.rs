//! MSL.

use hachure::Target;
use hachure::text::MslOptions;

use crate::read;

fn msl(change: impl FnOnce(&mut MslOptions)) -> Target {
    let mut options = MslOptions::default();
    change(&mut options);
    Target::Msl(options)
}

#[test]
fn buffers_keep_their_layout() {
    let source = "cbuffer C { float3 a; float b; float c[2]; float2x3 m; };
        float4 main(int i : I) : SV_Target { return float4(a + m[1], b + c[i]); }";
    read("frag.hlsl", source).shows(
        "msl",
        &[
            "struct Padded { float value; array<uchar, 12> padding; };",
            "packed_float3 a; float b; array<Padded, 2> c; array<Padded_1, 3> m;",
            "float3(C.a) + float3(C.m[0].value.y, C.m[1].value.y, C.m[2].value.y)",
        ],
    );
}

#[test]
fn functions_take_the_globals_that_they_need() {
    let source = "RWStructuredBuffer<uint> data; groupshared uint total; static uint step_size = 2;
        void add() { InterlockedAdd(total, step_size); } void outer() { add(); }
        [numthreads(4, 1, 1)] void main() { outer(); data[0] = total; }";
    read("comp.hlsl", source).shows(
        "msl",
        &[
            "static void outer(threadgroup uint& total, thread uint& step_size) { add(total, step_size); }",
            "atomic_fetch_add_explicit((threadgroup atomic_uint*)&total, step_size, memory_order_relaxed)",
            "threadgroup uint total;",
        ],
    );
}

#[test]
fn the_length_of_an_array_comes_from_the_buffer_of_sizes() {
    let source = "struct S { head: vec4f, rest: array<vec2f> } @group(0) @binding(3) var<storage, read_write> s: S;
        @compute @workgroup_size(1) fn main() { s.head.x = f32(arrayLength(&s.rest)); }";
    read("a.wgsl", source)
        .shows("msl", &["constant uint* buffer_sizes [[buffer(25)]]", "(buffer_sizes[0] - 16u) / 8u"]);
}

#[test]
fn an_array_without_a_length_is_reached_through_an_argument_buffer() {
    let source = "SamplerState s : register(s0); Texture2D maps[] : register(t1);
        float4 main(uint i : I) : SV_Target { return maps[i].Sample(s, 0.5); }";
    read("frag.hlsl", source)
        .shows("msl", &["const device maps_entry* maps [[buffer(0)]]", "maps[i].value.sample(s,"])
        .shows_in(
            &msl(|it| it.argument_buffers = true),
            &[
                "struct Set0 { sampler s [[id(0)]]; texture2d<float> maps [[id(1)]] [1]; };",
                "set0.maps[i].sample(set0.s,",
            ],
        );
}

#[test]
fn atomics_on_a_texture_go_to_its_buffer_before_3_1() {
    read(
        "comp.hlsl",
        "RWTexture2D<uint> counts; [numthreads(1, 1, 1)] void main() { InterlockedAdd(counts[uint2(1, 2)], 3); }",
    )
    .shows("msl:3.0", &["[[function_constant(65535)]]", "(device atomic_uint*)&counts_atomic.texels["])
    .shows("msl:3.1", &["counts.atomic_fetch_add(uint2(1u, 2u), uint4(3u))"]);
}

#[test]
fn a_subpass_input_is_a_texture_or_an_attachment() {
    read(
        "frag.hlsl",
        "[[vk::input_attachment_index(1)]] SubpassInput last; float4 main() : SV_Target { return last.SubpassLoad(); }",
    )
    .shows("msl", &["last.read(uint2(position.xy))"])
    .shows_in(&msl(|it| it.framebuffer_fetch = true), &["float4 last [[color(1)]]"]);
}

#[test]
fn tessellation_is_a_kernel_and_a_vertex_function() {
    read("tesc.hlsl", crate::HULL).shows(
        "msl",
        &[
            "kernel void main0(",
            "device MTLTriangleTessellationFactorsHalf* tessellation_levels [[buffer(26)]]",
            "vertices_out = &all_vertices_out[primitive_id * 3];",
            "tessellation_levels[primitive_id].insideTessellationFactor = half(",
        ],
    );
    read("tese.hlsl", crate::DOMAIN)
        .shows("msl", &["[[patch(triangle, 0)]] vertex", "&all_vertices_in[primitive_id * tessellation[0]];"]);
}

#[test]
fn what_metal_lacks_is_refused() {
    read("frag.hlsl", "Buffer<float4> b; float4 main() : SV_Target { return b[0]; }")
        .refuses("msl:2.0", &["MSL 2.0 cannot express a texel buffer", "MSL 2.1 can"]);
    read("vert.hlsl", "float4 main(out float d : SV_CullDistance) : SV_Position { d = 1; return 0; }")
        .refuses("msl", &["Metal cannot cull"]);
    let source = "RWTexture2D<int64_t> t; [numthreads(1, 1, 1)] void main() { t[uint2(0, 0)] = 1; }";
    read("comp.hlsl", source).refuses("msl:3.1", &["signed 64-bit"]);
    let source = "float3 main(float3 a : SV_Barycentrics, noperspective float3 b : SV_Barycentrics1) : SV_Target {
        return a + b; }";
    read("frag.hlsl", source).refuses("msl:3.1", &["not both"]);
}

#[test]
fn inputs_and_outputs_keep_within_what_metal_has() {
    read("a.vert", "#version 450\nlayout(location = 31) in vec4 p; void main() { gl_Position = p; }")
        .refuses("msl", &["vertex attributes 0 to 30, and this is number 31"]);
    read("a.frag", "#version 450\nlayout(location = 8) out float c; void main() { c = 1.0; }")
        .refuses("msl", &["colour outputs 0 to 7"]);
    read("frag.hlsl", "float main(uint64_t n : N) : SV_Target { return n; }").refuses("msl", &["of 64 bits"]);
}
