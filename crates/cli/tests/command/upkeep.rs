//! A build among files that come and go: it knows its own outputs, and what it has looked for in vain.

use crate::{Folder, RED};

fn manifest(output: &str, files: &str, keys: &str) -> Vec<u8> {
    format!("format = 1\noutput = '{output}'\n[[shader]]\nfiles = ['{files}']\ntargets = ['hlsl']\n{keys}").into()
}

fn remove(folder: &Folder, name: &str) {
    std::fs::remove_file(folder.0.path().join(name)).unwrap();
}

#[test]
fn a_new_file_that_hides_an_include_or_answers_a_question_is_noticed() {
    let shader = b"#include \"k.h\"\n#if __has_include(<more.h>)\n#undef K\n#define K 0.125\n#endif
        float4 main() : SV_Target { return K; }";
    let folder = Folder::with(&[
        ("hachure.toml", &manifest("out", "s/*.hlsl", "include = ['first', 'second']")),
        ("s/a.hlsl", shader),
        ("s/b.hlsl", RED.as_bytes()),
        ("second/k.h", b"#define K 0.25"),
    ]);
    folder.output("build");
    for (name, value) in [("first/k.h", "0.5"), ("s/k.h", "0.75"), ("second/more.h", "0.125")] {
        folder.write(name, format!("#define K {value}").as_bytes());
        assert_eq!(folder.summary(), "1 built, 1 up to date, 0 failed", "{name}");
        assert!(folder.text("out/s/a.hlsl.hlsl").contains(value), "{name}");
    }
    remove(&folder, "second/more.h");
    assert_eq!(folder.summary(), "1 built, 1 up to date, 0 failed");
    assert!(folder.text("out/s/a.hlsl.hlsl").contains("0.75"));
}

#[test]
fn only_untouched_outputs_of_steps_that_are_gone_are_removed() {
    let names = ["kept.hlsl", "broken.hlsl", "edited.hlsl", "deep/gone.hlsl"];
    let folder = Folder::with(&names.map(|name| (name, RED.as_bytes())));
    folder.write("hachure.toml", &manifest("out", "**/*.hlsl", ""));
    folder.write("other.toml", &manifest("out", "kept.hlsl", "output-name = 'other'"));
    folder.write("out/notes.txt", b"mine");
    folder.output("build");
    folder.output("build other.toml");
    folder.write("broken.hlsl", b"?");
    folder.write("out/edited.hlsl.hlsl", b"mine now");
    remove(&folder, "edited.hlsl");
    remove(&folder, "deep/gone.hlsl");
    // What was written is remembered from one release to the next.
    let cache = folder
        .text("out/.hachure-cache")
        .replacen(env!("CARGO_PKG_VERSION"), "0.0.1", 1);
    folder.write("out/.hachure-cache", cache.as_bytes());
    let printed = folder.run(&["build"]).1;
    assert!(
        printed.ends_with("1 stale output removed\n1 built, 0 up to date, 1 failed\n"),
        "{printed}"
    );
    assert_eq!(
        folder.names("out"),
        ["broken.hlsl.hlsl", "edited.hlsl.hlsl", "kept.hlsl.hlsl", "notes.txt", "other"]
    );
    assert!(!folder.0.path().join("out/deep").exists());
}

#[test]
fn outputs_and_litter_are_never_sources() {
    for (output, keys, written) in [
        ("out", "", "out/s/a.hlsl.hlsl"),
        ("ROOT/out", "", "out/s/a.hlsl.hlsl"),
        ("s/../out", "", "out/s/a.hlsl.hlsl"),
        (".", "", "s/a.hlsl.hlsl"),
        (".", "output-name = '{folder}/{stem}_out.hlsl'", "s/a_out.hlsl"),
    ] {
        let folder = Folder::with(&[("s/a.hlsl", RED.as_bytes()), ("s/._a.hlsl", b"\0\x05\x16\x07")]);
        let output = output.replace("ROOT", folder.0.path().to_str().unwrap());
        folder.write("hachure.toml", &manifest(&output, "**/*.hlsl", keys));
        assert_eq!(folder.summary(), "1 built, 0 up to date, 0 failed", "{output}");
        assert_eq!(folder.summary(), "0 built, 1 up to date, 0 failed", "{output}");
        let mut names = folder.names("");
        names.retain(|name| name != "hachure.toml" && name != "s/a.hlsl");
        assert_eq!(names, [written]);
    }
}

#[test]
fn outputs_may_go_beside_their_sources() {
    let folder =
        Folder::with(&[("hachure.toml", &manifest("s", "*.hlsl", "root = 's'")), ("s/a.hlsl", RED.as_bytes())]);
    folder.output("build");
    folder.write("s/a.hlsl.hlsl", b"damaged");
    assert_eq!(folder.summary(), "1 built, 0 up to date, 0 failed");
    assert_eq!(folder.names("s"), ["a.hlsl", "a.hlsl.hlsl"]);

    // With no record of it, such a file is neither compiled nor replaced.
    remove(&folder, "s/.hachure-cache");
    let (status, printed) = folder.run(&["build"]);
    assert!(status == 1 && printed.contains("would replace the input"), "{printed}");
    assert_eq!(folder.names("s"), ["a.hlsl", "a.hlsl.hlsl"]);
}
