//! Reading wgpu's extensions of WGSL.

use hachure::{Options, ReadOptions, Shader};

const BINDINGS: &str = include_str!("wgsl_wgpu/bindings.wgsl");
const RAYS: &str = include_str!("wgsl_wgpu/rays.wgsl");
const MESH: &str = include_str!("wgsl_wgpu/mesh.wgsl");

fn compile(source: &str, entry: &str, target: &str) -> Result<String, String> {
    let mut options = ReadOptions::default();
    options.entry = Some(entry.into());
    let shader = Shader::read("test.wgsl", source.as_bytes(), &options).map_err(|it| it.to_string())?;
    let output = shader
        .write(&target.parse().unwrap(), &Options::default())
        .map_err(|it| it.to_string())?;
    Ok(output.text().unwrap().to_owned())
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no `{part}` in its place:\n{text}"))
            .1;
    }
}

#[test]
fn only_an_index_that_may_vary_is_marked() {
    let text = compile(BINDINGS, "main", "glsl:vulkan").unwrap();
    assert_in_order(&text, &["maps[4]", "maps[nonuniformEXT(", "filters[material.filtering + 1u]"]);
    assert_in_order(&text, &["tables[]", "tables[nonuniformEXT("]);
}

#[test]
fn a_hit_is_asked_only_for_what_its_kind_has() {
    let text = compile(RAYS, "main", "glsl:vulkan").unwrap();
    assert_in_order(&text, &["rayQueryInitializeEXT(", "16u, 255u", "0.5", "100.0", "rayQueryProceedEXT("]);
    let committed = text.rsplit_once("rayQueryGetIntersectionTypeEXT").unwrap().1;
    assert_in_order(committed, &["!= 0u", "IntersectionTEXT", "ObjectToWorld", "== 1u", "FrontFace"]);
    assert!(!text.contains("IntersectionBarycentrics"), "{text}");
}

#[test]
fn every_return_leads_to_the_ending_of_a_task_or_mesh() {
    let task = compile(MESH, "cull", "glsl:vulkan").unwrap();
    assert_eq!(
        (task.matches("EmitMeshTasksEXT").count(), task.matches("return").count()),
        (1, 0),
        "{task}"
    );
    assert_in_order(&task, &["uvec3(2u, 1u, 1u)", "barrier()", "EmitMeshTasksEXT"]);
    let mesh = compile(MESH, "expand", "glsl:vulkan").unwrap();
    assert_in_order(&mesh, &["max_vertices = 3, max_primitives = 1, triangles"]);
    assert_in_order(
        &mesh,
        &["barrier()", "SetMeshOutputsEXT(", "gl_Position", "gl_PrimitiveTriangleIndicesEXT["],
    );
    assert!(!mesh.contains("return"), "{mesh}");
    assert!(compile(MESH, "shade", "glsl:vulkan").unwrap().contains("perprimitiveEXT"));
}

#[test]
fn refuses_what_wgpu_does() {
    let kernel = "@compute @workgroup_size(1) fn main() { var a = 1li; var x = 1lf; BODY }";
    for (source, old, new, reason) in [
        (kernel, "BODY", "let b: i32 = a;", "expected `i32`, found `i64`"),
        (kernel, "BODY", "const c = 1li; let b: i32 = c;", "expected `i32`, found `i64`"),
        (kernel, "BODY", "a = a << 64u;", "less than 64 bits"),
        (kernel, "BODY", "x = sin(x);", "no form of `sin`"),
        (kernel, "BODY", "_ = array(1, 2)[a];", "32 bits"),
        (kernel, "BODY", "switch a { default {} }", "found `i64`"),
        (kernel, "BODY", "_ = 0x1lf;", "well-formed"),
        (kernel, "BODY", "_ = 18446744073709551616lu;", "too large"),
        (BINDINGS, "maps[which]", "maps[4]", "out of bounds"),
        (BINDINGS, "maps[which]", "maps", "cannot be read as a value"),
        (BINDINGS, "var<storage> tables", "var<private> tables", "not plain data"),
        (RAYS, "ray_query<vertex_return>", "ray_query", "expected `acceleration_structure`"),
        (RAYS, "rayQueryTerminate(&query)", "var copy = query", "cannot be read as a value"),
        (MESH, "enable wgpu_mesh_shader;", "", "enable wgpu_mesh_shader"),
        (MESH, "@mesh(mesh) @payload(task)", "@mesh(mesh)", "needs `@payload(task)`"),
        (MESH, "@mesh(mesh)", "@mesh(task)", "`var<workgroup>`"),
        (MESH, "mesh.vertex_count = 3;", "task.size = 1;", "cannot be used in a mesh shader"),
        (MESH, "@builtin(triangle_indices)", "@per_primitive @location(3)", "needs one of"),
        (MESH, "@builtin(vertex_count)", "@location(5)", "a mesh is a struct"),
        (
            MESH,
            "@per_primitive @location(1) shade",
            "@per_primitive @location(0) shade",
            "already taken",
        ),
        (MESH, "-> @builtin(mesh_task_size)", "->", "must return"),
    ] {
        assert!(source.contains(old), "{old}");
        let message = compile(&source.replace(old, new), "main", "ir").unwrap_err();
        assert!(message.contains(reason), "{new}\n{message}");
    }
}
