//! The size of a type under a layout rule. `sizeof`, `Load<T>`, and the strides and offsets of DXC's buffers all ask here.
//!
//! Each structure is measured once, so nesting costs linear time. All sums saturate.

use rustc_hash::FxHashMap;

use super::{Class, Length, Scalar, Shape, StructId, Type, TypeKind, Types};
use crate::{Declared, Modifiers};

/// The bytes of a constant register.
const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    /// std140, but a vector is aligned as its components unless it would then straddle a register.
    RelaxedStd140,
    RelaxedStd430,
    /// Direct3D's constant buffers: arrays, matrices and structures begin a register, and nothing is padded at its end.
    Registers,
    /// Direct3D's structured and byte-address buffers, and Vulkan's scalar layout: all is aligned as its components.
    Tight,
}

impl Packing {
    fn rounds_to_registers(self) -> bool {
        matches!(self, Packing::Std140 | Packing::RelaxedStd140 | Packing::Registers)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayoutRule {
    pub packing: Packing,
    /// The order of matrices that state none.
    pub is_row_major: bool,
}

impl LayoutRule {
    pub fn is_row_major(self, modifiers: Modifiers) -> bool {
        match modifiers {
            _ if modifiers.intersects(Modifiers::MATRIX_ORDER) => modifiers.contains(Modifiers::ROW_MAJOR),
            _ if modifiers.intersects(Modifiers::PRAGMA_ORDER) => modifiers.contains(Modifiers::PRAGMA_ROW_MAJOR),
            _ => self.is_row_major,
        }
    }
}

/// The room that a type takes, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// An array of unknown size counts one element.
    pub size: u32,
    pub alignment: u32,
    /// Between the elements of an array, or the stored rows or columns of a matrix; otherwise 0.
    pub stride: u32,
}

/// How a matrix is stored: as this many vectors, each of that many components.
#[derive(Clone, Copy, Debug)]
pub struct MatrixLayout {
    pub vectors: u32,
    pub components: u32,
}

#[derive(Debug)]
struct StructLayout {
    extent: Extent,
    /// Of each of its own fields.
    offsets: Vec<u32>,
}

/// Measures the types of one program, and remembers its structures.
#[derive(Debug, Default)]
pub struct Ruler {
    structs: FxHashMap<(StructId, LayoutRule), StructLayout>,
}

fn round_up(value: u32, alignment: u32) -> u32 {
    value.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

fn vector(scalar: Scalar, count: u32, packing: Packing) -> Extent {
    let bytes = scalar.concrete().bits() / 8;
    let aligned_count =
        if matches!(packing, Packing::Registers | Packing::Tight) { 1 } else { count.next_power_of_two() };
    Extent { size: bytes * count, alignment: bytes * aligned_count, stride: 0 }
}

fn repeated(element: Extent, count: u32, packing: Packing) -> Extent {
    let alignment = if packing.rounds_to_registers() { element.alignment.max(REGISTER) } else { element.alignment };
    let stride = round_up(element.size, alignment);
    let last = if packing == Packing::Registers { element.size } else { stride };
    Extent { size: stride.saturating_mul(count.saturating_sub(1)).saturating_add(last), alignment, stride }
}

impl Ruler {
    /// `None` for what is stored as one vector.
    pub fn matrix_layout(ty: Type, modifiers: Modifiers, rule: LayoutRule) -> Option<MatrixLayout> {
        let Shape::Matrix { rows, columns } = ty.shape() else { return None };
        // SPIR-V has no matrices of integers, so they are arrays of their rows.
        let by_rows = rule.is_row_major(modifiers) || !ty.component().is_some_and(Scalar::is_float);
        let layout = match rule.is_row_major(modifiers) || (by_rows && !ty.shape().is_line()) {
            true => MatrixLayout { vectors: rows, components: columns },
            false => MatrixLayout { vectors: columns, components: rows },
        };
        // Direct3D gives each stored vector a register, even where it has one component.
        (!ty.shape().is_line() || (rule.packing == Packing::Registers && layout.vectors > 1)).then_some(layout)
    }

    /// `modifiers` give the order of a matrix, or of an array of them.
    pub fn measure(&mut self, types: &Types, ty: Type, modifiers: Modifiers, rule: LayoutRule) -> Extent {
        match types.kind(types.underlying(ty)) {
            TypeKind::Numeric(scalar, shape) => match Ruler::matrix_layout(ty, modifiers, rule) {
                Some(matrix) => repeated(vector(scalar, matrix.components, rule.packing), matrix.vectors, rule.packing),
                None => vector(scalar, shape.count(), rule.packing),
            },
            TypeKind::Array(element, length) => {
                let count = if let Length::Fixed(count) = length { count } else { 1 };
                repeated(self.measure(types, element, modifiers, rule), count, rule.packing)
            }
            TypeKind::Struct(id) => self.structure(types, id, rule).extent,
            TypeKind::Object(object) if object.class == Class::SpirvType => {
                Extent { size: types.number(object, 1), alignment: types.number(object, 2).max(1), stride: 0 }
            }
            TypeKind::Object(object) if object.class == Class::BufferPointer => vector(Scalar::Uint64, 1, rule.packing),
            _ => Extent { size: 0, alignment: 1, stride: 0 },
        }
    }

    /// The offset of each of a structure's own fields. Its base lies at 0.
    pub fn offsets(&mut self, types: &Types, id: StructId, rule: LayoutRule) -> &[u32] {
        &self.structure(types, id, rule).offsets
    }

    /// Where a member lies if it follows others that reach to `end`.
    pub fn next_offset(&mut self, types: &Types, member: &Declared, rule: LayoutRule, end: u32) -> u32 {
        let extent = self.measure(types, member.ty, member.modifiers, rule);
        let is_relaxed = matches!(rule.packing, Packing::RelaxedStd140 | Packing::RelaxedStd430 | Packing::Registers);
        let is_vector = matches!(member.ty.shape(), Shape::Vector(_)) || rule.packing == Packing::Registers;
        match member.ty.component().filter(|_| is_relaxed && is_vector && extent.stride == 0) {
            Some(scalar) if extent.alignment <= REGISTER => {
                let offset = round_up(end, scalar.bits() / 8);
                let straddles = offset % REGISTER + extent.size.min(REGISTER) > REGISTER;
                if straddles { round_up(offset, REGISTER) } else { offset }
            }
            _ => round_up(end, extent.alignment),
        }
    }

    /// The offset that `[[vk::offset]]` states.
    pub fn stated_offset(member: &Declared) -> Option<u32> {
        u32::try_from(member.attribute("vk::offset")?.arguments.first()?.value?.as_int()).ok()
    }

    fn structure(&mut self, types: &Types, id: StructId, rule: LayoutRule) -> &StructLayout {
        if !self.structs.contains_key(&(id, rule)) {
            let layout = self.lay_out(types, id, rule);
            self.structs.insert((id, rule), layout);
        }
        &self.structs[&(id, rule)]
    }

    fn lay_out(&mut self, types: &Types, id: StructId, rule: LayoutRule) -> StructLayout {
        let definition = &types.structs[id];
        let base = definition.base.map(|base| self.structure(types, base, rule).extent).unwrap_or_default();
        let (mut end, mut size, mut alignment) = (base.size, base.size, base.alignment.max(1));
        let mut offsets: Vec<u32> = Vec::with_capacity(definition.fields.len());
        for field in &definition.fields {
            if field.shares_word() {
                offsets.extend(offsets.last().copied());
                continue;
            }
            let member = &field.declared;
            let extent = self.measure(types, member.ty, member.modifiers, rule);
            let offset = Ruler::stated_offset(member).unwrap_or_else(|| self.next_offset(types, member, rule, end));
            offsets.push(offset);
            end = offset.saturating_add(extent.size);
            (size, alignment) = (size.max(end), alignment.max(extent.alignment));
        }
        if rule.packing.rounds_to_registers() && size > 0 {
            alignment = alignment.max(REGISTER);
        }
        let size = if rule.packing == Packing::Registers { size } else { round_up(size, alignment) };
        StructLayout { extent: Extent { size, alignment, stride: 0 }, offsets }
    }
}
