#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 given[];
layout(location = 0) out vec3 kept[];
layout(location = 1) patch out float size;

void main() {
    kept[gl_InvocationID] = given[gl_InvocationID];
    size = 1.0;
    gl_TessLevelOuter[0] = 2.0;
}
