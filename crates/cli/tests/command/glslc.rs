//! The `glslc` and `glslang` drop-ins, as build scripts run them.

use crate::Folder;

fn project() -> Folder {
    let fragment = b"#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"grey.glsl\"
        layout(binding = 1) uniform sampler2D map; layout(location = 0) out vec4 c;
        void main() { c = texture(map, vec2(GREY)); }";
    let vertex = b"#version 450\nvoid main() { gl_Position = vec4(1); }";
    Folder::with(&[("a.frag", fragment), ("grey.glsl", b"#ifndef GREY\n#define GREY 0.5\n#endif"), ("b.vert", vertex)])
}

#[test]
fn outputs_have_the_names_that_glslc_gives() {
    let folder = project();
    for arguments in ["a.frag", "-c a.frag b.vert", "-S b.vert", "-MD a.frag -o x"] {
        folder.output(&format!("glslc {arguments}"));
    }
    let made = folder.files(".").into_keys().collect::<Vec<_>>().join(" ");
    assert_eq!(made, "a.frag a.frag.spv a.spv b.vert b.vert.spv b.vert.spvasm grey.glsl x x.d");
    assert_eq!(folder.text("x.d"), "x: a.frag grey.glsl\n");
    assert_eq!(folder.read("x"), folder.read("a.spv"));
}

#[test]
fn flags_reach_the_output() {
    for (arguments, expected) in [
        ("glslc -S -o - -DGREY=0.25 a.frag", "%float 0.25"),
        ("glslc -S -o - --target-env=vulkan1.2 a.frag", "; Version: 1.5"),
        ("glslc -S -o - -fentry-point=shade a.frag", "\"shade\""),
        ("glslc -S -o - -fauto-bind-uniforms -ftexture-binding-base frag 10 a.frag", "Binding 11"),
        ("glslc -mfmt=c -o - b.vert", "{0x07230203,0x00010000,"),
        ("glslc -E a.frag", "0.5"),
        ("glslc -M a.frag", "a.frag.spv: a.frag grey.glsl\n"),
        ("glslang -V --spirv-dis --stb 10 a.frag", "Binding 11"),
        ("glslang -V --vn words -o - b.vert", "const uint32_t words[] = {\n\t0x07230203, "),
    ] {
        let printed = project().output(arguments);
        assert!(printed.contains(expected), "{arguments}: {printed}");
    }
}

#[test]
fn a_failure_writes_nothing() {
    for (arguments, expected) in [
        (&["-c", "b.vert", "a.frag", "-DGREY=?"][..], "a.frag:"),
        (&["a.frag", "b.vert"], "several inputs need -c"),
        (&["-fmagic", "a.frag"], "-fmagic is not supported"),
    ] {
        let folder = project();
        let (status, message) = folder.run(&[&["glslc"], arguments].concat());
        assert!(status == 1 && message.contains(expected), "{message}");
        assert_eq!(folder.files(".").len(), 3);
    }
}
