//! The lexer and the preprocessor.

mod token;

pub use token::{FloatSuffix, IntSuffix, Token, TokenKind};
