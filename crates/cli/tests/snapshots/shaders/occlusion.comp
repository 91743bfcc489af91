#version 460
// to: hlsl:6.5
#extension GL_EXT_ray_query : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Found { float distance; int instance; vec3 place; } found;

void step_through(rayQueryEXT query) {
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionTriangleEXT) {
            rayQueryConfirmIntersectionEXT(query);
        } else if (rayQueryGetIntersectionCandidateAABBOpaqueEXT(query)) {
            rayQueryGenerateIntersectionEXT(query, 2.0);
        } else {
            rayQueryTerminateEXT(query);
        }
    }
}

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsCullBackFacingTrianglesEXT, 15, vec3(0), 0.5, vec3(0, 0, 1), 100);
    step_through(query);
    found.distance = rayQueryGetIntersectionTEXT(query, true);
    found.instance = rayQueryGetIntersectionInstanceCustomIndexEXT(query, true);
    found.place = rayQueryGetIntersectionObjectToWorldEXT(query, true)[3];
}
