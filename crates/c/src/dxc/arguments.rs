//! Arguments as callers give them, and `IDxcCompilerArgs`, which gathers them.

use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::com::{self, Class, Guid, Method, Status, This, table};
use super::text::{Wide, from_wide, to_wide};
use crate::ffi;

const COMPILER_ARGS: Guid = Guid::new(0x73effe2a_70dc_45f8_9690_eff64c02429d);

/// `DxcDefine`
#[repr(C)]
pub struct Define {
    name: *const Wide,
    value: *const Wide,
}

/// Null entries are passed over.
pub unsafe fn words(list: *const *const Wide, count: u32) -> Vec<String> {
    unsafe { ffi::slice(list, count as usize) }.iter().filter_map(|&word| unsafe { from_wide(word) }).collect()
}

pub unsafe fn definitions(list: *const Define, count: u32) -> Vec<String> {
    let spell = |define: &Define| {
        let value = unsafe { from_wide(define.value) }.map(|value| format!("={value}")).unwrap_or_default();
        Some(["-D".to_owned(), unsafe { from_wide(define.name) }? + &value])
    };
    unsafe { ffi::slice(list, count as usize) }.iter().filter_map(spell).flatten().collect()
}

/// The flags for an entry point and a profile, either of which may be null or empty.
pub unsafe fn target(entry_point: *const Wide, profile: *const Wide) -> Vec<String> {
    let spell = |(flag, value): (&str, _)| {
        Some([flag.to_owned(), unsafe { from_wide(value) }.filter(|value| !value.is_empty())?])
    };
    [("-E", entry_point), ("-T", profile)].into_iter().filter_map(spell).flatten().collect()
}

#[derive(Default)]
struct Words {
    texts: Vec<Vec<Wide>>,
    /// The start of each text.
    pointers: Vec<*const Wide>,
}

// SAFETY: the pointers lead into the texts beside them.
unsafe impl Send for Words {}

#[derive(Default)]
pub struct ArgumentList(Mutex<Words>);

impl ArgumentList {
    fn lock(&self) -> MutexGuard<'_, Words> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, words: impl IntoIterator<Item = String>) -> Status {
        let mut own = self.lock();
        for text in words.into_iter().map(|word| to_wide(&word)) {
            own.pointers.push(text.as_ptr());
            own.texts.push(text);
        }
        com::OK
    }
}

impl Class for ArgumentList {
    const TABLES: &[&[Method]] = &[table!(ArgumentList: pointers, count, add_wide, add_utf8, add_definitions)];

    fn table_for(&self, id: Guid) -> Option<usize> {
        (id == COMPILER_ARGS).then_some(0)
    }
}

extern "system" fn pointers(this: This<ArgumentList>) -> *const *const Wide {
    this.lock().pointers.as_ptr()
}

extern "system" fn count(this: This<ArgumentList>) -> u32 {
    this.lock().pointers.len() as u32
}

unsafe extern "system" fn add_wide(this: This<ArgumentList>, list: *const *const Wide, count: u32) -> Status {
    this.add(unsafe { words(list, count) })
}

unsafe extern "system" fn add_utf8(this: This<ArgumentList>, list: *const *const c_char, count: u32) -> Status {
    this.add(unsafe { ffi::slice(list, count as usize) }.iter().map(|&word| unsafe { ffi::string(word) }))
}

unsafe extern "system" fn add_definitions(this: This<ArgumentList>, list: *const Define, count: u32) -> Status {
    this.add(unsafe { definitions(list, count) })
}
