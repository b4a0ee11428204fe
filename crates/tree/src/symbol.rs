//! Variables and functions.

use glasswing_base::{Name, Span, handle};

use crate::{NodeId, Qualifiers, SpirvInstruction, Type, Values};

handle! { pub struct VariableId; }
handle! { pub struct FunctionId; }

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// `anon@N` for a block without an instance name, and empty for a parameter without a name.
    pub name: Name,
    pub ty: Type,
    /// Mapping writes locations and bindings here. Symbol nodes keep the qualifiers that held where they were made.
    pub qualifiers: Qualifiers,
    /// `NONE` for a built-in that was not redeclared.
    pub span: Span,
    /// The value of a constant, the default of a specialization constant, or the initializer of a uniform.
    pub value: Option<Values>,
    /// What a specialization constant is computed from.
    pub expression: Option<NodeId>,
    /// A block without an instance name.
    pub is_anonymous: bool,
    /// Some expression names it.
    pub is_used: bool,
}

impl Variable {
    pub fn new(name: Name, ty: Type, qualifiers: Qualifiers, span: Span) -> Variable {
        Variable { name, ty, qualifiers, span, value: None, expression: None, is_anonymous: false, is_used: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Unspecified,
    Inline,
    DontInline,
}

/// A function that is called or named, and the first place where that happens.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    pub callee: FunctionId,
    pub span: Span,
}

/// A function of the user's. A prototype and its definition are one `Function`.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub result: Type,
    pub result_qualifiers: Qualifiers,
    pub parameters: Vec<VariableId>,
    pub is_defined: bool,
    /// A sequence; `None` for an empty body too.
    pub body: Option<NodeId>,
    /// The name in the definition, or else in the first prototype.
    pub span: Span,
    /// The closing brace of the body.
    pub end: Span,
    /// The functions that the body calls or names.
    pub calls: Vec<CallSite>,
    pub inlining: Inlining,
    /// With `spirv_instruction`, a call is this instruction, and there is no body.
    pub instruction: Option<SpirvInstruction>,
    /// The parameters end in `...`.
    pub is_variadic: bool,
    /// Other modules may call it, so it stays even where nothing here does.
    pub is_exported: bool,
}

impl Function {
    pub fn new(name: Name, result: Type, result_qualifiers: Qualifiers, span: Span) -> Function {
        Function {
            name,
            result,
            result_qualifiers,
            parameters: Vec::new(),
            is_defined: false,
            body: None,
            span,
            end: Span::NONE,
            calls: Vec::new(),
            inlining: Inlining::Unspecified,
            instruction: None,
            is_variadic: false,
            is_exported: false,
        }
    }
}
