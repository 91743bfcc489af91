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
        ("glslc -S -o - -fentry-point=shade a.frag", "\"main\""),
        ("glslc -S -o - -fauto-bind-uniforms -ftexture-binding-base frag 10 a.frag", "Binding 1\n"),
        ("glslc -mfmt=c -o - b.vert", "{0x07230203,0x00010000,"),
        ("glslc -E a.frag", "0.5"),
        ("glslc -M a.frag", "a.frag.spv: a.frag grey.glsl\n"),
        ("glslang -V --spirv-dis --scsb 10 a.frag", "Binding 11"),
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

#[test]
fn each_client_has_its_own_rules() {
    let loose = b"#version 450\nlayout(location = 3) uniform vec4 tint = vec4(2); void main() { gl_Position = tint * gl_VertexID; }";
    let push = b"#version 450\nlayout(push_constant) uniform P { vec4 p; }; void main() { gl_Position = p; }";
    let folder = Folder::with(&[("loose.vert", loose), ("push.vert", push)]);
    assert_eq!(folder.output("glslang loose.vert"), "");
    let printed = folder.output("glslang -G --spirv-dis loose.vert");
    assert!(printed.contains("%tint Location 3") && printed.contains("BuiltIn VertexId"), "{printed}");
    assert_eq!(folder.run(&["glslang", "-V", "loose.vert"]).0, 1);
    assert!(
        folder
            .run(&["glslang", "push.vert"])
            .1
            .contains("only Vulkan has `push_constant`")
    );
}

#[test]
fn spirv_opt_freezes_strips_and_drops_unused_inputs() {
    let source = b"#version 450\nlayout(constant_id = 3) const float n = 4; layout(location = 7) in vec4 unused;
        void main() { gl_Position = vec4(n * 5); }";
    let folder = Folder::with(&[("a.vert", source)]);
    folder.output("glslc a.vert");
    for (flags, present, absent) in [
        ("--set-spec-const-default-value=3:9 --freeze-spec-const", "OpConstant %float 9", "SpecId"),
        ("--strip-debug", "Location 7", "OpName"),
        ("-O", "SpecId 3", "Location 7"),
        ("-O --preserve-interface", "Location 7", "OpNop"),
    ] {
        folder.output(&format!("spirv-opt {flags} a.spv -o b.spv"));
        let printed = folder.output("spirv-dis b.spv");
        assert!(printed.contains(present) && !printed.contains(absent), "{flags}: {printed}");
    }
}

#[test]
fn a_length_may_be_zero_until_it_is_specialized() {
    let source = b"#version 450\nlayout(constant_id = 0) const uint n = 1; layout(binding = 0) buffer B { uint x; };
        void main() { uint part[n / 4]; part[0] = 5; part[1] = 6; x = part[x] + part.length(); }";
    let folder = Folder::with(&[("a.comp", source)]);
    folder.output("glslc -O a.comp");
    folder.output("spirv-opt --set-spec-const-default-value 0:8 --freeze-spec-const a.spv -o b.spv");
    let printed = folder.output("spirv-dis b.spv");
    for expected in ["OpTypeArray %uint %uint_2", " %uint_5\n", " %uint_6\n"] {
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn a_statement_without_effect_is_a_use_when_bindings_are_mapped() {
    let source = b"#version 450\nuniform sampler2D idle, named; out vec4 c; uniform U { vec4 k; } u;
        void main() { texture(named, vec2(0)); c = u.k; }";
    let printed = Folder::with(&[("a.frag", source)]).output("glslang -V --amb --aml --spirv-dis a.frag");
    for expected in ["%named Binding 0", "%u Binding 1", "%idle Binding 2"] {
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn an_extension_is_whole_or_says_that_it_is_missing() {
    let vectors = b"#version 450\n#extension GL_NV_cooperative_vector : require\n
        void main() { coopvecNV<float, 5> a, b; coopvecNV<int, 5> i; a = tanh(max(a, b)); i = min(i, i); }";
    let counters = b"#version 410\n#extension GL_ARB_shader_atomic_counters : require\nvoid main() {}";
    let folder = Folder::with(&[("a.comp", vectors), ("b.vert", counters)]);
    let printed = folder.output("glslc --target-env=vulkan1.3 -S -o - a.comp");
    assert!(["FMax", "Tanh", "SMin"].iter().all(|it| printed.contains(it)), "{printed}");
    let (_, message) = folder.run(&["glslang", "b.vert"]);
    assert!(message.contains("extension not supported: GL_ARB_shader_atomic_counters"), "{message}");
}

#[test]
fn a_file_without_a_version_gets_the_real_tools_macros() {
    let folder = Folder::with(&[("a.frag", b"#ifdef GL_ES\nes\n#endif\n__VERSION__\n")]);
    for (command, expected) in [
        ("glslang -E a.frag", "es 100"),
        ("glslang -E -d a.frag", "110"),
        ("glslc -E a.frag", "110"),
        ("glslc -E -std=310es a.frag", "es 310"),
    ] {
        assert_eq!(folder.output(command).split_whitespace().collect::<Vec<_>>().join(" "), expected);
    }
}
