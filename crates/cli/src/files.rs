//! Reads inputs, and writes outputs so that a failure leaves the old ones whole.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::job::Failure;

/// How the name of an unfinished output starts.
const DRAFT: &str = ".hachure-draft-";

/// Where an output goes; `None` and `-` are standard output.
pub type Destination = Option<PathBuf>;

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let read =
        if path == "-" { hachure::read_source(io::stdin()) } else { File::open(path).and_then(hachure::read_source) };
    read.map_err(|error| format!("cannot read `{}`: {error}", path.display()).into())
}

/// Writes every file beside its place first, and moves them into place only once all are written.
pub fn write_all(outputs: &[(Destination, Vec<u8>)]) -> Result<(), Failure> {
    let failed =
        |path: &Path, error: io::Error| Failure::from(format!("cannot write `{}`: {}", path.display(), error.kind()));
    let mut drafts = Vec::new();
    for (destination, bytes) in outputs {
        let path = destination.as_deref().filter(|&path| path != "-");
        drafts.push((
            path,
            path.map(|path| draft(path, bytes).map_err(|error| failed(path, error))).transpose()?.flatten(),
            bytes,
        ));
    }
    for (path, draft, bytes) in drafts {
        let written = match (path, draft) {
            (_, Some((file, place))) => replace(&place, file),
            (Some(device), None) => std::fs::write(device, bytes),
            (None, None) => io::stdout()
                .write_all(bytes)
                .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }),
        };
        written.map_err(|error| failed(path.unwrap_or(Path::new("-")), error))?;
    }
    Ok(())
}

/// A finished file, and the place that it is to take. A device or a pipe, which cannot be replaced, gets none.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let entry = path.symlink_metadata();
    let is_link = entry.as_ref().is_ok_and(|it| it.is_symlink());
    let place = match if is_link { path.metadata() } else { entry } {
        Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(None),
        Ok(_) if is_link => path.canonicalize()?,
        _ => path.to_owned(),
    };
    let directory = place.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().prefix(DRAFT).make_in(directory, |name| File::create_new(name))?;
    file.write_all(bytes)?;
    Ok(Some((file, place)))
}

/// Puts a draft in its place, atomically.
fn replace(place: &Path, draft: NamedTempFile) -> io::Result<()> {
    // A rename over a file makes ext4 start writing it to disk, which takes longer than compiling a small shader. An
    // exchange does not, and dropping the draft then removes the old file.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, draft.path(), CWD, place, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    draft.persist(place).map(drop).map_err(|failure| failure.error)
}

/// Makes a folder, and removes from it the drafts that a killed run left.
pub fn prepare_directory(directory: &Path) -> Result<(), Failure> {
    let entries = std::fs::create_dir_all(directory).and_then(|()| Path::new(".").join(directory).read_dir());
    for entry in entries.map_err(|error| format!("cannot make `{}`: {error}", directory.display()))?.flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT.as_bytes()) {
            // One that stays does no harm.
            _ = std::fs::remove_file(entry.path());
        }
    }
    Ok(())
}

/// A rule for Make or Ninja, which says that `targets` depend on `inputs`.
pub fn dependency_rule(targets: &[&Path], inputs: &[&Path]) -> Result<String, Failure> {
    let list =
        |paths: &[&Path]| paths.iter().map(|path| escaped(path)).collect::<Result<Vec<_>, _>>().map(|it| it.join(" "));
    Ok(format!("{}: {}\n", list(targets)?, list(inputs)?))
}

fn escaped(path: &Path) -> Result<String, Failure> {
    let text = path.to_string_lossy();
    // Make and Ninja have no escape in common for these, and to Make what follows a `;` is a command.
    if text.contains(['\n', '\r', ';', '|']) || text.ends_with('\\') {
        return Err(format!("a depfile cannot name {text:?}: it has a line break, `;`, `|` or a last backslash").into());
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
