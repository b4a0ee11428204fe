//! Puts off the signals that end the program while it has temporary files, so that none is left behind.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::Once;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};

const SIGHUP: c_int = 1;
const SIGINT: c_int = 2;
const SIGQUIT: c_int = 3;
const SIGTERM: c_int = 15;
const SIGNALS: &[c_int] = if cfg!(unix) { &[SIGHUP, SIGINT, SIGQUIT, SIGTERM] } else { &[SIGINT, SIGTERM] };

const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;

unsafe extern "C" {
    fn signal(number: c_int, handler: usize) -> usize;
    safe fn raise(number: c_int) -> c_int;
}

/// The [`Delay`]s that exist, on all threads.
static DELAYS: AtomicUsize = AtomicUsize::new(0);
/// The signal that has arrived, or 0.
static ARRIVED: AtomicI32 = AtomicI32::new(0);

/// While one exists, a signal waits. Nothing that can block for long may be done meanwhile.
pub struct Delay(());

impl Delay {
    pub fn begin() -> Delay {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(install_handlers);
        DELAYS.fetch_add(1, SeqCst);
        let delay = Delay(());
        if ARRIVED.load(SeqCst) != 0 {
            // Threads that took turns could put the end off for ever, so this one waits for it.
            drop(delay);
            loop {
                std::thread::park();
            }
        }
        delay
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        DELAYS.fetch_sub(1, SeqCst);
        end_if_due();
    }
}

fn install_handlers() {
    for &number in SIGNALS {
        // SAFETY: the handler uses only atomics, `signal` and `raise`, which a handler may.
        unsafe {
            // A signal that the caller ignores, as under `nohup`, stays ignored.
            if signal(number, on_signal as extern "C" fn(c_int) as usize) == SIG_IGN {
                signal(number, SIG_IGN);
            }
        }
    }
}

extern "C" fn on_signal(number: c_int) {
    ARRIVED.store(number, SeqCst);
    end_if_due();
}

/// Ends the process as the signal would have, so that a shell or a build system sees the cause.
fn end_if_due() {
    let number = ARRIVED.load(SeqCst);
    if number != 0 && DELAYS.load(SeqCst) == 0 {
        // SAFETY: this installs no handler.
        unsafe { signal(number, SIG_DFL) };
        raise(number);
    }
}
