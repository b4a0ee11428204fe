//! Values of any type in untyped memory: `Load<T>` and `Store<T>` of byte-address buffers, and device addresses.

use glasswing_base::Span;
use glasswing_hlsl_check::{LayoutRule, Length, Modifiers, Qualified, Ruler, Shape, TypeKind};
use glasswing_tree::{NodeId, NodeKind, Op, Qualifiers, Scalar, Type};

use super::{Built, Call};
use crate::expression::Nodes;
use crate::types::Memory;
use crate::{Lowerer, hlsl};

/// The most scalars that one `Load<T>` or `Store<T>` moves, each with instructions of its own.
const MAX_SCALARS: u32 = 1 << 12;

/// One load or store in the making.
struct Transfer {
    buffer: NodeId,
    /// In bytes; it is repeatable.
    address: NodeId,
    rule: LayoutRule,
    steps: Nodes,
    span: Span,
}

/// What lies where, from the transfer's address.
#[derive(Clone, Copy)]
struct Spot {
    stored: Qualified,
    offset: u32,
    /// Between the components of a vector, where that is not their size.
    stride: Option<u32>,
}

impl Lowerer<'_> {
    fn begin_transfer(&mut self, buffer: NodeId, address: NodeId, source: hlsl::Type) -> Option<(Transfer, Spot)> {
        let (span, mut steps, ty) = (self.span(address), Nodes::new(), self.lower_type(source));
        if self.weight(ty) > MAX_SCALARS {
            error!(self, TOO_DEEP, span, "this moves more than the limit of {MAX_SCALARS} components");
            return None;
        }
        self.pin(buffer, &mut steps);
        let address = self.fitted(address, Type::UINT)?;
        let address = self.save("@address", address, &mut steps);
        let transfer = Transfer { buffer, address, rule: self.placement(Memory::Bytes)?.rule, steps, span };
        Some((transfer, Spot { stored: source.into(), offset: 0, stride: None }))
    }

    /// Where each part of a value of the type `ty` lies. DXC lays out a structure as in a structured buffer, but packs
    /// arrays of other types, and matrices, whose stated order it ignores.
    fn spots(&mut self, ty: Type, whole: Spot, rule: LayoutRule) -> Vec<Spot> {
        let (types, source) = (&self.program.types, whole.stored.ty);
        let at = |stored, offset: u32| Spot { stored, offset: whole.offset.saturating_add(offset), stride: None };
        let structured = self.placement(Memory::Storage);
        if let Some(offsets) =
            self.member_offsets(ty, if structured.is_some() { Memory::Storage } else { Memory::Bytes })
        {
            return offsets
                .into_iter()
                .zip(self.fields(ty))
                .map(|(offset, field)| at(field.stored(), offset))
                .collect();
        }
        let (modifiers, rule) = match structured {
            None => (whole.stored.modifiers, rule),
            Some(placement) if types.struct_id(types.innermost(source)).is_some() => {
                (Modifiers::empty(), placement.rule)
            }
            Some(_) => {
                (Modifiers::empty(), LayoutRule { is_row_major: self.options.legacy_buffer_matrix_order, ..rule })
            }
        };
        let extent = self.types.ruler.measure(types, source, modifiers, rule);
        let bytes = ty.component().map_or(0, |scalar| scalar.bits() / 8);
        let (part, step, stride) = match (types.kind(source), source.shape()) {
            (TypeKind::Array(element, Length::Fixed(_)), _) => (element, extent.stride, None),
            (_, Shape::Matrix { rows, columns }) if ty.is_matrix() => {
                let is_by_rows =
                    rule.is_row_major(modifiers) || Ruler::matrix_layout(source, modifiers, rule).is_none();
                (
                    hlsl::Type::UINT,
                    if is_by_rows { columns * bytes } else { bytes },
                    (!is_by_rows).then_some(rows * bytes),
                )
            }
            _ => (hlsl::Type::UINT, whole.stride.unwrap_or(bytes), None),
        };
        (0..self.part_count(ty))
            .map(|index| Spot { stride, ..at(Qualified { ty: part, ..whole.stored }, index.saturating_mul(step)) })
            .collect()
    }

    /// The word that holds the byte at `offset`, and how many of its bits lie below that byte.
    fn word_at_offset(&mut self, transfer: &Transfer, offset: u32) -> [NodeId; 2] {
        let mut address = |op, operand: f64| {
            let (start, offset) = (self.again(transfer.address), self.number(offset.into(), Type::UINT, transfer.span));
            let address = self.binary(Op::Add, start, offset, transfer.span);
            self.with_number(op, address, operand)
        };
        let (index, byte) = (address(Op::ShiftRight, 2.0), address(Op::BitwiseAnd, 2.0));
        let buffer = self.again(transfer.buffer);
        [self.buffer_element(buffer, index, transfer.span), self.with_number(Op::Multiply, byte, 8.0)]
    }

    /// The same bits as another scalar type of their width.
    pub(super) fn with_bits(&mut self, value: NodeId, to: Scalar) -> NodeId {
        let op = match (self.ty(value).component(), to) {
            (Some(Scalar::Float), _) => Op::FloatBitsToUint,
            (Some(Scalar::Float16), _) => Op::Float16BitsToUint16,
            (_, Scalar::Float) => Op::UintBitsToFloat,
            (_, Scalar::Float16) => Op::Uint16BitsToFloat16,
            _ => return self.unit.convert(value, to),
        };
        self.operation(op, &[value], Type::scalar(to), self.span(value))
    }

    pub(super) fn load_typed(&mut self, buffer: NodeId, address: NodeId, source: hlsl::Type) -> Built {
        let ((mut transfer, spot), ty) = (self.begin_transfer(buffer, address, source)?, self.lower_type(source));
        let value = self.load_part(&mut transfer, ty, spot);
        Some(self.after(transfer.steps, value))
    }

    fn load_part(&mut self, transfer: &mut Transfer, ty: Type, spot: Spot) -> NodeId {
        if self.unit.types.referent(ty).is_some() {
            let operand = self.load_part(transfer, Type::scalar(Scalar::Uint64), spot);
            return self.pointer_at(operand, ty);
        }
        let (Some(scalar), span) = (ty.component().filter(|_| ty.is_scalar()), transfer.span) else {
            let spots = self.spots(ty, spot, transfer.rule);
            let part = |(index, spot)| self.load_part(transfer, self.part_type(ty, index), spot);
            let mut parts: Vec<NodeId> = (0..).zip(spots).map(part).collect();
            return self.assemble(ty, &mut parts, transfer.span);
        };
        let [word, shift] = self.word_at_offset(transfer, spot.offset);
        match scalar.bits() {
            64 => {
                let [high, _] = self.word_at_offset(transfer, spot.offset.saturating_add(4));
                let pair = self.plain_construct(Type::vector(Scalar::Uint, 2), &[word, high]);
                self.operation(Op::PackUint2x32, &[pair], ty, span)
            }
            16 => {
                let half = self.binary(Op::ShiftRight, word, shift, span);
                let half = self.unit.convert(half, Scalar::Uint16);
                self.with_bits(half, scalar)
            }
            _ => self.with_bits(word, scalar),
        }
    }

    pub(super) fn store_typed(&mut self, buffer: NodeId, address: NodeId, value: NodeId, source: hlsl::Type) -> Built {
        let ((mut transfer, spot), ty) = (self.begin_transfer(buffer, address, source)?, self.lower_type(source));
        let value = self.coerce(value, ty);
        let value = self.save("@value", value, &mut transfer.steps);
        self.store_part(&mut transfer, value, spot);
        Some(self.statements(&transfer.steps, transfer.span))
    }

    fn store_part(&mut self, transfer: &mut Transfer, mut value: NodeId, spot: Spot) {
        if self.unit.types.referent(self.ty(value)).is_some() {
            value = self.address_of(value);
        }
        let ty = self.ty(value);
        let (Some(scalar), span) = (ty.component().filter(|_| ty.is_scalar()), transfer.span) else {
            for (index, spot) in (0..).zip(self.spots(ty, spot, transfer.rule)) {
                let part = self.part_again(value, index);
                self.store_part(transfer, part, spot);
            }
            return;
        };
        match scalar.bits() {
            64 => {
                let pair = self.operation(Op::UnpackUint2x32, &[value], Type::vector(Scalar::Uint, 2), span);
                let pair = self.save("@halves", pair, &mut transfer.steps);
                self.store_part(transfer, pair, Spot { stored: hlsl::Type::UINT.into(), stride: None, ..spot });
            }
            // Another invocation may write the other half of the word.
            16 => {
                let (bits, ones) = (self.with_bits(value, Scalar::Uint16), self.number(65535.0, Type::UINT, span));
                for (op, bits) in [(Op::AtomicAnd, ones), (Op::AtomicOr, self.unit.convert(bits, Scalar::Uint))] {
                    let [word, shift] = self.word_at_offset(transfer, spot.offset);
                    let bits = self.binary(Op::ShiftLeft, bits, shift, span);
                    let bits = if op == Op::AtomicAnd { self.unary(Op::BitwiseNot, bits, span) } else { bits };
                    transfer.steps.push(self.operation(op, &[word, bits], Type::UINT, span));
                }
            }
            _ => {
                let ([word, _], bits) =
                    (self.word_at_offset(transfer, spot.offset), self.with_bits(value, Scalar::Uint));
                transfer.steps.push(self.store(word, bits, span));
            }
        }
    }

    /// What a `vk::BufferPointer` points to.
    pub(super) fn pointed_to(&mut self, pointer: NodeId) -> NodeId {
        let block = self.dereference(pointer);
        let (own, mirrored) = (self.unit.types.struct_id(self.ty(block)), self.declaring_struct(self.ty(block)));
        match mirrored.filter(|_| mirrored != own) {
            Some(plain) if self.rules.has_dxc_layouts => {
                self.unit[block].ty = self.unit.types.intern(glasswing_tree::TypeKind::Struct(plain));
                block
            }
            Some(_) => block,
            None => self.member(block, 0, self.span(pointer)),
        }
    }

    fn address_of(&mut self, operand: NodeId) -> NodeId {
        let kind = NodeKind::Unary { op: Op::ReferenceToUint64, operand };
        self.unit.add(kind, Type::scalar(Scalar::Uint64), Qualifiers::TEMPORARY, self.span(operand))
    }

    fn pointer_at(&mut self, operand: NodeId, ty: Type) -> NodeId {
        self.unit.add(
            NodeKind::Unary { op: Op::Uint64ToReference, operand },
            ty,
            Qualifiers::TEMPORARY,
            self.span(operand),
        )
    }

    pub(super) fn cast_pointer(&mut self, call: Call<'_>) -> Built {
        let (address, ty) = (self.address_of(*call.arguments.first()?), self.lower_type(call.result));
        Some(self.pointer_at(address, ty))
    }

    /// The `source` at a device address. `rest` may hold its alignment.
    fn addressed(&mut self, address: NodeId, source: hlsl::Type, rest: &[NodeId]) -> Built {
        let alignment = rest.first().map_or(Some(4), |&stated| self.unit.constant_int(stated))? as u32;
        let (address, ty) = (
            self.fitted(address, Type::scalar(Scalar::Uint64))?,
            self.device_pointer_type(source.into(), Some(alignment)),
        );
        self.fill_referents();
        let pointer = self.pointer_at(address, ty);
        let place = self.pointed_to(pointer);
        self.set_plain_type(place, source);
        Some(place)
    }

    pub(super) fn raw_load(&mut self, call: Call<'_>) -> Built {
        let ((&address, rest), mut steps) = (call.arguments.split_first()?, Nodes::new());
        let (place, ty) = (self.addressed(address, call.result, rest)?, self.lower_type(call.result));
        let value = self.coerce(place, ty);
        let value = self.save("@loaded", value, &mut steps);
        Some(self.after(steps, value))
    }

    pub(super) fn raw_store(&mut self, call: Call<'_>) -> Built {
        let &[address, value, ref rest @ ..] = call.arguments else { return None };
        let place = self.addressed(address, self.program[call.sources[1]].ty, rest)?;
        let step = self.assign_directly(Op::Assign, place, value, call.span);
        Some(self.statements(&[step], call.span))
    }
}
