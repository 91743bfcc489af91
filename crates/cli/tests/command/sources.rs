//! No output replaces a file that was read.

use crate::Folder;

fn project() -> Folder {
    let folder = Folder::with(&[
        ("a.hlsl", b"#include \"one.h\"\nfloat4 main() : SV_Target { return ONE; }"),
        ("one.h", b"#define ONE 1"),
        (
            "a.comp",
            b"#version 450\nlayout(binding = 0) buffer B { uint word; } b;\nvoid main() { b.word++; }",
        ),
        ("flags", b"-spirv -T ps_6_0 a.hlsl"),
        ("state", b"\0\0\0\0"),
    ]);
    folder.output("a.hlsl -o a.spv -o a.spvasm");
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, command: &str, reason: &str) {
    let before = folder.files(".");
    let (status, printed) = folder.run(&command.split(' ').collect::<Vec<_>>());
    assert!(status != 0 && printed.contains(reason), "{command}: {printed}");
    assert!(folder.files(".") == before, "{command} changed a file");
}

#[test]
fn no_subcommand_replaces_what_it_reads() {
    let folder = project();
    for command in [
        "a.hlsl -o a.hlsl",
        "a.hlsl -o new.spv -o ./a.hlsl",
        "a.hlsl --to spirv -o one.h",
        "a.hlsl -o new.spv --depfile a.hlsl",
        "a.spv -O -o a.spv",
        "dxc -spirv -T ps_6_0 a.hlsl -Fo one.h",
        "dxc -P a.hlsl -Fi one.h",
        "dxc @flags -Fo flags",
        "glslc a.comp -o a.comp",
        "glslc -E a.comp -o a.comp",
        "glslang -V a.comp -o a.comp",
        "spirv-cross a.spv --output a.spv",
        "spirv-as a.spvasm -o a.spvasm",
        "spirv-dis a.spv -o a.spv",
        "run a.comp --dump b=a.comp",
        "run a.comp --bytes b=state --dump b=state",
    ] {
        assert_refused(&folder, command, "would replace the input");
    }
}

#[cfg(unix)]
#[test]
fn links_and_standard_input_are_seen_through() {
    let folder = project();
    let path = |name| folder.0.path().join(name);
    std::os::unix::fs::symlink("a.hlsl", path("soft.hlsl")).unwrap();
    std::fs::hard_link(path("a.hlsl"), path("hard.hlsl")).unwrap();
    for command in ["a.hlsl -o soft.hlsl", "soft.hlsl -o a.hlsl", "a.hlsl -o hard.hlsl"] {
        assert_refused(&folder, command, "would replace the input");
    }
    let mut piped = folder.command(&["-", "--from", "hlsl", "-o", "a.hlsl"]);
    let done = piped.stdin(std::fs::File::open(path("a.hlsl")).unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&done.stderr).contains("would replace the input"));
}

#[test]
fn two_outputs_cannot_share_a_file() {
    assert_refused(&project(), "a.hlsl -o new.spv --depfile ./new.spv", "two outputs would go there");
}

#[test]
fn one_step_of_a_build_does_not_replace_what_another_includes() {
    let manifest = b"format = 1\noutput = \".\"\n[[shader]]\nfiles = [\"*.frag\"]\ntargets = [\"glsl\"]";
    let folder = Folder::with(&[
        ("hachure.toml", manifest),
        ("a.frag", b"#version 450\nvoid main() {}"),
        ("z.frag", b"#version 450\n#include \"a.frag.glsl\""),
        ("a.frag.glsl", b"void main() {}"),
    ]);
    let (status, printed) = folder.run(&["build"]);
    assert!(status == 1 && printed.contains("would replace the input"), "{printed}");
    assert_eq!(folder.text("a.frag.glsl"), "void main() {}");
}
