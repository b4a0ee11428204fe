//! Nodes: expressions and statements.
//!
//! Generated shaders hold long chains: `a + b + c + ...` down the left operands, `else if` down the `otherwise`
//! branches. Walk those two with a loop. Front ends keep all other nesting within [`MAX_NESTING`].

use glasswing_base::{Span, handle};

use crate::{FunctionId, Op, Precision, Qualifiers, Type, Values, VariableId};

/// How deep expressions, statements and types may nest, chains aside.
pub const MAX_NESTING: u32 = 256;

/// How large a unit may grow, in nodes and in components of constants. See [`Unit::is_too_large`](crate::Unit::is_too_large).
pub const MAX_SIZE: usize = 1 << 23;

/// How many functions may share a name. A call may have to try each.
pub const MAX_OVERLOADS: usize = 2048;

handle! { pub struct NodeId; }
handle! { pub struct LoopId; }

/// A run of children; read it with [`Unit::list`](crate::Unit::list).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeList {
    pub start: u32,
    pub len: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    /// `VOID` for statements.
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// The token that stands for the node, such as an operator or a name. Its line is the node's line.
    pub span: Span,
    /// The precision at which an operation runs, where that is not the precision of its result.
    pub operation_precision: Precision,
}

const _: () = assert!(size_of::<Node>() <= 48);

#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    /// Stands where there was an error. A unit without errors has none.
    Error,
    Constant(Values),
    /// A use of a variable. Compile-time constants appear as `Constant` instead.
    Symbol(VariableId),
    /// A function's name as an argument.
    FunctionName(FunctionId),
    Unary {
        op: Op,
        operand: NodeId,
    },
    Binary {
        op: Op,
        left: NodeId,
        right: NodeId,
    },
    /// `base` is a structure, a block or a reference. A member of a nameless block has the base `anon@N`.
    Member {
        base: NodeId,
        index: u32,
    },
    /// Two or more components; a single one is an `IndexDirect`.
    Swizzle {
        base: NodeId,
        components: Swizzle,
    },
    /// A constructor, a comma or a built-in function, whatever the number of arguments.
    Operation {
        op: Op,
        arguments: NodeList,
    },
    Call {
        function: FunctionId,
        arguments: NodeList,
    },
    /// `if`, or `?:`, which has both branches.
    Select {
        condition: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
        control: SelectControl,
    },
    /// `is_scope` marks one that opens a lexical scope, for debug information.
    Sequence {
        statements: NodeList,
        is_scope: bool,
    },
    /// The declaration of a variable with its initializing assignment, made only for debug information.
    Declaration {
        variable: VariableId,
        initializer: Option<NodeId>,
    },
    Loop(LoopId),
    /// `body` is a sequence of `Case` and `Default` branches, each followed by a sequence or by another label.
    Switch {
        selector: NodeId,
        body: NodeId,
        control: SelectControl,
    },
    Branch {
        kind: BranchKind,
        value: Option<NodeId>,
    },
    /// A function's definition. It stands only in [`Unit::items`](crate::Unit::items).
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    pub indices: [u8; 4],
    pub len: u8,
}

impl Swizzle {
    pub fn as_slice(&self) -> &[u8] {
        &self.indices[..self.len as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SelectControl {
    #[default]
    None,
    Flatten,
    DontFlatten,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchKind {
    Return,
    Break,
    Continue,
    Discard,
    Demote,
    TerminateInvocation,
    TerminateRay,
    IgnoreIntersection,
    Case,
    Default,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Loop {
    pub condition: Option<NodeId>,
    pub body: Option<NodeId>,
    /// The third expression of a `for`. Its first stands before the loop, in an enclosing sequence.
    pub step: Option<NodeId>,
    /// False for `do`.
    pub tests_first: bool,
    pub control: LoopControl,
}

/// The attributes of a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoopControl {
    pub unroll: bool,
    pub dont_unroll: bool,
    pub dependency_infinite: bool,
    pub dependency_length: Option<u32>,
    pub min_iterations: Option<u32>,
    pub max_iterations: Option<u32>,
    pub iteration_multiple: Option<u32>,
    pub peel_count: Option<u32>,
    pub partial_count: Option<u32>,
    pub multiple_wait_queues: Option<u32>,
}
