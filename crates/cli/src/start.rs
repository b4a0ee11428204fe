//! The entry point on Linux with glibc, in place of Rust's.
//!
//! Rust's runtime parses `/proc/self/maps` so that it can name a stack overflow, which takes a tenth of the time of a
//! small shader. The compiler's limits rule out an overflow, so only the runtime's other duties are done here.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::fs::File;
use std::os::fd::AsRawFd;

const SIGPIPE: c_int = 13;
const SIG_IGN: usize = 1;
const EXIT_AFTER_PANIC: u8 = 101;

unsafe extern "C" {
    fn signal(number: c_int, handler: usize) -> usize;
}

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // A closed pipe must give a message, and not kill the process.
    // SAFETY: no handler is installed, and no other thread runs yet.
    unsafe { signal(SIGPIPE, SIG_IGN) };
    // An output must not take the number of a closed standard stream, or messages would land in it.
    let open_null = || File::options().read(true).write(true).open("/dev/null").ok();
    std::iter::from_fn(open_null).take_while(|file| file.as_raw_fd() <= 2).for_each(std::mem::forget);
    let status = std::panic::catch_unwind(crate::run).unwrap_or(EXIT_AFTER_PANIC);
    // This flushes standard output, as returning would not.
    std::process::exit(status.into())
}
