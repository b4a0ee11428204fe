//! The one model of reflection: what a linked and mapped stage shares with its host and with other stages.
//!
//! The Rust API's `Reflection` and glslang's `-q` are views of an [`Interface`]; neither reads the tree. Each type is
//! described once for each layout, so the model is linear in the shader, however far a view unfolds it. A size that
//! depends on specialization constants is the one that their defaults give.
//!
//! Start reading at [`Interface`].

mod objects;
mod shapes;
mod uses;

use glasswing_base::Arena;
use glasswing_lang::Stage;
use glasswing_tree::{Unit, Value};

pub use objects::{Descriptor, Object, ObjectId, Role, Slot};
pub use shapes::{Field, Form, MatrixLayout, Shape, ShapeId};
pub use uses::{Step, Use};

pub struct Interface {
    pub stage: Stage,
    pub entry_point: String,
    /// As far as the shader states them.
    pub workgroup_size: [Option<u32>; 3],
    /// The specialization constant that can replace each size.
    pub workgroup_size_ids: [Option<u32>; 3],
    /// The declared ones in their order, then the built-ins that only a use names.
    pub objects: Arena<ObjectId, Object>,
    pub shapes: Arena<ShapeId, Shape>,
    pub constants: Vec<Constant>,
    /// In the order of the source. Empty without [`Detail::Uses`].
    pub uses: Vec<Use>,
}

/// A specialization constant.
pub struct Constant {
    pub name: String,
    pub id: u32,
    pub type_name: String,
    /// In bytes.
    pub size: u32,
    pub default: Value,
}

/// How much is found out about the code.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Only whether each object is used.
    Objects,
    /// Also which members and elements are.
    Uses,
}

impl Interface {
    pub fn of(unit: &Unit, detail: Detail) -> Interface {
        let mut gatherer = objects::Gatherer::new(unit);
        let uses = if detail == Detail::Uses { uses::find(unit, &mut gatherer) } else { Vec::new() };
        Interface {
            stage: unit.dialect.stage,
            entry_point: unit.names[unit.entry_point_name].to_owned(),
            workgroup_size: unit.modes.local_size,
            workgroup_size_ids: unit.modes.local_size_ids,
            objects: gatherer.objects,
            shapes: gatherer.measurer.shapes,
            constants: constants(unit),
            uses,
        }
    }

    /// A shape, then each of its elements, as far as they are arrays.
    pub fn levels(&self, shape: ShapeId) -> impl Iterator<Item = &Shape> {
        std::iter::successors(Some(&self.shapes[shape]), |shape| match shape.form {
            Form::Array { element, .. } => Some(&self.shapes[element]),
            _ => None,
        })
    }

    /// What an array holds, however many sizes it has; any other shape itself.
    pub fn innermost(&self, mut shape: ShapeId) -> ShapeId {
        while let Form::Array { element, .. } = self.shapes[shape].form {
            shape = element;
        }
        shape
    }

    /// The elements of an array of arrays, an unknown size counting as 1. It saturates.
    pub fn element_count(&self, shape: ShapeId) -> u32 {
        let count = |shape: &Shape| if let Form::Array { count, .. } = shape.form { count } else { None };
        self.levels(shape).filter_map(count).fold(1, u32::saturating_mul)
    }
}

fn constants(unit: &Unit) -> Vec<Constant> {
    let describe = |variable: &glasswing_tree::Variable| {
        Some(Constant {
            id: unit.layout(variable.qualifiers).constant_id?,
            default: *unit.values(variable.value?).first()?,
            size: variable.ty.component()?.bits().div_ceil(8),
            name: unit.names[variable.name].to_owned(),
            type_name: unit.spell(variable.ty),
        })
    };
    unit.variables.values().filter_map(describe).collect()
}
