//! What is refused, and how.

use hachure::Stage;

use crate::{assert_has, read};

fn refusal(source: &str) -> String {
    read(source, Some(Stage::Fragment), |_| {})
        .err()
        .unwrap_or_else(|| panic!("accepted: {source}"))
        .to_string()
}

#[test]
fn wrong_programs_are_refused_at_their_line() {
    let cases = [
        ("", "float x = lrep(0, 1, 2);", "did you mean `lerp`?"),
        ("", "flaot x;", "did you mean `float`?"),
        ("struct S { float color; };", "S s; s.colour = 1;", "did you mean `color`?"),
        ("", "float2 v; v.z = 1;", "`float2` has no member `z`"),
        ("", "float2 v; v.xx = 1;", "repeats a lane"),
        ("", "float3 v = float2(1, 2);", "`float2` cannot be converted to `float3`"),
        ("", "float3 v = float3(1, 2);", "too few elements"),
        ("", "int a[2]; a[2] = 0;", "out of bounds"),
        ("float k;", "k = 1;", "`k` is constant"),
        ("Texture2D t;", "t[uint2(0, 0)] = 0;", "read-only"),
        ("void f(out float x) { x = 0; }", "f(1.0);", "cannot be written to"),
        ("void f(float2 a, int b) {}", "f(1);", "candidate: `void f(float2, int)`"),
        ("void f(int2 a) {} void f(int3 a) {}", "f(1);", "ambiguous"),
        ("Texture2D t; SamplerComparisonState s;", "t.Sample(s, 0);", "no overload of `Sample`"),
        ("", "bool2 b; if (b) {}", "use `any` or `all`"),
        ("", "bool2 b = bool2(1, 0) && true;", "use `and(a, b)`"),
        ("", "float x = 1.5 << 1;", "needs integers"),
        ("", "int x; int x;", "already defined"),
        (
            "",
            "int n = 1; struct S { int m; int get() { return n; } }; S s; s.get();",
            "`n` belongs to another function",
        ),
        ("", "break;", "must be in a loop"),
        ("", "switch (1) { case 1: case 1: break; }", "already in the `switch`"),
        ("", "int x; InterlockedAdd(x, 1);", "needs `groupshared`"),
        ("StructuredBuffer<uint> b;", "InterlockedAdd(b[0], 1);", "read-only"),
        ("template <typename T> void f(T a, T b) {}", "f(1.0f, true);", "do not agree"),
        ("enum class E { A };", "int x = E::A;", "cannot be converted"),
        ("", "_Static_assert(sizeof(float) == 8, \"too small\");", "too small"),
        ("", "float x = 1 +;", "expected an expression, found `;`"),
    ];
    for (declarations, statement, message) in cases {
        assert_has(
            &refusal(&format!("{declarations} void main() {{\n{statement}\n}}")),
            &["test.hlsl:2:", message],
        );
    }
}

#[test]
fn wrong_declarations_are_refused() {
    let cases = [
        ("float f(bool b) { if (b) return 1; } void main() {}", "can end without returning"),
        (
            "int f(bool b) { do { if (b) continue; return 1; } while (!b); } void main() {}",
            "can end without returning",
        ),
        (
            "struct S { static const int x = 1; }; const int S::x = 4; void main() {}",
            "`x` cannot be given a value",
        ),
        ("int f(int n) { return f(n); } int main() : SV_Target { return f(1); }", "cannot recurse"),
        ("int f(); int main() : SV_Target { return f(); }", "never defined"),
        ("void main(float x) {}", "`x` needs a semantic"),
        ("void main(float x : A4294967296) {}", "does not fit 32 bits"),
        ("void main(float x : A, float y : a0) {}", "repeats the semantic"),
        ("float main() : SV_Traget { return 0; }", "did you mean `SV_Target`?"),
        ("void main(uint i : SV_GroupIndex) {}", "cannot be an input of a fragment shader"),
        (
            "cbuffer C { float4 a : packoffset(c0); float b : packoffset(c0.y); } void main() {}",
            "overlaps",
        ),
        ("[numthreads(1.5, 1, 1)] void other() {} void main() {}", "must be an integer"),
        (
            "groupshared int n; void main() { n = 1; }",
            "`n` cannot be used: the fragment stage has no shared memory",
        ),
        ("Texture2D t : register(b0); void main() {}", "this kind of register"),
        (
            "float4 first() : SV_Target { return 0; } float4 second() : SV_Target { return 1; }",
            "`first`, `second`",
        ),
    ];
    for (source, message) in cases {
        assert_has(&refusal(source), &[message]);
    }
}

#[test]
fn one_run_reports_each_mistake_once() {
    let text = refusal("Nope a;\nvoid main() {\nfloat x = a.b;\nx = y;\nx = z;\n}");
    assert_eq!(text.matches("error:").count(), 3, "{text}");
    assert_eq!(refusal("void main() {\nint a = ;\nint b = );\n}").matches("error:").count(), 2);
}

#[test]
fn implicit_truncation_is_a_warning() {
    let shader = read("float2 main(float4 v : V) : SV_Target { return v; }", None, |_| {}).unwrap();
    assert_has(&shader.warnings()[0].to_string(), &["implicit truncation from `float4` to `float2`"]);
}

#[test]
fn a_named_built_in_must_exist_in_its_stage() {
    let source = r#"int main([[vk::builtin("DrawIndex")]] int draw : DRAW) : SV_Target { return draw; }"#;
    assert!(refusal(source).contains("a fragment shader has no built-in `DrawIndex`"));
}

#[test]
fn a_hit_shader_takes_one_payload_and_one_set_of_attributes() {
    let compile = |extra: &str| {
        let source = format!("struct S {{ float2 v; }}; void main(inout S p, S a{extra}) {{ p.v = a.v; }}");
        read(&source, Some(Stage::AnyHit), |_| {})
            .map(drop)
            .map_err(|error| error.to_string())
    };
    assert_eq!(compile(""), Ok(()));
    assert_has(&compile(", S b").unwrap_err(), &["`b` cannot be used", "only one set of hit attributes"]);
    assert_has(
        &compile(", inout S q").unwrap_err(),
        &["`q` cannot be used", "only one incoming ray payload"],
    );
}

#[test]
fn what_is_ignored_draws_a_warning() {
    let warnings = |source: &str| -> Vec<String> {
        let shader = read(source, Some(Stage::Fragment), |_| {}).unwrap();
        shader.warnings().iter().map(ToString::to_string).collect()
    };
    assert_has(
        &warnings("[[vk::Binding(3)]] Texture2D t; void main() {}")[0],
        &["unknown attribute `Binding`"],
    );
    assert_has(&warnings("void main() { int a{5}; }")[0], &["braces without `=` are ignored"]);
    assert_eq!(
        warnings("SamplerState s { Filter = LINEAR; }; [EarlyDepthStencil] void main() {}"),
        [""; 0]
    );
}
