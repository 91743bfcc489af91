// What FXC refuses: a `continue` in a switch, and places and textures that are picked at run time.
// to: hlsl:5.0
#version 450
layout(binding = 0) uniform sampler2D layers[2];
layout(location = 0) flat in int pick;
layout(location = 0) out vec4 color;

struct Taps { float weights[2]; };

void main() {
    vec2 uv = vec2(0.5);
    uv[pick] = 0.25;
    Taps taps = Taps(float[](1.0, 2.0));
    taps.weights[pick] = 3.0;
    color = texture(layers[pick], uv) * taps.weights[0];
    for (int i = 0; i < pick; i++) {
        switch (i) {
            case 0: continue;
            case 1: color.x += 1.0; break;
        }
        switch (i) {
            default: color.y += 1.0;
        }
    }
}
