//! A stand-in for DXC's library. Programs keep DXC's `dxcapi.h`, and each method here has the name that it has there.
//!
//! # Safety
//!
//! The caller keeps to that header: each pointer is null or points at what the header says, for as long as it says.
//! The types in `com` and `wide` that wrap a pointer can only come from such a caller, so their methods are safe.

mod arguments;
mod blob;
mod com;
mod compiler;
mod container;
mod includes;
mod result;
mod utilities;
mod wide;

use com::{Fault, Guid, Lent, Out, Owned, Status, give};

/// The classes that can be made, and how.
const CLASSES: [(Guid, fn() -> Owned); 4] = [
    (Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0), compiler::create),
    (Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c), utilities::create),
    (Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d), || arguments::create(Vec::new())),
    (Guid::new(0xb9f54489_55b8_400c_ba3a_1675e4728b91), container::create),
];

#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let (_, create) = CLASSES
            .iter()
            .find(|(known, _)| Some(known) == class)
            .ok_or(Fault::NO_SUCH_CLASS)?;
        create().query(interface)
    })
}

/// Nothing that we hand out is the caller's to free, so its allocator has nothing to do.
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(
    _allocator: Option<Lent>,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Owned>>,
) -> Status {
    DxcCreateInstance(class, interface, out)
}
