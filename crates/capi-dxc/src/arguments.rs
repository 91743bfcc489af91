//! Lists of arguments, as the caller passes them and as `IDxcCompilerArgs` keeps them.

use std::ffi::{CStr, c_char};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::com::{self, Fault, Interface, Owned, Result, Status, This, guard, interface};
use crate::wide::{self, WideChar, WideText};

/// `IDxcCompilerArgs`.
const ARGUMENTS: Interface<Mutex<List>> = interface!(
    Mutex<List>,
    [0x73effe2a_70dc_45f8_9690_eff64c02429d],
    [get_arguments, get_count, add_arguments, add_arguments_utf8, add_defines]
);

/// A `DxcDefine`.
#[repr(C)]
pub struct Define {
    name: WideText,
    value: WideText,
}

/// The start of the caller's array, whose length is the next parameter.
#[repr(transparent)]
pub struct Array<T>(*const T);

impl<T> Array<T> {
    pub fn items(&self, count: u32) -> Result<&[T]> {
        // SAFETY: only the caller makes one, and each use passes the count that came with it.
        unsafe { com::items(self.0, count as usize) }
    }
}

impl Array<WideText> {
    pub fn words(&self, count: u32) -> Result<Vec<String>> {
        self.items(count)?.iter().map(|word| word.required()).collect()
    }
}

impl Array<Define> {
    pub fn words(&self, count: u32) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for define in self.items(count)? {
            let value = define.value.optional()?.map(|value| format!("={value}"));
            words.extend(["-D".into(), define.name.required()? + &value.unwrap_or_default()]);
        }
        Ok(words)
    }
}

/// The flags for an entry point and a profile, of which either may be null or empty.
pub fn selection(entry: WideText, profile: WideText) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for (flag, value) in [("-E", entry), ("-T", profile)] {
        if let Some(value) = value.optional()?
            && !value.is_empty()
        {
            words.extend([flag.into(), value]);
        }
    }
    Ok(words)
}

#[derive(Default)]
struct List {
    words: Vec<Vec<WideChar>>,
    starts: Vec<*const WideChar>,
}

// SAFETY: `starts` points into `words`.
unsafe impl Send for List {}

impl List {
    fn extend(&mut self, words: Vec<String>) {
        for word in words {
            let word = wide::to_wide(&word);
            self.starts.push(word.as_ptr());
            self.words.push(word);
        }
    }
}

pub fn create(words: Vec<String>) -> Owned {
    let mut list = List::default();
    list.extend(words);
    com::create(Mutex::new(list), &[ARGUMENTS])
}

fn lock(list: &Mutex<List>) -> MutexGuard<'_, List> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add(list: &Mutex<List>, words: impl FnOnce() -> Result<Vec<String>>) -> Status {
    guard(|| {
        lock(list).extend(words()?);
        Ok(())
    })
}

extern "system" fn get_arguments(this: This<Mutex<List>>) -> *const *const WideChar {
    lock(&this).starts.as_ptr()
}

extern "system" fn get_count(this: This<Mutex<List>>) -> u32 {
    lock(&this).starts.len() as u32
}

extern "system" fn add_arguments(this: This<Mutex<List>>, words: Array<WideText>, count: u32) -> Status {
    add(&this, || words.words(count))
}

extern "system" fn add_arguments_utf8(this: This<Mutex<List>>, words: Array<*const c_char>, count: u32) -> Status {
    let text = |&word: &*const c_char| {
        if word.is_null() {
            return Err(Fault::INVALID_ARGUMENT);
        }
        // SAFETY: it is the caller's string.
        unsafe { CStr::from_ptr(word) }
            .to_str()
            .map(String::from)
            .map_err(|_| Fault::INVALID_ARGUMENT)
    };
    add(&this, || words.items(count)?.iter().map(text).collect())
}

extern "system" fn add_defines(this: This<Mutex<List>>, defines: Array<Define>, count: u32) -> Status {
    add(&this, || defines.words(count))
}
