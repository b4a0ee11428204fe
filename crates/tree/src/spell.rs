//! Types as a shader writes them, for messages.

use std::fmt::Write;

use crate::{Family, Opaque, Parametric, Scalar, Size, Type, TypeKind, Unit};

impl Unit {
    /// The GLSL spelling of a type, such as `vec3[4]`.
    pub fn spell(&self, ty: Type) -> String {
        let mut text = match self.types.kind(self.types.innermost(ty)) {
            TypeKind::Error | TypeKind::Array(..) => "?".to_owned(),
            TypeKind::Void => "void".to_owned(),
            TypeKind::Scalar(scalar) => scalar.name().to_owned(),
            TypeKind::Vector(scalar, size) => format!("{}vec{size}", scalar.prefix()),
            TypeKind::Matrix { scalar, columns, rows } if columns == rows => format!("{}mat{rows}", scalar.prefix()),
            TypeKind::Matrix { scalar, columns, rows } => format!("{}mat{columns}x{rows}", scalar.prefix()),
            TypeKind::Sampler(sampler) => sampler.to_string(),
            TypeKind::Opaque(opaque) => opaque.keyword().to_owned(),
            TypeKind::Struct(id) | TypeKind::Reference(id) | TypeKind::Pointer(id) => {
                match &self.names[self.types.structs[id].name] {
                    "" => "struct".to_owned(),
                    name => name.to_owned(),
                }
            }
            TypeKind::Parametric(id) => self.spell_parametric(self.types.parameters(id)),
            TypeKind::Spirv(_) => "spirv_type".to_owned(),
        };
        for size in self.types.sizes(ty) {
            let _ = write!(text, "[{}]", self.spell_size(size));
        }
        text
    }

    fn spell_size(&self, size: Size) -> String {
        match size {
            Size::Fixed(size) => size.to_string(),
            Size::Specialized { node, .. } => match self.root_variable(node) {
                Some(variable) => self.names[self.variables[variable].name].to_owned(),
                None => "...".to_owned(),
            },
            Size::Open(_) => String::new(),
        }
    }

    fn spell_parametric(&self, parametric: &Parametric) -> String {
        let scalar = parametric.component.component();
        let (keyword, names_component) = match parametric.family {
            Family::CooperativeMatrixNv if scalar.is_some_and(Scalar::is_signed) => ("icoopmatNV", false),
            Family::CooperativeMatrixNv if scalar.is_some_and(Scalar::is_unsigned) => ("ucoopmatNV", false),
            Family::CooperativeMatrixNv => ("fcoopmatNV", false),
            Family::CooperativeMatrix => ("coopmat", true),
            Family::CooperativeVector => ("coopvecNV", true),
            Family::LongVector => ("vector", true),
            Family::Tensor => ("tensorARM", true),
            Family::TensorLayout => ("tensorLayoutNV", false),
            Family::TensorView => ("tensorViewNV", false),
        };
        let component = names_component.then(|| self.spell(parametric.component));
        let sizes = parametric.parameters.iter().map(|&size| self.spell_size(size));
        format!("{keyword}<{}>", component.into_iter().chain(sizes).collect::<Vec<_>>().join(", "))
    }
}

impl Opaque {
    pub fn keyword(self) -> &'static str {
        match self {
            Opaque::AtomicUint => "atomic_uint",
            Opaque::AccelerationStructure => "accelerationStructureEXT",
            Opaque::RayQuery => "rayQueryEXT",
            Opaque::HitObjectNv => "hitObjectNV",
            Opaque::HitObjectExt => "hitObjectEXT",
            Opaque::String => "string",
            Opaque::Function => "function",
            Opaque::YuvStandard => "yuvCscStandardEXT",
        }
    }
}
