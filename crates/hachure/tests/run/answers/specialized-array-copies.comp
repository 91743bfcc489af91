// An array whose length is a specialization constant is passed by value: the callee's change is its own.
// expect: 13 1
// refused: wgsl
#version 450
layout(binding = 0) buffer Words { uint words[]; };
layout(constant_id = 0) const uint COUNT = 2u;

uint spoil(uint terms[COUNT]) {
    terms[0] += 10u;
    return terms[0] + terms[1];
}

void main() {
    uint terms[COUNT];
    for (uint i = 0u; i < COUNT; i++) terms[i] = i + 1u + words[63];
    words[0] = spoil(terms);
    words[1] = terms[0];
}
