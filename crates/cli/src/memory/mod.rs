//! How the program gets its memory on Linux with glibc. A compilation is short and makes many small blocks, which a
//! general allocator is not tuned for.

mod huge_pages;
mod pools;

pub use huge_pages::prefer_huge_pages;
pub use pools::keep_small_blocks;
