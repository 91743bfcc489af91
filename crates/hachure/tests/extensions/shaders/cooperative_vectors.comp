#version 460
// has: OpCapability CooperativeVectorNV
// has: OpCooperativeVectorMatrixMulNV * MatrixBSignedComponentsKHR|MatrixResultSignedComponentsKHR
// has: OpExtInst * SMax *
// has: OpIMul *
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_NV_cooperative_vector : require

layout(binding = 0) buffer Data { uint data[]; };

void main() {
    coopvecNV<int8_t, 8> features;
    coopvecNV<int, 4> sums;
    coopVecLoadNV(features, data, 0);
    coopVecMatMulNV(sums, features, gl_ComponentTypeSignedInt8NV, data, 64, gl_ComponentTypeSignedInt8NV, 4, 8,
        gl_CooperativeVectorMatrixLayoutRowMajorNV, false, 16);
    coopVecStoreNV(max(sums, coopvecNV<int, 4>(0)) * 3, data, 16);
}
