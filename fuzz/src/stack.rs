//! Making a stack overflow a finding like any other.

/// libFuzzer saves the input of a crash from a signal handler, which after an overflow needs a stack of its own.
pub fn catch_stack_overflows() {
    let room = vec![0u8; 1 << 20].leak();
    let stack = libc::stack_t { ss_sp: room.as_mut_ptr().cast(), ss_flags: 0, ss_size: room.len() };
    // SAFETY: the stack is never freed, and a zeroed `sigaction` is the default one. libFuzzer keeps its flag.
    unsafe {
        libc::sigaltstack(&stack, std::ptr::null_mut());
        let action = libc::sigaction { sa_flags: libc::SA_ONSTACK, ..std::mem::zeroed() };
        libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut());
    }
}
