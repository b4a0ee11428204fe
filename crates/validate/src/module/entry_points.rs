//! The entry points, their modes, and the functions that each stage reaches.

use glasswing_spirv::{Capability, ExecutionMode, ExecutionModel, Id};

use super::{Inst, Module, Stages};

#[derive(Clone, Copy)]
pub struct EntryPoint<'a> {
    pub inst: Inst<'a>,
    pub model: ExecutionModel,
    pub stage: Stages,
    pub function: Id,
    pub name: &'a [u32],
    interface: &'a [u32],
}

impl<'a> EntryPoint<'a> {
    pub(super) fn new(inst: Inst<'a>) -> Self {
        let (model, name) = (ExecutionModel(inst.word(0)), inst.string_words(2));
        let interface = inst.words_from(2 + name.len());
        Self { inst, model, stage: Stages::of(model), function: inst.id(1), name, interface }
    }

    pub fn interface(&self) -> impl ExactSizeIterator<Item = Id> + use<'a> {
        self.interface.iter().map(|&word| Id(word))
    }
}

const DERIVATIVE_MODES: &[ExecutionMode] =
    &[ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];

impl<'a> Module<'a> {
    pub const INTERLOCK_MODES: &'static [ExecutionMode] = &[
        ExecutionMode::PixelInterlockOrderedEXT,
        ExecutionMode::PixelInterlockUnorderedEXT,
        ExecutionMode::SampleInterlockOrderedEXT,
        ExecutionMode::SampleInterlockUnorderedEXT,
        ExecutionMode::ShadingRateInterlockOrderedEXT,
        ExecutionMode::ShadingRateInterlockUnorderedEXT,
    ];

    /// The instruction that gives `entry` this mode. Its parameters start at operand 2.
    pub fn mode(&self, entry: &EntryPoint, mode: ExecutionMode) -> Option<&Inst<'a>> {
        let found = self.modes.binary_search_by_key(&(entry.function, mode.0), |inst| (inst.id(0), inst.word(1)));
        found.ok().map(|index| &self.modes[index])
    }

    pub fn count_modes(&self, entry: &EntryPoint, modes: &[ExecutionMode]) -> usize {
        modes.iter().filter(|&&mode| self.mode(entry, mode).is_some()).count()
    }

    fn marked_stage(&self, entry: &EntryPoint) -> Stages {
        let mut stages = entry.stage;
        // Without these, glslang leaves the grouping to the driver, and spirv-val lets it.
        let groupings = [Capability::ComputeDerivativeGroupQuadsKHR, Capability::ComputeDerivativeGroupLinearKHR];
        let can_group = entry.stage.intersects(Stages::WORKGROUPS) && groupings.iter().any(|&it| self.has(it));
        stages.set(Stages::LACKS_DERIVATIVES, can_group && self.count_modes(entry, DERIVATIVE_MODES) == 0);
        stages.set(Stages::LACKS_INTERLOCK, self.count_modes(entry, Self::INTERLOCK_MODES) == 0);
        stages.set(Stages::RECONVERGES, self.mode(entry, ExecutionMode::MaximallyReconvergesKHR).is_some());
        stages
    }

    /// Hands each stage down the calls. A function is visited again only when it gains a stage.
    pub(super) fn spread_stages(&mut self) {
        self.modes.sort_by_key(|inst| (inst.id(0), inst.word(1)));
        let start = |entry: &EntryPoint| (self.function_named(entry.function), self.marked_stage(entry));
        let mut pending: Vec<(usize, Stages)> = self.entry_points.iter().map(start).collect();
        while let Some((function, stages)) = pending.pop() {
            if function != 0 && !self.functions[function].stages.contains(stages) {
                self.functions[function].stages |= stages;
                pending.extend(self.callees(function).map(|callee| (callee, stages)));
            }
        }
    }
}
