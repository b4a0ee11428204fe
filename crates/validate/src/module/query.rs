//! Questions about types and constants that many rules ask.

use glasswing_spirv::{Decoration, Id, Op, StorageClass};

use super::{Form, Inst, Module};
use crate::fault::Checked;

impl<'a> Module<'a> {
    #[inline]
    pub fn type_of(&self, value: &Inst) -> &Inst<'a> {
        self.def(value.ty)
    }

    /// The type that the value `pointer` points to. An untyped pointer has none.
    #[inline]
    pub fn pointee(&self, pointer: &Inst) -> &Inst<'a> {
        let ty = self.type_of(pointer);
        self.def(if ty.op == Op::TypePointer { ty.id(1) } else { Id::NONE })
    }

    /// The type of what a variable, typed or not, holds.
    pub fn data_type(&self, variable: &Inst) -> &Inst<'a> {
        if variable.op == Op::UntypedVariableKHR { self.operand(variable, 1) } else { self.pointee(variable) }
    }

    /// The type of an array's elements, or `ty` itself if it is no array.
    pub fn element_or_self<'m>(&'m self, ty: &'m Inst<'a>) -> &'m Inst<'a> {
        if ty.is_array_type() { self.operand(ty, 0) } else { ty }
    }

    /// What is left of a checked type without any of its dimensions.
    pub fn without_arrays<'m>(&'m self, mut ty: &'m Inst<'a>) -> Checked<&'m Inst<'a>> {
        while ty.is_array_type() {
            self.spend(1)?;
            ty = self.operand(ty, 0);
        }
        Ok(ty)
    }

    /// The scalar type of a scalar, a vector or a matrix.
    pub fn scalar_type(&self, ty: Id) -> Id {
        let def = self.def(ty);
        match def.shape.form {
            Form::Vector | Form::CooperativeMatrix => def.id(0),
            Form::Matrix => self.operand(def, 0).id(0),
            _ => ty,
        }
    }

    /// The value of an integer constant that cannot be specialized, extended by its sign if it has one.
    pub fn constant(&self, id: Id) -> Option<i64> {
        let def = self.def(id);
        match def.op {
            _ if !def.shape.is_int_scalar() => None,
            Op::ConstantNull => Some(0),
            Op::Constant => Some(def.integer_literal()),
            _ => None,
        }
    }

    #[inline]
    pub fn constant_u32(&self, id: Id) -> Option<u32> {
        self.constant(id).map(|value| value as u32)
    }

    /// The length of a sized array, unless it can be specialized.
    pub fn array_length(&self, array: &Inst) -> Option<u64> {
        self.constant(array.id(1)).filter(|_| array.op == Op::TypeArray).map(|length| length as u64)
    }

    /// Whether two checked ids are not known to be different constants.
    pub fn may_be_equal(&self, a: Id, b: Id) -> bool {
        self.constant(a).zip(self.constant(b)).is_none_or(|(a, b)| a == b)
    }

    /// The variable or other source that the checked value `pointer` leads into.
    pub fn root_of<'m>(&'m self, mut pointer: &'m Inst<'a>) -> Checked<&'m Inst<'a>> {
        loop {
            let base = match pointer.op {
                Op::CopyObject => self.operand(pointer, 0),
                _ if pointer.is_access_chain() => self.operand(pointer, 0),
                _ if pointer.is_untyped_access_chain() => self.operand(pointer, 1),
                _ => return Ok(pointer),
            };
            self.spend(1)?;
            pointer = base;
        }
    }

    pub fn is_block(&self, ty: &Inst) -> bool {
        ty.op == Op::TypeStruct
            && [Decoration::Block, Decoration::BufferBlock].iter().any(|&it| self.decorations.has(ty.result, it))
    }

    /// Whether `storage` holds only types with offsets and strides.
    pub fn has_explicit_layout(&self, storage: StorageClass) -> bool {
        match storage {
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::PushConstant
            | StorageClass::ShaderRecordBufferKHR => true,
            StorageClass::Workgroup => self.has(glasswing_spirv::Capability::WorkgroupMemoryExplicitLayoutKHR),
            _ => false,
        }
    }

    /// Whether two checked types are equal but for the identity and decorations of their arrays and structures.
    pub fn match_logically(&self, a: Id, b: Id) -> Checked<bool> {
        let mut pending = vec![(a, b)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (self.def(a), self.def(b));
            self.spend(1 + a.len())?;
            match (a.op, b.op) {
                _ if a.result == b.result => {}
                (Op::TypeArray, Op::TypeArray) if self.have_one_length(a, b) => pending.push((a.id(0), b.id(0))),
                (Op::TypeStruct, Op::TypeStruct) if a.len() == b.len() => {
                    pending.extend(a.ids_from(0).zip(b.ids_from(0)));
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn have_one_length(&self, a: &Inst, b: &Inst) -> bool {
        a.id(1) == b.id(1) || self.array_length(a).is_some_and(|length| self.array_length(b) == Some(length))
    }

    /// What a value or a type is, for a message.
    pub fn describe(&self, inst: &Inst) -> String {
        let ty = if inst.is_type() { inst } else { self.type_of(inst) };
        match ty.shape.form {
            _ if !ty.is_type() || inst.op == Op::Function => format!("an {:?}", inst.op),
            Form::Other if inst.is_type() => format!("an {:?}", ty.op),
            Form::Other => format!("of the {:?} {:?}", ty.op, ty.result),
            _ => ty.shape.to_string(),
        }
    }
}

impl Inst<'_> {
    /// The literal of an integer `OpConstant` or `OpSpecConstant`.
    pub fn integer_literal(&self) -> i64 {
        match self.shape.scalar {
            _ if self.shape.width > 32 => (u64::from(self.word(1)) << 32 | u64::from(self.word(0))) as i64,
            super::Scalar::Signed => i64::from(self.word(0) as i32),
            _ => i64::from(self.word(0)),
        }
    }
}
