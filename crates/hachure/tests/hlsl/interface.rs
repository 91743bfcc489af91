//! Entry points, their inputs and outputs, and the tree dump.

use hachure::hlsl::Dialect;
use hachure::{Options, Stage, Target};

use crate::{assembly, assert_has, read};

#[test]
fn the_stage_is_told_by_attributes_and_semantics() {
    let cases = [
        ("float4 shade() : SV_Target { return 0; }", "Fragment"),
        ("float4 main(float3 p : P) : SV_Position { return float4(p, 1); }", "Vertex"),
        ("int helper() { return 1; } [numthreads(2, 3, 4)] void work() {}", "GLCompute"),
        ("[shader(\"raygeneration\")] void trace() {}", "RayGenerationKHR"),
    ];
    for (source, model) in cases {
        assert_has(&assembly(source, None, |_| {}), &[&format!("OpEntryPoint {model} ")]);
    }
}

#[test]
fn locations_follow_declarations_and_targets_their_index() {
    let source = "struct In { float3x2 m : M; nointerpolation bool flag : F; centroid float2 uv : UV; };
        void main(In i, out float4 second : SV_Target3, out float depth : SV_DepthLessEqual) { second = i.m[0].x + i.flag; depth = i.uv.x; }";
    let expected = [
        "M Location 0",
        "F Location 3",
        "F Flat",
        "UV Location 4",
        "UV Centroid",
        "SV_Target3 Location 3",
        "DepthLess",
    ];
    assert_has(&assembly(source, None, |_| {}), &expected);
}

#[test]
fn a_semantic_on_a_struct_counts_up_through_its_fields() {
    let source =
        "struct Two { float a; float b; }; float4 main(Two two : TEXCOORD3) : SV_Target { return two.a + two.b; }";
    assert_has(&assembly(source, None, |_| {}), &["\"in.var.TEXCOORD3\"", "\"in.var.TEXCOORD4\""]);
}

#[test]
fn clip_distances_share_one_array() {
    let source = "float4 main(out float2 b : SV_ClipDistance1, out float3 a : SV_ClipDistance0) : SV_Position { a = 1; b = 2; return 0; }";
    assert_has(&assembly(source, None, |_| {}), &["BuiltIn ClipDistance", "OpTypeArray %float %uint_5"]);
    assert_has(
        &assembly(source, None, |it| it.dialect = Dialect::Glslang),
        &["OpTypeArray %float %uint_6"],
    );
}

#[test]
fn options_adjust_built_ins() {
    let source = "float4 main(uint id : SV_InstanceID) : SV_Position { return id; }";
    let text = assembly(source, None, |it| (it.invert_y, it.nonzero_base_instance) = (true, true));
    assert_has(&text, &["BuiltIn BaseInstance", "OpISub", "OpFNegate"]);
}

#[test]
fn a_hull_shader_runs_its_patch_constant_function() {
    let source = "struct Point { float3 p : B; }; struct Factors { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; float x : A; };
        Factors constants(OutputPatch<Point, 3> points) { return (Factors)points[1].p.x; }
        [domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")] [outputcontrolpoints(3)] [patchconstantfunc(\"constants\")]
        Point main(InputPatch<Point, 4> points, uint i : SV_OutputControlPointID) { return points[i]; }";
    let expected = [
        "OutputVertices 3",
        "SpacingEqual",
        "VertexOrderCw",
        "OpControlBarrier",
        "out_var_A Location 0",
        "out_var_A Patch",
        "out_var_B Location 1",
    ];
    assert_has(&assembly(source, None, |_| {}), &expected);
}

#[test]
fn streams_are_told_apart_through_calls() {
    let source = "struct V { float4 p : P; }; void emit(inout PointStream<V> to, V v) { to.Append(v); }
        [maxvertexcount(2)] void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) { emit(b, v[0]); }";
    assert_has(
        &assembly(source, None, |_| {}),
        &["InputPoints", "OutputVertices 2", "Stream 1", "OpEmitStreamVertex %uint_1"],
    );
}

#[test]
fn a_mesh_shader_writes_its_outputs_in_place() {
    let source = "struct V { float4 p : SV_Position; float2 uv : UV; }; struct P { uint id : ID; }; void set(out V v) { v.uv = 1; }
        [outputtopology(\"triangle\")] [numthreads(3, 1, 1)]
        void main(uint i : SV_GroupIndex, out vertices V v[3], out indices uint3 t[1], out primitives P p[1]) {
            SetMeshOutputCounts(3, 1); set(v[i]); t[0] = uint3(0, 1, 2); p[0].id = 5; }";
    let text = assembly(source, None, |_| {});
    assert_has(
        &text,
        &["OutputTrianglesEXT", "OutputVertices 3", "out_var_ID PerPrimitive", "OpSetMeshOutputsEXT"],
    );
    assert_eq!(text.matches("OpStore").count(), 3, "{text}");
}

#[test]
fn a_payload_is_written_before_the_search_ends() {
    let source = "struct P { float t; }; void give_up(inout P p) { p.t = 1; IgnoreHit(); }
        [shader(\"anyhit\")] void hit(inout P p, BuiltInTriangleIntersectionAttributes a) { give_up(p); }";
    assert_has(
        &assembly(source, None, |_| {}),
        &["OpAccessChain %_ptr_IncomingRayPayloadKHR_float %p ", "OpIgnoreIntersectionKHR"],
    );
}

#[test]
fn an_input_is_interpolated_through_calls_and_copies() {
    let source = "float2 at_centre(float2 v) { float2 copy = v; return EvaluateAttributeCentroid(copy); }
        float2 main(float4 c : C) : SV_Target { return at_centre(c.zw); }";
    assert_has(&assembly(source, None, |_| {}), &["InterpolateAtCentroid %in_var_C"]);
}

#[test]
fn an_empty_struct_is_never_passed() {
    let source = "struct E { float one() { return 1; } }; float main(E e) : SV_Target { return e.one(); }";
    assert!(!assembly(source, None, |_| {}).contains("OpFunctionParameter"));
}

#[test]
fn glslang_names_its_interface_by_paths() {
    let source = "struct In { float2 uv[2] : UV; }; struct Out { float4 color : SV_Target; };
        Out main(In i, uniform float k) { Out o = { i.uv[1].xyxy * k }; return o; }";
    assert_has(
        &assembly(source, None, |it| it.dialect = Dialect::Glslang),
        &["\"i.uv[1]\"", "\"@entryPointOutput.color\"", "\"$Global\""],
    );
}

#[test]
fn a_file_is_read_alike_however_it_was_saved() {
    let clean = "float4 main() : SV_Target\n{\n    return 1;\n}\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("    ", "\t").trim_end());
    assert_eq!(assembly(&saved, None, |_| {}), assembly(clean, None, |_| {}));
}

#[test]
fn the_tree_is_printed_in_the_notation_of_glslang() {
    let shader = read("float main(int n : N) : O {\nreturn n + 1;\n}", Some(Stage::Vertex), |_| {}).unwrap();
    let tree = shader.write(&Target::Tree, &Options::default()).unwrap();
    let expected = "0:2      Branch: Return with expression
0:2        Convert int to float ( temp float)
0:2          add ( temp int)
0:2            'n' ( in int)
0:2            Constant:
0:2              1 (const int)
";
    assert_has(tree.text().unwrap(), &[expected]);
}

#[test]
fn nothing_but_the_patch_and_its_index_feeds_a_patch_constant_function() {
    let source = r#"struct Point { float3 p : P; }; struct Factors { float e[2] : SV_TessFactor; };
        Factors constants(float stray : STRAY) { return (Factors)1; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
        [patchconstantfunc("constants")] Point main(InputPatch<Point, 2> points) { return points[0]; }"#;
    assert!(
        read(source, None, |_| {})
            .unwrap_err()
            .to_string()
            .contains("`STRAY` cannot be an input")
    );
    let text = assembly(source, None, |it| it.dialect = Dialect::Glslang);
    assert_eq!(text.matches(" Location ").count(), 2, "{text}");
}
