//! `IDxcCompiler3`, the two older compilers, and `IDxcVersionInfo`.

use std::ffi::{CStr, c_char};

use super::arguments::{self, Define};
use super::blob::{self, Blob};
use super::com::{self, Class, Guid, Interface, Method, Out, Owned, Status, This, give, table};
use super::text::{self, UTF8, Wide, from_wide};
use super::work::{self, Request};
use crate::ffi;

const COMPILER: Guid = Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617);
const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37);
const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54);
const VERSION_INFO: Guid = Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e);
const VERSION_INFO_2: Guid = Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83);
const VERSION_INFO_3: Guid = Guid::new(0x5e13e843_9d25_473c_9ad2_03b2d0b44b1e);

/// `DxcBuffer`
#[repr(C)]
struct Buffer {
    start: *const u8,
    size: usize,
    page: u32,
}

impl Buffer {
    unsafe fn bytes(&self) -> Result<&[u8], Status> {
        let is_missing = self.start.is_null() && self.size > 0;
        if is_missing { Err(com::INVALID_ARGUMENT) } else { Ok(unsafe { ffi::slice(self.start, self.size) }) }
    }
}

pub struct Compiler;

type Own = This<Compiler>;

impl Class for Compiler {
    const TABLES: &[&[Method]] = &[
        table!(Compiler: compile, disassemble),
        table!(Compiler: compile_blob, preprocess_blob, disassemble_blob, compile_with_debug),
        table!(Compiler: version, flags, commit),
        table!(Compiler: version_text),
    ];

    fn table_for(&self, id: Guid) -> Option<usize> {
        match id {
            COMPILER_3 => Some(0),
            COMPILER | COMPILER_2 => Some(1),
            VERSION_INFO | VERSION_INFO_2 => Some(2),
            VERSION_INFO_3 => Some(3),
            _ => None,
        }
    }
}

unsafe extern "system" fn compile(
    _: Own,
    source: Option<&Buffer>,
    words: *const *const Wide,
    word_count: u32,
    handler: Option<Interface>,
    id: Option<&Guid>,
    out: Out,
) -> Status {
    let run = || {
        let source = source.filter(|_| !words.is_null() || word_count == 0).ok_or(com::INVALID_ARGUMENT)?;
        let (text, words) =
            unsafe { (text::decode(source.bytes()?, source.page), arguments::words(words, word_count)) };
        Owned::new(work::compile(Request { text, name: None, words, handler })).0.query(id)
    };
    unsafe { give(out, run) }
}

unsafe extern "system" fn disassemble(_: Own, module: Option<&Buffer>, id: Option<&Guid>, out: Out) -> Status {
    unsafe { give(out, || Owned::new(work::disassemble(module.ok_or(com::INVALID_ARGUMENT)?.bytes()?)).0.query(id)) }
}

unsafe fn run_on_blob(
    source: Option<Interface>,
    name: *const Wide,
    words: Vec<String>,
    handler: Option<Interface>,
    out: Out,
) -> Status {
    let run = || {
        let (text, name) = unsafe { (blob::text_of(source.ok_or(com::INVALID_ARGUMENT)?), from_wide(name)) };
        Ok(Owned::new(work::compile(Request { text, name, words, handler })))
    };
    unsafe { give(out, run) }
}

unsafe extern "system" fn compile_blob(
    _: Own,
    source: Option<Interface>,
    name: *const Wide,
    entry_point: *const Wide,
    profile: *const Wide,
    words: *const *const Wide,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Option<Interface>,
    out: Out,
) -> Status {
    unsafe {
        let (words, defines) = (arguments::words(words, word_count), arguments::definitions(defines, define_count));
        run_on_blob(source, name, [arguments::target(entry_point, profile), words, defines].concat(), handler, out)
    }
}

unsafe extern "system" fn preprocess_blob(
    _: Own,
    source: Option<Interface>,
    name: *const Wide,
    words: *const *const Wide,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Option<Interface>,
    out: Out,
) -> Status {
    let own = ["-P", "-Fi", "preprocessed.hlsl"].map(str::to_owned).into();
    unsafe {
        let (words, defines) = (arguments::words(words, word_count), arguments::definitions(defines, define_count));
        run_on_blob(source, name, [own, words, defines].concat(), handler, out)
    }
}

unsafe extern "system" fn disassemble_blob(_: Own, module: Option<Interface>, out: Out) -> Status {
    let run = || {
        let text = work::listing(unsafe { blob::bytes_of(module.ok_or(com::INVALID_ARGUMENT)?) });
        Ok(Owned::new(Blob::of_text(&text.map_err(|_| com::FAILED)?, UTF8)))
    };
    unsafe { give(out, run) }
}

/// SPIR-V holds its own debug information, so there is no blob of it.
unsafe extern "system" fn compile_with_debug(
    this: Own,
    source: Option<Interface>,
    name: *const Wide,
    entry_point: *const Wide,
    profile: *const Wide,
    words: *const *const Wide,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Option<Interface>,
    out: Out,
    debug_name: Out,
    debug_blob: Out,
) -> Status {
    unsafe {
        ffi::store(debug_name, std::ptr::null_mut());
        ffi::store(debug_blob, std::ptr::null_mut());
        compile_blob(this, source, name, entry_point, profile, words, word_count, defines, define_count, handler, out)
    }
}

/// The release of DXC whose behaviour this is.
unsafe extern "system" fn version(_: Own, major: *mut u32, minor: *mut u32) -> Status {
    let [own_major, own_minor] = glasswing_driver::DXC_VERSION;
    unsafe { ffi::store(major, own_major) };
    unsafe { ffi::store(minor, own_minor) };
    com::OK
}

unsafe extern "system" fn flags(_: Own, out: *mut u32) -> Status {
    unsafe { ffi::store(out, 0) };
    com::OK
}

/// Engines key their caches on the commit, so it names our release.
unsafe extern "system" fn commit(this: Own, count: *mut u32, hash: *mut *mut c_char) -> Status {
    unsafe { ffi::store(count, 0) };
    unsafe { version_text(this, hash) }
}

unsafe extern "system" fn version_text(_: Own, out: *mut *mut c_char) -> Status {
    if out.is_null() {
        return com::INVALID_ARGUMENT;
    }
    let copy = copy_for_caller(&ffi::c_string(concat!("glasswing ", env!("CARGO_PKG_VERSION"))));
    unsafe { out.write(copy) };
    if copy.is_null() { com::FAILED } else { com::OK }
}

/// The caller frees it with `CoTaskMemFree`, which is `free` outside Windows.
fn copy_for_caller(text: &CStr) -> *mut c_char {
    #[cfg_attr(windows, link(name = "ole32"))]
    unsafe extern "system" {
        #[cfg_attr(not(windows), link_name = "malloc")]
        safe fn CoTaskMemAlloc(size: usize) -> *mut c_char;
    }
    let size = text.count_bytes() + 1;
    let copy = CoTaskMemAlloc(size);
    if !copy.is_null() {
        // SAFETY: both have that size.
        unsafe { copy.copy_from(text.as_ptr(), size) };
    }
    copy
}
