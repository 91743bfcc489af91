//! Spares glibc's heap most of its page faults, which would take an eighth of a short run.

use std::hint::black_box;

use rustix::mm::{Advice, madvise};

const HUGE_PAGE: usize = 2 << 20;

/// So much of the heap stays in small pages, for the runs that need no more. Clearing one huge page takes as long as
/// faulting in one to four times as much, by the machine.
const SMALL_PAGES: usize = 128 << 10;

/// A little under the largest block that changes glibc's thresholds.
const ROOM: usize = 30 << 20;

/// Neither block is ever touched.
#[expect(unsafe_code)]
pub fn prepare() {
    // glibc hands freed memory back to the system, only to fault it in again, until it has seen a larger block freed.
    drop(black_box(Vec::<u8>::with_capacity(ROOM)));

    // So this one is the top of the heap, from which all that follows will come.
    let mut top = black_box(Vec::<u8>::with_capacity(ROOM - HUGE_PAGE));
    let padding = top.as_ptr().wrapping_add(SMALL_PAGES).align_offset(HUGE_PAGE);
    let aligned = top.as_mut_ptr().wrapping_add(padding + SMALL_PAGES);
    // SAFETY: the range lies within `top`, and this advice changes no contents. A system may refuse it.
    _ = unsafe { madvise(aligned.cast(), ROOM - 3 * HUGE_PAGE, Advice::LinuxHugepage) };
    top.shrink_to(padding);
    black_box(top).leak();
}
