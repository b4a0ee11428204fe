//! The constants and structures that DXC declares ahead of every shader. A shader may declare its own instead.

use glasswing_base::Span;
use glasswing_tree::{Scalar, Type, TypeKind, Value};

use super::Declared;
use crate::Translator;
use crate::scope::Symbol;
use crate::syntax::{Notes, TypeName};

const CONSTANTS: [(&str, u32); 18] = [
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xff),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
];

/// In the order of their values.
const SCOPES: [&str; 6] = [
    "vk::CrossDeviceScope",
    "vk::DeviceScope",
    "vk::WorkgroupScope",
    "vk::SubgroupScope",
    "vk::InvocationScope",
    "vk::QueueFamilyScope",
];

/// Other names of `uint`.
const ALIASES: [&str; 5] = ["RAY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE", "uint8_t4_packed", "int8_t4_packed"];

/// Each member has its number of floats.
const STRUCTURES: [(&str, &[(&str, u32)]); 2] = [
    ("RayDesc", &[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", 2)]),
];

impl Translator<'_> {
    /// Declares only what the text mentions.
    pub fn declare_standard_names(&mut self) {
        if self.unit.names.get("vk").is_some() {
            SCOPES.iter().for_each(|name| _ = self.intern(name));
        }
        for (text, value) in CONSTANTS.into_iter().chain(SCOPES.into_iter().zip(0..)) {
            if let Some(name) = self.unit.names.get(text) {
                let values = self.unit.add_values(&[Value::Uint(value.into())]);
                self.bind(name, Symbol::Constant(values, Type::UINT), Span::NONE);
            }
        }
        for text in ALIASES {
            if let Some(name) = self.unit.names.get(text) {
                self.bind(name, Symbol::Type(TypeName::of(Type::UINT)), Span::NONE);
            }
        }
        for (text, members) in STRUCTURES {
            let Some(name) = self.unit.names.get(text) else { continue };
            let field = |&(name, count): &(&str, u32)| {
                let type_name = TypeName::of(Type::scalar_or_vector(Scalar::Float, count));
                Declared { name: self.intern(name), span: Span::NONE, type_name, notes: Notes::default() }
            };
            let (fields, id) = (members.iter().map(field).collect(), self.begin_struct(name, Span::NONE));
            self.complete_struct(id, fields);
            let ty = self.unit.types.intern(TypeKind::Struct(id));
            self.bind(name, Symbol::Type(TypeName::of(ty)), Span::NONE);
        }
    }
}
