#![no_main]

use glasswing_spirv::assembler::{Numbering, Options, assemble};
use glasswing_spirv::listing::{Style, listing};

libfuzzer_sys::fuzz_target!(init: glasswing_fuzz::catch_stack_overflows(), |bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let numbering = [Numbering::Fresh, Numbering::KeepNumbers, Numbering::Restore][bytes.len() % 3];
    let words = match assemble(&text, &Options { version: None, numbering }) {
        Ok(words) => words,
        Err(error) => return assert!(text.get(error.range).is_some()),
    };
    let is_ornate = bytes.len() % 4 == 0;
    let style = Style { has_id_numbers: true, has_comments: is_ornate, nests_blocks: is_ornate, ..Style::default() };
    // Whatever can be listed comes back as the same words.
    if let Ok(listed) = listing(&words, &style) {
        let again = assemble(&listed, &Options { version: None, numbering: Numbering::Restore });
        assert!(again.as_ref() == Ok(&words), "{:?} in\n{listed}", again.err());
    }
});

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    match glasswing_fuzz::splice(&bytes[..size], &bytes[..size], seed).filter(|it| seed % 2 == 0 && it.len() <= most) {
        Some(new) => glasswing_fuzz::fill(bytes, &new),
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});
