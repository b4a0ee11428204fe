//! Makes the simple SPIR-V types, and answers questions about any. An id that is not a type gives a neutral answer.

use glasswing_spirv::{Capability, FPEncoding, Id, Op, Operand, StorageClass, operands};
use glasswing_tree::{Scalar, ScalarClass};

use crate::Emitter;

/// The floats that name their encoding, and what each needs.
const ENCODINGS: [(Scalar, FPEncoding, Capability, &str); 8] = [
    (Scalar::BFloat16, FPEncoding::BFloat16KHR, Capability::BFloat16TypeKHR, "SPV_KHR_bfloat16"),
    (Scalar::FloatE5M2, FPEncoding::Float8E5M2EXT, Capability::Float8EXT, "SPV_EXT_float8"),
    (Scalar::FloatE4M3, FPEncoding::Float8E4M3EXT, Capability::Float8EXT, "SPV_EXT_float8"),
    (Scalar::FloatE2M1, FPEncoding::Float4E2M1EXT, Capability::Float4EXT, MICROSCALING),
    (Scalar::FloatE3M2, FPEncoding::Float6E3M2EXT, Capability::Float6EXT, MICROSCALING),
    (Scalar::FloatE2M3, FPEncoding::Float6E2M3EXT, Capability::Float6EXT, MICROSCALING),
    (Scalar::FloatUE8M0, FPEncoding::Float8UnsignedE8M0EXT, Capability::Float8UnsignedE8M0EXT, MICROSCALING),
    (Scalar::FloatMxInt8, FPEncoding::MXInt8EXT, Capability::MXInt8EXT, MICROSCALING),
];
const MICROSCALING: &str = "SPV_EXT_ocp_microscaling_types";

/// A bit beside those that stand for scalar types.
const HOLDS_POINTER: u32 = 1 << 31;

impl Emitter<'_> {
    pub(crate) fn void_type(&mut self) -> Id {
        self.module.intern_type(Op::TypeVoid, &[])
    }

    #[inline]
    pub(crate) fn scalar_type(&mut self, scalar: Scalar) -> Id {
        if self.known.numeric[scalar as usize][0].is_none() {
            self.known.numeric[scalar as usize][0] = self.new_scalar_type(scalar);
        }
        self.known.numeric[scalar as usize][0]
    }

    fn new_scalar_type(&mut self, scalar: Scalar) -> Id {
        let bits = scalar.bits();
        if bits == 64 {
            self.capability(if scalar.is_float() { Capability::Float64 } else { Capability::Int64 });
        }
        if let Some(&(_, encoding, capability, extension)) = ENCODINGS.iter().find(|row| row.0 == scalar) {
            self.require(capability, extension);
            return self.module.intern_type(Op::TypeFloat, &operands![bits, encoding]);
        }
        match scalar.class() {
            ScalarClass::Bool => self.module.intern_type(Op::TypeBool, &[]),
            ScalarClass::Float => self.module.intern_type(Op::TypeFloat, &operands![bits]),
            _ => self.module.intern_type(Op::TypeInt, &operands![bits, u32::from(scalar.is_signed())]),
        }
    }

    /// A vector of 2 to 4 components, or the scalar for a size of 1.
    #[inline]
    pub(crate) fn vector_type(&mut self, scalar: Scalar, size: u32) -> Id {
        let component = self.scalar_type(scalar);
        if size < 2 {
            return component;
        }
        if self.known.numeric[scalar as usize][size as usize].is_none() {
            let ty = self.module.intern_type(Op::TypeVector, &operands![component, size]);
            self.known.numeric[scalar as usize][size as usize] = ty;
        }
        self.known.numeric[scalar as usize][size as usize]
    }

    pub(crate) fn matrix_type(&mut self, scalar: Scalar, columns: u32, rows: u32) -> Id {
        if let Some(odd) = self.odd_matrix_type(scalar, columns, rows) {
            return odd;
        }
        let component = self.scalar_type(scalar);
        let column = self.module.intern_type(Op::TypeVector, &operands![component, rows]);
        self.module.intern_type(Op::TypeMatrix, &operands![column, columns])
    }

    pub(crate) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        let slot = (pointee.index() * 5 + class.0 as usize) % self.known.pointers.len();
        if self.known.pointers[slot].0 != (class, pointee) || pointee.is_none() {
            self.known.pointers[slot] =
                ((class, pointee), self.module.intern_type(Op::TypePointer, &operands![class, pointee]));
        }
        self.known.pointers[slot].1
    }

    /// The `ResType` structure of an instruction with several results.
    pub(crate) fn result_struct_type(&mut self, members: &[Id]) -> Id {
        let (ty, is_new) = self.module.intern_keyed(0, Op::TypeStruct, Id::NONE, &super::ids(members));
        if is_new {
            self.name(ty, "ResType");
        }
        ty
    }

    /// `ty`, a scalar, a vector of any kind or a cooperative matrix, with `component` as its component type.
    pub(crate) fn with_component_type(&mut self, ty: Id, component: Id) -> Id {
        if self.is_scalar_type(ty) {
            return component;
        }
        let mut operands = super::Operands::from_slice(self.module.operands_of(ty));
        let Some(first) = operands.first_mut() else { return Id::NONE };
        *first = component.into();
        self.module.intern_type(self.module.op_of(ty), &operands)
    }

    /// The type of a value.
    #[inline]
    pub(crate) fn type_of(&self, value: Id) -> Id {
        self.module.type_of(value)
    }

    #[inline]
    fn type_operand(&self, ty: Id, index: usize) -> Operand {
        self.module.operands_of(ty).get(index).copied().unwrap_or(Operand::Literal(0))
    }

    #[inline]
    pub(crate) fn is_scalar_type(&self, ty: Id) -> bool {
        matches!(self.module.op_of(ty), Op::TypeBool | Op::TypeInt | Op::TypeFloat)
    }

    /// A vector whose size is a literal or an id. A cooperative vector is one of the latter.
    pub(crate) fn is_vector_type(&self, ty: Id) -> bool {
        matches!(self.module.op_of(ty), Op::TypeVector | Op::TypeVectorIdEXT)
    }

    pub(crate) fn is_cooperative_matrix_type(&self, ty: Id) -> bool {
        matches!(self.module.op_of(ty), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)
    }

    /// The type of a member, an element, a column or a component; or what a pointer points to.
    #[inline]
    pub(crate) fn part_type(&self, ty: Id, index: u32) -> Id {
        match self.module.op_of(ty) {
            Op::TypeStruct => self.type_operand(ty, index as usize).id(),
            Op::TypePointer => self.type_operand(ty, 1).id(),
            _ => self.type_operand(ty, 0).id(),
        }
    }

    /// The members, elements, columns or components of a type; 1 for anything else. A specialized size gives its default.
    pub(crate) fn part_count(&self, ty: Id) -> u32 {
        match self.module.op_of(ty) {
            Op::TypeStruct => self.module.operands_of(ty).len() as u32,
            Op::TypeVector | Op::TypeMatrix => self.type_operand(ty, 1).word(),
            Op::TypeArray | Op::TypeVectorIdEXT => {
                let size = self.type_operand(ty, 1).id();
                self.known.lengths.get(&size).copied().unwrap_or_else(|| self.type_operand(size, 0).word())
            }
            _ => 1,
        }
    }

    /// What is left of a type without its vectors, matrices and arrays.
    pub(crate) fn scalar_type_of(&self, mut ty: Id) -> Id {
        while matches!(self.module.op_of(ty), Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray)
            || self.is_vector_type(ty)
            || self.is_cooperative_matrix_type(ty)
        {
            ty = self.type_operand(ty, 0).id();
        }
        ty
    }

    /// The scalar type that [`Emitter::scalar_type_of`] finds, as the tree names it.
    pub(crate) fn scalar_of(&self, ty: Id) -> Option<Scalar> {
        let id = self.scalar_type_of(ty);
        Scalar::all().find(|&scalar| id.is_some() && self.known.numeric[scalar as usize][0] == id)
    }

    /// Whether `ty` has a `scalar` at any depth.
    pub(crate) fn holds(&mut self, ty: Id, scalar: Scalar) -> bool {
        self.held_scalars(ty) >> scalar as u32 & 1 != 0
    }

    pub(crate) fn holds_pointer(&mut self, ty: Id) -> bool {
        self.held_scalars(ty) & HOLDS_POINTER != 0
    }

    pub(crate) fn largest_scalar_bytes(&mut self, ty: Id) -> u32 {
        let widths =
            Scalar::all().filter(|&scalar| self.holds(ty, scalar)).map(|scalar| scalar.bits().div_ceil(8)).max();
        if self.holds_pointer(ty) { 8 } else { widths.unwrap_or(1) }
    }

    fn held_scalars(&mut self, ty: Id) -> u32 {
        let inner = self.scalar_type_of(ty);
        // Only a reference's type is used before it is defined.
        if matches!(self.module.op_of(inner), Op::TypePointer | Op::Nop) {
            return HOLDS_POINTER;
        }
        if self.module.op_of(inner) != Op::TypeStruct {
            return self.scalar_of(inner).map_or(0, |scalar| 1 << scalar as u32);
        }
        self.known.held.get(&inner).copied().unwrap_or_else(|| {
            let held = (0..self.part_count(inner))
                .fold(0, |held, index| held | self.held_scalars(self.part_type(inner, index)));
            *self.known.held.entry(inner).or_insert(held)
        })
    }

    /// The type that the value `pointer` points to.
    #[inline(always)]
    pub(crate) fn pointee_type(&self, pointer: Id) -> Id {
        match self.module.operands_of(self.type_of(pointer)) {
            [_, pointee] => pointee.id(),
            _ => self.untyped_pointee(pointer),
        }
    }

    #[cold]
    fn untyped_pointee(&self, pointer: Id) -> Id {
        self.heaps.pointees.get(&pointer).copied().unwrap_or_default()
    }

    /// The storage class of the value `pointer`.
    #[inline]
    pub(crate) fn storage_class_of(&self, pointer: Id) -> StorageClass {
        StorageClass(self.type_operand(self.type_of(pointer), 0).word())
    }

    /// Whether `ty` is a pointer to memory that a device address names.
    pub(crate) fn is_physical(&self, ty: Id) -> bool {
        self.module.op_of(ty) == Op::TypePointer
            && self.type_operand(ty, 0) == StorageClass::PhysicalStorageBuffer.into()
    }

    /// Whether `id` is a constant or a specialization constant.
    pub(crate) fn is_constant(&self, id: Id) -> bool {
        let op = self.module.op_of(id);
        (Op::ConstantTrue..=Op::ConstantNull).contains(&op)
            || op == Op::ConstantCompositeReplicateEXT
            || self.is_specialization(id)
    }

    pub(crate) fn is_specialization(&self, id: Id) -> bool {
        let op = self.module.op_of(id);
        (Op::SpecConstantTrue..=Op::SpecConstantOp).contains(&op)
            || matches!(op, Op::SpecConstantCompositeReplicateEXT | Op::ConstantSizeOfEXT)
    }

    /// The low word of `id`, if it is an `OpConstant`.
    #[inline]
    pub(crate) fn constant_word(&self, id: Id) -> Option<u32> {
        (self.module.op_of(id) == Op::Constant).then(|| self.type_operand(id, 0).word())
    }
}
