#![no_main]

use glasswing::{Options, Shader, Stage};

libfuzzer_sys::fuzz_target!(init: glasswing_fuzz::catch_stack_overflows(), |bytes: &[u8]| {
    if let Err(error) = glasswing::preprocess(&Shader::from_bytes("fuzz", bytes, Stage::Fragment), &Options::new()) {
        glasswing_fuzz::render(&error);
    }
});
