//! The flags of `spirv-dis`.

use std::path::PathBuf;

use clap::Parser;
use hachure::{Language, Target};

use super::parse;
use crate::failure::Failure;
use crate::job::{Job, Product};

/// Prints a SPIR-V module as assembly.
#[derive(Parser)]
#[command(name = "spirv-dis", version, no_binary_name = true, args_override_self = true)]
struct Flags {
    /// The module; `-` is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Where to write, if not to standard output
    #[arg(short)]
    output: Option<PathBuf>,
    /// Show ids as numbers
    #[arg(long)]
    raw_id: bool,
    /// Leave out the comment at the top
    #[arg(long)]
    no_header: bool,
    /// Start every instruction in the first column
    #[arg(long)]
    no_indent: bool,
    /// Show the offset in bytes of each instruction
    #[arg(long)]
    offsets: bool,
    /// Has no effect: the text is never coloured
    #[arg(long)]
    no_color: bool,
}

const UNSUPPORTED: [&str; 5] =
    ["--color", "--comment", "--handle-unknown-opcodes", "--nested-indent", "--reorder-blocks"];

pub fn run(arguments: Vec<String>) -> Result<(), Failure> {
    if let Some(flag) = arguments.iter().find(|argument| UNSUPPORTED.contains(&argument.as_str())) {
        return Err(format!("`{flag}` is not supported").into());
    }
    let flags: Flags = parse(arguments)?;
    let mut job = Job { input: flags.input, ..Job::default() };
    job.read.language = Some(Language::Spirv);
    let options = &mut job.options.disassembly;
    options.raw_id = flags.raw_id;
    options.no_header = flags.no_header;
    options.no_indent = flags.no_indent;
    options.offsets = flags.offsets;
    job.products.push(Product::new(Target::SpirvAssembly(None), flags.output));
    job.run()
}
