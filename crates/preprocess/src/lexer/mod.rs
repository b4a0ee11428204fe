//! Turns one file into tokens.

mod bytes;
mod plain;
mod search;
mod skip;

use std::sync::Arc;

use glasswing_base::{FileId, SourceMap, Span};
use glasswing_lang::{Extension, Gate};

use self::bytes::{after_continuations, closing_marks, closing_quote, continuation_length, following, newline_length};
pub(crate) use self::bytes::{comment_end, line_end, without_continuations};
pub(crate) use self::skip::{Across, Bookmark, SkippedDirective};
use crate::scan::{self, byte_at};
use crate::token::Internal;
use crate::{Context, IntSuffix, Token, TokenKind, code, limit};

const CONTINUATION: Gate = Gate::since(420, 300).or(&[Extension::ARB_shading_language_420pack]);

pub(crate) struct Lexer {
    pub file: FileId,
    text: Arc<str>,
    /// The span offset of the first byte.
    pub base: u32,
    position: usize,
    /// The flags of the next token, so far.
    flags: u8,
    /// The end of the line is a token, which is not consumed.
    pub in_directive: bool,
}

/// A token that has no place yet.
#[derive(Clone, Copy)]
pub(crate) struct Scanned {
    pub kind: TokenKind,
    pub payload: u64,
    /// In bytes of the text.
    pub length: usize,
}

/// What stands after `#include`.
pub(crate) struct HeaderName {
    pub name: String,
    pub is_angled: bool,
    pub span: Span,
}

/// Reads the identifier, number or operator that `text` starts with.
#[inline(always)]
pub(crate) fn plain_token(text: &str, start: u32, cx: &mut Context<'_>) -> Scanned {
    let bytes = text.as_bytes();
    let span = |length| Span::new(start, start + length as u32);
    if matches!(bytes[0], b'a'..=b'z' | b'A'..=b'Z' | b'_') {
        let length = scan::word_length(bytes);
        if length > limit::TOKEN_LENGTH {
            too_long("identifier", span(length), cx);
        }
        let name = cx.names.intern(&text[..length.min(limit::TOKEN_LENGTH)]);
        Scanned { kind: TokenKind::Identifier, payload: name.index() as u64, length }
    } else if scan::starts_number(bytes) {
        let number = scan::number(text, cx.dialect.language);
        if number.length > limit::TOKEN_LENGTH {
            too_long("number", span(number.length), cx);
        } else if let Some(length) = cx.follows_c().then(|| malformed_length(bytes, &number)).flatten() {
            let payload = cx.names.intern(&text[..length]).index() as u64;
            return Scanned { kind: TokenKind::Internal(Internal::Number), payload, length };
        } else if let Some(problem) = number.problem {
            cx.diagnostics.error(code::BAD_NUMBER, span(number.length), problem);
        }
        Scanned { kind: number.kind, payload: number.value, length: number.length }
    } else if let Some((kind, length)) = scan::operator(bytes) {
        Scanned { kind, payload: 0, length }
    } else {
        let character = text.chars().next().unwrap_or_default();
        Scanned { kind: TokenKind::Internal(Internal::Stray), payload: character.into(), length: character.len_utf8() }
    }
}

/// C reads all letters and digits after a number as part of it. Gives the length of such a piece, if it is no number.
fn malformed_length(bytes: &[u8], number: &scan::Number) -> Option<usize> {
    let rest = scan::word_length(&bytes[number.length..bytes.len().min(limit::TOKEN_LENGTH)]);
    (rest > 0 || number.problem.is_some()).then_some(number.length + rest)
}

#[cold]
fn too_long(what: &str, span: Span, cx: &mut Context<'_>) {
    let message = format!("this {what} is longer than the limit of {} characters", limit::TOKEN_LENGTH);
    cx.diagnostics.error(code::TOKEN_TOO_LONG, span, message);
}

impl Lexer {
    pub fn new(file: FileId, sources: &SourceMap) -> Self {
        let source = sources.file(file);
        let position = if source.text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let flags = Token::LINE_START | Token::SPACE;
        Self { file, text: source.text.clone(), base: source.start, position, flags, in_directive: false }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start as u32, self.base + end as u32)
    }

    /// An empty span at the current position.
    pub fn here(&self) -> Span {
        self.span(self.position, self.position)
    }

    /// Where the next line starts, when a directive has been read to its end.
    pub fn next_line(&self) -> Option<u32> {
        let length = newline_length(self.text.as_bytes(), self.position);
        (length > 0).then(|| self.base + (self.position + length) as u32)
    }

    pub fn skip_file(&mut self) {
        self.position = self.text.len();
    }

    /// Gives the offsets from here to the next `#`. If there is none, it skips the file.
    pub fn search_for_hash(&mut self) -> std::ops::Range<u32> {
        let start = self.here().start;
        let distance = search::find(b'#', &self.text.as_bytes()[self.position..]);
        if distance.is_none() {
            self.skip_file();
        }
        start..start + distance.unwrap_or(0) as u32
    }

    #[inline(always)]
    pub fn next(&mut self, cx: &mut Context<'_>) -> Token {
        self.skip_blanks(cx);
        let start = self.position;
        let Scanned { kind, payload, length } = match byte_at(self.text.as_bytes(), start) {
            b'\0' | b'\n' | b'\r' | b'"' | b'\'' => self.unusual_token(cx),
            _ => {
                let reported = cx.diagnostics.as_slice().len();
                let token = plain_token(&self.text[start..], self.base + start as u32, cx);
                match byte_at(self.text.as_bytes(), start + token.length) {
                    b'\\' => self.spliced_token(reported, cx),
                    _ => token,
                }
            }
        };
        self.position += length;
        Token { kind, flags: std::mem::take(&mut self.flags), span: self.span(start, self.position), payload }
    }

    /// Passes white space, comments and line continuations.
    #[inline(always)]
    fn skip_blanks(&mut self, cx: &mut Context<'_>) {
        while matches!(self.skip_spaces(), b'/' | b'\\') && self.skip_comment_or_continuation(cx) {}
    }

    /// Passes white space, and gives the byte after it.
    #[inline(always)]
    fn skip_spaces(&mut self) -> u8 {
        loop {
            match byte_at(self.text.as_bytes(), self.position) {
                byte @ b'!'.. => return byte,
                b' ' | b'\t' | b'\x0b' | b'\x0c' => self.flags |= Token::SPACE,
                b'\n' | b'\r' if !self.in_directive => self.flags |= Token::SPACE | Token::LINE_START,
                byte => return byte,
            }
            self.position += 1;
        }
    }

    fn skip_comment_or_continuation(&mut self, cx: &mut Context<'_>) -> bool {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let second = if bytes[start] == b'/' { following(bytes, start) } else { start + 1 };
        match (bytes[start], byte_at(bytes, second)) {
            (b'/', b'/') => {
                self.check_split(start, second, cx);
                self.position = self.line_comment_end(second, true, cx);
            }
            (b'/', b'*') => {
                self.check_split(start, second, cx);
                self.position = self.block_comment_end(start, cx);
            }
            (b'\\', b'\n' | b'\r') => {
                self.check_continuation(start, cx);
                self.position += continuation_length(bytes, start);
                return true;
            }
            _ => return false,
        }
        self.flags |= Token::SPACE;
        true
    }

    /// Checks the continuations between the two marks that start or end a comment, if there are any.
    #[inline(always)]
    fn check_split(&self, first: usize, second: usize, cx: &mut Context<'_>) {
        if second > first + 1 {
            self.check_continuations(first, second, cx);
        }
    }

    fn block_comment_end(&self, start: usize, cx: &mut Context<'_>) -> usize {
        let bytes = self.text.as_bytes();
        let Some([star, slash]) = closing_marks(bytes, start) else {
            let end = self.span(bytes.len(), bytes.len());
            let error = cx.diagnostics.error(code::UNTERMINATED, end, "the file ends inside a comment");
            error.label(self.span(start, start + 2), "the comment starts here");
            return bytes.len();
        };
        self.check_split(star, slash, cx);
        slash + 1
    }

    fn line_comment_end(&self, start: usize, warn: bool, cx: &mut Context<'_>) -> usize {
        let bytes = self.text.as_bytes();
        let mut end = line_end(bytes, start);
        while end < bytes.len() && bytes[end - 1] == b'\\' {
            let continues = cx.dialect.is_hlsl() || cx.dialect.allows(&CONTINUATION);
            if warn {
                let message = match continues {
                    true => "this backslash makes the next line part of the comment",
                    false => "in later versions, this backslash makes the next line part of the comment",
                };
                cx.diagnostics.warning(code::CONTINUED_COMMENT, self.span(end - 1, end), message);
            }
            if !continues {
                break;
            }
            end = line_end(bytes, end + newline_length(bytes, end));
        }
        end
    }

    fn check_continuation(&self, position: usize, cx: &mut Context<'_>) {
        if !cx.dialect.is_hlsl() && !cx.dialect.relaxed_errors {
            cx.dialect.require(&CONTINUATION, "line continuation", self.span(position, position + 1), cx.diagnostics);
        }
    }

    fn check_continuations(&self, start: usize, end: usize, cx: &mut Context<'_>) {
        for position in (start..end).filter(|&position| continuation_length(self.text.as_bytes(), position) > 0) {
            self.check_continuation(position, cx);
        }
    }

    /// Reads again a token that ran into a backslash, with the lines joined. The diagnostics from `reported` on are
    /// about its first piece alone.
    #[cold]
    fn spliced_token(&self, reported: usize, cx: &mut Context<'_>) -> Scanned {
        cx.diagnostics.truncate(reported);
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let (mut joined, mut ends, mut position) = (String::new(), Vec::new(), start);
        while let Some(character) = self.text[position..].chars().next() {
            if !joined.is_empty() && (" \t\r\n;,(){}".contains(character) || joined.len() > limit::TOKEN_LENGTH) {
                break;
            }
            joined.push(character);
            position += character.len_utf8();
            ends.resize(joined.len(), position);
            position = after_continuations(bytes, position);
        }
        let token = plain_token(&joined, self.base + start as u32, cx);
        let end = ends[token.length - 1];
        self.check_continuations(start, end, cx);
        Scanned { length: end - start, ..token }
    }

    /// The end of a line or file, a string, or a character.
    fn unusual_token(&self, cx: &mut Context<'_>) -> Scanned {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        match byte_at(bytes, start) {
            b'"' => {
                let (text, length) = self.quoted(cx);
                Scanned { kind: TokenKind::String, payload: cx.names.intern(&text).index() as u64, length }
            }
            b'\'' if cx.dialect.is_hlsl() && byte_at(bytes, closing_quote(bytes, start)) == b'\'' => {
                let (text, length) = self.quoted(cx);
                let payload = text.chars().next().unwrap_or_default().into();
                Scanned { kind: TokenKind::Int(IntSuffix::None), payload, length }
            }
            // Tools that dump C strings leave NULs at the end.
            byte @ (b'\0' | b'\'') if bytes[start..].iter().any(|byte| !b"\0\r\n".contains(byte)) => {
                Scanned { kind: TokenKind::Internal(Internal::Stray), payload: byte.into(), length: 1 }
            }
            _ if self.in_directive => Scanned { kind: TokenKind::Internal(Internal::Stop), payload: 0, length: 0 },
            _ => Scanned { kind: TokenKind::End, payload: 0, length: 0 },
        }
    }

    /// The value and the length of the literal in quotes at the current position.
    fn quoted(&self, cx: &mut Context<'_>) -> (String, usize) {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let end = closing_quote(bytes, start);
        let closed = byte_at(bytes, end) == bytes[start];
        if !closed {
            cx.diagnostics.error(code::UNTERMINATED, self.span(start, end), "this string does not end on its line");
        }
        self.check_continuations(start, end, cx);
        let mut unknown = None;
        let text = scan::unescape(&without_continuations(&self.text[start + 1..end]), &mut unknown);
        if let Some(letter) = unknown.filter(|_| !cx.dialect.is_hlsl() && !self.is_in_directive(start)) {
            cx.diagnostics.error(
                code::BAD_ESCAPE,
                self.span(start, end),
                format!("`\\{letter}` is not an escape here"),
            );
        }
        (text, end + usize::from(closed) - start)
    }

    /// `#line` and `#error` hold paths and prose, where a backslash is just a character.
    fn is_in_directive(&self, position: usize) -> bool {
        let line = self.text[..position].rsplit(['\n', '\r']).next().unwrap_or("");
        line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.trim_start().starts_with("define"))
    }

    /// Reads `"name"` or `<name>`, in which a backslash is an ordinary character.
    pub fn header_name(&mut self, cx: &mut Context<'_>) -> Option<HeaderName> {
        self.skip_blanks(cx);
        let start = self.position;
        let line = &self.text[start..line_end(self.text.as_bytes(), start)];
        let is_angled = line.starts_with('<');
        let (name, _) = line.strip_prefix(['<', '"'])?.split_once(if is_angled { '>' } else { '"' })?;
        self.position += name.len() + 2;
        Some(HeaderName { name: name.to_owned(), is_angled, span: self.span(start, self.position) })
    }
}
