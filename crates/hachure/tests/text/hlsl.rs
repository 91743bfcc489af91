//! HLSL.

use hachure::Target;
use hachure::text::HlslOptions;

use crate::read;

#[test]
fn storage_buffers_are_read_by_byte_address() {
    let source = "struct Item { weight: f32, color: vec3f } @group(1) @binding(2) var<storage, read_write> items: array<Item>;
        @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) { items[i].weight = items[i].color.y; }";
    read("a.wgsl", source).shows(
        "hlsl",
        &[
            "RWByteAddressBuffer items : register(u2, space1);",
            "* 32u, items.Load(input.LocalInvocationIndex * 32u + 20u));",
            "[numthreads(8, 1, 1)]",
        ],
    );
}

#[test]
fn constant_buffers_state_their_offsets_and_products_swap() {
    let source = "struct C { a: f32, m: mat4x4f } @group(0) @binding(0) var<uniform> c: C;
        @vertex fn main(@location(3) p: vec4f) -> @builtin(position) vec4f { return c.m * p; }";
    read("a.wgsl", source)
        .shows("hlsl", &["row_major float4x4 m : packoffset(c1);", "mul(input.p, m)", ": TEXCOORD3;"]);
}

#[test]
fn semantics_are_kept_and_counted_on() {
    let source =
        "float4 main(float2x2 m : BASIS1, nointerpolation float f : FOG) : SV_Target2 { return m[1].xyxy * f; }";
    let mut options = HlslOptions::default();
    options.vulkan_attributes = true;
    read("frag.hlsl", source)
        .shows(
            "hlsl",
            &[
                "column_major float2x2 in_var_BASIS1 : BASIS1;",
                "nointerpolation float in_var_FOG : FOG;",
                ": SV_Target2;",
            ],
        )
        .shows_in(
            &Target::Hlsl(options),
            &[": BASIS1;", ": BASIS2;", "[[vk::location(2)]] nointerpolation float"],
        );
}

#[test]
fn cases_do_not_fall_through() {
    let source =
        "float4 main(int i : I) : SV_Target { float r = 0; switch (i) { case 0: r += 1; case 1: r += 2; } return r; }";
    let output = read("frag.hlsl", source).write(&crate::target("hlsl:5.0"));
    let text = output.text().unwrap();
    assert_eq!(text.matches(": {").count(), text.matches("break;").count(), "{text}");
}

#[test]
fn waves_need_shader_model_6() {
    read("frag.hlsl", "float4 main(float a : A) : SV_Target { return WaveActiveSum(a); }")
        .shows("hlsl:6.0", &["WaveActiveSum(a)"])
        .refuses(
            "hlsl:5.1",
            &["shader model 5.1 cannot express a subgroup operation", "shader model 6.0 can"],
        );
}

#[test]
fn a_hull_shader_is_called_for_one_point_and_for_the_patch() {
    read("tesc.hlsl", crate::HULL).shows("hlsl:5.0", &[
        "float TessLevelOuter[3] : SV_TessFactor;",
        "point_call < 6; point_call++) { input.InvocationId = point_call % 3; shade(); } return patch; }",
        r#"[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]"#,
        "shade(); return output[point_index];",
    ]);
    read("tese.hlsl", crate::DOMAIN).shows(
        "hlsl:5.0",
        &["const OutputPatch<Vertex, 3> corners", "float3 TessCoord : SV_DomainLocation;"],
    );
}

#[test]
fn doubles_are_not_narrowed_in_silence() {
    let source = "#version 450\nlayout(binding = 0) buffer B { double d; }; void main() { d = sqrt(d); }";
    read("a.comp", source).refuses("hlsl", &["HLSL has no `sqrt` of doubles"]);
}

#[test]
fn the_added_buffer_of_counts_takes_a_free_vulkan_binding() {
    let source = "#version 450\nlayout(binding = 0) buffer B { uint n; } ResourceDescriptorHeap;
        void main() { ResourceDescriptorHeap.n = gl_NumWorkGroups.x; }";
    let mut options = hachure::text::HlslOptions::default();
    options.vulkan_attributes = true;
    let pieces = ["[[vk::binding(1, 0)]] cbuffer NumWorkgroups", "RWByteAddressBuffer ResourceDescriptorHeap_ "];
    read("a.comp", source).shows_in(&hachure::Target::Hlsl(options), &pieces);
}

#[test]
fn halves_meet_integers_only_through_floats() {
    let source = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(location = 0) flat in ivec2 n; layout(location = 0) out f16vec2 h; void main() { h = f16vec2(n); }";
    read("a.frag", source).shows("hlsl:6.2", &["(Output)0.0;", "(half2)float2(input.n)"]);
}

#[test]
fn at_most_eight_distances_clip() {
    let source = "void main(out float4 at : SV_Position, out float clip[9] : SV_ClipDistance) { at = 1; clip[8] = 1; }";
    read("vert.hlsl", source).refuses("hlsl", &["no more than 8 clip"]);
}

#[test]
fn a_whole_block_of_the_patch_stays_with_the_patch() {
    let source = "#version 450
        layout(vertices = 3) out;
        layout(location = 2) patch out Edge { float sag; } edges[2];
        void main() { edges[1].sag = 2.0; }";
    let mut options = HlslOptions::default();
    options.whole_varyings = true;
    let shader = hachure::Shader::read("a.tesc", source.as_bytes(), &Default::default()).unwrap();
    let output = shader.write(&Target::Hlsl(options), &Default::default()).unwrap();
    let text = output.text().unwrap();
    assert!(text.contains("patch.edges[1].sag = 2.0;"), "{text}");
}

#[test]
fn no_variable_takes_the_name_of_a_returned_array() {
    let source = "@group(0) @binding(0) var<storage, read_write> data: array<i32>;
        var<private> pair__result: i32;
        fn pair(x: i32) -> array<i32, 2> { return array(x, pair__result); }
        @compute @workgroup_size(1) fn main() { pair__result = data[0]; data[1] = pair(data[2])[1]; }";
    read("comp.wgsl", source).shows("hlsl", &["static int pair_result", "typedef int pair__result[2];"]);
}
