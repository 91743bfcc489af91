#version 460
// to: hlsl:6.5
// to: hlsl:6.8
// to: hlsl:6.2
#extension GL_EXT_ray_tracing : require
struct Light { vec3 color; int depth; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT Light light;
layout(location = 1) rayPayloadEXT bool is_shadowed;
layout(location = 2) callableDataEXT vec2 texel;
hitAttributeEXT vec2 weights;

void shade() { light.color = is_shadowed ? vec3(0) : vec3(texel, gl_InstanceCustomIndexEXT + 2 * gl_InstanceID); }

void main() {
    is_shadowed = true;
    vec3 at = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
    traceRayEXT(scene, gl_RayFlagsSkipClosestHitShaderEXT, 255, 1, 2, 3, at, 0.5, vec3(0, 1, 0), 100, 1);
    texel = weights;
    executeCallableEXT(4, 2);
    shade();
}
