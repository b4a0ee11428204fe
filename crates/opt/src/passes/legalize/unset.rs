//! Drops the accesses through a reference that was never given a value. They are undefined, and SPIR-V has no
//! undefined pointer to write them with.

use glasswing_spirv::{Function, Id, InstId, Op};

use crate::ir::Ir;

/// Appends the accesses to `dropped`. Says whether there was any.
pub fn drop_unset_accesses(ir: &mut Ir, function: &mut Function, dropped: &mut Vec<InstId>) -> bool {
    let first = dropped.len();
    for block in &mut function.blocks {
        let is_access = |inst: InstId| !ir.moves_handle(inst) || ir[inst].op == Op::Load;
        dropped.extend(block.insts.extract_if(.., |&mut inst| {
            is_unset(ir, ir.arg(inst, 0)) && is_access(inst) && !ir[inst].op.is_terminator()
        }));
    }
    for &inst in &dropped[first..] {
        if ir[inst].result.is_some() {
            let undef = ir.undef(ir[inst].ty);
            ir.replace(ir[inst].result, undef);
        }
    }
    ir.refresh(function);
    dropped.len() > first
}

fn is_unset(ir: &Ir, pointer: Id) -> bool {
    let root = ir.root(pointer);
    match ir.op_of(root) {
        Op::Undef => ir.is_logical_pointer(ir.type_of(root)),
        Op::ImageTexelPointer => ir.is_undef(ir.arg_of(root, 0)),
        _ => false,
    }
}
