//! `hachure build`: every shader of a project, on all cores, and only what has changed.

mod cache;
mod find;
mod ledger;
mod manifest;
mod naming;
mod ninja;
mod permutations;
mod recipe;
mod report;
mod run;
mod snapshot;
mod step;
pub mod values;
mod watch;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;
use hachure::Compiler;

use self::cache::Cache;
use self::manifest::Manifest;
use self::report::Report;
use self::snapshot::Snapshot;
use self::step::Step;
use self::watch::{Folders, Method};
use crate::failure::Failure;
use crate::job::Job;
use crate::messages::Format;
use crate::{files, sources};

const EXAMPLE: &str = r#"An example of hachure.toml:
  format = 1
  output = "build/shaders"

  [[shader]]
  files = ["shaders/**/*.hlsl"]
  targets = ["spirv", "msl"]
  permutations = { SHADOWS = [false, true] }"#;

/// Builds the shaders that a manifest lists. Paths in it, and in messages, start from its folder.
#[derive(Parser)]
#[command(name = "hachure build", after_help = EXAMPLE)]
pub struct Arguments {
    #[arg(default_value = "hachure.toml")]
    manifest: PathBuf,
    /// Go on, and build again whatever changes
    #[arg(long)]
    watch: bool,
    /// Watch by looking five times a second, for drives that give no notifications
    #[arg(long, requires = "watch")]
    poll: bool,
    /// Build nothing, and write build.ninja beside the manifest
    #[arg(long, conflicts_with = "watch")]
    ninja: bool,
    /// How many shaders to compile at once [default: one for each core]
    #[arg(short, long, default_value_t = 0, hide_default_value = true)]
    jobs: usize,
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    message_format: Format,
}

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let Arguments { manifest, watch, poll, ninja, jobs, message_format: format } = Arguments::parse_from(words);
    let name = Path::new(manifest.file_name().unwrap_or_default());
    std::env::set_current_dir(Path::new(".").join(manifest.parent().unwrap_or(Path::new(""))))
        .map_err(|error| format!("cannot read `{}`: {error}", manifest.display()))?;
    rayon::ThreadPoolBuilder::new()
        .num_threads(jobs)
        .use_current_thread()
        .build_global()
        .map_err(|error| error.to_string())?;
    if ninja {
        return write_ninja_file(name).map_err(|failure| format.report(&failure));
    }
    let compiler = Compiler::new();
    let look = |folders: Option<&mut Folders>| {
        build(name, format, &compiler, folders)
            .unwrap_or_else(|failure| Report { failures: vec![failure], ..Report::default() })
    };
    if watch {
        let method = if poll { Method::Polling } else { Method::Notifications };
        watch::watch(method, format, |folders| look(Some(folders)));
    }
    let report = look(None);
    report.tell(format);
    if report.failures.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// Does all that a build does with a manifest before it looks at the file system.
pub fn check_manifest(text: &str) -> Result<(), String> {
    Manifest::parse("hachure.toml".into(), text.into())
        .and_then(|it| recipe::recipes(&it).map(drop))
        .map_err(|why| why.to_string())
}

/// Shows `look` the steps of the manifest at `path`, which lies in the current folder, and builds nothing.
fn with_steps<T>(path: &Path, look: impl FnOnce(&[Step<'_>]) -> Result<T, Failure>) -> Result<T, Failure> {
    let manifest = Manifest::read(path)?;
    let recipes = recipe::recipes(&manifest)?;
    let sources = find::sources(&manifest, &recipes, &Cache::open(&manifest.output, path).ledger)?;
    look(&step::steps(&manifest, &sources)?)
}

/// The job of each step of such a manifest.
pub fn jobs(path: &Path) -> Result<Vec<Job>, Failure> {
    with_steps(path, |steps| steps.iter().map(|step| step.job()).collect())
}

fn write_ninja_file(path: &Path) -> Result<(), Failure> {
    let text = with_steps(path, ninja::ninja_file)?;
    files::write_all(&[(Some("build.ninja".into()), text.into())])
}

/// Builds once. It adds to `folders` as it goes, so that what mends a failure is watched too.
fn build(
    path: &Path,
    format: Format,
    compiler: &Compiler,
    mut folders: Option<&mut Folders>,
) -> Result<Report, Failure> {
    sources::forget();
    if let Some(folders) = &mut folders {
        folders.add_file(path);
    }
    let manifest = Manifest::read(path)?;
    let recipes = recipe::recipes(&manifest)?;
    if let Some(folders) = &mut folders {
        for group in &manifest.groups {
            for pattern in group.files.iter().flatten() {
                let (folder, is_deep) = find::start_of(group.root.as_deref(), pattern);
                folders.add(&folder, is_deep);
            }
        }
    }
    let _turn = wait_for_turn(&manifest.output)?;
    let mut cache = Cache::open(&manifest.output, path);
    let sources = find::sources(&manifest, &recipes, &cache.ledger)?;
    let steps = step::steps(&manifest, &sources)?;
    let snapshot = Snapshot::new(compiler);
    let report = run::run(&manifest.output, &steps, &mut cache, &snapshot, format)?;
    if let Some(folders) = folders {
        for file in snapshot.into_paths().chain(cache.files().into_keys().map(PathBuf::from)) {
            folders.add_file(&file);
        }
        for directory in steps.iter().flat_map(|step| step.directories()).collect::<HashSet<_>>() {
            folders.add(&directory, false);
        }
    }
    if report.built > 0 || cache.ledger.has_changed {
        cache.save()?;
    }
    Ok(report)
}

/// Keeps other builds out of a folder for as long as the result lives, since each clears away unfinished files.
fn wait_for_turn(output: &Path) -> Result<std::fs::File, Failure> {
    let refuse = |error| format!("cannot write in `{}`: {error}", output.display());
    std::fs::create_dir_all(output).map_err(refuse)?;
    let file = std::fs::File::create(output.join(".hachure-lock")).map_err(refuse)?;
    // Some network drives have no locks, and builds there must still run.
    _ = file.lock();
    Ok(file)
}
