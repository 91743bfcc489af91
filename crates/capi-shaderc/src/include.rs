//! Finds includes through the application's callbacks.

use std::collections::HashMap;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;

use hachure::{Includer, Quoting};

/// `shaderc_include_result`.
#[repr(C)]
pub struct Included {
    name: *const c_char,
    name_length: usize,
    /// Without a name, it says what went wrong.
    content: *const c_char,
    content_length: usize,
    user: *mut c_void,
}

pub type Resolve = unsafe extern "C" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut Included;
pub type Release = unsafe extern "C" fn(*mut c_void, *mut Included);

#[derive(Clone, Copy)]
pub struct Callbacks {
    pub resolve: Resolve,
    pub release: Release,
    pub user: *mut c_void,
}

pub struct Includes {
    callbacks: Option<Callbacks>,
    /// How deeply each file was last included. The main one is not listed.
    depths: HashMap<String, usize>,
}

impl Includes {
    pub fn new(callbacks: Option<Callbacks>) -> Self {
        Self { callbacks, depths: HashMap::new() }
    }

    fn ask(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let Some(Callbacks { resolve, release, user }) = self.callbacks else { return Ok(None) };
        let depth = self.depths.get(from).map_or(1, |depth| depth + 1);
        let (name, from) = (CString::new(name)?, CString::new(from)?);
        let answer = unsafe { resolve(user, name.as_ptr(), (quoting == Quoting::Angles).into(), from.as_ptr(), depth) };
        let Some(included) = (unsafe { answer.as_ref() }) else { return Ok(None) };
        let found = String::from_utf8_lossy(unsafe { crate::bytes(included.name, included.name_length) }).into_owned();
        let content = unsafe { crate::bytes(included.content, included.content_length) }.to_vec();
        unsafe { release(user, answer) };
        if found.is_empty() {
            return Err(io::Error::other(String::from_utf8_lossy(&content)));
        }
        self.depths.insert(found.clone(), depth);
        Ok(Some((found, content)))
    }
}

impl Includer for Includes {
    /// As in C, a name in quotes that is not found is looked for again as one in angle brackets.
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        match self.ask(name, from, quoting) {
            Ok(None) | Err(_) if quoting == Quoting::Quotes => self.ask(name, from, Quoting::Angles),
            answer => answer,
        }
    }
}
