//! The C interface, which is also what the WebAssembly module exports. `cargo xtask header` writes `hachure.h` from it.
//!
//! Every function may be called from any thread, and options may be shared while nothing changes them. Unless its
//! comment says otherwise, a pointer must be valid and not null, and a string ends in a NUL and is UTF-8.
#![allow(clippy::missing_safety_doc, reason = "the one contract stands above")]

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hachure::{Diagnostic, FileIncluder, Includer, Quoting, Settings, Shader, Target};

/// Finds the file that `name` means in the file `from`. It returns the bytes and sets `size`, or returns null. The
/// bytes need only last until the next call.
pub type HachureIncluder = Option<
    unsafe extern "C" fn(user: *mut c_void, name: *const c_char, from: *const c_char, size: *mut usize) -> *const u8,
>;

/// How to compile.
#[derive(Default)]
pub struct HachureOptions {
    settings: Settings,
    /// The first mistake in setting them, which each compilation then reports.
    mistake: Option<String>,
    files: Vec<(String, Vec<u8>)>,
    includer: Option<(HachureIncluder, *mut c_void)>,
    directories: Vec<String>,
}

/// What one compilation made.
pub struct HachureResult {
    /// In words, so that SPIR-V is aligned, and with a NUL after its `size` bytes.
    output: Option<Vec<u32>>,
    size: usize,
    messages: CString,
    json: CString,
}

unsafe fn text<'a>(pointer: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller passes a string.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy()
}

unsafe fn bytes<'a>(data: *const u8, size: usize) -> &'a [u8] {
    // SAFETY: the caller passes so many bytes.
    if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, size) } }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// The default options. Free them with `hachure_options_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_new() -> Box<HachureOptions> {
    Box::default()
}

/// `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_free(options: Option<Box<HachureOptions>>) {
    drop(options);
}

/// Sets an option by its name, as the manual lists them, or adds an `include-directory`. After a mistake it returns
/// false, and compiling with these options fails with a message that names it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_options_set(
    options: &mut HachureOptions,
    key: *const c_char,
    value: *const c_char,
) -> bool {
    // SAFETY: both are strings.
    let (key, value) = unsafe { (text(key), text(value)) };
    if key == "include-directory" {
        options.directories.push(value.into());
        return true;
    }
    options
        .settings
        .set(&key, &value)
        .map_err(|mistake| options.mistake.get_or_insert(mistake))
        .is_ok()
}

/// Copies a file for `#include "name"` to find.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_options_add_file(
    options: &mut HachureOptions,
    name: *const c_char,
    data: *const u8,
    size: usize,
) {
    // SAFETY: they are a string, and so many bytes.
    options.files.push(unsafe { (text(name).into(), bytes(data, size).into()) });
}

/// Includes are looked for among the added files, then by `includer`, then on disk if there is an `include-directory`.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_set_includer(
    options: &mut HachureOptions,
    includer: HachureIncluder,
    user: *mut c_void,
) {
    options.includer = Some((includer, user));
}

impl Includer for &HachureOptions {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>> {
        let asked = || {
            let ((includer, user), mut size) = (self.includer?, 0);
            // SAFETY: the callback keeps the contract of its type.
            unsafe {
                let data = includer?(user, c_string(name).as_ptr(), c_string(from).as_ptr(), &mut size);
                (!data.is_null()).then(|| (name.into(), bytes(data, size).into()))
            }
        };
        match self.files.iter().find(|file| file.0 == name).cloned().or_else(asked) {
            None if !self.directories.is_empty() => FileIncluder::new(&self.directories).include(name, from, quoting),
            found => Ok(found),
        }
    }
}

/// Compiles `source` for `target`, which is spelt as for `--to`. The extension of `name` may tell the language.
/// `options` may be null. The result never is; free it with `hachure_result_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_compile(
    name: *const c_char,
    source: *const u8,
    size: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are two strings, and so many bytes.
    let (name, source, target) = unsafe { (text(name), bytes(source, size), text(target)) };
    let attempt = AssertUnwindSafe(|| compile(&name, source, &target, options.unwrap_or(&HachureOptions::default())));
    let outcome = catch_unwind(attempt).unwrap_or_else(|_| Err("internal error: the compiler panicked".into()));
    let (output, diagnostics) = outcome.unwrap_or_else(|message| (None, vec![Diagnostic::error(&name, message)]));
    let word = |bytes: &[u8]| u32::from_ne_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
    Box::new(HachureResult {
        size: output.as_ref().map_or(0, Vec::len),
        output: output.map(|bytes| bytes.chunks(4).map(word).chain([0]).collect()),
        messages: c_string(&diagnostics.iter().map(|it| format!("{it}\n")).collect::<String>()),
        json: c_string(&serde_json::to_string(&diagnostics).unwrap_or_default()),
    })
}

fn compile(
    name: &str,
    source: &[u8],
    target: &str,
    mut options: &HachureOptions,
) -> Result<(Option<Vec<u8>>, Vec<Diagnostic>), String> {
    let target: Target = options.mistake.clone().map_or_else(|| target.parse(), Err)?;
    let Settings { mut read, write, .. } = options.settings.clone();
    read.prepare_for([&target]);
    let written = Shader::read_with_includes(name, source, &read, &mut options)
        .and_then(|shader| Ok((shader.warnings().to_vec(), shader.into_output(&target, &write)?)));
    Ok(match written {
        Ok((of_reading, output)) => {
            let warnings = [of_reading, output.warnings().to_vec()].concat();
            (Some(output.into_bytes()), warnings)
        }
        Err(error) => (None, error.diagnostics),
    })
}

/// The output, or null if the compilation failed. It is aligned for `uint32_t`, and a NUL follows it.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_data(result: &HachureResult) -> *const c_void {
    result.output.as_ref().map_or(std::ptr::null(), |words| words.as_ptr().cast())
}

/// The size of the output in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_size(result: &HachureResult) -> usize {
    result.size
}

/// The errors and warnings as the command prints them.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_messages(result: &HachureResult) -> *const c_char {
    result.messages.as_ptr()
}

/// The errors and warnings as a JSON array.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_messages_json(result: &HachureResult) -> *const c_char {
    result.json.as_ptr()
}

/// Frees the result and all that was got from it. `result` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_free(result: Option<Box<HachureResult>>) {
    drop(result);
}

#[cfg(target_family = "wasm")]
mod wasm;
