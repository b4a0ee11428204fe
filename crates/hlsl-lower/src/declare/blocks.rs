//! Blocks of uniforms: `cbuffer`, `tbuffer`, `ConstantBuffer`, push constants, and that of the loose uniforms.

use glasswing_base::{Name, Span};
use glasswing_hlsl_check::{Class, Item, Modifiers, Object, Ruler, Slot, VariableKind};
use glasswing_tree::{
    Flags, Layout, LayoutFlags, MatrixOrder, Member, Packing, Qualifiers, Storage, StructId, Type, TypeKind, Variable,
    VariableId, layout,
};

use super::bindings::Owner;
use super::{Declared, Notes, Symbol};
use crate::types::Memory;
use crate::{Lowerer, hlsl};

/// The bytes of a constant register.
const REGISTER_SIZE: u32 = 16;

const PUSHED: LayoutFlags = LayoutFlags::PUSH_CONSTANT.union(LayoutFlags::SHADER_RECORD);

/// What all the members of one block share.
#[derive(Clone, Copy)]
struct Shared {
    memory: Memory,
    storage: Storage,
    layout: Layout,
    flags: Flags,
}

/// The offset that `register(c2)` states.
fn register_offset(slot: Option<Slot>) -> Option<u32> {
    slot.filter(|slot| slot.class == 'c').map(|slot| slot.number.saturating_mul(REGISTER_SIZE))
}

impl Lowerer<'_> {
    fn shared(&self, notes: &Notes, is_texture: bool) -> Shared {
        let stated = notes.layout;
        let is_texture = is_texture && !(stated.has(LayoutFlags::PUSH_CONSTANT) && self.rules.refuses_meaningless);
        let memory = if stated.has(PUSHED) {
            Memory::Storage
        } else if is_texture {
            Memory::Texture
        } else {
            Memory::Constants
        };
        let storage =
            if is_texture || stated.has(LayoutFlags::SHADER_RECORD) { Storage::Buffer } else { Storage::Uniform };
        let own = self.block_layout(memory);
        let layout = Layout { packing: stated.packing.or(own.packing), matrix: stated.matrix.or(own.matrix), ..own };
        Shared { memory, storage, layout, flags: if is_texture { Flags::READ_ONLY } else { Flags::empty() } }
    }

    /// `offset` is the one that DXC's rules give it.
    fn block_member(&mut self, field: &Declared, shared: Shared, offset: Option<u32>) -> Member {
        let (own, ty, packing) = (field.notes.layout, field.ty, shared.layout.packing.unwrap_or(Packing::Std140));
        // A stated offset moves on to where its type can stand.
        let alignment = || {
            if ty.is_numeric() { 1 } else { layout::measure(self.unit, ty, packing, MatrixOrder::RowMajor).alignment }
        };
        let matrix = if offset.is_some() { self.stored_order(field.stored(), shared.memory) } else { own.matrix };
        let offset = offset.or_else(|| own.offset.map(|offset| layout::round_up(offset, alignment())));
        let layout = Layout {
            offset,
            matrix: matrix.or(shared.layout.matrix),
            spirv_decorations: own.spirv_decorations,
            ..shared.layout
        };
        let qualifiers = Qualifiers::new(shared.storage).with_precision(field.precision);
        let (ty, qualifiers) = (self.stored_member(field, shared.memory), self.unit.with_layout(qualifiers, &layout));
        Member { name: field.name, ty, qualifiers, span: field.span }
    }

    fn block_type(
        &mut self,
        name: Name,
        span: Span,
        shared: Shared,
        fields: &[Declared],
        offsets: Option<Vec<u32>>,
    ) -> StructId {
        self.unit.charge(4 * fields.len());
        let member = |(index, field)| self.block_member(field, shared, offsets.as_ref().map(|offsets| offsets[index]));
        let members = fields.iter().enumerate().map(member).collect();
        let id = self.unit.types.add_block(name, members, span);
        // The dump shows the offsets of a push constant.
        if let (Some(packing), Memory::Storage) = (shared.layout.packing, shared.memory) {
            for (index, offset) in
                layout::member_offsets(self.unit, id, packing, MatrixOrder::RowMajor).into_iter().enumerate()
            {
                let qualifiers = self.unit.types.structs[id].members[index].qualifiers;
                self.unit.types.structs[id].members[index].qualifiers =
                    self.unit.edit_layout(qualifiers, |layout| layout.offset = Some(offset));
            }
        }
        id
    }

    /// The members of a structure, as a device address finds them.
    pub fn referent_members(&mut self, plain: Type) -> Vec<Member> {
        let shared = Shared {
            memory: Memory::Storage,
            storage: Storage::Buffer,
            layout: self.block_layout(Memory::Storage),
            flags: Flags::empty(),
        };
        let (fields, offsets) = (self.fields(plain).to_vec(), self.member_offsets(plain, Memory::Storage));
        let member = |(index, field)| self.block_member(field, shared, offsets.as_ref().map(|offsets| offsets[index]));
        fields.iter().enumerate().map(member).collect()
    }

    /// The qualifiers of a variable of a block. `user_type` is for `-fspv-reflect`.
    fn block_qualifiers(&mut self, block: &Declared, shared: Shared, user_type: Option<&str>) -> Qualifiers {
        let mut layout = Layout { flags: block.notes.layout.flags, ..shared.layout };
        if !layout.has(PUSHED) {
            layout = self.bound_layout(block, layout);
            match user_type {
                Some(text) => self.note_user_type_text(&mut layout, text),
                None => self.note_user_type(&mut layout, block.source),
            }
        }
        self.unit.with_layout(Qualifiers::new(shared.storage).with(shared.flags), &layout)
    }

    /// A block whose members are names of their own.
    fn add_open_block(
        &mut self,
        block: &Declared,
        shared: Shared,
        fields: &[Declared],
        offsets: Option<Vec<u32>>,
    ) -> VariableId {
        let type_name =
            if self.rules.has_dxc_names { self.intern(&format!("type.{}", self.text(block.name))) } else { block.name };
        let id = self.block_type(type_name, block.span, shared, fields, offsets);
        let qualifiers = self.block_qualifiers(
            block,
            shared,
            Some(if shared.memory == Memory::Texture { "tbuffer" } else { "cbuffer" }),
        );
        let ty = self.unit.types.intern(TypeKind::Struct(id));
        if self.rules.has_dxc_names {
            return self.add_global(Variable::new(block.name, ty, qualifiers, block.span));
        }
        let name = self.intern(&format!("anon@{}", self.resources.anonymous_blocks));
        self.resources.anonymous_blocks += 1;
        self.add_global(Variable { is_anonymous: true, ..Variable::new(name, ty, qualifiers, block.span) })
    }

    /// DXC's offsets for `members`. Those with a stated one come first if `stated_first`; the others follow what precedes them.
    fn open_block_offsets(
        &mut self,
        members: &[hlsl::VariableId],
        memory: Memory,
        stated_first: bool,
    ) -> Option<Vec<u32>> {
        let (rule, program) = (self.placement(memory)?.rule, self.program);
        let declared = |index: usize| &program.variables[members[index]].declared;
        let stated = |index| {
            let own = Ruler::stated_offset(declared(index)).or(declared(index).pack_offset);
            own.or(register_offset(declared(index).register.slot).filter(|_| stated_first))
        };
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_key(|&index| stated_first.then(|| stated(index).unwrap_or(u32::MAX)));
        let (mut ranges, mut end) = (vec![0..0; members.len()], 0);
        for &index in &order {
            let offset = stated(index)
                .unwrap_or_else(|| self.types.ruler.next_offset(&program.types, declared(index), rule, end));
            let size =
                self.types.ruler.measure(&program.types, declared(index).ty, declared(index).modifiers, rule).size;
            ranges[index] = offset..offset.saturating_add(size);
            end = end.max(ranges[index].end);
        }
        order.sort_by_key(|&index| ranges[index].start);
        if let Some(pair) =
            order.windows(2).find(|pair| ranges[pair[1]].start < ranges[pair[0]].end && !ranges[pair[1]].is_empty())
        {
            error!(self, BAD_BINDING, declared(pair[1]).span, "this member overlaps another")
                .label(declared(pair[0]).span, "the other one");
        }
        Some(ranges.into_iter().map(|range| range.start).collect())
    }

    fn is_resource(&self, variable: hlsl::VariableId) -> bool {
        self.program.types.holds_resources(self.program.variables[variable].declared.ty)
    }

    pub(super) fn declare_buffer_member(&mut self, buffer: hlsl::BufferId, member: hlsl::VariableId) {
        if self.is_resource(member) && self.rules.lowers_only_reached {
            self.declare_global_uniform(member)
        } else {
            self.declare_buffer(buffer)
        }
    }

    /// A `cbuffer` or a `tbuffer`. The resources in it are globals of their own.
    pub fn declare_buffer(&mut self, id: hlsl::BufferId) {
        if !self.resources.declared_buffers.insert(id) {
            return;
        }
        let buffer = &self.program.buffers[id];
        let (resources, data): (Vec<_>, Vec<_>) = buffer.members.iter().partition(|&&member| self.is_resource(member));
        if data.is_empty() && !resources.is_empty() && self.rules.has_dxc_bindings {
            return resources.into_iter().for_each(|resource| self.declare_once(resource));
        }
        let mut block = self.declared(&buffer.declared);
        self.apply_plan(Owner::Buffer(id), &mut block);
        let shared = self.shared(&block.notes, buffer.is_texture);
        let fields: Vec<Declared> = data
            .iter()
            .map(|&member: &hlsl::VariableId| self.declared(&self.program.variables[member].declared))
            .collect();
        let offsets = self.open_block_offsets(&data, shared.memory, false);
        let variable = self.add_open_block(&block, shared, &fields, offsets);
        self.variables
            .symbols
            .extend(data.into_iter().zip(0..).map(|(member, index)| (member, Symbol::BlockMember(variable, index))));
        if !self.rules.lowers_only_reached || self.options.declares_unused_resources {
            resources.into_iter().for_each(|resource| self.declare_once(resource));
        }
    }

    fn declare_once(&mut self, resource: hlsl::VariableId) {
        if !self.variables.symbols.contains_key(&resource) {
            self.declare_global_uniform(resource);
        }
    }

    /// A block with the members of the structure `source`.
    fn struct_block(&mut self, name: Name, span: Span, source: hlsl::Type, shared: Shared) -> Type {
        let plain = self.lower_type(source);
        if self.unit.types.struct_id(plain).is_none() || !self.is_plain_data(plain) {
            error!(self, BAD_TYPE, span, "a block of constants must be a structure of numbers");
            return Type::ERROR;
        }
        let (fields, offsets) = (self.fields(plain).to_vec(), self.member_offsets(plain, shared.memory));
        let id = self.block_type(name, span, shared, &fields, offsets);
        self.mirror_struct(id, plain);
        self.unit.types.structs[id].qualifiers =
            self.unit.with_layout(Qualifiers::new(shared.storage).with(shared.flags), &shared.layout);
        self.unit.types.intern(TypeKind::Struct(id))
    }

    /// The block that all `ConstantBuffer`s of one type share under DXC's conventions.
    pub(super) fn constant_buffer_block(&mut self, object: Object) -> Type {
        if let Some(&known) = self.resources.constant_blocks.get(&object) {
            return known;
        }
        let (name, shared) =
            (self.dxc_block_name(object), self.shared(&Notes::default(), object.class == Class::TextureBuffer));
        let block = self.struct_block(name, Span::NONE, self.program.types.element(object).ty, shared);
        self.resources.constant_blocks.insert(object, block);
        block
    }

    /// A `ConstantBuffer`, a `TextureBuffer`, or a structure that is a push constant or a shader record.
    pub(super) fn declare_named_block(&mut self, declared: &Declared) -> Symbol {
        let (types, shared) =
            (&self.program.types, self.shared(&declared.notes, declared.class == Some(Class::TextureBuffer)));
        let inner = types.innermost(declared.source);
        let object = types.object(inner).filter(|object| object.class.is_constant_buffer());
        let source = object.map_or(inner, |object| types.element(object).ty);
        let block = match object {
            _ if !self.rules.has_dxc_names => self.struct_block(declared.name, declared.span, source, shared),
            Some(object) if shared.memory != Memory::Storage => self.constant_buffer_block(object),
            _ => {
                let stem = if shared.storage == Storage::Buffer { "ShaderRecordBufferKHR" } else { "PushConstant" };
                let name = object
                    .map(|object| self.dxc_block_name(object))
                    .unwrap_or_else(|| self.intern(&format!("type.{stem}.{}", self.spell(source))));
                self.struct_block(name, declared.span, source, shared)
            }
        };
        let (ty, qualifiers) = (self.with_innermost(declared.ty, block), self.block_qualifiers(declared, shared, None));
        Symbol::Variable(self.add_global(Variable::new(declared.name, ty, qualifiers, declared.span)))
    }

    pub(super) fn is_loose_uniform(&self, id: hlsl::VariableId) -> bool {
        let variable = &self.program.variables[id];
        let is_apart = |attribute: &hlsl::Attribute| {
            matches!(
                attribute.name.rsplit("::").next(),
                Some("push_constant" | "shader_record_ext" | "shader_record_nv" | "ext_storage_class")
            )
        };
        variable.kind == VariableKind::Uniform
            && !self.is_resource(id)
            && !variable.declared.attributes.iter().any(is_apart)
    }

    /// DXC's `$Globals`, with all the loose uniforms at once.
    pub(super) fn declare_all_loose_uniforms(&mut self) {
        let declarations = self
            .program
            .items
            .iter()
            .filter_map(|item| if let Item::Variables(variables) = item { Some(variables) } else { None });
        let members: Vec<_> = declarations.flatten().copied().filter(|&id| self.is_loose_uniform(id)).collect();
        let fields: Vec<Declared> =
            members.iter().map(|&member| self.declared(&self.program.variables[member].declared)).collect();
        let (name, span) = (self.intern("$Globals"), fields.first().map_or(Span::NONE, |first| first.span));
        let mut block = self.declared(&hlsl::Declared::new(name, span, hlsl::Type::VOID, Modifiers::empty()));
        self.apply_plan(Owner::LooseUniforms, &mut block);
        let offsets = self.open_block_offsets(&members, Memory::Constants, true);
        let variable = self.add_open_block(&block, self.shared(&block.notes, false), &fields, offsets);
        self.variables
            .symbols
            .extend(members.into_iter().zip(0..).map(|(member, index)| (member, Symbol::BlockMember(variable, index))));
    }

    /// Adds a loose uniform to glslang's `$Global`.
    pub(super) fn declare_loose_uniform(&mut self, declared: &Declared) -> Symbol {
        let shared = self.shared(&Notes::default(), false);
        let block = self.resources.global_block.unwrap_or_else(|| {
            let (name, mut notes) = (self.intern("$Global"), Notes::default());
            (notes.layout.binding, notes.layout.set) = self.resources.global_place;
            self.add_open_block(&Declared { name, notes, ..*declared }, shared, &[], None)
        });
        self.resources.global_block = Some(block);
        let (mut field, slot) = (*declared, declared.notes.register.slot);
        field.notes.layout.offset = field.notes.layout.offset.or(register_offset(slot));
        // The dump shows a member's register, though it binds nothing.
        let binding = slot.filter(|slot| slot.class != 'c').map(|slot| slot.number);
        let member = self.block_member(&field, Shared { layout: Layout { binding, ..Layout::NONE }, ..shared }, None);
        let Some(id) = self.unit.types.struct_id(self.unit.variables[block].ty) else { return Symbol::Variable(block) };
        let members = &mut self.unit.types.structs[id].members;
        members.push(member);
        Symbol::BlockMember(block, members.len() as u32 - 1)
    }

    pub(super) fn finish_global_block(&mut self) {
        let Some(block) = self.resources.global_block else { return };
        let Variable { ty, qualifiers, .. } = self.unit.variables[block];
        if let Some(id) = self.unit.types.struct_id(ty) {
            let members = std::mem::take(&mut self.unit.types.structs[id].members);
            self.unit.types.set_members(id, members);
        }
        let place = self.resources.global_place;
        self.unit.variables[block].qualifiers =
            self.unit.edit_layout(qualifiers, |layout| (layout.binding, layout.set) = place);
    }
}
