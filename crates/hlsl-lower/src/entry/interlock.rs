//! Rasterizer-ordered views. The whole of a pixel shader that uses one is a critical section.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_spirv::{Capability, ExecutionMode, Op};
use glasswing_tree::{BuiltIn, SpirvEnumerant, Type};

use crate::Lowerer;
use crate::expression::Nodes;

fn is_interlock(mode: &SpirvEnumerant) -> bool {
    (ExecutionMode::PixelInterlockOrderedEXT.0..=ExecutionMode::ShadingRateInterlockUnorderedEXT.0)
        .contains(&mode.number)
}

impl Lowerer<'_> {
    pub(super) fn guard_ordered_accesses(&mut self, body: &mut Nodes, span: Span) {
        if !self.entry.stages.has_ordered_access || self.stage() != Stage::Fragment {
            return;
        }
        let called_modes = self.entry.conditional.iter().filter_map(|conditional| conditional.effect.mode());
        if !self.unit.modes.spirv_modes.iter().chain(called_modes).any(is_interlock) {
            self.add_interlock_mode();
        }
        self.require_extension("SPV_EXT_fragment_shader_interlock");
        body.insert(0, self.instruction(Op::BeginInvocationInterlockEXT, &[], Type::VOID, span));
        body.push(self.instruction(Op::EndInvocationInterlockEXT, &[], Type::VOID, span));
    }

    /// The inputs that the shader reads say what it runs once for.
    fn add_interlock_mode(&mut self) {
        let reads = |built_in| self.entry.inputs.contains_key(&built_in);
        let (mode, capability) = if reads(BuiltIn::ShadingRateKhr) {
            (ExecutionMode::ShadingRateInterlockOrderedEXT, Capability::FragmentShaderShadingRateInterlockEXT)
        } else if reads(BuiltIn::SampleId) {
            (ExecutionMode::SampleInterlockOrderedEXT, Capability::FragmentShaderSampleInterlockEXT)
        } else {
            (ExecutionMode::PixelInterlockOrderedEXT, Capability::FragmentShaderPixelInterlockEXT)
        };
        self.add_execution_mode(mode, &[]);
        self.require_capability(capability);
    }
}
