//! Source text against the text or the messages that it gives.

use base::{Diagnostics, SourceMap};
use hachure_preprocess::Language::{self, Glsl, Hlsl};
use hachure_preprocess::{Includer, Input, Quoting};

struct Headers;

impl Includer for Headers {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>> {
        let text = match name {
            "dir/plain.h" => "plain",
            "once.h" => "#pragma once\nonce",
            "guarded.h" => "#ifndef G\n#define G\nguarded\n#endif\n",
            "half.h" => "#ifndef H\n#define H\n#else\nagain\n#endif",
            "self.h" => "#include \"self.h\"\n#include \"self.h\"",
            _ => return Ok(None),
        };
        Ok(Some((name.into(), text.into())))
    }
}

/// The text, and the messages.
fn run(language: Language, source: &str) -> (String, String) {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let (file, defines) = (sources.add("main", source).unwrap(), &[("TWICE(x)".into(), "x x".into())]);
    let mut input = Input {
        sources: &mut sources,
        file,
        version: None,
        defines,
        includer: &mut Headers,
        diagnostics: &mut diagnostics,
        expands_before_pasting: false,
        headers: None,
    };
    let text = input.text(language, &|name| (name == "GL_EXT_a").then(|| " 1".into()));
    (
        text.unwrap_or_default(),
        diagnostics
            .iter()
            .map(|it| format!("{:?}: {}\n", it.severity, it.message))
            .collect(),
    )
}

#[track_caller]
fn gives(language: Language, source: &str, expected: &str) {
    let (text, messages) = run(language, source);
    let words: Vec<_> = text
        .lines()
        .filter(|it| !it.starts_with("#line"))
        .flat_map(str::split_whitespace)
        .collect();
    assert_eq!((words.join(" ").as_str(), messages.as_str()), (expected, ""));
}

#[track_caller]
fn says(language: Language, source: &str, expected: &str) {
    let messages = run(language, source).1;
    assert!(messages.contains(expected), "{messages}");
}

#[test]
fn lexes() {
    gives(Hlsl, "a\\\r\nb +\\\n= 1\\\n2 /\\\n* x *\\\n/ é // c \\\n d", "ab += 12 é");
    gives(Hlsl, "#define N 2\n#define INF 3\n0xE+N 1e+N 1.#INF ^^", "0xE +2 1e+N 1.#INF ^ ^");
    gives(Glsl, "a ^^ b", "a ^^ b");
    gives(Hlsl, "a a // b\ra // c \\ d\n#define E 1\na // e \\\n f\nE // g", "a a a a 1");
    gives(Hlsl, "#if 0\na \\\n#else\nb 'c\r#else\nx\n#endif", "x");
    gives(Hlsl, "#if 0\nit's @\n\"/*\"\n#what\n/*\n#else\n*/\n#if (\n#endif\n#else\nx\n#endif", "x");
    let indented = "z z\r\n\t\t#define E 1\r\n \t E\n\\\n\t#undef E\n                    E a_word_of_three_chunks\n";
    gives(Hlsl, &indented.repeat(2), &["z z 1 E a_word_of_three_chunks"; 2].join(" "));
    says(Hlsl, "a @", "unexpected character `@`");
    says(Hlsl, "/* a", "never closed");
}

#[test]
fn rescans() {
    gives(Hlsl, "#define A A B\n#define B A\nTWICE(A) TWICE", "A A A A TWICE");
    gives(Hlsl, "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g");
    gives(
        Hlsl,
        "#define T TWICE\nT\n(\n#if 1\n(a,b)\n#endif\n) TWICE(TWICE(__COUNTER__))",
        "(a,b) (a,b) 0 0 0 0",
    );
    gives(Hlsl, "#define M -1\n-M", "- - 1");
    gives(Hlsl, "#define S t\nt S\n#define t 1\nS\n#undef t\nS S", "t t 1 t t");
    gives(Hlsl, "#define S S\n#define O 1\nS S O O", "S S 1 1");
    says(Hlsl, "TWICE(1, 2)", "too many arguments");
}

#[test]
fn pastes_and_stringizes() {
    gives(
        Hlsl,
        "#define C(a,b,c) a##b##c\n#define X 1\nC(X,,2) C(,,) C(,X,) C(<,<,=) C(a,.,b)",
        "X2 1 <<= a . b",
    );
    gives(Hlsl, "#define S(x) #x\nS( a  +\n\"\\n\" )", r#""a + \"\\n\"""#);
    gives(
        Hlsl,
        "#define V(a,...) [a,##__VA_ARGS__ __VA_OPT__(;a##a)]\nV(x) V(x,1,2)",
        "[x] [x, 1,2; xx]",
    );
    says(Glsl, "#define C(a,b) a##b\nC(a,+)", "not one token");
}

#[test]
fn evaluates_conditions() {
    for condition in [
        "1 + 2 * 3 == 7 && 1 << 40 > 010 && -7 / 2 == -3",
        "-1 > 0u && (0 ? 1 / 0 : 2) == 2 || 1 % 0",
        "defined TWICE && !defined(X) && !X && true && '\\n' == 10",
        "__has_include(<dir/plain.h>) && !__has_include(\"none.h\")",
    ] {
        gives(Hlsl, &format!("#if 0\n#elif {condition}\nyes\n#elif 1 / 0\n#else\nno\n#endif"), "yes");
    }
    says(Hlsl, "#if 1 / 0\n#endif", "division by zero");
    says(Hlsl, "#if 1", "no `#endif`");
}

#[test]
fn includes() {
    let twice = |name| format!("#include {name}\n#include {name}\n");
    let source = ["P", "<once.h>", "\"guarded.h\"", "<half.h>"].map(twice).concat();
    let source = format!("#define P \"dir\\plain.h\"\n{source}#undef G\n#include <guarded.h>");
    gives(Hlsl, &source, "plain plain once guarded again guarded");
}

#[test]
fn obeys_lines_and_pragmas() {
    gives(Hlsl, "#line 7 \"a\\\\b\"\n__LINE__ __FILE__\n# 20 \"c\" 1\n__LINE__", r#"7 "a\\b" 20"#);
    gives(
        Hlsl,
        "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA",
        "A 1",
    );
    gives(Hlsl, "a _Pragma(\"pack(TWICE(1))\") b", "a #pragma pack (TWICE (1)) b");
    assert_eq!(run(Hlsl, "a\n\n  b(c);\n#include <once.h>").0, "a\n\n  b(c);\n#line 2 \"once.h\"\nonce\n");
}

#[test]
fn follows_glsl() {
    let source = "#version 310 es\n#line 5 3\n__VERSION__ GL_ES GL_EXT_a GL_EXT_b __LINE__ __FILE__";
    gives(Glsl, source, "#version 310 es 310 1 1 GL_EXT_b 5 3");
    says(Glsl, "#version 300 es\n#if X\n#endif", "`X` is not defined");
    says(Glsl, "#undef GL_EXT_a", "reserved");
    let extension = "#extension GL_EXT_spirv_intrinsics : enable";
    gives(Glsl, &format!("{extension}\n#define GL_EXT_a 1\nGL_EXT_a"), &format!("{extension} 1"));
    says(Glsl, "a\n#version 450", "must come before");
    says(Glsl, "#define A 1\n#define A 2", "Error: the macro `A` is redefined");
    says(Hlsl, "#define A 1\n#define A 2", "Warning: the macro `A` is redefined");
}

#[test]
fn keeps_to_limits_on_a_small_stack() {
    let nest = |open: &str, count| format!("{}x{}", open.repeat(count), ")".repeat(count));
    let checks = move || {
        says(Hlsl, &nest("TWICE(", 40), "tokens made by macros");
        says(
            Hlsl,
            &format!("#define C(x) x##x\n#define D(x) C(x)\n{}", nest("D(", 40)),
            "tokens made by macros",
        );
        says(Hlsl, &nest("TWICE(", 1000), "depth of macro expansion");
        says(Hlsl, &format!("#if {}\n#endif", nest("(", 1000)), "depth of this expression");
        says(Hlsl, "#include <self.h>", "depth of includes");
    };
    std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(checks)
        .unwrap()
        .join()
        .unwrap();
}
