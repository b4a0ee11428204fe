//! Passes over the lines of inactive groups, without making tokens.

use std::borrow::Cow;

use glasswing_base::Span;

use super::Lexer;
use super::bytes::*;
use super::search::find_any;
use crate::Context;
use crate::scan::{self, byte_at};

/// A directive in an inactive group.
pub(crate) struct SkippedDirective<'a> {
    pub name: Cow<'a, str>,
    /// Of the name.
    pub span: Span,
    /// More than one in `##else`.
    pub hashes: usize,
    /// The end of the line before it. From here, [`Lexer::skip_to_directive`] finds it at once.
    pub before: Bookmark,
}

/// A position in a text. All inclusions of a header share their bookmarks, if the includer gives them one text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bookmark {
    /// The source map keeps each text alive, so no other gets its address.
    text_address: usize,
    pub position: usize,
}

/// How far white space is passed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Across {
    OneLine,
    Lines,
}

impl Lexer {
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { text_address: self.text.as_ptr().addr(), position: self.position }
    }

    pub fn skip_to(&mut self, bookmark: Bookmark) {
        self.position = bookmark.position;
    }

    /// Moves to the end of the line without making tokens. Gives the text that it passed.
    pub fn skip_line(&mut self, cx: &mut Context<'_>) -> &str {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let mut position = start;
        let mut end = line_end(bytes, position);
        while let Some(offset) = find_any([b'/', b'\\', b'"'], &bytes[position..end]) {
            position += offset;
            position = match (bytes[position], byte_at(bytes, following(bytes, position))) {
                (b'/', b'/') => self.line_comment_end(following(bytes, position), false, cx),
                (b'/', b'*') => comment_end(bytes, position).unwrap_or(bytes.len()),
                (b'"', _) => {
                    let quote = closing_quote(bytes, position);
                    quote + usize::from(byte_at(bytes, quote) == b'"')
                }
                _ => position + continuation_length(bytes, position).max(1),
            };
            if position > end {
                end = line_end(bytes, position);
            }
        }
        self.position = end;
        &self.text[start..end]
    }

    /// Moves past the name of the next directive, without making tokens.
    pub fn skip_to_directive(&mut self, cx: &mut Context<'_>) -> Option<SkippedDirective<'_>> {
        let before = loop {
            self.skip_line(cx);
            self.skip_plain_lines();
            let line_end = self.bookmark();
            self.skip_quietly(Across::Lines);
            if *self.text.as_bytes().get(self.position)? == b'#' {
                break line_end;
            }
        };
        let mut hashes = 0;
        while byte_at(self.text.as_bytes(), self.position) == b'#' {
            hashes += 1;
            self.position += 1;
            self.skip_quietly(Across::OneLine);
        }
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let first_length = scan::word_length(&bytes[start..]);
        self.position += first_length;
        while let length @ 1.. = scan::word_length(&bytes[after_continuations(bytes, self.position)..]) {
            self.position = after_continuations(bytes, self.position) + length;
        }
        self.flags = 0;
        let written = &self.text[start..self.position];
        let name = if written.len() == first_length { written.into() } else { without_continuations(written).into() };
        Some(SkippedDirective { name, span: self.span(start, self.position), hashes, before })
    }

    /// From the end of a line, passes the whole lines that can hold no directive, comment or continuation.
    fn skip_plain_lines(&mut self) {
        let rest = &self.text.as_bytes()[self.position..];
        let plain = &rest[..find_any([b'#', b'/', b'\\'], rest).unwrap_or(rest.len())];
        self.position += plain.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(0);
    }

    fn skip_quietly(&mut self, across: Across) {
        let bytes = self.text.as_bytes();
        loop {
            self.position = match byte_at(bytes, self.position) {
                b' ' | b'\t' | b'\x0b' | b'\x0c' => self.position + 1,
                b'\n' | b'\r' if across == Across::Lines => self.position + 1,
                b'/' if byte_at(bytes, following(bytes, self.position)) == b'*' => {
                    comment_end(bytes, self.position).unwrap_or(bytes.len())
                }
                b'\\' if continuation_length(bytes, self.position) > 0 => {
                    self.position + continuation_length(bytes, self.position)
                }
                _ => return,
            };
        }
    }
}
