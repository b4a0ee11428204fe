//! Types as HLSL writes them, for messages.

use glasswing_base::Names;

use super::{Argument, ArgumentsId, Length, Shape, Type, TypeKind, Types};

/// Arguments of templates can double at each level, so the rest of a long name is left out.
const MAX_LENGTH: usize = 200;

impl Types {
    pub fn spell(&self, ty: Type, names: &Names) -> String {
        let mut text = String::new();
        self.write(ty, names, &mut text);
        text
    }

    fn write(&self, ty: Type, names: &Names, text: &mut String) {
        match self.kind(self.innermost(ty)) {
            TypeKind::Void => *text += "void",
            TypeKind::String => *text += "string",
            TypeKind::Numeric(scalar, Shape::Scalar) => *text += scalar.name(),
            TypeKind::Numeric(scalar, Shape::Vector(size)) => *text += &format!("{}{size}", scalar.name()),
            TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }) => {
                *text += &format!("{}{rows}x{columns}", scalar.name())
            }
            TypeKind::Enum(id) => *text += &names[self.enums[id].name],
            TypeKind::Struct(id) => {
                *text += &names[self.structs[id].name];
                self.structs[id].instance_of.inspect(|&(_, arguments)| self.write_arguments(arguments, names, text));
            }
            TypeKind::Object(object) => {
                *text += &object.class.name();
                self.write_arguments(object.arguments, names, text);
            }
            TypeKind::Error | TypeKind::Array(..) | TypeKind::Pattern(_) => text.push('?'),
        }
        let mut rest = ty;
        while let TypeKind::Array(element, length) = self.kind(rest) {
            *text += &if let Length::Fixed(length) = length { format!("[{length}]") } else { "[]".to_owned() };
            rest = element;
        }
    }

    fn write_arguments(&self, id: ArgumentsId, names: &Names, text: &mut String) {
        for (index, argument) in self.arguments(id).iter().enumerate() {
            *text += if index == 0 { "<" } else { ", " };
            match argument {
                Argument::Type(qualified) if text.len() < MAX_LENGTH => self.write(qualified.ty, names, text),
                Argument::Value(value) => *text += &value.to_string(),
                _ => *text += "...",
            }
        }
        if !self.arguments(id).is_empty() {
            text.push('>');
        }
    }
}
