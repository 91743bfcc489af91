// A `continue` and a fall through a case, in one switch.
// expect: 1121
#version 450
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint sum = 0u;
    for (uint i = words[63]; i < 3u; i++) {
        switch (i) {
        case 0u: sum += 1u;
        case 1u: sum += 10u; continue;
        default: sum += 100u;
        }
        sum += 1000u;
    }
    words[0] = sum;
}
