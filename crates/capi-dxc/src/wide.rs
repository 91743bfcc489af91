//! Text in `wchar_t`, which is UTF-16 on Windows and UTF-32 elsewhere, and in the other encodings that a blob may have.

use crate::com::{Fault, Result};

#[cfg(windows)]
pub type WideChar = u16;
#[cfg(not(windows))]
pub type WideChar = u32;

/// Code pages.
const UNKNOWN: u32 = 0;
pub const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF32: u32 = 12000;
pub const WIDE: u32 = if cfg!(windows) { UTF16 } else { UTF32 };

/// The byte order marks. One comes before any that it starts with.
const MARKS: [(&[u8], u32); 3] = [(b"\xef\xbb\xbf", UTF8), (b"\xff\xfe\0\0", UTF32), (b"\xff\xfe", UTF16)];

/// The caller's string, which ends with a zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct WideText(*const WideChar);

impl WideText {
    /// Unless it is null.
    pub fn optional(self) -> Result<Option<String>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it can be read up to its zero.
        let units = (0..)
            .map(|index| unsafe { self.0.add(index).read() })
            .take_while(|&unit| unit != 0);
        let bytes: Vec<u8> = units.flat_map(WideChar::to_le_bytes).collect();
        let text = to_utf8(&bytes, WIDE)?;
        Ok(Some(String::from_utf8_lossy(&text).into_owned()))
    }

    pub fn required(self) -> Result<String> {
        self.optional()?.ok_or(Fault::INVALID_ARGUMENT)
    }
}

/// With a zero at its end.
pub fn to_wide(text: &str) -> Vec<WideChar> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(u32::from);
    units.chain([0]).collect()
}

/// A copy of `text` for `CoTaskMemFree`, which off Windows is `free`. It is null if memory is short.
pub fn for_caller_to_free(text: &str) -> *mut WideChar {
    #[cfg_attr(windows, link(name = "ole32"))]
    unsafe extern "system" {
        #[cfg_attr(windows, link_name = "CoTaskMemAlloc")]
        safe fn malloc(size: usize) -> *mut std::ffi::c_void;
    }
    let units = to_wide(text);
    let copy = malloc(size_of_val(&units[..])).cast::<WideChar>();
    if !copy.is_null() {
        // SAFETY: the new memory has room for them, and is aligned for any type.
        unsafe { copy.copy_from_nonoverlapping(units.as_ptr(), units.len()) };
    }
    copy
}

/// The code page that a byte order mark gives away.
pub fn marked_code_page(bytes: &[u8]) -> Option<u32> {
    MARKS
        .iter()
        .find(|(mark, _)| bytes.starts_with(mark))
        .map(|&(_, code_page)| code_page)
}

/// The text in `bytes`, without a byte order mark or zeros at its end. Narrow text is passed on unchecked.
pub fn to_utf8(bytes: &[u8], code_page: u32) -> Result<Vec<u8>> {
    let code_page = if code_page == UNKNOWN {
        marked_code_page(bytes).unwrap_or(UTF8)
    } else {
        code_page
    };
    let text: Option<String> = match code_page {
        UTF8 => return Ok(trimmed(bytes)),
        UTF16 => {
            let units = bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
            char::decode_utf16(units).map(|character| character.ok()).collect()
        }
        UTF32 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|&unit| char::from_u32(u32::from_le_bytes(unit)))
            .collect(),
        // The other code pages agree only in ASCII.
        _ if bytes.is_ascii() => return Ok(trimmed(bytes)),
        _ => return Err(Fault::NOT_IMPLEMENTED),
    };
    Ok(trimmed(text.ok_or(Fault::INVALID_ARGUMENT)?.as_bytes()))
}

fn trimmed(text: &[u8]) -> Vec<u8> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let length = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    text[..length].to_vec()
}
