//! A hash for keys that are already one number.

/// Folds the high half of a product onto the low one, so that every bit of `key` reaches every bit of the result.
#[inline(always)]
pub fn mix(key: u64) -> u64 {
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
