//! The codes of this crate's diagnostics: E03 for the text, E04 for expressions and statements, E05 for declarations.

glasswing_base::codes! {
    SYNTAX = "E0301", "the text does not follow the grammar";
    RESERVED = "E0302", "a word or a name is reserved";
    TOO_DEEP = "E0303", "a shader nests too deeply, or grows too large";
    BAD_PRAGMA = "E0304", "a pragma is malformed";
    BAD_ATTRIBUTE = "E0305", "an attribute has the wrong arguments, or contradicts another";
    UNSUPPORTED = "E0306", "a part of the language has no implementation";

    UNDECLARED = "E0401", "a name is not declared";
    WRONG_KIND_OF_NAME = "E0402", "a name is used as something that it is not";
    MISMATCHED_TYPES = "E0403", "a value does not have the type that its place needs";
    BAD_OPERANDS = "E0404", "an operator does not apply to these types";
    NOT_WRITABLE = "E0405", "something that cannot change is written";
    NOT_READABLE = "E0406", "something that has no value is read";
    NO_OVERLOAD = "E0407", "no function of this name takes these arguments";
    AMBIGUOUS_CALL = "E0408", "several functions fit a call equally well";
    BAD_ARGUMENT = "E0409", "an argument does not suit its parameter";
    BAD_CONSTRUCTOR = "E0410", "a constructor's arguments do not make its type";
    BAD_INDEX = "E0411", "something cannot be indexed in this way";
    OUT_OF_RANGE = "E0412", "a constant index is out of range";
    NO_MEMBER = "E0413", "a type has no such member, component or method";
    NOT_CONSTANT = "E0414", "a constant is needed";
    MISPLACED = "E0415", "a statement or a call cannot stand here";
    BAD_SWITCH = "E0416", "the labels of a `switch` are wrong";
    BAD_RETURN = "E0417", "a `return` does not fit its function";
    RESTRICTED = "E0418", "the resource limits forbid this form of loop or index";

    REDEFINED = "E0501", "a name is declared twice in one scope";
    BAD_REDECLARATION = "E0502", "a redeclaration changes what it may not";
    BAD_QUALIFIER = "E0503", "a qualifier does not apply here";
    QUALIFIER_ORDER = "E0504", "qualifiers repeat, clash or are out of order";
    BAD_PRECISION = "E0505", "a precision is missing, or does not apply";
    BAD_TYPE = "E0506", "a type cannot be used here";
    BAD_TYPE_PARAMETERS = "E0507", "the parameters of a type are wrong";
    BAD_ARRAY_SIZE = "E0508", "an array's size is missing or wrong";
    BAD_INITIALIZER = "E0509", "an initializer is missing, or is not allowed";
    BAD_INTERFACE = "E0510", "an input or an output breaks the rules of its stage";
    UNKNOWN_LAYOUT = "E0511", "a layout qualifier does not exist";
    BAD_LAYOUT = "E0512", "a layout qualifier does not apply here";
    BAD_LAYOUT_VALUE = "E0513", "the value of a layout qualifier is out of range";
    MISSING_LAYOUT = "E0514", "a layout qualifier is needed";
    OVERLAP = "E0515", "two things have the same location, offset or id";
    CONFLICTING_MODE = "E0516", "a layout qualifier contradicts an earlier one";
    BAD_FUNCTION = "E0517", "a function's signature is not allowed, or contradicts its prototype";
    BAD_INTRINSIC = "E0518", "a SPIR-V intrinsic is malformed";

    RESERVED_NAME = "W0301", "a name with two underscores in a row is reserved";
    IGNORED = "W0302", "an attribute or a qualifier has no effect";
    NOT_PORTABLE = "W0303", "this version of the language does not promise to allow this";
    MOVED_MEMBER = "W0304", "a member's `offset` does not suit its alignment, and is rounded up";
    DEPRECATED = "W0305", "a later version of the language removes this";
}
