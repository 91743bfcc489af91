//! Tests of the WGSL target. All that it writes must read back.

use hachure::{Options, ReadOptions, Shader};

/// The name's extension tells the language, and what stands before it the stage.
fn write(name: &str, source: &str) -> Result<String, hachure::Error> {
    let mut options = ReadOptions::default();
    options.stage = name.split('.').next().and_then(|stage| stage.parse().ok());
    let output =
        Shader::read(name, source.as_bytes(), &options)?.write(&"wgsl".parse().unwrap(), &Options::default())?;
    Ok(output.text().unwrap().to_owned())
}

#[track_caller]
fn shows(name: &str, source: &str, pieces: &[&str]) {
    let text = write(name, source).unwrap_or_else(|error| panic!("{error}"));
    for piece in pieces {
        assert!(text.contains(piece), "`{piece}` is not in:\n{text}");
    }
    if let Err(error) = Shader::read("written.wgsl", text.as_bytes(), &ReadOptions::default()) {
        panic!("{error}\n{text}");
    }
}

#[test]
fn depth_types_follow_from_use_and_shared_bindings_part() {
    let source = "Texture2D<float> map : register(t0); SamplerComparisonState less : register(s0);
        float main(float3 p : P) : SV_Target { return map.SampleCmp(less, p.xy, p.z); }";
    let pieces =
        ["@binding(0) var map: texture_depth_2d", "@binding(1) var less: sampler_comparison", "diagnostic(off"];
    shows("frag.hlsl", source, &pieces);
}

#[test]
fn a_texel_buffer_takes_atomics_and_a_texture_does_not() {
    let source = "RWBuffer<uint> counts; [numthreads(1, 1, 1)] void main() { InterlockedAdd(counts[3], 2); }";
    shows("comp.hlsl", source, &["array<atomic<u32>>", "atomicAdd(&counts[3"]);
    let error = write("comp.hlsl", &source.replace("RWBuffer", "RWTexture1D")).unwrap_err();
    assert!(error.to_string().contains("an atomic operation on a texel"), "{error}");
}

#[test]
fn only_what_atomics_reach_is_atomic() {
    let source = "struct S { uint count; uint plain; }; RWStructuredBuffer<S> all;
        [numthreads(1, 1, 1)] void main() { InterlockedAdd(all[0].count, 1); all[1].plain = all[1].count; }";
    shows("comp.hlsl", source, &["count: atomic<u32>", "plain: u32", "atomicAdd(&", "atomicLoad(&"]);
}

#[test]
fn a_division_by_zero_is_no_constant_expression() {
    let source = "RWStructuredBuffer<uint> x; [numthreads(1, 1, 1)] void main() { x[0] = x[1] / 0; }";
    shows("comp.hlsl", source, &["let known = 0u;", "/ known"]);
}

#[test]
fn what_webgpu_lacks_is_refused() {
    let source = "RWStructuredBuffer<double> x; [numthreads(1, 1, 1)] void main() { x[0] = x[1]; }";
    assert!(
        write("comp.hlsl", source)
            .unwrap_err()
            .to_string()
            .contains("WGSL cannot express the type `f64`")
    );
}

#[test]
fn a_texture_without_a_format_gets_the_widest_and_a_texel_buffer_none() {
    let source = "RWTexture2D<float3> color; [numthreads(1, 1, 1)] void main() { color[uint2(0, 0)] = 1; }";
    shows("comp.hlsl", source, &["texture_storage_2d<rgba32float, write>"]);
    let source = "RWBuffer<float3> color; [numthreads(1, 1, 1)] void main() { color[0] = 1; }";
    assert!(
        write("comp.hlsl", source)
            .unwrap_err()
            .to_string()
            .contains("a texel buffer without a format")
    );
}

#[test]
fn constants_that_share_an_id_follow_the_first() {
    let source = "#version 450\nlayout(local_size_x_id = 0) in; layout(constant_id = 0) const int width = 1;
        layout(binding = 0) buffer B { int n; }; void main() { n = width; }";
    let text = write("a.comp", source).unwrap();
    assert_eq!((text.matches("@id(0)").count(), text.matches("= bitcast<").count()), (1, 1), "{text}");
}

#[test]
fn at_most_eight_distances_clip() {
    let source = "void main(out float4 at : SV_Position, out float clip[9] : SV_ClipDistance) { at = 1; clip[8] = 1; }";
    assert!(
        write("vert.hlsl", source)
            .unwrap_err()
            .to_string()
            .contains("more than 8 clip distances")
    );
}

#[test]
fn a_barrier_may_depend_on_what_all_read_between_barriers() {
    let source = "var<workgroup> counts: array<i32, 2>; var<workgroup> turns: atomic<u32>;
        @compute @workgroup_size(2) fn main() {
            if workgroupUniformLoad(&counts[1]) > 0 && workgroupUniformLoad(&turns) > 0 { workgroupBarrier(); } }";
    shows("comp.wgsl", source, &["workgroupUniformLoad(&counts[1", "workgroupUniformLoad(&turns)"]);
    let source = "groupshared uint own[2]; RWStructuredBuffer<uint> x;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            GroupMemoryBarrierWithGroupSync(); uint n = own[i]; GroupMemoryBarrierWithGroupSync(); x[i] = n; }";
    shows("comp.hlsl", source, &["= own["]);
}

#[test]
fn a_function_takes_at_most_255_inputs() {
    let source = "float4 main(float many[256] : M) : SV_Position { return many[255]; }";
    assert!(
        write("vert.hlsl", source)
            .unwrap_err()
            .to_string()
            .contains("more than 255 inputs")
    );
}

#[test]
fn a_loop_that_never_ends_has_a_condition() {
    let source = "RWStructuredBuffer<int> x; [numthreads(1, 1, 1)] void main() { for (int i = 0; ; i++) x[0] = i; }";
    shows("comp.hlsl", source, &["; true; i++)"]);
}

#[test]
fn an_override_may_be_zero_where_the_division_is_not_reached() {
    let source = "#version 450\nlayout(binding = 0) buffer B { uint n; }; layout(constant_id = 1) const uint STEP = 0u;
        void main() { if (STEP > 0u) n /= STEP; }";
    shows("a.comp", source, &["let known = STEP;", "/= known"]);
}

#[test]
fn wgsl_asks_the_same_of_its_host_after_a_round_trip() {
    let source = "override level = 1.0; @id(4) override bias = 0.0;
        @group(0) @binding(0) var both: texture_storage_2d<r32float, read_write>;
        @compute @workgroup_size(1) fn main() { textureStore(both, vec2(0), vec4(level + bias)); }";
    shows("a.wgsl", source, &["override level", "@id(4) override bias", "<r32float, read_write>"]);
    assert!(!write("a.wgsl", source).unwrap().contains("@id(0)"));
}

#[test]
fn a_barrier_that_only_some_may_reach_is_refused_at_its_line() {
    let source = "RWStructuredBuffer<uint> x; [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
        if (x[i] > 0) DeviceMemoryBarrier(); }";
    assert!(
        write("comp.hlsl", source)
            .unwrap_err()
            .to_string()
            .starts_with("comp.hlsl:2:23: error: WGSL cannot")
    );
}

#[test]
fn nesting_that_a_browser_refuses_is_refused() {
    let nested = |depth| {
        let body = "if (x[0] > 0) { x[1]++; ".repeat(depth) + &"x[2]++; } ".repeat(depth);
        write(
            "comp.hlsl",
            &format!("RWStructuredBuffer<uint> x; [numthreads(1, 1, 1)] void main() {{ {body} }}"),
        )
    };
    nested(62).unwrap();
    assert!(
        nested(63)
            .unwrap_err()
            .to_string()
            .contains("nesting of statements exceeds the limit of 127")
    );
}

#[test]
fn long_chains_and_sums_are_read_and_written_flat() {
    let chain: String = (0..2000)
        .map(|case| format!("if x[0] == {case} {{ x[1] = {case}; }} else "))
        .collect();
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> x: array<u32>;
        @compute @workgroup_size(1) fn main() {{ {chain} {{ x[2] = x[3]{}; }} }}",
        " + x[4]".repeat(5000)
    );
    shows("a.wgsl", &source, &["[1] = 1999u"]);
}

#[test]
fn an_array_is_zero_until_a_table_is_stored_to_it() {
    let source = "@group(0) @binding(0) var<storage, read_write> data: array<i32>;
        var<private> steps: array<i32, 3>;
        @compute @workgroup_size(1) fn main() {
            data[0] = steps[data[1]];
            steps = array(1, 2, 3);
            data[2] = steps[data[1]];
        }";
    shows(
        "comp.wgsl",
        source,
        &["var<private> steps: array<i32, 3>;", "    steps = array<i32, 3>(1i, 2i, 3i);"],
    );
}
