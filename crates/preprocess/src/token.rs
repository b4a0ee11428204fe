//! What the preprocessor hands to a parser.

use glasswing_base::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: TokenKind,
    pub(crate) flags: u8,
    pub span: Span,
    /// The value of a number, the index of a name or of a pragma. Read it through the methods.
    pub(crate) payload: u64,
}

const _: () = assert!(size_of::<Token>() == 24);

impl Token {
    /// The end of an input, with no position.
    pub const END: Token = Token { kind: TokenKind::End, flags: 0, span: Span::NONE, payload: 0 };

    /// White space comes before it.
    pub(crate) const SPACE: u8 = 1;
    /// It is the first on its line.
    pub(crate) const LINE_START: u8 = 2;
    /// It names a macro that was being expanded when it was read, so it never expands.
    pub(crate) const INERT: u8 = 4;
    /// It was made by the preprocessor, so the text at its span does not spell it.
    pub(crate) const MADE: u8 = 8;

    pub(crate) fn made(kind: TokenKind, span: Span, payload: u64) -> Token {
        Token { kind, flags: Token::MADE, span, payload }
    }

    pub(crate) fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// The same token, with white space before it exactly if `other` has.
    pub(crate) fn spaced_as(self, other: Token) -> Token {
        Token { flags: self.flags & !Token::SPACE | other.flags & Token::SPACE, ..self }
    }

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
    /// HLSL's `ll`
    LongLong,
    /// HLSL's `ull`
    UnsignedLongLong,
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
    /// `fe2m1`, and the other microscaling types below.
    E2M1,
    E3M2,
    E2M3,
    UE8M0,
    MxInt8,
}

impl FloatSuffix {
    pub(crate) const MICROSCALING: [FloatSuffix; 5] = [Self::E2M1, Self::E3M2, Self::E2M3, Self::UE8M0, Self::MxInt8];

    pub(crate) fn text(self) -> &'static str {
        ["", "f", "lf", "hf", "fe2m1", "fe3m2", "fe2m3", "fue8m0", "fmxint8"][self as usize]
    }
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
    /// Never reaches a parser.
    Internal(Internal),
}

/// The tokens that only the preprocessor sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Internal {
    Hash,
    HashHash,
    /// A character that starts no token. The payload holds it.
    Stray,
    /// A number that is still text, as it may yet be pasted. It may be malformed, as `16_t` is. The payload is a name.
    Number,
    /// The end of a directive, or of a macro argument that is being expanded. It repeats.
    Stop,
    /// In a macro's body: the parameter whose index is the payload.
    Parameter,
    /// Follows the expansion of the macro whose index is the payload.
    MacroEnd,
    /// A directive that preprocessed text keeps. The payload is its index.
    Echo,
}
