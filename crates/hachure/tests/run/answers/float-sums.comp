// Atomic additions to a float all count, and a second view of the buffer sees them.
// expect: 0x40c00000 0x40c00000
// refused: wgsl
// unjudged: msl
// The judge of MSL runs one invocation.
#version 450
#extension GL_EXT_shader_atomic_float : require
layout(local_size_x = 4) in;
layout(binding = 0) coherent buffer Sums { float sums[]; };
layout(binding = 0) coherent buffer Words { uint words[]; };

void main() {
    atomicAdd(sums[0], 1.5);
    memoryBarrierBuffer();
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        words[1] = words[0];
    }
}
