//! `IDxcUtils`, and `IDxcLibrary`, its older form.

use std::ffi::c_void;
use std::path::Path;

use super::arguments::{self, ArgumentList, Define};
use super::blob::{self, Blob, Encoding};
use super::com::{self, Class, Guid, Interface, Method, Out, Owned, Status, This, give, table};
use super::includes::FileHandler;
use super::text::{UTF8, WIDE, Wide, from_wide};
use crate::ffi;

const UTILS: Guid = Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f);
const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7);

pub struct Utils;

type Own = This<Utils>;

impl Class for Utils {
    const TABLES: &[&[Method]] = &[
        table!(Utils: part, pinned, moved, copied, load_file, stream, include_handler, as_utf8, as_wide, container_part,
            reflection, build_arguments, database_contents),
        table!(Utils: set_allocator, part, load_file, pinned, copied, moved, include_handler, stream, as_utf8, as_wide),
    ];

    fn table_for(&self, id: Guid) -> Option<usize> {
        [UTILS, LIBRARY].iter().position(|&own| own == id)
    }
}

unsafe extern "system" fn part(_: Own, whole: Option<Interface>, offset: u32, size: u32, out: Out) -> Status {
    let part = || whole.and_then(|whole| unsafe { Blob::part(whole, offset as usize, size as usize) });
    unsafe { give(out, || part().map(Owned::new).ok_or(com::INVALID_ARGUMENT)) }
}

unsafe extern "system" fn pinned(this: Own, data: *const u8, size: u32, page: u32, out: Out) -> Status {
    unsafe { moved(this, data, None, size, page, out) }
}

/// Only an empty blob may have no data.
fn check(data: *const u8, size: u32) -> Result<usize, Status> {
    if data.is_null() && size > 0 { Err(com::INVALID_ARGUMENT) } else { Ok(size as usize) }
}

unsafe extern "system" fn moved(
    _: Own,
    data: *const u8,
    allocator: Option<Interface>,
    size: u32,
    page: u32,
    out: Out,
) -> Status {
    unsafe { give(out, || Ok(Owned::new(Blob::in_place(data, check(data, size)?, Encoding::Page(page), allocator)))) }
}

unsafe extern "system" fn copied(_: Own, data: *const u8, size: u32, page: u32, out: Out) -> Status {
    unsafe { give(out, || Ok(Owned::new(Blob::copy(ffi::slice(data, check(data, size)?), Encoding::Page(page))))) }
}

unsafe extern "system" fn load_file(_: Own, path: *const Wide, page: Option<&u32>, out: Out) -> Status {
    let path = unsafe { from_wide(path) }.ok_or(com::INVALID_ARGUMENT);
    let encoding = page.map_or(Encoding::Unknown, |&page| Encoding::Page(page));
    unsafe { give(out, || Blob::of_file(Path::new(&path?), encoding).map(Owned::new)) }
}

unsafe extern "system" fn include_handler(_: Own, out: Out) -> Status {
    unsafe { give(out, || Ok(Owned::new(FileHandler))) }
}

unsafe fn convert(blob: Option<Interface>, page: u32, out: Out) -> Status {
    unsafe { give(out, || Ok(Owned::new(Blob::of_text(&blob::text_of(blob.ok_or(com::INVALID_ARGUMENT)?), page)))) }
}

unsafe extern "system" fn as_utf8(_: Own, blob: Option<Interface>, out: Out) -> Status {
    unsafe { convert(blob, UTF8, out) }
}

unsafe extern "system" fn as_wide(_: Own, blob: Option<Interface>, out: Out) -> Status {
    unsafe { convert(blob, WIDE, out) }
}

unsafe extern "system" fn build_arguments(
    _: Own,
    name: *const Wide,
    entry_point: *const Wide,
    profile: *const Wide,
    words: *const *const Wide,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    out: Out,
) -> Status {
    let list = ArgumentList::default();
    unsafe {
        list.add(from_wide(name).filter(|name| !name.is_empty()));
        list.add(arguments::target(entry_point, profile));
        list.add(arguments::words(words, word_count));
        list.add(arguments::definitions(defines, define_count));
        give(out, || Ok(Owned::new(list)))
    }
}

// The rest are about DXIL's container, or about parts of Windows.

unsafe fn refuse(out: Out) -> Status {
    unsafe { ffi::store(out, std::ptr::null_mut()) };
    com::NOT_IMPLEMENTED
}

extern "system" fn set_allocator(_: Own, _allocator: Option<Interface>) -> Status {
    com::NOT_IMPLEMENTED
}

unsafe extern "system" fn stream(_: Own, _blob: Option<Interface>, out: Out) -> Status {
    unsafe { refuse(out) }
}

unsafe extern "system" fn container_part(
    _: Own,
    _shader: *const c_void,
    _part: u32,
    out: Out,
    size: *mut u32,
) -> Status {
    unsafe { ffi::store(size, 0) };
    unsafe { refuse(out) }
}

unsafe extern "system" fn reflection(_: Own, _data: *const c_void, _id: Option<&Guid>, out: Out) -> Status {
    unsafe { refuse(out) }
}

unsafe extern "system" fn database_contents(_: Own, _blob: Option<Interface>, hash: Out, container: Out) -> Status {
    unsafe { refuse(hash) };
    unsafe { refuse(container) }
}
