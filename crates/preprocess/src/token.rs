//! What the preprocessor hands to a parser.

use glasswing_base::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// The value of a number, the index of a name or of a pragma. Read it through the methods.
    pub(crate) payload: u64,
}

impl Token {
    /// The text of an `Identifier`, or the contents of a `String` with its escapes resolved.
    pub fn name(self) -> Name {
        Name::at(self.payload as usize)
    }

    /// The value of an `Int`.
    pub fn int(self) -> u64 {
        self.payload
    }

    /// The value of a `Float`.
    pub fn float(self) -> f64 {
        f64::from_bits(self.payload)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSuffix {
    None,
    /// `u`
    Unsigned,
    /// `l`
    Long,
    /// `ul`
    UnsignedLong,
    /// `s`
    Short,
    /// `us`
    UnsignedShort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `f`
    Float,
    /// `lf`, or HLSL's `l`
    Double,
    /// `hf`, or HLSL's `h`
    Half,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// The end of the input. It repeats.
    End,
    /// Keywords too: which words are keywords depends on the version, so parsers decide.
    Identifier,
    Int(IntSuffix),
    Float(FloatSuffix),
    String,
    /// A whole `#pragma` line that the preprocessor does not handle itself.
    Pragma,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Dot,
    Ellipsis,
    Comma,
    Colon,
    ColonColon,
    Semicolon,
    Question,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    PlusPlus,
    MinusMinus,
    Bang,
    Tilde,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    EqualEqual,
    BangEqual,
    ShiftLeft,
    ShiftRight,
    Ampersand,
    Bar,
    Caret,
    AndAnd,
    OrOr,
    XorXor,
    Equal,
    PlusEqual,
    MinusEqual,
    StarEqual,
    SlashEqual,
    PercentEqual,
    ShiftLeftEqual,
    ShiftRightEqual,
    AmpersandEqual,
    BarEqual,
    CaretEqual,
}
