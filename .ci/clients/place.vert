#version 450
layout(location = 0) in vec3 normal;
layout(location = 0) out vec3 shade;

void main() {
    shade = normal;
    gl_Position = vec4(normal, gl_VertexIndex);
}
