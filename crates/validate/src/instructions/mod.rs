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
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::IAdd => signature::check(module, inst),
            Op::Variable | Op::UntypedVariableKHR => variables::check(module, inst),
            Op::Phi => self.phis.check(module, inst),
            Op::Branch | Op::SelectionMerge | Op::Name | Op::Decorate | Op::MemberDecorate => Ok(()),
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

type Family = fn(&Module, &Inst) -> Checked;

/// Extensions put their instructions in any class, so each of these picks out its own.
const FAMILIES: &[Family] = &[
    conversions::check,
    images::check,
    constants::check,
    types::forward_pointer,
    arithmetic::check,
    composites::check,
    memory::check,
    access_chains::check_rare,
    pointers::check,
    groups::check,
    atomics::check,
    preamble::check,
    cooperative_matrices::check,
    cooperative_vectors::check,
    tensors::check,
];

#[inline]
fn check_family(module: &Module, inst: &Inst) -> Checked {
    const LAST_CORE_OPCODE: Op = Op::PtrDiff;
    let class = inst.op.entry().filter(|_| inst.op <= LAST_CORE_OPCODE).map_or(Class::Reserved, |entry| entry.class());
    match class {
        Class::Arithmetic | Class::Bit => arithmetic::check(module, inst),
        Class::RelationalOrLogical | Class::Annotation | Class::ControlFlow => Ok(()),
        Class::Conversion => conversions::check(module, inst),
        Class::Image => images::check(module, inst),
        Class::ConstantCreation => constants::check(module, inst),
        Class::Debug => debug::check(module, inst),
        Class::ModeSetting | Class::Extension => preamble::check(module, inst),
        Class::Derivative => arithmetic::derivative(module, inst),
        Class::Atomic | Class::Barrier => atomics::check(module, inst),
        Class::NonUniform => groups::check(module, inst),
        _ => FAMILIES.iter().try_for_each(|family| family(module, inst)),
    }
}
