//! Reflected types with their qualifiers, flat, from which `glslang/Include/Types.h` makes its `TType`s.
//!
//! A structure's members are described once, however many types hold it.

use std::collections::HashMap;
use std::ffi::{CString, c_char, c_int, c_uint};

use glasswing_compat::query::Declared;
use glasswing_tree::{
    Dim, Flags, LayoutFlags, MatrixOrder, Opaque, Packing, Qualifiers, SamplerKind, Scalar, Storage, StructId, Type,
    TypeKind, Unit,
};

use crate::ffi;

/// `glasswing_type_t`
#[repr(C)]
pub struct Description {
    basic_type: BasicType,
    vector_size: c_uint,
    columns: c_uint,
    rows: c_uint,
    sampler: SamplerDescription,
    qualifiers: QualifierDescription,
    /// Outermost first; 0 for one that is not known.
    array_sizes: *const c_uint,
    array_depth: usize,
    /// Indices into the types.
    members: *const usize,
    member_count: usize,
    type_name: *const c_char,
    field_name: *const c_char,
    /// As the tree dump spells it.
    text: *const c_char,
}

/// `glasswing_sampler_t`
#[repr(C)]
#[derive(Default)]
struct SamplerDescription {
    basic_type: BasicType,
    dim: c_uint,
    vector_size: c_uint,
    /// The bits of `glasswing_sampler_flag_t`.
    flags: c_uint,
}

/// `glasswing_qualifiers_t`. A number that is absent is -1.
#[repr(C)]
struct QualifierDescription {
    storage: c_uint,
    precision: c_uint,
    packing: c_uint,
    matrix: c_uint,
    /// SPIR-V's number.
    format: c_uint,
    /// The bits of `glasswing_qualifier_flag_t`.
    flags: c_uint,
    location: c_int,
    component: c_int,
    index: c_int,
    set: c_int,
    binding: c_int,
    offset: c_int,
    align: c_int,
    attachment: c_int,
    /// As the tree dump spells it; empty if there is none.
    built_in: *const c_char,
    semantic: *const c_char,
}

/// `TBasicType`
#[repr(C)]
#[derive(Clone, Copy, Default)]
enum BasicType {
    #[default]
    Void,
    Float,
    Double,
    Float16,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Bool,
    AtomicUint,
    Sampler,
    Struct,
    Block,
    AccelerationStructure,
    Reference,
    BFloat16,
    FloatE5M2,
    FloatE4M3,
    Other,
}

// Each of these counts from 1 in its enumeration, where 0 is "none".
const STORAGES: [Storage; 6] =
    [Storage::Global, Storage::Const, Storage::In, Storage::Out, Storage::Uniform, Storage::Buffer];
const PACKINGS: [Packing; 5] = [Packing::Shared, Packing::Std140, Packing::Std430, Packing::Packed, Packing::Scalar];
const ORDERS: [MatrixOrder; 2] = [MatrixOrder::RowMajor, MatrixOrder::ColumnMajor];
const DIMS: [Dim; 6] = [Dim::D1, Dim::D2, Dim::D3, Dim::Cube, Dim::Rect, Dim::Buffer];
const SUBPASS_DIM: c_uint = 7;

/// `glasswing_qualifier_flag_t`, from its lowest bit.
const FLAGS: [Flags; 14] = [
    Flags::INVARIANT,
    Flags::NO_CONTRACTION,
    Flags::CENTROID,
    Flags::SMOOTH,
    Flags::FLAT,
    Flags::NO_PERSPECTIVE,
    Flags::PATCH,
    Flags::SAMPLE,
    Flags::COHERENT,
    Flags::VOLATILE,
    Flags::RESTRICT,
    Flags::READ_ONLY,
    Flags::WRITE_ONLY,
    Flags::HIDDEN,
];
/// Its bits after those.
const LAYOUT_FLAGS: [LayoutFlags; 2] = [LayoutFlags::PUSH_CONSTANT, LayoutFlags::SHADER_RECORD];

fn number_in<T: PartialEq>(enumeration: &[T], value: Option<T>) -> c_uint {
    enumeration.iter().position(|own| Some(own) == value.as_ref()).map_or(0, |index| index as c_uint + 1)
}

fn bits(switches: impl IntoIterator<Item = bool>) -> c_uint {
    switches.into_iter().enumerate().map(|(bit, is_on)| c_uint::from(is_on) << bit).sum()
}

fn scalar_type(scalar: Scalar) -> BasicType {
    match scalar {
        Scalar::Float => BasicType::Float,
        Scalar::Double => BasicType::Double,
        Scalar::Float16 => BasicType::Float16,
        Scalar::Int8 => BasicType::Int8,
        Scalar::Uint8 => BasicType::Uint8,
        Scalar::Int16 => BasicType::Int16,
        Scalar::Uint16 => BasicType::Uint16,
        Scalar::Int => BasicType::Int,
        Scalar::Uint => BasicType::Uint,
        Scalar::Int64 => BasicType::Int64,
        Scalar::Uint64 => BasicType::Uint64,
        Scalar::Bool => BasicType::Bool,
        Scalar::BFloat16 => BasicType::BFloat16,
        Scalar::FloatE5M2 => BasicType::FloatE5M2,
        Scalar::FloatE4M3 => BasicType::FloatE4M3,
        _ => BasicType::Other,
    }
}

fn basic_type(unit: &Unit, ty: Type) -> BasicType {
    match unit.types.kind(ty) {
        TypeKind::Sampler(_) => BasicType::Sampler,
        TypeKind::Opaque(Opaque::AtomicUint) => BasicType::AtomicUint,
        TypeKind::Opaque(Opaque::AccelerationStructure) => BasicType::AccelerationStructure,
        TypeKind::Struct(id) if unit.types.structs[id].is_block => BasicType::Block,
        TypeKind::Struct(_) => BasicType::Struct,
        TypeKind::Reference(_) => BasicType::Reference,
        _ => ty.component().map_or(BasicType::Other, scalar_type),
    }
}

fn describe_sampler(sampler: glasswing_tree::Sampler) -> SamplerDescription {
    use SamplerKind::*;
    let (is_external, is_yuv) = (sampler.dim == Dim::External, sampler.dim == Dim::Yuv);
    let is_image = matches!(sampler.kind, Image | Subpass | Attachment);
    let (is_combined, is_pure) = (sampler.kind == Combined, sampler.kind == Pure);
    SamplerDescription {
        basic_type: if is_pure { BasicType::Void } else { scalar_type(sampler.scalar) },
        dim: match sampler.kind {
            Pure => 0,
            Subpass => SUBPASS_DIM,
            _ => number_in(&DIMS, Some(if is_external || is_yuv { Dim::D2 } else { sampler.dim })),
        },
        vector_size: sampler.components.into(),
        flags: bits([
            sampler.arrayed,
            sampler.shadow,
            sampler.multisampled,
            is_image,
            is_combined,
            is_pure,
            is_external,
            is_yuv,
        ]),
    }
}

#[derive(Default)]
pub struct TypeTable {
    pub descriptions: Vec<Description>,
    known: HashMap<Declared, usize>,
    /// By stage and structure. The descriptions point into these, and into the two lists below.
    members: HashMap<(usize, StructId), Vec<usize>>,
    array_sizes: Vec<Vec<c_uint>>,
    texts: Vec<CString>,
}

impl TypeTable {
    /// Gives the type's index.
    pub fn add(&mut self, declared: Declared, unit: &Unit) -> usize {
        if let Some(&index) = self.known.get(&declared) {
            return index;
        }
        let index = self.describe(declared, "", unit);
        self.known.insert(declared, index);
        index
    }

    fn keep(&mut self, text: &str) -> *const c_char {
        self.texts.push(ffi::c_string(text));
        self.texts[self.texts.len() - 1].as_ptr()
    }

    /// It recurses as deep as types nest, which the front ends limit.
    fn members(&mut self, stage: usize, id: StructId, unit: &Unit) -> &[usize] {
        if !self.members.contains_key(&(stage, id)) {
            let describe = |member: &glasswing_tree::Member| {
                self.describe(
                    Declared { stage, ty: member.ty, qualifiers: member.qualifiers },
                    &unit.names[member.name],
                    unit,
                )
            };
            let members = unit.types.structs[id].members.iter().map(describe).collect();
            self.members.insert((stage, id), members);
        }
        &self.members[&(stage, id)]
    }

    fn describe(&mut self, Declared { stage, ty, qualifiers }: Declared, field_name: &str, unit: &Unit) -> usize {
        let inner = unit.types.innermost(ty);
        let structure = unit.types.struct_id(inner);
        let members = structure.map_or(&[][..], |id| self.members(stage, id, unit));
        let (members, member_count) = (members.as_ptr(), members.len());
        let array_sizes: Vec<c_uint> = unit.types.sizes(ty).map(|size| size.value().unwrap_or(0)).collect();
        let named = structure.or(unit.types.referent(inner));
        let mut text = String::new();
        glasswing_compat::append_type(unit, ty, qualifiers, &mut text);
        let description = Description {
            basic_type: basic_type(unit, inner),
            vector_size: if inner.is_matrix() {
                0
            } else if inner.is_vector() {
                inner.rows()
            } else {
                1
            },
            columns: if inner.is_matrix() { inner.columns() } else { 0 },
            rows: if inner.is_matrix() { inner.rows() } else { 0 },
            sampler: inner.as_sampler().map(describe_sampler).unwrap_or_default(),
            qualifiers: self.describe_qualifiers(qualifiers, unit),
            array_sizes: array_sizes.as_ptr(),
            array_depth: array_sizes.len(),
            members,
            member_count,
            type_name: self.keep(named.map_or("", |id| &unit.names[unit.types.structs[id].name])),
            field_name: self.keep(field_name),
            text: self.keep(&text),
        };
        self.array_sizes.push(array_sizes);
        self.descriptions.push(description);
        self.descriptions.len() - 1
    }

    fn describe_qualifiers(&mut self, qualifiers: Qualifiers, unit: &Unit) -> QualifierDescription {
        let layout = unit.layout(qualifiers);
        let or_absent = |number: Option<u32>| number.map_or(-1, |number| number as c_int);
        let flags = FLAGS.map(|flag| qualifiers.has(flag)).into_iter().chain(LAYOUT_FLAGS.map(|flag| layout.has(flag)));
        QualifierDescription {
            storage: number_in(&STORAGES, Some(qualifiers.storage)),
            precision: qualifiers.precision as c_uint,
            packing: number_in(&PACKINGS, layout.packing),
            matrix: number_in(&ORDERS, layout.matrix),
            format: layout.format.map_or(0, |format| format.spirv()),
            flags: bits(flags),
            location: or_absent(layout.location),
            component: or_absent(layout.component),
            index: or_absent(layout.index),
            set: or_absent(layout.set),
            binding: or_absent(layout.binding),
            offset: or_absent(layout.offset),
            align: or_absent(layout.align),
            attachment: or_absent(layout.input_attachment_index),
            built_in: self.keep(qualifiers.built_in.map_or("", |built_in| built_in.dump_name())),
            semantic: self.keep(layout.semantic.map_or("", |name| &unit.names[name])),
        }
    }
}
