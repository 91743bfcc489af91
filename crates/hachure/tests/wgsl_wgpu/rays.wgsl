enable wgpu_ray_query, wgpu_ray_query_vertex_return;

@group(0) @binding(0) var scene: acceleration_structure<vertex_return>;
@group(0) @binding(1) var<storage, read_write> found: vec3f;

@compute @workgroup_size(1)
fn main() {
    var query: ray_query<vertex_return>;
    rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_CULL_BACK_FACING, 0xff, 0.5, 100, vec3(0), vec3(0, 0, 1)));
    while rayQueryProceed(&query) {
        let candidate = rayQueryGetCandidateIntersection(&query);
        if candidate.kind == RAY_QUERY_INTERSECTION_AABB {
            rayQueryGenerateIntersection(&query, 2);
        } else if candidate.front_face {
            rayQueryConfirmIntersection(&query);
        } else {
            rayQueryTerminate(&query);
        }
    }
    let hit: RayIntersection = rayQueryGetCommittedIntersection(&query);
    if hit.kind == RAY_QUERY_INTERSECTION_TRIANGLE {
        found = hit.object_to_world * vec4(getCommittedHitVertexPositions(&query)[0], hit.t);
    }
}
