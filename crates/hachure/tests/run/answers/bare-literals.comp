// A literal keeps its own type beside an unsigned count, in a choice between literals, and in an atomic maximum.
// expect: -4 1 -1 0x3dcccccd 5
#version 450
layout(binding = 0) buffer Words { int words[]; };

void main() {
    uint one = uint(words[63]) + 1u;
    bool yes = one == 1u;
    words[0] = -8 >> one;
    words[1] = int((1 << one) > words[62] - 1);
    words[2] = sign(yes ? -2147483647 : 1);
    words[3] = floatBitsToInt(yes ? 0.1 : 3.0);
    words[4] = -7;
    atomicMax(words[4], 5);
}
