// A branch that reads the variable which it sets must not become `?:` over the store before it.
// expect: 9 9
#version 450
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    uint pick = words[63];
    uvec2 param = uvec2(words[62], 1u);
    words[4] = param[pick];
    param = uvec2(words[61] + 9u);
    if (pick == 0u) param = uvec2(param[pick]);
    words[0] = param.x;
    words[1] = param.y;
}
