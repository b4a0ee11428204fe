//! Between byte offsets and the protocol's positions, which count lines and UTF-16 code units.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glasswing_ide::{Location, Workspace};
use serde::Serialize;
use serde_json::{Value, json};

use crate::documents::Documents;
use crate::message::Error;

#[derive(Clone, Copy, Serialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Serialize)]
pub struct Extent {
    pub start: Position,
    pub end: Position,
}

/// A text with the starts of its lines. A line ends with LF, CRLF or CR.
pub struct Lines {
    pub text: Arc<str>,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: Arc<str>) -> Lines {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let starts = [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect();
        Lines { text, starts }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before =
            self.text[self.starts[line]..].char_indices().take_while(|&(at, _)| self.starts[line] + at < offset);
        Position { line, character: before.map(|(_, character)| character.len_utf16()).sum() }
    }

    pub fn extent(&self, range: &Range<usize>) -> Extent {
        Extent { start: self.position(range.start), end: self.position(range.end) }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: &Value) -> Result<usize, Error> {
        let number = |key| {
            position[key]
                .as_u64()
                .map(|number| usize::try_from(number).unwrap_or(usize::MAX))
                .ok_or_else(|| Error::lacks("position"))
        };
        let (line, mut units) = (number("line")?, number("character")?);
        let Some(&start) = self.starts.get(line) else { return Ok(self.text.len()) };
        let is_reached = |&(_, character): &(usize, char)| {
            let is_reached = matches!(character, '\n' | '\r') || units < character.len_utf16();
            units = units.saturating_sub(character.len_utf16());
            is_reached
        };
        Ok(self.text[start..].char_indices().find(is_reached).map_or(self.text.len(), |(at, _)| start + at))
    }

    pub fn range(&self, extent: &Value) -> Result<Range<usize>, Error> {
        let (start, end) = (self.offset(&extent["start"])?, self.offset(&extent["end"])?);
        if start <= end { Ok(start..end) } else { Err(Error::lacks("range")) }
    }
}

/// Turns the locations of one answer into the protocol's.
pub struct Locator<'a> {
    workspace: &'a Workspace,
    pub documents: &'a Documents,
    files: HashMap<String, Lines>,
}

impl<'a> Locator<'a> {
    pub fn new(workspace: &'a Workspace, documents: &'a Documents) -> Locator<'a> {
        Locator { workspace, documents, files: HashMap::new() }
    }

    pub fn extent(&mut self, Location { path, range }: &Location) -> Extent {
        let lines =
            self.files.entry(path.clone()).or_insert_with(|| Lines::new(self.workspace.text(path).unwrap_or_default()));
        lines.extent(range)
    }

    pub fn location(&mut self, location: &Location) -> Value {
        json!({"uri": self.documents.uri(&location.path), "range": self.extent(location)})
    }

    /// A `WorkspaceEdit`.
    pub fn edit<'l>(&mut self, locations: impl IntoIterator<Item = &'l Location>, text: &str) -> Value {
        let mut changes = std::collections::BTreeMap::<String, Vec<Value>>::new();
        for location in locations {
            let edit = json!({"range": self.extent(location), "newText": text});
            changes.entry(self.documents.uri(&location.path)).or_default().push(edit);
        }
        json!({"changes": changes})
    }
}
