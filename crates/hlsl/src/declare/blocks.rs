//! Blocks of uniforms: `cbuffer`, `tbuffer`, `ConstantBuffer`, push constants and `$Global`.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    Flags, Layout, LayoutFlags, MatrixOrder, Member, Packing, Qualifiers, Storage, StructId, Type, TypeKind, Variable,
    VariableId, layout,
};

use super::Declared;
use crate::scope::Symbol;
use crate::syntax::{Notes, Role};
use crate::{BufferLayout, Translator};

/// The bytes of a constant register.
const REGISTER_SIZE: u32 = 16;

impl Translator<'_> {
    /// The layout that every member of a block with this storage shares.
    pub fn block_layout(&self, storage: Storage, flags: LayoutFlags) -> Layout {
        let packing = match self.options.buffer_layout {
            BufferLayout::Scalar => Packing::Scalar,
            BufferLayout::Dx if storage == Storage::Buffer || !flags.is_empty() => Packing::Scalar,
            _ if storage == Storage::Buffer || !flags.is_empty() => Packing::Std430,
            _ => Packing::Std140,
        };
        Layout { packing: Some(packing), matrix: Some(MatrixOrder::RowMajor), ..Layout::NONE }
    }

    fn block_member(&mut self, field: &Declared, storage: Storage, shared: Layout) -> Member {
        let own = field.notes.layout;
        // An offset moves on to where its type can stand.
        let (ty, packing) = (field.type_name.ty, shared.packing.unwrap_or(Packing::Std140));
        let alignment = || if ty.is_numeric() { 1 } else { layout::measure(self.unit, ty, packing, true).alignment };
        let offset = own.offset.map(|offset| layout::round_up(offset, alignment()));
        let layout = Layout { offset, matrix: own.matrix.or(shared.matrix), ..shared };
        let qualifiers = Qualifiers::new(storage).with_precision(field.type_name.precision);
        let (ty, qualifiers) = (self.laid_out(field.type_name.ty), self.unit.with_layout(qualifiers, &layout));
        Member { name: field.name, ty, qualifiers, span: field.span }
    }

    /// The type of a block of `fields`, and the qualifiers of a variable of it.
    fn block_type(
        &mut self,
        name: Name,
        block: &Declared,
        is_texture: bool,
        fields: &[Declared],
    ) -> (StructId, Qualifiers) {
        let stated = block.notes.layout;
        let is_record = stated.has(LayoutFlags::SHADER_RECORD);
        let is_texture = is_texture && !(stated.has(LayoutFlags::PUSH_CONSTANT) && self.is_modern());
        let storage = if is_texture || is_record { Storage::Buffer } else { Storage::Uniform };
        let mut shared = self.block_layout(storage, stated.flags);
        (shared.packing, shared.matrix) = (stated.packing.or(shared.packing), stated.matrix.or(shared.matrix));
        self.unit.charge(4 * fields.len());
        let members = fields.iter().map(|field| self.block_member(field, storage, shared)).collect();
        let id = self.unit.types.add_struct(name, members, true, block.span);
        if let (Some(packing), true) = (shared.packing, !stated.flags.is_empty()) {
            for (index, offset) in layout::member_offsets(self.unit, id, packing, true).into_iter().enumerate() {
                let qualifiers = self.unit.types.structs[id].members[index].qualifiers;
                self.unit.types.structs[id].members[index].qualifiers =
                    self.unit.edit_layout(qualifiers, |it| it.offset = Some(offset));
            }
        }
        let mut layout = Layout { flags: stated.flags, ..shared };
        if stated.flags.is_empty() {
            (layout.binding, layout.set) = self.binding(&block.notes);
        }
        let flags = if is_texture { Flags::READ_ONLY } else { Flags::empty() };
        (id, self.unit.with_layout(Qualifiers::new(storage).with(flags), &layout))
    }

    fn add_anonymous_block(&mut self, id: StructId, qualifiers: Qualifiers, span: Span) -> VariableId {
        let name = self.intern(&format!("anon@{}", self.resources.anonymous_blocks));
        self.resources.anonymous_blocks += 1;
        let ty = self.unit.types.intern(TypeKind::Struct(id));
        self.add_global(Variable { is_anonymous: true, ..Variable::new(name, ty, qualifiers, span) })
    }

    pub fn add_global(&mut self, variable: Variable) -> VariableId {
        let id = self.unit.variables.push(variable);
        self.unit.globals.push(id);
        id
    }

    /// A `cbuffer` or a `tbuffer`. The resources in it are globals of their own.
    pub fn declare_buffer(&mut self, block: Declared, is_texture: bool, mut fields: Vec<Declared>) {
        fields.retain(|field| self.check_value_type(field));
        let is_data = |field: &Declared| field.type_name.ty.is_error() || self.is_plain_data(field.type_name.ty);
        let (data, resources): (Vec<_>, Vec<_>) = fields.into_iter().partition(is_data);
        let (id, qualifiers) = self.block_type(block.name, &block, is_texture, &data);
        let variable = self.add_anonymous_block(id, qualifiers, block.span);
        for (index, field) in (0..).zip(&data) {
            self.bind(field.name, Symbol::BlockMember(variable, index), field.span);
        }
        for field in resources {
            let symbol = self.declare_uniform(field);
            self.bind(field.name, symbol, field.span);
        }
    }

    /// A `ConstantBuffer`, a `TextureBuffer`, or a structure that is a push constant or a shader record.
    pub(super) fn declare_named_block(&mut self, declared: &Declared) -> Symbol {
        let source = self.unit.types.innermost(declared.type_name.ty);
        let mut ty = Type::ERROR;
        let mut qualifiers = Qualifiers::new(Storage::Uniform);
        match self.unit.types.struct_id(source) {
            Some(id) if self.is_plain_data(source) => {
                let (fields, is_texture) =
                    (self.structs.fields(id).to_vec(), declared.type_name.role == Role::TextureBuffer);
                let block;
                (block, qualifiers) = self.block_type(declared.name, declared, is_texture, &fields);
                self.mirror_struct(block, source);
                let inner = self.unit.types.intern(TypeKind::Struct(block));
                ty = self.with_innermost(declared.type_name.ty, inner);
            }
            _ if source.is_error() => {}
            _ => _ = error!(self, BAD_TYPE, declared.span, "a block of constants must be a structure of numbers"),
        }
        Symbol::Variable(self.add_global(Variable::new(declared.name, ty, qualifiers, declared.span)))
    }

    /// The arrays of `ty` around another type.
    pub fn with_innermost(&mut self, ty: Type, inner: Type) -> Type {
        let sizes: Vec<_> = self.unit.types.sizes(ty).collect();
        sizes.into_iter().rev().fold(inner, |ty, size| self.unit.types.array(ty, size))
    }

    /// Adds a loose uniform to `$Global`.
    pub(super) fn declare_loose_uniform(&mut self, declared: &Declared) -> Symbol {
        let block = self.resources.global_block.unwrap_or_else(|| {
            let name = self.intern(if self.follows_dxc() { "$Globals" } else { "$Global" });
            let mut notes = Notes::default();
            (notes.layout.binding, notes.layout.set) = self.resources.global_place;
            let (id, qualifiers) = self.block_type(name, &Declared { notes, ..*declared }, false, &[]);
            self.add_anonymous_block(id, qualifiers, declared.span)
        });
        self.resources.global_block = Some(block);
        let mut field = *declared;
        if let Some(('c', register)) = declared.notes.register.slot {
            field.notes.layout.offset = field.notes.layout.offset.or(Some(register.saturating_mul(REGISTER_SIZE)));
        }
        // The dump shows a member's register, though it binds nothing.
        let binding = declared.notes.register.slot.filter(|slot| slot.0 != 'c').map(|slot| slot.1);
        let member = self.block_member(&field, Storage::Uniform, Layout { binding, ..Layout::NONE });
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
        self.unit.variables[block].qualifiers = self.unit.edit_layout(qualifiers, |it| (it.binding, it.set) = place);
    }
}
