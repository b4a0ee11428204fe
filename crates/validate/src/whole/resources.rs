//! The decorations that buffers need, and those that types outside buffers must lack.

use glasswing_spirv::{Capability, Decoration, Op, StorageClass, Version};

use crate::Code;
use crate::fault::Checked;
use crate::module::{Inst, Module};

const CODE: Code = Code::DECORATION;

pub fn check(module: &Module) -> Checked {
    let contents = Contents::find(module)?;
    if !module.is_vulkan {
        return Ok(());
    }
    for variable in module.global_variables() {
        check_resource(module, variable).map_err(|fault| fault.at(variable))?;
    }
    // Few modules have such a pointer type, and only they need their functions searched.
    let is_misplaced = |ty: &Inst| ty.op == Op::TypePointer && contents.is_misplaced(module, ty);
    if module.declarations().iter().any(is_misplaced)
        && let Some(variable) = module.insts().iter().find(|it| it.is_variable() && is_misplaced(module.type_of(it)))
    {
        let storage = StorageClass(variable.word(0));
        let message = format_args!("a type in {storage:?} storage cannot have offsets or strides");
        return Err(crate::Fault::new(Code::LAYOUT, message).rule("None-10684").at(variable));
    }
    Ok(())
}

fn check_resource(module: &Module, variable: &Inst) -> Checked {
    let ty = module.element_or_self(module.data_type(variable));
    let has = |decoration| module.decorations.has(variable.result, decoration);
    let storage = StorageClass(variable.word(0));
    let binding_rule = match storage {
        StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer => {
            Some("UniformConstant-06677")
        }
        StorageClass::TileAttachmentQCOM => Some("TileAttachmentQCOM-10695"),
        _ => None,
    };
    if let Some(vuid) = binding_rule {
        let is_bound = has(Decoration::DescriptorSet) && has(Decoration::Binding);
        ensure!(is_bound || has(Decoration::BuiltIn), [vuid], "a resource needs a DescriptorSet and a Binding");
    }
    match storage {
        _ if ty.op != Op::TypeStruct => {}
        StorageClass::Uniform => {
            ensure!(module.is_block(ty), ["Uniform-06676"], "{:?} must be a Block or a BufferBlock", ty.result)
        }
        StorageClass::StorageBuffer | StorageClass::PushConstant => {
            ensure!(
                module.decorations.has(ty.result, Decoration::Block),
                ["PushConstant-06675"],
                "{:?} must be a Block",
                ty.result
            );
        }
        _ => {}
    }
    Ok(())
}

bitflags::bitflags! {
    /// The decorations on a type, or on any type inside it.
    #[derive(Clone, Copy, Default)]
    struct Decorated: u8 {
        const BLOCK = 1;
        const OFFSET = 1 << 1;
        const STRIDE = 1 << 2;
    }
}

/// For each declaration.
struct Contents(Vec<Decorated>);

impl Contents {
    fn find(module: &Module) -> Checked<Self> {
        let mut found = vec![Decorated::empty(); module.declarations().len() + 1];
        for ty in module.declarations().iter().filter(|ty| ty.op == Op::TypeStruct || ty.is_array_type()) {
            let parts = ty.ids_from(0).take(if ty.op == Op::TypeStruct { ty.len() } else { 1 });
            let inner: Decorated =
                parts.map(|part| found.get(module.index_of(part)).copied().unwrap_or_default()).collect();
            let own = module.decorations.of(ty.result).iter().map(|applied| match applied.decoration {
                Decoration::Block | Decoration::BufferBlock => Decorated::BLOCK,
                Decoration::Offset | Decoration::OffsetIdEXT => Decorated::OFFSET,
                Decoration::ArrayStride | Decoration::ArrayStrideIdEXT | Decoration::MatrixStride => Decorated::STRIDE,
                _ => Decorated::empty(),
            });
            let own: Decorated = own.collect();
            if (own & inner).contains(Decorated::BLOCK) {
                return Err(crate::Fault::new(CODE, format_args!("a block cannot be inside another")).at(ty));
            }
            found[module.index_of(ty.result)] = own | inner;
        }
        Ok(Self(found))
    }

    /// Whether a pointer type leads to a laid-out type in storage without a layout.
    fn is_misplaced(&self, module: &Module, pointer: &Inst) -> bool {
        let found = self.0.get(module.index_of(pointer.id(1))).copied().unwrap_or_default();
        let forbidden = match StorageClass(pointer.word(0)) {
            StorageClass::Function | StorageClass::Private if module.version > Version::V1_4 => {
                Decorated::OFFSET | Decorated::STRIDE
            }
            StorageClass::Workgroup
                if !module.has(Capability::WorkgroupMemoryExplicitLayoutKHR) || !found.contains(Decorated::BLOCK) =>
            {
                Decorated::OFFSET | Decorated::STRIDE
            }
            StorageClass::UniformConstant if !module.has(Capability::DescriptorHeapEXT) => {
                Decorated::OFFSET | Decorated::STRIDE
            }
            // Transform feedback has offsets, and the memory of NV's task shaders has strides too.
            StorageClass::Input | StorageClass::Output if !module.has(Capability::MeshShadingNV) => Decorated::STRIDE,
            _ => Decorated::empty(),
        };
        found.intersects(forbidden)
    }
}
