//! Type rules as rows: an instruction names what its result and each of its operands must be.

/// Declares a function from instructions to signatures. A row is `Names: (operands) -> result`, and may end in
/// `, in STAGES`. The last operand of a row also stands for any that follow.
macro_rules! signatures {
    (fn $function:ident($set:ident) {
        $($($name:ident)|+: ($($operand:expr),*) -> $result:expr $(, in $stages:expr)?;)*
    }) => {
        #[inline]
        pub fn $function(instruction: $set) -> Option<&'static Signature> {
            Some(match instruction {
                $($($set::$name)|+ => &const {
                    Signature { result: $result, operands: &[$($operand),*], stages: Stages::ANY$(.intersection($stages))? }
                },)*
                _ => return None,
            })
        }
    };
}

mod core;
mod extended;
mod groups;
mod pattern;
mod rays;
mod wants;

use std::fmt;

use glasswing_spirv::{AmdBallot, AmdGcn, AmdTrinary, AmdVertexParameter, Glsl, Kind, Op, StorageClass};

pub use self::pattern::Pattern;
use self::pattern::WidthOf;
pub use self::wants::*;
use crate::Code;
use crate::fault::Checked;
use crate::instructions::{cooperative_matrices, scopes};
use crate::module::{Form, Inst, Module, Stages};

const CODE: Code = Code::OPERAND;

/// What an operand or a result must be.
#[derive(Clone, Copy)]
pub enum Want {
    /// No result, a literal, or something that the instruction's family checks.
    Any,
    Of(Pattern),
    ResultType,
    /// The type of the operand at this position.
    TypeOfOperand(u8),
    /// The type of the result's components.
    ResultComponent,
    /// A vector whose components have the result's type.
    VectorOfResult,
    /// A value of a type that this declares.
    Object(Op),
    PointerTo(&'static [Op]),
    VariableIn(&'static [StorageClass]),
    ArrayOf(u32, Pattern),
    /// Four columns of three 32-bit floats.
    Transform,
    ExecutionScope,
    GroupScope,
}

pub struct Signature {
    result: Want,
    operands: &'static [Want],
    stages: Stages,
}

/// Holds `inst` to its signature, if it has one.
#[inline]
pub fn check(module: &Module, inst: &Inst) -> Checked {
    let signature = core::of(inst.op).or_else(|| groups::of(inst.op)).or_else(|| rays::of(inst.op));
    signature.map_or(Ok(()), |signature| signature.check(module, inst, &Opcode(inst.op)))
}

struct Opcode(Op);

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

/// The same for an `OpExtInst` of `set`.
pub fn check_extended(module: &Module, inst: &Inst, set: Kind) -> Checked {
    let number = inst.word(1);
    let signature = match set {
        Kind::Glsl => extended::glsl(Glsl(number)),
        Kind::AmdTrinary => extended::amd_trinary(AmdTrinary(number)),
        Kind::AmdGcn => extended::amd_gcn(AmdGcn(number)),
        Kind::AmdBallot => extended::amd_ballot(AmdBallot(number)),
        Kind::AmdVertexParameter => extended::amd_vertex_parameter(AmdVertexParameter(number)),
        _ => None,
    };
    let (Some(signature), Some(entry)) = (signature, set.entry(number)) else { return Ok(()) };
    signature.check(module, &Inst { operands: inst.words_from(2), ..*inst }, &entry.name())
}

impl Signature {
    #[inline(always)]
    fn check(&self, module: &Module, inst: &Inst, name: &dyn fmt::Display) -> Checked {
        if self.stages != Stages::ANY {
            module.only_in(inst, self.stages, "", name)?;
        }
        let (want, found) = (&self.result, || module.describe(inst));
        ensure!(want.holds(module, inst, inst)?, "the result of {name} must be {want}, but is {}", found());
        let Some(last) = self.operands.last() else { return Ok(()) };
        for (index, id) in inst.ids_from(0).enumerate() {
            let (want, def) = (self.operands.get(index).unwrap_or(last), module.def(id));
            ensure!(
                want.holds(module, inst, def)?,
                "operand {} of {name}, {id:?}, must be {want}, but is {}",
                index + 1,
                module.describe(def)
            );
        }
        Ok(())
    }
}

impl Want {
    /// Whether `value`, which is `inst` or one of its operands, is as wanted.
    #[inline(always)]
    fn holds(&self, module: &Module, inst: &Inst, value: &Inst) -> Checked<bool> {
        match self {
            Want::Any => Ok(true),
            Want::ResultType => Ok(value.ty == inst.ty),
            Want::Of(pattern) => Ok(pattern.takes(value.shape) && relates(pattern, module, inst, value)),
            _ => self.holds_rarely(module, inst, value),
        }
    }

    fn holds_rarely(&self, module: &Module, inst: &Inst, value: &Inst) -> Checked<bool> {
        let (ty, shape) = (module.type_of(value), value.shape);
        Ok(match *self {
            Want::Any | Want::ResultType | Want::Of(_) => true,
            Want::TypeOfOperand(index) => value.ty == module.operand(inst, index.into()).ty,
            Want::ResultComponent => value.ty == module.scalar_type(inst.ty),
            Want::VectorOfResult => shape.is_vector() && ty.id(0) == inst.ty,
            Want::Object(op) => ty.op == op,
            Want::PointerTo(ops) => ops.contains(&module.pointee(value).op),
            Want::VariableIn(classes) => {
                (value.is_variable() || value.op == Op::FunctionParameter || value.is_access_chain())
                    && shape.storage().is_some_and(|storage| classes.contains(&storage))
            }
            Want::ArrayOf(length, element) => {
                module.array_length(ty) == Some(length.into()) && element.takes(module.operand(ty, 0).shape)
            }
            Want::Transform => shape.form == Form::Matrix && (shape.count, shape.rows, shape.width) == (4, 3, 32),
            Want::ExecutionScope => scopes::execution(module, inst, value).map(|()| true)?,
            Want::GroupScope => scopes::group(module, value).map(|()| true)?,
        })
    }
}

#[inline(always)]
fn relates(pattern: &Pattern, module: &Module, inst: &Inst, value: &Inst) -> bool {
    let has_count = || match (inst.shape.form, value.shape.form) {
        (Form::CooperativeMatrix, _) | (_, Form::CooperativeMatrix) => {
            cooperative_matrices::have_one_shape(module, inst, value)
        }
        _ => value.shape.has_count_of(inst.shape),
    };
    let has_width = match pattern.width_of {
        WidthOf::Nothing => true,
        WidthOf::Result => value.shape.width == inst.shape.width,
        WidthOf::FirstOperand => value.shape.width == module.operand(inst, 0).shape.width,
    };
    has_width && (!pattern.has_result_count || has_count()) && (!pattern.is_constant || value.is_constant())
}

impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Want::Any | Want::ExecutionScope | Want::GroupScope => f.write_str("a value"),
            Want::Of(pattern) => pattern.fmt(f),
            Want::ResultType => f.write_str("of the result's type"),
            Want::TypeOfOperand(index) => write!(f, "of the type of operand {}", index + 1),
            Want::ResultComponent => f.write_str("of the type of the result's components"),
            Want::VectorOfResult => f.write_str("a vector of the result's type"),
            Want::Object(op) => write!(f, "of an {op:?}"),
            Want::PointerTo(ops) => write!(f, "a pointer to an {:?}", ops[0]),
            Want::VariableIn(classes) => write!(f, "a variable with one of the storage classes {classes:?}"),
            Want::ArrayOf(length, element) => write!(f, "an array of {length}, each {element}"),
            Want::Transform => f.write_str("a matrix of 4 columns of 3 32-bit floats"),
        }
    }
}

impl Module<'_> {
    /// Holds one operand of `inst`, or `inst` itself, to `want`. `role` names it in the message.
    #[inline]
    pub fn expect(&self, inst: &Inst, value: &Inst, want: Want, role: &str) -> Checked {
        ensure!(
            value.is_value() && want.holds(self, inst, value)?,
            "the {role} of {:?} must be {want}, but is {}",
            inst.op,
            self.describe(value)
        );
        Ok(())
    }
}
