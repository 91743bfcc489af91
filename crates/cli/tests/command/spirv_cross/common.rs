//! The effect of each flag that all the languages have.

use super::{Module, shows};

const COMPUTE: &str = "--from glsl --stage comp";

#[test]
fn the_first_entry_point_is_taken() {
    shows("spirv-cross -", &["gl_Position ="]);
}

#[test]
fn what_has_no_name_goes_by_its_id() {
    let module = Module::of_glsl(
        "vert",
        "layout(binding = 0) uniform Scene { vec4 wind; }; void main() { gl_Position = wind; }",
    );
    let stripped = Module::of(
        "--from glsl --stage vert --strip-names",
        "#version 450\nlayout(binding = 0) uniform Scene { vec4 wind; };void main() { gl_Position = wind; }",
    );
    module.cross("--es --version 100").has(&["uniform Scene _"]);
    stripped.cross("").has(&["vec4 _m0;"]);
    stripped.cross("--reflect").has(&["\"name\": \"_m0\""]);
}

#[test]
fn variables_start_as_zero() {
    let source = "layout(binding = 0) buffer B { int words[3]; }; int total;
        void main() { int n; int list[2]; if (words[0] > 0) { n = 1; list[words[0]] = 1; total = 1; }
            words = int[](n + 5, list[words[1]] + 6, total + 7); }";
    let text = Module::of_glsl("comp", source).cross("-V --force-zero-initialized-variables");
    text.gives(&format!("{COMPUTE} --print words"), "[5, 6, 7]");
}

#[test]
fn an_array_that_starts_as_zero_is_no_table() {
    let source = "layout(binding = 0) buffer B { int words[2]; };
        void main() { int list[2]; if (words[0] > 0) list = int[](3, 4); words[1] = list[words[0]] + 5; }";
    let text = Module::of_glsl("comp", source).cross("-V --force-zero-initialized-variables");
    text.gives(&format!("{COMPUTE} --print words"), "[0, 5]");
}

#[test]
fn a_shared_table_has_the_highest_precision() {
    let source = "#version 310 es\nprecision highp float; layout(binding = 0) buffer B { int i; float x, y; };
        void main() { mediump float low[2] = float[](1.0, 1e5); x = low[i];
            highp float high[2] = float[](1.0, 1e5); y = high[i]; }";
    Module::of_glsl("comp", source)
        .cross("")
        .has(&["const float low[2]"])
        .lacks("mediump");
}

#[test]
fn nans_are_ignored() {
    let module = Module::of(
        "--from hlsl --stage frag",
        "float main(float2 x : X) : SV_Target { return !(x.x < x.y) ? min(x.x, 2) : 0; }",
    );
    module.cross("").has(&["isnan", "!("]);
    module.cross("--relax-nan-checks").has(&[">=", "min("]).lacks("isnan");
}

#[test]
fn arrays_of_arrays_become_one() {
    let source = "layout(binding = 0) buffer B { int grid[2][3]; int sums[4]; int rest[][2]; };
        const int table[2][2] = int[][](int[](10, 20), int[](30, 40));
        int total(int row[3]) { return row[0] + row[1] + row[2]; }
        void bump(inout int row[3]) { row[2] += 100; }
        void main() {
            int one = grid[0][0];
            int copy[2][3] = int[][](grid[1], grid[0]);
            bump(copy[one]);
            grid[0] = copy[0];
            sums = int[](total(copy[1]), grid[0][one], table[one][0], rest.length());
        }";
    let text = Module::of_glsl("comp", source).cross("-V --flatten-multidimensional-arrays");
    let inputs = "--set grid=1,2,3,4,5,6 --length rest=6 --print sums";
    text.has(&["int grid[6];", "int rest[];"])
        .lacks("][")
        .gives(&format!("{COMPUTE} {inputs}"), "[106, 5, 30, 3]");
}

#[test]
fn the_dimension_of_the_vertices_is_not_flattened() {
    let source = "layout(triangles) in; layout(location = 0) in vec4 rows[][2];
        void main() { vec4 all[32][2] = rows; gl_Position = all[2][gl_PrimitiveID]; }";
    Module::of_glsl("tese", source)
        .cross("--flatten-multidimensional-arrays")
        .has(&["in vec4 rows[][2];", "[64]"]);
}

#[test]
fn constant_tables_are_constant_and_global() {
    let source = "layout(binding = 0) buffer B { int words[2]; };
        void main() { int fixed_[3] = int[](4, 5, 6); int changed[3] = int[](4, 5, 6); changed[words[0]] = 9;
            words = int[](fixed_[words[0]], changed[words[0]]); }";
    let module = Module::of_glsl("comp", source);
    let text = module
        .cross("-V")
        .has(&["const int fixed_[3] = int[3](4, 5, 6);", "{ int changed[3]"]);
    text.gives(&format!("{COMPUTE} --set words=1,0 --print words"), "[5, 9]");
    module.cross("--hlsl").has(&["static const int fixed_[3]"]);
    module.cross("--msl").has(&["constant array<int, 3> fixed_"]);
}

const VERTEX: &str = "layout(location = 0) in vec4 point; layout(location = 1) in vec4 spare;
    layout(location = 0) out vec4 color; layout(location = 1) out Data { mat2 turn; float size; } data;
    void main() { color = point; data.turn = mat2(1); data.size = color.x + 1; gl_PointSize = data.size; gl_Position = vec4(gl_PointSize); }";

#[test]
fn outputs_are_masked() {
    let flags =
        "-V --mask-stage-output-location 0 0 --mask-stage-output-location 3 0 --mask-stage-output-builtin PointSize";
    let text = Module::of_glsl("vert", VERTEX)
        .cross(flags)
        .has(&["layout(location = 1) out mat2 data_turn;"]);
    let text = text.lacks("out vec4").lacks("out float").lacks("gl_PointSize");
    text.gives(
        "--from glsl --stage vert --size 1 --set point=[[2,0,0,0]] --print Position",
        "[[3.0, 3.0, 3.0, 3.0]]",
    );
}

#[test]
fn interface_variables_are_renamed() {
    let module = Module::of_glsl("vert", VERTEX);
    module
        .cross("--rename-interface-variable in 0 at --rename-interface-variable out 1 shared_data")
        .has(&[
            "in vec4 at;",
            "out SPIRV_Cross_Interface_Location1 { mat2 InterfaceMember0; float InterfaceMember1; } shared_data;",
        ]);
    module.refuses("--rename-interface-variable up 0 at", "neither `in` nor `out`");
}

#[test]
fn unused_variables_are_removed() {
    let source = "layout(binding = 0) uniform sampler2D idle; layout(location = 0) in vec4 named; layout(location = 1) in vec4 spare;
        layout(location = 0) out vec4 color; layout(location = 1) out vec4 unwritten; void main() { vec4 x = named; color = vec4(1); }";
    let module = Module::of_glsl("frag", source);
    module.cross("").has(&["idle", "spare", "unwritten"]);
    module
        .cross("--remove-unused-variables")
        .has(&["named"])
        .lacks("idle")
        .lacks("spare")
        .lacks("unwritten");
}

#[test]
fn a_mesh_shader_flips_each_position_as_it_writes_it() {
    let source = "#extension GL_EXT_mesh_shader : require
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        void main() { SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(1, 2, 3, 5); gl_MeshVerticesEXT[1].gl_Position.y = 7; }";
    let module = Module::of_glsl("mesh", source);
    module
        .cross("-V --flip-vert-y")
        .has(&["vec4(1.0, -2.0, 3.0, 5.0)", ".y = -7.0"]);
    module.refuses("-V --fixup-clipspace", "lane by lane");
}
