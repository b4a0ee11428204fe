//! Keeps two things from taking the same location, counter offset, captured bytes or constant id.

use std::ops::Range;

use glasswing_base::{Name, Span};
use glasswing_lang::{Limit, Stage};
use glasswing_tree::layout::{Extent, location_count, xfb_extent};
use glasswing_tree::{BuiltIn, Flags, FunctionId, Layout, Qualifiers, Scalar, Storage, Type, VariableId, XfbBuffer};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::Checker;

/// What the unit's global declarations have taken so far.
#[derive(Default)]
pub struct Interface {
    claims: Vec<Claim>,
    constant_ids: FxHashMap<u32, Span>,
    /// By binding.
    counters: FxHashMap<u32, CounterBuffer>,
    /// Bit `n` is set once a member that is the built-in numbered `n` has been used.
    used_built_ins: [u64; 4],
    pub vertex_arrays: Vec<VariableId>,
    /// The built-ins that are among the unit's globals.
    pub listed: FxHashSet<VariableId>,
    pub block_names: FxHashMap<(Name, Storage), Span>,
    pub prototyped: FxHashSet<FunctionId>,
    pub anonymous_blocks: u32,
    /// Where one of NVIDIA's derivative groups is declared.
    pub derivative_group: Option<Span>,
}

impl Interface {
    pub fn note_use(&mut self, built_in: BuiltIn) {
        self.used_built_ins[built_in as usize / 64] |= 1 << (built_in as usize % 64);
    }

    pub fn is_used(&self, built_in: BuiltIn) -> bool {
        self.used_built_ins[built_in as usize / 64] & 1 << (built_in as usize % 64) != 0
    }
}

/// The atomic counters of one binding.
#[derive(Default)]
struct CounterBuffer {
    next_offset: u32,
    taken: Vec<Range<u32>>,
}

#[derive(Clone)]
struct Claim {
    space: Storage,
    locations: Range<u32>,
    components: Range<u32>,
    index: u32,
    scalar: Option<Scalar>,
    interpolation: Flags,
    span: Span,
}

impl Claim {
    fn may_share_location_with(&self, other: &Claim) -> bool {
        let class = |claim: &Claim| claim.scalar.map(|scalar| (scalar.is_float(), scalar.bits()));
        class(self) == class(other) && self.interpolation == other.interpolation
    }
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Checker<'_> {
    pub(super) fn claim_locations(
        &mut self,
        first: u32,
        layout: &Layout,
        mut ty: Type,
        qualifiers: Qualifiers,
        span: Span,
    ) {
        let is_vertex_input = qualifiers.storage == Storage::In && self.stage() == Stage::Vertex;
        // Desktop OpenGL lets vertex inputs share a location.
        if is_vertex_input && !self.unit.dialect.is_es() && !self.unit.dialect.is_vulkan() {
            return;
        }
        if qualifiers.has(Flags::PER_VIEW) && !self.unit.types.is_block(ty) {
            ty = self.unit.types.without_outer_size(ty);
        }
        let (space, count) = match qualifiers.storage {
            storage @ (Storage::In | Storage::Out) => (storage, location_count(self.unit, ty, is_vertex_input)),
            storage @ (Storage::Uniform | Storage::Buffer | Storage::TileImage) => {
                (storage, self.unit.types.element_count(ty))
            }
            Storage::RayPayloadIn => (Storage::RayPayload, 1),
            Storage::CallableDataIn => (Storage::CallableData, 1),
            storage => (storage, 1),
        };
        let inner = self.unit.types.innermost(ty);
        let width = inner.rows() * if inner.component().is_some_and(|scalar| scalar.bits() == 64) { 2 } else { 1 };
        let start = layout.component.unwrap_or(0);
        let is_partial = space.is_interface() && (inner.is_scalar() || inner.is_vector());
        let claim = Claim {
            space,
            locations: first..first.saturating_add(count),
            components: if is_partial { start..start + width } else { 0..4 },
            index: layout.index.unwrap_or(0),
            scalar: inner.component().or(inner.as_sampler().map(|sampler| sampler.scalar)),
            interpolation: qualifiers.flags & (Flags::INTERPOLATION | Flags::AUXILIARY),
            span,
        };
        if is_partial && width == 6 && count == 2 {
            // A `dvec3` leaves half of its second location free.
            self.claim(Claim { locations: first + 1..first + 2, components: 0..2, ..claim.clone() });
            self.claim(Claim { locations: first..first + 1, ..claim });
        } else {
            self.claim(claim);
        }
    }

    fn claim(&mut self, claim: Claim) {
        // A tile image reads the output at its location.
        let space = |claim: &Claim| if claim.space == Storage::TileImage { Storage::Out } else { claim.space };
        let shares = |other: &&Claim| space(other) == space(&claim) && overlap(&other.locations, &claim.locations);
        let collides = |other: &Claim| {
            other.space == claim.space && overlap(&other.components, &claim.components) && other.index == claim.index
        };
        let conflicts = |other: &&Claim| collides(other) || !other.may_share_location_with(&claim);
        let Some(other) = self.interface.claims.iter().filter(shares).find(conflicts) else {
            return self.interface.claims.push(claim);
        };
        let location = other.locations.start.max(claim.locations.start);
        let problem = if collides(other) {
            "is already taken"
        } else {
            "is shared with another kind of component or interpolation"
        };
        error!(self, OVERLAP, claim.span, "location {location} {problem}").label(other.span, "by this");
    }

    pub(super) fn claim_constant_id(&mut self, id: u32, span: Span) {
        if let Some(earlier) = self.interface.constant_ids.insert(id, span) {
            error!(self, OVERLAP, span, "`constant_id` {id} is already taken").label(earlier, "by this");
        }
    }

    fn xfb_buffer(&mut self, number: u32) -> &mut XfbBuffer {
        let buffers = &mut self.unit.modes.xfb_buffers;
        buffers.resize_with(buffers.len().max(number as usize + 1), XfbBuffer::default);
        &mut buffers[number as usize]
    }

    pub(super) fn set_xfb_stride(&mut self, buffer: u32, stride: u32, span: Span) {
        let earlier = *self.xfb_buffer(buffer).stride.get_or_insert(stride);
        if earlier != stride {
            error!(
                self,
                CONFLICTING_MODE, span, "transform feedback buffer {buffer} already has a stride of {earlier}"
            );
        }
    }

    /// Takes the bytes that transform feedback captures of an output.
    pub(super) fn claim_capture(&mut self, layout: &Layout, ty: Type, span: Span) {
        let Some(number) = layout.xfb_buffer else { return };
        if let Some(stride) = layout.xfb_stride {
            self.set_xfb_stride(number, stride, span);
        }
        let Some(offset) = layout.xfb_offset else { return };
        if self.unit.types.is_open_array(ty) {
            error!(self, BAD_ARRAY_SIZE, span, "transform feedback cannot capture an array of unknown size");
            return;
        }
        let Extent { size, alignment, .. } = xfb_extent(self.unit, ty);
        let (range, buffer) = (offset..offset.saturating_add(size), self.xfb_buffer(number));
        let is_taken = buffer.ranges.iter().any(|other| overlap(other, &range));
        (buffer.used, buffer.alignment) = (buffer.used.max(range.end), buffer.alignment.max(alignment));
        if is_taken {
            error!(
                self,
                OVERLAP,
                span,
                "bytes {offset} to {} of transform feedback buffer {number} are partly taken",
                range.end - 1
            );
            return;
        }
        buffer.ranges.push(range);
        if offset % alignment != 0 {
            error!(self, BAD_LAYOUT_VALUE, span, "the `xfb_offset` of this type must be a multiple of {alignment}");
        }
    }

    /// `layout(binding = 0, offset = 8) uniform atomic_uint;`
    pub(super) fn set_next_counter_offset(&mut self, qualifiers: Qualifiers, span: Span) {
        let layout = self.unit.layout(qualifiers);
        let Some(binding) = layout.binding else { return };
        if binding >= self.limit(Limit::MaxAtomicCounterBindings) {
            error!(self, BAD_LAYOUT_VALUE, span, "binding {binding} is not below `gl_MaxAtomicCounterBindings`");
        } else if let Some(offset) = layout.offset {
            self.interface.counters.entry(binding).or_default().next_offset = offset;
        }
    }

    /// An atomic counter without an offset follows the one before it.
    pub(super) fn place_counter(&mut self, id: VariableId, span: Span) {
        let variable = self.unit.variables[id];
        let layout = self.unit.layout(variable.qualifiers);
        let Some(binding) = layout.binding else { return };
        let CounterBuffer { next_offset, taken } = self.interface.counters.entry(binding).or_default();
        let offset = layout.offset.unwrap_or(*next_offset);
        let range = offset..offset.saturating_add(self.unit.types.element_count(variable.ty).saturating_mul(4));
        *next_offset = range.end;
        if !offset.is_multiple_of(4) {
            error!(self, BAD_LAYOUT_VALUE, span, "the offset of an atomic counter must be a multiple of 4");
        } else if taken.iter().any(|other| overlap(other, &range)) {
            error!(self, OVERLAP, span, "another atomic counter lies at offset {offset} of binding {binding}");
        } else {
            taken.push(range);
        }
        self.require_sizes(variable.ty, span);
        self.unit.variables[id].qualifiers =
            self.unit.edit_layout(variable.qualifiers, |layout| layout.offset = Some(offset));
    }
}
