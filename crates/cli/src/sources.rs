//! The files that this process has read, none of which an output may replace.
//!
//! The list is the process's own, and not a job's, so that no subcommand can forget to pass it on, and so that one step
//! of a build cannot overwrite what another includes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

fn paths() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note(path: &Path) {
    // The shell may have connected standard input to a file.
    let path = if path == "-" { Path::new("/dev/stdin") } else { path };
    paths().insert(path.to_owned());
}

/// Starts the list afresh, for the next build of a process that watches.
pub fn forget() {
    paths().clear();
}

/// What all spellings of a file's path have in common.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = PathBuf;

#[cfg(unix)]
fn identity(path: &Path) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    let metadata = path.metadata().ok()?;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn identity(path: &Path) -> Option<Identity> {
    path.canonicalize().ok()
}

/// The files that were noted. The file system is asked about them only once an output turns out to exist.
pub struct Sources(LazyLock<HashMap<Identity, PathBuf>>);

impl Sources {
    pub fn noted() -> Self {
        Self(LazyLock::new(|| {
            paths()
                .iter()
                .filter_map(|path| Some((identity(path)?, path.clone())))
                .collect()
        }))
    }

    /// The source that `path` leads to, under the name by which it was read.
    pub fn find(&self, path: &Path) -> Option<&Path> {
        let identity = identity(path)?;
        self.0.get(&identity).map(PathBuf::as_path)
    }
}
