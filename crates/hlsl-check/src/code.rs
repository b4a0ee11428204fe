//! The codes of the checker's and the lowering's diagnostics: E10 for the text, E11 for expressions and statements, E12 for declarations,
//! E13 for shader model 6 and HLSL 2021.

pub use glasswing_hlsl_syntax::code::{IGNORED, TOO_DEEP};

glasswing_base::codes! {
    UNSUPPORTED = "E1000", "a feature of HLSL is not supported";
    BAD_ATTRIBUTE = "E1003", "an attribute is unknown, or has the wrong arguments";

    UNDECLARED = "E1101", "a name is not declared";
    MISMATCHED_TYPES = "E1102", "a value does not convert to the type that its place needs";
    BAD_OPERANDS = "E1103", "an operator does not apply to these types";
    NOT_WRITABLE = "E1104", "something that cannot change is written";
    NO_OVERLOAD = "E1105", "no function or method of this name takes these arguments";
    AMBIGUOUS_CALL = "E1106", "several functions fit a call equally well";
    BAD_CONSTRUCTOR = "E1107", "the values of a constructor, a cast or a list do not make its type";
    BAD_INDEX = "E1108", "something cannot be indexed in this way";
    NO_MEMBER = "E1109", "a type has no such member, component or method";
    NOT_CONSTANT = "E1110", "a constant is needed";
    MISPLACED = "E1111", "a statement or a call cannot stand here";
    BAD_RETURN = "E1112", "a `return` is missing, or does not fit its function";

    REDEFINED = "E1201", "a name or a label is declared twice";
    BAD_MODIFIER = "E1202", "a modifier, a register or an offset does not apply here";
    BAD_TYPE = "E1203", "a type cannot be used here, or has the wrong parameters";
    BAD_FUNCTION = "E1204", "a function's signature is not allowed";
    BAD_ENTRY_POINT = "E1205", "the entry point is missing, or does not fit its stage";

    WRONG_STAGE = "E1301", "an intrinsic is called in a stage that does not have it";
    MESH_OUTPUT = "E1302", "an output of a mesh shader is read";
    BAD_TEMPLATE = "E1303", "a template is declared wrongly, or does not take these arguments";
    BAD_BIT_FIELD = "E1304", "a bit field has the wrong type, width or place";
    FAILED_ASSERTION = "E1305", "a `static_assert` does not hold";
    BAD_BINDING = "E1306", "a resource cannot have the binding, the location or the offset that it asks for";

    TRUNCATED = "W1002", "a vector or a matrix loses components";
    DOUBTFUL = "W1003", "glslang accepts this, but HLSL does not";
}
