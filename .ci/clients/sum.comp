#version 450
layout(local_size_x_id = 1, local_size_y = 4) in;
struct Item { vec3 place; mat3x2 turn; };
layout(binding = 1, row_major) readonly buffer Items { uint first; Item items[]; };
layout(binding = 2) buffer Sums { float sums[]; };
layout(binding = 3, r32f) writeonly uniform image2D picture;

void main() {
    sums[gl_GlobalInvocationID.x] = items[first].turn[1].x * items.length() * gl_NumWorkGroups.x;
    imageStore(picture, ivec2(0), vec4(1));
}
