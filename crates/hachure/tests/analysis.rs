//! What an editor is told. In the sources here, `$` marks the cursor.

use std::io;

use hachure::analysis::{Analysis, Item, Place};
use hachure::{Compiler, Includer, Quoting, ReadOptions, Shader};

const HEADER: &str = "#ifndef COMMON
#define COMMON
#define SCALED(value) ((value) * gain)
#define DECLARE(name) float name##_of() { return 1; }
// How bright all is.
static const float gain = 2 * 1.5;
struct Light { float3 color; float range; float dim(float by) { return range * by; } };
#endif
";

struct Header;

impl Includer for Header {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        Ok((name == "common.h").then(|| (name.into(), HEADER.into())))
    }
}

fn analyze(name: &str, marked: &str) -> (Analysis, usize) {
    let (source, compiler) = (marked.replace('$', ""), Compiler::new());
    let run = || compiler.analyze(name, source.as_bytes(), &ReadOptions::default(), &mut Header);
    // The second run shares the header with the first.
    let (cold, warm) = (run(), run());
    assert_eq!(cold.problems(), warm.problems());
    (warm, marked.find('$').unwrap_or(0))
}

fn messages(name: &str, source: &str) -> Vec<String> {
    let (analysis, _) = analyze(name, source);
    let line = |it: &hachure::Diagnostic| format!("{}: {}", it.location.as_ref().map_or(0, |at| at.line), it.message);
    analysis.problems().iter().map(|it| line(&it.diagnostic)).collect()
}

fn hover(name: &str, marked: &str) -> String {
    let (analysis, offset) = analyze(name, marked);
    assert_eq!(analysis.problems(), []);
    let hover = analysis.hover(name, offset).unwrap();
    [vec![hover.code], hover.notes].concat().join(" | ")
}

fn lines(analysis: &Analysis, places: &[Place]) -> Vec<String> {
    let line = |it: &Place| analysis.text(&it.file).unwrap()[..it.range.start].matches('\n').count() + 1;
    places.iter().map(|it| format!("{}:{}", it.file, line(it))).collect()
}

fn references(name: &str, marked: &str) -> Vec<String> {
    let (analysis, offset) = analyze(name, marked);
    let mut found = lines(&analysis, &analysis.references(name, offset));
    found[1..].sort();
    found
}

fn complete(name: &str, marked: &str) -> Vec<String> {
    let (source, cursor) = (marked.replace('$', ""), (name, marked.find('$').unwrap()));
    let found = Compiler::new().complete(name, source.as_bytes(), &ReadOptions::default(), &mut Header, cursor);
    found.into_iter().map(|it| it.name).collect()
}

#[test]
fn a_header_needs_no_entry_point() {
    assert_eq!(messages("a.hlsli", "float twice(float x) { return 2 * x; }"), [""; 0]);
    assert_eq!(messages("a.frag", "#version 450\nfloat twice(float x) { return 2 * x; }"), [""; 0]);
    assert_eq!(
        messages("a.glsl", "shared uint n;\nuint id() { return gl_LocalInvocationIndex; }"),
        [""; 0]
    );
    assert_eq!(messages("a.wgsl", "fn twice(x: f32) -> f32 { return 2 * x; }"), [""; 0]);
}

#[test]
fn a_syntax_error_hides_no_other_and_causes_none() {
    let hlsl = "float a() { return 1 }
        float b() { float x = (1 +; return x + one; }
        float c() { if (1 +) { return two; } return a() + b() + three; }
        float d() { return four;";
    let expected = [
        "1: expected `;`, found `}`",
        "2: expected an expression, found `;`",
        "3: expected an expression, found `)`",
        "3: unknown name `two`",
        "3: unknown name `three`",
        "4: expected `}`, found the end of the file",
        "4: unknown name `four`",
    ];
    assert_eq!(messages("a.hlsl", hlsl), expected);

    let glsl = "#version 450
        float a() { float x = 1 return one; }
        void main() { for (int i = 0; i <; i++) { two; } if (1 +) { three; } }";
    let expected = [
        "2: expected `;`, but found `return`",
        "2: `one` is not declared",
        "3: expected an expression, but found `;`",
        "3: `two` is not declared",
        "3: expected an expression, but found `)`",
        "3: `three` is not declared",
    ];
    assert_eq!(messages("a.frag", glsl), expected);

    let wgsl = "fn a() -> f32 { return 1.0 }
        fn b() -> f32 { let x = (1 +; let y = one; _ = x + y; return two; }
        fn c() { if 1 + { _ = three; } let z: u32 = b();
        struct S { a f32 }
        fn d(s: S) {}";
    let expected = [
        "1: expected `;`, found `}`",
        "2: expected an expression, found `;`",
        "3: expected an expression, found `{`",
        "4: expected `}`, found `struct`",
        "4: expected `:`, found `f32`",
        "2: `one` is not declared",
        "2: `two` is not declared",
        "3: `three` is not declared",
        "3: expected `u32`, found `f32`",
    ];
    assert_eq!(messages("a.wgsl", wgsl), expected);
}

#[test]
fn the_problems_are_the_compilers() {
    for (name, source) in [
        ("a.hlsl", "#include \"common.h\"\n#error no\nfloat2 main() : SV_Target { return gian; }"),
        ("a.hlsl", "float2 main() : SV_Target { return float4(1, 2, 3, 4); }"),
        ("a.frag", "#version 450\nvoid main() { normalise(vec4(1)); }"),
        ("a.wgsl", "@compute fn main() {}"),
    ] {
        let compiled = Shader::read_with_includes(name, source.as_bytes(), &ReadOptions::default(), &mut Header);
        let told = compiled.map_or_else(|error| error.diagnostics, |shader| shader.warnings().to_vec());
        let (analysis, _) = analyze(name, source);
        assert!(
            !told.is_empty() && analysis.problems().iter().map(|it| &it.diagnostic).eq(&told),
            "{source}"
        );
    }
}

#[test]
fn a_fix_mends_its_problem() {
    for (name, source, mended) in [
        (
            "a.hlsl",
            "float f(float x) { return lrep(x, x, x); }",
            "float f(float x) { return lerp(x, x, x); }",
        ),
        ("a.hlsl", "float f() { return 1 }", "float f() { return 1; }"),
        (
            "a.wgsl",
            "struct S { color: f32 }\nfn f(s: S) { _ = s.colr; }",
            "struct S { color: f32 }\nfn f(s: S) { _ = s.color; }",
        ),
        ("a.wgsl", "const a = 1h;", "enable f16;\nconst a = 1h;"),
        (
            "a.frag",
            "#version 330\r\ndouble d;",
            "#version 330\r\n#extension GL_ARB_gpu_shader_fp64 : require\r\ndouble d;",
        ),
    ] {
        let fix = analyze(name, source).0.problems()[0].fix.clone().unwrap();
        let mut text = source.to_owned();
        text.replace_range(fix.place.range, &fix.text);
        assert_eq!(text, mended);
        assert_eq!(messages(name, &text), [""; 0]);
    }
}

#[test]
fn hover_tells_types_values_offsets_and_bindings() {
    let hlsl = "#include \"common.h\"
        cbuffer Frame : register(b3, space1) { float time; float2 jitter; Light sun; };
        Texture2D<float4> map : register(t5);
        float4 main() : SV_Target { float rows[2] = {1, 2}; return map[uint2(jitter)] * sun.range * gain * rows[1]; }";
    let at = |word: &str| {
        hover(
            "a.hlsl",
            &format!("{}${}", &hlsl[..hlsl.rfind(word).unwrap()], &hlsl[hlsl.rfind(word).unwrap()..]),
        )
    };
    assert_eq!(at("gain"), "const float gain = 3.0 | How bright all is.");
    assert_eq!(at("jitter"), "float2 jitter | offset 4 | set 1, binding 3");
    assert_eq!(at("range"), "float range | offset 12");
    assert_eq!(at("map"), "Texture2D<float4> map | set 0, binding 5");
    assert_eq!(at("rows"), "float rows[2]");
    assert_eq!(
        hover("a.hlsli", "Texture2D $map : register(t5);"),
        "Texture2D<float4> map | set 0, binding 5"
    );

    let glsl = "#version 450\nlayout(set = 2, binding = 1) uniform U { float a; vec3 b; } u;\nvoid main() { u.$b; }";
    assert_eq!(hover("a.frag", glsl), "vec3 b | offset 16 | set 2, binding 1");
    assert!(
        hover("a.frag", "#version 450\nvoid main() { $mix(1., 2., 3.); }")
            .starts_with("T mix(T, T, T)\nT mix(T, T, scalar)")
    );

    let wgsl = "struct S { a: f32, b: vec2f }\n@group(1) @binding(4) var<uniform> s: S;\nconst k = vec2(1u, 2) * 3;\n";
    assert_eq!(hover("a.wgsl", &format!("{wgsl}fn f() {{ _ = s.$b; }}")), "b: vec2<f32> | offset 8");
    assert_eq!(
        hover("a.wgsl", &format!("{wgsl}fn f() {{ _ = $s.b; }}")),
        "var<uniform> s: S | set 1, binding 4"
    );
    assert_eq!(hover("a.wgsl", &format!("{wgsl}fn f() {{ _ = $k; }}")), "const k: vec2<u32> = (3, 6)");
}

#[test]
fn references_tell_namesakes_apart() {
    let overloads = "float f(float x);\nfloat f(int x) { return x; }\nfloat g() { return $f(1.5); }\nfloat f(float x) { return f(1); }";
    assert_eq!(references("a.hlsl", overloads), ["a.hlsl:1", "a.hlsl:3", "a.hlsl:4"]);
    let glsl = format!("#version 450\n{overloads}");
    assert_eq!(references("a.frag", &glsl), ["a.frag:2", "a.frag:4", "a.frag:5"]);
    let hidden = "const x = 1;\nfn f() { _ = $x;\nlet x = 2;\n_ = x; }\nfn g() { _ = x; }";
    assert_eq!(references("a.wgsl", hidden), ["a.wgsl:1", "a.wgsl:2", "a.wgsl:5"]);
    let spaced = "namespace n { typedef float T; }\ntypedef int T;\nn::$T a;\nT b;";
    assert_eq!(references("a.hlsl", spaced), ["a.hlsl:1", "a.hlsl:3"]);
}

#[test]
fn names_are_followed_through_includes_and_macros() {
    let source = "#include \"common.h\"\nfloat f(Light l) { return SCALED(l.dim(1)) +\n$gain; }";
    assert_eq!(references("a.hlsl", source), ["common.h:6", "a.hlsl:3", "common.h:3"]);
    let (analysis, offset) = analyze("a.hlsl", source);
    assert_eq!(analysis.rename("a.hlsl", offset).unwrap().len(), 3);
    let from_body = analysis.definitions("common.h", HEADER.find("gain").unwrap());
    assert_eq!(lines(&analysis, &from_body), ["common.h:6"]);
    assert_eq!(
        lines(&analysis, &analysis.definitions("a.hlsl", source.find("SCALED").unwrap())),
        ["common.h:3"]
    );
    assert_eq!(
        lines(&analysis, &analysis.definitions("a.hlsl", source.find("dim").unwrap())),
        ["common.h:7"]
    );

    let pasted = "#include \"common.h\"\nDECLARE(size)\nfloat f() { return $size_of(); }";
    let (analysis, offset) = analyze("a.hlsl", pasted);
    assert_eq!(lines(&analysis, &analysis.definitions("a.hlsl", offset)), ["a.hlsl:2"]);
    assert_eq!(
        analysis.rename("a.hlsl", offset).unwrap_err(),
        "a macro pastes the name `size_of` together, at a.hlsl:2"
    );

    let shared = "#include \"common.h\"\nfloat f() { return SCALED(1); }\nfloat g(float $gain) { return SCALED(1); }";
    let (analysis, offset) = analyze("a.hlsl", shared);
    assert_eq!(
        analysis.rename("a.hlsl", offset).unwrap_err(),
        "the `gain` at common.h:3 names something else too"
    );
}

#[test]
fn completion_knows_members_and_scopes() {
    let hlsl = |rest: &str| {
        complete(
            "a.hlsl",
            &format!("#include \"common.h\"\nTexture2D t;\nvoid f(Light l[2]) {{ {rest}\n}}"),
        )
    };
    assert_eq!(hlsl("l[0].$"), ["color", "range", "dim"]);
    assert_eq!(hlsl("if (missing < max(1, l[1].ra$"), ["color", "range", "dim"]);
    assert_eq!(hlsl("l[0].color.$\nfloat a;"), ["x", "y", "z", "xy", "xyz", "r", "g", "b", "rg", "rgb"]);
    assert!(hlsl("t.$").contains(&"SampleLevel".into()));
    assert_eq!(hlsl("// l[0].$"), [""; 0]);
    let names = hlsl("{ int gone; } for (int i;;) {} int near; $; int later;");
    assert_eq!(names[..4], ["near", "l", "f", "t"]);
    for (name, is_offered) in
        [("SCALED", true), ("saturate", true), ("gone", false), ("i", false), ("later", false), ("color", false)]
    {
        assert_eq!(names.contains(&name.into()), is_offered, "{name}");
    }
    assert_eq!(complete("a.hlsl", "namespace n { int a; void b() {} }\nvoid f() { n::$ }"), ["a", "b"]);

    assert_eq!(
        complete("a.frag", "#version 450\nstruct S { int a, b; } s;\nvoid main() { float(s.$ }"),
        ["a", "b"]
    );
    let names = complete("a.frag", "#version 450\nvoid main() { $ }");
    assert!(names.contains(&"gl_FragCoord".into()) && !names.contains(&"gl_VertexIndex".into()));

    assert_eq!(complete("a.wgsl", "fn f(s: S) { s.$\n}\nstruct S { a: f32, b: f32 }"), ["a", "b"]);
    assert_eq!(complete("a.wgsl", "fn f(s: vec2f) { let a = s.$ }"), ["x", "y", "xy", "r", "g", "rg"]);
    assert_eq!(complete("a.wgsl", "fn f(s: f32) { $ }\nconst later = 1;")[..3], ["s", "f", "later"]);
}

#[test]
fn signatures_follow_the_cursor() {
    let (analysis, offset) = analyze("a.hlsl", "float f(float a, out int b[2]);\nvoid g() { f(max(1, 2), ($");
    let call = analysis.signatures("a.hlsl", offset).unwrap();
    let signature = &call.signatures[0];
    assert_eq!(signature.label, "float f(float a, out int b[2])");
    assert_eq!(&signature.label[signature.parameters[call.argument].clone()], "out int b[2]");
    for (name, source, label) in [
        (
            "a.frag",
            "#version 450\nvoid main() { textureLod($",
            "textureLod(sampler, coordinate, level)",
        ),
        ("a.wgsl", "fn f() { clamp($", "fn clamp(T, T, T)"),
    ] {
        let (analysis, offset) = analyze(name, source);
        assert_eq!(analysis.signatures(name, offset).unwrap().signatures[0].label, label);
    }
}

#[test]
fn the_outline_nests_and_skipped_lines_are_known() {
    fn spell(items: &[Item]) -> String {
        items.iter().map(|it| format!("{}({})", it.name, spell(&it.children))).collect()
    }
    let source =
        "#define A 1\nnamespace n { struct S { int a, b; void m(int p) { int q; } }; }\ncbuffer C { float c; };
#if A\nint yes;\n#elif B\nint no;\n#else\nint nor;\n#endif\n";
    let (analysis, _) = analyze("a.hlsl", source);
    assert_eq!(spell(&analysis.outline("a.hlsl")), "A()n(S(a()b()m()))C(c())yes()");
    let skipped: Vec<&str> = analysis.inactive("a.hlsl").into_iter().map(|range| &source[range]).collect();
    assert_eq!(skipped, ["int no;", "int nor;"]);
}

/// Asks everything of every text that typing an example passes through, in steps.
#[test]
fn no_prefix_panics() {
    let compiler = Compiler::new();
    let mut count = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.to_str().unwrap();
        if hachure::Language::detect(name, &[]).is_none() {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        for (end, _) in text.char_indices().step_by(41) {
            let (options, includer) = (&ReadOptions::default(), &mut hachure::FileIncluder::default());
            let analysis = compiler.analyze(name, &text.as_bytes()[..end], options, includer);
            let near = end.saturating_sub(9);
            _ = (analysis.hover(name, near), analysis.references(name, near), analysis.rename(name, near));
            _ = (analysis.signatures(name, end), analysis.outline(name), analysis.inactive(name));
            count += compiler
                .complete(name, &text.as_bytes()[..end], options, includer, (name, end))
                .len();
        }
    }
    assert!(count > 1000);
}
