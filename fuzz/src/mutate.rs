//! Changes a shader a token at a time. Changing bytes mostly gives a syntax error, and so seldom reaches the checks,
//! the emitter or the optimizer.

/// A word, a number or a single sign, and the white space after it.
fn tokens(bytes: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    bytes.chunk_by(|a, b| (is_word(a) && is_word(b)) || b.is_ascii_whitespace()).collect()
}

/// Tokens of one class can often take each other's place.
fn class(token: &[u8]) -> u8 {
    match token[0] {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' | b'_' => b'a',
        b'A'..=b'Z' => b'A',
        b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' => b'+',
        other => other,
    }
}

/// Puts a token or a statement of `other` into `bytes`.
pub fn splice(bytes: &[u8], other: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut state = u64::from(seed);
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((state >> 33) as usize).checked_rem(count)
    };
    let statements = |bytes| <[u8]>::split_inclusive(bytes, |byte| b";{}".contains(byte)).collect();
    let is_statement = below(3)? == 0;
    let [mut own, mut others]: [Vec<&[u8]>; 2] = [bytes, other].map(if is_statement { statements } else { tokens });
    let at = below(own.len())?;
    others.retain(|it| if is_statement { it.ends_with(b";") } else { class(it) == class(own[at]) });
    let new = others[below(others.len())?];
    match is_statement || below(4)? == 0 {
        true => own.insert(at, new),
        false => own[at] = new,
    }
    Some(own.concat())
}

/// Defines a fuzz target for shaders of a language.
#[macro_export]
macro_rules! shader_target {
    ($language:expr) => {
        libfuzzer_sys::fuzz_target!(init: $crate::catch_stack_overflows(), |bytes: &[u8]| -> libfuzzer_sys::Corpus {
            $crate::compile(bytes, $language)
        });

        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            match $crate::splice(&bytes[..size], &bytes[..size], seed).filter(|it| seed % 3 != 0 && it.len() <= most) {
                Some(new) => $crate::fill(bytes, &new),
                None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
            }
        });

        libfuzzer_sys::fuzz_crossover!(|first: &[u8], second: &[u8], out: &mut [u8], seed: u32| {
            $crate::splice(first, second, seed).map_or(0, |new| $crate::fill(out, &new))
        });
    };
}

/// Copies as much as fits, and gives its length.
pub fn fill(out: &mut [u8], new: &[u8]) -> usize {
    let length = new.len().min(out.len());
    out[..length].copy_from_slice(&new[..length]);
    length
}
