//! Finds what legalization has left that SPIR-V cannot express, and says where and why.

use glasswing_base::{Code, Diagnostics, Span};
use glasswing_spirv::{Class, Function, Id, InstId, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::constants::interpolates_copy;
use crate::codes::{NOT_AN_INPUT, UNRESOLVED_RESOURCE, UNSET_RESOURCE, WRONG_MEMORY};
use crate::ir::{Flags, Ir, Memory, is_chain};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Problem {
    code: Code,
    message: &'static str,
    advice: &'static str,
}

const NOT_INLINED: Problem = Problem {
    code: UNRESOLVED_RESOURCE,
    message: "this call passes a resource or an object by reference, but cannot be inlined",
    advice: "inlining stops at 2,000,000 instructions in a module, and at 1,000 levels of nesting",
};
const CHOSEN: Problem = Problem {
    code: UNRESOLVED_RESOURCE,
    message: "cannot tell at compile time which resource is used here",
    advice: "choose among at most 64 resources, or index one global array of them",
};
const KEPT: Problem = Problem {
    code: UNRESOLVED_RESOURCE,
    message: "a resource cannot be kept here",
    advice: "SPIR-V has no variables that hold resources, so each must be traced to its global",
};
const IN_STRUCT: Problem = Problem {
    code: UNRESOLVED_RESOURCE,
    message: "the resource that is used here is a member of a global struct, which cannot be bound",
    advice: "declare it as a global of its own",
};
const UNSET: Problem = Problem {
    code: UNRESOLVED_RESOURCE,
    message: "the resource that is used here was never given a value",
    advice: "assign a global resource to it first",
};
const COPIED_QUERY: Problem = Problem {
    code: UNRESOLVED_RESOURCE,
    message: "a ray query cannot be copied",
    advice: "keep it in one variable, and pass that",
};
const INTERPOLATED: Problem = Problem {
    code: NOT_AN_INPUT,
    message: "this value is interpolated, but is not an input of the shader",
    advice: "pass the input itself, unchanged",
};
const READ_ONLY: Problem = Problem {
    code: WRONG_MEMORY,
    message: "this writes to an object that is read-only",
    advice: "copy the object to a local variable first",
};
const LOCAL_ATOMIC: Problem = Problem {
    code: WRONG_MEMORY,
    message: "this atomic operation is on a local or static variable",
    advice: "atomics work on `groupshared` variables, writable buffers and writable textures",
};
const OTHER_SHAPE: Problem = Problem {
    code: WRONG_MEMORY,
    message: "the object that is accessed here has another shape in its buffer",
    advice: "copy the object to a local variable first",
};

/// Whether a handle still goes through a variable or a choice.
pub fn has_loose_handles(ir: &Ir, function: &Function) -> bool {
    function.blocks.iter().flat_map(|block| &block.insts).any(|&inst| keeps_handle(ir, inst))
}

pub struct Reporter<'a> {
    diagnostics: &'a mut Diagnostics,
    /// The places already reported: several entry points may reach one.
    reported: FxHashSet<u32>,
}

impl<'a> Reporter<'a> {
    pub fn new(diagnostics: &'a mut Diagnostics) -> Self {
        Self { diagnostics, reported: FxHashSet::default() }
    }

    /// Reports one problem of each function. Calls come first, since the others may follow from them.
    pub fn check(&mut self, ir: &Ir, functions: &[Function]) {
        let defined = functions.iter().filter(|function| !function.blocks.is_empty());
        let illegal: FxHashSet<Id> =
            defined.map(|function| ir[function.def].result).filter(|&id| ir.has(id, Flags::MUST_INLINE)).collect();
        let is_illegal_call = |inst: InstId| ir[inst].op == Op::FunctionCall && illegal.contains(&ir.arg(inst, 0));
        if !illegal.is_empty()
            && functions
                .iter()
                .any(|function| self.report(ir, function, |inst| is_illegal_call(inst).then_some(NOT_INLINED)))
        {
            return;
        }
        for function in functions {
            // A use says more than the moves that lead to it.
            if !self.report(ir, function, |inst| problem_of_use(ir, inst)) {
                self.report(ir, function, |inst| keeps_handle(ir, inst).then_some(KEPT));
            }
        }
    }

    pub fn warn_of_unset(&mut self, ir: &Ir, accesses: &[InstId]) {
        for start in accesses.iter().map(|&access| ir[access].location).filter(|&start| self.reported.insert(start)) {
            self.diagnostics.warning(UNSET_RESOURCE, span_at(start), UNSET.message).note(UNSET.advice);
        }
    }

    /// Reports the first instruction that has a problem. Says whether there was one.
    fn report(&mut self, ir: &Ir, function: &Function, problem_of: impl Fn(InstId) -> Option<Problem>) -> bool {
        let insts = || function.blocks.iter().flat_map(|block| &block.insts).copied();
        let Some((at, problem)) = insts().enumerate().find_map(|(at, inst)| Some((at, problem_of(inst)?))) else {
            return false;
        };
        let start = insts().skip(at).chain(insts().rev()).map(|inst| ir[inst].location).find(|&start| start != 0);
        let start = start.unwrap_or(0);
        if self.reported.insert(start) {
            self.diagnostics.error(problem.code, span_at(start), problem.message).note(problem.advice);
        }
        true
    }
}

fn span_at(location: u32) -> Span {
    if location == 0 { Span::NONE } else { Span::new(location, location + 1) }
}

/// Whether `inst` puts a handle where SPIR-V has none.
#[inline]
fn keeps_handle(ir: &Ir, inst: InstId) -> bool {
    match ir[inst].op {
        Op::Variable | Op::Store | Op::Phi | Op::Select | Op::CompositeConstruct | Op::CompositeInsert => {
            ir.moves_handle(inst)
        }
        Op::ReturnValue => ir.is_logical_pointer(ir.type_of(ir.arg(inst, 0))),
        _ => false,
    }
}

fn problem_of_use(ir: &Ir, inst: InstId) -> Option<Problem> {
    let op = ir[inst].op;
    // These compute with plain values alone.
    if (Op::SNegate..=Op::FwidthCoarse).contains(&op) || (Op::LoopMerge..=Op::Switch).contains(&op) {
        return None;
    }
    if interpolates_copy(ir, inst) {
        return Some(INTERPOLATED);
    }
    let only_moves =
        ir.moves_handle(inst) && op != Op::FunctionCall && (is_chain(op) || op == Op::Load || !ir.derives_handle(inst));
    if only_moves || ir.debug_op(inst).is_some() {
        return None;
    }
    let handles = ir.ids(inst).filter(|&id| ir.holds_handle(ir.type_of(id)));
    handles.into_iter().find_map(|handle| problem_of_handle(ir, handle, op)).or_else(|| problem_of_access(ir, inst))
}

fn problem_of_handle(ir: &Ir, handle: Id, user: Op) -> Option<Problem> {
    let root = ir.root(handle);
    match ir.op_of(root) {
        Op::Undef if ir.is_logical_pointer(ir.type_of(root)) || user == Op::ImageTexelPointer => Some(UNSET),
        // A buffer's address may be chosen freely.
        _ if !ir.holds_handle(ir.type_of(root)) => None,
        Op::Phi | Op::Select | Op::CompositeExtract | Op::CompositeConstruct | Op::CompositeInsert => Some(CHOSEN),
        Op::Load if ir.is_logical_pointer(ir.type_of(root)) => Some(CHOSEN),
        Op::Load => problem_of_handle(ir, ir.arg_of(root, 0), Op::Load),
        Op::Variable if ir.memory(root) == Memory::Own && ir.points_to_handle(handle) => Some(CHOSEN),
        Op::Variable if is_struct_of_resources(ir, root) => Some(IN_STRUCT),
        _ => None,
    }
}

fn is_struct_of_resources(ir: &Ir, variable: Id) -> bool {
    let mut ty = ir.pointee(ir.type_of(variable));
    while matches!(ir.op_of(ty), Op::TypeArray | Op::TypeRuntimeArray) {
        ty = ir.arg_of(ty, 0);
    }
    ir.op_of(ty) == Op::TypeStruct && ir.has(ty, Flags::RESOURCE) && ir.is_global_value(variable)
}

/// What is wrong with the memory that a load, a store or an atomic was traced to.
fn problem_of_access(ir: &Ir, inst: InstId) -> Option<Problem> {
    let (op, pointer) = (ir[inst].op, ir.arg(inst, 0));
    let stored = Some(ir.pointee(ir.type_of(pointer))).filter(|stored| stored.is_some())?;
    let is_atomic =
        !matches!(op, Op::Load | Op::Store) && op.entry().is_some_and(|entry| entry.class() == Class::Atomic);
    let is_local = matches!(ir.storage(ir.type_of(pointer))?, StorageClass::Function | StorageClass::Private);
    let writes = op == Op::Store || (is_atomic && op != Op::AtomicLoad);
    match op {
        _ if writes && ir.memory(pointer) == Memory::ReadOnly => Some(READ_ONLY),
        _ if is_atomic && is_local => Some(LOCAL_ATOMIC),
        Op::Store if ir.op_of(stored) == Op::TypeRayQueryKHR => Some(COPIED_QUERY),
        Op::Store if ir.type_of(ir.arg(inst, 1)) != stored => Some(OTHER_SHAPE),
        Op::Load if ir[inst].ty != stored => Some(OTHER_SHAPE),
        _ => None,
    }
}
