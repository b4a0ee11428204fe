//! What the grammar says of each opcode and enumerant, read from the generated tables.

use crate::generated::tables::{KINDS, LISTS, ROWS, TEXT};
use crate::{Capability, Op};

/// Declares an enumeration as an integer newtype.
macro_rules! values {
    ($name:ident) => {
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The grammar's row for this value, if it has one.
            #[inline]
            pub fn entry(self) -> Option<$crate::Entry> {
                Kind::$name.entry(self.0)
            }
        }

        impl From<$name> for $crate::Operand {
            #[inline]
            fn from(value: $name) -> Self {
                Self::Literal(value.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                Kind::$name.describe(self.0, f)
            }
        }
    };
}

/// Declares a bit mask as an integer newtype.
macro_rules! bits {
    ($name:ident) => {
        values!($name);

        impl $name {
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            #[inline]
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}

/// A SPIR-V version, as the header's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32);

impl Version {
    pub const V1_0: Self = Self::new(1, 0);
    pub const V1_1: Self = Self::new(1, 1);
    pub const V1_2: Self = Self::new(1, 2);
    pub const V1_3: Self = Self::new(1, 3);
    pub const V1_4: Self = Self::new(1, 4);
    pub const V1_5: Self = Self::new(1, 5);
    pub const V1_6: Self = Self::new(1, 6);

    pub const fn new(major: u8, minor: u8) -> Self {
        Self((major as u32) << 16 | (minor as u32) << 8)
    }

    pub const fn major(self) -> u8 {
        (self.0 >> 16) as u8
    }

    pub const fn minor(self) -> u8 {
        (self.0 >> 8) as u8
    }
}

/// A kind of operand, or a set of instructions (`Kind::Op`, `Kind::Glsl`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(pub(crate) u8);

/// The chapter of the specification that an opcode belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(pub(crate) u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Instructions,
    Bits,
    Values,
    Id,
    Literal,
    Pair,
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Any,
}

fn range(reference: u32) -> std::ops::Range<usize> {
    let start = (reference >> 8) as usize;
    start..start + (reference & 0xff) as usize
}

impl Kind {
    pub fn category(self) -> Category {
        KINDS[self.0 as usize].0
    }

    pub fn name(self) -> &'static str {
        &TEXT[range(KINDS[self.0 as usize].1)]
    }

    fn rows(self) -> &'static [[u32; 6]] {
        let (_, _, first, end) = KINDS[self.0 as usize];
        &ROWS[first as usize..end as usize]
    }

    /// The row of one value, or of one bit of a mask.
    pub fn entry(self, value: u32) -> Option<Entry> {
        let rows = self.rows();
        rows.binary_search_by_key(&value, |row| row[0]).ok().map(|index| Entry(&rows[index]))
    }

    pub fn entries(self) -> impl Iterator<Item = Entry> {
        self.rows().iter().map(Entry)
    }

    /// The extended instruction set that `OpExtInstImport` calls `name`.
    pub fn of_import(name: &str) -> Option<Self> {
        Some(match name {
            "GLSL.std.450" => Self::Glsl,
            "NonSemantic.DebugPrintf" => Self::DebugPrintf,
            "NonSemantic.DebugBreak" => Self::DebugBreak,
            "SPV_AMD_gcn_shader" => Self::AmdGcn,
            "SPV_AMD_shader_ballot" => Self::AmdBallot,
            "SPV_AMD_shader_explicit_vertex_parameter" => Self::AmdVertexParameter,
            "SPV_AMD_shader_trinary_minmax" => Self::AmdTrinary,
            _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => Self::DebugInfo,
            _ => return None,
        })
    }

    pub(crate) fn describe(self, value: u32, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.entry(value) {
            Some(entry) => f.write_str(entry.name()),
            None => write!(f, "{}({value})", self.name()),
        }
    }
}

/// The grammar's row for an opcode, an enumerant or an extended instruction.
#[derive(Clone, Copy, Debug)]
pub struct Entry(&'static [u32; 6]);

impl Entry {
    pub fn value(self) -> u32 {
        self.0[0]
    }

    /// The specification's name; an opcode's starts with `Op`.
    pub fn name(self) -> &'static str {
        &TEXT[range(self.0[1])]
    }

    pub fn class(self) -> Class {
        Class((self.0[2] >> 8) as u8)
    }

    /// The first version that has it without an extension, if any does.
    pub fn version(self) -> Option<Version> {
        let minor = self.0[2] as u8;
        (minor != 0xff).then_some(Version::new(1, minor))
    }

    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub fn capabilities(self) -> impl ExactSizeIterator<Item = Capability> {
        LISTS[range(self.0[3])].iter().map(|&value| Capability(value))
    }

    /// Any one of these brings it to a module older than [`version`](Self::version).
    pub fn extensions(self) -> impl ExactSizeIterator<Item = &'static str> {
        LISTS[range(self.0[4])].iter().map(|&name| &TEXT[range(name)])
    }

    /// An instruction's operands, result type and result included, or an enumerant's parameters.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = (Kind, Count)> {
        const COUNTS: [Count; 3] = [Count::One, Count::Optional, Count::Any];
        LISTS[range(self.0[5])].iter().map(|&item| (Kind(item as u8), COUNTS[item as usize >> 8]))
    }
}

impl Op {
    /// Whether this instruction ends a block.
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Op::Branch
                | Op::BranchConditional
                | Op::Switch
                | Op::Return
                | Op::ReturnValue
                | Op::Unreachable
                | Op::Kill
                | Op::TerminateInvocation
                | Op::IgnoreIntersectionKHR
                | Op::TerminateRayKHR
                | Op::EmitMeshTasksEXT
                | Op::AbortKHR
        )
    }
}
