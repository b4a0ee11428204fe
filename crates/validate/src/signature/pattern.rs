//! Sets of numeric and boolean types, such as "a scalar or vector of 32-bit floats".

use std::fmt;

use crate::module::{Form, Scalar, Shape};

const fn scalars(list: &[Scalar]) -> u8 {
    match list {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u8 | scalars(rest),
    }
}

const INTEGERS: u8 = scalars(&[Scalar::Signed, Scalar::Unsigned]);
const ALL_FLOATS: u8 = scalars(&[Scalar::Float, Scalar::BFloat, Scalar::Float8, Scalar::Microscaling]);

/// Whose components a type's must be as wide as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WidthOf {
    Nothing,
    Result,
    FirstOperand,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    /// A bit for each [`Scalar`] that it takes.
    scalars: u8,
    /// A bit for each [`Form`].
    forms: u8,
    /// The widths that it takes, or-ed together. 0 takes all.
    widths: u8,
    /// The number of components. 0 takes all.
    count: u8,
    pub has_result_count: bool,
    pub width_of: WidthOf,
    pub is_constant: bool,
}

impl Pattern {
    pub const BOOL: Self = Self::scalar(scalars(&[Scalar::Bool]));
    pub const INT: Self = Self::scalar(INTEGERS);
    pub const UINT: Self = Self::scalar(scalars(&[Scalar::Unsigned]));
    /// In IEEE 754's encoding: the others can be converted and moved, but have no arithmetic.
    pub const FLOAT: Self = Self::scalar(scalars(&[Scalar::Float]));
    pub const ANY_FLOAT: Self = Self::scalar(ALL_FLOATS);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);

    const fn scalar(scalars: u8) -> Self {
        let (forms, width_of) = (1 << Form::Scalar as u8, WidthOf::Nothing);
        Self { scalars, forms, widths: 0, count: 0, has_result_count: false, width_of, is_constant: false }
    }

    pub const fn or(self, other: Self) -> Self {
        Self { scalars: self.scalars | other.scalars, ..self }
    }

    /// `widths` are or-ed together: `16 | 32`.
    pub const fn bits(self, widths: u8) -> Self {
        Self { widths, ..self }
    }

    pub const fn or_vector(self) -> Self {
        Self { forms: self.forms | 1 << Form::Vector as u8, ..self }
    }

    pub const fn or_cooperative(self) -> Self {
        Self { forms: self.forms | 1 << Form::CooperativeMatrix as u8, ..self }
    }

    pub const fn any_vector(self) -> Self {
        self.vector(0)
    }

    pub const fn vector(self, count: u8) -> Self {
        Self { forms: 1 << Form::Vector as u8, count, ..self }
    }

    pub const fn counted_as_result(self) -> Self {
        Self { has_result_count: true, ..self }
    }

    pub const fn as_wide_as(self, width_of: WidthOf) -> Self {
        Self { width_of, ..self }
    }

    pub const fn constant(self) -> Self {
        Self { is_constant: true, ..self }
    }

    /// Whether `shape` fits, apart from how it relates to others.
    #[inline]
    pub fn takes(&self, shape: Shape) -> bool {
        self.scalars >> shape.scalar as u8 & 1 != 0
            && self.forms >> shape.form as u8 & 1 != 0
            && (self.widths == 0 || (self.widths & shape.width != 0 && shape.width.is_power_of_two()))
            && (self.count == 0 || shape.count == u32::from(self.count))
    }

    fn scalar_words(&self) -> String {
        let has = |scalar: Scalar| self.scalars >> scalar as u8 & 1 != 0;
        let integer = if has(Scalar::Signed) { "integer" } else { "unsigned integer" };
        let kinds = [(Scalar::Unsigned, integer), (Scalar::Float, "float"), (Scalar::Bool, "boolean")];
        let kinds: Vec<&str> = kinds.into_iter().filter(|&(scalar, _)| has(scalar)).map(|(_, word)| word).collect();
        let widths: Vec<String> = [8, 16, 32, 64]
            .into_iter()
            .filter(|width| self.widths & width != 0)
            .map(|width| format!("{width}-"))
            .collect();
        let width = if widths.is_empty() { String::new() } else { widths.join(" or ") + "bit " };
        width + &kinds.join(" or ")
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let forms =
            [(Form::Scalar, "scalar"), (Form::Vector, "vector"), (Form::CooperativeMatrix, "cooperative matrix")];
        let forms: Vec<&str> =
            forms.into_iter().filter(|&(form, _)| self.forms >> form as u8 & 1 != 0).map(|(_, word)| word).collect();
        let constant = if self.is_constant { "constant " } else { "" };
        let count = if self.count == 0 { String::new() } else { format!("{}-component ", self.count) };
        write!(f, "a {constant}{count}{} of {} type", forms.join(" or "), self.scalar_words())?;
        if self.has_result_count {
            f.write_str(", with as many components as the result")?;
        }
        match self.width_of {
            WidthOf::Nothing => Ok(()),
            WidthOf::Result => f.write_str(", as wide as the result"),
            WidthOf::FirstOperand => f.write_str(", as wide as the first operand"),
        }
    }
}
