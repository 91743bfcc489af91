//! JavaScript has no other way to put its arguments in the module's memory.

#[unsafe(no_mangle)]
pub extern "C" fn hachure_allocate(size: usize) -> *mut u8 {
    Box::into_raw(vec![0u8; size].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_release(data: *mut u8, size: usize) {
    // SAFETY: it came from `hachure_allocate`, with this size.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(data, size)) });
}
