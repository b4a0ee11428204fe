//! Structures, and what their members say beyond their types.

use glasswing_base::{Name, Span};
use glasswing_tree::{Contents, Member, Storage, StructId, Type, TypeKind};

use crate::declare::Declared;
use crate::{Lowerer, hlsl};

/// What one member of the tree's structure is made from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Base,
    /// A field, or the first of the bit fields in a word.
    Field(hlsl::StructId, usize),
}

pub(super) struct Details {
    /// One for each member.
    pub fields: Vec<Declared>,
    pub origins: Vec<Origin>,
    /// For each of the structure's own fields, its member, or the index that stands for it as a bit field.
    indices: Vec<u32>,
    /// A member at some depth refers to a buffer.
    holds_buffer: bool,
    /// The parts of a value, at every depth. It saturates.
    weight: u32,
    /// The structure that it is a block's or a buffer's copy of.
    original: Option<StructId>,
}

impl Lowerer<'_> {
    pub(super) fn lower_struct(&mut self, source: hlsl::StructId) -> Type {
        let definition = &self.program.types.structs[source];
        self.types.open_structs += 1;
        let mut details = Details {
            fields: Vec::new(),
            origins: Vec::new(),
            indices: Vec::new(),
            holds_buffer: false,
            weight: 1,
            original: None,
        };
        definition.base.inspect(|&base| self.inherit(base, &mut details));
        for (index, field) in definition.fields.iter().enumerate() {
            if !field.shares_word() {
                details.fields.push(self.declared(&field.declared));
                details.origins.push(Origin::Field(source, index));
            }
            let member = details.fields.len() - 1;
            let own = field
                .bits
                .map(|bits| self.add_bit_field(&field.declared, bits, &mut details.fields[member], member as u32));
            details.indices.push(own.unwrap_or(member as u32));
        }
        let mut members = Vec::with_capacity(details.fields.len());
        for field in &details.fields {
            let qualifiers = self.value_qualifiers(field, Storage::Temporary);
            members.push(Member { name: field.name, ty: field.ty, qualifiers, span: field.span });
            details.weight = details.weight.saturating_add(self.weight(field.ty));
            details.holds_buffer |= self.holds_buffer(field.ty);
        }
        self.unit.charge(8 * members.len());
        // The tree takes two structures with one name and one place for copies of each other, and instances are not.
        let span = if definition.is_instance { Span::NONE } else { definition.span };
        let id = self.unit.types.add_struct(
            if self.rules.has_dxc_names { definition.reflected_name() } else { definition.name },
            members,
            span,
        );
        self.note_bit_fields(id, &details.fields);
        self.types.details.insert(id, details);
        self.types.open_structs -= 1;
        self.unit.types.intern(TypeKind::Struct(id))
    }

    fn inherit(&mut self, base: hlsl::StructId, details: &mut Details) {
        let source = self.program.types.structs[base].ty;
        let ty = self.lower_type(source);
        if self.rules.nests_bases {
            let bare = hlsl::Declared::new(
                Name::EMPTY,
                self.program.types.structs[base].span,
                source,
                hlsl::Modifiers::empty(),
            );
            details.fields.push(self.declared(&bare));
            details.origins.push(Origin::Base);
        } else if let Some(inherited) = self.details(ty) {
            (details.fields, details.origins) = (inherited.fields.clone(), inherited.origins.clone());
        }
    }

    /// Those of `ty`, or of the structure that it is a copy of.
    pub(super) fn details(&self, ty: Type) -> Option<&Details> {
        let own = self.types.details.get(&self.unit.types.struct_id(ty)?)?;
        own.original.map_or(Some(own), |original| self.types.details.get(&original))
    }

    /// `ty`, or the structure that it is a copy of.
    pub fn declaring_struct(&self, ty: Type) -> Option<StructId> {
        let id = self.unit.types.struct_id(ty)?;
        Some(self.types.details.get(&id).and_then(|details| details.original).unwrap_or(id))
    }

    /// What the source says of each member of a structure.
    pub fn fields(&self, ty: Type) -> &[Declared] {
        self.details(ty).map_or(&[], |details| &details.fields)
    }

    /// The index for [`Self::member`] of one of the own fields of `owner`.
    pub fn field_index(&mut self, owner: hlsl::Type, field: u32) -> u32 {
        let ty = self.lower_type(owner);
        self.details(ty).map_or(field, |details| details.indices[field as usize])
    }

    /// Notes that `id` has the members of `source`.
    pub fn mirror_struct(&mut self, id: StructId, source: Type) {
        let original = self.declaring_struct(source);
        let details = Details {
            fields: Vec::new(),
            origins: Vec::new(),
            indices: Vec::new(),
            holds_buffer: false,
            weight: 1,
            original,
        };
        self.types.details.insert(id, details);
    }

    /// The work of taking a value of this type apart.
    pub fn weight(&self, ty: Type) -> u32 {
        let inner = self.unit.types.innermost(ty);
        let each = self.details(inner).map_or_else(|| self.unit.types.component_count(inner), |details| details.weight);
        each.saturating_mul(self.unit.types.element_count(ty))
    }

    /// Whether a type holds only numbers and device addresses.
    pub fn is_plain_data(&self, ty: Type) -> bool {
        let inner = self.unit.types.innermost(ty);
        inner.is_numeric()
            || !(inner.is_fixed()
                || self.unit.types.is_block(inner)
                || self.holds_buffer(inner)
                || self.unit.types.contents(inner).intersects(Contents::OPAQUE))
    }

    /// Whether `ty` refers to a buffer, or has an element or a member that does.
    pub fn holds_buffer(&self, ty: Type) -> bool {
        let inner = self.unit.types.innermost(ty);
        self.is_buffer_reference(inner) || self.details(inner).is_some_and(|details| details.holds_buffer)
    }
}
