//! Wave intrinsics, and those that read a built-in variable.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::{BuiltIn, Flags, NodeId, Op, Qualifiers, Scalar, Storage, Type, Variable};

use super::{Built, Call};
use crate::Lowerer;
use crate::expression::Nodes;

impl Lowerer<'_> {
    pub(super) fn read_lane(&mut self, call: Call<'_>, op: Op) -> Built {
        let &[value, lane] = call.arguments else { return None };
        let (ty, lane) = (Some(self.ty(value)).filter(|ty| ty.is_numeric())?, self.fitted(lane, Type::UINT)?);
        Some(self.each(op, &[value, lane], ty, call.span))
    }

    /// HLSL answers for each component, and SPIR-V for the whole.
    pub(super) fn all_equal(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let test = |this: &mut Self, value: &[NodeId]| this.operation(Op::SubgroupAllEqual, value, Type::BOOL, span);
        self.by_components(arguments, ty.with_component(Scalar::Bool), test)
    }

    pub(super) fn ballot(&mut self, arguments: &[NodeId], _: Type, span: Span, count: Option<Op>) -> NodeId {
        let ballot = self.operation(Op::SubgroupBallot, arguments, Type::vector(Scalar::Uint, 4), span);
        count.map_or(ballot, |op| self.operation(op, &[ballot], Type::UINT, span))
    }

    /// An intrinsic without arguments that reads an input of the stage.
    pub fn system_value(&mut self, call: Call<'_>, name: &str, built_in: BuiltIn, ty: Type) -> Built {
        Some(self.read_built_in(name, built_in, ty, call.span))
    }

    pub fn read_built_in(&mut self, name: &str, built_in: BuiltIn, ty: Type, span: Span) -> NodeId {
        let variable = self.entry.inputs.get(&built_in).copied().unwrap_or_else(|| {
            let flags = if self.stage() == Stage::Fragment { Flags::FLAT } else { Flags::empty() };
            let qualifiers = Qualifiers { built_in: Some(built_in), ..Qualifiers::new(Storage::In).with(flags) };
            let name = self.intern(name);
            self.unit.variables.push(Variable::new(name, ty, qualifiers, Span::NONE))
        });
        self.entry.inputs.insert(built_in, variable);
        self.unit.add_symbol(variable, span)
    }

    pub(super) fn note_wave_operation(&mut self, call: Call<'_>) {
        if self.rules.refuses_ill_formed && !self.at_least(3) {
            error!(self, UNSUPPORTED, call.span, "`{}` needs Vulkan 1.1 or later", call.name)
                .note("add `-fspv-target-env=vulkan1.1`");
        }
    }

    /// `QuadAll` and `QuadAny`. Their own instructions need an extension.
    pub(super) fn quad_vote(&mut self, arguments: &[NodeId], ty: Type, span: Span, op: Op) -> NodeId {
        if !self.rules.has_dxc_instructions || self.allows_extension("SPV_KHR_quad_control") {
            return self.built_in(
                if op == Op::LogicalAnd { Op::SubgroupQuadAll } else { Op::SubgroupQuadAny },
                arguments,
                ty,
                span,
            );
        }
        let (mut steps, mut vote) = (Nodes::new(), arguments[0]);
        for swap in [Op::SubgroupQuadSwapHorizontal, Op::SubgroupQuadSwapVertical] {
            let own = self.save("@vote", vote, &mut steps);
            let other = self.again(own);
            let other = self.built_in(swap, &[other], ty, span);
            let other = self.save("@vote", other, &mut steps);
            vote = self.binary(op, own, other, span);
        }
        self.after(steps, vote)
    }
}
