//! The forms that types have in buffers, and the blocks that device addresses point to.
//!
//! Under glslang's conventions the emitter places the members. Under DXC's, each member here gets its offset.

use glasswing_base::{Name, Span};
use glasswing_hlsl_check::{LayoutRule, Modifiers, Qualified, Ruler};
use glasswing_tree::{
    Layout, LayoutFlags, MatrixOrder, Member, ModeFlags, Packing, Qualifiers, Size, Storage, Type, TypeKind,
};

use super::structs::Origin;
use crate::{BufferLayout, Lowerer, hlsl};

/// The kinds of memory that are laid out differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// A `cbuffer`, a `ConstantBuffer` or the block of loose uniforms.
    Constants,
    /// A `tbuffer` or a `TextureBuffer`.
    Texture,
    /// A structured buffer, a push constant, a shader record, or what a device address points to.
    Storage,
    /// A byte-address buffer.
    Bytes,
}

/// How the members of a structure get their offsets here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub rule: LayoutRule,
    memory: Memory,
}

/// The tree's order for HLSL's.
pub fn tree_order(is_row_major: bool) -> MatrixOrder {
    if is_row_major { MatrixOrder::ColumnMajor } else { MatrixOrder::RowMajor }
}

impl Lowerer<'_> {
    /// `None` where the emitter places the members.
    pub fn placement(&self, memory: Memory) -> Option<Placement> {
        let packing = match (self.options.buffer_layout, memory) {
            (_, Memory::Bytes) => hlsl::Packing::Tight,
            _ if !self.rules.has_dxc_layouts => return None,
            (BufferLayout::Scalar, _) | (BufferLayout::Dx, Memory::Storage) => hlsl::Packing::Tight,
            (BufferLayout::Dx, _) => hlsl::Packing::Registers,
            (BufferLayout::Gl, Memory::Constants) => hlsl::Packing::Std140,
            (BufferLayout::Gl, _) => hlsl::Packing::Std430,
            (BufferLayout::Relaxed, Memory::Constants) => hlsl::Packing::RelaxedStd140,
            (BufferLayout::Relaxed, _) => hlsl::Packing::RelaxedStd430,
        };
        let is_row_major =
            self.options.row_major || (memory == Memory::Bytes && self.options.legacy_buffer_matrix_order);
        Some(Placement { rule: LayoutRule { packing, is_row_major }, memory })
    }

    /// The layout that every member of a block shares. It gives the strides of arrays and matrices.
    pub fn block_layout(&self, memory: Memory) -> Layout {
        let packing = match (self.options.buffer_layout, memory) {
            (BufferLayout::Scalar, _) | (BufferLayout::Dx, Memory::Storage | Memory::Bytes) => Packing::Scalar,
            (BufferLayout::Dx, _) | (_, Memory::Constants) => Packing::Std140,
            _ => Packing::Std430,
        };
        Layout { packing: Some(packing), matrix: Some(MatrixOrder::RowMajor), ..Layout::NONE }
    }

    /// The order of a matrix or an array of them, where it is not the default's.
    pub fn stated_order(&self, stored: Qualified) -> Option<MatrixOrder> {
        let is_matrix = self.program.types.innermost(stored.ty).shape().is_matrix();
        let is_stated = stored.modifiers.intersects(Modifiers::MATRIX_ORDER)
            || (is_matrix && (self.options.row_major || stored.modifiers.intersects(Modifiers::PRAGMA_ORDER)));
        let rule = LayoutRule { packing: hlsl::Packing::Tight, is_row_major: self.options.row_major };
        is_stated.then(|| tree_order(rule.is_row_major(stored.modifiers)))
    }

    /// The same, for a member of `memory`.
    pub fn stored_order(&self, stored: Qualified, memory: Memory) -> Option<MatrixOrder> {
        let inner = self.program.types.innermost(stored.ty);
        let is_of_integers = inner.shape().is_matrix() && inner.component().is_some_and(|scalar| !scalar.is_float());
        match self.placement(memory) {
            // DXC makes an array of rows of it, whatever it says.
            Some(_) if is_of_integers && memory == Memory::Storage => Some(tree_order(true)),
            Some(placement) => {
                inner.shape().is_matrix().then(|| tree_order(placement.rule.is_row_major(stored.modifiers)))
            }
            None => self.stated_order(stored),
        }
    }

    /// A type as `memory` holds it: only there do the members' offsets and matrix orders count.
    pub fn laid_out(&mut self, stored: Qualified, memory: Memory) -> Type {
        let (plain, placement) = (self.lower_type(stored.ty), self.placement(memory));
        match self.program.types.kind(stored.ty) {
            hlsl::TypeKind::Array(element, _) => {
                let element = self.laid_out(Qualified { ty: element, ..stored }, memory);
                self.unit.types.as_array(plain).map_or(plain, |(_, size)| self.unit.types.array(element, size))
            }
            hlsl::TypeKind::Struct(id) => self.types.laid_out.get(&(id, placement)).copied().unwrap_or_else(|| {
                let copy = self.laid_out_struct(plain, memory);
                self.types.laid_out.insert((id, placement), copy);
                copy
            }),
            // Direct3D's constant buffers give each component of such a line a register.
            hlsl::TypeKind::Numeric(..) if plain.is_vector() && stored.ty.shape().is_matrix() => {
                let spread =
                    placement.and_then(|placement| Ruler::matrix_layout(stored.ty, stored.modifiers, placement.rule));
                spread.map_or(plain, |matrix| {
                    self.unit.types.array(self.part_type(plain, 0), Size::Fixed(matrix.vectors))
                })
            }
            _ => plain,
        }
    }

    /// The offset of each member of the structure `ty`, where they are placed here.
    pub fn member_offsets(&mut self, ty: Type, memory: Memory) -> Option<Vec<u32>> {
        let (rule, origins) = (self.placement(memory)?.rule, self.details(ty)?.origins.clone());
        let offset = |origin| match origin {
            Origin::Base => 0,
            Origin::Field(owner, index) => self.types.ruler.offsets(&self.program.types, owner, rule)[index],
        };
        Some(origins.into_iter().map(offset).collect())
    }

    fn laid_out_struct(&mut self, plain: Type, memory: Memory) -> Type {
        let Some(id) = self.unit.types.struct_id(plain) else { return plain };
        let (mut members, offsets) = (self.unit.types.structs[id].members.clone(), self.member_offsets(plain, memory));
        let mut differs = false;
        for (index, member) in members.iter_mut().enumerate() {
            let field = self.fields(plain)[index];
            let offset = offsets.as_ref().map(|offsets| offsets[index]).or(field.notes.layout.offset);
            let matrix =
                if offsets.is_some() { self.stored_order(field.stored(), memory) } else { field.notes.layout.matrix };
            let (inner, spirv_decorations) = (self.stored_member(&field, memory), field.notes.layout.spirv_decorations);
            differs |= offset.is_some() || matrix.is_some() || inner != member.ty;
            member.ty = inner;
            member.qualifiers =
                self.unit.with_layout(member.qualifiers, &Layout { offset, matrix, spirv_decorations, ..Layout::NONE });
        }
        if !differs {
            return plain;
        }
        let (name, span) = (self.unit.types.structs[id].name, self.unit.types.structs[id].span);
        let copy = self.unit.types.add_struct(name, members, span);
        self.mirror_struct(copy, plain);
        self.unit.types.intern(TypeKind::Struct(copy))
    }

    /// The type that a member has in `memory`.
    pub fn stored_member(&mut self, field: &crate::declare::Declared, memory: Memory) -> Type {
        if field.notes.bit_fields.is_some() { field.ty } else { self.laid_out(field.stored(), memory) }
    }

    /// The type of an address of a `stored`: a reference to a block with the members of that structure, or with it as its only member.
    pub fn device_pointer_type(&mut self, stored: Qualified, alignment: Option<u32>) -> Type {
        let rule = self.placement(Memory::Storage).or(self.placement(Memory::Bytes)).map(|placement| placement.rule);
        let natural = rule.map_or(4, |rule| {
            self.types.ruler.measure(&self.program.types, stored.ty, stored.modifiers, rule).alignment
        });
        let layout = Layout {
            flags: LayoutFlags::BUFFER_REFERENCE,
            buffer_reference_align: alignment.or(Some(natural)),
            ..self.block_layout(Memory::Storage)
        };
        let name = self.intern("@data");
        let block = self.unit.types.add_block(name, Vec::new(), Span::NONE);
        self.unit.types.structs[block].qualifiers = self.unit.with_layout(Qualifiers::new(Storage::Buffer), &layout);
        self.unit.modes.flags |= ModeFlags::PHYSICAL_STORAGE_BUFFER;
        self.types.empty_referents.push((block, stored));
        self.unit.types.intern(TypeKind::Reference(block))
    }

    /// Gives the blocks behind device addresses their members, once no structure is half made.
    pub fn fill_referents(&mut self) {
        if self.types.open_structs > 0 {
            return;
        }
        self.types.open_structs += 1;
        while let Some((block, stored)) = self.types.empty_referents.pop() {
            if self.program.types.struct_id(stored.ty).is_some() {
                let plain = self.lower_type(stored.ty);
                let members = self.referent_members(plain);
                self.unit.types.set_members(block, members);
                self.unit.types.structs[block].name =
                    self.unit.types.as_struct(plain).map_or(Name::EMPTY, |definition| definition.name);
                self.mirror_struct(block, plain);
                continue;
            }
            let shared = self.block_layout(Memory::Storage);
            let layout = Layout { matrix: self.stored_order(stored, Memory::Storage).or(shared.matrix), ..shared };
            let (ty, qualifiers) = (
                self.laid_out(stored, Memory::Storage),
                self.unit.with_layout(Qualifiers::new(Storage::Buffer), &layout),
            );
            let name = self.unit.types.structs[block].name;
            self.unit.types.set_members(block, vec![Member { name, ty, qualifiers, span: Span::NONE }]);
        }
        self.types.open_structs -= 1;
    }
}
