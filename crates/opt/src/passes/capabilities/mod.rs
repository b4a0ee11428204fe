//! Drops the capabilities and extensions that only removed code needed. One too many stops a module from loading.

mod needs;

use glasswing_spirv::{AddressingModel, Capability, Function, InstId, Op, Operand, Section, StorageClass};

use crate::Requested;
use crate::ir::Ir;
use needs::Needs;
pub use needs::format_capability;

/// The capabilities for which [`needs`] knows every rule. Any other stays.
const TRIMMED: &[Capability] = {
    use Capability as C;
    &[
        C::AtomicFloat16AddEXT,
        C::AtomicFloat16MinMaxEXT,
        C::AtomicFloat32AddEXT,
        C::AtomicFloat32MinMaxEXT,
        C::AtomicFloat64AddEXT,
        C::AtomicFloat64MinMaxEXT,
        C::ClipDistance,
        C::ComputeDerivativeGroupLinearKHR,
        C::ComputeDerivativeGroupQuadsKHR,
        C::CullDistance,
        C::DemoteToHelperInvocation,
        C::DerivativeControl,
        C::DeviceGroup,
        C::DotProduct,
        C::DotProductInput4x8Bit,
        C::DotProductInput4x8BitPacked,
        C::DotProductInputAll,
        C::DrawParameters,
        C::Float16,
        C::Float64,
        C::FragmentBarycentricKHR,
        C::FragmentDensityEXT,
        C::FragmentFullyCoveredEXT,
        C::FragmentShaderPixelInterlockEXT,
        C::FragmentShaderSampleInterlockEXT,
        C::FragmentShaderShadingRateInterlockEXT,
        C::FragmentShadingRateKHR,
        C::Geometry,
        C::GroupNonUniform,
        C::GroupNonUniformArithmetic,
        C::GroupNonUniformBallot,
        C::GroupNonUniformClustered,
        C::GroupNonUniformPartitionedEXT,
        C::GroupNonUniformQuad,
        C::GroupNonUniformShuffle,
        C::GroupNonUniformShuffleRelative,
        C::GroupNonUniformVote,
        C::Image1D,
        C::ImageBuffer,
        C::ImageCubeArray,
        C::ImageGatherExtended,
        C::ImageMSArray,
        C::ImageQuery,
        C::InputAttachment,
        C::InputAttachmentArrayDynamicIndexing,
        C::InputAttachmentArrayNonUniformIndexing,
        C::Int16,
        C::Int64,
        C::Int64Atomics,
        C::Int64ImageEXT,
        C::Int8,
        C::InterpolationFunction,
        C::MinLod,
        C::MultiView,
        C::MultiViewport,
        C::PhysicalStorageBufferAddresses,
        C::QuadControlKHR,
        C::RayQueryKHR,
        C::RayTraversalPrimitiveCullingKHR,
        C::RuntimeDescriptorArray,
        C::SampleRateShading,
        C::Sampled1D,
        C::SampledBuffer,
        C::SampledCubeArray,
        C::SampledImageArrayNonUniformIndexing,
        C::ShaderClockKHR,
        C::ShaderLayer,
        C::ShaderNonUniform,
        C::ShaderViewportIndex,
        C::ShaderViewportIndexLayerEXT,
        C::SparseResidency,
        C::StorageBuffer16BitAccess,
        C::StorageBuffer8BitAccess,
        C::StorageBufferArrayNonUniformIndexing,
        C::StorageImageArrayNonUniformIndexing,
        C::StorageImageExtendedFormats,
        C::StorageImageMultisample,
        C::StorageImageReadWithoutFormat,
        C::StorageImageWriteWithoutFormat,
        C::StorageInputOutput16,
        C::StoragePushConstant16,
        C::StoragePushConstant8,
        C::StorageTexelBufferArrayDynamicIndexing,
        C::StorageTexelBufferArrayNonUniformIndexing,
        C::UniformAndStorageBuffer16BitAccess,
        C::UniformAndStorageBuffer8BitAccess,
        C::UniformBufferArrayNonUniformIndexing,
        C::UniformTexelBufferArrayDynamicIndexing,
        C::UniformTexelBufferArrayNonUniformIndexing,
    ]
};

const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";

/// Runs once the unused globals are gone.
pub fn trim_capabilities(ir: &mut Ir, functions: &[Function], requested: &Requested) {
    let declared: Vec<Capability> =
        ir.section(Section::Capabilities).iter().map(|&inst| capability(ir, inst)).collect();
    let is_fixed =
        |capability: &Capability| !TRIMMED.contains(capability) || requested.capabilities.contains(capability);
    let mut unused_extensions = Vec::new();
    if !ir.section(Section::Imports).iter().any(|&inst| ir.text(inst, 0).starts_with("NonSemantic.")) {
        unused_extensions.push(NON_SEMANTIC);
    }
    let has_untyped_pointers = declared.contains(&Capability::UntypedPointersKHR);
    if declared.contains(&Capability::PhysicalStorageBufferAddresses) && !has_untyped_pointers {
        choose_addressing(ir);
    }
    // With untyped pointers, a type no longer says which memory holds it.
    if !declared.iter().all(is_fixed)
        && !has_untyped_pointers
        && let Some(mut needs) = Needs::find(ir, functions, &declared)
    {
        declared.iter().copied().filter(is_fixed).for_each(|capability| needs.add(capability));
        let kept = needs.finish();
        let gone = declared.iter().filter(|capability| !kept.capabilities.contains(capability));
        let extensions = gone.filter_map(|capability| capability.entry()).flat_map(|entry| entry.extensions());
        unused_extensions.extend(extensions.filter(|name| !kept.extensions.contains(name)));
        retain(ir, Section::Capabilities, |ir, inst| kept.capabilities.contains(&capability(ir, inst)));
        kept.capabilities.into_iter().for_each(|capability| _ = ir.add_capability(capability));
    }
    retain(ir, Section::Extensions, |ir, inst| {
        let name = ir.text(inst, 0);
        !unused_extensions.contains(&name.as_str()) || requested.extensions.contains(&name)
    });
}

fn capability(ir: &Ir, declaration: InstId) -> Capability {
    Capability(ir.word(declaration, 0))
}

fn retain(ir: &mut Ir, section: Section, stays: impl Fn(&Ir, InstId) -> bool) {
    let mut insts = std::mem::take(ir.section_mut(section));
    insts.retain(|&inst| stays(ir, inst));
    *ir.section_mut(section) = insts;
}

/// Addresses may have gone with dead code, or have come through inline SPIR-V, which cannot name the model.
fn choose_addressing(ir: &mut Ir) {
    let is_address = |&inst: &InstId| {
        ir[inst].op == Op::TypePointer && StorageClass(ir.word(inst, 0)) == StorageClass::PhysicalStorageBuffer
    };
    let has_addresses = ir.section(Section::Globals).iter().any(is_address);
    let addressing = if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
    if let Some(&model) = ir.section(Section::MemoryModel).first() {
        ir.operands_mut(model)[0] = Operand::from(addressing);
    }
}
