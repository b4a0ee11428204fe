//! SPIR-V: its grammar as tables, one module representation, reading, writing, listings and an assembler.
//!
//! - Opcodes and enumerations are integer newtypes with the specification's names (`Op::IAdd`,
//!   `StorageClass::Function`, `Glsl::Sqrt`). Any other value can be held too.
//! - A [`Module`] owns its instructions in one arena. Their order is kept apart, in sections and blocks.
//! - Every operand is tagged as an id or a literal, so ids can be rewritten without knowing the instruction.
//! - A module need not be valid: HLSL is illegal until the optimizer has run.
//!
//! ```
//! use glasswing_spirv::{Capability, Module, Op, Section, Version, operands};
//!
//! let mut module = Module::new(Version::V1_0);
//! module.add_capability(Capability::Shader);
//! let float = module.intern_type(Op::TypeFloat, &operands![32]);
//! let one = module.intern(Op::Constant, float, &operands![1f32.to_bits()]);
//! module.add_with_string(Section::Names, Op::Name, &operands![one], "one", &[]);
//! assert_eq!(module.intern_type(Op::TypeFloat, &operands![32]), float);
//! let words = module.write().unwrap();
//! assert_eq!(Module::read(&words).unwrap().write().unwrap(), words);
//! ```

pub mod assembler;
#[macro_use]
mod grammar;
pub mod listing;
mod merge;
mod module;
mod numbers;
mod operand;
pub mod read;
mod write;

#[rustfmt::skip]
mod generated {
    #[allow(non_upper_case_globals)]
    pub mod names;
    pub mod tables;
}

pub use generated::names::*;
pub use grammar::{Category, Class, Count, Entry, Kind, Outline, Version};
pub use listing::{IdStyle, assembly};
pub use merge::Merger;
pub use module::{Block, Function, Inst, InstId, Module, Section};
pub use operand::{Id, Operand, decode_string, encode_string};
pub use read::{ReadError, words_from_bytes};
pub use write::{MAGIC, WriteError};
