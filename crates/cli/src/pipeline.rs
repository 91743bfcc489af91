//! Runs a job whose input is several stages, and whose products are folders.

use std::path::PathBuf;

use hachure::{Pipeline, Stage};

use crate::failure::Failure;
use crate::files::Files;
use crate::host::Host;
use crate::job::Job;

/// The file that tells the application how to create the pipeline.
pub const DESCRIPTION: &str = "pipeline.json";

pub struct Inputs {
    pub stages: Vec<StageInput>,
    pub prune: bool,
}

pub struct StageInput {
    pub stage: Option<Stage>,
    pub path: PathBuf,
    pub entry: Option<String>,
}

impl StageInput {
    /// Reads `[STAGE=]FILE[:ENTRY]`. What is not a stage or not a name belongs to the path.
    pub fn parse(word: &str) -> Self {
        let staged = word.split_once('=').and_then(|(stage, rest)| Some((stage.parse().ok()?, rest)));
        let rest = staged.map_or(word, |(_, rest)| rest);
        let is_name = |text: &str| !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || it == '_');
        let (path, entry) = match rest.rsplit_once(':') {
            Some((path, entry)) if is_name(entry) => (path, Some(entry.into())),
            _ => (rest, None),
        };
        Self { stage: staged.map(|(stage, _)| stage), path: path.into(), entry }
    }
}

/// Gives the files of every folder.
pub fn compile(job: &mut Job, inputs: Inputs, host: &mut dyn Host) -> Result<Files, Failure> {
    job.compiler.get_or_insert_default();
    let shared = job.read.clone();
    let mut shaders = Vec::new();
    for StageInput { stage, path, entry } in inputs.stages {
        job.read = shared.for_stage(&path.to_string_lossy(), stage, entry)?;
        job.input = path;
        shaders.push(job.read_shader_in(host)?);
    }
    let pipeline = Pipeline::new(shaders).prune(inputs.prune);

    let mut outputs = Vec::new();
    for product in &job.products {
        let folder = product.destination.clone().unwrap_or_default();
        let written = pipeline.write(&product.target, &job.options)?;
        job.warn(written.warnings(), host)?;
        for ((_, output), stage) in written.stages().iter().zip(&written.description().stages) {
            outputs.push((Some(folder.join(&stage.file)), output.bytes().to_vec()));
        }
        outputs.push((Some(folder.join(DESCRIPTION)), written.description().to_json().into()));
    }
    Ok(outputs)
}
