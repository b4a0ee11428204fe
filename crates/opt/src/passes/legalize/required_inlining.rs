//! Finds the functions that must be inlined for the module to be valid, and marks them [`Flags::MUST_INLINE`].

use glasswing_spirv::{Function, Id, InstId, Op, Section, StorageClass};

use super::needs_tracing;
use crate::ir::{Flags, Ir};

#[derive(Clone, Default)]
struct Calls {
    callers: Vec<usize>,
    /// The functions to which this one passes on a pointer that it was given.
    lent_to: Vec<usize>,
}

/// What holds for any function of the module. Where it does not, later passes need not look.
#[derive(Clone, Copy, Default)]
pub struct Findings {
    pub needs_tracing: bool,
    pub passes_references: bool,
}

pub fn mark_required_inlining(ir: &mut Ir, functions: &[Function]) -> Findings {
    let mut findings = Findings::default();
    let has_static_handles = ir.section(Section::Globals).iter().any(|&inst| is_static_handle(ir, ir[inst].result));
    let mut positions = ir.map();
    functions.iter().enumerate().for_each(|(at, function)| positions.set(ir[function.def].result, at));
    let mut calls = vec![Calls::default(); functions.len()];
    // Those that must go into their callers, and those that must go all the way into an entry point.
    let (mut into_caller, mut into_entry) = (Vec::new(), Vec::new());
    for (at, function) in functions.iter().enumerate() {
        if passes_handles(ir, function) {
            into_caller.push(at);
        }
        let mut needs_entry = false;
        for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
            if needs_tracing(ir, inst) {
                (needs_entry, findings.needs_tracing) = (true, true);
            }
            needs_entry |= has_static_handles && ir.ids(inst).any(|id| is_static_handle(ir, id));
            if ir[inst].op != Op::FunctionCall {
                continue;
            }
            let Some(callee) = positions.get(ir.arg(inst, 0)) else { continue };
            calls[callee].callers.push(at);
            let is_lent = |id: Id| ir.op_of(id) == Op::FunctionParameter && ir.is_logical_pointer(ir.type_of(id));
            if ir.ids(inst).any(is_lent) {
                calls[at].lent_to.push(callee);
            }
            if has_illegal_argument(ir, inst, &functions[callee]) {
                into_caller.push(callee);
            }
        }
        if needs_entry {
            into_entry.push(at);
        }
    }
    ir.recycle(positions);
    findings.passes_references = !into_caller.is_empty();
    // A function that is inlined only to reach the entry point is given valid arguments, and may pass them on.
    let for_entry = reachable(&calls, into_entry, |calls| &calls.callers);
    let for_caller = reachable(&calls, into_caller, |calls| &calls.lent_to);
    for (_, function) in functions.iter().enumerate().filter(|&(at, _)| for_entry[at] || for_caller[at]) {
        ir.add_flags(ir[function.def].result, Flags::MUST_INLINE);
    }
    findings
}

fn reachable(calls: &[Calls], mut pending: Vec<usize>, next: fn(&Calls) -> &Vec<usize>) -> Vec<bool> {
    let mut reached = vec![false; calls.len()];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut reached[at], true) {
            pending.extend(next(&calls[at]));
        }
    }
    reached
}

fn parameters<'a>(ir: &'a Ir, function: &'a Function) -> impl Iterator<Item = InstId> + 'a {
    function.params.iter().copied().filter(|&param| ir[param].op == Op::FunctionParameter)
}

/// Whether the function takes or returns a handle, other than a pointer to a plain local variable.
fn passes_handles(ir: &Ir, function: &Function) -> bool {
    let is_handle = |param: InstId| match ir.storage(ir[param].ty) {
        Some(StorageClass::Function) => ir.points_to_handle(ir[param].result),
        _ => ir.holds_handle(ir[param].ty),
    };
    ir.holds_handle(ir[function.def].ty) || parameters(ir, function).any(is_handle)
}

/// A pointer argument must be a whole variable of just the parameter's type.
fn has_illegal_argument(ir: &Ir, call: InstId, callee: &Function) -> bool {
    parameters(ir, callee).zip(ir.ids(call).skip(1)).any(|(param, argument)| {
        let is_declaration = matches!(ir.op_of(argument), Op::Variable | Op::FunctionParameter);
        ir.is_logical_pointer(ir[param].ty) && (!is_declaration || ir.type_of(argument) != ir[param].ty)
    })
}

fn is_static_handle(ir: &Ir, id: Id) -> bool {
    ir.storage(ir.type_of(id)) == Some(StorageClass::Private) && ir.points_to_handle(id)
}
