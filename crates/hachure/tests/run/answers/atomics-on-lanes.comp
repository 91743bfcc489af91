// Vectors whose lanes are atomic stay where they are.
// expect: 1 0 0 0  0 2 0 3  0 0 4 0  0 0 0 0  5 6 7 0  8
#version 450
layout(binding = 0) buffer Words { uint first; uvec3 three; uint beside; ivec2 unused; uvec2 two; ivec2 gap; uvec3 list[2]; };

void main() {
    first = 1u;
    atomicAdd(three.y, 2u);
    beside = 3u;
    atomicOr(two.x, 4u);
    list[0] = uvec3(5u, 6u, 7u);
    atomicMax(list[1].x, 8u);
}
