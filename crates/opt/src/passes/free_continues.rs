//! Makes the calls in a loop's continue construct part of its body, where any function can be inlined.
//!
//! This runs before SSA promotion, while a loop's header has no phis and values cross blocks in variables.

use glasswing_spirv::{Block, Function, Id, InstId, Op, SelectionControl, StorageClass, operands};

use super::prune;
use crate::ir::{Builder, Cfg, Flags, Ir, merge_inst, terminator};

/// A loop's blocks, by position.
#[derive(Clone, Copy)]
struct Loop {
    header: usize,
    /// The first and the last block of its step.
    target: usize,
    latch: usize,
}

pub fn free_continues(ir: &mut Ir, function: &mut Function, cfg: Cfg) -> Cfg {
    for header in 0..cfg.len() {
        let (Some(target), Some(&latch)) = (cfg[header].continue_target, cfg.predecessors(header).last()) else {
            continue;
        };
        let insts = function.blocks[target..=latch].iter().flat_map(|block| &block.insts);
        let mut callees = insts.filter(|&&inst| ir[inst].op == Op::FunctionCall).map(|&call| ir.arg(call, 0));
        let found = Loop { header, target, latch };
        if cfg.has_plain_body(header) {
            if callees.next().is_some() {
                end_with_empty_step(ir, function, found);
            }
        } else if callees.any(|callee| ir.has(callee, Flags::MUST_INLINE)) {
            start_with_step(ir, function, &cfg, found);
        }
    }
    if function.blocks.len() > cfg.len() { prune(ir, function) } else { cfg }
}

/// Without a `continue`, the step can simply be the end of the body.
fn end_with_empty_step(ir: &mut Ir, function: &mut Function, Loop { header, latch, .. }: Loop) {
    let Some(merge) = merge_inst(ir, &function.blocks[header]) else { return };
    let label = function.blocks[header].label;
    let empty = ir.branch_block(terminator(&function.blocks[latch]), label);
    ir.retarget(&function.blocks[latch], label, empty.label);
    ir.operands_mut(merge)[1] = empty.label.into();
    function.blocks.push(empty);
}

/// Makes each trip but the first start with the step. That hides the loop's count, so it is only done where needed.
fn start_with_step(ir: &mut Ir, function: &mut Function, cfg: &Cfg, Loop { header, target, latch }: Loop) {
    let Some(merge) = merge_inst(ir, &function.blocks[header]) else { return };
    let (header_label, step_label) = (function.blocks[header].label, function.blocks[target].label);
    let (no, yes) = (ir.boolean(false), ir.boolean(true));
    let has_begun = add_flag(ir, function, merge);
    for &from in cfg.predecessors(header).iter().filter(|&&from| from != latch) {
        let block = &mut function.blocks[from];
        let end = block.insts.len() - 1 - usize::from(merge_inst(ir, block).is_some());
        block.insts.insert(end, ir.make(merge, Op::Store, Id::NONE, &operands![has_begun, no]));
    }
    let empty = ir.branch_block(merge, header_label);
    cfg.predecessors(target).iter().for_each(|&from| ir.retarget(&function.blocks[from], step_label, empty.label));
    ir.operands_mut(merge)[1] = empty.label.into();

    let mut body = Block { label: ir.new_id(), insts: std::mem::take(&mut function.blocks[header].insts) };
    body.insts.retain(|&inst| inst != merge);
    body.insts.insert(0, ir.make(merge, Op::Store, Id::NONE, &operands![has_begun, yes]));
    ir.retarget(&function.blocks[latch], header_label, body.label);

    let mut test = Block::new(ir.new_id());
    let mut builder = Builder { ir, insts: &mut test.insts, like: merge };
    let condition = builder.add(Op::Load, builder.ir.type_of(yes), &operands![has_begun]);
    builder.add(Op::SelectionMerge, Id::NONE, &operands![body.label, SelectionControl::None]);
    builder.add(Op::BranchConditional, Id::NONE, &operands![condition, step_label, body.label]);
    function.blocks[header].insts = vec![merge, ir.make(merge, Op::Branch, Id::NONE, &operands![test.label])];
    function.blocks.extend([test, body, empty]);
}

fn add_flag(ir: &mut Ir, function: &mut Function, like: InstId) -> Id {
    let bool = ir.bool_type();
    let ty = ir.pointer_type(StorageClass::Function, bool);
    let variable = ir.make(like, Op::Variable, ty, &operands![StorageClass::Function]);
    function.blocks[0].insts.insert(0, variable);
    ir[variable].result
}
