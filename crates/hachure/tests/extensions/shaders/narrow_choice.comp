#version 460
// has: OpCapability Int16
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(binding = 0) buffer Data { uint side; uint16_t left, right, chosen; };

void main() {
    uint16_t value;
    if (side == 0) value = left; else value = right;
    chosen = value;
}
