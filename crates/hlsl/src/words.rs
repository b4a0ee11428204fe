//! The words that HLSL gives a meaning. All but a [`Key`] may also be names.

use glasswing_tree::{Dim, Flags, MatrixOrder, Opaque, Precision, Primitive, Sampler, SamplerKind, Scalar, Type};

use crate::Options;
use crate::declare::BufferKind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Plain,
    Key(Key),
    Modifier(Modifier),
    Type(Type, Precision),
    /// A type that may have `<...>`.
    Generic(Generic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Break,
    Case,
    Cbuffer,
    Continue,
    Default,
    Discard,
    Do,
    Else,
    Enum,
    False,
    For,
    If,
    Namespace,
    Return,
    Struct,
    Switch,
    Tbuffer,
    Template,
    This,
    True,
    Typedef,
    While,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Modifier {
    Static,
    Const,
    Uniform,
    GroupShared,
    In,
    Out,
    InOut,
    Flag(Flags),
    /// The order in the tree, which is the opposite of the word.
    Order(MatrixOrder),
    Primitive(Primitive),
    Mesh(MeshRole),
    /// It changes nothing in SPIR-V.
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generic {
    Vector,
    Matrix,
    Texture(Sampler),
    Buffer(BufferKind),
    ConstantBuffer,
    TextureBuffer,
    InputPatch,
    OutputPatch,
    Stream(Primitive),
    RayQuery,
}

/// What a parameter of a mesh shader holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshRole {
    Vertices,
    Indices,
    Primitives,
    Payload,
}

pub fn classify(text: &str, options: &Options) -> Word {
    key(text)
        .map(Word::Key)
        .or_else(|| modifier(text).map(Word::Modifier))
        .or_else(|| numeric(text, options.enable_16bit_types))
        .or_else(|| simple_type(text, options.dx9_compatible).map(|ty| Word::Type(ty, Precision::None)))
        .or_else(|| generic(text).map(Word::Generic))
        .unwrap_or(Word::Plain)
}

fn key(text: &str) -> Option<Key> {
    Some(match text {
        "break" => Key::Break,
        "case" => Key::Case,
        "cbuffer" => Key::Cbuffer,
        "continue" => Key::Continue,
        "default" => Key::Default,
        "discard" => Key::Discard,
        "do" => Key::Do,
        "else" => Key::Else,
        "enum" => Key::Enum,
        "false" => Key::False,
        "for" => Key::For,
        "if" => Key::If,
        "namespace" => Key::Namespace,
        "return" => Key::Return,
        "struct" | "class" => Key::Struct,
        "switch" => Key::Switch,
        "tbuffer" => Key::Tbuffer,
        "template" => Key::Template,
        "this" => Key::This,
        "true" => Key::True,
        "typedef" => Key::Typedef,
        "while" => Key::While,
        _ => return None,
    })
}

fn modifier(text: &str) -> Option<Modifier> {
    Some(match text {
        "static" => Modifier::Static,
        "const" => Modifier::Const,
        "uniform" => Modifier::Uniform,
        "groupshared" => Modifier::GroupShared,
        "in" => Modifier::In,
        "out" => Modifier::Out,
        "inout" => Modifier::InOut,
        "precise" => Modifier::Flag(Flags::NO_CONTRACTION),
        "volatile" => Modifier::Flag(Flags::VOLATILE),
        "globallycoherent" => Modifier::Flag(Flags::COHERENT),
        "linear" => Modifier::Flag(Flags::SMOOTH),
        "centroid" => Modifier::Flag(Flags::CENTROID),
        "nointerpolation" => Modifier::Flag(Flags::FLAT),
        "noperspective" => Modifier::Flag(Flags::NO_PERSPECTIVE),
        "sample" => Modifier::Flag(Flags::SAMPLE),
        "row_major" => Modifier::Order(MatrixOrder::ColumnMajor),
        "column_major" => Modifier::Order(MatrixOrder::RowMajor),
        "point" => Modifier::Primitive(Primitive::Points),
        "line" => Modifier::Primitive(Primitive::Lines),
        "triangle" => Modifier::Primitive(Primitive::Triangles),
        "lineadj" => Modifier::Primitive(Primitive::LinesAdjacency),
        "triangleadj" => Modifier::Primitive(Primitive::TrianglesAdjacency),
        "vertices" => Modifier::Mesh(MeshRole::Vertices),
        "indices" => Modifier::Mesh(MeshRole::Indices),
        "primitives" => Modifier::Mesh(MeshRole::Primitives),
        "payload" => Modifier::Mesh(MeshRole::Payload),
        "typename" | "extern" | "shared" | "inline" | "export" | "snorm" | "unorm" => Modifier::Idle,
        _ => return None,
    })
}

/// Each scalar's name, its type, and its type with 16-bit types enabled. A name stands before its own prefixes.
const SCALARS: [(&str, Scalar, Scalar); 21] = {
    use Scalar::*;
    [
        ("float16_t", Float16, Float16),
        ("float32_t", Float, Float),
        ("float64_t", Double, Double),
        ("float", Float, Float),
        ("int16_t", Int16, Int16),
        ("int32_t", Int, Int),
        ("int64_t", Int64, Int64),
        ("int", Int, Int),
        ("uint16_t", Uint16, Uint16),
        ("uint32_t", Uint, Uint),
        ("uint64_t", Uint64, Uint64),
        ("uint", Uint, Uint),
        ("bool", Bool, Bool),
        ("dword", Uint, Uint),
        ("double", Double, Double),
        ("half", Float, Float16),
        ("min16float", Float, Float16),
        ("min10float", Float, Float16),
        ("min16int", Int, Int16),
        ("min12int", Int, Int16),
        ("min16uint", Uint, Uint16),
    ]
};

fn numeric(text: &str, has_16_bits: bool) -> Option<Word> {
    let &(name, wide, narrow) = SCALARS.iter().find(|row| text.starts_with(row.0))?;
    let scalar = if has_16_bits { narrow } else { wide };
    let ty = match text.as_bytes()[name.len()..] {
        [] => Type::scalar(scalar),
        [size @ b'1'..=b'4'] => Type::vector(scalar, (size - b'0').into()),
        [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            Type::matrix(scalar, (rows - b'0').into(), (columns - b'0').into())
        }
        _ => return None,
    };
    Some(Word::Type(ty, if name.starts_with("min") && !has_16_bits { Precision::Medium } else { Precision::None }))
}

fn simple_type(text: &str, is_dx9: bool) -> Option<Type> {
    let pure = Sampler::new(SamplerKind::Pure, Scalar::Float, Dim::D2);
    let old = |dim| if is_dx9 { Sampler::new(SamplerKind::Combined, Scalar::Float, dim) } else { pure };
    Some(Type::sampler(match text {
        "void" => return Some(Type::VOID),
        "string" => return Some(Type::opaque(Opaque::String)),
        "RaytracingAccelerationStructure" => return Some(Type::opaque(Opaque::AccelerationStructure)),
        "SamplerState" => pure,
        "SamplerComparisonState" => Sampler { shadow: true, ..pure },
        "sampler" | "sampler2D" => old(Dim::D2),
        "sampler1D" => old(Dim::D1),
        "sampler3D" => old(Dim::D3),
        "samplerCUBE" => old(Dim::Cube),
        _ => return None,
    }))
}

fn generic(text: &str) -> Option<Generic> {
    Some(match text {
        "vector" => Generic::Vector,
        "matrix" => Generic::Matrix,
        "StructuredBuffer" => Generic::Buffer(BufferKind::Structured),
        "RWStructuredBuffer" => Generic::Buffer(BufferKind::WritableStructured),
        "AppendStructuredBuffer" | "ConsumeStructuredBuffer" => Generic::Buffer(BufferKind::Queue),
        "ByteAddressBuffer" => Generic::Buffer(BufferKind::Bytes),
        "RWByteAddressBuffer" => Generic::Buffer(BufferKind::WritableBytes),
        "ConstantBuffer" => Generic::ConstantBuffer,
        "TextureBuffer" => Generic::TextureBuffer,
        "RayQuery" => Generic::RayQuery,
        "InputPatch" => Generic::InputPatch,
        "OutputPatch" => Generic::OutputPatch,
        "PointStream" => Generic::Stream(Primitive::Points),
        "LineStream" => Generic::Stream(Primitive::LineStrip),
        "TriangleStream" => Generic::Stream(Primitive::TriangleStrip),
        _ => Generic::Texture(texture(text)?),
    })
}

/// Each texture's name, its dimension, and whether it is arrayed and multisampled. `RW` may stand before it.
const TEXTURES: [(&str, Dim, bool, bool); 12] = [
    ("Buffer", Dim::Buffer, false, false),
    ("Texture1D", Dim::D1, false, false),
    ("Texture1DArray", Dim::D1, true, false),
    ("Texture2D", Dim::D2, false, false),
    ("Texture2DArray", Dim::D2, true, false),
    ("Texture2DMS", Dim::D2, false, true),
    ("Texture2DMSArray", Dim::D2, true, true),
    ("Texture3D", Dim::D3, false, false),
    ("TextureCube", Dim::Cube, false, false),
    ("TextureCubeArray", Dim::Cube, true, false),
    ("SubpassInput", Dim::D2, false, false),
    ("SubpassInputMS", Dim::D2, false, true),
];

fn texture(text: &str) -> Option<Sampler> {
    let (kind, name) = match text.strip_prefix("RW") {
        Some(name) => (SamplerKind::Image, name),
        None if text.starts_with("Subpass") => (SamplerKind::Subpass, text),
        None => (SamplerKind::Texture, text),
    };
    let &(_, dim, arrayed, multisampled) = TEXTURES.iter().find(|row| row.0 == name)?;
    Some(Sampler { arrayed, multisampled, ..Sampler::new(kind, Scalar::Float, dim) })
}

/// How HLSL spells a sampler or a texture, without its texel.
pub fn sampler_name(sampler: Sampler) -> String {
    let shape = (sampler.dim, sampler.arrayed, sampler.multisampled);
    let name = TEXTURES.iter().find(|row| (row.1, row.2, row.3) == shape).map_or("Texture", |row| row.0);
    match sampler.kind {
        SamplerKind::Pure if sampler.shadow => "SamplerComparisonState".to_owned(),
        SamplerKind::Pure => "SamplerState".to_owned(),
        SamplerKind::Combined => sampler.to_string(),
        SamplerKind::Image => format!("RW{name}"),
        SamplerKind::Subpass => name.replace("Texture2D", "SubpassInput"),
        _ => name.to_owned(),
    }
}
