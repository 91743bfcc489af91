//! What the command does around a compilation, and options that only it joins together.

use serde_json::{Value, json};

use crate::{Folder, RED};

#[test]
fn completions_know_the_options_and_the_subcommands() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.output(&format!("completions {shell}"));
        assert!(
            ["rename-entry", "watch", "check", "glslc"]
                .iter()
                .all(|word| script.contains(word)),
            "{shell}"
        );
    }
    assert_eq!(folder.run(&["completions", "cmd"]).0, 2);
}

#[test]
fn help_has_examples() {
    let folder = Folder::with(&[]);
    assert!(folder.output("--help").contains("Examples:\n  hachure lit.hlsl -o lit.spv"));
    assert!(folder.output("build --help").contains("[[shader]]"));
}

#[test]
fn no_color_beats_a_request_for_colour() {
    let folder = Folder::with(&[("a.hlsl", b"?")]);
    let message = |variables: &[&str]| {
        let done = folder
            .command(&["check", "a.hlsl"])
            .envs(variables.iter().map(|name| (name, "1")))
            .output();
        String::from_utf8(done.unwrap().stderr).unwrap()
    };
    assert!(message(&[]).starts_with("a.hlsl:1:1: error: "));
    assert!(message(&["CLICOLOR_FORCE"]).starts_with("a.hlsl:1:1: \x1b[1;31merror\x1b[0m: "));
    assert_eq!(message(&["CLICOLOR_FORCE", "NO_COLOR"]), message(&[]));
}

#[test]
fn a_storage_texture_without_a_format_takes_the_given_one() {
    let source = b"#version 450\nlayout(binding = 0) writeonly uniform image2D o;
        void main() { imageStore(o, ivec2(0), vec4(1)); }";
    let wgsl = Folder::with(&[("a.comp", source)]).output("a.comp --to wgsl --storage-format rgba16float");
    assert!(wgsl.contains("texture_storage_2d<rgba16float, write>"), "{wgsl}");
}

#[test]
fn reflection_has_the_slots_that_the_run_gives() {
    let source = b"#version 450\nlayout(push_constant) uniform P { vec4 tint; } p;
        layout(binding = 0) uniform U { vec4 base; } u;
        layout(location = 0) out vec4 c; void main() { c = p.tint + u.base; }";
    let folder = Folder::with(&[("a.frag", source)]);
    let places = |language: &str| -> Vec<Value> {
        let all: Value = serde_json::from_str(&folder.text("a.json")).unwrap();
        let slots = all["entryPoints"][0]["slots"][language].as_array().unwrap();
        slots
            .iter()
            .map(|slot| json!([slot["name"], slot["space"], slot["index"]]))
            .collect()
    };
    folder.output("a.frag -o a.wgsl -o a.json");
    assert!(folder.text("a.wgsl").contains("var<immediate> p"));
    assert_eq!(places("wgsl"), [json!(["u", 0, 0])]);

    folder.output("a.frag -o a.wgsl -o a.json --push-constants-as-uniform");
    assert!(
        folder.text("a.wgsl").contains("@group(0) @binding(1) var<uniform> p"),
        "{}",
        folder.text("a.wgsl")
    );
    assert!(places("wgsl").contains(&json!(["p", 0, 1])));

    folder.output("a.frag -o a.json --argument-buffers");
    assert!(places("msl").contains(&json!(["u", 0, 0])), "{:?}", places("msl"));
}

#[test]
fn every_run_writes_the_same_bytes() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    for name in ["lit.hlsl", "histogram.hlsl", "vignette.frag", "particles.wgsl"] {
        let run = || {
            let (folder, input) = (Folder::with(&[]), format!("{examples}/{name}"));
            let outputs = ["-oo.spv", "-oo.glsl", "-oo.metal", "-oo.hlsl", "-oo.wgsl", "-oo.json", "-oo.h", "-oo.rs"];
            assert_eq!(folder.run(&[&[&*input, "-O", "-gV"], &outputs[..]].concat()).0, 0);
            folder.files(".")
        };
        assert!(run() == run(), "{name}");
    }
}

#[test]
fn hlsl_sees_the_version_of_spirv() {
    let source = format!("#if __SPIRV_MINOR_VERSION__ != 5\n#error\n#endif\n{RED}");
    let folder = Folder::with(&[("a.hlsl", source.as_bytes())]);
    assert!(folder.output("a.hlsl --to spvasm:vulkan1.2").contains("; Version: 1.5"));
}

#[test]
fn the_shader_model_shows_in_macros() {
    let source = b"int main() : SV_Target { return 1000 * __SHADER_TARGET_MAJOR + __SHADER_TARGET_MINOR; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    assert!(folder.output("a.hlsl --to wgsl --hlsl-shader-model 6.2").contains("6002"));
    assert_eq!(folder.run(&["check", "a.hlsl", "--hlsl-shader-model", "6"]).0, 2);
}

#[test]
fn only_the_allowed_extensions_may_be_needed() {
    let folder = Folder::with(&[("a.hlsl", b"uint main() : SV_StencilRef { return 1; }")]);
    let allowing = |name| {
        folder
            .run(&["a.hlsl", "--stage", "frag", "--to", "spvasm", "--allow-extension", name])
            .0
    };
    assert_eq!([allowing("SPV_EXT_shader_stencil_export"), allowing("KHR")], [0, 1]);
}

#[test]
fn spirv_input_is_held_to_the_allowed_extensions_too() {
    let folder = Folder::with(&[("a.hlsl", b"uint main() : SV_StencilRef { return 1; }")]);
    folder.output("a.hlsl --stage frag -g -o a.spv");
    let allowed = folder.output("a.spv --to spvasm --allow-extension SPV_EXT_shader_stencil_export");
    assert_eq!(allowed, folder.output("a.spv --to spvasm"));
    for level in ["-O0", "-O"] {
        assert_eq!(
            folder.run(&["a.spv", level, "--to", "spvasm", "--allow-extension", "KHR"]).0,
            1,
            "{level}"
        );
    }
}
