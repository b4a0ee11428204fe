//! Changes a module an operand or an instruction at a time. Changing bytes mostly breaks the framing, and so seldom
//! reaches the later rules.

use glasswing_spirv::listing::instruction_starts;

pub fn damage(bytes: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut state = u64::from(seed);
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((state >> 33) as usize).checked_rem(count)
    };
    let mut words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let instructions: Vec<_> = instruction_starts(&words).map(|at| at..at + (words[at] >> 16) as usize).collect();
    let (own, other) =
        (instructions[below(instructions.len())?].clone(), instructions[below(instructions.len())?].clone());
    let (copy, operand) = (words.get(other.clone())?.to_vec(), own.start + below(words.get(own.clone())?.len())?);
    match below(8)? {
        0 => drop(words.drain(own)),
        1 => drop(words.splice(own.start..own.start, copy)),
        2 => words[own.start] = words[own.start] & !0xffff | copy.first()? & 0xffff,
        3 => {
            words[own.start] = words[own.start].wrapping_add(1 << 16);
            words.insert(own.end, *copy.last()?);
        }
        4 => words[operand] = [0, 1, 2, 3, 8, 64, 1 << 31, u32::MAX][below(8)?],
        _ => words[operand] = copy[below(copy.len())?],
    }
    Some(words.iter().flat_map(|word| word.to_le_bytes()).collect())
}
