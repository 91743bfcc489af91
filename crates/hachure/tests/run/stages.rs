//! Values by name, vertices, fragments and `printf`.

use serde_json::json;

use crate::runner;

#[test]
fn values_are_set_and_read_by_name() {
    let source = "#version 450
        layout(local_size_x = 2) in;
        struct Body { vec3 at; bool moves; };
        layout(binding = 0, row_major) uniform Scene { mat2x3 push; float time; } scene;
        layout(binding = 1) buffer Bodies { uint count; Body bodies[]; };
        void main() {
            uint id = gl_GlobalInvocationID.x;
            if (bodies[id].moves) bodies[id].at += scene.push * vec2(scene.time, 1.0);
            count = bodies.length();
        }";
    let mut runner = runner("bodies.comp", source);
    runner.set("Scene.push", &[[1, 2, 3], [10, 20, 30]]).unwrap();
    runner.set("time", &0.5).unwrap();
    runner
        .set("bodies", &json!([{ "at": 1, "moves": true }, { "at": [4, 5, "inf"] }]))
        .unwrap();
    runner.dispatch([1; 3]).unwrap();
    assert_eq!(runner.get::<[f32; 3]>("bodies[0].at").unwrap(), [11.5, 22.0, 32.5]);
    assert_eq!(runner.json("0:1.bodies[1]").unwrap(), r#"{"at": [4.0, 5.0, "inf"], "moves": false}"#);
    assert_eq!(runner.get::<u32>("count").unwrap(), 2);
    assert_eq!(runner.bytes("scene").unwrap()[4..8], 10f32.to_le_bytes());

    let mut refusal = |name, value| {
        runner
            .set(name, &value)
            .unwrap_err()
            .to_string()
            .replace("bodies.comp: error: ", "")
    };
    assert_eq!(
        refusal("tiem", json!(1)),
        "the shader has nothing called `tiem`\n  hint: did you mean `time`?"
    );
    assert_eq!(refusal("count", json!(-1)), "`count` takes one u32, which -1 is not");
    assert_eq!(refusal("scene.push[1]", json!([1, 2])), "`scene.push[1]` takes 3 values, not 2");
    assert_eq!(refusal("bodies[2]", json!({})), "`bodies` has no `[2]`");
    assert_eq!(refusal("bodies[é", json!({})), "`bodies` has no `[é`");
}

#[test]
fn narrow_and_wide_scalars_share_words() {
    let source = "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : enable
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Mixed { uint8_t bytes[4]; float16_t h; int16_t s; int64_t wide; double d; };
        void main() {
            bytes[gl_LocalInvocationIndex] += uint8_t(254);
            h = float16_t(1.0) / float16_t(3.0); s = int16_t(-2); wide = int64_t(s) << 40; d = 0.1lf;
        }";
    let mut runner = runner("mixed.comp", source);
    runner.set("bytes", &[0, 1, 2, 3]).unwrap();
    runner.dispatch([1; 3]).unwrap();
    let expected = r#"{"bytes": [254, 255, 0, 1], "h": 0.33325195, "s": -2, "wide": -2199023255552, "d": 0.1}"#;
    assert_eq!(runner.json("Mixed").unwrap(), expected);
}

#[test]
fn an_extension_that_ordinary_operations_can_say_is_run() {
    let source = "#version 450
        #extension GL_KHR_shader_subgroup_rotate : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Out { uint turned[4]; uint winner; };
        void main() {
            uint id = gl_LocalInvocationIndex;
            turned[id] = subgroupClusteredRotate(10 * id, 1, 4);
            winner = id + 7;
        }";
    let mut runner = runner("rotate.comp", source);
    runner.dispatch([1; 3]).unwrap();
    assert_eq!(runner.json("Out").unwrap(), r#"{"turned": [10, 20, 30, 0], "winner": 7}"#);
}

#[test]
fn vertices_take_an_input_each() {
    let source = "float4 main(float2 at : POSITION, uint id : SV_VertexID, out uint twice : TWICE) : SV_Position {
        twice = 2 * id; return float4(at.yx, 0, 1); }";
    let mut runner = runner("swap.hlsl", source);
    runner.set("POSITION", &[[1, 2], [3, 4]]).unwrap();
    runner.draw(2).unwrap();
    assert_eq!(
        runner.get::<Vec<[f32; 4]>>("Position").unwrap(),
        [[2.0, 1.0, 0.0, 1.0], [4.0, 3.0, 0.0, 1.0]]
    );
    assert_eq!(runner.get::<Vec<u32>>("TWICE").unwrap(), [0, 2]);
    assert!(
        runner
            .render(1, 1)
            .unwrap_err()
            .to_string()
            .ends_with("this is a vertex shader")
    );
}

#[test]
fn quads_give_derivatives_even_at_an_odd_edge() {
    let source = "#version 450
        layout(location = 0) in float ramp;
        layout(location = 0) out vec4 color;
        layout(binding = 0) buffer Count { uint count; };
        void main() {
            float product = gl_FragCoord.x * gl_FragCoord.y;
            color = vec4(dFdxFine(product), dFdxCoarse(product), dFdy(ramp), interpolateAtOffset(ramp, vec2(0.25, 0.0)));
            atomicAdd(count, 1u);
            if (gl_FragCoord.x < 1.0) discard;
        }";
    let mut runner = runner("quads.frag", source);
    runner.set("ramp", &json!({ "corners": [0, 36, 6] })).unwrap();
    assert_eq!(runner.render(9, 3).unwrap().warnings, []);
    let picture = runner.picture(0).unwrap();
    assert_eq!(picture.texel([8, 1, 0]), Some([1.5, 0.5, 2.0, 38.0]));
    assert_eq!(picture.texel([0, 2, 0]), Some([0.0; 4]));
    assert_eq!(runner.get::<u32>("count").unwrap(), 27);
    assert_eq!(runner.json("discarded[2][0]").unwrap(), "true");
}

#[test]
fn printf_keeps_the_order_of_workgroups() {
    let source = r#"[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) { printf("%u: %.1v2f", id, float2(id, 0.5)); }"#;
    let mut runner = runner("print.hlsl", source);
    runner.dispatch([50, 1, 1]).unwrap();
    assert_eq!(runner.printed(), (0..100).map(|id| format!("{id}: {id}.0, 0.5")).collect::<Vec<_>>());
}
