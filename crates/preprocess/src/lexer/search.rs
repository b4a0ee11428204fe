//! Searches for bytes.
//!
//! `memchr` asks an x86-64 processor what it has before its first search, and in a virtual machine that takes longer
//! than all the searching of a small shader. SSE2 needs no asking.

/// Calls one of `memchr`'s searchers with SSE2, or else the function that picks the best one.
macro_rules! search {
    ($searcher:ident, $function:ident, $($byte:ident),+; $bytes:ident) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some(searcher) = memchr::arch::x86_64::sse2::memchr::$searcher::new($($byte),+) {
            return searcher.find($bytes);
        }
        memchr::$function($($byte),+, $bytes)
    }};
}

#[inline]
pub(super) fn find(byte: u8, bytes: &[u8]) -> Option<usize> {
    search!(One, memchr, byte; bytes)
}

#[inline]
pub(super) fn find_either([first, second]: [u8; 2], bytes: &[u8]) -> Option<usize> {
    search!(Two, memchr2, first, second; bytes)
}

#[inline]
pub(super) fn find_any([first, second, third]: [u8; 3], bytes: &[u8]) -> Option<usize> {
    search!(Three, memchr3, first, second, third; bytes)
}
