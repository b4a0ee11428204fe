//! Declarations, and the types that they name.

use glasswing_base::{Name, Span};

use crate::{Block, ExpressionId, Identifier, Modifiers, Path, TemplateArgument};

#[derive(Debug)]
pub enum Declaration {
    /// Without declarators, it only declares its structure or enumeration.
    Variables(Variables),
    Function(Box<Function>),
    Typedef(Variables),
    /// `using name = type;`
    Alias {
        name: Identifier,
        ty: TypeName,
    },
    /// `using a::b;`
    Using(Path),
    UsingNamespace(Path),
    /// `namespace a::b { ... }` has two names, and a namespace without a name has none.
    Namespace {
        names: Vec<Identifier>,
        members: Vec<Declaration>,
        close: Span,
    },
    NamespaceAlias {
        name: Identifier,
        target: Path,
    },
    Buffer(Box<Buffer>),
    Template(Box<Template>),
    StaticAssert {
        condition: ExpressionId,
        message: Option<Name>,
        span: Span,
    },
}

/// `[name(arguments)]` or `[[space::name(arguments)]]`. Each item of glslang's `layout(...)` is one in the space `layout`.
#[derive(Debug)]
pub struct Attribute {
    /// In lower case, with its namespace.
    pub name: String,
    pub arguments: Vec<ExpressionId>,
    pub span: Span,
}

/// A type as it is written.
#[derive(Debug)]
pub struct TypeName {
    pub modifiers: Modifiers,
    pub specifier: Specifier,
    /// Where no declarator carries them, as in a cast.
    pub sizes: Vec<ArraySize>,
    pub span: Span,
}

/// `None` for `[]`.
pub type ArraySize = Option<ExpressionId>;

#[derive(Debug)]
pub enum Specifier {
    Named(Path),
    /// `unsigned`, alone or before the name of an integer type.
    Unsigned(Option<Path>),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
}

#[derive(Debug)]
pub struct Struct {
    pub attributes: Vec<Attribute>,
    pub name: Option<Path>,
    pub bases: Vec<Path>,
    /// `None` where it is only named.
    pub members: Option<Vec<Declaration>>,
    pub span: Span,
    /// Its last token.
    pub close: Span,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Option<Identifier>,
    /// `enum class`
    pub is_scoped: bool,
    pub underlying: Option<TypeName>,
    /// `None` where it is only named.
    pub enumerators: Option<Vec<Enumerator>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Enumerator {
    pub name: Identifier,
    pub value: Option<ExpressionId>,
}

#[derive(Debug)]
pub struct Variables {
    pub attributes: Vec<Attribute>,
    pub ty: TypeName,
    pub declarators: Vec<Declarator>,
}

#[derive(Debug)]
pub struct Declarator {
    /// Its name is empty for a parameter or a bit field without one.
    pub name: Path,
    pub sizes: Vec<ArraySize>,
    pub annotations: Vec<Annotation>,
    pub initializer: Option<ExpressionId>,
}

/// What follows a `:` after a declared name.
#[derive(Debug)]
pub enum Annotation {
    /// On an integer member, the name of a constant here is the width of a bit field.
    Semantic(Identifier),
    BitWidth(ExpressionId),
    Register(Vec<RegisterPart>),
    PackOffset {
        register: Identifier,
        component: Option<Identifier>,
    },
    Layout(Vec<Attribute>),
}

/// `t3`, `t3[2]`, `space1` or a profile.
#[derive(Debug)]
pub struct RegisterPart {
    pub name: Identifier,
    pub index: Option<ExpressionId>,
}

#[derive(Debug)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub result: TypeName,
    /// An operator's is `operator` and its sign, or for a conversion `operator cast`.
    pub name: Path,
    pub parameters: Vec<Parameter>,
    pub is_const: bool,
    pub annotations: Vec<Annotation>,
    pub body: Option<Block>,
}

/// The name of every conversion operator.
pub const CONVERSION_NAME: &str = "operator cast";

#[derive(Debug)]
pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub ty: TypeName,
    pub declarator: Declarator,
}

/// `cbuffer` or `tbuffer`.
#[derive(Debug)]
pub struct Buffer {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub is_texture: bool,
    pub name: Identifier,
    pub annotations: Vec<Annotation>,
    pub members: Vec<Declaration>,
}

#[derive(Debug)]
pub struct Template {
    /// A full specialization has none.
    pub parameters: Vec<TemplateParameter>,
    pub declaration: Declaration,
    pub span: Span,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Identifier,
    pub kind: TemplateParameterKind,
    pub default: Option<TemplateArgument>,
}

#[derive(Debug)]
pub enum TemplateParameterKind {
    Type,
    Value(TypeName),
    Template,
}
