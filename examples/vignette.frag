#version 450
// Darkens a picture towards its corners.

layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Settings { float strength; };

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float shade = 1.0 - strength * smoothstep(0.3, 0.75, distance(uv, vec2(0.5)));
    color = texture(picture, uv) * vec4(vec3(shade), 1.0);
}
