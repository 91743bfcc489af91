//! Reads inputs, and writes outputs so that a failure leaves the old ones whole.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::Failure;
use crate::sources::{self, Sources};

/// How the name of an unfinished output starts.
const DRAFT: &str = ".hachure-draft-";

/// Where an output goes; `None` and `-` are standard output.
pub type Destination = Option<PathBuf>;

/// What is to be written, and where.
pub type Files = Vec<(Destination, Vec<u8>)>;

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    sources::note(path);
    let read = if path == "-" {
        hachure::read_source(io::stdin())
    } else {
        File::open(path).and_then(hachure::read_source)
    };
    read.map_err(|error| format!("cannot read `{}`: {error}", path.display()).into())
}

/// Writes all the outputs, or none.
pub fn write_all(outputs: &[(Destination, Vec<u8>)]) -> Result<(), Failure> {
    Drafts::write(outputs)?.publish(&Sources::noted())
}

/// Outputs that are finished, and that nobody sees yet. Dropping them leaves no trace.
pub struct Drafts(Vec<Draft>);

enum Draft {
    /// A file beside the place that it is to take.
    File {
        written: TempPath,
        place: PathBuf,
        /// Whether some file has that place now.
        is_taken: bool,
    },
    /// A device or a pipe, which cannot be replaced.
    Device(PathBuf, Vec<u8>),
    Printed(Vec<u8>),
}

impl Drafts {
    pub fn write(outputs: &[(Destination, Vec<u8>)]) -> Result<Self, Failure> {
        let mut drafts = Vec::new();
        for (destination, bytes) in outputs {
            drafts.push(match destination {
                Some(path) if path != "-" => draft(path, bytes).map_err(|error| cannot_write(path, error.kind()))?,
                _ => Draft::Printed(bytes.clone()),
            });
        }
        Ok(Self(drafts))
    }

    /// Whether all are files that do not exist yet.
    pub fn replace_nothing(&self) -> bool {
        self.0.iter().all(|draft| matches!(draft, Draft::File { is_taken: false, .. }))
    }

    /// Moves the outputs into place, unless one would destroy a source or another output.
    pub fn publish(self, sources: &Sources) -> Result<(), Failure> {
        self.check_places(sources)?;
        for draft in self.0 {
            let (written, path) = match draft {
                Draft::File { written, place, is_taken: true } => (replace(&place, written), place),
                Draft::File { written, place, .. } => (written.persist(&place).map_err(|it| it.error), place),
                Draft::Device(path, bytes) => (std::fs::write(&path, bytes), path),
                Draft::Printed(bytes) => (print(&bytes), "-".into()),
            };
            written.map_err(|error| cannot_write(&path, error.kind()))?;
        }
        Ok(())
    }

    fn check_places(&self, sources: &Sources) -> Result<(), Failure> {
        // The file may not exist yet, but its folder holds the draft.
        let folder_of = |place: &Path| Path::new(".").join(place).with_file_name(".").canonicalize().ok();
        let mut namesakes: HashMap<_, Vec<&Path>> = HashMap::new();
        for draft in &self.0 {
            let Draft::File { place, is_taken, .. } = draft else { continue };
            if *is_taken && let Some(source) = sources.find(place) {
                return Err(cannot_write(place, format!("it would replace the input `{}`", source.display())));
            }
            let earlier = namesakes.entry(place.file_name()).or_default();
            if earlier.iter().any(|other| folder_of(other) == folder_of(place)) {
                return Err(cannot_write(place, "two outputs would go there"));
            }
            earlier.push(place);
        }
        Ok(())
    }
}

fn cannot_write(path: &Path, reason: impl std::fmt::Display) -> Failure {
    format!("cannot write `{}`: {reason}", path.display()).into()
}

fn print(bytes: &[u8]) -> io::Result<()> {
    match io::stdout().write_all(bytes) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<Draft> {
    let entry = path.symlink_metadata();
    let is_taken = entry.is_ok();
    let is_link = entry.as_ref().is_ok_and(|it| it.is_symlink());
    let place = match if is_link { path.metadata() } else { entry } {
        Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(Draft::Device(path.to_owned(), bytes.to_vec())),
        Ok(_) if is_link => path.canonicalize()?,
        _ => path.to_owned(),
    };
    let directory = place.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(directory, |name| File::create_new(name))?;
    file.write_all(bytes)?;
    Ok(Draft::File { written: file.into_temp_path(), place, is_taken })
}

/// Puts a draft in its place, atomically.
fn replace(place: &Path, draft: TempPath) -> io::Result<()> {
    // A rename over a file makes ext4 start writing it to disk, which takes longer than compiling a small shader. An
    // exchange does not, and dropping the draft then removes the old file.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &*draft, CWD, place, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    draft.persist(place).map_err(|failure| failure.error)
}

/// Makes a folder, and removes from it the drafts that a killed run left.
pub fn prepare_directory(directory: &Path) -> Result<(), Failure> {
    let refuse = |error| format!("cannot make `{}`: {error}", directory.display());
    std::fs::create_dir_all(directory).map_err(refuse)?;
    let entries = Path::new(".").join(directory).read_dir().map_err(refuse)?;
    for entry in entries.flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT.as_bytes()) {
            // One that stays does no harm.
            _ = std::fs::remove_file(entry.path());
        }
    }
    Ok(())
}
