//! Hands a block's layout down to its members, and works out their locations and offsets.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::layout::{Extent, Ruler, location_count, round_up, xfb_extent};
use glasswing_tree::{
    Flags, Layout, LayoutFlags, MatrixOrder, Member, ModeFlags, Packing, Qualifiers, SamplerKind, Storage, Type,
    TypeKind,
};

use super::block::inherit;
use super::layout_check::is_memory;
use super::layout_names::LOCATIONS;
use crate::check::Checker;
use crate::{code, features};

fn has_offsets(packing: Option<Packing>) -> bool {
    matches!(packing, Some(Packing::Std140 | Packing::Std430 | Packing::Scalar))
}

impl Checker<'_> {
    /// Gives the block's own qualifiers, completed by the defaults.
    pub(super) fn lay_out_block(&mut self, block: Qualifiers, members: &mut [Member], span: Span) -> Qualifiers {
        let mut written = *self.unit.layout(block);
        if written.has(LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD) || block.has(Flags::PER_TASK) {
            written.packing.get_or_insert(Packing::Std430);
        }
        let defaults = match block.storage {
            Storage::Uniform => &self.defaults.uniform,
            Storage::Buffer => &self.defaults.buffer,
            Storage::Shared => &self.defaults.shared,
            Storage::Out => &self.defaults.output,
            _ => &Layout::NONE,
        };
        let mut whole = inherit(&written, defaults);
        if block.storage.is_heap() {
            whole.flags |= LayoutFlags::DESCRIPTOR_HEAP;
        }
        if whole.align.is_some() && !has_offsets(whole.packing) {
            error!(self, BAD_LAYOUT, span, "`align` needs `std140`, `std430` or `scalar`");
            whole.align = None;
        }
        let mut layouts: Vec<_> =
            members.iter().map(|member| self.member_layout(member, &whole, block.storage)).collect();
        self.place_locations(&mut whole, members, &mut layouts, block, span);
        self.place_captures(&mut whole, members, &mut layouts);
        // Without a packing of the block's own, the emitter works the offsets out.
        let moves =
            |layout: &Layout| layout.align.is_some_and(|align| layout.offset.is_none_or(|offset| offset % align != 0));
        let mut ruler = Ruler::default();
        let is_misaligned = |(member, layout): (&Member, &Layout)| {
            layout.offset.is_some_and(|offset| offset % self.measure_member(&mut ruler, member, layout).1 != 0)
        };
        let is_explicit =
            written.packing.is_some() || layouts.iter().any(moves) || members.iter().zip(&layouts).any(is_misaligned);
        if is_memory(block) && is_explicit && has_offsets(whole.packing) {
            self.place_offsets(members, &mut layouts, written.packing.is_some());
        }

        for (member, layout) in members.iter_mut().zip(&mut layouts) {
            layout.flags |= self.implied_flags(block.storage, member.ty);
            member.qualifiers = self.unit.with_layout(member.qualifiers, layout);
            if is_memory(block) && !block.storage.is_heap() {
                member.ty = self.carry_layout(member.ty, layout.matrix, written.packing);
            }
            let has_own = layout
                .location
                .or(layout.component)
                .or(layout.binding)
                .or(layout.xfb_offset)
                .or(layout.xfb_stride)
                .is_some();
            if (has_own || layout.format.is_some() || !layout.flags.is_empty() || !is_memory(block))
                && !block.storage.is_heap()
            {
                self.check_layout(member.ty, member.qualifiers, member.span);
            }
        }

        self.unit.with_layout(block, &whole)
    }

    /// What an opaque member of a block must be.
    fn implied_flags(&self, storage: Storage, ty: Type) -> LayoutFlags {
        match self.unit.types.innermost(ty).as_sampler() {
            _ if storage.is_heap() => LayoutFlags::DESCRIPTOR_HEAP,
            Some(sampler) if sampler.kind == SamplerKind::Image => LayoutFlags::BINDLESS_IMAGE,
            Some(_) => LayoutFlags::BINDLESS_SAMPLER,
            None => LayoutFlags::empty(),
        }
    }

    fn member_layout(&mut self, member: &Member, block: &Layout, storage: Storage) -> Layout {
        let own = *self.unit.layout(member.qualifiers);
        if member.qualifiers.layout.is_none() || own.has(LayoutFlags::BUFFER_TYPE) {
            return inherit(&own, block);
        }
        let contradicts = |own: Option<u32>, block| own.is_some() && own != block;
        let rules = [
            (contradicts(own.stream, block.stream), "a member cannot be in another stream than its block"),
            (
                contradicts(own.xfb_buffer, block.xfb_buffer),
                "a member cannot be in another `xfb_buffer` than its block",
            ),
            (own.packing.is_some(), "a packing such as `std140` belongs on the block, not on a member"),
            (
                own.location.is_some() && !storage.is_interface(),
                "only a member of an input or output block has a `location`",
            ),
            (
                own.offset.or(own.align).is_some() && !has_offsets(block.packing) && !storage.is_heap(),
                "`offset` and `align` need `std140`, `std430` or `scalar`",
            ),
        ];
        if let Some((_, problem)) = rules.into_iter().find(|rule| rule.0) {
            error!(self, BAD_LAYOUT, member.span, "{problem}");
            return inherit(&Layout::NONE, block);
        }
        if own.location.is_some() {
            self.require(&features::BLOCK_LOCATIONS, member.span);
        }
        inherit(&own, block)
    }

    /// If any member has a location, all get one, and the block keeps none.
    fn place_locations(
        &mut self,
        whole: &mut Layout,
        members: &[Member],
        layouts: &mut [Layout],
        block: Qualifiers,
        span: Span,
    ) {
        if layouts.iter().all(|layout| layout.location.is_none()) {
            return;
        }
        if whole.location.is_none() && layouts.iter().any(|layout| layout.location.is_none()) {
            error!(
                self,
                MISSING_LAYOUT, span, "give a `location` to the block, to all of its members, or to none of them"
            );
            return;
        }
        if whole.component.take().or(whole.index.take()).is_some() {
            error!(self, BAD_LAYOUT, span, "`component` and `index` do not apply to a block");
        }
        let is_vertex_input = block.storage == Storage::In && self.stage() == Stage::Vertex;
        let mut next = whole.location.take().unwrap_or(0);
        for (member, layout) in members.iter().zip(layouts) {
            if layout.location.is_none() {
                if next >= LOCATIONS {
                    error!(
                        self,
                        BAD_LAYOUT_VALUE, member.span, "this member's location would be {next}, which is too large"
                    );
                }
                (layout.location, layout.component) = (Some(next), None);
            }
            let view = self.unit.types.element(member.ty).filter(|_| member.qualifiers.has(Flags::PER_VIEW));
            next = layout.location.unwrap_or(next).saturating_add(location_count(
                self.unit,
                view.unwrap_or(member.ty),
                is_vertex_input,
            ));
        }
    }

    /// A block with an `xfb_offset` has all of its members captured.
    pub(super) fn place_captures(&mut self, whole: &mut Layout, members: &[Member], layouts: &mut [Layout]) {
        let Some(mut next) = whole.xfb_buffer.and(whole.xfb_offset) else { return };
        whole.xfb_offset = None;
        for (member, layout) in members.iter().zip(layouts) {
            let Extent { size, alignment, .. } = xfb_extent(self.unit, member.ty);
            next = layout.xfb_offset.get_or_insert(round_up(next, alignment)).saturating_add(size);
        }
    }

    /// A member's extent, and what its `offset` must be a multiple of.
    fn measure_member(&self, ruler: &mut Ruler, member: &Member, layout: &Layout) -> (Extent, u32) {
        let packing = layout.packing.unwrap_or(Packing::Std140);
        let extent = ruler.measure(self.unit, member.ty, packing, layout.matrix.unwrap_or_default());
        // Vulkan's relaxed layout, like HLSL, aligns a vector as its components, unless it would straddle 16 bytes.
        let may_be_loose = member.ty.is_vector() && self.unit.modes.has(ModeFlags::HLSL_OFFSETS);
        let fits = |&bytes: &u32| round_up(layout.offset.unwrap_or(0), bytes) % 16 + extent.size <= 16;
        (extent, may_be_loose.then(|| extent.size / member.ty.rows()).filter(fits).unwrap_or(extent.alignment))
    }

    fn place_offsets(&mut self, members: &[Member], layouts: &mut [Layout], has_own_packing: bool) {
        let (mut ruler, mut end) = (Ruler::default(), 0u32);
        for (member, layout) in members.iter().zip(layouts) {
            let (extent, natural) = self.measure_member(&mut ruler, member, layout);
            if let Some(offset) = layout.offset {
                if offset % natural != 0 && has_own_packing {
                    error!(
                        self,
                        BAD_LAYOUT_VALUE,
                        member.span,
                        "the offset of this member must be a multiple of {natural}, not {offset}"
                    );
                } else if offset % natural != 0 {
                    // Builds rely on glslang, which moves the member without a word.
                    let moved = round_up(offset, natural);
                    let message =
                        format!("this member moves to offset {moved}, as {offset} is no multiple of {natural}");
                    self.diagnostics.warning(code::MOVED_MEMBER, member.span, message);
                } else if offset < end && !self.unit.dialect.is_spirv() {
                    error!(
                        self,
                        OVERLAP,
                        member.span,
                        "offset {offset} is inside or before the previous member, which ends at {end}"
                    );
                }
            }
            let start = layout.offset.unwrap_or(end);
            let offset = round_up(
                start,
                if layout.offset.is_some() { natural } else { extent.alignment }.max(layout.align.unwrap_or(1)),
            );
            layout.offset = Some(offset);
            end = offset.saturating_add(extent.size);
        }
    }

    /// A copy of `ty` in which the members of structures say how the enclosing block lays them out.
    fn carry_layout(&mut self, ty: Type, matrix: Option<MatrixOrder>, packing: Option<Packing>) -> Type {
        let id = match self.unit.types.declared_kind(ty) {
            TypeKind::Array(element, size) => {
                let element = self.carry_layout(element, matrix, packing);
                return self.unit.types.array(element, size);
            }
            TypeKind::Struct(id) => id,
            _ => return ty,
        };
        if let Some(&known) = self.type_cache.laid_out.get(&(id, matrix, packing)) {
            return known;
        }
        let mut copy = self.unit.types.structs[id].clone();
        let mut is_changed = false;
        for member in &mut copy.members {
            let inner = self.unit.types.innermost(member.ty);
            let has_matrices = inner.is_matrix() || self.unit.types.as_struct(inner).is_some();
            let packs = packing.is_some() && (has_matrices || inner != member.ty);
            if has_matrices || packs {
                is_changed = true;
                member.ty = self.carry_layout(member.ty, matrix, packing);
                member.qualifiers = self.unit.edit_layout(member.qualifiers, |layout| {
                    (layout.matrix, layout.packing) = (matrix.filter(|_| has_matrices), packing);
                });
            }
        }
        let result = match is_changed {
            true => {
                let copy = self.unit.types.structs.push(copy);
                self.unit.types.intern(TypeKind::Struct(copy))
            }
            false => ty,
        };
        self.type_cache.laid_out.insert((id, matrix, packing), result);
        result
    }
}
