//! Which includes are checked once, and which again. That results stay the same is tested through `hachure::Compiler`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use base::{Diagnostics, Interner, SourceMap};
use hachure_preprocess::{Checked, FrontEnd, Headers, Includer, Input, Language, Quoting, Unit};

/// Counts the tokens that it is given to check.
struct Counter(Arc<AtomicUsize>);

impl FrontEnd for Counter {
    type Setting = ();

    fn empty((): &(), _: Arc<Interner>, _: bool) -> Self {
        Self(Arc::default())
    }
}

impl Checked for Counter {
    fn extend(self: Arc<Self>, unit: Unit, _: Arc<Interner>) -> Option<Arc<dyn Checked>> {
        self.0.fetch_add(unit.tokens.len() - 1, Ordering::Relaxed);
        Some(self)
    }
}

struct Files;

impl Includer for Files {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>> {
        let text = match name {
            "base" => "#pragma once\n#ifdef WIDE\n#endif\na b c;",
            "object" => "#include \"base\"\n#if LIT\n#endif\nd;",
            _ => "#line 7\ne;",
        };
        Ok(Some((name.into(), text.into())))
    }
}

#[test]
fn checks_a_header_again_only_for_a_macro_that_it_meets() {
    let headers = Headers::new(1 << 30);
    let mut before = 0;
    // Each has the tokens that are newly checked as headers, and those that are left to the shader itself.
    for (source, expected) in [
        ("#include \"base\"\nx;", (4, 2)),
        ("#define OTHER 1\n#include \"base\"\ny;", (0, 2)),
        ("#define WIDE\n#include \"base\"", (4, 0)),
        ("#define LIT 1\n#include \"object\"\n#include \"base\"", (2, 0)),
        ("#define LIT 2\n#include \"object\"", (2, 0)),
        ("// moved\n#define LIT 1\n#include \"object\"", (0, 0)),
        ("x;\n#include \"base\"", (6, 0)),
        ("x;\n#include \"base\"\ny;", (0, 2)),
        ("x {\n#include \"base\"\n}", (0, 7)),
        ("#include \"renumbered\"", (0, 2)),
    ] {
        let (sources, diagnostics) = (&mut SourceMap::default(), &mut Diagnostics::default());
        let file = sources.add("main", source).unwrap();
        let mut input = Input {
            sources,
            file,
            version: None,
            defines: &[],
            includer: &mut Files,
            diagnostics,
            expands_before_pasting: false,
            headers: Some(&headers),
        };
        let rest = input
            .tokens_after_headers::<Counter>(Language::Hlsl, &|_| None, &(), None)
            .unwrap();
        let checked = rest.start.unwrap().0.load(Ordering::Relaxed);
        assert_eq!((checked - before, rest.unit.tokens.len() - 1), expected, "{source}");
        before = checked;
    }
}
