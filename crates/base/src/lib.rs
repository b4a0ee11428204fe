//! What every other crate stands on: handles, interned names, source positions and diagnostics.
//!
//! Nothing here knows a shading language, and nothing here does I/O.
//! A [`Handle`] means something only to the [`Arena`] that gave it, and a [`Span`] only to its [`SourceMap`].
//!
//! Start reading at those two.

mod diagnostic;
mod handle;
pub mod index;
mod mix;
mod name;
mod nearest;
mod source;
mod span;

pub use diagnostic::{Code, Diagnostic, Diagnostics, Fix, Label, Severity};
pub use handle::{Arena, Handle, Interner};
pub use mix::mix;
pub use name::{Name, Names};
pub use nearest::nearest;
pub use source::{FileId, FileKind, Location, Place, SourceFile, SourceMap};
pub use span::Span;
