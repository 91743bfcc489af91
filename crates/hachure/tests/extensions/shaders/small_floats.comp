#version 460
// has: OpCapability BFloat16DotProductKHR
// has: OpCapability Float8CooperativeMatrixEXT
// has: OpTypeFloat 16 BFloat16KHR
// has: OpTypeFloat 8 Float8E5M2EXT
// has: OpDecorate * SaturatedToLargestFloat8NormalConversionEXT
// has: OpDot *
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require

layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { bf16vec4 wide; fe5m2vec2 pair; float16_t half_sum; uint16_t bits; floate4m3_t weights[]; };

void main() {
    bits = bfloat16BitsToUintEXT(dot(wide, wide.wzyx));
    half_sum = float16_t(wide.x) + pair.y;
    saturatedConvertEXT(pair, vec2(wide));
    coopmat<floate4m3_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> tile;
    coopMatLoad(tile, weights, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(tile, weights, 256, 16, gl_CooperativeMatrixLayoutColumnMajor);
}
