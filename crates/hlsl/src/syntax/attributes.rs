//! `[name(arguments)]` and `[[space::name(arguments)]]`.

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{BuiltIn, Flags, ImageFormat, LayoutFlags, ModeFlags, NodeId, Value};

use super::{Modifiers, Notes, Parsed};
use crate::Translator;

#[derive(Clone, Debug)]
pub struct Attribute {
    /// In lower case, with its namespace.
    pub name: String,
    pub arguments: Vec<NodeId>,
    pub span: Span,
}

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

/// The `[[vk::...]]` attributes that speak of an entry point as a whole.
const OF_ENTRY_POINTS: [&str; 3] = ["vk::depth_unchanged", "vk::post_depth_coverage", "vk::early_and_late_tests"];

/// Attributes spell formats as GLSL does, without the underscores.
fn image_format(text: &str) -> Option<ImageFormat> {
    let text = text.replace("snorm", "_snorm").replace("10a2", "10_a2").replace("r11g11b10f", "r11f_g11f_b10f");
    ImageFormat::from_name(&text.replace("r11fg11fb10f", "r11f_g11f_b10f"))
}

impl Translator<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.eat(T::LeftBracket) {
            let is_double = self.eat(T::LeftBracket);
            while !self.is_at(T::RightBracket) {
                attributes.push(self.attribute()?);
                if !self.eat(T::Comma) {
                    break;
                }
            }
            self.expect(T::RightBracket, "`]`")?;
            if is_double {
                self.expect(T::RightBracket, "`]`")?;
            }
        }
        Ok(attributes)
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let (name, span) = self.path()?;
        let arguments = if self.is_at(T::LeftParen) { self.arguments()?.into_vec() } else { Vec::new() };
        Ok(Attribute { name: self.text(name).to_ascii_lowercase(), arguments, span })
    }

    pub fn attribute_number(&mut self, attribute: &Attribute, index: usize) -> Option<u32> {
        let value = attribute.arguments.get(index).and_then(|&node| self.unit.constant_int(node));
        let number = value.and_then(|value| u32::try_from(value).ok());
        if number.is_none() && !self.any_faulty(&attribute.arguments) {
            let name = &attribute.name;
            error!(self, BAD_ATTRIBUTE, attribute.span, "argument {} of `{name}` must be a constant count", index + 1);
        }
        number
    }

    pub fn attribute_string(&mut self, attribute: &Attribute) -> Option<Name> {
        if let Some(&[Value::String(text)]) = attribute.arguments.first().and_then(|&node| self.unit.constant(node)) {
            return Some(text);
        }
        error!(self, BAD_ATTRIBUTE, attribute.span, "`{}` takes a string", attribute.name);
        None
    }

    /// The value that `choices` give an attribute's string, in any letter case.
    pub fn attribute_choice<V: Copy>(&mut self, attribute: &Attribute, choices: &[(&str, V)]) -> Option<V> {
        let text = self.attribute_string(attribute)?;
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

    /// What attributes say of a variable, a member, a parameter or a function's result.
    pub(super) fn notes_from(&mut self, attributes: &[Attribute]) -> Notes {
        let mut notes = Notes::default();
        for attribute in attributes {
            let layout = &mut notes.layout;
            match attribute.name.as_str() {
                "vk::location" => layout.location = self.attribute_number(attribute, 0),
                "vk::index" => layout.index = self.attribute_number(attribute, 0),
                "vk::offset" => {
                    layout.offset = self.attribute_number(attribute, 0);
                    self.unit.modes.flags |= ModeFlags::STATED_OFFSETS;
                }
                "vk::constant_id" => layout.constant_id = self.attribute_number(attribute, 0),
                "vk::input_attachment_index" => layout.input_attachment_index = self.attribute_number(attribute, 0),
                "vk::binding" => (layout.binding, layout.set) = self.binding_and_set(attribute),
                "vk::counter_binding" => notes.counter_binding = self.attribute_number(attribute, 0),
                "vk::global_cbuffer_binding" => self.resources.global_place = self.binding_and_set(attribute),
                "vk::push_constant" => layout.flags |= LayoutFlags::PUSH_CONSTANT,
                "vk::shader_record_ext" | "vk::shader_record_nv" => layout.flags |= LayoutFlags::SHADER_RECORD,
                "vk::combinedimagesampler" => notes.modifiers |= Modifiers::COMBINED,
                "vk::builtin" => notes.built_in = self.attribute_choice(attribute, &BUILT_INS),
                "vk::image_format" => {
                    notes.modifiers |= Modifiers::CHECKED_FORMAT;
                    if let Some(text) = self.attribute_string(attribute) {
                        self.note_format(&self.text(text).to_ascii_lowercase(), attribute, &mut notes);
                    }
                }
                "vk::ext_capability" | "vk::ext_extension" => self.require_spirv(attribute),
                "vk::ext_builtin_input" | "vk::ext_builtin_output" => {
                    notes.numbered_built_in = self.numbered_built_in(attribute)
                }
                "vk::ext_reference" => notes.flags |= Flags::SPIRV_BY_REFERENCE,
                "vk::ext_literal" => notes.flags |= Flags::SPIRV_LITERAL,
                "vk::ext_instruction" => {}
                "spv::nonwritable" => notes.flags |= Flags::READ_ONLY,
                "spv::nonreadable" => notes.flags |= Flags::WRITE_ONLY,
                name if name.starts_with("spv::format_") => {
                    self.note_format(&name["spv::format_".len()..], attribute, &mut notes);
                }
                name if name.starts_with("vk::stencil_ref_") => {}
                name if name.starts_with("vk::") && !OF_ENTRY_POINTS.contains(&name) => {
                    error!(self, UNSUPPORTED, attribute.span, "the attribute `{name}` is not supported");
                }
                _ => {}
            }
        }
        notes
    }

    fn note_format(&mut self, text: &str, attribute: &Attribute, notes: &mut Notes) {
        notes.layout.format = image_format(text);
        if text == "unknown" {
            notes.modifiers |= Modifiers::UNKNOWN_FORMAT;
        } else if notes.layout.format.is_none() {
            error!(self, BAD_ATTRIBUTE, attribute.span, "`{text}` is not an image format");
        }
    }
}
