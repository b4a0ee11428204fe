//! Crossing the boundary: strings, handles, panics, and numbers that both interfaces share.

use std::ffi::{CStr, CString, c_char};
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glasswing_lang::{Client, SpirvVersion};

pub const INTERNAL_ERROR: &str = "internal error in glasswing; please report the shader that caused it";

pub const CALLBACK_THREW: &str = "the include callback threw an exception";

/// Gives `None` if `work` panics, which must not unwind into C.
pub fn guard<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

pub unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    unsafe { slice(start.cast(), length) }
}

pub unsafe fn c_bytes<'a>(text: *const c_char) -> &'a [u8] {
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
}

pub unsafe fn string(text: *const c_char) -> String {
    String::from_utf8_lossy(unsafe { c_bytes(text) }).into_owned()
}

pub fn c_string(text: &str) -> CString {
    CString::new(text).or_else(|_| CString::new(text.replace('\0', "\\0"))).unwrap_or_default()
}

/// Messages for a caller. Most are empty, and then take no memory.
#[derive(Default)]
pub struct LogText(Option<CString>);

impl LogText {
    pub fn new(text: &str) -> LogText {
        LogText((!text.is_empty()).then(|| c_string(text)))
    }
}

impl Deref for LogText {
    type Target = CStr;

    fn deref(&self) -> &CStr {
        self.0.as_deref().unwrap_or_default()
    }
}

pub fn create<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

pub unsafe fn release<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}

/// From `VK_MAKE_API_VERSION`.
pub fn vulkan(version: u32) -> Client {
    Client::Vulkan { minor: (version >> 12 & 0x3ff).min(4) as u8 }
}

/// From the version word of a module.
pub fn spirv_version(word: u32) -> SpirvVersion {
    SpirvVersion((word >> 8 & 0xff).min(6) as u8)
}

/// Writes a result, unless the caller does not want it.
pub unsafe fn store<T>(out: *mut T, value: T) {
    if !out.is_null() {
        unsafe { out.write(value) };
    }
}

/// The elements of an array, which may be null.
pub unsafe fn slice<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}
