//! Qualifiers. Every node, variable and member has its own copy.

use glasswing_lang::Stage;

use crate::{BuiltIn, LayoutId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Storage {
    /// A local variable or an intermediate value.
    #[default]
    Temporary,
    /// A global variable with no other storage. Results of calls and members of structures have it too.
    Global,
    /// A compile-time constant, or with [`Flags::SPECIALIZATION`] a specialization constant.
    Const,
    /// An input of the stage.
    In,
    /// An output of the stage.
    Out,
    Uniform,
    Buffer,
    Shared,
    ParameterIn,
    ParameterOut,
    ParameterInOut,
    /// A `const` parameter, or a `const` local whose value is not constant.
    ReadOnly,
    RayPayload,
    RayPayloadIn,
    HitAttribute,
    CallableData,
    CallableDataIn,
    HitObjectAttributeNv,
    HitObjectAttributeExt,
    TaskPayloadShared,
    TileImage,
    ResourceHeap,
    SamplerHeap,
    /// `spirv_storage_class`; the layout holds the number.
    Spirv,
}

impl Storage {
    pub fn is_interface(self) -> bool {
        matches!(self, Storage::In | Storage::Out)
    }

    pub fn is_uniform_or_buffer(self) -> bool {
        matches!(self, Storage::Uniform | Storage::Buffer)
    }

    pub fn is_heap(self) -> bool {
        matches!(self, Storage::ResourceHeap | Storage::SamplerHeap)
    }

    /// Whether a call writes to an argument passed for this parameter.
    pub fn is_written_parameter(self) -> bool {
        matches!(self, Storage::ParameterOut | Storage::ParameterInOut)
    }

    /// The GLSL keyword, for messages.
    pub fn keyword(self) -> &'static str {
        match self {
            Storage::Temporary => "local",
            Storage::Global => "global",
            Storage::Const | Storage::ReadOnly => "const",
            Storage::In | Storage::ParameterIn => "in",
            Storage::Out | Storage::ParameterOut => "out",
            Storage::ParameterInOut => "inout",
            Storage::Uniform => "uniform",
            Storage::Buffer => "buffer",
            Storage::Shared => "shared",
            Storage::RayPayload => "rayPayloadEXT",
            Storage::RayPayloadIn => "rayPayloadInEXT",
            Storage::HitAttribute => "hitAttributeEXT",
            Storage::CallableData => "callableDataEXT",
            Storage::CallableDataIn => "callableDataInEXT",
            Storage::HitObjectAttributeNv => "hitObjectAttributeNV",
            Storage::HitObjectAttributeExt => "hitObjectAttributeEXT",
            Storage::TaskPayloadShared => "taskPayloadSharedEXT",
            Storage::TileImage => "tileImageEXT",
            Storage::ResourceHeap => "resourceheap",
            Storage::SamplerHeap => "samplerheap",
            Storage::Spirv => "spirv_storage_class",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    #[default]
    None,
    Low,
    Medium,
    High,
}

bitflags::bitflags! {
    /// The qualifiers that are present or absent.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u64 {
        const INVARIANT = 1;
        /// `precise`, on a variable and on each operation that feeds it.
        const NO_CONTRACTION = 1 << 1;
        const CENTROID = 1 << 2;
        const SMOOTH = 1 << 3;
        const FLAT = 1 << 4;
        const NO_PERSPECTIVE = 1 << 5;
        const EXPLICIT_INTERPOLATION = 1 << 6;
        const PER_VERTEX_NV = 1 << 7;
        const PER_VERTEX_EXT = 1 << 8;
        const PER_PRIMITIVE = 1 << 9;
        const PER_VIEW = 1 << 10;
        const PER_TASK = 1 << 11;
        const PATCH = 1 << 12;
        const SAMPLE = 1 << 13;
        const COHERENT = 1 << 14;
        const DEVICE_COHERENT = 1 << 15;
        const QUEUE_FAMILY_COHERENT = 1 << 16;
        const WORKGROUP_COHERENT = 1 << 17;
        const SUBGROUP_COHERENT = 1 << 18;
        const SHADER_CALL_COHERENT = 1 << 19;
        const NON_PRIVATE = 1 << 20;
        const VOLATILE = 1 << 21;
        const NON_TEMPORAL = 1 << 22;
        const RESTRICT = 1 << 23;
        const READ_ONLY = 1 << 24;
        const WRITE_ONLY = 1 << 25;
        const SPECIALIZATION = 1 << 26;
        const NON_UNIFORM = 1 << 27;
        /// Initialized with `= {}`.
        const NULL_INITIALIZED = 1 << 28;
        const SPIRV_BY_REFERENCE = 1 << 29;
        const SPIRV_LITERAL = 1 << 30;
        /// An input or output such as `gl_Position`, whose storage the dump names after the built-in.
        const OWN_STORAGE_NAME = 1 << 31;
        /// A constant node written as a literal.
        const LITERAL = 1 << 32;
        /// A member that the redeclaration of a built-in block left out. It keeps its index, and is not emitted.
        const HIDDEN = 1 << 33;
        /// The default uniform block or an atomic counter block of the relaxed Vulkan rules.
        const DEFAULT_BLOCK = 1 << 34;

        const INTERPOLATION = Self::SMOOTH.bits() | Self::FLAT.bits() | Self::NO_PERSPECTIVE.bits()
            | Self::EXPLICIT_INTERPOLATION.bits();
        const PER_VERTEX = Self::PER_VERTEX_NV.bits() | Self::PER_VERTEX_EXT.bits();
        const AUXILIARY = Self::CENTROID.bits() | Self::PATCH.bits() | Self::SAMPLE.bits() | Self::PER_VERTEX.bits();
        const ANY_COHERENT = Self::COHERENT.bits() | Self::DEVICE_COHERENT.bits() | Self::QUEUE_FAMILY_COHERENT.bits()
            | Self::WORKGROUP_COHERENT.bits() | Self::SUBGROUP_COHERENT.bits() | Self::SHADER_CALL_COHERENT.bits();
        const MEMORY = Self::ANY_COHERENT.bits() | Self::NON_PRIVATE.bits() | Self::VOLATILE.bits()
            | Self::NON_TEMPORAL.bits() | Self::RESTRICT.bits() | Self::READ_ONLY.bits() | Self::WRITE_ONLY.bits();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub flags: Flags,
    /// Read it with [`Unit::layout`](crate::Unit::layout).
    pub layout: Option<LayoutId>,
    pub storage: Storage,
    pub precision: Precision,
    pub built_in: Option<BuiltIn>,
}

impl Qualifiers {
    pub const TEMPORARY: Qualifiers = Qualifiers::new(Storage::Temporary);
    pub const CONST: Qualifiers = Qualifiers::new(Storage::Const);

    pub const fn new(storage: Storage) -> Qualifiers {
        Qualifiers { flags: Flags::empty(), layout: None, storage, precision: Precision::None, built_in: None }
    }

    pub const fn with_precision(self, precision: Precision) -> Qualifiers {
        Qualifiers { precision, ..self }
    }

    pub const fn with(self, flags: Flags) -> Qualifiers {
        Qualifiers { flags: self.flags.union(flags), ..self }
    }

    /// Whether any of `flags` is set.
    pub const fn has(self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    /// A compile-time or a specialization constant.
    pub fn is_constant(self) -> bool {
        self.storage == Storage::Const || self.is_specialization()
    }

    pub fn is_specialization(self) -> bool {
        self.has(Flags::SPECIALIZATION)
    }

    /// Whether an input or an output is an array with one element for each vertex, or each primitive of a mesh.
    pub fn is_per_vertex(self, stage: Stage) -> bool {
        match (stage, self.storage) {
            (Stage::Geometry, Storage::In) => true,
            (Stage::TessControl, Storage::In | Storage::Out) | (Stage::TessEvaluation, Storage::In) => {
                !self.has(Flags::PATCH)
            }
            (Stage::Fragment, Storage::In) => self.has(Flags::PER_VERTEX),
            (Stage::Mesh, Storage::Out) => !self.has(Flags::PER_TASK),
            _ => false,
        }
    }

    /// A constant whose value is known now.
    pub fn is_folded(self) -> bool {
        self.storage == Storage::Const && !self.is_specialization()
    }
}
