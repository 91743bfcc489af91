#version 460
// has: OpCapability CooperativeMatrixDecodeVectorNV
// has: OpCooperativeMatrixLoadTensorNV * DecodeFunc|DecodeVectorFunc %one %four
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float data[]; };
layout(buffer_reference) buffer Block { vec4 values; };

float one(const in Block block, const in uint at[2], const in uint within[2]) { return block.values[within[1]]; }
vec4 four(const in Block block, const in uint at[2], const in uint within[2]) { return block.values; }

void main() {
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
    coopMatLoadTensorNV(a, data, 0, setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 1, 4), one, four);
    coopMatStore(a, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
