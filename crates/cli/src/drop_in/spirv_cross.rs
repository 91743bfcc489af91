//! The `spirv-cross` command.

use std::path::PathBuf;

use clap::Parser;
use drop_in::spirv_cross::Flags;

use super::parse;
use crate::failure::Failure;
use crate::job::{Job, Product};

/// Writes a SPIR-V module as GLSL, HLSL, MSL or reflection.
#[derive(Parser)]
#[command(name = "spirv-cross", no_binary_name = true, args_override_self = true)]
struct Command {
    /// The module; `-` is standard input
    input: PathBuf,
    /// Where to write, if not to standard output
    #[arg(long)]
    output: Option<PathBuf>,
    /// Print help, as --help does
    #[arg(long, action = clap::ArgAction::Help, aliases = ["help-glsl", "help-hlsl", "help-msl", "help-obscure"])]
    help_all: Option<bool>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(mut arguments: Vec<String>) -> Result<(), Failure> {
    // The format after `--reflect` may be left out, and what follows is then the input.
    for argument in arguments.iter_mut().filter(|argument| *argument == "--reflect") {
        argument.push_str("=json");
    }
    arguments.dedup_by(|next, flag| flag == "--reflect=json" && next == "json");
    let command: Command = parse(arguments)?;
    let mut job = Job { input: command.input, ..Job::default() };
    let target = command.flags.apply(&mut job.read, &mut job.options)?;
    job.products.push(Product::new(target, command.output));
    job.run()
}
