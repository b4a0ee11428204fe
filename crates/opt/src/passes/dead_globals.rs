//! Removes the variables, constants and types that nothing uses, with their names and decorations.
//!
//! What a pipeline may depend on stays: outputs, specialization constants, what reachable GLSL once named, and every
//! binding or input if the caller asks.

use glasswing_spirv::{Capability, DebugInfo, Function, Id, InstId, Op, Operand, Section, StorageClass};

use crate::Options;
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

pub fn remove_dead_globals(ir: &mut Ir, functions: &[Function], options: &Options) {
    let opened = &*ir;
    let mut marker = Marker { ir: opened, live: vec![false; ir.bound() as usize], pending: Vec::new() };
    marker.mark_roots(functions);
    let is_named = |variable: Id| opened.has(variable, Flags::NAMED);
    marker.keep_variables(|variable, class| {
        class == StorageClass::Input && (options.keep_interface || is_named(variable))
    });
    // An unused binding stays out of the entry points' lists, or the application would have to bind it.
    let mut is_listed = marker.live.clone();
    marker.keep_variables(|variable, class| is_bound(class) && (options.keep_bindings || is_named(variable)));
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
    let mut imports = std::mem::take(ir.section_mut(Section::Imports));
    imports.retain(|&inst| live[ir[inst].result.index()]);
    *ir.section_mut(Section::Imports) = imports;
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
        for section in [Section::Strings, Section::ExecutionModes, Section::Trailer] {
            ir.section(section).iter().for_each(|&inst| self.keep(inst));
        }
        for &inst in ir.section(Section::Globals).iter().filter(|&&inst| is_root(ir, inst)) {
            self.keep(inst);
        }
        self.finish();
    }

    fn keep_variables(&mut self, stays: impl Fn(Id, StorageClass) -> bool) {
        let ir = self.ir;
        for &inst in ir.section(Section::Globals) {
            if ir[inst].op == Op::Variable && stays(ir[inst].result, StorageClass(ir.word(inst, 0))) {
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

fn is_bound(class: StorageClass) -> bool {
    use StorageClass as Class;
    [Class::UniformConstant, Class::Uniform, Class::StorageBuffer, Class::PushConstant, Class::AtomicCounter]
        .contains(&class)
}

fn is_root(ir: &Ir, inst: InstId) -> bool {
    match ir[inst].op {
        _ if ir.has(ir[inst].result, Flags::PINNED) => true,
        Op::Variable => match StorageClass(ir.word(inst, 0)) {
            StorageClass::Private | StorageClass::Workgroup | StorageClass::Input => false,
            // An HLSL file may declare a shader record for its other entry points.
            StorageClass::ShaderRecordBufferKHR => {
                ir.has_capability(Capability::RayTracingKHR) || ir.has_capability(Capability::RayTracingNV)
            }
            class => !is_bound(class),
        },
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::UntypedVariableKHR => true,
        op => op.entry().is_none(),
    }
}
