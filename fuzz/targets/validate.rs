#![no_main]

use glasswing_spirv::{Version, words_from_bytes};
use glasswing_validate::{Environment, Options, Report, validate};

libfuzzer_sys::fuzz_target!(init: glasswing_fuzz::catch_stack_overflows(), |bytes: &[u8]| {
    let Ok(words) = words_from_bytes(bytes) else { return };
    // The generator's word picks the options, so mutations reach them all.
    let choice = words.get(2).copied().unwrap_or(0);
    let options = match choice % 4 {
        0 => Options::new(Environment::vulkan(0, Version::V1_6)),
        1 => Options { before_legalization: true, relax_struct_store: true, ..Options::default() },
        _ => Options::with_all_features(Environment::NEWEST_VULKAN),
    };
    // A report takes far longer than a verdict.
    if let Err(fault) = validate(&words, &options)
        && words.len() % 8 == 0
    {
        assert!(!Report::new(&words, &fault).message.is_empty());
    }
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    match glasswing_fuzz::damage(&bytes[..size], seed).filter(|it| seed % 4 != 0 && it.len() <= most) {
        Some(new) => glasswing_fuzz::fill(bytes, &new),
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});
