//! `glslang_resource_t`, whose fields are the limits in their order.

use std::cell::UnsafeCell;
use std::ffi::{CString, c_char, c_int};
use std::sync::OnceLock;

use glasswing_lang::{Limit, Limits};

use crate::ffi;

const NUMBERS: usize = Limit::NonInductiveForLoops as usize;
const SWITCHES: usize = Limit::ALL.len() - NUMBERS;

#[repr(C)]
pub struct Resource {
    numbers: [c_int; NUMBERS],
    /// C's `bool`, read as bytes since callers often leave them unset.
    switches: [u8; SWITCHES],
}

impl Resource {
    fn new(limits: &Limits) -> Resource {
        Resource {
            numbers: std::array::from_fn(|index| limits[Limit::ALL[index]]),
            switches: std::array::from_fn(|index| u8::from(limits[Limit::ALL[NUMBERS + index]] != 0)),
        }
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::DEFAULT;
        let (numbers, switches) = limits.values_mut().split_at_mut(NUMBERS);
        numbers.copy_from_slice(&self.numbers);
        switches.copy_from_slice(&self.switches.map(|switch| i32::from(switch != 0)));
        limits
    }
}

/// Room for the caller's own limits. This library never reads or writes it unasked.
struct CallersResource(UnsafeCell<Resource>);

// SAFETY: only the caller touches the contents, under its own locks.
unsafe impl Sync for CallersResource {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_resource() -> *mut Resource {
    static RESOURCE: OnceLock<CallersResource> = OnceLock::new();
    RESOURCE.get_or_init(|| CallersResource(Resource::new(&Limits::DEFAULT).into())).0.get()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource() -> &'static Resource {
    static DEFAULT: OnceLock<Resource> = OnceLock::new();
    DEFAULT.get_or_init(|| Resource::new(&Limits::DEFAULT))
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource_string() -> *const c_char {
    static TEXT: OnceLock<CString> = OnceLock::new();
    TEXT.get_or_init(|| ffi::c_string(&Limits::DEFAULT.to_string())).as_ptr()
}

/// The function has no way to fail, so the pairs before a malformed one hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_decode_resource_limits(resource: Option<&mut Resource>, config: *const c_char) {
    if let Some(resource) = resource {
        let mut limits = resource.limits();
        let _ = limits.read(&unsafe { ffi::string(config) });
        *resource = Resource::new(&limits);
    }
}
