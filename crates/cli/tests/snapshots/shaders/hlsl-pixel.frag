// to: hlsl:6.6
// to: hlsl:6.6 --vulkan-attributes
// What a pixel shader must say otherwise in HLSL.
#version 450
#extension GL_EXT_fragment_shader_barycentric : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_atomic_float : require
layout(location = 0, component = 0) in vec2 uv;
layout(location = 0, component = 2) in float reference;
layout(location = 1) pervertexEXT in float heights[3];
layout(location = 2) flat in int count;
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;
layout(binding = 0) uniform texture2D depths;
layout(binding = 1) uniform sampler both_ways;
layout(binding = 2, r32ui) uniform uimage2D hits;
layout(binding = 3) buffer Sum { float sum; };
layout(binding = 3) buffer Words { uint words[]; };
layout(binding = 4) uniform Tilt { vec3 axes[2]; mat2 turn; };

void main() {
    color = texture(sampler2D(depths, both_ways), turn * uv);
    color.xz = axes[1].xy * texture(sampler2DShadow(depths, both_ways), vec3(uv, reference));
    [[unroll]] for (int round = 0; round < count; round++) {
        if (color.x > heights[2]) discard;
        color.y += asinh(color.x) + float(-8 >> words[round]);
    }
    while (color.z < 1.0) color.z += color.x;
    imageAtomicAdd(hits, ivec2(gl_FragCoord.xy), count * count);
    atomicAdd(sum, gl_FragCoord.w);
    gl_FragDepth = color.y;
    gl_SampleMask[0] = count;
}
