//! The operators of the languages themselves.

macro_rules! language { ($($before:tt)*) => { arithmetic! {
    $($before)*
    [] {
        // Unary nodes.
        Negate "Negate value";
        LogicalNot "Negate conditional";
        BitwiseNot "Bitwise not";
        PreIncrement "Pre-Increment";
        PreDecrement "Pre-Decrement";
        PostIncrement "Post-Increment";
        PostDecrement "Post-Decrement";
        /// To the node's component type, keeping the operand's shape.
        Convert "Convert";
        /// `.length()` of a run-time array or a cooperative type.
        ArrayLength "array length";
        /// `nonuniformEXT(x)`.
        CopyObject "copy object";
        ReferenceToUint64 "Convert pointer to uint64_t";
        Uint64ToReference "Convert uint64_t to pointer";
        ReferenceToUvec2 "Convert pointer to uvec2";
        Uvec2ToReference "Convert uvec2 to pointer";
        Uint64ToAccelerationStructure "Convert uint64_t to acceleration structure";
        Uvec2ToAccelerationStructure "Convert uvec2 to acceleration strucuture ";
        /// Bindless handles.
        SamplerToUvec2 "packUint2x32";
        Uvec2ToSampler "packUint2x32";
        /// A `Pointer` to a block variable, or to an element of an array of blocks.
        AddressOf "address of";
        /// The block that a `Pointer` or a `Reference` points to. It is a place, and the root of what accesses it.
        Dereference "dereference";

        // Binary nodes.
        Add "add";
        Subtract "subtract";
        /// Component by component.
        Multiply "component-wise multiply";
        Divide "divide";
        Modulo "mod";
        ShiftLeft "left-shift";
        ShiftRight "right-shift";
        BitwiseAnd "bitwise and";
        BitwiseOr "inclusive-or";
        BitwiseXor "exclusive-or";
        LogicalAnd "logical-and";
        LogicalOr "logical-or";
        LogicalXor "logical-xor";
        /// Of whole values, giving one `bool`. In HLSL, of each component.
        Equal "Compare Equal";
        NotEqual "Compare Not Equal";
        Less "Compare Less Than";
        Greater "Compare Greater Than";
        LessEqual "Compare Less Than or Equal";
        GreaterEqual "Compare Greater Than or Equal";
        /// The scalar may be on either side.
        VectorTimesScalar "vector-scale";
        /// The scalar may be on either side.
        MatrixTimesScalar "matrix-scale";
        VectorTimesMatrix "vector-times-matrix";
        MatrixTimesVector "matrix-times-vector";
        MatrixTimesMatrix "matrix-multiply";
        Assign "move second child to first child";
        AddAssign "add second child into first child";
        SubtractAssign "subtract second child into first child";
        MultiplyAssign "multiply second child into first child";
        DivideAssign "divide second child into first child";
        ModuloAssign "mod second child into first child";
        ShiftLeftAssign "left shift second child into first child";
        ShiftRightAssign "right shift second child into first child";
        BitwiseAndAssign "and second child into first child";
        BitwiseOrAssign "or second child into first child";
        BitwiseXorAssign "exclusive or second child into first child";
        VectorTimesScalarAssign "vector scale second child into first child";
        MatrixTimesScalarAssign "matrix scale second child into first child";
        VectorTimesMatrixAssign "matrix mult second child into first child";
        MatrixTimesMatrixAssign "matrix mult second child into first child";
        /// `a[i]` where `i` is a constant node.
        IndexDirect "direct index";
        IndexIndirect "indirect index";

        // Operation nodes.
        /// Evaluates each argument and gives the last.
        Comma "Comma";
        /// A constructor of the node's type. Arguments already have its component or element type.
        Construct "Construct";
        /// Any value of the node's type. It has no arguments.
        Undefined "undefined";
    }
} } }
