//! The names that the language declares. Each is made when a shader first asks for it, and a shader may hide any.

use glasswing_base::{Name, Span};
use glasswing_hlsl_syntax::NameRole;

use super::{ScopeId, ScopeKind, Scopes, Symbol};
use crate::checker::Checker;
use crate::{Class, Declared, Field, Head, Modifiers, Scalar, Shape, Type, TypeKind, Value, intrinsics};

/// Each scalar's name, its type, and its type where there are 16-bit types. A name stands before its own prefixes.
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
        ("half", Half, Float16),
        ("min16float", Min16Float, Float16),
        ("min10float", Min10Float, Float16),
        ("min16int", Min16Int, Int16),
        ("min12int", Min12Int, Int16),
        ("min16uint", Min16Uint, Uint16),
    ]
};

pub fn scalar_names() -> impl Iterator<Item = &'static str> {
    SCALARS.iter().map(|row| row.0)
}

/// A scalar, a vector or a matrix by its name.
pub fn numeric_type(text: &str, has_16_bit_types: bool) -> Option<Type> {
    if !matches!(text.as_bytes().first()?, b'f' | b'i' | b'u' | b'b' | b'd' | b'h' | b'm') {
        return None;
    }
    let &(name, wide, narrow) = SCALARS.iter().find(|row| text.starts_with(row.0))?;
    let shape = match text.as_bytes()[name.len()..] {
        [] => Shape::Scalar,
        [size @ b'1'..=b'4'] => Shape::Vector((size - b'0').into()),
        [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            Shape::Matrix { rows: (rows - b'0').into(), columns: (columns - b'0').into() }
        }
        _ => return None,
    };
    Some(Type::numeric(if has_16_bit_types { narrow } else { wide }, shape))
}

fn simple_type(text: &str) -> Option<Type> {
    Some(match text {
        "void" => Type::VOID,
        "string" => Type::STRING,
        "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" | "uint8_t4_packed" | "int8_t4_packed" => {
            Type::UINT
        }
        _ => return None,
    })
}

macro_rules! constants {
    ($($($name:literal)|+ => $value:literal,)*) => {
        pub const CONSTANT_NAMES: &[&str] = &[$($($name,)+)*];

        fn constant(text: &str) -> Option<u32> {
            match text {
                $($($name)|+ => Some($value),)*
                _ => None,
            }
        }
    };
}

constants! {
    "UAV_MEMORY" | "GROUP_SYNC" => 1,
    "GROUP_SHARED_MEMORY" | "GROUP_SCOPE" => 2,
    "NODE_INPUT_MEMORY" | "DEVICE_SCOPE" => 4,
    "NODE_OUTPUT_MEMORY" => 8,
    "ALL_MEMORY" => 15,
    "RAY_FLAG_NONE" | "RAYQUERY_FLAG_NONE" => 0,
    "RAY_FLAG_FORCE_OPAQUE" | "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => 0x1,
    "RAY_FLAG_FORCE_NON_OPAQUE" => 0x2,
    "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => 0x4,
    "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
    "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => 0x10,
    "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => 0x20,
    "RAY_FLAG_CULL_OPAQUE" => 0x40,
    "RAY_FLAG_CULL_NON_OPAQUE" => 0x80,
    "RAY_FLAG_SKIP_TRIANGLES" => 0x100,
    "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => 0x200,
    "RAY_FLAG_FORCE_OMM_2_STATE" => 0x400,
    "HIT_KIND_TRIANGLE_FRONT_FACE" => 0xfe,
    "HIT_KIND_TRIANGLE_BACK_FACE" => 0xff,
    "COMMITTED_NOTHING" | "CANDIDATE_NON_OPAQUE_TRIANGLE" => 0,
    "COMMITTED_TRIANGLE_HIT" | "CANDIDATE_PROCEDURAL_PRIMITIVE" => 1,
    "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => 2,
}

/// The members of `vk`, in the order of their values.
const SCOPES: [&str; 6] =
    ["CrossDeviceScope", "DeviceScope", "WorkgroupScope", "SubgroupScope", "InvocationScope", "QueueFamilyScope"];

/// Each member of a structure has its number of floats.
fn structure(text: &str) -> Option<&'static [(&'static str, u32)]> {
    match text {
        "RayDesc" => Some(&[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
        "BuiltInTriangleIntersectionAttributes" => Some(&[("barycentrics", 2)]),
        _ => None,
    }
}

/// The templates of sampler feedback and of work graphs. The parser must know them for their error to be the clear one.
fn is_unsupported_template(name: &str) -> bool {
    matches!(
        name.strip_prefix("RW").unwrap_or(name),
        "FeedbackTexture2D"
            | "FeedbackTexture2DArray"
            | "DispatchNodeInputRecord"
            | "GroupNodeInputRecords"
            | "ThreadNodeInputRecord"
            | "GroupNodeOutputRecords"
            | "ThreadNodeOutputRecords"
            | "NodeOutput"
            | "NodeOutputArray"
    )
}

/// Whether HLSL has something of this name that we lack.
pub fn is_unsupported(name: &str) -> bool {
    const STEMS: [&str; 3] = ["GetRenderTargetSample", "CreateResourceFromHeap", "EmptyNode"];
    is_unsupported_template(name)
        || STEMS.iter().any(|stem| name.starts_with(stem))
        || (name.starts_with("Process") && name.contains("TessFactors"))
        || matches!(name, "dx" | "abort")
}

/// What a misspelt name may have been meant as.
pub fn common_names() -> impl Iterator<Item = &'static str> {
    ["float2", "float3", "float4", "float4x4", "Texture2D"].into_iter().chain(intrinsics::function_names())
}

/// What the parser must know of a name that the language declares.
pub fn built_in_role(text: &str) -> NameRole {
    if numeric_type(text, false).is_some() || simple_type(text).is_some() || structure(text).is_some() {
        return NameRole { is_type: true, is_template: false };
    }
    match Class::from_name(text).or_else(|| Class::from_vulkan_name(text)) {
        Some(class) => NameRole { is_type: true, is_template: class.takes_arguments() },
        None if matches!(text, "vector" | "matrix") || is_unsupported_template(text) => {
            NameRole { is_type: true, is_template: true }
        }
        None => NameRole { is_type: false, is_template: intrinsics::takes_types(text) },
    }
}

impl Checker<'_> {
    /// A name of the global namespace.
    #[inline]
    pub(super) fn standard(&mut self, name: Name) -> Option<Symbol> {
        if let Some(&known) = self.scopes.standard.get(&name) {
            return known;
        }
        let symbol = self.make_standard(name);
        self.scopes.standard.insert(name, symbol);
        symbol
    }

    fn make_standard(&mut self, name: Name) -> Option<Symbol> {
        let text = self.text(name);
        if let Some(ty) = numeric_type(text, self.rules.has_16_bit_types).or_else(|| simple_type(text)) {
            return Some(Symbol::Type(ty.into()));
        }
        if let Some(row) = intrinsics::function_name(text) {
            return Some(Symbol::Intrinsic(row));
        }
        if let Some(value) = constant(text) {
            return Some(Symbol::Constant(Value::Int(value.into()), Type::UINT));
        }
        if let Some(members) = structure(text) {
            return Some(Symbol::Type(self.standard_struct(name, members).into()));
        }
        Some(match text {
            "vector" => Symbol::Template(Head::Vector),
            "matrix" => Symbol::Template(Head::Matrix),
            "ResourceDescriptorHeap" => Symbol::Heap(self.program.types.object_type(Class::ResourceHeap, &[])),
            "SamplerDescriptorHeap" => Symbol::Heap(self.program.types.object_type(Class::SamplerHeap, &[])),
            "vk" | "hlsl" => {
                let scope = self.scopes.add(ScopeKind::Namespace, Some(Scopes::GLOBAL));
                self.scopes[scope].path = name;
                Symbol::Namespace(scope)
            }
            _ => self.class_symbol(Class::from_name(text)?),
        })
    }

    fn class_symbol(&mut self, class: Class) -> Symbol {
        match class {
            Class::OldSampler(_) if !self.rules.has_direct3d_9_textures => self.class_symbol(Class::Sampler),
            _ if class.takes_arguments() => Symbol::Template(Head::Object(class)),
            _ => Symbol::Type(self.program.types.object_type(class, &[]).into()),
        }
    }

    /// A name that the language declares in the global namespace, in `hlsl` or in `vk`.
    pub(super) fn standard_member(&mut self, scope: ScopeId, name: Name) -> Option<Symbol> {
        if self.scopes[scope].kind != ScopeKind::Namespace {
            return None;
        }
        let text = self.text(name);
        match self.text(self.scopes[scope].path) {
            "" | "hlsl" => self.standard(name),
            "vk" => match SCOPES.iter().position(|&scope| scope == text) {
                Some(value) => Some(Symbol::Constant(Value::Int(value as i64), Type::UINT)),
                None => intrinsics::function_name(&format!("vk::{text}"))
                    .map(Symbol::Intrinsic)
                    .or_else(|| Some(Symbol::Template(Head::Object(Class::from_vulkan_name(text)?)))),
            },
            _ => None,
        }
    }

    fn standard_struct(&mut self, name: Name, members: &[(&str, u32)]) -> Type {
        let id = self.in_scope(Scopes::GLOBAL, |this| this.begin_struct(name, Span::NONE));
        let ty = self.program.types.intern(TypeKind::Struct(id));
        self.in_scope(self.scopes.of_types[&ty], |this| {
            for &(name, count) in members {
                let ty = Type::numeric(Scalar::Float, Shape::scalar_or_vector(count));
                let declared = Declared::new(this.names.intern(name), Span::NONE, ty, Modifiers::empty());
                this.add_field(id, Field { declared, bits: None });
            }
        });
        self.program.types.structs[id].is_complete = true;
        ty
    }
}
