//! Statements.

use glasswing_base::Span;

use crate::{Attribute, Declaration, ExpressionId, Variables};

#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// Its first token.
    pub span: Span,
    /// Its last token, or the next if it was left open.
    pub last: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind<'a> {
    /// Stands where there was a syntax error.
    Error,
    Empty,
    Expression(ExpressionId),
    Declaration(&'a Declaration<'a>),
    Block(&'a Block<'a>),
    /// An `if` with every `else if` after it.
    If {
        arms: &'a [Arm<'a>],
        otherwise: Option<&'a Statement<'a>>,
    },
    Loop(&'a Loop<'a>),
    Switch(&'a Switch<'a>),
    /// `case value:`, or without a value `default:`.
    Label(Option<ExpressionId>),
    Return(Option<ExpressionId>),
    Break,
    Continue,
    Discard,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub statements: &'a [Statement<'a>],
    pub open: Span,
    pub close: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Value(ExpressionId),
    /// `if (int i = f())`
    Declared(&'a Variables<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Arm<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub condition: Condition<'a>,
    pub body: Statement<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    For,
    While,
    Do,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub kind: LoopKind,
    pub attributes: &'a [Attribute<'a>],
    pub start: Option<Statement<'a>>,
    pub condition: Option<Condition<'a>>,
    pub step: Option<ExpressionId>,
    pub body: Statement<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub selector: Condition<'a>,
    pub body: Block<'a>,
}
