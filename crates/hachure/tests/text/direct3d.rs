//! What DXC, FXC and Direct3D ask of HLSL, beyond its grammar.

use hachure::Target;
use hachure::text::HlslOptions;

use crate::{Run, read, target};

fn glsl(stage: &str, source: &str) -> Run {
    read(&format!("a.{stage}"), &format!("#version 450\n{source}"))
}

fn for_vulkan() -> Target {
    let mut options = HlslOptions::default();
    options.vulkan_attributes = true;
    Target::Hlsl(options)
}

fn warnings(run: &Run, spelling: &str) -> String {
    run.write(&target(spelling))
        .warnings()
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn literals_are_typed_only_where_nothing_else_types_them() {
    let source = "layout(binding = 0) buffer B { int i; uint u; float f; };
        void main() {
            bool up = u > 2u;
            int plain = up ? 1 : 0;
            i = (-8 >> u) | plain;
            u = floatBitsToUint(up ? 0.1 : 3.0);
            f = max(f, uintBitsToFloat(0x15ae43fdu));
            atomicMax(i, 5);
        }";
    glsl("comp", source).shows(
        "hlsl",
        &[
            "plain = up ? 1 : 0;",
            "int(-8) >> ",
            "up ? 0.1f : 3.0",
            "asfloat(0x15ae43fdu)",
            "InterlockedMax(0u, int(5), ",
        ],
    );
}

#[test]
fn vectors_are_converted_by_casts() {
    let source = "layout(location = 0) in vec2 at; layout(location = 0) out vec2 whole; void main() { whole = vec2(ivec2(at)); }";
    glsl("frag", source).shows("hlsl", &["(float2)(int2)input.at"]);
}

#[test]
fn signed_arithmetic_wraps_but_for_a_counter() {
    let source = "layout(location = 0) flat in int n; layout(location = 0) out int sum;
        void main() { for (int i = 0; i < n; i++) { sum = n * i + 1; } }";
    glsl("frag", source).shows("hlsl", &["i < input.n; i++)", "int(uint(input.n) * uint(i) + 1u)"]);
}

#[test]
fn for_vulkan_a_nan_stays_unequal() {
    let source = "layout(location = 0) in vec2 at; layout(location = 0) out float x;
        void main() { x = float(at.x != at.y); for (;;) { if (x == at.x) break; x++; } }";
    glsl("frag", source)
        .shows("hlsl", &["input.at.x != input.at.y"])
        .shows_in(&for_vulkan(), &["!(input.at.x == input.at.y)", "while (!(output.x == input.at.x))"]);
}

#[test]
fn an_offset_has_four_bits() {
    let reading = |call: &str| {
        let head = "layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 color;";
        glsl("frag", &format!("{head} void main() {{ color = {call}; }}"))
    };
    reading("texelFetchOffset(map, ivec2(1), 0, ivec2(7, -8))").shows("hlsl", &["int3(1, 1, 0), int2(7, -8))"]);
    let source = "Texture2D map; SamplerState smooth;
        float4 main() : SV_Target { return map.Sample(smooth, 0.5, int2(0, 8)); }";
    read("frag.hlsl", source).refuses("hlsl", &["offsets from -8 to 7"]);
}

#[test]
fn compute_shaders_have_derivatives_from_model_6_6() {
    let source = "RWStructuredBuffer<float> slopes;
        [numthreads(2, 2, 1)] void main(uint i : SV_GroupIndex) { slopes[i] = ddx(slopes[i]); }";
    read("comp.hlsl", source)
        .shows("hlsl:6.6", &["ddx("])
        .refuses("hlsl:6.5", &["a derivative in a compute shader"]);
}

#[test]
fn a_promise_about_the_depth_needs_a_centroid() {
    let writing = |depth: &str| {
        glsl(
            "frag",
            &format!("layout(depth_greater) out float gl_FragDepth; void main() {{ gl_FragDepth = {depth}; }}"),
        )
    };
    writing("0.5").shows("hlsl", &[": SV_DepthGreaterEqual;"]);
    writing("gl_FragCoord.z").shows("hlsl", &[": SV_Depth;"]);
    let source = r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %at %depth
        OpExecutionMode %main OriginUpperLeft
        OpExecutionMode %main DepthReplacing
        OpExecutionMode %main DepthLess
        OpDecorate %at BuiltIn FragCoord
        OpDecorate %at Centroid
        OpDecorate %depth BuiltIn FragDepth
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %float = OpTypeFloat 32
        %vector = OpTypeVector %float 4
        %input = OpTypePointer Input %vector
        %output = OpTypePointer Output %float
        %at = OpVariable %input Input
        %depth = OpVariable %output Output
        %main = OpFunction %void None %signature
        %start = OpLabel
        %position = OpLoad %vector %at
        %z = OpCompositeExtract %float %position 2
        OpStore %depth %z
        OpReturn
        OpFunctionEnd"#;
    read("a.spvasm", source).shows("hlsl", &["noperspective centroid float4 FragCoord", ": SV_DepthLessEqual;"]);
}

#[test]
fn matrices_stay_out_of_a_comma() {
    let source = "layout(binding = 0) buffer B { mat2 m; int n; };
        void main() { mat2 p = m; for (int i = 0; i < n; p = p * m, i++) { m[0].x = 1.0; } m = p; }";
    glsl("comp", source).shows("hlsl", &["while (i < ", "p); i++; }"]);
}

#[test]
fn a_local_that_may_be_read_first_starts_as_zero() {
    let source = "layout(location = 0) in float x; layout(location = 0) out vec4 color;
        void main() {
            vec4 partial; float both, one;
            partial.x = x;
            if (x > 0.0) { both = 1.0; one = 2.0; } else { both = sin(x); }
            color = partial * both + one;
        }";
    glsl("frag", source).shows("hlsl", &["float4 partial = (float4)0;", "float both;", "float one = 0.0;"]);
}

#[test]
fn only_a_loop_that_can_be_counted_is_unrolled() {
    let source = "RWStructuredBuffer<uint> words; [numthreads(1, 1, 1)] void main() {
        [unroll] for (uint step = 32; step > 0; step >>= 1) words[step] = 1;
        [unroll] for (uint i = 0; i < words[0]; i++) words[i + 1] = 2;
    }";
    read("comp.hlsl", source).shows("hlsl", &["[unroll] for (uint step_ = 32u;", "} for (uint i = 0u;"]);
}

#[test]
fn integers_are_sampled_from_model_6_7() {
    let source = "layout(binding = 0) uniform usampler2D ids; layout(location = 0) out uvec4 id;
        void main() { id = texture(ids, vec2(0.5)); }";
    glsl("frag", source)
        .shows("hlsl:6.7", &["ids.Sample("])
        .refuses("hlsl:6.6", &["a.frag:3:", "of integers"]);
}

#[test]
fn a_comparing_sampler_tells_its_level_from_model_6_8() {
    let source = "layout(binding = 0) uniform sampler2DShadow map; layout(location = 0) out float lit;
        void main() { lit = textureQueryLod(map, vec2(0.5)).x + texture(map, vec3(0.5)); }";
    glsl("frag", source)
        .shows("hlsl:6.8", &["CalculateLevelOfDetail("])
        .refuses("hlsl:6.7", &["level of detail"]);
}

#[test]
fn a_sampler_that_is_used_both_ways_takes_a_second_register() {
    let source = "layout(binding = 1) uniform texture2D map; layout(binding = 2) uniform sampler both;
        layout(location = 0) out vec4 color;
        void main() { color = texture(sampler2DShadow(map, both), vec3(0.5)) * texture(sampler2D(map, both), vec2(0.5)); }";
    let run = glsl("frag", source);
    run.shows(
        "hlsl",
        &["SamplerState both : register(s2);", "SamplerComparisonState both_1 : register(s3);"],
    );
    run.shows_in(&for_vulkan(), &["[[vk::binding(2, 0)]] SamplerComparisonState both_1 : register(s3);"]);
    assert!(warnings(&run, "hlsl").contains("bind it at `register(s3)`"));
    let output = run.write(&target("hlsl"));
    assert_eq!(output.slots().iter().map(|slot| slot.index).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn an_array_without_a_length_covers_no_other_register() {
    let source = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer List { uint n; } lists[]; layout(binding = 1) buffer Sum { uint sum; };
        layout(set = 1, binding = 0) buffer Last { uint n; } lasts[];
        void main() { sum = lists[sum].n + lasts[sum].n; }";
    glsl("comp", source).shows("hlsl", &["lists[] : register(u0, space2);", "lasts[] : register(u0, space1);"]);
}

#[test]
fn heaps_are_those_of_model_6_6() {
    let source = "float4 main(uint i : I) : SV_Target {
        Texture2D map = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
        SamplerState smooth = SamplerDescriptorHeap[2];
        return map.Sample(smooth, 0.5);
    }";
    read("frag.hlsl", source).shows(
        "hlsl:6.6",
        &[
            "Texture2D<float4> resource_at(uint index) { return ResourceDescriptorHeap[index]; }",
            "SamplerState sampler_at(uint index) { return SamplerDescriptorHeap[index]; }",
            "resource_at(NonUniformResourceIndex(i)).Sample(sampler_at(2), ",
        ],
    );
    let source = "#extension GL_EXT_descriptor_heap : require
        layout(descriptor_heap) buffer Count { uint n; } counts[]; void main() { counts[3].n = 1u; }";
    glsl("comp", source)
        .shows("hlsl:6.6", &["counts(3).Store(0u, 1u);"])
        .refuses("hlsl:6.5", &["a descriptor heap"]);
}

#[test]
fn wide_atomics_need_model_6_6() {
    let source = "#extension GL_EXT_shader_atomic_int64 : require\n#extension GL_ARB_gpu_shader_int64 : require
        layout(binding = 0) buffer B { int64_t least; }; void main() { atomicMin(least, 3l); }";
    glsl("comp", source)
        .shows("hlsl:6.6", &["B.InterlockedMin64(0u, int64_t(0x3ull), t);"])
        .refuses("hlsl:6.5", &["a.comp:4:", "a 64-bit atomic operation"]);
}

#[test]
fn a_helper_invocation_does_not_retry_an_atomic() {
    let source = "#extension GL_EXT_shader_atomic_float : require
        layout(binding = 0) buffer B { float sum; }; void main() { atomicAdd(sum, 0.5); }";
    glsl("frag", source)
        .shows("hlsl:6.6", &["InterlockedCompareExchange(", "IsHelperLane()"])
        .refuses("hlsl:6.5", &["in a pixel shader"]);
}

#[test]
fn a_wait_on_a_coherent_buffer_stays() {
    for qualifier in ["coherent", "volatile"] {
        let source = format!(
            "layout(binding = 0) {qualifier} buffer B {{ uint ready; }}; void main() {{ while (ready == 0u) {{}} }}"
        );
        glsl("comp", &source).shows("hlsl", &["globallycoherent RWByteAddressBuffer B", "while (", "B.Load(0u)"]);
    }
}

#[test]
fn waves_are_partitioned_from_model_6_5() {
    let source = "uint main(uint key : KEY) : SV_Target { return WaveMultiPrefixSum(1u, WaveMatch(key)); }";
    read("frag.hlsl", source)
        .shows("hlsl:6.5", &["WaveMultiPrefixSum(1u, WaveMatch(key))"])
        .refuses("hlsl:6.4", &["a partition of a subgroup"]);
}

#[test]
fn only_compute_shaders_have_barriers_for_a_group() {
    glsl("frag", "void main() { memoryBarrier(); }").shows("hlsl", &["{ DeviceMemoryBarrier(); }"]);
    glsl("comp", "void main() { memoryBarrier(); }").shows("hlsl", &["{ AllMemoryBarrier(); }"]);
}

#[test]
fn system_values_line_up_between_stages() {
    let order = ": SV_Position; uint Layer : SV_RenderTargetArrayIndex; uint PrimitiveId : SV_PrimitiveID; };";
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_PrimitiveID = 1; gl_Layer = 2; gl_Position = vec4(1); EmitVertex(); }";
    glsl("geom", geometry).shows("hlsl", &[order]);
    let pixel = "layout(location = 0) out ivec2 both; void main() { both = ivec2(gl_PrimitiveID, gl_Layer); }";
    glsl("frag", pixel).shows("hlsl", &[order]);
}

#[test]
fn a_pixel_shader_reads_both_barycentrics_and_each_vertex() {
    let source = "#extension GL_EXT_fragment_shader_barycentric : require
        layout(location = 0) pervertexEXT in float depth[3]; layout(location = 0) out vec3 color;
        void main() { color = gl_BaryCoordEXT * depth[0] + gl_BaryCoordNoPerspEXT * depth[2]; }";
    let pieces = [": SV_Barycentrics;", ": SV_Barycentrics1;", "nointerpolation float", "GetAttributeAtVertex("];
    glsl("frag", source)
        .shows("hlsl:6.1", &pieces)
        .refuses("hlsl:6.0", &["at each vertex"]);
}

#[test]
fn an_unknown_size_of_patch_is_warned_of() {
    let source = "layout(triangles) in; void main() { gl_Position = gl_in[0].gl_Position; }";
    assert!(warnings(&glsl("tese", source), "hlsl").contains("how many control points"));
    assert_eq!(warnings(&read("tese.hlsl", crate::DOMAIN), "hlsl"), "");
}

#[test]
fn what_direct3d_lacks_is_refused() {
    let cases = [
        (
            "comp",
            "layout(local_size_x = 64, local_size_y = 32) in; void main() {}",
            "at most 1024 invocations",
        ),
        ("comp", "shared vec4 tile[2049]; void main() { tile[0].x = 1.0; }", "at most 32768 bytes"),
        (
            "vert",
            "layout(location = 0) in double x; void main() { gl_Position = vec4(x); }",
            "of 64 bits",
        ),
        (
            "vert",
            "layout(location = 0) out vec4 many[33]; void main() { many[0] = vec4(1); }",
            "at most 32 vectors",
        ),
        (
            "comp",
            "layout(binding = 64) buffer B { uint n; }; void main() { n = 1u; }",
            "stops at u63",
        ),
    ];
    for (stage, source, reason) in cases {
        glsl(stage, source).refuses("hlsl:5.0", &[reason]);
    }
}

#[test]
fn for_vulkan_an_array_of_attributes_stays_whole() {
    glsl("vert", "layout(location = 2) in vec4 rows[3]; void main() { gl_Position = rows[1]; }")
        .shows_in(&for_vulkan(), &["[[vk::location(2)]] float4 rows[3] : TEXCOORD2;"]);
}

#[test]
fn for_vulkan_wide_atomics_have_a_structured_buffer() {
    let source = "#extension GL_ARB_gpu_shader_int64 : require
        #extension GL_EXT_shader_atomic_int64 : require
        layout(binding = 0) buffer B { uint64_t sums[]; } b; void main() { atomicAdd(b.sums[3], 1ul); }";
    glsl("comp", source)
        .shows("hlsl:6.6", &["b.InterlockedAdd64(24u, "])
        .shows_in(&for_vulkan(), &["RWStructuredBuffer<uint64_t> b", "InterlockedAdd(b[3], "]);
}

#[test]
fn nvidias_task_shader_dispatches_at_its_end() {
    let source = "#extension GL_NV_mesh_shader : require
        layout(local_size_x = 4) in; taskNV out Work { uint first; } work;
        void main() { if (gl_LocalInvocationID.x > 0) return; work.first = 2; gl_TaskCountNV = 4; }";
    glsl("task", source).shows(
        "hlsl:6.5",
        &["groupshared Work work;", "GroupMemoryBarrierWithGroupSync();", "DispatchMesh(TaskCountNV, 1u, 1u, work);"],
    );
}

#[test]
fn what_only_the_validator_would_refuse_is_refused_at_its_line() {
    let silent = "struct V { float4 p : SV_Position; };
        [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> stream) {}";
    read("geom.hlsl", silent).refuses("hlsl", &["geom.hlsl:1:", "`SV_Position` to write it"]);
    let rooted = r#"[RootSignature("CBV(b0)")] [shader("raygeneration")] void main() {}"#;
    read("rgen.hlsl", rooted).refuses("hlsl:6.5", &["takes no `[RootSignature]`"]);
}

#[test]
fn a_comparison_with_a_bias_asks_the_device_for_that() {
    let source = "#version 450
        layout(binding = 0) uniform sampler2DShadow shadow;
        layout(location = 0) out float lit;
        void main() { lit = texture(shadow, gl_FragCoord.xyz, 0.5); }";
    let shader = hachure::Shader::read("a.frag", source.as_bytes(), &Default::default()).unwrap();
    let container = shader.write(&"dxil:6.8".parse().unwrap(), &Default::default()).unwrap();
    let parts = hachure::dxil::parts(container.bytes()).unwrap();
    let (_, features) = parts.iter().find(|(name, _)| *name == b"SFI0").unwrap();
    assert_eq!(*features, (1u64 << 31).to_le_bytes());
}
