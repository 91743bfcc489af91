//! `hachure build`: every shader of a project, on all cores, and only what has changed.

mod cache;
mod manifest;
mod ninja;
mod plan;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use indicatif::{ParallelProgressIterator, ProgressBar};
use rayon::prelude::*;

use self::cache::{Cache, Reading, Record};
use self::manifest::Manifest;
use self::plan::Step;
use crate::files::{self, Drafts};
use crate::job::Failure;
use crate::messages::{self, Format};
use crate::options;
use crate::sources::{self, Sources};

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
    rayon::ThreadPoolBuilder::new()
        .num_threads(jobs)
        .build_global()
        .map_err(|error| error.to_string())?;
    if ninja {
        let written = with_steps(name, |_, steps| {
            files::write_all(&[(Some("build.ninja".into()), ninja::ninja_file(steps)?.into())])
        });
        return written.map_err(|failure| format.report(&failure));
    }
    let mut last = None;
    loop {
        let start = Instant::now();
        let report = with_steps(name, |output, steps| build(output, steps, format))
            .unwrap_or_else(|failure| Report { failures: vec![failure], ..Report::default() });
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
        // Steps that failed run again at each look, which must not keep the machine busy.
        std::thread::sleep(if report.built == 0 {
            WATCH_INTERVAL.max(start.elapsed() * 4)
        } else {
            WATCH_INTERVAL
        });
    }
}

/// Does all that a build does with a manifest before it looks at the file system.
pub fn check_manifest(text: &str) -> Result<(), String> {
    Manifest::parse("hachure.toml".into(), text.into())
        .and_then(|it| plan::recipes(&it).map(drop))
        .map_err(|why| why.to_string())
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
        let mut seen = HashSet::new();
        for failure in self.failures.iter().filter(|it| seen.insert(it.to_string())) {
            format.failure(failure);
        }
        if format == Format::Text && self.built + self.fresh + self.failed > 0 {
            messages::write(&format!("{} built, {} up to date, {} failed\n", self.built, self.fresh, self.failed));
        }
    }
}

/// Shows `work` the output folder and the steps of a manifest.
fn with_steps<T>(path: &Path, work: impl FnOnce(&Path, &[Step<'_>]) -> Result<T, Failure>) -> Result<T, Failure> {
    let manifest = Manifest::read(path)?;
    let recipes = plan::recipes(&manifest)?;
    let sources = plan::sources(&manifest, &recipes)?;
    work(&manifest.output, &plan::steps(&manifest, &sources)?)
}

fn build(output: &Path, steps: &[Step<'_>], format: Format) -> Result<Report, Failure> {
    let _turn = wait_for_turn(output)?;
    let cache_path = output.join(".hachure-cache");
    let mut cache = Cache::open(&cache_path);
    let stale = cache.stale(steps);
    let mut report = Report { fresh: steps.len() - stale.len(), ..Report::default() };
    if stale.is_empty() {
        return Ok(report);
    }
    let directories: HashSet<PathBuf> = stale
        .iter()
        .flat_map(|step| step.directories())
        .chain([output.into()])
        .collect();
    for directory in directories {
        files::prepare_directory(&directory)?;
    }
    let progress = if format == Format::Text {
        ProgressBar::new(stale.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    let compiled: Vec<_> = stale
        .par_iter()
        .progress_with(progress)
        .map(|&step| compile(step, format))
        .collect();
    // Only now is every file known that some step reads.
    for path in cache.files_read() {
        sources::note(path);
    }
    let sources = Sources::noted();
    let publish = |(&step, compiled): (&Step<'_>, Result<(Drafts, Reading), Failure>)| {
        let (drafts, reading) = compiled?;
        drafts.publish(&sources)?;
        Ok(Record::new(step, reading))
    };
    for outcome in stale.par_iter().zip(compiled).map(publish).collect::<Vec<_>>() {
        match outcome {
            Ok(record) => cache.add(record),
            Err(failure) => report.failures.push(failure),
        }
    }
    (report.built, report.failed) = (stale.len() - report.failures.len(), report.failures.len());
    if report.built > 0 {
        files::write_all(&[(Some(cache_path), cache.to_bytes())])?;
    }
    Ok(report)
}

/// Keeps other builds out of a folder for as long as the result lives, since each clears away unfinished files.
fn wait_for_turn(output: &Path) -> Result<std::fs::File, Failure> {
    let file = std::fs::create_dir_all(output).and_then(|()| std::fs::File::create(output.join(".hachure-lock")));
    // Some network drives have no locks, and builds there must still run.
    Ok(file
        .inspect(|it| _ = it.lock())
        .map_err(|error| format!("cannot write in `{}`: {error}", output.display()))?)
}

fn compile(step: Step<'_>, format: Format) -> Result<(Drafts, Reading), Failure> {
    let mut job = options::job(step.arguments()).map_err(|error| error.to_string())?;
    job.format = format;
    let mut reading = Reading::new();
    let outputs = job.compile_noting(&mut |path, bytes| reading.push((path.into(), cache::hash(bytes))))?;
    Ok((Drafts::write(&outputs)?, reading))
}
