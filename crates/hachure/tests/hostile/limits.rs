//! What is deep or large compiles below the limits, and is refused by name above them.

use crate::Language::{self, Glsl, Hlsl, Wgsl};

/// Frames are several times larger without optimisation.
fn outcome(language: Language, declarations: &str, body: &str) -> Result<(), String> {
    let (source, stack) = (
        language.shader(declarations, body),
        if cfg!(debug_assertions) { 16 << 20 } else { 1 << 20 },
    );
    let compile = move || language.compile(source.as_bytes()).map(drop);
    std::thread::Builder::new()
        .stack_size(stack)
        .spawn(compile)
        .unwrap()
        .join()
        .unwrap()
}

/// `limit` is part of what the message calls it.
#[track_caller]
fn assert_refused(language: Language, declarations: &str, body: &str, limit: &str) {
    let message = outcome(language, declarations, body).expect_err(limit);
    let is_named = message
        .lines()
        .any(|line| line.contains(limit) && line.contains("exceeds the limit"));
    assert!(is_named, "{language:?}, {limit}: {message:.300}");
}

fn nested(depth: usize, open: &str, core: &str, close: &str) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

/// `first`, then `link` so many times, in which `$` is its number and `%` that of the one before.
fn chain(first: &str, link: &str, count: usize) -> String {
    let numbered = |number: usize| link.replace('$', &number.to_string()).replace('%', &(number - 1).to_string());
    [first.to_owned()]
        .into_iter()
        .chain((1..=count).map(numbered))
        .collect::<Vec<_>>()
        .join("\n")
}

fn expressions(depth: usize) -> impl Iterator<Item = String> {
    let forms = [("(", ")"), ("- ", ""), ("f(", ")"), ("sin(", ")")];
    let values = forms.map(|(open, close)| format!("x = {};", nested(depth, open, "x", close)));
    values.into_iter().chain([format!("i = {};", nested(depth, "a[", "i", "]"))])
}

fn statements(depth: usize) -> [String; 4] {
    [
        nested(depth, "{", "", "}"),
        nested(depth, "if (x > 0) {", "x += 1;", "}"),
        nested(depth, "if (x > 0) { x += 1; } else { x += 2; ", "", "}"),
        nested(depth, "while (x > 0) {", "x -= 1;", "}"),
    ]
}

#[test]
fn deep_nesting_compiles_below_the_limits() {
    for language in Language::ALL {
        let sum = format!("x = {}x;", "x + ".repeat(500));
        for body in expressions(240).chain(statements(120)).chain([sum]) {
            assert_eq!(outcome(language, "", &body), Ok(()), "{language:?}");
        }
    }
}

#[test]
fn long_chains_are_not_deep() {
    let sum = format!("x = {}x;", "x + i - ".repeat(5000));
    let tests = format!("if ({}x > 1) x = 2;", "a[i] > 0 && ".repeat(2000));
    let sequence = format!("{}i++;", "x += 1, ".repeat(5000));
    let branches = chain("if (i == 0) x = 1;", "else if (i == $) x += $;", 2000);
    for language in [Hlsl, Glsl] {
        for body in [&sum, &tests, &sequence, &branches] {
            assert_eq!(outcome(language, "", body), Ok(()), "{language:?}");
        }
    }
}

#[test]
fn many_overloads_of_one_name() {
    let functions = chain("", "struct S$ { float a; }; float g(S$ s) { return s.a; }", 3000);
    let calls = chain("", "{ S$ s; s.a = x; x = g(s); }", 3000);
    for language in [Hlsl, Glsl] {
        assert_eq!(outcome(language, &functions, &calls), Ok(()), "{language:?}");
    }
}

#[test]
fn too_many_statements() {
    assert_refused(Hlsl, "", &";".repeat(4_000_000), "number of tokens");
}

#[test]
fn deep_expressions_and_blocks() {
    for language in Language::ALL {
        for body in expressions(9000) {
            assert_refused(language, "", &body, "depth of this expression");
        }
        for body in statements(9000).iter() {
            assert_refused(language, "", body, "nesting of control flow");
        }
    }
    for language in [Hlsl, Glsl] {
        assert_refused(language, "", &nested(9000, "x = ", "x;", ""), "depth of this expression");
        assert_refused(language, "", &format!("x = {};", nested(9000, "", "x", ".x")), "depth of this expression");
    }
    assert_refused(
        Hlsl,
        "",
        &nested(9000, "{", "", "").replacen('{', "float s[1] = {", 1),
        "depth of this expression",
    );
    assert_refused(Hlsl, &"namespace n { ".repeat(9000), "", "nesting");
}

#[test]
fn deep_and_huge_types() {
    for language in Language::ALL {
        let structs = |like_c, wgsl, count| {
            chain(
                language.pick("struct S0 { float a; };", "struct S0 { a: f32 }"),
                language.pick(like_c, wgsl),
                count,
            )
        };
        assert_refused(
            language,
            &structs("struct S$ { S% a; };", "struct S$ { a: S% }", 99),
            "",
            "nesting of this type",
        );
        let doubling = structs("struct S$ { S% a, b; };", "struct S$ { a: S%, b: S% }", 40);
        assert_refused(language, &doubling, "", language.pick("number of parts", "size of this type"));
        let deep = language.pick(
            format!("float s{};", "[1]".repeat(99)),
            format!("var s: {};", nested(99, "array<", "f32", ", 1>")),
        );
        assert_refused(language, "", &deep, "nesting of this type");
        let huge = language.pick("float s[2000000000];", "var s: array<f32, 2000000000>;");
        assert_refused(language, "", huge, "size of this type");
    }
    assert_refused(Hlsl, &"struct S { ".repeat(9000), "", "nesting");
    assert_refused(Hlsl, "", "float s[9999][9999] = (float[9999][9999])x;", "number of parts");
}

#[test]
fn runaway_macros_and_includes() {
    assert_refused(Glsl, &chain("#define M0 x", "#define M$ M% M%", 40), "M40", "tokens made by macros");
    for language in [Hlsl, Glsl] {
        assert_refused(language, &chain("#define M0 x", "#define M$ M%", 999), "M999", "depth of macro expansion");
        assert_refused(language, "#include \"self.h\"", "", "depth of includes");
    }
}

#[test]
fn runaway_templates() {
    let recursive = |member: &str| format!("template <int N> struct S {{ {member} }};");
    let value = "static const int v = S<N + 1>::v;";
    assert_refused(Hlsl, &recursive(value), "x = S<0>::v;", "depth of template");
    assert_refused(
        Hlsl,
        &recursive(&value.replace('=', &nested(200, "", "=", " -"))),
        "x = S<0>::v;",
        "through templates",
    );
    assert_refused(
        Hlsl,
        &recursive(&nested(30, "struct A { struct B {", value, "}; };")),
        "x = S<0>::v;",
        "through templates",
    );
    assert_refused(Hlsl, "template <int N> int g() { return g<N + 1>(); }", "g<0>();", "depth of template");
    let forking = "template <int A, int B> int g() { return g<A + 1, 2 * B>() + g<A + 1, 2 * B + 1>(); }";
    assert_refused(Hlsl, forking, "g<0, 0>();", "instances of templates");
    assert_refused(
        Hlsl,
        &forking.replace("return", &nested(999, "A;", "return", "").replace("A;", "-A;")),
        "g<0, 0>();",
        "number of expressions",
    );
}

#[test]
fn calls_that_must_be_inlined() {
    let empty = "struct E {}; void g0(E e) {}";
    assert_refused(
        Hlsl,
        &chain(empty, "void g$(E e) { g%(e); }", 99),
        "E e; g99(e);",
        "calls that must be inlined",
    );
    assert_refused(
        Hlsl,
        &chain(empty, "void g$(E e) { g%(e); g%(e); }", 60),
        "E e; g60(e);",
        "after inlining",
    );
    let deep = format!("void g$(E e) {}", nested(240, "{", "g%(e);", "}"));
    assert_refused(Hlsl, &chain(empty, &deep, 60), "E e; g60(e);", "nesting of control flow");
    let first = "@group(0) @binding(0) var t: texture_2d<f32>;
        fn g0(t: texture_2d<f32>, x: f32) -> f32 { return textureLoad(t, vec2(i32(x)), 0).x; }";
    let twice = "fn g$(t: texture_2d<f32>, x: f32) -> f32 { return g%(t, g%(t, x)); }";
    assert_refused(Wgsl, &chain(first, twice, 60), "x = g60(t, x);", "after inlining");
}

#[test]
fn calls_that_need_not_be_inlined_cost_nothing() {
    let functions = chain("float g0(float x) { return x * x; }", "float g$(float x) { return g%(g%(x)); }", 60);
    assert_eq!(outcome(Glsl, &functions, "x = g60(x);"), Ok(()));
}

#[test]
fn uniformity_is_followed_through_many_loops() {
    let loops = chain("", "for (var k = 0; k < i; k++) { x += $.5; }", 5000);
    assert_eq!(outcome(Wgsl, "", &format!("{loops} x = dpdx(y);")), Ok(()));
    let tainted = "var u = 0; loop { if u > 1 { x = dpdx(y); } if x > 9 { u = 2; } if a[0] > 0 { break; } }";
    assert!(outcome(Wgsl, "", tainted).unwrap_err().contains("uniform control flow"));
}

#[test]
fn one_run_reports_many_errors_up_to_a_point() {
    for language in [Hlsl, Glsl] {
        let errors = |body: &str| outcome(language, "", body).unwrap_err().matches(": error: ").count();
        assert_eq!(
            errors("float b = p; x = b; for (int k = q; k < 1; k++) { x = k; } if (r) { x = 1; } else { x = 2; }"),
            3
        );
        assert_eq!(errors(&chain("", "x = unknown$;", 9000)), 50);
    }
}

#[test]
fn a_patch_of_a_hundred_million_vertices() {
    let source = r#"OpCapability Tessellation OpMemoryModel Logical GLSL450
        OpEntryPoint TessellationControl %main "main" %points OpExecutionMode %main OutputVertices 3
        OpDecorate %points Location 0
        %void = OpTypeVoid %action = OpTypeFunction %void %float = OpTypeFloat 32 %uint = OpTypeInt 32 0
        %count = OpConstant %uint 100000000 %point = OpTypeStruct %float %patch = OpTypeArray %point %count
        %pointer = OpTypePointer Input %patch %points = OpVariable %pointer Input
        %main = OpFunction %void None %action %start = OpLabel OpReturn OpFunctionEnd"#;
    let shader = hachure::Shader::read("patch.spvasm", source.as_bytes(), &Default::default()).unwrap();
    for target in ["glsl:330", "hlsl", "msl"] {
        let message = shader
            .write(&target.parse().unwrap(), &Default::default())
            .unwrap_err()
            .to_string();
        assert!(message.contains("parts in a stage's inputs or outputs"), "{target}: {message}");
    }
}
