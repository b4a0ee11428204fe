//! The first step of the HLSL front end: from tokens to a syntax tree.
//!
//! The parser knows the grammar, and which names are types or templates. It knows no type and no value, and it never
//! goes back: where the grammar cannot decide, the node stays open for the checker. After an error it skips to the end
//! of the statement or declaration, so it always gives a tree.
//!
//! Start with [`Tree`], then `parser/mod.rs`.

mod declaration;
mod expression;
mod modifiers;
mod parser;
mod path;
mod statement;

use glasswing_base::{Arena, FileId, Name};
use glasswing_preprocess::{Context, Preprocessor};
use rustc_hash::FxHashSet;

pub use declaration::*;
pub use expression::*;
pub use modifiers::Modifiers;
pub use path::{Path, PathRoot, Segment};
pub use statement::*;

/// How deep expressions, statements and declarations may nest. Chains of binary operators and `else if` do not count.
pub const MAX_NESTING: u32 = 256;

/// The front end stops after this many errors.
pub const MAX_ERRORS: usize = 1000;

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        SYNTAX = "E1001", "the text does not follow HLSL's grammar";
        TOO_DEEP = "E1002", "HLSL nests too deeply, or expands to too much";
        IGNORED = "W1001", "an attribute, a pragma or an initializer has no effect";
    }
}

/// Holds the parts of a [`Tree`] side by side, and frees them all at once.
#[derive(Default)]
pub struct Storage(bumpalo::Bump);

/// One preprocessed text.
#[derive(Debug, Default)]
pub struct Tree<'a> {
    pub declarations: &'a [Declaration<'a>],
    pub expressions: Arena<ExpressionId, Expression<'a>>,
    /// The names in text that was skipped after an error. Any of them may have been declared there.
    pub skipped_names: FxHashSet<Name>,
    /// A limit was passed, so the tree lacks the rest of the text.
    pub is_cut_short: bool,
}

/// What a name that the language itself declares is, as far as the grammar cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NameRole {
    pub is_type: bool,
    pub is_template: bool,
}

/// Reads all of `source`. `built_in` tells the role of each name that no declaration gives one. In the `skimmed` files,
/// which are in order, the bodies of functions are left out unless they belong to a template.
pub fn parse<'a>(
    source: &mut Preprocessor<'_>,
    context: &mut Context<'_>,
    built_in: fn(&str) -> NameRole,
    skimmed: &[FileId],
    storage: &'a Storage,
) -> Tree<'a> {
    let tokens = parser::Tokens::read(source, context, built_in);
    parser::Parser::new(tokens, context, skimmed, &storage.0).translation_unit()
}
