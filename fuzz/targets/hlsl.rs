#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| glasswing_fuzz::compile(bytes, glasswing::Language::Hlsl));
