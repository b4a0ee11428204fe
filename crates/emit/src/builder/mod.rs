//! Writes instructions. Everything here deals in ids, and knows nothing of the tree.

mod blocks;
mod composites;
mod constants;
mod instructions;
mod shapes;
mod small_floats;

use glasswing_spirv::{Id, StorageClass};
use glasswing_tree::{Scalar, Type};
use rustc_hash::FxHashMap;

pub(crate) use blocks::Body;
pub(crate) use instructions::{Ids, Operands, ids};

/// What the builder remembers of the module, to spare itself look-ups.
#[derive(Default)]
pub(crate) struct Known {
    /// Indexed by scalar, and by size: 0 for the scalar itself, and 2 to 4 for vectors.
    numeric: [[Id; 5]; 20],
    /// The small `int` and `uint` constants, which index structures and vectors.
    indices: [[Id; 16]; 2],
    /// The pointer types that were asked for last, each with its class and pointee.
    pointers: [((StorageClass, Id), Id); 32],
    /// For each id, which of the decorations on results it has.
    marks: Vec<u8>,
    glsl: Id,
    /// The module has an `OpSampledImage`.
    combines_samplers: bool,
    /// For each structure asked about, a bit for each scalar type that it holds.
    held: FxHashMap<Id, u32>,
    /// The default of each specialization constant that is a size.
    pub(crate) lengths: FxHashMap<Id, u32>,
}

impl Known {
    /// The scalars and vectors that the module has.
    pub fn numeric_types(&self) -> Vec<Type> {
        let sizes = |scalar: Scalar| {
            (0..5)
                .filter(move |&size| self.numeric[scalar as usize][size as usize].is_some())
                .map(move |size| Type::vector(scalar, size))
        };
        Scalar::all().flat_map(sizes).collect()
    }

    /// A scalar type, if the module has it.
    pub fn scalar_type(&self, scalar: Scalar) -> Option<Id> {
        Some(self.numeric[scalar as usize][0]).filter(|id| id.is_some())
    }
}
