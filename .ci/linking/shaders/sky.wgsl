struct Frame { scale: vec4f, glow: f32, fade: f32 }
@group(2) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var paint: texture_2d<f32>;
@group(0) @binding(2) var nearest: sampler;

struct Between {
    @builtin(position) place: vec4f,
    @location(0) spare: vec3f,
    @location(2) at: vec2f,
    @location(5) level: f32,
}

@vertex fn quad_vs(@location(0) corner: vec2f) -> Between {
    let level = textureLoad(heights, vec2i(), 0).r * frame.glow;
    return Between(vec4f(corner, 0, 1) * frame.scale, corner.xxy, corner * 0.5 + 0.5, level);
}

@fragment fn quad_fs(between: Between) -> @location(0) vec4f {
    return vec4f(between.at, textureSample(paint, nearest, between.at).g * frame.fade, between.level * frame.glow);
}
