//! A ray query is never copied: a variable that starts as the copy of another is the same query.

use glasswing_spirv::{Capability, Function, Op};

use crate::ir::Ir;

pub fn alias_ray_queries(ir: &mut Ir, function: &mut Function) {
    if !ir.has_capability(Capability::RayQueryKHR) {
        return;
    }
    // The variables that code has named so far, which may hold a query of their own.
    let mut named = ir.map();
    for block in &mut function.blocks {
        block.insts.retain(|&inst| {
            ir.refresh_inst(inst);
            let (copy, value) = (ir.arg(inst, 0), ir.arg(inst, 1));
            if ir[inst].op == Op::Store
                && ir.op_of(ir.type_of(value)) == Op::TypeRayQueryKHR
                && ir.op_of(value) == Op::Load
            {
                let original = ir.arg_of(value, 0);
                let is_fresh = ir.op_of(copy) == Op::Variable && !ir.is_global_value(copy) && !named.has(copy);
                if copy == original || (is_fresh && ir.op_of(original) == Op::Variable) {
                    ir.replace(copy, original);
                    return false;
                }
            }
            if ir.debug_op(inst).is_none() {
                ir.ids(inst).for_each(|id| named.set(id, 0));
            }
            true
        });
    }
    ir.recycle(named);
    ir.refresh(function);
}
