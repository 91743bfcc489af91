#version 450
// to: msl --triangle-patches
// to: glsl:450
// to: reflect

layout(vertices = 3) out;

layout(location = 0) in vec2 uv[];
layout(location = 0) out vec2 corner_uv[];
layout(location = 1) patch out float area;

void main() {
    int corner = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[corner].gl_Position;
    corner_uv[gl_InvocationID] = uv[corner];
    barrier();
    vec2 corners[3] = corner_uv;
    area = corners[corner].x * float(gl_PatchVerticesIn);
    gl_TessLevelOuter[corner] = 4.0;
    gl_TessLevelInner[0] = 2.0;
}
