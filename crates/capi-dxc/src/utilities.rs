//! The makers of blobs, handlers and arguments, through the present interface and the older one.

use crate::arguments::{self, Array, Define};
use crate::blob::{self, AnyBlob, Buffer, Keeper};
use crate::com::{self, Fault, Guid, Interface, Lent, Out, Owned, Status, This, give, guard, interface};
use crate::wide::WideText;
use crate::{container, includes};

/// `IDxcUtils`.
const PRESENT: Interface<()> = interface!(
    (),
    [0x4605c4cb_2019_492a_ada4_65f20bb7d67f],
    [
        create_blob_from_blob,
        create_blob_from_pinned,
        move_to_blob,
        create_blob,
        load_file,
        create_read_only_stream_from_blob,
        create_default_include_handler,
        get_blob_as_utf8,
        get_blob_as_wide,
        get_dxil_container_part,
        create_reflection,
        build_arguments,
        get_pdb_contents,
    ]
);

/// `IDxcLibrary`, which has other names for most of the same.
const OLDER: Interface<()> = interface!(
    (),
    [0xe5204dc7_d18c_4c3c_bdfb_851673980fe7],
    [
        set_malloc,
        create_blob_from_blob,
        load_file,
        create_blob_from_pinned,
        create_blob,
        move_to_blob,
        create_default_include_handler,
        create_read_only_stream_from_blob,
        get_blob_as_utf8,
        get_blob_as_wide,
    ]
);

pub fn create() -> Owned {
    com::create((), &[PRESENT, OLDER])
}

extern "system" fn create_blob_from_blob(
    _: This<()>,
    whole: Option<AnyBlob>,
    offset: u32,
    length: u32,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let whole = whole.ok_or(Fault::INVALID_ARGUMENT)?;
        let part = whole
            .bytes()?
            .get(offset as usize..)
            .and_then(|rest| rest.get(..length as usize));
        Ok(blob::view(
            part.ok_or(Fault::INVALID_ARGUMENT)?,
            0,
            Keeper::Blob { _whole: whole.0.keep() },
        ))
    })
}

extern "system" fn create_blob_from_pinned(
    _: This<()>,
    data: Array<u8>,
    size: u32,
    code_page: u32,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || Ok(blob::view(data.items(size)?, code_page, Keeper::Caller)))
}

extern "system" fn move_to_blob(
    _: This<()>,
    data: Array<u8>,
    allocator: Option<Lent>,
    size: u32,
    code_page: u32,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let allocator = allocator.ok_or(Fault::INVALID_ARGUMENT)?;
        Ok(blob::view(data.items(size)?, code_page, Keeper::Allocator(allocator.keep())))
    })
}

extern "system" fn create_blob(
    _: This<()>,
    data: Array<u8>,
    size: u32,
    code_page: u32,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || Ok(blob::copy(data.items(size)?, code_page)))
}

extern "system" fn load_file(_: This<()>, path: WideText, code_page: Option<&u32>, out: Out<Option<Owned>>) -> Status {
    give(out, || blob::of_file(&path.required()?, code_page.copied()))
}

extern "system" fn create_default_include_handler(_: This<()>, out: Out<Option<Owned>>) -> Status {
    give(out, || Ok(includes::create_default()))
}

extern "system" fn get_blob_as_utf8(_: This<()>, text: Option<AnyBlob>, out: Out<Option<Owned>>) -> Status {
    give(out, || Ok(blob::narrow_text(&text.ok_or(Fault::INVALID_ARGUMENT)?.text()?)))
}

extern "system" fn get_blob_as_wide(_: This<()>, text: Option<AnyBlob>, out: Out<Option<Owned>>) -> Status {
    give(out, || {
        let text = text.ok_or(Fault::INVALID_ARGUMENT)?.text()?;
        Ok(blob::wide_text(&String::from_utf8_lossy(&text)))
    })
}

extern "system" fn get_dxil_container_part(
    _: This<()>,
    shader: Option<&Buffer>,
    name: u32,
    data: Out<*const u8>,
    size: Out<u32>,
) -> Status {
    guard(|| {
        let parts = container::parts(shader.ok_or(Fault::INVALID_ARGUMENT)?.bytes()?)?;
        let (_, contents) = parts
            .iter()
            .find(|part| *part.0 == name.to_le_bytes())
            .ok_or(Fault::MISSING_PART)?;
        data.set(contents.as_ptr())?;
        size.set(contents.len() as u32)
    })
}

extern "system" fn build_arguments(
    _: This<()>,
    name: WideText,
    entry: WideText,
    profile: WideText,
    words: Array<WideText>,
    word_count: u32,
    defines: Array<Define>,
    define_count: u32,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let name = name.optional()?.into_iter().collect();
        let all = [name, arguments::selection(entry, profile)?, words.words(word_count)?, defines.words(define_count)?];
        Ok(arguments::create(all.concat()))
    })
}

// What we lack still takes its parameters, since on 32-bit Windows a method pops them.

extern "system" fn set_malloc(_: This<()>, _: Option<Lent>) -> Status {
    Err(Fault::NOT_IMPLEMENTED).into()
}

extern "system" fn create_read_only_stream_from_blob(
    _: This<()>,
    _: Option<AnyBlob>,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || Err(Fault::NOT_IMPLEMENTED))
}

extern "system" fn create_reflection(
    _: This<()>,
    _: Option<&Buffer>,
    _: Option<&Guid>,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || Err(Fault::NOT_IMPLEMENTED))
}

extern "system" fn get_pdb_contents(
    _: This<()>,
    _: Option<AnyBlob>,
    hash: Out<Option<Owned>>,
    out: Out<Option<Owned>>,
) -> Status {
    hash.offer(None);
    give(out, || Err(Fault::NOT_IMPLEMENTED))
}
