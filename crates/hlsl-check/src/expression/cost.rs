//! Which types convert to which by themselves, and what each conversion costs an overload.

use std::ops::Add;

use crate::checker::Checker;
use crate::{Class, Length, Object, Scalar, Shape, StructId, Type, TypeKind};

/// The conversions of a call's arguments, counted by kind. Any number of one kind costs less than one of a worse kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(u64);

impl Cost {
    pub const EXACT: Cost = Cost(0);
    /// Another name for the same values, as from a literal to an `int`.
    pub const RENAMING: Cost = Cost(1);
    const SPREADING: Cost = Cost(1 << 8);
    const WIDENING: Cost = Cost(1 << 16);
    const SIGN_CHANGE: Cost = Cost(1 << 24);
    const NARROWING: Cost = Cost(1 << 32);
    /// Between integers and floats.
    const CLASS_CHANGE: Cost = Cost(1 << 40);
    const TRUNCATION: Cost = Cost(1 << 48);
    /// By an operator of the shader's, or between unrelated types.
    const FOREIGN: Cost = Cost(1 << 56);

    fn when(self, holds: bool) -> Cost {
        if holds { self } else { Cost::EXACT }
    }

    fn times(self, count: u64) -> Cost {
        Cost(self.0 * count)
    }
}

impl Add for Cost {
    type Output = Cost;

    fn add(self, other: Cost) -> Cost {
        Cost(self.0.saturating_add(other.0))
    }
}

/// Places the scalars on a line, on which glslang takes the nearest.
fn position(scalar: Scalar) -> u64 {
    match scalar.stored() {
        Scalar::Bool => 1,
        Scalar::Int16 => 7,
        Scalar::Uint16 => 8,
        Scalar::Int => 10,
        Scalar::Uint => 11,
        Scalar::Int64 => 20,
        Scalar::Uint64 => 21,
        Scalar::Float16 => 104,
        Scalar::Double => 110,
        _ => 100,
    }
}

impl Checker<'_> {
    /// The component type in which two operands meet.
    pub fn common_scalar(&self, a: Scalar, b: Scalar) -> Scalar {
        let (low, high) = (a.min(b), a.max(b));
        match (low, high) {
            _ if a == b => a,
            (Scalar::LiteralInt, _) => high,
            (_, Scalar::LiteralInt | Scalar::LiteralFloat) => high.concrete(),
            (Scalar::LiteralFloat, _) => high,
            (_, Scalar::Half) => Scalar::Float,
            _ if !self.rules.combines_width_and_sign => {
                if low.stored() > high.stored() {
                    low
                } else {
                    high
                }
            }
            _ if high.is_integer() && low.is_unsigned() => high.unsigned(),
            _ => high,
        }
    }

    fn scalar_cost(&self, from: Scalar, to: Scalar) -> Cost {
        if from == to {
            return Cost::EXACT;
        }
        if !self.rules.ranks_conversions {
            return Cost::SPREADING.times(position(from).abs_diff(position(to)))
                + Cost::RENAMING.when(from.concrete() != to);
        }
        let class_change = Cost::CLASS_CHANGE.when(from.is_float() != to.is_float());
        if from.is_literal() {
            let rank = u64::from(to != from.concrete())
                + u64::from(to.stored() != from.concrete() || to.is_minimum_precision());
            return class_change
                + Cost::RENAMING.times(rank)
                + Cost::NARROWING.when(to == Scalar::Bool || from.is_float() && !to.is_float());
        }
        let common = self.common_scalar(from, to);
        let changes_sign = from.is_integer() && to.is_integer() && from.is_unsigned() != to.is_unsigned();
        let is_far = to.bits() > 32 && from.bits() <= 32 && !(from.is_integer() && to.is_integer());
        class_change
            + Cost::WIDENING.when(common != from)
            + Cost::NARROWING.when(common != to)
            + Cost::SIGN_CHANGE.when(changes_sign)
            + Cost::RENAMING.when(is_far)
    }

    fn shape_cost(&self, from: Shape, to: Shape) -> Option<Cost> {
        let (cuts, spreads) = (to.count() < from.count(), to.count() > from.count());
        from.reshapes(to).then(|| match self.rules.ranks_conversions {
            _ if from == to => Cost::EXACT,
            true => {
                Cost::TRUNCATION.when(cuts)
                    + Cost::SPREADING.when(spreads)
                    + Cost::RENAMING.times(1 + u64::from(to.count() == 1))
            }
            false => Cost::CLASS_CHANGE.times(1 + u64::from(cuts)),
        })
    }

    /// A scalar, a vector, a matrix, or the integer of an enumeration that converts by itself.
    #[inline]
    pub fn as_number(&self, ty: Type) -> Option<Type> {
        match self.types().kind(ty) {
            TypeKind::Numeric(..) => Some(ty),
            TypeKind::Enum(id) if !(self.types().enums[id].is_scoped && self.rules.enumerations_are_distinct) => {
                Some(self.types().underlying(ty))
            }
            _ => None,
        }
    }

    pub fn derives_from(&self, ty: Type, base: StructId) -> bool {
        self.types().struct_id(ty).is_some_and(|id| self.types().lineage(id).any(|own| own == base))
    }

    /// The structure in a `ConstantBuffer` or a `TextureBuffer`.
    pub fn constant_buffer_contents(&self, ty: Type) -> Option<Type> {
        let object = self.types().object(ty).filter(|object| object.class.is_constant_buffer())?;
        Some(self.types().element(object).ty)
    }

    /// `None` if `from` does not convert to `to` by itself.
    pub fn conversion_cost(&self, from: Type, to: Type) -> Option<Cost> {
        if from == to || to == Type::ERROR {
            return Some(Cost::EXACT);
        }
        let types = self.types();
        let target = if self.rules.enumerations_are_distinct { to } else { types.underlying(to) };
        if let (Some(number), Some(scalar)) = (self.as_number(from), target.component()) {
            let renaming = Cost::RENAMING.times(u64::from(number != from) + 2 * u64::from(target != to));
            return Some(
                self.shape_cost(number.shape(), target.shape())?
                    + self.scalar_cost(number.component()?, scalar)
                    + renaming,
            );
        }
        match (types.kind(from), types.kind(to)) {
            (TypeKind::Object(from), TypeKind::Object(to)) => self.object_cost(from, to),
            (TypeKind::Struct(from), TypeKind::Struct(to)) if types.lineage(from).any(|base| base == to) => {
                types.lineage(from).position(|base| base == to).map(|distance| Cost::WIDENING.times(distance as u64))
            }
            (TypeKind::Array(from, from_length), TypeKind::Array(to, to_length))
                if from_length == to_length || to_length == Length::Open =>
            {
                self.element_cost(from, to).map(|cost| cost + Cost::RENAMING)
            }
            (TypeKind::Object(_), TypeKind::Struct(_)) => {
                Some(self.conversion_cost(self.constant_buffer_contents(from)?, to)? + Cost::RENAMING)
            }
            _ if self.is_same_value(from, to) => Some(Cost::RENAMING),
            _ => (self.converts_by_shape(from, to) || self.conversion_operator(from, to).is_some())
                .then_some(Cost::FOREIGN),
        }
    }

    fn element_cost(&self, from: Type, to: Type) -> Option<Cost> {
        let is_alike = if from.is_numeric() && to.is_numeric() {
            from.shape() == to.shape()
        } else {
            self.types().struct_id(to).is_none() || from == to
        };
        self.conversion_cost(from, to).filter(|_| is_alike)
    }

    fn object_cost(&self, from: Object, to: Object) -> Option<Cost> {
        let element = |object| self.types().element(object).ty;
        let stored = |ty: Type| ty.component().map_or(ty, |scalar| ty.with_component(scalar.stored()));
        let is_queue =
            |class| matches!(class, Class::AppendBuffer | Class::ConsumeBuffer) && !self.rules.refuses_ill_formed;
        let fits = match (from.class, to.class) {
            (Class::HeapResource, class) => class.is_resource() && !class.is_sampler(),
            (Class::HeapSampler, class) => class.is_sampler(),
            (Class::InputPatch | Class::OutputPatch, _) => self.is_same_patch(from, to),
            (
                Class::BufferPointer
                | Class::RayQuery
                | Class::SpirvType
                | Class::SpirvOpaqueType
                | Class::NumberedType,
                _,
            ) => false,
            (a, b) => (a == b || is_queue(a) && is_queue(b)) && stored(element(from)) == stored(element(to)),
        };
        fits.then_some(Cost::RENAMING)
    }

    fn is_same_patch(&self, from: Object, to: Object) -> bool {
        matches!(to.class, Class::InputPatch | Class::OutputPatch)
            && from.arguments == to.arguments
            && !self.rules.refuses_ill_formed
    }

    /// Whether one type is only a role that the other plays: to glslang, a patch is its array and a `ConstantBuffer` its structure.
    pub(super) fn is_same_value(&self, from: Type, to: Type) -> bool {
        let plays = |role: Type, plain: Type| {
            self.types().object(role).is_some_and(|object| {
                let element = self.types().element(object).ty;
                match (object.class, self.types().kind(plain)) {
                    (Class::InputPatch | Class::OutputPatch, kind) => {
                        kind == TypeKind::Array(element, Length::Fixed(self.types().number(object, 1)))
                    }
                    (class, _) => {
                        class.is_constant_buffer() && !self.rules.refers_to_constant_buffers && element == plain
                    }
                }
            })
        };
        plays(from, to) || plays(to, from)
    }

    /// Before HLSL 2021, aggregates convert to each other if they have the same number of components.
    fn converts_by_shape(&self, from: Type, to: Type) -> bool {
        let types = self.types();
        let is_aggregate =
            |ty| matches!(types.kind(ty), TypeKind::Struct(_) | TypeKind::Array(..)) && !types.holds_resources(ty);
        self.rules.structs_convert_by_shape
            && is_aggregate(from)
            && is_aggregate(to)
            && types.component_count(from) == types.component_count(to)
    }
}
