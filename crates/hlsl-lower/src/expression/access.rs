//! Indices, members and swizzles.

use glasswing_base::Span;
use glasswing_hlsl_check::Cell;
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Qualifiers, Scalar, Size, Storage, Swizzle, Type, TypeKind};

use super::Nodes;
use crate::Lowerer;

impl Lowerer<'_> {
    fn flattened_part(&mut self, base: NodeId, index: u32, span: Span) -> Option<NodeId> {
        let NodeKind::Symbol(variable) = self.unit[base].kind else { return None };
        let part = *self.resources.flattened.get(&variable)?.get(index as usize)?;
        Some(self.use_symbol(part, span))
    }

    pub fn member(&mut self, base: NodeId, index: u32, span: Span) -> NodeId {
        if let Some(part) = self.flattened_part(base, index, span).or_else(|| self.select_bit_field(base, index, span))
        {
            return part;
        }
        let Some(node) = self.unit.member(base, index, span) else { return self.unit.add_error(span) };
        self.unit[node].qualifiers.flags -= Flags::READ_ONLY | Flags::COHERENT;
        node
    }

    /// A member, an element, a row or a component, by its place.
    pub fn part(&mut self, base: NodeId, index: u32) -> NodeId {
        let (ty, span) = (self.ty(base), self.span(base));
        if self.unit.types.struct_id(ty).is_some() {
            return self.member(base, index, span);
        }
        if ty.is_scalar() {
            return base;
        }
        let position = self.int(index.into(), span);
        self.element(base, position, span)
    }

    /// A part of a copy of a repeatable expression.
    pub fn part_again(&mut self, base: NodeId, index: u32) -> NodeId {
        let base = self.again(base);
        self.part(base, index)
    }

    /// How many parts a type has; 0 for a scalar or an object.
    pub fn part_count(&self, ty: Type) -> u32 {
        match self.unit.types.kind(ty) {
            TypeKind::Vector(_, count) | TypeKind::Matrix { columns: count, .. } => count,
            TypeKind::Array(_, size) => size.value().unwrap_or(0),
            TypeKind::Struct(id) => self.unit.types.structs[id].members.len() as u32,
            _ => 0,
        }
    }

    pub fn part_type(&self, ty: Type, index: u32) -> Type {
        match self.unit.types.as_struct(ty) {
            Some(definition) => definition.members[index as usize].ty,
            None => self.unit.types.element(ty).unwrap_or(ty),
        }
    }

    /// `base[index]`, where `index` is an integer that is in range if it is constant.
    pub fn element(&mut self, mut base: NodeId, index: NodeId, span: Span) -> NodeId {
        if let Some(part) = self.unit.constant_int(index).and_then(|it| self.flattened_part(base, it as u32, span)) {
            return part;
        }
        base = self.whole(base);
        let Some(node) = self.unit.index(base, index, span) else { return self.unit.add_error(span) };
        let whole = self.unit[base].qualifiers;
        match &mut self.unit[node] {
            it if matches!(it.kind, NodeKind::Constant(_)) => {}
            it if whole.storage.is_interface() => it.qualifiers.storage = whole.storage,
            // SPIR-V cannot specialize an index.
            it if matches!(it.kind, NodeKind::Binary { op: Op::IndexIndirect, .. })
                && it.qualifiers.is_specialization() =>
            {
                it.qualifiers = Qualifiers::TEMPORARY;
            }
            _ => {}
        }
        node
    }

    /// `node` as one integer, keeping its sign.
    pub fn as_index(&mut self, node: NodeId) -> NodeId {
        let scalar = self.ty(node).component().filter(|scalar| scalar.is_integer());
        self.coerce(node, Type::scalar(scalar.unwrap_or(Scalar::Uint)))
    }

    /// An element of an array, a row or a component.
    pub fn index(&mut self, base: NodeId, index: NodeId, span: Span) -> NodeId {
        let (ty, mut index) = (self.ty(base), self.as_index(index));
        if self.any_faulty(&[base, index]) {
            return self.unit.add_error(span);
        }
        let position = self.unit.constant_int(index);
        let count = match self.unit.types.kind(ty) {
            TypeKind::Array(_, Size::Open(slot)) => {
                let slot = &mut self.unit.types.slots[slot];
                slot.indexed_dynamically |= position.is_none();
                slot.used = slot.used.max(position.map_or(0, |it| (it as u32).saturating_add(1)));
                i32::MAX as u32
            }
            TypeKind::Array(_, Size::Specialized { .. }) => i32::MAX as u32,
            TypeKind::Scalar(_) => return base,
            _ => self.part_count(ty),
        };
        // The checker has refused what it could tell. This one may stand in code that never runs, and gives any element.
        if position.is_some_and(|position| !(0..count.into()).contains(&position)) {
            if !self.rules.refuses_meaningless {
                return faulty!(self, BAD_INDEX, span, "this index is outside its {count} elements");
            }
            index = self.int(0, span);
        }
        self.element(base, index, span)
    }

    /// The first component of each of the first `rows` rows.
    pub(super) fn first_column(&mut self, matrix: NodeId, rows: u32) -> NodeId {
        if !self.ty(matrix).is_matrix() {
            return matrix;
        }
        let cells: Vec<Cell> = (0..rows as u8).map(|row| Cell::new(row, 0)).collect();
        self.matrix_swizzle(matrix, &cells, self.span(matrix))
    }

    pub fn swizzle(&mut self, base: NodeId, components: Swizzle, span: Span) -> NodeId {
        let (ty, len) = (self.ty(base), u32::from(components.len));
        let scalar = ty.component().unwrap_or(Scalar::Float);
        if ty.rows() > 1 || (len == 1 && ty.is_vector()) {
            return self.unit.swizzle(base, components, span).unwrap_or(base);
        }
        let single = self.reshape(base, Type::scalar(scalar), Qualifiers::TEMPORARY);
        self.reshape(single, Type::scalar_or_vector(scalar, len), Qualifiers::TEMPORARY)
    }

    /// A swizzle that crosses rows is a constructor, which [`Self::assign`] knows to take apart.
    pub(super) fn matrix_swizzle(&mut self, base: NodeId, places: &[Cell], span: Span) -> NodeId {
        let ty = self.ty(base);
        if places.iter().all(|place| place.row() == places[0].row()) {
            let row = self.part(base, places[0].row().into());
            let mut components = Swizzle { indices: [0; 4], len: places.len() as u8 };
            components.indices.iter_mut().zip(places).for_each(|(index, place)| *index = place.column());
            let is_whole = ty.rows() > 1 && components.as_slice() == &[0, 1, 2, 3][..ty.rows() as usize];
            return if is_whole { row } else { self.swizzle(row, components, span) };
        }
        let mut steps = Nodes::new();
        self.pin(base, &mut steps);
        let is_place = self.is_direct(base) || self.is_mesh_output(base);
        let base = if is_place { base } else { self.held("@matrix", base, &mut steps) };
        let component = |cell: &Cell| {
            let row = self.part_again(base, cell.row().into());
            self.part(row, cell.column().into())
        };
        let mut components: Nodes = places.iter().map(component).collect();
        let ty = Type::vector(ty.component().unwrap_or(Scalar::Float), places.len() as u32);
        let vector = self.assemble(ty, &mut components, span);
        let node = self.after(steps, vector);
        if is_place && self.unit[vector].qualifiers.storage != Storage::Const {
            self.flow.scattered.insert(node);
        }
        node
    }
}
