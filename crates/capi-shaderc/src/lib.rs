//! The functions of `shaderc.h`, whose comments are their contract. Programs keep that header.
//!
//! A setter cannot fail, so what it is asked for in vain is the error of every compilation with those options.
#![allow(clippy::missing_safety_doc, reason = "the header has the contract")]

mod compile;
mod include;
mod kinds;
mod options;
mod result;

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int, c_uint};

use hachure::SpirvVersion;

/// The bytes at a pointer that may be null if there are none.
unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    if start.is_null() {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(start.cast(), length) }
    }
}

/// A string that ends in a NUL. Null stands for an empty one.
unsafe fn text<'a>(start: *const c_char) -> Cow<'a, str> {
    if start.is_null() {
        "".into()
    } else {
        unsafe { CStr::from_ptr(start) }.to_string_lossy()
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    unsafe {
        version.write(SpirvVersion::V1_6.word());
        revision.write(1);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    both: *const c_char,
    version: *mut c_int,
    profile: *mut c_int,
) -> bool {
    const VERSIONS: [c_int; 17] = [100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460];
    let both = unsafe { text(both) };
    let Some((number, name)) = both.split_at_checked(3) else { return false };
    let number = number.parse().ok().filter(|number| VERSIONS.contains(number));
    let Some((number, index)) = number.zip(kinds::PROFILES.iter().position(|&it| it == name)) else { return false };
    unsafe {
        version.write(number);
        profile.write(index as c_int);
    }
    true
}
