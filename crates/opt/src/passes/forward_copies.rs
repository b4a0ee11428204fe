//! Reads a local that is only ever a copy from its source: a read-only global, or one table for each constant.

use glasswing_spirv::{Function, Id, InstId, Op, Section, StorageClass, Version, operands};
use rustc_hash::FxHashMap;

use crate::ir::{Flags, Ir, Memory, Operands, is_chain};

/// The initialized variable of each constant that is indexed at run time.
pub type Tables = FxHashMap<Id, Id>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Unset,
    Constant(Id),
    /// What this pointer points to.
    Global(Id),
    Other,
}

/// Constants are left alone without `tables`: until loops are unrolled, an index may yet become constant.
pub fn forward_copies(ir: &mut Ir, function: &mut Function, mut tables: Option<&mut Tables>) -> bool {
    let variables = ir.variables(function).to_vec();
    if variables.is_empty() {
        return false;
    }
    let sources = find_sources(ir, function, &variables);
    let (mut forwarded, mut chains) = (ir.map(), Vec::new());
    for (&inst, source) in variables.iter().zip(sources) {
        let pointer = match (source, &mut tables) {
            _ if !ir.may_change(inst) => continue,
            (Source::Constant(constant), Some(tables)) if !ir.moves_handle(inst) => {
                let table = *tables.entry(constant).or_insert_with(|| add_table(ir, constant));
                list_in_entry_points(ir, ir[function.def].result, table);
                table
            }
            (Source::Global(pointer), _) if is_chain(ir.op_of(pointer)) => {
                // The original chain need not dominate the variable's uses.
                let operands: Operands =
                    [ir.root(pointer)].into_iter().chain(ir.path(pointer)).map(Into::into).collect();
                ir.append(&mut chains, inst, Op::AccessChain, ir.type_of(pointer), &operands)
            }
            (Source::Global(pointer), _) => pointer,
            _ => continue,
        };
        forwarded.set(ir[inst].result, 0);
        ir.replace(ir[inst].result, pointer);
    }
    let changed = variables.iter().any(|&inst| forwarded.has(ir[inst].result));
    if changed {
        function.blocks[0].insts.splice(variables.len()..variables.len(), chains);
        for block in &mut function.blocks {
            block.insts.retain(|&inst| match ir[inst].op {
                Op::Variable => !forwarded.has(ir[inst].result),
                Op::Store => !forwarded.has(ir.arg(inst, 0)),
                _ => !(ir.is_declare(inst) && forwarded.has(ir.described(inst))),
            });
        }
        ir.refresh(function);
        ir.retype_chains(function);
    }
    ir.recycle(forwarded);
    changed
}

/// What each variable holds. Where a store stands does not matter: before it, any value will do.
fn find_sources(ir: &mut Ir, function: &Function, variables: &[InstId]) -> Vec<Source> {
    let mut positions = ir.map();
    variables.iter().enumerate().for_each(|(at, &inst)| positions.set(ir[inst].result, at));
    let mut sources = vec![Source::Unset; variables.len()];
    let mut note = |pointer: Id, source: Source| {
        if let Some(at) = positions.get(ir.root(pointer)) {
            let agrees = !is_chain(ir.op_of(pointer)) && (sources[at] == Source::Unset || sources[at] == source);
            sources[at] = if agrees { source } else { Source::Other };
        }
    };
    for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
        let value = ir.arg(inst, 1);
        match ir[inst].op {
            Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::ImageTexelPointer | Op::ArrayLength => {}
            Op::Variable if value.is_none() => {}
            Op::Variable => note(ir[inst].result, source_of(ir, value)),
            Op::Store => {
                note(ir.arg(inst, 0), source_of(ir, value));
                note(value, Source::Other);
            }
            _ if ir.is_declare(inst) => {}
            _ => ir.ids(inst).for_each(|id| note(id, Source::Other)),
        }
    }
    ir.recycle(positions);
    sources
}

fn source_of(ir: &Ir, value: Id) -> Source {
    if ir.is_constant(value) || ir.op_of(value) == Op::SpecConstantComposite {
        return Source::Constant(value);
    }
    let pointer = ir.arg_of(value, 0);
    let is_fixed =
        || ir.is_global_value(ir.root(pointer)) && ir.path(pointer).iter().all(|&index| ir.is_global_value(index));
    let is_copy = ir.op_of(value) == Op::Load && ir.memory(pointer) == Memory::ReadOnly && is_fixed();
    if is_copy { Source::Global(pointer) } else { Source::Other }
}

fn add_table(ir: &mut Ir, constant: Id) -> Id {
    let ty = ir.pointer_type(StorageClass::Private, ir.type_of(constant));
    let table = ir.add_global(Op::Variable, ty, &operands![StorageClass::Private, constant]);
    ir.add_flags(table, Flags::TABLE);
    table
}

/// From SPIR-V 1.4 on, an entry point lists every global that it may use.
fn list_in_entry_points(ir: &mut Ir, user: Id, table: Id) {
    if ir.version < Version::V1_4 {
        return;
    }
    for at in 0..ir.section(Section::EntryPoints).len() {
        let entry = ir.section(Section::EntryPoints)[at];
        let may_use = ir.arg(entry, 1) == user || !ir.has(user, Flags::ENTRY);
        if may_use && !ir.ids(entry).any(|listed| listed == table) {
            ir.push_operand(entry, table.into());
        }
    }
}
