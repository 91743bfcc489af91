#version 450
// to: wgsl
layout(binding = 0) uniform sampler2D shadows[2];
layout(binding = 1) uniform Light { vec4 color; int map; } lights[2];
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;

void main() {
    color = texture(shadows[1], at) * lights[0].color + textureLod(shadows[lights[1].map], at, 0);
}
