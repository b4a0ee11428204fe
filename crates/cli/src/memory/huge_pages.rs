//! Has Linux back glibc's heap with huge pages.
//!
//! A compilation touches each page about once, so with small pages a quarter of its time goes to page faults. All of
//! this is advice: where it is not followed, the program is only slower.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

const M_TRIM_THRESHOLD: c_int = -1;
const M_TOP_PAD: c_int = -2;
const M_MMAP_THRESHOLD: c_int = -3;
const MADV_HUGEPAGE: c_int = 14;

unsafe extern "C" {
    fn mallopt(parameter: c_int, value: c_int) -> c_int;
    fn madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int;
    fn sbrk(increment: isize) -> *mut c_void;
}

const HUGE_PAGE: usize = 2 << 20;

/// The address space that the heap takes at once. Only what is touched costs memory.
const HEAP: usize = 64 << 20;

/// The heap starts with this much in small pages. Most shaders need no more, and a huge page takes long to clear.
const SMALL_START: usize = 256 << 10;

/// About what is left of the heap with which glibc starts.
const FIRST_HEAP: usize = 128 << 10;

/// Call it before any thread is started.
pub fn prefer_huge_pages() {
    // SAFETY: no other thread is in the allocator, `sbrk(0)` only asks, and the advice changes no contents.
    unsafe {
        // Large blocks come from the heap too, and what one job of a batch frees stays for the next.
        mallopt(M_MMAP_THRESHOLD, (HEAP / 2) as c_int);
        mallopt(M_TRIM_THRESHOLD, (HEAP * 2) as c_int);
        mallopt(M_TOP_PAD, HEAP as c_int);

        // The heap lies at a random address. A block that is never touched makes it grow, and fills it up to a little
        // below a huge page.
        let end = sbrk(0);
        let first_huge_page = (end.addr() + SMALL_START).next_multiple_of(HUGE_PAGE);
        let filler = Vec::<u8>::with_capacity(first_huge_page - SMALL_START - end.addr() + FIRST_HEAP);
        std::mem::forget(std::hint::black_box(filler));
        madvise(end.with_addr(first_huge_page), HEAP - HUGE_PAGE, MADV_HUGEPAGE);
    }
}
