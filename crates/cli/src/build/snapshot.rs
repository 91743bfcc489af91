//! The files of one build. Each is looked for, read and hashed once, however many steps want it.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use hachure::{Compiler, Diagnostic, FileIncluder, Includer, Quoting};

use super::cache::{ABSENT, Hash, Reading, hash};
use crate::failure::Failure;
use crate::host::Host;
use crate::{files, sources};

struct File {
    name: String,
    bytes: Vec<u8>,
    hash: Hash,
}

pub struct Snapshot {
    /// By the path as it was spelt. There is nothing at some.
    files: RwLock<HashMap<OsString, Option<Arc<File>>>>,
    /// It has the headers checked, and may outlive the build.
    pub compiler: Compiler,
}

impl Snapshot {
    pub fn new(compiler: &Compiler) -> Self {
        Self { files: RwLock::default(), compiler: compiler.clone() }
    }

    /// Every path that was tried.
    pub fn into_paths(self) -> impl Iterator<Item = PathBuf> {
        self.files
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_keys()
            .map(PathBuf::from)
    }

    fn get(&self, path: &OsStr) -> Option<Option<Arc<File>>> {
        self.files.read().unwrap_or_else(PoisonError::into_inner).get(path).cloned()
    }

    fn add(&self, path: &OsStr, found: Option<(String, Vec<u8>)>) -> Option<Arc<File>> {
        let file = found.map(|(name, bytes)| Arc::new(File { name, hash: hash(&bytes), bytes }));
        self.files
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.into(), file.clone());
        file
    }

    /// The file that an `#include` finds at `path`.
    fn included(&self, path: &Path) -> io::Result<Option<Arc<File>>> {
        if let Some(known) = self.get(path.as_os_str()) {
            return Ok(known);
        }
        // The library gives a file one name, however it is reached.
        let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        let found = FileIncluder::new([folder]).include(&name.to_string_lossy(), "", Quoting::Angles)?;
        if let Some((name, _)) = &found {
            sources::note(Path::new(name));
        }
        Ok(self.add(path.as_os_str(), found))
    }
}

/// The host of one step, which keeps what that has read and said.
pub struct Recorder<'a> {
    snapshot: &'a Snapshot,
    directories: Vec<PathBuf>,
    pub reading: Reading,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Recorder<'a> {
    pub fn new(snapshot: &'a Snapshot, directories: Vec<PathBuf>) -> Self {
        Self { snapshot, directories, reading: Reading::new(), warnings: Vec::new() }
    }
}

/// A header is asked for many times, and most often soon again.
fn note(reading: &mut Reading, path: PathBuf, hash: Hash) {
    let mut recent = reading.iter().rev().take(64);
    if !recent.any(|(known, then)| *then == hash && known.as_os_str() == path.as_os_str()) {
        reading.push((path, hash));
    }
}

impl Includer for Recorder<'_> {
    /// Searches as [`FileIncluder`] does. The places where the file is not are noted too, since one that came to be there
    /// would hide this one, or answer `__has_include`.
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let beside = if quoting == Quoting::Quotes { Path::new(from).parent() } else { None };
        for directory in beside.into_iter().chain(self.directories.iter().map(PathBuf::as_path)) {
            let path = directory.join(name);
            let found = self.snapshot.included(&path)?;
            note(&mut self.reading, path, found.as_ref().map_or(ABSENT, |file| file.hash));
            if let Some(file) = found {
                return Ok(Some((file.name.clone(), file.bytes.clone())));
            }
        }
        Ok(None)
    }
}

impl Host for Recorder<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, Failure> {
        let file = match self.snapshot.included(path) {
            Ok(Some(file)) => file,
            // Reading it tells what is wrong.
            _ => {
                files::read(path)?;
                return Err(format!("`{}` is not a file", path.display()).into());
            }
        };
        note(&mut self.reading, path.into(), file.hash);
        Ok(file.bytes.clone())
    }

    fn files_read(&self) -> Vec<&Path> {
        let found = self.reading.iter().filter(|(_, hash)| *hash != ABSENT);
        found.map(|(path, _)| path.as_path()).collect()
    }

    fn tell(&mut self, diagnostics: &[Diagnostic]) {
        self.warnings.extend_from_slice(diagnostics);
    }
}
