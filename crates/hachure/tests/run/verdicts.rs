//! What `verify` says.

use hachure::run::{Verdict, VerifyOptions, verify, verify_translation};
use hachure::{Optimization, Shader};

use crate::{TARGETS, optimizing, read, runner};

const HEAD: &str = "#version 450\nlayout(local_size_x = 4) in;
    layout(binding = 0) uniform In { int n; float x; }; layout(binding = 1) buffer Out { int o[4]; vec2 v; } results;";

fn source(body: &str) -> String {
    format!("{HEAD}\nvoid main() {{ uint id = gl_LocalInvocationIndex; {body} }}")
}

fn judge(first: &str, second: &str) -> Verdict {
    verify(
        &read("a.comp", &source(first)),
        &read("b.comp", &source(second)),
        &VerifyOptions::default(),
    )
}

#[test]
fn a_difference_comes_with_inputs_that_show_it_again() {
    let (first, second) = ("results.o[id] = (n - 9) / 2;", "results.o[id] = (n - 9) >> 1;");
    let Verdict::Different(difference) = judge(first, second) else { panic!("they round differently") };
    assert_eq!(difference.output, "results.o[0]");
    let inputs: serde_json::Map<_, _> = serde_json::from_str(&difference.inputs).unwrap();
    for (body, value) in [(first, &difference.expected), (second, &difference.found)] {
        let mut runner = runner("again.comp", &source(body));
        for (name, value) in inputs.iter() {
            runner.set(name, value).unwrap();
        }
        runner.dispatch(difference.extent).unwrap();
        assert_eq!(runner.json(&difference.output).unwrap(), *value);
    }
}

#[test]
fn only_what_the_reference_defines_counts() {
    assert!(judge("results.o[id] = 12 / n;", "results.o[id] = n == 0 ? 5 : 12 / n;").is_alike());
    assert!(judge("results.v.x = x * 3.0 / 7.0;", "results.v.x = x * (3.0 / 7.0);").is_alike());
    // A race has no one answer.
    assert!(judge("results.o[0] = int(id); results.v.x = x;", "results.o[0] = 1; results.v.x = x;").is_alike());
    assert!(judge("int a; results.o[id] = a; results.v.x = x;", "results.o[id] = 0; results.v.x = x;").is_alike());
}

#[test]
fn a_lost_initialisation_a_stray_write_and_a_hang_are_differences() {
    let told = |second| judge("results.o[id] = 0;", second).to_string();
    assert!(
        told("int a; results.o[id] = a;")
            .starts_with("different: `results.o[0]` is 0 in the first shader and undefined in")
    );
    assert!(told("results.o[id] = 0; results.v.y = 9.0;").starts_with("different: `results.v[1]`"));
    let mut options = VerifyOptions::default();
    options.run.budget = 10;
    let [first, second] =
        ["results.o[id] = 0;", "while (id < 9u) results.o[id] = 0;"].map(|it| read("a.comp", &source(it)));
    assert!(verify(&first, &second, &options).to_string().contains("past the budget"));
}

#[test]
fn a_buffer_that_ends_inside_a_word_is_given_the_whole_word() {
    let source = "enable f16; @group(0) @binding(0) var<storage, read_write> h: f16;
        @compute @workgroup_size(1) fn main() { h = -h; }";
    let verdict = verify_translation(&read("half.wgsl", source), &"hlsl:6.2".parse().unwrap(), &Default::default());
    assert!(verdict.unwrap().is_alike());
}

#[test]
fn what_cannot_be_compared_is_said() {
    let why = |verdict| {
        if let Verdict::NotComparable(why) = verdict {
            why.diagnostics[0].message.clone()
        } else {
            panic!("{verdict}")
        }
    };
    assert_eq!(why(judge("", "")), "it writes nothing defined to a buffer, an image or an output");
    let (shader, options) = (read("a.comp", &source("results.o[id] = n;")), VerifyOptions::default());
    assert!(why(verify_translation(&shader, &"msl".parse().unwrap(), &options).unwrap()).contains("does not read MSL"));
    let moved = read("b.comp", &source("results.o[id] = n;").replace("binding = 0", "binding = 7"));
    assert!(why(verify(&shader, &moved, &options)).contains("`In`"));
}

fn survives(shader: &Shader) {
    for (target, optimization) in TARGETS
        .into_iter()
        .flat_map(|it| [(it, Optimization::None), (it, Optimization::Speed)])
    {
        let mut options = VerifyOptions::default();
        (options.run.compile, options.rounds) = (optimizing(optimization), 4);
        let verdict = verify_translation(shader, &target.parse().unwrap(), &options).unwrap();
        assert!(verdict.is_alike(), "{target}: {verdict}");
    }
}

#[test]
fn vertex_and_fragment_shaders_survive_every_target() {
    let fragment = "
        Texture2D albedo : register(t0); TextureCube sky : register(t1); SamplerState s : register(s0);
        cbuffer Light : register(b0) { float3 toward; row_major float3x3 turn; };
        float4 main(float2 uv : UV, float3 normal : NORMAL, nointerpolation int mode : MODE, bool front : SV_IsFrontFace) : SV_Target {
            float4 color = albedo.Sample(s, uv) + sky.SampleLevel(s, mul(turn, normal), 1) * fwidth(uv.x);
            clip(color.a - 0.2);
            return mode > 1 && front ? color * saturate(dot(normal, toward)) : color.bgra;
        }";
    survives(&read("lit.hlsl", fragment));
    let vertex = "#version 450
        layout(push_constant) uniform View { mat4 view; };
        layout(location = 0) in vec3 at; layout(location = 1) out vec2 uv;
        void main() { uv = at.xy + gl_VertexIndex; gl_Position = view * vec4(at, 1 + gl_InstanceIndex); }";
    survives(&read("view.vert", vertex));
}
