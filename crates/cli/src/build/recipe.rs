//! What a group of the manifest does with each of its files. Each mistake is found here, once and at its line.

use std::path::Path;

use hachure::{SettingScope, Stage, Target};

use super::find::plain;
use super::manifest::{Group, Manifest, Word};
use super::naming::{self, Naming};
use super::permutations::Permutations;
use crate::failure::Failure;
use crate::options::{self, Request};
use crate::pipeline::StageInput;

pub struct Recipe<'a> {
    pub group: &'a Group,
    /// The output folder, with a last separator.
    pub output: String,
    pub naming: Naming<'a>,
    pub targets: Vec<Wanted<'a>>,
    /// The options that all its steps have, as a command line.
    pub arguments: Vec<String>,
    /// The same, parsed.
    pub request: Request,
    pub permutations: Permutations<'a>,
    /// For a pipeline, the stage of each of its inputs.
    pub stages: Vec<Stage>,
}

pub struct Wanted<'a> {
    pub spelling: &'a str,
    pub target: Target,
    /// Of its files. A version is part of that only where it tells two targets apart.
    pub extension: String,
}

pub fn recipes(manifest: &Manifest) -> Result<Vec<Recipe<'_>>, Failure> {
    manifest.groups.iter().map(|group| recipe(manifest, group)).collect()
}

fn recipe<'a>(manifest: &Manifest, group: &'a Group) -> Result<Recipe<'a>, Failure> {
    let permutations = Permutations::new(manifest, group)?;
    let naming = match &group.output_name {
        Some(pattern) => Naming::parse(pattern.get_ref(), &permutations)
            .map_err(|problem| manifest.error("output-name", pattern, problem))?,
        None => Naming::parse(naming::DEFAULT, &permutations)?,
    };
    let (arguments, request) = arguments(manifest, group, &permutations)?;
    Ok(Recipe {
        group,
        output: manifest.output.join("").display().to_string(),
        naming,
        targets: targets(manifest, group)?,
        arguments,
        request,
        permutations,
        stages: stages(manifest, group)?,
    })
}

fn arguments(
    manifest: &Manifest,
    group: &Group,
    permutations: &Permutations<'_>,
) -> Result<(Vec<String>, Request), Failure> {
    let mut words = Vec::new();
    for directory in &group.include {
        words.push(format!("-I={}", directory.replace('\\', "/")));
    }
    for (name, body) in &group.defines {
        if let Some(body) = &body.0
            && !permutations.varies(name)
        {
            words.push(format!("-D={name}={body}"));
        }
    }
    if group.prune == Some(true) {
        words.push("--prune".into());
    }
    let scope = if group.stages.is_some() {
        SettingScope::Pipeline
    } else {
        SettingScope::Shader
    };
    let mut request = options::request(&words, scope)?;
    for written in group.default_options.iter().chain(&group.options) {
        let refuse = |problem| manifest.error("options", written, problem);
        written.get_ref().add_to(&mut words).map_err(refuse)?;
        request = options::request(&words, scope).map_err(refuse)?;
    }
    Ok((words, request))
}

fn targets<'a>(manifest: &Manifest, group: &'a Group) -> Result<Vec<Wanted<'a>>, Failure> {
    let Some(list) = &group.targets else { return Ok(Vec::new()) };
    if list.get_ref().is_empty() {
        return Err(manifest.error("targets", list, "there must be at least one"));
    }
    let language = |word: &'a Word| word.get_ref().split(':').next();
    let mut targets = Vec::new();
    for word in list.get_ref() {
        let spelling = word.get_ref().as_str();
        let target: Target = spelling.parse().map_err(|problem| manifest.error("targets", word, problem))?;
        let mut alike = list.get_ref().iter().filter(|other| language(other) == language(word));
        let extension = match spelling.split_once(':') {
            Some((_, version)) if alike.nth(1).is_some() => format!("{version}.{}", target.extension()),
            _ => target.extension().into(),
        };
        targets.push(Wanted { spelling, target, extension });
    }
    Ok(targets)
}

/// A build must know its outputs before it reads any shader, so each input of a pipeline must tell its stage.
fn stages(manifest: &Manifest, group: &Group) -> Result<Vec<Stage>, Failure> {
    let (Some(name), Some(stages)) = (&group.name, &group.stages) else { return Ok(Vec::new()) };
    if plain(Path::new(name.get_ref())) == Path::new("") {
        return Err(manifest.error("name", name, "it must be a name for a folder"));
    }
    if stages.get_ref().is_empty() {
        return Err(manifest.error("stages", stages, "there must be at least one"));
    }
    let stage_of = |spelling: &Word| {
        let input = StageInput::parse(spelling.get_ref());
        let stage = input.stage.or_else(|| Stage::from_file_name(&input.path.to_string_lossy()));
        stage.ok_or_else(|| manifest.error("stages", spelling, "name its stage, as in `vertex=FILE:ENTRY`"))
    };
    stages.get_ref().iter().map(stage_of).collect()
}
