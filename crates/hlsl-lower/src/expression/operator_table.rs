//! The tree's operator for each of HLSL's.

use glasswing_hlsl_check::{BinaryOperator, UnaryOperator};
use glasswing_tree::Op;

pub(super) fn binary_op(operator: BinaryOperator) -> Op {
    match operator {
        BinaryOperator::Add => Op::Add,
        BinaryOperator::Subtract => Op::Subtract,
        BinaryOperator::Multiply => Op::Multiply,
        BinaryOperator::Divide => Op::Divide,
        BinaryOperator::Remainder => Op::Modulo,
        BinaryOperator::ShiftLeft => Op::ShiftLeft,
        BinaryOperator::ShiftRight => Op::ShiftRight,
        BinaryOperator::BitwiseAnd => Op::BitwiseAnd,
        BinaryOperator::BitwiseOr => Op::BitwiseOr,
        BinaryOperator::BitwiseXor => Op::BitwiseXor,
        BinaryOperator::LogicalAnd => Op::LogicalAnd,
        BinaryOperator::LogicalOr => Op::LogicalOr,
        BinaryOperator::LogicalXor => Op::LogicalXor,
        BinaryOperator::Equal => Op::Equal,
        BinaryOperator::NotEqual => Op::NotEqual,
        BinaryOperator::Less => Op::Less,
        BinaryOperator::Greater => Op::Greater,
        BinaryOperator::LessEqual => Op::LessEqual,
        BinaryOperator::GreaterEqual => Op::GreaterEqual,
        BinaryOperator::Comma => Op::Comma,
    }
}

pub(super) fn assignment_op(operator: Option<BinaryOperator>) -> Op {
    match operator {
        Some(BinaryOperator::Add) => Op::AddAssign,
        Some(BinaryOperator::Subtract) => Op::SubtractAssign,
        Some(BinaryOperator::Multiply) => Op::MultiplyAssign,
        Some(BinaryOperator::Divide) => Op::DivideAssign,
        Some(BinaryOperator::Remainder) => Op::ModuloAssign,
        Some(BinaryOperator::ShiftLeft) => Op::ShiftLeftAssign,
        Some(BinaryOperator::ShiftRight) => Op::ShiftRightAssign,
        Some(BinaryOperator::BitwiseAnd) => Op::BitwiseAndAssign,
        Some(BinaryOperator::BitwiseOr) => Op::BitwiseOrAssign,
        Some(BinaryOperator::BitwiseXor) => Op::BitwiseXorAssign,
        _ => Op::Assign,
    }
}

pub(super) fn unary_op(operator: UnaryOperator) -> Op {
    match operator {
        UnaryOperator::Plus | UnaryOperator::Negate => Op::Negate,
        UnaryOperator::LogicalNot => Op::LogicalNot,
        UnaryOperator::BitwiseNot => Op::BitwiseNot,
        UnaryOperator::PreIncrement => Op::PreIncrement,
        UnaryOperator::PreDecrement => Op::PreDecrement,
        UnaryOperator::PostIncrement => Op::PostIncrement,
        UnaryOperator::PostDecrement => Op::PostDecrement,
    }
}
