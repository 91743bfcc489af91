// Each conversion of a vector counts, also within another.
// expect: -1 3 2 -7
#version 450
layout(binding = 0) buffer Words { int words[]; };

void main() {
    uvec2 bits = uvec2(0xffffffffu, 3u) + uint(words[63]);
    vec2 halves = vec2(1.5, -3.75) + float(words[63]);
    ivec4 results = ivec4(vec4(vec2(ivec2(bits)), vec2(ivec2(halves)) * 2.0 - vec2(0, 1)));
    for (int i = 0; i < 4; i++) {
        words[i] = results[i];
    }
}
