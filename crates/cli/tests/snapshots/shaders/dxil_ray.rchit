// to: dxilasm:6.3
// to: dxilasm:6.2
#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec2 shade;
layout(location = 1) rayPayloadEXT bool isLit;
hitAttributeEXT vec2 weights;

void main() {
    traceRayEXT(scene, 0, 255, 0, 1, 0, gl_WorldRayOriginEXT, 0.0, vec3(0, 1, 0), gl_HitTEXT, 1);
    shade = isLit ? weights : vec2(0);
}
