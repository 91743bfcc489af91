//! What all targets share: statements, temporaries and names.

use crate::read;

fn kernel(body: &str) -> crate::Run {
    read(
        "comp.hlsl",
        &format!("RWStructuredBuffer<int> data; [numthreads(1, 1, 1)] void main() {{ {body} }}"),
    )
}

#[test]
fn loops_get_their_headers_back() {
    kernel("for (int i = 0; i < data[0]; i++) data[1] += i;")
        .shows("glsl:450", &["for (int i = 0; i < data.data[0]; i++) { data.data[1] += i; }"]);
    kernel("int n = data[0]; do { n /= 2; } while (n > 3); data[0] = n;")
        .shows("msl", &["do { n /= 2; } while (n > 3);"]);
}

#[test]
fn a_counter_that_outlives_its_loop_is_declared_before_it() {
    kernel("int i = 0; for (; i < data[0]; i++) data[1] = 1; data[2] = i;")
        .shows("glsl:450", &["int i = 0; for (; i <"]);
}

#[test]
fn a_read_is_not_moved_past_a_write() {
    kernel("data[1] = data[0]++;")
        .shows("glsl:450", &["int t = data.data[0]; data.data[0] = t + 1; data.data[1] = t;"]);
}

#[test]
fn parentheses_stand_only_where_they_are_needed() {
    kernel("int a = data[0], b = data[1]; data[2] = (a + b) * (a - (b - a)) + a * b - -a;")
        .shows("glsl:450", &["(a + b) * (a - (b - a)) + a * b - -a;"]);
}

#[test]
fn short_circuits_and_swizzle_stores_read_as_written() {
    let source = "float4 main(float4 a : A, float b : B) : SV_Target {
        float4 c = a; if (a.x > 0 && b > 1) c.zx = a.yy * b; return c; }";
    read("frag.hlsl", source).shows("glsl:330", &["if (a.x > 0.0 && b > 1.0) { c.zx = a.yy * b; }"]);
}

#[test]
fn a_negated_float_comparison_keeps_its_meaning_for_nan() {
    read("frag.hlsl", "float4 main(float a : A) : SV_Target { if (!(a < 1)) discard; return a; }")
        .shows("glsl:330", &["!(a < 1.0)"]);
}

#[test]
fn names_that_a_target_reserves_are_changed() {
    kernel("int kernel = data[0], gl_x = data[1], mix = data[2]; data[3] = kernel + gl_x + mix;")
        .shows("glsl:450", &["kernel + u_gl_x + mix_;"])
        .shows("msl", &["uint(kernel_) + uint(gl_x) + uint(mix_)", "kernel void main0("]);
}

#[test]
fn line_directives_keep_a_file_name_as_text() {
    read(
        "comp.a\"b.hlsl",
        "RWStructuredBuffer<int> data;\n[numthreads(1, 1, 1)] void main() {\ndata[0] = 1;\n}",
    )
    .with(|it| it.line_directives = true)
    .shows("msl", &["#line 3 \"comp.a_b.hlsl\" data.data[0] = 1;"])
    .shows("glsl:450", &["#line 3 data.data[0] = 1;"]);
}

#[test]
fn the_position_can_be_flipped_and_its_depth_converted() {
    read("vert.hlsl", "float4 main(float4 p : P) : SV_Position { return p; }")
        .with(|it| (it.flip_y, it.clip_depth) = (true, hachure::text::ClipDepth::ToNegativeOneToOne))
        .shows(
            "glsl:330",
            &["gl_Position.z = gl_Position.z * 2.0 - gl_Position.w; gl_Position.y = -gl_Position.y;"],
        );
}

#[test]
fn a_store_in_one_branch_is_no_default_for_a_choice_in_the_other() {
    let source = r#"OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %in %out OpExecutionMode %main OriginUpperLeft
        OpName %in "x" OpName %out "y" OpDecorate %in Location 0 OpDecorate %out Location 0
        %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %float = OpTypeFloat 32
        %input = OpTypePointer Input %float %output = OpTypePointer Output %float %local = OpTypePointer Function %float
        %in = OpVariable %input Input %out = OpVariable %output Output
        %c1 = OpConstant %float 1 %c2 = OpConstant %float 2 %c3 = OpConstant %float 3
        %main = OpFunction %void None %signature %entry = OpLabel %t = OpVariable %local Function %c1
        %x = OpLoad %float %in %a = OpFOrdLessThan %bool %x %c1 %b = OpFOrdLessThan %bool %x %c2
        OpSelectionMerge %end None OpBranchConditional %a %left %right
        %left = OpLabel OpStore %t %c2 OpBranch %end
        %right = OpLabel OpSelectionMerge %joined None OpBranchConditional %b %inner %joined
        %inner = OpLabel OpStore %t %c3 OpBranch %joined %joined = OpLabel OpBranch %end
        %end = OpLabel %result = OpLoad %float %t OpStore %out %result OpReturn OpFunctionEnd"#;
    read("a.spvasm", source).shows("glsl:450", &["float t = 1.0;", "{ t = 2.0; } else if (", ") { t = 3.0; } y = t;"]);
}

#[test]
fn a_number_after_a_name_makes_no_reserved_one() {
    kernel("{ int gl = data[0]; gl++; data[1] = gl; } { int gl = data[2]; gl++; data[3] = gl; }")
        .shows("glsl:450", &["int gl = data.data[0];", "int u_gl = data.data[2];"]);
}
