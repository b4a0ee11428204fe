//! The rows of the generated tables, and look-ups in them.

use std::cmp::Ordering;

use glasswing_base::{Diagnostics, Span};
use glasswing_lang::{Client, Dialect, Limit, Profile, Stages, Target};
use glasswing_tree::{BuiltIn, Flags, Op, Precision, Storage, Type};

use crate::Site;
use crate::generated::{CONDITIONS, FUNCTIONS, MEMBERS, TEXT, VARIABLES, gate};

/// The start and length of a name in `TEXT`.
#[derive(Clone, Copy)]
pub struct Text(pub u16, pub u8);

impl Text {
    pub fn get(self) -> &'static str {
        &TEXT[self.0.into()..][..self.1.into()]
    }

    /// Names mostly differ in their first bytes, which is too soon for a call of `memcmp` to pay.
    fn compare(self, name: &str) -> Ordering {
        TEXT.as_bytes()[self.0.into()..][..self.1.into()].iter().cmp(name.as_bytes())
    }
}

pub struct Condition {
    /// The first and last version for core, for compatibility and for ES.
    pub versions: [[u16; 2]; 3],
    pub stages: u16,
    /// Bits 0 to 3 stand for no target, OpenGL, Vulkan and relaxed Vulkan.
    pub targets: u8,
    /// The numbers of the gates that a use must pass; 0 for none.
    pub gates: [u8; 3],
}

impl Condition {
    pub fn at(index: u16) -> &'static Condition {
        &CONDITIONS[usize::from(index)]
    }

    #[inline]
    pub fn is_visible(&self, dialect: &Dialect) -> bool {
        let [first, last] = self.versions[match dialect.profile {
            Profile::None | Profile::Core => 0,
            Profile::Compatibility => 1,
            Profile::Es => 2,
        }];
        let target = match dialect.target {
            None => 1,
            Some(Target { client: Client::OpenGl | Client::Universal, .. }) => 2,
            Some(Target { relaxed: false, .. }) => 4,
            Some(_) => 8,
        };
        (first..=last).contains(&dialect.version)
            && Stages(self.stages).contains(dialect.stage)
            && self.targets & target != 0
    }

    pub fn is_open(&self, dialect: &Dialect) -> bool {
        self.gates.into_iter().map_while(gate).all(|gate| dialect.allows(&gate))
    }

    /// Reports the first gate that refuses `name`.
    #[inline]
    pub fn require(&self, name: &str, dialect: &Dialect, span: Span, diagnostics: &mut Diagnostics) -> bool {
        self.gates
            .into_iter()
            .map_while(gate)
            .all(|gate| dialect.require(&gate, format_args!("`{name}`"), span, diagnostics))
    }
}

/// The overloads are `len` pairs at `start` in `OVERLOADS`: a condition, and a place in `SIGNATURES`. That holds the
/// number of parameters, and then the result and the parameters as places in `PARAMETERS`.
pub struct FunctionRow {
    pub name: Text,
    pub op: Op,
    pub start: u16,
    pub len: u16,
}

pub fn function_index(name: &str) -> Option<usize> {
    FUNCTIONS.binary_search_by(|row| row.name.compare(name)).ok()
}

#[derive(Clone, Copy)]
pub enum Content {
    Plain(Type),
    /// A place in `RECORDS`. A block that is no array has no name, and the row is for one of its members.
    Record(u8),
}

#[derive(Clone, Copy)]
pub enum Extent {
    None,
    Open,
    Fixed(u8),
    Limit(Limit),
}

#[derive(Clone, Copy)]
pub enum Meaning {
    None,
    BuiltIn(BuiltIn),
    Number(i32),
    /// One for each component.
    Limits([Limit; 3]),
    /// An ordinary output at location 0.
    FirstOutput,
    /// Another name for this variable.
    Alias(Text),
}

pub struct VariableRow {
    pub name: Text,
    pub condition: u16,
    pub content: Content,
    /// Array sizes, outermost first.
    pub extents: [Extent; 2],
    pub storage: Storage,
    pub flags: Flags,
    pub precision: Stated,
    pub meaning: Meaning,
}

impl VariableRow {
    pub fn find(name: &str, dialect: &Dialect) -> Option<&'static VariableRow> {
        if !name.starts_with("gl_") {
            return None;
        }
        let first = VARIABLES.partition_point(|row| row.name.compare(name).is_lt());
        VARIABLES[first..].iter().take_while(|row| row.name.get() == name).find(|row| row.is_visible(dialect))
    }

    pub fn is_visible(&self, dialect: &Dialect) -> bool {
        Condition::at(self.condition).is_visible(dialect)
    }
}

/// A structure or a block, whose members are `len` rows at `start` in `MEMBERS`.
pub struct RecordRow {
    pub name: Text,
    pub condition: u16,
    pub is_block: bool,
    pub start: u8,
    pub len: u8,
}

impl RecordRow {
    pub fn members(&self, dialect: &Dialect) -> impl Iterator<Item = &'static VariableRow> {
        MEMBERS[self.start.into()..][..self.len.into()].iter().filter(|row| row.is_visible(dialect))
    }
}

/// A precision on the desktop, and in ES.
pub type Stated = [Precision; 2];

impl Site<'_> {
    pub(crate) fn precision(&self, stated: Stated) -> Precision {
        if self.obeys_precision { stated[usize::from(self.unit.dialect.is_es())] } else { Precision::None }
    }
}

/// The names that the generated tables use.
pub mod vocabulary {
    pub use glasswing_lang::{Extension::*, Gate, Limit};
    pub use glasswing_tree::SamplerKind::{Attachment, Combined, Image, Subpass, Texture};
    pub use glasswing_tree::Storage::{Const, Global, In, Out, ParameterIn, ParameterInOut, ParameterOut, Uniform};
    pub use glasswing_tree::{BuiltIn, Dim, Family, Flags, Op, Opaque, Precision as P, Scalar::*, Type};
    use glasswing_tree::{Sampler, SamplerKind, Scalar, Storage};

    use super::Stated;
    pub use super::{Condition, Content, Extent, FunctionRow, Meaning, RecordRow, Text, VariableRow};
    pub use crate::parameter::{Parameter, Pattern};

    macro_rules! flags {
        ($($flag:ident)*) => { Flags::empty()$(.union(Flags::$flag))* };
    }
    pub(crate) use flags;

    pub const fn sampler(kind: SamplerKind, scalar: Scalar, dim: Dim, traits: [bool; 3]) -> Type {
        let [multisampled, arrayed, shadow] = traits;
        Type::sampler(Sampler { multisampled, arrayed, shadow, ..Sampler::new(kind, scalar, dim) })
    }

    pub const fn parameter(ty: Type, pattern: Pattern, storage: Storage, flags: Flags, precision: Stated) -> Parameter {
        Parameter { ty, storage, flags, pattern, precision }
    }

    #[allow(clippy::too_many_arguments)]
    pub const fn variable(
        name: Text,
        condition: u16,
        content: Content,
        extents: [Extent; 2],
        storage: Storage,
        flags: Flags,
        precision: Stated,
        meaning: Meaning,
    ) -> VariableRow {
        VariableRow { name, condition, content, extents, storage, flags, precision, meaning }
    }
}
