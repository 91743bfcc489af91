#version 450
// to: msl
// to: msl:2.3 --robust --strip-unused
// to: msl:3.2 --argument-buffers
// to: glsl:es320 --strip-unused
// to: reflect

// Reaches memory that threads share: lanes, padded vectors, coherent members, texels and arrays of buffers.
layout(local_size_x = 8) in;

layout(std430, binding = 0) buffer Particles {
    uvec2 counts;
    coherent float energy;
    vec3 positions[];
} particles;
layout(std430, binding = 1) readonly buffer Force {
    vec3 direction;
    float strength;
} forces[2];
layout(binding = 2, r32ui) uniform uimage2D hits;
layout(binding = 3) uniform sampler2D unused;

shared mat2 turn;

void main() {
    int index = int(gl_GlobalInvocationID.x);
    turn = mat2(radians(particles.energy));
    barrier();
    precise float pull = forces[index & 1].strength * turn[0].x + 1.0;
    for (int other = index; other < particles.positions.length(); other += index * 3) {
        particles.positions[other] = forces[0].direction * pull;
    }
    atomicAdd(particles.counts.y, imageAtomicCompSwap(hits, ivec2(index, 1), 0u, 1u));
}
