//! `hachure build`: every shader of a project, on all cores, and only what has changed.

mod cache;
mod manifest;
mod ninja;
mod plan;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;
use indicatif::{ParallelProgressIterator, ProgressBar};
use rayon::prelude::*;

use self::cache::{Cache, Hash};
use self::manifest::Manifest;
use self::plan::Step;
use crate::job::Failure;
use crate::messages::{self, Format};
use crate::{files, options};

/// Builds the shaders that a manifest lists. Paths in it, and in messages, start from its folder.
#[derive(Parser)]
#[command(name = "hachure build")]
pub struct Arguments {
    #[arg(default_value = "hachure.toml")]
    manifest: PathBuf,
    /// Go on, and build again whatever changes
    #[arg(long)]
    watch: bool,
    /// Build nothing, and write build.ninja beside the manifest
    #[arg(long, conflicts_with = "watch")]
    ninja: bool,
    /// How many shaders to compile at once [default: one for each core]
    #[arg(short, long, default_value_t = 0, hide_default_value = true)]
    jobs: usize,
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    message_format: Format,
}

/// Looking again costs a hash of each source, and also sees what a file watcher misses: network drives, new files.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let Arguments { manifest, watch, ninja, jobs, message_format: format } = Arguments::parse_from(words);
    let name = Path::new(manifest.file_name().unwrap_or_default());
    std::env::set_current_dir(Path::new(".").join(manifest.parent().unwrap_or(Path::new(""))))
        .map_err(|error| format!("cannot read `{}`: {error}", manifest.display()))?;
    if ninja {
        return files::write_all(&[(
            Some("build.ninja".into()),
            ninja::ninja_file(&plan::plan(&Manifest::read(name)?)?)?.into(),
        )]);
    }
    rayon::ThreadPoolBuilder::new().num_threads(jobs).build_global().map_err(|error| error.to_string())?;
    let mut last = None;
    loop {
        let report =
            build(name, format).unwrap_or_else(|failure| Report { failures: vec![failure], ..Report::default() });
        // While watching, the same errors are not told again.
        let told: Vec<String> = report.failures.iter().map(ToString::to_string).collect();
        if report.built > 0 || last.as_ref() != Some(&told) {
            report.tell(format);
        }
        match (watch, told.is_empty()) {
            (false, true) => return Ok(()),
            (false, false) => return Err(Failure::Reported),
            _ => last = Some(told),
        }
        std::thread::sleep(WATCH_INTERVAL);
    }
}

/// Does all that a build does with a manifest before it looks at the file system.
pub fn check_manifest(text: &str) -> Result<(), String> {
    Manifest::parse("hachure.toml".into(), text.into()).and_then(|it| plan::check(&it)).map_err(|why| why.to_string())
}

#[derive(Default)]
struct Report {
    built: usize,
    fresh: usize,
    failed: usize,
    failures: Vec<Failure>,
}

impl Report {
    fn tell(&self, format: Format) {
        // Many permutations of a shader tend to fail alike.
        let mut seen = std::collections::HashSet::new();
        self.failures.iter().filter(|it| seen.insert(it.to_string())).for_each(|failure| format.failure(failure));
        if format == Format::Text && self.built + self.fresh + self.failed > 0 {
            messages::write(&format!("{} built, {} up to date, {} failed\n", self.built, self.fresh, self.failed));
        }
    }
}

fn build(manifest: &Path, format: Format) -> Result<Report, Failure> {
    let manifest = Manifest::read(manifest)?;
    let (steps, cache_path) = (plan::plan(&manifest)?, manifest.output.join(".hachure-cache"));
    let mut cache = Cache::open(&cache_path);
    let stale = cache.stale(&steps);
    let progress = if format == Format::Text { ProgressBar::new(stale.len() as u64) } else { ProgressBar::hidden() };
    let outcomes: Vec<_> = stale.par_iter().progress_with(progress).map(|step| perform(step, format)).collect();
    let mut report = Report { fresh: steps.len() - stale.len(), ..Report::default() };
    for (step, outcome) in stale.iter().zip(outcomes) {
        match outcome {
            Ok(reading) => cache.record(step, reading),
            Err(failure) => report.failures.push(failure),
        }
    }
    (report.built, report.failed) = (stale.len() - report.failures.len(), report.failures.len());
    if report.built > 0 {
        files::write_all(&[(Some(cache_path), cache.to_bytes())])?;
    }
    Ok(report)
}

/// Runs a step, and returns what it read.
fn perform(step: &Step, format: Format) -> Result<Vec<(PathBuf, Hash)>, Failure> {
    let mut job = options::job(step.arguments.iter().map(String::as_str)).map_err(|error| error.to_string())?;
    job.format = format;
    let mut reading = Vec::new();
    let outputs = job.compile_noting(&mut |path, bytes| reading.push((path.into(), cache::hash(bytes))))?;
    if let Some(directory) = step.outputs.first().and_then(|output| output.parent()) {
        std::fs::create_dir_all(directory)
            .map_err(|error| format!("cannot make `{}`: {error}", directory.display()))?;
    }
    files::write_all(&outputs).map(|()| reading)
}
