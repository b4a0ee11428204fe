//! Bit fields. Neighbours of one width of type share a member, which they fill from its lowest bit.

use glasswing_base::{Name, Span};
use glasswing_tree::{NodeId, Op, Scalar, StructId, Type, Value};
use rustc_hash::FxHashMap;

use super::Nodes;
use crate::Translator;
use crate::declare::Declared;

/// From here on, the index of a member names a bit field.
const FIRST_INDEX: u32 = 1 << 31;

/// What a member's declaration has to do with bit fields.
#[derive(Clone, Copy, Debug)]
pub enum Bits {
    /// It is one, as the source declares it.
    Width(u32),
    /// It holds these.
    Group { first: u32, count: u32 },
}

#[derive(Clone, Copy)]
struct BitField {
    name: Name,
    scalar: Scalar,
    /// The index of the member that holds it.
    member: u32,
    offset: u32,
    width: u32,
}

#[derive(Default)]
pub struct BitFields {
    all: Vec<BitField>,
    /// Each node that reads one, with the member that holds it.
    reads: FxHashMap<NodeId, (NodeId, BitField)>,
    /// How many more values than components a list gives to a structure.
    surplus: FxHashMap<StructId, u32>,
}

impl Translator<'_> {
    /// Puts members in the place of the bit fields of `id`. Gives the name and the index of each bit field.
    pub fn pack_bit_fields(&mut self, id: StructId, fields: &mut Vec<Declared>) -> Vec<(Name, u32)> {
        if fields.iter().any(|field| matches!(field.notes.bits, Some(Bits::Width(_)))) {
            let mut used = 0;
            for field in std::mem::take(fields) {
                self.pack_field(field, fields, &mut used);
            }
        }
        let (mut names, mut surplus) = (Vec::new(), 0u32);
        for field in fields.iter().filter(|_| !self.bit_fields.all.is_empty()) {
            surplus = surplus.saturating_add(self.surplus_of(field.type_name.ty));
            if let Some(Bits::Group { first, count }) = field.notes.bits {
                names
                    .extend((first..first + count).map(|it| (self.bit_fields.all[it as usize].name, FIRST_INDEX + it)));
                surplus = surplus.saturating_add(count - 1);
            }
        }
        self.bit_fields.surplus.extend((surplus > 0).then_some((id, surplus)));
        names
    }

    /// `used` counts the bits that are taken of the last member, if that may take more.
    fn pack_field(&mut self, mut field: Declared, members: &mut Vec<Declared>, used: &mut u32) {
        let (Some(Bits::Width(width)), ty) = (field.notes.bits, field.type_name.ty) else {
            *used = 0;
            return members.push(field);
        };
        let scalar = ty.component().filter(|it| ty.is_scalar() && it.is_integer() && (1..=it.bits()).contains(&width));
        let Some(scalar) = scalar else {
            error!(
                self,
                BAD_BIT_FIELD, field.span, "a bit field is an integer, of one bit up to all those of its type"
            );
            field.notes.bits = None;
            return self.pack_field(field, members, used);
        };
        let (name, first) = (field.name, self.bit_fields.all.len() as u32);
        let has_room = *used > 0 && *used + width <= scalar.bits();
        let last = members.last_mut().filter(|it| it.type_name.ty.component().map(Scalar::bits) == Some(scalar.bits()));
        match last.and_then(|it| it.notes.bits.as_mut()) {
            Some(Bits::Group { count, .. }) if has_room => *count += 1,
            _ => {
                (field.notes.bits, *used) = (Some(Bits::Group { first, count: 1 }), 0);
                members.push(field);
            }
        }
        self.bit_fields.all.push(BitField { name, scalar, member: members.len() as u32 - 1, offset: *used, width });
        *used += width;
    }

    /// How many more values than components a list gives to a `ty`.
    pub fn surplus_of(&self, ty: Type) -> u32 {
        if self.bit_fields.surplus.is_empty() {
            return 0;
        }
        let each = self.declaring_struct(self.unit.types.innermost(ty)).and_then(|id| self.bit_fields.surplus.get(&id));
        each.map_or(0, |each| each.saturating_mul(self.unit.types.element_count(ty)))
    }

    /// The indices of the bit fields in a part of a `ty`, if it holds any.
    pub fn bit_fields_in(&self, ty: Type, part: u32) -> Option<std::ops::Range<u32>> {
        match self
            .structs
            .fields(self.declaring_struct(ty).filter(|_| !self.bit_fields.all.is_empty())?)
            .get(part as usize)?
            .notes
            .bits?
        {
            Bits::Group { first, count } => Some(FIRST_INDEX + first..FIRST_INDEX + first + count),
            Bits::Width(_) => None,
        }
    }

    /// `ty`, or the structure that it is a buffer's copy of.
    fn declaring_struct(&self, ty: Type) -> Option<StructId> {
        self.lineage(ty).filter_map(|ty| self.unit.types.struct_id(ty)).find(|&id| !self.structs.fields(id).is_empty())
    }

    fn bit_field(&self, index: u32) -> Option<BitField> {
        self.bit_fields.all.get(index.checked_sub(FIRST_INDEX)? as usize).copied()
    }

    /// Reads a member of `base`, if `index` is that of a bit field.
    #[inline]
    pub fn select_bit_field(&mut self, base: NodeId, index: u32, span: Span) -> Option<NodeId> {
        let field = self.bit_field(index)?;
        let word = self.member(base, field.member, span);
        Some(self.read_bits(word, field))
    }

    fn read_bits(&mut self, word: NodeId, field: BitField) -> NodeId {
        // Shifting down again clears the higher bits, or spreads the sign.
        let (spare, mut value) = (field.scalar.bits() - field.width, self.unit.convert(word, field.scalar));
        value = self.with_number(Op::ShiftLeft, value, (spare - field.offset).into());
        value = self.with_number(Op::ShiftRight, value, spare.into());
        self.bit_fields.reads.insert(value, (word, field));
        value
    }

    /// The member that holds the bit field that `node` reads, if it reads one.
    #[inline]
    pub fn word_of_bit_field(&self, node: NodeId) -> Option<NodeId> {
        self.bit_fields.reads.get(&node).map(|it| it.0)
    }

    /// Another read of the bit field that `node` reads, if it reads one.
    pub fn bit_field_again(&mut self, node: NodeId, steps: &mut Nodes) -> Option<NodeId> {
        let &(word, field) = self.bit_fields.reads.get(&node)?;
        self.pin(word, steps);
        let word = self.again(word);
        Some(self.read_bits(word, field))
    }

    /// `word` with `value` in the bits of `field`.
    fn insert_bits(&mut self, word: NodeId, value: NodeId, field: BitField) -> NodeId {
        let (ty, span, ones) = (self.ty(word), self.span(word), u64::MAX >> (64 - field.width) << field.offset);
        let scalar = ty.component().unwrap_or(field.scalar);
        let [mask, rest] = [ones, !ones].map(|bits| self.unit.add_constant(&[Value::wrapped(bits, scalar)], ty, span));
        let value = self.coerce(value, Type::scalar(field.scalar));
        let value = self.unit.convert(value, scalar);
        let value = self.with_number(Op::ShiftLeft, value, field.offset.into());
        let (kept, new) =
            (self.binary(Op::BitwiseAnd, word, rest, span), self.binary(Op::BitwiseAnd, value, mask, span));
        self.binary(Op::BitwiseOr, kept, new, span)
    }

    /// A member of type `ty` from one value for each of its bit fields.
    pub fn join_bit_fields(
        &mut self,
        ty: Type,
        indices: std::ops::Range<u32>,
        span: Span,
        mut next: impl FnMut(&mut Self, Type) -> NodeId,
    ) -> NodeId {
        let mut word = self.number(0.0, ty, span);
        for index in indices {
            let Some(field) = self.bit_field(index) else { continue };
            let value = next(self, Type::scalar(field.scalar));
            word = self.insert_bits(word, value, field);
        }
        word
    }

    /// Assigns to `place`, if it is a bit field.
    pub fn assign_bit_field(&mut self, op: Op, place: NodeId, value: NodeId, span: Span) -> Option<NodeId> {
        let (&(word, field), mut steps) = (self.bit_fields.reads.get(&place)?, Nodes::new());
        // The value comes first, as it may change the other bits.
        let mut value = self.save("@bits", value, &mut steps);
        let old = self.bit_field_again(place, &mut steps)?;
        if let Some(applied) = op.without_assignment() {
            value = self.binary(applied, old, value, span);
        }
        let (old, result) = (self.again(word), self.bit_field_again(place, &mut steps)?);
        let new = self.insert_bits(old, value, field);
        steps.push(self.assign(Op::Assign, word, new, span));
        Some(self.after(steps, result))
    }

    /// `++` or `--`, if `place` is a bit field.
    pub fn step_bit_field(&mut self, op: Op, place: NodeId, span: Span) -> Option<NodeId> {
        let mut steps = Nodes::new();
        let (old, one) = (self.bit_field_again(place, &mut steps)?, self.int(1, span));
        let old = self.save("@old", old, &mut steps);
        let is_up = matches!(op, Op::PreIncrement | Op::PostIncrement);
        let new = self.assign_bit_field(if is_up { Op::AddAssign } else { Op::SubtractAssign }, place, one, span)?;
        if matches!(op, Op::PreIncrement | Op::PreDecrement) {
            return Some(self.after(steps, new));
        }
        steps.push(new);
        Some(self.after(steps, old))
    }
}
