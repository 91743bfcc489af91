//! `hachure build` on a small project.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::Folder;

const MANIFEST: &str = r#"format = 1
output = "out"

[[shader]]
files = ["*.hlsl"]
targets = ["spirv", "glsl:450", "glsl:es300"]
permutations = { RED = [0, 1] }
"#;

const SHADER: &[u8] = b"#include \"blue.h\"\nfloat4 main() : SV_Target { return float4(RED, 0, BLUE, 1); }";

fn project(manifest: &str) -> Folder {
    let plain = b"float4 main() : SV_Target { return 1; }";
    Folder::with(&[
        ("hachure.toml", manifest.as_bytes()),
        ("a.hlsl", SHADER),
        ("b.hlsl", plain),
        ("blue.h", b"#define BLUE 0.25"),
    ])
}

#[test]
fn only_what_changed_is_built_again() {
    let folder = project(MANIFEST);
    assert_eq!(folder.summary(), "4 built, 0 up to date, 0 failed");
    assert!(folder.text("out/a.hlsl.RED=1.es300.glsl").contains("vec4(1.0, 0.0, 0.25, 1.0)"));
    folder.write("a.hlsl", SHADER);
    assert_eq!(folder.summary(), "0 built, 4 up to date, 0 failed");
    folder.write("blue.h", b"#define BLUE 0.75");
    assert_eq!(folder.summary(), "2 built, 2 up to date, 0 failed");
    folder.write("out/b.hlsl.RED=0.spv", b"damaged");
    assert_eq!(folder.summary(), "1 built, 3 up to date, 0 failed");
    folder.write("hachure.toml", format!("{MANIFEST}options = [\"-O\"]").as_bytes());
    assert_eq!(folder.summary(), "4 built, 0 up to date, 0 failed");
}

#[test]
fn a_damaged_cache_is_not_trusted() {
    let folder = project(MANIFEST);
    folder.summary();
    folder.write(
        "out/.hachure-cache",
        folder.text("out/.hachure-cache").replace("blue.h", "a.hlsl").as_bytes(),
    );
    assert_eq!(folder.summary(), "4 built, 0 up to date, 0 failed");
}

#[test]
fn the_build_goes_on_past_an_error() {
    let folder = project(MANIFEST);
    folder.write("blue.h", b"");
    let (status, messages) = folder.run(&["build"]);
    assert_eq!((status, messages.matches("a.hlsl:2:").count()), (1, 1), "{messages}");
    assert!(messages.ends_with("2 built, 0 up to date, 2 failed\n"), "{messages}");
}

#[test]
fn a_broken_manifest_names_its_line_and_key() {
    for (from, to, expected) in [
        ("glsl:450", "glsl:451", "hachure.toml:6: `targets`"),
        ("*.hlsl", "*.fx", "hachure.toml:5: `files`: no file matches"),
        ("files", "file", "line 5"),
        ("[0, 1]", "[0, 0]", "would be written twice"),
        ("[0, 1]", "[]", "hachure.toml:7: `RED`"),
        (
            "permutations =",
            "options = [\"--fast\"]\npermutations =",
            "hachure.toml:7: `options`: unexpected",
        ),
        (
            "permutations =",
            "options = [\"-ox\"]\npermutations =",
            "hachure.toml:7: `options`: the build chooses",
        ),
        (
            "permutations =",
            "entries = [\"main:pixl\"]\npermutations =",
            "hachure.toml:7: `entries`: `pixl`",
        ),
        (r#""spirv", "glsl:450", "glsl:es300""#, "", "hachure.toml:6: `targets`: there must be"),
        ("format = 1", "format = 2", "reads format 1"),
    ] {
        let (status, message) = project(&MANIFEST.replace(from, to)).run(&["build"]);
        assert!(status == 1 && message.contains(expected), "{message}");
    }
}

/// The stored files stay as they are for ever.
fn project_of_format_1() -> Folder {
    Folder::with(&[
        ("hachure.toml", include_bytes!("formats/1.toml")),
        ("shaders/a.hlsl", include_bytes!("formats/1.hlsl")),
        ("shaders/common/levels.h", b"#define LOW 1\n#define HIGH 2"),
    ])
}

/// Release 0.1.0 wrote the cache, on 64-bit Linux. `1.outputs` has the size and the time of each output that it wrote.
#[cfg(all(unix, target_pointer_width = "64"))]
#[test]
fn a_cache_of_format_1_opens_whole() {
    let folder = project_of_format_1();
    // Only its own release trusts a cache's steps.
    let cache = include_str!("formats/1.cache").replacen("0.1.0", env!("CARGO_PKG_VERSION"), 1);
    folder.write("out/.hachure-cache", cache.as_bytes());
    for line in include_str!("formats/1.outputs").lines() {
        let [name, size, time] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        folder.write(name, &vec![0; size.parse().unwrap()]);
        let file = std::fs::File::options().write(true).open(folder.0.path().join(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_nanos(time.parse().unwrap()))
            .unwrap();
    }
    assert_eq!(folder.summary(), "0 built, 8 up to date, 0 failed");
    // Its outputs are now known to be the build's.
    folder.write("hachure.toml", folder.text("hachure.toml").replace("[false, true]", "[true]").as_bytes());
    assert_eq!(folder.output("build"), "12 stale outputs removed\n0 built, 4 up to date, 0 failed\n");
    folder.write("shaders/common/levels.h", b"#define LOW 3\n#define HIGH 4");
    assert_eq!(folder.summary(), "4 built, 0 up to date, 0 failed");
}

#[test]
fn a_manifest_of_format_1_builds() {
    let folder = project_of_format_1();
    assert_eq!(folder.summary(), "8 built, 0 up to date, 0 failed");
    assert!(
        folder
            .text("out/shaders/a.hlsl.paint.QUALITY=HIGH.SHADOWS=1.metal")
            .contains("(8.0, 1.0, 4.0, 5.0)")
    );
    assert_eq!(folder.read("out/shaders/a.hlsl.place.QUALITY=LOW.SHADOWS=0.spv")[4..8], [0, 5, 1, 0]);
}

#[test]
fn a_cache_of_another_format_is_replaced() {
    let folder = project(MANIFEST);
    folder.summary();
    let cache = folder.text("out/.hachure-cache");
    folder.write("out/.hachure-cache", cache.replace("hachure cache 1 ", "hachure cache 2 ").as_bytes());
    assert_eq!(folder.summary(), "4 built, 0 up to date, 0 failed");
    assert_eq!(folder.summary(), "0 built, 4 up to date, 0 failed");
}

#[test]
fn a_linked_file_is_a_dependency() {
    let manifest =
        "format = 1\noutput = '.'\n[[shader]]\nfiles = ['*.frag']\ntargets = ['msl']\noptions = ['--link=b']";
    let main = b"#version 450\nlayout(location = 0) out float c; float grey(); void main() { c = grey(); }";
    let folder = Folder::with(&[("hachure.toml", manifest.as_bytes()), ("a.frag", main)]);
    for grey in ["0.25", "0.75"] {
        folder.write("b", format!("#version 450\nfloat grey() {{ return {grey}; }}").as_bytes());
        assert_eq!(folder.summary(), "1 built, 0 up to date, 0 failed");
        assert!(folder.text("a.frag.metal").contains(grey));
    }
    assert_eq!(
        folder.run(&["a.frag", "--link", "b", "-o", "a.spv", "--depfile", "-"]).1,
        "a.spv: a.frag b\n"
    );
}

/// A hundred permutations of each of two shaders.
fn large_project() -> Folder {
    let digits = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    project(&MANIFEST.replace("[0, 1]", &format!("{digits}, UNUSED = {digits}")))
}

#[test]
fn any_number_of_threads_writes_the_same_bytes() {
    let outputs = ["1", "7"].map(|jobs| {
        let folder = large_project();
        assert_eq!(folder.run(&["build", "--jobs", jobs]).0, 0);
        let mut files = folder.files("out");
        files.retain(|name, _| !name.starts_with('.'));
        files
    });
    assert_eq!(outputs[0].len(), 600);
    assert!(outputs[0] == outputs[1]);
}

/// A process that ends with its test, even one that fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_killed_build_leaves_each_output_old_or_new_and_the_next_finishes() {
    let (folder, finished) = (large_project(), large_project());
    folder.summary();
    let old = folder.files("out");
    for it in [&folder, &finished].iter() {
        it.write("blue.h", b"#define BLUE 0.125");
    }
    finished.summary();
    let new = finished.files("out");

    let mut build = Running(folder.command(&["build", "--jobs=2"]).stderr(Stdio::null()).spawn().unwrap());
    let early = "a.hlsl.RED=0.UNUSED=3.spv";
    while folder.read(&format!("out/{early}")) == old[early] && build.0.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    drop(build);
    let outputs = || old.keys().filter(|name| !name.starts_with('.'));
    let left = folder.files("out");
    assert!(left[early] == new[early] && outputs().all(|name| [&old[name], &new[name]].contains(&&left[name])));

    folder.write("out/.hachure-draft-AbC123", b"half of a sha");
    std::fs::remove_file(folder.0.path().join("out").join(early)).unwrap();
    assert_eq!(folder.run(&["build"]).0, 0);
    let left = folder.files("out");
    assert!(left.keys().eq(new.keys()) && outputs().all(|name| left[name] == new[name]));
}

#[test]
fn watching_builds_each_change_and_outlives_errors() {
    watch_with(&["build", "--watch"]);
    watch_with(&["build", "--watch", "--poll"]);
}

#[test]
fn watching_sees_new_folders_and_includes_outside_the_project() {
    let manifest = b"format = 1\noutput = 'out'\n[[shader]]\nfiles = ['s/**/*.hlsl']\ntargets = ['msl']
        include = ['../first/deep', '../second']\ndefines.RED = 0";
    let folder =
        Folder::with(&[("p/hachure.toml", manifest), ("p/s/a.hlsl", SHADER), ("second/blue.h", b"#define BLUE 0")]);
    let mut command = folder.command(&["build", "p/hachure.toml", "--watch"]);
    let mut watch = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watch.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "1 built, 0 up to date, 0 failed");
    for (name, text, output, expected) in [
        ("second/blue.h", "#define BLUE 0.25", "a", "0.25"),
        ("first/deep/blue.h", "#define BLUE 0.75", "a", "0.75"),
        ("p/s/new/b.hlsl", crate::RED, "new/b", "fragment"),
    ] {
        folder.write(name, text.as_bytes());
        let output = folder.0.path().join(format!("p/out/s/{output}.hlsl.metal"));
        while !std::fs::read_to_string(&output).is_ok_and(|text| text.contains(expected)) {
            assert!(!lines.next().unwrap().starts_with("polling"));
        }
    }
}

fn watch_with(arguments: &[&str]) {
    let folder = project(MANIFEST);
    let mut watch = Running(folder.command(arguments).stderr(Stdio::piped()).spawn().unwrap());
    let lines = BufReader::new(watch.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut summaries = lines.filter(|line| line.ends_with(" failed"));
    let mut after_saving = |name: &str, text: &str| {
        folder.write("saving", text.as_bytes());
        std::fs::rename(folder.0.path().join("saving"), folder.0.path().join(name)).unwrap();
        summaries.next().unwrap()
    };
    assert_eq!(after_saving("notes.txt", ""), "4 built, 0 up to date, 0 failed");
    assert_eq!(after_saving("blue.h", ""), "0 built, 2 up to date, 2 failed");
    assert_eq!(after_saving("c.hlsl", crate::RED), "2 built, 2 up to date, 2 failed");
    // A save may come between the two steps that failed, so only the outcome is certain.
    let mut summary = after_saving("blue.h", "#define BLUE 0.75");
    while !summary.ends_with(" 0 failed") {
        summary = summaries.next().unwrap();
    }
    assert!(folder.text("out/a.hlsl.RED=1.450.glsl").contains("vec4(1.0, 0.0, 0.75, 1.0)"));
}
