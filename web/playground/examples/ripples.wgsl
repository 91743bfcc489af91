// Two stages that are compiled together, so that their slots and varyings fit.
// The output has a tab for each, and pipeline.json says how to bind them.

struct Frame {
    time: f32,
    aspect: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1) * 2, f32(index & 2));
    return Varyings(vec4f(2 * uv - 1, 0, 1), uv);
}

fn wave(p: vec2f, source: vec2f) -> f32 {
    return sin(42 * distance(p, source) - 2 * frame.time);
}

@fragment
fn paint(in: Varyings) -> @location(0) vec4f {
    let p = (in.uv - 0.5) * vec2f(frame.aspect, 1);
    let sum = wave(p, vec2f(-0.3, 0)) + wave(p, vec2f(0.3, 0));
    let crest = smoothstep(0.6, 0.9, sum);
    let water = mix(vec3f(0.13, 0.14, 0.22), vec3f(0.25, 0.5, 0.6), 0.5 + 0.25 * sum);
    return vec4f(mix(water, vec3f(0.96, 0.62, 0.42), crest), 1);
}
