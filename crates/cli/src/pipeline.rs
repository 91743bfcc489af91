//! Runs a job whose input is several stages, and whose products are folders.

use std::path::{Path, PathBuf};

use hachure::{Pipeline, Stage};

use crate::files::Destination;
use crate::job::{Failure, Job};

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

/// Gives the files of every folder, and shows `note` each file that is read.
pub fn compile(
    mut job: Job,
    inputs: Inputs,
    note: &mut dyn FnMut(&Path, &[u8]),
) -> Result<Vec<(Destination, Vec<u8>)>, Failure> {
    let mut read = Vec::new();
    let mut note = |path: &Path, bytes: &[u8]| {
        note(path, bytes);
        if !read.iter().any(|known| known == path) {
            read.push(path.to_owned());
        }
    };
    let mut shaders = Vec::new();
    job.read.takes_all_entries = true;
    let defines = std::mem::take(&mut job.read.defines);
    for StageInput { stage, path, entry } in inputs.stages {
        job.read.defines = defines_for(stage.or_else(|| Stage::from_file_name(&path.to_string_lossy())), &defines)?;
        (job.input, job.read.stage, job.read.entry) = (path, stage, entry);
        shaders.push(job.read_shader(&mut note)?.0);
    }
    let pipeline = Pipeline::new(shaders).prune(inputs.prune);

    let mut outputs = Vec::new();
    for product in &job.products {
        let folder = product.destination.clone().unwrap_or_default();
        let written = pipeline.write(&product.target, &job.options)?;
        job.warn(written.warnings())?;
        for ((_, output), stage) in written.stages().iter().zip(&written.description().stages) {
            outputs.push((Some(folder.join(&stage.file)), output.bytes().to_vec()));
        }
        outputs.push((Some(folder.join(DESCRIPTION)), written.description().to_json().into()));
    }
    job.add_depfile(&mut outputs, read.iter().map(PathBuf::as_path))?;
    Ok(outputs)
}

/// The macros of an input whose stage is `own`. One that is named `STAGE:NAME` is for that stage alone.
fn defines_for(own: Option<Stage>, defines: &[(String, String)]) -> Result<Vec<(String, String)>, Failure> {
    let mut kept = Vec::new();
    for (name, body) in defines {
        let Some((stage, name)) = name.split_once(':') else {
            kept.push((name.clone(), body.clone()));
            continue;
        };
        let unknown = || format!("`{name}` is defined for one stage, so each input must name its stage");
        if stage.parse::<Stage>()? == own.ok_or_else(unknown)? {
            kept.push((name.into(), body.clone()));
        }
    }
    Ok(kept)
}
