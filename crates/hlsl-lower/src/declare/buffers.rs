//! Structured and byte-address buffers, their counters, and the references through which values hold buffers.
//!
//! A global buffer is a block with one run-time array. Anywhere else a buffer is a pointer to such a block, or where
//! it has a counter a structure of two pointers. Legalization resolves those.

use glasswing_base::{Name, Span};
use glasswing_hlsl_check::{Access, Class, Modifiers, Object, Qualified};
use glasswing_spirv::Decoration;
use glasswing_tree::{
    Flags, Layout, MatrixOrder, Member, NodeId, NodeKind, Op, OperandForm, Qualifiers, Size, SpirvEnumerant, Storage,
    StructId, Type, TypeKind, Variable, VariableId,
};

use super::{Declared, Symbol};
use crate::expression::Nodes;
use crate::types::Memory;
use crate::{Lowerer, hlsl};

/// What makes the blocks of two buffers different types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockKey {
    class: Class,
    element: Type,
    order: Option<MatrixOrder>,
    is_coherent: bool,
    /// Empty for a block that takes the name of its first variable.
    name: Name,
}

impl Lowerer<'_> {
    /// The block of a buffer. `modifiers` are those of its declaration.
    fn storage_block_type(&mut self, object: Object, modifiers: Modifiers) -> Type {
        let own = self.program.types.element(object);
        let has_order = modifiers.intersects(Modifiers::MATRIX_ORDER);
        let stored = Qualified { modifiers: if has_order { modifiers } else { own.modifiers }, ..own };
        let key = BlockKey {
            class: if object.class == Class::ConsumeBuffer && !self.rules.has_dxc_names {
                Class::AppendBuffer
            } else {
                object.class
            },
            element: self.lower_type(stored.ty),
            order: self.stored_order(stored, Memory::Storage),
            is_coherent: modifiers.intersects(Modifiers::GLOBALLY_COHERENT | Modifiers::REORDER_COHERENT),
            name: if self.rules.has_dxc_names { self.dxc_block_name(object) } else { Name::EMPTY },
        };
        if let Some(&known) = self.resources.block_types.get(&key) {
            return known;
        }
        let (element, size) = (self.laid_out(stored, Memory::Storage), self.unit.types.open_size());
        if let Size::Open(slot) = size {
            self.unit.types.slots[slot].used = 1;
        }
        let (array, member) =
            (self.unit.types.array(element, size), if self.rules.has_dxc_names { "" } else { "@data" });
        let id = self.single_member_block(key.name, member, array, key.order);
        if self.rules.types_give_precision {
            self.unit.types.structs[id].members[0].qualifiers.precision = self.precision_of(stored.ty);
        }
        self.unit.types.structs[id].qualifiers = self.buffer_qualifiers(object.class.access());
        let ty = self.unit.types.intern(TypeKind::Struct(id));
        self.resources.block_types.insert(key, ty);
        ty
    }

    /// The block, or the array of blocks, that a declaration of a buffer is.
    pub(super) fn storage_buffer_type(&mut self, declared: &Declared) -> Type {
        let Some(object) = self.program.types.object(self.program.types.innermost(declared.source)) else {
            return Type::ERROR;
        };
        let block = self.storage_block_type(object, declared.notes.modifiers);
        self.with_innermost(declared.ty, block)
    }

    fn single_member_block(&mut self, name: Name, member: &str, ty: Type, order: Option<MatrixOrder>) -> StructId {
        let mut layout = self.block_layout(Memory::Storage);
        layout.matrix = order.or(layout.matrix);
        let qualifiers = self.unit.with_layout(Qualifiers::new(Storage::Buffer), &layout);
        let members = vec![Member { name: self.intern(member), ty, qualifiers, span: Span::NONE }];
        self.unit.types.add_block(name, members, Span::NONE)
    }

    pub fn buffer_qualifiers(&mut self, access: Access) -> Qualifiers {
        let flags = if access == Access::Read { Flags::READ_ONLY } else { Flags::empty() };
        self.unit.with_layout(Qualifiers::new(Storage::Buffer).with(flags), &self.block_layout(Memory::Storage))
    }

    fn counter_block(&mut self) -> StructId {
        let id = self.resources.counter_block.unwrap_or_else(|| {
            let id = match self.rules.has_dxc_names {
                true => {
                    let name = self.intern("type.ACSBuffer.counter");
                    self.single_member_block(name, "counter", Type::INT, None)
                }
                false => self.single_member_block(Name::EMPTY, "@count", Type::UINT, None),
            };
            self.unit.types.structs[id].qualifiers = self.buffer_qualifiers(Access::Write);
            id
        });
        *self.resources.counter_block.insert(id)
    }

    /// Makes the counter of a buffer, or an array of them for an array.
    pub(super) fn add_counter(&mut self, buffer: VariableId, qualifiers: Qualifiers) -> VariableId {
        let (Variable { name, ty, .. }, block) = (self.unit.variables[buffer], self.counter_block());
        let block = self.unit.types.intern(TypeKind::Struct(block));
        let name = if self.rules.has_dxc_names {
            format!("counter.var.{}", self.text(name))
        } else {
            format!("{}@count", self.text(name))
        };
        let (name, ty) = (self.intern(&name), self.with_innermost(ty, block));
        let counter = self.unit.variables.push(Variable::new(name, ty, qualifiers, Span::NONE));
        self.resources.counters.insert(buffer, counter);
        counter
    }

    pub(super) fn declare_storage_buffer(&mut self, declared: &Declared, class: Class) -> Symbol {
        let (ty, plain) = (self.storage_buffer_type(declared), self.buffer_qualifiers(class.access()));
        let mut layout = self.bound_layout(declared, *self.unit.layout(plain));
        self.note_user_type(&mut layout, declared.source);
        let qualifiers = self.unit.with_layout(plain, &layout).with(declared.notes.flags & Flags::MEMORY);
        let id = self.add_global(Variable::new(declared.name, ty, qualifiers, declared.span));
        if class.has_counter() {
            let binding = declared.notes.counter_binding;
            let set = layout.set.filter(|_| binding.is_some() || self.rules.has_dxc_bindings);
            let qualifiers = self.unit.edit_layout(plain, |layout| (layout.binding, layout.set) = (binding, set));
            let counter = self.add_counter(id, qualifiers);
            self.unit.globals.push(counter);
        }
        Symbol::Variable(id)
    }

    /// With `-fspv-reflect`, ties a buffer to its counter.
    pub(super) fn name_counter_of(&mut self, buffer: VariableId, counter: VariableId) {
        let (qualifiers, operands) =
            (self.unit.variables[buffer].qualifiers, vec![self.unit.add_symbol(counter, Span::NONE)]);
        let mut layout: Layout = *self.unit.layout(qualifiers);
        self.add_decoration(
            &mut layout,
            SpirvEnumerant { form: OperandForm::Id, number: Decoration::CounterBuffer.0, operands },
        );
        self.unit.variables[buffer].qualifiers = self.unit.with_layout(qualifiers, &layout);
        self.require_extension("SPV_GOOGLE_hlsl_functionality1");
    }

    /// The type of a value that refers to a buffer of any kind.
    pub fn buffer_reference_type(&mut self, object: Object) -> Type {
        let block = if object.class.is_constant_buffer() {
            self.constant_buffer_block(object)
        } else {
            self.storage_block_type(object, Modifiers::empty())
        };
        let Some(block) = self.unit.types.struct_id(block) else { return Type::ERROR };
        let pointer = self.unit.types.intern(TypeKind::Pointer(block));
        if !(object.class.has_counter() && self.program.uses_counters) {
            return pointer;
        }
        let counter = self.counter_block();
        let counter = self.unit.types.intern(TypeKind::Pointer(counter));
        let member = |(name, ty)| Member {
            name: self.unit.names.intern(name),
            ty,
            qualifiers: Qualifiers::TEMPORARY,
            span: Span::NONE,
        };
        let members = [("@buffer", pointer), ("@counter", counter)].map(member).to_vec();
        let name = self.intern("@counted");
        let pair = self.unit.types.add_struct(name, members, Span::NONE);
        self.unit.types.intern(TypeKind::Struct(pair))
    }

    /// A pointer to a buffer, alone or with one to its counter.
    pub fn is_buffer_reference(&self, ty: Type) -> bool {
        let is_pair = |pair: &glasswing_tree::Struct| pair.members.len() == 2 && self.text(pair.name) == "@counted";
        !ty.is_fixed() && (self.pointee(ty).is_some() || self.unit.types.as_struct(ty).is_some_and(is_pair))
    }

    /// A value of the type `reference` that refers to `buffer`, which is a block or an array of them.
    pub fn refer_to(&mut self, buffer: NodeId, reference: Type) -> NodeId {
        let (span, mut steps) = (self.span(buffer), Nodes::new());
        if self.pointee(reference).is_some() {
            return self.unit.add(
                NodeKind::Unary { op: Op::AddressOf, operand: buffer },
                reference,
                Qualifiers::TEMPORARY,
                span,
            );
        }
        if self.unit.types.is_open_array(self.ty(buffer)) {
            return faulty!(
                self,
                UNSUPPORTED,
                span,
                "an array of buffers without a size cannot be passed on; pass one of its elements"
            );
        }
        self.pin(buffer, &mut steps);
        let count = self.part_count(reference);
        let part = |index| {
            let target = match (self.unit.types.is_array(reference), index) {
                (true, _) => self.part_again(buffer, index),
                (false, 0) => self.again(buffer),
                (false, _) => self.counter(buffer),
            };
            self.refer_to(target, self.part_type(reference, index))
        };
        let parts: Vec<NodeId> = (0..count).map(part).collect();
        let value = self.operation(Op::Construct, &parts, reference, span);
        self.after(steps, value)
    }

    /// What a pointer or a device address points to.
    pub fn dereference(&mut self, pointer: NodeId) -> NodeId {
        let (ty, span) = (self.ty(pointer), self.span(pointer));
        let Some(block) = self.pointee(ty).or(self.unit.types.referent(ty)) else { return self.unit.add_error(span) };
        let (ty, qualifiers) =
            (self.unit.types.intern(TypeKind::Struct(block)), self.unit.types.structs[block].qualifiers);
        self.unit.add(NodeKind::Unary { op: Op::Dereference, operand: pointer }, ty, qualifiers, span)
    }

    /// The block that `buffer` is or refers to.
    pub fn buffer_block(&mut self, buffer: NodeId) -> NodeId {
        let ty = self.ty(buffer);
        if !self.is_buffer_reference(ty) {
            return buffer;
        }
        let pointer = if self.pointee(ty).is_some() { buffer } else { self.member(buffer, 0, self.span(buffer)) };
        self.dereference(pointer)
    }

    /// The block that holds the counter of `buffer`, which is repeatable.
    pub fn counter(&mut self, buffer: NodeId) -> NodeId {
        let span = self.span(buffer);
        match self.unit[buffer].kind {
            _ if self.is_buffer_reference(self.ty(buffer)) && self.pointee(self.ty(buffer)).is_none() => {
                let pointer = self.part_again(buffer, 1);
                self.dereference(pointer)
            }
            NodeKind::Symbol(variable) if self.resources.counters.contains_key(&variable) => {
                let counter = self.resources.counters[&variable];
                self.resources.used_counters.extend((!self.unit.variables[counter].is_used).then_some(variable));
                self.use_symbol(Symbol::Variable(counter), span)
            }
            NodeKind::Binary { left, right, .. } if self.unit.types.is_block(self.ty(buffer)) => {
                let (counters, index) = (self.counter(left), self.again(right));
                self.index(counters, index, span)
            }
            _ => {
                faulty!(self, UNSUPPORTED, span, "the counter of this buffer cannot be found; name the buffer directly")
            }
        }
    }

    /// A byte-address buffer as an array of 64-bit numbers: another variable on the same binding.
    pub fn long_view(&mut self, buffer: NodeId) -> NodeId {
        let span = self.span(buffer);
        match self.unit[buffer].kind {
            NodeKind::Symbol(variable) => {
                let view =
                    self.resources.long_views.get(&variable).copied().unwrap_or_else(|| self.add_long_view(variable));
                self.use_symbol(Symbol::Variable(view), span)
            }
            NodeKind::Binary { left, right, .. } => {
                let views = self.long_view(left);
                self.index(views, right, span)
            }
            _ => faulty!(
                self,
                UNSUPPORTED,
                span,
                "a 64-bit atomic operation needs the global buffer itself, not a reference to it"
            ),
        }
    }

    fn add_long_view(&mut self, buffer: VariableId) -> VariableId {
        let (size, name) = (self.unit.types.open_size(), self.intern("type.RWByteAddressBuffer.uint64"));
        if let Size::Open(slot) = size {
            self.unit.types.slots[slot].used = 1;
        }
        let array = self.unit.types.array(Type::scalar(glasswing_tree::Scalar::Uint64), size);
        let block = self.single_member_block(name, "", array, None);
        let (block, original) = (self.unit.types.intern(TypeKind::Struct(block)), self.unit.variables[buffer]);
        let ty = self.with_innermost(original.ty, block);
        let view = self.add_global(Variable { ty, ..original });
        self.resources.long_views.insert(buffer, view);
        let heap = self.resources.in_heaps.iter().find(|entry| entry.1 == buffer).map(|entry| (entry.0, view));
        self.resources.in_heaps.extend(heap);
        view
    }

    /// Notes an access to a resource, which may need the fragment interlock.
    pub fn note_access(&mut self, resource: hlsl::Type) {
        self.entry.stages.has_ordered_access |=
            self.program.types.class(resource).is_some_and(|class| class.access() == Access::Ordered);
    }
}
