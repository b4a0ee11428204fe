//! The parser reports all its errors before the checker reports any, but a reader wants them in the order of the text.

use glasswing_base::{Diagnostics, FileKind, SourceMap, Span};

pub(crate) fn sort(diagnostics: &mut Diagnostics, sources: &SourceMap) {
    let mut all = diagnostics.as_slice().to_vec();
    all.sort_by_cached_key(|diagnostic| (diagnostic.span.is_none(), lines(diagnostic.span, sources)));
    diagnostics.truncate(0);
    for diagnostic in all {
        diagnostics.push(diagnostic);
    }
}

/// The line of each `#include` that leads to `span`, and then its own.
fn lines(mut span: Span, sources: &SourceMap) -> Vec<i32> {
    let mut lines = Vec::new();
    loop {
        let location = sources.logical(span);
        lines.push(location.line);
        match location.file.map(|file| sources.file(file).kind) {
            Some(FileKind::Included(directive)) => span = directive,
            Some(FileKind::Preamble) => return Vec::new(),
            _ => break,
        }
    }
    lines.reverse();
    lines
}
