//! The `spirv-cross` drop-in, and the command's options for text.

mod common;
mod glsl;
mod hlsl;
mod plain;

use std::io::Write;
use std::process::{Command, Stdio};

const SOURCE: &[u8] = b"@group(0) @binding(5) var map: texture_2d<f32>; @group(0) @binding(2) var smoothly: sampler;
    @vertex fn place(@location(0) p: vec4f) -> @builtin(position) vec4f { return p + textureSampleLevel(map, smoothly, p.xy, 0); }
    @fragment fn main() -> @location(0) vec4f { return vec4f(1); }";

/// What the command prints for `input`: its output if it succeeds, else its messages.
fn run(arguments: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hachure"));
    command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that refuses its flags does not read its input.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8(output.stderr).unwrap())
    }
}

/// A module to give the drop-in.
struct Module(Vec<u8>);

/// What the drop-in printed.
struct Text(String);

impl Module {
    /// `source` follows a line for GLSL 4.50, unless it has a version of its own.
    fn of_glsl(stage: &str, source: &str) -> Self {
        let version = if source.starts_with("#version") { "" } else { "#version 450\n" };
        Self::of(&format!("--from glsl --stage {stage}"), &format!("{version}{source}"))
    }

    fn of(flags: &str, source: &str) -> Self {
        Self(run(&format!("- {flags} --to spirv -o -"), source.as_bytes()).unwrap_or_else(|error| panic!("{error}")))
    }

    #[track_caller]
    fn cross(&self, flags: &str) -> Text {
        let text = run(format!("spirv-cross - {flags}").trim_end(), &self.0).unwrap_or_else(|error| panic!("{error}"));
        let text = String::from_utf8(text).unwrap();
        Text(text)
    }

    #[track_caller]
    fn refuses(&self, flags: &str, piece: &str) {
        let messages = run(&format!("spirv-cross - {flags}"), &self.0).expect_err("it is refused");
        assert!(messages.contains(piece), "`{piece}` is not in: {messages}");
    }
}

impl Text {
    /// Checks that it holds each of the `pieces`, however it is indented.
    #[track_caller]
    fn has(self, pieces: &[&str]) -> Self {
        let flat = self.0.split_whitespace().collect::<Vec<_>>().join(" ");
        for piece in pieces {
            assert!(flat.contains(piece), "`{piece}` is not in:\n{}", self.0);
        }
        self
    }

    #[track_caller]
    fn lacks(self, piece: &str) -> Self {
        assert!(!self.0.contains(piece), "`{piece}` is in:\n{}", self.0);
        self
    }

    /// Reads the text back, runs it with these `flags`, and checks what is printed.
    #[track_caller]
    fn gives(self, flags: &str, expected: &str) -> Self {
        let printed =
            run(&format!("run - {flags}"), self.0.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{}", self.0));
        assert_eq!(String::from_utf8(printed).unwrap().trim(), expected, "{}", self.0);
        self
    }
}

#[track_caller]
fn shows(arguments: &str, pieces: &[&str]) {
    let module = run("- --from wgsl --to spirv -o -", SOURCE).unwrap();
    let text = run(arguments, &module).map_or_else(|messages| messages, |output| String::from_utf8(output).unwrap());
    for piece in pieces {
        assert!(text.contains(piece), "`{piece}` is not in:\n{text}");
    }
}

#[test]
fn glsl_keeps_bindings_and_names_joined_samplers_as_callers_expect() {
    shows(
        "spirv-cross - --entry place --version 310 --es --combined-samplers-inherit-bindings --flip-vert-y --fixup-clipspace",
        &[
            "#version 310 es",
            "layout(binding = 5) uniform highp sampler2D SPIRV_Cross_Combinedmapsmoothly;",
            "gl_Position.z * 2.0 - gl_Position.w",
            "-gl_Position.y",
        ],
    );
    shows(
        "spirv-cross - --stage vert --version 330 --no-420pack-extension",
        &["\nuniform sampler2D"],
    );
    shows(
        "spirv-cross - --stage vert -V",
        &["#version 450", "layout(set = 0, binding = 2) uniform sampler smoothly;"],
    );
}

#[test]
fn msl_packs_unless_told_to_keep_bindings() {
    shows("spirv-cross --msl --stage frag -", &["main0()"]);
    shows("spirv-cross --msl --stage vert -", &["map [[texture(0)]]"]);
    shows("spirv-cross --msl --stage vert --msl-decoration-binding -", &["map [[texture(5)]]"]);
    shows(
        "spirv-cross --msl --stage vert --msl-argument-buffers -",
        &["MSL 1.2 cannot express an argument buffer"],
    );
    shows(
        "spirv-cross --msl --msl-version 20100 --stage vert --msl-argument-buffers -",
        &["map [[id(0)]]"],
    );
}

#[test]
fn entry_points_are_renamed() {
    shows("spirv-cross - --hlsl --shader-model 51 --entry place", &["Output main(Input input)"]);
    shows(
        "spirv-cross - --msl --rename-entry-point place moved vert --entry moved",
        &["moved_out moved("],
    );
}

#[test]
fn reflection_takes_its_format_or_none() {
    shows("spirv-cross --reflect -", &["\"entryPoints\""]);
    shows("spirv-cross - --reflect json", &["\"entryPoints\""]);
}

#[test]
fn remapping_is_parsed_or_explained() {
    shows(
        "- --entry place --to hlsl --remap 0.5:texture=3.1 --remap smoothly=7",
        &["register(t1, space3)", "register(s7)"],
    );
    shows(
        "- --entry place --to hlsl --remap 0.5:picture=1",
        &["`picture` is not one of uniform, storage"],
    );
}
