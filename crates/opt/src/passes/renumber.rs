//! Closes the gaps among ids, which drivers size their tables by.

use glasswing_spirv::{Id, Module, Operand};

pub fn renumber(module: &mut Module) {
    let mut new = vec![Id::NONE; module.bound() as usize];
    let mut bound = 1;
    let mut rename = |id: &mut Id| {
        if id.is_some() && new[id.index()].is_none() {
            new[id.index()] = Id(bound);
            bound += 1;
        }
        *id = new[id.index()];
    };
    let mut insts = Vec::new();
    module.for_each_inst(|inst| insts.push(inst));
    for inst in insts {
        rename(&mut module[inst].ty);
        rename(&mut module[inst].result);
        for operand in module.operands_mut(inst) {
            if let Operand::Id(id) = operand {
                rename(id);
            }
        }
    }
    module.functions.iter_mut().flat_map(|function| &mut function.blocks).for_each(|block| rename(&mut block.label));
    module.reset_ids(bound);
}
