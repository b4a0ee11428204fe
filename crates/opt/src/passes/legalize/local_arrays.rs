//! Turns a run-time index into a local array of handles into a selection among its elements.

use glasswing_spirv::{Function, Id, InstId, Op};

use super::MAX_ALTERNATIVES;
use crate::ir::{Builder, Ir, Memory, is_chain};

/// An index that is known only at run time.
struct RunTimeIndex {
    /// Its place in the pointer's path.
    at: usize,
    /// The length of the array.
    count: u32,
}

/// Takes the first such index of each pointer.
pub fn select_from_local_arrays(ir: &mut Ir, function: &mut Function) {
    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            let Some(RunTimeIndex { at, count }) = run_time_index(ir, inst) else {
                block.insts.push(inst);
                continue;
            };
            let (ty, pointer) = (ir[inst].ty, ir[inst].result);
            let (root, mut path) = (ir.root(pointer), ir.path(pointer));
            let selector = path[at];
            let mut builder = Builder { ir, insts: &mut block.insts, like: inst };
            let element = |index: u32| {
                path[at] = builder.ir.uint(index);
                builder.chain(ty, root, &path)
            };
            let elements: Vec<Id> = (0..count).map(element).collect();
            let picked = builder.pick(ty, selector, &elements);
            ir.replace(pointer, picked);
        }
    }
    ir.refresh(function);
}

fn run_time_index(ir: &Ir, inst: InstId) -> Option<RunTimeIndex> {
    let pointer = ir[inst].result;
    if !is_chain(ir[inst].op) || ir.memory(pointer) != Memory::Own || ir.op_of(ir.root(pointer)) != Op::Variable {
        return None;
    }
    let mut ty = ir.pointee(ir.type_of(ir.root(pointer)));
    for (at, index) in ir.path(pointer).into_iter().enumerate() {
        match ir.index_value(index) {
            _ if !ir.holds_handle(ty) => break,
            Some(index) => ty = ir.part_type(ty, index),
            None => {
                let count = ir.part_count(ty).filter(|&count| (1..=MAX_ALTERNATIVES).contains(&(count as usize)))?;
                return Some(RunTimeIndex { at, count });
            }
        }
    }
    None
}
