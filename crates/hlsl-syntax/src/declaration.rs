//! Declarations, and the types that they name.

use glasswing_base::{Name, Span};

use crate::{Block, ExpressionId, Identifier, Modifiers, Path, TemplateArgument};

#[derive(Clone, Copy, Debug)]
pub enum Declaration<'a> {
    /// Without declarators, it only declares its structure or enumeration.
    Variables(&'a Variables<'a>),
    Function(&'a Function<'a>),
    Typedef(&'a Variables<'a>),
    /// `using name = type;`
    Alias {
        name: Identifier,
        ty: &'a TypeName<'a>,
    },
    /// `using a::b;`
    Using(Path<'a>),
    UsingNamespace(Path<'a>),
    /// `namespace a::b { ... }` has two names, and a namespace without a name has none.
    Namespace {
        names: &'a [Identifier],
        members: &'a [Declaration<'a>],
        close: Span,
    },
    NamespaceAlias {
        name: Identifier,
        target: Path<'a>,
    },
    Buffer(&'a Buffer<'a>),
    Template(&'a Template<'a>),
    StaticAssert {
        condition: ExpressionId,
        message: Option<Name>,
        span: Span,
    },
}

/// `[name(arguments)]` or `[[space::name(arguments)]]`. Each item of glslang's `layout(...)` is one in the space `layout`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// In lower case, with its namespace.
    pub name: &'a str,
    pub arguments: &'a [ExpressionId],
    pub span: Span,
}

/// A type as it is written.
#[derive(Clone, Copy, Debug)]
pub struct TypeName<'a> {
    pub modifiers: Modifiers,
    pub specifier: Specifier<'a>,
    /// Where no declarator carries them, as in a cast.
    pub sizes: &'a [ArraySize],
    pub span: Span,
}

/// `None` for `[]`.
pub type ArraySize = Option<ExpressionId>;

#[derive(Clone, Copy, Debug)]
pub enum Specifier<'a> {
    Named(Path<'a>),
    /// `unsigned`, alone or before the name of an integer type.
    Unsigned(Option<&'a Path<'a>>),
    Struct(&'a Struct<'a>),
    Enum(&'a Enum<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub name: Option<Path<'a>>,
    pub bases: &'a [Path<'a>],
    /// `None` where it is only named.
    pub members: Option<&'a [Declaration<'a>]>,
    pub span: Span,
    /// Its last token.
    pub close: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Option<Identifier>,
    /// `enum class`
    pub is_scoped: bool,
    pub underlying: Option<TypeName<'a>>,
    /// `None` where it is only named.
    pub enumerators: Option<&'a [Enumerator]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Identifier,
    pub value: Option<ExpressionId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Variables<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: TypeName<'a>,
    pub declarators: &'a [Declarator<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    /// Its name is empty for a parameter or a bit field without one.
    pub name: Path<'a>,
    pub sizes: &'a [ArraySize],
    pub annotations: &'a [Annotation<'a>],
    pub initializer: Option<ExpressionId>,
}

/// What follows a `:` after a declared name.
#[derive(Clone, Copy, Debug)]
pub enum Annotation<'a> {
    /// On an integer member, the name of a constant here is the width of a bit field.
    Semantic(Identifier),
    BitWidth(ExpressionId),
    Register(&'a [RegisterPart]),
    PackOffset {
        register: Identifier,
        component: Option<Identifier>,
    },
    Layout(&'a [Attribute<'a>]),
}

/// `t3`, `t3[2]`, `space1` or a profile.
#[derive(Clone, Copy, Debug)]
pub struct RegisterPart {
    pub name: Identifier,
    pub index: Option<ExpressionId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub result: TypeName<'a>,
    /// An operator's is `operator` and its sign, or for a conversion `operator cast`.
    pub name: Path<'a>,
    pub parameters: &'a [Parameter<'a>],
    pub is_const: bool,
    pub annotations: &'a [Annotation<'a>],
    pub body: Option<Block<'a>>,
}

/// The name of every conversion operator.
pub const CONVERSION_NAME: &str = "operator cast";

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: TypeName<'a>,
    pub declarator: Declarator<'a>,
}

/// `cbuffer` or `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub modifiers: Modifiers,
    pub is_texture: bool,
    pub name: Identifier,
    pub annotations: &'a [Annotation<'a>],
    pub members: &'a [Declaration<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    /// A full specialization has none.
    pub parameters: &'a [TemplateParameter<'a>],
    pub declaration: Declaration<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Identifier,
    pub kind: TemplateParameterKind<'a>,
    pub default: Option<TemplateArgument<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind<'a> {
    Type,
    Value(TypeName<'a>),
    Template,
}
