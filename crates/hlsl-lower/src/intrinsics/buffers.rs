//! The methods of structured and byte-address buffers.

use glasswing_base::Span;
use glasswing_spirv::Scope;
use glasswing_tree::{Flags, MatrixOrder, NodeId, NodeKind, Op, Qualifiers, Scalar, Type, Update, Value, layout};

use super::table::{self, Form};
use super::{Built, Call};
use crate::expression::Nodes;
use crate::types::Memory;
use crate::{Lowerer, hlsl};

impl Lowerer<'_> {
    pub(super) fn byte_buffer_method(&mut self, buffer: NodeId, call: Call<'_>) -> Built {
        let (block, count) =
            (self.buffer_block(buffer), call.name.chars().last().and_then(|digit| digit.to_digit(10)).unwrap_or(1));
        let is_word = |ty| ty == hlsl::Type::UINT;
        match (call.name, call.arguments) {
            ("GetDimensions", _) => self.buffer_dimensions(block, None, call),
            (name, &[_, _]) if name.starts_with("Load") => Some(self.refuse_status(call.span)),
            ("Load", &[address]) if !is_word(call.result) => self.load_typed(block, address, call.result),
            ("Load" | "Load2" | "Load3" | "Load4", &[address]) => self.load_words(block, address, count),
            ("Store", &[address, value]) if !is_word(self.program[call.sources[1]].ty) => {
                self.store_typed(block, address, value, self.program[call.sources[1]].ty)
            }
            ("Store" | "Store2" | "Store3" | "Store4", &[address, value]) => {
                self.store_words(block, address, value, count)
            }
            (name, &[address, ref rest @ ..]) => {
                let stem = name.trim_end_matches("Bitwise").trim_end_matches("Float").trim_end_matches("64");
                let Form::Atomic(update) = table::find(stem)? else { return None };
                if name.ends_with("64") {
                    let (view, address) = (self.long_view(block), self.fitted(address, Type::UINT)?);
                    let index = self.with_number(Op::ShiftRight, address, 3.0);
                    let number = self.buffer_element(view, index, call.span);
                    return if self.ty(number).is_error() {
                        Some(number)
                    } else {
                        self.word_atomic(update, number, rest, call.span)
                    };
                }
                // A literal that is not negative counts as a `uint`.
                let mut rest = Nodes::from_slice(rest);
                if matches!(self.program[call.sources[1]].kind, hlsl::ExpressionKind::Constant(hlsl::Value::Int(0..)))
                    && self.rules.has_dxc_instructions
                {
                    rest[0] = self.coerce(rest[0], Type::UINT);
                }
                let (index, rest) = (self.word_index(address)?, &rest);
                let word = self.buffer_element(block, index, call.span);
                if stem == name {
                    self.word_atomic(update, word, rest, call.span)
                } else {
                    self.float_word_atomic(update, word, rest, call.span)
                }
            }
            _ => None,
        }
    }

    fn refuse_status(&mut self, span: Span) -> NodeId {
        faulty!(self, UNSUPPORTED, span, "Vulkan does not tell whether a part of a buffer is resident")
    }

    /// The value's sign decides whether a minimum or a maximum has one.
    fn word_atomic(&mut self, update: Update, word: NodeId, rest: &[NodeId], span: Span) -> Built {
        let is_signed = self.rules.has_dxc_instructions && !self.ty(*rest.first()?).component()?.is_unsigned();
        let op = match update {
            Update::Min if is_signed => glasswing_spirv::Op::AtomicSMin,
            Update::Max if is_signed => glasswing_spirv::Op::AtomicSMax,
            _ => return self.interlocked(update, word, rest, span),
        };
        self.unit[word].qualifiers.flags |= Flags::SPIRV_BY_REFERENCE;
        let scope = Scope::of_device(self.options.vulkan_memory_model);
        let operands = [
            word,
            self.number(scope.0.into(), Type::UINT, span),
            self.number(0.0, Type::UINT, span),
            self.coerce(rest[0], self.ty(word)),
        ];
        if self.ty(word) != Type::UINT {
            self.require_capability(glasswing_spirv::Capability::Int64Atomics);
        }
        let old = self.instruction(op, &operands, self.ty(word), span);
        Some(rest.get(1).map_or(old, |&place| self.assign(Op::Assign, place, old, span)))
    }

    /// The word holds the bits of a float.
    fn float_word_atomic(&mut self, update: Update, word: NodeId, rest: &[NodeId], span: Span) -> Built {
        let (values, old) = rest.split_at_checked(update.value_count())?;
        let values: Nodes = values.iter().map(|&value| self.with_bits(value, Scalar::Uint)).collect();
        let bits = self.interlocked(update, word, &values, span)?;
        Some(old.first().map_or(bits, |&place| {
            let value = self.with_bits(bits, Scalar::Float);
            self.assign(Op::Assign, place, value, span)
        }))
    }

    pub(super) fn structured_buffer_method(&mut self, buffer: NodeId, ty: hlsl::Type, call: Call<'_>) -> Built {
        let (span, mut steps) = (call.span, Nodes::new());
        let buffer =
            if matches!(call.name, "Load" | "GetDimensions") { buffer } else { self.pinned(buffer, &mut steps) };
        let block = self.buffer_block(buffer);
        let result = match (call.name, call.arguments) {
            ("GetDimensions", _) => {
                self.buffer_dimensions(block, Some(self.program.types.element(self.program.types.object(ty)?)), call)?
            }
            ("Load", &[index]) => {
                let index = self.as_index(index);
                self.buffer_element(block, index, span)
            }
            ("Load", _) => self.refuse_status(span),
            ("IncrementCounter", _) => self.count_up(buffer, span),
            ("DecrementCounter", _) => self.count_down(buffer, span),
            ("Append", &[value]) => {
                let index = self.count_up(buffer, span);
                let place = self.buffer_element(block, index, span);
                self.set_plain_type(place, self.program[call.sources[0]].ty);
                self.assign(Op::Assign, place, value, span)
            }
            _ => {
                let index = self.count_down(buffer, span);
                self.buffer_element(block, index, span)
            }
        };
        if self.unit.accessed(result).is_some() {
            self.set_plain_type(result, call.result);
        }
        Some(self.after(steps, result))
    }

    pub fn buffer_element(&mut self, buffer: NodeId, index: NodeId, span: Span) -> NodeId {
        let (data, index) = (self.member(buffer, 0, span), self.as_index(index));
        let (element, array) = (self.element(data, index, span), self.unit[data].qualifiers);
        self.unit[element].qualifiers = array.with(self.unit[element].qualifiers.flags & Flags::NON_UNIFORM);
        element
    }

    /// Adds to the counter, and gives its old value.
    fn advance_counter(&mut self, buffer: NodeId, step: u32, span: Span) -> NodeId {
        let block = self.counter(buffer);
        let counter = self.member(block, 0, span);
        let (ty, Some(scalar)) = (self.ty(counter), self.ty(counter).component()) else { return counter };
        self.unit[counter].qualifiers = Qualifiers::TEMPORARY;
        let step = self.unit.add_constant(&[Value::wrapped(step.into(), scalar)], ty, span);
        self.operation(Op::AtomicAdd, &[counter, step], ty, span)
    }

    fn count_up(&mut self, buffer: NodeId, span: Span) -> NodeId {
        self.advance_counter(buffer, 1, span)
    }

    /// Gives the new value.
    fn count_down(&mut self, buffer: NodeId, span: Span) -> NodeId {
        let (old, step) = (self.advance_counter(buffer, u32::MAX, span), self.int(-1, span));
        self.plain_binary(Op::Add, old, step, self.ty(old))
    }

    /// A byte-address buffer has no `element`.
    fn buffer_dimensions(&mut self, buffer: NodeId, element: Option<hlsl::Qualified>, call: Call<'_>) -> Built {
        let (data, span) = (self.member(buffer, 0, call.span), call.span);
        let (packing, order) = (
            self.unit.layout(self.unit[data].qualifiers).packing?,
            layout::matrix_order(self.unit, self.unit[data].qualifiers, MatrixOrder::RowMajor),
        );
        let stride = match element.zip(self.placement(Memory::Storage)) {
            Some((element, placement)) => {
                let extent =
                    self.types.ruler.measure(&self.program.types, element.ty, element.modifiers, placement.rule);
                layout::round_up(extent.size, extent.alignment)
            }
            None => layout::measure(self.unit, self.ty(data), packing, order).stride,
        };
        let stride = self.number(stride.into(), Type::UINT, span);
        let length = self.unit.add(
            NodeKind::Unary { op: Op::ArrayLength, operand: data },
            Type::UINT,
            Qualifiers::TEMPORARY,
            span,
        );
        let values = match (element.is_none(), call.arguments.len()) {
            (true, 1) => Nodes::from_slice(&[self.binary(Op::Multiply, length, stride, span)]),
            (false, 2) => Nodes::from_slice(&[length, stride]),
            _ => return None,
        };
        let steps: Nodes = call
            .arguments
            .iter()
            .zip(values)
            .map(|(&place, value)| self.assign(Op::Assign, place, value, span))
            .collect();
        Some(self.statements(&steps, span))
    }

    /// The index of the word at a byte's address.
    pub fn word_index(&mut self, address: NodeId) -> Built {
        let ty = if self.ty(address) == Type::INT { Type::INT } else { Type::UINT };
        let (address, shift) = (self.fitted(address, ty)?, self.int(2, self.span(address)));
        Some(self.plain_binary(
            Op::ShiftRight,
            address,
            shift,
            if self.rules.has_dxc_instructions { ty } else { Type::INT },
        ))
    }

    /// The word that lies `offset` words after `first`. Both nodes are copied.
    pub fn word_after(&mut self, buffer: NodeId, first: NodeId, offset: u32) -> NodeId {
        let (buffer, mut index, span) = (self.again(buffer), self.again(first), self.span(first));
        if offset > 0 {
            let (ty, offset) = (self.ty(index), self.number(offset.into(), self.ty(index), span));
            index = self.plain_binary(Op::Add, index, offset, ty);
        }
        self.buffer_element(buffer, index, span)
    }

    fn load_words(&mut self, buffer: NodeId, address: NodeId, count: u32) -> Built {
        let (index, mut steps) = (self.word_index(address)?, Nodes::new());
        if count == 1 {
            return Some(self.buffer_element(buffer, index, self.span(address)));
        }
        self.pin(buffer, &mut steps);
        let first = self.save("byteAddrTemp", index, &mut steps);
        let words: Nodes = (0..count).map(|offset| self.word_after(buffer, first, offset)).collect();
        for &word in &words {
            let flags = self.unit[word].qualifiers.flags;
            self.unit[word].qualifiers = Qualifiers::TEMPORARY.with(flags);
        }
        let vector = self.plain_construct(Type::vector(Scalar::Uint, count), &words);
        Some(self.after(steps, vector))
    }

    fn store_words(&mut self, buffer: NodeId, address: NodeId, value: NodeId, count: u32) -> Built {
        let (index, mut steps) = (self.word_index(address)?, Nodes::new());
        let mut value = self.fitted(value, Type::scalar_or_vector(Scalar::Uint, count))?;
        self.pin(buffer, &mut steps);
        let first = self.save("byteAddrTemp", index, &mut steps);
        if count > 1 {
            value = self.held("@words", value, &mut steps);
        }
        for offset in 0..count {
            let place = self.word_after(buffer, first, offset);
            let word = if count > 1 { self.part_again(value, offset) } else { value };
            steps.push(self.assign(Op::Assign, place, word, self.span(address)));
        }
        Some(self.statements(&steps, self.span(address)))
    }
}
