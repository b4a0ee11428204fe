//! The values of constant nodes.

use glasswing_spirv::Id;
use glasswing_tree::{Family, Type, TypeKind, Value, Values};

use crate::Emitter;
use crate::builder::Ids;

impl Emitter<'_> {
    #[inline]
    pub(crate) fn constant(&mut self, values: Values, ty: Type) -> Id {
        match (self.unit.values(values), ty.component()) {
            (&[value], Some(scalar)) if ty.is_scalar() => self.scalar_constant(value, scalar),
            (mut values, Some(_)) => self.take_constant(&mut values, ty),
            _ => self.aggregate(values, ty),
        }
    }

    /// A table may be long, and used in many places, so it is taken apart only once.
    fn aggregate(&mut self, values: Values, ty: Type) -> Id {
        if let Some(&known) = self.aggregates.get(&(values, ty)) {
            return known;
        }
        let id = self.take_constant(&mut self.unit.values(values), ty);
        if self.module.op_of(id) == glasswing_spirv::Op::ConstantComposite {
            self.aggregates.insert((values, ty), id);
        }
        id
    }

    /// Makes one `ty` from the first of `values`, and leaves the rest.
    fn take_constant(&mut self, values: &mut &[Value], ty: Type) -> Id {
        let types = &self.unit.types;
        let (part, count) = match types.kind(ty) {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, 1) => {
                return self.scalar_constant(take(values), scalar);
            }
            TypeKind::Vector(scalar, size) => (Type::scalar(scalar), size),
            TypeKind::Matrix { scalar, columns, rows } => (Type::vector(scalar, rows), columns),
            TypeKind::Array(element, size) => (element, size.value().unwrap_or(1)),
            TypeKind::Parametric(id) => match types.parameters(id) {
                it if matches!(it.family, Family::LongVector | Family::CooperativeVector) => {
                    (it.component, types.component_count(ty))
                }
                it => (it.component, 1),
            },
            TypeKind::Struct(id) => {
                let parts: Ids =
                    types.structs[id].members.iter().map(|member| self.take_constant(values, member.ty)).collect();
                let ty = self.type_id(ty);
                return self.constant_composite(ty, &parts);
            }
            _ => return self.other_constant(take(values), ty),
        };
        let parts: Ids = (0..count).map(|_| self.take_constant(values, part)).collect();
        let ty = self.type_id(ty);
        self.constant_composite(ty, &parts)
    }

    fn other_constant(&mut self, value: Value, ty: Type) -> Id {
        if let Value::String(text) = value {
            return self.module.string(&self.unit.names[text]);
        }
        let (address, ty) = (self.scalar_constant(value, glasswing_tree::Scalar::Uint64), self.type_id(ty));
        self.op_ids(glasswing_spirv::Op::Bitcast, ty, &[address])
    }
}

fn take(values: &mut &[Value]) -> Value {
    values.split_off_first().copied().unwrap_or(Value::Int(0))
}
