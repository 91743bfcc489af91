//! What the extensions forbid, and the targets that lack them.

use hachure::{Options, ReadOptions, Shader};

const HEAD: &str = "#version 460
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_NV_cooperative_matrix2 : require
    #extension GL_EXT_bfloat16 : require
    #extension GL_EXT_float_e2m1 : require
    #extension GL_EXT_long_vector : require
    #define MATRIX(rows, columns, use) coopmat<float, gl_ScopeSubgroup, rows, columns, use>
    layout(binding = 0) buffer B { float data[]; };
    float changes(inout float a, const in float b) { return a; }
    ";

#[test]
fn misuse_is_refused() {
    let cases = [
        ("", "bfloat16_t a; a = a + a;", "`+` cannot be applied to `bfloat16_t`"),
        ("", "bfloat16_t a = 1.0;", "expected `bfloat16_t`"),
        ("", "bfloat16_t a; bool b = bool(a);", "cannot be converted to `bool`"),
        ("", "floate2m1_t a = floate2m1_t(data[0]);", "cannot be converted to `floate2m1_t`"),
        ("shared fe2m1vec2 s;", "", "less than a byte"),
        ("layout(binding = 1) buffer C { fe2m1vec2 s; };", "", "less than a byte"),
        ("", "floate4m3_t a;", "needs `#extension GL_EXT_float_e4m3"),
        (
            "",
            "vector<float, 5> a; vector<float, 6> b; a += b;",
            "`vector<float, 5>` and `vector<float, 6>`",
        ),
        ("", "vector<float, 5> a = vector<float, 5>(vec4(1));", "needs 5 components"),
        ("", "vector<float, 5> a; a[5] = 1;", "outside"),
        ("", "vector<float, 5> a; packUnorm4x8(a);", "no overload"),
        (
            "",
            "MATRIX(8, 4, 0) a; MATRIX(8, 8, 1) b; MATRIX(8, 8, 2) c; coopMatMulAdd(a, b, c);",
            "no overload",
        ),
        ("", "MATRIX(8, 8, 0) a; MATRIX(8, 8, 2) c = MATRIX(8, 8, 2)(a);", "cannot be made from"),
        ("", "MATRIX(8, 8, 2) c; coopMatReduceNV(c, c, 1, changes);", "must be `const in`"),
        (
            "",
            "MATRIX(8, 8, 2) c; float own[64]; coopMatLoad(c, own, 0, 8, 0);",
            "in a buffer or in shared memory",
        ),
        ("", "tensorLayoutNV<2> t; t = setTensorLayoutStrideNV(t, 1);", "no overload"),
        ("", "createTensorViewNV(6);", "from 1 to 5 dimensions"),
        ("layout(binding = 1) buffer C { int open[], last; };", "open[last] = 1;", "needs a length"),
        (
            "layout(binding = 1) buffer C { int open[], last; } c;",
            "c.open.length();",
            "no length yet",
        ),
        ("layout(local_size_x = 4) int;", "", "does not apply"),
    ];
    for (globals, body, expected) in cases {
        let source = format!("{HEAD} {globals} void main() {{ {body} }}");
        let error = Shader::read("a.comp", source.as_bytes(), &ReadOptions::default())
            .map(drop)
            .expect_err(&source);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn the_other_targets_name_what_they_lack() {
    for (body, feature) in [("data[0] = bfloat16_t(data[1]);", "bfloat16_t"), ("vector<float, 7> v;", "a long vector")]
    {
        let shader = crate::read("a.comp", format!("{HEAD} void main() {{ {body} }}").as_bytes());
        for target in ["glsl:vulkan", "hlsl", "msl", "wgsl", "dxil"] {
            let error = shader
                .write(&target.parse().unwrap(), &Options::default())
                .unwrap_err()
                .to_string();
            assert!(error.contains(&format!("{feature} in any target but SPIR-V")), "{error}");
        }
    }
}
