precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;
precision highp samplerCube;

#ifndef SHADERTOY_CHANNEL0
#define SHADERTOY_CHANNEL0 sampler2D
#endif
#ifndef SHADERTOY_CHANNEL1
#define SHADERTOY_CHANNEL1 sampler2D
#endif
#ifndef SHADERTOY_CHANNEL2
#define SHADERTOY_CHANNEL2 sampler2D
#endif
#ifndef SHADERTOY_CHANNEL3
#define SHADERTOY_CHANNEL3 sampler2D
#endif

// The bindings are the same for every shader, whichever channels it reads.
#extension GL_ARB_shading_language_420pack : enable
layout(binding = 0) uniform SHADERTOY_CHANNEL0 iChannel0;
layout(binding = 1) uniform SHADERTOY_CHANNEL1 iChannel1;
layout(binding = 2) uniform SHADERTOY_CHANNEL2 iChannel2;
layout(binding = 3) uniform SHADERTOY_CHANNEL3 iChannel3;

layout(std140, binding = 4) uniform ShadertoyInputs {
    vec3 iResolution;
    float iTime;
    vec4 iMouse;
    vec4 iDate;
    float iTimeDelta;
    float iFrameRate;
    int iFrame;
    float iSampleRate;
    float iChannelTime[4];
    vec3 iChannelResolution[4];
};
#extension GL_ARB_shading_language_420pack : disable

layout(location = 0) out vec4 shadertoy_color;
