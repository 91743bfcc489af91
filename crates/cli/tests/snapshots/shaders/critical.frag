#version 450
// to: glsl:450
// to: msl
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_KHR_shader_subgroup_quad : require

// Returns early from a shader with a critical section, and reads a neighbour that is picked at run time.
layout(pixel_interlock_ordered) in;

layout(binding = 0, rgba8) uniform image2D canvas;
layout(location = 0) flat in uint neighbour;

void main() {
    vec2 position = subgroupQuadBroadcast(gl_FragCoord.xy, neighbour);
    beginInvocationInterlockARB();
    imageStore(canvas, ivec2(position), imageLoad(canvas, ivec2(position)) * 0.5);
    endInvocationInterlockARB();
    if (neighbour == 0u) {
        return;
    }
    imageStore(canvas, ivec2(0), vec4(1.0));
}
