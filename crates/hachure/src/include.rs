//! Where `#include` finds files. The library reads none unless it is given an [`Includer`].

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

pub use preprocess::{Includer, Quoting};

/// Reads includes from the file system, as C compilers do.
#[derive(Clone, Debug, Default)]
pub struct FileIncluder {
    directories: Vec<PathBuf>,
    read: Vec<PathBuf>,
}

impl FileIncluder {
    /// Looks beside the including file for a name in quotes, then in `directories`.
    pub fn new(directories: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { directories: directories.into_iter().map(Into::into).collect(), read: Vec::new() }
    }

    /// The files that were included, each once: what a build depends on.
    pub fn files_read(&self) -> Vec<&Path> {
        let mut seen = base::HashSet::default();
        self.read
            .iter()
            .map(PathBuf::as_path)
            .filter(|&path| seen.insert(path))
            .collect()
    }
}

impl Includer for FileIncluder {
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
        let beside = if quoting == Quoting::Quotes { Path::new(from).parent() } else { None };
        let directories = beside.into_iter().chain(self.directories.iter().map(PathBuf::as_path));
        let with_size = |path: PathBuf| Some((path.metadata().ok().filter(Metadata::is_file)?.len(), path));
        let Some((size, found)) = directories.map(|directory| directory.join(name)).find_map(with_size) else {
            return Ok(None);
        };
        let path = tidy(&found);
        let name = path.to_string_lossy().into_owned();
        let bytes = if is_known(&name) {
            Vec::new()
        } else {
            read_expecting(File::open(&path)?, size)?
        };
        self.read.push(path);
        Ok(Some((name, bytes)))
    }
}

/// Reads a file or a stream to its end, but refuses one that goes on past the most that hachure compiles.
pub fn read_source(source: impl Read) -> io::Result<Vec<u8>> {
    read_expecting(source, 16 << 10)
}

/// If `size` is enough, one read brings it all.
fn read_expecting(mut source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let limit = base::limits::INPUT_BYTES;
    let mut bytes = vec![0; size.min(limit.max as u64) as usize];
    let first = source.read(&mut bytes)?;
    bytes.truncate(first);
    let size = first + source.take((limit.max + 1 - first) as u64).read_to_end(&mut bytes)?;
    limit
        .check(size, base::Span::NONE)
        .map_err(|refusal| io::Error::other(refusal.message.clone()))?;
    Ok(bytes)
}

/// `path` without `.`, and without any `directory/..` that is not a link, so that a file has one name.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() && !tidied.is_symlink() => _ = tidied.pop(),
            _ => tidied.push(component),
        }
    }
    tidied
}

/// Finds nothing.
pub(crate) struct NoIncludes;

impl Includer for NoIncludes {
    fn include(&mut self, _: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        Ok(None)
    }
}
