//! The C interface, which is also what the WebAssembly module exports. `cargo xtask header` writes `hachure.h` from it.
//!
//! Every function may be called from any thread, and options may be shared while nothing changes them. Unless its
//! comment says otherwise, a pointer must be valid and not null, and a string ends in a NUL and is UTF-8.
#![allow(clippy::missing_safety_doc, reason = "the one contract stands above")]

#[cfg(feature = "analysis")]
mod analysis;
mod call;
mod compile;
mod includes;
mod options;
mod result;
#[cfg(target_family = "wasm")]
mod wasm;

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};

#[cfg(feature = "analysis")]
pub use analysis::*;
pub use compile::*;
pub use includes::{HachureFile, HachureIncluder, HachureResolver};
pub use options::*;
pub use result::*;

unsafe fn text<'a>(pointer: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller passes a string.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy()
}

unsafe fn optional_text<'a>(pointer: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: the caller passes a string, or null.
    (!pointer.is_null()).then(|| unsafe { text(pointer) })
}

unsafe fn bytes<'a>(data: *const u8, size: usize) -> &'a [u8] {
    // SAFETY: the caller passes so many bytes.
    if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, size) } }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}
