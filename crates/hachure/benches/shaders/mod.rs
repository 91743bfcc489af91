//! Shaders of any length, for benchmarks: a chain of lighting functions with loops, branches, samples and matrices.

const HLSL_HEAD: &str = "\
struct Light { float3 position; float range; float3 color; float cone; };
cbuffer Scene : register(b0) { float4x4 view; Light lights[16]; uint light_count; float time; };
Texture2D albedo : register(t1);
SamplerState smooth_sampler : register(s2);
float3 shade0(float3 p, float3 n, float2 uv) { return n; }
";

const HLSL_FUNCTION: &str = "\
float3 shade#(float3 p, float3 n, float2 uv) {
    float3 base = albedo.Sample(smooth_sampler, uv * #.5 + time).rgb;
    float3 eye = normalize(mul(view, float4(p, 1)).xyz);
    float3 total = 0.03 * base;
    for (uint i = 0; i < light_count; i++) {
        float3 to_light = lights[i].position - p;
        float distance = length(to_light);
        if (distance > lights[i].range) {
            continue;
        }
        float3 halfway = normalize(to_light / distance - eye);
        float falloff = saturate(1 - distance / lights[i].range);
        float shine = pow(max(dot(n, halfway), 0), #.0 + 8);
        total += lights[i].color * falloff * (base * saturate(dot(n, to_light)) + shine);
    }
    if (total.r > 1 && uv.x < 0.5) {
        total.rg = lerp(total.gr, base.bb, 0.25);
    }
    return total + 0.5 * shade@(p + n, n.yzx, uv.yx);
}
";

const HLSL_MAIN: &str = "float4 main(float3 p : POSITION, float3 n : NORMAL, float2 uv : TEXCOORD) : SV_Target { return float4(shade#(p, n, uv), 1); }\n";

const GLSL_HEAD: &str = "\
#version 450
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define lerp mix
#define mul(a, b) ((a) * (b))
#define saturate(x) clamp(x, 0, 1)
struct Light { vec3 position; float range; vec3 color; float cone; };
layout(binding = 0) uniform Scene { mat4 view; Light lights[16]; uint light_count; float time; };
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;
vec3 shade0(vec3 p, vec3 n, vec2 uv) { return n; }
";

const GLSL_MAIN: &str = "void main() { color = vec4(shade#(position, position.zyx, position.xy), 1); }\n";

pub fn hlsl(lines: usize) -> String {
    chain(HLSL_HEAD, HLSL_FUNCTION, HLSL_MAIN, lines)
}

pub fn glsl(lines: usize) -> String {
    chain(
        GLSL_HEAD,
        &HLSL_FUNCTION.replace("albedo.Sample(smooth_sampler", "texture(albedo"),
        GLSL_MAIN,
        lines,
    )
}

/// In `function` and `main`, `#` is a function's number and `@` that of the one before.
fn chain(head: &str, function: &str, main: &str, lines: usize) -> String {
    let count = lines / function.lines().count();
    let numbered = |number: usize| {
        function
            .replace('#', &number.to_string())
            .replace('@', &(number - 1).to_string())
    };
    [head.to_string(), (1..=count).map(numbered).collect(), main.replace('#', &count.to_string())].concat()
}
