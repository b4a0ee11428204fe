//! `glslang_c_interface.h` and `resource_limits_c.h`, and `glasswing/extension.h`, which the C++ classes need beyond them.

mod includer;
mod input;
mod options;
mod program;
mod reflection;
mod resource;
mod shader;
mod types;

use std::ffi::{c_char, c_int, c_void};

use crate::ffi;

#[repr(C)]
pub struct Version {
    numbers: [c_int; 3],
    flavor: *const c_char,
}

/// Names the release of glslang whose interface this is.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_get_version(version: Option<&mut std::mem::MaybeUninit<Version>>) {
    if let Some(version) = version {
        version.write(Version { numbers: [16, 6, 0], flavor: c"glasswing".as_ptr() });
    }
}

/// There is nothing to set up.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_initialize_process() -> c_int {
    1
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_finalize_process() {}

type Write = unsafe extern "C" fn(*mut c_void, *const c_char, usize);

/// Hands `write` a module as `glslang -H` lists it or as standard assembly, or else why it cannot be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasswing_disassemble(
    words: *const u32,
    count: usize,
    is_standard: bool,
    write: Option<Write>,
    context: *mut c_void,
) {
    let words = unsafe { ffi::slice(words, count) };
    let text = ffi::guard(|| match is_standard {
        true => glasswing_spirv::assembly(words, glasswing_spirv::IdStyle::Named)
            .unwrap_or_else(|why| format!("error: {why}\n")),
        false => glasswing_compat::listing(words).unwrap_or_else(|why| format!("error: {why}\n")),
    });
    let text = text.unwrap_or_else(shader::internal_error);
    write.inspect(|write| unsafe { write(context, text.as_ptr().cast(), text.len()) });
}
