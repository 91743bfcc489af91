// WGSL has no barrier that only orders memory, and its others cannot stand in a branch.
// refused: wgsl
// unjudged: msl
// That judge runs one invocation.
// expect: 5 1
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    if (gl_LocalInvocationIndex == 1u) {
        words[0] = 5u;
        memoryBarrierBuffer();
        words[1] = 1u;
    }
}
