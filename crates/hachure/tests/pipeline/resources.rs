//! One slot and one name for each resource, and what the host is told.

use hachure::{Optimization, Target};

use crate::{Run, assert_shows, pair, pipeline};

fn scene() -> Run {
    let shared =
        "layout(binding = 3) buffer Items { vec4 item[]; }; layout(push_constant) uniform Push { float k; } push;";
    let vertex = format!(
        "{shared} layout(binding = 0) uniform Camera {{ mat4 m; }} camera; layout(location = 2) in ivec2 cell;
        void main() {{ gl_Position = camera.m[0] * item[cell.x] * push.k; }}"
    );
    let fragment = format!(
        "{shared} layout(binding = 1) uniform sampler2D albedo; layout(binding = 2) uniform Look {{ vec3 tint; }} look;
        layout(location = 1) out vec4 o;
        void main() {{ o = texture(albedo, vec2(0)) * look.tint.x * item[1] * push.k; }}"
    );
    pair(&vertex, &fragment)
}

#[test]
fn each_target_numbers_the_stages_once() {
    assert_eq!(
        scene().slots("glsl:450"),
        "Items=storage_buffer0:vf push=-:vf Camera=uniform_buffer0:v albedo=texture0:f Look=uniform_buffer1:f"
    );
    assert_eq!(
        scene().slots("msl"),
        "Items_buffer=buffer2:vf push=buffer3:vf camera=buffer0:v albedo=texture0:f albedo_sampler=sampler0:f \
        look=buffer1:f"
    );
    assert_eq!(
        scene().slots("hlsl"),
        "Items=u3:vf push=b1:vf camera=b0:v albedo=t1:f albedo_sampler=s1:f look=b2:f"
    );
    assert_eq!(
        scene().slots("spirv"),
        "Items=binding3:vf push=-:vf camera=binding0:v albedo=binding1:f look=binding2:f"
    );
    scene().shows(
        "glsl:450",
        &[&["binding = 0, std140) uniform Camera"], &["binding = 1, std140) uniform Look"]],
    );
}

#[test]
fn webgpu_is_given_a_layout_for_each_element_of_an_array() {
    let fragment = "layout(binding = 0) uniform usampler2D cells[2]; layout(location = 0) out uvec4 o;
        void main() { o = textureGather(cells[0], vec2(0)) + textureGather(cells[1], vec2(0)); }";
    let run = pair("void main() { gl_Position = vec4(0); }", fragment);
    let written = run.pipeline.write(&"wgsl".parse().unwrap(), &run.options).unwrap();
    let json: serde_json::Value = serde_json::from_str(&written.description().to_json()).unwrap();
    let texture = serde_json::json!({"sampleType": "uint", "viewDimension": "2d", "multisampled": false});
    let entries = serde_json::json!([
        {"binding": 0, "visibility": 2, "texture": texture},
        {"binding": 1, "visibility": 2, "texture": texture},
        {"binding": 2, "visibility": 2, "sampler": {"type": "non-filtering"}},
        {"binding": 3, "visibility": 2, "sampler": {"type": "non-filtering"}},
    ]);
    assert_eq!(json["bind_group_layouts"][0]["entries"], entries);
}

#[test]
fn webgpu_is_given_its_layouts() {
    let mut target: Target = "wgsl".parse().unwrap();
    if let Target::Wgsl(options) = &mut target {
        options.push_constants_as_uniform = true;
    }
    let run = scene();
    let written = run.pipeline.write(&target, &run.options).unwrap();
    let json: serde_json::Value = serde_json::from_str(&written.description().to_json()).unwrap();
    let texture = serde_json::json!({"sampleType": "float", "viewDimension": "2d", "multisampled": false});
    let entries = serde_json::json!([
        {"binding": 0, "visibility": 1, "buffer": {"type": "uniform"}},
        {"binding": 1, "visibility": 2, "texture": texture},
        {"binding": 2, "visibility": 2, "buffer": {"type": "uniform"}},
        {"binding": 3, "visibility": 3, "buffer": {"type": "read-only-storage"}},
        {"binding": 4, "visibility": 2, "sampler": {"type": "filtering"}},
        {"binding": 5, "visibility": 3, "buffer": {"type": "uniform"}},
    ]);
    assert_eq!(json["bind_group_layouts"][0]["entries"], entries);
    let attribute = serde_json::json!({"name": "cell", "location": 2, "type": "ivec2", "format": "sint32x2"});
    assert_eq!(json["vertex_attributes"][0], attribute);
    assert_eq!(json["color_outputs"][0]["location"], 1);
    assert_eq!(json["resources"][5]["size"], 16);
    assert_shows(
        written.stages()[1].1.text().unwrap(),
        &["@binding(4) var albedo_sampler", "var<storage> Items"],
    );
}

#[test]
fn push_constants_that_are_too_large_for_immediates_become_a_buffer() {
    let vertex =
        |ty| format!("layout(push_constant) uniform P {{ {ty} m; }} p; void main() {{ gl_Position = vec4(p.m[0]); }}");
    let small = pair(&vertex("mat4"), "void main() {}");
    assert_eq!(
        (small.slots("wgsl"), small.write("wgsl").description().immediate_size),
        ("p=-:v".into(), Some(64))
    );
    assert_eq!(pair(&vertex("vec4[5]"), "void main() {}").slots("wgsl"), "p=binding0:v");
}

#[test]
fn two_resources_in_one_slot_are_refused_with_both_places() {
    let vertex = "layout(binding = 1) uniform Camera { vec4 m; }; void main() { gl_Position = m; }";
    for (declaration, value) in [("sampler2D paint;", "texture(paint, vec2(0))"), ("Look { vec4 tint; };", "tint")] {
        let fragment = format!(
            "layout(binding = 1) uniform {declaration} layout(location = 0) out vec4 o; void main() {{ o = {value}; }}"
        );
        pair(vertex, &fragment).refuses("msl", &["a.frag:2:", "both have set 0, binding 1", "a.vert:2:", "`Camera`"]);
    }
}

#[test]
fn registers_of_different_classes_only_meet_in_vulkan() {
    let source = "cbuffer Camera : register(b0) { float4 m; }; Texture2D paint : register(t0);
        float4 cover() : SV_Position { return m; }
        float4 shade() : SV_Target { return paint[uint2(0, 0)]; }";
    let run = pipeline(&[("a.hlsl", source)]);
    assert_eq!(run.slots("hlsl"), "Camera=b0:v paint=t0:f");
    assert_eq!(run.slots("wgsl"), "Camera=binding0:v paint=binding1:f");
    run.refuses("spirv", &["both have set 0, binding 0"]);
}

#[test]
fn an_array_does_not_cover_a_register_of_another_stage() {
    let source = "Texture2D four[4] : register(t0); Texture2D one : register(t2);
        float4 cover() : SV_Position { return four[1][uint2(0, 0)]; }
        float4 shade() : SV_Target { return one[uint2(0, 0)]; }";
    pipeline(&[("a.hlsl", source)]).refuses("hlsl", &["`one` and `four` both need slot 2"]);
}

#[test]
fn resources_without_bindings_are_found_by_their_names() {
    let vertex = "cbuffer Own { float4 a; }; cbuffer Both { float4 b; }; float4 main() : SV_Position { return a * b; }";
    let fragment =
        "cbuffer Both { float4 b; }; cbuffer Mine { float4 c; }; float4 main() : SV_Target { return b * c; }";
    let run = pipeline(&[("v.hlsl", vertex), ("f.hlsl", fragment)]);
    assert_eq!(run.slots("hlsl"), "Own=b0:v Both=b1:vf Mine=b2:f");
    assert_eq!(run.slots("spirv"), "Own=binding0:v Both=binding1:vf Mine=binding2:f");
    run.shows("hlsl", &[&["Both : register(b1)"], &["Both : register(b1)", "Mine : register(b2)"]]);
}

#[test]
fn opengl_gets_one_declaration_of_a_block_and_one_name_for_each() {
    let vertex =
        "layout(binding = 0) uniform Data { mat4 view; } data; layout(push_constant) uniform Push { vec4 shift; } push;
        void main() { gl_Position = data.view * push.shift; }";
    let fragment = "layout(binding = 1) uniform Data { vec4 tint; } data; layout(location = 0) out vec4 o;
        layout(push_constant) uniform Later { layout(offset = 16) float fade; } later;
        void main() { o = data.tint * later.fade; }";
    let push = "struct Push { vec4 shift; float fade; };";
    pair(vertex, fragment).shows(
        "glsl:es300",
        &[&[push, "uniform Data {"], &[push, "uniform Data_fragment {", "data_fragment.tint * push.fade"]],
    );
}

#[test]
fn a_buffer_that_the_stages_read_as_different_types_gets_two_names_and_one_slot() {
    let vertex = "layout(binding = 2) uniform Data { vec4 m; } data; void main() { gl_Position = data.m; }";
    let fragment = "layout(binding = 2) uniform Data { ivec4 m; } data; layout(location = 0) out ivec4 o;
        void main() { o = data.m; }";
    let run = pair(vertex, fragment);
    assert_eq!(run.slots("glsl:330"), "Data=uniform_buffer0:v Data_fragment=uniform_buffer0:f");
    assert!(run.write("glsl:330").warnings()[0].message.contains("second name"));
    assert_eq!(run.slots("wgsl"), "data=binding2:vf");
}

#[test]
fn stages_without_names_get_the_same_ones() {
    let shared = "struct Inner { vec4 v; }; layout(push_constant) uniform Push { Inner inner; } push;";
    let stripped = |name, source: String| {
        let mut options = hachure::Options::default();
        options.spirv.strip_names = true;
        let binary = crate::shader(name, &source).write(&Target::Spirv(None), &options).unwrap();
        hachure::Shader::read("a.spv", binary.bytes(), &Default::default()).unwrap()
    };
    let pipeline = hachure::Pipeline::new([
        stripped("a.vert", format!("{shared} void main() {{ gl_Position = push.inner.v; }}")),
        stripped(
            "a.frag",
            format!("{shared} layout(location = 0) out vec4 o; void main() {{ o = push.inner.v; }}"),
        ),
    ]);
    let run = Run { pipeline, options: Default::default() };
    let pieces = ["struct Struct_0_", "uniform push_constants_block push_constants;"];
    run.shows("glsl:es100", &[&pieces, &pieces]);
    assert_eq!(run.write("glsl:es100").description().color_outputs[0].name, "gl_FragData[0]");
}

#[test]
fn loose_uniforms_get_one_layout() {
    let vertex = "#version 100\nuniform float both; uniform mat4 view; void main() { gl_Position = view[0] * both; }";
    let fragment = "#version 100\nprecision highp float; uniform vec2 fade; uniform float both;
        void main() { gl_FragColor = fade.xyxy * both; }";
    let members = ["both: f32, view: mat4x4f, fade: vec2f,"];
    pair(vertex, fragment).shows("wgsl", &[&members, &members]);
    pair(vertex, &fragment.replace("float both", "vec4 both")).refuses("wgsl", &["`both` has the type vec4"]);
}

#[test]
fn webgpu_refuses_a_write_to_what_a_vertex_shader_reads() {
    let buffer = "layout(binding = 0) buffer Items { vec4 item; };";
    pair(
        &format!("{buffer} void main() {{ gl_Position = item; }}"),
        &format!("{buffer} void main() {{ item = vec4(1); }}"),
    )
    .refuses("wgsl", &["while a vertex shader reads it", "a.vert:2:"]);
}

#[test]
fn optimising_and_pruning_move_no_slot() {
    let vertex = "layout(binding = 0) uniform sampler2D first; layout(location = 0) out vec4 unread;
        void main() { unread = textureLod(first, vec2(0), 0); }";
    let fragment = "layout(binding = 1) uniform sampler2D second; layout(location = 0) out vec4 o;
        void main() { o = texture(second, vec2(0)); }";
    let mut pruned = pair(vertex, fragment).pruned();
    pruned.options.optimization = Optimization::Speed;
    assert_eq!(pruned.slots("msl"), pair(vertex, fragment).slots("msl"));
    pruned.shows("msl", &[&["!first"], &["second [[texture(1)]]"]]);
}

#[test]
fn an_argument_buffer_is_the_same_in_every_stage() {
    let mut target: Target = "msl".parse().unwrap();
    if let Target::Msl(options) = &mut target {
        options.argument_buffers = true;
    }
    let mut run = scene();
    run.options.optimization = Optimization::Speed;
    for (_, output) in run.pipeline.write(&target, &run.options).unwrap().stages() {
        let members = ["camera [[id(0)]]", "albedo [[id(1)]]", "albedo_sampler [[id(2)]]", "look [[id(3)]]"];
        assert_shows(output.text().unwrap(), &members);
    }
}
