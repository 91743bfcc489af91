//! Reads inputs, and writes outputs so that a failure leaves the old ones whole.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::job::Failure;

/// Where an output goes; `None` and `-` are standard output.
pub type Destination = Option<PathBuf>;

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = if path == "-" { io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { std::fs::read(path) };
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
            (_, Some((file, place))) => file.persist(place).map(drop).map_err(|failure| failure.error),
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
    let place = match std::fs::metadata(path) {
        Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(None),
        Ok(_) if path.is_symlink() => path.canonicalize()?,
        _ => path.to_owned(),
    };
    let directory = place.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().make_in(directory, |name| std::fs::File::create_new(name))?;
    file.write_all(bytes)?;
    Ok(Some((file, place)))
}

/// A rule for Make or Ninja, which says that `targets` depend on `inputs`.
pub fn dependency_rule(targets: &[&Path], inputs: &[&Path]) -> Result<String, Failure> {
    let list =
        |paths: &[&Path]| paths.iter().map(|path| escaped(path)).collect::<Result<Vec<_>, _>>().map(|it| it.join(" "));
    Ok(format!("{}: {}\n", list(targets)?, list(inputs)?))
}

fn escaped(path: &Path) -> Result<String, Failure> {
    let text = path.to_string_lossy();
    if text.contains(['\n', '\r']) {
        return Err(format!("a depfile cannot name {text:?}, which has a line break").into());
    }
    let (mut escaped, mut backslashes) = (String::new(), 0);
    for (at, character) in text.char_indices() {
        match character {
            // The colon of a drive letter stands as it is.
            ':' if at == 1 => {}
            ' ' | '\t' | '#' | ':' => escaped.push_str(&"\\".repeat(backslashes + 1)),
            '$' => escaped.push('$'),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}
