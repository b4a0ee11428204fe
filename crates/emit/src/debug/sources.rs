//! The source files that debug information names, and their text.

use std::borrow::Cow;

use glasswing_base::{FileId, FileKind, Span};
use glasswing_spirv::{DebugInfo, Id, Op, Section, SourceLanguage, operands};

use crate::Emitter;

/// What fits in one instruction, beside its other operands.
const MAX_STRING_BYTES: usize = 4 * 65_500;

/// A file, or a name that only `#line` gave.
pub(super) struct Source {
    name: Box<str>,
    file: Option<FileId>,
    line_count: u32,
    /// Its `DebugSource`, once there is one.
    described: Id,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Position {
    /// An index into the sources. The main file is the first.
    pub source: usize,
    pub line: u32,
}

/// Cuts `text` into strings that each fit in an instruction. There is always one.
fn pieces(mut text: &str) -> Vec<Cow<'_, str>> {
    let mut pieces = Vec::new();
    while pieces.is_empty() || !text.is_empty() {
        let end = (0..=MAX_STRING_BYTES.min(text.len())).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let piece;
        (piece, text) = text.split_at(end);
        // A zero byte would end the string.
        pieces.push(if piece.contains('\0') { piece.replace('\0', " ").into() } else { piece.into() });
    }
    pieces
}

impl Emitter<'_> {
    pub(super) fn source_language(&self) -> SourceLanguage {
        match &self.unit.dialect {
            dialect if dialect.is_hlsl() => SourceLanguage::HLSL,
            dialect if dialect.is_es() => SourceLanguage::ESSL,
            _ => SourceLanguage::GLSL,
        }
    }

    fn list_files(&mut self) {
        if self.debug.sources.is_empty() {
            for (id, file) in self.unit.sources.files().filter(|(_, file)| file.kind != FileKind::Preamble) {
                self.source_named(&file.name, Some(id));
            }
            if self.debug.sources.is_empty() {
                self.source_named("", None);
            }
        }
    }

    fn source_named(&mut self, name: &str, file: Option<FileId>) -> usize {
        if let Some(&index) = self.debug.source_indices.get(name) {
            return index;
        }
        let line_count = file.map_or(u32::MAX, |file| self.unit.sources.file(file).text.lines().count() as u32);
        self.debug.source_indices.insert(name.into(), self.debug.sources.len());
        self.debug.sources.push(Source { name: name.into(), file, line_count, described: Id::NONE });
        self.debug.sources.len() - 1
    }

    /// Where `span` is, after `#line`. A `DebugSource` with text allows no line past its end, so a position
    /// that `#line` moved there is given as it really is.
    pub(super) fn position(&mut self, span: Span) -> Position {
        self.list_files();
        let sources = &self.unit.sources;
        let location = sources.logical(span);
        if location.file.is_none_or(|file| sources.file(file).kind == FileKind::Preamble) {
            return Position { source: 0, line: 1 };
        }
        let mut position = Position {
            source: self.source_named(location.name.unwrap_or(""), None),
            line: location.line.max(0) as u32,
        };
        if self.has_debug_info() && !(1..=self.debug.sources[position.source].line_count).contains(&position.line) {
            if let Some(place) = sources.physical(span) {
                let file = sources.file(place.file);
                position =
                    Position { source: self.source_named(&file.name, None), line: file.line_of(place.range.start).0 };
            }
            position.line = position.line.min(self.debug.sources[position.source].line_count).max(1);
        }
        position
    }

    pub(super) fn source_name(&mut self, index: usize) -> Id {
        let name = &self.debug.sources[index].name;
        let remapped = self.options.path_prefixes.iter().rev().find_map(|prefix| prefix.apply(name));
        self.module.string(remapped.as_deref().unwrap_or(name))
    }

    pub(super) fn debug_source(&mut self, index: usize) -> Id {
        self.list_files();
        if self.debug.sources[index].described.is_none() {
            let name = self.source_name(index);
            let file = self.debug.sources[index].file.filter(|_| self.options.debug_source);
            let pieces = file.map_or(Vec::new(), |file| pieces(&self.unit.sources.file(file).text));
            let strings: Vec<_> = pieces.iter().map(|piece| self.module.string(piece)).collect();
            let arguments: Vec<_> = [name].into_iter().chain(strings.first().copied()).collect();
            self.debug.sources[index].described = self.describe_new(DebugInfo::DebugSource, &arguments);
            for &string in strings.iter().skip(1) {
                self.describe_new(DebugInfo::DebugSourceContinued, &[string]);
            }
        }
        self.debug.sources[index].described
    }

    /// `OpSource` and what goes with it: the extensions, and with `-g` the text and what was done to it.
    pub(super) fn emit_sources(&mut self) {
        let dialect = &self.unit.dialect;
        if self.options.lines {
            self.emit_texts();
        } else {
            self.module.add(
                Section::Sources,
                Op::Source,
                &operands![self.source_language(), u32::from(dialect.version)],
            );
        }
        let mut requested = dialect.extensions.requested().to_vec();
        requested.sort_unstable();
        for extension in requested {
            self.module.add_with_string(Section::Sources, Op::SourceExtension, &[], extension.name(), &[]);
        }
    }

    fn emit_texts(&mut self) {
        self.list_files();
        // SPIR-V 1.0 has no `OpModuleProcessed`, so comments take its place.
        let mut preface = String::new();
        for process in &self.options.processes {
            if self.at_least(1) {
                self.module.add_with_string(Section::Processes, Op::ModuleProcessed, &[], process, &[]);
            } else {
                preface += &format!("// OpModuleProcessed {}\n", process.replace(['\r', '\n'], " "));
            }
        }
        if !preface.is_empty() {
            preface += "#line 1\n";
        }
        for index in 0..self.debug.sources.len() {
            let Some(file) = self.debug.sources[index].file else { continue };
            let text = std::mem::take(&mut preface) + &self.unit.sources.file(file).text;
            let header =
                operands![self.source_language(), u32::from(self.unit.dialect.version), self.source_name(index)];
            for (number, piece) in pieces(&text).iter().enumerate() {
                let (op, before) = if number == 0 { (Op::Source, &header[..]) } else { (Op::SourceContinued, &[][..]) };
                self.module.add_with_string(Section::Sources, op, before, piece, &[]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_between_characters() {
        let text = format!("a{}", "é".repeat(MAX_STRING_BYTES));
        let pieces = pieces(&text);
        assert_eq!(pieces.len(), 3);
        assert!(pieces.iter().all(|piece| piece.len() <= MAX_STRING_BYTES));
        assert_eq!(pieces.concat(), text);
    }
}
