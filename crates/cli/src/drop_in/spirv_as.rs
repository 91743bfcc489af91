//! The flags of `spirv-as`.

use std::path::PathBuf;

use clap::Parser;
use hachure::{Language, SpirvVersion, Target};

use super::parse;
use crate::failure::Failure;
use crate::job::{Job, Product};

/// Makes a SPIR-V module from assembly.
#[derive(Parser)]
#[command(name = "spirv-as", version, no_binary_name = true, args_override_self = true)]
struct Flags {
    /// The assembly; `-` is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write; `-` is standard output
    #[arg(short, default_value = "out.spv")]
    output: PathBuf,
    /// Keep ids such as %7, and give named ids the numbers between them
    #[arg(long)]
    preserve_numeric_ids: bool,
    /// The environment that sets the module's version, such as vulkan1.2 or spv1.4
    #[arg(long, value_parser = |name: &str| SpirvVersion::of_environment(name).ok_or("no such environment"))]
    target_env: Option<SpirvVersion>,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let flags: Flags = parse(arguments)?;
    let mut job = Job { input: flags.input, ..Job::default() };
    job.read.language = Some(Language::SpirvAssembly);
    job.read.assembly.version = flags.target_env;
    job.read.assembly.preserve_numeric_ids = flags.preserve_numeric_ids;
    job.products.push(Product::new(Target::Spirv(None), Some(flags.output)));
    job.run()
}
