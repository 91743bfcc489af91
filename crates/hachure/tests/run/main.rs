//! Shaders that are run: known answers, faults, images, the verdicts of `verify`, and random programs.
#![cfg(feature = "run")]

mod faults;
mod generator;
mod images;
mod invocations;
mod opengl;
mod programs;
mod random;
mod stages;
mod verdicts;

use hachure::run::{RunOptions, Runner};
use hachure::{Optimization, Options, ReadOptions, Shader, Target};

/// Every target that can be read back.
const TARGETS: [&str; 4] = ["spirv", "glsl:vulkan", "hlsl", "wgsl"];

fn read(name: &str, source: &str) -> Shader {
    Shader::read(name, source.as_bytes(), &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn runner(name: &str, source: &str) -> Runner {
    Runner::new(&read(name, source), &RunOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn optimizing(optimization: Optimization) -> Options {
    let mut options = Options::default();
    options.optimization = optimization;
    options
}

/// A compute shader, written to a target and read back.
fn round_trip(shader: &Shader, target: &str, optimization: Optimization) -> Result<Shader, hachure::Error> {
    read_back(shader, target, &optimizing(optimization))
}

fn read_back(shader: &Shader, target: &str, writing: &Options) -> Result<Shader, hachure::Error> {
    let mut target: Target = target.parse().unwrap();
    if let Target::Hlsl(options) = &mut target {
        options.vulkan_attributes = true;
    }
    let mut options = ReadOptions::default();
    options.stage = Some(hachure::Stage::Compute);
    let output = shader.write(&target, writing)?;
    Shader::read(&format!("back.{}", target.extension()), output.bytes(), &options)
}
