// to: dxilasm:6.2
#version 450
layout(local_size_x = 8) in;
layout(binding = 1) buffer Data { uint count; vec2 points[]; };
shared uint total;
shared vec2 kept[8];

void main() {
    const float weights[3] = float[](0.25, 0.5, 0.75);
    kept[gl_LocalInvocationIndex] = points[gl_GlobalInvocationID.x];
    switch (count) {
    case 0:
        atomicAdd(total, 1u);
    case 1:
        atomicMax(count, 7u);
    }
    barrier();
    points[gl_GlobalInvocationID.x] = kept[total].yx * weights[count];
}
