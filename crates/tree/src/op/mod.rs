//! Operators: those of the language, and one for each built-in function.
//!
//! Each has one row in `rows`: `Name "dump name" => how it becomes SPIR-V, how it folds;`. Rows stand in groups, each
//! headed by the capabilities that its operators need. An empty dump name is one that glslang lacks.

mod call;
mod fold;
mod lowering;

/// Each file adds its rows to those before, and hands them on to the next.
#[macro_use]
#[rustfmt::skip]
mod rows {
    #[macro_use] mod language;
    #[macro_use] mod arithmetic;
    #[macro_use] mod memory;
    #[macro_use] mod invocations;
    #[macro_use] mod extended_types;
}

use glasswing_spirv::{AmdBallot, AmdGcn, AmdTrinary, Capability, Glsl, GroupOperation, Op as Spv, Scope};

pub use self::call::DeclaredPrecision;
use self::fold::Folding;
pub use self::lowering::{Fenced, Lowering, Place, Places, Reduction, Sampling, Update};

macro_rules! sampling {
    ($($flag:ident)*) => { Sampling::empty()$(.union(Sampling::$flag))* };
}

macro_rules! given_or {
    ($default:expr;) => {
        $default
    };
    ($default:expr; $given:expr) => {
        $given
    };
}

macro_rules! operators {
    ($([$($capability:ident)*] {
        $($(#[$doc:meta])* $variant:ident $dump:literal $(=> $lowering:expr $(, $folding:expr)?)?;)*
    })*) => {
        /// An operator. Built-in functions are operators too, never calls.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($($(#[$doc])* $variant,)*)* }

        impl Op {
            pub const ALL: &[Op] = &[$($(Op::$variant,)*)*];

            /// For `Convert` and `Construct`, the dump goes on to name the types.
            pub fn dump_name(self) -> &'static str {
                match self { $($(Op::$variant => $dump,)*)* }
            }

            pub fn lowering(self) -> Lowering {
                use Lowering::*;
                match self { $($(Op::$variant => given_or!(Language; $($lowering)?),)*)* }
            }

            /// What every use of the operator needs. Some need more for some arguments.
            pub fn capabilities(self) -> &'static [Capability] {
                match self { $($(Op::$variant)|* => &[$(Capability::$capability),*],)* }
            }

            fn folding(self) -> Folding {
                use Folding::*;
                match self { $($(Op::$variant => given_or!(Never; $($($folding)?)?),)*)* }
            }
        }
    };
}

language! {}

impl Op {
    /// The dump's name for a call with `arguments` arguments, as glslang names those with one apart.
    pub fn call_dump_name(self, arguments: usize) -> &'static str {
        match (self, self.dump_name(), arguments) {
            (Op::CreateTensorLayoutNV, _, 1) => "createTensorLayoutNV",
            (Op::CreateTensorViewNV, _, 1) => "createTensorViewNV",
            (Op::ReorderThreadNV | Op::DepthAttachmentReadEXT | Op::StencilAttachmentReadEXT, _, 1) | (_, "", 1) => {
                "ERROR: Bad unary op\n"
            }
            (Op::FragmentMaskFetchAMD, _, 2) | (_, "", _) => "ERROR: Bad aggregation op\n",
            (_, name, _) => name,
        }
    }
}
