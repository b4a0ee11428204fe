//! Finds the ends of lines, continuations, comments and strings.

use super::search::{find, find_either};
use crate::scan::byte_at;

/// The length of the line ending at `index`, or 0.
pub(super) fn newline_length(bytes: &[u8], index: usize) -> usize {
    match byte_at(bytes, index) {
        b'\r' => 1 + usize::from(byte_at(bytes, index + 1) == b'\n'),
        byte => usize::from(byte == b'\n'),
    }
}

/// The length of the backslash and line ending at `index`, or 0.
pub(super) fn continuation_length(bytes: &[u8], index: usize) -> usize {
    let newline = if byte_at(bytes, index) == b'\\' { newline_length(bytes, index + 1) } else { 0 };
    newline + usize::from(newline > 0)
}

pub(crate) fn line_end(bytes: &[u8], start: usize) -> usize {
    find_either([b'\n', b'\r'], &bytes[start..]).map_or(bytes.len(), |length| start + length)
}

/// The first position from `index` on that is not in a line continuation.
pub(super) fn after_continuations(bytes: &[u8], mut index: usize) -> usize {
    while continuation_length(bytes, index) > 0 {
        index += continuation_length(bytes, index);
    }
    index
}

/// The position of the byte that follows the one at `index` once lines are joined, as they are before comments go.
pub(super) fn following(bytes: &[u8], index: usize) -> usize {
    after_continuations(bytes, index + 1)
}

/// The positions of the `*` and the `/` that end the `/*` comment at `start`.
pub(super) fn closing_marks(bytes: &[u8], start: usize) -> Option<[usize; 2]> {
    let body = following(bytes, start) + 1;
    let star_from = |start: usize| find(b'*', &bytes[start..]).map(|offset| start + offset);
    let stars = std::iter::successors(star_from(body), |star| star_from(star + 1));
    stars.map(|star| [star, following(bytes, star)]).find(|&[_, next]| byte_at(bytes, next) == b'/')
}

/// The position after the `/*` comment at `start`.
pub(crate) fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    closing_marks(bytes, start).map(|[_, slash]| slash + 1)
}

/// The position of the quote that ends the string at `start`, or else of the end of its line.
pub(super) fn closing_quote(bytes: &[u8], start: usize) -> usize {
    let mut position = start + 1;
    while position < bytes.len() && !matches!(bytes[position], b'\n' | b'\r') && bytes[position] != bytes[start] {
        position += if bytes[position] == b'\\' { continuation_length(bytes, position).max(2) } else { 1 };
    }
    position.min(bytes.len())
}

pub(crate) fn without_continuations(text: &str) -> String {
    text.replace("\\\r\n", "").replace("\\\n", "").replace("\\\r", "")
}
