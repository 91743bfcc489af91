//! Which stages make a pipeline, and what each must know of the others.

use crate::{pair, pipeline};

const EMPTY: &str = "void main() {}";

const TERRAIN: &str = r#"
    struct Point { float3 at : AT; };
    struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    void cover(float3 at : POSITION, out Point o, out float4 p : SV_Position) { o.at = at; p = 0; }
    Patch levels() { Patch patch = { 1, 2, 3, 4 }; return patch; }
    [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
    [patchconstantfunc("levels")]
    Point hull(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }
    [domain("tri")]
    float4 domain(Patch patch, const OutputPatch<Point, 3> points) : SV_Position { return points[0].at.xyzz; }"#;

#[test]
fn tessellation_modes_reach_the_stage_that_needs_them() {
    let run = pipeline(&[("a.hlsl", TERRAIN)]);
    run.shows("glsl:450", &[&[], &["vertices = 3"], &["triangles", "fractional_odd_spacing", "cw"]]);
    assert_eq!(run.write("glsl:450").warnings(), []);

    let control = "layout(vertices = 4) out; void main() { gl_TessLevelOuter[0] = 1; }";
    let evaluation = "layout(quads, fractional_even_spacing, cw) in; void main() { gl_Position = gl_TessCoord.xyzz; }";
    let modes = ["domain(\"quad\")", "partitioning(\"fractional_even\")", "triangle_cw", "outputcontrolpoints(4)"];
    pipeline(&[("a.vert", EMPTY), ("a.tesc", control), ("a.tese", evaluation)])
        .shows("hlsl", &[&[], &modes, &["domain(\"quad\")"]])
        .shows("msl", &[&["kernel void"], &["MTLQuadTessellationFactorsHalf"], &["patch(quad, 4)"]]);
}

#[test]
fn no_copy_of_an_input_reads_past_the_end_of_a_patch() {
    let vertex = "layout(location = 0) out vec4 wide; void main() { wide = vec4(1); }";
    let control = "layout(vertices = 2) out; layout(location = 0) in vec3 some[]; layout(location = 0) out vec3 kept[];
        void main() { kept[gl_InvocationID] = some[gl_InvocationID]; }";
    let evaluation = "layout(quads) in; layout(location = 0) in vec2 few[]; void main() { gl_Position = few[1].xyxy; }";
    pipeline(&[("a.vert", vertex), ("a.tesc", control), ("a.tese", evaluation)]).shows(
        "glsl:450",
        &[&[], &["min(uint(gl_PatchVerticesIn), 32u)"], &["few[1] = kept_in[1].xy;", "!kept_in[2]"]],
    );
}

#[test]
fn tessellation_modes_must_agree() {
    let source = TERRAIN.replace("[domain(\"tri\")]\n    float4", "[domain(\"quad\")]\n    float4");
    let source = source.replace("domain(Patch patch, ", "domain(");
    pipeline(&[("a.hlsl", &source)]).refuses("spirv", &["disagree on the domain", "this is the control shader"]);
}

#[test]
fn only_the_last_stage_flips_the_position() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }";
    let mut run = pipeline(&[("a.vert", "void main() { gl_Position = vec4(1); }"), ("a.geom", geometry)]);
    run.options.text.flip_y = true;
    run.shows("glsl:450", &[&["!= -"], &["gl_Position.y = -gl_Position.y"]]);
}

#[test]
fn a_constant_is_specialized_in_the_stages_that_have_it() {
    let mut run = pair("layout(constant_id = 1) const float k = 1; void main() { gl_Position = vec4(k); }", EMPTY);
    run.options.specialize = vec![("k".into(), "2.5".into())];
    run.shows("wgsl", &[&["= 2.5f"], &[]]);
    run.options.specialize = vec![("j".into(), "2.5".into())];
    run.refuses("wgsl", &["no stage has a specialization constant `j`"]);
}

#[test]
fn a_mesh_shader_feeds_the_fragment_shader_and_is_fed_a_payload() {
    let start = "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 1) in;";
    let task =
        format!("{start} taskPayloadSharedEXT uint seed; void main() {{ seed = 1; EmitMeshTasksEXT(1, 1, 1); }}");
    let mesh = format!(
        "{start} layout(points, max_vertices = 1, max_primitives = 1) out; taskPayloadSharedEXT uint seed;
        layout(location = 0) out float unread[]; layout(location = 1) out float read[];
        void main() {{ SetMeshOutputsEXT(1, 1); unread[0] = 1; read[0] = seed; }}"
    );
    let fragment = "layout(location = 1) in float read; layout(location = 0) out float o; void main() { o = read; }";
    pipeline(&[("a.task", &task), ("a.mesh", &mesh), ("a.frag", fragment)])
        .pruned()
        .shows("glsl:vulkan", &[&[], &["float read[]", "!unread"], &["float read;"]]);
    pipeline(&[("a.task", &task.replace("uint seed", "vec2 seed").replace("= 1;", "= vec2(1);")), ("a.mesh", &mesh)])
        .refuses("spirv", &["is not the one of the task shader", "a.task:3:"]);
}

#[test]
fn what_is_no_pipeline_is_refused() {
    pipeline(&[("a.vert", EMPTY), ("b.vert", EMPTY)]).refuses("spirv", &["two vertex shaders", "a.vert", "b.vert"]);
    pipeline(&[("a.frag", EMPTY)]).refuses("spirv", &["needs a vertex shader"]);
    pipeline(&[("a.vert", EMPTY), ("a.comp", EMPTY)]).refuses("spirv", &["a compute shader cannot follow a vertex"]);
    pipeline(&[]).refuses("spirv", &["needs a shader"]);
    pair(EMPTY, EMPTY).refuses("reflect", &["or in a shading language"]);
}
