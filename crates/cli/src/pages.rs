//! Asks for huge pages. With small ones, page faults take a fifth of a short run.

use std::hint::black_box;

use rustix::mm::{Advice, madvise};

const HUGE_PAGE: usize = 2 << 20;

/// A little under the largest block that changes glibc's thresholds.
const ROOM: usize = 30 << 20;

/// It runs before Rust's own start-up, since any code that runs sooner is read in small pages.
#[used]
#[expect(unsafe_code)]
#[unsafe(link_section = ".preinit_array")]
static PREPARE_CODE: extern "C" fn() = prepare_code;

/// Linux reads code from its file in small pages, unless it is told otherwise. Later runs find the huge ones cached.
#[expect(unsafe_code)]
extern "C" fn prepare_code() {
    unsafe extern "C" {
        static _start: u8;
        static etext: u8;
    }
    // It is too late for the code around the entry point.
    let (entry, end) = (&raw const _start, &raw const etext);
    let start = entry.wrapping_add(entry.align_offset(HUGE_PAGE));
    // SAFETY: neither advice changes any contents. A system may refuse it.
    let advise = |advice| unsafe { madvise(start.cast_mut().cast(), end.addr().saturating_sub(start.addr()), advice) };
    if advise(Advice::LinuxHugepage).is_ok() {
        // What is read ahead comes in small pages again.
        _ = advise(Advice::Random);
    }
}

/// Neither block is ever touched.
#[expect(unsafe_code)]
pub fn prepare_heap() {
    // glibc hands freed memory back to the system, only to fault it in again, until it has seen a larger block freed.
    drop(black_box(Vec::<u8>::with_capacity(ROOM)));

    // So this one is the top of the heap, from which all that follows will come.
    let mut top = black_box(Vec::<u8>::with_capacity(ROOM - HUGE_PAGE));
    let padding = top.as_ptr().align_offset(HUGE_PAGE);
    let aligned = top.as_mut_ptr().wrapping_add(padding);
    // SAFETY: the range lies within `top`, and this advice changes no contents. A system may refuse it.
    _ = unsafe { madvise(aligned.cast(), ROOM - 3 * HUGE_PAGE, Advice::LinuxHugepage) };
    top.shrink_to(padding);
    black_box(top).leak();
}
