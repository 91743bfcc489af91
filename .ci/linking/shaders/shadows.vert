// One texture and one sampler, which only the fragment shader compares with, and a buffer that neither writes.
// not for: glsl:es300 glsl:330
#version 450
layout(binding = 0) uniform texture2D depths;
layout(binding = 1) uniform sampler chooser;
layout(binding = 2) buffer Items { vec4 items[]; };
layout(push_constant) uniform Push { mat4 model; mat4 view; } push;
layout(location = 0) in mat2 turn;
layout(location = 2) in uvec2 index;
void main() {
    float depth = textureLod(sampler2D(depths, chooser), turn[0], 0).r;
    gl_Position = push.view * push.model * items[index.x] * depth + turn[1].xyxy;
}
