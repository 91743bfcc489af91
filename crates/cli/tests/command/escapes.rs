//! Names, paths and source text stay text in whatever the command writes.

use serde_json::Value;

use crate::{Folder, RED};

/// It would end a string, a comment and a line.
const HOSTILE: &str = "x\"*/\\\n#error BREACH\rBREACH(";

/// A module in which every name, and the name of its file, is `HOSTILE`.
fn hostile_module() -> Folder {
    let name = format!("\"{}\"", HOSTILE.replace('\\', "\\\\").replace('"', "\\\""));
    let source = format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main {name} %out OpExecutionMode %main OriginUpperLeft
        %file = OpString {name} OpSource GLSL 450 %file {name}
        OpName %main {name} OpName %out {name} OpName %Block {name} OpMemberName %Block 0 {name} OpName %block {name}
        OpDecorate %out Location 0 OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0
        OpDecorate %block DescriptorSet 0 OpDecorate %block Binding 0
        %void = OpTypeVoid %function = OpTypeFunction %void %float = OpTypeFloat 32 %int = OpTypeInt 32 1
        %zero = OpConstant %int 0 %Block = OpTypeStruct %float
        %to_block = OpTypePointer Uniform %Block %block = OpVariable %to_block Uniform
        %to_out = OpTypePointer Output %float %out = OpVariable %to_out Output %to_float = OpTypePointer Uniform %float
        %main = OpFunction %void None %function %start = OpLabel OpLine %file 7 1
        %place = OpAccessChain %to_float %block %zero %value = OpLoad %float %place OpStore %out %value
        OpReturn OpFunctionEnd"
    );
    Folder::with(&[("a.spvasm", source.as_bytes())])
}

#[test]
fn names_stay_names_in_source_text() {
    let folder = hostile_module();
    for target in ["glsl:vulkan", "glsl:es300", "msl", "hlsl", "wgsl", "c", "rust"] {
        let text = folder.output(&format!("a.spvasm --line-directives --to {target}"));
        assert!(text.contains("BREACH") && !text.contains('\r'), "{text}");
        for line in text.replace("\"layout\"", "").lines().filter(|line| line.contains("BREACH")) {
            let quoted = line.trim_start().strip_prefix("#line 7 \"").and_then(|it| it.strip_suffix('"'));
            let is_whole = |name: &str| !name.replace("\\\\", "").replace("\\\"", "").contains(['"', '\\']);
            assert!(
                quoted.map_or(!line.contains(['"', '#', '\\']) && !line.contains("*/"), is_whole),
                "{line}"
            );
        }
    }
}

#[test]
fn names_come_back_whole_from_json_and_assembly() {
    let folder = hostile_module();
    let reflection: Value = serde_json::from_str(&folder.output("a.spvasm --to reflect")).unwrap();
    assert_eq!(reflection["types"]["_1"]["members"][0]["name"], HOSTILE);
    folder.output("a.spvasm -o a.spv -o b.spvasm");
    assert_eq!(folder.output("b.spvasm --to reflect"), folder.output("a.spv --to reflect"));
}

#[test]
fn a_message_cannot_steer_the_terminal() {
    let folder = Folder::with(&[("a.hlsl", b"#line 1 \"\x1b[2J\"\n#error \x1b[2J\x07")]);
    let done = folder
        .command(&["check", "a.hlsl"])
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let message = String::from_utf8(done.stderr).unwrap().replace("\x1b[1;31merror\x1b[0m", "");
    assert!(message.contains("[2J") && !message.contains(['\x1b', '\x07']), "{message:?}");
}

#[test]
fn a_depfile_escapes_its_paths_or_refuses_them() {
    let folder = Folder::with(&[
        ("a.hlsl", b"#include \"my $#.h\"\n#include \"my $#.h\""),
        ("my $#.h", b"#pragma once\nvoid main() {}"),
    ]);
    let run = |output| folder.run(&["a.hlsl", "--stage=vertex", "--to=spirv", "-o", output, "--depfile=a.d"]);
    assert_eq!(run("a b.spv").0, 0);
    for output in ["a;date", "a\nb", "a|b", "a\\"] {
        assert!(
            matches!(run(output), (1, message) if message.contains("a depfile cannot name")),
            "{output}"
        );
    }
    assert_eq!(folder.text("a.d"), "a\\ b.spv: a.hlsl my\\ $$\\#.h\n");
}

/// `.ci/embedding` shows these to Make and Ninja.
#[test]
fn make_cannot_take_a_rule_for_an_assignment() {
    let folder = Folder::with(&[("a=1.hlsl", b"#include \"it's&=.h\""), ("it's&=.h", RED.as_bytes())]);
    assert_eq!(
        folder.output("a=1.hlsl -o b=2.spv --depfile -"),
        "$(strip b=2.spv ): $< a=1.hlsl it's&=.h\n"
    );
    assert_eq!(
        folder.output("a=1.hlsl -o b.spv --show-includes"),
        "Note: including file: a=1.hlsl\nNote: including file: it's&=.h\n"
    );
}

#[test]
fn a_c_header_keeps_clear_of_what_compilers_define() {
    let shader =
        b"cbuffer size_t { float linux, SIZE_MAX, INT_MAX, near; }; float4 main() : SV_Target { return near; }";
    let folder = Folder::with(&[("a.hlsl", shader)]);
    let header = folder.output("a.hlsl --to c");
    for expected in
        ["struct size_t_1 ", " linux_;", " SIZE_MAX_;", " INT_MAX;", "#undef near\n", " near;", "pop_macro(\"near\")"]
    {
        assert!(header.contains(expected), "{expected}: {header}");
    }
    assert!(folder.output("a.hlsl --to rust").contains("pub linux: f32"));
}

#[test]
fn a_ninja_file_quotes_what_the_user_wrote_or_refuses_it() {
    let write = |note: &str| {
        let manifest = format!(
            "format = 1\noutput = 'out'\n[[shader]]\nfiles = ['*.hlsl']\ntargets = ['msl']\ndefines.NOTE = \"{note}\""
        );
        let folder = Folder::with(&[("hachure.toml", manifest.as_bytes()), ("a $b.hlsl", RED.as_bytes())]);
        let (status, message) = folder.run(&["build", "--ninja"]);
        if status == 0 { folder.text("build.ninja") } else { message }
    };
    let file = write("$(a b)");
    assert!(file.contains(" '-D=NOTE=$$(a b)' "), "{file}");
    assert!(file.contains("\nbuild out/a$ $$b.hlsl.metal: hachure a$ $$b.hlsl\n"), "{file}");
    assert!(write("\\nbuild x: phony").contains("a Ninja file cannot hold"));
}

#[test]
fn a_header_takes_only_an_identifier_for_its_name() {
    let folder = Folder::with(&[("a.hlsl", RED.as_bytes())]);
    let (status, message) = folder.run(&["dxc", "-spirv", "-Tps_6_0", "a.hlsl", "-Fh", "a.h", "-Vn", "a; int b"]);
    assert!(status == 1 && message.contains("cannot be the name of a variable"), "{message}");
}
