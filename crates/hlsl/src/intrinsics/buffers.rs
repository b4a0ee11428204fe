//! The methods of structured and byte-address buffers.

use glasswing_base::{Name, Span};
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Qualifiers, Scalar, Type, Value, layout};

use super::table::{self, Form};
use super::{Built, Call};
use crate::Translator;
use crate::declare::BufferKind;
use crate::expression::Nodes;
use crate::scope::Symbol;

impl Translator<'_> {
    pub(super) fn buffer_method(
        &mut self,
        buffer: NodeId,
        kind: BufferKind,
        name: Name,
        call: Call<'_>,
    ) -> Option<Built> {
        let (text, span) = (self.text(name), call.span);
        let count = |stem: &str| match text.strip_prefix(stem)?.as_bytes() {
            [] => Some(1),
            [digit @ b'2'..=b'4'] => Some(u32::from(digit - b'0')),
            _ => None,
        };
        if text == "GetDimensions" {
            return Some(self.buffer_dimensions(buffer, kind, call));
        }
        if kind.holds_bytes() {
            return Some(
                match (count("Load"), count("Store"), table::find(text).map(|row| row.form), call.arguments) {
                    (Some(count), .., &[address]) => self.load_words(buffer, address, count),
                    // DXC's `Store` is a template, so it keeps the bits of any value.
                    (_, Some(1), _, &[address, value]) if self.is_modern() || !self.ty(value).is_numeric() => {
                        self.store_typed(buffer, address, value)
                    }
                    (_, Some(count), _, &[address, value]) => self.store_words(buffer, address, value, count),
                    (.., Some(Form::Atomic(update)), &[address, ref rest @ ..]) => {
                        self.word_index(address).and_then(|index| {
                            let place = self.buffer_element(buffer, index, span);
                            self.interlocked(update, place, rest, span)
                        })
                    }
                    (None, None, None, _) => return None,
                    _ => None,
                },
            );
        }
        Some(match (text, call.arguments) {
            ("Load", &[index]) => self.ty(index).is_numeric().then(|| self.index(buffer, index, span)),
            ("IncrementCounter", []) if kind.has_counter() => Some(self.count_up(buffer, span)),
            ("DecrementCounter", []) if kind.has_counter() => Some(self.count_down(buffer, span)),
            ("Append", &[value]) if kind == BufferKind::Queue => {
                let index = self.count_up(buffer, span);
                let place = self.buffer_element(buffer, index, span);
                Some(self.assign(Op::Assign, place, value, span))
            }
            ("Consume", []) if kind == BufferKind::Queue => {
                let index = self.count_down(buffer, span);
                Some(self.buffer_element(buffer, index, span))
            }
            ("Load" | "Append" | "Consume" | "IncrementCounter" | "DecrementCounter", _) => None,
            _ => return None,
        })
    }

    pub fn buffer_element(&mut self, buffer: NodeId, index: NodeId, span: Span) -> NodeId {
        let data = self.member(buffer, 0, span);
        let (element, array) = (self.element(data, index, span), self.unit[data].qualifiers);
        self.unit[element].qualifiers = array.with(self.unit[element].qualifiers.flags & Flags::NON_UNIFORM);
        element
    }

    /// The block that holds the counter of `buffer`.
    pub fn counter(&mut self, buffer: NodeId, span: Span) -> NodeId {
        match self.unit[buffer].kind {
            NodeKind::Symbol(variable) if self.resources.counters.contains_key(&variable) => {
                self.use_symbol(Symbol::Variable(self.resources.counters[&variable]), span)
            }
            NodeKind::Binary { left, right, .. } if self.is_repeatable(right) => {
                let (counters, index) = (self.counter(left, span), self.again(right));
                self.index(counters, index, span)
            }
            _ => {
                faulty!(self, UNSUPPORTED, span, "the counter of this buffer cannot be found; name the buffer directly")
            }
        }
    }

    /// Adds to the counter, and gives its old value.
    fn advance_counter(&mut self, buffer: NodeId, step: u32, span: Span) -> NodeId {
        let block = self.counter(buffer, span);
        let counter = self.member(block, 0, span);
        self.unit[counter].qualifiers = Qualifiers::TEMPORARY;
        let step = self.unit.add_constant(&[Value::Uint(step.into())], Type::UINT, span);
        self.operation(Op::AtomicAdd, &[counter, step], Type::UINT, span)
    }

    fn count_up(&mut self, buffer: NodeId, span: Span) -> NodeId {
        self.advance_counter(buffer, 1, span)
    }

    /// Gives the new value.
    fn count_down(&mut self, buffer: NodeId, span: Span) -> NodeId {
        let (old, step) = (self.advance_counter(buffer, u32::MAX, span), self.int(-1, span));
        self.plain_binary(Op::Add, old, step, Type::UINT)
    }

    fn buffer_dimensions(&mut self, buffer: NodeId, kind: BufferKind, call: Call<'_>) -> Built {
        let (data, span) = (self.member(buffer, 0, call.span), call.span);
        let (packing, is_row_major) = (
            self.unit.layout(self.unit[data].qualifiers).packing?,
            layout::is_row_major(self.unit, self.unit[data].qualifiers, true),
        );
        let stride = layout::measure(self.unit, self.ty(data), packing, is_row_major).stride;
        let stride = self.number(stride.into(), Type::UINT, span);
        let length = self.unit.add(
            NodeKind::Unary { op: Op::ArrayLength, operand: data },
            Type::UINT,
            Qualifiers::TEMPORARY,
            span,
        );
        let values = match (kind.holds_bytes(), call.arguments.len()) {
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
        Some(self.plain_binary(Op::ShiftRight, address, shift, Type::INT))
    }

    /// The word that lies `offset` words after `first`. Both nodes are copied.
    pub fn word_after(&mut self, buffer: NodeId, first: NodeId, offset: u32) -> NodeId {
        let (buffer, mut index, span) = (self.again(buffer), self.again(first), self.span(first));
        if offset > 0 {
            let offset = self.int(offset.into(), span);
            index = self.plain_binary(Op::Add, index, offset, Type::INT);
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
