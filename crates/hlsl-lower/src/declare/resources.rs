//! Uniforms: which kind of variable each becomes, textures and samplers, and the flattening of what holds resources.

use glasswing_base::Name;
use glasswing_hlsl_check::{Class, Object, Scalar as Texel};
use glasswing_spirv::StorageClass;
use glasswing_tree::{
    Dim, Flags, ImageFormat, Layout, LayoutFlags, NodeId, NodeKind, Op, Qualifiers, Sampler, SamplerKind, Scalar,
    Storage, StructId, Type, Variable, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings::{Owner, binding_count};
use super::buffers::BlockKey;
use super::heaps::Heap;
use super::{Declared, FormatSource, Symbol};
use crate::{Lowerer, Place, hlsl};

/// The most variables that one uniform is flattened into.
const MAX_FLATTENED: u32 = 1 << 16;

#[derive(Default)]
pub struct Resources {
    pub(super) block_types: FxHashMap<BlockKey, Type>,
    pub(super) constant_blocks: FxHashMap<Object, Type>,
    pub(super) counter_block: Option<StructId>,
    pub(super) declared_buffers: FxHashSet<hlsl::BufferId>,
    /// For each buffer, the block that holds its counter.
    pub(super) counters: FxHashMap<VariableId, VariableId>,
    /// For each byte-address buffer, the variable that sees its memory as 64-bit numbers.
    pub(super) long_views: FxHashMap<VariableId, VariableId>,
    /// The buffers whose counters are used, in the order of their first uses.
    pub(super) used_counters: Vec<VariableId>,
    /// The declaration of each resource that is a whole one.
    sources: FxHashMap<VariableId, hlsl::VariableId>,
    /// By the type of their elements.
    pub(super) heap_arrays: FxHashMap<hlsl::Type, Symbol>,
    pub(super) in_heaps: Vec<(Heap, VariableId)>,
    /// The parts of each variable that exists only as its parts.
    pub flattened: FxHashMap<VariableId, Vec<Symbol>>,
    /// For each texture that is compared, or sampled without comparing: whether it is only compared.
    pub comparisons: FxHashMap<VariableId, bool>,
    /// The uses of textures as the objects of methods.
    pub method_objects: FxHashSet<NodeId>,
    /// glslang's `$Global`.
    pub(super) global_block: Option<VariableId>,
    /// Its binding and its set.
    pub(super) global_place: (Option<u32>, Option<u32>),
    pub(super) anonymous_blocks: u32,
}

/// The formats for texels of one, two and four components.
fn implied_formats(texel: Texel, has_narrow_formats: bool) -> [Option<ImageFormat>; 3] {
    use ImageFormat::*;
    let is_narrow = has_narrow_formats && (texel.bits() == 16 || texel == Texel::Half || texel.is_minimum_precision());
    match (texel.stored(), is_narrow) {
        (Texel::Int64, _) => [Some(R64i), None, None],
        (Texel::Uint64, _) => [Some(R64ui), None, None],
        (Texel::Int | Texel::Int16, true) => [R16i, Rg16i, Rgba16i].map(Some),
        (Texel::Int | Texel::Int16, false) => [R32i, Rg32i, Rgba32i].map(Some),
        (Texel::Uint | Texel::Uint16, true) => [R16ui, Rg16ui, Rgba16ui].map(Some),
        (Texel::Uint | Texel::Uint16 | Texel::Bool, _) => [R32ui, Rg32ui, Rgba32ui].map(Some),
        (_, true) => [R16f, Rg16f, Rgba16f].map(Some),
        (_, false) => [R32f, Rg32f, Rgba32f].map(Some),
    }
}

impl Lowerer<'_> {
    /// The format that a texture's declaration states, or that its texel implies.
    pub fn image_format(&self, declared: &Declared) -> Option<ImageFormat> {
        let (sampler, types) = (self.unit.types.innermost(declared.ty).as_sampler()?, &self.program.types);
        let has_format = sampler.kind == SamplerKind::Image || sampler.dim == Dim::Buffer;
        let stated = declared
            .notes
            .layout
            .format
            .filter(|_| has_format || !self.checks_format(declared) || self.rules.has_dxc_formats);
        if stated.is_some()
            || !has_format
            || self.options.no_storage_format
            || declared.notes.format == FormatSource::Attribute
        {
            return stated;
        }
        let own = types
            .object(types.innermost(declared.source))
            .and_then(|object| types.underlying(types.element(object).ty).component());
        let plain = match sampler.scalar {
            Scalar::Int => Texel::Int,
            Scalar::Uint => Texel::Uint,
            _ => Texel::Float,
        };
        let formats = implied_formats(own.unwrap_or(plain), self.rules.has_dxc_formats);
        match sampler.components {
            3 if self.rules.has_dxc_formats => None,
            count => formats[usize::from(count.min(3)) - 1].or(formats[0].filter(|_| !self.rules.has_dxc_formats)),
        }
    }

    fn checks_format(&self, declared: &Declared) -> bool {
        self.rules.refuses_meaningless || declared.notes.format == FormatSource::Attribute
    }

    /// `layout` with the binding and the set that a declaration asks for, and its decorations.
    pub(super) fn bound_layout(&self, declared: &Declared, layout: Layout) -> Layout {
        let (stated, register) = (&declared.notes.layout, declared.notes.register);
        let mut layout = Layout {
            binding: stated.binding,
            set: stated.set.or(register.space),
            spirv_decorations: stated.spirv_decorations,
            ..layout
        };
        layout
            .flags
            .set(LayoutFlags::STATED_BINDING, stated.has(LayoutFlags::STATED_BINDING) || declared.notes.is_combined);
        let Some(slot) = register.slot.filter(|slot| slot.class != 'c' && stated.binding.is_none()) else {
            return layout;
        };
        let name = format!("{}{}", slot.class, slot.number);
        if let Some([_, set, binding]) =
            self.options.resource_set_binding.chunks_exact(3).find(|triple| triple[0] == name)
        {
            return Layout { binding: binding.parse().ok(), set: set.parse().ok(), ..layout };
        }
        Layout { binding: Some(slot.number), ..layout }
    }

    /// Gives a declaration the binding that DXC's rules have planned for it.
    pub(super) fn apply_plan(&mut self, owner: Owner, declared: &mut Declared) {
        if let Some(place) = self.bindings.planned(owner) {
            (declared.notes.layout.binding, declared.notes.layout.set) = (Some(place.binding), Some(place.set));
        }
    }

    pub(super) fn place_resource(&mut self, id: VariableId, place: Place) {
        let qualifiers = self.unit.variables[id].qualifiers;
        self.unit.variables[id].qualifiers = self
            .unit
            .edit_layout(qualifiers, |layout| (layout.binding, layout.set) = (Some(place.binding), Some(place.set)));
    }

    /// A global that the application supplies.
    pub(super) fn declare_global_uniform(&mut self, id: hlsl::VariableId) {
        if self.rules.has_dxc_layouts && self.is_loose_uniform(id) {
            return self.declare_all_loose_uniforms();
        }
        let variable = &self.program.variables[id];
        let name = if self.rules.has_dxc_names { variable.declared.name } else { variable.path };
        let declared = Declared { name, ..self.declared(&variable.declared) };
        let symbol = self.declare_planned(id, declared);
        self.variables.symbols.insert(id, symbol);
    }

    /// A global or a parameter of the entry point, with the binding that is planned for it, or else with a free one.
    pub fn declare_planned(&mut self, id: hlsl::VariableId, mut declared: Declared) -> Symbol {
        let is_pushed = declared.notes.layout.has(LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD);
        let count = binding_count(self.program, declared.source, self.options.flatten_resource_arrays);
        if self.rules.has_dxc_bindings && count > 0 && !is_pushed {
            self.bindings.place_from(
                Owner::Variable(id),
                Place { binding: 0, set: self.options.default_set },
                count.min(MAX_FLATTENED),
            );
            self.apply_plan(Owner::Variable(id), &mut declared);
            declared.notes.counter_binding = self.bindings.planned(Owner::Counter(id)).map(|place| place.binding);
        }
        let symbol = self.declare_uniform(declared);
        if let Symbol::Variable(variable) = symbol {
            self.resources.sources.insert(variable, id);
        }
        symbol
    }

    pub(super) fn declare_uniform(&mut self, declared: Declared) -> Symbol {
        let (ty, layout) = (declared.ty, &declared.notes.layout);
        let is_record = self.unit.types.struct_id(self.unit.types.innermost(ty)).is_some() && declared.class.is_none();
        let splits_array = self.unit.types.is_array(ty) && self.part_count(ty) > 0;
        match (declared.class, layout.spirv_storage_class) {
            (_, Some(class)) => self.declare_in_numbered_class(&declared, StorageClass(class)),
            _ if layout.has(LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD) => {
                self.declare_named_block(&declared)
            }
            _ if !self.program.types.holds_resources(declared.source) => self.declare_loose_uniform(&declared),
            _ if is_record || (splits_array && self.options.flatten_resource_arrays) => self.flatten_uniform(&declared),
            (Some(Class::ConstantBuffer | Class::TextureBuffer), _) => self.declare_named_block(&declared),
            (Some(class), _) if class.is_storage_buffer() => self.declare_storage_buffer(&declared, class),
            _ if splits_array && self.options.flatten_uniform_arrays => self.flatten_uniform(&declared),
            _ => self.declare_handle(&declared),
        }
    }

    /// A texture, a sampler or an acceleration structure, or an array of them.
    fn declare_handle(&mut self, declared: &Declared) -> Symbol {
        let (mut ty, mut layout) =
            (declared.ty, self.bound_layout(declared, Layout { format: self.image_format(declared), ..Layout::NONE }));
        self.note_user_type(&mut layout, declared.source);
        if let Some(sampler) = self.unit.types.innermost(ty).as_sampler() {
            layout.input_attachment_index = declared.notes.layout.input_attachment_index;
            if let Some(format) = layout.format.filter(|format| {
                self.checks_format(declared)
                    && format.scalar() != sampler.scalar
                    && (sampler.kind == SamplerKind::Image || !self.rules.has_dxc_formats)
            }) {
                error!(
                    self,
                    BAD_TYPE,
                    declared.span,
                    "`{}` is not a format for texels of `{}`",
                    format.name(),
                    sampler.scalar.name()
                );
            }
            if sampler.kind == SamplerKind::Texture && declared.notes.is_combined {
                ty = self.with_innermost(ty, Type::sampler(Sampler { kind: SamplerKind::Combined, ..sampler }));
            }
        }
        let qualifiers = Qualifiers::new(Storage::Uniform).with(declared.notes.flags & Flags::MEMORY);
        let qualifiers = self.unit.with_layout(qualifiers, &layout);
        Symbol::Variable(self.add_global(Variable::new(declared.name, ty, qualifiers, declared.span)))
    }

    /// Vulkan binds no structure of resources, so each part becomes a uniform. They take bindings in a row.
    fn flatten_uniform(&mut self, declared: &Declared) -> Symbol {
        let (ty, span) = (declared.ty, declared.span);
        let whole = self.unit.variables.push(Variable::new(declared.name, ty, Qualifiers::new(Storage::Uniform), span));
        if self.weight(ty) > MAX_FLATTENED || self.unit.types.is_open_array(ty) {
            error!(self, TOO_DEEP, span, "this uniform must split into at most {MAX_FLATTENED} parts");
            return Symbol::Variable(whole);
        }
        let (Layout { mut binding, set, .. }, mut parts) = (self.bound_layout(declared, Layout::NONE), Vec::new());
        for index in 0..self.part_count(ty) {
            let mut part = match self.fields(ty).get(index as usize).copied() {
                Some(field) => Declared { name: self.join(declared.name, ".", field.name, span), ..field },
                None => Declared {
                    name: self.intern(&format!("{}[{index}]", self.text(declared.name))),
                    ..self.element_of(declared)
                },
            };
            if binding.is_some() || set.is_some() {
                (part.notes.layout.binding, part.notes.layout.set) = (binding, set);
            }
            let before = self.unit.globals.len();
            parts.push(self.declare_uniform(part));
            let added = match self.rules.has_dxc_bindings {
                true => binding_count(self.program, part.source, true),
                false => self.unit.globals[before..]
                    .iter()
                    .filter(|&&global| Some(global) != self.resources.global_block)
                    .count() as u32,
            };
            binding = binding.map(|binding| binding.saturating_add(added));
        }
        self.resources.flattened.insert(whole, parts);
        Symbol::Variable(whole)
    }

    pub fn finish_resources(&mut self) {
        self.finish_global_block();
        if self.rules.has_dxc_bindings {
            self.bind_late();
        }
        self.bind_heaps();
        let counters: FxHashSet<VariableId> = self.resources.counters.values().copied().collect();
        let unit = &mut *self.unit;
        unit.globals.retain(|id| unit.variables[*id].is_used || !counters.contains(id));
        for &id in &unit.globals {
            let Variable { name, ty, .. } = unit.variables[id];
            let block = unit.types.struct_id(unit.types.innermost(ty)).map(|id| &mut unit.types.structs[id]);
            if let Some(block) =
                block.filter(|block| block.is_block && block.span.is_none() && block.name == Name::EMPTY)
            {
                block.name = name;
            }
        }
        self.mark_depth_textures();
    }

    /// Binds what DXC's plan does not foresee: the counters that code uses, and numbers in structures of resources.
    fn bind_late(&mut self) {
        let in_heaps: FxHashSet<VariableId> = self.resources.in_heaps.iter().map(|entry| entry.1).collect();
        for buffer in std::mem::take(&mut self.resources.used_counters) {
            let counter = self.resources.counters[&buffer];
            let Layout { binding, set, .. } = *self.unit.layout(self.unit.variables[counter].qualifiers);
            if binding.is_none() && !in_heaps.contains(&counter) {
                let owner = self
                    .resources
                    .sources
                    .get(&buffer)
                    .map_or(Owner::Unplanned(self.unit.variables[counter].name), |&id| Owner::Counter(id));
                let place = self.bindings.place_from(owner, Place { binding: 0, set: set.unwrap_or(0) }, 1);
                self.place_resource(counter, place);
            }
            if self.options.functionality1 {
                self.name_counter_of(buffer, counter);
            }
        }
        if let Some(block) = self.resources.global_block {
            let owner = Owner::Unplanned(self.unit.variables[block].name);
            let place = self.bindings.place_from(owner, Place { binding: 0, set: self.options.default_set }, 1);
            self.place_resource(block, place);
        }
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
