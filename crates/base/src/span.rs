//! Positions in source text.

/// A range of offsets in the one space that a [`SourceMap`](crate::SourceMap) lays over files and macro expansions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No position: for built-ins, and for nodes that the compiler adds. Real offsets start at 1.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of `self` to the end of `last`. The two ends may lie in different files or expansions.
    pub const fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The same span after [`SourceMap::append`](crate::SourceMap::append) moved its unit by `shift`.
    pub const fn shifted(self, shift: u32) -> Span {
        if self.is_none() { self } else { Span { start: self.start + shift, end: self.end + shift } }
    }
}
