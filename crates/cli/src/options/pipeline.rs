//! The options of `hachure pipeline`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use hachure::Target;

use super::shared;
use crate::job::{Failure, Job, Product};
use crate::pipeline::{Inputs, StageInput};

const EXAMPLES: &str = "\
Examples:
  hachure pipeline mesh.vert mesh.frag --to wgsl -o out
  hachure pipeline vertex=lit.hlsl:vs fragment=lit.hlsl:ps --to hlsl -o out
  hachure pipeline vertex=a.glsl fragment=a.glsl -D vertex:VERTEX --to msl -o out
  hachure pipeline sky.wgsl --to glsl:es300 -o web --to msl -o metal";

/// Compiles the stages of a pipeline so that they fit each other. Writes a file for each, and pipeline.json.
#[derive(Parser)]
#[command(name = "hachure pipeline", bin_name = "hachure pipeline", after_help = EXAMPLES, arg_required_else_help = true)]
pub struct Arguments {
    /// The shaders. A file whose entry points settle their stages may be given once
    #[arg(required = true, value_name = "[STAGE=]FILE[:ENTRY]")]
    stages: Vec<String>,
    /// SPIR-V, DXIL or a shading language, as for one shader; one for each -o
    #[arg(long, required = true, value_name = "TARGET")]
    to: Vec<Target>,
    /// Where to write
    #[arg(short, long, required = true, value_name = "FOLDER")]
    output: Vec<PathBuf>,
    /// Drop the outputs that the next stage does not read, and the code that fed them
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    shared: shared::Arguments,
}

pub fn job(words: Vec<OsString>) -> Result<Job, clap::Error> {
    let misuse = |why: Failure| Arguments::command().error(ErrorKind::ValueValidation, why);
    let Arguments { stages, to, output, prune, shared } = Arguments::try_parse_from(words)?;
    if to.len() != output.len() {
        let problem = format!("there are {} of --to but {} of -o; give one for each", to.len(), output.len());
        return Err(misuse(problem.into()));
    }
    let stages = stages.iter().map(|word| StageInput::parse(word)).collect();
    let products = to
        .into_iter()
        .zip(output)
        .map(|(target, folder)| Product::new(target, Some(folder)))
        .collect();
    let mut job = Job { pipeline: Some(Inputs { stages, prune }), products, ..Job::default() };
    shared.apply(&mut job).map_err(misuse)?;
    if !job.linked.is_empty() {
        return Err(misuse(String::from("--link is for one stage; compile that to SPIR-V first").into()));
    }
    Ok(job)
}
