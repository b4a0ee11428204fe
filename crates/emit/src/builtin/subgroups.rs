//! Operations across invocations.

use glasswing_spirv::{Capability, GroupOperation, Id, Op as S, Scope, operands};
use glasswing_tree::{Reduction, Scalar, ScalarClass};

use super::Call;
use crate::Emitter;
use crate::builder::{Ids, Operands, ids};

/// The first of three instructions for floats, the second for signed integers, and the third for the rest.
fn by_class(scalar: Scalar, [float, signed, unsigned]: [S; 3]) -> S {
    match scalar.class() {
        ScalarClass::Float => float,
        ScalarClass::Signed => signed,
        ScalarClass::Unsigned | ScalarClass::Bool => unsigned,
    }
}

impl Emitter<'_> {
    /// The operands that come before the values.
    fn group_operands(&mut self, operation: Option<GroupOperation>) -> Operands {
        let mut operands = ids(&[self.uint(Scope::Subgroup.0)]);
        operands.extend(operation.map(Into::into));
        operands
    }

    /// `last` is a constant that follows the arguments.
    pub(super) fn subgroup(
        &mut self,
        call: Call<'_>,
        instruction: S,
        operation: Option<GroupOperation>,
        last: Option<u32>,
    ) -> Id {
        let (mut values, mut operands) = (self.values(call.arguments), self.group_operands(operation));
        values.extend(last.map(|word| self.uint(word)));
        operands.extend(ids(&values));
        let ty = self.result_type(call);
        self.op(instruction, ty, &operands)
    }

    pub(super) fn subgroup_reduction(&mut self, call: Call<'_>, reduction: Reduction, operation: GroupOperation) -> Id {
        let scalar = self.argument_scalar(call, 0);
        let bits = |logical, bitwise| [if scalar == Scalar::Bool { logical } else { bitwise }; 3];
        let instructions = match reduction {
            Reduction::Add => [S::GroupNonUniformFAdd, S::GroupNonUniformIAdd, S::GroupNonUniformIAdd],
            Reduction::Mul => [S::GroupNonUniformFMul, S::GroupNonUniformIMul, S::GroupNonUniformIMul],
            Reduction::Min => [S::GroupNonUniformFMin, S::GroupNonUniformSMin, S::GroupNonUniformUMin],
            Reduction::Max => [S::GroupNonUniformFMax, S::GroupNonUniformSMax, S::GroupNonUniformUMax],
            Reduction::And => bits(S::GroupNonUniformLogicalAnd, S::GroupNonUniformBitwiseAnd),
            Reduction::Or => bits(S::GroupNonUniformLogicalOr, S::GroupNonUniformBitwiseOr),
            Reduction::Xor => bits(S::GroupNonUniformLogicalXor, S::GroupNonUniformBitwiseXor),
            Reduction::BitCount => [S::GroupNonUniformBallotBitCount; 3],
        };
        self.subgroup(call, by_class(scalar, instructions), Some(operation), None)
    }

    /// With `only_active`, the invocations need not all take part.
    pub(super) fn invocations(
        &mut self,
        call: Call<'_>,
        reduction: Reduction,
        operation: GroupOperation,
        only_active: bool,
    ) -> Id {
        self.capability(Capability::Groups);
        if only_active {
            self.extension("SPV_AMD_shader_ballot");
        }
        let instructions = match (reduction, only_active) {
            (Reduction::Min, false) => [S::GroupFMin, S::GroupSMin, S::GroupUMin],
            (Reduction::Max, false) => [S::GroupFMax, S::GroupSMax, S::GroupUMax],
            (_, false) => [S::GroupFAdd, S::GroupIAdd, S::GroupIAdd],
            (Reduction::Min, _) => [S::GroupFMinNonUniformAMD, S::GroupSMinNonUniformAMD, S::GroupUMinNonUniformAMD],
            (Reduction::Max, _) => [S::GroupFMaxNonUniformAMD, S::GroupSMaxNonUniformAMD, S::GroupUMaxNonUniformAMD],
            _ => [S::GroupFAddNonUniformAMD, S::GroupIAddNonUniformAMD, S::GroupIAddNonUniformAMD],
        };
        self.per_component(call, by_class(self.argument_scalar(call, 0), instructions), Some(operation))
    }

    /// These older instructions take only scalars.
    pub(super) fn per_component(&mut self, call: Call<'_>, instruction: S, operation: Option<GroupOperation>) -> Id {
        let (values, ty) = (self.values(call.arguments), self.result_type(call));
        let before = if operation.is_some() { self.group_operands(operation) } else { Operands::new() };
        let apply = |this: &mut Self, value: Id| {
            let operands = [&before[..], &operands![value], &ids(&values[1..])].concat();
            this.op(instruction, this.type_of(value), &operands)
        };
        if self.is_scalar_type(ty) {
            return apply(self, values[0]);
        }
        let size = self.part_count(ty);
        let each = |index| {
            let component = self.extract(values[0], index);
            apply(self, component)
        };
        let parts: Ids = (0..size).map(each).collect();
        self.construct(ty, &parts)
    }

    /// The instruction gives four words, of which `ballotARB` returns two as one number.
    pub(super) fn wide_ballot(&mut self, call: Call<'_>) -> Id {
        let (values, ty) = (self.values(call.arguments), self.vector_type(Scalar::Uint, 4));
        let words = self.op_ids(S::SubgroupBallotKHR, ty, &values);
        let (halves, ty) = ([0, 1].map(|index| self.extract(words, index)), self.vector_type(Scalar::Uint, 2));
        let (pair, ty) = (self.construct(ty, &halves), self.result_type(call));
        self.op(S::Bitcast, ty, &operands![pair])
    }
}
