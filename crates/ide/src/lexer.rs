//! Splits a file as it is written, with its comments and directives, for questions about the text around a place.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    Comment,
    /// One character, or `::`.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// It is part of a line that begins with `#`.
    pub in_directive: bool,
    /// It is that `#`.
    pub begins_directive: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// What it adds to the depth of brackets.
    pub fn nesting(&self) -> i32 {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn is_identifier(text: &str) -> bool {
    text.bytes().all(is_word_byte) && text.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

/// The letters and digits that touch `offset`.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let back = before.iter().rev().take_while(|&&byte| is_word_byte(byte)).count();
    before.len() - back..before.len() + after.iter().take_while(|&&byte| is_word_byte(byte)).count()
}

/// The offsets at which `word` stands by itself.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let found = memchr::memmem::find_iter(text.as_bytes(), word.as_bytes());
    found.filter(move |&start| word_at(text, start) == (start..start + word.len()))
}

pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |end| end + 1)
}

/// Before the line ending.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |length| offset + length)
}

/// The tokens from `start` on, which is outside any comment.
pub fn tokens_from(text: &str, start: usize) -> impl Iterator<Item = Token<'_>> {
    let bytes = text.as_bytes();
    let (mut at, mut in_directive, mut is_first) = (start, false, true);
    std::iter::from_fn(move || {
        loop {
            match bytes.get(at..)? {
                [b'\\', b'\r', b'\n', ..] => at += 3,
                [b'\\', b'\n' | b'\r', ..] => at += 2,
                [b'\n' | b'\r', ..] => (at, in_directive, is_first) = (at + 1, false, true),
                [blank, ..] if blank.is_ascii_whitespace() => at += 1,
                [] => return None,
                _ => break,
            }
        }
        let (kind, length) = scan(&text[at..]);
        let begins_directive = is_first && bytes[at] == b'#';
        in_directive |= begins_directive;
        is_first &= kind == Kind::Comment;
        at += length;
        Some(Token { kind, text: &text[at - length..at], start: at - length, in_directive, begins_directive })
    })
}

/// Without comments.
pub fn code_from(text: &str, start: usize) -> impl Iterator<Item = Token<'_>> {
    tokens_from(text, start).filter(|token| token.kind != Kind::Comment)
}

/// The code before `offset`: that of its directive if it is in one, and else all that is in none.
pub fn code_before(text: &str, offset: usize) -> Vec<Token<'_>> {
    let (mut code, mut directive) = (Vec::new(), Vec::new());
    for token in code_from(&text[..offset], 0) {
        if token.begins_directive || !token.in_directive {
            directive.clear();
        }
        if token.in_directive { &mut directive } else { &mut code }.push(token);
    }
    let goes_on =
        |last: &Token<'_>| !text[last.end()..offset].replace("\\\r\n", "").replace("\\\n", "").contains(['\n', '\r']);
    if directive.last().is_some_and(goes_on) { directive } else { code }
}

fn scan(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let run = |is_part: fn(u8) -> bool| bytes.iter().take_while(|&&byte| is_part(byte)).count();
    match bytes {
        [b'/', b'/', ..] => (Kind::Comment, line_end(text, 0)),
        [b'/', b'*', rest @ ..] => (Kind::Comment, memchr::memmem::find(rest, b"*/").map_or(text.len(), |end| end + 4)),
        [b'"', ..] => {
            let (line, mut end) = (line_end(text, 0), 1);
            while end < line && bytes[end] != b'"' {
                end += 1 + usize::from(bytes[end] == b'\\');
            }
            (Kind::String, line.min(end + 1))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, run(|byte| is_word_byte(byte) || byte == b'.')),
        [b':', b':', ..] => (Kind::Mark, 2),
        [first, ..] if is_word_byte(*first) => (Kind::Word, run(is_word_byte)),
        _ => (Kind::Mark, text.chars().next().map_or(1, char::len_utf8)),
    }
}

/// The end of the group in parentheses that follows `offset`, if one does.
pub fn group_end(text: &str, offset: usize) -> Option<usize> {
    let (mut tokens, mut depth) = (code_from(text, offset), 1);
    tokens.next().filter(|token| token.text == "(")?;
    tokens
        .find(|token| {
            depth += token.nesting();
            depth == 0
        })
        .map(|close| close.end())
}

/// Where the directive that holds `offset` ends.
pub fn directive_end(text: &str, offset: usize) -> usize {
    let mut end = line_end(text, offset);
    while text[..end].ends_with('\\') && end < text.len() {
        end = line_end(text, end + 1 + usize::from(text[end..].starts_with("\r\n")));
    }
    end
}
