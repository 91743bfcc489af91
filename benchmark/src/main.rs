//! Times hachure beside its peers, warm and on one thread, on the shaders of a corpus that both sides accept.
//!
//! usage: `hachure-benchmark CORPUS ORACLES HACHURE RELEASE [FILTER]`; `benchmark/run` fills these in.

mod corpus;
#[path = "../../crates/hachure/benches/shaders/mod.rs"]
mod generated;
mod growth;
mod headers;
mod instructions;
mod khronos;
mod peers;
mod processes;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use hachure::{Language, Optimization, Options, Output, ReadOptions, Shader, Target};

use crate::corpus::Case;

/// Each side runs each case this often, and its least time counts.
const RUNS: usize = 5;

type Compile<'a> = &'a dyn Fn(&Case) -> Option<usize>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == growth::CHILD) {
        return growth::compile(&arguments[1..]);
    }
    let [corpus, oracles, command, release, filter @ ..] = &arguments[..] else {
        return Err("usage: CORPUS ORACLES HACHURE RELEASE [FILTER]".into());
    };
    let (corpus, khronos) = (Path::new(corpus), khronos::Libraries::open(Path::new(oracles))?);
    // A peer that panics has refused the case.
    std::panic::set_hook(Box::new(|_| {}));
    let (hlsl, glsl, wgsl) = (
        corpus::load(corpus, "hlsl-real")?,
        corpus::load(corpus, "glsl")?,
        corpus::load(corpus, "wgsl")?,
    );
    let real: Vec<Case> = hlsl.iter().map(Case::reference).collect::<Result<_, _>>()?;
    let texts: Vec<Case> = real
        .iter()
        .filter_map(|case| Some(case.with_bytes(khronos.disassemble(&case.words)?)))
        .collect();
    let spirv = |target| ours(Language::Spirv, target, Optimization::None);
    let source = |language| ours(language, "spirv:vulkan1.1", Optimization::None);
    let rows: [(&str, &str, &[Case], Compile, Compile); 11] = [
        ("WGSL to SPIR-V", "naga", &wgsl, &source(Language::Wgsl), &peers::naga_wgsl),
        ("GLSL to SPIR-V", "naga", &glsl, &source(Language::Glsl), &peers::naga_glsl),
        ("SPIR-V to MSL", "naga", &real, &spirv("msl"), &peers::naga_msl),
        ("HLSL to SPIR-V", "glslang", &hlsl, &source(Language::Hlsl), &|case| {
            khronos.compile(case, Language::Hlsl)
        }),
        ("GLSL to SPIR-V", "glslang", &glsl, &source(Language::Glsl), &|case| {
            khronos.compile(case, Language::Glsl)
        }),
        ("SPIR-V to MSL", "SPIRV-Cross", &real, &spirv("msl"), &peers::cross_msl),
        ("SPIR-V to GLSL", "SPIRV-Cross", &real, &spirv("glsl:vulkan"), &peers::cross_glsl),
        ("SPIR-V to HLSL", "SPIRV-Cross", &real, &spirv("hlsl:6.0"), &peers::cross_hlsl),
        (
            "Assembling",
            "SPIRV-Tools",
            &texts,
            &ours(Language::SpirvAssembly, "spirv", Optimization::None),
            &|case| khronos.assemble(&case.bytes),
        ),
        ("Disassembling", "SPIRV-Tools", &real, &spirv("spvasm"), &|case| {
            khronos.disassemble(&case.words).map(|text| text.len())
        }),
        (
            "Optimising",
            "SPIRV-Tools",
            &real,
            &ours(Language::Spirv, "spirv", Optimization::Speed),
            &|case| khronos.optimize(&case.words).map(|words| words.len()),
        ),
    ];
    let is_wanted = |job: &str, peer: &str| filter.iter().all(|word| format!("{job} {peer}").contains(word));
    println!(
        "| Job | Against | Shaders | hachure, µs each | Peer, µs each | Times faster |\n|---|---|--:|--:|--:|--:|"
    );
    for (job, peer, cases, ours, theirs) in rows.into_iter().filter(|row| is_wanted(row.0, row.1)) {
        let times: Vec<[Duration; 2]> = cases
            .iter()
            .filter_map(|case| Some([least(|| ours(case))?, least(|| theirs(case))?]))
            .collect();
        print_row(job, peer, &times);
    }
    if is_wanted("processes", "") {
        processes::compare(Path::new(command), Path::new(oracles))?;
    }
    if is_wanted("headers", "") {
        headers::compare(Path::new(command))?;
    }
    if is_wanted("release", "") {
        processes::compare_with_release(Path::new(command), Path::new(release))?;
    }
    if is_wanted("instructions", "") {
        let modules = corpus::load(corpus, "optimise")?
            .iter()
            .map(Case::reference)
            .collect::<Result<Vec<_>, _>>()?;
        instructions::compare(&modules, &khronos);
    }
    if is_wanted("growth", "") { growth::compare() } else { Ok(()) }
}

fn ours(language: Language, target: &str, optimization: Optimization) -> impl Fn(&Case) -> Option<usize> {
    let compile = compiler(language, target, optimization);
    move |case| Some(compile(case)?.bytes().len())
}

fn compiler(language: Language, target: &str, optimization: Optimization) -> impl Fn(&Case) -> Option<Output> {
    let target: Target = target.parse().expect("the benchmark names real targets");
    let mut options = Options::default();
    options.optimization = optimization;
    move |case| {
        let mut read = ReadOptions::default();
        read.language = Some(language);
        if !matches!(language, Language::Spirv | Language::SpirvAssembly) {
            (read.entry, read.stage) = (Some(case.entry.clone()), case.stage.parse().ok());
        }
        Shader::read("shader", &case.bytes, &read)
            .ok()?
            .into_output(&target, &options)
            .ok()
    }
}

fn least<T>(run: impl Fn() -> Option<T>) -> Option<Duration> {
    let once = |_| {
        let start = Instant::now();
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| black_box(run())))
            .ok()?
            .map(|_| start.elapsed())
    };
    (0..RUNS).map(once).collect::<Option<Vec<_>>>()?.into_iter().min()
}

/// `times` holds ours and the peer's for each case.
fn print_row(job: &str, peer: &str, times: &[[Duration; 2]]) {
    let [ours, theirs] =
        [0, 1].map(|side| times.iter().map(|it| it[side].as_secs_f64() * 1e6).sum::<f64>() / times.len() as f64);
    println!("| {job} | {peer} | {} | {ours:.0} | {theirs:.0} | {:.1} |", times.len(), theirs / ours);
}
