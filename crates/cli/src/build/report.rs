//! What a build says: its progress, each warning and error once, and the sums.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use hachure::Diagnostic;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Failure;
use crate::messages::{self, Format, Told};

#[derive(Default)]
pub struct Report {
    pub built: usize,
    pub fresh: usize,
    pub failed: usize,
    pub removed: usize,
    /// In the order of the steps, whatever the order in which they ran.
    pub warnings: Vec<Diagnostic>,
    pub failures: Vec<Failure>,
}

impl Report {
    pub fn tell(&self, format: Format) {
        let (mut told, mut seen) = (Told::default(), HashSet::new());
        format.diagnostics(&told.news(&self.warnings));
        for failure in &self.failures {
            match failure {
                Failure::Shader(error) => format.diagnostics(&told.news(&error.diagnostics)),
                _ if seen.insert(failure.to_string()) => format.failure(failure),
                _ => {}
            }
        }
        if format != Format::Text {
            return;
        }
        let Self { built, fresh, failed, removed, .. } = *self;
        if removed > 0 {
            messages::write(&format!("{removed} stale {} removed\n", if removed == 1 { "output" } else { "outputs" }));
        }
        if built + fresh + failed > 0 {
            messages::write(&format!("{built} built, {fresh} up to date, {failed} failed\n"));
        }
    }
}

/// A bar, which shows only on a terminal, and is gone once it is dropped.
pub struct Progress {
    bar: ProgressBar,
    failed: AtomicUsize,
}

impl Progress {
    pub fn new(steps: usize, format: Format) -> Self {
        let bar = match (format, ProgressStyle::with_template("{wide_bar} {pos}/{len}{msg}")) {
            (Format::Text, Ok(style)) => ProgressBar::new(steps as u64).with_style(style),
            _ => ProgressBar::hidden(),
        };
        Self { bar: bar.with_finish(ProgressFinish::AndClear), failed: AtomicUsize::new(0) }
    }

    pub fn count<T>(&self, outcome: &Result<T, Failure>) {
        if outcome.is_err() {
            let failed = 1 + self.failed.fetch_add(1, Ordering::Relaxed);
            self.bar.set_message(format!(", {failed} failed"));
        }
        self.bar.inc(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_counts_failures_among_the_steps() {
        let progress = Progress::new(4, Format::Text);
        for outcome in [Err(Failure::Reported), Ok(()), Err(Failure::Reported)] {
            progress.count(&outcome);
        }
        assert_eq!((progress.bar.position(), progress.bar.message().as_str()), (3, ", 2 failed"));
    }
}
