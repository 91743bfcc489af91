// Two constants with one id take one value.
// specialize: 3=6
// expect: 6 12
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(local_size_y_id = 3) in;
layout(constant_id = 3) const uint ROWS = 2u;

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        words[0] = gl_WorkGroupSize.y;
        words[1] = 2u * ROWS;
    }
}
