//! Attributes, written `[[...]]`, of loops, selections and functions.

use glasswing_lang::{Extension, Gate};
use glasswing_tree::{Inlining, LoopControl, ModeFlags, SelectControl};

use super::{Checker, Prototype};
use crate::syntax::Attribute;
use crate::{code, features};

impl Checker<'_> {
    pub fn select_control(&mut self, attributes: &[Attribute]) -> SelectControl {
        let mut control = SelectControl::None;
        for attribute in attributes {
            self.require(&features::ATTRIBUTES, attribute.name.span);
            match (self.text(attribute.name.name), attribute.argument) {
                ("flatten", None) => control = SelectControl::Flatten,
                ("dont_flatten" | "branch", None) => control = SelectControl::DontFlatten,
                _ => self.ignore(attribute, "`if` or `switch`"),
            }
        }
        control
    }

    pub fn loop_control(&mut self, attributes: &[Attribute]) -> LoopControl {
        let mut control = LoopControl::default();
        for attribute in attributes {
            let span = attribute.name.span;
            let number = attribute.argument.and_then(|argument| self.unit.constant_int(argument));
            let name = self.text(attribute.name.name);
            if name == "multiple_wait_queuesQCOM" {
                let gate = Gate::extension(&[Extension::QCOM_multiple_wait_queues]);
                self.require_keyword(&gate, attribute.name.name, span);
                control.multiple_wait_queues = Some(number.unwrap_or(0) as u32);
                continue;
            }
            let flag = match name {
                "unroll" => Some(&mut control.unroll),
                "dont_unroll" | "loop" => Some(&mut control.dont_unroll),
                "dependency_infinite" => Some(&mut control.dependency_infinite),
                _ => None,
            };
            // Each takes a number, which has a least value.
            let count = match name {
                "dependency_length" => Some((&mut control.dependency_length, 1)),
                "iteration_multiple" => Some((&mut control.iteration_multiple, 1)),
                "min_iterations" => Some((&mut control.min_iterations, 0)),
                "max_iterations" => Some((&mut control.max_iterations, 0)),
                "peel_count" => Some((&mut control.peel_count, 0)),
                "partial_count" => Some((&mut control.partial_count, 0)),
                _ => None,
            };
            match (flag, count, number) {
                (Some(flag), ..) if attribute.argument.is_none() => *flag = true,
                (_, Some((count, least)), Some(number)) if number >= least => *count = Some(number as u32),
                (_, Some((_, least)), Some(_)) => {
                    error!(self, BAD_ATTRIBUTE, span, "`{name}` must be at least {least}");
                }
                _ => self.ignore(attribute, "a loop"),
            }
            // A length and its absence exclude each other; the later one counts.
            match self.text(attribute.name.name) {
                "dependency_infinite" if control.dependency_infinite => control.dependency_length = None,
                "dependency_length" if control.dependency_length.is_some() => control.dependency_infinite = false,
                _ => {}
            }
            self.require(&features::ATTRIBUTES, span);
        }
        control
    }

    pub fn function_attributes(&mut self, prototype: &mut Prototype, attributes: &[Attribute]) {
        use Extension::*;
        const INLINING: &[Extension] = &[EXT_function_control_attributes];
        for attribute in attributes {
            let (mode, inlining, extensions): (_, _, &[_]) = match self.text(attribute.name.name) {
                _ if attribute.argument.is_some() => (ModeFlags::empty(), None, &[]),
                "subgroup_uniform_control_flow" => {
                    (ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW, None, &[EXT_subgroup_uniform_control_flow])
                }
                "maximally_reconverges" => (ModeFlags::MAXIMAL_RECONVERGENCE, None, &[EXT_maximal_reconvergence]),
                "inline" => (ModeFlags::empty(), Some(Inlining::Inline), INLINING),
                "noinline" => (ModeFlags::empty(), Some(Inlining::DontInline), INLINING),
                _ => (ModeFlags::empty(), None, &[]),
            };
            if extensions.is_empty() {
                self.ignore(attribute, "a function");
                continue;
            }
            self.require_keyword(&Gate::extension(extensions), attribute.name.name, attribute.name.span);
            self.unit.modes.flags |= mode;
            if let Some(inlining) = inlining {
                prototype.function.inlining =
                    self.merge_inlining(prototype.function.inlining, inlining, attribute.name.span);
            }
        }
    }

    pub(super) fn merge_inlining(&mut self, old: Inlining, new: Inlining, span: glasswing_base::Span) -> Inlining {
        if old != new && old != Inlining::Unspecified && new != Inlining::Unspecified {
            error!(self, BAD_ATTRIBUTE, span, "a function cannot be both `inline` and `noinline`");
        }
        if new == Inlining::Unspecified { old } else { new }
    }

    fn ignore(&mut self, attribute: &Attribute, place: &str) {
        let name = self.text(attribute.name.name);
        let message = format!("`{name}` in this form is not an attribute of {place}, and is ignored");
        self.diagnostics.warning(code::IGNORED, attribute.name.span, message);
    }
}
