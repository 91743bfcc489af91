#version 450
// to: glsl:es100
// to: glsl:120
// to: glsl:es300
// to: msl

// Uses what old versions lack: a switch, a picked texture, outputs of their own, and operations on a relaxed value.
layout(binding = 0) uniform sampler2D layers[2];
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform Material {
    int mode;
};

layout(location = 0) mediump in vec3 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec2 motion;

void main() {
    color = textureLod(layers[mode], uv.xy, 1.0);
    switch (mode) {
    case 1:
        color *= texture(shadow, uv);
        break;
    default:
        while (color.a < 0.5) {
            discard;
        }
    }
    motion = trunc(uv.xy * color.xy) + float(int(uv.z) * mode);
}
