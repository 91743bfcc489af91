//! `hachure pipeline`, its form in a manifest, and the note that names it.

use crate::Folder;

const LIT: &[u8] = b"#include \"tint.h\"
cbuffer Frame : register(b2) { float4 scale; };
void vs(out float4 p : SV_Position, out float spare : SPARE) { p = scale; spare = 1; }
float4 ps() : SV_Target { return TINT * LEVEL; }";

fn project() -> Folder {
    Folder::with(&[("my lit.hlsl", LIT), ("tint.h", b"#define TINT 0.25")])
}

fn names(folder: &Folder, inside: &str) -> Vec<String> {
    folder.files(inside).into_keys().collect()
}

#[test]
fn a_folder_gets_each_stage_and_the_description() {
    let folder = project();
    let named = ["vertex=my lit.hlsl:vs", "pixel=my lit.hlsl:ps"];
    let rest = ["-DLEVEL=2", "--to=wgsl", "-o=out/web", "--to=spirv", "-o=out/vulkan", "--depfile=out.d"];
    assert_eq!(folder.run(&[&["pipeline"][..], &named, &rest].concat()), (0, String::new()));
    assert_eq!(names(&folder, "out/web"), ["fragment.wgsl", "pipeline.json", "vertex.wgsl"]);
    assert_eq!(names(&folder, "out/vulkan"), ["fragment.spv", "pipeline.json", "vertex.spv"]);
    assert!(folder.text("out/web/pipeline.json").contains("\"entry_point\": \"ps\""));
    assert!(
        folder.text("out.d").ends_with("pipeline.json: my\\ lit.hlsl tint.h\n"),
        "{}",
        folder.text("out.d")
    );

    assert_eq!(folder.run(&["pipeline", "my lit.hlsl", "-DLEVEL=2", "--to=wgsl", "-o=once"]).0, 0);
    assert_eq!(folder.files("once"), folder.files("out/web"));
}

#[test]
fn a_macro_can_be_for_one_stage() {
    let source =
        "#version 450\n#ifdef V\nvoid main() { gl_Position = vec4(V); }\n#else\nvoid main() { discard; }\n#endif";
    let folder = Folder::with(&[("a.glsl", source.as_bytes())]);
    folder.output("pipeline vertex=a.glsl fragment=a.glsl -D vertex:V=3 --to glsl -o out");
    assert!(
        folder.text("out/vertex.glsl").contains("vec4(3.0)") && folder.text("out/fragment.glsl").contains("discard")
    );
}

#[test]
fn a_failure_writes_nothing() {
    let folder = project();
    let (status, printed) = folder.run(&["pipeline", "my lit.hlsl:ps", "-DLEVEL=2", "--to=wgsl", "-o=out"]);
    assert!(status == 1 && printed.contains("needs a vertex shader"), "{printed}");
    assert!(!folder.0.path().join("out").exists());

    folder.write("vertex.hlsl", b"float4 main() : SV_Position { return 1; }");
    let (status, printed) = folder.run(&["pipeline", "vertex.hlsl", "--to=hlsl", "-o=."]);
    assert!(status == 1 && printed.contains("would replace the input"), "{printed}");
}

const MANIFEST: &str = r#"format = 1
output = "out"

[[pipeline]]
name = "lit"
stages = ["vertex=my lit.hlsl:vs", "fragment=my lit.hlsl:ps"]
targets = ["msl", "glsl:es300"]
permutations = { LEVEL = [1, 2] }
prune = true
"#;

#[test]
fn a_manifest_builds_pipelines_and_only_what_changed() {
    let folder = project();
    folder.write("hachure.toml", MANIFEST.as_bytes());
    assert_eq!(folder.output("build"), "2 built, 0 up to date, 0 failed\n");
    assert!(folder.text("out/lit.LEVEL=2.glsl/fragment.glsl").contains("vec4(0.5)"));
    assert!(!folder.text("out/lit.LEVEL=1.metal/vertex.metal").contains("SPARE"));
    assert_eq!(folder.output("build"), "0 built, 2 up to date, 0 failed\n");
    std::fs::remove_file(folder.0.path().join("out/lit.LEVEL=1.metal/vertex.metal")).unwrap();
    assert_eq!(folder.output("build"), "1 built, 1 up to date, 0 failed\n");
    folder.write("tint.h", b"#define TINT 0.5");
    assert_eq!(folder.output("build"), "2 built, 0 up to date, 0 failed\n");

    folder.output("build --ninja");
    let ninja = folder.text("build.ninja");
    assert!(
        ninja.contains("pipeline.json: hachure my$ lit.hlsl") && ninja.contains("arguments = pipeline "),
        "{ninja}"
    );

    folder.write("hachure.toml", MANIFEST.replace("vertex=", "").as_bytes());
    assert!(folder.run(&["build"]).1.contains("hachure.toml:6: `stages`: name its stage"));
}

#[test]
fn a_lone_stage_with_an_invented_slot_gets_one_note() {
    let folder = project();
    let run = |more: &[&str]| folder.run(&[&["my lit.hlsl", "-DLEVEL=1", "--entry=vs"], more].concat());
    let (status, printed) = run(&["-o=a.glsl", "-o=b.glsl", "--warnings-as-errors"]);
    assert_eq!((status, printed.matches("`hachure pipeline`").count()), (0, 1), "{printed}");
    for quiet in [&["-o=a.glsl", "--no-notes"][..], &["-o=a.glsl", "--keep-bindings"], &["-o=a.metal"], &["-o=a.wgsl"]]
    {
        assert_eq!(run(quiet), (0, String::new()));
    }
}

#[test]
fn stages_see_one_table_at_the_end_of_its_argument_buffer() {
    let source = br#"[[vk::binding(0)]] Texture3D volumes[]; [[vk::binding(0)]] TextureCube cubes[];
        [[vk::binding(1)]] SamplerState s;
        [shader("vertex")] float4 vs(uint i : SV_VertexID) : SV_Position { return volumes[i].SampleLevel(s, 0.5, 0); }
        [shader("pixel")] float4 ps() : SV_Target { return cubes[1].Sample(s, 0.5); }"#;
    let folder = Folder::with(&[("both.hlsl", source)]);
    folder.output("pipeline both.hlsl --to msl --argument-buffers -o out");
    let mut stages = folder.files("out");
    stages.retain(|name, _| name.ends_with(".metal"));
    assert_eq!(stages.len(), 2);
    for text in stages.into_values().map(|bytes| String::from_utf8(bytes).unwrap()) {
        assert!(text.contains("sampler s [[id(0)]];") && text.contains("[[id(1)]] [1];"), "{text}");
    }
}
