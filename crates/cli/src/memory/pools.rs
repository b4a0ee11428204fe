//! The program's allocator: small blocks are cut from chunks, and a freed one waits in its thread's list for the next
//! request of that size. Large blocks are the system's.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Each small block is aligned to this, and its size is a multiple of it.
const STEP: usize = 16;
const LARGEST_SMALL: usize = 1024;
const SIZES: usize = LARGEST_SMALL / STEP + 1;
const CHUNK: usize = 32 << 10;

#[global_allocator]
static ALLOCATOR: Pools = Pools;

static KEEPS_BLOCKS: AtomicBool = AtomicBool::new(false);

/// From now on, no small block goes back to the system. That does not suit the language server, where one thread frees
/// what another has made for hours on end.
pub fn keep_small_blocks() {
    KEEPS_BLOCKS.store(true, Relaxed);
}

struct Pools;

struct Pool {
    /// For each size in steps, the block that was freed last. It holds the address of the one before.
    freed: [Cell<*mut u8>; SIZES],
    /// What is left of the current chunk.
    rest: Cell<*mut u8>,
    rest_size: Cell<usize>,
}

thread_local! {
    static POOL: Pool = const {
        Pool { freed: [const { Cell::new(null_mut()) }; SIZES], rest: Cell::new(null_mut()), rest_size: Cell::new(0) }
    };
}

/// The size of a small block, in steps.
#[inline(always)]
fn steps(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST_SMALL && layout.align() <= STEP).then(|| layout.size().div_ceil(STEP))
}

/// # Safety
/// `size` is at most [`CHUNK`].
unsafe fn aligned(size: usize) -> Layout {
    unsafe { Layout::from_size_align_unchecked(size, STEP) }
}

impl Pool {
    #[inline(always)]
    unsafe fn take(&self, steps: usize) -> *mut u8 {
        let (freed, rest, size) = (self.freed[steps].get(), self.rest.get(), steps * STEP);
        if !freed.is_null() {
            self.freed[steps].set(unsafe { freed.cast::<*mut u8>().read() });
            freed
        } else if size <= self.rest_size.get() {
            self.rest.set(unsafe { rest.add(size) });
            self.rest_size.set(self.rest_size.get() - size);
            rest
        } else {
            unsafe { self.take_from_system(size) }
        }
    }

    #[cold]
    unsafe fn take_from_system(&self, size: usize) -> *mut u8 {
        if !KEEPS_BLOCKS.load(Relaxed) {
            return unsafe { System.alloc(aligned(size)) };
        }
        let chunk = unsafe { System.alloc(aligned(CHUNK)) };
        if !chunk.is_null() {
            self.rest.set(unsafe { chunk.add(size) });
            self.rest_size.set(CHUNK - size);
        }
        chunk
    }
}

// SAFETY: a small block has whole steps wherever it came from, so it can serve any request of as many, and has room for
// an address. A part of a chunk never reaches the system: chunks exist only once blocks are kept, which is never undone.
unsafe impl GlobalAlloc for Pools {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match steps(layout) {
            Some(steps) => POOL.with(|pool| unsafe { pool.take(steps) }),
            None => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if steps(layout).is_none() {
            return unsafe { System.alloc_zeroed(layout) };
        }
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match steps(layout) {
            Some(steps) if KEEPS_BLOCKS.load(Relaxed) => {
                POOL.with(|pool| unsafe { block.cast::<*mut u8>().write(pool.freed[steps].replace(block)) });
            }
            Some(steps) => unsafe { System.dealloc(block, aligned(steps * STEP)) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let new_layout = unsafe { Layout::from_size_align_unchecked(new_size, layout.align()) };
        match (steps(layout), steps(new_layout)) {
            (None, None) => unsafe { System.realloc(block, layout, new_size) },
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(new_layout);
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_keep_their_contents_across_the_switch_and_across_threads() {
        let make = || (1..2100).map(|size| vec![size as u8; size]).collect::<Vec<_>>();
        let before = make();
        super::keep_small_blocks();
        let after = std::thread::spawn(make).join().unwrap();
        for mut blocks in [before, after, make()] {
            for block in &mut blocks {
                block.extend_from_within(..block.len() / 2);
                block.truncate(block.len() * 2 / 5 + 1);
                block.shrink_to_fit();
                assert!(vec![0u8; block.len()].iter().all(|&byte| byte == 0));
            }
            assert!(blocks.iter().zip(1..).all(|(block, size)| block.iter().all(|&byte| byte == size as u8)));
        }
    }
}
