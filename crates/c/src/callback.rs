//! Calls into the caller's code, which may throw a C++ exception.
//!
//! Rust cannot catch one, and ends the process when it meets one. So the call is made from a frame of our own, which
//! the unwinder takes for a `catch (...)`.

/// Gives `None` if the callback that `call` makes throws.
pub fn catching<T>(call: impl FnOnce() -> T) -> Option<T> {
    let (mut call, mut result) = (Some(call), None);
    frame::run(&mut || result = call.take().map(|call| call()));
    result
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
mod frame {
    pub fn run(work: &mut dyn FnMut()) {
        work();
    }
}

/// The names and numbers are those of the Itanium C++ ABI's chapter on exceptions.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod frame {
    use std::ffi::{c_char, c_int, c_void};

    const SEARCH_PHASE: c_int = 1;
    const HANDLER_FRAME: c_int = 4;
    const HANDLER_FOUND: c_int = 6;
    const INSTALL_CONTEXT: c_int = 7;
    const CONTINUE_UNWIND: c_int = 8;
    const RAX: c_int = 0;
    /// The bytes of the `xor` in [`call_in_frame`].
    const CLEARING_LENGTH: usize = 2;

    unsafe extern "C" {
        fn _Unwind_GetIP(context: *mut c_void) -> usize;
        fn _Unwind_SetIP(context: *mut c_void, address: usize);
        fn _Unwind_SetGR(context: *mut c_void, register: c_int, value: usize);
        fn _Unwind_DeleteException(exception: *mut c_void);
        fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    }

    pub fn run(mut work: &mut dyn FnMut()) {
        let exception = call_in_frame(&mut work);
        if !exception.is_null() {
            unsafe { dispose(exception) };
        }
    }

    extern "C-unwind" fn call(work: &mut &mut dyn FnMut()) {
        work();
    }

    /// Gives null, or the exception that `work` threw.
    #[unsafe(naked)]
    extern "C" fn call_in_frame(work: &mut &mut dyn FnMut()) -> *mut c_void {
        std::arch::naked_asm!(
            ".cfi_startproc",
            // The address is read through a pointer, as a shared library needs it.
            ".cfi_personality 0x9b, .Lglasswing_personality",
            "push rax",
            ".cfi_def_cfa_offset 16",
            "call {call}",
            "xor eax, eax",
            "pop rcx",
            ".cfi_def_cfa_offset 8",
            "ret",
            ".cfi_endproc",
            ".pushsection .data.rel.ro.glasswing_personality, \"aw\"",
            ".balign 8",
            ".Lglasswing_personality: .quad {personality}",
            ".popsection",
            call = sym call,
            personality = sym personality,
        )
    }

    /// Claims every exception, and goes on past the `xor` with it as the result.
    unsafe extern "C" fn personality(
        _version: c_int,
        actions: c_int,
        _class: u64,
        exception: *mut c_void,
        context: *mut c_void,
    ) -> c_int {
        if actions & SEARCH_PHASE != 0 {
            return HANDLER_FOUND;
        } else if actions & HANDLER_FRAME == 0 {
            return CONTINUE_UNWIND;
        }
        unsafe {
            _Unwind_SetGR(context, RAX, exception as usize);
            _Unwind_SetIP(context, _Unwind_GetIP(context) + CLEARING_LENGTH);
        }
        INSTALL_CONTEXT
    }

    /// The C++ runtime counts the exceptions in flight, so it is told if it can be found.
    unsafe fn dispose(exception: *mut c_void) {
        unsafe {
            let find = |name: &std::ffi::CStr| dlsym(std::ptr::null_mut(), name.as_ptr());
            let begin: Option<unsafe extern "C" fn(*mut c_void)> = std::mem::transmute(find(c"__cxa_begin_catch"));
            let end: Option<unsafe extern "C" fn()> = std::mem::transmute(find(c"__cxa_end_catch"));
            match begin.zip(end) {
                Some((begin, end)) => {
                    begin(exception);
                    end();
                }
                None => _Unwind_DeleteException(exception),
            }
        }
    }
}
