enable wgpu_mesh_shader;

struct Task { size: f32 }
struct Vertex { @builtin(position) position: vec4f, @location(0) uv: vec2f }
struct Primitive {
    @builtin(triangle_indices) indices: vec3u,
    @builtin(cull_primitive) is_culled: bool,
    @per_primitive @location(1) shade: u32,
}
struct Mesh {
    @builtin(vertices) vertices: array<Vertex, 3>,
    @builtin(primitives) primitives: array<Primitive, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) primitive_count: u32,
}

var<task_payload> task: Task;
var<workgroup> mesh: Mesh;

@task @payload(task) @workgroup_size(4)
fn cull(@builtin(workgroup_id) group: vec3u) -> @builtin(mesh_task_size) vec3u {
    if group.x > 8 {
        return vec3(0);
    }
    task.size = 0.5;
    return vec3(2, 1, 1);
}

@mesh(mesh) @payload(task) @workgroup_size(4)
fn expand(@builtin(local_invocation_index) index: u32) {
    if index == 3 {
        mesh.vertex_count = 3;
        mesh.primitive_count = 1;
        mesh.primitives[0] = Primitive(vec3(0, 1, 2), false, 7);
        return;
    }
    let corner = vec2f(vec2(index & 1, index >> 1));
    mesh.vertices[index] = Vertex(vec4(corner * task.size, 0, 1), corner);
}

@fragment
fn shade(vertex: Vertex, @per_primitive @location(1) level: u32) -> @location(0) vec4f {
    return vec4(vertex.uv, f32(level), 1);
}
