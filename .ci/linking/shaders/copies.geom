#version 330 compatibility
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in float level[];
in Vertex { vec3 spare; vec2 at; } vertices[];
out vec3 normal;
out vec2 at;
flat out float strength;
void main() {
    for (int index = 0; index < 3; index++) {
        normal = vertices[index].spare;
        at = vertices[index].at;
        strength = level[0];
        gl_Position = gl_in[index].gl_Position;
        EmitVertex();
    }
}
