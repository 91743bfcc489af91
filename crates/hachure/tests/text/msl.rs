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
    .shows(
        "msl:3.0",
        &["[[function_constant(65535)]]", "(device atomic_uint*)&counts_atomic.texels["],
    )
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
    read("tese.hlsl", crate::DOMAIN).shows(
        "msl",
        &["[[patch(triangle, 0)]] vertex", "&all_vertices_in[primitive_id * tessellation[0]];"],
    );
}

#[test]
fn what_metal_lacks_is_refused() {
    read("frag.hlsl", "Buffer<float4> b; float4 main() : SV_Target { return b[0]; }")
        .refuses("msl:2.0", &["MSL 2.0 cannot express a texel buffer", "MSL 2.1 can"]);
    read(
        "vert.hlsl",
        "float4 main(out float d : SV_CullDistance) : SV_Position { d = 1; return 0; }",
    )
    .refuses("msl", &["Metal cannot cull"]);
    let source = "RWTexture2D<int64_t> t; [numthreads(1, 1, 1)] void main() { t[uint2(0, 0)] = 1; }";
    read("comp.hlsl", source).refuses("msl:3.1", &["signed 64-bit"]);
    let source = "float3 main(float3 a : SV_Barycentrics, noperspective float3 b : SV_Barycentrics1) : SV_Target {
        return a + b; }";
    read("frag.hlsl", source).refuses("msl:3.1", &["not both"]);
}

#[test]
fn inputs_and_outputs_keep_within_what_metal_has() {
    read(
        "a.vert",
        "#version 450\nlayout(location = 31) in vec4 p; void main() { gl_Position = p; }",
    )
    .refuses("msl", &["vertex attributes 0 to 30, and this is number 31"]);
    read("a.frag", "#version 450\nlayout(location = 8) out float c; void main() { c = 1.0; }")
        .refuses("msl", &["colour outputs 0 to 7"]);
    read("frag.hlsl", "float main(uint64_t n : N) : SV_Target { return n; }").refuses("msl", &["of 64 bits"]);
}

#[test]
fn signed_arithmetic_is_unsigned_but_for_a_counter_that_cannot_overflow() {
    let source = "RWStructuredBuffer<int> d; [numthreads(1, 1, 1)] void main() {
        int n = d[0];
        for (int i = 0; i < n; i++) d[1] = d[1] * 3 + i;
        for (int j = 0; j <= n; j++) d[2] = j;
    }";
    read("comp.hlsl", source).shows(
        "msl",
        &["i < n; i++)", "int(uint(d.data[1]) * 3u + uint(i))", "j <= n; j = int(uint(j) + 1u))"],
    );
}

#[test]
fn the_product_of_two_unsigned_shorts_is_not_left_to_int() {
    let source = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer B { uint16_t a, b; } s; void main() { s.a = s.a * s.b; }";
    read("a.comp", source).shows("msl", &["ushort(uint(s.a) * uint(s.b))"]);
}

#[test]
fn fast_math_is_kept_from_what_it_would_spoil() {
    let source = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer B { float a, b, c; f16vec2 h; } s;
        void main() { precise float error = s.a + s.b - s.a; s.c = atan(error, s.b); s.h = tanh(s.h); }";
    read("a.comp", source).shows(
        "msl",
        &[
            "[[clang::optnone]] static float precise_add(float x, float y) { return x + y; }",
            "precise_sub(precise_add(s.a, s.b), s.a)",
            "precise::atan2(error, s.b)",
            "half2(precise::tanh(float2(s.h)))",
        ],
    );
}

#[test]
fn robust_access_bounds_only_the_loops_that_may_not_end() {
    let source = "@group(0) @binding(0) var<storage, read_write> d: array<u32, 4>;
        @compute @workgroup_size(1) fn main() {
            let n = d[0];
            for (var i = 0u; i < n; i++) { d[1] += i; }
            while (n > 3u) { d[2]++; }
            d[n] = 1u;
        }";
    let mut run = read("a.wgsl", source);
    run.shows("msl", &["while (n > 3u) {"]);
    run.options.robust = true;
    run.shows(
        "msl",
        &["for (uint i = 0u; i < n; i++)", "uint2 rounds = uint2(0u); while (rounds.y != 0xffffffffu)"],
    );
}

#[test]
fn coherent_memory_is_read_and_written_where_the_code_says() {
    let source = "#version 450\nstruct Pair { uint a; uvec2 b; };
        layout(binding = 0) coherent buffer B { Pair from, to; } s;
        layout(binding = 1, r32ui) coherent uniform uimage2D marks;
        void main() { s.to = s.from; imageStore(marks, ivec2(0), imageLoad(marks, ivec2(1)) + s.to.b.y); }";
    read("a.comp", source)
        .shows(
            "msl:3.1",
            &["device B& s", "*(volatile device uint2*)&s.to.b =", "((volatile device uint*)&s.to.b)[1]"],
        )
        .shows(
            "msl:3.2",
            &["coherent device B& s", "*(volatile coherent device uint*)&s.from.a", "memory_coherence_device>"],
        );
}

#[test]
fn a_threadgroup_matrix_needs_no_constructor_before_3_0() {
    let source = "groupshared float2x2 m[2]; RWStructuredBuffer<float> d;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { m[i] = d[i]; d[i] = m[0][1][1]; }";
    read("comp.hlsl", source)
        .shows(
            "msl:2.4",
            &["threadgroup array<float2x2, 2>& m = *(threadgroup array<float2x2, 2>*)m_storage;"],
        )
        .shows("msl:3.0", &["threadgroup array<float2x2, 2> m;"]);
}

#[test]
fn an_array_that_is_both_read_and_compared_keeps_its_colours() {
    let source = "Texture2D maps[]; SamplerComparisonState compare;
        float4 main(uint2 i : I) : SV_Target { return maps[i.x].Load(0) * maps[i.y].SampleCmp(compare, 0, 1); }";
    read("frag.hlsl", source).shows("msl", &["texture2d<float> value;", "as_depth(maps[i.y].value).sample_compare("]);
}

#[test]
fn shading_by_sample_sees_one_sample() {
    let source = "#version 450\nlayout(location = 0) sample in vec2 p; layout(location = 0) out vec4 o;
        layout(location = 1) flat in int i;
        void main() { o = vec4(p, interpolateAtOffset(p[i], gl_FragCoord.xy), gl_SampleMaskIn[0]); }";
    read("a.frag", source).shows(
        "msl",
        &[
            "position.xy + (get_sample_position(sample_id) - 0.5)",
            "int(sample_mask) & int(1u << sample_id)",
            "in.p.interpolate_at_sample(uint(sample_id))",
            "+ 0.4375)",
        ],
    );
}

#[test]
fn an_element_that_is_picked_at_run_time_can_be_interpolated() {
    let source = "#version 450\nlayout(location = 0) in float p[2]; layout(location = 2) flat in int i;
        layout(location = 0) out float o; void main() { o = interpolateAtCentroid(p[i]); }";
    read("a.frag", source).shows("msl", &["float t_1 = in.p_1.interpolate_at_centroid();", "in.i == 1 ? t_1 : t"]);
}

#[test]
fn demotion_needs_2_3_and_is_remembered() {
    let source = "#version 450\n#extension GL_EXT_demote_to_helper_invocation : require
        layout(location = 0) out float o;
        void main() { if (gl_FrontFacing) demote; o = float(helperInvocationEXT()); }";
    read("a.frag", source)
        .refuses("msl:2.2", &["demoting", "MSL 2.3 can"])
        .shows("msl:2.3", &["demoted = true; discard_fragment();", "demoted ||"]);
}

#[test]
fn before_2_3_a_comparison_takes_only_gradients_of_zero() {
    let sampling = |gradient: &str| {
        let source = format!(
            "#version 450\nlayout(binding = 0) uniform sampler2DShadow map; layout(location = 0) in vec3 p;
            layout(location = 0) out float o; void main() {{ o = textureGrad(map, p, {gradient}, vec2(0)); }}"
        );
        read("a.frag", &source)
    };
    sampling("vec2(0)").shows("msl:2.2", &["p.z, level(0.0))"]);
    sampling("p.xy")
        .refuses("msl:2.2", &["gradients", "MSL 2.3 can"])
        .shows("msl:2.3", &["gradient2d("]);
}

#[test]
fn a_missing_built_in_has_the_name_that_the_source_gave_it() {
    read("frag.hlsl", "float4 main(uint rate : SV_ShadingRate) : SV_Target { return rate; }")
        .refuses("msl", &["nothing like the built-in `SV_ShadingRate`"]);
}
