//! Turns the use of a selected handle into an `if`, with a copy of the use on each side.

use glasswing_spirv::{Block, Function, Id, InstId, Op, Operand, SelectionControl, operands};

use super::MAX_ALTERNATIVES;
use crate::ir::{Ir, Operands, has_implicit_level, merge_inst};

/// How many times the uses in one function may be copied.
const MAX_COPIES: usize = 20_000;

/// How deep the new constructs nest: a use may have a choice of image and one of sampler.
const MAX_DEPTH: usize = 2 * MAX_ALTERNATIVES;

struct Brancher<'a> {
    ir: &'a mut Ir,
    done: Vec<Block>,
    open: Block,
    copies_left: usize,
}

/// Says whether there was any, in which case the function must be pruned.
pub fn push_uses_into_branches(ir: &mut Ir, function: &mut Function) -> bool {
    let mut last_pieces = ir.map();
    let mut brancher = Brancher { ir, done: Vec::new(), open: Block::default(), copies_left: MAX_COPIES };
    let mut old_phis = Vec::new();
    for block in std::mem::take(&mut function.blocks) {
        let label = block.label;
        old_phis.extend_from_slice(&block.insts[..brancher.ir.phi_count(&block)]);
        brancher.add_block(block);
        last_pieces.set(label, brancher.open.label.index());
        brancher.done.push(std::mem::take(&mut brancher.open));
    }
    let changed = brancher.copies_left < MAX_COPIES;
    function.blocks = brancher.done;
    for phi in old_phis {
        for label in ir.operands_mut(phi).iter_mut().skip(1).step_by(2) {
            *label = last_pieces.rename(label.id()).into();
        }
    }
    ir.recycle(last_pieces);
    changed
}

/// The selection that one of the instruction's handles comes from.
fn selection_behind(ir: &Ir, inst: InstId) -> Option<InstId> {
    ir.ids(inst).filter(|&id| ir.is_handle(ir.type_of(id))).find_map(|handle| match ir.def(handle)? {
        source if ir[source].op == Op::Select => Some(source),
        source if ir.derives_handle(source) => selection_behind(ir, source),
        _ => None,
    })
}

fn uses_selection(ir: &Ir, inst: InstId) -> bool {
    let op = ir[inst].op;
    let only_moves = matches!(op, Op::Phi | Op::Select | Op::CompositeConstruct | Op::CompositeInsert | Op::CopyObject);
    let is_use = !only_moves && !op.is_terminator() && !ir.derives_handle(inst) && ir.debug_op(inst).is_none();
    is_use && selection_behind(ir, inst).is_some()
}

impl Brancher<'_> {
    fn add_block(&mut self, mut block: Block) {
        if !block.insts.iter().any(|&inst| uses_selection(self.ir, inst)) {
            self.open = block;
            return;
        }
        self.open = Block::new(block.label);
        if let Some(loop_merge) = merge_inst(self.ir, &block).filter(|&inst| self.ir[inst].op == Op::LoopMerge) {
            // A loop's header cannot head an `if` too, so its code moves to a block of its own.
            let body = self.ir.new_id();
            if self.ir.arg(loop_merge, 1) == block.label {
                self.ir.operands_mut(loop_merge)[1] = body.into();
            }
            block.insts.remove(block.insts.len() - 2);
            let phi_count = self.ir.phi_count(&block);
            self.open.insts.extend(block.insts.drain(..phi_count).chain([loop_merge]));
            self.add(loop_merge, Op::Branch, &operands![body]);
            self.start_block(body);
        }
        for inst in block.insts {
            let result = self.ir[inst].result;
            let value = self.place(inst, 0);
            self.ir.replace(result, value);
        }
    }

    fn add(&mut self, like: InstId, op: Op, operands: &[Operand]) {
        self.ir.append(&mut self.open.insts, like, op, Id::NONE, operands);
    }

    fn start_block(&mut self, label: Id) {
        self.done.push(std::mem::replace(&mut self.open, Block::new(label)));
    }

    /// Places the instruction, or its copies. Returns the value that stands for it.
    fn place(&mut self, inst: InstId, depth: usize) -> Id {
        let can_copy = self.copies_left > 0 && depth < MAX_DEPTH && uses_selection(self.ir, inst);
        let Some(selection) = can_copy.then(|| selection_behind(self.ir, inst)).flatten() else {
            self.open.insts.push(inst);
            return self.ir[inst].result;
        };
        self.copies_left -= 1;
        let place_side = |this: &mut Self, side: usize| {
            let copy = this.specialize(inst, selection, this.ir.arg(selection, 1 + side));
            this.place(copy, depth + 1)
        };
        // Derivatives need the whole quad, so such a use runs for both handles, and only its result is chosen.
        let early = has_implicit_level(self.ir[inst].op).then(|| [0, 1].map(|side| place_side(self, side)));
        let [yes, no, merge] = [(); 3].map(|()| self.ir.new_id());
        self.add(inst, Op::SelectionMerge, &operands![merge, SelectionControl::None]);
        self.add(inst, Op::BranchConditional, &operands![self.ir.arg(selection, 0), yes, no]);
        let mut sources = Operands::new();
        for (side, label) in [yes, no].into_iter().enumerate() {
            self.start_block(label);
            let value = early.map_or_else(|| place_side(self, side), |values| values[side]);
            sources.extend(operands![value, self.open.label]);
            self.add(inst, Op::Branch, &operands![merge]);
        }
        self.start_block(merge);
        let ty = self.ir[inst].ty;
        if ty.is_none() || self.ir.op_of(ty) == Op::TypeVoid {
            return Id::NONE;
        }
        self.ir.append(&mut self.open.insts, inst, Op::Phi, ty, &sources)
    }

    /// A copy of `inst` that has `handle` where it had the selection. What leads from one to the other is copied too.
    fn specialize(&mut self, inst: InstId, selection: InstId, handle: Id) -> InstId {
        let mut operands = Operands::from_slice(self.ir.operands(inst));
        for operand in &mut operands {
            let Some(source) = operand.as_id().and_then(|id| self.ir.def(id)) else { continue };
            if source == selection {
                *operand = handle.into();
            } else if self.ir.derives_handle(source) {
                let copy = self.specialize(source, selection, handle);
                self.open.insts.push(copy);
                *operand = self.ir[copy].result.into();
            }
        }
        let copy = self.ir.make(inst, self.ir[inst].op, self.ir[inst].ty, &operands);
        self.ir.copy_decorations(self.ir[inst].result, self.ir[copy].result);
        copy
    }
}
