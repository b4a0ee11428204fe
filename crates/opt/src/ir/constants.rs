//! Reading and making constants. A specialization constant is never taken for one.

use glasswing_spirv::{Capability, Id, Op, Operand, StorageClass, operands};
use smallvec::{SmallVec, smallvec};

use super::{Ir, Operands, Scalar};

/// The bits of each component of a scalar or vector, zero-extended.
pub type Lanes = SmallVec<[u64; 4]>;

impl Ir {
    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        matches!(
            self.op_of(id),
            Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::ConstantComposite | Op::ConstantNull
        )
    }

    #[inline]
    pub fn is_undef(&self, id: Id) -> bool {
        self.op_of(id) == Op::Undef
    }

    /// Whether the value is declared outside functions, and so can be used anywhere.
    pub fn is_global_value(&self, id: Id) -> bool {
        match self.op_of(id) {
            Op::Variable => self.storage(self.type_of(id)) != Some(StorageClass::Function),
            Op::Undef | Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => true,
            Op::SpecConstantComposite | Op::SpecConstantOp => true,
            _ => self.is_constant(id),
        }
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, id: Id) -> Option<u64> {
        let inst = self.def(id)?;
        match self[inst].op {
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::Constant | Op::ConstantNull => {
                let bits = u64::from(self.word(inst, 0)) | u64::from(self.word(inst, 1)) << 32;
                Some(bits & self.scalar(self[inst].ty)?.mask())
            }
            _ => None,
        }
    }

    /// Whether the value is a signed integer constant below zero. A narrow one's word is sign-extended.
    #[inline]
    pub fn is_negative(&self, id: Id) -> bool {
        self.op_of(id) == Op::Constant
            && self.operands_of(id).last().is_some_and(|high| (high.word() as i32) < 0)
            && matches!(self.scalar(self.type_of(id)), Some(Scalar::Int { signed: true, .. }))
    }

    /// A constant that is used as an index or a length.
    pub fn index_value(&self, id: Id) -> Option<u32> {
        self.bits(id)?.try_into().ok()
    }

    /// The components of a scalar or vector constant.
    pub fn lanes(&self, id: Id) -> Option<Lanes> {
        let inst = self.def(id)?;
        match (self[inst].op, self.vector_len(self[inst].ty)) {
            (Op::ConstantComposite, Some(_)) => self.ids(inst).map(|part| self.bits(part)).collect(),
            (Op::ConstantNull, Some(len)) => Some(smallvec![0; len as usize]),
            _ => Some(smallvec![self.bits(id)?]),
        }
    }

    /// Whether the module may compute with this type. Narrow ones may be there for storage only.
    pub fn has_arithmetic(&self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::Int { width: 8, .. } => self.has_capability(Capability::Int8),
            Scalar::Int { width: 16, .. } => self.has_capability(Capability::Int16),
            Scalar::Float { width: 16 } => self.has_capability(Capability::Float16),
            _ => true,
        }
    }

    /// The constant of a scalar or vector type with these components. A single one fills a vector.
    pub fn constant(&mut self, ty: Id, lanes: &[u64]) -> Option<Id> {
        let scalar = self.scalar(ty).filter(|&scalar| self.has_arithmetic(scalar))?;
        let Some(len) = self.vector_len(ty) else { return Some(self.scalar_constant(ty, scalar, *lanes.first()?)) };
        let component = self.component_type(ty);
        let part = |&bits| Operand::Id(self.scalar_constant(component, scalar, bits));
        let parts: Operands = lanes.iter().cycle().take(len as usize).map(part).collect();
        Some(self.intern(Op::ConstantComposite, ty, &parts))
    }

    fn scalar_constant(&mut self, ty: Id, scalar: Scalar, bits: u64) -> Id {
        let bits = match scalar {
            Scalar::Bool => {
                return self.intern(if bits & 1 != 0 { Op::ConstantTrue } else { Op::ConstantFalse }, ty, &[]);
            }
            Scalar::Int { signed: true, .. } => scalar.sign_extend(bits) as u64,
            _ => bits & scalar.mask(),
        };
        let words = operands![bits as u32, (bits >> 32) as u32];
        self.intern(Op::Constant, ty, &words[..scalar.width().div_ceil(32) as usize])
    }

    pub fn uint(&mut self, value: u32) -> Id {
        let ty = self.uint_type();
        self.intern(Op::Constant, ty, &operands![value])
    }

    pub fn boolean(&mut self, value: bool) -> Id {
        let ty = self.bool_type();
        self.scalar_constant(ty, Scalar::Bool, value.into())
    }

    /// The zero of any type. A handle has none, and is left undefined.
    pub fn zero(&mut self, ty: Id) -> Id {
        if self.is_handle(ty) {
            return self.undef(ty);
        }
        self.constant(ty, &[0]).unwrap_or_else(|| self.intern(Op::ConstantNull, ty, &[]))
    }

    pub fn undef(&mut self, ty: Id) -> Id {
        self.intern(Op::Undef, ty, &[])
    }
}
