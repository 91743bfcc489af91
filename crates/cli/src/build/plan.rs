//! Turns a manifest into steps, each of which is one ordinary command line.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use hachure::Target;

use super::manifest::{Group, Manifest};
use crate::job::Failure;

const MOST_STEPS: usize = 1_000_000;

/// One run of the front end.
pub struct Step {
    pub input: PathBuf,
    pub outputs: Vec<PathBuf>,
    /// Without the program's name.
    pub arguments: Vec<String>,
}

/// Part of a command line, and what it adds to the outputs' names.
#[derive(Clone, Default)]
struct Variant {
    arguments: Vec<String>,
    suffix: String,
}

pub fn plan(manifest: &Manifest) -> Result<Vec<Step>, Failure> {
    let (mut steps, mut written) = (Vec::new(), HashSet::new());
    for group in &manifest.groups {
        let (targets, variants) = (targets(manifest, group)?, variants(manifest, group)?);
        for pattern in &group.files {
            let refuse = |problem: &dyn std::fmt::Display| manifest.error("files", pattern, problem);
            let found = glob::glob(pattern.get_ref()).map_err(|error| refuse(&error))?;
            let mut files = found.collect::<Result<Vec<_>, _>>().map_err(|error| refuse(&error))?;
            files.retain(|file| file.is_file() && !plain(file).starts_with(plain(&manifest.output)));
            if files.is_empty() || steps.len() + files.len() * variants.len() > MOST_STEPS {
                return Err(refuse(&if files.is_empty() {
                    "no file matches".into()
                } else {
                    format!("a build has at most {MOST_STEPS} steps")
                }));
            }
            for (file, variant) in files.iter().flat_map(|file| variants.iter().map(move |variant| (file, variant))) {
                let step = step(&manifest.output, file, variant, &targets);
                if let Some(twice) = step.outputs.iter().find(|&output| !written.insert(output.clone())) {
                    return Err(refuse(&format_args!("`{}` would be written twice", twice.display())));
                }
                steps.push(step);
            }
        }
    }
    Ok(steps)
}

pub fn check(manifest: &Manifest) -> Result<(), Failure> {
    manifest.groups.iter().try_for_each(|group| targets(manifest, group).and(variants(manifest, group)).map(drop))
}

/// The names in `path`, without what could lead out of a folder.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|it| matches!(it, Component::Normal(_))).collect()
}

fn step(directory: &Path, input: &Path, variant: &Variant, targets: &[(&str, String)]) -> Step {
    let base = format!("{}{}", directory.join(plain(input)).display(), variant.suffix);
    let outputs: Vec<String> = targets.iter().map(|(_, extension)| format!("{base}.{extension}")).collect();
    let products = targets
        .iter()
        .zip(&outputs)
        .flat_map(|((target, _), output)| [format!("--to={target}"), format!("--output={output}")]);
    let arguments =
        variant.arguments.iter().cloned().chain(products).chain(["--".into(), input.display().to_string()]).collect();
    Step { input: input.into(), outputs: outputs.into_iter().map(PathBuf::from).collect(), arguments }
}

/// Each target, and the extension of its files. A version is part of that only where it tells two targets apart.
fn targets<'a>(manifest: &Manifest, group: &'a Group) -> Result<Vec<(&'a str, String)>, Failure> {
    let language = |spelling: &'a str| spelling.split(':').next();
    let target = |spelling: &'a toml::Spanned<String>| {
        let text = spelling.get_ref().as_str();
        let extension =
            text.parse::<Target>().map_err(|problem| manifest.error("targets", spelling, problem))?.extension();
        let is_ambiguous = group.targets.iter().filter(|other| language(other.get_ref()) == language(text)).count() > 1;
        let version = text.split_once(':').filter(|_| is_ambiguous).map(|(_, version)| format!("{version}."));
        Ok((text, version.unwrap_or_default() + extension))
    };
    group.targets.iter().map(target).collect()
}

fn variants(manifest: &Manifest, group: &Group) -> Result<Vec<Variant>, Failure> {
    let mut common: Vec<String> = group.include.iter().map(|directory| format!("-I={directory}")).collect();
    common.extend(group.defines.iter().map(|(name, body)| format!("-D={name}={body}")));
    if let Some(options) = &group.options {
        let trial = options.get_ref().iter().map(String::as_str).chain(["--to=ir", "--", "shader"]);
        crate::options::job(trial).map_err(|error| {
            manifest.error("options", options, error.to_string().lines().next().unwrap_or_default())
        })?;
        common.extend(options.get_ref().iter().cloned());
    }
    let entry = |entry: &String| {
        let flags =
            ["--entry=", "--stage="].iter().zip(entry.splitn(2, ':')).map(|(flag, value)| format!("{flag}{value}"));
        Variant {
            arguments: flags.collect(),
            suffix: format!(".{}", in_file_name(entry.split(':').next().unwrap_or_default())),
        }
    };
    let mut variants =
        product(&[Variant { arguments: common, suffix: String::new() }], group.entries.iter().map(entry).collect());
    for (name, bodies) in &group.permutations {
        if bodies.get_ref().is_empty() || variants.len() * bodies.get_ref().len() > MOST_STEPS {
            return Err(manifest.error(
                name,
                bodies,
                format_args!("there must be between 1 and {MOST_STEPS} permutations"),
            ));
        }
        let choice = |body| Variant {
            arguments: vec![format!("-D={name}={body}")],
            suffix: format!(".{}", in_file_name(&format!("{name}={body}"))),
        };
        variants = product(&variants, bodies.get_ref().iter().map(choice).collect());
    }
    Ok(variants)
}

fn product(variants: &[Variant], choices: Vec<Variant>) -> Vec<Variant> {
    let join = |a: &Variant, b: &Variant| Variant {
        arguments: [&a.arguments[..], &b.arguments].concat(),
        suffix: a.suffix.clone() + &b.suffix,
    };
    if choices.is_empty() {
        variants.to_vec()
    } else {
        variants.iter().flat_map(|a| choices.iter().map(|b| join(a, b))).collect()
    }
}

fn in_file_name(text: &str) -> String {
    text.replace(|c: char| !c.is_alphanumeric() && !"=-.".contains(c), "_")
}
