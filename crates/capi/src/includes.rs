//! Finds includes: among the files that were added, through the caller's callback, or on disk.

use std::ffi::{c_char, c_void};
use std::io;
use std::path::Path;

use hachure::{FileIncluder, Includer, Quoting};

use crate::{HachureOptions, bytes, c_string, optional_text};

/// Finds the file that `name` means in the file `from`. It returns the bytes and sets `size`, or returns null. The
/// bytes need only last until the next call.
pub type HachureIncluder = Option<
    unsafe extern "C" fn(user: *mut c_void, name: *const c_char, from: *const c_char, size: *mut usize) -> *const u8,
>;

/// A file that a resolver has found. What it points to need only last until the next call.
#[repr(C)]
pub struct HachureFile {
    /// Its one name, however it is reached. Messages show it, `#pragma once` goes by it, and it is the `from` of the
    /// file's own includes. If it is left null, it is the name that was asked for.
    pub name: *const c_char,
    pub data: *const u8,
    pub size: usize,
}

/// Finds the file that `name` means in the file `from`, where it stands in quotes or else in angle brackets. It fills in
/// `found` and returns true, or returns false.
pub type HachureResolver = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        name: *const c_char,
        from: *const c_char,
        is_quoted: bool,
        found: *mut HachureFile,
    ) -> bool,
>;

#[derive(Clone, Copy)]
pub(crate) enum Callback {
    Includer(HachureIncluder),
    Resolver(HachureResolver),
}

/// A file's name, and its bytes.
type Found = (String, Vec<u8>);

/// `path` with `/` between its names, and without `.` or `folder/..`.
pub(crate) fn normalized(path: &str) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", names.join("/"))
}

impl HachureOptions {
    /// What an analysis of the source `main` calls `file`, which is that source unless it is given.
    #[cfg(feature = "analysis")]
    pub(crate) fn name_of(&self, file: Option<&str>, main: &str) -> String {
        match file {
            Some(file) if file != main && self.files.contains_key(&normalized(file)) => normalized(file),
            _ => file.unwrap_or(main).into(),
        }
    }

    fn added(&self, name: &str, from: &str, quoting: Quoting) -> Option<Found> {
        let from = normalized(from);
        let beside = if quoting == Quoting::Quotes { Path::new(&from).parent() } else { None };
        let directories = self.settings.include_directories.iter().map(AsRef::as_ref);
        for directory in beside.into_iter().chain(directories).chain([Path::new("")]) {
            let path = normalized(&directory.join(name).to_string_lossy());
            if let Some(bytes) = self.files.get(&path) {
                return Some((path, bytes.clone()));
            }
        }
        None
    }

    fn asked(&self, name: &str, from: &str, quoting: Quoting) -> Option<Found> {
        let (callback, user) = self.callback?;
        let (wanted, from) = (c_string(name), c_string(from));
        let mut file = HachureFile { name: std::ptr::null(), data: std::ptr::null(), size: 0 };
        // SAFETY: the callback keeps the contract of its type.
        unsafe {
            let is_found = match callback {
                Callback::Includer(find) => {
                    file.data = find?(user, wanted.as_ptr(), from.as_ptr(), &mut file.size);
                    !file.data.is_null()
                }
                Callback::Resolver(find) => {
                    find?(user, wanted.as_ptr(), from.as_ptr(), quoting == Quoting::Quotes, &mut file)
                }
            };
            is_found
                .then(|| (optional_text(file.name).unwrap_or(name.into()).into(), bytes(file.data, file.size).into()))
        }
    }
}

impl Includer for &HachureOptions {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<Found>> {
        let directories = &self.settings.include_directories;
        match self.added(name, from, quoting).or_else(|| self.asked(name, from, quoting)) {
            None if !directories.is_empty() => FileIncluder::new(directories).include(name, from, quoting),
            found => Ok(found),
        }
    }
}
