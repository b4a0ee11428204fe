//! Repeats an `OpSampledImage` in each block that uses it, as SPIR-V demands. Inlining may have parted them.

use glasswing_spirv::{Function, Op};

use crate::ir::Ir;

/// Says whether any was repeated.
pub fn repeat_sampled_images(ir: &mut Ir, function: &mut Function) -> bool {
    let mut changed = false;
    // What stands for each sampled image in the present block.
    let mut local = ir.map();
    let mut out = Vec::new();
    for block in function.blocks.iter_mut().skip(1) {
        local.clear();
        for &inst in &block.insts {
            let count = if ir[inst].op == Op::Phi { 0 } else { ir.operands(inst).len() };
            for at in 0..count {
                let image = ir.arg(inst, at);
                let Some(original) = ir.def(image).filter(|&def| ir[def].op == Op::SampledImage) else { continue };
                if !local.has(image) {
                    local.set(image, ir.new_id().index());
                    out.push(ir.copy(original, &local));
                    changed = true;
                }
                ir.operands_mut(inst)[at] = local.rename(image).into();
            }
            if ir[inst].op == Op::SampledImage {
                local.set(ir[inst].result, ir[inst].result.index());
            }
            out.push(inst);
        }
        std::mem::swap(&mut block.insts, &mut out);
        out.clear();
    }
    ir.recycle(local);
    changed
}
