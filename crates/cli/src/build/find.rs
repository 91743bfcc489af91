//! Finds the sources of a build. What a build has written is never among them.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::ledger::Ledger;
use super::manifest::{Manifest, Word};
use super::permutations::MOST_STEPS;
use super::recipe::Recipe;
use super::step::Source;
use crate::failure::Failure;

/// The names in `path`, without what could lead out of a folder.
pub fn plain(path: &Path) -> PathBuf {
    path.components().filter(|it| matches!(it, Component::Normal(_))).collect()
}

/// The folder in which a pattern starts to look, and whether it looks in the folders below.
pub fn start_of(root: Option<&str>, pattern: &Word) -> (PathBuf, bool) {
    let pattern = pattern.get_ref().replace('\\', "/");
    let (fixed, wild) = pattern.split_at(pattern.find(['*', '?', '[']).unwrap_or(pattern.len()));
    let folder = &fixed[..fixed.rfind('/').map_or(0, |slash| slash + 1)];
    let root = root.unwrap_or_default().replace('\\', "/");
    (Path::new(".").join(root).join(folder), wild.contains('/') || wild.contains("**"))
}

pub fn sources<'a>(
    manifest: &Manifest,
    recipes: &'a [Recipe<'a>],
    ledger: &Ledger,
) -> Result<Vec<Source<'a>>, Failure> {
    let mut output =
        OutputFolder { path: Path::new(".").join(&manifest.output).canonicalize().ok(), places: HashMap::new() };
    let mut sources = Vec::new();
    // Those that lie in the output folder, with their names from there.
    let mut inside = Vec::new();
    for recipe in recipes {
        for pattern in recipe.group.files.iter().flatten() {
            let count = sources.len();
            let starts_inside = output.place_of(&start_of(recipe.group.root.as_deref(), pattern).0).is_some();
            for source in matches(manifest, recipe, pattern)? {
                // A pattern such as `**/*.hlsl` keeps out of the output folder. One that starts in it means it.
                match output.name_of(Path::new(&source.inputs[0])) {
                    Some(name) if !starts_inside || ledger.is_untouched(&name) => continue,
                    Some(name) => inside.push((sources.len(), name)),
                    None => {}
                }
                sources.push(source);
            }
            if sources.len() == count {
                return Err(manifest.error("files", pattern, "no file matches"));
            }
        }
    }
    drop_unrecorded_outputs(&mut sources, &inside, ledger);
    for recipe in recipes {
        if let (Some(name), Some(stages)) = (&recipe.group.name, &recipe.group.stages) {
            let inputs = stages.get_ref().iter().map(|it| it.get_ref().replace('\\', "/")).collect();
            let path = plain(Path::new(name.get_ref())).display().to_string();
            sources.push(Source { recipe, pattern: name, inputs, path });
        }
    }
    Ok(sources)
}

fn matches<'a>(manifest: &Manifest, recipe: &'a Recipe<'a>, pattern: &'a Word) -> Result<Vec<Source<'a>>, Failure> {
    let refuse = |problem: &dyn std::fmt::Display| manifest.error("files", pattern, problem);
    let root = recipe.group.root.as_deref().unwrap_or_default().replace('\\', "/");
    let mut ignored = Vec::new();
    for word in &recipe.group.ignore {
        let names = plain(Path::new(&word.get_ref().replace('\\', "/")));
        ignored.push(Pattern::new(&names.to_string_lossy()).map_err(|error| manifest.error("ignore", word, error))?);
    }
    let by_folder = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let whole = Path::new(&Pattern::escape(&root)).join(pattern.get_ref().replace('\\', "/"));
    let mut sources = Vec::new();
    for file in glob::glob(&whole.to_string_lossy()).map_err(|error| refuse(&error))? {
        let file = file.map_err(|error| refuse(&error))?;
        let names = plain(&file);
        let path = names.strip_prefix(plain(Path::new(&root))).unwrap_or(&names);
        if is_litter(&file) || ignored.iter().any(|it| it.matches_path_with(path, by_folder)) || !file.is_file() {
            continue;
        }
        let input = file
            .to_str()
            .ok_or_else(|| refuse(&format_args!("the name {file:?} is not UTF-8")))?;
        sources.push(Source { recipe, pattern, inputs: vec![input.into()], path: path.display().to_string() });
    }
    Ok(sources)
}

/// Whether a file is the build's own bookkeeping, or one in which macOS keeps the attributes of another.
pub fn is_litter(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b"._") || name.starts_with(b".hachure-")
}

/// Drops the sources that have the default name of another's output, as after Ninja has built, or the cache is lost.
fn drop_unrecorded_outputs(sources: &mut Vec<Source<'_>>, inside: &[(usize, PathBuf)], ledger: &Ledger) {
    if inside.is_empty() {
        return;
    }
    let named_by_default = sources.iter().filter(|source| source.recipe.group.output_name.is_none());
    let steps = named_by_default.flat_map(Source::steps).take(MOST_STEPS);
    let outputs: HashSet<PathBuf> = steps.flat_map(|step| step.output_names()).map(PathBuf::from).collect();
    for (index, name) in inside.iter().rev() {
        if outputs.contains(name) {
            let dropped = sources.remove(*index);
            // It may be somebody's work after all, so it is not replaced either.
            if !ledger.lists(name) {
                crate::sources::note(Path::new(&dropped.inputs[0]));
            }
        }
    }
}

/// Tells what lies in the output folder, however either is spelt.
struct OutputFolder {
    path: Option<PathBuf>,
    places: HashMap<PathBuf, Option<PathBuf>>,
}

impl OutputFolder {
    /// The way from the output folder down to `folder`.
    fn place_of(&mut self, folder: &Path) -> Option<&PathBuf> {
        let output = self.path.as_ref()?;
        let find = || {
            let whole = Path::new(".").join(folder).canonicalize().ok()?;
            Some(whole.strip_prefix(output).ok()?.into())
        };
        self.places.entry(folder.into()).or_insert_with(find).as_ref()
    }

    fn name_of(&mut self, file: &Path) -> Option<PathBuf> {
        Some(self.place_of(file.parent()?)?.join(file.file_name()?))
    }
}
