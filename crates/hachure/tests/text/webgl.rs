//! Loops and indices for WebGL 1. The tests in `web/` show the same kinds of them to a browser, and compare its pixels.

use crate::{Run, read};

fn shader(stage: &str, body: &str) -> Run {
    let source = format!(
        "#version 450\nlayout(binding = 0) uniform U {{ int n; float w[8]; }} u; layout(location = 0) out vec4 c;
        void add(int count) {{ for (int i = 0; i < count; i++) c.x += u.w[i]; }}\nvoid main() {{ {body} }}"
    );
    read(&format!("a.{stage}"), &source)
}

#[test]
fn a_loop_gets_a_header_that_covers_its_rounds() {
    for (body, printed) in [
        (
            "for (int i = 7; 0 <= i; i -= 2) c.x += u.w[i];",
            "for (int i = 7; i >= 0; i -= 2) { gl_FragData[0].x += u.w[i]; }",
        ),
        ("for (int i = 0; i < 100000; i++) c.x++;", "for (int i = 0; i < 100000; i++) {"),
        (
            "for (int i = 1; i < min(u.n, 6); i++) c.x += u.w[i];",
            "for (int i = 1; i < 6; i++) { if (i >= (u.n < 6 ? u.n : 6)) { break; }",
        ),
        ("add(2); add(5);", "for (int i = 0; i < 5; i++) { if (i >= count) { break; }"),
        (
            "float x = 1.0; do { x *= 2.0; } while (x < 8.0); c.x = x;",
            "for (int pass = 0; pass < 3; pass++) { x *= 2.0;",
        ),
    ] {
        shader("frag", body).shows("glsl:es100", &[printed]);
    }
}

#[test]
fn a_loop_without_a_bound_is_refused_at_its_line() {
    for (body, line) in [
        ("for (int i = 0; i < u.n; i++) c.x++;", 4),
        ("for (int i = u.n; i < 4; i++) c.x++;", 4),
        ("for (int i = 0; i < 4; i++) if (c.x++ < u.w[0]) i--;", 4),
        ("int i = 0; while (i < 4) { if (c.x++ < u.w[0]) continue; i++; }", 4),
        ("while (c.x < 1.0) c.x += u.w[0];", 4),
        ("add(2); add(u.n);", 3),
    ] {
        let run = shader("frag", body);
        run.refuses("glsl:es100", &[&format!("a.frag:{line}:"), "WebGL 1 has only loops with a bound"]);
        let mut options = hachure::text::GlslOptions::default();
        options.version = "es100".parse().unwrap();
        options.set("beyond-webgl").unwrap();
        run.shows_in(&hachure::Target::Glsl(options), &["#version 100"]);
    }
}

#[test]
fn only_a_vertex_shader_picks_a_uniform_by_any_index() {
    shader("vert", "c.x = u.w[u.n];").shows("glsl:es100", &["= u.w[u.n];"]);
    shader("frag", "c.x = u.w[u.n];")
        .shows("glsl:es100", &["for (int i = 0; i < 8; i++) { if (i == u.n) { picked = u.w[i]; } }"]);
}

#[test]
fn zeros_reach_the_arrays_in_structs() {
    let source = "#version 100\nprecision highp float; struct S { float a[2]; }; S many[9]; varying float v;
        void main() { S one; one.a[1] += v; many[3].a[0] += v; gl_FragColor = vec4(one.a[1] + many[3].a[0]); }";
    read("a.frag", source)
        .shows("glsl:es100", &["one.a[0] = 0.0; one.a[1] = 0.0;", "i < 9; i++) { many[i].a[0] = 0.0;"]);
}
