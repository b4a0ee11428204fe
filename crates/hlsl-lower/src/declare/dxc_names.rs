//! The names that DXC gives the types of buffers, and the strings of `-fspv-reflect`. Engines find resources by them.

use glasswing_base::Name;
use glasswing_hlsl_check::{Access, Class, Object, Scalar, Shape, TypeKind};
use glasswing_spirv::Decoration;
use glasswing_tree::{Layout, Opaque, OperandForm, SpirvEnumerant, Type, Value};

use crate::{Lowerer, hlsl};

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Int16 => "short",
        Scalar::Uint16 => "ushort",
        Scalar::Int64 => "int64",
        Scalar::Uint64 => "uint64",
        Scalar::Float16 | Scalar::Half => "half",
        _ => scalar.name(),
    }
}

impl Lowerer<'_> {
    /// `type.RWStructuredBuffer.v4float` and the like.
    pub(super) fn dxc_block_name(&mut self, object: Object) -> Name {
        let element = self.element_name(self.program.types.element(object).ty);
        let separator = if matches!(object.class, Class::ByteBuffer(_)) { None } else { Some(".") };
        let class = if object.class == Class::ByteBuffer(Access::Ordered) {
            Class::ByteBuffer(Access::Write)
        } else {
            object.class
        };
        let name =
            format!("type.{}{}", class.name(), separator.map(|dot| dot.to_owned() + &element).unwrap_or_default());
        self.intern(&name)
    }

    fn element_name(&self, ty: hlsl::Type) -> String {
        match self.program.types.kind(ty) {
            TypeKind::Numeric(scalar, shape) if shape.count() == 1 => scalar_name(scalar).to_owned(),
            TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }) if rows > 1 && columns > 1 => {
                format!("mat{rows}v{columns}{}", scalar_name(scalar))
            }
            TypeKind::Numeric(scalar, shape) => format!("v{}{}", shape.count(), scalar_name(scalar)),
            TypeKind::Struct(id) => self.text(self.program.types.structs[id].reflected_name()).to_owned(),
            TypeKind::Object(object) => object.class.name().trim_start_matches("vk::").to_owned(),
            _ => String::new(),
        }
    }

    /// With `-fspv-reflect`, says what kind of resource a variable was in HLSL.
    pub(super) fn note_user_type(&mut self, layout: &mut Layout, ty: hlsl::Type) {
        let types = &self.program.types;
        let Some(object) = types.object(types.innermost(ty)).filter(|object| !object.class.is_sampler()) else {
            return;
        };
        let mut text = object.class.name().to_ascii_lowercase();
        if !types.arguments(object.arguments).is_empty() {
            let samples = Some(types.number(object, 1)).filter(|&count| count > 0).map(|count| format!(",{count}"));
            text += &format!(":<{}{}>", self.spell(types.element(object).ty), samples.unwrap_or_default());
        }
        self.note_user_type_text(layout, &text);
    }

    pub(super) fn note_user_type_text(&mut self, layout: &mut Layout, text: &str) {
        if !(self.options.functionality1 && self.rules.has_dxc_names) {
            return;
        }
        self.require_extension("SPV_GOOGLE_user_type");
        if !self.at_least(4) {
            self.require_extension("SPV_GOOGLE_hlsl_functionality1");
        }
        let text = Value::String(self.intern(text));
        let operands = vec![self.unit.add_constant(&[text], Type::opaque(Opaque::String), glasswing_base::Span::NONE)];
        self.add_decoration(
            layout,
            SpirvEnumerant { form: OperandForm::String, number: Decoration::UserTypeGOOGLE.0, operands },
        );
    }
}
