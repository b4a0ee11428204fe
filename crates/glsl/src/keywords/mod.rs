//! Which words are keywords, and from which version or extension on.

mod types;

use glasswing_lang::Extension::*;
use glasswing_lang::Stage::*;
use glasswing_lang::{Dialect, Gate};
use glasswing_tree::{BranchKind, Family, Flags, OperandForm, Precision, Scalar, Storage, Type};

use crate::features::{MESH, RAY_STAGES, TESSELLATION};

pub use self::types::spellings;

/// What a keyword means to the parser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Type(Type),
    /// A type that takes `<...>`. NVIDIA's matrices name the kind of their components in the keyword.
    Generic(Family, Option<Scalar>),
    Struct,
    Storage(Storage),
    Attribute,
    Varying,
    Flag(Flags),
    Precision(Precision),
    Layout,
    Subroutine,
    DefaultPrecision,
    If,
    Else,
    Switch,
    While,
    Do,
    For,
    Branch(BranchKind),
    Bool(bool),
    /// A value of `yuvCscStandardEXT`.
    YuvStandard(u8),
    SpirvInstruction,
    SpirvExecutionMode(OperandForm),
    SpirvDecorate(OperandForm),
    SpirvStorageClass,
    SpirvType,
    /// Kept for future use.
    Reserved,
}

#[derive(Clone, Copy, Debug)]
pub struct Keyword {
    pub word: Word,
    /// Where it is a keyword. Elsewhere it is a name like any other, unless it is reserved.
    pub gate: Gate,
    reserved: Reserved,
}

/// The first versions in which the word is an error where its gate is shut.
#[derive(Clone, Copy, Debug)]
struct Reserved {
    desktop: u16,
    es: u16,
}

const NEVER: u16 = Gate::NEVER;

impl Keyword {
    fn new(word: Word, gate: Gate) -> Keyword {
        Keyword { word, gate, reserved: Reserved { desktop: NEVER, es: NEVER } }
    }

    fn reserved(self, desktop: u16, es: u16) -> Keyword {
        Keyword { reserved: Reserved { desktop, es }, ..self }
    }

    pub fn is_reserved(&self, dialect: &Dialect) -> bool {
        dialect.at_least(self.reserved.desktop, self.reserved.es)
    }

    pub fn find(text: &str) -> Option<Keyword> {
        statement_word(text).or_else(|| qualifier(text)).or_else(|| types::find(text))
    }
}

const INTRINSICS: Gate = Gate::extension(&[EXT_spirv_intrinsics]);

fn statement_word(text: &str) -> Option<Keyword> {
    let always = |word| Keyword::new(word, Gate::OPEN);
    let branch = |kind, gate| Keyword::new(Word::Branch(kind), gate);
    let yuv = |value| Keyword::new(Word::YuvStandard(value), Gate::extension(&[EXT_YUV_target]));
    Some(match text {
        "if" => always(Word::If),
        "else" => always(Word::Else),
        "while" => always(Word::While),
        "do" => always(Word::Do),
        "for" => always(Word::For),
        "struct" => always(Word::Struct),
        "true" => always(Word::Bool(true)),
        "false" => always(Word::Bool(false)),
        "switch" => Keyword::new(Word::Switch, Gate::since(130, 300)).reserved(0, 0),
        "case" => branch(BranchKind::Case, Gate::OPEN),
        "default" => branch(BranchKind::Default, Gate::since(130, 300)).reserved(0, 0),
        "return" => branch(BranchKind::Return, Gate::OPEN),
        "break" => branch(BranchKind::Break, Gate::OPEN),
        "continue" => branch(BranchKind::Continue, Gate::OPEN),
        "discard" => branch(BranchKind::Discard, Gate::OPEN),
        "demote" => branch(BranchKind::Demote, Gate::extension(&[EXT_demote_to_helper_invocation])),
        "terminateInvocation" => branch(BranchKind::TerminateInvocation, Gate::extension(&[EXT_terminate_invocation])),
        "terminateRayEXT" => branch(BranchKind::TerminateRay, Gate::extension(&[EXT_ray_tracing])),
        "ignoreIntersectionEXT" => branch(BranchKind::IgnoreIntersection, Gate::extension(&[EXT_ray_tracing])),
        "precision" => Keyword::new(Word::DefaultPrecision, PRECISION),
        "itu_601" => yuv(0),
        "itu_601_full_range" => yuv(1),
        "itu_709" => yuv(2),
        "spirv_instruction" => Keyword::new(Word::SpirvInstruction, INTRINSICS),
        "spirv_execution_mode" => Keyword::new(Word::SpirvExecutionMode(OperandForm::Literal), INTRINSICS),
        "spirv_execution_mode_id" => Keyword::new(Word::SpirvExecutionMode(OperandForm::Id), INTRINSICS),
        "spirv_type" => Keyword::new(Word::SpirvType, INTRINSICS),

        "superp" => Keyword::new(Word::Reserved, Gate::since(130, 0)),
        // Later it is the name of a layout.
        "packed" => Keyword::new(Word::Reserved, Gate::OPEN.until(140, 300)),
        "resource" => Keyword::new(Word::Reserved, Gate::since(420, 300)),
        "inline" | "noinline" | "active" | "asm" | "cast" | "class" | "common" | "enum" | "extern" | "external"
        | "filter" | "fixed" | "fvec2" | "fvec3" | "fvec4" | "goto" | "half" | "hvec2" | "hvec3" | "hvec4"
        | "input" | "interface" | "long" | "namespace" | "output" | "partition" | "public" | "sampler3DRect"
        | "short" | "sizeof" | "static" | "template" | "this" | "typedef" | "union" | "unsigned" | "using" => {
            always(Word::Reserved)
        }
        _ => return None,
    })
}

const PRECISION: Gate = Gate::since(130, 0).or_desktop(&[NV_desktop_lowp_mediump]);

fn qualifier(text: &str) -> Option<Keyword> {
    const MEMORY: Gate = Gate::since(420, 310).or_desktop(&[ARB_shader_image_load_store]);
    const SCOPED: Gate = Gate::extension(&[KHR_memory_scope_semantics]);
    const RAYS: Gate = Gate::extension(&[EXT_ray_tracing]);
    const RAYS_OR_QUERIES: Gate = Gate::extension(&[EXT_ray_tracing, EXT_ray_query]);
    const RAYS_NV: Gate = Gate::extension(&[NV_ray_tracing]);
    const HEAPS: Gate = Gate::extension(&[EXT_structured_descriptor_heap]);
    const MESH_NV: Gate = Gate::extension(&[NV_mesh_shader]);
    let storage = |storage, gate| Keyword::new(Word::Storage(storage), gate);
    let flag = |flag, gate| Keyword::new(Word::Flag(flag), gate);
    let scoped = |scope| flag(scope, SCOPED).reserved(420, 300);
    Some(match text {
        "const" => storage(Storage::Const, Gate::OPEN),
        "in" => storage(Storage::ParameterIn, Gate::OPEN),
        "out" => storage(Storage::ParameterOut, Gate::OPEN),
        "inout" => storage(Storage::ParameterInOut, Gate::OPEN),
        "uniform" => storage(Storage::Uniform, Gate::OPEN),
        "buffer" => storage(Storage::Buffer, Gate::since(430, 310).or_desktop(&[ARB_shader_storage_buffer_object])),
        "shared" => storage(Storage::Shared, Gate::since(140, 300)),
        "attribute" => Keyword::new(Word::Attribute, Gate::OPEN.removed(420, 300).only(&[Vertex])).reserved(0, 0),
        "varying" => Keyword::new(Word::Varying, Gate::OPEN.removed(420, 300)).reserved(0, 0),
        "rayPayloadEXT" => storage(Storage::RayPayload, RAYS_OR_QUERIES),
        "rayPayloadInEXT" => storage(Storage::RayPayloadIn, RAYS_OR_QUERIES),
        "hitAttributeEXT" => storage(Storage::HitAttribute, RAYS_OR_QUERIES),
        "callableDataEXT" => storage(Storage::CallableData, RAYS_OR_QUERIES),
        "callableDataInEXT" => storage(Storage::CallableDataIn, RAYS_OR_QUERIES),
        "rayPayloadNV" => storage(Storage::RayPayload, RAYS_NV),
        "rayPayloadInNV" => storage(Storage::RayPayloadIn, RAYS_NV),
        "hitAttributeNV" => storage(Storage::HitAttribute, RAYS_NV),
        "callableDataNV" => storage(Storage::CallableData, RAYS_NV),
        "callableDataInNV" => storage(Storage::CallableDataIn, RAYS_NV),
        "hitObjectAttributeNV" => storage(Storage::HitObjectAttributeNv, types::REORDER_NV),
        "hitObjectAttributeEXT" => storage(Storage::HitObjectAttributeExt, types::REORDER),
        "taskPayloadSharedEXT" => storage(Storage::TaskPayloadShared, Gate::extension(&[EXT_mesh_shader])),
        "tileImageEXT" => storage(Storage::TileImage, Gate::extension(&[EXT_shader_tile_image])),
        "resourceheap" => storage(Storage::ResourceHeap, HEAPS),
        "samplerheap" => storage(Storage::SamplerHeap, HEAPS),

        "invariant" => flag(Flags::INVARIANT, Gate::since(120, 0)),
        "precise" => {
            let gate = Gate::since(400, 320).or_desktop(&[ARB_gpu_shader5, NV_gpu_shader5]);
            flag(Flags::NO_CONTRACTION, gate.or_es(crate::features::GPU_SHADER_5)).reserved(NEVER, 310)
        }
        "centroid" => flag(Flags::CENTROID, Gate::since(120, 300)),
        "patch" => flag(Flags::PATCH, Gate::since(400, 320).or_desktop(&[ARB_tessellation_shader]).or_es(TESSELLATION))
            .reserved(NEVER, 300),
        "sample" => {
            let gate = Gate::since(400, 320).or_desktop(&[ARB_gpu_shader5, NV_gpu_shader5]);
            flag(Flags::SAMPLE, gate.or_es(&[OES_shader_multisample_interpolation])).reserved(NEVER, 300)
        }
        "smooth" => flag(Flags::SMOOTH, Gate::since(130, 300)),
        "flat" => flag(Flags::FLAT, Gate::since(130, 300)).reserved(NEVER, 0),
        "noperspective" => {
            let gate = Gate::desktop(130).or_es(&[NV_shader_noperspective_interpolation]).extensions_since(0, 300);
            flag(Flags::NO_PERSPECTIVE, gate).reserved(NEVER, 300)
        }
        "__explicitInterpAMD" => {
            flag(Flags::EXPLICIT_INTERPOLATION, Gate::extension(&[AMD_shader_explicit_vertex_parameter]))
        }
        "pervertexNV" => {
            flag(Flags::PER_VERTEX_NV, Gate::extension(&[NV_fragment_shader_barycentric])).reserved(450, NEVER)
        }
        "pervertexEXT" => {
            flag(Flags::PER_VERTEX_EXT, Gate::extension(&[EXT_fragment_shader_barycentric])).reserved(450, NEVER)
        }
        "perprimitiveEXT" => flag(Flags::PER_PRIMITIVE, Gate::extension(&[EXT_mesh_shader])),
        "perprimitiveNV" => flag(Flags::PER_PRIMITIVE, MESH_NV),
        "perviewNV" => flag(Flags::PER_VIEW, MESH_NV),
        "taskNV" => flag(Flags::PER_TASK, MESH_NV),
        "coherent" => flag(Flags::COHERENT, MEMORY).reserved(NEVER, 300),
        "restrict" => flag(Flags::RESTRICT, MEMORY).reserved(NEVER, 300),
        "readonly" => flag(Flags::READ_ONLY, MEMORY).reserved(NEVER, 300),
        "writeonly" => flag(Flags::WRITE_ONLY, MEMORY).reserved(NEVER, 300),
        "volatile" => flag(Flags::VOLATILE, MEMORY).reserved(0, 0),
        "devicecoherent" => scoped(Flags::DEVICE_COHERENT),
        "queuefamilycoherent" => scoped(Flags::QUEUE_FAMILY_COHERENT),
        "workgroupcoherent" => scoped(Flags::WORKGROUP_COHERENT),
        "subgroupcoherent" => scoped(Flags::SUBGROUP_COHERENT),
        "nonprivate" => scoped(Flags::NON_PRIVATE),
        "shadercallcoherent" => flag(Flags::SHADER_CALL_COHERENT, RAYS).reserved(420, 300),
        "nontemporal" => flag(Flags::NON_TEMPORAL, Gate::extension(&[EXT_nontemporal_keyword])),
        "nonuniformEXT" => flag(Flags::NON_UNIFORM, Gate::extension(&[EXT_nonuniform_qualifier])),

        "lowp" => Keyword::new(Word::Precision(Precision::Low), PRECISION),
        "mediump" => Keyword::new(Word::Precision(Precision::Medium), PRECISION),
        "highp" => Keyword::new(Word::Precision(Precision::High), PRECISION),
        "layout" => Keyword::new(
            Word::Layout,
            Gate::since(140, 300).or_desktop(&[ARB_shading_language_420pack, ARB_explicit_attrib_location]),
        ),
        "subroutine" => Keyword::new(Word::Subroutine, Gate::desktop(400)).reserved(NEVER, 300),

        "spirv_by_reference" => flag(Flags::SPIRV_BY_REFERENCE, INTRINSICS),
        "spirv_literal" => flag(Flags::SPIRV_LITERAL, INTRINSICS),
        "spirv_decorate" => Keyword::new(Word::SpirvDecorate(OperandForm::Literal), INTRINSICS),
        "spirv_decorate_id" => Keyword::new(Word::SpirvDecorate(OperandForm::Id), INTRINSICS),
        "spirv_decorate_string" => Keyword::new(Word::SpirvDecorate(OperandForm::String), INTRINSICS),
        "spirv_storage_class" => Keyword::new(Word::SpirvStorageClass, INTRINSICS),
        _ => return None,
    })
}

impl Word {
    pub fn is_qualifier(self) -> bool {
        use Word::*;
        matches!(self, Storage(_) | Attribute | Varying | Flag(_) | Precision(_) | Layout | Subroutine)
            || matches!(self, SpirvDecorate(_) | SpirvStorageClass)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Word::Type(_) | Word::Generic(..) | Word::Struct | Word::SpirvType)
    }

    /// Where a qualifier may be used, if that is narrower than where it is a keyword.
    pub fn usage(self) -> Option<Gate> {
        let only = |stages| Gate::OPEN.only(stages);
        Some(match self {
            Word::Storage(Storage::Shared) => {
                Gate::since(430, 310).or_desktop(&[ARB_compute_shader]).only(&[Compute, Task, Mesh])
            }
            Word::Storage(Storage::RayPayload) => only(&[RayGeneration, AnyHit, ClosestHit, Miss]),
            Word::Storage(Storage::RayPayloadIn) => only(&[AnyHit, ClosestHit, Miss]),
            Word::Storage(Storage::HitAttribute) => only(&[Intersection, AnyHit, ClosestHit]),
            Word::Storage(Storage::CallableData) => only(&[RayGeneration, ClosestHit, Miss, Callable]),
            Word::Storage(Storage::CallableDataIn) => only(&[Callable]),
            Word::Storage(Storage::HitObjectAttributeNv | Storage::HitObjectAttributeExt) => {
                only(&[RayGeneration, ClosestHit, Miss])
            }
            Word::Storage(Storage::TaskPayloadShared) | Word::Flag(Flags::PER_TASK) => only(&[Task, Mesh]),
            Word::Storage(Storage::TileImage) | Word::Flag(Flags::PER_VERTEX_NV | Flags::PER_VERTEX_EXT) => {
                only(&[Fragment])
            }
            Word::Flag(Flags::PATCH) => only(&[TessControl, TessEvaluation]),
            Word::Flag(Flags::PER_PRIMITIVE) => Gate::extension(MESH).only(&[Mesh, Fragment]),
            Word::Flag(Flags::PER_VIEW) => only(&[Mesh]),
            Word::Flag(Flags::SHADER_CALL_COHERENT) => only(RAY_STAGES),
            _ => return None,
        })
    }
}
