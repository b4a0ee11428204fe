//! Types with their layout worked out. All sizes, offsets and strides are in bytes.

use glasswing_base::Arena;
use glasswing_tree::layout::Ruler;
use glasswing_tree::{Flags, MatrixOrder, Packing, Qualifiers, StructId, Type, Unit};
use rustc_hash::FxHashMap;

glasswing_base::handle! {
    pub struct ShapeId;
}

pub struct Shape {
    /// An array of unknown size counts one element.
    pub size: u32,
    /// Its handle in the stage's unit.
    pub ty: Type,
    pub form: Form,
}

pub enum Form {
    /// A scalar, a vector, a matrix, a reference or an opaque type.
    Plain {
        /// As GLSL writes it.
        name: String,
        /// `None` unless the handle alone says what it is, as it does for numbers and samplers.
        ty: Option<Type>,
        matrix: Option<MatrixLayout>,
    },
    Array {
        element: ShapeId,
        /// `None` if the host chooses it.
        count: Option<u32>,
        stride: u32,
    },
    Struct {
        name: String,
        is_block: bool,
        fields: Vec<Field>,
    },
}

#[derive(Clone, Copy)]
pub struct MatrixLayout {
    pub order: MatrixOrder,
    /// Between its columns, or its rows.
    pub stride: u32,
}

pub struct Field {
    pub name: String,
    pub offset: u32,
    pub shape: ShapeId,
    pub qualifiers: Qualifiers,
    /// The redeclaration of a built-in block left it out.
    pub is_hidden: bool,
}

impl Shape {
    /// Those of a structure or a block; otherwise none.
    pub fn fields(&self) -> &[Field] {
        if let Form::Struct { fields, .. } = &self.form { fields } else { &[] }
    }
}

/// The rules by which a type is laid out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub packing: Packing,
    pub order: MatrixOrder,
}

#[derive(Default)]
pub(crate) struct Measurer {
    pub shapes: Arena<ShapeId, Shape>,
    known: FxHashMap<(Type, Rules), ShapeId>,
    ruler: Ruler,
}

impl Measurer {
    /// It recurses as deep as types nest, which the front ends limit.
    pub fn shape(&mut self, unit: &Unit, ty: Type, rules: Rules) -> ShapeId {
        if let Some(&known) = self.known.get(&(ty, rules)) {
            return known;
        }
        let extent = self.ruler.measure(unit, ty, rules.packing, rules.order);
        let form = if let Some((element, size)) = unit.types.as_array(ty) {
            let count = size.value().map(|_| unit.default_length(size));
            Form::Array { element: self.shape(unit, element, rules), count, stride: extent.stride }
        } else if let Some(id) = unit.types.struct_id(ty) {
            Form::Struct {
                name: unit.spell(ty),
                is_block: unit.types.structs[id].is_block,
                fields: self.fields(unit, id, rules),
            }
        } else {
            let matrix = ty.is_matrix().then_some(MatrixLayout { order: rules.order, stride: extent.stride });
            Form::Plain { name: unit.spell(ty), ty: ty.is_fixed().then_some(ty), matrix }
        };
        let shape = self.shapes.push(Shape { size: extent.size, ty, form });
        self.known.insert((ty, rules), shape);
        shape
    }

    fn fields(&mut self, unit: &Unit, id: StructId, rules: Rules) -> Vec<Field> {
        let offsets = self.ruler.member_offsets(unit, id, rules.packing, rules.order);
        let describe = |(member, offset): (&glasswing_tree::Member, u32)| {
            let order = unit.layout(member.qualifiers).matrix.unwrap_or(rules.order);
            Field {
                name: unit.names[member.name].to_owned(),
                offset,
                shape: self.shape(unit, member.ty, Rules { order, ..rules }),
                qualifiers: member.qualifiers,
                is_hidden: member.qualifiers.has(Flags::HIDDEN),
            }
        };
        unit.types.structs[id].members.iter().zip(offsets).map(describe).collect()
    }
}
