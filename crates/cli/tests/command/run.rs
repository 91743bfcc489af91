//! `hachure run` and `hachure verify`.

use crate::Folder;

const SCALE: &str = r#"RWStructuredBuffer<float2> values; float scale;
[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
    values[id] *= scale + BIAS;
    if (id == 0) printf("scale %g", scale);
}"#;

fn told(folder: &Folder, arguments: &str) -> (i32, String) {
    folder.run(&arguments.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_compute_shader_prints_its_buffers() {
    let inputs = b"\xef\xbb\xbf{\"values\": [[1, 2], [3, 4]],\r\n\"scale\": 9}";
    let folder = Folder::with(&[("scale.hlsl", SCALE.as_bytes()), ("in.json", inputs)]);
    let printed = folder.output("run -DBIAS=1 scale.hlsl --inputs in.json --set scale=0.5");
    assert_eq!(printed, "{\"values\": [[1.5, 3.0], [4.5, 6.0]]}\nscale 0.5\n");
    let part = folder.output("run scale.hlsl -D BIAS=2 --length values=4 --set values=1.5 --size 2 --print values[3]");
    assert_eq!(part, "[3.0, 3.0]\nscale 0\n");

    folder.write("raw", &[1f32, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat());
    folder.output("run scale.hlsl -DBIAS=-1 --bytes 0:0=raw --dump values=scaled");
    assert_eq!(folder.read("scaled"), [-1f32, -2.0, -3.0, -4.0].map(f32::to_le_bytes).concat());

    let (status, printed) = told(&folder, "run scale.hlsl -DBIAS=0 --set values=[[1,2]]");
    assert_eq!(status, 1);
    assert!(
        printed.starts_with("scale.hlsl:3:") && printed.contains("index 1 is out of bounds for a length of 1"),
        "{printed}"
    );
    assert_eq!(told(&folder, "run scale.hlsl --size 0").0, 2);
}

#[test]
fn a_picture_that_is_drawn_reads_back_as_a_texture() {
    let draw = "float4 main(float4 at : SV_Position) : SV_Target { return float4(floor(at.xy), 0.2, 1); }";
    let copy =
        "Texture2D t; SamplerState s; float4 main(float2 uv : UV) : SV_Target { return round(t.Sample(s, uv) * 255); }";
    let folder = Folder::with(&[("draw.hlsl", draw.as_bytes()), ("copy.hlsl", copy.as_bytes())]);
    folder.output("run draw.hlsl --size 2x2 -o plain.png");
    folder.output("run draw.hlsl --size 2x2 --srgb -o srgb.png");
    let texel = |file| {
        folder.output(&format!(
            "run copy.hlsl --size 4x4 --texture t={file} --sampler s=nearest,clamp --print SV_Target[1][2]"
        ))
    };
    assert_eq!(texel("plain.png"), "[255.0, 0.0, 51.0, 255.0]\n");
    assert_eq!(texel("srgb.png"), "[255.0, 0.0, 124.0, 255.0]\n");

    let old = folder.read("plain.png");
    let (status, printed) = told(&folder, "run copy.hlsl --texture t=draw.hlsl -o plain.png");
    assert!(status == 1 && printed.contains("cannot read `draw.hlsl` as PNG"), "{printed}");
    assert_eq!(folder.read("plain.png"), old);
}

#[test]
fn the_status_of_verify_is_its_verdict() {
    let wgsl =
        |operator| format!("@fragment fn main(@location(0) x: f32) -> @location(0) f32 {{ return x {operator} 2; }}");
    let hlsl = b"float main(float x : X) : SV_Target { return x + x; }";
    let folder =
        Folder::with(&[("a.hlsl", hlsl), ("times.wgsl", wgsl("*").as_bytes()), ("plus.wgsl", wgsl("+").as_bytes())]);
    assert_eq!(folder.output("verify a.hlsl times.wgsl"), "alike: 768 values on 12 sets of inputs\n");
    assert_eq!(
        folder.output("verify a.hlsl -O --to spirv --rounds 2"),
        "spirv: alike: 128 values on 2 sets of inputs\n"
    );

    let (status, printed) = told(&folder, "verify a.hlsl plus.wgsl --save-inputs in.json");
    assert!(status == 1 && printed.starts_with("different: `SV_Target[0][0]` is "), "{printed}");
    let again = folder.output("run a.hlsl --inputs in.json --size 8x8 --print SV_Target[0][0]");
    assert!(printed.contains(&format!("is {} in the first", again.trim())), "{printed}");

    let (status, printed) = told(&folder, "verify a.hlsl --to wgsl --to msl");
    assert!(
        status == 3 && printed.contains("wgsl: alike") && printed.contains("msl: not comparable"),
        "{printed}"
    );
    assert_eq!(told(&folder, "verify a.hlsl missing.wgsl").0, 3);
    assert_eq!(told(&folder, "verify a.hlsl").0, 2);
}

#[test]
fn a_shadertoy_is_drawn_and_sampled_from_the_bottom() {
    let ramp = "void mainImage(out vec4 o, vec2 at) { o.r = at.y / iResolution.y; }";
    let copy = "void mainImage(out vec4 o, vec2 at) { o = texture(iChannel1, at / iChannelResolution[1].xy); }";
    let show = "Texture2D t; float4 main(float4 at : SV_Position) : SV_Target { return round(t[at.xy] * 255); }";
    let folder =
        Folder::with(&[("ramp.glsl", ramp.as_bytes()), ("copy.glsl", copy.as_bytes()), ("show.hlsl", show.as_bytes())]);
    folder.output("run ramp.glsl --from shadertoy --size 1x2 -o ramp.png");
    folder.output("run copy.glsl --from shadertoy --size 1x2 --texture iChannel1=ramp.png -o copy.png");
    for file in ["ramp.png", "copy.png"] {
        let top = folder.output(&format!("run show.hlsl --size 1x2 --texture t={file} --print SV_Target[0][0]"));
        assert_eq!(top, "[191.0, 0.0, 0.0, 255.0]\n");
    }
}
