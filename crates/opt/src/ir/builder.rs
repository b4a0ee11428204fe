//! Appends instructions to a list.

use glasswing_spirv::{Id, InstId, Op, Operand, operands};

use super::{Ir, Operands};

pub struct Builder<'a> {
    pub ir: &'a mut Ir,
    pub insts: &'a mut Vec<InstId>,
    /// Lends the new instructions its source position.
    pub like: InstId,
}

impl Builder<'_> {
    pub fn add(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        self.ir.append(self.insts, self.like, op, ty, operands)
    }

    pub fn extract(&mut self, whole: Id, index: u32) -> Id {
        let ty = self.ir.part_type(self.ir.type_of(whole), index);
        self.add(Op::CompositeExtract, ty, &operands![whole, index])
    }

    /// A pointer of type `ty` to the part of `base` at `path`.
    pub fn chain(&mut self, ty: Id, base: Id, path: &[Id]) -> Id {
        if path.is_empty() {
            return base;
        }
        let operands: Operands = [base].iter().chain(path).map(|&id| Operand::Id(id)).collect();
        self.add(Op::AccessChain, ty, &operands)
    }

    /// Picks from `values`, which must not be empty, by an integer. One out of range picks the last.
    pub fn pick(&mut self, ty: Id, selector: Id, values: &[Id]) -> Id {
        let (bool, selector_type) = (self.ir.bool_type(), self.ir.type_of(selector));
        let mut picked = values[values.len() - 1];
        for (at, &value) in values.iter().enumerate().rev().skip(1) {
            let Some(number) = self.ir.constant(selector_type, &[at as u64]) else { continue };
            let condition = self.add(Op::IEqual, bool, &operands![selector, number]);
            picked = self.add(Op::Select, ty, &operands![condition, value, picked]);
        }
        picked
    }
}
