//! Scalars, vectors and matrices.

/// Each is a type of its own for overloads and specializations, whatever its width in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min10Float,
    Min16Float,
    Float16,
    /// `half` where there are no 16-bit types.
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

struct Row {
    scalar: Scalar,
    name: &'static str,
    class: Class,
    /// The width in memory and in constants.
    bits: u32,
}

const fn row(scalar: Scalar, name: &'static str, class: Class, bits: u32) -> Row {
    Row { scalar, name, class, bits }
}

const ROWS: [Row; 18] = [
    row(Scalar::Bool, "bool", Class::Bool, 32),
    row(Scalar::LiteralInt, "int", Class::Signed, 64),
    row(Scalar::Min12Int, "min12int", Class::Signed, 32),
    row(Scalar::Min16Int, "min16int", Class::Signed, 32),
    row(Scalar::Min16Uint, "min16uint", Class::Unsigned, 32),
    row(Scalar::Int16, "int16_t", Class::Signed, 16),
    row(Scalar::Uint16, "uint16_t", Class::Unsigned, 16),
    row(Scalar::Int, "int", Class::Signed, 32),
    row(Scalar::Uint, "uint", Class::Unsigned, 32),
    row(Scalar::Int64, "int64_t", Class::Signed, 64),
    row(Scalar::Uint64, "uint64_t", Class::Unsigned, 64),
    row(Scalar::LiteralFloat, "float", Class::Float, 64),
    row(Scalar::Min10Float, "min10float", Class::Float, 32),
    row(Scalar::Min16Float, "min16float", Class::Float, 32),
    row(Scalar::Float16, "float16_t", Class::Float, 16),
    row(Scalar::Half, "half", Class::Float, 32),
    row(Scalar::Float, "float", Class::Float, 32),
    row(Scalar::Double, "double", Class::Float, 64),
];

impl Scalar {
    pub(super) const fn from_index(index: u32) -> Scalar {
        ROWS[index as usize].scalar
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn bits(self) -> u32 {
        ROWS[self as usize].bits
    }

    pub fn is_float(self) -> bool {
        ROWS[self as usize].class == Class::Float
    }

    pub fn is_unsigned(self) -> bool {
        ROWS[self as usize].class == Class::Unsigned
    }

    pub fn is_integer(self) -> bool {
        matches!(ROWS[self as usize].class, Class::Signed | Class::Unsigned)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    /// The `min` types, which a device may compute with less precision than they have in memory.
    pub fn is_minimum_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16Uint | Min10Float | Min16Float)
    }

    /// The type that a literal has where nothing gives it another.
    pub fn concrete(self) -> Scalar {
        match self {
            Scalar::LiteralInt => Scalar::Int,
            Scalar::LiteralFloat => Scalar::Float,
            _ => self,
        }
    }

    /// The plain type that holds its values.
    pub fn stored(self) -> Scalar {
        use Scalar::*;
        match self {
            LiteralInt | Min12Int | Min16Int => Int,
            Min16Uint => Uint,
            LiteralFloat | Min10Float | Min16Float | Half => Float,
            _ => self,
        }
    }

    /// The unsigned integer of the same width.
    pub fn unsigned(self) -> Scalar {
        use Scalar::*;
        match self {
            Min12Int | Min16Int => Min16Uint,
            Int16 => Uint16,
            LiteralInt | Int => Uint,
            Int64 => Uint64,
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u32),
    Matrix { rows: u32, columns: u32 },
}

impl Shape {
    pub fn count(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(size) => size,
            Shape::Matrix { rows, columns } => rows * columns,
        }
    }

    pub fn scalar_or_vector(size: u32) -> Shape {
        if size == 1 { Shape::Scalar } else { Shape::Vector(size) }
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Shape::Matrix { .. })
    }

    /// Anything but a matrix of several rows and several columns.
    pub fn is_line(self) -> bool {
        !matches!(self, Shape::Matrix { rows: 2.., columns: 2.. })
    }

    /// Whether it takes the shape `to` by itself: one component spreads, and the rest may only shrink.
    pub fn reshapes(self, to: Shape) -> bool {
        match (self, to) {
            _ if self.count() == 1 || to.count() == 1 => true,
            (Shape::Matrix { rows, columns }, Shape::Matrix { rows: to_rows, columns: to_columns }) => {
                to_rows <= rows && to_columns <= columns
            }
            _ => self.count() == to.count() || (self.is_line() && to.is_line() && to.count() < self.count()),
        }
    }

    /// The shape in which two operands meet.
    pub fn common(self, other: Shape) -> Option<Shape> {
        Some(match (self, other) {
            (_, Shape::Scalar) => self,
            _ if self.count() == 1 => other,
            _ if other.count() == 1 => self,
            (Shape::Matrix { rows, columns }, Shape::Matrix { rows: other_rows, columns: other_columns }) => {
                Shape::Matrix { rows: rows.min(other_rows), columns: columns.min(other_columns) }
            }
            _ if other.reshapes(self) => self,
            _ if self.reshapes(other) => other,
            _ => return None,
        })
    }
}
