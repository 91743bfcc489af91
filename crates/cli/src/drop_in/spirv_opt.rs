//! The flags of `spirv-opt`. It has hachure's pipelines, and none of the single passes but those that change what a
//! module offers.

use std::path::PathBuf;

use hachure::{Language, Optimization, SpirvVersion, Target};

use super::words::Words;
use crate::failure::Failure;
use crate::job::{Job, Product};

const HELP: &str = "\
Usage: spirv-opt [FLAGS...] [INPUT] -o OUTPUT

Optimises, legalises, freezes or strips SPIR-V with the flags of spirv-opt. They are listed in docs/moving/spirv-opt.md.
";

const VERSION: &str = concat!("SPIRV-Tools v2026.2 hachure-", env!("CARGO_PKG_VERSION"), "\n");

/// These only choose how strictly spirv-opt validates.
const WITHOUT_EFFECT: &[&str] = &[
    "--before-hlsl-legalization",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-block-layout",
    "--skip-validation",
    "--validate-after-all",
    "--workgroup-scalar-block-layout",
];

#[derive(Default)]
struct Command {
    job: Job,
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    preserves_interface: bool,
}

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    let (mut command, mut words) = (Command::default(), Words(arguments.into()));
    while let Some(word) = words.0.pop_front() {
        match word.as_str() {
            "-h" | "--help" => return super::print(HELP),
            "--version" => return super::print(VERSION),
            flag if flag.starts_with('-') && flag != "-" => command.flag(flag, &mut words)?,
            _ if command.input.is_some() => return Err(String::from("name only one input").into()),
            _ => command.input = Some(word.into()),
        }
    }
    let mut job = command.job;
    job.input = command.input.unwrap_or("-".into());
    job.read.language = Some(Language::Spirv);
    let options = &mut job.options;
    if options.edits.legalize && options.optimization == Optimization::None {
        options.optimization = Optimization::Speed;
    }
    options.edits.drop_unused_inputs = options.optimization != Optimization::None && !command.preserves_interface;
    let output = command.output.ok_or(String::from("name the output with -o"))?;
    job.products.push(Product::new(Target::Spirv(None), Some(output)));
    job.run()
}

impl Command {
    fn flag(&mut self, flag: &str, words: &mut Words) -> Result<(), String> {
        let options = &mut self.job.options;
        match flag.split_once('=').unwrap_or((flag, "")) {
            ("-o", "") => self.output = Some(words.next(flag)?.into()),
            ("-O", "") => options.optimization = Optimization::Speed,
            ("-Os", "") => options.optimization = Optimization::Size,
            ("--legalize-hlsl", "") => options.edits.legalize = true,
            ("--graphics-robust-access", "") => options.robust = true,
            ("--strip-debug", "") => options.edits.strip_debug = true,
            ("--strip-nonsemantic" | "--strip-reflect", "") => options.edits.strip_non_semantic = true,
            ("--preserve-bindings", "") => options.edits.keep_unused_resources = true,
            ("--preserve-interface", "") => self.preserves_interface = true,
            ("--freeze-spec-const", "") => options.freeze_specializations = true,
            // Freezing folds what follows from the constants.
            ("--fold-spec-const-op-composite", "") if options.freeze_specializations => {}
            ("--set-spec-const-default-value", joined) if !options.freeze_specializations => {
                for setting in words.joined_or_next(flag, joined)?.split_whitespace() {
                    let (id, value) = setting.split_once(':').ok_or(format!("`{setting}` is not ID:VALUE"))?;
                    options.specialize.push((id.into(), value.into()));
                }
            }
            // The module keeps its version.
            ("--target-env", joined) => {
                let name = words.joined_or_next(flag, joined)?;
                SpirvVersion::of_environment(&name).ok_or(format!("there is no environment `{name}`"))?;
            }
            _ if WITHOUT_EFFECT.contains(&flag) => {}
            _ => return Err(format!("the flag {flag} is not supported")),
        }
        Ok(())
    }
}
