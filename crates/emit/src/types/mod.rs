//! The SPIR-V types of the tree's types.
//!
//! One type of the tree can be several here: in a block, arrays have strides, members have offsets, and a `bool`
//! is a `uint`.

mod images;
mod parametric;
mod structs;

use glasswing_spirv::{Capability, Decoration, Id, Op, Section, StorageClass, operands};
use glasswing_tree::layout::{Ruler, is_stored_as_array};
use glasswing_tree::{
    Flags, MatrixOrder, NodeId, Packing, Qualifiers, Scalar, Size, Storage, StructId, Type, TypeKind,
};
use rustc_hash::FxHashMap;

use crate::Emitter;

/// An id that is in use before the instruction that it will stand for, which refers to `block`.
pub(crate) struct Promised {
    pub block: StructId,
    pub id: Id,
}

#[derive(Default)]
pub(crate) struct TypeTable {
    /// Those without a layout, other than scalars and vectors.
    plain: FxHashMap<Type, Id>,
    structs: FxHashMap<structs::Variant, Id>,
    references: FxHashMap<StructId, Id>,
    /// The members of each structure, at any depth.
    member_counts: FxHashMap<Id, usize>,
    /// The references that are only declared so far. They are defined once no structure is half made.
    undefined: Vec<Promised>,
    /// The offset and the matrix stride of each member, or-ed together; for an array, its stride.
    pub spacings: FxHashMap<Id, Vec<u32>>,
    pub ruler: Ruler,
}

impl TypeTable {
    /// The composite types of values, in the order in which they were made.
    pub fn used(&self) -> Vec<Type> {
        let mut used: Vec<_> = self.plain.iter().map(|(&ty, &id)| (id, ty.to_bits())).collect();
        used.sort_unstable();
        used.into_iter().map(|(_, bits)| Type::from_bits(bits)).collect()
    }
}

/// Where a type stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setting {
    /// Those of the variable or member itself.
    pub own: Qualifiers,
    /// Its own flags, and those that it inherits from what encloses it.
    pub flags: Flags,
    pub packing: Option<Packing>,
    pub matrix: Option<MatrixOrder>,
    /// It is the last member of a storage block, where a run-time array needs no capability.
    pub ends_buffer: bool,
    /// The reference block that it is part of.
    pub referent: Option<StructId>,
}

impl Setting {
    pub fn order(self) -> MatrixOrder {
        self.matrix.unwrap_or_default()
    }

    pub fn is_row_major(self) -> bool {
        self.order() == MatrixOrder::RowMajor
    }
}

impl Emitter<'_> {
    /// The type of a value or of a local variable: it has no explicit layout.
    #[inline]
    pub(crate) fn type_id(&mut self, ty: Type) -> Id {
        match ty.component() {
            Some(scalar) if !ty.is_matrix() => self.vector_type(scalar, ty.rows()),
            _ => self.plain_type(ty),
        }
    }

    fn plain_type(&mut self, ty: Type) -> Id {
        if let Some(&id) = self.types.plain.get(&ty) {
            return id;
        }
        let id = self.complete_type(ty, Setting::default());
        self.types.plain.insert(ty, id);
        id
    }

    /// The type of a node, with what its qualifiers add: an image's format, or a block's layout.
    #[inline]
    pub(crate) fn node_type(&mut self, node: NodeId) -> Id {
        self.qualified_type(self.unit[node].ty, self.unit[node].qualifiers)
    }

    #[inline]
    pub(crate) fn qualified_type(&mut self, ty: Type, qualifiers: Qualifiers) -> Id {
        if ty.is_numeric()
            || (qualifiers.layout.is_none() && qualifiers.flags.is_empty() && !self.unit.types.is_block(ty))
        {
            return self.type_id(ty);
        }
        self.complete_type(ty, self.setting(ty, qualifiers))
    }

    pub(crate) fn setting(&self, ty: Type, own: Qualifiers) -> Setting {
        let packing = if self.unit.types.is_block(ty) { self.block_packing(own) } else { None };
        Setting { packing, ..self.plain_setting(own) }
    }

    pub(crate) fn plain_setting(&self, own: Qualifiers) -> Setting {
        Setting { own, flags: own.flags, matrix: self.unit.layout(own).matrix, ..Setting::default() }
    }

    pub(crate) fn block_packing(&self, qualifiers: Qualifiers) -> Option<Packing> {
        let is_memory = matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer | Storage::Shared);
        let packing = self.unit.layout(qualifiers).packing.filter(|_| is_memory || qualifiers.has(Flags::PER_TASK));
        packing.filter(|packing| !matches!(packing, Packing::Shared | Packing::Packed))
    }

    /// Makes a type, and the blocks that it refers to.
    pub(crate) fn complete_type(&mut self, ty: Type, setting: Setting) -> Id {
        // Not every reader takes an array of a pointer that is only declared forward.
        let element = self.unit.types.innermost(ty);
        if element != ty && self.unit.types.referent(element).is_some() {
            self.complete_type(element, setting);
        }
        let id = self.type_in(ty, setting);
        while let Some(Promised { block, id: reference }) = self.types.undefined.pop() {
            let own = self.unit.types.structs[block].qualifiers;
            let setting =
                Setting { packing: self.block_packing(own), referent: Some(block), ..self.plain_setting(own) };
            let referent = self.struct_type(block, setting);
            let operands = operands![StorageClass::PhysicalStorageBuffer, referent];
            let inst = self.module.create(Op::TypePointer, Id::NONE, reference, &operands);
            self.module.section_mut(Section::Globals).push(inst);
            self.module.adopt(inst);
            self.require_referent_storage(block);
        }
        id
    }

    fn type_in(&mut self, ty: Type, setting: Setting) -> Id {
        let stored = |scalar| if scalar == Scalar::Bool && setting.packing.is_some() { Scalar::Uint } else { scalar };
        match self.unit.types.kind(ty) {
            TypeKind::Void => self.void_type(),
            TypeKind::Scalar(scalar) => self.scalar_type(stored(scalar)),
            TypeKind::Vector(scalar, size) => self.vector_type(stored(scalar), size),
            TypeKind::Matrix { scalar, columns, rows }
                if setting.packing.is_some() && is_stored_as_array(self.unit, ty) =>
            {
                self.array_type(ty, Type::vector(scalar, rows), Size::Fixed(columns), setting)
            }
            TypeKind::Matrix { scalar, columns, rows } => self.matrix_type(stored(scalar), columns, rows),
            TypeKind::Sampler(sampler) => self.sampler_type(sampler, self.unit.layout(setting.own).format),
            TypeKind::Opaque(opaque) => self.opaque_type(opaque),
            TypeKind::Array(element, size) => self.array_type(ty, element, size, setting),
            TypeKind::Struct(id) => self.struct_type(id, setting),
            TypeKind::Reference(block) => self.reference_type(block),
            TypeKind::Pointer(block) => self.block_pointer_type(block),
            TypeKind::Parametric(id) => self.parametric_type(self.unit.types.parameters(id), setting),
            TypeKind::Spirv(id) => self.spirv_type(&self.unit.types.spirv_types[id]),
            TypeKind::Error => self.unsupported(self.span, "a type with an error"),
        }
    }

    fn array_type(&mut self, ty: Type, element: Type, size: Size, setting: Setting) -> Id {
        let element = self.type_in(element, setting);
        // The blocks of an array are apart in memory.
        let packing = setting.packing.filter(|_| !self.unit.types.is_block(ty));
        let id = if let Size::Open(_) = size {
            if !setting.ends_buffer {
                self.require_descriptor_indexing(Capability::RuntimeDescriptorArray);
            }
            self.module.add_global(Op::TypeRuntimeArray, Id::NONE, &operands![element])
        } else {
            let operands = operands![element, self.size_id(size)];
            match packing {
                Some(_) => self.module.add_global(Op::TypeArray, Id::NONE, &operands),
                None => self.module.intern_type(Op::TypeArray, &operands),
            }
        };
        if let Some(packing) = packing {
            let stride = self.types.ruler.measure(self.unit, ty, packing, setting.order()).stride;
            self.within(crate::limits::BYTES, stride as usize);
            self.module.decorate(id, Decoration::ArrayStride, &[stride]);
            self.record_spacings(id, &[stride]);
        }
        id
    }

    /// Accesses through references state their alignment, which follows from these.
    fn record_spacings(&mut self, ty: Id, spacings: &[u32]) {
        if self.unit.modes.has(glasswing_tree::ModeFlags::PHYSICAL_STORAGE_BUFFER) {
            self.types.spacings.insert(ty, spacings.to_vec());
        }
    }

    /// The constant for an array's size or a type's parameter.
    pub(crate) fn size_id(&mut self, size: Size) -> Id {
        match size {
            Size::Specialized { node, .. } => {
                let outer = std::mem::replace(&mut self.is_sizing, true);
                let id = self.specialized_value(node);
                self.is_sizing = outer;
                if self.is_constant(id) {
                    self.known.lengths.entry(id).or_insert_with(|| self.unit.default_length(size));
                    id
                } else {
                    self.unsupported(self.unit[node].span, "this expression, as a size,")
                }
            }
            _ => self.uint(size.value().unwrap_or(1)),
        }
    }

    fn block_pointer_type(&mut self, block: StructId) -> Id {
        let own = self.unit.types.structs[block].qualifiers;
        let pointee = self.struct_type(block, Setting { packing: self.block_packing(own), ..self.plain_setting(own) });
        let class = self.block_class(own);
        self.pointer_type(class, pointee)
    }

    fn reference_type(&mut self, block: StructId) -> Id {
        *self.types.references.entry(block).or_insert_with(|| {
            let id = self.module.new_id();
            self.module.add(
                Section::Globals,
                Op::TypeForwardPointer,
                &operands![id, StorageClass::PhysicalStorageBuffer],
            );
            self.types.undefined.push(Promised { block, id });
            id
        })
    }
}
