//! The types that lie in a heap. Only the driver knows how large a descriptor is, so offsets and strides are
//! specialization constants.

use glasswing_spirv::{Decoration, Id, Op, StorageClass, operands};
use glasswing_tree::{
    Contents, Flags, LayoutFlags, MatrixOrder, OperandForm, Packing, Qualifiers, Scalar, Size, Storage, StructId, Type,
    TypeKind, Variable,
};

use crate::Emitter;
use crate::builder::{Ids, ids};
use crate::decorations::Target;
use crate::types::Setting;

/// A type with its size and alignment, each the id of a constant.
#[derive(Clone, Copy)]
pub(super) struct Laid {
    ty: Id,
    size: Id,
    alignment: Id,
}

impl Emitter<'_> {
    /// Memory qualifiers on an array of images need a member to decorate, so the array is put in a block.
    pub(super) fn is_wrapped(&self, variable: &Variable) -> bool {
        let flags = Flags::READ_ONLY | Flags::WRITE_ONLY | Flags::ANY_COHERENT | Flags::VOLATILE | Flags::RESTRICT;
        variable.qualifiers.has(flags) && self.unit.types.innermost(variable.ty).as_sampler().is_some()
    }

    pub(super) fn view_type(&mut self, variable: &Variable) -> Id {
        let qualifiers = variable.qualifiers;
        let matrix = self.unit.layout(qualifiers).matrix.or(Some(MatrixOrder::ColumnMajor));
        let setting =
            Setting { packing: Some(Packing::Scalar), matrix, ends_buffer: true, ..self.plain_setting(qualifiers) };
        let ty = match self.unit.types.struct_id(variable.ty) {
            Some(id) if self.holds_descriptors(variable.ty, Qualifiers::TEMPORARY) => self.lay_struct(id, setting).ty,
            Some(_) => self.complete_type(variable.ty, setting),
            None => self.lay(variable.ty, setting).ty,
        };
        if !self.is_wrapped(variable) {
            return ty;
        }
        let (zero, block) = (self.uint(0), self.module.add_global(Op::TypeStruct, Id::NONE, &operands![ty]));
        self.name(block, &format!("{}_heap", &self.unit.names[variable.name]));
        if !self.options.strip {
            self.module.name_member(block, 0, &self.unit.names[variable.name]);
        }
        self.module.decorate(block, Decoration::Block, &[]);
        self.decorate_memory(Target::Member(block, 0), qualifiers.flags);
        self.decorate_operands(Target::Member(block, 0), OperandForm::Id, Decoration::OffsetIdEXT, &operands![zero]);
        block
    }

    /// The block that a buffer's descriptor leads to.
    pub(super) fn heap_block_type(&mut self, ty: Type, own: Qualifiers) -> Id {
        self.complete_type(ty, Setting { packing: self.block_packing(own), ..self.plain_setting(own) })
    }

    /// Whether a structure in a heap stands for a buffer's descriptor.
    fn is_buffer(&self, ty: Type, qualifiers: Qualifiers) -> bool {
        let is_named = self.unit.layout(qualifiers).has(LayoutFlags::BUFFER_TYPE);
        self.unit.types.struct_id(ty).is_some()
            && (is_named || (self.unit.types.is_block(ty) && qualifiers.storage.is_uniform_or_buffer()))
    }

    fn holds_descriptors(&mut self, ty: Type, qualifiers: Qualifiers) -> bool {
        let (types, inner) = (&self.unit.types, self.unit.types.innermost(ty));
        if types.contents(ty).intersects(Contents::OPAQUE) || self.is_buffer(inner, qualifiers) {
            return true;
        }
        let Some(id) = types.struct_id(inner).filter(|id| !self.heaps.plain_structs.contains(id)) else { return false };
        let holds = types.structs[id].members.iter().any(|member| self.holds_descriptors(member.ty, member.qualifiers));
        if !holds {
            self.heaps.plain_structs.insert(id);
        }
        holds
    }

    fn lay(&mut self, ty: Type, setting: Setting) -> Laid {
        if !self.holds_descriptors(ty, setting.own) {
            let extent = self.types.ruler.measure(self.unit, ty, Packing::Scalar, setting.order());
            let ty = self.complete_type(ty, Setting { ends_buffer: true, ..setting });
            return Laid { ty, size: self.uint(extent.size), alignment: self.uint(extent.alignment) };
        }
        let descriptor = match self.unit.types.declared_kind(ty) {
            TypeKind::Array(element, size) => return self.lay_array(element, size, setting),
            TypeKind::Struct(_) if self.is_buffer(ty, setting.own) => {
                let is_uniform = setting.own.storage == Storage::Uniform;
                let class = if is_uniform { StorageClass::Uniform } else { StorageClass::StorageBuffer };
                self.module.intern_type(Op::TypeBufferEXT, &operands![class])
            }
            TypeKind::Struct(id) => return self.lay_struct(id, setting),
            _ => self.complete_type(ty, setting),
        };
        let uint = self.scalar_type(Scalar::Uint);
        let size = self.module.intern(Op::ConstantSizeOfEXT, uint, &operands![descriptor]);
        Laid { ty: descriptor, size, alignment: size }
    }

    fn lay_array(&mut self, element: Type, size: Size, setting: Setting) -> Laid {
        let element = self.lay(element, setting);
        let stride = self.unit.layout(setting.own).descriptor_stride.map_or(element.size, |stride| self.uint(stride));
        let (ty, size) = if let Size::Open(_) = size {
            (self.module.add_global(Op::TypeRuntimeArray, Id::NONE, &operands![element.ty]), stride)
        } else {
            let count = self.size_id(size);
            (
                self.module.add_global(Op::TypeArray, Id::NONE, &operands![element.ty, count]),
                self.computed_constant(Op::IMul, &[stride, count]),
            )
        };
        self.decorate_operands(Target::Whole(ty), OperandForm::Id, Decoration::ArrayStrideIdEXT, &operands![stride]);
        Laid { ty, size, alignment: element.alignment }
    }

    fn lay_struct(&mut self, id: StructId, outer: Setting) -> Laid {
        if let Some(&known) = self.heaps.structs.get(&id) {
            return known;
        }
        let definition = &self.unit.types.structs[id];
        let (mut parts, mut offsets) = (Ids::new(), Ids::new());
        let (mut end, mut alignment) = (self.uint(0), None);
        for member in &definition.members {
            let part = self.lay(member.ty, self.member_setting(member, outer));
            self.check_heap_member(member, part.ty, parts.len() + 1 == definition.members.len());
            let offset = match self.unit.layout(member.qualifiers) {
                layout if layout.has(LayoutFlags::EXPLICIT_OFFSET) => self.uint(layout.offset.unwrap_or(0)),
                _ if parts.is_empty() => end,
                _ => self.rounded_up(end, part.alignment),
            };
            end = self.computed_constant(Op::IAdd, &[offset, part.size]);
            alignment = Some(alignment.map_or(part.alignment, |earlier| self.larger(earlier, part.alignment)));
            parts.push(part.ty);
            offsets.push(offset);
        }
        let ty = self.module.add_global(Op::TypeStruct, Id::NONE, &ids(&parts));
        self.name(ty, &self.unit.names[definition.name]);
        for ((member, offset), index) in definition.members.iter().zip(offsets).zip(0..) {
            let (target, setting) = (Target::Member(ty, index), self.member_setting(member, outer));
            self.decorate_operands(target, OperandForm::Id, Decoration::OffsetIdEXT, &operands![offset]);
            self.decorate_matrix(target, member, setting);
            if self.unit.types.innermost(member.ty).as_sampler().is_some() {
                self.decorate_memory(target, setting.flags);
            }
        }
        if parts.last().is_some_and(|&last| self.module.op_of(last) == Op::TypeRuntimeArray) {
            self.module.decorate(ty, Decoration::Block, &[]);
        }
        let alignment = alignment.unwrap_or(end);
        let laid = Laid { ty, size: self.rounded_up(end, alignment), alignment };
        *self.heaps.structs.entry(id).or_insert(laid)
    }

    fn computed_constant(&mut self, op: Op, arguments: &[Id]) -> Id {
        let ty = self.scalar_type(if op == Op::UGreaterThan { Scalar::Bool } else { Scalar::Uint });
        let mut operands = ids(arguments);
        operands.insert(0, op.into());
        self.module.intern(Op::SpecConstantOp, ty, &operands)
    }

    fn rounded_up(&mut self, value: Id, alignment: Id) -> Id {
        let excess = self.computed_constant(Op::UMod, &[value, alignment]);
        let missing = self.computed_constant(Op::ISub, &[alignment, excess]);
        let padding = self.computed_constant(Op::UMod, &[missing, alignment]);
        self.computed_constant(Op::IAdd, &[value, padding])
    }

    fn larger(&mut self, a: Id, b: Id) -> Id {
        if a == b {
            return a;
        }
        let is_larger = self.computed_constant(Op::UGreaterThan, &[a, b]);
        self.computed_constant(Op::Select, &[is_larger, a, b])
    }
}
