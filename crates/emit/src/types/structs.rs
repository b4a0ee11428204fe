//! Structures and blocks, with their members' decorations.

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Decoration, Id, Op};
use glasswing_tree::layout::is_stored_as_array;
use glasswing_tree::{
    BuiltIn, Flags, LayoutFlags, MatrixOrder, Member, Packing, Qualifiers, Storage, Struct, StructId,
};

use super::Setting;
use crate::builder::{Ids, ids};
use crate::decorations::Target;
use crate::{Emitter, limits};

/// What a member takes over from its structure.
const INHERITED: Flags = Flags::INVARIANT
    .union(Flags::INTERPOLATION)
    .union(Flags::AUXILIARY)
    .union(Flags::PER_PRIMITIVE)
    .union(Flags::PER_VIEW)
    .union(Flags::PER_TASK)
    .union(Flags::MEMORY);

/// What makes one structure of the source several SPIR-V types.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Variant {
    id: StructId,
    packing: Option<Packing>,
    matrix: Option<MatrixOrder>,
    referent: Option<StructId>,
    is_invariant: bool,
}

impl Emitter<'_> {
    /// Whether the module leaves out a member of a built-in block: it was not redeclared, or its extension is off.
    pub(crate) fn is_omitted(&self, member: &Member) -> bool {
        let dialect = &self.unit.dialect;
        let extension = match (member.qualifiers.built_in, dialect.stage) {
            _ if member.qualifiers.has(Flags::HIDDEN) => return true,
            _ if dialect.is_hlsl() => return false,
            (Some(BuiltIn::SecondaryPositionNv | BuiltIn::SecondaryViewportMaskNv), _) => {
                Extension::NV_stereo_view_rendering
            }
            (Some(BuiltIn::PrimitiveShadingRateKhr), Stage::Mesh) => Extension::EXT_fragment_shading_rate,
            (_, Stage::Mesh) => return false,
            (Some(BuiltIn::ViewportMaskNv), _) => Extension::NV_viewport_array2,
            (Some(BuiltIn::PositionPerViewNv | BuiltIn::ViewportMaskPerViewNv), _) => {
                Extension::NVX_multiview_per_view_attributes
            }
            _ => return false,
        };
        !dialect.extensions.requested().contains(&extension)
    }

    /// The index that a member has in the module.
    pub(crate) fn member_index(&self, definition: &Struct, index: u32) -> u32 {
        if definition.members[index as usize].qualifiers.built_in.is_none() {
            return index;
        }
        definition.members[..index as usize].iter().filter(|member| !self.is_omitted(member)).count() as u32
    }

    pub(super) fn struct_type(&mut self, id: StructId, setting: Setting) -> Id {
        let definition = &self.unit.types.structs[id];
        let Setting { packing, matrix, referent, .. } = setting;
        let key = Variant { id, packing, matrix, referent, is_invariant: setting.flags.contains(Flags::INVARIANT) };
        if let Some(&known) = self.types.structs.get(&key) {
            return known;
        }
        self.within(limits::MEMBERS, definition.members.len());
        self.within(limits::STRUCT_NESTING, definition.depth as usize);
        let mut parts = Ids::new();
        for (index, member) in definition.members.iter().enumerate() {
            if !self.is_omitted(member) {
                let ends_buffer = setting.own.storage == Storage::Buffer && index + 1 == definition.members.len();
                parts.push(self.type_in(member.ty, Setting { ends_buffer, ..self.member_setting(member, setting) }));
            }
        }
        let ty = self.module.add_global(Op::TypeStruct, Id::NONE, &ids(&parts));
        self.types.structs.insert(key, ty);
        let nested = |&part: &Id| self.types.member_counts.get(&self.scalar_type_of(part)).copied().unwrap_or(0);
        let count = parts.iter().map(nested).fold(parts.len(), usize::saturating_add);
        self.types.member_counts.insert(ty, count);
        self.within(limits::NESTED_MEMBERS, count);
        self.name(ty, &self.unit.names[definition.name]);
        self.decorate_members(ty, id, setting);
        // Only a block may end in a run-time array.
        let is_open = parts.last().is_some_and(|&last| self.module.op_of(last) == Op::TypeRuntimeArray);
        if definition.is_block || is_open || self.unit.layout(setting.own).has(LayoutFlags::BUFFER_TYPE) {
            self.decorate_block(ty, setting.own);
        }
        ty
    }

    pub(crate) fn member_setting(&self, member: &Member, outer: Setting) -> Setting {
        Setting {
            own: member.qualifiers,
            flags: member.qualifiers.flags | outer.flags & INHERITED,

            matrix: self.unit.layout(member.qualifiers).matrix.or(outer.matrix),
            ends_buffer: false,
            ..outer
        }
    }

    fn decorate_block(&mut self, ty: Id, qualifiers: Qualifiers) {
        let layout = self.unit.layout(qualifiers);
        match layout.packing.filter(|_| qualifiers.storage.is_uniform_or_buffer()) {
            Some(Packing::Shared) => self.module.decorate(ty, Decoration::GLSLShared, &[]),
            Some(Packing::Packed) => self.module.decorate(ty, Decoration::GLSLPacked, &[]),
            _ => {}
        }
        self.decorate_bank(Target::Whole(ty), layout);
        let has_own_class = layout.has(LayoutFlags::BUFFER_REFERENCE | LayoutFlags::DESCRIPTOR_HEAP)
            || (layout.has(LayoutFlags::SHADER_RECORD) && self.unit.dialect.is_hlsl());
        let is_old_buffer = qualifiers.storage == Storage::Buffer && !self.has_storage_buffers() && !has_own_class;
        self.module.decorate(ty, if is_old_buffer { Decoration::BufferBlock } else { Decoration::Block }, &[]);
    }

    fn decorate_members(&mut self, ty: Id, id: StructId, outer: Setting) {
        let unit = self.unit;
        let (mut index, mut end, mut spacings) = (0, 0, smallvec::SmallVec::<[u32; 16]>::new());
        let (mut offsets, span) = (spacings.clone(), self.span);
        for member in &unit.types.structs[id].members {
            if self.is_omitted(member) {
                continue;
            }
            if !self.options.strip {
                self.module.name_member(ty, index, &unit.names[member.name]);
            }
            self.span = if member.span.is_none() { span } else { member.span };
            let (target, setting) = (Target::Member(ty, index), self.member_setting(member, outer));
            self.decorate_member(target, &unit.types.structs[id], outer.own.storage, setting);
            let mut offset = unit.layout(member.qualifiers).xfb_offset;
            if let (None, Some(packing)) = (offset, outer.packing) {
                offset = Some(self.types.ruler.place(unit, id, member, packing, outer.order(), &mut end));
            }
            self.within(limits::BYTES, offset.unwrap_or(0) as usize);
            self.decorate_with(target, Decoration::Offset, offset);
            spacings.push(offset.unwrap_or(0) | self.decorate_matrix(target, member, setting));
            offsets.extend(offset);
            index += 1;
        }
        self.span = span;
        self.check_members(ty, id, outer, &offsets);
        self.record_spacings(ty, &spacings);
    }

    /// Gives the stride of a member that holds matrices, or 0.
    pub(crate) fn decorate_matrix(&mut self, target: Target, member: &Member, setting: Setting) -> u32 {
        let inner = self.unit.types.innermost(member.ty);
        if !inner.is_matrix() || is_stored_as_array(self.unit, inner) {
            return 0;
        }
        // After SPIR-V 1.4, a type that is not laid out may have no part of a layout.
        if setting.matrix.is_some() && (setting.packing.is_some() || !self.at_least(5)) {
            self.decorate(target, if setting.is_row_major() { Decoration::RowMajor } else { Decoration::ColMajor });
        }
        let Some(packing) = setting.packing else { return 0 };
        let stride = self.types.ruler.measure(self.unit, inner, packing, setting.order()).stride;
        self.decorate_with(target, Decoration::MatrixStride, Some(stride));
        stride
    }

    fn decorate_member(&mut self, target: Target, owner: &Struct, storage: Storage, setting: Setting) {
        let layout = self.unit.layout(setting.own);
        self.decorate_precision(target, setting.own.precision);
        if storage.is_interface() && (owner.is_block || self.unit.dialect.is_hlsl()) {
            self.decorate_interpolation(target, setting.flags);
        }
        if setting.flags.contains(Flags::INVARIANT) {
            self.decorate(target, Decoration::Invariant);
        }
        if storage == Storage::Buffer && owner.is_block {
            self.decorate_memory(target, setting.flags);
        } else if self.unit.layout(owner.qualifiers).has(LayoutFlags::BUFFER_TYPE) {
            // These two are on the pointer to the buffer.
            self.decorate_memory(target, setting.flags - (Flags::READ_ONLY | Flags::WRITE_ONLY));
        }
        self.decorate_with(target, Decoration::Location, layout.location);
        self.decorate_with(target, Decoration::Component, layout.component);
        if let Some(built_in) = setting.own.built_in {
            self.check_built_in_member(built_in);
            self.decorate_built_in(target, built_in);
        }
        self.decorate_extras(target, layout);
    }
}
