#version 460
// has: OpExtension "SPV_EXT_ocp_microscaling_types"
// has: OpTypeFloat 4 Float4E2M1EXT
// has: OpTypeFloat 6 Float6E3M2EXT
// has: OpBitcastExtractEXT * %uint_4
// has: OpTypeVectorIdEXT * %uint_8
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_float_e3m2 : require
#extension GL_EXT_float_mxint8 : require
#extension GL_EXT_long_vector : require

layout(binding = 0) buffer Data { vec4 sum; uint word; u8vec4 bytes; floatmxint8_t scale; };

void main() {
    vector<floate2m1_t, 8> eight = unpackFloat8xfe2m1EXT(word);
    sum = vec4(bitcastExtractfe2m1EXT(bytes, 4)) + vec4(unpackFloat4xfe3m2EXT(bytes.xyz)) * float(scale);
    sum += vec4(eight);
    bytes.x = packFloat2xfe2m1EXT(fe2m1vec2(eight[7], 1.5fe2m1));
}
