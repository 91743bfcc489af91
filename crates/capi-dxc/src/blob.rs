//! Blobs, ours and the caller's.

use crate::com::{self, Bool, Fault, Guid, Interface, Lent, Out, Owned, Result, Status, This, guard, interface};
use crate::wide::{self, UTF8, WIDE, WideChar};

/// `IDxcBlob` and `IDxcBlobEncoding`.
const BYTES: Interface<Blob> = interface!(
    Blob,
    [0x8ba5fb08_5195_40e2_ac58_0d989c3a0102, 0x7241d424_2646_4191_97c0_98e96e42fc68],
    [get_buffer_pointer, get_buffer_size, get_encoding]
);
pub const ENCODING_NAME: Guid = BYTES.names[1];

/// `IDxcBlobUtf8`.
const NARROW_TEXT: Interface<Blob> = interface!(
    Blob,
    [0x3da636c9_ba71_4024_a301_30cbf125305b],
    [get_buffer_pointer, get_buffer_size, get_encoding, get_buffer_pointer, get_string_length::<u8>]
);

/// `IDxcBlobWide`.
const WIDE_TEXT: Interface<Blob> = interface!(
    Blob,
    [0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84],
    [get_buffer_pointer, get_buffer_size, get_encoding, get_buffer_pointer, get_string_length::<WideChar>]
);

/// A `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    data: *const u8,
    size: usize,
    code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> Result<&[u8]> {
        // SAFETY: only the caller makes one.
        unsafe { com::items(self.data, self.size) }
    }

    pub fn text(&self) -> Result<Vec<u8>> {
        wide::to_utf8(self.bytes()?, self.code_page)
    }
}

struct Blob {
    data: *const u8,
    size: usize,
    /// Zero if it is not known.
    code_page: u32,
    keeper: Keeper,
}

// SAFETY: we never write through `data`.
unsafe impl Send for Blob {}
unsafe impl Sync for Blob {}

/// What keeps the bytes of a blob alive.
pub enum Keeper {
    Caller,
    /// In words, so that callers can read SPIR-V in place.
    Words {
        _words: Vec<u32>,
    },
    Blob {
        _whole: Owned,
    },
    /// The `IMalloc` to give them back to.
    Allocator(Owned),
}

impl Drop for Blob {
    fn drop(&mut self) {
        if let Keeper::Allocator(allocator) = &self.keeper {
            // SAFETY: this is `IMalloc::Free`.
            let free: extern "system" fn(Lent, *const u8) = unsafe { allocator.method(5) };
            free(**allocator, self.data);
        }
    }
}

/// A blob of `bytes` that are not copied.
pub fn view(bytes: &[u8], code_page: u32, keeper: Keeper) -> Owned {
    let blob = Blob { data: bytes.as_ptr(), size: bytes.len(), code_page, keeper };
    // Only text that ends with a zero is a string.
    match code_page {
        UTF8 if bytes.ends_with(&[0]) => com::create(blob, &[NARROW_TEXT, BYTES]),
        WIDE if bytes.ends_with(&[0; size_of::<WideChar>()]) => com::create(blob, &[WIDE_TEXT, BYTES]),
        _ => com::create(blob, &[BYTES]),
    }
}

pub fn copy(bytes: &[u8], code_page: u32) -> Owned {
    // A zero follows, for callers that take any blob for a string.
    let mut words = vec![0u32; bytes.len() / 4 + 1];
    // SAFETY: the words have room, and stay where they are when their vector moves.
    let copied = unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), bytes.len()) };
    copied.copy_from_slice(bytes);
    view(copied, code_page, Keeper::Words { _words: words })
}

pub fn narrow_text(text: &[u8]) -> Owned {
    // As in DXC, an empty text has no size, by which callers tell that there are no messages.
    if text.is_empty() {
        let blob = Blob { data: c"".as_ptr().cast(), size: 0, code_page: UTF8, keeper: Keeper::Caller };
        return com::create(blob, &[NARROW_TEXT, BYTES]);
    }
    copy(&[text, &[0]].concat(), UTF8)
}

pub fn wide_text(text: &str) -> Owned {
    let bytes: Vec<u8> = wide::to_wide(text).into_iter().flat_map(WideChar::to_le_bytes).collect();
    copy(&bytes, WIDE)
}

/// A blob of a file, whose byte order mark tells the code page if the caller does not.
pub fn of_file(path: &str, code_page: Option<u32>) -> Result<Owned> {
    let file = std::fs::File::open(path).map_err(|_| Fault::FILE_NOT_FOUND)?;
    let bytes = hachure::read_source(file).map_err(|_| Fault::FAILED)?;
    Ok(copy(&bytes, code_page.or_else(|| wide::marked_code_page(&bytes)).unwrap_or(0)))
}

/// An `IDxcBlob`, which may be the caller's.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct AnyBlob(pub Lent);

impl AnyBlob {
    pub fn bytes(&self) -> Result<&[u8]> {
        // SAFETY: these are `IDxcBlob`'s methods, and the bytes live as long as the blob.
        unsafe {
            let pointer: extern "system" fn(Lent) -> *const u8 = self.0.method(3);
            let size: extern "system" fn(Lent) -> usize = self.0.method(4);
            com::items(pointer(self.0), size(self.0))
        }
    }

    pub fn text(self) -> Result<Vec<u8>> {
        wide::to_utf8(self.bytes()?, self.code_page().unwrap_or(0))
    }

    fn code_page(self) -> Option<u32> {
        let encoded = self.0.query(Some(&ENCODING_NAME)).ok()?;
        // SAFETY: this is `IDxcBlobEncoding`'s method. A word has room for either kind of `BOOL`.
        let get: extern "system" fn(Lent, &mut u32, &mut u32) -> Status = unsafe { encoded.method(5) };
        let (mut is_known, mut code_page) = (0, 0);
        get(*encoded, &mut is_known, &mut code_page).check().ok()?;
        (is_known != 0).then_some(code_page)
    }
}

extern "system" fn get_buffer_pointer(this: This<Blob>) -> *const u8 {
    this.data
}

extern "system" fn get_buffer_size(this: This<Blob>) -> usize {
    this.size
}

extern "system" fn get_encoding(this: This<Blob>, is_known: Out<Bool>, code_page: Out<u32>) -> Status {
    guard(|| {
        is_known.set((this.code_page != 0).into())?;
        code_page.set(this.code_page)
    })
}

extern "system" fn get_string_length<Unit>(this: This<Blob>) -> usize {
    (this.size / size_of::<Unit>()).saturating_sub(1)
}
