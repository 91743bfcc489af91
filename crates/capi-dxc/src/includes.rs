//! Include handlers: the caller's, and the one that reads files.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use hachure::{Includer, Quoting};

use crate::blob::{self, AnyBlob};
use crate::com::{self, Interface, Lent, Out, Owned, Status, This, give, interface};
use crate::wide::{self, WideChar, WideText};

/// `IDxcIncludeHandler`.
const HANDLER: Interface<()> = interface!((), [0x7f61fc7d_950d_467f_b3e3_3c02fb49187c], [load_source]);

pub fn create_default() -> Owned {
    com::create((), &[HANDLER])
}

extern "system" fn load_source(_: This<()>, path: WideText, out: Out<Option<Owned>>) -> Status {
    give(out, || blob::of_file(&path.required()?, None))
}

/// An `IDxcIncludeHandler`, which may be the caller's.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct AnyHandler(Lent);

impl AnyHandler {
    fn load(self, path: &str) -> io::Result<Option<Vec<u8>>> {
        // SAFETY: this is its one method.
        let load: extern "system" fn(Lent, *const WideChar, &mut Option<Owned>) -> Status = unsafe { self.0.method(3) };
        let mut found = None;
        if load(self.0, wide::to_wide(path).as_ptr(), &mut found).check().is_err() {
            // What a failed call leaves there is not ours to release.
            std::mem::forget(found);
            return Ok(None);
        }
        let text = found.map(|blob| AnyBlob(*blob).text()).transpose();
        text.map_err(|_| io::Error::other("it is not in UTF-8, UTF-16 or UTF-32"))
    }
}

/// Asks a handler for each path once, as DXC does.
pub struct Handled {
    handler: Option<AnyHandler>,
    answers: HashMap<String, Option<Vec<u8>>>,
}

impl Handled {
    pub fn new(handler: Option<AnyHandler>) -> Self {
        Self { handler, answers: HashMap::new() }
    }
}

impl Includer for Handled {
    fn include(&mut self, path: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let Some(handler) = self.handler else { return Ok(None) };
        let spelling = spelling_for_handler(path);
        if !self.answers.contains_key(&spelling) {
            self.answers.insert(spelling.clone(), handler.load(&spelling)?);
        }
        Ok(self.answers[&spelling].clone().map(|bytes| (plain_name(path), bytes)))
    }
}

/// Handlers match on DXC's spelling, which has the system's separator and starts a relative path with a dot.
fn spelling_for_handler(path: &str) -> String {
    let is_rooted = Path::new(path).has_root() || path.starts_with("./") || path.starts_with(".\\");
    let start = if is_rooted { "" } else { "./" };
    format!("{start}{path}").replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// `path` without `.` and `directory/..`, so that `#pragma once` knows a file by any route.
fn plain_name(path: &str) -> String {
    let mut plain = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain.to_string_lossy().into_owned()
}
