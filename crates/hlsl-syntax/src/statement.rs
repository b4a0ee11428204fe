//! Statements.

use glasswing_base::Span;

use crate::{Attribute, Declaration, ExpressionId, Variables};

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Its first token.
    pub span: Span,
    /// Its last token, or the next if it was left open.
    pub last: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    /// Stands where there was a syntax error.
    Error,
    Empty,
    Expression(ExpressionId),
    Declaration(Box<Declaration>),
    Block(Block),
    /// An `if` with every `else if` after it.
    If {
        arms: Vec<Arm>,
        otherwise: Option<Box<Statement>>,
    },
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// `case value:`, or without a value `default:`.
    Label(Option<ExpressionId>),
    Return(Option<ExpressionId>),
    Break,
    Continue,
    Discard,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub open: Span,
    pub close: Span,
}

#[derive(Debug)]
pub enum Condition {
    Value(ExpressionId),
    /// `if (int i = f())`
    Declared(Box<Variables>),
}

#[derive(Debug)]
pub struct Arm {
    pub attributes: Vec<Attribute>,
    pub condition: Condition,
    pub body: Statement,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    For,
    While,
    Do,
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub attributes: Vec<Attribute>,
    pub start: Option<Statement>,
    pub condition: Option<Condition>,
    pub step: Option<ExpressionId>,
    pub body: Statement,
}

#[derive(Debug)]
pub struct Switch {
    pub attributes: Vec<Attribute>,
    pub selector: Condition,
    pub body: Block,
}
