#version 450
// to: msl
// to: glsl:450
// to: glsl:es320
#extension GL_EXT_demote_to_helper_invocation : require

// Shades by sample, interpolates by hand, asks for helpers, and writes a depth that the early tests ignore.
layout(early_fragment_tests) in;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in float layer;
layout(location = 2) sample in float fog;
layout(location = 0, component = 0) out vec3 color;
layout(location = 0, component = 3) out float alpha;

void main() {
    if (uv.x < 0.0) {
        demote;
    }
    float edge = interpolateAtOffset(uv.y, vec2(0.25)) + interpolateAtCentroid(layer) + interpolateAtSample(fog, 1);
    color = vec3(gl_FragCoord.xy + gl_SamplePosition, edge + fog);
    alpha = helperInvocationEXT() ? 0.0 : float(gl_SampleMaskIn[0]);
    gl_FragDepth = 0.5;
}
