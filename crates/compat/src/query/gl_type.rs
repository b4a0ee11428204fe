//! OpenGL's numbers for types, as `glGetActiveUniform` gives them.

use glasswing_tree::{Dim, Opaque, Sampler, SamplerKind, Scalar, Type};

/// The scalar, then the vector of two; the larger vectors follow that.
const VECTORS: [(Scalar, u32, u32); 8] = [
    (Scalar::Float, 0x1406, 0x8b50),
    (Scalar::Double, 0x140a, 0x8ffc),
    (Scalar::Float16, 0x8ff8, 0x8ff9),
    (Scalar::Int, 0x1404, 0x8b53),
    (Scalar::Uint, 0x1405, 0x8dc6),
    (Scalar::Bool, 0x8b56, 0x8b57),
    (Scalar::Int64, 0x140e, 0x8fe9),
    (Scalar::Uint64, 0x140f, 0x8ff5),
];

/// `mat2`, which the other square ones follow, then `mat2x3`, which the rest follow.
const MATRICES: [(Scalar, u32, u32); 3] =
    [(Scalar::Float, 0x8b5a, 0x8b65), (Scalar::Double, 0x8f46, 0x8f49), (Scalar::Float16, 0x91c5, 0x91c8)];

/// The shape; then the samplers of `float`, `int` and `uint`, the shadow sampler, and the image of `float`.
const SAMPLERS: [(Dim, bool, bool, [u32; 5]); 11] = [
    (Dim::D1, false, false, [0x8b5d, 0x8dc9, 0x8dd1, 0x8b61, 0x904c]),
    (Dim::D2, false, false, [0x8b5e, 0x8dca, 0x8dd2, 0x8b62, 0x904d]),
    (Dim::D3, false, false, [0x8b5f, 0x8dcb, 0x8dd3, 0, 0x904e]),
    (Dim::Rect, false, false, [0x8b63, 0x8dcd, 0x8dd5, 0x8b64, 0x904f]),
    (Dim::Cube, false, false, [0x8b60, 0x8dcc, 0x8dd4, 0x8dc5, 0x9050]),
    (Dim::Buffer, false, false, [0x8dc2, 0x8dd0, 0x8dd8, 0, 0x9051]),
    (Dim::D1, true, false, [0x8dc0, 0x8dce, 0x8dd6, 0x8dc3, 0x9052]),
    (Dim::D2, true, false, [0x8dc1, 0x8dcf, 0x8dd7, 0x8dc4, 0x9053]),
    (Dim::Cube, true, false, [0x900c, 0x900e, 0x900f, 0x900d, 0x9054]),
    (Dim::D2, false, true, [0x9108, 0x9109, 0x910a, 0, 0x9055]),
    (Dim::D2, true, true, [0x910b, 0x910c, 0x910d, 0, 0x9056]),
];

/// 0 for a type that OpenGL lacks.
pub(super) fn of(ty: Type) -> u32 {
    if ty.as_opaque() == Some(Opaque::AtomicUint) {
        return 0x92db;
    }
    ty.as_sampler().map_or_else(|| numeric(ty), sampler).unwrap_or(0)
}

fn numeric(ty: Type) -> Option<u32> {
    let (columns, rows) = (ty.columns(), ty.rows());
    let table: &[_] = if ty.is_matrix() { &MATRICES } else { &VECTORS };
    let &(_, first, second) = table.iter().find(|row| Some(row.0) == ty.component())?;
    Some(match ty.is_matrix() {
        true if columns == rows => first + rows - 2,
        true => second + (columns - 2) * 2 + rows - 2 - u32::from(rows > columns),
        false if rows == 1 => first,
        false => second + rows - 2,
    })
}

fn sampler(sampler: Sampler) -> Option<u32> {
    let dim = if matches!(sampler.dim, Dim::External | Dim::Yuv) { Dim::D2 } else { sampler.dim };
    let numbers = SAMPLERS.iter().find(|row| (row.0, row.1, row.2) == (dim, sampler.arrayed, sampler.multisampled))?.3;
    let component = [Scalar::Float, Scalar::Int, Scalar::Uint].iter().position(|&scalar| scalar == sampler.scalar)?;
    match sampler.kind {
        SamplerKind::Image => Some(numbers[4] + (SAMPLERS.len() * component) as u32),
        SamplerKind::Combined | SamplerKind::Texture => Some(numbers[if sampler.shadow { 3 } else { component }]),
        _ => None,
    }
}
