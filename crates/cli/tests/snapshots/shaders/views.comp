// Two views of one buffer, and atomic arithmetic on floats.
// to: hlsl
#version 450
#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Sums { float sums[]; };
shared float total;

void main() {
    words[0] = 1u;
    sums[2] = atomicAdd(sums[1], 1.5) + atomicAdd(total, 2.0);
}
