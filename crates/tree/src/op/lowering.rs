//! The ways in which a built-in function becomes SPIR-V.

use glasswing_spirv::{AmdBallot, AmdGcn, AmdTrinary, Glsl, GroupOperation, Op as Spv, Scope};

use crate::{Dim, Op, Sampler, Scalar, Storage, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// Not a built-in function.
    Language,
    /// SPIR-V has nothing for it.
    Missing,
    /// The emitter has code for this one operator.
    Special,
    /// One instruction, with the arguments as its operands. A ray query or a hit object goes by pointer. If the
    /// function returns nothing but the instruction has a result, the last argument receives it.
    Core(Spv),
    /// One instruction for a signed first argument, and another for an unsigned one.
    Integer(Spv, Spv),
    Derivative(Spv),
    /// An instruction of `GLSL.std.450`.
    Standard(Glsl),
    /// Instructions of `GLSL.std.450` for float, signed and unsigned arguments. Scalars among vectors are repeated.
    Typed([Glsl; 3]),
    /// A binary operator of the language, applied to each component.
    Operator(Op),
    /// An instruction with two results, which go to the function's result and its `out` arguments.
    Pair(Spv),
    /// An instruction of `GLSL.std.450` that takes a pointer to an input.
    Interpolate(Glsl),
    /// The float instruction; the unsigned and the signed one follow it.
    Trinary(AmdTrinary),
    Gcn(AmdGcn),
    Ballot(AmdBallot),
    Texture(Sampling),
    /// `OpImageGatherQCOM` with this mode.
    GatherMode(Sampling, u32),
    Footprint(Sampling),
    /// One instruction whose textures need decorations.
    Filter(Spv),
    Image(Sampling),
    Query(Spv),
    /// A read from a tile image.
    Attachment(Spv),
    Atomic(Update),
    ImageAtomic(Update),
    /// A memory barrier.
    Fence(Scope, Fenced),
    /// A control barrier, with the scopes of execution and of memory.
    Sync(Scope, Scope, Fenced),
    /// One instruction with the subgroup's scope before the arguments.
    Subgroup(Spv),
    /// An `OpGroupNonUniform*` reduction or scan.
    Group(Reduction, GroupOperation),
    /// `OpGroupNonUniformQuadSwap` in this direction.
    QuadSwap(u32),
    /// One instruction for each component of the first argument.
    PerComponent(Spv),
    /// An `OpGroup*` reduction or scan, for each component.
    Invocations(Reduction, GroupOperation),
    /// An `OpGroup*NonUniformAMD` reduction or scan, for each component.
    Active(Reduction, GroupOperation),
    /// `OpReadClockKHR`.
    Timer(Scope),
    /// As `Core`, but one `int` argument is the location of a variable, which takes its place.
    Located(Spv, Place),
    /// An instruction without operands, whose type says it all.
    Create(Spv),
    /// An operation on cooperative types or tensors, with code of its own in the emitter.
    Cooperative,
}

bitflags::bitflags! {
    /// The form of a texture or image function. Its arguments come in the order of these flags.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Sampling: u16 {
        const PROJECT = 1;
        /// Takes integer coordinates, and a level or a sample if the texture has them.
        const FETCH = 1 << 1;
        const GATHER = 1 << 2;
        const LOD = 1 << 3;
        const GRAD = 1 << 4;
        const OFFSET = 1 << 5;
        const OFFSETS = 1 << 6;
        const CLAMP = 1 << 7;
        /// Returns a residency code, and gives the texel through an `out` argument.
        const SPARSE = 1 << 8;
        const STORE = 1 << 9;
    }
}

/// Which argument of a texture function is which. The texture is first, and the coordinate second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Places {
    /// The reference of a comparison, unless the coordinate holds it.
    pub reference: Option<usize>,
    pub lod: Option<usize>,
    pub sample: Option<usize>,
    /// The first of two.
    pub gradients: Option<usize>,
    pub offset: Option<usize>,
    pub clamp: Option<usize>,
    pub texel: Option<usize>,
    pub component: Option<usize>,
    pub bias: Option<usize>,
}

impl Sampling {
    /// The places among `count` arguments of a function that reads `sampler` at a `coordinate`.
    pub fn places(self, sampler: Sampler, coordinate: Type, count: usize) -> Places {
        let mut next = 2;
        let mut take = |is_there: bool, len: usize| {
            let place = (is_there && next < count).then_some(next)?;
            next += len;
            Some(place)
        };
        let (fetches, gathers) = (self.contains(Sampling::FETCH), self.contains(Sampling::GATHER));
        let is_full = sampler.dim == Dim::Cube && sampler.arrayed;
        let is_apart = gathers || is_full || coordinate.component() == Some(Scalar::Float16);
        let has_levels = !sampler.multisampled && !matches!(sampler.dim, Dim::Rect | Dim::Buffer);
        Places {
            reference: take(sampler.shadow && is_apart && !fetches, 1),
            lod: take(self.contains(Sampling::LOD) || (fetches && has_levels), 1),
            sample: take(sampler.multisampled, 1),
            gradients: take(self.contains(Sampling::GRAD), 2),
            offset: take(self.intersects(Sampling::OFFSET | Sampling::OFFSETS), 1),
            clamp: take(self.contains(Sampling::CLAMP), 1),
            texel: take(self.contains(Sampling::SPARSE), 1),
            component: take(gathers && !sampler.shadow, 1),
            bias: take(true, 1),
        }
    }
}

/// What an atomic operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompSwap,
    Load,
    Store,
    Increment,
    /// Gives the new value, where all others give the old.
    Decrement,
}

impl Update {
    /// How many values follow the memory among the arguments.
    pub fn value_count(self) -> usize {
        match self {
            Update::Load | Update::Increment | Update::Decrement => 0,
            Update::CompSwap => 2,
            _ => 1,
        }
    }
}

/// The memory that a barrier orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fenced {
    All,
    Counters,
    Buffers,
    Images,
    Shared,
    /// Buffers and images.
    Device,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
    BitCount,
}

/// The kind of variable that a ray tracing function names by its location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Payload,
    CallableData,
    HitAttribute,
}

impl Place {
    pub fn holds(self, storage: Storage) -> bool {
        match self {
            Place::Payload => matches!(storage, Storage::RayPayload | Storage::RayPayloadIn),
            Place::CallableData => matches!(storage, Storage::CallableData | Storage::CallableDataIn),
            Place::HitAttribute => matches!(storage, Storage::HitObjectAttributeNv | Storage::HitObjectAttributeExt),
        }
    }

    /// Which of the `count` arguments of `op` is the location.
    pub fn argument(op: Op, count: usize) -> usize {
        if op == Op::HitObjectRecordFromQueryEXT { 3 } else { count - 1 }
    }
}
