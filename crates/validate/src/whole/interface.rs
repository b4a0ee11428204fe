//! The global variables of one entry point: those that it lists, and those that it uses.

use glasswing_spirv::{Capability, Decoration, Op, StorageClass, Version};

use super::built_ins;
use super::locations::Locations;
use crate::Code;
use crate::fault::Checked;
use crate::module::{EntryPoint, Holds, Inst, Module, Stages};
use crate::operands::GlobalUse;

const CODE: Code = Code::INTERFACE;

/// A storage class that only some stages have.
struct Restricted {
    storage: StorageClass,
    stages: Stages,
    vuid: &'static str,
    /// The rule by which an entry point has at most one such variable.
    single: Option<&'static str>,
}

const fn only(storage: StorageClass, stages: Stages, vuid: &'static str) -> Restricted {
    Restricted { storage, stages, vuid, single: None }
}

const fn single(rule: &'static str, restricted: Restricted) -> Restricted {
    Restricted { single: Some(rule), ..restricted }
}

const RESTRICTED: &[Restricted] = &[
    only(StorageClass::Output, Stages::ANY.difference(Stages::COMPUTE).difference(Stages::RAYS), "None-04644"),
    only(StorageClass::Workgroup, Stages::WORKGROUPS, "None-04645"),
    only(StorageClass::TileImageEXT, Stages::FRAGMENT, "None-08720"),
    only(StorageClass::RayPayloadKHR, Stages::TRACING, "RayPayloadKHR-04698"),
    only(StorageClass::CallableDataKHR, Stages::TRACING.union(Stages::CALLABLE), "CallableDataKHR-04704"),
    only(StorageClass::ShaderRecordBufferKHR, Stages::RAYS, "ShaderRecordBufferKHR-07119"),
    only(StorageClass::HitObjectAttributeNV, Stages::TRACING, ""),
    only(StorageClass::HitObjectAttributeEXT, Stages::TRACING, ""),
    single("OpVariable-06673", only(StorageClass::PushConstant, Stages::ANY, "")),
    single("", only(StorageClass::TaskPayloadWorkgroupEXT, Stages::TASK_EXT.union(Stages::MESH_EXT), "")),
    single(
        "HitAttributeKHR-04702",
        only(StorageClass::HitAttributeKHR, Stages::HIT.union(Stages::INTERSECTION), "HitAttributeKHR-04701"),
    ),
    single(
        "IncomingRayPayloadKHR-04700",
        only(StorageClass::IncomingRayPayloadKHR, Stages::HIT.union(Stages::MISS), "IncomingRayPayloadKHR-04699"),
    ),
    single(
        "IncomingCallableDataKHR-04706",
        only(StorageClass::IncomingCallableDataKHR, Stages::CALLABLE, "IncomingCallableDataKHR-04705"),
    ),
];

const INTERPOLATIONS: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Sample, Decoration::Centroid];

/// The last entry points, by position, that listed and that used a variable.
#[derive(Clone, Copy, Default)]
struct Marks {
    listed: u32,
    used: u32,
}

pub struct Checker<'m> {
    module: &'m Module<'m>,
    /// For each declaration.
    marks: Vec<Marks>,
}

/// What the variables of one entry point have taken so far.
#[derive(Default)]
struct Taken {
    locations: Locations,
    built_ins: built_ins::Seen,
    single_classes: Vec<StorageClass>,
    workgroup_blocks: usize,
    workgroup_others: usize,
    unaliased_blocks: usize,
}

impl<'m> Checker<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        Self { module, marks: vec![Marks::default(); module.declarations().len() + 1] }
    }

    pub fn check<'u>(&mut self, entry: &EntryPoint, uses: impl Iterator<Item = &'u GlobalUse>) -> Checked {
        let module = self.module;
        let lists_all = module.version >= Version::V1_4;
        let mut taken = Taken::default();
        for variable in entry.interface().map(|id| module.def(id)) {
            let id = variable.result;
            ensure!(
                variable.is_variable() && variable.block == 0,
                "the interface lists {id:?}, which is no global variable"
            );
            ensure!(
                lists_all || is_input_or_output(variable),
                "before SPIR-V 1.4, the interface lists only inputs and outputs, unlike {id:?}"
            );
            if std::mem::replace(&mut self.marks[module.index_of(id)].listed, entry.inst.at) == entry.inst.at {
                ensure!(!lists_all, "the interface lists {id:?} twice");
                continue;
            }
            taken.add(module, entry, variable).map_err(|fault| fault.at(variable))?;
        }
        for used in uses {
            module.spend(1)?;
            let (variable, marks) = (module.def(used.variable), &mut self.marks[module.index_of(used.variable)]);
            if std::mem::replace(&mut marks.used, entry.inst.at) == entry.inst.at {
                continue;
            }
            if marks.listed != entry.inst.at {
                ensure!(
                    !lists_all && !is_input_or_output(variable),
                    "the entry point uses {:?}, but does not list it",
                    used.variable
                );
                taken.add(module, entry, variable).map_err(|fault| fault.at(variable))?;
            }
            check_use(module, entry, variable).map_err(|fault| fault.at_word(used.at as usize))?;
        }
        ensure!(
            taken.workgroup_blocks == 0 || taken.workgroup_others == 0,
            "if one Workgroup variable is a Block, all must be"
        );
        ensure!(
            taken.workgroup_blocks < 2 || taken.unaliased_blocks == 0,
            "several Workgroup blocks must all be Aliased"
        );
        taken.locations.check_overlaps()
    }
}

fn storage_of(variable: &Inst) -> StorageClass {
    StorageClass(variable.word(0))
}

fn is_input_or_output(variable: &Inst) -> bool {
    matches!(storage_of(variable), StorageClass::Input | StorageClass::Output)
}

fn check_use(module: &Module, entry: &EntryPoint, variable: &Inst) -> Checked {
    let (storage, id) = (storage_of(variable), variable.result);
    let is_vulkans_rule = matches!(storage, StorageClass::Output | StorageClass::Workgroup);
    if let Some(rule) = RESTRICTED.iter().find(|rule| rule.storage == storage && (module.is_vulkan || !is_vulkans_rule))
    {
        const CODE: Code = Code::STAGE;
        ensure!(
            rule.stages.contains(entry.stage),
            [rule.vuid],
            "a {:?} shader cannot use {storage:?} storage",
            entry.model
        );
    }
    let has = |decoration| module.decorations.has(id, decoration);
    match storage {
        StorageClass::Uniform | StorageClass::StorageBuffer if module.options.environment.api == crate::Api::OpenGl => {
            ensure!(
                has(Decoration::Binding) || !module.is_block(module.data_type(variable)),
                "the buffer {id:?} needs a Binding"
            );
        }
        StorageClass::Input | StorageClass::Output if module.is_vulkan => {
            built_ins::check_use(module, entry, variable)?
        }
        _ => {}
    }
    Ok(())
}

impl Taken {
    fn add(&mut self, module: &Module, entry: &EntryPoint, variable: &Inst) -> Checked {
        let storage = storage_of(variable);
        match storage {
            StorageClass::Input | StorageClass::Output if module.is_vulkan => {
                check_interpolation(module, entry, variable)?;
                if self.built_ins.add(module, variable)? { Ok(()) } else { self.locations.add(module, entry, variable) }
            }
            StorageClass::Workgroup if module.has(Capability::WorkgroupMemoryExplicitLayoutKHR) => {
                let is_block = module.is_block(module.data_type(variable));
                *(if is_block { &mut self.workgroup_blocks } else { &mut self.workgroup_others }) += 1;
                self.unaliased_blocks += usize::from(!module.decorations.has(variable.result, Decoration::Aliased));
                Ok(())
            }
            StorageClass::PushConstant if module.has(Capability::PushConstantBanksNV) => Ok(()),
            _ => {
                let rule = RESTRICTED.iter().find(|rule| rule.storage == storage).and_then(|rule| rule.single);
                if let Some(vuid) = rule.filter(|_| module.is_vulkan) {
                    ensure!(
                        !self.single_classes.contains(&storage),
                        [vuid],
                        "an entry point has at most one {storage:?} variable"
                    );
                    self.single_classes.push(storage);
                }
                Ok(())
            }
        }
    }
}

fn check_interpolation(module: &Module, entry: &EntryPoint, variable: &Inst) -> Checked {
    let (data, is_input) = (module.data_type(variable), storage_of(variable) == StorageClass::Input);
    let has = |decoration| module.decorations.has(variable.result, decoration);
    ensure!(!data.holds.contains(Holds::PHYSICAL_POINTER), ["Input-09557"], "an input or output cannot hold a pointer");
    if entry.stage == if is_input { Stages::VERTEX } else { Stages::FRAGMENT } {
        let vuid = if is_input { "Flat-06202" } else { "Flat-06201" };
        ensure!(
            !INTERPOLATIONS.into_iter().any(has),
            [vuid],
            "a vertex input or a fragment output is not interpolated"
        );
    }
    if has(Decoration::PerVertexKHR) {
        ensure!(
            entry.stage == Stages::FRAGMENT,
            ["PerVertexKHR-06777"],
            "only a fragment shader has PerVertexKHR inputs"
        );
        ensure!(data.op == Op::TypeArray, ["Input-06778"], "a PerVertexKHR input must be an array");
    } else if is_input && entry.stage == Stages::FRAGMENT {
        let is_discrete = data.shape.is_scalar_or_vector() && (data.shape.is_int() || data.shape.width == 64);
        ensure!(
            !is_discrete || has(Decoration::Flat),
            ["Flat-04744"],
            "a fragment input of integers or doubles must be Flat"
        );
    }
    Ok(())
}
