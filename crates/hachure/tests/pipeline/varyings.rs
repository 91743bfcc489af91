//! What one stage hands to the next.

use crate::{pair, pipeline};

const COLOR: &str = "layout(location = 0) out vec4 color;";

#[test]
fn old_glsl_links_by_names() {
    let vertex = "#version 100
        varying vec2 first; varying vec2 second;
        void main() { first = vec2(1); second = vec2(2); gl_Position = vec4(0); }";
    let fragment = "#version 100
        precision highp float; varying vec2 second; varying vec2 first;
        void main() { gl_FragColor = vec4(first, second); }";
    let places = ["@location(0) first", "@location(1) second"];
    pair(vertex, fragment).shows("wgsl", &[&places, &places]);
    pair(
        vertex,
        &fragment
            .replace("vec2 second", "vec3 second")
            .replace("second)", "second.x, 1)"),
    )
    .refuses(
        "wgsl",
        &["a.frag:2:", "has the type vec3, but the vertex shader writes vec2", "a.vert:2:"],
    );
}

#[test]
fn an_input_that_nothing_writes_is_refused_with_both_places() {
    let fragment = format!("layout(location = 1) in vec4 tint; {COLOR} void main() {{ color = tint; }}");
    pair("layout(location = 0) out vec4 other; void main() { other = vec4(1); }", &fragment).refuses(
        "msl",
        &[
            "a.frag:2:30: error: the vertex shader does not write the input `tint` at location 1",
            "a.vert:2:",
            "`other`",
        ],
    );
    pair("layout(location = 1) out vec4 tint; void main() {}", &fragment).refuses(
        "spirv",
        &["does not write the input", "a.vert:2:31: note: the output is declared, and never written"],
    );
    // One that nothing reads does no harm.
    pair("void main() {}", &fragment.replace("= tint", "= vec4(1)")).shows("glsl:es300", &[&[], &["!tint"]]);
}

#[test]
fn a_type_that_differs_is_refused() {
    let vertex = "layout(location = 0) out vec2 at; void main() { at = vec2(1); }";
    for (declaration, ty) in [("in vec3", "vec3"), ("flat in ivec2", "ivec2")] {
        let fragment = format!("layout(location = 0) {declaration} at; {COLOR} void main() {{ color = vec4(at.x); }}");
        pair(vertex, &fragment).refuses("hlsl", &[&format!("the type {ty}, but the vertex shader writes vec2")]);
    }
    let wgsl = "@fragment fn main(@location(0) at: f32) -> @location(0) vec4f { return vec4f(at); }";
    pipeline(&[("a.vert", vertex), ("a.wgsl", wgsl)]).refuses("msl", &["has the type f32"]);
}

#[test]
fn an_input_of_another_shape_is_filled_from_the_outputs() {
    let vertex = "layout(location = 0) out vec4 wide; layout(location = 1) out mat2 turn;
        void main() { wide = vec4(1); turn = mat2(2); gl_Position = vec4(0); }";
    let fragment = format!(
        "layout(location = 0, component = 2) in vec2 last; layout(location = 2) in vec2 column; {COLOR}
        void main() {{ color = vec4(last, column); }}"
    );
    pair(vertex, &fragment).shows(
        "glsl:450",
        &[&[], &["in vec4 wide_in;", "in mat2 turn_in;", "last = wide_in.zw;", "column = turn_in[1];"]],
    );
}

#[test]
fn the_fragment_shader_decides_the_interpolation() {
    let vertex = "layout(location = 0) flat out float a; layout(location = 1) out float b;
        void main() { a = 1; b = 2; gl_Position = vec4(0); }";
    let fragment = format!(
        "layout(location = 0) in float a; layout(location = 1) flat in float b; {COLOR}
        void main() {{ color = vec4(a + b); }}"
    );
    let members = ["@location(0) a: f32", "@location(1) @interpolate(flat) b: f32"];
    pair(vertex, &fragment).shows("wgsl", &[&members, &members]);
}

const SEMANTICS: &str = "
    struct Out { float3 normal : NORMAL; float4 place : SV_Position; float2 at : TEXCOORD; };
    Out cover(float3 p : POSITION) { Out o = { sin(p), p.xyzz, p.xy }; return o; }
    float4 shade(bool front : SV_IsFrontFace, float2 at : texcoord0) : SV_Target { return at.xyxy * front; }";

#[test]
fn hlsl_links_by_semantics() {
    pipeline(&[("a.hlsl", SEMANTICS)])
        .shows("spvasm", &[&["%out_var_TEXCOORD Location 1"], &["%in_var_texcoord0 Location 1"]]);
}

#[test]
fn direct3d_signatures_line_up() {
    let written = pipeline(&[("a.hlsl", SEMANTICS)]).write("hlsl");
    let text = written.stages()[1].1.text().unwrap();
    let places = [": NORMAL", ": SV_Position", ": TEXCOORD", ": SV_IsFrontFace"].map(|it| text.find(it).unwrap());
    assert!(places.is_sorted(), "{text}");

    let vertex = "layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void main() { a = b = vec4(1); }";
    let fragment = format!("layout(location = 1) in vec4 b; {COLOR} void main() {{ color = b; }}");
    pair(vertex, &fragment).shows("hlsl", &[&[], &["float4 a_in : TEXCOORD0; float4 b : TEXCOORD1;"]]);
}

#[test]
fn direct3d_falls_back_on_the_locations_that_both_stages_state() {
    let source = "void cover([[vk::location(3)]] out float2 at : UV, out float4 p : SV_Position) { at = 1; p = 0; }
        float4 shade([[vk::location(3)]] float2 at : TEXCOORD) : SV_Target { return at.xyxy; }";
    pipeline(&[("a.hlsl", source)]).shows("hlsl", &[&[": UV"], &[": UV", "!: TEXCOORD"]]);
    pipeline(&[("a.hlsl", &source.replace("[[vk::location(3)]]", ""))])
        .refuses("hlsl", &["does not write the input `TEXCOORD`", "has the outputs `UV`"]);
}

#[test]
fn pruning_drops_an_output_and_what_feeds_it() {
    pipeline(&[("a.hlsl", SEMANTICS)]).shows("msl", &[&["NORMAL", "sin("], &[]]);
    pipeline(&[("a.hlsl", SEMANTICS)])
        .pruned()
        .shows("msl", &[&["!NORMAL", "!sin(", "TEXCOORD"], &[]])
        .shows("hlsl", &[&["!NORMAL"], &["!NORMAL"]]);
}

#[test]
fn pruning_goes_back_through_all_the_stages_and_into_blocks() {
    let vertex = "layout(location = 0) out Vertex { float kept; float fed; } v; void main() { v.kept = 1; v.fed = 2; }";
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        layout(location = 0) in Vertex { float kept; float fed; } v[];
        layout(location = 0) out float read; layout(location = 1) out float unread;
        void main() { read = v[0].kept; unread = v[0].fed; EmitVertex(); }";
    let fragment = format!("layout(location = 0) in float read; {COLOR} void main() {{ color = vec4(read); }}");
    pipeline(&[("a.frag", &fragment), ("a.geom", geometry), ("a.vert", vertex)])
        .pruned()
        .shows("glsl:450", &[&["kept", "!fed"], &["kept", "!fed", "!unread"], &["read"]]);
}

#[test]
fn pruning_keeps_what_is_captured() {
    let vertex =
        "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out float caught; layout(location = 1) out float lost;
        void main() { caught = lost = 1; }";
    pair(vertex, "void main() {}")
        .pruned()
        .shows("glsl:450", &[&["out float caught", "!lost"], &[]]);
}
