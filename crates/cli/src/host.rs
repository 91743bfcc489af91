//! Where a job gets its files, and leaves its warnings.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use hachure::{Diagnostic, FileIncluder, Includer, Quoting};

use crate::failure::Failure;
use crate::job::Job;
use crate::messages::{Format, Told};
use crate::{files, sources};

pub trait Host: Includer {
    /// The bytes of a file that the job names.
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Failure>;

    /// The files that were named or included.
    fn files_read(&self) -> Vec<&Path>;

    /// Takes warnings and advice.
    fn tell(&mut self, diagnostics: &[Diagnostic]);
}

/// The host of a job that runs by itself: the file system, and standard error.
pub struct Direct {
    includer: FileIncluder,
    read: Vec<PathBuf>,
    format: Format,
    told: Told,
}

impl Direct {
    pub fn new(job: &Job) -> Self {
        let includer = FileIncluder::new(&job.include_directories);
        Self { includer, read: Vec::new(), format: job.format, told: Told::default() }
    }
}

impl Includer for Direct {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        self.include_new(name, from, quoting, &|_| false)
    }

    fn include_new(
        &mut self,
        name: &str,
        from: &str,
        quoting: Quoting,
        is_known: &dyn Fn(&str) -> bool,
    ) -> io::Result<Option<(String, Vec<u8>)>> {
        let found = self.includer.include_new(name, from, quoting, is_known)?;
        if let Some((path, _)) = &found {
            sources::note(Path::new(path));
            self.read.push(path.into());
        }
        Ok(found)
    }
}

impl Host for Direct {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Failure> {
        if path != "-" {
            self.read.push(path.into());
        }
        files::read(path)
    }

    fn files_read(&self) -> Vec<&Path> {
        let mut seen = HashSet::new();
        self.read
            .iter()
            .map(PathBuf::as_path)
            .filter(|&path| seen.insert(path))
            .collect()
    }

    fn tell(&mut self, diagnostics: &[Diagnostic]) {
        self.format.diagnostics(&self.told.news(diagnostics));
    }
}
