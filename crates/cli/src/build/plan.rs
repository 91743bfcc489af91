//! Turns a manifest into steps, each of which is one ordinary command line.
//!
//! A step holds only its number among the permutations, so a million of them are small.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use hachure::{Stage, Target};
use rayon::prelude::*;
use toml::Spanned;

use super::cache::hash;
use super::manifest::{Group, Manifest, Stages};
use crate::job::Failure;
use crate::pipeline::{DESCRIPTION, StageInput};

const MOST_STEPS: usize = 1_000_000;

/// What a group of the manifest does with each of its files.
pub struct Recipe<'a> {
    group: &'a Group,
    /// Each with the extension of its files.
    targets: Vec<(&'a str, String)>,
    arguments: Vec<String>,
    /// A permutation takes one choice from each.
    axes: Vec<Vec<Choice>>,
    permutations: usize,
    /// For a pipeline, the stage of each of its inputs.
    stages: Vec<Stage>,
}

/// Part of a command line, and what it adds to the outputs' names.
struct Choice {
    arguments: Vec<String>,
    suffix: String,
}

/// A file that a pattern matched, or the stages of a pipeline.
pub struct Source<'a> {
    recipe: &'a Recipe<'a>,
    pattern: &'a Spanned<String>,
    /// As the command line has them.
    inputs: Vec<String>,
    /// How the names of its outputs start.
    stem: String,
}

/// One run of the front end.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    source: &'a Source<'a>,
    permutation: usize,
}

pub fn recipes(manifest: &Manifest) -> Result<Vec<Recipe<'_>>, Failure> {
    manifest.groups.iter().map(|group| Recipe::new(manifest, group)).collect()
}

pub fn sources<'a>(manifest: &Manifest, recipes: &'a [Recipe<'a>]) -> Result<Vec<Source<'a>>, Failure> {
    let mut sources = Vec::new();
    for (recipe, pattern) in recipes
        .iter()
        .flat_map(|it| it.group.files.iter().map(move |pattern| (it, pattern)))
    {
        let refuse = |problem: &dyn std::fmt::Display| manifest.error("files", pattern, problem);
        let found = glob::glob(&pattern.get_ref().replace('\\', "/")).map_err(|error| refuse(&error))?;
        let mut files = found.collect::<Result<Vec<_>, _>>().map_err(|error| refuse(&error))?;
        // A pattern such as `**/*.hlsl` must not take one build's outputs for the next one's sources.
        let output = plain(&manifest.output);
        files.retain(|file| file.is_file() && (output == Path::new("") || !plain(file).starts_with(&output)));
        if files.is_empty() {
            return Err(refuse(&"no file matches"));
        }
        for file in files {
            let path = file
                .to_str()
                .ok_or_else(|| refuse(&format_args!("the name {file:?} is not UTF-8")))?
                .into();
            let stem = manifest.output.join(plain(&file)).display().to_string();
            sources.push(Source { recipe, pattern, inputs: vec![path], stem });
        }
    }
    for recipe in recipes {
        if let Some(Stages { name, stages, .. }) = &recipe.group.pipeline {
            let inputs = stages
                .get_ref()
                .iter()
                .map(|stage| stage.get_ref().replace('\\', "/"))
                .collect();
            let stem = manifest.output.join(plain(Path::new(name.get_ref()))).display().to_string();
            sources.push(Source { recipe, pattern: name, inputs, stem });
        }
    }
    Ok(sources)
}

pub fn steps<'a>(manifest: &Manifest, sources: &'a [Source<'a>]) -> Result<Vec<Step<'a>>, Failure> {
    let mut steps = Vec::new();
    for source in sources {
        if steps.len() + source.recipe.permutations > MOST_STEPS {
            return Err(source.error(manifest, format_args!("a build has at most {MOST_STEPS} steps")));
        }
        steps.extend((0..source.recipe.permutations).map(|permutation| Step { source, permutation }));
    }
    let names = |step: &Step<'a>| step.outputs().map(|output| hash(output.as_bytes()));
    let mut names = steps.par_iter().flat_map_iter(names).collect::<Vec<_>>().into_iter();
    let mut written = HashSet::with_capacity(names.len());
    for step in &steps {
        let own = names
            .by_ref()
            .take(step.source.recipe.targets.len() * (step.source.recipe.stages.len() + 1));
        if let Some(twice) = own.map(|name| written.insert(name)).position(|is_new| !is_new) {
            let problem = format!("`{}` would be written twice", step.outputs().nth(twice).unwrap_or_default());
            return Err(step.source.error(manifest, problem));
        }
    }
    Ok(steps)
}

/// The names in `path`, without what could lead out of a folder.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|it| matches!(it, Component::Normal(_))).collect()
}

impl Source<'_> {
    fn error(&self, manifest: &Manifest, problem: impl std::fmt::Display) -> Failure {
        manifest.error(if self.recipe.group.pipeline.is_some() { "name" } else { "files" }, self.pattern, problem)
    }
}

impl<'a> Step<'a> {
    fn is_pipeline(self) -> bool {
        self.source.recipe.group.pipeline.is_some()
    }

    /// As the command line has them.
    pub fn inputs(self) -> impl Iterator<Item = &'a str> {
        self.source.inputs.iter().map(String::as_str)
    }

    /// The files that those name.
    pub fn input_files(self) -> impl Iterator<Item = String> {
        let file_of = |input| StageInput::parse(input).path.display().to_string();
        self.inputs()
            .map(move |input| if self.is_pipeline() { file_of(input) } else { input.into() })
    }

    /// The folders that hold its outputs.
    pub fn directories(self) -> Vec<PathBuf> {
        if self.is_pipeline() {
            self.destinations().map(PathBuf::from).collect()
        } else {
            vec![Path::new(&self.source.stem).parent().unwrap_or(Path::new("")).into()]
        }
    }

    /// For each target, its file, or the folder of a pipeline.
    fn destinations(self) -> impl Iterator<Item = String> {
        let stem: String = [&*self.source.stem]
            .into_iter()
            .chain(self.choices().map(|it| &*it.suffix))
            .collect();
        self.source
            .recipe
            .targets
            .iter()
            .map(move |(_, extension)| [&stem, ".", extension].concat())
    }

    /// The files that it writes.
    pub fn outputs(self) -> impl Iterator<Item = String> {
        let stages = &self.source.recipe.stages;
        self.destinations().flat_map(move |destination| {
            // A pipeline's folder ends in the extension of its files.
            let extension = destination.rsplit('.').next().unwrap_or_default();
            let file_of = |stage: &Stage| format!("{destination}/{}.{extension}", stage.name());
            let files: Vec<String> = stages.iter().map(file_of).collect();
            let last = if self.is_pipeline() {
                format!("{destination}/{DESCRIPTION}")
            } else {
                destination
            };
            files.into_iter().chain([last])
        })
    }

    /// Those that the manifest gives and the permutation picks.
    pub fn options(self) -> impl Iterator<Item = &'a str> {
        self.source
            .recipe
            .arguments
            .iter()
            .chain(self.choices().flat_map(|it| &it.arguments))
            .map(String::as_str)
    }

    pub fn targets(self) -> impl Iterator<Item = &'a str> {
        self.source.recipe.targets.iter().map(|(target, _)| *target)
    }

    /// The whole command line, without the program's name.
    pub fn arguments(self) -> impl Iterator<Item = String> {
        let product = |(target, output)| [format!("--to={target}"), format!("--output={output}")];
        let products = self.targets().zip(self.destinations()).flat_map(product);
        let subcommand = self.is_pipeline().then_some("pipeline");
        let inputs = ["--"].into_iter().chain(self.inputs()).map(String::from);
        subcommand
            .into_iter()
            .chain(self.options())
            .map(String::from)
            .chain(products)
            .chain(inputs)
    }

    /// The number of the permutation has a digit for each axis, and the last axis changes fastest.
    fn choices(self) -> impl Iterator<Item = &'a Choice> {
        let mut weight = self.source.recipe.permutations;
        self.source.recipe.axes.iter().map(move |axis| {
            weight /= axis.len();
            &axis[self.permutation / weight % axis.len()]
        })
    }
}

impl<'a> Recipe<'a> {
    fn new(manifest: &Manifest, group: &'a Group) -> Result<Self, Failure> {
        let mut axes = Vec::from_iter((!group.entries.is_empty()).then(|| group.entries.iter().map(entry).collect()));
        let mut permutations = group.entries.len().max(1);
        for (name, bodies) in &group.permutations {
            permutations = permutations.saturating_mul(bodies.get_ref().len());
            if !(1..=MOST_STEPS).contains(&permutations) {
                let problem = format!("there must be between 1 and {MOST_STEPS} permutations");
                return Err(manifest.error(name, bodies, problem));
            }
            let choice = |body| Choice {
                arguments: vec![format!("-D={name}={body}")],
                suffix: suffix(&format!("{name}={body}")),
            };
            axes.push(bodies.get_ref().iter().map(choice).collect());
        }
        let (targets, stages) = (targets(manifest, group)?, stages(manifest, group)?);
        let recipe = Self { group, targets, arguments: arguments(group), axes, permutations, stages };
        recipe.try_out(manifest)?;
        Ok(recipe)
    }

    /// Finds a mistake in the command lines once, and at its line, instead of in every step.
    fn try_out(&self, manifest: &Manifest) -> Result<(), Failure> {
        if let Some(options) = &self.group.options {
            let refuse = |problem: &str| manifest.error("options", options, problem.trim_start_matches("error: "));
            let words = options.get_ref().iter().map(String::as_str).chain(["--to=ir", "--", "shader"]);
            let job = crate::options::job(words)
                .map_err(|error| refuse(error.to_string().lines().next().unwrap_or_default()))?;
            if !matches!(&job.products[..], [only] if only.destination.is_none()) || job.depfile.is_some() {
                return Err(refuse("the build chooses --to, --output and --depfile itself"));
            }
        }
        for entry in &self.group.entries {
            let stage = entry
                .get_ref()
                .split_once(':')
                .map(|(_, stage)| stage.parse::<hachure::Stage>());
            stage
                .transpose()
                .map(drop)
                .map_err(|problem| manifest.error("entries", entry, problem))?;
        }
        Ok(())
    }
}

/// Each target, and the extension of its files. A version is part of that only where it tells two targets apart.
fn targets<'a>(manifest: &Manifest, group: &'a Group) -> Result<Vec<(&'a str, String)>, Failure> {
    let spellings = group.targets.get_ref();
    if spellings.is_empty() {
        return Err(manifest.error("targets", &group.targets, "there must be at least one"));
    }
    let language = |spelling: &'a str| spelling.split(':').next();
    let target = |spelling: &'a Spanned<String>| {
        let text = spelling.get_ref().as_str();
        let target: Target = text.parse().map_err(|problem| manifest.error("targets", spelling, problem))?;
        let is_ambiguous = spellings
            .iter()
            .filter(|other| language(other.get_ref()) == language(text))
            .nth(1)
            .is_some();
        match text.split_once(':') {
            Some((_, version)) if is_ambiguous => Ok((text, format!("{version}.{}", target.extension()))),
            _ => Ok((text, target.extension().into())),
        }
    };
    spellings.iter().map(target).collect()
}

/// A build must know its outputs before it reads any shader, so each input of a pipeline must tell its stage.
fn stages(manifest: &Manifest, group: &Group) -> Result<Vec<Stage>, Failure> {
    let Some(Stages { name, stages, .. }) = &group.pipeline else { return Ok(Vec::new()) };
    if plain(Path::new(name.get_ref())) == Path::new("") {
        return Err(manifest.error("name", name, "it must be a name for a folder"));
    }
    if stages.get_ref().is_empty() {
        return Err(manifest.error("stages", stages, "there must be at least one"));
    }
    let stage_of = |spelling: &Spanned<String>| {
        let input = StageInput::parse(spelling.get_ref());
        let stage = input.stage.or_else(|| Stage::from_file_name(&input.path.to_string_lossy()));
        stage.ok_or_else(|| manifest.error("stages", spelling, "name its stage, as in `vertex=FILE:ENTRY`"))
    };
    stages.get_ref().iter().map(stage_of).collect()
}

fn arguments(group: &Group) -> Vec<String> {
    let includes = group
        .include
        .iter()
        .map(|directory| format!("-I={}", directory.replace('\\', "/")));
    let defines = group.defines.iter().map(|(name, body)| format!("-D={name}={body}"));
    includes
        .chain(defines)
        .chain(group.pipeline.as_ref().is_some_and(|it| it.prune).then(|| "--prune".into()))
        .chain(group.options.iter().flat_map(Spanned::get_ref).cloned())
        .collect()
}

fn entry(spelling: &Spanned<String>) -> Choice {
    let parts: Vec<&str> = spelling.get_ref().splitn(2, ':').collect();
    let arguments = ["--entry=", "--stage="]
        .iter()
        .zip(&parts)
        .map(|(flag, value)| format!("{flag}{value}"))
        .collect();
    Choice { arguments, suffix: suffix(parts[0]) }
}

fn suffix(text: &str) -> String {
    format!(".{}", text.replace(|c: char| !c.is_alphanumeric() && !"=-.".contains(c), "_"))
}
