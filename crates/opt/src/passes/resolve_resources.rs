//! HLSL legalization: what is left to do once inlining and promotion have brought each resource to its use.

use glasswing_base::{Code, Diagnostics, Span};
use glasswing_spirv::{Function, Id, InstId, Op, Operand, StorageClass, operands};

use crate::codes::{NOT_AN_INPUT, UNRESOLVED_RESOURCE};
use crate::ir::{Flags, Ir, Memory, Operands, is_chain};

/// Turns a choice among resources of one variable into a choice of index. Says whether there was any.
pub fn resolve_resources(ir: &mut Ir, function: &mut Function) -> bool {
    let mut changed = false;
    for block in &mut function.blocks {
        let (mut phis, mut rest) = (Vec::new(), Vec::new());
        for &inst in &block.insts {
            let is_choice = matches!(ir[inst].op, Op::Phi | Op::Select) && is_handle(ir, ir[inst].ty);
            changed |= is_choice && choose_by_index(ir, inst, &mut phis, &mut rest).is_some();
            changed |= ir.is_interpolation(inst) && interpolate_input(ir, inst, &mut rest).is_some();
            if ir[inst].op == Op::Phi { phis.push(inst) } else { rest.push(inst) }
        }
        phis.extend(rest);
        block.insts = phis;
    }
    changed
}

/// Whether values of this type must come straight from their variable.
fn is_handle(ir: &Ir, ty: Id) -> bool {
    ir.has(ty, Flags::RESOURCE) || ir.storage(ty).is_some_and(|storage| storage != StorageClass::PhysicalStorageBuffer)
}

fn choose_by_index(ir: &mut Ir, choice: InstId, phis: &mut Vec<InstId>, rest: &mut Vec<InstId>) -> Option<()> {
    let (op, result, is_pointer) = (ir[choice].op, ir[choice].result, ir.storage(ir[choice].ty).is_some());
    let places: Vec<usize> =
        if op == Op::Phi { (0..ir.operands(choice).len()).step_by(2).collect() } else { vec![1, 2] };
    // The pointer behind each value; none where any will do.
    let mut pointers = Vec::new();
    for value in places.iter().map(|&at| ir.arg(choice, at)) {
        pointers.push(match ir.op_of(value) {
            _ if value == result || ir.is_undef(value) => None,
            _ if is_pointer => Some(value),
            Op::Load if ir.memory(ir.arg_of(value, 0)) == Memory::ReadOnly => Some(ir.arg_of(value, 0)),
            _ => return None,
        });
    }
    let model = pointers.iter().flatten().copied().next()?;
    let (root, depth) = (ir.root(model), ir.path(model).len());
    let max_depth = usize::from(ir.op_of(ir.pointee(ir.type_of(root))) != Op::TypeStruct);
    if !ir.is_global_value(root) || depth > max_depth || pointers.iter().flatten().any(|&other| ir.root(other) != root)
    {
        return None;
    }
    let mut pointer = root;
    if depth == 1 {
        let ty = ir.type_of(ir.path(model)[0]);
        let index = ir.make(choice, op, ty, &Operands::from_slice(ir.operands(choice)));
        for (&at, source) in places.iter().zip(&pointers) {
            let value = match source {
                Some(source) => index_as(ir, *ir.path(*source).first()?, ty)?,
                None if ir.arg(choice, at) == result => ir[index].result,
                None => ir.zero(ty),
            };
            ir.operands_mut(index)[at] = value.into();
        }
        if op == Op::Phi {
            phis.push(index)
        } else {
            rest.push(index)
        }
        pointer = ir.append(rest, choice, Op::AccessChain, ir.type_of(model), &operands![root, ir[index].result]);
        if pointers.iter().flatten().any(|&source| ir.has(source, Flags::NON_UNIFORM)) {
            ir.add_flags(pointer, Flags::NON_UNIFORM);
        }
    }
    ir.morph(choice, if is_pointer { Op::CopyObject } else { Op::Load }, &operands![pointer]);
    Some(())
}

/// The index as a value of type `ty`, if that takes no instruction.
fn index_as(ir: &mut Ir, index: Id, ty: Id) -> Option<Id> {
    if ir.type_of(index) == ty { Some(index) } else { ir.constant(ty, &[ir.bits(index)?]) }
}

/// HLSL's `EvaluateAttribute*` may be given a copy of an input, and SPIR-V wants the input itself.
fn interpolate_input(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<()> {
    let operand = ir.arg(inst, 2);
    let traced = match ir.storage(ir.type_of(operand)) {
        Some(StorageClass::Input) => return None,
        // As a value it can be traced through promotion.
        Some(_) => ir.append(insts, inst, Op::Load, ir[inst].ty, &operands![operand]),
        None if ir.op_of(operand) == Op::VectorShuffle => return shuffle_afterwards(ir, inst, insts),
        None => input_pointer(ir, inst, insts)?,
    };
    ir.operands_mut(inst)[2] = traced.into();
    Some(())
}

/// Interpolates the whole vector, and takes the swizzle of the result.
fn shuffle_afterwards(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<()> {
    let mut shuffle = Operands::from_slice(ir.operands_of(ir.arg(inst, 2)));
    let vector = (shuffle[0] == shuffle[1]).then(|| shuffle[0].id())?;
    let mut operands = Operands::from_slice(ir.operands(inst));
    operands[2] = vector.into();
    let whole = ir.append(insts, inst, Op::ExtInst, ir.type_of(vector), &operands);
    shuffle[..2].fill(whole.into());
    ir.morph(inst, Op::VectorShuffle, &shuffle);
    Some(())
}

/// A pointer to the part of an input that the interpolated value was read from.
fn input_pointer(ir: &mut Ir, inst: InstId, insts: &mut Vec<InstId>) -> Option<Id> {
    let (mut value, mut indices) = (ir.arg(inst, 2), Vec::new());
    while ir.op_of(value) == Op::CompositeExtract {
        indices.splice(0..0, ir.operands_of(value)[1..].iter().map(|index| index.word()));
        value = ir.arg_of(value, 0);
    }
    let pointer = ir.arg_of(value, 0);
    if ir.op_of(value) != Op::Load || ir.storage(ir.type_of(pointer)) != Some(StorageClass::Input) {
        return None;
    }
    let ty = ir.pointer_type(StorageClass::Input, ir[inst].ty);
    let ids = [pointer].into_iter().chain(indices.into_iter().map(|index| ir.uint(index)));
    let operands: Operands = ids.map(Operand::Id).collect();
    Some(ir.append(insts, inst, Op::AccessChain, ty, &operands))
}

/// Reports the first instruction of the function that uses a resource in a way that SPIR-V cannot express.
pub fn report_unresolved(ir: &Ir, function: &Function, diagnostics: &mut Diagnostics) {
    for block in &function.blocks {
        for &inst in &block.insts {
            if let Some((code, message, advice)) = problem(ir, inst) {
                let mut located = block.insts.iter().skip_while(|&&other| other != inst).map(|&inst| ir[inst].location);
                let start = located.find(|&start| start != 0).unwrap_or(0);
                let span = if start == 0 { Span::NONE } else { Span::new(start, start + 1) };
                diagnostics.error(code, span, message).note(advice);
                return;
            }
        }
    }
}

fn problem(ir: &Ir, inst: InstId) -> Option<(Code, &'static str, &'static str)> {
    let op = ir[inst].op;
    if ir.is_interpolation(inst) && ir.storage(ir.type_of(ir.arg(inst, 2))) != Some(StorageClass::Input) {
        return Some((
            NOT_AN_INPUT,
            "this value is interpolated, but is not an input of the shader",
            "pass the input itself, unchanged",
        ));
    }
    // Moving a resource about is not yet a use of it.
    let only_moves =
        matches!(op, Op::Phi | Op::Select | Op::CompositeConstruct | Op::CompositeInsert | Op::CompositeExtract);
    if only_moves
        || is_chain(op)
        || ir.debug_op(inst).is_some()
        || (op == Op::Store && is_handle(ir, ir.type_of(ir.arg(inst, 1))))
    {
        return None;
    }
    let is_chosen = |id: Id| {
        let root = ir.root(id);
        match ir.op_of(root) {
            _ if !is_handle(ir, ir.type_of(id)) => false,
            Op::Phi | Op::Select | Op::CompositeExtract => true,
            Op::Load => ir.memory(ir.arg_of(root, 0)) == Memory::Own,
            Op::Variable => {
                op != Op::Load && ir.memory(root) == Memory::Own && ir.has(ir.pointee(ir.type_of(id)), Flags::RESOURCE)
            }
            _ => false,
        }
    };
    ir.ids(inst).any(is_chosen).then_some((
        UNRESOLVED_RESOURCE,
        "cannot tell at compile time which resource is used here",
        "use each resource in its own branch, or index one global array of them",
    ))
}
