//! Code pages, and strings of `wchar_t`.

use std::sync::Arc;

use crate::ffi;

/// `wchar_t`
#[cfg(windows)]
pub type Wide = u16;
#[cfg(not(windows))]
pub type Wide = u32;

pub const UTF8: u32 = 65001;
const UTF16: u32 = 1200;
const UTF32: u32 = 12000;
pub const WIDE: u32 = if cfg!(windows) { UTF16 } else { UTF32 };

/// Without its byte order mark and its closing NULs. In any other code page, it is read as a file would be.
pub fn decode(bytes: &[u8], page: u32) -> Arc<str> {
    let text = if page == UTF32 || bytes.starts_with(&0xfeff_u32.to_ne_bytes()) {
        let character = |&unit| char::from_u32(u32::from_ne_bytes(unit)).unwrap_or(char::REPLACEMENT_CHARACTER);
        bytes.as_chunks().0.iter().map(character).collect()
    } else if page == UTF16 {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&unit| u16::from_ne_bytes(unit)).collect::<Vec<_>>())
    } else {
        return glasswing_driver::decode(bytes);
    };
    text.trim_start_matches('\u{feff}').trim_end_matches('\0').into()
}

/// With a closing NUL.
pub fn to_wide(text: &str) -> Vec<Wide> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(Wide::from);
    units.chain([0]).collect()
}

/// `None` for null.
pub unsafe fn from_wide(text: *const Wide) -> Option<String> {
    if text.is_null() {
        return None;
    }
    let length = (0..).take_while(|&index| unsafe { *text.add(index) } != 0).count();
    Some(decode(unsafe { ffi::slice(text.cast(), length * size_of::<Wide>()) }, WIDE).to_string())
}
