#version 450
// to: msl

layout(quads) in;

layout(location = 0) in vec2 corner_uv[];
layout(location = 1) patch in float area;
layout(location = 0) out vec2 uv;

void main() {
    uv = mix(corner_uv[0], corner_uv[1], gl_TessCoord.x) * area * gl_TessLevelInner[1];
}
