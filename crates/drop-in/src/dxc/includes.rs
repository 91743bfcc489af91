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

/// A path that has been asked for, and the name and the bytes of its file.
type Found = (String, (String, Vec<u8>));

impl<'a> Search<'a> {
    pub fn new(directories: &'a [String], files: &'a mut dyn Includer) -> Self {
        Self { directories, files, open: Vec::new() }
    }

    /// Asks for `name` in each place in turn.
    fn find(&mut self, name: &str, quoting: Quoting, is_known: &dyn Fn(&str) -> bool) -> io::Result<Option<Found>> {
        let mut directories: Vec<&Path> = Vec::new();
        if Path::new(name).is_absolute() {
            directories.push(Path::new(""));
        } else {
            if quoting == Quoting::Quotes {
                directories.extend(self.open.iter().rev().filter_map(|(_, path)| Path::new(path).parent()));
            }
            directories.extend(self.directories.iter().map(Path::new));
        }
        for (index, directory) in directories.iter().enumerate() {
            // Nested headers mostly lie side by side.
            if directories[..index].contains(directory) {
                continue;
            }
            let path = directory.join(name).to_string_lossy().into_owned();
            if let Some(answer) = self.files.include_new(&path, "", quoting, is_known)? {
                return Ok(Some((path, answer)));
            }
        }
        Ok(None)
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
        // Shaders that were written on Windows work elsewhere.
        let name = if cfg!(windows) { name.to_owned() } else { name.replace('\\', "/") };
        let Some((path, (found, bytes))) = self.find(&name, quoting, is_known)? else { return Ok(None) };
        self.open.push((found.clone(), path));
        Ok(Some((found, bytes)))
    }
}
