//! Declarations of types.

use glasswing_spirv::{Capability, Decoration, FPEncoding, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::{cooperative_matrices, images, tensors};
use crate::Code;
use crate::fault::Checked;
use crate::module::{Form, Holds, Inst, Module, within_limit};

const CODE: Code = Code::TYPE;

/// Any of these lets a module declare a narrow type, if only to store it.
const STORAGE_8: &[Capability] = &[
    Capability::StorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];
const STORAGE_16: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

/// Each encoding of floats, with its width and its capability.
const ENCODINGS: &[(FPEncoding, u32, Capability)] = &[
    (FPEncoding::BFloat16KHR, 16, Capability::BFloat16TypeKHR),
    (FPEncoding::Float8E4M3EXT, 8, Capability::Float8EXT),
    (FPEncoding::Float8E5M2EXT, 8, Capability::Float8EXT),
    (FPEncoding::Float6E2M3EXT, 6, Capability::Float6EXT),
    (FPEncoding::Float6E3M2EXT, 6, Capability::Float6EXT),
    (FPEncoding::Float4E2M1EXT, 4, Capability::Float4EXT),
    (FPEncoding::Float8UnsignedE8M0EXT, 8, Capability::Float8UnsignedE8M0EXT),
    (FPEncoding::MXInt8EXT, 8, Capability::MXInt8EXT),
];

const NOT_IN_VULKAN: &[StorageClass] =
    &[StorageClass::CrossWorkgroup, StorageClass::Generic, StorageClass::AtomicCounter];

/// The types so far that may be declared only once.
#[derive(Default)]
pub struct Declared<'m>(FxHashSet<(Op, &'m [u32])>);

impl<'m> Declared<'m> {
    pub fn check(&mut self, module: &Module, inst: &Inst<'m>) -> Checked {
        let may_repeat = inst.is_array_type()
            || inst.shape.is_pointer()
            || matches!(inst.op, Op::TypeStruct | Op::TypeNodePayloadArrayAMDX);
        ensure!(
            may_repeat || self.0.insert((inst.op, inst.operands)),
            "this type is declared twice; only arrays, structures and pointers can be"
        );
        match inst.op {
            Op::TypeInt => integer(module, inst),
            Op::TypeFloat => float(module, inst),
            Op::TypeVector | Op::TypeVectorIdEXT => vector(module, inst),
            Op::TypeMatrix => matrix(module, inst),
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => array(module, inst),
            Op::TypeStruct => structure(module, inst),
            Op::TypePointer | Op::TypeUntypedPointerKHR => pointer(module, inst),
            Op::TypeFunction => function(module, inst),
            Op::TypeImage => images::image_type(module, inst),
            Op::TypeSampledImage => images::sampled_image_type(module, inst),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => cooperative_matrices::declare(module, inst),
            Op::TypeTensorARM | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => tensors::declare(module, inst),
            Op::TypeBufferEXT => {
                let is_buffer =
                    matches!(StorageClass(inst.word(0)), StorageClass::Uniform | StorageClass::StorageBuffer);
                ensure!(is_buffer, "a buffer type has Uniform or StorageBuffer storage");
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn integer(module: &Module, inst: &Inst) -> Checked {
    let has_any = |capabilities: &[Capability]| capabilities.iter().any(|&capability| module.has(capability));
    match inst.word(0) {
        // Of any other width, spirv-val takes every value but 0 as signed.
        32 if inst.word(1) > 1 => fail!("an integer's signedness is 0 or 1"),
        32 => Ok(()),
        8 if has_any(STORAGE_8) => Ok(()),
        16 if has_any(STORAGE_16) || module.features.has_extension("SPV_AMD_gpu_shader_int16") => Ok(()),
        8 => module.needs(Capability::Int8, "an 8-bit integer"),
        16 => module.needs(Capability::Int16, "a 16-bit integer"),
        64 => module.needs(Capability::Int64, "a 64-bit integer"),
        width => fail!("an integer has 8, 16, 32 or 64 bits, not {width}"),
    }
}

fn float(module: &Module, inst: &Inst) -> Checked {
    let encoding = inst.operands.get(1).and_then(|&word| ENCODINGS.iter().find(|(known, ..)| known.0 == word));
    if let Some(&(encoding, width, capability)) = encoding {
        ensure!(inst.word(0) == width, "{encoding:?} has {width} bits");
        return module.needs(capability, format_args!("{encoding:?}"));
    }
    let has_half = || {
        STORAGE_16.iter().any(|&capability| module.has(capability))
            || module.features.has_extension("SPV_AMD_gpu_shader_half_float")
    };
    match inst.word(0) {
        32 => Ok(()),
        16 if has_half() => Ok(()),
        16 => module.needs(Capability::Float16, "a 16-bit float"),
        64 => module.needs(Capability::Float64, "a 64-bit float"),
        width => fail!("a float without an encoding has 16, 32 or 64 bits, not {width}"),
    }
}

fn vector(module: &Module, inst: &Inst) -> Checked {
    let component = module.operand(inst, 0);
    ensure!(component.is_type() && component.shape.is_scalar(), "a vector's components must have a scalar type");
    if inst.op == Op::TypeVectorIdEXT {
        module.expect(inst, module.operand(inst, 1), crate::signature::CONSTANT_I32, "component count")?;
        ensure!(module.constant(inst.id(1)) != Some(0), "a vector has at least one component");
        return Ok(());
    }
    let count = inst.word(1);
    ensure!(
        (2..=4).contains(&count) || (count > 0 && module.has(Capability::LongVectorEXT)),
        [if module.is_vulkan { "None-12295" } else { "" }],
        "a vector has 2, 3 or 4 components, not {count}"
    );
    Ok(())
}

fn matrix(module: &Module, inst: &Inst) -> Checked {
    let column = module.operand(inst, 0);
    ensure!(column.op == Op::TypeVector && column.shape.is_float(), "a matrix's columns must be vectors of floats");
    ensure!((2..=4).contains(&inst.word(1)), "a matrix has 2, 3 or 4 columns, not {}", inst.word(1));
    ensure!((2..=4).contains(&column.shape.count), "a matrix has 2, 3 or 4 rows");
    Ok(())
}

fn is_data_type(ty: &Inst) -> bool {
    ty.is_type() && !matches!(ty.op, Op::TypeVoid | Op::TypeFunction)
}

fn array(module: &Module, inst: &Inst) -> Checked {
    let element = module.operand(inst, 0);
    ensure!(is_data_type(element), "an array cannot have elements that are {}", module.describe(element));
    ensure!(
        !module.is_vulkan || element.op != Op::TypeRuntimeArray,
        ["OpTypeRuntimeArray-04680"],
        "an array's elements cannot be runtime arrays"
    );
    ensure!(
        !module.is_block(element)
            || ![Decoration::ArrayStride, Decoration::ArrayStrideIdEXT]
                .iter()
                .any(|&it| module.decorations.has(inst.result, it)),
        "an array of blocks cannot have an ArrayStride"
    );
    if inst.op == Op::TypeArray {
        let length = module.operand(inst, 1);
        ensure!(length.is_constant() && length.shape.is_int_scalar(), "an array's length must be an integer constant");
        let value = if length.op == Op::SpecConstant { None } else { module.constant(length.result) };
        let is_huge = |value: i64| value < 0 && length.shape.scalar == crate::module::Scalar::Unsigned;
        ensure!(value.is_none_or(|value| value > 0 || is_huge(value)), "an array's length must be at least 1");
    }
    Ok(())
}

fn structure(module: &Module, inst: &Inst) -> Checked {
    let (limits, decorations) = (&module.options.limits, &module.decorations);
    within_limit(inst.len(), limits.struct_members, "the number of members")?;
    within_limit(inst.shape.depth() as usize, limits.struct_depth, "the depth of structures")?;
    let is_block = module.is_block(inst);
    for (index, member) in inst.ids_from(0).map(|id| module.def(id)).enumerate() {
        ensure!(is_data_type(member), "member {index} cannot be {}", module.describe(member));
        if member.op == Op::TypeStruct {
            ensure!(
                !decorations.member_has(member.result, 0, Decoration::BuiltIn),
                "a structure of built-ins, {:?}, cannot be a member of another",
                member.result
            );
        }
        if member.op == Op::TypeRuntimeArray && module.is_vulkan {
            let vuid = "OpTypeRuntimeArray-04680";
            ensure!(index + 1 == inst.len(), [vuid], "only a structure's last member can be a runtime array");
            ensure!(is_block, [vuid], "a structure with a runtime array must be a Block or a BufferBlock");
        }
    }
    let built_ins =
        decorations.of(inst.result).iter().filter(|it| it.decoration == Decoration::BuiltIn && it.member.is_some());
    let built_ins = built_ins.count();
    ensure!(built_ins == 0 || built_ins >= inst.len(), "if one member of a structure is a built-in, all must be");
    if module.is_vulkan && !module.options.before_legalization {
        let has_handles = module.has(Capability::DescriptorHeapEXT) || module.has(Capability::BindlessTextureNV);
        let is_allowed = has_handles || !inst.holds.contains(Holds::IMAGE_OR_SAMPLER);
        ensure!(is_allowed, ["None-04667"], "a structure cannot hold an image or a sampler");
    }
    Ok(())
}

fn pointer(module: &Module, inst: &Inst) -> Checked {
    let storage = StorageClass(inst.word(0));
    ensure!(
        !module.is_vulkan || !NOT_IN_VULKAN.contains(&storage),
        ["None-04643"],
        "Vulkan does not allow the storage class {storage:?}"
    );
    if inst.op == Op::TypePointer {
        ensure!(module.operand(inst, 1).is_type(), "a pointer must point to a type, and {:?} is none", inst.id(1));
    } else if module.is_vulkan {
        ensure!(
            module.has_explicit_layout(storage)
                || matches!(storage, StorageClass::Image | StorageClass::UniformConstant),
            ["OpTypeUntypedPointerKHR-11417"],
            "an untyped pointer cannot point into {storage:?} storage"
        );
    }
    Ok(())
}

fn function(module: &Module, inst: &Inst) -> Checked {
    ensure!(module.operand(inst, 0).is_type(), "a function's return type, {:?}, is not a type", inst.id(0));
    for parameter in inst.ids_from(1).map(|id| module.def(id)) {
        ensure!(is_data_type(parameter), "a parameter cannot be {}", module.describe(parameter));
    }
    within_limit(inst.len() - 1, module.options.limits.function_arguments, "the number of parameters")
}

pub fn forward_pointer(module: &Module, inst: &Inst) -> Checked {
    if inst.op != Op::TypeForwardPointer {
        return Ok(());
    }
    let (pointer, storage) = (module.operand(inst, 0), StorageClass(inst.word(1)));
    ensure!(pointer.is_type() && pointer.shape.form == Form::Pointer, "{:?} is not a pointer type", inst.id(0));
    ensure!(pointer.shape.storage() == Some(storage), "the pointer is declared with another storage class");
    ensure!(
        pointer.op != Op::TypePointer || module.operand(pointer, 1).op == Op::TypeStruct,
        "a forward pointer must point to a structure"
    );
    ensure!(
        !module.is_vulkan || storage == StorageClass::PhysicalStorageBuffer,
        ["OpTypeForwardPointer-04711"],
        "a forward pointer must have PhysicalStorageBuffer storage"
    );
    Ok(())
}
