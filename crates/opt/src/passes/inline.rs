//! Replaces calls by the bodies of their functions, and drops the functions that nothing needs any more.
//!
//! Calls are expanded from the outside in, so each instruction of the result is made once. A body that nothing else
//! needs is moved, not copied.

use glasswing_spirv::{Block, DebugInfo, Function, Id, InstId, Op, operands};

use super::inline_plan::{Inlining, Plan, plan_inlining};
use crate::ir::{IdMap, Ir};

pub struct Inlined {
    pub functions: Vec<Function>,
    /// What inlining left of the module's budget, in instructions.
    pub spare_growth: usize,
}

pub fn inline(ir: &mut Ir, mut functions: Vec<Function>, mode: Inlining, budget: usize) -> Inlined {
    let plan = plan_inlining(ir, &mut functions, mode, budget);
    let mut remains = vec![false; functions.len()];
    // Callers come first, so a function is never copied after its own calls were expanded.
    for &at in &plan.remaining {
        remains[at] = true;
        if functions[at].blocks.iter().flat_map(|block| &block.insts).any(|&inst| plan.inlined.has(inst)) {
            functions[at].blocks = expand(ir, &functions, &plan, at);
            ir.refresh(&functions[at]);
        }
    }
    ir.recycle(plan.positions);
    ir.recycle(plan.inlined);
    let remaining = functions.into_iter().zip(remains).filter_map(|(function, remains)| remains.then_some(function));
    Inlined { functions: remaining.collect(), spare_growth: plan.spare_growth }
}

#[derive(Clone, Copy, PartialEq)]
enum Transfer {
    Copy,
    /// The instructions keep their ids. Only the variables of an inlined function are made anew.
    Move,
}

/// A function whose instructions are being added to the result.
struct Frame<'a> {
    blocks: &'a [Block],
    block: usize,
    next: usize,
    transfer: Transfer,
    /// The call's result; none for the outermost function.
    result: Id,
    /// Stands for the call in debug information.
    site: Id,
    /// The label by which the phis of other blocks know the block being copied.
    label: Id,
}

struct Expander<'a> {
    ir: &'a mut Ir,
    /// No function is open twice at once, so one map serves them all.
    renamed: IdMap,
    /// For a block that a call has split, the label of its last piece.
    last_pieces: IdMap,
    variables: Vec<InstId>,
    done: Vec<Block>,
    open: Block,
}

fn expand(ir: &mut Ir, functions: &[Function], plan: &Plan, outermost: usize) -> Vec<Block> {
    let blocks = &functions[outermost].blocks[..];
    let label = blocks[0].label;
    let (renamed, last_pieces) = (ir.map(), ir.map());
    let mut expander =
        Expander { ir, renamed, last_pieces, variables: Vec::new(), done: Vec::new(), open: Block::new(label) };
    let mut frames =
        vec![Frame { blocks, block: 0, next: 0, transfer: Transfer::Move, result: Id::NONE, site: Id::NONE, label }];
    while let Some(frame) = frames.last_mut() {
        let Some(&inst) = frame.blocks[frame.block].insts.get(frame.next) else {
            if !expander.next_block(frame) {
                frames.pop();
            }
            continue;
        };
        frame.next += 1;
        match plan.inlined.get(inst) {
            Some(callee) => {
                let call = expander.take(frame, inst);
                let is_last_use = frame.transfer == Transfer::Move && plan.has_one_use[callee];
                let transfer = if is_last_use { Transfer::Move } else { Transfer::Copy };
                frames.push(expander.enter(call, &functions[callee], transfer));
            }
            None => expander.add(frame, inst),
        }
    }
    expander.finish()
}

impl Expander<'_> {
    fn take(&mut self, frame: &Frame, inst: InstId) -> InstId {
        if frame.result.is_none() {
            return inst;
        }
        let taken = if frame.transfer == Transfer::Copy || self.ir[inst].op == Op::Variable {
            self.ir.copy(inst, &self.renamed)
        } else {
            self.ir.rename_operands(inst, &self.renamed);
            inst
        };
        self.ir.set_call_site(taken, frame.site);
        taken
    }

    /// The callee's first block carries on the open one, and the caller will carry on the callee's last.
    fn enter<'f>(&mut self, call: InstId, callee: &'f Function, transfer: Transfer) -> Frame<'f> {
        let ir = &mut *self.ir;
        match transfer {
            Transfer::Copy => ir.rename_all(&callee.blocks, &mut self.renamed),
            Transfer::Move => {
                for &inst in &callee.blocks[0].insts {
                    if ir[inst].op == Op::Variable {
                        self.renamed.set(ir[inst].result, ir.new_id().index());
                    }
                }
            }
        }
        for (at, &param) in callee.params.iter().filter(|&&param| ir[param].op == Op::FunctionParameter).enumerate() {
            self.renamed.set(ir[param].result, ir.arg(call, at + 1).index());
        }
        let label = self.renamed.rename(callee.blocks[0].label);
        Frame {
            blocks: &callee.blocks,
            block: 0,
            next: 0,
            transfer,
            result: ir[call].result,
            site: ir.note_call_site(call),
            label,
        }
    }

    fn add(&mut self, frame: &Frame, original: InstId) {
        let is_inlined = frame.result.is_some();
        match self.ir[original].op {
            Op::Return if is_inlined => {}
            Op::ReturnValue if is_inlined => {
                self.ir.replace(frame.result, self.renamed.rename(self.ir.arg(original, 0)))
            }
            Op::Variable | Op::UntypedVariableKHR => {
                let variable = self.take(frame, original);
                if is_inlined && self.ir[variable].op == Op::Variable {
                    self.initialize_by_store(variable);
                }
                self.variables.push(variable);
            }
            _ if is_inlined && self.ir.debug_op(original) == Some(DebugInfo::DebugFunctionDefinition) => {}
            _ => {
                let inst = self.take(frame, original);
                self.open.insts.push(inst);
            }
        }
    }

    /// An initializer must take effect at each call.
    fn initialize_by_store(&mut self, variable: InstId) {
        if let &[storage, value] = self.ir.operands(variable) {
            self.ir.set_operands(variable, &[storage]);
            let operands = operands![self.ir[variable].result, value];
            self.ir.append(&mut self.open.insts, variable, Op::Store, Id::NONE, &operands);
        }
    }

    /// Moves on from a finished block. Says whether the function has another.
    fn next_block(&mut self, frame: &mut Frame) -> bool {
        self.last_pieces.set(frame.label, self.open.label.index());
        (frame.block, frame.next) = (frame.block + 1, 0);
        if let Some(block) = frame.blocks.get(frame.block) {
            frame.label = self.renamed.rename(block.label);
            let next = Block { label: frame.label, insts: Vec::with_capacity(block.insts.len()) };
            self.done.push(std::mem::replace(&mut self.open, next));
            return true;
        }
        let never_returns = self.open.insts.last().is_some_and(|&last| self.ir[last].op.is_terminator());
        if frame.result.is_some() && never_returns {
            // What follows the call goes into a block that nothing reaches.
            self.done.push(std::mem::replace(&mut self.open, Block::new(self.ir.new_id())));
        }
        false
    }

    fn finish(mut self) -> Vec<Block> {
        self.done.push(self.open);
        self.done[0].insts.splice(0..0, self.variables);
        for block in &self.done {
            for &phi in &block.insts[..self.ir.phi_count(block)] {
                for label in self.ir.operands_mut(phi).iter_mut().skip(1).step_by(2) {
                    *label = self.last_pieces.rename(label.id()).into();
                }
            }
        }
        self.ir.recycle(self.renamed);
        self.ir.recycle(self.last_pieces);
        self.done
    }
}
