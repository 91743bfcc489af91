//! A stage that is compiled by itself keeps its slots and its names.

use hachure::{Optimization, Options, ReadOptions, Shader, Target};

use crate::{assert_shows, shader};

fn text(shader: &Shader, target: &Target, options: &Options) -> String {
    shader.write(target, options).unwrap().text().unwrap().into()
}

fn plain(shader: &Shader, target: &str) -> String {
    text(shader, &target.parse().unwrap(), &Options::default())
}

const SPARSE: &str = "layout(binding = 0) uniform A { vec4 a; }; layout(binding = 1) uniform B { vec4 b; };
    layout(binding = 2) uniform sampler2D dead; layout(binding = 3) uniform sampler2D live;
    layout(location = 0) in vec4 unused; layout(location = 1) in vec4 used; layout(location = 0) out vec4 o;
    void main() { float off = 0; o = off > 0 ? texture(dead, vec2(0)) : b * texture(live, used.xy); }";

#[test]
fn optimising_moves_no_slot() {
    let shader = shader("a.frag", SPARSE);
    let mut options = Options::default();
    options.optimization = Optimization::Speed;
    let reflected = shader.reflect(&options).unwrap();
    for (key, spelling) in [("msl", "msl"), ("opengl", "glsl:460"), ("wgsl", "wgsl"), ("hlsl", "hlsl")] {
        let target = spelling.parse().unwrap();
        let before = shader.write(&target, &Options::default()).unwrap();
        let after = shader.write(&target, &options).unwrap();
        assert!(after.slots().len() >= 2 && after.slots().len() < before.slots().len());
        for slot in after.slots() {
            assert!(
                before.slots().iter().any(|it| (&it.name, it.index) == (&slot.name, slot.index)),
                "{slot:?}"
            );
        }
        let listed: Vec<_> = reflected.entry_points[0].slots[key]
            .iter()
            .map(|it| (&it.name, it.index))
            .collect();
        assert_eq!(listed, after.slots().iter().map(|it| (&it.name, it.index)).collect::<Vec<_>>());
    }
}

#[test]
fn stripping_moves_no_member_and_no_register() {
    let shader = shader("a.frag", SPARSE);
    let mut options = Options::default();
    options.text.strip_unused = true;
    options.optimization = Optimization::Speed;
    assert_shows(&text(&shader, &"hlsl".parse().unwrap(), &options), &["unused : TEXCOORD0", "!cbuffer A"]);
    let mut target = "msl".parse().unwrap();
    if let Target::Msl(options) = &mut target {
        options.argument_buffers = true;
    }
    assert_shows(&text(&shader, &target, &options), &["A_buffer [[id(0)]]", "dead [[id(2)]]"]);
}

#[test]
fn the_entry_points_of_a_file_agree() {
    let hlsl = "cbuffer Spare : register(b0) { float4 s; }; cbuffer Camera : register(b1) { float4 a; };
        cbuffer Frame : register(b2) { float4 c; }; Texture2D first : register(t3); Texture2D second : register(t4);
        float4 lift() { return a * first[uint2(0, 0)]; }
        float4 vs() : SV_Position { return lift() * c; }
        float4 ps() : SV_Target { return c * second[uint2(0, 0)]; }";
    let wgsl = "@group(0) @binding(0) var first: texture_2d<f32>; @group(0) @binding(1) var second: texture_2d<f32>;
        @vertex fn vs() -> @builtin(position) vec4f { return textureLoad(first, vec2i(), 0); }
        @fragment fn ps() -> @location(0) vec4f { return textureLoad(second, vec2i(), 0); }";
    let read = |name, source: &str, entry: &str| {
        let mut options = ReadOptions::default();
        options.entry = Some(entry.into());
        Shader::read(name, source.as_bytes(), &options).unwrap()
    };
    let (frame, second) = ("binding = 1, std140) uniform type_Frame", "binding = 1) uniform sampler2D second");
    assert_shows(&plain(&read("a.hlsl", hlsl, "vs"), "glsl:450"), &[frame, "!second", "!Spare"]);
    assert_shows(&plain(&read("a.hlsl", hlsl, "ps"), "glsl:450"), &[frame, second, "!Camera", "!first"]);
    assert_shows(&plain(&read("a.wgsl", wgsl, "ps"), "glsl:450"), &[second, "!first"]);
    let reflected = read("a.hlsl", hlsl, "ps").reflect(&Options::default()).unwrap();
    let listed: Vec<_> = reflected.entry_points[0].slots["opengl"]
        .iter()
        .map(|it| (&*it.name, it.index))
        .collect();
    assert_eq!(listed, [("type_Frame", 1), ("second", 1)]);
}

#[test]
fn a_legal_name_stays() {
    let source = "layout(binding = 0) uniform sampler2D _MainTex; layout(binding = 1) uniform sampler2D textureInput;
        layout(push_constant) uniform Push { mat4 viewINV; vec4 _Color; vec4 Color; float step; float a__b; } pc;
        layout(location = 0) out vec4 o;
        void main() { o = texture(_MainTex, vec2(pc.step)) + texture(textureInput, vec2(pc.a__b)) + pc.viewINV * pc._Color; }";
    let shader = shader("a.frag", source);
    let members = "mat4 viewINV; vec4 _Color; vec4 Color; float step; float a_b;";
    assert_shows(
        &plain(&shader, "glsl:es300"),
        &["sampler2D _MainTex;", "sampler2D textureInput;", members],
    );
    for target in ["msl", "hlsl", "wgsl"] {
        assert_shows(&plain(&shader, target), &[" _MainTex", " _Color", " a__b"]);
    }
    let source = "@vertex fn quad_vs() -> @builtin(position) vec4f { return vec4f(); }";
    assert_shows(&plain(&crate::shader("a.wgsl", source), "msl"), &[" quad_vs("]);
    assert_shows(
        &plain(&crate::shader("a.wgsl", &source.replace("quad_vs", "größe")), "wgsl"),
        &["fn größe("],
    );
}

#[test]
fn reflection_tells_a_name_that_had_to_change() {
    let source = "@vertex fn quad_any() -> @builtin(position) vec4f { return vec4f(); }";
    let wgsl = shader("a.wgsl", source);
    assert_shows(&plain(&wgsl, "msl"), &[" quad_any_("]);
    assert_eq!(
        wgsl.reflect(&Options::default()).unwrap().entry_points[0].renamed["msl"]["quad_any"],
        "quad_any_"
    );

    let glsl = shader(
        "a.vert",
        "layout(binding = 0) uniform Place { vec4 at; }; void main() { gl_Position = at; }",
    );
    assert_shows(&plain(&glsl, "glsl:es100"), &["uniform Place Place_values;"]);
    let mut options = Options::default();
    options.reflected_targets = vec!["glsl:es100".parse().unwrap()];
    assert_eq!(glsl.reflect(&options).unwrap().entry_points[0].renamed["opengl"]["Place"], "Place_values");
}

#[test]
fn reflection_tells_what_the_device_must_have() {
    let source = "layout(local_size_x = 4) in; shared float a; shared vec3 b[2]; shared float unused;
        layout(binding = 0) uniform texture2D depths; layout(binding = 1) uniform samplerShadow compare;
        layout(binding = 2) uniform sampler other; layout(binding = 3) buffer B { double result; };
        void main() {
            a = textureLod(sampler2DShadow(depths, compare), b[gl_LocalInvocationIndex], 0);
            result = textureLod(sampler2D(depths, other), vec2(0), 0).x;
        }";
    let reflected = shader("a.comp", source).reflect(&Options::default()).unwrap();
    assert_eq!(reflected.capabilities, ["Shader", "Float64"]);
    assert_eq!(reflected.entry_points[0].built_ins, ["LocalInvocationIndex"]);
    assert_eq!(reflected.entry_points[0].workgroup_memory_size, Some(48));
    assert_eq!(
        reflected.separate_samplers.iter().map(|it| it.comparison).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn reflection_tells_that_metal_binds_a_table_as_a_buffer() {
    let source = "Texture2D single : register(t0); Texture2D table[] : register(t0, space1);
        float4 main(nointerpolation uint id : ID) : SV_Target { return single[id.xx] + table[id][id.xx]; }";
    let reflected = shader("a.hlsl", source).reflect(&Options::default()).unwrap();
    let listed: Vec<_> = reflected.entry_points[0].slots["msl"]
        .iter()
        .map(|it| (&*it.class, it.index))
        .collect();
    assert_eq!(listed, [("Texture", 0), ("StorageBuffer", 0)]);
}
