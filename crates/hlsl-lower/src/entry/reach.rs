//! One file may hold several stages, so some things count only in the functions that the entry point reaches.

use glasswing_base::Span;
use glasswing_lang::{Stage, Stages};
use glasswing_spirv::ExecutionMode;
use glasswing_tree::{CallSite, FunctionId, SpirvEnumerant, Storage, Unit, VariableId};
use rustc_hash::FxHashSet;

use crate::Lowerer;

/// What a call or a statement means for the whole stage.
pub enum Effect {
    /// A call that this stage may not make.
    WrongStage { span: Span, message: String },
    /// A `discard` in a stage that has none.
    Discard(Span),
    /// `vk::ext_execution_mode`
    Mode(SpirvEnumerant),
    /// What a `DispatchMesh` passes on.
    TaskPayload(VariableId),
}

impl Effect {
    pub(super) fn mode(&self) -> Option<&SpirvEnumerant> {
        if let Effect::Mode(mode) = self { Some(mode) } else { None }
    }
}

pub(super) struct Conditional {
    /// Where it stands; `None` is the initializer of a global.
    function: Option<FunctionId>,
    pub effect: Effect,
}

/// The functions that the entry point and the initializers of globals call, directly or not.
pub(super) struct Reached(FxHashSet<FunctionId>);

impl Reached {
    fn new(unit: &Unit, entry_point: FunctionId) -> Reached {
        let mut reached = FxHashSet::default();
        let mut pending: Vec<_> = unit.functions[entry_point].calls.iter().chain(&unit.global_calls).collect();
        while let Some(&CallSite { callee, .. }) = pending.pop() {
            if reached.insert(callee) {
                pending.extend(&unit.functions[callee].calls);
            }
        }
        Reached(reached)
    }

    pub fn contains(&self, function: Option<FunctionId>) -> bool {
        function.is_none_or(|function| self.0.contains(&function))
    }
}

impl Lowerer<'_> {
    /// Keeps `effect` until it is known whether the function in the making runs.
    pub fn if_reached(&mut self, effect: Effect) {
        self.entry.conditional.push(Conditional { function: self.flow.function, effect });
    }

    /// Gives whether this is one of `stages`. If not, it is an error to reach the call.
    pub fn needs_stage(&mut self, stages: Stages, name: &str, span: Span) -> bool {
        let is_allowed = stages.contains(self.stage());
        if !is_allowed {
            let message = format!("a {} shader cannot call `{name}`", self.stage().name());
            self.if_reached(Effect::WrongStage { span, message });
        }
        is_allowed
    }

    pub(super) fn apply_reached_effects(&mut self, entry_point: FunctionId) {
        let may_need_quads = self.rules.has_dxc_instructions && self.stage() != Stage::Fragment;
        if !may_need_quads && self.entry.conditional.is_empty() {
            return;
        }
        let reached = Reached::new(self.unit, entry_point);
        if may_need_quads {
            self.settle_derivatives(&reached);
        }
        for Conditional { function, effect } in std::mem::take(&mut self.entry.conditional) {
            if reached.contains(function) {
                self.apply_effect(effect);
            }
        }
    }

    fn apply_effect(&mut self, effect: Effect) {
        match effect {
            Effect::WrongStage { span, message } => _ = error!(self, WRONG_STAGE, span, "{message}"),
            Effect::Discard(span) => _ = error!(self, MISPLACED, span, "only a pixel shader can discard"),
            Effect::Mode(mode) => {
                self.require_for(ExecutionMode(mode.number).entry());
                self.unit.modes.spirv_modes.push(mode);
            }
            Effect::TaskPayload(payload) => {
                self.unit.variables[payload].qualifiers.storage = Storage::TaskPayloadShared
            }
        }
    }
}
