// A geometry shader between the two, with blocks that link by their names.
// not for: glsl:es300 wgsl
#version 330 compatibility
uniform float glow;
in vec2 corner;
out Vertex { vec3 spare; vec2 at; } vertex;
out float level;
void main() {
    vertex.spare = corner.xyx;
    vertex.at = corner * 0.5 + 0.5;
    level = glow;
    gl_Position = vec4(corner, 0, 1);
}
