//! Derivatives outside pixel shaders, which need the threads grouped into quads.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::{Lowering, ModeFlags, NodeKind, Op, Sampling};

use super::reach::Reached;
use crate::Lowerer;

impl Lowerer<'_> {
    /// Asks for quads if one of `functions` needs them.
    pub(super) fn settle_derivatives(&mut self, functions: &Reached) {
        let has_quads = self.stage() == Stage::Compute && self.derivative_grouping().is_some();
        let quad_operation = self.entry.stages.quad_operation.filter(|_| has_quads);
        if let Some(span) = self.first_derivative(functions).or(quad_operation) {
            self.group_for_derivatives(span);
        }
    }

    /// Where one of `functions` takes a derivative, or samples at the level that derivatives give.
    fn first_derivative(&self, functions: &Reached) -> Option<Span> {
        let mut found = None;
        for function in self.unit.functions.handles().filter(|&it| functions.contains(Some(it))) {
            let Some(body) = self.unit.functions[function].body else { continue };
            self.unit.walk(body, |node| {
                let NodeKind::Operation { op, .. } = self.unit[node].kind else { return };
                let derives = match op.lowering() {
                    Lowering::Texture(form) => {
                        !form.intersects(Sampling::LOD | Sampling::GRAD | Sampling::FETCH | Sampling::GATHER)
                    }
                    // Elsewhere it may stand in code that the optimizer removes.
                    lowering => {
                        (matches!(lowering, Lowering::Derivative(_)) && self.has_groups()) || op == Op::TextureQueryLod
                    }
                };
                found = found.or(derives.then(|| self.span(node)));
            });
        }
        found
    }

    fn has_groups(&self) -> bool {
        matches!(self.stage(), Stage::Compute | Stage::Task | Stage::Mesh)
    }

    /// Shader model 6.6 makes quads of four threads in a row, or of two by two.
    fn derivative_grouping(&self) -> Option<ModeFlags> {
        match self.unit.modes.local_size.map(|size| size.unwrap_or(1)) {
            [x, 1, 1] if x.is_multiple_of(4) => Some(ModeFlags::DERIVATIVE_GROUP_LINEAR),
            [x, y, _] if x.is_multiple_of(2) && y.is_multiple_of(2) => Some(ModeFlags::DERIVATIVE_GROUP_QUADS),
            _ => None,
        }
    }

    fn group_for_derivatives(&mut self, span: Span) {
        if !self.has_groups() {
            error!(self, WRONG_STAGE, span, "a {} shader has no derivatives", self.stage().name())
                .note("`SampleLevel` and `SampleGrad` need none");
            return;
        }
        let Some(grouping) = self.derivative_grouping() else {
            let message = "derivatives need a group of 4N by 1 by 1 threads, or of even width and height";
            error!(self, BAD_ENTRY_POINT, span, "{message}");
            return;
        };
        self.unit.modes.flags |= grouping;
        if self.stage() != Stage::Compute || self.allows_extension("SPV_KHR_compute_shader_derivatives") {
            self.unit.modes.flags |= ModeFlags::DERIVATIVE_GROUP_KHR;
        }
    }
}
