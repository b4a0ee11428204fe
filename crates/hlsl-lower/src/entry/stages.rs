//! The parameters of ray tracing and mesh entry points, and the calls that only some stages may make.
//!
//! Such a parameter becomes a global variable, not a copy of one: a ray's shader may end in the middle of a call, and
//! each invocation of a mesh shader writes only some of the outputs.

use glasswing_base::Span;
use glasswing_lang::{Behavior, Extension, Stage, Stages};
use glasswing_spirv::{Capability, ExecutionMode};
use glasswing_tree::{
    BuiltIn, FunctionId, Lowering, ModeFlags, NodeKind, Op, Qualifiers, Sampling, SpirvEnumerant, Storage, Type,
    VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mesh::{MeshOutput, ROLES};
use crate::Lowerer;
use crate::declare::Parameter;
use crate::expression::Nodes;
use crate::hlsl::Modifiers;

#[derive(Default)]
pub struct StageState {
    /// By the parameter that stands for each, in any function.
    pub(super) mesh_outputs: FxHashMap<VariableId, MeshOutput>,
    /// The parameter that stands for the flat array of indices.
    pub(super) nv_indices: Option<VariableId>,
    /// The calls that this stage may not make, with the function that each stands in and what is wrong.
    misplaced: Vec<(Option<FunctionId>, Span, String)>,
    /// The variables through which calls pass a value of some type to another stage.
    pub channels: FxHashMap<(Storage, Type), VariableId>,
    /// What each `DispatchMesh` passes on, with the function that it stands in.
    pub task_payloads: Vec<(Option<FunctionId>, VariableId)>,
    /// Each `vk::ext_execution_mode`, with the function that it stands in.
    pub modes: Vec<(Option<FunctionId>, SpirvEnumerant)>,
    /// A rasterizer-ordered resource is used.
    pub has_ordered_access: bool,
    /// Where a function first works on quads.
    pub quad_operation: Option<Span>,
}

/// What the parameters of a ray tracing stage are, in their order, and how to say so.
fn ray_parameters(stage: Stage) -> (&'static [Storage], &'static str) {
    match stage {
        Stage::AnyHit | Stage::ClosestHit => {
            (&[Storage::RayPayloadIn, Storage::HitAttribute], "an `inout` payload, and then the hit's attributes")
        }
        Stage::Miss => (&[Storage::RayPayloadIn], "an `inout` payload"),
        Stage::Callable => (&[Storage::CallableDataIn], "one `inout` structure"),
        _ => (&[], "no parameters"),
    }
}

impl Lowerer<'_> {
    /// Makes globals of the entry point's parameters that are not copied. It precedes the body.
    pub(super) fn adopt_stage_parameters(&mut self, function: FunctionId) {
        let (stage, span) = (self.stage(), self.unit.functions[function].span);
        let extension = match stage {
            Stage::Task | Stage::Mesh if self.has_nv_meshes() => Extension::NV_mesh_shader,
            Stage::Task | Stage::Mesh => Extension::EXT_mesh_shader,
            _ if Stages::RAY_TRACING.contains(stage) && self.has_nv_rays() => Extension::NV_ray_tracing,
            _ if Stages::RAY_TRACING.contains(stage) => Extension::EXT_ray_tracing,
            _ => return,
        };
        self.unit.dialect.extensions.set(extension, Behavior::Enable);
        if !self.at_least(4) && matches!(extension, Extension::EXT_mesh_shader | Extension::EXT_ray_tracing) {
            error!(self, BAD_ENTRY_POINT, span, "a {} shader needs SPIR-V 1.4 or later", stage.name())
                .note("set the target environment to `vulkan1.2` or later");
        }
        let signature = self.functions.signature(function).clone();
        let variables = self.unit.functions[function].parameters.clone();
        let (storages, expected) = ray_parameters(stage);
        let fits = |(parameter, &storage): (&Parameter, &Storage)| {
            self.is_plain_data(parameter.declared.ty)
                && (storage == Storage::HitAttribute) != parameter.storage().is_written_parameter()
        };
        let is_right = variables.len() <= storages.len() && signature.parameters.iter().zip(storages).all(fits);
        if Stages::RAY_TRACING.contains(stage) && !(is_right && signature.result.ty == Type::VOID) {
            error!(self, BAD_ENTRY_POINT, span, "a {} shader takes {expected}, and returns nothing", stage.name());
            return;
        }
        let has_role =
            |role| signature.parameters.iter().filter(|parameter| parameter.declared.notes.has(role)).count();
        let is_complete = has_role(Modifiers::VERTICES) == 1 && has_role(Modifiers::INDICES) == 1;
        if stage == Stage::Mesh
            && self.rules.refuses_ill_formed
            && !is_complete
            && has_role(Modifiers::INDICES | Modifiers::VERTICES | Modifiers::PRIMITIVES) > 0
        {
            let repeated =
                |role| signature.parameters.iter().filter(|parameter| parameter.declared.notes.has(role)).nth(1);
            let span = repeated(Modifiers::VERTICES)
                .or(repeated(Modifiers::INDICES))
                .map_or(span, |parameter| parameter.declared.span);
            error!(self, BAD_ENTRY_POINT, span, "a mesh shader takes `vertices` once and `indices` once");
            return;
        }
        if stage == Stage::Mesh && signature.result.ty != Type::VOID {
            error!(self, BAD_ENTRY_POINT, span, "a mesh shader returns nothing");
        }
        for (index, parameter) in signature.parameters.iter().enumerate().rev() {
            if storages.get(index).is_some() || (stage == Stage::Mesh && parameter.declared.notes.has(ROLES)) {
                self.functions.remove_parameter(function, index);
                self.unit.functions[function].parameters.remove(index);
            } else if stage == Stage::Mesh && parameter.storage().is_written_parameter() {
                error!(
                    self,
                    BAD_ENTRY_POINT,
                    parameter.declared.span,
                    "a mesh shader's output must be `vertices`, `indices` or `primitives`"
                );
            }
        }
        for (index, (parameter, &variable)) in signature.parameters.iter().zip(&variables).enumerate() {
            match storages.get(index) {
                Some(Storage::HitAttribute) => self.copy_attributes(variable),
                Some(&storage) => self.make_global(variable, Qualifiers::new(storage)),
                None if stage == Stage::Mesh => self.adopt_mesh_parameter(&parameter.declared, variable),
                None => {}
            }
        }
    }

    /// A shader may change its parameter, but not the hit's attributes, so the parameter is a copy of them.
    fn copy_attributes(&mut self, parameter: VariableId) {
        let (attributes, span) =
            (self.unit.variables.push(self.unit.variables[parameter]), self.unit.variables[parameter].span);
        self.make_global(attributes, Qualifiers::new(Storage::HitAttribute));
        self.make_global(parameter, Qualifiers::new(Storage::Global));
        let [place, value] = [parameter, attributes].map(|variable| self.unit.add_symbol(variable, span));
        let copy = self.store(place, value, span);
        let item = self.statements(&[copy], span);
        self.unit.items.push(item);
    }

    pub(super) fn make_global(&mut self, variable: VariableId, qualifiers: Qualifiers) {
        self.unit.variables[variable].qualifiers = qualifiers;
        self.unit.globals.push(variable);
    }

    /// Gives whether this is one of `stages`. One file may hold several, so it is an error only if the call is reached.
    pub fn needs_stage(&mut self, stages: Stages, name: &str, span: Span) -> bool {
        let is_allowed = stages.contains(self.stage());
        if !is_allowed {
            let message = format!("a {} shader cannot call `{name}`", self.stage().name());
            self.entry.stages.misplaced.push((self.flow.function, span, message));
        }
        is_allowed
    }

    /// Where one of `functions` takes a derivative, or samples at the level that derivatives give.
    fn first_derivative(&self, functions: &FxHashSet<Option<FunctionId>>) -> Option<Span> {
        let mut found = None;
        for function in self.unit.functions.handles().filter(|&it| functions.contains(&Some(it))) {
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
        match self.derivative_grouping() {
            _ if !self.has_groups() => {
                error!(self, WRONG_STAGE, span, "a {} shader has no derivatives", self.stage().name())
                    .note("`SampleLevel` and `SampleGrad` need none");
            }
            Some(grouping)
                if !self.allows_extension("SPV_KHR_compute_shader_derivatives") && self.stage() == Stage::Compute =>
            {
                self.unit.modes.flags |= grouping
            }
            Some(grouping) => self.unit.modes.flags |= grouping | ModeFlags::DERIVATIVE_GROUP_KHR,
            None => {
                _ = error!(
                    self,
                    BAD_ENTRY_POINT,
                    span,
                    "derivatives need a group of 4N by 1 by 1 threads, or of even width and height"
                )
            }
        }
    }

    /// The whole of a pixel shader that uses a rasterizer-ordered resource is one critical section.
    pub(super) fn guard_ordered_accesses(&mut self, body: &mut Nodes, span: Span) {
        if !self.entry.stages.has_ordered_access || self.stage() != Stage::Fragment {
            return;
        }
        let is_interlock = |mode: &(_, SpirvEnumerant)| {
            (ExecutionMode::PixelInterlockOrderedEXT.0..=ExecutionMode::ShadingRateInterlockUnorderedEXT.0)
                .contains(&mode.1.number)
        };
        let stated = self.unit.modes.spirv_modes.iter().any(|mode| is_interlock(&(None, mode.clone())))
            || self.entry.stages.modes.iter().any(is_interlock);
        if !stated {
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
        self.require_extension("SPV_EXT_fragment_shader_interlock");
        body.insert(0, self.instruction(glasswing_spirv::Op::BeginInvocationInterlockEXT, &[], Type::VOID, span));
        body.push(self.instruction(glasswing_spirv::Op::EndInvocationInterlockEXT, &[], Type::VOID, span));
    }

    /// Does what depends on the functions that the entry point reaches.
    pub(super) fn finish_stage(&mut self, entry_point: FunctionId) {
        self.check_mesh_outputs();
        let state = std::mem::take(&mut self.entry.stages);
        let may_derive = self.rules.has_dxc_instructions && self.stage() != Stage::Fragment;
        if !may_derive && state.misplaced.is_empty() && state.task_payloads.is_empty() && state.modes.is_empty() {
            return;
        }
        let (mut reached, mut pending) = (FxHashSet::from_iter([None]), vec![entry_point]);
        while let Some(function) = pending.pop() {
            let callees = self.unit.functions[function].calls.iter().map(|call| call.0);
            pending.extend(callees.filter(|&it| reached.insert(Some(it))));
        }
        if let Some(span) = may_derive.then(|| self.first_derivative(&reached)).flatten() {
            self.group_for_derivatives(span);
        } else if let Some(span) = state
            .quad_operation
            .filter(|_| may_derive && self.stage() == Stage::Compute && self.derivative_grouping().is_some())
        {
            self.group_for_derivatives(span);
        }
        for (_, span, message) in state.misplaced.iter().filter(|it| reached.contains(&it.0)) {
            error!(self, WRONG_STAGE, *span, "{message}");
        }
        for (_, mode) in state.modes.into_iter().filter(|it| reached.contains(&it.0)) {
            self.require_for(ExecutionMode(mode.number).entry());
            self.unit.modes.spirv_modes.push(mode);
        }
        for &(_, payload) in state.task_payloads.iter().filter(|it| reached.contains(&it.0)) {
            self.unit.variables[payload].qualifiers.storage = Storage::TaskPayloadShared;
        }
    }
}
