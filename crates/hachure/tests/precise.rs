//! `precise` holds for the arithmetic that feeds it, and for no other.
//!
//! In these shaders, what must be precise is multiplied, and what must not be is divided.

use hachure::{Options, ReadOptions, Shader, Target};

#[track_caller]
fn assert_only_products_are_precise(name: &str, source: &str) {
    let shader = Shader::read(name, source.as_bytes(), &ReadOptions::default()).unwrap_or_else(|it| panic!("{it}"));
    let output = shader.write(&Target::SpirvAssembly(None), &Options::default()).unwrap();
    let text = output.text().unwrap();
    assert!(text.contains("OpFMul") && text.contains("OpFDiv"), "{text}");
    for line in text.lines() {
        if let [id, "=", op @ ("OpFMul" | "OpFDiv"), ..] = line.split_whitespace().collect::<Vec<_>>()[..] {
            let is_precise = text.contains(&format!("OpDecorate {id} NoContraction"));
            assert_eq!(is_precise, op == "OpFMul", "{id} of {source}\n{text}");
        }
    }
}

#[test]
fn in_hlsl() {
    let cases = [
        ("", "float t = a * b; precise float p = t * a; o[0] = p / b;"),
        ("", "precise float p = a; for (int i = 0; i < b; i++) p *= b; o[0] = p; o[1] = a / b;"),
        ("", "precise float p = o[0] * a; o[0] = a / b; o[1] = p;"),
        ("typedef precise float exact;", "exact p = a * b; o[0] = p / b;"),
        ("float f(float x) { return x * x; }", "precise float p = f(a * b); o[0] = p + f(a / b);"),
        ("precise float f(float x) { return x * x; }", "o[0] = f(a * b) / b;"),
        (
            "void f(float x, out float y) { y = x * x; }",
            "precise float p; f(a * b, p); o[0] = p / b;",
        ),
        (
            "void f(float x, precise out float y) { y = x * x; }",
            "float p; f(a * b, p); o[0] = p / b;",
        ),
        (
            "static float g; void f(float x) { g = x * x; }",
            "f(a * b); precise float p = g; o[0] = p / b;",
        ),
        (
            "struct S { precise float p; float q; };",
            "S s; s.p = a * b; s.q = a / b; S t = s; o[0] = t.p + t.q;",
        ),
        (
            "struct S { float p, q; };",
            "S s; s.p = a * b; s.q = a / b; precise float p = s.p; o[0] = p + s.q;",
        ),
        ("", "float s, c; sincos(a * b, s, c); precise float p = s; o[0] = p / b;"),
        (
            "float f(float x) { return x / 3; } void unused() { precise float p = f(1); }",
            "precise float p = a * b; o[0] = f(p);",
        ),
    ];
    for (declarations, body) in cases {
        let main = format!("[numthreads(1, 1, 1)] void main() {{ {body} }}");
        assert_only_products_are_precise(
            "a.hlsl",
            &format!("RWStructuredBuffer<float> o; float a, b; {declarations} {main}"),
        );
    }
    let stage = "struct V { precise float4 p : SV_Position; float4 q : Q; };
        V main(float4 a : A, float4 b : B) { V v; v.p = a * b; v.q = a / b; return v; }";
    assert_only_products_are_precise("a.vert.hlsl", stage);
}

#[test]
fn in_glsl() {
    let cases = [
        ("", "vec4 t = a * b; precise vec4 p = t * a; o = p / b;"),
        ("precise gl_Position;", "gl_Position = a * b; o = a / b;"),
        ("out gl_PerVertex { precise vec4 gl_Position; };", "gl_Position = a * b; o = a / b;"),
        ("precise o;", "o = a * b; gl_Position = a / b;"),
        ("layout(location = 1) out B { precise vec4 p; vec4 q; } v;", "v.p = a * b; v.q = a / b;"),
        ("layout(location = 1) out B { precise vec4 p; vec4 q; };", "p = a * b; q = a / b;"),
        ("precise vec4 f(vec4 x) { return x * x; }", "o = f(a * b) / b;"),
    ];
    for (declarations, body) in cases {
        let interface =
            "layout(location = 0) in vec4 a; layout(location = 1) in vec4 b; layout(location = 0) out vec4 o;";
        assert_only_products_are_precise(
            "a.vert",
            &format!("#version 450\n{interface} {declarations} void main() {{ {body} }}"),
        );
    }
}
