//! Capabilities, extensions, imports and the memory model, against the module's version and its environment.

use glasswing_spirv::{AddressingModel, Capability, Kind, MemoryModel, Op, Version};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};

const CODE: Code = Code::FEATURE;

const NOT_IN_VULKAN: &[Capability] = &[
    Capability::Addresses,
    Capability::Linkage,
    Capability::AtomicStorage,
    Capability::ImageRect,
    Capability::SampledRect,
    Capability::GenericPointer,
];

/// Extensions that build on a version of SPIR-V.
const LATE_EXTENSIONS: &[(&str, Version)] = &[
    ("SPV_KHR_vulkan_memory_model", Version::V1_3),
    ("SPV_QCOM_cooperative_matrix_conversion", Version::V1_3),
    ("SPV_KHR_workgroup_memory_explicit_layout", Version::V1_4),
    ("SPV_EXT_mesh_shader", Version::V1_4),
    ("SPV_NV_shader_invocation_reorder", Version::V1_4),
    ("SPV_EXT_shader_invocation_reorder", Version::V1_4),
    ("SPV_NV_cluster_acceleration_structure", Version::V1_4),
    ("SPV_NV_linear_swept_spheres", Version::V1_4),
    ("SPV_QCOM_image_processing", Version::V1_4),
    ("SPV_QCOM_image_processing2", Version::V1_4),
];

pub fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::Capability => capability(module, Capability(inst.word(0))),
        Op::Extension => extension(module, &inst.string(0)),
        Op::ExtInstImport => import(module, &inst.string(0)),
        Op::MemoryModel => memory_model(module),
        Op::SamplerImageAddressingModeNV => {
            ensure!(matches!(inst.word(0), 32 | 64), "handles of images and samplers have 32 or 64 bits");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn capability(module: &Module, capability: Capability) -> Checked {
    if module.is_vulkan {
        let is_allowed = match capability {
            Capability::Groups => module.features.has_extension("SPV_AMD_shader_ballot"),
            _ => !NOT_IN_VULKAN.contains(&capability),
        };
        ensure!(is_allowed, "Vulkan does not allow the capability {capability:?}");
    }
    if capability == Capability::CooperativeMatrixKHR && module.has(Capability::Shader) {
        module.needs(Capability::VulkanMemoryModel, "CooperativeMatrixKHR")?;
    }
    Ok(())
}

fn extension(module: &Module, name: &str) -> Checked {
    let first = LATE_EXTENSIONS.iter().find(|(late, _)| *late == name).map_or(Version::V1_0, |&(_, first)| first);
    ensure!(module.version >= first, "the extension {name} needs SPIR-V 1.{}", first.minor());
    Ok(())
}

fn import(module: &Module, name: &str) -> Checked {
    if let Some(version) = name.strip_prefix("NonSemantic.Shader.DebugInfo.") {
        ensure!(version.parse().is_ok_and(|version: u32| version >= 100), "{name:?} must end in a version from 100 on");
    }
    if name.starts_with("NonSemantic.") {
        ensure!(
            module.version >= Version::V1_6 || module.features.has_extension("SPV_KHR_non_semantic_info"),
            "a non-semantic set needs SPIR-V 1.6 or the extension SPV_KHR_non_semantic_info"
        );
        return Ok(());
    }
    let is_known = Kind::of_import(name).is_some() || name == "OpenCL.std";
    ensure!(is_known, "{name:?} is no set of extended instructions");
    Ok(())
}

fn memory_model(module: &Module) -> Checked {
    ensure!(
        module.memory_model == MemoryModel::Vulkan || !module.has(Capability::VulkanMemoryModel),
        "the capability VulkanMemoryModel needs the Vulkan memory model"
    );
    ensure!(
        !module.is_vulkan
            || matches!(module.addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64),
        ["None-04635"],
        "Vulkan's addressing model is Logical or PhysicalStorageBuffer64"
    );
    Ok(())
}
