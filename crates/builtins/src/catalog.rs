//! The overloads of the functions that one unit names, filtered on first use.

use std::ops::Range;

use glasswing_lang::Dialect;
use glasswing_tree::{Op, Type};

use crate::Parameter;
use crate::generated::{FUNCTIONS, OVERLOADS, PARAMETERS, SIGNATURES};
use crate::table::{Condition, FunctionRow, function_index};

/// Marks a signature that ends in `...`, in the word that counts its parameters.
const VARIADIC: u16 = 0x100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinFunction {
    /// Its overloads in the catalog.
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Overload {
    pub op: Op,
    /// Where the arguments decide the result's type, this is only its component, or `VOID`.
    pub result: Type,
    /// Any arguments may follow those for the parameters.
    pub is_variadic: bool,
    pub(crate) condition: u16,
    result_row: u16,
    first_parameter: u32,
    parameter_count: u8,
}

impl Overload {
    pub(crate) fn declared_result(&self) -> &'static Parameter {
        &PARAMETERS[usize::from(self.result_row)]
    }

    /// Whether its gates let it be called. One that they refuse is still visible.
    pub fn is_enabled(&self, dialect: &Dialect) -> bool {
        Condition::at(self.condition).is_open(dialect)
    }
}

#[derive(Default)]
pub struct Catalog {
    overloads: Vec<Overload>,
    parameters: Vec<Parameter>,
}

impl Catalog {
    /// `None` unless an overload of that name is visible. Each call lists them anew, so keep the result.
    pub fn function(&mut self, name: &str, dialect: &Dialect) -> Option<BuiltinFunction> {
        let Range { start, end } = self.list(&FUNCTIONS[function_index(name)?], dialect);
        (start < end).then_some(BuiltinFunction { start, end })
    }

    pub fn overloads(&self, function: BuiltinFunction) -> &[Overload] {
        &self.overloads[function.start as usize..function.end as usize]
    }

    #[inline]
    pub fn parameters(&self, overload: &Overload) -> &[Parameter] {
        &self.parameters[overload.first_parameter as usize..][..overload.parameter_count.into()]
    }

    fn list(&mut self, row: &FunctionRow, dialect: &Dialect) -> Range<u32> {
        let start = self.overloads.len() as u32;
        self.overloads.reserve(usize::from(row.len).max(32));
        self.parameters.reserve(32);
        for (condition, signature) in visible_overloads(row, dialect) {
            let (count, result_row) = (SIGNATURES[signature], SIGNATURES[signature + 1]);
            let overload = Overload {
                op: row.op,
                result: PARAMETERS[usize::from(result_row)].ty,
                is_variadic: count & VARIADIC != 0,
                condition,
                result_row,
                first_parameter: self.parameters.len() as u32,
                parameter_count: count as u8,
            };
            let rows = &SIGNATURES[signature + 2..][..overload.parameter_count.into()];
            self.parameters.extend(rows.iter().map(|&row| PARAMETERS[usize::from(row)]));
            self.overloads.push(overload);
        }
        start..self.overloads.len() as u32
    }
}

/// The condition of each, and the place of its signature.
pub fn visible_overloads(row: &FunctionRow, dialect: &Dialect) -> impl Iterator<Item = (u16, usize)> {
    let (pairs, _) = OVERLOADS[row.start.into()..].as_chunks::<2>();
    let visible = pairs[..row.len.into()].iter().filter(|pair| Condition::at(pair[0]).is_visible(dialect));
    visible.map(|pair| (pair[0], pair[1].into()))
}

/// Those of the signature at this place.
pub fn parameter_types(signature: usize) -> impl Iterator<Item = Type> {
    SIGNATURES[signature + 2..][..usize::from(SIGNATURES[signature] as u8)]
        .iter()
        .map(|&row| PARAMETERS[usize::from(row)].ty)
}
