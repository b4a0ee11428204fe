//! What modifiers and attributes say of a variable, a member, a parameter or a function's result.

use glasswing_base::Name;
use glasswing_hlsl_check::{Attribute, Modifiers, Qualified, Value};
use glasswing_tree::{BuiltIn, Flags, ImageFormat, LayoutFlags, MatrixOrder, ModeFlags, Packing, Primitive};

use super::{FormatSource, Notes};
use crate::{Lowerer, hlsl};

const FLAGS: [(Modifiers, Flags); 8] = [
    (Modifiers::PRECISE, Flags::NO_CONTRACTION),
    (Modifiers::VOLATILE, Flags::VOLATILE),
    (Modifiers::GLOBALLY_COHERENT.union(Modifiers::REORDER_COHERENT), Flags::COHERENT),
    (Modifiers::LINEAR, Flags::SMOOTH),
    (Modifiers::CENTROID, Flags::CENTROID),
    (Modifiers::NO_INTERPOLATION, Flags::FLAT),
    (Modifiers::NO_PERSPECTIVE, Flags::NO_PERSPECTIVE),
    (Modifiers::SAMPLE, Flags::SAMPLE),
];

const PRIMITIVES: [(Modifiers, Primitive); 5] = [
    (Modifiers::POINT, Primitive::Points),
    (Modifiers::LINE, Primitive::Lines),
    (Modifiers::TRIANGLE, Primitive::Triangles),
    (Modifiers::LINE_ADJACENCY, Primitive::LinesAdjacency),
    (Modifiers::TRIANGLE_ADJACENCY, Primitive::TrianglesAdjacency),
];

/// What `[[vk::builtin]]` may name.
const BUILT_INS: [(&str, BuiltIn); 7] = [
    ("PointSize", BuiltIn::PointSize),
    ("HelperInvocation", BuiltIn::HelperInvocation),
    ("BaseVertex", BuiltIn::BaseVertex),
    ("BaseInstance", BuiltIn::BaseInstance),
    ("DrawIndex", BuiltIn::DrawId),
    ("DeviceIndex", BuiltIn::DeviceIndex),
    ("ViewportMaskNV", BuiltIn::ViewportMaskNv),
];

/// Attributes spell formats as GLSL does, without the underscores.
fn image_format(text: &str) -> Option<ImageFormat> {
    let text = text.replace("snorm", "_snorm").replace("10a2", "10_a2").replace("r11g11b10f", "r11f_g11f_b10f");
    ImageFormat::from_name(&text.replace("r11fg11fb10f", "r11f_g11f_b10f"))
}

impl Lowerer<'_> {
    pub fn attribute_number(&mut self, attribute: &Attribute, index: usize) -> Option<u32> {
        let value = attribute.arguments.get(index).and_then(|argument| argument.value);
        let number = if let Some(Value::Int(value)) = value { u32::try_from(value).ok() } else { None };
        if number.is_none() {
            let name = attribute.name.trim_start_matches("layout::");
            error!(self, BAD_ATTRIBUTE, attribute.span, "argument {} of `{name}` must be a constant count", index + 1);
        }
        number
    }

    pub fn attribute_string(&mut self, attribute: &Attribute, index: usize) -> Option<Name> {
        if let Some(Value::String(text)) = attribute.arguments.get(index).and_then(|argument| argument.value) {
            return Some(text);
        }
        error!(self, BAD_ATTRIBUTE, attribute.span, "`{}` takes a string", attribute.name);
        None
    }

    /// The value that `choices` give an attribute's string, in any letter case.
    pub fn attribute_choice<V: Copy>(&mut self, attribute: &Attribute, choices: &[(&str, V)]) -> Option<V> {
        let text = self.attribute_string(attribute, 0)?;
        let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(self.text(text)));
        if found.is_none() {
            let known: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            error!(self, BAD_ATTRIBUTE, attribute.span, "`{}` does not take \"{}\"", attribute.name, self.text(text))
                .note(format!("it takes {}", known.join(", ")));
        }
        found.map(|choice| choice.1)
    }

    fn binding_and_set(&mut self, attribute: &Attribute) -> (Option<u32>, Option<u32>) {
        let set = if attribute.arguments.len() > 1 { self.attribute_number(attribute, 1) } else { Some(0) };
        (self.attribute_number(attribute, 0), set)
    }

    pub(super) fn notes(&mut self, source: &hlsl::Declared) -> Notes {
        let mut notes = Notes {
            modifiers: source.modifiers,
            register: source.register,
            written_semantic: source.semantic,
            ..Notes::default()
        };
        notes.flags = FLAGS.iter().filter(|row| source.has(row.0)).fold(Flags::empty(), |flags, row| flags | row.1);
        if notes.flags.contains(Flags::NO_PERSPECTIVE) && self.rules.has_dxc_ports {
            notes.flags -= Flags::SMOOTH;
        }
        notes.primitive = PRIMITIVES.iter().find(|row| source.has(row.0)).map(|row| row.1);
        notes.layout.matrix = self.stated_order(Qualified { ty: source.ty, modifiers: source.modifiers });
        notes.layout.offset = source.pack_offset;
        notes.layout.semantic = source.semantic.map(|semantic| self.intern(&self.text(semantic).to_ascii_uppercase()));

        for attribute in &source.attributes {
            match attribute.name.split_once("::") {
                Some(("vk", name)) => self.note_vulkan_attribute(name, attribute, &mut notes),
                Some(("layout", name)) => self.note_layout(name, attribute, &mut notes),
                Some(("spv", "nonwritable")) => notes.flags |= Flags::READ_ONLY,
                Some(("spv", "nonreadable")) => notes.flags |= Flags::WRITE_ONLY,
                Some(("spv", name)) => {
                    _ = name.strip_prefix("format_").inspect(|format| self.note_format(format, attribute, &mut notes))
                }
                _ => {}
            }
        }
        notes
    }

    fn note_vulkan_attribute(&mut self, name: &str, attribute: &Attribute, notes: &mut Notes) {
        let layout = &mut notes.layout;
        match name {
            "location" => layout.location = self.attribute_number(attribute, 0),
            "index" => layout.index = self.attribute_number(attribute, 0),
            "offset" => {
                layout.offset = self.attribute_number(attribute, 0);
                self.unit.modes.flags |= ModeFlags::STATED_OFFSETS;
            }
            "constant_id" => layout.constant_id = self.attribute_number(attribute, 0),
            "input_attachment_index" => layout.input_attachment_index = self.attribute_number(attribute, 0),
            "binding" => {
                (layout.binding, layout.set) = self.binding_and_set(attribute);
                layout.flags |= LayoutFlags::STATED_BINDING;
            }
            "counter_binding" => notes.counter_binding = self.attribute_number(attribute, 0),
            "global_cbuffer_binding" => self.resources.global_place = self.binding_and_set(attribute),
            "push_constant" => layout.flags |= LayoutFlags::PUSH_CONSTANT,
            "shader_record_ext" | "shader_record_nv" => layout.flags |= LayoutFlags::SHADER_RECORD,
            "combinedimagesampler" => notes.is_combined = true,
            "builtin" => {
                (notes.built_in, notes.built_in_span) = (self.attribute_choice(attribute, &BUILT_INS), attribute.span)
            }
            "image_format" => {
                notes.format = FormatSource::Attribute;
                if let Some(text) = self.attribute_string(attribute, 0) {
                    self.note_format(&self.text(text).to_ascii_lowercase(), attribute, notes);
                }
            }
            _ => self.note_inline_spirv(name, attribute, notes),
        }
    }

    /// One item of a `layout(...)`, which glslang takes over from GLSL.
    fn note_layout(&mut self, name: &str, attribute: &Attribute, notes: &mut Notes) {
        let value = if attribute.arguments.is_empty() { None } else { self.attribute_number(attribute, 0).or(Some(0)) };
        let layout = &mut notes.layout;
        match (name, value) {
            ("set", Some(_)) => layout.set = value,
            ("binding", Some(_)) => {
                (layout.binding, layout.flags) = (value, layout.flags | LayoutFlags::STATED_BINDING)
            }
            ("offset", Some(_)) => layout.offset = value,
            ("location", Some(_)) => layout.location = value,
            ("component", Some(_)) => layout.component = value,
            ("index", Some(_)) => layout.index = value,
            ("constant_id", Some(_)) => layout.constant_id = value,
            ("input_attachment_index", Some(_)) => layout.input_attachment_index = value,
            ("push_constant", None) => layout.flags |= LayoutFlags::PUSH_CONSTANT,
            ("std140", None) => layout.packing = Some(Packing::Std140),
            ("std430", None) => layout.packing = Some(Packing::Std430),
            ("row_major", None) => layout.matrix = Some(MatrixOrder::ColumnMajor),
            ("column_major", None) => layout.matrix = Some(MatrixOrder::RowMajor),
            _ if ImageFormat::from_name(name).is_some() => layout.format = ImageFormat::from_name(name),
            _ => {
                _ = error!(self, BAD_MODIFIER, attribute.span, "`{name}` is not a layout that HLSL takes in this form")
            }
        }
    }

    fn note_format(&mut self, text: &str, attribute: &Attribute, notes: &mut Notes) {
        notes.layout.format = image_format(text);
        if text == "unknown" {
            notes.format = FormatSource::Attribute;
        } else if notes.layout.format.is_none() {
            error!(self, BAD_ATTRIBUTE, attribute.span, "`{text}` is not an image format");
        }
    }
}
