//! Operators: those of the language, and one for each built-in function.

/// An operator. Built-in functions are operators too, never calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Unary nodes.
    Negate,
    LogicalNot,
    BitwiseNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
    /// To the node's component type, keeping the operand's shape.
    Convert,
    /// `.length()` of a run-time array or a cooperative type.
    ArrayLength,
    /// `nonuniformEXT(x)`.
    CopyObject,
    ReferenceToUint64,
    Uint64ToReference,
    ReferenceToUvec2,
    Uvec2ToReference,
    Uint64ToAccelerationStructure,
    Uvec2ToAccelerationStructure,
    /// Bindless handles.
    SamplerToUvec2,
    Uvec2ToSampler,

    // Binary nodes.
    Add,
    Subtract,
    /// Component by component.
    Multiply,
    Divide,
    Modulo,
    ShiftLeft,
    ShiftRight,
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
    /// Of whole values, giving one `bool`. In HLSL, of each component.
    Equal,
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    /// The scalar may be on either side.
    VectorTimesScalar,
    /// The scalar may be on either side.
    MatrixTimesScalar,
    VectorTimesMatrix,
    MatrixTimesVector,
    MatrixTimesMatrix,
    Assign,
    AddAssign,
    SubtractAssign,
    MultiplyAssign,
    DivideAssign,
    ModuloAssign,
    ShiftLeftAssign,
    ShiftRightAssign,
    BitwiseAndAssign,
    BitwiseOrAssign,
    BitwiseXorAssign,
    VectorTimesScalarAssign,
    MatrixTimesScalarAssign,
    VectorTimesMatrixAssign,
    MatrixTimesMatrixAssign,
    /// `a[i]` where `i` is a constant node.
    IndexDirect,
    IndexIndirect,

    // Operation nodes.
    /// Evaluates each argument and gives the last.
    Comma,
    /// A constructor of the node's type. Arguments already have its component or element type.
    Construct,
}
