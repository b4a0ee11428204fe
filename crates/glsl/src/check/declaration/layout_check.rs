//! Which layout qualifiers suit which storage and which type, and which ones a target insists on.

use glasswing_base::Span;
use glasswing_lang::{Extension, Limit, Stage};
use glasswing_tree::{
    Contents, Flags, ImageFormat, Layout, LayoutFlags, Qualifiers, Sampler, SamplerKind, Scalar, Storage, Type,
    Variable, VariableId,
};

use crate::check::Checker;
use crate::features;

/// Whether members of a block with these qualifiers lie at offsets in memory.
pub fn is_memory(qualifiers: Qualifiers) -> bool {
    matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer | Storage::Shared)
        || qualifiers.storage.is_heap()
        || qualifiers.has(Flags::PER_TASK)
}

fn storage_problem(layout: &Layout, qualifiers: Qualifiers) -> Option<&'static str> {
    use Storage::*;
    let storage = qualifiers.storage;
    let is_bound = layout.binding.is_some() || layout.set.is_some();
    let has_xfb = layout.xfb_buffer.or(layout.xfb_offset).or(layout.xfb_stride).is_some();
    let has_memory_layout =
        layout.matrix.is_some() || layout.packing.is_some() || layout.offset.or(layout.align).is_some();
    let rules = [
        (layout.component.is_some() && layout.location.is_none(), "`component` needs a `location`"),
        (layout.index.is_some() && layout.location.is_none(), "`index` needs a `location`"),
        (layout.index.is_some() && storage != Out, "`index` applies only to an output"),
        (layout.stream.is_some() && storage != Out, "`stream` applies only to an output"),
        (has_xfb && storage != Out, "transform feedback captures only outputs"),
        (
            layout.binding.is_some()
                && !matches!(storage, Uniform | Buffer | TileImage)
                && !qualifiers.has(Flags::PER_TASK),
            "`binding` applies only to a uniform or a buffer",
        ),
        (has_memory_layout && !is_memory(qualifiers), "a memory layout applies only to a uniform or a buffer"),
        (
            layout.has(LayoutFlags::PUSH_CONSTANT) && storage != Uniform,
            "`push_constant` applies only to a `uniform` block",
        ),
        (layout.has(LayoutFlags::PUSH_CONSTANT) && is_bound, "push constants have no `set` or `binding`"),
        (
            layout.has(LayoutFlags::BUFFER_REFERENCE) && storage != Buffer,
            "`buffer_reference` applies only to a `buffer` block",
        ),
        (layout.has(LayoutFlags::SHADER_RECORD) && storage != Buffer, "a shader record must be a `buffer` block"),
        (layout.has(LayoutFlags::SHADER_RECORD) && is_bound, "a shader record has no `set` or `binding`"),
        (
            layout.bank.or(layout.member_offset).is_some() && !layout.has(LayoutFlags::PUSH_CONSTANT),
            "`bank` and `member_offset` need `push_constant`",
        ),
        (
            layout.descriptor_stride.is_some() && !layout.has(LayoutFlags::DESCRIPTOR_HEAP),
            "`descriptor_stride` needs `descriptor_heap`",
        ),
        (layout.constant_id.is_some() && storage != Const, "`constant_id` applies only to a `const`"),
        (storage == TileImage && layout.set.is_some(), "a tile image has no `set`"),
        (storage == HitAttribute && (layout.location.is_some() || is_bound), "hit attributes take no layout"),
    ];
    rules.into_iter().find(|rule| rule.0).map(|rule| rule.1)
}

impl Checker<'_> {
    /// The rules that need no type.
    pub(super) fn check_layout_storage(&mut self, qualifiers: Qualifiers, span: Span) -> bool {
        let layout = self.unit.layout(qualifiers);
        if let Some(problem) = storage_problem(layout, qualifiers) {
            error!(self, BAD_LAYOUT, span, "{problem}");
            return false;
        }
        let feature = match (qualifiers.storage, self.stage()) {
            (Storage::Shared, _) if layout.spirv_decorations.is_none() => &features::SHARED_BLOCKS,
            _ if layout.location.is_none() => return true,
            (Storage::In, Stage::Vertex) | (Storage::Out, Stage::Fragment) => &features::API_LOCATIONS,
            (Storage::In | Storage::Out, _) => &features::STAGE_LOCATIONS,
            (Storage::Uniform | Storage::Buffer, _) => &features::UNIFORM_LOCATIONS,
            _ => return true,
        };
        self.require(feature, span)
    }

    /// For a variable, a block or a member. It also claims the locations and offsets that the layout names.
    pub(super) fn check_layout(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) {
        let layout = *self.unit.layout(qualifiers);
        if ty.is_error() || (qualifiers.layout.is_some() && !self.check_layout_storage(qualifiers, span)) {
            return;
        }
        if let Some(problem) = self.type_problem(&layout, ty, qualifiers) {
            error!(self, BAD_LAYOUT, span, "{problem}");
            return;
        }
        if let Some(location) = layout.location {
            if self.unit.types.is_block(ty) && qualifiers.storage.is_interface() {
                self.require(&features::BLOCK_LOCATIONS, span);
            }
            self.claim_locations(location, &layout, ty, qualifiers, span);
        }
        self.claim_capture(&layout, ty, span);
        if let Some(sampler) = self.unit.types.innermost(ty).as_sampler() {
            self.check_sampler_layout(&layout, sampler, self.unit.types.is_array(ty), qualifiers, span);
        }
        match layout.binding {
            Some(binding) => self.check_binding_range(binding, ty, span),
            None => self.check_missing_binding(&layout, ty, qualifiers, span),
        }
    }

    fn type_problem(&self, layout: &Layout, ty: Type, qualifiers: Qualifiers) -> Option<&'static str> {
        qualifiers.layout?;
        let (types, storage) = (&self.unit.types, qualifiers.storage);
        let (inner, is_block) = (types.innermost(ty), types.is_block(ty));
        let kind = inner.as_sampler().map(|sampler| sampler.kind);
        let is_opaque = types.as_struct(inner).is_none()
            && types.contents(inner).intersects(Contents::OPAQUE | Contents::SPIRV_TYPE);
        let width = if inner.component().is_some_and(|scalar| scalar.bits() == 64) { 2 } else { 1 };
        let component = layout.component.unwrap_or(0);
        let has_location = layout.location.is_some();
        let has_no_locations = matches!(
            storage,
            Storage::Temporary | Storage::Global | Storage::Const | Storage::Shared | Storage::TaskPayloadShared
        ) || qualifiers.has(Flags::PER_TASK)
            || (is_block && storage.is_uniform_or_buffer());
        let is_draw_buffer = storage == Storage::Out && self.stage() == Stage::Fragment;
        let block_only = LayoutFlags::PUSH_CONSTANT | LayoutFlags::BUFFER_REFERENCE | LayoutFlags::SHADER_RECORD;
        let is_on_heap =
            layout.has(LayoutFlags::DESCRIPTOR_HEAP) && !layout.has(LayoutFlags::BUFFER_TYPE) && !storage.is_heap();
        let rules = [
            (has_location && has_no_locations, "`location` does not apply to this kind of variable"),
            (
                is_draw_buffer && layout.location >= Some(self.limit(Limit::MaxDrawBuffers)),
                "`location` must be below `gl_MaxDrawBuffers`",
            ),
            (
                layout.component.is_some() && !inner.is_scalar() && !inner.is_vector(),
                "`component` applies only to scalars and vectors",
            ),
            (
                layout.component.is_some() && component + inner.rows() * width > 4,
                "this type does not fit after its `component`; a location has four",
            ),
            (!component.is_multiple_of(width), "a 64-bit type must begin at `component` 0 or 2"),
            (
                layout.binding.is_some() && !is_opaque && !is_block && !self.unit.dialect.is_relaxed_vulkan(),
                "`binding` applies only to blocks and opaque types",
            ),
            (layout.offset.is_some() && is_block, "`offset` applies to members, not to a block"),
            (
                layout.format.is_some() && kind != Some(SamplerKind::Image) && !self.is_bindless(),
                "a format applies only to an image",
            ),
            (layout.has(block_only) && !is_block, "this layout qualifier applies only to a block"),
            (layout.has(LayoutFlags::PUSH_CONSTANT) && types.is_array(ty), "push constants cannot be an array"),
            (
                layout.input_attachment_index.is_some()
                    && kind != Some(SamplerKind::Subpass)
                    && !layout.has(LayoutFlags::TILE_ATTACHMENT),
                "`input_attachment_index` applies only to a subpass input",
            ),
            (layout.constant_id.is_some() && !ty.is_scalar(), "`constant_id` applies only to a scalar"),
            (is_on_heap && !types.is_array(ty), "a `descriptor_heap` variable must be an array"),
            (
                is_on_heap && kind == Some(SamplerKind::Combined),
                "a heap holds textures and samplers apart, not combined",
            ),
        ];
        rules.into_iter().find(|rule| rule.0).map(|rule| rule.1)
    }

    fn check_sampler_layout(
        &mut self,
        layout: &Layout,
        sampler: Sampler,
        is_array: bool,
        qualifiers: Qualifiers,
        span: Span,
    ) {
        let may_lack_index = !is_array && self.unit.dialect.has(Extension::EXT_optional_input_attachment_index);
        match (sampler.kind, layout.format) {
            (SamplerKind::Subpass, _) if layout.input_attachment_index.is_none() && !may_lack_index => {
                error!(self, MISSING_LAYOUT, span, "a subpass input needs `layout(input_attachment_index = N)`");
            }
            (SamplerKind::Attachment, _) if layout.location.is_none() => {
                error!(self, MISSING_LAYOUT, span, "a tile image needs `layout(location = N)`");
            }
            (SamplerKind::Image, Some(format)) => self.check_format(format, sampler, qualifiers, span),
            (SamplerKind::Image, None) if !qualifiers.has(Flags::WRITE_ONLY) && !self.is_bindless() => {
                self.require(&features::IMAGES_WITHOUT_FORMAT, span);
            }
            _ => {}
        }
    }

    fn check_format(&mut self, format: ImageFormat, image: Sampler, qualifiers: Qualifiers, span: Span) {
        let texel = if image.scalar == Scalar::Float16 { Scalar::Float } else { image.scalar };
        let is_atomic = matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
        if format.scalar() != texel {
            error!(self, BAD_LAYOUT, span, "`{}` is not a format of `{image}`", format.name());
        } else if self.unit.dialect.is_es() && !is_atomic && !qualifiers.has(Flags::READ_ONLY | Flags::WRITE_ONLY) {
            error!(self, BAD_LAYOUT, span, "in ESSL, an `{}` image must be `readonly` or `writeonly`", format.name());
        }
    }

    /// OpenGL has a fixed number of texture units and counter buffers.
    fn check_binding_range(&mut self, binding: u32, ty: Type, span: Span) {
        let (inner, dialect) = (self.unit.types.innermost(ty), &self.unit.dialect);
        let (last, limit, name) = match inner.as_sampler() {
            _ if dialect.is_vulkan() => return,
            Some(_) => (
                binding.saturating_add(self.unit.types.element_count(ty) - 1),
                Limit::MaxCombinedTextureImageUnits,
                "gl_MaxCombinedTextureImageUnits",
            ),
            None if self.is_counter(ty) => (binding, Limit::MaxAtomicCounterBindings, "gl_MaxAtomicCounterBindings"),
            None => return,
        };
        if last >= self.limit(limit) {
            error!(
                self,
                BAD_LAYOUT_VALUE,
                span,
                "binding {last} is not below `{name}`, which is {}",
                self.limit(limit)
            );
        }
    }

    pub(super) fn is_counter(&self, ty: Type) -> bool {
        self.unit.types.innermost(ty).as_opaque() == Some(glasswing_tree::Opaque::AtomicUint)
    }

    fn check_missing_binding(&mut self, layout: &Layout, ty: Type, qualifiers: Qualifiers, span: Span) {
        let unbound = LayoutFlags::PUSH_CONSTANT
            | LayoutFlags::SHADER_RECORD
            | LayoutFlags::BUFFER_REFERENCE
            | LayoutFlags::DESCRIPTOR_HEAP;
        if self.options.auto_bindings
            || !qualifiers.storage.is_uniform_or_buffer()
            || layout.has(unbound)
            || self.has_error_at(span)
        {
            return;
        }
        let (dialect, is_sampler) = (&self.unit.dialect, self.unit.types.innermost(ty).as_sampler().is_some());
        if self.is_counter(ty)
            || (dialect.is_spirv() && self.unit.types.is_block(ty))
            || (dialect.is_vulkan() && is_sampler)
        {
            error!(self, MISSING_LAYOUT, span, "this resource needs `layout(binding = N)`");
        }
    }

    /// For a variable or a block that has just been declared.
    pub(super) fn check_variable_layout(&mut self, id: VariableId, span: Span) {
        let Variable { ty, qualifiers, .. } = self.unit.variables[id];
        self.check_layout(
            if self.is_per_vertex(qualifiers) { self.unit.types.without_outer_size(ty) } else { ty },
            qualifiers,
            span,
        );
        let layout = self.unit.layout(qualifiers);
        let block = self.unit.types.as_struct(self.unit.types.innermost(ty)).filter(|definition| definition.is_block);
        let is_placed = |qualifiers: Qualifiers| {
            let layout = self.unit.layout(qualifiers);
            layout.location.is_some() || layout.spirv_decorations.is_some() || qualifiers.built_in.is_some()
        };
        let needs_location =
            self.unit.dialect.is_spirv() && qualifiers.storage.is_interface() && !self.options.auto_locations;
        let is_placed = is_placed(qualifiers)
            || block.and_then(|block| block.members.first()).is_some_and(|first| is_placed(first.qualifiers));
        let has_block_layout = layout.matrix.is_some()
            || layout.packing.is_some()
            || layout.align.is_some()
            || (layout.offset.is_some() && !self.is_counter(ty));
        if needs_location
            && !is_placed
            && !qualifiers.has(Flags::PER_TASK)
            && !ty.is_error()
            && !self.has_error_at(span)
        {
            error!(self, MISSING_LAYOUT, span, "in SPIR-V, an input or an output needs `layout(location = N)`");
        } else if qualifiers.storage.is_uniform_or_buffer() && block.is_none() && has_block_layout {
            error!(self, BAD_LAYOUT, span, "a memory layout applies only to a block or to its members");
        }
        if self.is_counter(ty) {
            self.place_counter(id, span);
        }
    }

    /// Whether the last error was about this declaration's line. A faulty `location` is not also a missing one.
    fn has_error_at(&self, span: Span) -> bool {
        let line = |span| self.unit.sources.logical(span).line;
        self.diagnostics.has_errors()
            && self.diagnostics.as_slice().last().is_some_and(|last| line(last.span) == line(span))
    }
}
