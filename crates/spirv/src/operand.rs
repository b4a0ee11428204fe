//! Ids, tagged operands, and strings as operands.

/// A result id. Zero, [`Id::NONE`], stands for "no result" and "no type".
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    pub const NONE: Self = Self(0);

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn is_some(self) -> bool {
        self.0 != 0
    }
}

impl std::fmt::Debug for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// One word of an instruction. A string or a wide number is several literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Id(Id),
    Literal(u32),
}

impl Operand {
    #[inline]
    pub const fn word(self) -> u32 {
        match self {
            Self::Id(Id(word)) | Self::Literal(word) => word,
        }
    }

    #[inline]
    pub const fn as_id(self) -> Option<Id> {
        match self {
            Self::Id(id) => Some(id),
            Self::Literal(_) => None,
        }
    }

    /// The id, or [`Id::NONE`] for a literal.
    #[inline]
    pub const fn id(self) -> Id {
        match self {
            Self::Id(id) => id,
            Self::Literal(_) => Id::NONE,
        }
    }
}

impl From<Id> for Operand {
    #[inline]
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}

impl From<u32> for Operand {
    #[inline]
    fn from(word: u32) -> Self {
        Self::Literal(word)
    }
}

/// An array of operands from ids, `u32` literals and enumerants: `operands![pointer, StorageClass::Input, 4]`.
#[macro_export]
macro_rules! operands {
    ($($operand:expr),* $(,)?) => { [$($crate::Operand::from($operand)),*] };
}

/// The words of a string, its terminating zero included.
pub fn encode_string(text: &str) -> impl Iterator<Item = Operand> {
    // A reader would take whatever follows a null character for further operands.
    let (whole, rest) = text.as_bytes().split(|&byte| byte == 0).next().unwrap_or_default().as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    whole.iter().map(|&chunk| u32::from_le_bytes(chunk)).chain([last]).map(Operand::Literal)
}

/// The string that `operands` start with, and the number of words that it takes.
pub fn decode_string(operands: &[Operand]) -> (String, usize) {
    let bytes: Vec<u8> = operands.iter().flat_map(|o| o.word().to_le_bytes()).take_while(|&byte| byte != 0).collect();
    let words = operands.len().min(bytes.len() / 4 + 1);
    (String::from_utf8_lossy(&bytes).into_owned(), words)
}
