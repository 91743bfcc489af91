//! Reads inputs, and writes outputs so that a failure leaves the old ones whole.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::job::Failure;
use crate::sources::{self, Sources};

/// How the name of an unfinished output starts.
const DRAFT: &str = ".hachure-draft-";

/// Where an output goes; `None` and `-` are standard output.
pub type Destination = Option<PathBuf>;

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

    /// Moves the outputs into place, unless one would destroy a source or another output.
    pub fn publish(self, sources: &Sources) -> Result<(), Failure> {
        self.check_places(sources)?;
        for draft in self.0 {
            let (written, path) = match draft {
                Draft::File { written, place } => (replace(&place, written), place),
                Draft::Device(path, bytes) => (std::fs::write(&path, bytes), path),
                Draft::Printed(bytes) => (print(&bytes), "-".into()),
            };
            written.map_err(|error| cannot_write(&path, error.kind()))?;
        }
        Ok(())
    }

    fn check_places(&self, sources: &Sources) -> Result<(), Failure> {
        let mut taken = HashSet::new();
        for draft in &self.0 {
            let Draft::File { place, .. } = draft else { continue };
            if let Some(source) = sources.find(place) {
                return Err(cannot_write(place, format!("it would replace the input `{}`", source.display())));
            }
            if self.0.len() == 1 {
                break;
            }
            // The file may not exist yet, but its folder holds the draft.
            let folder = Path::new(".")
                .join(place)
                .with_file_name(".")
                .canonicalize()
                .unwrap_or_default();
            if !taken.insert((folder, place.file_name())) {
                return Err(cannot_write(place, "two outputs would go there"));
            }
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
    Ok(Draft::File { written: file.into_temp_path(), place })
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
    let entries = std::fs::create_dir_all(directory).and_then(|()| Path::new(".").join(directory).read_dir());
    for entry in entries
        .map_err(|error| format!("cannot make `{}`: {error}", directory.display()))?
        .flatten()
    {
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT.as_bytes()) {
            // One that stays does no harm.
            _ = std::fs::remove_file(entry.path());
        }
    }
    Ok(())
}

/// A rule for Make or Ninja, which says that `targets` depend on `inputs`.
pub fn dependency_rule(targets: &[&Path], inputs: &[&Path]) -> Result<String, Failure> {
    let list = |paths: &[&Path]| {
        paths
            .iter()
            .map(|path| escaped(path))
            .collect::<Result<Vec<_>, _>>()
            .map(|it| it.join(" "))
    };
    Ok(format!("{}: {}\n", list(targets)?, list(inputs)?))
}

fn escaped(path: &Path) -> Result<String, Failure> {
    let text = path.to_string_lossy();
    // Make and Ninja have no escape in common for these, and to Make what follows a `;` is a command.
    if text.contains(['\n', '\r', ';', '|']) || text.ends_with('\\') {
        return Err(
            format!("a depfile cannot name {text:?}: it has a line break, `;`, `|` or a last backslash").into(),
        );
    }
    let (mut escaped, mut backslashes) = (String::new(), 0);
    for (at, character) in text.char_indices() {
        match character {
            // The colon of a drive letter stands as it is.
            ':' if at == 1 && cfg!(windows) => {}
            ' ' | '\t' | '#' | ':' => escaped.push_str(&"\\".repeat(backslashes + 1)),
            '$' => escaped.push('$'),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}
