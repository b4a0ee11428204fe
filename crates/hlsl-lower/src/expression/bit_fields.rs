//! Bit fields. Neighbours share a member, which they fill from its lowest bit.

use glasswing_base::Span;
use glasswing_hlsl_check::Bits;
use glasswing_tree::{NodeId, Op, Scalar, StructId, Type, Value};
use rustc_hash::FxHashMap;

use super::Nodes;
use crate::declare::{BitFieldRun, Declared};
use crate::{Lowerer, hlsl};

/// From here on, the index of a member names a bit field.
const FIRST_INDEX: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct BitField {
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

impl Lowerer<'_> {
    /// Adds a bit field to `word`, which is the member numbered `member`. Gives the index that stands for it.
    pub fn add_bit_field(&mut self, field: &hlsl::Declared, bits: Bits, word: &mut Declared, member: u32) -> u32 {
        let scalar = self.lower_type(field.ty).component().filter(|scalar| scalar.is_integer()).unwrap_or(Scalar::Uint);
        let index = FIRST_INDEX + self.bit_fields.all.len() as u32;
        if bits.starts_word {
            word.ty = Type::scalar(scalar);
        }
        word.notes.bit_fields.get_or_insert(BitFieldRun { first: index, count: 0 }).count += 1;
        self.bit_fields.all.push(BitField { scalar, member, offset: bits.offset, width: bits.width.max(1) });
        index
    }

    pub fn note_bit_fields(&mut self, id: StructId, fields: &[Declared]) {
        let own =
            |field: &Declared| field.notes.bit_fields.map_or_else(|| self.surplus_of(field.ty), |run| run.count - 1);
        let surplus = fields.iter().map(own).fold(0, u32::saturating_add);
        self.bit_fields.surplus.extend((surplus > 0).then_some((id, surplus)));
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
        if self.bit_fields.all.is_empty() {
            return None;
        }
        self.fields(ty).get(part as usize)?.notes.bit_fields.map(BitFieldRun::range)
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
