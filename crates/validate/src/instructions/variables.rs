//! Declarations of variables: what each storage class can hold.

use glasswing_spirv::{Capability, Decoration, Op, StorageClass};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Holds, Inst, Module};

const CODE: Code = Code::MEMORY;

#[inline]
pub fn check(module: &Module, inst: &Inst) -> Checked {
    let (storage, is_typed) = (StorageClass(inst.word(0)), inst.op == Op::Variable);
    let pointer = if is_typed { Op::TypePointer } else { Op::TypeUntypedPointerKHR };
    ensure!(module.type_of(inst).op == pointer, "the type of an {:?} must be an {pointer:?}", inst.op);
    ensure!(inst.shape.storage() == Some(storage), "a variable must have the storage class of its type");
    ensure!(
        storage != StorageClass::Function || inst.block != 0,
        "a variable with Function storage must be in a function"
    );
    ensure!(
        !matches!(storage, StorageClass::Generic | StorageClass::PhysicalStorageBuffer),
        "a variable cannot have {storage:?} storage"
    );
    let data = module.data_type(inst);
    if !is_typed && inst.len() < 2 {
        return without_type(module, inst, storage);
    }
    ensure!(data.is_type(), "the data type, {:?}, is not a type", data.result);
    if let Some(initializer) = inst.ids_from(if is_typed { 1 } else { 2 }).next() {
        check_initializer(module, module.def(initializer), data, storage)?;
    }
    let is_plain = (Holds::BITS32 | Holds::BITS64 | Holds::DECLARES_TYPE).contains(data.holds);
    if !is_plain {
        check_contents(module, inst, data, storage)?;
    }
    if module.is_vulkan && storage != StorageClass::Function { check_resource(module, data, storage) } else { Ok(()) }
}

fn without_type(module: &Module, inst: &Inst, storage: StorageClass) -> Checked {
    let is_private = matches!(storage, StorageClass::Function | StorageClass::Private | StorageClass::Workgroup);
    ensure!(!is_private, "an untyped variable with {storage:?} storage needs a data type");
    if module.is_vulkan {
        let is_constant = storage == StorageClass::UniformConstant;
        ensure!(is_constant, ["OpUntypedVariableKHR-11167"], "an untyped variable needs a data type");
        let is_heap = module.decorations.has(inst.result, Decoration::BuiltIn);
        ensure!(is_heap, ["OpUntypedVariableKHR-11347"], "only a descriptor heap can lack a data type");
    }
    Ok(())
}

fn check_initializer(module: &Module, initializer: &Inst, data: &Inst, storage: StorageClass) -> Checked {
    ensure!(
        initializer.is_constant() || (initializer.is_variable() && initializer.block == 0),
        "an initializer must be a constant or a global variable"
    );
    ensure!(initializer.ty == data.result, "the initializer must have the variable's type, {:?}", data.result);
    match storage {
        StorageClass::Output | StorageClass::Private | StorageClass::Function => {}
        StorageClass::Workgroup => ensure!(
            !module.is_vulkan || initializer.op == Op::ConstantNull,
            ["OpVariable-04734"],
            "a Workgroup variable can only be initialized with OpConstantNull"
        ),
        StorageClass::Input | StorageClass::TaskPayloadWorkgroupEXT | StorageClass::PushConstant => {
            fail!("a variable with {storage:?} storage cannot have an initializer")
        }
        _ => ensure!(
            !module.is_vulkan,
            ["OpVariable-04651"],
            "a variable with {storage:?} storage cannot have an initializer"
        ),
    }
    Ok(())
}

fn check_contents(module: &Module, inst: &Inst, data: &Inst, storage: StorageClass) -> Checked {
    let is_private = matches!(storage, StorageClass::Function | StorageClass::Private);
    let is_interface = matches!(storage, StorageClass::Input | StorageClass::Output);
    let holds = data.holds;
    if holds.contains(Holds::BOOL) {
        check_bool(module, inst, data, storage)?;
    }
    if holds.contains(Holds::LOGICAL_POINTER) && !module.allows_any_pointer() {
        module.needs(Capability::VariablePointersStorageBuffer, "a variable that holds a logical pointer")?;
        ensure!(is_private, "only a Function or Private variable can hold a logical pointer");
    }
    ensure!(
        is_private || !holds.contains(Holds::COOPERATIVE_MATRIX),
        "only a Function or Private variable can hold a cooperative matrix"
    );
    ensure!(
        is_private || !holds.contains(Holds::ID_VECTOR) || module.has(Capability::LongVectorEXT),
        "only a Function or Private variable can hold a cooperative vector"
    );
    if module.is_vulkan {
        ensure!(
            !is_interface || !holds.contains(Holds::BFLOAT),
            ["OpTypeFloat-10370"],
            "an input or output cannot be a bfloat16"
        );
        ensure!(
            !is_interface || !holds.contains(Holds::FLOAT8),
            ["OpTypeFloat-10823"],
            "an input or output cannot be an 8-bit float"
        );
        ensure!(
            !holds.contains(Holds::LONG_VECTOR)
                || is_private
                || storage == StorageClass::Workgroup
                || module.has_explicit_layout(storage),
            ["Type-12297"],
            "{storage:?} storage cannot hold a vector of more than four components"
        );
        if holds.contains(Holds::RUNTIME_ARRAY) {
            check_runtime_array(module, data, storage)?;
        }
    }
    check_narrow(module, data, storage)
}

fn check_bool(module: &Module, inst: &Inst, data: &Inst, storage: StorageClass) -> Checked {
    let is_built_in = || {
        module.decorations.has(inst.result, Decoration::BuiltIn)
            || module.decorations.member_has(module.element_or_self(data).result, 0, Decoration::BuiltIn)
    };
    match storage {
        StorageClass::Input | StorageClass::Output => {
            ensure!(is_built_in(), ["Input-07290"], "an input or output that holds a boolean must be a built-in");
        }
        StorageClass::Workgroup => ensure!(!module.is_block(data), "a Workgroup block cannot hold a boolean"),
        StorageClass::UniformConstant | StorageClass::AtomicCounter | StorageClass::Image => {
            fail!("{storage:?} storage cannot hold a boolean")
        }
        _ => ensure!(!module.has_explicit_layout(storage), "{storage:?} storage cannot hold a boolean"),
    }
    Ok(())
}

fn check_runtime_array(module: &Module, data: &Inst, storage: StorageClass) -> Checked {
    let vuid = "OpTypeRuntimeArray-04680";
    if data.op == Op::TypeRuntimeArray {
        ensure!(
            module.has(Capability::RuntimeDescriptorArray),
            [vuid],
            "a variable that is a runtime array needs the capability RuntimeDescriptorArray"
        );
    }
    let is_allowed = match storage {
        StorageClass::StorageBuffer
        | StorageClass::Uniform
        | StorageClass::ShaderRecordBufferKHR
        | StorageClass::NodePayloadAMDX => true,
        StorageClass::UniformConstant => data.op == Op::TypeRuntimeArray,
        _ => module.options.before_legalization,
    };
    ensure!(is_allowed, [vuid], "{storage:?} storage cannot hold a runtime array");
    Ok(())
}

/// Without its arithmetic, a narrow type may only be in storage that has a capability for it.
fn check_narrow(module: &Module, data: &Inst, storage: StorageClass) -> Checked {
    let narrow = data.holds & module.storage_only;
    let is_buffer_block = module.decorations.has(module.element_or_self(data).result, Decoration::BufferBlock);
    let (for_8, for_16) = match storage {
        StorageClass::Uniform if is_buffer_block => {
            (Capability::UniformAndStorageBuffer8BitAccess, Capability::StorageBuffer16BitAccess)
        }
        StorageClass::Uniform => {
            (Capability::UniformAndStorageBuffer8BitAccess, Capability::UniformAndStorageBuffer16BitAccess)
        }
        StorageClass::StorageBuffer | StorageClass::ShaderRecordBufferKHR => {
            (Capability::StorageBuffer8BitAccess, Capability::StorageBuffer16BitAccess)
        }
        StorageClass::PushConstant => (Capability::StoragePushConstant8, Capability::StoragePushConstant16),
        StorageClass::Input | StorageClass::Output => (Capability::Int8, Capability::StorageInputOutput16),
        StorageClass::Workgroup => (
            Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
            Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ),
        _ => (Capability::Int8, if narrow.contains(Holds::INT16) { Capability::Int16 } else { Capability::Float16 }),
    };
    if narrow.contains(Holds::INT8) {
        module.needs(for_8, format_args!("an 8-bit integer in {storage:?} storage"))?;
    }
    if narrow.intersects(Holds::INT16 | Holds::FLOAT16) {
        module.needs(for_16, format_args!("a 16-bit number in {storage:?} storage"))?;
    }
    Ok(())
}

/// The types that Vulkan's descriptors can have.
fn check_resource(module: &Module, data: &Inst, storage: StorageClass) -> Checked {
    let element = module.element_or_self(data);
    match storage {
        StorageClass::UniformConstant => ensure!(
            element.holds.contains(Holds::DESCRIPTOR) && !element.is_array_type() && element.op != Op::TypeStruct,
            ["UniformConstant-04655"],
            "a UniformConstant variable must be an image, a sampler, a tensor or an acceleration structure, or one array of them"
        ),
        StorageClass::Uniform | StorageClass::StorageBuffer => {
            ensure!(
                element.op == Op::TypeStruct,
                ["Uniform-06807"],
                "a buffer must be a structure, or one array of them"
            );
        }
        StorageClass::PushConstant => {
            ensure!(data.op == Op::TypeStruct, ["PushConstant-06808"], "push constants must be a structure");
        }
        StorageClass::TileAttachmentQCOM if element.op == Op::TypeImage => {
            ensure!(
                element.word(1) == glasswing_spirv::Dim::Dim2D.0,
                ["OpTypeImage-10693"],
                "a tile attachment must be 2D"
            );
        }
        _ => {}
    }
    Ok(())
}
