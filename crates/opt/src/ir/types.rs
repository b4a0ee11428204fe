//! Questions about types.

use glasswing_spirv::{Id, Op, StorageClass, operands};

use super::{Flags, Ir};

/// A scalar type, with its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int {
        width: u32,
        signed: bool,
    },
    /// IEEE 754 only.
    Float {
        width: u32,
    },
}

impl Scalar {
    pub fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int { width, .. } | Self::Float { width } => width,
        }
    }

    /// The value with every bit set.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    pub fn sign_extend(self, bits: u64) -> i64 {
        (bits << (64 - self.width())) as i64 >> (64 - self.width())
    }
}

impl Ir {
    /// The component type of a vector; any other type is its own.
    pub fn component_type(&self, ty: Id) -> Id {
        if self.op_of(ty) == Op::TypeVector { self.arg_of(ty, 0) } else { ty }
    }

    /// The length of a vector type.
    #[inline]
    pub fn vector_len(&self, ty: Id) -> Option<u32> {
        self.def(ty).filter(|&inst| self[inst].op == Op::TypeVector).map(|inst| self.word(inst, 1))
    }

    /// What a scalar or vector type is made of.
    pub fn scalar(&self, ty: Id) -> Option<Scalar> {
        let inst = self.def(self.component_type(ty))?;
        let width = self.word(inst, 0);
        match self[inst].op {
            Op::TypeBool => Some(Scalar::Bool),
            _ if !matches!(width, 8 | 16 | 32 | 64) => None,
            Op::TypeInt => Some(Scalar::Int { width, signed: self.word(inst, 1) != 0 }),
            Op::TypeFloat if self.operands(inst).len() == 1 => Some(Scalar::Float { width }),
            _ => None,
        }
    }

    /// Whether the type is a struct or an array.
    #[inline]
    pub fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self.op_of(ty), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// The number of parts of a composite type, if it is known before specialization.
    pub fn part_count(&self, ty: Id) -> Option<u32> {
        let inst = self.def(ty)?;
        match self[inst].op {
            Op::TypeVector | Op::TypeMatrix => Some(self.word(inst, 1)),
            Op::TypeArray => self.index_value(self.arg(inst, 1)),
            Op::TypeStruct => Some(self.operands(inst).len() as u32),
            _ => None,
        }
    }

    /// The type of one part of a composite type.
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        self.arg_of(ty, if self.op_of(ty) == Op::TypeStruct { index as usize } else { 0 })
    }

    /// What a pointer type points to, or [`Id::NONE`].
    pub fn pointee(&self, ty: Id) -> Id {
        if self.op_of(ty) == Op::TypePointer { self.arg_of(ty, 1) } else { Id::NONE }
    }

    /// The storage class of a pointer type.
    #[inline]
    pub fn storage(&self, ty: Id) -> Option<StorageClass> {
        let is_pointer = |op| matches!(op, Op::TypePointer | Op::TypeUntypedPointerKHR);
        self.def(ty).filter(|&inst| is_pointer(self[inst].op)).map(|inst| StorageClass(self.word(inst, 0)))
    }

    pub fn pointer_type(&mut self, storage: StorageClass, pointee: Id) -> Id {
        let ty = self.intern_type(Op::TypePointer, &operands![storage, pointee]);
        if self.is_logical_pointer(ty) {
            self.add_flags(ty, Flags::POINTER);
        }
        ty
    }

    pub fn uint_type(&mut self) -> Id {
        self.intern_type(Op::TypeInt, &operands![32, 0])
    }

    pub fn bool_type(&mut self) -> Id {
        self.intern_type(Op::TypeBool, &[])
    }
}
