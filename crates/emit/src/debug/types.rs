//! Describes types, as the source has them: a `bool` in a block is still a `bool`.

use glasswing_base::Span;
use glasswing_spirv::{
    DebugBaseTypeAttributeEncoding as Encoding, DebugCompositeType, DebugInfo, DebugInfoFlags, Id, Op, StorageClass,
};
use glasswing_tree::{Family, Opaque, Parametric, Precision, Scalar, ScalarClass, Size, StructId, Type, TypeKind};

use crate::Emitter;
use crate::builder::Ids;
use crate::types::Promised;

impl Emitter<'_> {
    /// Describes a type, and the blocks that it refers to.
    pub(super) fn debug_type(&mut self, ty: Type) -> Id {
        let id = self.type_description(ty);
        while let Some(Promised { block, id: result }) = self.debug.awaited.pop() {
            self.describe_struct(block, result);
        }
        id
    }

    pub(super) fn describe_pointer(&mut self, pointee: Type, class: StorageClass) {
        let arguments = [self.debug_type(pointee), self.uint(class.0), self.uint(0)];
        self.describe(DebugInfo::DebugTypePointer, &arguments);
    }

    /// A debugger shows intermediate values too, so the types that no variable has are described as well.
    pub(super) fn describe_remaining_types(&mut self) {
        for ty in self.types.used().into_iter().chain(self.known.numeric_types()) {
            self.debug_type(ty);
        }
    }

    fn type_description(&mut self, ty: Type) -> Id {
        if let Some(&known) = self.debug.types.get(&ty) {
            return known;
        }
        let id = match self.unit.types.kind(ty) {
            TypeKind::Void => self.void_type(),
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, 1) => self.describe_scalar(scalar),
            TypeKind::Vector(scalar, size) => {
                let arguments = [self.type_description(Type::scalar(scalar)), self.uint(size)];
                self.describe(DebugInfo::DebugTypeVector, &arguments)
            }
            // HLSL has matrices whose columns are no vectors.
            TypeKind::Matrix { scalar, columns, rows: 1 } => {
                let arguments = [self.describe_scalar(scalar), self.uint(columns)];
                self.describe(DebugInfo::DebugTypeArray, &arguments)
            }
            TypeKind::Matrix { scalar, columns, rows } => {
                let arguments =
                    [self.type_description(Type::vector(scalar, rows)), self.uint(columns), self.bool(true)];
                self.describe(DebugInfo::DebugTypeMatrix, &arguments)
            }
            TypeKind::Array(element, size) => {
                let count = if let Size::Open(_) = size { self.uint(0) } else { self.size_id(size) };
                let arguments = [self.type_description(element), count];
                self.describe(DebugInfo::DebugTypeArray, &arguments)
            }
            TypeKind::Struct(id) => {
                let result = self.module.new_id();
                self.describe_struct(id, result)
            }
            TypeKind::Reference(block) => self.describe_reference(block),
            TypeKind::Pointer(block) => self.describe_opaque(&self.unit.names[self.unit.types.structs[block].name]),
            TypeKind::Sampler(sampler) => self.describe_opaque(&sampler.to_string()),
            TypeKind::Opaque(Opaque::AtomicUint) => self.describe_scalar(Scalar::Uint),
            TypeKind::Opaque(Opaque::AccelerationStructure) => self.describe_opaque("accelerationStructure"),
            TypeKind::Opaque(Opaque::RayQuery) => self.describe_opaque("rayQuery"),
            TypeKind::Opaque(Opaque::HitObjectNv) => self.describe_opaque("hitObjectNV"),
            TypeKind::Opaque(Opaque::HitObjectExt) => self.describe_opaque("hitObjectEXT"),
            TypeKind::Parametric(id) => self.describe_parametric(self.unit.types.parameters(id)),
            _ => self.describe_opaque("spirv_type"),
        };
        self.debug.types.insert(ty, id);
        id
    }

    fn describe_scalar(&mut self, scalar: Scalar) -> Id {
        let encoding = match scalar.class() {
            ScalarClass::Bool => Encoding::Boolean,
            ScalarClass::Signed => Encoding::Signed,
            ScalarClass::Unsigned => Encoding::Unsigned,
            ScalarClass::Float => Encoding::Float,
        };
        let name = self.module.string(scalar.name());
        let mut arguments = Ids::from_slice(&[name, self.uint(scalar.bits()), self.uint(encoding.0), self.uint(0)]);
        if scalar.is_storage_only() {
            self.require_later_set();
            let ty = self.scalar_type(scalar);
            arguments.push(self.uint(self.module.operands_of(ty)[1].word()));
        }
        self.describe(DebugInfo::DebugTypeBasic, &arguments)
    }

    fn describe_parametric(&mut self, parametric: &Parametric) -> Id {
        let instruction = match parametric.family {
            _ if !parametric.component.is_scalar() && parametric.component != Type::VOID => {
                return self.describe_opaque("spirv_type");
            }
            Family::CooperativeMatrix => DebugInfo::DebugTypeCooperativeMatrixKHR,
            Family::CooperativeVector | Family::LongVector => DebugInfo::DebugTypeVectorIdEXT,
            Family::CooperativeMatrixNv => return self.describe_opaque("coopmatNV"),
            Family::Tensor => return self.describe_opaque("tensorARM"),
            Family::TensorLayout => return self.describe_opaque("tensorLayoutNV"),
            Family::TensorView => return self.describe_opaque("tensorViewNV"),
        };
        self.require_later_set();
        let mut arguments = Ids::from_slice(&[self.type_description(parametric.component)]);
        let (uint, outer) = (self.scalar_type(Scalar::Uint), std::mem::replace(&mut self.specializing, true));
        for &size in &parametric.parameters {
            let size = self.size_id(size);
            arguments.push(self.convert(size, uint, Precision::None));
        }
        self.specializing = outer;
        self.describe(instruction, &arguments)
    }

    /// The block is described later, as it may refer to itself.
    fn describe_reference(&mut self, block: StructId) -> Id {
        self.extension("SPV_KHR_relaxed_extended_instruction");
        let (result, referent) = (self.module.new_id(), self.module.new_id());
        self.debug.awaited.push(Promised { block, id: referent });
        let arguments = [referent, self.uint(StorageClass::PhysicalStorageBuffer.0), self.uint(0)];
        self.describe_as(result, Op::ExtInstWithForwardRefsKHR, DebugInfo::DebugTypePointer, &arguments)
    }

    /// The operands of a `DebugTypeComposite` before its members.
    fn composite_header(&mut self, name: &str, linkage_name: &str, span: Span, size: Id) -> Ids {
        let (name, linkage_name) = (self.module.string(name), self.module.string(linkage_name));
        let (tag, flags) = (self.uint(DebugCompositeType::Structure.0), self.uint(DebugInfoFlags::FlagIsPublic.0));
        let [source, line, column] = self.place_of(span);
        Ids::from_slice(&[name, tag, source, line, column, self.debug.compilation_unit, linkage_name, size, flags])
    }

    /// An `@` before the linkage name and no size mark a type as opaque.
    fn describe_opaque(&mut self, name: &str) -> Id {
        let size = self.describe(DebugInfo::DebugInfoNone, &[]);
        let arguments = self.composite_header(name, &format!("@{name}"), Span::NONE, size);
        self.describe(DebugInfo::DebugTypeComposite, &arguments)
    }

    fn describe_struct(&mut self, id: StructId, result: Id) -> Id {
        let unit = self.unit;
        let definition = &unit.types.structs[id];
        let (name, zero, flags) =
            (&unit.names[definition.name], self.uint(0), self.uint(DebugInfoFlags::FlagIsPublic.0));
        let mut arguments = self.composite_header(name, name, definition.span, zero);
        for member in &definition.members {
            if !self.is_omitted(member) {
                let (name, ty) = (self.module.string(&unit.names[member.name]), self.type_description(member.ty));
                let [source, line, column] = self.place_of(member.span);
                arguments.push(
                    self.describe_new(DebugInfo::DebugTypeMember, &[name, ty, source, line, column, zero, zero, flags]),
                );
            }
        }
        self.describe_as(result, Op::ExtInst, DebugInfo::DebugTypeComposite, &arguments)
    }
}
