//! Scalar and composite constants.

use glasswing_spirv::{Capability, Id, Op, operands};
use glasswing_tree::{ModeFlags, Scalar, ScalarClass, Value};

use super::{Ids, Operands, ids, small_floats};
use crate::{Emitter, limits};

/// The bits of `value` in the float type `scalar`.
fn float_bits(value: f64, scalar: Scalar) -> u64 {
    match scalar {
        Scalar::Double => value.to_bits(),
        Scalar::Float => (value as f32).to_bits().into(),
        _ => small_floats::encode(value as f32, scalar).into(),
    }
}

impl Emitter<'_> {
    pub(crate) fn int(&mut self, value: i32) -> Id {
        self.word_constant(Scalar::Int, value as u32)
    }

    pub(crate) fn uint(&mut self, value: u32) -> Id {
        self.word_constant(Scalar::Uint, value)
    }

    pub(crate) fn float(&mut self, value: f64, scalar: Scalar) -> Id {
        self.scalar_constant(Value::Float(value), scalar)
    }

    pub(crate) fn bool(&mut self, value: bool) -> Id {
        self.scalar_constant(Value::Bool(value), Scalar::Bool)
    }

    pub(crate) fn null(&mut self, ty: Id) -> Id {
        self.module.intern(Op::ConstantNull, ty, &[])
    }

    fn word_constant(&mut self, scalar: Scalar, word: u32) -> Id {
        let row = usize::from(scalar == Scalar::Uint);
        if let Some(&known) = self.known.indices[row].get(word as usize).filter(|id| id.is_some()) {
            return known;
        }
        let ty = self.scalar_type(scalar);
        let id = self.module.intern(Op::Constant, ty, &operands![word]);
        if let Some(known) = self.known.indices[row].get_mut(word as usize) {
            *known = id;
        }
        id
    }

    /// `value` as a constant of the type `scalar`, converted if need be.
    pub(crate) fn scalar_constant(&mut self, value: Value, scalar: Scalar) -> Id {
        if let (Scalar::Int, Value::Int(value)) = (scalar, value) {
            return self.int(value as i32);
        }
        let ty = self.scalar_type(scalar);
        if scalar.bits() < 32 {
            self.require_arithmetic(ty);
        }
        match scalar {
            Scalar::Bool if value.as_bool() => self.module.intern(Op::ConstantTrue, ty, &[]),
            Scalar::Bool => self.module.intern(Op::ConstantFalse, ty, &[]),
            Scalar::Float => self.module.intern(Op::Constant, ty, &operands![(value.as_f64() as f32).to_bits()]),
            _ => self.module.intern(Op::Constant, ty, &literal(value, scalar)),
        }
    }

    /// A new specialization constant, whose default is `value`.
    pub(crate) fn specialization_constant(&mut self, value: Value, scalar: Scalar) -> Id {
        let ty = self.scalar_type(scalar);
        self.require_arithmetic(ty);
        match scalar {
            Scalar::Bool if value.as_bool() => self.module.add_global(Op::SpecConstantTrue, ty, &[]),
            Scalar::Bool => self.module.add_global(Op::SpecConstantFalse, ty, &[]),
            _ => self.module.add_global(Op::SpecConstant, ty, &literal(value, scalar)),
        }
    }

    /// A constant of `ty`, a scalar, vector or cooperative matrix, with `value` in every component.
    pub(crate) fn splat_constant(&mut self, value: Value, ty: Id) -> Id {
        let Some(scalar) = self.scalar_of(ty) else { return Id::NONE };
        let component = self.scalar_constant(value, scalar);
        if self.is_scalar_type(ty) {
            return component;
        }
        let count = if self.module.op_of(ty) == Op::TypeVector { self.part_count(ty) } else { 1 };
        self.constant_composite(ty, &Ids::from_elem(component, count as usize))
    }

    /// A composite of constants. It is a specialization constant if one of them is.
    pub(crate) fn constant_composite(&mut self, ty: Id, parts: &[Id]) -> Id {
        let is_specialized = parts.iter().any(|&part| self.is_specialization(part));
        let (op, parts) = match (self.replicates(ty, parts), is_specialized) {
            (true, true) => (Op::SpecConstantCompositeReplicateEXT, &parts[..1]),
            (true, false) => (Op::ConstantCompositeReplicateEXT, &parts[..1]),
            (false, true) => (Op::SpecConstantComposite, parts),
            (false, false) => (Op::ConstantComposite, parts),
        };
        self.within(limits::PARTS, parts.len());
        if is_specialized {
            self.module.add_global(op, ty, &ids(parts))
        } else {
            self.module.intern(op, ty, &ids(parts))
        }
    }

    /// Whether a composite of `parts` is written as one part repeated. If so, declares what that needs.
    pub(super) fn replicates(&mut self, ty: Id, parts: &[Id]) -> bool {
        let replicates = (self.unit.modes.has(ModeFlags::REPLICATED_COMPOSITES)
            || self.module.op_of(ty) == Op::TypeVectorIdEXT)
            && parts.first().is_some_and(|first| parts.iter().all(|part| part == first));
        if replicates {
            self.require(Capability::ReplicatedCompositesEXT, "SPV_EXT_replicated_composites");
        }
        replicates
    }
}

/// The words of a number. A narrow signed integer is extended to a whole word.
fn literal(value: Value, scalar: Scalar) -> Operands {
    let bits = match scalar.class() {
        ScalarClass::Float => float_bits(value.as_f64(), scalar),
        _ => value.convert(scalar).as_i64() as u64,
    };
    let words = operands![bits as u32, (bits >> 32) as u32];
    Operands::from_slice(&words[..if scalar.bits() == 64 { 2 } else { 1 }])
}
