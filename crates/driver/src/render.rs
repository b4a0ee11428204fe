//! Diagnostics in the form of rustc's, with the source text.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};

use crate::diagnostic::printable;
use crate::{Diagnostic, Location};

/// Bytes shown of a line on each side of a place. Generated shaders can be one line of megabytes.
const CONTEXT: usize = 2000;

/// The lines that hold some places of one file. The renderer is given no more, as it reads all that it gets.
struct Excerpt<'a> {
    first: &'a Location,
    range: Range<usize>,
}

impl<'a> Excerpt<'a> {
    fn new(at: &'a Location) -> Self {
        let text = at.text.as_bytes();
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let is_boundary = |&index: &usize| at.text.is_char_boundary(index);
        let (least, most) = (at.range.start.saturating_sub(CONTEXT), text.len().min(at.range.end + CONTEXT));
        let start = text[least..at.range.start].iter().rposition(is_break).map_or(least, |index| least + index + 1);
        let end = text[at.range.end..most].iter().position(is_break).map_or(most, |index| at.range.end + index);
        let range = (start..).find(is_boundary).unwrap_or(start)..(0..=end).rfind(is_boundary).unwrap_or(end);
        Excerpt { first: at, range }
    }

    /// Grows to hold `at` as well, if that is near.
    fn join(&mut self, at: &'a Location) -> bool {
        let other = Excerpt::new(at).range;
        let joined = self.range.start.min(other.start)..self.range.end.max(other.end);
        let is_near =
            at.file == self.first.file && at.text.len() == self.first.text.len() && joined.len() < 20 * CONTEXT;
        if is_near {
            self.first = if other.start < self.range.start { at } else { self.first };
            self.range = joined;
        }
        is_near
    }

    fn snippet<T: Clone>(&self) -> Snippet<'a, T> {
        let mut text = self.first.text[self.range.clone()].to_owned();
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        // A place at the very end of the text still needs a line to stand on.
        text.push(' ');
        Snippet::source(text).line_start(self.first.line as usize).path(printable(&self.first.file))
    }

    fn span(&self, at: &Location) -> Range<usize> {
        at.range.start - self.range.start..at.range.end - self.range.start
    }
}

impl Diagnostic {
    /// The diagnostic with its source lines, as rustc shows its own. `color` adds a terminal's escape codes.
    pub fn render(&self, color: bool) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(printable(&self.message)).id(self.code));
        let primary = self.location.iter().map(|at| (at, AnnotationKind::Primary, ""));
        let labels = self.labels.iter().map(|label| (&label.location, AnnotationKind::Context, &*label.message));
        let mut excerpts: Vec<(Excerpt<'_>, Vec<_>)> = Vec::new();
        for mark in primary.chain(labels) {
            match excerpts.iter_mut().position(|(excerpt, _)| excerpt.join(mark.0)) {
                Some(index) => excerpts[index].1.push(mark),
                None => excerpts.push((Excerpt::new(mark.0), vec![mark])),
            }
        }
        for (excerpt, marks) in &excerpts {
            let annotations = marks.iter().map(|&(at, kind, message)| {
                kind.span(excerpt.span(at)).label(Some(printable(message)).filter(|text| !text.is_empty()))
            });
            group = group.element(excerpt.snippet().annotations(annotations));
        }
        for note in &self.notes {
            group = group.element(Level::NOTE.message(note.lines().map(printable).collect::<Vec<_>>().join("\n")));
        }
        let mut report = vec![group];
        for fix in &self.fixes {
            let excerpt = Excerpt::new(&fix.location);
            let patch = excerpt.snippet().patch(Patch::new(excerpt.span(&fix.location), &fix.replacement));
            report.push(Level::HELP.secondary_title(printable(&fix.message)).element(patch));
        }
        let text = if color { Renderer::styled() } else { Renderer::plain() }.render(&report);
        text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}
