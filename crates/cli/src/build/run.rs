//! Runs the steps that are stale, on all cores, and puts their outputs in place.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hachure::Diagnostic;
use rayon::prelude::*;

use super::cache::{self, ABSENT, Cache, Reading, Sealed};
use super::report::{Progress, Report};
use super::snapshot::{Recorder, Snapshot};
use super::step::Step;
use crate::failure::Failure;
use crate::files::{self, Drafts};
use crate::messages::Format;
use crate::sources::{self, Sources};

/// What a step that has compiled leaves.
struct Compiled {
    outputs: Outputs,
    reading: Reading,
}

enum Outputs {
    /// There is no seal if one has vanished already.
    Published(Option<Sealed>),
    /// They would replace files, which some other step may yet turn out to read.
    Waiting(Drafts),
}

pub fn run(
    output: &Path,
    steps: &[Step<'_>],
    cache: &mut Cache,
    snapshot: &Snapshot,
    format: Format,
) -> Result<Report, Failure> {
    let stale = cache.stale(steps);
    let mut report = Report { fresh: steps.len() - stale.len(), ..Report::default() };
    if !stale.is_empty() {
        let mut directories: HashSet<PathBuf> = stale.par_iter().flat_map_iter(|step| step.directories()).collect();
        directories.insert(output.into());
        for directory in directories {
            files::prepare_directory(&directory)?;
        }
    }
    let compiled = compile_all(&stale, snapshot, format, &mut report.warnings);

    // Only now is every file known that some step reads.
    for (path, hash) in cache.files() {
        if hash != ABSENT {
            sources::note(path);
        }
    }
    let sources = Sources::noted();
    let published: Vec<_> = stale
        .par_iter()
        .zip(compiled)
        .map(|(&step, compiled)| publish(step, compiled?, &sources))
        .collect();
    for (&step, outcome) in stale.iter().zip(published) {
        match outcome {
            Ok((Some(sealed), reading)) => cache.add(step, sealed, reading),
            Ok((None, _)) => {}
            Err(failure) => report.failures.push(failure),
        }
    }
    report.failed = report.failures.len();
    report.built = stale.len() - report.failed;
    report.removed = cache.ledger.remove_stale(steps, &sources);
    Ok(report)
}

fn compile_all(
    steps: &[Step<'_>],
    snapshot: &Snapshot,
    format: Format,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Result<Compiled, Failure>> {
    let progress = Progress::new(steps.len(), format);
    let compile_one = |&step: &Step<'_>| {
        let mut warnings = Vec::new();
        let outcome = compile(step, snapshot, &mut warnings);
        progress.count(&outcome);
        (outcome, warnings)
    };
    // Shaders differ a hundredfold in cost, so no thread is given a run of them that another could not take from.
    let (outcomes, told): (Vec<_>, Vec<_>) = steps.par_iter().with_max_len(1).map(compile_one).unzip();
    warnings.extend(told.into_iter().flatten());
    outcomes
}

fn compile(step: Step<'_>, snapshot: &Snapshot, warnings: &mut Vec<Diagnostic>) -> Result<Compiled, Failure> {
    let mut job = step.job()?;
    job.compiler = Some(snapshot.compiler.clone());
    let mut recorder = Recorder::new(snapshot, job.include_directories.clone());
    let outputs = job.compile_in(&mut recorder);
    *warnings = recorder.warnings;
    let drafts = Drafts::write(&outputs?)?;
    // A folder takes one change at a time, so threads that left all theirs to the end would only wait for each other.
    let outputs = if drafts.replace_nothing() {
        drafts.publish(&Sources::noted())?;
        Outputs::Published(cache::seal(step))
    } else {
        Outputs::Waiting(drafts)
    };
    Ok(Compiled { outputs, reading: recorder.reading })
}

fn publish(step: Step<'_>, compiled: Compiled, sources: &Sources) -> Result<(Option<Sealed>, Reading), Failure> {
    let sealed = match compiled.outputs {
        Outputs::Published(sealed) => sealed,
        Outputs::Waiting(drafts) => {
            drafts.publish(sources)?;
            cache::seal(step)
        }
    };
    Ok((sealed, compiled.reading))
}
