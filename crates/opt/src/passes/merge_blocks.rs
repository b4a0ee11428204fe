//! Joins a block to its only predecessor, where that ends in a plain branch.

use glasswing_spirv::{Block, Function, Op};

use crate::ir::{Cfg, Ir, merge_inst, terminator};

/// Says whether any were joined, in which case the function must be pruned.
pub fn merge_blocks(ir: &mut Ir, function: &mut Function, cfg: &Cfg) -> bool {
    let blocks = &mut function.blocks;
    let mut changed = false;
    for first in 0..cfg.len() {
        let mut has_role = cfg[first].has_role();
        while let Some(next) = joinable(ir, blocks, cfg, first, has_role) {
            let taken = std::mem::take(&mut blocks[next].insts);
            let block = &mut blocks[first];
            let loop_merge = merge_inst(ir, block);
            block.insts.truncate(block.insts.len() - 1 - usize::from(loop_merge.is_some()));
            let (body, end) = taken.split_at(taken.len() - 1);
            block.insts.extend(body.iter().chain(&loop_merge).chain(end));
            // This renames it in phis, and in the merge instruction that names it.
            ir.replace(blocks[next].label, blocks[first].label);
            has_role |= cfg[next].has_role();
            changed = true;
        }
    }
    if changed {
        blocks.retain(|block| !block.insts.is_empty());
        ir.refresh(function);
    }
    changed
}

/// The block that can be appended to `first`.
fn joinable(ir: &Ir, blocks: &[Block], cfg: &Cfg, first: usize, has_role: bool) -> Option<usize> {
    let end = *blocks[first].insts.last().filter(|&&end| ir[end].op == Op::Branch)?;
    let next = ir.position(ir.arg(end, 0));
    if next <= first || cfg.predecessors(next).len() != 1 {
        return None;
    }
    let (node, next_end) = (&cfg[next], ir[terminator(&blocks[next])].op);
    let can_join = if cfg[first].is_loop() {
        let ends_loop = !node.is_continue_target || cfg.successors(next).contains(&first);
        node.merge.is_none() && !node.is_merge && ends_loop && matches!(next_end, Op::Branch | Op::BranchConditional)
    } else if node.has_role() {
        // `first` takes over the role. The merge block of a loop or a `switch` is where invocations meet again.
        let takes_over = |parent: usize| match cfg[parent].continue_target {
            Some(target) => target == next,
            None => cfg[parent].merge == Some(next) && ends_in_if(ir, blocks, parent),
        };
        let has_one_role = node.is_merge != node.is_continue_target;
        !has_role && has_one_role && cfg[first].parent.is_some_and(takes_over)
    } else {
        true
    };
    can_join.then_some(next)
}

fn ends_in_if(ir: &Ir, blocks: &[Block], header: usize) -> bool {
    blocks[header].insts.last().is_some_and(|&end| ir[end].op == Op::BranchConditional)
}
