//! HLSL input, seen from outside: what shaders compute, what they show to the pipeline, and what is refused.

mod errors;
mod interface;
mod resources;
mod values;

use hachure::hlsl::ReadOptions as HlslOptions;
use hachure::{Error, Language, Optimization, Options, ReadOptions, Shader, Stage, Target};

fn read(source: &str, stage: Option<Stage>, configure: impl FnOnce(&mut HlslOptions)) -> Result<Shader, Error> {
    let mut options = ReadOptions::default();
    (options.language, options.stage, options.keep_tree) = (Some(Language::Hlsl), stage, true);
    configure(&mut options.hlsl);
    Shader::read("test.hlsl", source.as_bytes(), &options)
}

fn write(shader: &Shader, optimization: Optimization) -> String {
    let mut options = Options::default();
    options.optimization = optimization;
    let output = shader
        .write(&Target::SpirvAssembly(None), &options)
        .unwrap_or_else(|error| panic!("{error}"));
    output
        .text()
        .unwrap()
        .lines()
        .map(|line| line.trim().to_owned() + "\n")
        .collect()
}

/// SPIR-V assembly, without indentation.
fn assembly(source: &str, stage: Option<Stage>, configure: impl FnOnce(&mut HlslOptions)) -> String {
    write(
        &read(source, stage, configure).unwrap_or_else(|error| panic!("{error}")),
        Optimization::None,
    )
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}
