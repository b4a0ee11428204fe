//! If-conversion: a short `if` without effects becomes straight code and selections.

use glasswing_spirv::{Function, Id, InstId, Op, Operand, SelectionControl, Version, operands};
use smallvec::SmallVec;

use crate::ir::{Cfg, Effect, Ir, Operands, merge_inst, terminator};

/// The most instructions that both sides may hold together under `[[flatten]]`.
const FLATTEN_LIMIT: usize = 64;

/// One side of an `if`: a run of blocks.
#[derive(Default)]
struct Side {
    blocks: SmallVec<[usize; 4]>,
    /// The label from which it enters the merge block.
    last: Id,
}

struct Converter<'a> {
    ir: &'a mut Ir,
    function: &'a mut Function,
    cfg: &'a Cfg,
    /// The merge blocks of the constructs already converted, which now have one predecessor.
    joined: Vec<bool>,
}

/// Converts each `if` whose sides hold at most `limit` instructions. Says whether there was any.
pub fn if_convert(ir: &mut Ir, function: &mut Function, cfg: &Cfg, limit: usize) -> bool {
    let mut converter = Converter { ir, function, cfg, joined: vec![false; cfg.len()] };
    // Inner constructs come later, and must go first.
    (0..cfg.len()).rev().fold(false, |changed, header| converter.convert(header, limit).is_some() | changed)
}

impl Converter<'_> {
    fn convert(&mut self, header: usize, limit: usize) -> Option<()> {
        let (ir, block) = (&*self.ir, &self.function.blocks[header]);
        let (selection, branch) = (merge_inst(ir, block)?, terminator(block));
        let (merge, control) = (self.cfg[header].merge?, SelectionControl(ir.word(selection, 1)));
        let is_if = ir[selection].op == Op::SelectionMerge && ir[branch].op == Op::BranchConditional;
        if !is_if || control.contains(SelectionControl::DontFlatten) || self.cfg.predecessors(merge).len() != 2 {
            return None;
        }
        let mut budget = if control.contains(SelectionControl::Flatten) { FLATTEN_LIMIT } else { limit };
        let yes = self.side(header, ir.arg(branch, 1), merge, &mut budget)?;
        let no = self.side(header, ir.arg(branch, 2), merge, &mut budget)?;
        let phi_count = ir.phi_count(&self.function.blocks[merge]);
        if !self.function.blocks[merge].insts[..phi_count].iter().all(|&phi| self.can_select(ir[phi].ty)) {
            return None;
        }
        let mut insts = Vec::new();
        for &at in yes.blocks.iter().chain(&no.blocks) {
            let side = &mut self.function.blocks[at].insts;
            insts.extend(side.drain(..side.len() - 1).filter(|&inst| ir.effect(inst) != Effect::Debug));
        }
        let phis: Vec<InstId> = self.function.blocks[merge].insts.drain(..phi_count).collect();
        phis.into_iter().for_each(|phi| self.select(phi, branch, yes.last, &mut insts));
        let (label, block) = (self.function.blocks[merge].label, &mut self.function.blocks[header]);
        self.ir.end_with_branch(block, label);
        block.insts.splice(block.insts.len() - 1..block.insts.len() - 1, insts);
        self.joined[merge] = true;
        Some(())
    }

    fn side(&self, header: usize, first: Id, merge: usize, budget: &mut usize) -> Option<Side> {
        let ir = &*self.ir;
        let mut side = Side { last: self.function.blocks[header].label, ..Side::default() };
        let mut at = ir.position(first);
        while at != merge {
            let block = &self.function.blocks[at];
            let (&end, body) = block.insts.split_last()?;
            let is_inner = self.joined[at] || (!self.cfg[at].has_role() && self.cfg.predecessors(at).len() == 1);
            if !is_inner || ir[end].op != Op::Branch || side.blocks.len() > FLATTEN_LIMIT {
                return None;
            }
            for &inst in body.iter().filter(|&&inst| ir.effect(inst) != Effect::Debug) {
                *budget = budget.checked_sub(1).filter(|_| ir.can_speculate(inst))?;
            }
            side.blocks.push(at);
            side.last = block.label;
            at = ir.position(ir.arg(end, 0));
        }
        Some(side)
    }

    fn can_select(&self, ty: Id) -> bool {
        let is_short = self.ir.vector_len(ty).is_none_or(|len| len <= 4);
        let is_plain = self.ir.scalar(ty).is_some_and(|scalar| self.ir.has_arithmetic(scalar)) && is_short;
        is_plain || (self.ir.version >= Version::V1_4 && self.ir.op_of(ty) == Op::TypeMatrix)
    }

    /// Turns a phi into a selection. `yes` is the label that it has for a true condition.
    fn select(&mut self, phi: InstId, branch: InstId, yes: Id, insts: &mut Vec<InstId>) {
        let ir = &mut *self.ir;
        let mut condition = ir.arg(branch, 0);
        if let Some(len) = ir.vector_len(ir[phi].ty).filter(|_| ir.version < Version::V1_4) {
            let bool = ir.bool_type();
            let ty = ir.intern_type(Op::TypeVector, &operands![bool, len]);
            let parts: Operands = (0..len).map(|_| Operand::Id(condition)).collect();
            condition = ir.append(insts, branch, Op::CompositeConstruct, ty, &parts);
        }
        let order = if ir.arg(phi, 1) == yes { [0, 2] } else { [2, 0] };
        let operands = operands![condition, ir.arg(phi, order[0]), ir.arg(phi, order[1])];
        ir.morph(phi, Op::Select, &operands);
        ir.copy_position(branch, phi);
        insts.push(phi);
    }
}
