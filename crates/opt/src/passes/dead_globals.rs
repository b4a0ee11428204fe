//! Removes the variables, constants and types that nothing uses, with their names and decorations.
//!
//! What a pipeline may depend on stays: outputs, specialization constants, what reachable code once named, and every
//! binding if the caller asks.

use glasswing_spirv::{DebugInfo, Function, Id, InstId, Op, Operand, Section, StorageClass};

use crate::ir::{Flags, Ir};

/// An entry point's model and function come before its name, and its interface after.
const INTERFACE_START: usize = 2;

struct Marker<'a> {
    ir: &'a Ir,
    /// By id. Everything that is not a global counts as live if it is placed.
    live: Vec<bool>,
    pending: Vec<InstId>,
}

/// Notes the inputs and resources that the function names, so that a shader's interface does not hang on how much of
/// its code turns out dead.
pub fn note_declarations(ir: &mut Ir, function: &Function) {
    for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
        let pointer = ir.arg(inst, 0);
        if ir.op_of(pointer) == Op::Variable {
            ir.add_flags(pointer, Flags::NAMED);
        }
    }
}

pub fn remove_dead_globals(ir: &mut Ir, functions: &[Function], keep_bindings: bool) {
    let mut marker = Marker { ir, live: vec![false; ir.bound() as usize], pending: Vec::new() };
    marker.mark_roots(functions);
    // An unused binding stays out of the entry points' lists, or the application would have to bind it.
    let mut is_listed = marker.live.clone();
    marker.mark_bindings(keep_bindings || has_vendor_extension(ir));
    let mut live = marker.live;
    live[0] = true;
    let mut globals = std::mem::take(ir.section_mut(Section::Globals));
    globals.retain(|&inst| match ir[inst].op {
        Op::TypeForwardPointer => live[ir.arg(inst, 0).index()],
        _ => live[ir[inst].result.index()],
    });
    // A line that another follows at once describes nothing.
    globals.reverse();
    globals.dedup_by(|earlier, later| ir[*earlier].op == Op::Line && ir[*later].op == Op::Line);
    globals.reverse();
    forget_in_debug_info(ir, &mut globals, &live);
    for section in [Section::Names, Section::Decorations] {
        let mut insts = std::mem::take(ir.section_mut(section));
        insts.retain(|&inst| live[ir.arg(inst, 0).index()]);
        *ir.section_mut(section) = insts;
    }
    functions.iter().filter(|function| !function.blocks.is_empty()).for_each(|function| {
        ir.variables(function).iter().for_each(|&local| is_listed[ir[local].result.index()] = false);
    });
    *ir.section_mut(Section::Globals) = globals;
    for entry in ir.section(Section::EntryPoints).to_vec() {
        let stays = |&(at, operand): &(usize, &Operand)| {
            at < INTERFACE_START || operand.as_id().is_none_or(|id| is_listed[id.index()])
        };
        let operands: Vec<Operand> =
            ir.operands(entry).iter().enumerate().filter(stays).map(|(_, &operand)| operand).collect();
        ir.set_operands(entry, &operands);
    }
}

/// Makes debug information say "none" where it named a variable that is gone, or is now local.
fn forget_in_debug_info(ir: &mut Ir, globals: &mut Vec<InstId>, live: &[bool]) {
    let mut none = None;
    let mut at = 0;
    while let Some(&inst) = globals.get(at) {
        let count = if ir.debug_op(inst).is_some() { ir.operands(inst).len() } else { 0 };
        for operand in 0..count {
            let id = ir.arg(inst, operand);
            let is_local = ir.op_of(id) == Op::Variable && !ir.is_global_value(id);
            if is_local || !live[id.index()] {
                let none = *none.get_or_insert_with(|| {
                    globals.insert(at, ir.make_debug(DebugInfo::DebugInfoNone, &[]));
                    at += 1;
                    ir[globals[at - 1]].result
                });
                ir.operands_mut(inst)[operand] = none.into();
            }
        }
        at += 1;
    }
}

impl Marker<'_> {
    fn mark_roots(&mut self, functions: &[Function]) {
        let ir = self.ir;
        let code = || {
            functions.iter().flat_map(|function| {
                let body = function.blocks.iter().flat_map(|block| &block.insts);
                function.lines.iter().chain([&function.def]).chain(&function.params).chain(body).copied()
            })
        };
        code().for_each(|inst| self.live[ir[inst].result.index()] = true);
        code().for_each(|inst| self.mark_needs(inst));
        for section in [Section::Imports, Section::Strings, Section::ExecutionModes, Section::Trailer] {
            ir.section(section).iter().for_each(|&inst| self.keep(inst));
        }
        for &inst in ir.section(Section::Globals).iter().filter(|&&inst| is_root(ir, inst)) {
            self.keep(inst);
        }
        self.finish();
    }

    fn mark_bindings(&mut self, keep_all: bool) {
        let ir = self.ir;
        for &inst in ir.section(Section::Globals).iter().filter(|&&inst| is_binding(ir, inst)) {
            if keep_all || ir.has(ir[inst].result, Flags::NAMED) {
                self.keep(inst);
            }
        }
        self.finish();
    }

    fn finish(&mut self) {
        while let Some(inst) = self.pending.pop() {
            self.mark_needs(inst);
        }
    }

    fn keep(&mut self, inst: InstId) {
        self.live[self.ir[inst].result.index()] = true;
        self.pending.push(inst);
    }

    #[inline]
    fn mark(&mut self, id: Id) {
        if !std::mem::replace(&mut self.live[id.index()], true) {
            self.pending.extend(self.ir.def(id));
        }
    }

    fn mark_needs(&mut self, inst: InstId) {
        let ir = self.ir;
        let is_debug = ir.debug_op(inst).is_some();
        let is_weak = |id: Id| is_debug && matches!(ir.op_of(id), Op::Variable | Op::UntypedVariableKHR | Op::Function);
        self.mark(ir[inst].ty);
        ir.ids(inst).filter(|&id| !is_weak(id)).for_each(|id| self.mark(id));
        if ir.has(ir[inst].result, Flags::DECORATED) {
            ir.decorations_of(ir[inst].result)
                .iter()
                .flat_map(|&decoration| ir.ids(decoration))
                .for_each(|id| self.mark(id));
        }
    }
}

/// One vendor's extension may give bindings a meaning that we do not model, so such a module keeps them all.
fn has_vendor_extension(ir: &Ir) -> bool {
    let is_common = |name: String| ["SPV_KHR_", "SPV_EXT_", "SPV_GOOGLE_"].iter().any(|start| name.starts_with(start));
    !ir.section(Section::Extensions).iter().all(|&inst| is_common(ir.text(inst, 0)))
}

fn is_binding(ir: &Ir, inst: InstId) -> bool {
    use StorageClass as Class;
    let bound =
        [Class::UniformConstant, Class::Uniform, Class::StorageBuffer, Class::PushConstant, Class::AtomicCounter];
    ir[inst].op == Op::Variable && bound.contains(&Class(ir.word(inst, 0)))
}

fn is_root(ir: &Ir, inst: InstId) -> bool {
    match ir[inst].op {
        _ if ir.has(ir[inst].result, Flags::PINNED) => true,
        Op::Variable => match StorageClass(ir.word(inst, 0)) {
            StorageClass::Private | StorageClass::Workgroup => false,
            StorageClass::Input => ir.has(ir[inst].result, Flags::NAMED),
            _ => !is_binding(ir, inst),
        },
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::UntypedVariableKHR => true,
        op => op.entry().is_none(),
    }
}
