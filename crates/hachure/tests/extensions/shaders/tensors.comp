#version 460
// has: OpTensorReadARM * OutOfBoundsValueARM *
// has: OpTensorWriteARM * NontemporalARM
#extension GL_ARM_tensors : require
#extension GL_ARM_tensors_bfloat16 : require
#extension GL_EXT_bfloat16 : require

layout(binding = 0) uniform tensorARM<bfloat16_t, 2> weights;

void main() {
    bfloat16_t row[4];
    uint last = tensorSizeARM(weights, 0) - 1;
    tensorReadARM(weights, uint[](last, 0), row, gl_TensorOperandsOutOfBoundsValueARM, bfloat16_t(1));
    tensorWriteARM(weights, uint[](0, 0), row, gl_TensorOperandsNonTemporalARM);
}
