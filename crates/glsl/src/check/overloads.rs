//! The user's functions, by their names in the source.

use std::hash::{Hash, Hasher};

use glasswing_base::Name;
use glasswing_tree::{FunctionId, Type, TypeKind, Types};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

pub type Functions = SmallVec<[FunctionId; 2]>;

/// Up to this many overloads, trying each beats hashing.
const FEW: usize = 8;

#[derive(Default)]
pub struct Overloads {
    by_name: FxHashMap<Name, Functions>,
    by_shapes: FxHashMap<u64, Functions>,
}

/// Equal for two lists of types if conversions can turn one into the other.
fn shapes(types: &Types, name: Name, list: &[Type]) -> u64 {
    let mut hasher = FxHasher::default();
    name.hash(&mut hasher);
    for &ty in list {
        let inner = types.innermost(ty);
        match types.kind(inner) {
            TypeKind::Struct(id) | TypeKind::Reference(id) => types.structs[id].name.hash(&mut hasher),
            _ => (inner.rows(), inner.columns(), inner.as_sampler()).hash(&mut hasher),
        }
    }
    hasher.finish()
}

impl Overloads {
    pub fn add(&mut self, types: &Types, name: Name, parameters: &[Type], function: FunctionId) {
        self.by_name.entry(name).or_default().push(function);
        self.by_shapes.entry(shapes(types, name, parameters)).or_default().push(function);
    }

    pub fn all(&self, name: Name) -> &[FunctionId] {
        self.by_name.get(&name).map_or(&[], |functions| functions)
    }

    /// Those that may take arguments of these types, and perhaps a few more.
    pub fn likely(&self, types: &Types, name: Name, arguments: &[Type]) -> &[FunctionId] {
        match self.all(name) {
            all if all.len() <= FEW => all,
            _ => self.by_shapes.get(&shapes(types, name, arguments)).map_or(&[], |functions| functions),
        }
    }
}
