//! A summary of each type, made once where it is declared, so that most rules never walk a type.

use std::fmt;

use glasswing_spirv::{Class, FPEncoding, Op, StorageClass};

use super::{Inst, Module};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Other,
    Scalar,
    Vector,
    Matrix,
    CooperativeMatrix,
    Pointer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scalar {
    #[default]
    None,
    Bool,
    Unsigned,
    Signed,
    /// In IEEE 754's encoding.
    Float,
    BFloat,
    Float8,
    Microscaling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub form: Form,
    pub scalar: Scalar,
    pub width: u8,
    /// The components of a matrix's column.
    pub rows: u8,
    /// A vector's components, or 0 if they can be specialized; 1 for a scalar; a matrix's columns; a pointer's
    /// storage class; how deep structures nest in a structure or an array.
    pub count: u32,
}

bitflags::bitflags! {
    /// What a type is or contains, without looking through pointers.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Holds: u32 {
        const BOOL = 1;
        const INT8 = 1 << 1;
        const INT16 = 1 << 2;
        const FLOAT16 = 1 << 3;
        const BFLOAT = 1 << 4;
        const FLOAT8 = 1 << 5;
        const MICROSCALING = 1 << 6;
        const BITS32 = 1 << 7;
        const BITS64 = 1 << 8;
        /// An image, a sampler, a buffer, a tensor or an acceleration structure.
        const DESCRIPTOR = 1 << 9;
        /// Of those, an image or a sampler.
        const IMAGE_OR_SAMPLER = 1 << 18;
        /// A ray query or a hit object.
        const RAY_STATE = 1 << 10;
        const RUNTIME_ARRAY = 1 << 11;
        const LOGICAL_POINTER = 1 << 12;
        const PHYSICAL_POINTER = 1 << 13;
        const COOPERATIVE_MATRIX = 1 << 14;
        const ID_VECTOR = 1 << 15;
        const LONG_VECTOR = 1 << 16;
        const VOID = 1 << 17;
        /// Not about contents: the instruction declares this type, and is no value of it.
        const DECLARES_TYPE = 1 << 31;
    }
}

impl Shape {
    #[inline]
    pub fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::Unsigned | Scalar::Signed)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float | Scalar::BFloat | Scalar::Float8 | Scalar::Microscaling)
    }

    #[inline]
    pub fn is_number(self) -> bool {
        self.is_int() || self.is_float()
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self.form == Form::Scalar
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.form == Form::Vector
    }

    #[inline]
    pub fn is_scalar_or_vector(self) -> bool {
        matches!(self.form, Form::Scalar | Form::Vector)
    }

    #[inline]
    pub fn is_pointer(self) -> bool {
        self.form == Form::Pointer
    }

    #[inline]
    pub fn is_int_scalar(self) -> bool {
        self.is_scalar() && self.is_int()
    }

    #[inline]
    pub fn is_int32(self) -> bool {
        self.is_int_scalar() && self.width == 32
    }

    #[inline]
    pub fn storage(self) -> Option<StorageClass> {
        self.is_pointer().then_some(StorageClass(self.count))
    }

    /// Whether both can have the same number of components once they are specialized.
    #[inline]
    pub fn has_count_of(self, other: Self) -> bool {
        self.count == other.count || self.count == 0 || other.count == 0
    }

    /// Whether both are made of the same scalar type.
    #[inline]
    pub fn has_scalar_of(self, other: Self) -> bool {
        self.scalar == other.scalar && self.width == other.width
    }

    /// How deep structures nest in it.
    pub fn depth(self) -> u32 {
        if self.form == Form::Other { self.count } else { 0 }
    }

    fn scalar(scalar: Scalar, width: u32) -> Self {
        Self { form: Form::Scalar, scalar, width: width.min(255) as u8, rows: 0, count: 1 }
    }

    fn holds(self) -> Holds {
        match (self.scalar, self.width) {
            (Scalar::Bool, _) => Holds::BOOL,
            (Scalar::BFloat, _) => Holds::BFLOAT,
            (Scalar::Float8, _) => Holds::FLOAT8,
            (Scalar::Microscaling, _) => Holds::MICROSCALING,
            (Scalar::Float, 16) => Holds::FLOAT16,
            (_, 8) => Holds::INT8,
            (_, 16) => Holds::INT16,
            (_, 64) => Holds::BITS64,
            _ => Holds::BITS32,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.width;
        let article = if width == 8 { "an" } else { "a" };
        let scalar = match self.scalar {
            Scalar::Bool => "boolean".into(),
            Scalar::Unsigned => format!("{width}-bit unsigned integer"),
            Scalar::Signed => format!("{width}-bit signed integer"),
            Scalar::BFloat => "bfloat16".into(),
            _ => format!("{width}-bit float"),
        };
        match self.form {
            Form::Scalar => write!(f, "{article} {scalar}"),
            Form::Vector if self.count == 0 => write!(f, "a vector of {scalar}s"),
            Form::Vector => write!(f, "a vector of {} {scalar}s", self.count),
            Form::Matrix => write!(f, "a matrix of {} columns of {} {scalar}s", self.count, self.rows),
            Form::CooperativeMatrix => write!(f, "a cooperative matrix of {scalar}s"),
            Form::Pointer => write!(f, "a pointer into {:?} storage", StorageClass(self.count)),
            Form::Other => f.write_str("of another type"),
        }
    }
}

fn float_kind(inst: &Inst) -> Scalar {
    match inst.operands.get(1).map(|&word| FPEncoding(word)) {
        None => Scalar::Float,
        Some(FPEncoding::BFloat16KHR) => Scalar::BFloat,
        Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => Scalar::Float8,
        Some(_) => Scalar::Microscaling,
    }
}

pub(super) fn declares_type(op: Op, class: Class) -> bool {
    (class == Class::TypeDeclaration && op != Op::TypeForwardPointer) || op == Op::TypeNodePayloadArrayAMDX
}

/// Fills in the summary of the type that `inst` declares, from the types before it.
pub(super) fn summarize(module: &Module, inst: &mut Inst) {
    // Only a pointer into a buffer may be used before it is declared.
    let held = |part: &Inst| if part.result.is_some() { part.holds } else { Holds::PHYSICAL_POINTER };
    let scalar = |shape: Shape| (shape, shape.holds());
    let first = module.operand(inst, 0);
    let other = Shape::default();
    let vector = |count: u32, more: Holds| {
        let long = if count > 4 { Holds::LONG_VECTOR } else { Holds::empty() };
        (Shape { form: Form::Vector, count, ..first.shape }, first.holds | long | more)
    };
    let (shape, holds) = match inst.op {
        Op::TypeVoid => (other, Holds::VOID),
        Op::TypeBool => scalar(Shape::scalar(Scalar::Bool, 0)),
        Op::TypeInt if inst.word(1) == 0 => scalar(Shape::scalar(Scalar::Unsigned, inst.word(0))),
        Op::TypeInt => scalar(Shape::scalar(Scalar::Signed, inst.word(0))),
        Op::TypeFloat => scalar(Shape::scalar(float_kind(inst), inst.word(0))),
        Op::TypeVector => vector(inst.word(1), Holds::empty()),
        Op::TypeVectorIdEXT => vector(module.constant_u32(inst.id(1)).unwrap_or(0), Holds::ID_VECTOR),
        Op::TypeMatrix => {
            let rows = first.shape.count.min(255) as u8;
            (Shape { form: Form::Matrix, rows, count: inst.word(1), ..first.shape }, first.holds)
        }
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
            (Shape { form: Form::CooperativeMatrix, count: 0, ..first.shape }, first.holds | Holds::COOPERATIVE_MATRIX)
        }
        Op::TypeArray | Op::TypeNodePayloadArrayAMDX => (Shape { count: first.shape.depth(), ..other }, held(first)),
        Op::TypeRuntimeArray => (Shape { count: first.shape.depth(), ..other }, held(first) | Holds::RUNTIME_ARRAY),
        Op::TypeStruct => {
            let members = inst.ids_from(0).map(|member| module.def(member));
            let depth = members.clone().map(|member| member.shape.depth()).max().unwrap_or(0);
            (Shape { count: depth + 1, ..other }, members.map(held).collect())
        }
        Op::TypePointer | Op::TypeUntypedPointerKHR => {
            let is_physical = StorageClass(inst.word(0)) == StorageClass::PhysicalStorageBuffer;
            let holds = if is_physical { Holds::PHYSICAL_POINTER } else { Holds::LOGICAL_POINTER };
            (Shape { form: Form::Pointer, count: inst.word(0), ..other }, holds)
        }
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage => (other, Holds::DESCRIPTOR | Holds::IMAGE_OR_SAMPLER),
        Op::TypeAccelerationStructureKHR | Op::TypeTensorARM | Op::TypeBufferEXT => (other, Holds::DESCRIPTOR),
        Op::TypeRayQueryKHR | Op::TypeHitObjectNV | Op::TypeHitObjectEXT => (other, Holds::RAY_STATE),
        _ => (other, Holds::empty()),
    };
    inst.shape = shape;
    inst.holds = holds | Holds::DECLARES_TYPE;
}
