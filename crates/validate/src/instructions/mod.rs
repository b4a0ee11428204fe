//! The rules that a signature cannot state. Each family of instructions has a file.

mod access_chains;
mod arithmetic;
mod atomics;
mod branches;
mod composites;
mod constants;
mod conversions;
pub mod cooperative_matrices;
mod cooperative_vectors;
mod debug;
mod extended;
mod functions;
mod groups;
mod image_operands;
mod images;
mod memory;
mod pointers;
mod preamble;
pub mod scopes;
mod tensors;
mod types;
mod variables;

use glasswing_spirv::{Class, Op};

use crate::fault::Checked;
use crate::module::{Holds, Inst, Module};
use crate::signature;

/// What the rules remember from one instruction to the next.
#[derive(Default)]
pub struct Checker<'m> {
    types: types::Declared<'m>,
    parameters: functions::Parameters,
    phis: branches::Phis,
}

impl<'m> Checker<'m> {
    #[inline]
    pub fn check(&mut self, module: &'m Module<'m>, inst: &'m Inst<'m>) -> Checked {
        if inst.is_type() {
            return self.types.check(module, inst);
        }
        if inst.holds.intersects(Holds::LOGICAL_POINTER | Holds::VOID) {
            pointers::check_result(module, inst)?;
        }
        match inst.op {
            Op::Load => memory::load(module, inst),
            Op::Store => memory::store(module, inst),
            Op::AccessChain | Op::InBoundsAccessChain => access_chains::check(module, inst),
            Op::CompositeExtract => composites::extract(module, inst),
            Op::CompositeInsert => composites::insert(module, inst),
            Op::CompositeConstruct => composites::construct(module, inst),
            Op::VectorShuffle => composites::shuffle(module, inst),
            Op::Select => composites::select(module, inst),
            Op::Variable | Op::UntypedVariableKHR => variables::check(module, inst),
            Op::Phi => self.phis.check(module, inst),
            Op::Branch | Op::SelectionMerge | Op::Name | Op::Decorate => Ok(()),
            Op::Constant => constants::check_width(module, inst),
            Op::BranchConditional | Op::Switch | Op::LoopMerge => branches::check(module, inst),
            Op::Function | Op::FunctionParameter | Op::Label | Op::FunctionEnd => self.parameters.check(module, inst),
            Op::FunctionCall => functions::call(module, inst),
            Op::Return | Op::ReturnValue => functions::exit(module, inst),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::check(module, inst),
            _ => signature::check(module, inst).and_then(|()| check_family(module, inst)),
        }
    }
}

fn check_family(module: &Module, inst: &Inst) -> Checked {
    let class = inst.op.entry().map_or(Class::Reserved, |entry| entry.class());
    match class {
        Class::RelationalOrLogical => Ok(()),
        Class::Derivative => arithmetic::derivative(module, inst),
        Class::Atomic | Class::Barrier => atomics::check(module, inst),
        Class::NonUniform => groups::check(module, inst),
        Class::Arithmetic | Class::Bit if inst.op < Op::Phi => arithmetic::check(module, inst),
        // Extensions put their instructions in any class, so each family picks out its own.
        _ => {
            const FAMILIES: &[fn(&Module, &Inst) -> Checked] = &[
                conversions::check,
                images::check,
                constants::check,
                preamble::check,
                debug::check,
                types::forward_pointer,
                arithmetic::check,
                composites::check,
                memory::check,
                access_chains::check_rare,
                pointers::check,
                groups::check,
                atomics::check,
                cooperative_matrices::check,
                cooperative_vectors::check,
                tensors::check,
            ];
            FAMILIES.iter().try_for_each(|family| family(module, inst))
        }
    }
}
