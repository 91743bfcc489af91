// A narrow integer is promoted to `int` for a bit field, so the field of even an unsigned one has a sign.
// With a narrow offset and count, it keeps its type.
// refused: wgsl
// expect: -1 1 -2 0x10003 3
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
layout(binding = 0) buffer Words { int words[]; };

void main() {
    uint16_t grid = uint16_t(words[63] + 0x27);
    for (int field = 0; field < 3; field++) {
        words[field] = bitfieldExtract(grid, 2 * field, 2);
    }
    words[3] = bitfieldInsert(grid & 3us, 1us, 16, 1);
    words[4] = bitfieldExtract(grid, 0s, 2s);
}
