//! GLSL and ESSL.

use crate::{Run, read, target};

const SHADOW: &str = "Texture2DArray<float> map; SamplerComparisonState compare;
    float4 main(float4 at : AT) : SV_Target { return map.SampleCmpLevelZero(compare, at.xyz, at.w); }";

#[test]
fn opengl_joins_textures_with_samplers_and_vulkan_keeps_them_apart() {
    read("frag.hlsl", SHADOW)
        .shows(
            "glsl:330",
            &["uniform sampler2DArrayShadow map_compare;", "textureGrad(map_compare, at, vec2(0.0), vec2(0.0))"],
        )
        .shows("glsl:es300", &["precision highp float;", "uniform highp sampler2DArrayShadow"])
        .shows("glsl:vulkan", &["uniform sampler compare;", "sampler2DArrayShadow(map, compare)"]);
}

#[test]
fn what_a_version_lacks_is_refused_with_the_version_that_has_it() {
    read("frag.hlsl", SHADOW).refuses(
        "glsl:es100",
        &["ESSL 1.00 cannot express comparing depths", "ESSL 3.00 can", "frag.hlsl:"],
    );
}

#[test]
fn a_layout_that_std140_lacks_is_kept() {
    let source = "cbuffer C { float a; float3 b; float c : packoffset(c2.y); }; float4 main() : SV_Target { return float4(b, a + c); }";
    read("frag.hlsl", source)
        .shows(
            "glsl:330",
            &["float a; float b_x; float b_y; float b_z; vec4 padding[1]; float padding_1; float c;"],
        )
        .shows("glsl:vulkan", &["scalar) uniform", "vec3 b; layout(offset = 36) float c;"]);
}

#[test]
fn old_versions_link_stages_by_names_made_of_locations() {
    let source =
        "Texture2D map; SamplerState s; float4 main(float2 uv : UV) : SV_Target { return map.SampleLevel(s, uv, 1); }";
    read("frag.hlsl", source)
        .shows(
            "glsl:es100",
            &[
                "#extension GL_EXT_shader_texture_lod : require",
                "varying vec2 varying_0;",
                "texture2DLodEXT(",
                "gl_FragData[0] =",
            ],
        )
        .shows("glsl:es300", &["in vec2 varying_0;"]);
}

#[test]
fn webgl_1_gets_neither_a_switch_nor_a_do_loop() {
    let source = "float4 main(float a : A) : SV_Target { float r = 0; switch (int(a)) { case 1: r = 2; break; default: r = 3; } return r; }";
    read("frag.hlsl", source)
        .shows("glsl:es100", &["for (int once = 0; once < 1; once++) { if (t == 1) { r = 2.0; break; }"]);
}

#[test]
fn the_instance_index_counts_from_the_base_instance() {
    read("vert.hlsl", "float4 main(uint id : SV_InstanceID) : SV_Position { return id; }")
        .shows("glsl:330", &["uniform int base_instance;", "uint(gl_InstanceID) + uint(base_instance)"])
        .shows("glsl:460", &["uint(gl_BaseInstance)"])
        .shows("glsl:vulkan", &["uint(gl_InstanceIndex)"]);
}

#[test]
fn a_signed_remainder_does_not_use_the_undefined_operator() {
    read(
        "comp.hlsl",
        "RWStructuredBuffer<int> d; [numthreads(1, 1, 1)] void main() { d[0] %= d[1]; }",
    )
    .shows("glsl:450", &["int rem_i32(int x, int y) { return x - y * (x / y); }"]);
}

#[test]
fn what_essl_lacks_is_refused_by_name() {
    let kernel = |text: &str| read("comp.hlsl", &text.replace("main", "[numthreads(1, 1, 1)] void main"));
    kernel("RWTexture2D<float2> t; main() { t[uint2(0, 0)] = 1; }")
        .refuses("glsl:es320", &["a storage image of this format"]);
    kernel("RWTexture2D<float4> t; main() { t[uint2(0, 0)] += 1; }").refuses("glsl:es320", &["reading and writing"]);
}

#[test]
fn essl_picks_a_storage_buffer_by_a_switch() {
    let source =
        "RWByteAddressBuffer b[2]; [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { b[i].Store(0, 1); }";
    read("comp.hlsl", source).shows(
        "glsl:es320",
        &["switch (i) { case 0u: { b[0].data[0] = 1u; break; } default: { b[1].data[0] = 1u;"],
    );
}

#[test]
fn essl_indexes_a_private_copy_of_an_array_of_outputs() {
    let source = "#version 450\nlayout(location = 0) flat in int i; layout(location = 0) out vec4 c[2];
        void main() { c[i] = vec4(1); }";
    read("a.frag", source).shows("glsl:es300", &["layout(location = 1) out vec4 c_1;", "c_1 = c[1];"]);
}

#[test]
fn essl_picks_a_lane_of_a_private_copy_of_an_output() {
    let source = "#version 450\nlayout(location = 0) flat in int i; layout(location = 0) out vec4 c;
        void main() { c = vec4(0); c[i] = 1; }";
    read("a.frag", source)
        .shows("glsl:es300", &["layout(location = 0) out vec4 c_1;", "c[varying_0] = 1.0;", "c_1 = c;"])
        .shows("glsl:450", &["out vec4 c;", "c[i] = 1.0;"]);
}

#[test]
fn essl_has_nested_outputs_of_a_control_shader_only_in_blocks() {
    let source = |output: &str| {
        format!(
            "#version 450\nlayout(vertices = 3) out; struct Pair {{ float a, b; }};
            layout(location = 0) patch out {output};\nvoid main() {{ pairs[1].b = 1; }}"
        )
    };
    read("a.tesc", &source("Pair pairs[2]")).refuses("glsl:es320", &["a.tesc:3", "`pairs`", "output block"]);
    read("a.tesc", &source("Block { Pair pairs[2]; }")).shows("glsl:es320", &["pairs[1].b = 1.0;"]);
}

#[test]
fn essl_offsets_into_an_array_of_shadow_maps_with_a_bias() {
    let source = SHADOW.replace("LevelZero(compare, at.xyz, at.w)", "(compare, at.xyz, at.w, int2(1, 2))");
    read("frag.hlsl", &source)
        .shows(
            "glsl:es320",
            &["GL_EXT_texture_shadow_lod", "textureOffset(map_compare, at, ivec2(1, 2), 0.0)"],
        )
        .shows("glsl:460", &["textureOffset(map_compare, at, ivec2(1, 2))"]);
}

#[test]
fn a_switch_on_64_bits_becomes_branches() {
    let source = "RWStructuredBuffer<uint64_t> n;
        [numthreads(1, 1, 1)] void main() { switch (n[0]) { case 5: n[1] = 1; break; default: n[1] = 2; } }";
    read("comp.hlsl", source).shows("glsl:450", &["== 5ul"]);
}

#[test]
fn what_only_hlsl_or_desktop_glsl_has_is_refused() {
    read("frag.hlsl", "double main() : SV_Target { return 1; }").refuses("glsl:450", &["colour outputs of 64 bits"]);
    let source = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;
        void main() { EmitStreamVertex(1); }";
    read("a.geom", source).refuses("glsl:es320", &["more than one vertex stream"]);
}

#[test]
fn a_vendors_filter_takes_a_combined_sampler() {
    let source = "#version 450\n#extension GL_QCOM_image_processing : require
        layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform sampler box;
        layout(location = 0) out vec4 color;
        void main() { color = textureBoxFilterQCOM(sampler2D(map, box), vec2(0), vec2(2)); }";
    read("frag.glsl", source)
        .shows("glsl:vulkan", &["textureBoxFilterQCOM(sampler2D(map, box), "])
        .shows("glsl:450", &["textureBoxFilterQCOM(map_box, "]);
}

#[test]
fn an_input_of_doubles_is_flat() {
    read("frag.hlsl", "float main(double d : D) : SV_Target { return d; }").shows("glsl:vulkan", &["flat in double"]);
}

#[test]
fn a_geometry_shader_passes_through_what_no_code_mentions() {
    let source = "#version 450\n#extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in; layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
        layout(location = 0, passthrough) in vec2 uv[]; void main() { gl_Layer = 1; }";
    let direct = read("a.geom", source);
    let words = direct.write(&target("spirv")).into_bytes();
    let imported =
        Run { shader: hachure::Shader::read("a.spv", &words, &Default::default()).unwrap(), ..read("a.geom", source) };
    let pieces = [
        "layout(triangles) in; layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];",
        "passthrough) in vec2 uv[];",
    ];
    for run in [direct, imported] {
        run.shows("glsl:vulkan", &pieces)
            .refuses("hlsl", &["passing a primitive through"]);
    }
}

#[test]
fn essl_interpolates_whole_vectors() {
    let source = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out float color;
        void main() { color = interpolateAtCentroid(uv[1]); }";
    read("a.frag", source).shows("glsl:es320", &["interpolateAtCentroid(uv).y"]);
}

#[test]
fn what_no_driver_would_take_is_refused() {
    let source = "[[vk::constant_id(1)]] const int a = 1; [[vk::constant_id(1)]] const int b = 2;
        int main() : SV_Target { return a + b; }";
    read("frag.hlsl", source).refuses("glsl:vulkan", &["two constants the id 1"]);
    let source = "[[vk::ext_builtin_input(16)]] static const float2 spot;
        float2 main() : SV_Target { return EvaluateAttributeCentroid(spot); }";
    read("frag.hlsl", source).refuses("glsl:450", &["cannot interpolate a built-in"]);
    let source = "#version 450\n#extension GL_AMD_gcn_shader : require
        layout(location = 0) out float face; void main() { face = cubeFaceIndexAMD(gl_FragCoord.xyz); }";
    read("a.frag", source).refuses("glsl:es320", &["cannot express GL_AMD_gcn_shader"]);
    let source = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;
        layout(location = 0, stream = 1) out float x; void main() { x = 1.0; }";
    read("a.geom", source).refuses("glsl:es320", &["more than one vertex stream"]);
}

#[test]
fn a_ray_query_is_not_copied() {
    let source = "static RayQuery<0> all[2]; RWStructuredBuffer<uint> x;
        [numthreads(1, 1, 1)] void main() { RayQuery<0> one; all[x[0]] = one; x[1] = all[x[2]].Proceed(); }";
    read("comp.hlsl", source).refuses("glsl:vulkan", &["cannot copy a ray query"]);
}

#[test]
fn resources_are_picked_by_a_switch_or_an_extension() {
    let source = "#version 450\nlayout(binding = 0) uniform Light { vec4 tint; } lights[2];
        layout(binding = 2) uniform sampler2D maps[2];
        layout(location = 0) flat in int i; layout(location = 0) out vec4 o;
        void main() { o = lights[i].tint * texture(maps[i], vec2(0)); }";
    read("a.frag", source)
        .shows(
            "glsl:es300",
            &["case 0: { picked = lights[0].tint; break; }", "default: { picked_1 = texture(maps[1],"],
        )
        .shows("glsl:330", &["GL_ARB_gpu_shader5", "lights[i].tint"]);
}

#[test]
fn neighbours_that_pick_different_textures_sample_them_all() {
    let source = "Texture2D maps[2]; SamplerState s;
        float4 main(float2 uv : UV, uint i : I) : SV_Target { return maps[NonUniformResourceIndex(i)].Sample(s, uv); }";
    read("frag.hlsl", source).shows("glsl:es300", &["texture(maps_s[0], uv);", "texture(maps_s[1], uv);", "i == 1u ?"]);
}

#[test]
fn essl_computes_in_32_bits_what_the_source_does() {
    let source = "RWStructuredBuffer<uint> d; [numthreads(1, 1, 1)] void main() {
        uint bits = d[0];
        d[1] = countbits(bits) * 70000;
        min16float small = (min16float)bits;
        d[2] = uint((float)small * 1000.0);
        d[3] = uint(small * small < 2.0);
    }";
    read("comp.hlsl", source).shows(
        "glsl:es310",
        &[
            "uint t = uint(bitCount(bits)); d.data[1] = t * 70000u;",
            "float t_1 = small; d.data[2] = uint(t_1 * 1000.0);",
            "small * small < 2.0",
        ],
    );
}

#[test]
fn essl_gives_every_storage_image_a_format_and_says_so() {
    let source = "#version 450\nlayout(binding = 0) writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(0), vec4(0)); }";
    let run = read("a.comp", source);
    run.shows("glsl:es320", &["layout(binding = 0, rgba32f)"])
        .shows("glsl:450", &["layout(binding = 0) uniform"]);
    assert!(
        run.write(&target("glsl:es320")).warnings()[0]
            .to_string()
            .contains("`target` is declared as `rgba32f`")
    );
}

#[test]
fn settings_of_the_tessellator_are_not_lost_in_silence() {
    let warnings = |name, source| {
        let output = read(name, source).write(&target("glsl:450"));
        output.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    assert!(warnings("tesc.hlsl", crate::HULL).contains("layout(fractional_odd_spacing, cw) in;"));
    assert!(warnings("tese.hlsl", crate::DOMAIN).contains("GLSL assumes `equal_spacing, ccw`"));
    assert_eq!(warnings("a.tese", "#version 450\nlayout(quads) in; void main() {}"), "");
}

#[test]
fn waves_are_partitioned_by_an_extension() {
    let source = "RWStructuredBuffer<uint> d; [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
        d[i] = WaveMultiPrefixSum(i, WaveMatch(d[i])); }";
    read("comp.hlsl", source).shows(
        "glsl:vulkan",
        &["GL_NV_shader_subgroup_partitioned", "subgroupPartitionedExclusiveAddNV(i, subgroupPartitionNV(d.data[i]))"],
    );
}

#[test]
fn what_only_another_dialect_has_is_refused() {
    let layered = "float4 main(out uint layer : SV_RenderTargetArrayIndex) : SV_Position { layer = 1; return 0; }";
    read("vert.hlsl", layered)
        .refuses("glsl:es320", &["a layer or viewport"])
        .shows("glsl:450", &["gl_Layer ="]);
    let per_primitive = "#version 450\n#extension GL_EXT_mesh_shader : require
        layout(location = 0) perprimitiveEXT in vec4 tint; layout(location = 0) out vec4 o; void main() { o = tint; }";
    read("a.frag", per_primitive)
        .refuses("glsl:460", &["Vulkan GLSL can"])
        .shows("glsl:vulkan", &["perprimitiveEXT"]);
}

#[test]
fn a_mediump_counter_stays_in_the_header_of_its_loop() {
    let source = "#version 310 es\nprecision mediump float; layout(location = 0) out float o;
        void main() { for (float x = 0.0; x < 0.3; x += 0.1) o = x; }";
    read("a.frag", source)
        .shows("glsl:es300", &["for (mediump float x = 0.0; x < 0.3; x += 0.1)"])
        .shows("glsl:es100", &["for (float x = 0.0; x < 0.3; x += 0.1)"]);
}

#[test]
fn an_index_that_fits_only_a_specialized_length_is_no_constant() {
    let source = "override count = 2u; var<workgroup> cells: array<u32, count + 1u>;
        @compute @workgroup_size(1) fn main() { cells[4] = cells[0]; }";
    read("a.wgsl", source).shows("glsl:vulkan", &["t = 4; cells[t] = cells[0];"]);
}

#[test]
fn opengl_broadcasts_in_a_quad_only_from_constants() {
    read(
        "frag.hlsl",
        "float main(float x : X, uint lane : L) : SV_Target { return QuadReadLaneAt(x, lane); }",
    )
    .shows(
        "glsl:460",
        &["subgroupQuadBroadcast(x, 0u)", "subgroupQuadBroadcast(x, 3u)", "lane == 3u ?"],
    );
}
