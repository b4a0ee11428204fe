//! Turns a choice among structs or arrays that hold handles into one choice for each of their parts.

use glasswing_spirv::{Function, InstId, Op, Operand, operands};

use crate::ir::{Builder, Ir, Operands, merge_inst};

/// The most parts that one choice is split into.
const MAX_PARTS: u32 = 256;

/// Goes one level deep. Says whether there was any.
pub fn split_aggregate_choices(ir: &mut Ir, function: &mut Function) -> bool {
    let mut changed = false;
    for at in 0..function.blocks.len() {
        if !function.blocks[at].insts.iter().any(|&inst| part_count(ir, inst).is_some()) {
            continue;
        }
        changed = true;
        let mut insts = Vec::new();
        // What each predecessor has to extract for the new phis.
        let mut extractions = Vec::new();
        for &inst in &function.blocks[at].insts {
            if let Some(count) = part_count(ir, inst) {
                split(Builder { ir, insts: &mut insts, like: inst }, count, &mut extractions);
            }
            insts.push(inst);
        }
        insts.sort_by_key(|&inst| ir[inst].op != Op::Phi);
        function.blocks[at].insts = insts;
        for Extraction { block, inst } in extractions {
            let block = &mut function.blocks[block];
            let end = block.insts.len() - 1 - usize::from(merge_inst(ir, block).is_some());
            block.insts.insert(end, inst);
        }
    }
    changed
}

struct Extraction {
    block: usize,
    inst: InstId,
}

fn part_count(ir: &Ir, inst: InstId) -> Option<u32> {
    let ty = ir[inst].ty;
    let applies = matches!(ir[inst].op, Op::Phi | Op::Select) && ir.holds_handle(ty) && ir.is_aggregate(ty);
    applies.then(|| ir.part_count(ty))?.filter(|&count| count <= MAX_PARTS)
}

fn split(mut builder: Builder, count: u32, extractions: &mut Vec<Extraction>) {
    let choice = builder.like;
    let (op, whole) = (builder.ir[choice].op, Operands::from_slice(builder.ir.operands(choice)));
    let mut parts = Operands::new();
    for index in 0..count {
        let (ty, mut operands) = (builder.ir.part_type(builder.ir[choice].ty, index), whole.clone());
        if op == Op::Select {
            operands[1..].iter_mut().for_each(|value| *value = builder.extract(value.id(), index).into());
        } else {
            for source in operands.chunks_exact_mut(2) {
                let inst = builder.ir.make(choice, Op::CompositeExtract, ty, &operands![source[0], index]);
                extractions.push(Extraction { block: builder.ir.position(source[1].id()), inst });
                source[0] = builder.ir[inst].result.into();
            }
        }
        parts.push(Operand::Id(builder.add(op, ty, &operands)));
    }
    builder.ir.morph(choice, Op::CompositeConstruct, &parts);
}
