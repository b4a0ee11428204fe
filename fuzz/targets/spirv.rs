#![no_main]

use glasswing_spirv::{IdStyle, Module, assembly, words_from_bytes};

libfuzzer_sys::fuzz_target!(init: glasswing_fuzz::catch_stack_overflows(), |bytes: &[u8]| {
    if let Ok(words) = words_from_bytes(bytes) {
        let _ = (Module::read(&words), assembly(&words, IdStyle::Named), glasswing_compat::listing(&words));
    }
});
