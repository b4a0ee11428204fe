//! Indexing, member selection and swizzles.

use glasswing_base::Span;

use crate::{Flags, NodeId, NodeKind, Op, Qualifiers, Storage, Swizzle, Type, Unit, Value, Values};

impl Unit {
    /// `base[index]`. The front end checks that a constant index is in range.
    pub fn index(&mut self, base: NodeId, index: NodeId, span: Span) -> Option<NodeId> {
        let (whole, at) = (self[base], self[index].qualifiers);
        let ty = self.types.element(whole.ty)?;
        let constant = self.constant_int(index);
        if let (NodeKind::Constant(values), Some(position)) = (whole.kind, constant) {
            let len = self.types.component_count(ty);
            // A cooperative matrix's constant is one value for all components.
            let offset = if values.len == len { 0 } else { (position as u32).saturating_mul(len) };
            return Some(self.constant_part(values.part(offset, len), ty, whole.qualifiers, span));
        }
        let mut qualifiers = whole.qualifiers;
        qualifiers.flags -= Flags::SPECIALIZATION | Flags::LITERAL | Flags::OWN_STORAGE_NAME;
        qualifiers.flags |= at.flags & Flags::NON_UNIFORM;
        qualifiers.storage = Storage::Temporary;
        if whole.qualifiers.is_constant() && at.is_constant() {
            qualifiers = qualifiers.specialized();
        }
        let op = if constant.is_some() { Op::IndexDirect } else { Op::IndexIndirect };
        Some(self.add(NodeKind::Binary { op, left: base, right: index }, ty, qualifiers, span))
    }

    /// A member of a structure, of a block, or of the block that a reference points to.
    pub fn member(&mut self, base: NodeId, index: u32, span: Span) -> Option<NodeId> {
        let whole = self[base];
        let id = self.types.struct_id(whole.ty).or_else(|| self.types.referent(whole.ty))?;
        let members = &self.types.structs[id].members;
        let member = *members.get(index as usize)?;
        if let NodeKind::Constant(values) = whole.kind {
            let offset = members[..index as usize].iter().map(|member| self.types.component_count(member.ty)).sum();
            let part = values.part(offset, self.types.component_count(member.ty));
            self.charge(index as usize / 64);
            return Some(self.constant_part(part, member.ty, member.qualifiers, span));
        }
        let inherited = Flags::READ_ONLY | Flags::WRITE_ONLY | Flags::COHERENT | Flags::VOLATILE | Flags::RESTRICT;
        let qualifiers =
            member.qualifiers.with(whole.qualifiers.flags & (inherited | Flags::NON_TEMPORAL | Flags::NON_UNIFORM));
        Some(self.add(NodeKind::Member { base, index }, member.ty, qualifiers, span))
    }

    /// Components of a vector, all in range.
    pub fn swizzle(&mut self, base: NodeId, components: Swizzle, span: Span) -> Option<NodeId> {
        let whole = self[base];
        let ty = Type::scalar_or_vector(whole.ty.component()?, components.len.into());
        if let NodeKind::Constant(values) = whole.kind {
            let pick = |all: &[Value], index: usize| all[values.start as usize + components.indices[index] as usize];
            let picked = self.compute_values(components.len.into(), pick);
            return Some(self.constant_part(picked, ty, Qualifiers::CONST, span));
        }
        let mut qualifiers = Qualifiers::TEMPORARY.with_precision(whole.qualifiers.precision);
        qualifiers.flags |= whole.qualifiers.flags & Flags::NON_UNIFORM;
        if whole.qualifiers.is_specialization() {
            qualifiers = qualifiers.specialized();
        }
        let kind = match components.as_slice() {
            &[only] => NodeKind::Binary { op: Op::IndexDirect, left: base, right: self.component_index(only) },
            _ => NodeKind::Swizzle { base, components },
        };
        Some(self.add(kind, ty, qualifiers, span))
    }

    fn constant_part(&mut self, values: Values, ty: Type, source: Qualifiers, span: Span) -> NodeId {
        self.add(NodeKind::Constant(values), ty, Qualifiers::CONST.with_precision(source.precision), span)
    }
}
