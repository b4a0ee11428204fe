//! Includes through the caller's callbacks.

use std::ffi::{c_char, c_int, c_void};

use glasswing_driver::{FileIncluder, IncludeRequest, Included, Includer};

use crate::callback::catching;
use crate::ffi;

#[repr(C)]
pub struct IncludeResult {
    name: *const c_char,
    /// Why the file was not found, if the name is empty.
    data: *const c_char,
    length: usize,
}

type Find = unsafe extern "C-unwind" fn(*mut c_void, *const c_char, *const c_char, usize) -> *mut IncludeResult;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Callbacks {
    system: Option<Find>,
    local: Option<Find>,
    free: Option<unsafe extern "C-unwind" fn(*mut c_void, *mut IncludeResult) -> c_int>,
    context: *mut c_void,
}

type Answer = Result<Included, String>;

/// The answers of one reading of a shader, in order. The caller is asked once for each directive that is met, however
/// often the text is read.
#[derive(Default)]
pub struct Answers(Vec<(String, Answer)>);

/// Gives the recorded answers, and asks for those that are missing.
pub struct Recorder<'a> {
    answers: &'a mut Answers,
    given: usize,
    /// `None` once they may be gone.
    callbacks: Option<&'a Callbacks>,
    files: FileIncluder,
}

impl Callbacks {
    /// An error without a text is a file that is not there.
    fn call(&self, find: Find, request: &IncludeRequest<'_>) -> Answer {
        let (name, from) = (ffi::c_string(request.name), ffi::c_string(request.from));
        // SAFETY: the caller gave these functions and this context for this use.
        unsafe {
            let pointer = catching(|| find(self.context, name.as_ptr(), from.as_ptr(), request.depth));
            let pointer = pointer.ok_or(ffi::CALLBACK_THREW)?;
            let result = pointer.as_ref().ok_or("")?;
            let name = ffi::string(result.name);
            let text = glasswing_driver::decode(ffi::bytes(result.data, result.length));
            catching(|| self.free.map(|free| free(self.context, pointer))).ok_or(ffi::CALLBACK_THREW)?;
            if name.is_empty() { Err(text.to_string()) } else { Ok(Included::new(name, text)) }
        }
    }

    fn ask(&self, request: &IncludeRequest<'_>) -> Answer {
        let mut reason = String::new();
        for find in self.local.filter(|_| !request.angled).into_iter().chain(self.system) {
            match self.call(find, request) {
                Err(why) if why.is_empty() => {}
                Err(why) if why != ffi::CALLBACK_THREW => reason = why,
                answer => return answer,
            }
        }
        Err(if reason.is_empty() { "the include callbacks did not find it".to_owned() } else { reason })
    }
}

impl<'a> Recorder<'a> {
    pub fn new(answers: &'a mut Answers, callbacks: Option<&'a Callbacks>) -> Self {
        Recorder { answers, given: 0, callbacks, files: FileIncluder::new().like_glslang() }
    }
}

impl Includer for Recorder<'_> {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Answer {
        let recorded = &mut self.answers.0;
        if recorded.get(self.given).is_none_or(|(name, _)| name != request.name) {
            let answer = match self.callbacks {
                // Without callbacks, glslang reads the file system.
                Some(Callbacks { system: None, local: None, .. }) => self.files.include(request),
                Some(callbacks) => callbacks.ask(request),
                None => Err("it was not included when the shader was preprocessed".to_owned()),
            };
            recorded.truncate(self.given);
            recorded.push((request.name.to_owned(), answer));
        }
        self.given += 1;
        recorded[self.given - 1].1.clone()
    }
}
