//! Expressions, and the names in them.

use glasswing_base::{Name, Span, handle};
pub use glasswing_preprocess::{FloatSuffix, IntSuffix};
use smallvec::SmallVec;

use crate::TypeName;

handle! { pub struct ExpressionId; }

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

/// `a`, `::a` or `a<int>::b`.
#[derive(Debug)]
pub struct Path {
    pub root: PathRoot,
    /// Only a path whose root is `__decltype` may have none.
    pub segments: SmallVec<[Segment; 1]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRoot {
    /// The scope in which the path stands.
    Here,
    /// It begins with `::`.
    Global,
    Decltype(ExpressionId),
}

#[derive(Debug)]
pub struct Segment {
    pub identifier: Identifier,
    /// What stands between `<` and `>`.
    pub arguments: Option<Vec<TemplateArgument>>,
}

impl Path {
    pub fn of(identifier: Identifier) -> Path {
        let segments = SmallVec::from_buf([Segment { identifier, arguments: None }]);
        Path { root: PathRoot::Here, segments, span: identifier.span }
    }

    /// The last name, which is the one that a declaration declares.
    pub fn last(&self) -> Identifier {
        self.segments.last().map_or(Identifier { name: Name::EMPTY, span: self.span }, |segment| segment.identifier)
    }

    pub fn last_arguments(&self) -> Option<&[TemplateArgument]> {
        self.segments.last()?.arguments.as_deref()
    }

    pub fn is_qualified(&self) -> bool {
        self.root != PathRoot::Here || self.segments.len() > 1
    }
}

/// Also the operand of `sizeof`.
#[derive(Debug)]
pub enum TemplateArgument {
    Type(TypeName),
    /// A value. If it is only a name, it may also turn out to be a type or a template.
    Open(ExpressionId),
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    /// The token that stands for it, such as its operator or its name.
    pub span: Span,
}

#[derive(Debug)]
pub enum ExpressionKind {
    /// Stands where there was a syntax error.
    Error,
    Bool(bool),
    Int(u64, IntSuffix),
    Float(f64, FloatSuffix),
    String(Name),
    This,
    /// The usual path: one name without arguments.
    Name(Name),
    Path(Box<Path>),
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
        arguments: Vec<ExpressionId>,
    },
    /// A constructor whose type has a keyword, as `unsigned int(x)` has.
    Construct {
        ty: Box<TypeName>,
        arguments: Vec<ExpressionId>,
    },
    Cast {
        ty: Box<TypeName>,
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
        path: Box<Path>,
    },
    Index {
        object: ExpressionId,
        index: ExpressionId,
    },
    /// `{ a, b }`
    List(Vec<ExpressionId>),
    SizeOf(Box<TemplateArgument>),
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
