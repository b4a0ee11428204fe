//! What an editor asks about shaders, answered from the compiler's index in plain data.
//!
//! This crate knows no protocol, and reads files only through [`Files`]. It needs no threads. A position is a byte
//! offset in a file's text, and a path has `/` between its parts.
//!
//! Nothing is told when a file changes on disk: each result remembers the texts that it was made from, and is made
//! again once one of them differs. Start reading at [`Workspace`], and then at `unit/mod.rs`.

mod calls;
mod comments;
mod complete;
mod describe;
mod files;
mod highlight;
mod hints;
mod hover;
mod lexer;
mod navigate;
mod outline;
mod problems;
mod rename;
mod unit;
mod workspace;

use std::ops::Range;

pub use calls::{Signature, SignatureHelp};
pub use complete::{Completion, Completions, Rank};
pub use files::{Entry, Files, NoFiles};
pub use highlight::Highlight;
pub use hints::{Hint, HintKind};
pub use hover::Hover;
pub use navigate::Reference;
pub use outline::{Fold, FoldKind, Symbol, folds};
pub use problems::{Fix, Problem, Related};
pub use workspace::{Compiled, Job, Workspace, guarded};

/// A range of bytes in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: String,
    pub range: Range<usize>,
}

/// What a name or a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Local,
    Parameter,
    Global,
    Constant,
    Field,
    Enumerator,
    Function,
    Method,
    Struct,
    Enum,
    Type,
    TemplateParameter,
    Namespace,
    Block,
    Macro,
    Keyword,
    File,
    Folder,
    /// Text that `#if` leaves out.
    Skipped,
}
