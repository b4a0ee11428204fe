//! The built-in functions, variables and constants of GLSL and ESSL.

use glasswing_base::{Diagnostics, Span};
use glasswing_lang::{Dialect, Limits};
use glasswing_tree::{Flags, NodeId, Op, Storage, Type, Types, Unit, VariableId};

pub mod code {
    glasswing_base::codes! {
        BAD_ARGUMENT = "E0601", "an argument does not suit a built-in function";
    }
}

pub struct Site<'a> {
    pub unit: &'a mut Unit,
    pub limits: &'a Limits,
    pub diagnostics: &'a mut Diagnostics,
    pub obeys_precision: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltinFunction(u32);

#[derive(Clone, Copy, Debug)]
pub struct Overload {
    pub op: Op,
    pub result: Type,
    pub is_variadic: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: Type,
    pub storage: Storage,
    pub flags: Flags,
}

impl Parameter {
    pub fn is_plain(&self) -> bool {
        true
    }

    pub fn accepts(&self, _types: &Types, argument: Type) -> bool {
        self.ty == argument
    }

    pub fn spell(&self) -> String {
        format!("{:?}", self.ty)
    }
}

#[derive(Default)]
pub struct Catalog {
    overloads: Vec<Overload>,
    parameters: Vec<Parameter>,
}

impl Catalog {
    pub fn function(&mut self, _name: &str, _dialect: &Dialect) -> Option<BuiltinFunction> {
        None
    }

    pub fn overloads(&self, _function: BuiltinFunction) -> &[Overload] {
        &self.overloads
    }

    pub fn parameters(&self, _overload: &Overload) -> &[Parameter] {
        &self.parameters
    }

    pub fn call(&self, site: &mut Site<'_>, name: &str, _: &Overload, _: &[NodeId], span: Span) -> NodeId {
        site.diagnostics.error(code::BAD_ARGUMENT, span, format!("`{name}` is not built yet"));
        site.unit.add_error(span)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BuiltinVariable {
    pub variable: VariableId,
    pub member: Option<u32>,
}

pub fn variable(_site: &mut Site<'_>, _name: &str) -> Option<BuiltinVariable> {
    None
}

pub fn nameless_block_member(_block_name: &str, _storage: Storage, _dialect: &Dialect) -> Option<&'static str> {
    None
}

pub fn require_variable(_name: &str, _dialect: &Dialect, _span: Span, _diagnostics: &mut Diagnostics) {}

pub fn require_member(_instance: &str, _member: &str, _: &Dialect, _span: Span, _diagnostics: &mut Diagnostics) {}

pub fn names(_dialect: &Dialect) -> Vec<&'static str> {
    Vec::new()
}

pub fn listing(_dialect: &Dialect, _limits: &Limits) -> String {
    String::new()
}
