#version 450
// to: all
// to: glsl:es100
// to: glsl:330 --flip-y --clip-depth negative-one-to-one
layout(binding = 0) uniform Bones { mat4 bones[8]; };
layout(push_constant) uniform View { mat4 projection; } view;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 joints;
layout(location = 2) in vec4 weights;
layout(location = 0) out float depth;

void main() {
    vec4 skinned = vec4(0);
    for (int i = 0; i < 4; i++)
        skinned += bones[int(joints[i])] * vec4(position, 1) * weights[i];
    gl_Position = view.projection * skinned;
    depth = gl_Position.z;
}
