//! Makes the calls in a loop's continue construct part of its body, where any function can be inlined.

use glasswing_spirv::{Function, Op};

use super::prune;
use crate::ir::{Cfg, Ir, merge_inst, terminator};

/// This runs before SSA promotion, while a loop's header has no phis.
pub fn free_continues(ir: &mut Ir, function: &mut Function, cfg: Cfg) -> Cfg {
    for header in (0..cfg.len()).filter(|&header| cfg.has_plain_body(header)) {
        let (Some(target), Some(&latch)) = (cfg[header].continue_target, cfg.predecessors(header).last()) else {
            continue;
        };
        let mut insts = function.blocks[target..=latch].iter().flat_map(|block| &block.insts);
        if insts.any(|&inst| ir[inst].op == Op::FunctionCall)
            && let Some(merge) = merge_inst(ir, &function.blocks[header])
        {
            let label = function.blocks[header].label;
            let empty = ir.branch_block(terminator(&function.blocks[latch]), label);
            ir.retarget(&function.blocks[latch], label, empty.label);
            ir.operands_mut(merge)[1] = empty.label.into();
            function.blocks.push(empty);
        }
    }
    if function.blocks.len() > cfg.len() { prune(ir, function) } else { cfg }
}
