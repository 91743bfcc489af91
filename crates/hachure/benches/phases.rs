//! The time and the allocations of each phase, on a generated shader of 1,000 lines.

mod shaders;

use divan::{AllocProfiler, Bencher};
use hachure::{Optimization, Options, ReadOptions, Shader, Target};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const LINES: usize = 1000;

fn main() {
    divan::main();
}

fn read(name: &str, bytes: &[u8]) -> Shader {
    Shader::read(name, bytes, &ReadOptions::default()).expect("the shader is valid")
}

fn shader() -> Shader {
    read("lights.hlsl", shaders::hlsl(LINES).as_bytes())
}

fn written(shader: &Shader, target: &str, options: &Options) -> Vec<u8> {
    let target: Target = target.parse().expect("it is a target");
    shader
        .write(&target, options)
        .expect("the target can express the shader")
        .into_bytes()
}

/// Ten times the lines should take about ten times as long.
#[divan::bench(args = [LINES, 10 * LINES, 100 * LINES], max_time = 2)]
fn read_hlsl(bencher: Bencher<'_, '_>, lines: usize) {
    let source = shaders::hlsl(lines);
    bencher.bench(|| read("lights.hlsl", source.as_bytes()));
}

#[divan::bench]
fn read_glsl(bencher: Bencher<'_, '_>) {
    let source = shaders::glsl(LINES);
    bencher.bench(|| read("lights.frag", source.as_bytes()));
}

#[divan::bench(args = ["spirv", "spvasm", "glsl:vulkan", "msl", "hlsl", "wgsl"])]
fn write(bencher: Bencher<'_, '_>, target: &str) {
    let shader = shader();
    bencher.bench(|| written(&shader, target, &Options::default()));
}

#[divan::bench]
fn optimize_and_write_spirv(bencher: Bencher<'_, '_>) {
    let (shader, mut options) = (shader(), Options::default());
    options.optimization = Optimization::Speed;
    bencher.bench(|| written(&shader, "spirv", &options));
}

#[divan::bench]
fn import_spirv(bencher: Bencher<'_, '_>) {
    let binary = spirv::Module::from_bytes(&written(&shader(), "spirv", &Options::default())).expect("we wrote it");
    bencher.bench(|| spirv_ir::import(&binary, &mut base::SourceMap::default()).is_ok());
}

#[divan::bench]
fn assemble(bencher: Bencher<'_, '_>) {
    let text = written(&shader(), "spvasm", &Options::default());
    bencher.bench(|| read("lights.spvasm", &text));
}
