//! A file as people really save it gives the same result as a clean one.

use crate::Language;

#[test]
fn marks_line_endings_and_old_comments_change_nothing() {
    for language in Language::ALL {
        let clean = language.shader("// caf?", "x = f(x); /* ? */");
        let expected = language.compile(clean.as_bytes()).unwrap();
        let latin = clean.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect();
        let texts = [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace(' ', "\t")];
        for source in texts.map(String::into_bytes).into_iter().chain([latin]) {
            assert_eq!(language.compile(&source).as_ref(), Ok(&expected), "{language:?}");
        }
    }
}

#[test]
fn names_outside_ascii_are_kept() {
    for language in Language::ALL {
        let source = language.shader("", &format!("{} größe_光 = x; x += größe_光;", language.pick("float", "var")));
        let module = language.compile(source.as_bytes()).unwrap();
        assert!(String::from_utf8_lossy(&module).contains("größe_光"), "{language:?}");
    }
}

#[test]
fn an_include_path_may_have_backslashes() {
    for language in [Language::Hlsl, Language::Glsl] {
        let compile = |head| language.compile(language.shader(head, "x *= HALF;").as_bytes()).unwrap();
        for head in [r#"#include "dir\half.h""#, r#"#include "dir\\half.h""#, r"#include <dir\half.h>"] {
            assert_eq!(compile(head), compile("#define HALF 0.5"));
        }
    }
}

#[test]
fn utf_16_is_named() {
    for language in Language::ALL {
        assert!(language.compile(b"\xff\xfe/\0/\0").unwrap_err().contains("UTF-16"));
    }
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    for language in Language::ALL {
        let wrong = language.shader("// one\n// two", "x = missing;");
        let refusal = |source: &str| language.compile(source.as_bytes()).unwrap_err();
        assert_eq!(refusal(&wrong.replace('\n', "\r")), refusal(&wrong), "{language:?}");
    }
}
