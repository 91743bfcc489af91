//! One compilation: files in, files out, messages and exit statuses.

use std::path::Path;

use crate::{Folder, RED};

#[test]
fn every_example_reaches_every_target() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for name in ["lit.hlsl", "histogram.hlsl", "vignette.frag", "particles.wgsl"] {
        let (folder, input) = (Folder::with(&[]), examples.join(name));
        let outputs = ["o.spv", "o.glsl", "o.metal", "o.hlsl", "o.wgsl", "o.json"];
        let mut arguments: Vec<&str> = outputs.iter().flat_map(|output| ["-o", output]).collect();
        arguments.extend([input.to_str().unwrap(), "--no-notes"]);
        assert_eq!(folder.run(&arguments), (0, String::new()), "{name}");
        assert!(folder.read("o.spv").starts_with(&[3, 2, 0x23, 7]));
        assert!(folder.text("o.metal").contains("using namespace metal;"));
        assert!(folder.text("o.json").contains("\"entryPoints\""));
        assert_eq!(folder.run(&["check", "o.wgsl"]).0, 0, "{name}");
    }
}

#[test]
fn an_error_shows_its_place_and_leaves_old_outputs_whole() {
    let folder = Folder::with(&[("a.hlsl", b"float4 main() : SV_Target {\n\treturn missing;\n}"), ("a.spv", b"old")]);
    let (status, message) = folder.run(&["a.hlsl", "-o", "a.spv"]);
    assert_eq!(status, 1);
    assert!(message.starts_with("a.hlsl:2:9: error: "), "{message}");
    assert!(message.contains("    2 | \treturn missing;\n      | \t       ^~~~~~~"), "{message}");
    assert_eq!(folder.read("a.spv"), b"old");
}

#[test]
fn an_unwritable_output_stops_all_of_them() {
    let folder = Folder::with(&[("a.hlsl", RED.as_bytes()), ("a.spv", b"old")]);
    let (status, message) = folder.run(&["a.hlsl", "-o", "a.spv", "-o", "nowhere/a.metal"]);
    assert_eq!(status, 1);
    assert!(message.contains("cannot write `nowhere/a.metal`"), "{message}");
    assert_eq!((folder.read("a.spv"), folder.files(".").len()), (b"old".to_vec(), 2));
}

#[test]
fn bad_inputs_are_named() {
    let folder = Folder::with(&[("a.hlsl", RED.as_bytes()), ("b.hlsl", b"#include \"gone.h\"\n"), ("c.txt", b"?")]);
    assert_eq!(folder.run(&["a.hlsl", "-o", "a.spv"]).0, 0);
    let module = folder.read("a.spv");
    folder.write("cut.spv", &module[..module.len() - 6]);
    for (arguments, expected) in [
        (&["b.hlsl"][..], "gone.h"),
        (&["a.hlsl", "--entry", "other"], "`main`"),
        (&["a.spv", "--entry", "other"], "the entry points are `main` (fragment)"),
        (&["cut.spv"], "cut short"),
        (&["c.txt"], "--from"),
        (&["absent.hlsl"], "cannot read `absent.hlsl`"),
    ] {
        let (status, message) = folder.run(&[arguments, &["--to", "msl"]].concat());
        assert!(status == 1 && message.contains(expected), "{arguments:?}: {message}");
    }
}

#[test]
fn bad_usage_has_its_own_status() {
    let folder = Folder::with(&[("a.hlsl", RED.as_bytes())]);
    for arguments in
        [&["a.hlsl"][..], &["a.hlsl", "--to", "dxbc"], &["a.hlsl", "--to", "msl", "--to", "glsl", "-o", "x"]]
    {
        assert_eq!(folder.run(arguments).0, 2, "{arguments:?}");
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_module() {
    let saved = [b"\xef\xbb\xbf// caf\xe9\r\n", RED.replace(' ', "\t").trim_end().as_bytes()].concat();
    let folder = Folder::with(&[("a.hlsl", RED.as_bytes()), ("My Shader.HLSL", &saved)]);
    assert_eq!(
        folder.run(&["My Shader.HLSL", "--to", "spvasm"]),
        folder.run(&["a.hlsl", "--to", "spvasm"])
    );
}

#[test]
fn spirv_to_spirv_is_lossless() {
    let folder = Folder::with(&[("a.hlsl", RED.as_bytes())]);
    assert_eq!(folder.run(&["a.hlsl", "-g", "-o", "a.spv"]).0, 0);
    assert_eq!(folder.run(&["a.spv", "-o", "b.spv"]).0, 0);
    assert_eq!(folder.read("a.spv"), folder.read("b.spv"));
}

#[test]
fn messages_come_as_json_on_request() {
    let folder = Folder::with(&[("a.hlsl", b"float4 main() : SV_Target { return missing; }")]);
    let (status, message) = folder.run(&["check", "a.hlsl", "--message-format", "json"]);
    let json: serde_json::Value = serde_json::from_str(&message).unwrap();
    assert_eq!(
        (status, json["file"].as_str(), json["column"].as_u64(), json["length"].as_u64()),
        (1, Some("a.hlsl"), Some(36), Some(7))
    );
}
