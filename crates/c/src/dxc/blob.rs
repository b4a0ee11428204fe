//! `IDxcBlob` and the interfaces that extend it: bytes, which may be text.

use std::ffi::c_void;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::com::{self, Bool, Class, Guid, Interface, Method, Owned, Status, This, call, table};
use super::text::{self, UTF8, WIDE, Wide};
use crate::ffi;

const BLOB: Guid = Guid::new(0x8ba5fb08_5195_40e2_ac58_0d989c3a0102);
const BLOB_ENCODING: Guid = Guid::new(0x7241d424_2646_4191_97c0_98e96e42fc68);
const BLOB_UTF8: Guid = Guid::new(0x3da636c9_ba71_4024_a301_30cbf125305b);
const BLOB_WIDE: Guid = Guid::new(0xa3f84eab_0faa_497e_a39c_ee6ed60b2d84);

// Places in the tables of a blob and of `IMalloc`.
const GET_POINTER: usize = 3;
const GET_SIZE: usize = 4;
const GET_ENCODING: usize = 5;
const FREE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// It is no text, and has no `IDxcBlobEncoding`.
    Binary,
    Unknown,
    Page(u32),
}

impl Encoding {
    /// The bytes of a NUL, if a blob of it can be a string.
    fn unit(self) -> Option<usize> {
        match self {
            Encoding::Page(UTF8) => Some(1),
            Encoding::Page(WIDE) => Some(size_of::<Wide>()),
            _ => None,
        }
    }
}

/// What keeps a blob's bytes alive.
enum Keeper {
    /// Words, so that a module and a wide text are aligned.
    Own {
        _words: Vec<u32>,
    },
    Caller,
    Whole {
        _blob: Owned,
    },
    Allocator(Owned),
}

pub struct Blob {
    start: *const u8,
    size: usize,
    encoding: Encoding,
    keeper: Keeper,
}

// SAFETY: nothing here writes to the bytes.
unsafe impl Sync for Blob {}

impl Drop for Blob {
    fn drop(&mut self) {
        if let Keeper::Allocator(allocator) = &self.keeper {
            // SAFETY: the caller handed these bytes over with this `IMalloc`.
            unsafe { call!(allocator.0, FREE, fn(self.start => *const u8) -> ()) };
        }
    }
}

impl Blob {
    pub fn of_words(words: Vec<u32>) -> Blob {
        let (start, size) = (words.as_ptr().cast(), size_of_val(&words[..]));
        Blob { start, size, encoding: Encoding::Binary, keeper: Keeper::Own { _words: words } }
    }

    /// Zeros follow the bytes, which the size does not count.
    fn exact_copy(bytes: &[u8], encoding: Encoding) -> Blob {
        let mut words = vec![0_u32; bytes.len() / 4 + 2];
        let start: *mut u8 = words.as_mut_ptr().cast();
        // SAFETY: the words have room for more.
        unsafe { start.copy_from(bytes.as_ptr(), bytes.len()) };
        Blob { start, size: bytes.len(), encoding, keeper: Keeper::Own { _words: words } }
    }

    /// As in DXC, a text that lacks its closing NUL gets one.
    pub fn copy(bytes: &[u8], encoding: Encoding) -> Blob {
        let mut blob = Blob::exact_copy(bytes, encoding);
        if !blob.is_string() {
            blob.size += encoding.unit().unwrap_or(0);
        }
        blob
    }

    /// `page` is [`UTF8`] or [`WIDE`].
    pub fn of_text(text: &str, page: u32) -> Blob {
        if page == UTF8 {
            return Blob::copy(text.as_bytes(), Encoding::Page(page));
        }
        let units = text::to_wide(text);
        // SAFETY: these are the bytes of all but the NUL.
        Blob::copy(
            unsafe { ffi::slice(units.as_ptr().cast(), (units.len() - 1) * size_of::<Wide>()) },
            Encoding::Page(page),
        )
    }

    /// With an allocator, the blob frees the bytes through it.
    pub fn in_place(start: *const u8, size: usize, encoding: Encoding, allocator: Option<Interface>) -> Blob {
        let keeper = allocator.map_or(Keeper::Caller, |allocator| Keeper::Allocator(Owned::share(allocator)));
        Blob { start, size, encoding, keeper }
    }

    pub unsafe fn part(whole: Interface, offset: usize, size: usize) -> Option<Blob> {
        let start = unsafe { bytes_of(whole) }.get(offset..)?.get(..size)?.as_ptr();
        Some(Blob { start, size, encoding: Encoding::Unknown, keeper: Keeper::Whole { _blob: Owned::share(whole) } })
    }

    pub fn of_file(path: &Path, encoding: Encoding) -> Result<Blob, Status> {
        let bytes = glasswing_driver::read_bytes(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => com::FILE_NOT_FOUND,
            ErrorKind::PermissionDenied | ErrorKind::IsADirectory => com::ACCESS_DENIED,
            _ => com::FAILED,
        })?;
        Ok(Blob::exact_copy(&bytes, encoding))
    }

    /// Whether it is a text that is empty or ends in a NUL.
    fn is_string(&self) -> bool {
        // SAFETY: the keeper holds them.
        let bytes = unsafe { ffi::slice(self.start, self.size) };
        self.encoding.unit().is_some_and(|unit| bytes.is_empty() || bytes.ends_with(&[0; 4][..unit]))
    }
}

impl Class for Blob {
    const TABLES: &[&[Method]] = &[table!(Blob: pointer, size, encoding, pointer, string_length)];

    fn table_for(&self, id: Guid) -> Option<usize> {
        let is_served = match id {
            BLOB => true,
            BLOB_ENCODING => self.encoding != Encoding::Binary,
            BLOB_UTF8 => self.encoding == Encoding::Page(UTF8) && self.is_string(),
            BLOB_WIDE => self.encoding == Encoding::Page(WIDE) && self.is_string(),
            _ => false,
        };
        is_served.then_some(0)
    }
}

/// An empty blob gives an empty string, in any encoding.
extern "system" fn pointer(this: This<Blob>) -> *const c_void {
    static NUL: u32 = 0;
    if this.size == 0 { (&raw const NUL).cast() } else { this.start.cast() }
}

extern "system" fn size(this: This<Blob>) -> usize {
    this.size
}

unsafe extern "system" fn encoding(this: This<Blob>, is_known: *mut Bool, page: *mut u32) -> Status {
    let own = if let Encoding::Page(page) = this.encoding { Some(page) } else { None };
    unsafe { ffi::store(is_known, Bool::from(own.is_some())) };
    unsafe { ffi::store(page, own.unwrap_or(0)) };
    com::OK
}

extern "system" fn string_length(this: This<Blob>) -> usize {
    (this.size / this.encoding.unit().unwrap_or(1)).saturating_sub(1)
}

/// Of any blob, which must outlive them.
pub unsafe fn bytes_of<'a>(blob: Interface) -> &'a [u8] {
    unsafe { ffi::slice(call!(blob, GET_POINTER, fn() -> *const u8), call!(blob, GET_SIZE, fn() -> usize)) }
}

/// Of any blob.
pub unsafe fn text_of(blob: Interface) -> Arc<str> {
    // It has room for either size of `BOOL`.
    let (mut is_known, mut page) = (0_u32, 0_u32);
    if let Ok(encoded) = blob.query(Some(&BLOB_ENCODING)) {
        unsafe { call!(encoded.0, GET_ENCODING, fn(&mut is_known => &mut u32, &mut page => &mut u32) -> Status) };
    }
    text::decode(unsafe { bytes_of(blob) }, if is_known == 0 { 0 } else { page })
}
