//! What `GL_EXT_spirv_intrinsics` lets a shader say. Operand nodes are constants, or specialization constants.

use glasswing_base::{Name, handle};

use crate::layout::Extent;
use crate::{NodeId, Type};

handle! { pub struct SpirvDecorationsId; }

/// The extensions and capabilities that a unit asked for by name and number.
#[derive(Clone, Debug, Default)]
pub struct SpirvRequirements {
    pub extensions: Vec<Name>,
    pub capabilities: Vec<u32>,
}

/// How a decoration or an execution mode takes its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OperandForm {
    Literal,
    Id,
    String,
}

/// A `spirv_decorate` or a `spirv_execution_mode`, in any of their forms.
#[derive(Clone, Debug)]
pub struct SpirvEnumerant {
    pub form: OperandForm,
    pub number: u32,
    pub operands: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpirvInstruction {
    /// The extended instruction set, or `None` for a core opcode.
    pub set: Option<Name>,
    pub id: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvTypeOperand {
    /// A literal's 32 bits.
    Literal(u32),
    String(Name),
    /// The id of a constant of this type, with these bits.
    Constant(Type, u32),
    /// The id of a specialization constant.
    Specialized(NodeId),
    Type(Type),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpirvType {
    pub instruction: SpirvInstruction,
    pub operands: Vec<SpirvTypeOperand>,
    /// Its room in a block, where the shader states that.
    pub extent: Option<Extent>,
}
