//! What the grammar says of each opcode and enumerant, read from the generated tables.

use crate::generated::tables::{ALIASES, KINDS, LISTS, ROWS, TEXT};
use crate::{Capability, Op, Scope};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// What can be known of an instruction's words without walking its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub has_type: bool,
    pub has_result: bool,
    /// How many operands may follow, if all of them are plain ids.
    pub plain_ids: Option<std::ops::RangeInclusive<usize>>,
}

/// The row of each opcode of the core specification, or `u16::MAX`. Most instructions are found here at once.
static CORE_ROWS: [u16; 512] = {
    let mut rows = [u16::MAX; 512];
    let mut row = 0;
    while (ROWS[row][0] as usize) < rows.len() {
        rows[ROWS[row][0] as usize] = row as u16;
        row += 1;
    }
    rows
};

#[inline]
fn range(reference: u32) -> std::ops::Range<usize> {
    let start = (reference >> 8) as usize;
    start..start + (reference & 0xff) as usize
}

impl Kind {
    #[inline]
    pub fn category(self) -> Category {
        KINDS[self.0 as usize].0
    }

    pub fn name(self) -> &'static str {
        &TEXT[range(KINDS[self.0 as usize].1)]
    }

    fn rows(self) -> &'static [[u32; 7]] {
        let (_, _, first, end) = KINDS[self.0 as usize];
        &ROWS[first as usize..end as usize]
    }

    /// The row of one value, or of one bit of a mask.
    #[inline]
    pub fn entry(self, value: u32) -> Option<Entry> {
        match CORE_ROWS.get(value as usize) {
            Some(&row) if self == Self::Op => ROWS.get(usize::from(row)).map(Entry),
            _ => self.search(value),
        }
    }

    fn search(self, value: u32) -> Option<Entry> {
        let rows = self.rows();
        // Most enumerations start without gaps.
        if let Some(row) = rows.get(value as usize).filter(|row| row[0] == value) {
            return Some(Entry(row));
        }
        rows.binary_search_by_key(&value, |row| row[0]).ok().map(|index| Entry(&rows[index]))
    }

    pub fn entries(self) -> impl Iterator<Item = Entry> {
        self.rows().iter().map(Entry)
    }

    /// Every name of every entry, those that it had as an extension included.
    pub fn spellings(self) -> impl Iterator<Item = (&'static str, Entry)> {
        let (_, _, first, end) = KINDS[self.0 as usize];
        let aliases = ALIASES.iter().filter(move |(row, _)| (first..end).contains(row));
        let aliases = aliases.map(|&(row, name)| (&TEXT[range(name)], Entry(&ROWS[usize::from(row)])));
        self.entries().map(|entry| (entry.name(), entry)).chain(aliases)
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
            "DebugInfo" => Self::OldDebugInfo,
            "OpenCL.DebugInfo.100" => Self::OpenClDebugInfo,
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
pub struct Entry(&'static [u32; 7]);

impl Entry {
    pub fn value(self) -> u32 {
        self.0[0]
    }

    /// The specification's name; an opcode's starts with `Op`.
    pub fn name(self) -> &'static str {
        &TEXT[range(self.0[1])]
    }

    #[inline]
    pub fn class(self) -> Class {
        Class((self.0[2] >> 8) as u8)
    }

    /// The first version that has it without an extension, if any does.
    #[inline]
    pub fn version(self) -> Option<Version> {
        let minor = self.0[2] as u8;
        (minor != 0xff).then_some(Version::new(1, minor))
    }

    /// The last version that has it, if it was removed.
    #[inline]
    pub fn last_version(self) -> Option<Version> {
        let minor = (self.0[2] >> 16) as u8;
        (minor != 0xff).then_some(Version::new(1, minor))
    }

    #[inline]
    pub fn outline(self) -> Outline {
        let [has_type, has_result, least_and_one, most] = self.0[6].to_le_bytes();
        let most = if most == u8::MAX { usize::MAX } else { usize::from(most) };
        let plain_ids = least_and_one.checked_sub(1).map(|least| usize::from(least)..=most);
        Outline { has_type: has_type != 0, has_result: has_result != 0, plain_ids }
    }

    /// Whether every module may use it: it needs no capability, no extension and no particular version.
    #[inline]
    pub fn is_unconditional(self) -> bool {
        self.0[2] & 0xff_00ff == 0xff_0000 && self.0[3] as u8 == 0
    }

    /// Any one of these enables it. For a capability, these are the ones that it implies.
    #[inline]
    pub fn capabilities(self) -> impl ExactSizeIterator<Item = Capability> {
        LISTS[range(self.0[3])].iter().map(|&value| Capability(value))
    }

    /// Any one of these brings it to a module older than [`version`](Self::version).
    pub fn extensions(self) -> impl ExactSizeIterator<Item = &'static str> {
        LISTS[range(self.0[4])].iter().map(|&name| &TEXT[range(name)])
    }

    /// An instruction's operands, result type and result included, or an enumerant's parameters.
    #[inline]
    pub fn operands(self) -> impl DoubleEndedIterator<Item = (Kind, Count)> {
        const COUNTS: [Count; 3] = [Count::One, Count::Optional, Count::Any];
        LISTS[range(self.0[5])].iter().map(|&item| (Kind(item as u8), COUNTS[item as usize >> 8]))
    }
}

impl Op {
    /// Whether this instruction ends a block.
    #[inline]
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

impl Scope {
    /// What `coherent` and a plain atomic operation mean. Under Vulkan's memory model, `Device` needs a capability.
    pub fn of_device(has_vulkan_memory_model: bool) -> Scope {
        if has_vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }
}
