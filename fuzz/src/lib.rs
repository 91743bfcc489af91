//! What the fuzz targets do with an input. It may be refused, but nothing may panic or report an internal error, which
//! is how the IR's verifier complains.
//!
//! A source's first line may be a comment that says how to read it: `//STAGE ENTRY FLAG...`, as in `//frag main 16bit`.
//! A target that takes any language reads HLSL, unless one of those flags is `glsl` or `wgsl`.

pub mod editing;
pub mod libraries;
mod mutate;

use std::io::{self, Write};
use std::process::{Command, Stdio};

use hachure::dxil::RootSignatureVersion;
use hachure::{
    DebugInfo, Error, Includer, Language, Optimization, Options, Output, Pipeline, Quoting, ReadOptions, Shader,
};

pub use crate::mutate::mutate_text;

/// `OpCapability Linkage`.
const DECLARE_LINKAGE: [u32; 2] = [0x0002_0011, 5];

/// What parts the sources of a pipeline.
const NEXT_SOURCE: &str = "\n====\n";

/// An input is written to one target of each row.
const TARGETS: [&[&str]; 7] = [
    &["glsl:vulkan", "glsl:460", "glsl:es310", "glsl:330", "glsl:es100"],
    &["msl", "msl:3.2", "msl:2.0"],
    &["hlsl:6.8", "hlsl:5.0", "hlsl"],
    &["wgsl"],
    &["dxil:6.8", "dxil:6.0", "dxilasm:6.6"],
    &["reflect", "rust", "c"],
    &["spvasm", "listing", "ir", "tree"],
];

/// Reads `input`, and writes it to every back end. Its length picks the options and the targets' versions.
pub fn compile(language: Language, input: &[u8]) {
    let read_options = read_options(language, input);
    let Some(shader) = accepted(Shader::read_with_includes("input", input, &read_options, &mut Mirror(input))) else {
        return;
    };
    let options = write_options(input.len());
    let write = |target: &str| accepted(shader.write(&target.parse().expect("it is a target"), &options));
    if let Some(module) = write("spirv")
        && must_be_valid(language, input)
    {
        validate(&module).expect("the validator runs");
    }
    for row in TARGETS {
        write(row[input.len() / 7 % row.len()]);
    }
}

/// Preprocesses `input` as HLSL and as GLSL.
pub fn preprocess(input: &[u8]) {
    let options = read_options(Language::Glsl, input);
    accepted(hachure::hlsl::preprocess("input", input, &options, &mut Mirror(input)));
    accepted(hachure::glsl::preprocess("input", input, &options, &mut Mirror(input)));
}

/// Compiles `input` as a root signature of each version.
pub fn root_signature(input: &[u8]) {
    for version in [RootSignatureVersion::V1_0, RootSignatureVersion::V1_1] {
        if let Err(message) = hachure::dxil::root_signature(&String::from_utf8_lossy(input), version) {
            check_message(&message);
        }
    }
}

/// Links the sources that `input` holds, each of which begins with a line of its own that says how to read it.
pub fn pipeline(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let read = |source: &str| {
        let mut options = read_options(Language::Hlsl, source.as_bytes());
        options.takes_all_entries = true;
        accepted(Shader::read("input", source.as_bytes(), &options))
    };
    let Some(shaders) = text.split(NEXT_SOURCE).take(5).map(read).collect::<Option<Vec<_>>>() else { return };
    let (pipeline, options) = (Pipeline::new(shaders).prune(input.len().is_multiple_of(2)), write_options(input.len()));
    let rows = TARGETS[..5].iter().map(|row| row[input.len() / 7 % row.len()]);
    for target in rows.chain(["spirv"]) {
        if let Some(written) = accepted(pipeline.write(&target.parse().expect("it is a target"), &options)) {
            written.description().to_json();
        }
    }
}

fn check_message(message: &str) {
    assert!(!message.is_empty(), "a refusal without a message");
    assert!(
        !message.starts_with("internal error") && !message.contains("error: internal error"),
        "{message}"
    );
}

fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    let error = match result {
        Ok(value) => return Some(value),
        Err(error) => error,
    };
    let shown = error.to_string();
    assert!(!error.diagnostics.is_empty(), "a refusal without a message");
    assert!(!error.diagnostics.iter().any(|it| it.message.starts_with("internal error")), "{shown}");
    None
}

/// The comment that says how to read `input`.
fn first_line(input: &[u8]) -> String {
    let line = input.split(|&byte| byte == b'\n').next();
    String::from_utf8_lossy(line.and_then(|line| line.strip_prefix(b"//")).unwrap_or_default()).into()
}

fn read_options(language: Language, input: &[u8]) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.language, options.keep_tree) = (Some(language), true);
    let first_line = first_line(input);
    let mut words = first_line.split(' ');
    options.stage = words.next().and_then(|stage| stage.parse().ok());
    options.entry = words.next().filter(|entry| !entry.is_empty()).map(String::from);
    for flag in words {
        match flag {
            "glsl" => options.language = Some(Language::Glsl),
            "wgsl" => options.language = Some(Language::Wgsl),
            "shadertoy" => options.glsl.shadertoy = true,
            "16bit" => options.hlsl.enable_16bit_types = true,
            "2018" => options.hlsl.version = 2018,
            "library" => options.hlsl.library = true,
            "glslang" => options.hlsl.dialect = hachure::hlsl::Dialect::Glslang,
            "auto" => (options.glsl.auto_map_bindings, options.glsl.auto_map_locations) = (true, true),
            _ => {}
        }
    }
    options
}

fn write_options(choice: usize) -> Options {
    let mut options = Options::default();
    (options.optimization, options.spirv.debug, options.robust) = match choice % 7 {
        0 | 1 => (Optimization::None, DebugInfo::None, false),
        2 => (Optimization::None, DebugInfo::Lines, true),
        3 => (Optimization::None, DebugInfo::NonSemantic, false),
        4 => (Optimization::Speed, DebugInfo::None, false),
        5 => (Optimization::Speed, DebugInfo::NonSemantic, false),
        _ => (Optimization::Size, DebugInfo::None, true),
    };
    options
}

/// SPIR-V is only as valid as its author made it, inside a source too. And `spirv-val` wrongly refuses to match the
/// blocks of a texture from an array.
fn must_be_valid(language: Language, input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    !matches!(language, Language::Spirv | Language::SpirvAssembly)
        && !["vk::ext_", "vk::Spirv", "spirv_", "textureBlockMatch"]
            .iter()
            .any(|word| text.contains(word))
}

/// Shows `module` to the `spirv-val` that `$SPIRV_VAL` names, which prints its complaint. That is too slow for every
/// execution, so `run` sets the variable only to replay the corpus.
fn validate(module: &Output) -> io::Result<()> {
    let Some(validator) = std::env::var_os("SPIRV_VAL") else { return Ok(()) };
    // A module without an entry point is for a linker, and Vulkan does not take it.
    let is_library = module.words().windows(2).any(|words| words == DECLARE_LINKAGE);
    let environment = if is_library { "spv1.6" } else { "vulkan1.4" };
    let arguments = ["--target-env", environment, "--scalar-block-layout", "--workgroup-scalar-block-layout", "-"];
    let mut child = Command::new(validator).args(arguments).stdin(Stdio::piped()).spawn()?;
    child.stdin.take().expect("it is piped").write_all(module.bytes())?;
    child.wait().map(drop)
}

/// Answers an include of `self` with the input, and of `tail` with its second half.
struct Mirror<'a>(&'a [u8]);

impl Includer for Mirror<'_> {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        Ok(match name {
            "self" => Some((name.into(), self.0.to_vec())),
            "tail" => Some((name.into(), self.0[self.0.len() / 2..].to_vec())),
            _ => None,
        })
    }
}
