// to: hlsl:5.0
// What FXC refuses, and the size of the dispatch, which Direct3D does not give.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { vec4 value; } results[2];

void main() {
    vec4 sum = vec4(0);
    for (uint index = 0; index < gl_NumWorkGroups.x; index++) {
        switch (index) {
            case 1: continue;
            default: break;
        }
        sum[index & 3] = 1.0;
    }
    results[gl_NumWorkGroups.y & 1].value = sum;
}
