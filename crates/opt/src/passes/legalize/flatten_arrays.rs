//! An array of arrays of resources becomes one array, the only kind that Vulkan binds.

use glasswing_spirv::{Function, Id, InstId, Op, Section, StorageClass, operands};
use rustc_hash::FxHashMap;

use crate::ir::{Flags, Ir, Operands, is_chain};
use crate::passes::simplify::{Code, fold};

/// The constants that give an array's lengths, outermost first.
type Lengths = Vec<Id>;

pub fn flatten_arrays(ir: &mut Ir, functions: &mut [Function]) {
    let nested = |&inst: &InstId| Some((ir[inst].result, nested_lengths(ir, inst)?));
    let mut arrays: FxHashMap<Id, Lengths> = ir.section(Section::Globals).iter().filter_map(nested).collect();
    if arrays.is_empty() {
        return;
    }
    for &inst in functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts) {
        for id in ir.ids(inst) {
            let picks_one = |lengths: &Lengths| is_chain(ir[inst].op) && ir.operands(inst).len() > lengths.len();
            if arrays.get(&id).is_some_and(|lengths| !picks_one(lengths)) {
                arrays.remove(&id);
            }
        }
    }
    let mut globals = Vec::new();
    for inst in std::mem::take(ir.section_mut(Section::Globals)) {
        if let Some(lengths) = arrays.get(&ir[inst].result) {
            retype(ir, inst, lengths, &mut globals);
        }
        globals.push(inst);
    }
    *ir.section_mut(Section::Globals) = globals;
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for inst in std::mem::take(&mut block.insts) {
            if let Some(lengths) = arrays.get(&ir.arg(inst, 0)) {
                reindex(ir, inst, lengths, &mut block.insts);
            }
            block.insts.push(inst);
        }
    }
}

fn nested_lengths(ir: &Ir, inst: InstId) -> Option<Lengths> {
    let storage = ir.storage(ir[inst].ty).filter(|_| ir[inst].op == Op::Variable)?;
    let (mut ty, mut lengths, mut total) = (ir.pointee(ir[inst].ty), Vec::new(), 1u32);
    while ir.op_of(ty) == Op::TypeArray {
        total = total.checked_mul(ir.part_count(ty)?)?;
        lengths.push(ir.arg_of(ty, 1));
        ty = ir.arg_of(ty, 0);
    }
    let is_bound =
        matches!(storage, StorageClass::Uniform | StorageClass::StorageBuffer) || ir.has(ty, Flags::RESOURCE);
    (is_bound && lengths.len() > 1).then_some(lengths)
}

/// The new types go just before the variable, which debug information may already name.
fn retype(ir: &mut Ir, variable: InstId, lengths: &[Id], globals: &mut Vec<InstId>) {
    let element = lengths.iter().fold(ir.pointee(ir[variable].ty), |ty, _| ir.arg_of(ty, 0));
    let total: u32 = lengths.iter().filter_map(|&length| ir.index_value(length)).product();
    let (length_type, storage) = (ir.type_of(lengths[0]), ir.operands(variable)[0]);
    let [length, array, pointer] = [ir.new_id(), ir.new_id(), ir.new_id()];
    globals.push(ir.create(Op::Constant, length_type, length, &operands![total]));
    globals.push(ir.create(Op::TypeArray, Id::NONE, array, &operands![element, length]));
    globals.push(ir.create(Op::TypePointer, Id::NONE, pointer, &[storage, array.into()]));
    ir[variable].ty = pointer;
}

fn reindex(ir: &mut Ir, chain: InstId, lengths: &[Id], insts: &mut Vec<InstId>) {
    let mut operands = Operands::from_slice(ir.operands(chain));
    let mut index = operands[1].id();
    for (&length, inner) in lengths[1..].iter().zip(operands.drain(2..=lengths.len())) {
        for (op, operand) in [(Op::IMul, length), (Op::IAdd, inner.id())] {
            let ty = ir.type_of(length);
            index = fold(ir, Code::Core(op), ty, &[index, operand])
                .unwrap_or_else(|| ir.append(insts, chain, op, ty, &operands![index, operand]));
        }
    }
    operands[1] = index.into();
    ir.set_operands(chain, &operands);
}
