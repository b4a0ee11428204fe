//! Attributes, semantics, registers and offsets.

use glasswing_base::Name;
use glasswing_hlsl_syntax::{self as syntax, Annotation, Identifier, RegisterPart};

use crate::checker::{Checked, Checker};
use crate::{Attribute, AttributeArgument, Declared, Slot};

/// The bytes of a constant register.
const REGISTER_SIZE: u32 = 16;

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Global,
    Local,
    Buffer,
    Field,
    Parameter,
    Function,
}

const ANYTHING: &[Subject] =
    &[Subject::Global, Subject::Local, Subject::Buffer, Subject::Field, Subject::Parameter, Subject::Function];
const GLOBALS: &[Subject] = &[Subject::Global, Subject::Buffer];
const PORTS: &[Subject] = &[Subject::Field, Subject::Parameter, Subject::Function];
const FUNCTIONS: &[Subject] = &[Subject::Function];

/// What each `[[vk::...]]` attribute may stand on.
fn subjects(name: &str) -> Option<&'static [Subject]> {
    Some(match name {
        "binding" | "counter_binding" | "push_constant" | "shader_record_ext" | "shader_record_nv" => GLOBALS,
        "constant_id" | "input_attachment_index" | "combinedimagesampler" | "global_cbuffer_binding" => GLOBALS,
        "location" | "index" | "builtin" => PORTS,
        "depth_unchanged" | "post_depth_coverage" | "early_and_late_tests" | "spvexecutionmode" => FUNCTIONS,
        "ext_instruction" | "ext_type_def" => FUNCTIONS,
        "offset" | "image_format" | "aliased_pointer" | "ext_capability" | "ext_extension" => ANYTHING,
        "ext_builtin_input" | "ext_builtin_output" | "ext_reference" | "ext_literal" | "ext_storage_class" => ANYTHING,
        "ext_decorate" | "ext_decorate_id" | "ext_decorate_string" => ANYTHING,
        _ if name.starts_with("stencil_ref_") => FUNCTIONS,
        _ => return None,
    })
}

/// The attributes that cannot stand together.
const EXCLUSIONS: [(&str, &str); 5] = [
    ("vk::push_constant", "vk::binding"),
    ("vk::shader_record_ext", "vk::binding"),
    ("vk::shader_record_nv", "vk::binding"),
    ("vk::builtin", "vk::location"),
    ("vk::ext_builtin_input", "vk::ext_builtin_output"),
];

impl Checker<'_> {
    /// Those whose arguments are faulty are left out.
    #[inline(always)]
    pub fn attributes(&mut self, attributes: &[syntax::Attribute]) -> Vec<Attribute> {
        if attributes.is_empty() {
            return Vec::new();
        }
        attributes.iter().filter_map(|attribute| self.attribute(attribute).ok()).collect()
    }

    fn attribute(&mut self, attribute: &syntax::Attribute) -> Checked<Attribute> {
        let argument = |&argument: &syntax::ExpressionId| {
            let expression = self.expression(argument)?;
            Ok(AttributeArgument { expression, value: self.scalar_value(expression) })
        };
        let arguments = attribute.arguments.iter().map(argument).collect::<Checked<_>>()?;
        Ok(Attribute { name: attribute.name.to_owned(), arguments, span: attribute.span })
    }

    /// Reports the `[[vk::...]]` attributes that are unknown, or that cannot stand here.
    #[inline]
    pub fn check_attributes(&mut self, declared: &Declared, subject: Subject) {
        for Attribute { name, span, .. } in &declared.attributes {
            let excluded = EXCLUSIONS.iter().find(|pair| pair.0 == name && declared.attribute(pair.1).is_some());
            match (name.strip_prefix("vk::").map(subjects), excluded, self.rules.refuses_ill_formed) {
                (Some(None), _, true) => {
                    warning!(self, IGNORED, *span, "the attribute `{name}` is unknown, and has no effect")
                }
                (Some(None), _, false) => {
                    _ = error!(self, UNSUPPORTED, *span, "the attribute `{name}` is not supported")
                }
                (Some(Some(subjects)), _, true) if !subjects.contains(&subject) => {
                    error!(self, BAD_ATTRIBUTE, *span, "`{name}` cannot stand on this kind of declaration");
                }
                (_, Some((_, other)), true) => {
                    _ = error!(self, BAD_ATTRIBUTE, *span, "`{name}` cannot stand together with `{other}`")
                }
                _ => {}
            }
        }
    }

    /// Notes what follows a declared name. The width of a bit field is left to its structure.
    #[inline]
    pub fn annotate(&mut self, declared: &mut Declared, annotations: &[Annotation]) {
        self.program.has_precise |= declared.has(crate::Modifiers::PRECISE);
        for annotation in annotations {
            match annotation {
                Annotation::Semantic(semantic) => declared.semantic = Some(semantic.name),
                Annotation::BitWidth(_) if self.enclosing_struct().is_some() => {}
                Annotation::BitWidth(_) => {
                    _ = error!(self, BAD_BIT_FIELD, declared.span, "a bit field must be a member of a structure")
                }
                Annotation::Register(parts) => self.register(declared, parts),
                Annotation::PackOffset { register, component } => self.pack_offset(declared, *register, *component),
                Annotation::Layout(items) => declared.attributes.extend(self.attributes(items)),
            }
        }
    }

    /// The letter and the number of a name such as `t3`. A letter alone has the number 0.
    fn slot(&self, name: Name) -> Option<Slot> {
        let mut letters = self.text(name).chars();
        let class = letters.next()?.to_ascii_lowercase();
        Some(Slot { class, number: if letters.as_str().is_empty() { 0 } else { letters.as_str().parse().ok()? } })
    }

    fn register(&mut self, declared: &mut Declared, parts: &[RegisterPart]) {
        for (position, part) in parts.iter().enumerate() {
            let Identifier { name, span } = part.name;
            let extra = part.index.and_then(|index| self.constant_count(index, "a register's index").ok()).unwrap_or(0);
            match (self.text(name).strip_prefix("space").and_then(|number| number.parse().ok()), self.slot(name)) {
                (Some(space), _) => declared.register.space = Some(space),
                (_, Some(slot)) if "bcstu".contains(slot.class) => {
                    declared.register.slot = Some(Slot { number: slot.number.saturating_add(extra), ..slot });
                }
                _ if position + 1 < parts.len() => {
                    warning!(self, IGNORED, span, "a register's profile has no effect");
                    // DXC drops the whole register, as it is meant for some profile only.
                    if self.rules.has_dxc_bindings {
                        return;
                    }
                }
                (_, Some(_)) => warning!(self, IGNORED, span, "this class of register has no effect"),
                _ => {
                    _ = error!(
                        self,
                        BAD_MODIFIER, span, "expected a register such as `t3`, or a space such as `space1`"
                    )
                }
            }
        }
    }

    fn pack_offset(&mut self, declared: &mut Declared, register: Identifier, component: Option<Identifier>) {
        let position = |letter: Identifier| {
            ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&it| it == self.text(letter.name))
        };
        match (self.slot(register.name), component.map_or(Some(0), position)) {
            (Some(Slot { class: 'c', number }), Some(component)) => {
                let offset = number.saturating_mul(REGISTER_SIZE).saturating_add(component as u32 % 4 * 4);
                declared.pack_offset = (self.text(register.name).len() > 1).then_some(offset);
            }
            _ => _ = error!(self, BAD_MODIFIER, register.span, "`packoffset` takes a place such as `c2` or `c2.y`"),
        }
    }
}
