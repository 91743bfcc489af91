//! Inputs that are deep or large get a result or a refusal, and never take the process with them.

use hachure::Stage;

use crate::read;

/// Whether `source` compiles, or else the message. Frames are several times larger without optimisation.
fn outcome(source: String) -> Result<(), String> {
    let stack = if cfg!(debug_assertions) { 16 << 20 } else { 1 << 20 };
    let compile = move || read(&source, Some(Stage::Fragment), |_| {}).map(drop).map_err(|error| error.to_string());
    std::thread::Builder::new().stack_size(stack).spawn(compile).unwrap().join().unwrap()
}

fn in_main(body: &str) -> String {
    format!("float f(float x) {{ return x; }} float main(float x : X) : SV_Target {{ {body} return x; }}")
}

fn nestings(depth: usize) -> Vec<String> {
    let nested =
        |open: &str, core: &str, close: &str| [open.repeat(depth), core.to_owned(), close.repeat(depth)].concat();
    let expressions = [
        nested("(", "x", ")"),
        nested("- ", "x", ""),
        nested("x + ", "x", ""),
        nested("f(", "x", ")"),
        nested("sin(", "x", ")"),
        nested("", "x", ".x"),
        nested("x = ", "x", ""),
    ];
    let statements = [
        nested("{", "", "}"),
        nested("if (x > 0) ", "x++;", ""),
        nested("if (x > 0) x++; else ", ";", ""),
        nested("while (x > 0) ", "x--;", ""),
    ];
    expressions.iter().map(|it| format!("x = {it};")).chain(statements).map(|body| in_main(&body)).collect()
}

#[test]
fn deep_nesting_compiles_below_the_limits() {
    for source in nestings(240) {
        assert_eq!(outcome(source), Ok(()));
    }
    assert_eq!(outcome(in_main(&format!("x = {}x;", "x + ".repeat(500)))), Ok(()));
}

#[test]
fn deep_nesting_is_refused_above_them() {
    let others = [
        "namespace n { ".repeat(9000),
        "struct S { ".repeat(9000),
        (0..40).fold("struct S0 {};".to_owned(), |text, n| format!("{text} struct S{} {{ S{n} a, b; }};", n + 1)),
        format!("float a{};", "[1]".repeat(9000)),
        format!("template <typename T> struct B {{ T t; }}; {}int{} b;", "B<".repeat(900), ">".repeat(900)),
        in_main(&format!("float a[1] = {};", "{".repeat(9000))),
    ];
    for source in nestings(9000).into_iter().chain(others) {
        assert!(outcome(source).unwrap_err().contains("exceeds the limit"));
    }
}

#[test]
fn runaway_templates_and_huge_values_are_refused() {
    let sources = [
        "template <int N> struct S { static const int v = S<N + 1>::v; }; static int n = S<0>::v; void main() {}",
        "template <int N> int f() { return f<N + 1>(); } void main() { f<0>(); }",
        "template <int A, int B> int f() { return f<A + 1, 2 * B>() + f<A + 1, 2 * B + 1>(); } void main() { f<0, 0>(); }",
        "float main(float x : X) : SV_Target { float a[9999][9999] = (float[9999][9999])x; return a[1][1]; }",
    ];
    for source in sources {
        assert!(outcome(source.into()).unwrap_err().contains("exceeds the limit"), "{source}");
    }
}
