#version 460
// to: glsl:vulkan
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require

// Copies an array whose length is specialized, and a cooperative matrix.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int COUNT = 2;

layout(binding = 0) buffer Data {
    float values[];
};

shared float kept[COUNT];

float last(float all[COUNT]) {
    return all[COUNT - 1];
}

void main() {
    values[gl_WorkGroupSize.x] = last(kept);
    coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> tile;
    coopMatLoad(tile, values, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(tile, values, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
}
