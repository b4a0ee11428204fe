//! The operands of branches, merges and `OpPhi`. `flow` has checked their targets.

use glasswing_spirv::{Capability, LoopControl, Op, Version};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module, within_limit};
use crate::signature::{BOOL, INT};

const CODE: Code = Code::FLOW;

/// Pairs of loop controls that contradict each other.
const EXCLUSIVE: &[(LoopControl, LoopControl)] = &[
    (LoopControl::DontUnroll, LoopControl::Unroll),
    (LoopControl::DontUnroll, LoopControl::PeelCount),
    (LoopControl::DontUnroll, LoopControl::PartialCount),
];

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::BranchConditional => {
            condition(module, inst, BOOL)?;
            ensure!(matches!(inst.len(), 3 | 5), "a branch has two weights or none");
            let may_repeat = module.version < Version::V1_6;
            ensure!(may_repeat || inst.id(1) != inst.id(2), "from SPIR-V 1.6, the two targets of a branch must differ");
        }
        Op::Switch => {
            condition(module, inst, INT)?;
            let cases = (inst.len() - 2) / if module.operand(inst, 0).shape.width > 32 { 3 } else { 2 };
            within_limit(cases, module.options.limits.switch_branches, "the number of cases")?;
        }
        _ => loop_control(inst)?,
    }
    Ok(())
}

fn condition(module: &Module, inst: &Inst, want: crate::signature::Want) -> Checked {
    let value = module.operand(inst, 0);
    module.expect(inst, value, want, "condition")?;
    ensure!(value.at < inst.at, "{:?} is used before its definition", value.result);
    if value.block == 0 { Ok(()) } else { module.check_dominance(value, inst.block) }
}

fn loop_control(inst: &Inst) -> Checked {
    let control = LoopControl(inst.word(2));
    for &(one, other) in EXCLUSIVE {
        ensure!(!control.contains(one | other), "{one:?} and {other:?} contradict each other");
    }
    if control.contains(LoopControl::IterationMultiple) {
        let earlier = LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations;
        ensure!(inst.word(3 + (control.0 & earlier.0).count_ones() as usize) > 0, "IterationMultiple must be above 0");
    }
    Ok(())
}

/// For each predecessor of the current block, the position of the last `OpPhi` that named it.
#[derive(Default)]
pub struct Phis(Vec<u32>);

impl Phis {
    pub fn check(&mut self, module: &Module, inst: &Inst) -> Checked {
        let range = &module.block_of(inst).predecessors;
        let predecessors = &module.predecessors[range.start as usize..range.end as usize];
        let (given, count) = (inst.len() / 2, predecessors.len());
        ensure!(given == count, "OpPhi has {given} values, but its block has {count} predecessors");
        let is_handle = matches!(module.type_of(inst).op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage);
        ensure!(
            !is_handle || module.options.before_legalization || module.has(Capability::BindlessTextureNV),
            "OpPhi cannot choose between images or samplers"
        );
        self.0.resize(self.0.len().max(count), 0);
        for index in (0..inst.len()).step_by(2) {
            let (value, parent) = (module.operand(inst, index), module.operand(inst, index + 1));
            ensure!(value.is_value() && value.ty == inst.ty, "{:?} must have the result's type", value.result);
            let Some(position) = predecessors.binary_search(&parent.block).ok().filter(|_| parent.op == Op::Label)
            else {
                fail!("{:?} is not a block that branches to this one", parent.result)
            };
            ensure!(
                std::mem::replace(&mut self.0[position], inst.at) != inst.at,
                "OpPhi names {:?} twice",
                parent.result
            );
            if value.block != 0 && value.block != parent.block {
                module.check_dominance(value, parent.block)?;
            }
        }
        Ok(())
    }
}
