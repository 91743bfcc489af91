// Each case runs from where the selector enters, also through a default in the middle.
// expect: 1234 234 34 4 234
#version 450
layout(binding = 0) buffer Words { uint words[]; };

uint digits(uint start) {
    uint all = 0u;
    switch (start) {
        case 0u: all = 1u;
        default: all = 10u * all + 2u;
        case 2u: all = 10u * all + 3u;
        case 3u: all = 10u * all + 4u;
    }
    return all;
}

void main() {
    for (uint i = 0u; i < 5u; i++) words[i] = digits(i + words[63]);
}
