//! The shaders that belong together, and how each is compiled: as a manifest says, or else by default.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use hachure::{Language, ReadOptions, Stage, WarningFilter};

use super::settings::ClientSettings;
use crate::failure::Failure;
use crate::job::Job;

pub const MANIFEST: &str = "hachure.toml";

/// A search of a project analyses at most so many compilations.
pub const MOST_UNITS: usize = 5000;
/// So many files and folders are looked at for the shaders of a workspace that has no manifest.
const MOST_ENTRIES: usize = 100_000;

/// One compilation.
#[derive(Clone)]
pub struct Unit {
    /// The whole path of the shader.
    pub name: String,
    pub read: ReadOptions,
    pub include_directories: Vec<PathBuf>,
    pub warnings: WarningFilter,
}

impl Unit {
    /// The `job`, whose paths start from `folder`.
    fn new(job: &Job, folder: &Path, input: &Path) -> Self {
        Self {
            name: resolve(folder, input).to_string_lossy().into_owned(),
            read: job.read.clone(),
            include_directories: job.include_directories.iter().map(|it| resolve(folder, it)).collect(),
            warnings: job.warnings.clone(),
        }
    }

    /// For a file that no manifest lists. Its includes are looked for in the `root` of the workspace too.
    pub fn by_default(name: &str, root: &Path, settings: &ClientSettings) -> Self {
        let mut unit =
            Self { name: name.into(), ..Self::new(&settings.request.clone().into_job(Vec::new()), root, root) };
        unit.read.stage = settings.stage_of(Path::new(name)).or(unit.read.stage);
        unit.include_directories
            .extend(Path::new(name).parent().into_iter().chain([root]).map(PathBuf::from));
        unit
    }
}

/// `path` from `folder`, without `.` and `..`, as an editor would name it.
pub fn resolve(folder: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in folder.join(path).components() {
        match component {
            std::path::Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(component),
        }
    }
    resolved
}

/// Every compilation of the manifest in `folder`.
pub fn listed_units(folder: &Path) -> Result<Vec<Rc<Unit>>, Failure> {
    // A manifest's patterns start from the current folder, and nothing else here does.
    std::env::set_current_dir(folder).map_err(|error| error.to_string())?;
    let mut units = Vec::new();
    for job in crate::build::jobs(Path::new(MANIFEST))? {
        let Some(pipeline) = &job.pipeline else {
            units.push(Unit::new(&job, folder, &job.input));
            continue;
        };
        for input in &pipeline.stages {
            let read = job
                .read
                .for_stage(&input.path.to_string_lossy(), input.stage, input.entry.clone())?;
            units.push(Unit { read, ..Unit::new(&job, folder, &input.path) });
        }
    }
    Ok(units
        .into_iter()
        .filter(|unit| is_source(&unit.name) || unit.read.language.is_some())
        .map(Rc::new)
        .collect())
}

fn is_source(name: &str) -> bool {
    matches!(Language::detect(name, &[]), Some(Language::Hlsl | Language::Glsl | Language::Wgsl))
}

/// Whether a file is best checked as a part of a shader that includes it.
pub fn is_header(name: &str, text: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    match Language::detect(name, &[]) {
        Some(Language::Hlsl) => extension == "hlsli" || extension == "fxh",
        Some(Language::Glsl) => Stage::from_file_name(name).is_none() && !text.contains("#version"),
        Some(_) => false,
        None => true,
    }
}

/// The files under `root` that are named as shaders are, but for those in hidden folders and in those of tools.
pub fn found_shaders(root: &Path) -> Vec<String> {
    let (mut folders, mut shaders, mut count) = (vec![root.to_owned()], Vec::new(), 0);
    while count < MOST_ENTRIES
        && let Some(folder) = folders.pop()
    {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            count += 1;
            let (name, path) = (entry.file_name(), entry.path());
            if name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules" {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if let Some(path) = path.to_str().filter(|path| is_source(path)) {
                shaders.push(path.to_owned());
            }
        }
    }
    shaders.sort();
    shaders
}
