//! Includes through the caller's callbacks.

use std::collections::HashMap;
use std::ffi::{c_char, c_int, c_void};

use glasswing_driver::{FileIncluder, IncludeRequest, Included, Includer};

use crate::ffi;

#[repr(C)]
pub struct IncludeResult {
    name: *const c_char,
    data: *const c_char,
    length: usize,
}

type Find = unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, usize) -> *mut IncludeResult;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Callbacks {
    system: Option<Find>,
    local: Option<Find>,
    free: Option<unsafe extern "C" fn(*mut c_void, *mut IncludeResult) -> c_int>,
    context: *mut c_void,
}

/// The answers so far, by name, including file and brackets. A shader may be read again once its callbacks are gone.
#[derive(Clone, Default)]
pub struct Answers(HashMap<(String, String, bool), Result<Included, String>>);

pub struct Recorder<'a> {
    pub answers: &'a mut Answers,
    /// `None` to give the recorded answers only.
    pub callbacks: Option<&'a Callbacks>,
    pub files: FileIncluder,
}

impl Callbacks {
    fn call(&self, find: Find, request: &IncludeRequest<'_>) -> Option<Included> {
        let (name, from) = (ffi::c_string(request.name), ffi::c_string(request.from));
        // SAFETY: the caller gave these functions and this context for this use.
        unsafe {
            let pointer = find(self.context, name.as_ptr(), from.as_ptr(), request.depth);
            let result = pointer.as_ref()?;
            let (name, data) = (ffi::string(result.name), ffi::bytes(result.data, result.length));
            let included = (!name.is_empty()).then(|| Included::new(name, glasswing_driver::decode(data)));
            self.free.map(|free| free(self.context, pointer));
            included
        }
    }
}

impl Includer for Recorder<'_> {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        let ask = || match self.callbacks {
            // Without callbacks, glslang reads the file system.
            Some(Callbacks { system: None, local: None, .. }) => self.files.include(request),
            callbacks => {
                let found = callbacks.and_then(|it| {
                    it.local
                        .filter(|_| !request.angled)
                        .into_iter()
                        .chain(it.system)
                        .find_map(|find| it.call(find, request))
                });
                found.ok_or_else(|| "the include callbacks did not find it".to_owned())
            }
        };
        let key = (request.name.to_owned(), request.from.to_owned(), request.angled);
        self.answers.0.entry(key).or_insert_with(ask).clone()
    }
}
