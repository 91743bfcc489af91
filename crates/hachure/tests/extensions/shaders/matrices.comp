#version 460
// has: OpCapability CooperativeMatrixConversionsNV
// has: OpCooperativeMatrixLoadTensorNV * None TensorView|DecodeFunc * %decode
// has: OpCooperativeMatrixStoreKHR * MakePointerAvailable|NonPrivatePointer %uint_2
// has: OpCooperativeMatrixStoreTensorNV * MakePointerAvailable|NonPrivatePointer %uint_5 None
// has: OpCooperativeMatrixReduceNV * Row %larger
// has: OpCooperativeMatrixPerElementOpNV * %record %uint_3
// has: OpCooperativeMatrixTransposeNV *
// has: OpCooperativeMatrixConvertNV *
// has: OpMatrixTimesScalar * %int_3
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_EXT_buffer_reference : require
#define MATRIX(type, use) coopmat<type, gl_ScopeSubgroup, 16, 16, use>

layout(local_size_x = 32) in;
layout(binding = 0) buffer Packed { uint words[]; };
layout(binding = 1) coherent buffer Results { float results[]; };
layout(buffer_reference) buffer Block { float scale; uint8_t values[16]; };
shared float tile[256];
shared int counts[256];

float decode(const in Block block, const in uint at[2], const in uint within[2]) {
    return block.scale * block.values[within[1]];
}

float larger(const in float a, const in float b) { return max(a, b); }

// It is called for this store alone.
float record(const in uint row, const in uint column, const in float value, const in uint stride) {
    results[row * stride + column] = value;
    return value;
}

void main() {
    tensorLayoutNV<2, gl_CooperativeMatrixClampModeConstantNV> whole = createTensorLayoutNV(2, 1);
    whole = setTensorLayoutDimensionNV(setTensorLayoutBlockSizeNV(whole, 1, 16), 64, 64);
    MATRIX(float, gl_MatrixUseAccumulator) c, unused;
    coopMatLoadTensorNV(c, words, 0, sliceTensorLayoutNV(whole, 0, 16, -4, 16), createTensorViewNV(2, false, 1, 0), decode);
    coopMatReduceNV(c, c, gl_CooperativeMatrixReduceRowNV, larger);
    coopMatPerElementNV(unused, c, record, 3);
    MATRIX(float, gl_MatrixUseB) b;
    coopMatTransposeNV(b, c);
    coopMatStore(b, tile, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(MATRIX(int, gl_MatrixUseA)(c) * 3, counts, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStoreTensorNV(MATRIX(float, gl_MatrixUseA)(c), results, 64, whole);
}
