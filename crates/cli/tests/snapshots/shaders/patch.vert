#version 450
// to: msl
// to: msl --vertex-for-tessellation
// to: glsl:330
#extension GL_ARB_shader_draw_parameters : require

// Feeds tessellation, or clips by a distance.
layout(location = 0) in mat2 corners;
layout(location = 0) out vec2 uv;
out float gl_ClipDistance[1];

void main() {
    uv = corners[gl_VertexIndex & 1];
    gl_Position.zw = vec2(gl_InstanceIndex, gl_DrawIDARB);
    gl_Position.xy = uv;
    gl_ClipDistance[0] = uv.y;
}
