//! `glslang_c_interface.h` and `resource_limits_c.h`.

mod includer;
mod input;
mod program;
mod resource;
mod shader;

use std::ffi::{c_char, c_int};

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
