//! The parameters of ray tracing and mesh entry points.
//!
//! Such a parameter becomes a global variable, not a copy of one: a ray's shader may end in the middle of a call, and
//! each invocation of a mesh shader writes only some of the outputs.

use glasswing_base::Span;
use glasswing_lang::{Behavior, Extension, Stage, Stages};
use glasswing_tree::{FunctionId, Qualifiers, Storage, Type, VariableId};
use rustc_hash::FxHashMap;

use super::mesh::MeshOutput;
use crate::Lowerer;
use crate::declare::Parameter;

#[derive(Default)]
pub struct StageState {
    /// By the parameter that stands for each, in any function.
    pub(super) mesh_outputs: FxHashMap<VariableId, MeshOutput>,
    /// The parameter that stands for the flat array of indices.
    pub(super) nv_indices: Option<VariableId>,
    /// The variables through which calls pass a value of some type to another stage.
    pub channels: FxHashMap<(Storage, Type), VariableId>,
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
        match stage {
            Stage::Task => {}
            Stage::Mesh => self.adopt_mesh_parameters(function),
            _ => self.adopt_ray_parameters(function),
        }
    }

    fn adopt_ray_parameters(&mut self, function: FunctionId) {
        let (stage, span) = (self.stage(), self.unit.functions[function].span);
        let signature = self.functions.signature(function);
        let variables = self.unit.functions[function].parameters.clone();
        let (storages, expected) = ray_parameters(stage);
        let fits = |(parameter, &storage): (&Parameter, &Storage)| {
            self.is_plain_data(parameter.declared.ty)
                && (storage == Storage::HitAttribute) != parameter.storage().is_written_parameter()
        };
        let is_right = variables.len() <= storages.len() && signature.parameters.iter().zip(storages).all(fits);
        if !is_right || signature.result.ty != Type::VOID {
            error!(self, BAD_ENTRY_POINT, span, "a {} shader takes {expected}, and returns nothing", stage.name());
            return;
        }
        for index in (0..variables.len()).rev() {
            self.remove_parameter(function, index);
        }
        for (variable, &storage) in variables.into_iter().zip(storages) {
            match storage {
                Storage::HitAttribute => self.copy_attributes(variable),
                _ => self.make_global(variable, Qualifiers::new(storage)),
            }
        }
    }

    pub(super) fn remove_parameter(&mut self, function: FunctionId, index: usize) {
        self.functions.remove_parameter(function, index);
        self.unit.functions[function].parameters.remove(index);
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
}
