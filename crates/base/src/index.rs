//! What checking learns for an editor: declarations, uses, scopes and types, in one form for every language.
//!
//! The preprocessor and the front ends fill an [`Index`] only when they are asked to, and also after errors. It is a
//! plain record: one token may appear many times, as in a macro's body or a template.

use std::ops::Range;

use crate::{Arena, Name, Span, handle};

handle! { pub struct ScopeId; }
handle! { pub struct TypeId; }

#[derive(Debug, Default)]
pub struct Index {
    pub declarations: Vec<Declaration>,
    pub uses: Vec<Use>,
    pub scopes: Arena<ScopeId, Scope>,
    pub extents: Vec<Extent>,
    pub types: Arena<TypeId, Type>,
    /// Those of all functions; see [`Declaration::parameters`].
    pub parameters: Vec<Parameter>,
    /// Each expression, by the token that stands for it.
    pub expressions: Vec<Typed>,
    /// The name after each `.`, with the type of what stands before. A missing name is an empty span after the `.`.
    pub selections: Vec<Typed>,
    pub includes: Vec<Include>,
    /// The groups that `#if` and its kin leave out, from the end of one directive into the next.
    pub skipped: Vec<Span>,
    /// Text in which a name may have no entry in `uses`: templates that nothing instantiates, and bodies of macros.
    pub unchecked: Vec<Span>,
    /// The names that a macro turns into strings with `#`.
    pub quoted: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Local,
    Parameter,
    Global,
    Field,
    Enumerator,
    Function,
    Method,
    Struct,
    Enum,
    /// A `typedef`, or a `using` with `=`.
    Alias,
    TemplateParameter,
    Namespace,
    /// The name of an interface block or of a `cbuffer`, which no expression can use.
    Block,
    Macro,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    /// Of the name. `NONE` for a member of a built-in structure.
    pub span: Span,
    pub kind: Kind,
    /// `None` where nothing can name it, as for a parameter of a prototype.
    pub scope: Option<ScopeId>,
    /// That of a value, the result of a function, or what a type's name means.
    pub ty: Option<TypeId>,
    /// Such as `uniform` or `static const`. A function that a library shows by its name has `export` or `[shader]`.
    pub storage: &'static str,
    /// That of a constant, as the language writes it.
    pub value: Option<Box<str>>,
    /// A range of [`Index::parameters`].
    pub parameters: Range<u32>,
}

impl Declaration {
    pub fn new(name: Name, span: Span, kind: Kind, scope: Option<ScopeId>) -> Declaration {
        Declaration { name, span, kind, scope, ty: None, storage: "", value: None, parameters: 0..0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// It may be empty.
    pub name: Name,
    pub ty: TypeId,
    /// `out`, `inout` or nothing.
    pub direction: &'static str,
}

/// A name that means a declaration. One that is itself declared, as after a prototype, declares the same thing again.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub name: Name,
    pub span: Span,
    /// The span of the declaration's name, or of another use of it.
    pub target: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// The bases of a structure, and the namespaces of each `using namespace`.
    pub included: Vec<ScopeId>,
    /// Its names can be used before their declarations, as those of a structure can.
    pub is_unordered: bool,
}

impl Scope {
    pub const GLOBAL: ScopeId = ScopeId::at(0);
}

/// Text in which a scope is the innermost, but for the extents within. A namespace may have several.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub scope: ScopeId,
    /// From the start of its first token to the start of its last, or of what follows if it was left open.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Type {
    /// As the language writes it.
    pub name: String,
    pub members: Members,
}

/// What may follow a `.` or a `::`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    None,
    Scope(ScopeId),
    /// The components of a vector, or the one of a scalar.
    Components(u32),
    Matrix {
        rows: u32,
        columns: u32,
    },
    Array(TypeId),
    /// The methods of one of HLSL's own types, which its name tells.
    Methods,
}

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub span: Span,
    pub ty: TypeId,
}

/// An `#include` that found its file.
#[derive(Clone, Debug)]
pub struct Include {
    pub span: Span,
    pub file: String,
}

impl Index {
    /// Notes a use, unless what it means is built in.
    pub fn add_use(&mut self, name: Name, span: Span, target: Span) {
        if !target.is_none() && target != span {
            self.uses.push(Use { name, span, target });
        }
    }

    /// Adds what the preprocessor has noted. It has no types, and no scope but the global one.
    pub fn add_directives(&mut self, other: Index) {
        self.declarations.extend(other.declarations);
        self.uses.extend(other.uses);
        self.includes.extend(other.includes);
        self.skipped.extend(other.skipped);
        self.unchecked.extend(other.unchecked);
        self.quoted.extend(other.quoted);
    }
}
