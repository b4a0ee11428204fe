//! The source map: from spans to files and lines.
//!
//! Every file and every macro expansion owns a region of one offset space. An expansion's region mirrors the text
//! that it was copied from, so an offset in it leads both to that text and to the place where the macro was used.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Arena, Span};

crate::handle! {
    /// A text in a [`SourceMap`]. A file that is included twice has two.
    pub struct FileId;
}

/// Why a text is part of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// One of the strings that were handed to the compiler, with its number.
    Main(i32),
    /// Read for the `#include` at this span.
    Included(Span),
    /// Made from options such as `-D`.
    Preamble,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Empty if the text goes by its number alone.
    pub name: Box<str>,
    pub text: Arc<str>,
    pub kind: FileKind,
    /// The offset of the first byte.
    pub start: u32,
    line_starts: OnceLock<Vec<u32>>,
    marks: Vec<LineMark>,
}

/// The effect of a `#line` directive on the lines from `from_line` on.
#[derive(Clone, Debug)]
struct LineMark {
    from_line: u32,
    line: i32,
    number: i32,
    name: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug)]
struct ExpansionRegion {
    start: u32,
    /// The offset of the text that the region mirrors.
    origin: u32,
    call: Span,
    /// The offset, in a file, whose line the expanded tokens count as being on.
    anchor: u32,
}

/// A position as the shader names it, after `#line`. Dumps, debug information and `__LINE__` use it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location<'a> {
    /// The text that really holds the position. `None` for [`Span::NONE`], whose line is 0.
    pub file: Option<FileId>,
    /// The name from `#line`, or else the file's own, if it has one.
    pub name: Option<&'a str>,
    /// The source string number, which is `__FILE__`.
    pub number: i32,
    pub line: i32,
    /// In bytes, from 1.
    pub column: u32,
}

/// A range of bytes in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: FileId,
    pub range: Range<usize>,
}

/// The files and macro expansions of one unit.
#[derive(Clone, Debug)]
pub struct SourceMap {
    files: Arena<FileId, SourceFile>,
    /// In order of their starts, as the files are.
    file_starts: Vec<u32>,
    expansions: Vec<ExpansionRegion>,
    end: u32,
}

impl Default for SourceMap {
    fn default() -> Self {
        Self { files: Arena::default(), file_starts: Vec::new(), expansions: Vec::new(), end: 1 }
    }
}

impl SourceFile {
    /// The line, from 1, that holds byte `offset`, and the offset at which that line starts.
    pub fn line_of(&self, offset: usize) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| line_starts(self.text.as_bytes()));
        let line = starts.partition_point(|&start| start as usize <= offset);
        (line as u32, starts[line - 1] as usize)
    }

    /// The physical line and column of byte `offset`, both from 1. The column counts characters.
    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let (line, start) = self.line_of(offset);
        (line, self.text.get(start..offset).map_or(offset - start, |text| text.chars().count()) as u32 + 1)
    }

    fn number(&self) -> i32 {
        if let FileKind::Main(number) = self.kind { number } else { 0 }
    }
}

fn line_starts(text: &[u8]) -> Vec<u32> {
    let mut starts = Vec::with_capacity(text.len() / 24 + 1);
    starts.push(0);
    let ends_line = |&index: &usize| text[index] == b'\n' || text.get(index + 1) != Some(&b'\n');
    starts.extend(memchr::memchr2_iter(b'\n', b'\r', text).filter(ends_line).map(|index| index as u32 + 1));
    starts
}

impl SourceMap {
    /// A unit's offsets stay below this, so that linked units fit in 32 bits too.
    const SPACE: u32 = 1 << 30;

    /// Gives `None` if the offset space is full, which takes a gigabyte of text.
    pub fn add_file(&mut self, name: &str, text: Arc<str>, kind: FileKind) -> Option<FileId> {
        let start = self.reserve(text.len())?;
        self.file_starts.push(start);
        let (line_starts, marks) = (OnceLock::new(), Vec::new());
        Some(self.files.push(SourceFile { name: name.into(), text, kind, start, line_starts, marks }))
    }

    /// Records that the text at `origin` was copied for the macro use at `call`, and gives the offset that stands
    /// for `origin.start` in the copy. Gives `None` if the offset space is full.
    pub fn add_expansion(&mut self, origin: Span, call: Span) -> Option<u32> {
        let start = self.reserve(origin.end.saturating_sub(origin.start) as usize)?;
        let last = call.end.saturating_sub(1);
        let anchor = self.expansion_at(last).map_or(last, |region| region.anchor);
        self.expansions.push(ExpansionRegion { start, origin: origin.start, call, anchor });
        Some(start)
    }

    /// One offset more than `length` is taken, so that the end of a region is not the start of the next.
    fn reserve(&mut self, length: usize) -> Option<u32> {
        let start = self.end;
        self.end = u32::try_from(start as usize + length + 1).ok().filter(|&end| end < Self::SPACE)?;
        Some(start)
    }

    /// Applies a `#line` directive: the line that holds `offset` becomes `line`. What is `None` stays as it was.
    pub fn set_line(&mut self, offset: u32, line: i32, number: Option<i32>, name: Option<&str>) {
        let Some((id, offset)) = self.file_at(offset) else { return };
        let file = &mut self.files[id];
        let from_line = file.line_of(offset).0;
        // The starts of later source strings are marked before any directive is read.
        let place = file.marks.partition_point(|mark| mark.from_line <= from_line);
        let last = file.marks[..place].last();
        let name = match (name, number) {
            (Some(name), _) => Some(name.into()),
            (None, Some(_)) => Some("".into()),
            (None, None) => last.and_then(|mark| mark.name.clone()),
        };
        let number = number.unwrap_or_else(|| last.map_or(file.number(), |mark| mark.number));
        file.marks.insert(place, LineMark { from_line, line, number, name });
    }

    /// Gives the first main file another name.
    pub fn rename_main(&mut self, name: &str) {
        if let Some(file) = self.files.values_mut().find(|file| matches!(file.kind, FileKind::Main(_))) {
            file.name = name.into();
        }
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }

    /// Every text, in the order of reading.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter()
    }

    /// Where `span` starts. Text from a macro counts as being where the outermost use of a macro ends.
    pub fn logical(&self, span: Span) -> Location<'_> {
        let offset = self.expansion_at(span.start).map_or(span.start, |region| region.anchor);
        let Some((id, offset)) = self.file_at(offset) else { return Location::default() };
        let file = &self.files[id];
        let (line, line_start) = file.line_of(offset);
        let column = (offset - line_start) as u32 + 1;
        let marks = &file.marks[..file.marks.partition_point(|mark| mark.from_line <= line)];
        let (name, number, line) = match marks.last() {
            Some(mark) => {
                let line = mark.line.wrapping_add_unsigned(line - mark.from_line);
                (mark.name.as_deref().unwrap_or(&file.name), mark.number, line)
            }
            None => (&*file.name, file.number(), line as i32),
        };
        Location { file: Some(id), name: Some(name).filter(|name| !name.is_empty()), number, line, column }
    }

    /// The bytes that a reader sees at `span`: for text from a macro, the outermost use of a macro.
    pub fn physical(&self, span: Span) -> Option<Place> {
        let (mut start, mut last) = (span.start, span.end.saturating_sub(1).max(1));
        while let Some(region) = self.expansion_at(start) {
            start = if region.mirrors_call() { region.mirror(start) } else { region.call.start };
        }
        while let Some(region) = self.expansion_at(last) {
            last = if region.mirrors_call() { region.mirror(last) } else { region.call.end.saturating_sub(1) };
        }
        self.place(start, if span.start == span.end { start } else { last + 1 })
    }

    /// The places in macro definitions through which the start of `span` came, innermost first.
    pub fn expansion_chain(&self, mut span: Span) -> Vec<Place> {
        let mut chain = Vec::new();
        while let Some(region) = self.expansion_at(span.start) {
            let whole = self.expansion_at(span.end).is_some_and(|other| other.start == region.start);
            let start = region.mirror(span.start);
            let copied = Span::new(start, if whole { region.mirror(span.end) } else { start + 1 });
            if region.mirrors_call() {
                span = copied;
            } else {
                chain.extend(self.place(copied.start, copied.end));
                span = region.call;
            }
        }
        chain
    }

    /// The `#include` directives that led to `file`, innermost first.
    pub fn include_chain(&self, file: FileId) -> impl Iterator<Item = Place> {
        let includer = |file| match self.files[file].kind {
            FileKind::Included(span) => self.physical(span),
            _ => None,
        };
        std::iter::successors(includer(file), move |place| includer(place.file))
    }

    /// The text at `span` as it was written: for text from a macro, in the macro's definition. It is empty if the
    /// two ends of the span do not belong together.
    pub fn spelling(&self, span: Span) -> &str {
        let mut start = span.start;
        while let Some(region) = self.expansion_at(start) {
            start = region.mirror(start);
        }
        let length = span.end.saturating_sub(span.start) as usize;
        self.file_at(start).and_then(|(id, at)| self.files[id].text.get(at..at + length)).unwrap_or("")
    }

    /// Where the token at `span` was written: for one from a macro, in the macro's definition or in its argument.
    pub fn written(&self, span: Span) -> Option<Place> {
        let mut start = span.start;
        while let Some(region) = self.expansion_at(start) {
            start = region.mirror(start);
        }
        self.place(start, start + span.end.saturating_sub(span.start))
    }

    /// Whether a reader sees the end of `first` and the start of `second` on one line.
    pub fn is_one_line(&self, first: Span, second: Span) -> bool {
        let (Some(first), Some(second)) = (self.physical(first), self.physical(second)) else { return false };
        let file = &self.files[first.file];
        first.file == second.file && file.line_of(first.range.end).0 >= file.line_of(second.range.start).0
    }

    /// The width of the white space that begins the line of `span`. A tab counts as four.
    pub fn indentation(&self, span: Span) -> usize {
        /// Lines that are indented further all count alike.
        const MOST_BLANKS: usize = 256;
        let Some(place) = self.physical(span) else { return 0 };
        let file = &self.files[place.file];
        let line = file.text[file.line_of(place.range.start).1..].bytes().take(MOST_BLANKS);
        line.map_while(|byte| [(b' ', 1), (b'\t', 4)].iter().find(|row| row.0 == byte).map(|row| row.1)).sum()
    }

    /// Whether `span` starts in a macro expansion, where an edit would not mean what it says.
    pub fn is_expanded(&self, span: Span) -> bool {
        self.expansion_at(span.start).is_some()
    }

    /// Each use of a macro, with its arguments.
    pub fn macro_calls(&self) -> impl Iterator<Item = Span> {
        self.expansions.iter().map(|region| region.call)
    }

    /// Adds the map of another unit. Gives the amount to add to that unit's spans, other than [`Span::NONE`], or
    /// `None` if the offset space is full.
    pub fn append(&mut self, other: &SourceMap) -> Option<u32> {
        let shift = self.end - 1;
        self.end = other.end.checked_add(shift)?;
        for file in other.files.values() {
            let kind = match file.kind {
                FileKind::Included(span) => FileKind::Included(span.shifted(shift)),
                kind => kind,
            };
            self.file_starts.push(file.start + shift);
            self.files.push(SourceFile { start: file.start + shift, kind, ..file.clone() });
        }
        self.expansions.extend(other.expansions.iter().map(|region| ExpansionRegion {
            start: region.start + shift,
            origin: region.origin + shift,
            call: region.call.shifted(shift),
            anchor: region.anchor + shift,
        }));
        Some(shift)
    }

    /// A range that would leave the file, or run backwards, shrinks to one character.
    fn place(&self, start: u32, end: u32) -> Option<Place> {
        let (file, offset) = self.file_at(start)?;
        let text = &self.files[file].text;
        let end = end.checked_sub(start).map(|length| offset + length as usize);
        let end = end.filter(|&end| text.is_char_boundary(end));
        let one = || offset + text.get(offset..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
        Some(Place { file, range: offset..end.unwrap_or_else(one) })
    }

    fn file_at(&self, offset: u32) -> Option<(FileId, usize)> {
        let id = FileId::at(self.file_starts.partition_point(|&start| start <= offset).checked_sub(1)?);
        let file = &self.files[id];
        Some((id, (offset - file.start) as usize)).filter(|&(_, offset)| offset <= file.text.len())
    }

    fn expansion_at(&self, offset: u32) -> Option<&ExpansionRegion> {
        if self.file_at(offset).is_some() {
            return None;
        }
        // The preprocessor mostly asks about the newest expansion.
        if let Some(last) = self.expansions.last().filter(|last| last.start <= offset) {
            return Some(last);
        }
        self.expansions[..self.expansions.partition_point(|region| region.start <= offset)].last()
    }
}

impl ExpansionRegion {
    fn mirror(&self, offset: u32) -> u32 {
        self.origin + (offset - self.start)
    }

    /// Arguments that span several lines are copies of the call itself, so that they share its last line.
    fn mirrors_call(&self) -> bool {
        self.origin == self.call.start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(text: &str) -> SourceMap {
        let mut map = SourceMap::default();
        map.add_file("a.vert", text.into(), FileKind::Main(0));
        map
    }

    fn at(offset: u32) -> Span {
        Span::new(offset + 1, offset + 2)
    }

    #[test]
    fn every_line_ending_counts_once() {
        let map = map("a\nb\r\nc\rd");
        assert_eq!([0, 2, 5, 7].map(|offset| map.logical(at(offset)).line), [1, 2, 3, 4]);
        assert_eq!(map.logical(Span::NONE), Location::default());
    }

    #[test]
    fn line_directives_renumber_what_follows() {
        let mut map = map("a\nb\nc\nd\ne");
        map.set_line(at(2).start, 20, None, Some("other"));
        map.set_line(at(6).start, 7, Some(3), None);
        let seen = [0, 4, 8].map(|offset| map.logical(at(offset))).map(|at| (at.name, at.number, at.line));
        assert_eq!(seen, [(Some("a.vert"), 0, 1), (Some("other"), 0, 21), (None, 3, 8)]);
    }

    #[test]
    fn an_expansion_leads_to_its_use_and_its_definition() {
        let mut map = map("#define A xy\n\nA");
        let start = map.add_expansion(Span::new(11, 13), at(14)).unwrap();
        let span = Span::new(start + 1, start + 2);
        assert_eq!(map.logical(span).line, 3);
        assert_eq!(map.spelling(span), "y");
        assert_eq!(map.physical(span).unwrap().range, 14..15);
        assert_eq!(map.expansion_chain(span)[0].range, 11..12);

        let mut linked = self::map("first");
        let span = span.shifted(linked.append(&map).unwrap());
        assert_eq!((linked.logical(span).line, linked.spelling(span)), (3, "y"));
    }
}
