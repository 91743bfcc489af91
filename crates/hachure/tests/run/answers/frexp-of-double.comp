// A double keeps all its bits in `frexp`.
// refused: msl wgsl
// expect: 0x9999999a 0x3fe99999 -2
#version 450
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    int power;
    uvec2 halves = unpackDouble2x32(frexp(1.0lf / double(words[63] + 5u), power));
    words[0] = halves.x;
    words[1] = halves.y;
    words[2] = uint(power);
}
