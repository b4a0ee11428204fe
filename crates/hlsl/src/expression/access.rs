//! Names, indices, members and swizzles.

use glasswing_base::{Name, Span};
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Qualifiers, Scalar, Size, Storage, Swizzle, Type, TypeKind};
use smallvec::SmallVec;

use super::Nodes;
use crate::Translator;
use crate::scope::Symbol;

/// The rows and columns that a matrix swizzle such as `_m00_m11` or `_11_22` names.
fn matrix_places(text: &str, ty: Type) -> Option<SmallVec<[(u32, u32); 4]>> {
    let place = |part: &str| {
        let (row, column) = match *part.as_bytes() {
            [b'm', row, column] => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
            [row, column] => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
            _ => return None,
        };
        Some((u32::from(row), u32::from(column))).filter(|it| it.0 < ty.columns() && it.1 < ty.rows())
    };
    text.strip_prefix('_')?.split('_').map(place).collect::<Option<SmallVec<_>>>().filter(|places| places.len() <= 4)
}

fn vector_places(text: &str, ty: Type) -> Option<Swizzle> {
    let letters = ["xyzw", "rgba"].into_iter().find(|set| text.chars().all(|letter| set.contains(letter)))?;
    let mut swizzle = Swizzle { indices: [0; 4], len: u8::try_from(text.len()).ok().filter(|&len| len <= 4)? };
    for (index, letter) in swizzle.indices.iter_mut().zip(text.chars()) {
        *index = letters[..ty.rows() as usize].find(letter)? as u8;
    }
    Some(swizzle)
}

impl Translator<'_> {
    pub fn name(&mut self, name: Name, span: Span) -> NodeId {
        match self.lookup(name) {
            Some(symbol) => self.use_symbol(symbol, span),
            None => {
                self.undeclared(name, &[], span);
                self.unit.add_error(span)
            }
        }
    }

    pub fn use_symbol(&mut self, symbol: Symbol, span: Span) -> NodeId {
        match symbol {
            Symbol::Variable(id) => {
                let variable = &mut self.unit.variables[id];
                variable.is_used = true;
                match (variable.value.filter(|_| variable.qualifiers.is_folded()), variable.ty) {
                    (Some(values), ty) => self.unit.add(NodeKind::Constant(values), ty, Qualifiers::CONST, span),
                    _ => self.unit.add_symbol(id, span),
                }
            }
            Symbol::BlockMember(block, index) => {
                let block = self.use_symbol(Symbol::Variable(block), span);
                self.member(block, index, span)
            }
            Symbol::OwnMember(index) => match self.flow.this {
                Some(this) => self.use_symbol(Symbol::BlockMember(this, index), span),
                None => self.unit.add_error(span),
            },
            Symbol::Constant(values, ty) => self.unit.add(NodeKind::Constant(values), ty, Qualifiers::CONST, span),
            Symbol::Alias(node) => {
                let copy = self.again(node);
                self.unit[copy].span = span;
                copy
            }
            Symbol::Type(_) => faulty!(self, BAD_TYPE, span, "a type is not a value"),
        }
    }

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

    pub fn index(&mut self, base: NodeId, index: NodeId, span: Span) -> NodeId {
        let ty = self.ty(base);
        if ty.as_sampler().is_some() {
            return self.texel(base, index, None, span);
        }
        if let Some(call) = self.overloaded(Op::IndexIndirect, &[base, index], span) {
            return call;
        }
        let index = self.as_index(index);
        if self.any_faulty(&[base, index]) {
            return self.unit.add_error(span);
        }
        if self.buffer_of(ty).is_some_and(|buffer| !buffer.kind.holds_bytes()) {
            return self.buffer_element(base, index, span);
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
            TypeKind::Array(..) | TypeKind::Vector(..) | TypeKind::Matrix { .. } => self.part_count(ty),
            TypeKind::Scalar(_) if position == Some(0) => return base,
            _ => return faulty!(self, BAD_INDEX, span, "a `{}` cannot be indexed", self.spell(ty)),
        };
        match position {
            Some(position) if !(0..count.into()).contains(&position) => {
                faulty!(self, BAD_INDEX, span, "the index {position} is outside `{}`", self.spell(ty))
            }
            _ => self.element(base, index, span),
        }
    }

    /// `base.name`
    pub fn select(&mut self, base: NodeId, name: Name, span: Span) -> NodeId {
        let (ty, text) = (self.ty(base), self.text(name));
        if ty.is_error() {
            return base;
        }
        if let Some(index) = self.member_index(ty, name) {
            return self.member(base, index, span);
        }
        if let Some(places) = matrix_places(text, ty).filter(|_| ty.is_matrix()) {
            return self.matrix_swizzle(base, &places, span);
        }
        if let Some(components) = vector_places(text, ty).filter(|_| ty.is_scalar() || ty.is_vector()) {
            return self.swizzle(base, components, span);
        }
        let members = self.unit.types.as_struct(ty).map_or(&[][..], |definition| &definition.members);
        let near =
            glasswing_base::nearest(text, members.iter().map(|member| self.text(member.name))).map(str::to_owned);
        let error = error!(self, NO_MEMBER, span, "`{}` has no `{text}`", self.spell(ty));
        if let Some(near) = near {
            error.fix(format!("did you mean `{near}`?"), span, near);
        }
        self.unit.add_error(span)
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
    fn matrix_swizzle(&mut self, base: NodeId, places: &[(u32, u32)], span: Span) -> NodeId {
        let ty = self.ty(base);
        if places.iter().all(|place| place.0 == places[0].0) {
            let row = self.part(base, places[0].0);
            let mut components = Swizzle { indices: [0; 4], len: places.len() as u8 };
            components.indices.iter_mut().zip(places).for_each(|(index, place)| *index = place.1 as u8);
            let is_whole = ty.rows() > 1 && components.as_slice() == &[0, 1, 2, 3][..ty.rows() as usize];
            return if is_whole { row } else { self.swizzle(row, components, span) };
        }
        let mut steps = Nodes::new();
        self.pin(base, &mut steps);
        let is_place = matches!(self.unit[self.unit.access_root(base)].kind, NodeKind::Symbol(_));
        let base = if is_place { base } else { self.held("@matrix", base, &mut steps) };
        let component = |&(row, column): &(u32, u32)| {
            let row = self.part_again(base, row);
            self.part(row, column)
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
