//! The lexer and the preprocessor.
//!
//! [`deduce`] reads the `#version` line and gives the [`Dialect`]. A parser then pulls tokens from a
//! [`Preprocessor`] one at a time, because a directive may change the dialect for what follows it.
//!
//! Nothing here recurses without a limit, and files arrive only through an [`Includer`].

mod braces;
mod built_in;
mod conditional;
mod define;
mod directive;
mod expand;
mod expression;
mod include;
mod lexer;
mod literal;
mod options;
mod predefined;
mod print;
mod record;
mod scan;
mod stream;
mod token;
mod version;

use glasswing_base::{Diagnostics, Names, SourceMap};
use glasswing_lang::Dialect;

pub use braces::{MissingBrace, missing_braces};
pub use include::{IncludeRequest, Included, Includer};
pub use options::{Options, StringStart};
pub use print::{Style, spelling};
pub use stream::Preprocessor;
pub use token::{FloatSuffix, IntSuffix, Token, TokenKind};
pub use version::{Purpose, deduce};

/// The parts of a unit that the preprocessor reads and writes. The parser owns them between tokens.
pub struct Context<'a> {
    pub names: &'a mut Names,
    pub sources: &'a mut SourceMap,
    pub dialect: &'a mut Dialect,
    pub diagnostics: &'a mut Diagnostics,
}

impl Context<'_> {
    /// Whether the preprocessor is C's, as DXC's is. That came with shader model 6.
    pub(crate) fn follows_c(&self) -> bool {
        predefined::follows_c(self.dialect)
    }
}

/// What keeps hostile input from exhausting time, memory or the stack.
pub mod limit {
    /// Characters in an identifier or a number, as the ESSL specification has it.
    pub const TOKEN_LENGTH: usize = 1024;
    /// Files open at once through `#include`.
    pub const INCLUDE_DEPTH: usize = 200;
    /// Bytes read through `#include` for one unit. Each inclusion counts as at least a kilobyte.
    pub const INCLUDED_BYTES: usize = 256 << 20;
    /// Macro calls inside arguments, and operators and parentheses inside a condition.
    pub const NESTING: u32 = 200;
    /// Tokens that macros copy for one unit.
    pub const EXPANDED_TOKENS: usize = 8_000_000;
    /// Errors in one unit.
    pub const ERRORS: usize = 2000;
}

/// The codes of this crate's diagnostics.
pub mod code {
    glasswing_base::codes! {
        STRAY_CHARACTER = "E0101", "a character that starts no token";
        BAD_NUMBER = "E0102", "a number is malformed or too large";
        UNTERMINATED = "E0103", "a comment or a string does not end";
        BAD_DIRECTIVE = "E0104", "a directive is unknown or malformed";
        ERROR_DIRECTIVE = "E0105", "an `#error` directive was reached";
        BAD_VERSION = "E0106", "a version or profile does not exist, or does not fit the stage or the target";
        MISPLACED_VERSION = "E0107", "`#version` is not the first thing in the shader";
        UNKNOWN_EXTENSION = "E0108", "a required extension is not supported";
        BAD_EXTENSION = "E0109", "an extension cannot have this behaviour here";
        BAD_MACRO = "E0110", "a macro definition is malformed";
        RESERVED_MACRO = "E0111", "a macro's name is reserved";
        MACRO_REDEFINED = "E0112", "a macro is defined again, differently";
        BAD_ARGUMENTS = "E0113", "the arguments of a macro do not fit it";
        BAD_PASTE = "E0114", "`##` does not give a token";
        BAD_CONDITION = "E0115", "the expression in a directive cannot be evaluated";
        UNBALANCED = "E0116", "`#if`, `#else` and `#endif` do not pair up";
        INCLUDE_FAILED = "E0117", "a file cannot be included";
        TOKEN_TOO_LONG = "E0118", "an identifier or a number is too long";
        LIMIT = "E0119", "the preprocessor stopped at one of its limits";
        BAD_ESCAPE = "E0120", "a string has an escape that does not exist";
        IGNORED_EXTENSION = "W0101", "an extension that is not required is not supported";
        DOUBTFUL_MACRO = "W0102", "a macro definition may not be portable";
        CONTINUED_COMMENT = "W0103", "a `//` comment ends with a backslash";
        WARNING_DIRECTIVE = "W0104", "a `#warning` directive was reached";
        COMPATIBILITY_PROFILE = "W0105", "a shader for SPIR-V asks for the compatibility profile";
        DOUBLED_HASH = "W0106", "a conditional directive starts with more than one `#`";
        FORCED_VERSION = "W0107", "an option takes the place of a `#version` line that says something else";
    }
}
