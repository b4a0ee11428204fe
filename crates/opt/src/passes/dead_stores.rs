//! Removes a store that a later one in its block overwrites before anything can have read it.

use glasswing_spirv::{Function, Id, InstId, Op};

use crate::ir::{Effect, Ir, Memory};

/// How many later stores are kept in mind.
const MAX_LATER: usize = 8;

/// Says whether any store was removed.
pub fn remove_dead_stores(ir: &Ir, function: &mut Function) -> bool {
    let mut changed = false;
    let mut later = Vec::new();
    for block in &mut function.blocks {
        later.clear();
        let before = block.insts.len();
        block.insts.reverse();
        block.insts.retain(|&inst| is_needed(ir, inst, &mut later));
        block.insts.reverse();
        changed |= block.insts.len() < before;
    }
    changed
}

/// `later` holds the pointers that are written after `inst` before they are read.
fn is_needed(ir: &Ir, inst: InstId, later: &mut Vec<Id>) -> bool {
    let pointer = ir.arg(inst, 0);
    match ir[inst].op {
        Op::Store if matches!(ir.accessed_memory(inst), Memory::Own | Memory::Visible) => {
            if later.contains(&pointer) || later.contains(&ir.root(pointer)) {
                return false;
            }
            later.truncate(MAX_LATER - 1);
            later.insert(0, pointer);
        }
        _ if later.is_empty() => {}
        Op::Load => later.retain(|&written| !ir.may_alias(written, pointer)),
        _ if matches!(ir.effect(inst), Effect::Reads | Effect::Writes) => later.clear(),
        _ => {}
    }
    true
}
