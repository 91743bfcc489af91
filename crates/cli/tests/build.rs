//! `hachure build` on a small project.

mod folder;

use folder::Folder;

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

fn summary(folder: &Folder) -> String {
    folder.run(&["build"]).1.lines().last().unwrap().into()
}

#[test]
fn only_what_changed_is_built_again() {
    let folder = project(MANIFEST);
    assert_eq!(summary(&folder), "4 built, 0 up to date, 0 failed");
    assert!(folder.text("out/a.hlsl.RED=1.es300.glsl").contains("vec4(1.0, 0.0, 0.25, 1.0)"));
    folder.write("a.hlsl", SHADER);
    assert_eq!(summary(&folder), "0 built, 4 up to date, 0 failed");
    folder.write("blue.h", b"#define BLUE 0.75");
    assert_eq!(summary(&folder), "2 built, 2 up to date, 0 failed");
    folder.write("out/b.hlsl.RED=0.spv", b"damaged");
    assert_eq!(summary(&folder), "1 built, 3 up to date, 0 failed");
    folder.write("hachure.toml", format!("{MANIFEST}options = [\"-O\"]").as_bytes());
    assert_eq!(summary(&folder), "4 built, 0 up to date, 0 failed");
}

#[test]
fn a_damaged_cache_is_not_trusted() {
    let folder = project(MANIFEST);
    summary(&folder);
    folder.write("out/.hachure-cache", folder.text("out/.hachure-cache").replace("blue.h", "a.hlsl").as_bytes());
    assert_eq!(summary(&folder), "4 built, 0 up to date, 0 failed");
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
        ("format = 1", "format = 2", "reads format 1"),
    ] {
        let (status, message) = project(&MANIFEST.replace(from, to)).run(&["build"]);
        assert!(status == 1 && message.contains(expected), "{message}");
    }
}

#[test]
fn a_ninja_file_quotes_what_the_user_wrote() {
    let folder = project(&format!("{MANIFEST}defines = {{ NOTE = \"$(a b)\" }}"));
    assert_eq!(folder.run(&["build", "--ninja"]), (0, String::new()));
    assert!(folder.text("build.ninja").contains(" '-D=NOTE=$$(a b)' "));
}
