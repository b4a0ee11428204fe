//! Gives each entry point its own local copy of the private variables that only entry points use, where they can be
//! promoted. Another function's variables would not last from one call to the next.

use glasswing_spirv::{Function, Id, InstId, Op, Operand, Section, StorageClass};

use crate::ir::{Flags, IdMap, Ir, is_chain};

pub fn private_to_local(ir: &mut Ir, functions: &mut [Function]) {
    let mut movable = ir.map();
    let mut has_any = false;
    for &inst in ir.section(Section::Globals) {
        let is_private = ir[inst].op == Op::Variable && StorageClass(ir.word(inst, 0)) == StorageClass::Private;
        if is_private && !ir.has(ir[inst].result, Flags::PINNED) && ir.may_change(inst) {
            movable.set(ir[inst].result, 0);
            has_any = true;
        }
    }
    if has_any {
        let used: Vec<Vec<Id>> = functions.iter().map(|function| survey(ir, function, &mut movable)).collect();
        let mut moved = ir.map();
        for (function, mut variables) in functions.iter_mut().zip(used) {
            variables.retain(|&variable| movable.has(variable));
            if !variables.is_empty() {
                localize(ir, function, &variables, &mut moved);
            }
        }
        let mut globals = std::mem::take(ir.section_mut(Section::Globals));
        globals.retain(|&inst| !moved.has(ir[inst].result));
        *ir.section_mut(Section::Globals) = globals;
        ir.recycle(moved);
    }
    ir.recycle(movable);
}

/// The movable variables that the function names. Takes out of `movable` those that it needs to stay private.
fn survey(ir: &Ir, function: &Function, movable: &mut IdMap) -> Vec<Id> {
    let id = ir[function.def].result;
    let mut used = Vec::new();
    for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
        let op = ir[inst].op;
        // Any other use, such as a call, may depend on the pointer's storage class.
        let takes_any_class = is_chain(op) || matches!(op, Op::Load | Op::Store | Op::ExtInst | Op::ImageTexelPointer);
        for root in ir.ids(inst).map(|id| ir.root(id)) {
            let Some(last_user) = movable.get(root) else { continue };
            // No private variable can hold a handle, so an exported function has to set one before it uses it.
            let is_owner = ir.has(id, Flags::ENTRY) || (ir.has(id, Flags::PINNED) && ir.points_to_handle(root));
            // A ray query is private, but one that shares a struct with a handle has to move for the struct to be split.
            let has_to_move = op != Op::FunctionCall && ir.points_to_handle(root);
            if !is_owner || !(takes_any_class || has_to_move) {
                movable.remove(root);
            } else if last_user != id.index() {
                movable.set(root, id.index());
                used.push(root);
            }
        }
    }
    used.sort_unstable();
    used
}

/// The first function to use a variable takes the variable itself, with its name, and the others a copy.
fn localize(ir: &mut Ir, function: &mut Function, variables: &[Id], moved: &mut IdMap) {
    let mut renamed = ir.map();
    let mut locals: Vec<InstId> = Vec::new();
    let mut has_copies = false;
    for &variable in variables {
        let Some(inst) = ir.def(variable) else { continue };
        if moved.has(variable) {
            renamed.set(variable, ir.new_id().index());
            locals.push(ir.copy(inst, &renamed));
            has_copies = true;
        } else {
            ir[inst].ty = ir.pointer_type(StorageClass::Function, ir.pointee(ir[inst].ty));
            ir.operands_mut(inst)[0] = Operand::from(StorageClass::Function);
            moved.set(variable, 0);
            locals.push(inst);
        }
    }
    for &inst in function.blocks.iter().flat_map(|block| &block.insts).filter(|_| has_copies) {
        ir.rename_operands(inst, &renamed);
    }
    function.blocks[0].insts.splice(0..0, locals);
    ir.retype_chains(function);
    ir.recycle(renamed);
}
