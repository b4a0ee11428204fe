//! Textures, samplers and buffers: their types, their bindings, and the flattening of structures that hold them.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    Contents, Dim, Flags, ImageFormat, Layout, LayoutFlags, MatrixOrder, Member, NodeKind, Op, Qualifiers, Sampler,
    SamplerKind, Scalar, Size, Storage, StructId, Type, TypeKind, Variable, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Declared;
use crate::Translator;
use crate::scope::Symbol;
use crate::syntax::{Modifiers, Notes, Role, TypeName};

/// The most variables that one uniform is flattened into.
const MAX_FLATTENED: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    Structured,
    WritableStructured,
    /// For `Append` and `Consume`.
    Queue,
    Bytes,
    WritableBytes,
}

impl BufferKind {
    pub fn holds_bytes(self) -> bool {
        matches!(self, BufferKind::Bytes | BufferKind::WritableBytes)
    }

    pub fn has_counter(self) -> bool {
        matches!(self, BufferKind::WritableStructured | BufferKind::Queue)
    }

    pub fn is_read_only(self) -> bool {
        matches!(self, BufferKind::Structured | BufferKind::Bytes)
    }

    pub fn name(self) -> &'static str {
        ["StructuredBuffer", "RWStructuredBuffer", "AppendStructuredBuffer", "ByteAddressBuffer", "RWByteAddressBuffer"]
            [self as usize]
    }
}

/// A structured or a byte-address buffer. The tree has it as a block with one run-time array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub kind: BufferKind,
    pub element: Type,
    order: Option<MatrixOrder>,
    is_coherent: bool,
}

#[derive(Default)]
pub struct Resources {
    buffers: FxHashMap<StructId, Buffer>,
    buffer_types: FxHashMap<Buffer, Type>,
    counter_type: Option<Type>,
    /// For each buffer, the block that holds its counter.
    pub counters: FxHashMap<VariableId, VariableId>,
    /// The parts of each variable that exists only as its parts.
    pub flattened: FxHashMap<VariableId, Vec<Symbol>>,
    /// What textures hold other than scalars and vectors; see `Sampler::texel_type`.
    pub texel_types: Vec<Type>,
    /// For each texture that is compared, or sampled without comparing: whether it is only compared.
    pub comparisons: FxHashMap<VariableId, bool>,
    /// The uses of textures as the objects of methods.
    pub method_objects: FxHashSet<glasswing_tree::NodeId>,
    pub global_block: Option<VariableId>,
    /// The binding and the set of `$Global`.
    pub global_place: (Option<u32>, Option<u32>),
    pub anonymous_blocks: u32,
}

impl Translator<'_> {
    pub fn buffer_of(&self, ty: Type) -> Option<Buffer> {
        self.resources.buffers.get(&self.unit.types.struct_id(ty)?).copied()
    }

    pub fn buffer_type(
        &mut self,
        kind: BufferKind,
        element: Type,
        order: Option<MatrixOrder>,
        is_coherent: bool,
    ) -> Type {
        let buffer = Buffer { kind, element, order, is_coherent };
        if let Some(&known) = self.resources.buffer_types.get(&buffer) {
            return known;
        }
        let (element, size) = (self.laid_out(element), self.unit.types.open_size());
        if let Size::Open(slot) = size {
            self.unit.types.slots[slot].used = 1;
        }
        let array = self.unit.types.array(element, size);
        let id = self.storage_block("@data", array, order);
        let ty = self.unit.types.intern(TypeKind::Struct(id));
        self.resources.buffers.insert(id, buffer);
        self.resources.buffer_types.insert(buffer, ty);
        ty
    }

    /// A block of one member. It gets the name of the first variable that has it.
    fn storage_block(&mut self, member: &str, ty: Type, order: Option<MatrixOrder>) -> StructId {
        let mut layout = self.block_layout(Storage::Buffer, LayoutFlags::empty());
        layout.matrix = order.or(layout.matrix);
        let qualifiers = self.unit.with_layout(Qualifiers::new(Storage::Buffer), &layout);
        let members = vec![Member { name: self.intern(member), ty, qualifiers, span: Span::NONE }];
        self.unit.types.add_struct(Name::EMPTY, members, true, Span::NONE)
    }

    pub fn buffer_qualifiers(&mut self, is_read_only: bool) -> Qualifiers {
        let flags = if is_read_only { Flags::READ_ONLY } else { Flags::empty() };
        let layout = self.block_layout(Storage::Buffer, LayoutFlags::empty());
        self.unit.with_layout(Qualifiers::new(Storage::Buffer).with(flags), &layout)
    }

    /// Makes the counter of a buffer, or an array of them for an array.
    pub(super) fn add_counter(&mut self, buffer: VariableId, qualifiers: Qualifiers) -> VariableId {
        let block = self.resources.counter_type.unwrap_or_else(|| {
            let id = self.storage_block("@count", Type::UINT, None);
            self.unit.types.intern(TypeKind::Struct(id))
        });
        self.resources.counter_type = Some(block);
        let Variable { name, ty, .. } = self.unit.variables[buffer];
        let (name, ty) = (self.intern(&format!("{}@count", self.text(name))), self.with_innermost(ty, block));
        let counter = self.unit.variables.push(Variable::new(name, ty, qualifiers, Span::NONE));
        self.resources.counters.insert(buffer, counter);
        counter
    }

    /// The format that a texture's declaration states, or that its texel implies.
    pub fn image_format(&self, declared: &Declared) -> Option<ImageFormat> {
        use ImageFormat::*;
        let sampler = self.unit.types.innermost(declared.type_name.ty).as_sampler()?;
        let has_format = sampler.kind == SamplerKind::Image || sampler.dim == Dim::Buffer;
        let is_implied =
            has_format && !self.options.no_storage_format && !declared.notes.has(Modifiers::UNKNOWN_FORMAT);
        let formats = match sampler.scalar {
            Scalar::Int => [R32i, Rg32i, Rgba32i],
            Scalar::Uint => [R32ui, Rg32ui, Rgba32ui],
            Scalar::Int64 => [R64i; 3],
            Scalar::Uint64 => [R64ui; 3],
            _ => [R32f, Rg32f, Rgba32f],
        };
        let stated = declared.notes.layout.format.filter(|_| has_format || !self.checks_format(declared));
        stated.or(is_implied.then(|| formats[usize::from(sampler.components.min(3)) - 1]))
    }

    fn checks_format(&self, declared: &Declared) -> bool {
        self.is_modern() || declared.notes.has(Modifiers::CHECKED_FORMAT)
    }

    /// The binding and the set that a declaration asks for.
    pub(super) fn binding(&self, notes: &Notes) -> (Option<u32>, Option<u32>) {
        let (layout, register) = (&notes.layout, notes.register);
        let Some((class, number)) = register.slot.filter(|it| it.0 != 'c' && layout.binding.is_none()) else {
            return (layout.binding, layout.set.or(register.space));
        };
        let name = format!("{class}{number}");
        let mut triples = self.options.resource_set_binding.chunks_exact(3);
        if let Some([_, set, binding]) = triples.find(|triple| triple[0] == name) {
            return (binding.parse().ok(), set.parse().ok());
        }
        let applies = |it: &&crate::RegisterShift| {
            it.class == class && it.space.is_none_or(|it| it == register.space.unwrap_or(0))
        };
        let shift = self.options.register_shifts.iter().rfind(applies).map_or(0, |it| it.shift);
        (Some(number.saturating_add(shift)), layout.set.or(register.space))
    }

    /// A global that the application supplies. The caller gives it its name.
    pub fn declare_uniform(&mut self, declared: Declared) -> Symbol {
        let (ty, role) = (declared.type_name.ty, declared.type_name.role);
        let inner = self.unit.types.innermost(ty);
        let is_block = declared.notes.layout.has(LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD);
        if is_block || matches!(role, Role::ConstantBuffer | Role::TextureBuffer) {
            return self.declare_named_block(&declared);
        }
        if let Some(buffer) = self.buffer_of(inner) {
            return self.declare_storage_buffer(&declared, buffer);
        }
        if !self.unit.types.contents(ty).intersects(Contents::OPAQUE) && !self.holds_buffer(inner) {
            return self.declare_loose_uniform(&declared);
        }
        let is_split_array = self.options.flatten_uniform_arrays && self.part_count(ty) > 0;
        if is_split_array || self.unit.types.struct_id(inner).is_some() {
            return self.flatten_uniform(&declared);
        }
        let (mut ty, mut layout) = (ty, Layout { format: self.image_format(&declared), ..Layout::NONE });
        (layout.binding, layout.set) = self.binding(&declared.notes);
        if let Some(sampler) = inner.as_sampler() {
            layout.input_attachment_index = declared.notes.layout.input_attachment_index;
            let is_checked = self.checks_format(&declared);
            if let Some(format) = layout.format.filter(|format| is_checked && format.scalar() != sampler.scalar) {
                error!(
                    self,
                    BAD_TYPE,
                    declared.span,
                    "`{}` is not a format for texels of `{}`",
                    format.name(),
                    sampler.scalar.name()
                );
            }
            if sampler.kind == SamplerKind::Texture && declared.notes.has(Modifiers::COMBINED) {
                ty = self.with_innermost(ty, Type::sampler(Sampler { kind: SamplerKind::Combined, ..sampler }));
            }
        }
        let qualifiers = Qualifiers::new(Storage::Uniform).with(declared.notes.flags & Flags::MEMORY);
        let qualifiers = self.unit.with_layout(qualifiers, &layout);
        Symbol::Variable(self.add_global(Variable::new(declared.name, ty, qualifiers, declared.span)))
    }

    fn declare_storage_buffer(&mut self, declared: &Declared, buffer: Buffer) -> Symbol {
        let is_coherent = declared.notes.flags.contains(Flags::COHERENT);
        let inner =
            self.buffer_type(buffer.kind, buffer.element, declared.notes.layout.matrix.or(buffer.order), is_coherent);
        let ty = self.with_innermost(declared.type_name.ty, inner);
        let plain = self.buffer_qualifiers(buffer.kind.is_read_only());
        let (binding, set) = self.binding(&declared.notes);
        let qualifiers = self.unit.edit_layout(plain, |layout| (layout.binding, layout.set) = (binding, set));
        let qualifiers = qualifiers.with(declared.notes.flags & Flags::MEMORY);
        let id = self.add_global(Variable::new(declared.name, ty, qualifiers, declared.span));
        if buffer.kind.has_counter() {
            let binding = declared.notes.counter_binding;
            let set = set.filter(|_| binding.is_some() || self.follows_dxc());
            let qualifiers = self.unit.edit_layout(plain, |layout| (layout.binding, layout.set) = (binding, set));
            let counter = self.add_counter(id, qualifiers);
            self.unit.globals.push(counter);
        }
        Symbol::Variable(id)
    }

    /// Vulkan binds no structure of resources, so each part becomes a uniform. They take bindings in a row.
    fn flatten_uniform(&mut self, declared: &Declared) -> Symbol {
        let ty = declared.type_name.ty;
        let whole = self.unit.variables.push(Variable::new(
            declared.name,
            ty,
            Qualifiers::new(Storage::Uniform),
            declared.span,
        ));
        if self.weight(ty) > MAX_FLATTENED || self.unit.types.is_open_array(ty) {
            error!(self, TOO_DEEP, declared.span, "this uniform must split into at most {MAX_FLATTENED} parts");
            return Symbol::Variable(whole);
        }
        let (mut binding, set) = self.binding(&declared.notes);
        let mut parts = Vec::new();
        for index in 0..self.part_count(ty) {
            let mut part = match self.unit.types.struct_id(ty) {
                Some(id) => {
                    let field = self.structs.fields(id)[index as usize];
                    Declared { name: self.join(declared.name, ".", field.name), ..field }
                }
                None => Declared {
                    name: self.intern(&format!("{}[{index}]", self.text(declared.name))),
                    type_name: TypeName { ty: self.part_type(ty, index), ..declared.type_name },
                    ..*declared
                },
            };
            if binding.is_some() || set.is_some() {
                (part.notes.layout.binding, part.notes.layout.set) = (binding, set);
            }
            let before = self.unit.globals.len();
            parts.push(self.declare_uniform(part));
            let added =
                self.unit.globals[before..].iter().filter(|&&it| Some(it) != self.resources.global_block).count();
            binding = binding.map(|binding| binding.saturating_add(added as u32));
        }
        self.resources.flattened.insert(whole, parts);
        Symbol::Variable(whole)
    }

    pub fn finish_resources(&mut self) {
        self.finish_global_block();
        let counters: FxHashSet<VariableId> = self.resources.counters.values().copied().collect();
        let unit = &mut *self.unit;
        unit.globals.retain(|id| unit.variables[*id].is_used || !counters.contains(id));
        for &id in &unit.globals {
            let Variable { name, ty, .. } = unit.variables[id];
            let block = unit.types.struct_id(unit.types.innermost(ty)).map(|id| &mut unit.types.structs[id]);
            if let Some(block) = block.filter(|it| it.is_block && it.span.is_none() && it.name == Name::EMPTY) {
                block.name = name;
            }
        }
        self.mark_depth_textures();
    }

    /// A texture that is only ever compared, and never passed on, is declared as a depth texture.
    fn mark_depth_textures(&mut self) {
        let mut depths: FxHashSet<VariableId> =
            self.resources.comparisons.iter().filter(|it| *it.1).map(|it| *it.0).collect();
        if depths.is_empty() {
            return;
        }
        let mut uses = Vec::new();
        for &item in &self.unit.items {
            self.unit.walk(item, |id| match self.unit[id].kind {
                NodeKind::Symbol(variable) if depths.contains(&variable) => {
                    uses.push((id, variable));
                    if !self.resources.method_objects.contains(&id) {
                        depths.remove(&variable);
                    }
                }
                NodeKind::Binary { op: Op::IndexDirect | Op::IndexIndirect, .. } if !self.unit[id].ty.is_numeric() => {
                    uses.extend(self.unit.root_variable(id).map(|variable| (id, variable)));
                }
                _ => {}
            });
        }
        for (id, variable) in uses.into_iter().filter(|it| depths.contains(&it.1)) {
            self.unit[id].ty = self.as_depth(self.ty(id));
            self.unit.variables[variable].ty = self.as_depth(self.unit.variables[variable].ty);
        }
    }

    fn as_depth(&mut self, ty: Type) -> Type {
        match self.unit.types.innermost(ty).as_sampler() {
            Some(sampler) => self.with_innermost(ty, Type::sampler(Sampler { shadow: true, ..sampler })),
            None => ty,
        }
    }
}
