//! Structures, and what their members say beyond their types.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    Contents, FunctionId, Layout, MAX_NESTING, Member, Node, Qualifiers, Storage, StructId, Type, TypeKind,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Declared;
use crate::Translator;

struct Details {
    /// The name with its namespaces.
    path: Name,
    /// `None` until the definition is read.
    fields: Option<Vec<Declared>>,
    /// Its definition has begun.
    is_defined: bool,
    /// A member at some depth is a buffer.
    holds_buffer: bool,
    base: Option<Type>,
    /// The parts of a value, at every depth. It saturates.
    weight: u32,
}

#[derive(Default)]
pub struct Structs {
    details: FxHashMap<StructId, Details>,
    places: FxHashMap<(StructId, Name), u32>,
    /// The form of each structure in buffers.
    laid_out: FxHashMap<StructId, Type>,
}

impl Structs {
    pub fn fields(&self, id: StructId) -> &[Declared] {
        self.details.get(&id).and_then(|details| details.fields.as_deref()).unwrap_or_default()
    }
}

impl Translator<'_> {
    pub fn begin_struct(&mut self, name: Name, span: Span) -> StructId {
        let (id, path) = (self.unit.types.add_struct(name, Vec::new(), false, span), self.qualified(name));
        self.structs
            .details
            .insert(id, Details { path, fields: None, is_defined: false, holds_buffer: false, base: None, weight: 1 });
        id
    }

    /// Whether `id` has been declared, and no definition of it has begun.
    pub fn awaits_definition(&self, id: StructId) -> bool {
        self.structs.details.get(&id).is_some_and(|details| !details.is_defined)
    }

    pub fn begin_definition(&mut self, id: StructId) {
        self.structs.details.entry(id).and_modify(|details| details.is_defined = true);
    }

    pub fn is_incomplete(&self, id: StructId) -> bool {
        self.structs.details.get(&id).is_some_and(|details| details.fields.is_none())
    }

    pub fn struct_path(&self, id: StructId) -> Name {
        self.structs.details.get(&id).map_or(Name::EMPTY, |details| details.path)
    }

    /// Makes `base` the base of `id`, and gives its fields.
    pub fn inherit(&mut self, id: StructId, base: Type, span: Span) -> Vec<Declared> {
        let Some(base_id) = self.unit.types.struct_id(base).filter(|&it| !self.is_incomplete(it)) else {
            error!(self, BAD_TYPE, span, "a base must be a complete structure");
            return Vec::new();
        };
        if self.lineage(base).count() >= MAX_NESTING as usize {
            self.give_up(span, &format!("this derives from more than the limit of {MAX_NESTING} structures"));
        }
        self.unit.charge(size_of_val(self.structs.fields(base_id)) / size_of::<Node>());
        if self.check_size(span).is_err() {
            return Vec::new();
        }
        self.structs.details.entry(id).and_modify(|details| details.base = Some(base));
        self.structs.fields(base_id).to_vec()
    }

    pub fn complete_struct(&mut self, id: StructId, mut fields: Vec<Declared>) {
        let bit_fields = self.pack_bit_fields(id, &mut fields);
        let (mut members, mut weight) = (Vec::with_capacity(fields.len()), 1u32);
        for (index, field) in (0..).zip(&mut fields) {
            if !self.check_value_type(field) {
                field.type_name.ty = Type::ERROR;
            }
            let qualifiers = self.value_qualifiers(field, Storage::Temporary);
            members.push(Member { name: field.name, ty: field.type_name.ty, qualifiers, span: field.span });
            self.structs.places.insert((id, field.name), index);
            weight = weight.saturating_add(self.weight(field.type_name.ty));
        }
        self.structs.places.extend(bit_fields.into_iter().map(|(name, index)| ((id, name), index)));
        let holds_buffer = members.iter().any(|it| self.unit.types.is_block(it.ty) || self.holds_buffer(it.ty));
        self.unit.types.set_members(id, members);
        if let Some(details) = self.structs.details.get_mut(&id) {
            (details.fields, details.weight, details.holds_buffer) = (Some(fields), weight, holds_buffer);
        }
    }

    /// Reports a type that nothing can have.
    pub fn check_value_type(&mut self, declared: &Declared) -> bool {
        let inner = self.unit.types.innermost(declared.type_name.ty);
        let problem = match self.unit.types.struct_id(inner) {
            _ if inner == Type::VOID => "nothing can have the type `void`",
            Some(id) if self.is_incomplete(id) => "this structure is not complete here",
            _ if self.unit.types.sizes(declared.type_name.ty).skip(1).any(|size| size.value().is_none()) => {
                "only an array's first size may be left out"
            }
            _ => return true,
        };
        error!(self, BAD_TYPE, declared.span, "{problem}");
        false
    }

    /// The work of taking a value of this type apart.
    pub fn weight(&self, ty: Type) -> u32 {
        let inner = self.unit.types.innermost(ty);
        let details = self.unit.types.struct_id(inner).and_then(|id| self.structs.details.get(&id));
        let each = details.map_or_else(|| self.unit.types.component_count(inner), |details| details.weight);
        each.saturating_mul(self.unit.types.element_count(ty))
    }

    /// Whether a type holds only numbers.
    pub fn is_plain_data(&self, ty: Type) -> bool {
        let inner = self.unit.types.innermost(ty);
        inner.is_numeric()
            || self.unit.types.struct_id(inner).is_some_and(|id| !self.is_incomplete(id))
                && !self.unit.types.is_block(inner)
                && !self.holds_buffer(inner)
                && !self.unit.types.contents(inner).intersects(Contents::OPAQUE)
    }

    /// Whether `ty` is a structure with a buffer among its members, or an array of such.
    pub fn holds_buffer(&self, ty: Type) -> bool {
        let id = self.unit.types.struct_id(self.unit.types.innermost(ty));
        id.and_then(|id| self.structs.details.get(&id)).is_some_and(|details| details.holds_buffer)
    }

    pub fn member_index(&self, ty: Type, name: Name) -> Option<u32> {
        let id = self.unit.types.struct_id(ty)?;
        let id = self.original(id).unwrap_or(id);
        self.structs.places.get(&(id, name)).copied()
    }

    /// The structure that a block or a laid-out copy was made from.
    fn original(&self, id: StructId) -> Option<StructId> {
        let details = self.structs.details.get(&id).filter(|details| details.path == Name::EMPTY)?;
        self.unit.types.struct_id(details.base?).filter(|_| details.fields.as_ref().is_some_and(Vec::is_empty))
    }

    /// Notes that `id` has the members and the methods of `source`.
    pub fn mirror_struct(&mut self, id: StructId, source: Type) {
        let mut base = source;
        if let Some(original) = self.unit.types.struct_id(source).and_then(|it| self.original(it)) {
            base = self.unit.types.intern(TypeKind::Struct(original));
        }
        let details = Details {
            path: Name::EMPTY,
            fields: Some(Vec::new()),
            is_defined: true,
            holds_buffer: self.holds_buffer(source),
            base: Some(base),
            weight: self.weight(source),
        };
        self.structs.details.insert(id, details);
    }

    /// `ty` and its bases.
    pub fn lineage(&self, ty: Type) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(ty), |&ty| self.structs.details.get(&self.unit.types.struct_id(ty)?)?.base)
    }

    /// Whether `from` begins with the members of `to`: it derives from it, or is a `ConstantBuffer` of it.
    pub fn extends(&self, from: Type, to: Type) -> bool {
        self.lineage(from).skip(1).any(|base| self.unit.types.same(base, to))
    }

    /// The overloads of a method, in the nearest structure that has any.
    pub fn methods(&self, ty: Type, name: Name) -> SmallVec<[FunctionId; 2]> {
        let own = |ty| {
            let path = self.struct_path(self.unit.types.struct_id(ty)?);
            self.functions.overloads.get(&self.unit.names.get(&[self.text(path), "::", self.text(name)].concat())?)
        };
        self.lineage(ty).find_map(own).cloned().unwrap_or_default()
    }

    /// `ty` as a buffer holds it: only there do the members' offsets and matrix orders count.
    pub fn laid_out(&mut self, ty: Type) -> Type {
        if let Some((element, size)) = self.unit.types.as_array(ty) {
            let element = self.laid_out(element);
            return self.unit.types.array(element, size);
        }
        let Some(id) = self.unit.types.struct_id(ty) else { return ty };
        if let Some(&known) = self.structs.laid_out.get(&id) {
            return known;
        }
        let (mut members, mut differs) = (self.unit.types.structs[id].members.clone(), false);
        for (member, field) in members.iter_mut().zip(self.structs.fields(id).to_vec()) {
            let Layout { offset, matrix, .. } = field.notes.layout;
            let inner = self.laid_out(member.ty);
            differs |= offset.is_some() || matrix.is_some() || inner != member.ty;
            member.ty = inner;
            member.qualifiers = self.unit.with_layout(
                Qualifiers { layout: None, ..member.qualifiers },
                &Layout { offset, matrix, ..Layout::NONE },
            );
        }
        let mut result = ty;
        if differs {
            let (name, span) = (self.unit.types.structs[id].name, self.unit.types.structs[id].span);
            let copy = self.unit.types.add_struct(name, members, false, span);
            self.mirror_struct(copy, ty);
            result = self.unit.types.intern(TypeKind::Struct(copy));
        }
        self.structs.laid_out.insert(id, result);
        result
    }
}
