#version 460
// has: OpCapability LongVectorEXT
// has: OpFOrdLessThan *
// has: OpDot %float *
// has: OpExtInst * SmoothStep *
// has: OpCompositeConstructReplicateEXT *
// has: OpBitCount %uint *
// has: OpAll %bool *
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_long_vector : require

layout(constant_id = 0) const uint width = 6;
layout(binding = 0) buffer Data { vector<uint16_t, 5> counts; vector<float, 5> a, b; float total; uint lane; };

void main() {
    vector<float, 5> given = {1, 2, 3, 4, total};
    b = mix(a, smoothstep(0.0, total, b), not(lessThan(a, given)));
    a = counts * 2.0 + bitCount(counts) - vector<float, 5>(greaterThan(a, b));
    vector<float, width> spread = vector<float, width>(total);
    spread += vector<float, width>(a, 6);
    spread[lane]++;
    total = dot(spread, -spread) + (a == b ? a : b)[lane];
}
