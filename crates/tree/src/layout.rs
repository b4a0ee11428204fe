//! Where things lie: bytes in a block, interface locations, and bytes of transform feedback.
//!
//! Each structure is measured once a question, so nesting costs linear time. All sums saturate.

use rustc_hash::FxHashMap;

use crate::{
    Family, Flags, MatrixOrder, Member, ModeFlags, Packing, Qualifiers, Scalar, StructId, Type, TypeKind, Unit,
};

/// The room that a type takes in a block, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extent {
    /// An array of unknown size counts one element.
    pub size: u32,
    pub alignment: u32,
    /// Between the elements of an array, or the columns or rows of a matrix; otherwise 0.
    pub stride: u32,
}

/// The size of a `vec4`, to which std140 aligns arrays and structures.
const REGISTER: u32 = 16;

/// The next multiple of `alignment`. It saturates.
pub fn round_up(value: u32, alignment: u32) -> u32 {
    value.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

/// Measures one type. `shared` and `packed` count as std140. For many questions, keep a [`Ruler`].
pub fn measure(unit: &Unit, ty: Type, packing: Packing, order: MatrixOrder) -> Extent {
    Ruler::default().measure(unit, ty, packing, order)
}

/// The offset of each member of a structure or block. An `offset` in a member's layout is kept.
pub fn member_offsets(unit: &Unit, id: StructId, packing: Packing, order: MatrixOrder) -> Vec<u32> {
    Ruler::default().member_offsets(unit, id, packing, order)
}

/// Whether `ty` is a matrix that is stored as a single row or column.
fn is_one_vector(ty: Type, order: MatrixOrder) -> bool {
    ty.is_matrix() && (if order == MatrixOrder::RowMajor { ty.rows() } else { ty.columns() }) == 1
}

/// The order of matrices under `qualifiers`, given that of what encloses them.
pub fn matrix_order(unit: &Unit, qualifiers: Qualifiers, inherited: MatrixOrder) -> MatrixOrder {
    unit.layout(qualifiers).matrix.unwrap_or(inherited)
}

/// Whether `ty` is a matrix that a buffer holds as an array of its columns, whatever order it states.
pub fn is_stored_as_array(unit: &Unit, ty: Type) -> bool {
    ty.is_matrix() && unit.modes.has(ModeFlags::DXC_LAYOUTS) && ty.component().is_some_and(|it| !it.is_float())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct LaidOutStruct {
    id: StructId,
    packing: Packing,
    order: MatrixOrder,
}

/// Measures types of one unit, and remembers its structures.
#[derive(Debug, Default)]
pub struct Ruler {
    structs: FxHashMap<LaidOutStruct, Extent>,
    offsets: FxHashMap<LaidOutStruct, Vec<u32>>,
}

impl Ruler {
    pub fn measure(&mut self, unit: &Unit, ty: Type, packing: Packing, order: MatrixOrder) -> Extent {
        let repeated = |element, count| repeated(unit, element, count, packing);
        let vector =
            |scalar, count| vector(scalar, count, if is_tight(unit, packing) { Packing::Scalar } else { packing });
        match unit.types.kind(ty) {
            TypeKind::Scalar(scalar) => vector(scalar, 1),
            TypeKind::Vector(scalar, size) => vector(scalar, size),
            TypeKind::Matrix { scalar, columns, rows }
                if order == MatrixOrder::RowMajor && !is_stored_as_array(unit, ty) =>
            {
                repeated(vector(scalar, columns), rows)
            }
            TypeKind::Matrix { scalar, columns, rows } => repeated(vector(scalar, rows), columns),
            TypeKind::Array(element, size) => {
                repeated(self.measure(unit, element, packing, order), unit.default_length(size))
            }
            TypeKind::Struct(id) => self.structure(unit, id, packing, order),
            TypeKind::Reference(_) | TypeKind::Sampler(_) => vector(Scalar::Uint64, 1),
            TypeKind::Spirv(id) => unit.types.spirv_types[id].extent.unwrap_or(vector(Scalar::Uint, 1)),
            TypeKind::Parametric(id) => {
                let parametric = unit.types.parameters(id);
                let is_vector = matches!(parametric.family, Family::LongVector | Family::CooperativeVector);
                let count = if is_vector { unit.types.component_count(ty) } else { 1 };
                vector(parametric.component.component().unwrap_or(Scalar::Uint), count)
            }
            _ => vector(Scalar::Uint, 1),
        }
    }

    pub fn member_offsets(&mut self, unit: &Unit, id: StructId, packing: Packing, order: MatrixOrder) -> Vec<u32> {
        let mut end = 0;
        let place = |member| self.place(unit, id, member, packing, order, &mut end);
        unit.types.structs[id].members.iter().map(place).collect()
    }

    /// The same as [`Ruler::member_offsets`], for a caller that asks again and again.
    pub fn known_offsets(&mut self, unit: &Unit, id: StructId, packing: Packing, order: MatrixOrder) -> &[u32] {
        let key = LaidOutStruct { id, packing, order };
        if !self.offsets.contains_key(&key) {
            let offsets = self.member_offsets(unit, id, packing, order);
            self.offsets.insert(key, offsets);
        }
        &self.offsets[&key]
    }

    /// The offset of `member` of `owner`, when the members before it reach to `end`. Moves `end` past it.
    pub fn place(
        &mut self,
        unit: &Unit,
        owner: StructId,
        member: &Member,
        packing: Packing,
        order: MatrixOrder,
        end: &mut u32,
    ) -> u32 {
        let order = matrix_order(unit, member.qualifiers, order);
        let mut extent = self.measure(unit, member.ty, packing, order);
        let is_hlsl =
            unit.modes.has(ModeFlags::HLSL_OFFSETS) && &unit.names[unit.types.structs[owner].name] != "$Global";
        if is_hlsl {
            extent = self.hlsl_extent(unit, member.ty, packing, order, extent);
        }
        let offset = unit.layout(member.qualifiers).offset.unwrap_or_else(|| {
            let offset = round_up(*end, extent.alignment);
            let is_vector = member.ty.is_vector() || (is_hlsl && is_one_vector(member.ty, order));
            let straddles = is_vector && offset % REGISTER + extent.size.min(REGISTER) > REGISTER;
            if straddles && packing != Packing::Scalar { round_up(offset, REGISTER) } else { offset }
        });
        // `packoffset` may name a place within a register, where no structure or array can start.
        let offset = if is_hlsl && !member.ty.is_numeric() { round_up(offset, extent.alignment) } else { offset };
        *end = offset.saturating_add(extent.size);
        offset
    }

    /// HLSL aligns a vector as its components, and lets the next member use the padding after an array or matrix.
    fn hlsl_extent(&mut self, unit: &Unit, ty: Type, packing: Packing, order: MatrixOrder, extent: Extent) -> Extent {
        let inner = unit.types.innermost(ty);
        let Some(bytes) = inner.component().map(bytes) else { return extent };
        if ty.is_vector() {
            return if bytes <= 4 { Extent { alignment: bytes, ..extent } } else { extent };
        }
        if ty.is_scalar() || packing != Packing::Std140 || extent.size == u32::MAX {
            return extent;
        }
        let last =
            bytes * if order == MatrixOrder::RowMajor && inner.is_matrix() { inner.columns() } else { inner.rows() };
        let stride = if inner.is_matrix() { self.measure(unit, inner, packing, order) } else { extent }.stride;
        let padding = if ty == inner || !inner.is_matrix() { round_up(last, REGISTER) } else { stride } - last;
        let alignment = if is_one_vector(ty, order) { bytes } else { extent.alignment };
        Extent { size: extent.size.saturating_sub(padding), alignment, ..extent }
    }

    fn structure(&mut self, unit: &Unit, id: StructId, packing: Packing, order: MatrixOrder) -> Extent {
        let key = LaidOutStruct { id, packing, order };
        if let Some(&known) = self.structs.get(&key) {
            return known;
        }
        let (mut size, mut alignment) = (0u32, least_alignment(packing));
        for member in &unit.types.structs[id].members {
            let extent = self.measure(unit, member.ty, packing, matrix_order(unit, member.qualifiers, order));
            alignment = alignment.max(extent.alignment);
            let offset = unit.layout(member.qualifiers).offset.unwrap_or(round_up(size, extent.alignment));
            size = size.max(offset.saturating_add(extent.size));
        }
        if !is_tight(unit, packing) {
            size = round_up(size, alignment);
        }
        let extent = Extent { size, alignment, stride: 0 };
        self.structs.insert(key, extent);
        extent
    }
}

fn bytes(scalar: Scalar) -> u32 {
    scalar.bits().div_ceil(8)
}

/// What arrays, matrices and structures are aligned to at the least.
fn least_alignment(packing: Packing) -> u32 {
    if matches!(packing, Packing::Std430 | Packing::Scalar) { 1 } else { REGISTER }
}

fn vector(scalar: Scalar, count: u32, packing: Packing) -> Extent {
    let aligned_count = if packing == Packing::Scalar { 1 } else { count.clamp(1, 4).next_power_of_two() };
    Extent { size: bytes(scalar).saturating_mul(count), alignment: bytes(scalar) * aligned_count, stride: 0 }
}

/// Whether what follows an array, a matrix or a structure may use the padding at its end.
fn is_tight(unit: &Unit, packing: Packing) -> bool {
    packing == Packing::Scalar || (packing == Packing::Std140 && unit.modes.has(ModeFlags::TIGHT_REGISTERS))
}

fn repeated(unit: &Unit, element: Extent, count: u32, packing: Packing) -> Extent {
    let alignment = element.alignment.max(least_alignment(packing));
    let stride = round_up(element.size, alignment);
    let last = if is_tight(unit, packing) { element.size } else { stride };
    Extent { size: stride.saturating_mul(count.saturating_sub(1)).saturating_add(last), alignment, stride }
}

/// The locations that an input or output takes. An array of unknown size counts one element, and so does the
/// outermost size of a per-view member. The caller removes a per-vertex outer size.
pub fn location_count(unit: &Unit, ty: Type, is_vertex_input: bool) -> u32 {
    locations(unit, ty, is_vertex_input, &mut FxHashMap::default())
}

fn locations(unit: &Unit, ty: Type, is_vertex_input: bool, known: &mut FxHashMap<StructId, u32>) -> u32 {
    let inner = unit.types.innermost(ty);
    let each = match unit.types.struct_id(inner) {
        Some(id) => known.get(&id).copied().unwrap_or_else(|| {
            let count = unit.types.structs[id].members.iter().fold(0u32, |sum, member| {
                let view = unit.types.as_array(member.ty).filter(|_| member.qualifiers.has(Flags::PER_VIEW));
                sum.saturating_add(locations(unit, view.map_or(member.ty, |view| view.0), is_vertex_input, known))
            });
            known.insert(id, count);
            count
        }),
        None => {
            let is_wide = inner.rows() > 2 && inner.component().is_some_and(|scalar| scalar.bits() == 64);
            inner.columns() * if is_wide && !is_vertex_input { 2 } else { 1 }
        }
    };
    each.saturating_mul(unit.default_count(ty))
}

/// The bytes that transform feedback captures of a type. Their alignment is the size of its widest component.
pub fn xfb_extent(unit: &Unit, ty: Type) -> Extent {
    captured(unit, ty, &mut FxHashMap::default())
}

fn captured(unit: &Unit, ty: Type, known: &mut FxHashMap<StructId, Extent>) -> Extent {
    let inner = unit.types.innermost(ty);
    let element = match unit.types.struct_id(inner) {
        Some(id) => known.get(&id).copied().unwrap_or_else(|| {
            let (mut end, mut widest) = (0u32, 1);
            for member in &unit.types.structs[id].members {
                let Extent { size, alignment, .. } = captured(unit, member.ty, known);
                end = round_up(end, alignment).saturating_add(size);
                widest = widest.max(alignment);
            }
            *known.entry(id).or_insert(Extent { size: round_up(end, widest), alignment: widest, stride: 0 })
        }),
        None => {
            let width = inner.component().map_or(4, bytes);
            Extent { size: width * inner.rows() * inner.columns(), alignment: width, stride: 0 }
        }
    };
    Extent { size: element.size.saturating_mul(unit.default_count(ty)), ..element }
}

#[cfg(test)]
mod tests {
    use glasswing_base::{Name, Names, SourceMap, Span};
    use glasswing_lang::{Dialect, Language, Profile, Stage};

    use super::*;
    use crate::Size;

    fn unit() -> Unit {
        let dialect = Dialect::new(Language::Glsl, Stage::Vertex, 450, Profile::Core, None);
        Unit::new(dialect, Names::default(), SourceMap::default())
    }

    fn structure(unit: &mut Unit, types: &[Type]) -> (StructId, Type) {
        let member = |&ty| Member { name: Name::EMPTY, ty, qualifiers: Qualifiers::TEMPORARY, span: Span::NONE };
        let id = unit.types.add_struct(Name::EMPTY, types.iter().map(member).collect(), Span::NONE);
        (id, unit.types.intern(TypeKind::Struct(id)))
    }

    #[test]
    fn each_packing_places_members_by_its_rules() {
        let mut unit = unit();
        let floats = unit.types.array(Type::FLOAT, Size::Fixed(3));
        let members =
            [Type::FLOAT, Type::vector(Scalar::Float, 3), floats, Type::matrix(Scalar::Float, 2, 2), Type::INT];
        let (id, _) = structure(&mut unit, &members);
        assert_eq!(member_offsets(&unit, id, Packing::Std140, MatrixOrder::ColumnMajor), [0, 16, 32, 80, 112]);
        assert_eq!(member_offsets(&unit, id, Packing::Std430, MatrixOrder::ColumnMajor), [0, 16, 28, 40, 56]);
        assert_eq!(member_offsets(&unit, id, Packing::Scalar, MatrixOrder::ColumnMajor), [0, 4, 16, 28, 44]);
    }

    #[test]
    fn wide_vectors_take_two_locations_and_align_captures() {
        let mut unit = unit();
        let (_, ty) = structure(&mut unit, &[Type::FLOAT, Type::matrix(Scalar::Double, 2, 3), Type::FLOAT]);
        assert_eq!(location_count(&unit, ty, false), 6);
        assert_eq!(location_count(&unit, ty, true), 4);
        assert_eq!(xfb_extent(&unit, ty), Extent { size: 64, alignment: 8, stride: 0 });
    }

    #[test]
    fn doubling_structures_saturate() {
        let mut unit = unit();
        let ty = (0..60).fold(Type::FLOAT, |ty, _| structure(&mut unit, &[ty, ty]).1);
        assert_eq!(measure(&unit, ty, Packing::Std430, MatrixOrder::ColumnMajor).size, u32::MAX);
        assert_eq!(location_count(&unit, ty, false), u32::MAX);
        assert_eq!(xfb_extent(&unit, ty).size, u32::MAX);
    }
}
