//! Conversions between component types.

use glasswing_lang::Dialect;
use glasswing_lang::Extension::{self, *};

use crate::{Family, Flags, NodeId, NodeKind, Op, Parametric, Qualifiers, Scalar, ScalarClass, Type, Unit, Values};

const EXPLICIT_TYPES: &[Extension] = &[
    EXT_shader_explicit_arithmetic_types,
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types_float32,
    EXT_shader_explicit_arithmetic_types_float64,
    NV_gpu_shader5,
];

/// Whether the conversions of `GL_EXT_shader_explicit_arithmetic_types` are in force.
pub fn has_explicit_types(dialect: &Dialect) -> bool {
    dialect.has_any(EXPLICIT_TYPES)
}

/// Whether values of this type can be computed with. The storage extensions alone allow only loads and stores.
pub fn has_arithmetic(dialect: &Dialect, scalar: Scalar) -> bool {
    let own: &[Extension] = match scalar {
        Scalar::Int8 | Scalar::Uint8 => &[EXT_shader_explicit_arithmetic_types_int8],
        Scalar::Int16 | Scalar::Uint16 => &[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16],
        Scalar::Float16 => &[EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float],
        _ => return true,
    };
    dialect.is_hlsl()
        || dialect.has_any(own)
        || dialect.has_any(&[EXT_shader_explicit_arithmetic_types, NV_gpu_shader5])
}

/// Whether a `from` becomes a `to` without a constructor.
pub fn converts_implicitly(dialect: &Dialect, from: Scalar, to: Scalar) -> bool {
    use Scalar::*;
    if from == to || dialect.is_hlsl() {
        return true;
    }
    if !dialect.at_least(120, 310) {
        return false;
    }
    if from.is_storage_only() || to.is_storage_only() {
        return match from {
            BFloat16 => matches!(to, Float | Double),
            FloatUE8M0 => false,
            _ => from.is_storage_only() && matches!(to, BFloat16 | Float16 | Float | Double),
        };
    }
    let int_to_uint = || dialect.version >= 400 || dialect.has_any(&[ARB_gpu_shader5, NV_gpu_shader5]);
    if has_explicit_types(dialect) && widens(from, to) && ((from, to) != (Int, Uint) || int_to_uint()) {
        return true;
    }
    if dialect.is_es() {
        return dialect.has(EXT_shader_implicit_conversions) && matches!((from, to), (Int | Uint, Float) | (Int, Uint));
    }
    let source_exists = match from {
        Int8 | Uint8 => false,
        Int16 | Uint16 => dialect.has(AMD_gpu_shader_int16),
        Float16 => dialect.has(AMD_gpu_shader_half_float),
        _ => true,
    };
    source_exists
        && match (from, to) {
            (Int, Uint) => int_to_uint(),
            (Uint16, Int) | (Uint16 | Uint, Int64) => false,
            (_, Double) => widens(from, to) && (dialect.version >= 400 || dialect.has(ARB_gpu_shader_fp64)),
            _ => widens(from, to),
        }
}

/// The widest set of conversions: to a type at least as wide, from signed to unsigned, from integer to float.
fn widens(from: Scalar, to: Scalar) -> bool {
    use ScalarClass::*;
    match (from.class(), to.class()) {
        (Bool, _) | (_, Bool) | (Float, Signed | Unsigned) => false,
        (Unsigned, Signed) => to.bits() > from.bits(),
        _ => to.bits() >= from.bits(),
    }
}

/// The type that both operands of a binary operator take.
pub fn common_scalar(dialect: &Dialect, a: Scalar, b: Scalar) -> Option<Scalar> {
    if dialect.is_es() && !dialect.has(EXT_shader_implicit_conversions) {
        return (a == b).then_some(a);
    }
    // `Scalar` is ordered so that each type converts only to later ones, the storage-only floats aside.
    [(a.min(b), a.max(b)), (a.max(b), a.min(b))]
        .into_iter()
        .find_map(|(from, to)| converts_implicitly(dialect, from, to).then_some(to))
}

impl Unit {
    /// A scalar, vector, matrix or parametric type with other components.
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        let Some(parametric) = self.types.as_parametric(ty) else {
            return ty.with_component(scalar);
        };
        let mut changed = Parametric { component: Type::scalar(scalar), ..parametric.clone() };
        if changed.family == Family::CooperativeMatrixNv {
            changed.parameters[0] = crate::Size::Fixed(scalar.bits());
        }
        self.types.parametric(changed)
    }

    /// Converts each component, as a constructor may. A constant is folded.
    pub fn convert(&mut self, node: NodeId, to: Scalar) -> NodeId {
        let operand = self[node];
        let Some(from) = self.types.scalar_of(operand.ty).filter(|&from| from != to) else {
            return node;
        };
        let ty = self.with_scalar(operand.ty, to);
        // A module may not hold constants of a type that it only stores.
        if let (NodeKind::Constant(values), true) = (operand.kind, has_arithmetic(&self.dialect, to)) {
            let values = self.convert_values(values, to);
            return self.add(NodeKind::Constant(values), ty, Qualifiers::CONST, operand.span);
        }
        let specializes = operand.qualifiers.is_specialization() && from.is_float() == to.is_float();
        let qualifiers =
            if specializes { Qualifiers::CONST.with(Flags::SPECIALIZATION) } else { Qualifiers::TEMPORARY };
        self.add(NodeKind::Unary { op: Op::Convert, operand: node }, ty, qualifiers, operand.span)
    }

    fn convert_values(&mut self, values: Values, to: Scalar) -> Values {
        let start = self.values.len();
        self.values.extend_from_within(values.start as usize..(values.start + values.len) as usize);
        for value in &mut self.values[start..] {
            *value = value.convert(to);
        }
        Values { start: start as u32, len: values.len }
    }

    /// Whether a `from` may stand where a `to` is wanted.
    pub fn is_convertible(&self, from: Type, to: Type) -> bool {
        if self.types.same(from, to) {
            return true;
        }
        let same_shape = from.same_shape(to)
            || matches!((self.types.as_parametric(from), self.types.as_parametric(to)), (Some(a), Some(b))
                if a.family == Family::LongVector && b.family == a.family && a.parameters == b.parameters);
        match (self.types.scalar_of(from), self.types.scalar_of(to)) {
            (Some(from), Some(to)) => same_shape && self.scalar_converts(from, to),
            _ => false,
        }
    }

    /// [`converts_implicitly`], where the conversion also has an instruction.
    pub(super) fn scalar_converts(&self, from: Scalar, to: Scalar) -> bool {
        converts_implicitly(&self.dialect, from, to)
            && (from.is_float() == to.is_float() || has_arithmetic(&self.dialect, from))
    }

    /// Converts implicitly to `ty`, as for an argument, an initializer or a returned value.
    #[inline]
    pub fn coerce(&mut self, node: NodeId, ty: Type) -> Option<NodeId> {
        let from = self[node].ty;
        if self.types.same(from, ty) || from.is_error() || ty.is_error() {
            return Some(node);
        }
        if !self.is_convertible(from, ty) {
            return None;
        }
        Some(self.convert(node, self.types.scalar_of(ty)?))
    }

    /// The component type of anything that arithmetic applies to: not an array, a structure or a tensor.
    #[inline(always)]
    pub(super) fn arithmetic_scalar(&self, ty: Type) -> Option<Scalar> {
        if ty.is_numeric() { ty.component() } else { self.parametric_scalar(ty) }
    }

    fn parametric_scalar(&self, ty: Type) -> Option<Scalar> {
        self.types.as_parametric(ty).and(self.types.element(ty))?.component()
    }
}
