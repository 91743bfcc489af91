//! The steps of a build, each of which is one ordinary command line.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::cache::hash;
use super::manifest::{Manifest, Word};
use super::naming::Subject;
use super::permutations::{Choice, MOST_STEPS};
use super::recipe::{Recipe, Wanted};
use crate::failure::Failure;
use crate::job::{Job, Product};
use crate::pipeline::{DESCRIPTION, Inputs, StageInput};

/// A file that a pattern matched, or the stages of a pipeline.
pub struct Source<'a> {
    pub recipe: &'a Recipe<'a>,
    pub pattern: &'a Word,
    /// As the command line has them.
    pub inputs: Vec<String>,
    /// What the names of its outputs are made of.
    pub path: String,
}

/// One run of the front end.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    source: &'a Source<'a>,
    permutation: usize,
}

pub fn steps<'a>(manifest: &Manifest, sources: &'a [Source<'a>]) -> Result<Vec<Step<'a>>, Failure> {
    let (mut steps, mut count) = (Vec::new(), 0);
    for source in sources {
        count += source.recipe.permutations.count;
        if count > MOST_STEPS {
            return Err(source.error(manifest, format_args!("a build has at most {MOST_STEPS} steps")));
        }
        steps.extend(source.steps());
    }
    let hashes = |step: &Step<'a>| step.output_names().map(|name| hash(name.as_bytes())).collect::<Vec<_>>();
    let names: Vec<_> = steps.par_iter().map(hashes).collect();
    let mut written = HashSet::with_capacity(names.len());
    for (step, names) in steps.iter().zip(names) {
        if let Some(twice) = names.into_iter().position(|name| !written.insert(name)) {
            let problem = format!("`{}` would be written twice", step.outputs().nth(twice).unwrap_or_default());
            return Err(step.source.error(manifest, problem));
        }
    }
    Ok(steps)
}

impl<'a> Source<'a> {
    pub fn steps(&'a self) -> impl Iterator<Item = Step<'a>> {
        self.recipe
            .permutations
            .wanted()
            .map(|permutation| Step { source: self, permutation })
    }

    fn is_pipeline(&self) -> bool {
        !self.recipe.stages.is_empty()
    }

    fn error(&self, manifest: &Manifest, problem: impl std::fmt::Display) -> Failure {
        manifest.error(if self.is_pipeline() { "name" } else { "files" }, self.pattern, problem)
    }
}

impl<'a> Step<'a> {
    /// As the command line has them.
    pub fn inputs(self) -> impl Iterator<Item = &'a str> {
        self.source.inputs.iter().map(String::as_str)
    }

    /// The files that those name.
    pub fn input_files(self) -> impl Iterator<Item = String> {
        let file_of = |input| StageInput::parse(input).path.display().to_string();
        self.inputs()
            .map(move |input| if self.source.is_pipeline() { file_of(input) } else { input.into() })
    }

    /// The target's file, or the folder of a pipeline, from the output folder.
    fn name_for(self, wanted: &Wanted<'_>) -> String {
        let Self { source: Source { recipe, path, .. }, permutation } = self;
        let (permutations, target, extension) = (&recipe.permutations, wanted.spelling, &wanted.extension);
        recipe
            .naming
            .name(&Subject { path, permutations, permutation, target, extension })
    }

    fn destination(self, wanted: &Wanted<'_>) -> String {
        self.source.recipe.output.clone() + &self.name_for(wanted)
    }

    /// The files that it writes, from the output folder.
    pub fn output_names(self) -> impl Iterator<Item = String> {
        let recipe = self.source.recipe;
        recipe.targets.iter().flat_map(move |wanted| {
            let name = self.name_for(wanted);
            if !self.source.is_pipeline() {
                return vec![name];
            }
            let extension = wanted.target.extension();
            let stages = recipe.stages.iter().map(|stage| format!("{name}/{}.{extension}", stage.name()));
            stages.chain([format!("{name}/{DESCRIPTION}")]).collect()
        })
    }

    /// The same, from the manifest's folder.
    pub fn outputs(self) -> impl Iterator<Item = String> {
        self.output_names().map(move |name| self.source.recipe.output.clone() + &name)
    }

    /// The folders that hold them.
    pub fn directories(self) -> impl Iterator<Item = PathBuf> {
        self.outputs().filter_map(|output| Some(Path::new(&output).parent()?.into()))
    }

    /// Those that the manifest gives and the permutation picks.
    pub fn options(self) -> impl Iterator<Item = &'a str> {
        let picked = self.choices().flat_map(|choice| &choice.arguments);
        self.source.recipe.arguments.iter().chain(picked).map(String::as_str)
    }

    pub fn targets(self) -> impl Iterator<Item = &'a str> {
        self.source.recipe.targets.iter().map(|wanted| wanted.spelling)
    }

    /// The whole command line, without the program's name, and with one more option.
    pub fn arguments(self, option: &str) -> Vec<String> {
        let subcommand = self.source.is_pipeline().then_some("pipeline");
        let mut words: Vec<String> = subcommand.into_iter().chain([option]).map(String::from).collect();
        words.extend(self.options().map(String::from));
        for wanted in &self.source.recipe.targets {
            words.extend([format!("--to={}", wanted.spelling), format!("--output={}", self.destination(wanted))]);
        }
        words.extend(["--"].into_iter().chain(self.inputs()).map(String::from));
        words
    }

    /// What that command line asks for, without the cost of parsing it.
    pub fn job(self) -> Result<Job, Failure> {
        let recipe = self.source.recipe;
        let mut request = recipe.request.clone();
        for (key, value) in self.choices().flat_map(|choice| &choice.settings) {
            request.settings.set(key, value)?;
        }
        let prune = request.settings.prune;
        let product = |wanted: &Wanted<'_>| Product::new(wanted.target.clone(), Some(self.destination(wanted).into()));
        let mut job = request.into_job(recipe.targets.iter().map(product).collect());
        if self.source.is_pipeline() {
            job.pipeline = Some(Inputs { stages: self.inputs().map(StageInput::parse).collect(), prune });
        } else {
            job.input = self.inputs().collect();
        }
        Ok(job)
    }

    fn choices(self) -> impl Iterator<Item = &'a Choice> {
        self.source.recipe.permutations.choices(self.permutation)
    }
}
