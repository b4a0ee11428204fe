//! Values of any type in untyped memory: `Load<T>` and `Store<T>` of byte-address buffers, and device addresses.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    Layout, LayoutFlags, Member, ModeFlags, NodeId, NodeKind, Op, Packing, Qualifiers, Scalar, Storage, Type, TypeKind,
    layout::{self, Ruler},
};

use super::{Built, Call};
use crate::Translator;
use crate::expression::Nodes;

/// The most scalars that one `Load<T>` or `Store<T>` moves, each with instructions of its own.
const MAX_SCALARS: u32 = 1 << 12;

/// One load or store in the making.
struct Transfer {
    buffer: NodeId,
    /// In bytes; it is repeatable.
    address: NodeId,
    ruler: Ruler,
    steps: Nodes,
    span: Span,
}

/// Where a value lies, from the transfer's address.
#[derive(Clone, Copy)]
struct Spot {
    offset: u32,
    /// The tree's order: its rows are HLSL's columns.
    is_row_major: bool,
    /// Between the components of a vector, where that is not their size.
    stride: Option<u32>,
}

impl Translator<'_> {
    /// An intrinsic or a built-in method with a type between `<` and `>`. `None` if there is no such thing.
    pub fn typed_intrinsic(&mut self, object: Option<NodeId>, name: Name, ty: Type, call: Call<'_>) -> Option<NodeId> {
        let holds_bytes = |it: &NodeId| self.buffer_of(self.ty(*it)).is_some_and(|it| it.kind.holds_bytes());
        let built = match (object, object.filter(holds_bytes), self.text(name), call.arguments) {
            (_, Some(buffer), "Load", &[address]) => self.load_typed(buffer, address, ty),
            (_, Some(buffer), "Store", &[address, value]) => {
                self.fitted(value, ty).and_then(|value| self.store_typed(buffer, address, value))
            }
            (_, Some(_), "Load" | "Store", _) => None,
            (None, _, "vk::RawBufferLoad", _) => self.raw_load(call, ty),
            (None, _, "vk::RawBufferStore", _) => self.raw_store(call, Some(ty)),
            _ => return None,
        };
        Some(built.unwrap_or_else(|| self.refuse(name, call)))
    }

    /// `sizeof`, which counts as a byte-address buffer does.
    pub fn size_of(&mut self, ty: Type, span: Span) -> NodeId {
        if !self.is_plain_data(ty) && !ty.is_error() {
            return faulty!(self, BAD_TYPE, span, "a `{}` has no size", self.spell(ty));
        }
        let extent = layout::measure(self.unit, ty, Packing::Scalar, true);
        self.number(layout::round_up(extent.size, extent.alignment).into(), Type::UINT, span)
    }

    fn begin_transfer(&mut self, buffer: NodeId, address: NodeId, ty: Type) -> Option<(Transfer, Spot)> {
        let (span, mut steps) = (self.span(address), Nodes::new());
        (self.is_plain_data(ty) && !self.unit.types.is_open_array(ty)).then_some(())?;
        if self.weight(ty) > MAX_SCALARS {
            error!(self, TOO_DEEP, span, "this moves more than the limit of {MAX_SCALARS} components");
            return None;
        }
        self.pin(buffer, &mut steps);
        let address = self.fitted(address, Type::UINT)?;
        let address = self.save("@address", address, &mut steps);
        let is_row_major = self.default_order() != Some(glasswing_tree::MatrixOrder::ColumnMajor);
        let transfer = Transfer { buffer, address, ruler: Ruler::default(), steps, span };
        Some((transfer, Spot { offset: 0, is_row_major, stride: None }))
    }

    /// Where each part of a value lies.
    fn spots(&self, ty: Type, whole: Spot, ruler: &mut Ruler) -> Vec<Spot> {
        let at = |offset: u32| Spot { offset: whole.offset.saturating_add(offset), stride: None, ..whole };
        if let Some(id) = self.unit.types.struct_id(ty) {
            let offsets = ruler.member_offsets(self.unit, id, Packing::Scalar, whole.is_row_major);
            let member = |(offset, member): (u32, &Member)| Spot {
                is_row_major: layout::is_row_major(self.unit, member.qualifiers, whole.is_row_major),
                ..at(offset)
            };
            return offsets.into_iter().zip(&self.unit.types.structs[id].members).map(member).collect();
        }
        let bytes =
            ty.component().map_or(0, |it| ruler.measure(self.unit, Type::scalar(it), Packing::Scalar, true).size);
        let stride = ruler.measure(self.unit, ty, Packing::Scalar, whole.is_row_major).stride;
        let (step, stride) = match ty.is_matrix() && whole.is_row_major {
            true => (bytes, Some(stride)),
            false if ty.is_vector() => (whole.stride.unwrap_or(bytes), None),
            false => (stride, None),
        };
        (0..self.part_count(ty)).map(|index| Spot { stride, ..at(index.saturating_mul(step)) }).collect()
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

    /// An operator between `left` and a number of its type.
    pub fn with_number(&mut self, op: Op, left: NodeId, number: f64) -> NodeId {
        let right = self.number(number, self.ty(left), self.span(left));
        self.binary(op, left, right, self.span(left))
    }

    /// The same bits as another scalar type of their width.
    fn with_bits(&mut self, value: NodeId, to: Scalar) -> NodeId {
        let op = match (self.ty(value).component(), to) {
            (Some(Scalar::Float), _) => Op::FloatBitsToUint,
            (Some(Scalar::Float16), _) => Op::Float16BitsToUint16,
            (_, Scalar::Float) => Op::UintBitsToFloat,
            (_, Scalar::Float16) => Op::Uint16BitsToFloat16,
            _ => return self.unit.convert(value, to),
        };
        self.operation(op, &[value], Type::scalar(to), self.span(value))
    }

    fn load_typed(&mut self, buffer: NodeId, address: NodeId, ty: Type) -> Built {
        let (mut transfer, spot) = self.begin_transfer(buffer, address, ty)?;
        let placed = self.laid_out(ty);
        let value = self.load_part(&mut transfer, ty, placed, spot);
        Some(self.after(transfer.steps, value))
    }

    /// `placed` is `ty` with the orders of its matrices.
    fn load_part(&mut self, transfer: &mut Transfer, ty: Type, placed: Type, spot: Spot) -> NodeId {
        let (Some(scalar), span) = (ty.component().filter(|_| ty.is_scalar()), transfer.span) else {
            let spots = self.spots(placed, spot, &mut transfer.ruler);
            let part = |(index, spot)| {
                self.load_part(transfer, self.part_type(ty, index), self.part_type(placed, index), spot)
            };
            let mut parts: Vec<NodeId> = (0..).zip(spots).map(part).collect();
            return self.assemble(ty, &mut parts, transfer.span);
        };
        let [word, shift] = self.word_at_offset(transfer, spot.offset);
        match scalar.bits() {
            64 => {
                let [high, _] = self.word_at_offset(transfer, spot.offset.saturating_add(4));
                let pair = self.plain_construct(Type::vector(Scalar::Uint, 2), &[word, high]);
                let op = if scalar.is_float() { Op::PackDouble2x32 } else { Op::PackUint2x32 };
                self.operation(op, &[pair], ty, span)
            }
            16 => {
                let half = self.binary(Op::ShiftRight, word, shift, span);
                let half = self.unit.convert(half, Scalar::Uint16);
                self.with_bits(half, scalar)
            }
            _ => self.with_bits(word, scalar),
        }
    }

    pub(super) fn store_typed(&mut self, buffer: NodeId, address: NodeId, value: NodeId) -> Built {
        let (mut transfer, spot) = self.begin_transfer(buffer, address, self.ty(value))?;
        let ([first, _], placed) = (self.word_at_offset(&transfer, 0), self.laid_out(self.ty(value)));
        if self.check_write(first) {
            let value = self.save("@value", value, &mut transfer.steps);
            self.store_part(&mut transfer, value, placed, spot);
        }
        Some(self.statements(&transfer.steps, transfer.span))
    }

    fn store_part(&mut self, transfer: &mut Transfer, value: NodeId, placed: Type, spot: Spot) {
        let (Some(scalar), span) = (placed.component().filter(|_| placed.is_scalar()), transfer.span) else {
            for (index, spot) in (0..).zip(self.spots(placed, spot, &mut transfer.ruler)) {
                let part = self.part_again(value, index);
                self.store_part(transfer, part, self.part_type(placed, index), spot);
            }
            return;
        };
        match scalar.bits() {
            64 => {
                let op = if scalar.is_float() { Op::UnpackDouble2x32 } else { Op::UnpackUint2x32 };
                let pair = self.operation(op, &[value], Type::vector(Scalar::Uint, 2), span);
                let pair = self.save("@halves", pair, &mut transfer.steps);
                self.store_part(transfer, pair, self.ty(pair), Spot { stride: None, ..spot });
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

    /// The `ty` at a device address. `rest` may hold its alignment.
    fn addressed(&mut self, address: NodeId, ty: Type, rest: &[NodeId]) -> Built {
        let (address, span) = (self.fitted(address, Type::scalar(Scalar::Uint64))?, self.span(address));
        let alignment = match *rest {
            [] => 4,
            [stated] => u32::try_from(self.unit.constant_int(stated)?).ok().filter(|it| it.is_power_of_two())?,
            _ => return None,
        };
        self.is_plain_data(ty).then_some(())?;
        let (storage, shared) =
            (Qualifiers::new(Storage::Buffer), self.block_layout(Storage::Buffer, LayoutFlags::empty()));
        let layout = Layout { flags: LayoutFlags::BUFFER_REFERENCE, buffer_reference_align: Some(alignment), ..shared };
        let (name, qualifiers) = (self.intern("@data"), self.unit.with_layout(storage, &shared));
        let member = Member { name, ty: self.laid_out(ty), qualifiers, span };
        let block = self.unit.types.add_struct(name, vec![member], true, span);
        self.unit.types.structs[block].qualifiers = self.unit.with_layout(storage, &layout);
        self.unit.modes.flags |= ModeFlags::PHYSICAL_STORAGE_BUFFER;
        let kind = NodeKind::Unary { op: Op::Uint64ToReference, operand: address };
        let reference = self.unit.types.intern(TypeKind::Reference(block));
        let pointer = self.unit.add(kind, reference, Qualifiers::TEMPORARY, span);
        self.unit.member(pointer, 0, span)
    }

    pub(super) fn raw_load(&mut self, call: Call<'_>, ty: Type) -> Built {
        let ((&address, rest), mut steps) = (call.arguments.split_first()?, Nodes::new());
        let place = self.addressed(address, ty, rest)?;
        let value = self.coerce(place, ty);
        let value = self.save("@loaded", value, &mut steps);
        Some(self.after(steps, value))
    }

    pub(super) fn raw_store(&mut self, call: Call<'_>, ty: Option<Type>) -> Built {
        let &[address, value, ref rest @ ..] = call.arguments else { return None };
        let value = self.fitted(value, ty.unwrap_or(self.ty(value)))?;
        let place = self.addressed(address, self.ty(value), rest)?;
        let step = self.assign_directly(Op::Assign, place, value, call.span);
        Some(self.statements(&[step], call.span))
    }
}
