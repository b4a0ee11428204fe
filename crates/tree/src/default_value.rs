//! What an expression of specialization constants comes to while each has its default. Blocks are laid out by it.

use crate::{NodeId, NodeKind, Op, Size, Type, Unit, Value};

/// Bounds both the depth and the time: constants that each name the last one twice double the work.
const MAX_STEPS: u32 = 500;

impl Unit {
    /// The elements of an array in a pipeline that specializes nothing. An unknown size counts as 1, and so does one
    /// that only specializing makes positive.
    pub fn default_length(&self, size: Size) -> u32 {
        let computed = match size {
            Size::Specialized { node, .. } => self.default_of(node, &mut { MAX_STEPS }),
            _ => None,
        };
        computed
            .and_then(|length| u32::try_from(length).ok())
            .filter(|&length| length > 0)
            .or(size.value())
            .unwrap_or(1)
    }

    /// The elements of an array of arrays in such a pipeline, or 1 for any other type. It saturates.
    pub fn default_count(&self, ty: Type) -> u32 {
        self.types.sizes(ty).fold(1, |count, size| count.saturating_mul(self.default_length(size)))
    }

    /// Evaluates an integer or `bool` scalar.
    fn default_of(&self, node: NodeId, steps: &mut u32) -> Option<i64> {
        *steps = steps.checked_sub(1)?;
        let value = match self[node].kind {
            NodeKind::Constant(values) => self.values(values).first()?.as_i64(),
            NodeKind::Symbol(variable) => match self.variables[variable] {
                crate::Variable { value: Some(values), .. } => self.values(values).first()?.as_i64(),
                variable => self.default_of(variable.expression?, steps)?,
            },
            NodeKind::Binary { op: Op::IndexDirect, left, right } => self.default_component(left, right, steps)?,
            NodeKind::Binary { op, left, right } => {
                apply(op, self.default_of(left, steps)?, self.default_of(right, steps)?)?
            }
            NodeKind::Unary { op, operand } => match (op, self.default_of(operand, steps)?) {
                (Op::Negate, value) => value.wrapping_neg(),
                (Op::BitwiseNot, value) => !value,
                (Op::LogicalNot, value) => (value == 0).into(),
                (Op::Convert, value) => value,
                _ => return None,
            },
            NodeKind::Operation { op: Op::Construct, arguments } => {
                self.default_of(*self.list(arguments).first()?, steps)?
            }
            NodeKind::Select { condition, then, otherwise, .. } => {
                let chosen = if self.default_of(condition, steps)? != 0 { then } else { otherwise };
                self.default_of(chosen?, steps)?
            }
            _ => return None,
        };
        let scalar = self[node].ty.component().filter(|scalar| !scalar.is_float() && self[node].ty.is_scalar())?;
        Some(Value::Int(value).convert(scalar).as_i64())
    }

    /// A component of `gl_WorkGroupSize`, or of a named vector that was constructed from scalars.
    fn default_component(&self, vector: NodeId, index: NodeId, steps: &mut u32) -> Option<i64> {
        let NodeKind::Symbol(variable) = self[vector].kind else { return None };
        let (variable, index) = (&self.variables[variable], self.constant_int(index)? as usize);
        if let Some(values) = variable.value {
            return Some(self.values(values).get(index)?.as_i64());
        }
        match self[variable.expression?].kind {
            NodeKind::Operation { op: Op::Construct, arguments } if arguments.len == variable.ty.rows() => {
                self.default_of(*self.list(arguments).get(index)?, steps)
            }
            _ => None,
        }
    }
}

fn apply(op: Op, a: i64, b: i64) -> Option<i64> {
    Some(match op {
        Op::Add => a.wrapping_add(b),
        Op::Subtract => a.wrapping_sub(b),
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => a.checked_div(b)?,
        // As `OpSMod`, with the sign of `b`.
        Op::Modulo => a.checked_rem(b)?.checked_add(b)? % b,
        Op::ShiftLeft => a.checked_shl(b.try_into().ok()?)?,
        Op::ShiftRight => a.checked_shr(b.try_into().ok()?)?,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor | Op::LogicalXor => a ^ b,
        Op::Equal => (a == b).into(),
        Op::NotEqual => (a != b).into(),
        Op::Less => (a < b).into(),
        Op::Greater => (a > b).into(),
        Op::LessEqual => (a <= b).into(),
        Op::GreaterEqual => (a >= b).into(),
        _ => return None,
    })
}
