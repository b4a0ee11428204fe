//! Scalar types.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Float16,
    Float,
    Double,
    BFloat16,
    FloatE5M2,
    FloatE4M3,
    FloatE2M1,
    FloatE3M2,
    FloatE2M3,
    FloatUE8M0,
    FloatMxInt8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarClass {
    Bool,
    Signed,
    Unsigned,
    Float,
}

struct Row {
    scalar: Scalar,
    class: ScalarClass,
    bits: u8,
    name: &'static str,
    /// What precedes `vec` and `mat` in type names.
    prefix: &'static str,
}

const fn row(scalar: Scalar, class: ScalarClass, bits: u8, name: &'static str, prefix: &'static str) -> Row {
    Row { scalar, class, bits, name, prefix }
}

const ROWS: [Row; 20] = {
    use ScalarClass::{Bool, Float, Signed, Unsigned};
    [
        row(Scalar::Bool, Bool, 32, "bool", "b"),
        row(Scalar::Int8, Signed, 8, "int8_t", "i8"),
        row(Scalar::Uint8, Unsigned, 8, "uint8_t", "u8"),
        row(Scalar::Int16, Signed, 16, "int16_t", "i16"),
        row(Scalar::Uint16, Unsigned, 16, "uint16_t", "u16"),
        row(Scalar::Int, Signed, 32, "int", "i"),
        row(Scalar::Uint, Unsigned, 32, "uint", "u"),
        row(Scalar::Int64, Signed, 64, "int64_t", "i64"),
        row(Scalar::Uint64, Unsigned, 64, "uint64_t", "u64"),
        row(Scalar::Float16, Float, 16, "float16_t", "f16"),
        row(Scalar::Float, Float, 32, "float", ""),
        row(Scalar::Double, Float, 64, "double", "d"),
        row(Scalar::BFloat16, Float, 16, "bfloat16_t", "bf16"),
        row(Scalar::FloatE5M2, Float, 8, "floate5m2_t", "fe5m2"),
        row(Scalar::FloatE4M3, Float, 8, "floate4m3_t", "fe4m3"),
        row(Scalar::FloatE2M1, Float, 4, "floate2m1_t", "fe2m1"),
        row(Scalar::FloatE3M2, Float, 6, "floate3m2_t", "fe3m2"),
        row(Scalar::FloatE2M3, Float, 6, "floate2m3_t", "fe2m3"),
        row(Scalar::FloatUE8M0, Float, 8, "floatue8m0_t", "fue8m0"),
        row(Scalar::FloatMxInt8, Float, 8, "floatmxint8_t", "fmxint8"),
    ]
};

impl Scalar {
    pub fn all() -> impl Iterator<Item = Scalar> {
        ROWS.iter().map(|row| row.scalar)
    }

    pub(crate) const fn from_index(index: u32) -> Scalar {
        ROWS[index as usize].scalar
    }

    pub const fn class(self) -> ScalarClass {
        ROWS[self as usize].class
    }

    /// The width. A `bool` takes 32 bits in memory.
    pub const fn bits(self) -> u32 {
        ROWS[self as usize].bits as u32
    }

    /// As GLSL spells it.
    pub const fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    /// What precedes `vec` and `mat` in GLSL's type names.
    pub const fn prefix(self) -> &'static str {
        ROWS[self as usize].prefix
    }

    pub const fn is_float(self) -> bool {
        matches!(self.class(), ScalarClass::Float)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self.class(), ScalarClass::Signed)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self.class(), ScalarClass::Unsigned)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The floats that can be stored and converted, but have no arithmetic: bfloat16 and the 8-bit and smaller ones.
    pub const fn is_storage_only(self) -> bool {
        self as u8 >= Scalar::BFloat16 as u8
    }

    /// The OCP microscaling formats, from `floate2m1_t` on.
    pub const fn is_microscaling(self) -> bool {
        self as u8 >= Scalar::FloatE2M1 as u8
    }

    /// The types that take a precision qualifier.
    pub const fn has_precision(self) -> bool {
        matches!(self, Scalar::Int | Scalar::Uint | Scalar::Float)
    }
}
