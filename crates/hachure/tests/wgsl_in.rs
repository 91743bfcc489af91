//! Reading WGSL: what is accepted, what constants come to, what code is made, and what is refused and why.

use hachure::{Options, ReadOptions, Shader};

fn compile(source: &str, target: &str) -> Result<String, String> {
    let shader = Shader::read("test.wgsl", source.as_bytes(), &ReadOptions::default()).map_err(|it| it.to_string())?;
    let output = shader
        .write(&target.parse().unwrap(), &Options::default())
        .map_err(|it| it.to_string())?;
    Ok(output.text().unwrap().to_owned())
}

/// A compute shader with `body`, after `declarations`.
fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "{declarations}\n@group(0) @binding(0) var<storage, read_write> o: array<i32>;
        @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) id: u32) {{ {body} }}"
    )
}

#[test]
fn constant_expressions_have_the_right_values() {
    for truth in [
        "1 + 2 * 3 - 8 / 3 == 5",
        "-7 % 3 == -1",
        "1--1 == 2",
        "(1 << 40) >> 38 == 4",
        "2147483647i + 1i == -2147483648",
        "0x1.8p1 == 3 && 0x1f == 31 && .5e1f == 5",
        "16777217 == 16777217.0 && 16777217f == 16777216f",
        "i32(1e20f) == 2147483520 && u32(-1f) == 0 && i32(-2.9) == -2",
        "bitcast<u32>(1f) == 0x3f800000",
        "all(mat2x2(1, 2, 3, 4) * vec2(1, 1) == vec2(4, 6))",
        "array(1, 2.5)[0] / 2 == 0.5",
        "vec4(1, vec2(2, 3), 4).wzy.y == 3",
        "countLeadingZeros(0) == 32 && countLeadingZeros(-1) == 0 && countTrailingZeros(8u) == 3",
        "extractBits(-16, 2, 4) == -4 && insertBits(0u, 7u, 4, 2) == 48",
        "frexp(8.0).exp == 4 && modf(-1.5).fract == -0.5",
        "pack4xI8Clamp(vec4(-200, 1, 2, 200)) == 0x7f020180 && unpack4xI8(0x80u).x == -128",
        "dot4U8Packed(0x0102u, 0x0304u) == 11",
        "round(2.5) == 2 && select(1, 2, true) == 2",
        "true || 1 / 0 == 0",
    ] {
        assert_eq!(compile(&kernel(&format!("const_assert {truth};"), ""), "ir").err(), None, "{truth}");
        let denied = compile(&kernel(&format!("const_assert !({truth});"), ""), "ir");
        assert!(denied.unwrap_err().contains("assertion is false"), "{truth}");
    }
}

#[test]
fn emits_what_the_language_defines() {
    for (declarations, body, wanted) in [
        ("", "o[0] = o[1] / o[2];", "OpSelect"),
        ("", "o[0] = o[1] << id;", "OpBitwiseAnd"),
        ("", "o[0] = i32(bitcast<f32>(id));", "FClamp"),
        ("var<workgroup> w: array<atomic<i32>, 20>;", "o[0] = atomicLoad(&w[1]);", "OpAtomicStore"),
        ("@id(7) override n = 4; var<workgroup> w: array<i32, n * 2>;", "o[0] = w[1];", "SpecId 7"),
        ("override a = 1.0; override b = sin(a); var<private> p = b * 2;", "o[0] = i32(p);", "Sin"),
        ("fn f(p: ptr<storage, i32, read_write>) { *p += 1; }", "f(&o[id]);", "OpIAdd"),
        (
            "",
            "loop { let n = o[0]; if n > 3 { continue; } continuing { break if n > 1; } }",
            "OpLoopMerge",
        ),
        ("", "var v = vec3(1); v.zx = vec2(o[1], 2); o[0] = v.z;", "OpStore"),
        ("const a = b; const b = 77; /* /* nested */ */", "let vec2 = a; o[0] = vec2;", " 77"),
        (
            "var<workgroup> w: i32;",
            "if workgroupUniformLoad(&w) > 0 { storageBarrier(); }",
            "OpControlBarrier",
        ),
        (
            "",
            "var n = id; if id > 1 { n++; } n = 2; if n > 1 { workgroupBarrier(); }",
            "OpControlBarrier",
        ),
    ] {
        let text = compile(&kernel(declarations, body), "spvasm").unwrap();
        assert!(text.contains(wanted), "{body}\n{text}");
    }
    let unguarded = compile(&kernel("", "o[0] = (o[1] / 3) << 2;"), "spvasm").unwrap();
    assert!(!unguarded.contains("OpSelect") && !unguarded.contains("OpBitwiseAnd"), "{unguarded}");
}

#[test]
fn refuses_with_the_reason() {
    for (declarations, body, reason) in [
        ("", "let x: u32 = -1;", "does not fit"),
        ("", "o[0] /= 0;", "division by zero"),
        ("const a = 9223372036854775807 + 1;", "", "overflows"),
        ("const a = pow(-1, 2);", "", "base is negative"),
        ("const a = 0x1p-200f;", "", "exactly"),
        ("struct S { a: array<f32, 2> } var<immediate> s: S;", "", "no arrays"),
        ("const a = sqrt(-1);", "", "no finite value"),
        ("", "let x = 1 & 2 | 3;", "needs parentheses"),
        ("", "let x = 1; x = 2;", "only a variable"),
        ("", "var v = vec2(1); let p = &v.x;", "has no address"),
        ("", "let x = 1h;", "enable f16"),
        ("", "let x = lenght(1.0);", "did you mean `length`"),
        ("", "max(1, 2);", "must be used"),
        ("", "let x = dpdx(1.0);", "compute shader"),
        ("", "loop {}", "nothing leaves"),
        (
            "",
            "loop { continue; let n = 1; continuing { break if n > 0; } }",
            "skips its declaration",
        ),
        ("fn f() { g(); } fn g() { f(); }", "", "depends on itself"),
        ("fn f() -> i32 { if true { return 1; } }", "", "without returning"),
        ("@group(1) @binding(0) var<uniform> u: bool;", "", "booleans"),
        ("@group(0) @binding(0) var<uniform> u: i32;", "o[0] = u;", "same binding"),
        (
            "fn f(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; }",
            "var x = 1; f(&x, &x);",
            "another way",
        ),
        ("", "if id > 1 { return; } workgroupBarrier();", "uniform control flow"),
        (
            "",
            "var n = 0u; for (var i = 0; i < 4; i++) { if n > 0 { workgroupBarrier(); } n = id; }",
            "uniform control",
        ),
        (
            "fn f(n: u32) { if n > 0 { workgroupBarrier(); } }",
            "f(1); f(id);",
            "uniform control flow",
        ),
        (
            "fn f(p: ptr<function, i32>) { *p = o[0]; }",
            "var n = 0; f(&n); if n > 0 { storageBarrier(); }",
            "uniform",
        ),
    ] {
        let message = compile(&kernel(declarations, body), "ir").unwrap_err();
        assert!(
            message.contains(reason) && message.contains("test.wgsl:"),
            "{declarations} {body}\n{message}"
        );
    }
}

#[test]
fn a_filter_allows_derivatives_in_varying_control_flow() {
    let shader = |filter: &str| {
        let body = format!("{filter} if x > 0 {{ return dpdx(x); }} return 0;");
        compile(
            &format!("@fragment fn main(@location(0) x: f32) -> @location(0) f32 {{ {body} }}"),
            "spvasm",
        )
    };
    assert!(shader("").unwrap_err().contains("derivative_uniformity"));
    assert!(shader("@diagnostic(off, derivative_uniformity)").unwrap().contains("OpDPdx"));
}

#[test]
fn refuses_what_is_too_deep() {
    let many = |text: &str| text.repeat(10_000);
    for body in [format!("_ = {}1;", many("(")), many("{"), many("if true {} else { ")] {
        assert!(compile(&kernel("", &body), "ir").unwrap_err().contains("exceeds the limit"));
    }
}

#[test]
fn a_built_in_that_a_guard_brings_is_flat_in_a_module_of_several_stages() {
    let source = "enable subgroups; @group(0) @binding(0) var<storage, read_write> n: u32;
        @compute @workgroup_size(1) fn count() {}
        @fragment fn shade() { var mask = 1u; n = subgroupShuffleXor(1u, mask); }";
    let mut options = Options::default();
    options.robust = true;
    let shader = Shader::read("test.wgsl", source.as_bytes(), &ReadOptions::default()).unwrap();
    let output = shader.write(&"spvasm".parse().unwrap(), &options).unwrap();
    let text = output.text().unwrap();
    assert!(text.contains("BuiltIn Subgroup"), "{text}");
    assert_eq!(text.matches(" Flat").count(), text.matches("BuiltIn Subgroup").count(), "{text}");
}

#[test]
fn a_guarded_pointer_is_not_read_before_its_guard() {
    let branches = |declarations, body| {
        let text = compile(&kernel(declarations, body), "spvasm").unwrap();
        text.matches("OpBranchConditional").count()
    };
    assert_eq!(branches("", "let p = &o[id]; o[0] = i32(id < 4 && *p > 0);"), 1);
    let guarded = "fn f(p: ptr<function, i32>, ok: bool) -> bool { return ok && *p > 0; }";
    assert_eq!(branches(guarded, "var a = array(1, 2); o[0] = i32(f(&a[id], id < 2));"), 1);
    assert_eq!(branches("", "var a = array(1, 2); let p = &a[1]; o[0] = i32(id < 4 && *p > 0);"), 0);
}
