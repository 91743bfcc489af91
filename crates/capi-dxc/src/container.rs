//! The parts of a container.

use std::sync::{Mutex, PoisonError};

use hachure::dxil::Part;

use crate::blob::{self, AnyBlob};
use crate::com::{self, Fault, Guid, Interface, Out, Owned, Result, Status, This, give, guard, interface};

/// `IDxcContainerReflection`.
const CONTAINER: Interface<Loaded> = interface!(
    Loaded,
    [0xd2c21b26_8350_4bdc_976a_331ce6f4c54c],
    [load, get_part_count, get_part_kind, get_part_content, find_first_part_kind, get_part_reflection]
);

/// The blob of the container.
#[derive(Default)]
struct Loaded(Mutex<Option<Owned>>);

pub fn create() -> Owned {
    com::create(Loaded::default(), &[CONTAINER])
}

pub fn parts(container: &[u8]) -> Result<Vec<Part<'_>>> {
    hachure::dxil::parts(container).ok_or(Fault::BAD_CONTAINER)
}

impl Loaded {
    fn with_parts<T>(&self, look: impl FnOnce(&[Part<'_>]) -> Result<T>) -> Result<T> {
        let held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        look(&parts(AnyBlob(**held.as_ref().ok_or(Fault::NOT_LOADED)?).bytes()?)?)
    }

    fn with_part<T>(&self, index: u32, look: impl FnOnce(Part<'_>) -> T) -> Result<T> {
        self.with_parts(|parts| parts.get(index as usize).copied().map(look).ok_or(Fault::OUT_OF_BOUNDS))
    }
}

extern "system" fn load(this: This<Loaded>, container: Option<AnyBlob>) -> Status {
    guard(|| {
        if let Some(container) = &container {
            parts(container.bytes()?).map_err(|_| Fault::INVALID_ARGUMENT)?;
        }
        *this.0.lock().unwrap_or_else(PoisonError::into_inner) = container.map(|blob| blob.0.keep());
        Ok(())
    })
}

extern "system" fn get_part_count(this: This<Loaded>, out: Out<u32>) -> Status {
    guard(|| this.with_parts(|parts| out.set(parts.len() as u32)))
}

extern "system" fn get_part_kind(this: This<Loaded>, index: u32, out: Out<u32>) -> Status {
    guard(|| out.set(this.with_part(index, |(name, _)| u32::from_le_bytes(*name))?))
}

extern "system" fn get_part_content(this: This<Loaded>, index: u32, out: Out<Option<Owned>>) -> Status {
    give(out, || this.with_part(index, |(_, contents)| blob::copy(contents, 0)))
}

extern "system" fn find_first_part_kind(this: This<Loaded>, name: u32, out: Out<u32>) -> Status {
    guard(|| {
        let is_it = |part: &Part<'_>| *part.0 == name.to_le_bytes();
        let index = this.with_parts(|parts| parts.iter().position(is_it).ok_or(Fault::NOT_FOUND))?;
        out.set(index as u32)
    })
}

extern "system" fn get_part_reflection(_: This<Loaded>, _: u32, _: Option<&Guid>, out: Out<Option<Owned>>) -> Status {
    give(out, || Err(Fault::NOT_IMPLEMENTED))
}
