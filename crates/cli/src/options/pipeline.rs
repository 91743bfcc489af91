//! The options of `hachure pipeline`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use hachure::{SettingScope, Target};

use super::{misuse, parse};
use crate::job::{Job, Product};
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
}

pub fn job(words: &[OsString]) -> Result<Job, clap::Error> {
    let (Arguments { stages, to, output }, request) = parse(words, SettingScope::Pipeline)?;
    if to.len() != output.len() {
        let problem = format!("there are {} of --to but {} of -o; give one for each", to.len(), output.len());
        return Err(misuse::<Arguments>(problem));
    }
    let stages = stages.iter().map(|word| StageInput::parse(word)).collect();
    let products = to
        .into_iter()
        .zip(output)
        .map(|(target, folder)| Product::new(target, Some(folder)))
        .collect();
    let pipeline = Some(Inputs { stages, prune: request.settings.prune });
    Ok(Job { pipeline, ..request.into_job(products) })
}
