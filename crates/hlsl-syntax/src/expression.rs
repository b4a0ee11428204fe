//! Expressions.

use glasswing_base::{Name, Span, handle};
pub use glasswing_preprocess::{FloatSuffix, IntSuffix};

use crate::{Path, TypeName};

handle! { pub struct ExpressionId; }

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

/// Also the operand of `sizeof`.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    Type(&'a TypeName<'a>),
    /// A value. If it is only a name, it may also turn out to be a type or a template.
    Open(ExpressionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Expression<'a> {
    pub kind: ExpressionKind<'a>,
    /// The token that stands for it, such as its operator or its name.
    pub span: Span,
}

const _: () = assert!(size_of::<Expression<'_>>() <= 32);

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind<'a> {
    /// Stands where there was a syntax error.
    Error,
    Bool(bool),
    Int(u64, IntSuffix),
    Float(f64, FloatSuffix),
    String(Name),
    This,
    /// The usual path: one name without arguments.
    Name(Name),
    Path(&'a Path<'a>),
    Unary(UnaryOperator, ExpressionId),
    /// Generated shaders hold long chains down the left operands. Walk those with a loop.
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// With an operator, it is a compound assignment.
    Assign {
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
    },
    Conditional {
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
    },
    /// `callee` may turn out to be a type, also in `(A<B>::C)(x)`.
    Call {
        callee: ExpressionId,
        arguments: &'a [ExpressionId],
    },
    /// A constructor whose type has a keyword, as `unsigned int(x)` has.
    Construct(&'a Construction<'a>),
    Cast {
        ty: &'a TypeName<'a>,
        operand: ExpressionId,
    },
    /// `object.name`, the usual selection.
    Member {
        object: ExpressionId,
        name: Name,
    },
    /// `object.Base::name` or `object.name<T>`.
    MemberPath {
        object: ExpressionId,
        path: &'a Path<'a>,
    },
    Index {
        object: ExpressionId,
        index: ExpressionId,
    },
    /// `{ a, b }`
    List(&'a [ExpressionId]),
    SizeOf(&'a TemplateArgument<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Construction<'a> {
    pub ty: TypeName<'a>,
    pub arguments: &'a [ExpressionId],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Negate,
    LogicalNot,
    BitwiseNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOperator {
    pub fn sign(self) -> &'static str {
        ["+", "-", "!", "~", "++", "--", "++", "--"][self as usize]
    }

    pub fn writes_operand(self) -> bool {
        self as u8 >= UnaryOperator::PreIncrement as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Comma,
}

impl BinaryOperator {
    pub fn sign(self) -> &'static str {
        ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||", "^^", "==", "!=", "<", ">", "<=", ">=", ","]
            [self as usize]
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn needs_integers(self) -> bool {
        self.is_shift() || matches!(self, Self::BitwiseAnd | Self::BitwiseOr | Self::BitwiseXor)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr | Self::LogicalXor)
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual)
    }
}
