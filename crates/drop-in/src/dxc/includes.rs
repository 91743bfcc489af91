//! Where DXC looks for an include: beside the including file, then beside each file that led to it, then under `-I`.

use std::io;
use std::path::Path;

use hachure::{Includer, Quoting};

pub struct Search<'a> {
    directories: &'a [String],
    files: &'a mut dyn Includer,
    /// The files that are being read, from the outermost: the name of each, and the path at which it was found.
    open: Vec<(String, String)>,
}

impl<'a> Search<'a> {
    pub fn new(directories: &'a [String], files: &'a mut dyn Includer) -> Self {
        Self { directories, files, open: Vec::new() }
    }

    fn candidates(&self, name: &str, quoting: Quoting) -> Vec<String> {
        // Shaders that were written on Windows work elsewhere.
        let name = if cfg!(windows) { name.to_owned() } else { name.replace('\\', "/") };
        let mut directories: Vec<&Path> = Vec::new();
        if quoting == Quoting::Quotes {
            directories.extend(self.open.iter().rev().filter_map(|(_, path)| Path::new(path).parent()));
        }
        directories.extend(self.directories.iter().map(Path::new));
        if Path::new(&name).is_absolute() {
            return vec![name];
        }
        // Nested headers mostly lie side by side.
        directories.dedup_by_key(|directory| directory.as_os_str());
        let mut candidates = Vec::new();
        for directory in directories {
            let path = directory.join(&name).to_string_lossy().into_owned();
            if !candidates.contains(&path) {
                candidates.push(path);
            }
        }
        candidates
    }
}

impl Includer for Search<'_> {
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
        match self.open.iter().rposition(|(open, _)| open == from) {
            Some(depth) => self.open.truncate(depth + 1),
            None => self.open.push((from.into(), from.into())),
        }
        for path in self.candidates(name, quoting) {
            if let Some((found, bytes)) = self.files.include_new(&path, "", quoting, is_known)? {
                self.open.push((found.clone(), path));
                return Ok(Some((found, bytes)));
            }
        }
        Ok(None)
    }
}
