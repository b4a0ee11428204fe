//! The checked program.

use std::ops::{Deref, Index, Range};

use glasswing_base::{Arena, Name, Span, handle};
use smallvec::SmallVec;

use crate::{BinaryOperator, LoopKind, Modifiers, Type, Types, UnaryOperator, Value};

handle! { pub struct VariableId; }
handle! { pub struct FunctionId; }
handle! { pub struct BufferId; }
handle! { pub struct ExpressionId; }
handle! { pub struct ExpressionList; }
handle! { pub struct IntrinsicCallId; }

pub type Expressions = SmallVec<[ExpressionId; 4]>;

/// `program[expression]` gives an expression, and `program[list]` the expressions of a list.
#[derive(Debug, Default)]
pub struct Program {
    pub types: Types,
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    pub buffers: Arena<BufferId, Buffer>,
    pub expressions: Arena<ExpressionId, Expression>,
    /// Where each list lies in `listed`.
    lists: Arena<ExpressionList, Range<u32>>,
    listed: Vec<ExpressionId>,
    pub intrinsic_calls: Arena<IntrinsicCallId, IntrinsicCall>,
    /// The globals and the definitions of functions, in the order of the source. Instances of templates come last.
    pub items: Vec<Item>,
    /// Some function changes the counter of a buffer.
    pub uses_counters: bool,
    /// Some declaration is `precise`.
    pub has_precise: bool,
}

impl Index<ExpressionId> for Program {
    type Output = Expression;

    #[inline]
    fn index(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id]
    }
}

impl Index<ExpressionList> for Program {
    type Output = [ExpressionId];

    #[inline]
    fn index(&self, list: ExpressionList) -> &[ExpressionId] {
        &self.listed[self.lists[list].start as usize..self.lists[list].end as usize]
    }
}

#[derive(Debug)]
pub enum Item {
    /// Those of one declaration.
    Variables(SmallVec<[VariableId; 2]>),
    Buffer(BufferId),
    Function(FunctionId),
}

/// What the source says of a variable, a member, a parameter or a function's result.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    /// Those of a `typedef` are among them.
    pub modifiers: Modifiers,
    /// As it is written.
    pub semantic: Option<Name>,
    pub register: Register,
    /// `packoffset`, in bytes.
    pub pack_offset: Option<u32>,
    pub attributes: Vec<Attribute>,
}

impl Declared {
    pub fn new(name: Name, span: Span, ty: Type, modifiers: Modifiers) -> Declared {
        let register = Register::default();
        Declared { name, span, ty, modifiers, semantic: None, register, pack_offset: None, attributes: Vec::new() }
    }

    /// Whether any of `modifiers` is there.
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The id of a specialization constant stands in this.
    pub fn specialization(&self) -> Option<&Attribute> {
        self.attribute("vk::constant_id").or_else(|| self.attribute("layout::constant_id"))
    }
}

/// `register(t3, space1)`
#[derive(Clone, Copy, Debug, Default)]
pub struct Register {
    pub slot: Option<Slot>,
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// `b`, `c`, `s`, `t` or `u`.
    pub class: char,
    pub number: u32,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// In lower case, with its namespace.
    pub name: String,
    pub arguments: Vec<AttributeArgument>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct AttributeArgument {
    pub expression: ExpressionId,
    /// `None` unless it is one constant.
    pub value: Option<Value>,
}

#[derive(Debug)]
pub struct Variable {
    pub declared: Declared,
    /// The name with its namespaces and structures.
    pub path: Name,
    pub kind: VariableKind,
    /// It has the variable's type. For a parameter, the default stands in the calls instead.
    pub initializer: Option<ExpressionId>,
    /// The value of a scalar constant.
    pub value: Option<Value>,
    /// Something may write it after its declaration.
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// It may be `static` too.
    Local,
    Parameter,
    /// A global or a static member that belongs to the shader: `static`, `groupshared` or a constant.
    Static,
    /// A global that the application supplies.
    Uniform,
    BufferMember(BufferId),
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Debug)]
pub struct Buffer {
    pub declared: Declared,
    pub is_texture: bool,
    pub members: Vec<VariableId>,
}

#[derive(Debug)]
pub struct Function {
    /// It bears the function's name and attributes, and the type of its result.
    pub declared: Declared,
    /// The name with its namespaces and structures.
    pub path: Name,
    pub parameters: Vec<VariableId>,
    /// The type of `this`.
    pub owner: Option<Type>,
    pub body: Option<Block>,
    /// It belongs to an instance of a template.
    pub is_instance: bool,
    /// Its body may write its object.
    pub writes_object: bool,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub open: Span,
    pub close: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Expression(ExpressionId),
    Variables(SmallVec<[VariableId; 2]>),
    Block(Block),
    /// An `if` with every `else if` after it.
    If {
        arms: Vec<Arm>,
        otherwise: Option<Box<Statement>>,
    },
    Loop(Box<Loop>),
    /// The labels are statements of `body`, and the first of them.
    Switch {
        selector: ExpressionId,
        body: Vec<Statement>,
        hint: Hint,
    },
    /// `case`, with a constant, or `default`.
    Label(Option<ExpressionId>),
    Return(Option<ExpressionId>),
    Break,
    Continue,
    Discard,
}

/// What an attribute asks of a branch or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    None,
    /// `[flatten]` or `[unroll]`
    Flatten,
    /// `[branch]` or `[loop]`
    Keep,
}

#[derive(Debug)]
pub struct Arm {
    pub condition: ExpressionId,
    pub body: Option<Statement>,
    pub hint: Hint,
    pub span: Span,
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub start: Option<Statement>,
    pub condition: Option<ExpressionId>,
    pub step: Option<ExpressionId>,
    pub body: Option<Statement>,
    pub hint: Hint,
}

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: Type,
    pub span: Span,
    /// Evaluating it may write something.
    pub has_effects: bool,
}

const _: () = assert!(size_of::<Expression>() <= 32);

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    /// A scalar, an enumerator or a string.
    Constant(Value),
    Variable(VariableId),
    /// A condition that declares a variable, and is its value.
    Declaration(VariableId),
    This,
    Unary(UnaryOperator, ExpressionId),
    /// Numeric operands have one shape and, but for a shift, one type. Walk chains of left operands with a loop.
    Binary(BinaryOperator, ExpressionId, ExpressionId),
    /// A compound assignment computes in the component type of `value`, or for a shift in that of `target`.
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
    /// An implicit conversion between scalars, vectors, matrices and enumerations, or between two names of one object.
    Convert(ExpressionId),
    /// A conversion that was written, or one that deals the components of a value out to another type.
    Cast(ExpressionId),
    /// The base of a structure.
    Base(ExpressionId),
    /// What a `ConstantBuffer` or a `TextureBuffer` holds.
    Contents(ExpressionId),
    Construct(ExpressionList),
    /// A list in braces. One within another has the type `void`.
    List(ExpressionList),
    /// `field` counts among the structure's own.
    Member {
        object: ExpressionId,
        field: u32,
    },
    Swizzle {
        object: ExpressionId,
        components: Picks<u8>,
    },
    MatrixSwizzle {
        object: ExpressionId,
        cells: Picks<Cell>,
    },
    /// An element of an array, a patch or a structured buffer, a row, or a component.
    Index {
        object: ExpressionId,
        index: ExpressionId,
    },
    /// `texture[coordinate]`, or with a level or a sample, `texture.mips[level][coordinate]`.
    Texel {
        texture: ExpressionId,
        level: Option<ExpressionId>,
        coordinate: ExpressionId,
    },
    /// An element of a descriptor heap, as the resource that it is converted to.
    HeapElement(ExpressionId),
    /// The argument of an `out` parameter is a place, and keeps its own type.
    Call {
        function: FunctionId,
        object: Option<ExpressionId>,
        arguments: ExpressionList,
    },
    Intrinsic(IntrinsicCallId),
}

/// A call of an intrinsic, or with an object of a built-in method.
#[derive(Clone, Copy, Debug)]
pub struct IntrinsicCall {
    /// The one in its row of the table.
    pub name: &'static str,
    pub object: Option<ExpressionId>,
    pub arguments: ExpressionList,
}

/// The one to four components that a swizzle names.
#[derive(Clone, Copy, Debug)]
pub struct Picks<T> {
    items: [T; 4],
    len: u8,
}

impl<T: Copy + Default> Picks<T> {
    /// `None` if any of them is, or if there are too many.
    pub(crate) fn of(items: impl Iterator<Item = Option<T>>) -> Option<Self> {
        let mut picks = Picks { items: [T::default(); 4], len: 0 };
        for item in items {
            *picks.items.get_mut(usize::from(picks.len))? = item?;
            picks.len += 1;
        }
        Some(picks)
    }
}

impl<T> Deref for Picks<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len)]
    }
}

/// A component of a matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell(u8);

impl Cell {
    /// Both are below 4.
    pub fn new(row: u8, column: u8) -> Cell {
        Cell(4 * row + column)
    }

    pub fn row(self) -> u8 {
        self.0 / 4
    }

    pub fn column(self) -> u8 {
        self.0 % 4
    }
}

impl ExpressionKind {
    /// What a place is a part of.
    pub fn whole(&self) -> Option<ExpressionId> {
        match *self {
            Self::Base(object)
            | Self::Contents(object)
            | Self::Member { object, .. }
            | Self::Swizzle { object, .. }
            | Self::MatrixSwizzle { object, .. }
            | Self::Index { object, .. } => Some(object),
            _ => None,
        }
    }
}

impl Program {
    pub(crate) fn add_list(&mut self, expressions: &[ExpressionId]) -> ExpressionList {
        let start = self.listed.len() as u32;
        self.listed.extend_from_slice(expressions);
        self.lists.push(start..self.listed.len() as u32)
    }

    #[inline(always)]
    pub fn for_each_operand(&self, kind: ExpressionKind, mut visit: impl FnMut(ExpressionId)) {
        use ExpressionKind::*;
        let mut visit_all = |first: Option<ExpressionId>, list: ExpressionList| {
            first.iter().chain(&self[list]).for_each(|&operand| visit(operand))
        };
        match kind {
            Constant(_) | Variable(_) | Declaration(_) | This => {}
            Unary(_, only)
            | Convert(only)
            | Cast(only)
            | Base(only)
            | Contents(only)
            | HeapElement(only)
            | Member { object: only, .. }
            | Swizzle { object: only, .. }
            | MatrixSwizzle { object: only, .. } => visit(only),
            Binary(_, first, second)
            | Assign { target: first, value: second, .. }
            | Index { object: first, index: second } => {
                visit(first);
                visit(second);
            }
            Conditional { condition, then, otherwise } => [condition, then, otherwise].into_iter().for_each(visit),
            Texel { texture, level, coordinate } => level.into_iter().chain([texture, coordinate]).for_each(visit),
            Construct(items) | List(items) => visit_all(None, items),
            Call { object, arguments, .. } => visit_all(object, arguments),
            Intrinsic(call) => visit_all(self.intrinsic_calls[call].object, self.intrinsic_calls[call].arguments),
        }
    }

    /// Where a chain of members, elements and swizzles begins.
    pub fn access_root(&self, mut expression: ExpressionId) -> ExpressionId {
        while let Some(whole) = self[expression].kind.whole() {
            expression = whole;
        }
        expression
    }

    /// The variable that a chain of members, elements and swizzles begins with.
    pub fn root_variable(&self, expression: ExpressionId) -> Option<VariableId> {
        if let ExpressionKind::Variable(variable) = self[self.access_root(expression)].kind {
            Some(variable)
        } else {
            None
        }
    }
}
