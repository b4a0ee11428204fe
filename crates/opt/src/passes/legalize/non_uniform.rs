//! Carries `NonUniform` from an index to the resource that it picks, where Vulkan wants it, and declares what that needs.
//!
//! The two may first meet after inlining, or only through variables and calls.

use glasswing_spirv::{Capability, Function, Id, InstId, Op, Version};

use crate::ir::{Effect, Flags, IdMap, Ir, is_chain};

/// After this many sweeps without an end, every index that is not constant counts as non-uniform.
const MAX_SWEEPS: usize = 16;

pub fn mark_non_uniform(ir: &mut Ir, functions: &[Function]) {
    let insts = || functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts).copied();
    if !ir.has_non_uniform {
        return;
    }
    let mut varying = Varying { ids: ir.map(), positions: ir.map(), changed: true };
    functions.iter().enumerate().for_each(|(at, function)| varying.positions.set(ir[function.def].result, at));
    for _ in 0..MAX_SWEEPS {
        if std::mem::take(&mut varying.changed) {
            functions.iter().for_each(|function| varying.sweep(ir, function, functions));
        }
    }
    let mut is_used = false;
    for inst in insts() {
        let result = ir[inst].result;
        if is_chain(ir[inst].op) {
            let varies = |&index: &Id| varying.ids.has(index) || (varying.changed && !ir.is_global_value(index));
            if let Some(descriptor) = ir.descriptor_array(ir.root(result))
                && (ir.path(result).first().is_some_and(varies) || ir.has(result, Flags::NON_UNIFORM))
            {
                ir.add_flags(result, Flags::NON_UNIFORM);
                if ir.path(result).first().is_some_and(|&index| !ir.is_constant(index)) {
                    descriptor.non_uniform_indexing().into_iter().for_each(|capability| require(ir, capability));
                }
            }
        } else if ir.derives_handle(inst)
            && ir.ids(inst).any(|id| ir.is_handle(ir.type_of(id)) && ir.has(id, Flags::NON_UNIFORM))
        {
            ir.add_flags(result, Flags::NON_UNIFORM);
        }
        is_used |= ir.has(result, Flags::NON_UNIFORM);
    }
    if is_used {
        require(ir, Capability::ShaderNonUniform);
    }
    ir.recycle(varying.ids);
    ir.recycle(varying.positions);
}

/// The values, variables and functions' results that are computed from a non-uniform value.
struct Varying {
    ids: IdMap,
    /// The position of each function.
    positions: IdMap,
    changed: bool,
}

impl Varying {
    fn add(&mut self, id: Id) {
        self.changed |= !self.ids.has(id);
        self.ids.set(id, 0);
    }

    fn sweep(&mut self, ir: &Ir, function: &Function, functions: &[Function]) {
        for &inst in function.blocks.iter().flat_map(|block| &block.insts) {
            let result = ir[inst].result;
            if ir.has(result, Flags::NON_UNIFORM) {
                self.add(result);
            }
            match ir[inst].op {
                Op::Store if self.ids.has(ir.arg(inst, 1)) => self.add(ir.root(ir.arg(inst, 0))),
                Op::Load if self.ids.has(ir.root(ir.arg(inst, 0))) => self.add(result),
                Op::ReturnValue if self.ids.has(ir.arg(inst, 0)) => self.add(ir[function.def].result),
                Op::FunctionCall => self.call(ir, inst, functions),
                Op::Store | Op::Load => {}
                // What a resource holds says nothing of how it was picked.
                _ if ir.ids(inst).any(|id| ir.holds_handle(ir.type_of(id))) => {}
                op if (op == Op::Phi || ir.effect(inst) == Effect::Pure) && ir.ids(inst).any(|id| self.ids.has(id)) => {
                    self.add(result);
                }
                _ => {}
            }
        }
    }

    fn call(&mut self, ir: &Ir, call: InstId, functions: &[Function]) {
        let Some(callee) = self.positions.get(ir.arg(call, 0)) else { return };
        if self.ids.has(ir.arg(call, 0)) {
            self.add(ir[call].result);
        }
        let params = functions[callee].params.iter().filter(|&&param| ir[param].op == Op::FunctionParameter);
        for (param, argument) in params.map(|&param| ir[param].result).zip(ir.ids(call).skip(1)) {
            if self.ids.has(argument) {
                self.add(param);
            } else if self.ids.has(param) && ir.is_logical_pointer(ir.type_of(param)) {
                self.add(argument);
            }
        }
    }
}

fn require(ir: &mut Ir, capability: Capability) {
    if ir.add_capability(capability).is_some() && ir.version < Version::V1_5 {
        ir.add_extension("SPV_EXT_descriptor_indexing");
    }
}
