//! Moves into an entry point the private variables that it alone uses, where they can be promoted.

use glasswing_spirv::{Function, InstId, Op, Operand, Section, StorageClass};

use crate::ir::{Flags, Ir, is_chain};

const UNUSED: usize = 0;
const SHARED: usize = 1;
/// Added to the position of the one function that uses a variable.
const OWNED: usize = 2;

pub fn private_to_local(ir: &mut Ir, functions: &mut [Function]) {
    let is_private = |&inst: &InstId| {
        let is_free = !ir.has(ir[inst].result, Flags::PINNED);
        ir[inst].op == Op::Variable && StorageClass(ir.word(inst, 0)) == StorageClass::Private && is_free
    };
    let mut variables: Vec<InstId> = ir.section(Section::Globals).iter().copied().filter(is_private).collect();
    if variables.is_empty() {
        return;
    }
    let mut users = ir.map();
    variables.iter().for_each(|&variable| users.set(ir[variable].result, UNUSED));
    for (at, function) in functions.iter().enumerate() {
        // Another function's variables would not last from one call to the next.
        let is_entry =
            ir.section(Section::EntryPoints).iter().any(|&entry| ir.arg(entry, 1) == ir[function.def].result);
        for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
            let op = ir[inst].op;
            // Any other use, such as a call, may depend on the pointer's storage class.
            let takes_any_class =
                is_chain(op) || matches!(op, Op::Load | Op::Store | Op::ExtInst | Op::ImageTexelPointer);
            for root in ir.ids(inst).map(|id| ir.root(id)) {
                if let Some(user) = users.get(root) {
                    let is_only = is_entry && takes_any_class && (user == UNUSED || user == OWNED + at);
                    users.set(root, if is_only { OWNED + at } else { SHARED });
                }
            }
        }
    }
    let owner = |ir: &Ir, inst: InstId| users.get(ir[inst].result).and_then(|user| user.checked_sub(OWNED));
    variables.retain(|&variable| owner(ir, variable).is_some());
    let mut globals = std::mem::take(ir.section_mut(Section::Globals));
    globals.retain(|&inst| owner(ir, inst).is_none());
    *ir.section_mut(Section::Globals) = globals;
    for &variable in &variables {
        ir[variable].ty = ir.pointer_type(StorageClass::Function, ir.pointee(ir[variable].ty));
        ir.operands_mut(variable)[0] = Operand::from(StorageClass::Function);
    }
    variables.sort_by_key(|&variable| owner(ir, variable));
    let owners: Vec<_> = variables.iter().filter_map(|&variable| Some((owner(ir, variable)?, variable))).collect();
    for group in owners.chunk_by(|a, b| a.0 == b.0) {
        let function = &mut functions[group[0].0];
        function.blocks[0].insts.splice(0..0, group.iter().map(|&(_, variable)| variable));
        ir.retype_chains(function);
    }
    ir.recycle(users);
}
