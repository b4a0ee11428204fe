//! The source map: from spans to files and lines.

/// The files and macro expansions of one unit.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {}
